"""How much solving may spend, and how the time is shared between finding witnesses and finishing them."""

import math
import sys
import time
from dataclasses import dataclass, field
from typing import Literal

from branchlight.solve.tuning import Tuning

_SAMPLE = 8

SolverChoice = Literal["both", "search", "z3"]


@dataclass(frozen=True, slots=True)
class Budget:
    seconds: float | None = None
    """Wall time for the whole of `solve`."""
    evaluations: int | None = None
    """Candidates that the search may run. With this and no `seconds`, the same seed gives the same result."""
    seed: int = 0
    solvers: SolverChoice = "both"
    enough: float = math.inf
    """After these seconds it ends as soon as it stops gaining, since the caller has a use for the rest."""
    writes: bool = False
    """The caller will write a test of each witness, for which time is left over."""
    tuning: Tuning = field(default_factory=Tuning)


class Deadline:
    """Without seconds it never passes, so nothing then depends on the machine's speed."""

    def __init__(self, seconds: float | None) -> None:
        self._end = time.monotonic() + (math.inf if seconds is None else seconds)

    @property
    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    @property
    def passed(self) -> bool:
        return not self.left

    @property
    def timed(self) -> bool:
        return math.isfinite(self._end)

    def share(self, fraction: float) -> "Deadline":
        """That part of the time that is left."""
        return Deadline(self.left * fraction)


class Clock:
    """Keeps back what the witnesses so far will need, by what runs and confirming have been seen to cost."""

    def __init__(self, budget: Budget) -> None:
        self._started = time.monotonic()
        self._tuning = budget.tuning
        self._seconds = self._end = math.inf if budget.seconds is None else budget.seconds
        self._writes = budget.writes
        self._warm_at: float | None = None
        self._runs, self._running = 0, 0.0
        self._confirming_one: float | None = None
        self._writing = 0.0
        self._had_checkpoint = False
        self._to_confirm_again = 0
        self.timed = budget.seconds is not None

    @property
    def spent(self) -> float:
        return time.monotonic() - self._started

    @property
    def is_warm(self) -> bool:
        return self._warm_at is not None

    def note_warm(self) -> None:
        self._warm_at = self.spent
        self._end = max(self._end, self._warm_at + self._tuning.least_after_loading * self._seconds)

    def note_runs(self, runs: int, seconds: float) -> None:
        self._runs += runs
        self._running += seconds

    def note_confirming(self, seconds: float, witnesses: int) -> None:
        self._had_checkpoint = True
        if witnesses >= _SAMPLE:  # or loading the classes would pass for their cost
            self._confirming_one = max(seconds / witnesses, 0.002)

    def expect(self, witnesses: int, with_mocks: bool, to_confirm_again: int) -> None:
        """`witnesses` counts the finished ones too."""
        tuning, self._to_confirm_again = self._tuning, to_confirm_again
        writing = tuning.writing_seconds(witnesses, with_mocks)
        self._writing = min(writing, tuning.most_writing * self._seconds) if self._writes else 0

    def may_search(self, unfinished: int) -> bool:
        if self._warm_at is None or not self.timed:
            return self.spent < self._end + self._tuning.most_overrun_seconds
        most = self._tuning.most_kept_back * (self._end - self._warm_at)
        return self._end - self.spent > min(self._writing + self._needed(unfinished), most)

    def wants_checkpoint(self, unfinished: int, stalled: bool) -> bool:
        """Whether to finish these witnesses now, and then search on."""
        if (
            not self.timed
            or self._left() - self._needed(unfinished) < self._tuning.least_seconds_after_checkpoint
        ):
            return False
        late = self.spent > self._tuning.first_checkpoint * self._end
        return stalled or (late and not self._had_checkpoint)

    def for_shrinking(self, witnesses: int) -> Deadline:
        """It gets half of what it needs even when time is up, as nobody would merge the tests otherwise."""
        needed = self._shrinking(witnesses)
        spare = self._left() - self._needed(witnesses) + needed if self.timed else math.inf
        return Deadline(max(needed / 2, min(spare, self._tuning.most_shrinking * self._seconds)))

    def for_refining(self, witnesses: int) -> Deadline:
        """For what makes a test better to read. It gets some time even when none is left."""
        spare = (
            self._left() - self._confirming(witnesses) + self._tuning.most_refining_overrun * self._seconds
        )
        return Deadline(min(spare, self._tuning.most_shrinking * self._seconds) if self.timed else None)

    def may_finish(self, witnesses: int) -> bool:
        return self._left() > self._confirming(witnesses)

    def confirmable(self, *, overrun: bool = False) -> int:
        """How many witnesses to confirm next: so few that a slow one cannot overrun the budget by much."""
        if not self.timed:
            return sys.maxsize
        left = self._left() + (self._writing + self._tuning.most_overrun_seconds) * overrun
        return math.ceil(max(0, min(left, 1 + left / 2)) / self._confirming_each())

    def _left(self) -> float:
        return self._end - self.spent - self._writing

    def _running_one(self) -> float:
        return self._running / max(self._runs, 1)

    def _needed(self, witnesses: int) -> float:
        finishing = witnesses * self._tuning.runs_to_finish * self._running_one()
        again = self._to_confirm_again * self._confirming_each()
        return self._shrinking(witnesses) + finishing + self._confirming(witnesses) + again

    def _shrinking(self, witnesses: int) -> float:
        needed = witnesses * self._tuning.runs_to_shrink * self._running_one()
        return min(needed, self._tuning.most_shrinking * self._seconds)

    def _confirming(self, witnesses: int) -> float:
        return self._tuning.seconds_to_confirm_any + witnesses * self._confirming_each()

    def _confirming_each(self) -> float:
        least, most = self._tuning.seconds_to_confirm_one
        return self._confirming_one or min(
            max(least, self._tuning.runs_to_confirm * self._running_one()), most
        )
