"""Whole commands from start to exit, on made-up projects of which only the build's description is cached."""

import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median

from benchmarks import maven
from benchmarks.speed.result import Result, against, listed, shown
from benchmarks.speed.scaling import write_sources
from benchmarks.speed.subject import Subject
from branchlight.errors import UserError

_FARE = """public class {name} {{
    public int fare(int age, boolean member) {{
        if (age < 0) {{
            throw new IllegalArgumentException("age");
        }}
        return age < 16 || member ? 2 : 4;
    }}
}}
"""
_TEST = """class {name}Test {{
    @org.junit.jupiter.api.Test
    void adult() {{
        new {name}().fare(30, false);
    }}
}}
"""


def generate(subject: Subject, quick: bool) -> Result:
    root, ours, theirs = subject.folder / "small", [], []
    for _ in range(2 if quick else 6):
        _make(root, {"src/main/java/Fare.java": _FARE.format(name="Fare")})
        ours.append(_cost(lambda: _branchlight(root, "generate", "src/main/java/Fare.java"))[0])
        if not (root / "src/test/java/FareTest.java").is_file():
            raise UserError("No test was written.")
        # The first round reads the build, and downloads what Maven needs.
        theirs.append(_cost(lambda: maven.run_maven(root, *["-o"] * bool(theirs), "test"))[0])
    return against(
        "`generate` on a small class, start to exit, median",
        median(ours[1:]),
        ("`mvn test` on the result", median(theirs[1:])),
        2,
        f"Branchlight: {listed(ours[1:])}. Maven: {listed(theirs[1:])}.",
    )


def cold(subject: Subject, quick: bool) -> Result:
    root, count = subject.folder / "many", 20 if quick else 2000
    for classes in (1, count):  # the first round is as in `generate`
        names = [f"Fare{number}" for number in range(classes)]
        main = {f"src/main/java/{name}.java": _FARE.format(name=name) for name in names}
        _make(root, main | {f"src/test/java/{name}Test.java": _TEST.format(name=name) for name in names})
        ours = _cost(lambda: _branchlight(root, "coverage"))
        theirs = _cost(lambda: maven.run_maven(root, "test"))
    return against(
        f"A first `coverage` of {count:,} small classes with a test each, processor time",
        ours[1],
        ("`mvn test`", theirs[1]),
        1,
        f"By the clock: {shown(ours[0])}, and Maven {shown(theirs[0])}.",
    )


def _make(root: Path, sources: Mapping[str, str]) -> None:
    for folder in ("src", "target"):
        shutil.rmtree(root / folder, ignore_errors=True)
    salt = f"// {secrets.token_hex(4)}\n"  # nothing may come from the cache
    write_sources(root, {name: salt + text for name, text in sources.items()})
    maven.write_pom(root, [], [maven.JUNIT5])


def _branchlight(root: Path, *arguments: str) -> None:
    command = [sys.executable, "-m", "branchlight", *arguments, "--rerun"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if done.returncode:
        raise UserError(f"`branchlight {arguments[0]}` failed: {done.stderr}")


def _cost(run: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and on the processor for all the processes that it started."""
    before, started = os.times(), time.perf_counter()
    run()
    seconds, after = time.perf_counter() - started, os.times()
    return (
        seconds,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )
