"""Tries to prove every branch of the corpus classes dead, and runs the subjects' own tests against that."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, Literal

from benchmarks import judge, maven
from benchmarks.command import say
from benchmarks.corpus import subjects
from benchmarks.corpus.subjects import Target
from benchmarks.records import kept
from branchlight.coverage.session import CoverageSession
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build.incremental import Build
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.javac.compiler import Compiler
from branchlight.project.discover import load_project
from branchlight.project.settings import Settings
from branchlight.solve.goals import GoalTable
from branchlight.solve.results import Infeasible
from branchlight.solve.subject import Subject
from branchlight.solve.symbolic.host import SubjectHost
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.prover import Prover
from branchlight.solve.symbolic.queries import SmtSolver
from branchlight.solve.symbolic.session import PROOF_WORK
from branchlight.source.structure import Branch

_LANG = "org.apache.commons:commons-lang3:3.12.0"
_IO = "commons-io:commons-io:2.6"
_EASYMOCK = "org.easymock:easymock:3.2"
_TEST_LIBRARIES = {
    "Codec": [_LANG],
    "Collections": [_EASYMOCK],
    "Csv": [_LANG, _IO, "com.h2database:h2:1.4.196", "org.mockito:mockito-core:4.11.0"],
    "Lang": [_IO, _EASYMOCK],
}
_UNWANTED = re.compile(
    r"Socket|openConnection|URLConnection|InetAddress|\.connect\(|new URL\(\"http|class \w*Perf"
)
"""A test that may use the network, or that only measures time."""
_SECONDS_A_CLASS = 180
_SETTINGS = Settings(test_timeout_seconds=120)

Claim = dict[str, Any]


@dataclass(frozen=True)
class Checked:
    branches: int
    claims: list[Claim]
    """The branches called infeasible. Each says whether a test took it, if tests were run."""
    tests: int | None = 0
    """None if there are claims, and no test sources to be had."""
    failed: int = 0


def check(work: Path, folder: Path, name: str) -> Checked:
    targets = [target for target in subjects.targets() if target.subject == name]
    proofs = kept(folder / name / "proofs.json", partial(_prove_all, work, folder / name, targets))
    branches = sum(each["branches"] for each in proofs)
    claims = [claim for each in proofs for claim in each["claims"]]
    if not claims:
        return Checked(branches, claims)
    try:
        jar = maven.fetch(work, targets[0].artifact, "test-sources")
    except UserError as error:
        if not re.search("Could not find artifact|was not found", str(error)):
            raise
        return Checked(branches, claims, None)
    doubted = [target for target, each in zip(targets, proofs, strict=True) if each["claims"]]
    run = kept(folder / name / "tests.json", partial(_run_tests, work, doubted, jar))
    judged = [claim | {"taken": claim["key"] in run["taken"][claim["file"]]} for claim in claims]
    return Checked(branches, judged, run["tests"], run["failed"])


@contextmanager
def _build(root: Path) -> Iterator[Build]:
    project = load_project(root, _SETTINGS, Job())
    with closing(Compiler(project.jdk)) as compiler:
        yield Build(project, project.modules[0], compiler)


def _prove_all(work: Path, folder: Path, targets: list[Target]) -> list[dict[str, Any]]:
    root = subjects.prepare(work, targets[0])
    paths = [root / target.source for target in targets]
    with _build(root) as build:
        snapshot = build.update(paths)
        catalog = Catalog(build.compiler, snapshot)
        each = (Subject(snapshot.files[path], snapshot, catalog, build.compiler) for path in paths)
        return [kept(folder / f"{one.file.path.name}.json", partial(_prove, one)) for one in each]


def _prove(subject: Subject) -> dict[str, Any]:
    """With ever more work, as in the product. Counts only the branches that there was time to try."""
    name, deadline = subject.file.path.name, time.monotonic() + _SECONDS_A_CLASS
    say(f"{name}: proving")
    prover = Prover(Program(SubjectHost(subject)), SmtSolver(0))
    branches = [goal for goal in GoalTable(subject).probe_of if isinstance(goal, Branch)]
    proofs: dict[Branch, Infeasible | Literal[False] | None] = {}
    for work, branch in product(PROOF_WORK, branches):
        if proofs.get(branch) is None and time.monotonic() < deadline:
            proofs[branch] = prover.prove(branch.key, work)
    claims = [
        {
            "file": name,
            "key": branch.key,
            "text": f"{name}:{branch.line} `{branch.decision.condition}` {branch.outcome}: {proof.reason}",
        }
        for branch, proof in proofs.items()
        if proof
    ]
    return {"branches": len(proofs), "claims": claims}


def _run_tests(work: Path, targets: list[Target], jar: Path) -> dict[str, Any]:
    root = _prepare(work, targets, jar)
    with _build(root) as build, closing(CoverageSession(build, _SETTINGS)) as session:
        say(f"{root.name}: running its own tests")
        coverage = session.measure([root / target.source for target in targets])
    if not coverage.tests:
        raise UserError(f"The tests of {root.name} did not run: {coverage.problems}")
    taken = {
        path.name: [branch.key for branch in file.having("covered")] for path, file in coverage.files.items()
    }
    return {"tests": coverage.tests, "failed": len(coverage.failures), "taken": taken}


def _prepare(work: Path, targets: list[Target], jar: Path) -> Path:
    """Runs the test classes that lie in the package of a target, or that name one."""
    root = work / "soundness" / "projects" / targets[0].subject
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
