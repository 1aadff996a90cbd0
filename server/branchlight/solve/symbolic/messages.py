"""What the server and the Z3 process say to each other. A goal goes by its key."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from branchlight.candidate.nodes import Candidate
from branchlight.solve.results import Infeasible, Unknown

Result = Candidate | Infeasible | Unknown


@dataclass(frozen=True)
class Start:
    goals: tuple[str, ...]
    seed: int
    same_subject: bool
    """As at the last start, so that what has been read of it still holds."""


@dataclass(frozen=True)
class Settle:
    goals: tuple[str, ...]


@dataclass(frozen=True)
class Rest:
    resting: bool


@dataclass(frozen=True)
class Flip:
    candidate: Candidate
    goal: str


@dataclass(frozen=True)
class Follow:
    method: str
    measured: frozenset[str]
    """The method's branches that the JVM can report. A path holds no others."""
    path: tuple[str, ...]
    open_end: bool
    divisions: bool
    """Also looks for inputs that divide by zero on the way."""
    start: Candidate | None = None
    seconds: float = math.inf
    """After that long, no new query is begun."""

    def shared_with(self, trace: Sequence[str]) -> int:
        """How many of the path's outcomes the trace starts with."""
        pairs = enumerate(zip(self.path, trace, strict=False))
        return next((at for at, (own, other) in pairs if own != other), min(len(self.path), len(trace)))


Command = Start | Settle | Flip | Follow


@dataclass(frozen=True)
class Route:
    """A candidate that has run on the JVM."""

    candidate: Candidate
    path: tuple[str, ...]
    trace: tuple[str, ...]
    """The path, with the branches that the method's lambdas and its other calls took."""
    divides: bool
    """It ends in a division by zero."""


@dataclass(frozen=True)
class Followed:
    result: Route | Infeasible | Unknown
    reached: int
    """How many of the path's outcomes were followed. With a proof, the next one is what cannot be."""
    nearest: Candidate | None = None
    divisions: tuple[Route, ...] = ()


@dataclass(frozen=True)
class Found:
    goal: str
    result: Result


@dataclass(frozen=True)
class Idle:
    commands: int
    """How many it has carried out, so that the server can tell whether another is on its way."""


@dataclass(frozen=True)
class Question:
    """A call of a method of `Host`. The process waits for the `Reply`."""

    method: str
    arguments: tuple[object, ...]


@dataclass(frozen=True)
class Reply:
    value: Any
