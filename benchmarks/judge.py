"""Runs a project's tests through Maven and reads JaCoCo's verdict. Branchlight has no part in this."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from benchmarks import maven

JACOCO = "0.8.13"
LAUNCHER = "org.junit.platform:junit-platform-launcher:1.14.5"
JUNIT4 = ["junit:junit:4.13.2", "org.junit.vintage:junit-vintage-engine:5.14.5"]

_RECORDER = "src/test/java/benchmark/Recorder.java"
_SERVICE = "src/test/resources/META-INF/services/org.junit.platform.launcher.TestExecutionListener"


@dataclass(frozen=True)
class TestRun:
    __test__ = False

    results: list[tuple[str, str]]
    """Each test as `shop.CartTest#adds`, with SUCCESSFUL, FAILED or ABORTED. Set-up is `shop.CartTest#`."""
    coverage: list[tuple[str, Path]]
    """JaCoCo's data, by the same names."""
    uncompilable: set[Path]


class Count(NamedTuple):
    covered: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.covered / self.total if self.total else 100


class Line(NamedTuple):
    ran: bool
    complete: bool
    """Every instruction ran."""
    branches: Count


@dataclass(frozen=True)
class Report:
    classes: dict[str, dict[str, Count]]
    """By binary name, JaCoCo's counters: LINE, BRANCH and others."""
    lines: dict[str, dict[int, Line]]
    """By source file: `shop/Cart.java`."""


def install_recorder(project: Path) -> None:
    """The project needs `LAUNCHER` among its test libraries."""
    for file in (_RECORDER, _SERVICE):
        (project / file).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(Path(__file__).with_name("Recorder.java"), project / _RECORDER)
    (project / _SERVICE).write_text("benchmark.Recorder\n")


def remove_recorder(project: Path) -> None:
    for file in (_RECORDER, _SERVICE):
        (project / file).unlink()


def run_tests(
    work: Path,
    project: Path,
    name: str,
    *,
    measured: str | None = None,
    maven_options: Sequence[str] = (),
    jvm_options: Sequence[str] = (),
) -> TestRun:
    """`measured` is JaCoCo's pattern for the classes to instrument; without it, JaCoCo is off."""
    folder = project / "target" / "recorded" / name
    shutil.rmtree(folder, ignore_errors=True)
    options = [*jvm_options, f'"-Drecorder.folder={folder}"']
    if measured:
        agent = maven.fetch(work, f"org.jacoco:org.jacoco.agent:{JACOCO}", "runtime")
        options += [f'"-javaagent:{agent}=output=none,includes={measured}"', "-Drecorder.measures=true"]
    arguments = ["test", "-Dsurefire.timeout=900", f"-DargLine={' '.join(options)}", *maven_options]
    done = maven.run_maven(project, *arguments, check=False)
    (project / "target").mkdir(exist_ok=True)
    (project / "target" / f"{name}.log").write_text(done.stdout + done.stderr, encoding="utf-8")
    rejected = {Path(path) for path in re.findall(r"\[ERROR\] (.+?\.java):\[\d+", done.stdout)}
    if done.returncode and not rejected and not folder.is_dir():
        raise maven.failure(project, done)
    coverage = [(test, folder / file) for test, file in _rows(folder / "coverage.tsv")]
    return TestRun(_rows(folder / "results.tsv"), coverage, rejected)


def report(work: Path, data: Iterable[Path], classes: Iterable[Path]) -> Report:
    """`classes` are class files, or folders of them."""
    cli = maven.fetch(work, f"org.jacoco:org.jacoco.cli:{JACOCO}", "nodeps")
    with tempfile.TemporaryDirectory() as scratch:
        merged, output = Path(scratch, "all.exec"), Path(scratch, "report.xml")
        merged.write_bytes(b"".join(file.read_bytes() for file in data))  # the format allows this
        command = ["java", "-XX:TieredStopAtLevel=1", "-jar", str(cli), "report", str(merged), "--quiet"]
        command += [word for entry in classes for word in ("--classfiles", str(entry))]
        subprocess.run([*command, "--xml", str(output)], check=True)
        root = ElementTree.parse(output).getroot()
    counters = {
        element.attrib["name"].replace("/", "."): {
            counter.attrib["type"]: _count(counter, "covered", "missed")
            for counter in element.findall("counter")
        }
        for element in root.iter("class")
    }
    lines = {
        f"{package.attrib['name']}/{file.attrib['name']}": {
            int(line.attrib["nr"]): Line(
                line.attrib["ci"] != "0", line.attrib["mi"] == "0", _count(line, "cb", "mb")
            )
            for line in file.findall("line")
        }
        for package in root.iter("package")
        for file in package.findall("sourcefile")
    }
    return Report(counters, lines)


def _count(element: ElementTree.Element, covered: str, missed: str) -> Count:
    return Count(int(element.attrib[covered]), int(element.attrib[covered]) + int(element.attrib[missed]))


def _rows(table: Path) -> list[tuple[str, str]]:
    lines = table.read_text(encoding="utf-8").splitlines() if table.is_file() else []
    return [(first, second) for first, _, second in (line.partition("\t") for line in lines)]
