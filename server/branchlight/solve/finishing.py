"""Turns the archive's attempts into witnesses: some at checkpoints of the search, and the rest at its end."""

import logging
import math
from collections.abc import Sequence

from branchlight.candidate.nodes import Candidate
from branchlight.candidate.tree import has_mocks
from branchlight.job import Job
from branchlight.solve.archive import Archive
from branchlight.solve.budget import Clock
from branchlight.solve.confirm import Confirmer
from branchlight.solve.flips import with_flips
from branchlight.solve.goals import GoalTable
from branchlight.solve.lookups import failed_lookups
from branchlight.solve.minimize import enrich
from branchlight.solve.minimize.shrink import Shrinker
from branchlight.solve.results import Witness
from branchlight.solve.runner import Runner
from branchlight.solve.search.factory import CandidateFactory

log = logging.getLogger(__name__)

_SAMPLE = 4


class Listener:
    """Hears how a timed run is getting on, while the search is still at work."""

    def first_found(self, candidates: Sequence[Candidate]) -> None:
        """Some that take goals. They are neither shrunk nor confirmed."""

    def confirmed(self, witnesses: Sequence[Witness]) -> None:
        """All so far."""


class Finisher:
    def __init__(
        self,
        table: GoalTable,
        archive: Archive,
        factory: CandidateFactory,
        runner: Runner,
        confirmer: Confirmer,
        wanted: int,
        clock: Clock,
        job: Job,
    ) -> None:
        self._table, self._archive, self._factory = table, archive, factory
        self._runner, self._confirmer = runner, confirmer
        self._wanted, self._clock, self._job = wanted, clock, job
        self._shrinker = Shrinker(archive, factory, runner)
        self._rehearsed = False
        self.unfinished = 0
        """How many witnesses it has yet to make, as of the last `take_stock`."""

    def take_stock(self) -> None:
        """Tells the clock what to keep time for."""
        confirmer = self._confirmer
        found = self._found(self._wanted)
        self.unfinished = len(found)
        found += (witness.candidate for witness in confirmer.witnesses)
        with_mocks = self._factory.mockito and any(map(has_mocks, _sample(found)))
        again = len(confirmer.witnesses) if confirmer.stale or self._runner.polluters else 0
        self._clock.expect(len(found), with_mocks, again)

    def rehearse(self, listener: Listener) -> None:
        """As soon as there are candidates to do it with, has the other JVMs load what they will need."""
        if not self._rehearsed and (found := self._found(self._wanted & self._archive.clean)):
            self._rehearsed = True
            self._runner.rehearse(_sample(found))
            listener.first_found(found)

    def finish(self, goals: int) -> None:
        """Shrinks and confirms the witnesses of those that are not settled yet."""
        clock, witnesses = self._clock, self._confirmer.witnesses
        goals &= ~self._confirmer.settled
        began, earlier = clock.spent, len(witnesses)
        self.take_stock()
        deadline = clock.for_shrinking(len(self._found(goals)))
        while not deadline.passed and self._shrinker.step(goals):
            self._job.check()
        shrunk, patience = clock.spent, self._runner.batch_seconds
        self._runner.batch_seconds = math.inf
        self._confirmer.confirm(goals, clock)
        self._enrich(earlier)
        if clock.confirmable(overrun=True):
            witnesses[earlier:] = with_flips(witnesses[earlier:], self._table, self._runner)
        self._runner.batch_seconds = patience
        self.take_stock()
        log.info(
            "Shrank from %.1f s to %.1f s, and had %d witnesses by %.1f s",
            *(began, shrunk, len(witnesses), clock.spent),
        )

    def close(self) -> Sequence[Witness]:
        """Does what needs all the witnesses, and gives the cases that no goal asks for."""
        confirmer = self._confirmer
        confirmer.confirm_again()
        confirmer.witnesses[:] = enrich.without_needless(confirmer.witnesses)
        in_time = confirmer.witnesses if self._clock.confirmable(overrun=True) else []
        return failed_lookups(in_time, self._factory, self._table, self._runner)

    def _enrich(self, first: int) -> None:
        witnesses = self._confirmer.witnesses
        vacuous = [at for at in range(first, len(witnesses)) if enrich.is_vacuous(witnesses[at])]
        vacuous = vacuous[: self._clock.confirmable(overrun=True) // enrich.OBSERVED]
        better = enrich.enrich([witnesses[at] for at in vacuous], self._factory, self._table, self._runner)
        for at, witness in zip(vacuous, better, strict=True):
            witnesses[at] = witness

    def _found(self, goals: int) -> list[Candidate]:
        return [attempt.candidate for attempt, _ in self._archive.cover(goals & ~self._confirmer.settled)]


def _sample(candidates: Sequence[Candidate]) -> Sequence[Candidate]:
    return candidates[:: -max(1, len(candidates) // _SAMPLE)][:_SAMPLE]
