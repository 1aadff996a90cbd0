"""What one request for tests is about, how long it may take, and what is said of its outcome."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from branchlight.api.events import Notice, Problem
from branchlight.api.interactive.saved import Saved
from branchlight.errors import UserError
from branchlight.pipeline import wording
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.report import Goal, Report
from branchlight.project.settings import Settings
from branchlight.source.structure import Branch

if TYPE_CHECKING:
    from branchlight.pipeline.model.lane import ModelLane


@dataclass(frozen=True, eq=False)
class Offer:
    saved: Saved
    """Its report holds what was solved."""
    goals: list[Goal]
    generated: Generated | None

    @property
    def is_for_one_branch(self) -> bool:
        return len(self.goals) == 1 and isinstance(self.goals[0], Branch)

    def what_is_left(self) -> str:
        report, tested = self.saved.report, self.generated.tests if self.generated else {}
        left = [goal for goal in report.missed(self.goals) if isinstance(goal, Branch) and goal not in tested]
        if left := [goal for goal in left if not report.is_dead(goal)]:
            return f" No test was found for {wording.count(len(left), 'branch')}; hover there to see why."
        return ""

    def why_none(self) -> str:
        report, goals, generated = self.saved.report, self.goals, self.generated
        missed = report.missed(goals)
        if not missed:
            return next(iter(report.unmeasured(goals)), "Tests cover this already.")
        if all(goal in report.failing for goal in missed):
            return f"{wording.gap(report, missed[0])}. Mend that test or the code first."
        if generated and generated.tests:
            test = next(iter(generated.tests.values()))
            return f"{test} was written for this already. Once it is saved and passes, the mark goes."
        goal = next(
            (goal for goal in missed if not report.is_dead(goal) and goal not in report.failing), None
        )
        if goal is None:
            return wording.mark(report, missed[0])
        answer = report.answers.get(goal)
        return f"No test was found in which {wording.event(goal)}" + (f": {answer.reason}" if answer else ".")


def seconds_for(chosen: Goal | None, goals: list[Goal], report: Report, settings: Settings) -> float:
    if chosen is None:
        return settings.budget_seconds
    wanted = max(1, sum(isinstance(goal, Branch) for goal in report.wanting_tests(goals)))
    return min(
        settings.branch_budget_seconds * wanted, max(settings.budget_seconds, settings.branch_budget_seconds)
    )


@contextlib.asynccontextmanager
async def model_lane(
    root: Path, settings: Settings, description: str, preview: bool, emit: Callable[[Notice | Problem], None]
) -> AsyncIterator[ModelLane | None]:
    """For the length of one command that the user gives. What it cost is told however the command ends."""
    if not settings.model:
        if description or preview:
            raise UserError("That needs a language model.", "Name one in your user setting `model`.")
        yield None
        return

    def make() -> ModelLane:
        from branchlight.pipeline.model.lane import ModelLane  # too slow for the event loop

        return ModelLane(root, settings, description, preview=preview)

    lane = await asyncio.to_thread(make)
    try:
        yield lane
    finally:
        for problem in lane.problems:
            emit(Problem("warning", problem))
        if not preview and (summary := lane.summary()):
            emit(Notice(summary))
