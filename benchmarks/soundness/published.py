"""Tries to prove every branch of the corpus classes dead, and runs the subjects' own tests against that."""

import re
import shutil
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks import judge, maven
from benchmarks.corpus import subjects
from benchmarks.corpus.subjects import Target
from benchmarks.records import kept, say
from branchlight.coverage.model import FileCoverage
from branchlight.coverage.session import CoverageSession
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build import Build
from branchlight.jvm.catalog import Catalog
from branchlight.jvm.compiler import Compiler
from branchlight.project.discover import load_project
from branchlight.project.settings import Settings
from branchlight.solve.subject import Subject
from branchlight.solve.symbolic.host import SubjectHost
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.prover import Prover
from branchlight.solve.symbolic.queries import Oracle
from branchlight.solve.symbolic.session import PROOF_WORK

_LANG = "org.apache.commons:commons-lang3:3.12.0"
_IO = "commons-io:commons-io:2.6"
_EASYMOCK = "org.easymock:easymock:3.2"
_TEST_LIBRARIES = {
    "Codec": [_LANG],
    "Collections": [_EASYMOCK],
    "Csv": [_LANG, _IO, "com.h2database:h2:1.4.196", "org.mockito:mockito-core:4.11.0"],
    "Lang": [_IO, _EASYMOCK],
}
_UNWANTED = re.compile(r"Socket|openConnection|URLConnection|InetAddress|\.connect\(|class \w*Perf")
"""A test that may use the network, or that only measures time."""


def check(work: Path, folder: Path, targets: list[Target]) -> dict[str, Any]:
    """`tests` is None for a subject of which no test sources are to be had."""
    try:
        jar = maven.fetch(work, targets[0].artifact, "test-sources")
    except UserError as error:
        if not re.search("Could not find artifact|was not found", str(error)):
            raise
        return {"tests": None, "classes": []}
    root = _prepare(work, targets, jar)
    settings = Settings(test_timeout_seconds=120)
    project = load_project(root, settings, Job())
    with (
        closing(Compiler(project.jdk)) as compiler,
        closing(CoverageSession(Build(project, project.modules[0], compiler), settings)) as session,
    ):
        say(f"{root.name}: running the published tests")
        coverage = session.measure([root / target.source for target in targets])
        if not coverage.tests:
            raise UserError(f"The tests of {root.name} did not run: {coverage.problems}")
        snapshot, classes = coverage.snapshot, []
        for path, file in coverage.files.items():
            subject = Subject(snapshot.files[path], snapshot, Catalog(compiler, snapshot), compiler)
            classes.append(
                kept(folder / root.name / f"{path.stem}.json", lambda s=subject, f=file: _prove(s, f))
            )
    return {"tests": coverage.tests, "failed": len(coverage.failures), "classes": classes}


def _prove(subject: Subject, coverage: FileCoverage) -> dict[str, Any]:
    """With the most work that the product ever gives a proof, and for the covered branches too."""
    say(f"{subject.file.path.stem}: proving")
    prover, dead = Prover(Program(SubjectHost(subject)), Oracle(0)), []
    for branch, state in coverage.branches.items():
        if proof := prover.prove(branch.key, PROOF_WORK[-1]):
            place = f"{subject.file.path.name}:{branch.line} {branch.decision.condition} {branch.outcome}"
            dead.append({"branch": place, "reason": proof.reason, "taken": state == "covered"})
    return {
        "branches": len(coverage.branches),
        "covered": len(coverage.having("covered")),
        "infeasible": dead,
    }


def _prepare(work: Path, targets: list[Target], jar: Path) -> Path:
    """Runs the test classes that lie in the package of a corpus class, or that name one."""
    root = work / "soundness" / "projects" / targets[0].subject
    if (root / "pom.xml").is_file():
        return root
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(subjects.prepare(work, targets[0]) / "src/main", root / "src/main")
    tests = root / "src/test/java"
    maven.unpack(jar, tests, maven.is_source)
    maven.unpack(jar, root / "src/test/resources", maven.is_resource)
    packages = {target.source.parent.relative_to("src/main/java") for target in targets}
    named = re.compile(rf"\b({'|'.join(target.source.stem for target in targets)})\b")
    excluded = ["**/*$*"]
    for test in sorted(tests.rglob("*.java")):
        text, name = test.read_text(encoding="ISO-8859-1"), test.relative_to(tests)
        if test.stem.endswith("Benchmark"):  # no test, and needs JMH
            test.unlink()
        elif _UNWANTED.search(text) or not (name.parent in packages or named.search(text)):
            excluded.append(name.as_posix())
    excludes = "".join(f"<exclude>{name}</exclude>" for name in excluded)
    libraries = [*judge.JUNIT4, *_TEST_LIBRARIES.get(root.name, [])]
    maven.write_pom(root, subjects.libraries_of(targets[0]), libraries, f"<excludes>{excludes}</excludes>")
    return root
