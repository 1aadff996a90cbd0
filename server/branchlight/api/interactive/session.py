"""One project, kept measured and solved while its files change."""

from __future__ import annotations

import asyncio
import contextlib
import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from branchlight.api.display.marks import same_text
from branchlight.api.events import Verified
from branchlight.api.interactive.comparisons import Comparisons
from branchlight.api.interactive.events import ProjectEvent, ProjectProblem, Reported, TestsRan, Unsolvable
from branchlight.api.interactive.generation import Offer, model_lane, seconds_for
from branchlight.api.interactive.lane import Lane
from branchlight.api.interactive.layout import Layout
from branchlight.api.interactive.requests import Choice, FileRequest
from branchlight.api.interactive.saved import Saved, Texts
from branchlight.errors import UserError
from branchlight.folders import cache_folder
from branchlight.job import Cancelled, Job
from branchlight.pipeline.basis import names_of
from branchlight.pipeline.engine import Engine, Limits
from branchlight.pipeline.faults import as_message
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.measuring import Measurement
from branchlight.pipeline.model.preview import request_text
from branchlight.pipeline.report import Failure, Goal, Report
from branchlight.project import trust
from branchlight.project.settings import Settings, load_settings
from branchlight.project.storage import write_atomically
from branchlight.source.structure import Branch
from branchlight.source.text import Text

if TYPE_CHECKING:
    from branchlight.pipeline.model.lane import ModelLane

log = logging.getLogger(__name__)

T = TypeVar("T")

_ATTEMPTS = 3
_CLOSE_SECONDS = 5


