"""The corpus classes, and a Maven project without tests for each subject."""

import argparse
import csv
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import maven
from branchlight.errors import UserError

_MOCKITO = "org.mockito:mockito-core:5.15.2"
_JACKSON = "com.fasterxml.jackson.core:jackson"
# What each subject needs to compile, with its optional dependencies.
_LIBRARIES = {
    "Compress": ["org.tukaani:xz:1.6", "org.brotli:dec:0.1.2", "org.objenesis:objenesis:2.6"],
    "JacksonDatabind": [f"{_JACKSON}-core:2.9.9", f"{_JACKSON}-annotations:2.9.0"],
    "JacksonXml": [
        f"{_JACKSON}-databind:2.9.6",
        "com.fasterxml.jackson.module:jackson-module-jaxb-annotations:2.9.6",
        "org.codehaus.woodstox:stax2-api:3.1.4",
        "com.fasterxml.woodstox:woodstox-core:5.0.3",
    ],
    "JxPath": [
        "jdom:jdom:1.0",
        "commons-beanutils:commons-beanutils:1.7.0",
        "javax.servlet:servlet-api:2.4",
        "javax.servlet.jsp:javax.servlet.jsp-api:2.2.1",
    ],
    "ThreeTenExtra": ["org.joda:joda-convert:2.2.1"],
    "Time": ["org.joda:joda-convert:1.2"],
    "Validator": ["commons-beanutils:commons-beanutils:1.9.4", "commons-digester:commons-digester:2.1"],
}


@dataclass(frozen=True)
class Target:
    subject: str
    artifact: str
    name: str
    """Qualified."""
    quick: bool
    panta_line: float | None = None
    panta_branch: float | None = None
    release: int = 8
    needs: tuple[str, ...] = ()
    """What a class of an application is compiled against, its own artifact included."""
    test_libraries: tuple[str, ...] = ()
    """Beside the test framework."""

    @property
    def source(self) -> Path:
        return Path("src/main/java", *self.name.split(".")).with_suffix(".java")


def targets() -> list[Target]:
    return [
        Target(
            *(row["subject"], row["artifact"], row["class"], row["quick"] == "yes"),
            *(float(row["panta_line"]), float(row["panta_branch"])),
        )
        for row in _rows("classes.tsv")
    ]


def unseen() -> list[Target]:
    """Classes of other libraries, on which nothing is tuned."""
    return [Target(row["subject"], row["artifact"], row["class"], False) for row in _rows("unseen.tsv")]


def applications(*, untuned: bool) -> list[Target]:
    """Services and controllers. Some are kept apart: nothing is tuned on them."""
    return [
        Target(
            *(row["artifact"].split(":")[1], row["artifact"], row["class"], False),
            release=17,
            needs=(row["artifact"], *row["also needs"].split()),
            test_libraries=(_MOCKITO, f"org.springframework:spring-test:{row['spring-test']}"),
        )
        for row in _rows("applications.tsv")
        if (row["tuned on"] == "no") == untuned
    ]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--applications", action="store_true", help="services and controllers, not libraries")
    parser.add_argument("--unseen", action="store_true", help="the classes on which nothing is tuned")


def listed(options: argparse.Namespace) -> list[Target]:
    if options.applications:
        return applications(untuned=options.unseen)
    return unseen() if options.unseen else targets()


def choose(among: Sequence[Target], names: Sequence[str], *, quick: bool) -> list[Target]:
    """A name is a subject's, or a class's, simple or qualified. No name stands for all."""
    chosen = [
        target
        for target in among
        if (target.quick or not quick)
        and (not names or any(n == target.subject or f".{target.name}".endswith(f".{n}") for n in names))
    ]
    if not chosen:
        raise UserError("No corpus class matches.", "Name a subject or a class of the chosen list.")
    return chosen


def _rows(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def libraries_of(target: Target) -> list[str]:
    return [*target.needs, *_LIBRARIES.get(target.subject, [])]


def write_pom(project: Path, target: Target, test_libraries: Sequence[str]) -> None:
    for_tests = [*test_libraries, *target.test_libraries]
    maven.write_pom(project, libraries_of(target), for_tests, release=target.release)


def prepare(work: Path, target: Target) -> Path:
    """The compiled project of the target's subject."""
    project = work / "subjects" / target.subject
    ready = project / "target" / "prepared"
    if not ready.is_file():
        shutil.rmtree(project, ignore_errors=True)
        sources, folder = maven.fetch(work, target.artifact, "sources"), project / "src/main/java"
        if target.needs:
            both = (*applications(untuned=False), *applications(untuned=True))
            wanted = {each.source for each in both if each.subject == target.subject}
            maven.unpack(sources, folder, lambda name: Path("src/main/java", name) in wanted)
        else:
            maven.unpack(sources, folder, maven.is_source)
            # From the binary, since some resources are made by the build: Joda-Time's zones, for one.
            binary = maven.fetch(work, target.artifact)
            maven.unpack(binary, project / "src/main/resources", maven.is_resource)
        write_pom(project, target, [maven.JUNIT5])
        maven.run_maven(project, "compile")
        ready.touch()
    return project
