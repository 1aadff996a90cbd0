"""What the server and the Z3 process say to each other. A goal goes by its key."""

import pickle
from dataclasses import dataclass
from typing import IO, Any

from branchlight.jvm.candidate import Candidate
from branchlight.solve.results import Infeasible, Unknown

Result = Candidate | Infeasible | Unknown


@dataclass(frozen=True)
class Start:
    goals: tuple[str, ...]
    seed: int


@dataclass(frozen=True)
class Settle:
    goals: tuple[str, ...]


@dataclass(frozen=True)
class Flip:
    candidate: Candidate
    goal: str


Command = Start | Settle | Flip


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


@dataclass(frozen=True)
class Fault:
    """A fault of ours, for the log."""

    trace: str


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def receive(stream: IO[bytes]) -> object | None:
    """None once the other side has gone."""
    try:
        message: object = pickle.load(stream)
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        return None
    return message
