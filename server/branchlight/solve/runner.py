"""Runs the search's candidates with few steps, since one endless loop costs as much as a thousand runs."""

import math
from collections import Counter
from collections.abc import Sequence

from branchlight.candidate.nodes import Candidate
from branchlight.job import Job
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.outcome import Observation, Run, Thrown
from branchlight.jvm.sandbox.batch import Batch
from branchlight.jvm.sandbox.contrast import Contrast, Variant
from branchlight.jvm.sandbox.fuzzing import Fuzzing
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.solve.archive import Archive
from branchlight.solve.goals import GoalTable
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.search.constants import candidates_of

_INITIALISER_ERROR = "java.lang.ExceptionInInitializerError"
_FEWEST_STEPS = 12_000
_MOST_STEPS = 400_000
_RETRIES_A_SITE = 3
_RETRIES_A_BATCH = 2
_FEWEST_RUNS, _MOSTLY, _MOST_WARMINGS = 50, 0.35, 3


class Runner:
    """A candidate that runs out of steps is run again with the full allowance only if it may be worth it.

    The limit grows when such a run ends by itself, for that shows that the code simply needs longer.
    """

    def __init__(
        self, sandbox: Sandbox, catalog: Catalog, table: GoalTable, archive: Archive, job: Job
    ) -> None:
        self._sandbox = sandbox
        self._catalog = catalog
        self._table = table
        self._archive = archive
        self._job = job
        self._earlier_polluters = sandbox.polluters
        self._step_limit = _FEWEST_STEPS
        self._runs = self._cuts = self._warmings = 0
        self._retries: Counter[object] = Counter()
        self._cheapest: dict[object, float] = {}
        self.failed_initialiser: Thrown | None = None
        """The first static initialiser that a run saw fail. Its message is the class of what that threw."""
        self.batch_seconds = math.inf
        """The candidates of a batch that have not had their turn by then are skipped."""
        self._running: tuple[Batch, Sequence[Candidate], int, Fuzzing | None] | None = None
        self.fuzzed: list[Candidate] = []
        """What the JVM has found by varying constants. The caller takes them out."""
        self.fuzzed_runs = 0

    def run(self, candidates: Sequence[Candidate], watched: int = 0) -> list[Run]:
        self.submit(candidates, watched)
        return self.collect()

    def observe(self, candidates: Sequence[Candidate], later: Sequence[Candidate] = ()) -> list[Observation]:
        return (
            self._sandbox.observe(candidates, self._catalog.getters, self._job, later) if candidates else []
        )

    def contrast(
        self, trials: Sequence[tuple[Candidate, Sequence[Variant]]], *, detailed: bool = False
    ) -> list[Contrast | None]:
        return self._sandbox.contrast(trials, detailed, self._catalog.getters, self._job) if trials else []

    def rehearse(self, candidates: Sequence[Candidate]) -> None:
        self._sandbox.rehearse(candidates, self._catalog.getters)

    @property
    def polluters(self) -> int:
        """How many of the calls that it has observed left static state changed."""
        return self._sandbox.polluters - self._earlier_polluters

    def submit(self, candidates: Sequence[Candidate], watched: int, fuzzing: Fuzzing | None = None) -> None:
        if candidates:
            batch = self._sandbox.submit(candidates, watched, self._step_limit, self.batch_seconds, fuzzing)
            self._running = batch, candidates, watched, fuzzing

    def collect(self) -> list[Run]:
        """A run that was cut short and not retried says nothing, and comes back as `unbuilt`."""
        if not self._running:
            return []
        (batch, candidates, watched, fuzzing), self._running = self._running, None
        runs = self._sandbox.collect(batch, self._job)
        if fuzzing:
            fuzzed = self._sandbox.fuzzed(batch, self._job)
            self.fuzzed += candidates_of(fuzzing, fuzzed)
            self.fuzzed_runs += fuzzed.runs
        cut = sorted(
            (at for at, run in enumerate(runs) if run.ending == "hang"), key=lambda at: price(candidates[at])
        )
        failures = (run.thrown for run in runs if run.thrown and run.thrown.type == _INITIALISER_ERROR)
        self.failed_initialiser = self.failed_initialiser or next(failures, None)
        self._runs += len(runs)
        self._cuts += len(cut)
        if cut and self._runs >= _FEWEST_RUNS and self._cuts > _MOSTLY * self._runs:
            self._try_warming(candidates[cut[0]])
        retries = 0
        for at in cut:
            if retries < _RETRIES_A_BATCH and self._is_worth_retrying(candidates[at], runs[at]):
                retries += 1
                runs[at] = self._retry(candidates[at], watched)
            else:
                runs[at] = Run("unbuilt")
        return runs

    def _try_warming(self, candidate: Candidate) -> None:
        """When so many runs are cut short, it is not their inputs' doing."""
        self._runs = self._cuts = 0
        self._warmings += 1
        if self._warmings <= _MOST_WARMINGS and (steps := self._sandbox.warm(candidate, self._job)):
            self._lengthen(2 * steps)

    def _lengthen(self, steps: int) -> None:
        self._step_limit = min(_MOST_STEPS, max(self._step_limit, 2 * steps))

    def _is_worth_retrying(self, candidate: Candidate, run: Run) -> bool:
        """It may take something new, or be the simplest input yet that never ends at that place."""
        if not run.hits:
            return False
        new = run.hits & self._table.everything & ~self._archive.usable
        site = (run.site and (run.site.owner, run.site.method), new & ~self._archive.taken)
        cost = price(candidate)
        if self._retries[site] >= _RETRIES_A_SITE or cost >= self._cheapest.get(site, float("inf")):
            return False
        self._retries[site] += 1
        self._cheapest[site] = cost
        return True

    def _retry(self, candidate: Candidate, watched: int) -> Run:
        (run,) = self._sandbox.run([candidate], watched, self._job)
        if run.ending in ("returned", "threw") and run.hits & self._table.everything & ~self._archive.usable:
            self._lengthen(run.steps)
        return run
