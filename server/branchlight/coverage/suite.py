"""One module's tests, and the JVM that runs them."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from branchlight.coverage import problems
from branchlight.coverage.layout import Layout
from branchlight.coverage.patterns import leaves_out, tags_of
from branchlight.coverage.records import Record, Records, World
from branchlight.coverage.tagged import tagged_classes
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build.files import stamp_of
from branchlight.jvm.build.other_languages import ForeignClasses
from branchlight.jvm.build.state import Compiled
from branchlight.jvm.build.store import digest, module_folder
from branchlight.jvm.junit import Selector, TestResult, run_tests
from branchlight.jvm.snapshot import Snapshot
from branchlight.jvm.worker.classes import worker_classes
from branchlight.jvm.worker.process import Worker
from branchlight.project.execution import Execution, class_file
from branchlight.project.jdk import Jdk
from branchlight.project.modules import Module
from branchlight.project.settings import Settings

_UNNAMEABLE = re.compile(r"\$\d|package-info$")
_UNWANTED_OPTION = re.compile(r"-javaagent:.*jacoco.*|-agentlib:jdwp.*|-Xrunjdwp.*|-XX:\+Use\w+GC")
"""JaCoCo would write into the project, a debugger would wait, and the worker has its own collector."""
_LATE_OPTIMISING = (
    "-XX:Tier4InvocationThreshold=200000",
    "-XX:Tier4MinInvocationThreshold=20000",
    "-XX:Tier4CompileThreshold=400000",
    "-XX:Tier4BackEdgeThreshold=400000",
)
"""A test's hot loop still gets there at once. By default, optimising JUnit costs as much as the tests."""


@dataclass(frozen=True)
class SuiteRun:
    records: list[Record]
    rerun: list[str]
    problems: list[UserError]
    left_out: list[str]
    """The test classes that the build would run, and the settings exclude wholly or by a tag."""


