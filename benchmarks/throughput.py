"""`python -m benchmarks.throughput`: candidates a second, beside Jazzer's executions a second."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from benchmarks import maven
from benchmarks.command import add_work, exit_with, say
from benchmarks.corpus import subjects
from benchmarks.corpus.subjects import Target
from benchmarks.tables import table
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.pipeline.engine import Engine
from branchlight.project.settings import Settings
from branchlight.solve.budget import Budget
from branchlight.solve.portfolio import solve

_JAZZER = ("com.code-intelligence:jazzer:0.24.0", "com.code-intelligence:jazzer-api:0.24.0")
_METHODS = (
    ("ColognePhonetic", "colognePhonetic", "java.lang.String"),
    ("NumberInput", "parseAsInt", "java.lang.String,int"),
    ("NumberInput", "parseLong", "java.lang.String"),
    ("DoubleMetaphone", "doubleMetaphone", "java.lang.String"),
)
"""Pure functions of text and numbers, since Jazzer has no sandbox."""


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.throughput", description=__doc__)
    parser.add_argument("--seconds", type=int, default=5, help="for each method and tool (default: 5)")
    add_work(parser)
    options = parser.parse_args(argv)
    rows = []
    for name, method, parameters in _METHODS:
        target = subjects.choose(subjects.targets(), [name], quick=False)[0]
        project = subjects.prepare(options.work, target)
        runs, seconds = _searched(project, target, method, options.seconds)
        peer = _fuzzed(options.work, target, f"{method}({parameters})", options.seconds)
        ours = runs / seconds
        say(f"{name}.{method}: {ours:,.0f} beside {peer:,.0f}")
        rows.append(
            (f"{name}.{method}", f"{seconds:.1f}", f"{ours:,.0f}", f"{peer:,.0f}", f"{ours / peer:.2f}")
        )
    print(table(["Method", "Our seconds", "Candidates a second", "Jazzer's executions", "Ratio"], rows))
    return 0


def _searched(project: Path, target: Target, name: str, seconds: float) -> tuple[int, float]:
    """The second of two searches, with its shrinking and confirming. It ends once nothing is left to find."""
    path = project / target.source
    with closing(Engine(project)) as engine:
        engine.load(Settings(), Job())
        report = engine.measure([path], Job()).reports[path]
        methods = [each for each in report.source.methods if each.name == name]
        goals = [goal for method in methods for goal in report.goals_of(method)]
        context = engine.file_context(path, Job())
        for _ in range(2):
            started = time.monotonic()
            solution = solve(
                context.subject, goals, context.solvers, Budget(seconds, solvers="search"), Job()
            )
        return solution.runs, time.monotonic() - started


def _fuzzed(work: Path, target: Target, method: str, seconds: int) -> float:
    """By its own count, which leaves out its start. Its sanitizers are on."""
    jars = [maven.fetch(work, artifact) for artifact in (*_JAZZER, target.artifact)]
    command = ["java", "-cp", os.pathsep.join(map(str, jars)), "com.code_intelligence.jazzer.Jazzer"]
    command += [f"--autofuzz={target.name}::{method}", "--autofuzz_ignore=java.lang.RuntimeException"]
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run(
            [*command, f"-max_total_time={seconds}"], cwd=scratch, capture_output=True, text=True, check=False
        )
    if not (found := re.search(r"^#\d+\s+DONE .* exec/s: (\d+)", done.stderr, re.MULTILINE)):
        raise UserError(f"Jazzer gave no count for {method}: {done.stderr[-500:]}")
    return float(found[1])


if __name__ == "__main__":
    exit_with(main)
