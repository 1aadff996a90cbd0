"""Runs a test generator on one class, as a user would, and keeps what it wrote."""

import contextlib
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from benchmarks.corpus import model
from benchmarks.corpus.subjects import Target

BRANCHLIGHT = (sys.executable, "-m", "branchlight")
_SAMPLE_SECONDS = 0.25


@dataclass
class Generation:
    budget: float
    seconds: float
    peak_megabytes: float
    """Resident, of all its processes together."""
    error: str | None
    branches: list[dict[str, Any]] = field(default_factory=list)
    """Branchlight's JSON."""
    own_percent: float | None = None
    """The branch coverage that a peer reports of itself."""
    model: dict[str, Any] | None = None
    """What a language model did, from Branchlight's JSON."""
    warnings: list[str] = field(default_factory=list)


def watched(
    command: Sequence[str],
    cwd: Path,
    output: Path,
    budget: float,
    limit: float,
    environment: Mapping[str, str] | None = None,
) -> Generation:
    """Runs a command, with its two streams in `output`, and ends it after `limit` seconds."""
    started = time.monotonic()
    peak = 0
    error = None
    with (output / "stdout.txt").open("wb") as stdout, (output / "stderr.txt").open("wb") as stderr:
        process = psutil.Popen(
            command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
        try:
            while not _ends_soon(process):
                peak = max(peak, sum(map(_resident_bytes, _family(process))))
                if time.monotonic() - started > limit:
                    error = f"no end after {limit:g} s"
                    break
        finally:
            if process.poll() is None:
                for member in _family(process):
                    with contextlib.suppress(psutil.Error):
                        member.kill()
        status = process.wait()
    if status and not error:
        last = (output / "stderr.txt").read_text(errors="replace").strip().splitlines()[-1:]
        error = f"exit status {status}: {''.join(last)[:200]}"
    return Generation(budget, time.monotonic() - started, peak / 2**20, error)


def set_up(project: Path, target: Target) -> None:
    """Has the build read and the module compiled once, as the budget leaves set-up out."""
    shutil.rmtree(project / "src/test", ignore_errors=True)
    subprocess.run(
        [*BRANCHLIGHT, "coverage", str(target.source)], cwd=project, capture_output=True, check=False
    )


def generate(
    project: Path,
    target: Target,
    output: Path,
    budget: float,
    seed: int,
    more: Sequence[str],
    without: Sequence[str],
) -> Generation:
    """Moves the new tests to `output`/tests, so that the next class starts with none."""
    options = ["--format", "json", "--budget", f"{budget:g}", "--seed", str(seed), *more]
    ablated = (sys.executable, "-P", str(Path(__file__).with_name("ablated.py")), ",".join(without))
    command = [*(ablated if without else BRANCHLIGHT), "generate", *options, str(target.source)]
    generation = watched(command, project, output, budget, 3 * budget + 120, model.environment())
    tests = project / "src/test/java"
    if not generation.error:
        report = json.loads((output / "stdout.txt").read_bytes())
        generation.branches, generation.model = report["branches"], report.get("model")
        generation.warnings = [problem["message"] for problem in report["problems"]]
        if tests.is_dir():
            shutil.copytree(tests, output / "tests")
    shutil.rmtree(tests.parent, ignore_errors=True)
    return generation


def covered_branches(
    project: Path, targets: Sequence[Target], suites: Sequence[Path]
) -> list[dict[str, Any]]:
    """What Branchlight's own probes say that these tests take."""
    try:
        for suite in suites:
            shutil.copytree(suite, project / "src/test/java", dirs_exist_ok=True)
        command = [*BRANCHLIGHT, "coverage", "--format", "json", *(str(each.source) for each in targets)]
        answer = subprocess.run(command, cwd=project, stdout=subprocess.PIPE, check=True).stdout
    finally:
        shutil.rmtree(project / "src/test", ignore_errors=True)
    return [branch for branch in json.loads(answer)["branches"] if branch["state"] == "covered"]


def _ends_soon(process: psutil.Popen) -> bool:
    try:
        process.wait(_SAMPLE_SECONDS)
    except psutil.TimeoutExpired:
        return False
    return True


def _family(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0
