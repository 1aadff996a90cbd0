"""Sizes the search's batches, so that neither Python nor the JVM waits long for the other."""

from typing import TypeVar

from branchlight.solve.budget import Clock
from branchlight.solve.tuning import Tuning

_Number = TypeVar("_Number", int, float)


class Pace:
    def __init__(self, tuning: Tuning, clock: Clock) -> None:
        self._tuning, self._clock = tuning, clock
        self._batches = 0
        self.batch_size = tuning.first_batch
        self.fuzzing_seconds = tuning.fuzzing_seconds[0]

    def note(self, runs: int, took: float, waited: float) -> None:
        """Of one turn: its runs, its seconds, and how many of those went on waiting for the JVM."""
        tuning, clock = self._tuning, self._clock
        self._batches += bool(runs)
        if clock.is_warm:
            clock.note_runs(runs, took * bool(runs))
        elif self._batches == tuning.cold_batches or (self._batches and not runs):
            clock.note_warm()
        # Batches grow, since each costs a round trip, but stay short enough to stop on time.
        slow = clock.timed and waited > tuning.batch_seconds
        size = self.batch_size * 2 // 3 if slow else self.batch_size + tuning.batch_sizes[0]
        self.batch_size = _within(size, tuning.batch_sizes)
        idle = waited < tuning.fuzzing_seconds[0]
        self.fuzzing_seconds = _within(self.fuzzing_seconds * (1.2 if idle else 0.8), tuning.fuzzing_seconds)


def _within(value: _Number, bounds: tuple[_Number, _Number]) -> _Number:
    return max(bounds[0], min(bounds[1], value))
