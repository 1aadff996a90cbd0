"""The corpus classes, and a Maven project without tests for each subject."""

import csv
import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks import maven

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
    "Time": ["org.joda:joda-convert:1.2"],
}


@dataclass(frozen=True)
class Target:
    subject: str
    artifact: str
    name: str
    """Qualified."""
    quick: bool
    panta_branch: float

    @property
    def source(self) -> Path:
        return Path("src/main/java", *self.name.split(".")).with_suffix(".java")


def targets() -> list[Target]:
    with Path(__file__).with_name("classes.tsv").open(encoding="utf-8", newline="") as table:
        return [
            Target(
                row["subject"],
                row["artifact"],
                row["class"],
                row["quick"] == "yes",
                float(row["panta_branch"]),
            )
            for row in csv.DictReader(table, delimiter="\t")
        ]


def libraries_of(target: Target) -> list[str]:
    return _LIBRARIES.get(target.subject, [])


def prepare(work: Path, target: Target) -> Path:
    """The compiled project of the target's subject."""
    project = work / "subjects" / target.subject
    ready = project / "target" / "prepared"
    if not ready.is_file():
        shutil.rmtree(project, ignore_errors=True)
        maven.unpack(
            maven.fetch(work, target.artifact, "sources"), project / "src/main/java", maven.is_source
        )
        # From the binary, since some resources are made by the build: Joda-Time's zones, for one.
        maven.unpack(maven.fetch(work, target.artifact), project / "src/main/resources", maven.is_resource)
        maven.write_pom(project, libraries_of(target), [maven.JUNIT5])
        maven.run_maven(project, "compile")
        ready.touch()
    return project
