"""Shrinks all the witnesses at once, so that the JVM gets whole batches.

There is no predicate of its own: every variant is offered to the archive, which keeps it for whichever goals
it takes more simply than their best so far.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from branchlight.jvm.candidate import Candidate
from branchlight.jvm.outcome import Run
from branchlight.solve.archive import Archive, Attempt, Grade
from branchlight.solve.goals import bits
from branchlight.solve.simplify import Simplifier

RunAll = Callable[[Sequence[Candidate]], list[Run]]

_BATCH = 240
_MOST_AT_ONCE = 12
_MOST_TROUBLES = 30
_MOST_SLOW_RUNS = 40


class Shrinker:
    def __init__(self, archive: Archive, simplifier: Simplifier, run_all: RunAll) -> None:
        self._archive = archive
        self._simplifier = simplifier
        self._run_all = run_all
        self._variants: dict[Attempt, Iterator[tuple[Candidate, int]]] = {}
        self._resume: dict[int, tuple[Candidate, int]] = {}
        self._finished: set[Attempt] = set()
        self._slow_runs = 0

    def step(self, wanted: int) -> bool:
        """Tries one batch. False when nothing is left to try."""
        live = [attempt for attempt in self._needed(wanted) if attempt not in self._finished]
        share = max(2, min(_MOST_AT_ONCE, _BATCH // max(1, len(live))))
        batch: list[tuple[Candidate, int]] = []
        for attempt in live:
            if attempt not in self._variants:
                _, point = self._resume.get(id(attempt.candidate), (None, 0))
                self._variants[attempt] = self._simplifier.simpler(attempt.candidate, point)
            hangs = attempt.run.ending in ("hang", "exhausted")
            some = list(islice(self._variants[attempt], share))
            self._slow_runs += len(some) * hangs
            if len(some) < share or (hangs and self._slow_runs > _MOST_SLOW_RUNS * len(live)):
                self._finished.add(attempt)
            batch += some
        candidates = [candidate for candidate, _ in batch]
        for variant, run in zip(batch, self._run_all(candidates), strict=True):
            self._resume[id(variant[0])] = variant
            self._archive.offer(variant[0], run, compete=wanted)
        return bool(live)

    def _needed(self, wanted: int) -> list[Attempt]:
        archive = self._archive
        attempts = [attempt for attempt, _ in archive.cover(wanted)]
        attempts += islice(archive.troubles.values(), _MOST_TROUBLES)
        withheld = (archive.best[probe] for probe in bits(wanted & archive.taken & ~archive.usable))
        attempts += (attempt for attempt in withheld if attempt.grade == Grade.UNUSABLE)
        return list(dict.fromkeys(attempts))
