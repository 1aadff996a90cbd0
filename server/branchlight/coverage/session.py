"""Measures coverage, running only the tests that a change can affect."""

import threading
from collections.abc import Collection, Sequence
from pathlib import Path

from branchlight.coverage import problems
from branchlight.coverage.broken_tests import BrokenTest, broken_tests
from branchlight.coverage.exclusions import Exclusions, excludes_file, exclusions_in
from branchlight.coverage.jacoco import coverage_from
from branchlight.coverage.jacoco_xml import find_report
from branchlight.coverage.layout import Layout
from branchlight.coverage.patterns import leaves_out
from branchlight.coverage.records import Record
from branchlight.coverage.results import Coverage
from branchlight.coverage.states import file_coverage, takers_of
from branchlight.coverage.suite import Suite, SuiteRun
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build.incremental import Build
from branchlight.jvm.junit import Selector, TestResult
from branchlight.jvm.probes.probe_map import ProbedFile
from branchlight.jvm.shared_state import Footprint
from branchlight.jvm.snapshot import Snapshot
from branchlight.project.modules import Module
from branchlight.project.settings import Settings
from branchlight.source.structure import Method, SourceFile

_WARM_SUITES = 3
"""A module with many users must not keep a JVM for each."""


class CoverageSession:
    """Long-lived, for one module. The tests of the modules that depend on it count too."""

    def __init__(self, build: Build, settings: Settings) -> None:
        self.build = build
        self._settings = settings
        self._layouts: dict[Path, Layout] = {}
        self._own_records: Sequence[Record] = ()
        self._turn = threading.Lock()
        own = build.module
        modules = [own, *(module for module in build.project.modules if own in module.dependencies)]
        self._suites = {
            module: Suite(module, own, build.compiler.jdk, settings) for module in modules if module.framework
        }

    def measure(
        self,
        files: Sequence[Path],
        job: Job | None = None,
        *,
        again: bool = False,
        without: Collection[str] = (),
    ) -> Coverage:
        """Measures main source files as they are on disk. `again` runs every test, changed or not.

        The test classes in `without` neither run nor count.
        Raises `UserError` if one of the files does not compile. A cancelled run keeps what it finished.
        """
        job = job or Job()
        if self._settings.jacoco_report:
            folders = self.build.module.root, self.build.project.root
            report = find_report(self._settings.jacoco_report, folders)
            return coverage_from(report, self.build.update(files, job), self._exclusions)
        with self._turn:
            snapshot = self.build.update(files, job)
            layouts = {probed.file.path: self._layout(snapshot, probed) for probed in snapshot.probed_files}
            broken: list[BrokenTest] = []
            runs = [
                self._run(module, snapshot, layouts, again, without, broken, job) for module in self._suites
            ]
            self._layouts = layouts
            self._own_records = runs[0].records if self.build.module in self._suites else ()
        records = [record for run in runs for record in run.records]
        results = [result for record in records for result in record.results]
        failures = tuple(result for result in results if result.failed)
        tests = sum(not result.setup and result.status != "skipped" for result in results)
        found = [*snapshot.problems, *(problem for run in runs for problem in run.problems)]
        found += problems.of_failures(failures, self._settings.test_timeout_seconds)
        left_out = [name for run in runs for name in run.left_out]
        if not tests and not found and not left_out:
            module = snapshot.module
            found.append(problems.no_tests(module) if module.framework else problems.no_framework(module))
        missing = [test for test in broken if not leaves_out(self._settings.exclude_tests, test.path.stem)]
        visitors: dict[str, list[Record]] = {}
        for record in records:
            for name in record.files:
                visitors.setdefault(name, []).append(record)
        return Coverage(
            snapshot,
            {
                path: file_coverage(
                    snapshot,
                    path,
                    layouts.get(path),
                    visitors.get(str(path), ()),
                    self._exclusions(file),
                    missing,
                )
                for path, file in snapshot.files.items()
            },
            tests,
            tuple(name for run in runs for name in run.rerun),
            failures,
            tuple(found),
            (problems.left_out(left_out),) if left_out else (),
            tuple(test.path for test in broken),
        )

    def excludes(self, path: Path) -> bool:
        """Whether the settings exclude the whole file by its name."""
        return excludes_file(self._settings.exclude, self._name_of(path))

    def tests_of(self, path: Path) -> dict[Method, list[Selector]]:
        """As last measured: for each method of the file, the module's own passing tests that enter it."""
        if not (layout := self._layouts.get(path)):
            return {}
        results = [result for record in self._own_records for result in record.results]
        failed = {_selector(result) for result in results if result.failed}
        passing = {_selector(each) for each in results if each.status == "passed" and not each.setup} - failed
        takers = takers_of(layout, self._own_records, _selector)
        return {
            target: sorted(takers[number] & passing, key=lambda each: (each.class_name, each.method or ""))
            for number, target in enumerate(layout.probed.probes, layout.probed.first_id)
            if isinstance(target, Method) and not passing.isdisjoint(takers.get(number, ()))
        }

    def run_only(self, snapshot: Snapshot, tests: Sequence[Selector], job: Job) -> list[TestResult]:
        """Runs some of the module's own tests, unguarded. Their hits are not kept."""
        with self._turn:
            return self._suites[self.build.module].run_only(snapshot, tests, job)

    def footprints(self) -> list[Footprint]:
        """As last measured: those of the module's own test classes."""
        return [record.footprint for record in self._own_records]

    def close(self) -> None:
        for suite in self._suites.values():
            suite.close()

    def _exclusions(self, file: SourceFile) -> Exclusions:
        return exclusions_in(file, self._settings.exclude, self._name_of(file.path))

    def _name_of(self, path: Path) -> str:
        root = self.build.project.root
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    def _layout(self, snapshot: Snapshot, probed: ProbedFile) -> Layout:
        """A save changes one file, and laying out all the open ones again can take longer than its tests."""
        known = self._layouts.get(probed.file.path)
        return known if known and known.probed is probed else Layout(snapshot, probed)

    def _run(
        self,
        module: Module,
        snapshot: Snapshot,
        layouts: dict[Path, Layout],
        again: bool,
        without: Collection[str],
        broken: list[BrokenTest],
        job: Job,
    ) -> SuiteRun:
        """Adds the test files that do not compile to `broken`."""
        suite = self._suites[module]
        try:
            seen = snapshot if module is snapshot.module else self.build.seen_from(module, snapshot, job)
            run = suite.run(seen, layouts, again, job, without)
            if run.problems:
                broken += broken_tests(seen.compile_tests(job), seen.compiled)
            return run
        except UserError as error:
            cause = f"The tests of {module.root.name} did not run. {error.cause}"
            return SuiteRun([], [], [UserError(cause, error.remedy)], [])
        finally:
            if module not in list(self._suites)[:_WARM_SUITES]:
                suite.rest()


def _selector(result: TestResult) -> Selector:
    return Selector(result.class_name, result.method)
