"""The one place where a call's time is divided between solving, documentation, mutants and writing."""

import math
from collections.abc import Sequence

from branchlight.pipeline.limits import Limits
from branchlight.pipeline.report import Goal
from branchlight.project.settings import Settings
from branchlight.solve.budget import Budget, Deadline, SolverChoice
from branchlight.source.structure import Method


class Schedule:
    """Its time runs from when it is made. What one step does not use goes to the later ones."""

    def __init__(
        self, limits: Limits, settings: Settings, to_write: Sequence[Goal] = (), mocks: bool = False
    ) -> None:
        """`to_write` has the goals that are to get tests, which may use `mocks`."""
        self.limits = limits
        self.hunts = settings.criterion == "mutation" and any(isinstance(each, Method) for each in to_write)
        """Tests must kill mutants, and not just take branches."""
        self._tuning = limits.tuning
        self._mocks = mocks
        self._to_write = len(to_write)
        self._whole = limits.seconds or math.inf
        self._deadline = Deadline(limits.seconds)

    def solving(self, documenting: float, turn: int) -> Budget:
        """`turn` counts the earlier ones at this file. The same seed would meet the same dead ends."""
        limits, tuning = self.limits, self._tuning
        seconds = self._deadline.left - documenting
        enough = math.inf
        if self.hunts:
            seconds = min(seconds, tuning.most_solving_before_hunt * self._whole)
            enough = tuning.least_solving_before_hunt * self._whole
        elif self._to_write and self._sharpening_seconds() < tuning.most_writing * self._whole:
            enough = (
                seconds
                - self._writing_seconds(self._to_write // tuning.goals_for_a_test)
                - 1.5 * self._sharpening_seconds()
            )
        seconds = max(seconds, tuning.least_solving * self._whole)
        return Budget(
            limits.seconds and seconds,
            limits.evaluations,
            limits.seed + turn,
            self._solvers(),
            enough,
            bool(self._to_write) and not self.hunts,
            tuning,
        )

    def documenting_seconds(self, methods: int, asks_z3: bool) -> float:
        if not (self.limits.seconds and methods):
            return 0
        tuning = self._tuning
        needed = tuning.seconds_to_document_any + tuning.seconds_to_document_one * methods
        needed += tuning.seconds_to_document_by_z3 * asks_z3
        return min(tuning.most_documenting * self._whole, needed)

    def documenting(self, seconds: float) -> Budget:
        return Budget(self.limits.seconds and seconds, None, self.limits.seed, self._solvers())

    def previewing(self) -> Deadline:
        return self._until(self._tuning.least_seconds_after_preview)

    def hunting(self, witnesses: int) -> Deadline:
        return self._until(self._writing_seconds(witnesses) + self._tuning.crediting * self._whole)

    def crediting(self) -> Deadline:
        """For running the new tests against the mutants."""
        return Deadline(self._tuning.crediting * self._whole)

    def sharpening(self, witnesses: int) -> Deadline | None:
        """For choosing assertions by mutants. None if solving has left too little."""
        left = self._until(self._writing_seconds(witnesses)).left
        if left < self._tuning.least_sharpening_seconds:
            return None
        return Deadline(min(self._sharpening_seconds(), 0.7 * left))

    def _until(self, kept_back: float) -> Deadline:
        return Deadline(self.limits.seconds and self._deadline.left - kept_back)

    def _sharpening_seconds(self) -> float:
        return max(self._tuning.sharpening * self._whole, self._tuning.least_sharpening_seconds)

    def _writing_seconds(self, witnesses: int) -> float:
        return min(
            self._tuning.writing_seconds(witnesses, self._mocks), self._tuning.most_writing * self._whole
        )

    def _solvers(self) -> SolverChoice:
        if self.limits.proofs_only or "search" in self.limits.without:
            return "z3"
        return "search" if "z3" in self.limits.without else "both"