class ProjectSession:
    """Use it on one event loop. What is awaited runs the project's code, so ask for trust first."""

    def __init__(
        self,
        root: Path,
        options: Callable[[], Mapping[str, Any]] = dict,
        open_texts: Callable[[], Texts] = dict,
        on_event: Callable[[ProjectEvent], None] = lambda _: None,
    ) -> None:
        """`options` are laid over the project's settings. Any thread may call `open_texts`."""
        self.root = root
        self.open_texts = open_texts
        self.comparisons = Comparisons(root, options, on_event)
        self.changes = 0
        """Counts changes on disk, so that a result can tell whether one overtook it."""
        self._options, self._emit = options, on_event
        self._engine = Engine(root)
        self._lane = Lane(f"branchlight {root.name}")
        self._reports: dict[Path, Report] = {}
        self._unsolvable: set[Path] = set()
        self._run: Job | None = None

    @property
    def layout(self) -> Layout:
        return Layout(self.root, self._engine.project, self._engine.settings)

    @property
    def has_trust_record(self) -> bool:
        return trust.is_trusted(self.root)

    def record_trust(self) -> None:
        trust.trust(self.root)

    def settings(self) -> Settings:
        return load_settings(self.root, self._options())

    def report_of(self, path: Path) -> Report | None:
        """Unless a change on disk has overtaken it."""
        return self._reports.get(path)

    def text_of(self, path: Path) -> Text:
        return self.open_texts().get(path) or self.layout.read(path)

    def paths(self) -> list[Path]:
        """What to measure: the open files, and the classes that open generated tests are about."""
        texts = self.open_texts()
        tests = [path for path, text in texts.items() if "@Intent" in text.content]
        return list(dict.fromkeys([*texts, *filter(None, map(self.layout.subject_of, tests))]))

    def changed(self, paths: Collection[Path]) -> None:
        """Something that the tests depend on has changed on disk."""
        self.comparisons.changed(paths, self.layout)
        self.changes += 1
        self._reports.clear()
        if self._run:
            self._run.cancel()

    async def measure(self, job: Job, *, again: bool = False) -> bool:
        """A change on disk cancels the tests. The build is read to its end, and then the answer is False."""
        changes = self.changes
        await self._load(job)
        if changes != self.changes:
            return False
        self._run = job
        try:
            await self._measure([], changes, job, again=again)
        finally:
            self._run = None
        return True

    async def measure_all(self, job: Job) -> Mapping[Path, Report]:
        changes = self.changes
        await self._load(job)
        sources = await self._lane.run(partial(self._engine.sources_in, self.root), job)
        return (await self._measure(sources, changes, job)).reports

    async def measure_saved(self, path: Path, job: Job, *, for_tests: bool = False) -> Saved:
        """The present coverage of a main source, which need not be open but may have no unsaved changes."""
        changes, text = self.changes, self.open_texts().get(path)
        await self._load(job)
        self._engine.sources_in(path)
        if text is not None and not (
            path.is_file() and same_text(text.content, self.layout.read(path).content)
        ):
            raise UserError(
                f"{path.name} has unsaved changes, and tests are verified against the saved file.",
                "Save it, then ask again.",
            )
        if for_tests:
            self._engine.require_framework([path])
        measured = await self._measure([path], changes, job, for_edits=True)
        if path not in measured.reports:
            raise measured.errors[0]
        saved = Saved(measured.reports[path], measured.bases[path], self.open_texts)
        saved.require_unedited()
        return saved

    async def subject_of(self, path: Path, remedy: str, job: Job) -> Path:
        """The class that the file tests, or else the file."""
        await self._load(job)
        if found := path if self.layout.may_be_main(path) else self.layout.subject_of(path):
            return found
        raise UserError(f"No class was found that {path.stem} is named after.", remedy)

    async def ask(self, path: Path, request: FileRequest[T], job: Job) -> tuple[T, Saved]:
        """Measures a saved main source, answers, and reports what that has solved."""
        changes = self.changes
        saved = await self.measure_saved(path, job)

        def work() -> tuple[T, Report]:
            context = self._engine.file_context(path, job)
            return request.answer(context, self.open_texts(), job), context.report

        answer, report = await self._lane.run(work, job)
        self._report(report, changes)
        return answer, saved

    async def generate(
        self, path: Path, choice: Choice, description: str, job: Job, *, previews: bool
    ) -> Offer:
        """Changes no file. Starts again if other files change meanwhile: what was solved is kept.

        With `previews` there are `Verified` events, unless the choice is one branch.
        """
        async with model_lane(self.root, self.settings(), description, False, self._emit) as model:
            for _ in range(_ATTEMPTS):
                offer = await self._attempt(path, choice, model, job, previews)
                changed = await offer.saved.changed(offer.generated)
                if offer.generated and not offer.generated.still_applies(self.open_texts()):
                    changed.append(offer.generated.path)
                if not changed:
                    return offer
                if path in changed:  # the cursor may now be in another method
                    raise UserError(
                        f"{path.name} changed while its tests were being generated.", "Ask again."
                    )
        raise UserError(
            f"{names_of(changed)} kept changing while tests were being generated.",
            "Ask again when you have finished typing there.",
        )

    async def prompts(self, path: Path, choice: Choice, description: str, job: Job) -> Path | None:
        """A file of what `generate` would send to the model, if anything. It sends nothing."""
        async with model_lane(self.root, self.settings(), description, True, self._emit) as model:
            assert model
            await self._attempt(path, choice, model, job)
        if not (requests := model.requests()):
            return None
        file = cache_folder().resolve() / "prompts.txt"
        write_atomically(file, "\n\n".join(map(request_text, requests)).encode())
        return file

    async def work_ahead(self) -> None:
        """So that hover is ready. Every open file gets a short turn, and another while turns bring answers.

        Any other work ends it.
        """
        with contextlib.suppress(Cancelled):
            with contextlib.suppress(UserError):  # measuring has told of bad settings
                await self.comparisons.catch_up(self.open_texts(), self._reports, self.settings())
            while path := next(filter(self._is_unsolved, reversed(list(self.open_texts()))), None):
                await self._solve(path)

    async def rest(self) -> None:
        """Ends the workers. They start again when needed."""
        with contextlib.suppress(Cancelled):
            await self._lane.run(self._engine.close, Job())

    def close(self) -> None:
        """Blocks until its processes have ended. Any thread may call it."""
        self._lane.close(_CLOSE_SECONDS)
        self._engine.close()

    async def _load(self, job: Job) -> None:
        await self._lane.run(partial(self._engine.load, self.settings(), job), job)

    async def _measure(self, more: Sequence[Path], changes: int, job: Job, **how: bool) -> Measurement:
        paths = list({*self.paths(), *more})
        measured = await self._lane.run(partial(self._engine.measure, paths, job, **how), job)
        for report in measured.reports.values():
            self._report(report, changes)
        failures = _by_file(measured.failures, self.layout)
        self._emit(TestsRan(tuple(measured.ignored), failures, tuple(_problems_of(measured))))
        return measured

    def _report(self, report: Report, changes: int) -> None:
        """`changes` is what that count was when the work began."""
        if changes == self.changes:
            self._reports[report.source.path] = report
        self._unsolvable.discard(report.source.path)
        self._emit(Reported(report, outdated=changes != self.changes))

    async def _attempt(
        self, path: Path, choice: Choice, model: ModelLane | None, job: Job, previews: bool = False
    ) -> Offer:
        settings, changes = self.settings(), self.changes
        saved = await self.measure_saved(path, job, for_tests=True)
        report = saved.report
        chosen = choice.goal(report)
        if isinstance(chosen, Branch):
            goals: list[Goal] = [chosen]
        else:
            goals = report.goals_of(chosen) if chosen else list(report.states)
        limits = Limits(seconds_for(chosen, goals, report, settings), None, settings.seed, model=model)
        loop = asyncio.get_running_loop()

        def preview(tests: Generated) -> None:
            loop.call_soon_threadsafe(lambda: None if job.cancelled else self._emit(Verified(tests)))

        on_preview = preview if previews and not isinstance(chosen, Branch) else None
        # The texts are read as late as can be: the user may have typed while earlier work had the lane.
        with job.generating(with_model=bool(model)):
            solved, generated = await self._lane.run(
                lambda: self._engine.generate(path, goals, limits, self.open_texts(), job, on_preview), job
            )
        self._report(solved, changes)
        saved.require_unedited()
        return Offer(replace(saved, report=solved), goals, generated)

    def _is_unsolved(self, path: Path) -> bool:
        report = None if path in self._unsolvable else self._reports.get(path)
        return bool(report and not report.broken_test and self._engine.worth_solving(path))

    async def _solve(self, path: Path) -> None:
        job, changes = Job(), self.changes
        try:
            settings = self.settings()
            limits = Limits(settings.branch_budget_seconds, None, settings.seed)
            work = partial(self._engine.solve, path, None, limits, job)
            self._report(await self._lane.run(work, job, background=True), changes)
        except Cancelled:
            raise
        except Exception as error:
            log.info("Solving %s failed: %s", path, error)
            self._unsolvable.add(path)
            self._emit(Unsolvable(path, str(as_message(error))))


def _by_file(failures: Sequence[Failure], layout: Layout) -> dict[Path, list[Failure]]:
    by_class: dict[tuple[str, str], list[Failure]] = {}
    for failure in failures:
        by_class.setdefault((failure.test.partition("#")[0], failure.package), []).append(failure)
    files: dict[Path, list[Failure]] = {}
    for (name, package), its_failures in by_class.items():
        if path := layout.file_of_test(name, package):
            files.setdefault(path, []).extend(its_failures)
    return files


def _problems_of(measured: Measurement) -> Iterator[ProjectProblem]:
    unsound = bool(measured.failures or measured.broken_tests)
    places = set()
    for problem in (
        *(ProjectProblem(each) for each in measured.errors),
        *(ProjectProblem(each, "warning", unsound) for each in measured.warnings),
        *(ProjectProblem(each, "note", False) for each in (*measured.notes, *measured.no_tests)),
    ):
        # What follows from a compile error quotes it again.
        yield replace(problem, lasting=problem.place not in places) if problem.place else problem
        places.add(problem.place)
