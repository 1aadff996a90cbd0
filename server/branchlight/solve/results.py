"""What solving a class gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from branchlight.candidate.nodes import Candidate
from branchlight.jvm.outcome import Observation
from branchlight.source.structure import Branch, Method
from branchlight.source.text import Span

Goal = Branch | Method
"""A branch to take, or a method to enter."""


@dataclass(frozen=True, slots=True)
class Wording:
    """Words for a case that its path does not explain: mostly a model's, once its expectation has held."""

    intent: str
    """Of the whole method, as a sentence."""
    behaviour: str
    """`rejects the order`, or nothing where the outcome says it."""
    circumstance: str
    """`the basket is empty`"""


class Bearing(IntEnum):
    """What a branch does for the outcome of one call."""

    NONE = 0
    AVERTS_CRASH = 1
    DECIDES = 2


@dataclass(frozen=True, slots=True)
class Flip:
    """A call as it is, and with one of its conditions made to go the other way."""

    control: Observation
    rival: Observation | None
    """None if no test could tell the two apart."""

    @property
    def bearing(self) -> Bearing:
        if not (rival := self.rival):
            return Bearing.NONE
        is_sound = rival.ending == "returned" or (rival.thrown and rival.thrown.deliberate)
        return Bearing.DECIDES if is_sound else Bearing.AVERTS_CRASH


@dataclass(frozen=True, slots=True)
class Witness:
    """A candidate that has run, without effects, and taken its goals."""

    candidate: Candidate
    observation: Observation
    path: tuple[Branch, ...]
    """The branches of the file that the call took, in order, loops unrolled."""
    goals: tuple[Goal, ...]
    """The goals that it is kept for. The first is the one that it is about."""
    contrasts: tuple[tuple[Observation, Observation], ...] = ()
    """The call as it is and under a mutant, for each mutant that its assertions should be chosen to kill."""
    note: str = ""
    """If it is kept for a mutant and not for its goals: a sentence for the test's intent that says so."""
    wording: Wording | None = None
    flips: Mapping[Branch, Flip] = field(default_factory=dict, compare=False)
    """For some of the branches that it takes."""


@dataclass(frozen=True, slots=True)
class Reachable:
    witness: Witness


@dataclass(frozen=True, slots=True)
class Withheld:
    """An input took the goal, but no test may use it: it has an effect, hangs or is not repeatable."""

    candidate: Candidate
    reason: str


@dataclass(frozen=True, slots=True)
class Infeasible:
    """Proved for all inputs."""

    reason: str
    conflicts: tuple[Span, ...] = ()
    """The conditions, in the same file, that rule the branch out."""


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str


Verdict = Reachable | Withheld | Infeasible | Unknown


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Literal["crash", "effect", "hang"]
    line: int
    """In the solved file, from 1."""
    message: str
    """What happened, without the input: "calls System.exit(0)"."""
    candidate: Candidate


@dataclass(frozen=True, slots=True)
class Solution:
    verdicts: Mapping[Goal, Verdict]
    witnesses: tuple[Witness, ...]
    """A small set that takes every reachable goal, in source order."""
    findings: tuple[Finding, ...]
    nearest: Mapping[Goal, Candidate] = field(default_factory=dict)
    """For goals that were not taken: the input that came closest."""
    extras: tuple[Witness, ...] = ()
    """Cases that no goal needs. Each has the method that it calls as its goal."""
    runs: int = field(default=0, compare=False)
    """How many candidates the search ran, with those whose constants the JVM chose."""
