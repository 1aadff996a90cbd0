"""What the prover says of one method."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Proof:
    """The two bodies do the same, provided that what they call does. `proofs.Proofs` sees to that."""

    followed: frozenset[str]
    """The keys of the callees that were taken in, each as it is in its revision."""
    unfollowed: frozenset[str]
    """Those that stood for one and the same unknown function in both."""


@dataclass(frozen=True, slots=True)
class Counterexample:
    """A guess until it has run: it may rest on an unknown function doing what the real one never does."""

    arguments: Mapping[int, bool | int | float]
    """The primitive ones that matter, by position."""


@dataclass(frozen=True, slots=True)
class NoProof:
    reason: str


Answer = Proof | Counterexample | NoProof
