"""`coverage`, `explain`, `generate` and their like: measure, then work through the files one by one."""

import re
import time
from collections import Counter, deque
from collections.abc import Generator, Iterable
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from branchlight import janitor
from branchlight.api.changes import Changes
from branchlight.api.diff import unified_diff
from branchlight.api.engines import Engines
from branchlight.api.events import Call, FileDone, Measured, Notice, Verified
from branchlight.api.gate import mutation_shortfall, shortfall
from branchlight.api.requests import Request
from branchlight.api.results import Extra, FileResult, Results
from branchlight.api.resume import Finished
from branchlight.api.shards import shard_of
from branchlight.api.targets import Projects, Target, select, shown
from branchlight.api.work import Plan, Work
from branchlight.errors import UserError
from branchlight.pipeline.basis import Basis, names_of
from branchlight.pipeline.engine import Engine
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.report import Failure
from branchlight.pipeline.wording import count

_FAILED_TESTS = re.compile(r"\w+ tests? failed")
"""No news to `refresh`, which is there to mend them."""
_ATTEMPTS = 3
_MOST_KEPT = 20
"""A warm engine keeps what it has solved only of so many classes, for the memory that takes."""

Lines = dict[Path, list[int | None]]
"""The lines that the targets name in each file. None stands for all of it."""


@dataclass(frozen=True)
class _Overtaken:
    """Files changed on disk while the class at `path` was worked on."""

    path: Path
    changed: list[Path]
    unfinished: list[Path]


def run(request: Request, projects: Projects, engines: Engines, call: Call) -> Results:
    return _Analysis(request, projects, engines, call).run()


