"""How much solving may spend, and how the time is shared between finding witnesses and finishing them."""

import math
import time
from dataclasses import dataclass
from typing import Literal

_RUNS_TO_SHRINK_ONE = 70
_SECONDS_TO_CONFIRM_ONE = 0.012
_SECONDS_TO_CONFIRM_ANY = 0.4


@dataclass(frozen=True, slots=True)
class Budget:
    seconds: float | None = None
    """Wall time for the whole of `solve`."""
    evaluations: int | None = None
    """Candidates that the search may run. With this and no `seconds`, the same seed gives the same result."""
    seed: int = 0
    solvers: Literal["both", "search", "z3"] = "both"


class Clock:
    """Without `seconds` it never runs out, so nothing then depends on the machine's speed."""

    def __init__(self, seconds: float | None) -> None:
        self._started = time.monotonic()
        self._seconds = math.inf if seconds is None else seconds
        self.timed = seconds is not None

    @property
    def spent(self) -> float:
        return time.monotonic() - self._started

    def may_search(self, witnesses: int, runs: int) -> bool:
        shrinking = witnesses * _RUNS_TO_SHRINK_ONE * self.spent / max(runs, 1)
        return self._left() > min(shrinking, 0.22 * self._seconds) + self._confirming(witnesses)

    def may_shrink(self, witnesses: int) -> bool:
        return self._left() > self._confirming(witnesses)

    def may_confirm_again(self) -> bool:
        return self._left() > 0

    def _left(self) -> float:
        return self._seconds - self.spent if self.timed else math.inf

    def _confirming(self, witnesses: int) -> float:
        needed = _SECONDS_TO_CONFIRM_ANY + witnesses * _SECONDS_TO_CONFIRM_ONE
        return min(needed, 0.2 * self._seconds)
