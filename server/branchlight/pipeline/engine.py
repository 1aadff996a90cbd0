"""One project, with its warm workers and all that has been measured and solved of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from branchlight.coverage.session import CoverageSession
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build.files import walk
from branchlight.jvm.build.incremental import Build
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.snapshot import Snapshot
from branchlight.pipeline.basis import Basis
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.limits import Limits as Limits
from branchlight.pipeline.measuring import Measurement, measure_module, report_of
from branchlight.pipeline.mutation.states import Mutants
from branchlight.pipeline.report import Goal, Report
from branchlight.pipeline.schedule import Schedule
from branchlight.project.discover import load_project, require_framework
from branchlight.project.jdk import Jdk
from branchlight.project.modules import Module, Project
from branchlight.project.settings import Settings
from branchlight.source.text import Text

# The solvers and the writer are imported on first use: they are slow to load, and coverage needs neither.
if TYPE_CHECKING:
    from branchlight.jvm.sandbox.sandbox import Sandbox
    from branchlight.pipeline.file_context import FileContext
    from branchlight.pipeline.solve_cache import SolveCache
    from branchlight.solve.portfolio import Solvers

_NO_CODE = ("module-info.java", "package-info.java")
_MOST_SHARED_PROBES = 5000
"""Every candidate pays for every probe, so a file among many more gets a snapshot to itself."""


@dataclass
class _File:
    report: Report
    snapshot: Snapshot
    cache: SolveCache | None = None
    solved_on: Snapshot | None = None


class Engine:
    """A method that takes a job may run the project's code, and only one thread at a time may be in one.

    The others are quick, and safe from any thread. Call `load` first, and `measure` before solving a file.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.settings = Settings()
        self._project: Project | None = None
        self._workers = ExitStack()
        self._compiler: Compiler | None = None
        self._solvers: dict[Jdk, Solvers] = {}
        self._sandboxes: dict[Jdk, Sandbox] = {}
        self._sessions: dict[Module, CoverageSession] = {}
        self._files: dict[Path, _File] = {}
        self._too_slow: dict[CoverageSession, set[tuple[str, str]]] = {}

    @property
    def project(self) -> Project | None:
        """What the build says, once it has been read."""
        return self._project

    def load(self, settings: Settings, job: Job) -> None:
        """Reads the build. Where neither it nor the settings have changed, this is quick and keeps all."""
        project = load_project(self.root, settings, job)
        if project is not self._project or _measuring(settings) != _measuring(self.settings):
            self.close()
        self._project, self.settings = project, settings

    def close(self) -> None:
        """Ends the workers."""
        self._compiler, self._solvers, self._sessions, self._files = None, {}, {}, {}
        self._sandboxes, self._too_slow = {}, {}
        self._workers.close()

    def sources_in(self, target: Path) -> list[Path]:
        """The main sources that a file or folder stands for."""
        assert self._project
        folders = [folder for module in self._project.modules for folder in module.main_sources]
        found = [target]
        if target.is_dir():
            inner = [folder for folder in folders if folder.is_relative_to(target)]
            within = any(map(target.is_relative_to, folders))
            found = [Path(entry.path) for top in ([target] if within else inner) for _, entry in walk(top)]
        found = [path for path in found if path.suffix == ".java" and not path.name.startswith(".")]
        if sources := [path for path in dict.fromkeys(found) if self._main_module(path)]:
            return sources
        if target.name in _NO_CODE:
            raise UserError(f"{target} holds no code to test.", "Name a class.")
        module = self._project.module_of(target)
        if module and module.is_test(target):
            raise UserError(f"{target} is test code.", "Name the code that is to be tested.")
        verb = "holds no" if target.is_dir() else "is not a"
        raise UserError(
            f"{target} {verb} main source of the build in {self.root}.",
            f"The build's sources are in {', '.join(map(str, folders[:3])) or 'no folder'}.",
        )

    def require_framework(self, paths: Iterable[Path]) -> None:
        for module in dict.fromkeys(filter(None, map(self._main_module, paths))):
            require_framework(module)

    def measure(
        self, paths: Sequence[Path], job: Job, *, again: bool = False, for_edits: bool = False
    ) -> Measurement:
        """Runs the tests that are out of date or, with `again`, all. Forgets the files that are not named.

        `for_edits` also notes each file's basis, which has to be checked before an edit is delivered.
        """
        measured = Measurement()
        modules: dict[Module, list[Path]] = {}
        for path in sorted(paths):
            module = self._main_module(path) if path.is_file() else None
            (modules.setdefault(module, []) if module else measured.ignored).append(path)
        files = {}
        for module, its_paths in modules.items():
            session = self.session(module)
            basis = Basis(session.build.project, module) if for_edits else None
            coverage = measure_module(session, its_paths, again, measured, job)
            if coverage and coverage.rerun:  # a test that has changed, or whose code has, may be quick now
                self._too_slow.pop(session, None)
            if basis and coverage:
                basis.measured(coverage.snapshot)
                measured.bases |= dict.fromkeys(coverage.files, basis)
            for path, file in coverage.files.items() if coverage else ():
                assert coverage
                old = self._files.get(path)
                # What was solved holds while the classes do, whatever became of the tests and the probes.
                cache = old.cache if old and old.snapshot.compiled == coverage.snapshot.compiled else None
                if cache and coverage.rerun:
                    cache.mutants.outdated = True
                report = report_of(file)
                files[path] = _File(
                    report, coverage.snapshot, cache, cache.subject.snapshot if cache else None
                )
                measured.reports[path] = cache.over(report) if cache else report
        self._files = files
        return measured

    def worth_solving(self, path: Path) -> bool:
        """Whether a missed goal has had no turn, or the last turn suggests that another would help."""
        if not (file := self._files.get(path)):
            return False
        missed, source, cache = file.report.missed(), file.report.source, file.cache
        if (cache.mutants if cache else Mutants(source)).due(self.settings):
            return True
        if not cache:
            return bool(missed) or "/**" in source.text.content
        turns = self.settings.budget_seconds / self.settings.branch_budget_seconds
        promising = cache.progressing and cache.turns < turns
        return bool(cache.unsettled(missed) if promising else cache.untried(missed))

    def solve(self, path: Path, goals: Sequence[Goal] | None, limits: Limits, job: Job) -> Report:
        """Solves the missed ones among the goals, or among all the file's. What is settled is not redone."""
        schedule = Schedule(limits, self.settings)
        if not limits.proofs_only:
            self._start_workers(path, goals, job, for_tests=False)
        from branchlight.pipeline.solving import solve

        return solve(self.file_context(path, job), goals, schedule, job)

    def generate(
        self,
        path: Path,
        goals: Sequence[Goal],
        limits: Limits,
        open_texts: Mapping[Path, Text],
        job: Job,
        on_preview: Callable[[Generated], None] | None = None,
    ) -> tuple[Report, Generated | None]:
        """Solves, then writes and verifies tests, all within the limits. Changes no file.

        `on_preview` gets the tests that are verified before the end, from another thread.
        """
        report = self._files[path].report
        if report.broken_test:
            raise report.broken_test
        goals = [goal for goal in goals if report.states.get(goal) != "missed" or goal not in report.failing]
        schedule = Schedule(limits, self.settings, goals, self._files[path].snapshot.module.has_mockito)
        self._start_workers(path, goals, job, for_tests=True)
        from branchlight.pipeline.solving import generate

        context = self.file_context(path, job)
        generated = generate(context, goals, schedule, open_texts, job, on_preview)
        return context.report, generated

    def _start_workers(self, path: Path, goals: Sequence[Goal] | None, job: Job, *, for_tests: bool) -> None:
        """They get ready while the solvers' code is imported."""
        from branchlight.jvm.javac.catalog import Catalog

        file = self._files[path]
        if not file.report.missed(goals):
            return
        snapshot = self._own_snapshot(file, job)
        if not file.cache:
            Catalog(self._sessions[snapshot.module].build.compiler, snapshot).warm_up()
        sandbox = self._sandbox(snapshot.jdk)
        sandbox.start(snapshot)
        if for_tests:
            sandbox.tests.start(job)

    def file_context(self, path: Path, job: Job) -> FileContext:
        from branchlight.pipeline.file_context import FileContext

        file = self._files[path]
        session = self._sessions[file.snapshot.module]
        solvers = self.solvers(file.snapshot.jdk)
        too_slow = self._too_slow.setdefault(session, set())
        return FileContext(file.report, self._cache(file, job), solvers, session, self.settings, too_slow)

    def release(self, path: Path) -> None:
        """Frees what was solved of a file."""
        self._files[path].cache = self._files[path].solved_on = None

    def _main_module(self, path: Path) -> Module | None:
        # By its folder: a file that is a link is compiled where the link is.
        module = self._project.module_of(path.parent) if self._project else None
        return module if module and is_main_source(module, path) else None

    def session(self, module: Module) -> CoverageSession:
        assert self._project
        if not self._compiler:
            self._compiler = Compiler(self._project.jdk)
            self._workers.callback(self._compiler.close)
        if module not in self._sessions:
            self._sessions[module] = CoverageSession(
                Build(self._project, module, self._compiler), self.settings
            )
            self._workers.callback(self._sessions[module].close)
        return self._sessions[module]

    def solvers(self, jdk: Jdk) -> Solvers:
        """`jdk` is the one that the build runs the module's tests on."""
        from branchlight.solve.portfolio import Solvers

        if jdk not in self._solvers:
            self._solvers[jdk] = Solvers(self._sandbox(jdk))
            self._workers.callback(self._solvers[jdk].symbolic.close)
        return self._solvers[jdk]

    def _sandbox(self, jdk: Jdk) -> Sandbox:
        from branchlight.jvm.sandbox.sandbox import Sandbox

        if jdk not in self._sandboxes:
            self._sandboxes[jdk] = Sandbox(jdk)
            self._workers.callback(self._sandboxes[jdk].close)
        return self._sandboxes[jdk]

    def _cache(self, file: _File, job: Job) -> SolveCache:
        from branchlight.pipeline.solve_cache import SolveCache

        if not file.cache:
            compiler = self._sessions[file.snapshot.module].build.compiler
            file.cache = SolveCache(file.report.source.path, self._own_snapshot(file, job), compiler)
        return file.cache

    def _own_snapshot(self, file: _File, job: Job) -> Snapshot:
        if not file.solved_on:
            snapshot = file.snapshot
            if len(snapshot.files) > 1 and snapshot.probes.count > _MOST_SHARED_PROBES:
                own = self._sessions[snapshot.module].build.update([file.report.source.path], job)
                snapshot = own if own.compiled == snapshot.compiled else snapshot
            file.solved_on = snapshot
        return file.solved_on


def is_main_source(module: Module, path: Path) -> bool:
    return module.is_main(path.parent) and path.name not in _NO_CODE


def _measuring(settings: Settings) -> tuple[object, ...]:
    """The settings that a coverage session is made with."""
    return settings.test_timeout_seconds, settings.exclude_tests, settings.exclude, settings.jacoco_report
