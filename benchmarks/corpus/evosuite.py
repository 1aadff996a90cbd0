"""EvoSuite, the peer. It needs JDK 8."""

import csv
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks import judge, maven
from benchmarks.corpus.generation import Generation, watched
from benchmarks.corpus.subjects import Target
from branchlight.errors import UserError

TEST_LIBRARIES = ["org.evosuite:evosuite-standalone-runtime:1.0.6", *judge.JUNIT4]
_MASTER = "org.evosuite:evosuite-master:1.0.6"
_OTHER_PHASES_SECONDS = 900
"""Its budget is for the search alone. Minimising, adding assertions and checking come on top."""


def java8(work: Path) -> Path:
    home = Path(os.environ.get("JAVA8_HOME") or work / "jdk8")
    if not home.is_dir():
        if "JAVA8_HOME" in os.environ or not shutil.which("micromamba"):
            raise UserError("EvoSuite needs JDK 8.", "Set JAVA8_HOME to one, or install micromamba.")
        command = ["micromamba", "create", "-q", "-y", "-p", str(home), "-c", "conda-forge", "openjdk=8"]
        subprocess.run(command, check=True)
    return home / "bin" / "java"


def generate(work: Path, project: Path, target: Target, output: Path, budget: float, seed: int) -> Generation:
    """It now and then fails on an error of its own, and then gets a second try with the next seed."""
    generation = _attempt(work, project, target, output, budget, seed)
    return _attempt(work, project, target, output, budget, seed + 1) if generation.error else generation


def _attempt(work: Path, project: Path, target: Target, output: Path, budget: float, seed: int) -> Generation:
    """With its defaults, but for the class loader, under which JaCoCo would see nothing."""
    classpath = [maven.fetch(work, target.artifact), *maven.classpath(project, "compile")]
    with tempfile.TemporaryDirectory(prefix="evosuite-") as scratch:
        command = [
            *(str(java8(work)), "-jar", str(maven.fetch(work, _MASTER))),
            *("-class", target.name, "-projectCP", os.pathsep.join(map(str, classpath)), "-seed", str(seed)),
            f"-Dsearch_budget={round(budget)}",
            "-Dsandbox=true",
            "-Dvirtual_fs=true",
            "-Dvirtual_net=true",
            "-Duse_separate_classloader=false",
            "-Dshow_progress=false",
            "-Doutput_variables=TARGET_CLASS,BranchCoverage",
        ]
        generation = watched(command, Path(scratch), output, budget, budget + _OTHER_PHASES_SECONDS)
        tests, statistics = Path(scratch, "evosuite-tests"), Path(scratch, "evosuite-report/statistics.csv")
        suites = [suite.read_text(errors="replace") for suite in tests.rglob("*_ESTest.java")]
        if not generation.error and all("notGeneratedAnyTest" in suite for suite in suites):
            generation.error = "it wrote no test; see stderr.txt"
        if not generation.error:
            shutil.copytree(tests, output / "tests")
        if statistics.is_file():
            for row in csv.DictReader(statistics.read_text().splitlines()):
                generation.own_percent = 100 * float(row["BranchCoverage"])
    return generation
