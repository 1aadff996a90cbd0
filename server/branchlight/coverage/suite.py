"""One module's tests, and the JVM that runs them."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from branchlight.coverage import problems
from branchlight.coverage.layout import Layout
from branchlight.coverage.patterns import leaves_out, tags_of
from branchlight.coverage.records import Record, Records, World
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build_files import stamp_of
from branchlight.jvm.build_state import Compiled
from branchlight.jvm.build_store import digest, module_folder
from branchlight.jvm.junit import Selector, Tags, run_tests
from branchlight.jvm.snapshot import Snapshot
from branchlight.jvm.worker import Worker
from branchlight.jvm.worker_build import worker_classes
from branchlight.project.jdk import Jdk
from branchlight.project.model import Module
from branchlight.project.settings import Settings

_UNNAMEABLE = re.compile(r"\$\d|package-info$")
_UNWANTED_OPTION = re.compile(r"-javaagent:.*jacoco.*|-agentlib:jdwp.*|-Xrunjdwp.*|-XX:\+Use\w+GC")
"""JaCoCo would write into the project, a debugger would wait, and the worker has its own collector."""


@dataclass(frozen=True)
class SuiteRun:
    records: list[Record]
    rerun: list[str]
    problems: list[UserError]
    left_out: list[str]
    """The test classes that the build would run, and the settings exclude."""


class Suite:
    """Each test class runs on a fresh copy of the project's classes, so what it covers is its own doing."""

    def __init__(self, module: Module, measured: Module, jdk: Jdk, settings: Settings) -> None:
        self._module = module
        self._jdk = jdk
        self._timeout = settings.test_timeout_seconds
        self._excluded = settings.exclude_tests
        # A build that asks for a tag by name means it.
        unwanted = [tag for tag in tags_of(self._excluded) if tag not in module.included_tags]
        self._tags = Tags(module.included_tags, (*module.excluded_tags, *unwanted))
        self._records = Records(module_folder(measured, jdk) / "hits" / digest(str(module.root)))
        self._worker: Worker | None = None
        self._last_setting = ""

    def run(self, snapshot: Snapshot, layouts: Mapping[Path, Layout], again: bool, job: Job) -> SuiteRun:
        tests = snapshot.compile_tests(job)
        setting = self._setting(snapshot, tests)
        if setting != self._last_setting:
            self.rest()  # libraries read their jars and the project's resources just once
            self._last_setting = setting
        world = World(setting, [*tests, *snapshot.compiled], layouts)
        names: list[str] = []
        left_out: list[str] = []
        for name in self._test_classes(tests[0]):
            (left_out if leaves_out(self._excluded, name) else names).append(name)
        self._records.keep_only(names)
        records = {name: None if again else self._records.current(name, world) for name in names}
        stale = [name for name, record in records.items() if not record]
        for done, name in enumerate(stale):
            job.report(f"Running {name.rpartition('.')[2]}", done / len(stale))
            warm = bool(self._worker and self._worker.pid)
            record = self._run_class(name, snapshot, tests, world, job)
            if self._is_doubtful(name, record, warm):
                self.rest()
                record = self._run_class(name, snapshot, tests, world, job)
            records[name] = record
            self._records.put(name, record)
        return SuiteRun(
            list(filter(None, records.values())), stale, problems.of_broken_tests(tests), left_out
        )

    def rest(self) -> None:
        """Ends the JVM. The next run starts another."""
        if self._worker:
            self._worker.kill()

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _is_doubtful(self, name: str, record: Record, warm: bool) -> bool:
        """A new failure may come from what a library kept of an earlier run, or a kill from outside."""
        known = self._records.failed_before(name)
        doubts = ("crashed", "failed") if warm else ("crashed",)
        return any(result.status in doubts and result.name not in known for result in record.results)

    def _run_class(
        self, name: str, snapshot: Snapshot, tests: tuple[Compiled, ...], world: World, job: Job
    ) -> Record:
        if not self._worker:
            environment = {**os.environ, **self._module.test_environment}
            self._worker = Worker(worker_classes(self._jdk), self._module.root, self._options(), environment)
        touched = {name.replace(".", "/") + ".class"}
        results = run_tests(
            self._worker,
            snapshot,
            [compiled.folder for compiled in tests],
            [Selector(name)],
            True,
            job,
            timeout=self._timeout,
            tags=self._tags,
            touched=touched,
        )
        return world.record(results, touched)

    def _test_classes(self, tests: Compiled) -> list[str]:
        files = [name for entry in tests.state.entries.values() for name in entry.classes]
        names = sorted(file.removesuffix(".class").replace("/", ".") for file in files)
        return [name for name in names if not _UNNAMEABLE.search(name) and self._module.runs_test(name)]

    def _options(self) -> list[str]:
        module = self._module
        properties = {"basedir": str(module.root), **module.system_properties}
        return [
            "-ea",
            "-Djava.system.class.loader=branchlight.worker.junit.SystemLoader",
            *(["--enable-preview"] if "--enable-preview" in module.compiler_arguments else []),
            *(option for option in module.test_jvm_arguments if not _UNWANTED_OPTION.fullmatch(option)),
            *(f"-D{name}={value}" for name, value in properties.items()),
        ]

    def _setting(self, snapshot: Snapshot, tests: tuple[Compiled, ...]) -> str:
        module = self._module
        jars = [stamp_of(jar) for jar in (*snapshot.libraries, *module.runner_classpath)]
        how = (self._options(), module.test_environment, self._tags)
        resources = [compiled.resources_version for compiled in (*tests, *snapshot.compiled)]
        return digest(repr((self._jdk, jars, how, resources)))
