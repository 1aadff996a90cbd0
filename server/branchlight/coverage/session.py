"""Measures coverage, running only the tests that a change can affect."""

import threading
from collections.abc import Sequence
from pathlib import Path

from branchlight.coverage import problems
from branchlight.coverage.exclusions import exclusions_in
from branchlight.coverage.layout import Layout, bits_of
from branchlight.coverage.model import Coverage, FileCoverage, LineState, State
from branchlight.coverage.records import Record
from branchlight.coverage.suite import Suite, SuiteRun
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build import Build
from branchlight.jvm.snapshot import Snapshot
from branchlight.project.model import Module
from branchlight.project.settings import Settings
from branchlight.source.model import Branch, Method

_WARM_SUITES = 3
"""A module with many users must not keep a JVM for each."""


class CoverageSession:
    """Long-lived, for one module. The tests of the modules that depend on it count too."""

    def __init__(self, build: Build, settings: Settings) -> None:
        self.build = build
        self._timeout = settings.test_timeout_seconds
        self._turn = threading.Lock()
        own = build.module
        modules = [own, *(module for module in build.project.modules if own in module.dependencies)]
        self._suites = {
            module: Suite(module, own, build.compiler.jdk, self._timeout)
            for module in modules
            if module.framework
        }

    def measure(self, files: Sequence[Path], job: Job | None = None, *, again: bool = False) -> Coverage:
        """Measures main source files as they are on disk. `again` runs every test, changed or not.

        Raises `UserError` if one of the files does not compile. A cancelled run keeps what it finished.
        """
        job = job or Job()
        with self._turn:
            snapshot = self.build.update(files, job)
            layouts = {probed.file.path: Layout(snapshot, probed) for probed in snapshot.probed_files}
            runs = [self._run(module, snapshot, layouts, again, job) for module in self._suites]
        records = [record for run in runs for record in run.records]
        results = [result for record in records for result in record.results]
        failures = tuple(result for result in results if result.failed)
        tests = sum(not result.setup and result.status != "skipped" for result in results)
        found = [*snapshot.problems, *(problem for run in runs for problem in run.problems)]
        found += problems.of_failures(failures, self._timeout)
        if not tests and not found:
            module = snapshot.module
            found.append(problems.no_tests(module) if module.framework else problems.no_framework(module))
        return Coverage(
            snapshot,
            {path: _file_coverage(snapshot, path, layouts.get(path), records) for path in snapshot.files},
            tests,
            tuple(name for run in runs for name in run.rerun),
            failures,
            tuple(found),
        )

    def close(self) -> None:
        for suite in self._suites.values():
            suite.close()

    def _run(
        self, module: Module, snapshot: Snapshot, layouts: dict[Path, Layout], again: bool, job: Job
    ) -> SuiteRun:
        suite = self._suites[module]
        try:
            own = module is snapshot.module
            return suite.run(
                snapshot if own else self.build.seen_from(module, snapshot, job), layouts, again, job
            )
        except UserError as error:
            cause = f"The tests of {module.root.name} did not run. {error.cause}"
            return SuiteRun([], [], [UserError(cause, error.remedy)])
        finally:
            if module not in list(self._suites)[:_WARM_SUITES]:
                suite.rest()


def _file_coverage(
    snapshot: Snapshot, path: Path, layout: Layout | None, records: Sequence[Record]
) -> FileCoverage:
    file, probes = snapshot.files[path], snapshot.probes
    takers = _takers(path, layout, records) if layout else {}
    excluded = exclusions_in(file)

    def state(goal: Branch | Method) -> State:
        if goal in excluded.branches or goal in excluded.methods:
            return "excluded"
        number = probes.id_of(path, goal)
        return "unmeasured" if number is None else "covered" if number in takers else "missed"

    branches = {branch: state(branch) for branch in file.branches if not probes.is_constant(path, branch)}
    gaps = {branch.decision.line for branch, its_state in branches.items() if its_state == "missed"}
    lines: dict[int, LineState] = {
        line: "uncovered" if not ran else "partial" if line in gaps else "covered"
        for line, ran in probes.lines(path, sum(1 << number for number in takers)).items()
        if line not in excluded.lines
    }
    tests = {
        branch: tuple(sorted(takers[number]))
        for branch in branches
        if (number := probes.id_of(path, branch)) is not None and number in takers
    }
    return FileCoverage(file, branches, {method: state(method) for method in file.methods}, lines, tests)


def _takers(path: Path, layout: Layout, records: Sequence[Record]) -> dict[int, set[str]]:
    """The names of the tests that hit each probe."""
    alike: dict[tuple[str, int], set[str]] = {}
    for record in records:
        if hits := record.files.get(str(path)):
            for key, masks in hits.masks.items():
                for index, mask in masks:
                    alike.setdefault((key, mask), set()).add(record.results[index].name)
    takers: dict[int, set[str]] = {}
    for (key, mask), names in alike.items():
        for place in bits_of(mask):
            takers.setdefault(layout.parts[key].ids[place], set()).update(names)
    return takers
