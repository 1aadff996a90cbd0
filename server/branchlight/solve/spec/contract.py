"""What a method's documentation promises, as far as it was understood."""

from dataclasses import dataclass, field
from typing import Literal

from branchlight.solve.spec.terms import Term


@dataclass(frozen=True, slots=True)
class Returns:
    value: Term


@dataclass(frozen=True, slots=True)
class Throws:
    name: str
    """As written, qualified or not."""


@dataclass(frozen=True, slots=True)
class Satisfies:
    """It returns something of which this is true."""

    claim: Term


@dataclass(frozen=True, slots=True)
class Accepts:
    """The arguments are allowed, so it does not throw."""


@dataclass(frozen=True, slots=True)
class Forbids:
    """The caller must not do this. What happens if it does is not said."""


Outcome = Returns | Throws | Satisfies | Accepts | Forbids

Strength = Literal["example", "stated", "implied"]
"""An `example` spells out the whole call. `implied` is what a reader would infer, such as that "true if"
means false otherwise; it is believed only once the code has been seen to follow it for some input."""


@dataclass(frozen=True, slots=True, eq=False)
class Clause:
    when: Term
    outcome: Outcome
    sentence: str
    """As the user is shown it."""
    line: int
    strength: Strength = "stated"
    about: frozenset[int] = field(init=False)
    """The parameters that its condition names."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "about", self.when.arguments())


Contract = tuple[Clause, ...]
