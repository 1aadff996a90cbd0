"""The two rows about many edits in one sitting. Neither depends on the machine's speed."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.speed.client import Client
from benchmarks.speed.result import Result
from benchmarks.speed.subject import Subject, with_new_branch
from branchlight.folders import cache_folder
from branchlight.source.files import read_text, write_text
from branchlight.source.parser import parse
from branchlight.source.text import Edit, Span, Text, apply_edits

FILES = ("BitField", "Range", "CharSetUtils", "math/IEEE754rUtils", "CharRange")
_CLOSED = "CharSet"
"""It uses CharRange, and CharSetUtils uses it."""
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_KINDS = ("comparison",) * 4 + ("branch", "branch", "comment", "method", "test", "test", "revert")
_MOST_MEGABYTES = 400
_MOST_GROWTH = 1.1


def edits(subject: Subject, quick: bool) -> Result:
    rng, count = Random(5), 5 if quick else 50
    paths = [subject.main(name) for name in FILES]
    kinds = Counter[str]()
    with subject.editor(paths) as client:
        first = _shown(client, paths)
        while kinds.total() < count:
            name, kind = rng.choice([*FILES, _CLOSED]), rng.choice(_KINDS)
            path = subject.test(name) if kind == "test" else subject.main(name)
            old = read_text(path, subject.encoding)
            new = subject.published(path) if kind == "revert" else _edited(old, path, kind, rng)
            if new == old:
                continue
            kinds[kind] += 1
            if path in paths:
                client.rewrite(path, new)
                client.save(path)
            else:
                write_text(path, new, subject.encoding)
                client.noticed(path)
            client.measured(*paths)
        incremental = _shown(client, paths)
    if not quick:
        shutil.rmtree(cache_folder() / "builds")
    with subject.editor(paths) as client:
        full = _shown(client, paths)
    differing = sorted({place for place, _ in incremental.items() ^ full.items()})
    return Result(
        f"Incremental coverage after {count} random edits",
        f"{len(differing)} differences",
        f"a full run from an empty cache: {len(full)} lines and branches",
        "equal",
        not differing,
        f"Edits: {', '.join(f'{number} {kind}' for kind, number in kinds.most_common())}. "
        f"They changed or moved {len(full.items() - first.items())} of the lines and branches."
        + (f" Differences: {'; '.join(differing[:10])}." if differing else ""),
    )


def _edited(text: Text, path: Path, kind: str, rng: Random) -> Text:
    if kind == "branch":
        return with_new_branch(text, path, rng)[0]
    methods = [method for method in parse(path, text).methods if method.owner == path.stem]
    if kind == "test":
        found = re.finditer(r"@Test\b(?! @)", text.content)
        choices = [Edit(Span(*each.span()), "@Test @org.junit.jupiter.api.Disabled") for each in found]
    elif kind == "comparison":
        choices = [
            Edit(span := site.operator.shifted(method.span.start), _OPPOSITES[text.slice(span)])
            for method in methods
            for decision, site in zip(method.decisions, method.sites.decisions, strict=True)
            if decision.kind in ("if", "ternary", "value") and site.operator
        ]
    else:
        added = f"static int added{rng.randrange(10**6)}(int n) {{ return n > 0 ? 1 : 0; }}"
        line = text.newline + ("    // A note." if kind == "comment" else f"    {added}")
        choices = [Edit(Span(method.span.end, method.span.end), line) for method in methods]
    return apply_edits(text, [rng.choice(choices)]) if choices else text


def _shown(client: Client, paths: Sequence[Path]) -> dict[str, str]:
    """The state of each line, and the tests that hover names for each branch."""
    shown = {}
    for path in paths:
        for line in client.gutters[path.as_uri()]["lines"]:
            shown[f"{path.stem}:{line['line'] + 1}"] = line["state"]
        for branch in parse(path, client.texts[path]).branches:
            paragraphs = client.hover(path, branch.span.start).splitlines()
            shown[branch.key] = "\n".join(each for each in paragraphs if re.search(r"\wTest\b", each))
    return shown


def memory(subject: Subject, quick: bool) -> Result:
    rng, count, step = Random(6), *((10, 2) if quick else (500, 25))
    paths = [subject.main(name) for name in FILES[:4]]
    server, everything = [], []
    with subject.editor(paths) as client:
        for number in range(1, count + 1):
            solving = number % step == 0
            path = paths[0] if solving else rng.choice(paths)
            text, at = with_new_branch(subject.published(path), path, rng, solvable=solving)
            client.rewrite(path, text)
            client.save(path)
            client.measured(*paths)
            if solving:
                client.solved(path, at)
                for series, size in zip((server, everything), client.megabytes(), strict=True):
                    series.append(size)
    fifth = len(server) // 5
    early, late = median(server[fifth : 2 * fifth]), median(server[-fifth:])
    return Result(
        f"Server's memory after {count} edits and saves",
        f"{late:.0f} MB",
        f"in the second fifth of them, {early:.0f} MB",
        f"flat; under {_MOST_MEGABYTES} MB",
        late <= early * _MOST_GROWTH and max(server) < _MOST_MEGABYTES,
        f"MB at every {step} saves. Server: {_rounded(server)}. With its workers: {_rounded(everything)}.",
    )


def _rounded(sizes: Sequence[float]) -> str:
    return ", ".join(f"{size:.0f}" for size in sizes)