class _Analysis:
    def __init__(self, request: Request, projects: Projects, engines: Engines, call: Call) -> None:
        self._request, self._projects, self._engines, self._call = request, projects, engines, call
        self._problem = call.problem
        self._work = Work(request)
        self._finished: dict[Path, Finished] = {}
        self._bases: dict[Path, Basis] = {}
        self._places = Results(tuple(projects))
        self._files: list[FileResult] = []
        self._failures: dict[Path, list[Failure]] = {}
        self._patch = ""

    def run(self) -> Results:
        request, complete = self._request, []
        for root, targets in self._projects.items():
            with self._call.isolated(), self._engines.use(root) as engine:
                self._project(engine, targets)
                complete += [] if self._call.job.finishing else [root]
            if self._call.job.finishing:
                remedy = "The tests found by then are kept, and the same command goes on from there."
                self._problem("warning", UserError("The run was stopped early.", remedy))
                break
        for root in filter(self._finished.__contains__, complete):  # the others can be resumed
            self._finished[root].forget()
        results = replace(self._places, files=tuple(self._files))
        extras = tuple(extra for feature in self._work.features if (extra := feature.total(results)))
        self._warn(extras)
        missed = (
            shortfall(results.files, request.fail_under),
            mutation_shortfall(results, request.fail_under_mutation),
        )
        edited = tuple(file.generated for file in results.files if file.generated and file.generated.edits)
        return replace(
            results,
            problems=self._call.problems,
            diff=self._patch if request.dry_run else None,
            extras=extras,
            failures=tuple(failure for failures in self._failures.values() for failure in failures),
            written=() if request.dry_run else edited,
            shortfalls=tuple(filter(None, missed)),
            unmet=any(missed) or any(extra.unmet for extra in extras),
        )

    def _project(self, engine: Engine, targets: list[Target]) -> None:
        request = self._request
        changes = None if request.diff is None else Changes(engine.root, request.diff)
        with self._call.step("Reading the build") as job:
            self._work.load(engine, job)
        shard, shards = request.shard
        lines: Lines = {}
        for target in targets:
            try:
                for path in engine.sources_in(target.path):
                    if (changes is None or path in changes) and shard_of(path, shards) == shard:
                        lines.setdefault(path, []).append(target.line)
            except UserError as error:
                self._problem("error", error)
        if request.command in ("generate", "propose"):
            engine.require_framework(lines)
        attempts: Counter[Path] = Counter()
        while overtaken := self._round(engine, lines, changes):
            if self._call.job.finishing:
                raise UserError(
                    f"{names_of(overtaken.changed)} changed during the run.", "Run the command again."
                )
            attempts[overtaken.path] += 1
            lines = self._left_after(overtaken, lines, attempts[overtaken.path])
            if finished := self._finished.pop(engine.root, None):
                finished.forget()
            if not lines:
                break
            with self._call.step("Reading the build") as job:
                self._work.load(engine, job)

    def _left_after(self, overtaken: _Overtaken, lines: Lines, attempts: int) -> Lines:
        """What is to be measured and worked on again."""
        what = f"{names_of(overtaken.changed)} changed during the run"
        if any(file.generated and file.generated.edits for file in self._files):
            remedy = "Run `branchlight refresh` to see whether they still pass."
            self._problem("warning", UserError(f"{what}, after some tests had been verified.", remedy))
        left = {}
        for path in overtaken.unfinished:
            if path in overtaken.changed and None not in lines[path]:
                why = "It changed during the run, so the line that you named may have moved."
            elif path == overtaken.path and attempts == _ATTEMPTS:
                why = f"{what}, as something did in each of {attempts} attempts."
            else:
                left[path] = lines[path]
                continue
            remedy = "Its tests were left alone. Run the command again."
            self._problem("error", UserError(f"{shown(path)}: {why}", remedy))
        if left:
            self._call.emit(Notice(f"{what}. Starting again with {count(len(left), 'class')}."))
        return left

    def _round(self, engine: Engine, lines: Lines, changes: Changes | None) -> _Overtaken | None:
        request = self._request
        start = time.monotonic()
        files = self._measure(engine, lines, changes)
        spent = (time.monotonic() - start) / max(len(files), 1)
        # Finding dead code only raises the figure, so a gate that is already passed needs no solving.
        passed = len(self._projects) == 1 and not shortfall(files, request.fail_under)
        solving = request.command != "coverage" or (request.fail_under is not None and not passed)
        self._call.emit(Measured(tuple(files)))
        plan = self._work.plan(engine, spent, solving)
        # Mutants' states hold only for the tests as they are now.
        keeps = self._engines.warm and len(files) <= _MOST_KEPT and engine.settings.criterion != "mutation"
        with janitor.scratch() as offered:
            plan = replace(plan, limits=replace(plan.limits, offered=offered), keeps=keeps)
            return self._work_through(engine, list(lines), files, plan)

    def _measure(self, engine: Engine, lines: Lines, changes: Changes | None) -> list[FileResult]:
        command = self._request.command
        with self._call.step("Measuring coverage") as job:
            edits = self._request.edits_tests
            measured = engine.measure(list(lines), job, again=self._request.rerun, for_edits=edits)
        self._bases = measured.bases
        self._failures[engine.root] = measured.failures
        notes = measured.notes if command != "refresh" else []
        for problem in measured.warnings + notes + (measured.no_tests if command == "coverage" else []):
            if command != "refresh" or not _FAILED_TESTS.match(problem.cause):
                self._problem("warning", problem)
        for problem in measured.errors:
            self._problem("error", problem)
        files = []
        for path, report in measured.reports.items():
            for unread in report.source.problems:
                place = f"{shown(path)}:{report.source.text.line_of(unread.span.start)}"
                self._problem("warning", UserError(f"{place}: {unread.message}"))
            try:
                goals = select(report, lines[path])
            except UserError as error:
                self._problem("error", error)
                continue
            if changes is not None:
                touched = changes.touched(report)
                goals = [goal for goal in goals if goal in touched]
            for cause in report.unmeasured(goals):
                # A broken test file has had its warning, and so has a whole report of JaCoCo's.
                if cause != str(report.broken_test) and not engine.settings.jacoco_report:
                    self._problem("warning", UserError(f"{shown(path)} has unmeasured code: {cause}"))
            if goals or (report.source.problems and not report.states):
                files.append(FileResult(report, goals))
        return files

    def _work_through(
        self, engine: Engine, measured: list[Path], files: list[FileResult], plan: Plan
    ) -> _Overtaken | None:
        """Saves each file's tests as soon as it is done, and reports the files in their order.

        Stops at a file whose tests were verified against code that has changed since.
        """
        todo = [file for file in files if self._work.needed(file, plan)]
        ready = {file.path: file for file in set(files) - set(todo)}
        # A single class leaves nothing to resume, and a refresh finds by itself what is left to do.
        resumable = len(files) > 1 and todo and self._request.command != "refresh"
        finished = Finished(engine, self._request) if resumable else None
        if finished:
            self._finished[engine.root] = finished
        if finished and not self._request.rerun:
            kept = {file.path: earlier for file in files if (earlier := finished.find(file))}
            if kept:
                share = f"{len(kept)} of {len(files)} classes finished"
                self._call.emit(Notice(f"Resuming an interrupted run: {share}. --rerun starts afresh."))
            ready |= kept
            todo = [file for file in todo if file.path not in kept]
        unreported = deque(file.path for file in files)

        def report_ready() -> None:
            while unreported and unreported[0] in ready:
                self._finish(ready.pop(unreported.popleft()))

        report_ready()
        request, job = self._request, self._call.job
        jobs = min(request.jobs or self._default_jobs(engine), len(todo)) if todo[1:] else 1
        if jobs > 1:
            from branchlight.api.jobs import in_parallel

            engine.close()
            worked = in_parallel(jobs, request, engine.root, measured, todo, plan, self._call)
        else:
            worked = self._in_turn(engine, todo, plan)
        generating = job.generating(with_model=bool(request.model))
        overtaken = None
        with closing(worked), generating if request.command == "generate" else nullcontext():
            for done in worked:
                if changed := self._bases[done.path].changed(done.generated) if self._bases else []:
                    overtaken = _Overtaken(
                        done.path, changed, [each for each in unreported if each not in ready]
                    )
                    break
                file = self._saved(done)
                if finished and not file.failure and file not in todo and not job.finishing:
                    finished.add(file)
                ready[file.path] = file
                report_ready()
        for path in filter(ready.__contains__, unreported):
            self._finish(ready[path])
        return overtaken

    def _default_jobs(self, engine: Engine) -> int:
        """One process keeps a model's cap, and mutants would have the user's own tests run side by side."""
        from branchlight.api.capacity import jobs_that_fit

        alone = self._request.model or engine.settings.criterion == "mutation"
        folder = any(target.path.is_dir() for target in self._projects[engine.root])
        return jobs_that_fit() if folder and not alone else 1

    def _in_turn(
        self, engine: Engine, files: list[FileResult], plan: Plan
    ) -> Generator[FileResult, None, None]:
        preview = (lambda tests: self._call.emit(Verified(tests))) if self._request.previews else None
        for number, file in enumerate(files, 1):
            with self._call.step(
                file.path.stem + (f" ({number} of {len(files)})" if len(files) > 1 else "")
            ) as job:
                done = self._work.do(engine, file, plan, job, preview)
            yield done
            if job.finishing:
                return

    def _saved(self, file: FileResult) -> FileResult:
        for warning in file.generated.warnings if file.generated else ():
            self._problem("warning", warning)
        try:
            if file.generated and file.generated.edits and not self._request.dry_run:
                file.generated.save()
        except UserError as error:
            return file.failing(error)
        return file

    def _finish(self, file: FileResult) -> None:
        if failure := file.failure:
            self._problem("error", UserError(f"{shown(file.path)}: {failure.cause}", failure.remedy))
        self._warn(file.extras)
        self._files.append(file)
        patch = self._patch_of(file.generated) if self._request.dry_run and file.generated else ""
        self._patch += patch
        self._call.emit(FileDone(file, patch))

    def _patch_of(self, generated: Generated) -> str:
        top, base, here = self._places.top, self._places.base, self._request.patch_from
        if top != base:
            return unified_diff(generated, top, as_git=True)
        return unified_diff(generated, here if here and generated.path.is_relative_to(here) else base)

    def _warn(self, extras: Iterable[Extra]) -> None:
        for extra in extras:
            for warning in extra.warnings:
                self._problem("warning", warning)
