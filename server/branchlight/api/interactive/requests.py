"""What can be asked of one measured file. Each imports its work late, as the solvers are slow to load."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from branchlight.api.display.picture import Picture, picture_of
from branchlight.api.interactive.saved import Texts
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.limits import Limits
from branchlight.pipeline.mutation.states import summary, tally
from branchlight.pipeline.report import Goal, Report
from branchlight.pipeline.review import expectations
from branchlight.source.files import read_text
from branchlight.source.structure import Method
from branchlight.source.text import Text

if TYPE_CHECKING:
    from branchlight.pipeline.file_context import FileContext
    from branchlight.pipeline.paths.table import DecisionTable
    from branchlight.write.review.update import Revision

T_co = TypeVar("T_co", covariant=True)


class FileRequest(Protocol[T_co]):
    def answer(self, context: FileContext, texts: Texts, job: Job, /) -> T_co:
        """For the session to call. It changes no file."""


@dataclass(frozen=True, slots=True)
class Choice:
    """The goal with that key, or the method at that position, or else the whole file."""

    key: object = None
    position: tuple[int, int] | None = None
    """A line and a column in code points, from 0, as the saved text may have other line ends."""

    def goal(self, report: Report) -> Goal | None:
        source, text = report.source, report.source.text
        if self.key is not None:
            if goal := next((goal for goal in report.states if goal.key == self.key), None):
                return goal
            raise UserError(f"That code is no longer in {source.path.name}.", "Ask again from its new place.")
        if self.position is None:
            return None
        line = text.line_span(min(self.position[0] + 1, text.line_count))
        if method := source.method_at(text.offset(*self.position, "utf-32")) or source.method_at(line.end):
            return method
        raise UserError("The cursor is in no method.", "Put it in one, then ask again.")

    def method(self, report: Report) -> Method | None:
        """Quietly None for a key that is gone, as a view asks again and again while the user types."""
        gone = self.key is not None and all(goal.key != self.key for goal in report.states)
        goal = None if gone else self.goal(report)
        return report.source.method_of(goal) if goal else None

    def required_method(self, report: Report) -> Method:
        if not (goal := self.goal(report)):
            raise UserError("No method was named.", "Put the cursor in one, then ask again.")
        return report.source.method_of(goal)


@dataclass(frozen=True, slots=True)
class AddFailingTest:
    key: str
    """Of a contradiction's finding."""

    def answer(self, context: FileContext, texts: Texts, job: Job) -> Generated | None:
        from branchlight.pipeline import contradictions

        return contradictions.failing_tests(context, [self.key], texts, job)


@dataclass(frozen=True, slots=True)
class AcceptBehaviour:
    key: str

    def answer(self, context: FileContext, texts: Texts, job: Job) -> Generated:
        from branchlight.pipeline import contradictions

        generated = contradictions.accept(context, self.key, texts, job)
        contradictions.dismiss(context, self.key)
        return generated


@dataclass(frozen=True, slots=True)
class Mutate:
    """Gives how many mutants are in each state, and the same in words."""

    choice: Choice

    def answer(self, context: FileContext, _: Texts, job: Job) -> tuple[dict[str, int], str]:
        from branchlight.pipeline.mutation.criterion import survey

        source, chosen = context.measured.source, self.choice.goal(context.measured)
        methods = [source.method_of(chosen)] if chosen else source.methods
        survey(context, methods, context.settings.budget_seconds, context.settings.seed, job)
        counts = tally(context.cache.mutants.of(methods).values())
        return counts, summary(counts)


@dataclass(frozen=True, slots=True)
class Kill:
    """Gives a test that kills the mutant of a finding, or else why there is none."""

    key: str

    def answer(self, context: FileContext, texts: Texts, job: Job) -> Generated | str:
        from branchlight.pipeline.mutation.criterion import kill

        return kill(context, self.key, texts, job)


@dataclass(frozen=True, slots=True)
class Correct:
    path: Path
    test: str
    value: str
    text: Text | None = None
    """Of the test file, if an editor holds it."""

    def answer(self, context: FileContext, _: Texts, job: Job) -> tuple[Generated, Revision]:
        text = self.text or read_text(self.path, context.subject.snapshot.module.encoding)
        return expectations.correct(context, self.path, text, self.test, self.value, job)


@dataclass(frozen=True, slots=True)
class Refresh:
    path: Path | None
    """Of the test file. None stands for the class's usual one."""

    def answer(self, context: FileContext, texts: Texts, job: Job) -> tuple[Generated, Revision]:
        if refreshed := expectations.refresh(context, texts, job, path=self.path):
            return refreshed
        raise UserError(f"{context.subject.file.path.stem} has no generated tests.", "Generate some first.")


@dataclass(frozen=True, slots=True)
class Table:
    """Gives a method's decision table, as JSON."""

    choice: Choice

    def answer(self, context: FileContext, _: Texts, job: Job) -> dict[str, Any]:
        from branchlight.pipeline.paths.reports import table_json
        from branchlight.pipeline.paths.table import decision_table

        limits = Limits(context.settings.budget_seconds, None, context.settings.seed)
        return table_json(decision_table(context, self.choice.required_method(context.report), limits, job))


@dataclass(frozen=True, slots=True)
class QuickTable:
    """For a view that asks as the user types. It has one branch's time, and also gives the picture."""

    choice: Choice

    def answer(self, context: FileContext, _: Texts, job: Job) -> tuple[DecisionTable, Picture] | None:
        from branchlight.pipeline.paths.table import decision_table

        report, settings = context.report, context.settings
        if not (method := self.choice.method(report)):
            return None
        limits = Limits(settings.branch_budget_seconds, None, settings.seed)
        return decision_table(context, method, limits, job), picture_of(report, method)


@dataclass(frozen=True, slots=True)
class Paths:
    """Gives a method's paths, or the one to follow, as JSON, and notes on what the list leaves out."""

    choice: Choice
    follow: str | None = None

    def answer(self, context: FileContext, _: Texts, job: Job) -> tuple[dict[str, Any], list[str]]:
        from branchlight.pipeline.paths.classification import classify_paths, follow_path
        from branchlight.pipeline.paths.reports import bounds, paths_json

        method = self.choice.required_method(context.report)
        limits = Limits(context.settings.budget_seconds, None, context.settings.seed)
        if self.follow is not None:
            return paths_json(follow_path(context, method, self.follow, limits, job)), []
        paths = classify_paths(context, method, limits, job)
        return paths_json(paths), bounds(paths)
