"""The four rows that a user waits for. `quick` takes just enough samples to show that a row works."""

import itertools
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import median

from benchmarks import maven
from benchmarks.speed.client import Client
from benchmarks.speed.result import Result, against, listed, p95, shown
from benchmarks.speed.subject import Subject, with_new_branch
from branchlight.errors import UserError
from branchlight.source.files import write_text
from branchlight.source.parser import parse
from branchlight.source.structure import Method
from branchlight.source.text import Edit, Span

_SAVED = ("BooleanUtils", "math/Fraction", "text/WordUtils")
_LARGE = "StringUtils"
_UNTESTED = "text/StrBuilder"
FILES = (*_SAVED, _LARGE, _UNTESTED)

_TYPED = '\n        if (count > 10) { log("many"); }'


def save(subject: Subject, quick: bool) -> Result:
    rng = Random(1)
    paths = [subject.main(name) for name in _SAVED[: 1 if quick else None]]
    ours = []
    with subject.editor(paths) as client:
        for path in paths * (2 if quick else 6):
            client.rewrite(path, with_new_branch(subject.published(path), path, rng)[0])
            client.marked(path)
            branches = client.gutters[path.as_uri()]["branches"]
            time.sleep(0.5)  # so that the save has background solving to cancel
            started = time.perf_counter()
            client.save(path)
            client.measured(path)
            ours.append(time.perf_counter() - started)
            assert client.gutters[path.as_uri()]["branches"] != branches, "the new branch was not counted"
    ours = ours[len(paths) :]
    subject.warm_maven()
    theirs = []
    for path in paths:
        write_text(path, with_new_branch(subject.published(path), path, rng)[0], subject.encoding)
        theirs.append(subject.time_maven(f"{path.stem}Test", jacoco=True))
    unchanged = subject.time_maven(f"{paths[0].stem}Test", jacoco=True)
    return against(
        "Save to fresh gutter, median",
        median(ours),
        ("Maven with JaCoCo", median(theirs)),
        10,
        f"Branchlight: {listed(ours)}. Maven: {listed(theirs)}; with nothing to compile, {shown(unchanged)}.",
    )


def keystroke(subject: Subject, quick: bool) -> Result:
    path = subject.main(_LARGE)
    text = subject.published(path)
    methods = [method for method in parse(path, text).methods if method.kind == "method"]
    places = Random(2).sample(methods, 2 if quick else 10)
    with subject.editor([path], budgetSeconds=5) as client:
        client.quiet()
        afresh = []
        for _ in range(2 if quick else 7):
            client.change(path, Edit(Span(0, len(text.content)), ""))
            client.marked(path)
            afresh.append(_until_marked(client, path, Edit(Span(0, 0), text.content)))
        keys = _type(client, path, places)
        lines = len(client.gutters[path.as_uri()]["lines"])
    return against(
        f"Keystroke to marks in a {text.line_count:,}-line file, p95",
        p95(keys),
        ("analysing it afresh", median(afresh)),
        10,
        f"{len(keys)} keystrokes: median {shown(median(keys))}, slowest {shown(max(keys))}, "
        f"each with a gutter of {lines:,} lines. Afresh: {listed(afresh)}.",
    )


def _type(client: Client, path: Path, methods: Sequence[Method]) -> list[float]:
    """Key by key, with no closing brackets from the editor, so that the method seldom parses."""
    times = []
    for done, method in enumerate(methods):
        moved = len(_TYPED) * sum(other.span.start < method.span.start for other in methods[:done])
        for at, key in enumerate(_TYPED, method.span.start + method.sites.entry + moved):
            time.sleep(0.01)
            times.append(_until_marked(client, path, Edit(Span(at, at), key)))
    return times


def _until_marked(client: Client, path: Path, edit: Edit) -> float:
    sent = client.change(path, edit)
    client.marked(path)
    return time.perf_counter() - sent


def hover(subject: Subject, quick: bool) -> Result:
    path, untested = subject.main(_SAVED[0]), subject.main(_UNTESTED)
    text, at = with_new_branch(subject.published(path), path, Random(3), solvable=True)
    write_text(path, text, subject.encoding)

    def hovers(seconds: float, going: Callable[[], bool]) -> list[float]:
        times, end = [], time.monotonic() + seconds
        while time.monotonic() < end and going():
            time.sleep(0.02)
            started = time.perf_counter()
            said = client.hover(path, at)
            times.append(time.perf_counter() - started)
            assert "Inputs" in said, said
        return times

    with subject.editor([path], f"{untested.stem}*") as client:
        client.solved(path, at)
        client.quiet()
        idle = hovers(1 if quick else 5, lambda: True)
        client.open(untested)
        client.measured(untested)
        command = {"command": "branchlight.generate", "arguments": [{"uri": untested.as_uri()}]}
        request = client.request("workspace/executeCommand", command)
        busy = hovers(3 if quick else 12, lambda: request not in client.replies)
        if request in client.replies and not client.replies[request].get("result"):
            raise UserError(f"Generating failed: {client.messages[-1:]}")
        client.notify("$/cancelRequest", {"id": request})
    return Result(
        "Hover on a solved branch while a class is generated, p95",
        shown(p95(busy)),
        f"idle, {shown(p95(idle))}: {p95(busy) / p95(idle):.1f} times that",
        "within 1.5 times",
        p95(busy) <= 1.5 * p95(idle),
        f"{len(busy)} hovers while generating: median {shown(median(busy))}, slowest {shown(max(busy))}. "
        f"{len(idle)} when idle: median {shown(median(idle))}.",
    )


def action(subject: Subject, quick: bool) -> Result:
    rng = Random(4)
    path, tests = subject.main(_SAVED[0]), subject.test(_SAVED[0])
    times: dict[bool, list[float]] = {False: [], True: []}
    names = []
    with subject.editor([path]) as client:
        for waits in itertools.islice(itertools.cycle(times), 3 if quick else 11):
            text, at = with_new_branch(client.texts[path], path, rng, solvable=True)
            client.rewrite(path, text)
            client.save(path)
            client.measured(path)
            if waits:
                client.solved(path, at)
            started = time.perf_counter()
            fix = next(each for each in client.actions(path, at) if "for this branch" in each["title"])
            command = {key: fix["command"][key] for key in ("command", "arguments")}
            if not (added := client.ask("workspace/executeCommand", command)):
                raise UserError(f"No test was written: {client.messages[-1:]}")
            times[waits].append(time.perf_counter() - started)
            names += added["tests"]
            client.save(tests)
            client.measured(path)
    cold, *ours = times[False]
    subject.warm_maven()
    maven.run_maven(subject.root, "-o", "compile")
    theirs = []
    for name in names[: 1 if quick else 3]:
        tests.touch()  # as when the test has just been added
        theirs.append(subject.time_maven(f"{tests.stem}#{name}", jacoco=False))
    unchanged = subject.time_maven(f"{tests.stem}#{names[-1]}", jacoco=False)
    return against(
        "Code action to verified test, median",
        median(ours),
        ("`mvn test` on it", median(theirs)),
        50,
        f"Solving included: {listed(ours)}; the server's first, {shown(cold)}. Once hover shows inputs: "
        f"{listed(times[True])}. Maven: {listed(theirs)}; with nothing to compile, {shown(unchanged)}.",
    )
