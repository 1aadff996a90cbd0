"""Where candidates meet a file's mutants, and how long they may take."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

from branchlight.job import Job
from branchlight.jvm.candidate import Candidate
from branchlight.jvm.contrast import Contrast, Terms
from branchlight.jvm.mutants import Mutated
from branchlight.jvm.outcome import Observation
from branchlight.jvm.sandbox import Sandbox
from branchlight.solve.subject import Subject

ALL_STEPS = 1_000_000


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


class Arena:
    def __init__(self, subject: Subject, mutated: Mutated, sandbox: Sandbox, job: Job) -> None:
        self.subject = subject
        self.mutated = mutated
        self.sandbox = sandbox
        self.job = job
        self.stuck = 0
        """The mutants that cost a JVM each time, and so are not run again. They never end."""
        sandbox.ensure_loaded(subject.snapshot)

    def contrast(self, trials: Sequence[tuple[Candidate, int]], terms: Terms) -> list[Contrast]:
        if not trials:
            return []
        contrasts = self.sandbox.contrast(
            self.mutated,
            [(candidate, own & ~self.stuck) for candidate, own in trials],
            replace(terms, others=terms.others & ~self.stuck),
            self.subject.catalog.getters,
            self.job,
        )
        for contrast in contrasts:
            self.stuck |= contrast.stuck
        return contrasts

    def observe(self, candidates: Sequence[Candidate]) -> list[Observation]:
        return self.sandbox.observe(candidates, self.subject.catalog.getters, self.job) if candidates else []
