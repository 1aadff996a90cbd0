"""What one call of the engine may spend, and on what."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from branchlight.solve.tuning import Tuning

if TYPE_CHECKING:
    from branchlight.pipeline.model.lane import ModelLane


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float | None
    """Of wall time, for all that the call does. A model has a clock of its own."""
    evaluations: int | None
    seed: int
    proofs_only: bool = False
    """Leaves out the search, which can find an input but never rule one out."""
    parameterized: bool = False
    """Writes each method's cases as one test, where they have one form."""
    without: frozenset[str] = frozenset()
    """The solvers, or parts of the model's work, that a benchmark turns off to measure their worth."""
    offered: Path | None = None
    """A folder in which the classes of one command tell each other of their new tests."""
    model: ModelLane | None = None
    """Only a command that the user gave sets it, so that hovering and saving never spend money."""
    tuning: Tuning = field(default_factory=Tuning)