class Suite:
    """Each test class runs on a fresh copy of the project's classes, so what it covers is its own doing."""

    def __init__(self, module: Module, measured: Module, jdk: Jdk, settings: Settings) -> None:
        self._module = module
        self._jdk = jdk
        self._timeout = settings.test_timeout_seconds
        self._excluded = settings.exclude_tests
        self._executions = [self._without_unwanted_tags(each) for each in module.executions]
        self._foreign = ForeignClasses(module.foreign_tests)
        self._records = Records(module_folder(measured, jdk) / "hits" / digest(str(module.root)))
        self._worker: Worker | None = None
        self._worker_setting = ""
        self._closed = False

    def run(
        self,
        snapshot: Snapshot,
        layouts: Mapping[Path, Layout],
        again: bool,
        job: Job,
        without: Collection[str] = (),
    ) -> SuiteRun:
        """The top-level classes in `without` do not run, and keep their records."""
        tests = snapshot.compile_tests(job)
        # The user may have switched a test off since the build compiled it.
        outdated = self._foreign.outdated()
        classes = [name for name in _classes_in(tests[0]) if class_file(name) not in outdated]
        taken = [
            (execution, name)
            for execution in self._executions
            if not execution.switched_off
            for name in filter(execution.takes_class, classes)
        ]
        left_out = sorted({name for _, name in taken if leaves_out(self._excluded, name)})
        wanted = {f"{each.name} {name}": (each, name) for each, name in taken if name not in left_out}
        self._records.keep_only(wanted)
        wanted = {key: each for key, each in wanted.items() if each[1].partition("$")[0] not in without}
        settings = {each.name: self._setting(each, snapshot, tests) for each in self._executions}
        worlds = {name: World(each, [*tests, *snapshot.compiled], layouts) for name, each in settings.items()}
        records = {
            key: None if again else self._records.current(key, worlds[execution.name])
            for key, (execution, _) in wanted.items()
        }
        stale = [key for key, record in records.items() if not record]
        for done, key in enumerate(stale):
            execution, name = wanted[key]
            job.report(f"Running {name.rpartition('.')[2]}", done / len(stale))
            worker = self._worker_for(execution, settings[execution.name])
            warm = bool(worker.pid)
            world = worlds[execution.name]
            record = self._run_class(worker, execution, name, snapshot, tests, world, job)
            if self._is_doubtful(key, record, warm):
                self.rest()
                record = self._run_class(worker, execution, name, snapshot, tests, world, job)
            records[key] = record
            self._records.put(key, record)
        unrun = set(classes) - {name for _, name in taken}
        return SuiteRun(
            list(filter(None, records.values())),
            list(dict.fromkeys(wanted[key][1] for key in stale)),
            [
                *problems.of_broken_tests(tests, snapshot.compiled),
                *self._switches(unrun),
                *_of_outdated(set(outdated.values())),
            ],
            [*left_out, *self._left_out_by_tag(tests[0], wanted.values())],
        )

    def run_only(self, snapshot: Snapshot, selectors: Sequence[Selector], job: Job) -> list[TestResult]:
        """As the build's first execution would run them, but that nothing is recorded."""
        tests, execution = snapshot.compile_tests(job), self._executions[0]
        worker = self._worker_for(execution, self._setting(execution, snapshot, tests))
        folders = [compiled.folder for compiled in tests]
        return run_tests(worker, snapshot, folders, selectors, True, job, timeout=self._timeout)

    def rest(self) -> None:
        """Ends the JVM. The next run starts another."""
        if self._worker:
            self._worker.kill()

    def close(self) -> None:
        self._closed = True
        if self._worker:
            self._worker.close()

    def _is_doubtful(self, key: str, record: Record, warm: bool) -> bool:
        """A new failure may come from what a library kept of an earlier run, or a kill from outside."""
        known = self._records.failed_before(key)
        doubts = ("crashed", "failed") if warm else ("crashed",)
        return any(result.status in doubts and result.name not in known for result in record.results)

    def _without_unwanted_tags(self, execution: Execution) -> Execution:
        selection = execution.selection
        # A build that asks for a tag by name means it.
        asked = (*selection.included_tags, *selection.parameters.get("testng.groups", "").split(","))
        unwanted = [tag for tag in tags_of(self._excluded) if tag not in asked]
        selection = replace(selection, excluded_tags=(*selection.excluded_tags, *unwanted))
        return replace(execution, selection=selection)

    def _left_out_by_tag(self, tests: Compiled, run: Collection[tuple[Execution, str]]) -> list[str]:
        found = set()
        for ours, builds in zip(self._executions, self._module.executions, strict=True):
            tags = [tag for tag in ours.selection.excluded_tags if tag not in builds.selection.excluded_tags]
            classes = {name for execution, name in run if execution is ours}
            found |= classes & {name.partition("$")[0] for name in tagged_classes(tests, tags)}
        return [f"the tagged tests of {name.rpartition('.')[2]}" for name in sorted(found)]

    def _switches(self, unrun: set[str]) -> list[UserError]:
        """One message for each switch that keeps a class from running in any execution."""
        remedies = {
            each.switched_off: each.remedy
            for each in self._executions
            if each.switched_off and any(map(each.takes_class, unrun))
        }
        some = "Some of the" if any(not each.switched_off for each in self._executions) else "The"
        return [
            UserError(f"{some} tests of {self._module.root.name} were not run: {switch}.", remedy)
            for switch, remedy in remedies.items()
        ]

    def _worker_for(self, execution: Execution, setting: str) -> Worker:
        """A new setting needs a new JVM: libraries read their jars and the project's resources just once."""
        folder = execution.working_folder or self._module.root
        try:
            folder.mkdir(parents=True, exist_ok=True)  # as Surefire does
        except OSError as error:
            raise UserError(
                f"Their working folder {folder} cannot be made: {error.strerror}.", "Check it in the build."
            ) from None
        if not self._worker or (setting != self._worker_setting and not self._closed):
            self.rest()
            classes = worker_classes(execution.jdk or self._jdk)
            inherited = {k: v for k, v in os.environ.items() if k not in execution.hidden_variables}
            options = [f"-javaagent:{classes.worker}", *self._options(execution)]
            self._worker = Worker(classes, folder, options, {**inherited, **execution.environment})
            self._worker_setting = setting
        return self._worker

    def _run_class(
        self,
        worker: Worker,
        execution: Execution,
        name: str,
        snapshot: Snapshot,
        tests: tuple[Compiled, ...],
        world: World,
        job: Job,
    ) -> Record:
        touched = {class_file(name)}
        results = run_tests(
            worker,
            snapshot,
            [compiled.folder for compiled in tests],
            [Selector(name)],
            True,
            job,
            timeout=self._timeout,
            selection=execution.selection,
            touched=touched,
            operation="junit.RunAndNoteChanges",
        )
        return world.record(name, results, touched)

    def _options(self, execution: Execution) -> list[str]:
        module = self._module
        properties = {"basedir": str(module.root), **execution.system_properties}
        return [
            "-ea",
            *_LATE_OPTIMISING,
            "-Djava.system.class.loader=branchlight.worker.junit.SystemLoader",
            *(["--enable-preview"] if "--enable-preview" in module.compiler_arguments else []),
            *(option for option in execution.jvm_arguments if not _UNWANTED_OPTION.fullmatch(option)),
            *(f"-D{name}={value}" for name, value in properties.items()),
        ]

    def _setting(self, execution: Execution, snapshot: Snapshot, tests: tuple[Compiled, ...]) -> str:
        module = self._module
        jars = [stamp_of(jar) for jar in (*snapshot.libraries, *module.runner_classpath)]
        how = (self._options(execution), replace(execution, approved_classes=None))
        resources = [compiled.resources_version for compiled in (*tests, *snapshot.compiled)]
        return digest(repr((self._jdk, jars, how, resources)))


def _of_outdated(sources: set[str]) -> list[UserError]:
    cause = (
        f"The tests in {', '.join(sorted(sources))} changed after the build compiled them, and were not run."
    )
    return (
        [UserError(cause, "Compile them with the build; Branchlight compiles only Java.")] if sources else []
    )


def _classes_in(tests: Compiled) -> list[str]:
    files = [name for entry in tests.state.entries.values() for name in entry.classes]
    files += tests.copied_classes
    names = sorted(file.removesuffix(".class").replace("/", ".") for file in files)
    return [name for name in names if not _UNNAMEABLE.search(name)]
