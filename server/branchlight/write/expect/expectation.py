"""What a test expects, whichever framework will say it."""

from dataclasses import dataclass
from typing import Literal as OneOf

from branchlight.candidate.nodes import Literal, Value
from branchlight.candidate.types import JType, Member
from branchlight.jvm.outcome import Seen, SeenItems, SeenNull
from branchlight.write.comment import Origin

RESULT = -2
"""Beside the receiver (-1) and the arguments: what the call returned or threw."""
YIELDED = -3
"""The list that a returned iterator, iterable or stream is drained into."""
CAPTOR = -5
"""The captor of the `Capture` that holds the check."""


@dataclass(frozen=True, slots=True)
class Place:
    """Where a value is read: `cart.getItems().size()`."""

    root: int
    type: JType
    route: tuple[str | JType, ...] = ()
    """Code to append, or a type to cast to."""
    about: str = ""
    """In words: "items size"."""
    throws: tuple[JType, ...] = ()
    internal: bool = False
    """It is a field of a public class that only its own package can read."""

    def then(
        self, move: str | JType, type_: JType, about: str = "", throws: tuple[JType, ...] = ()
    ) -> "Place":
        return Place(
            self.root, type_, (*self.route, move), about or self.about, self.throws + throws, self.internal
        )


Claim = OneOf[
    "equals", "null", "not null", "same", "not same", "starts with", "instance", "empty", "absent", "holds"
]
"""`absent` and `holds` are about an Optional."""


@dataclass(frozen=True, slots=True)
class Check:
    place: Place
    claim: Claim
    value: Value | None = None
    """A `Same` for "same" and "not same", and a `ClassLiteral` for "instance"."""
    changed: bool = False
    """Before the call it was otherwise."""


@dataclass(frozen=True, slots=True)
class Capture:
    """An argument that a mock was handed, and what holds of it."""

    at: int
    type: JType
    checks: tuple[Check, ...]


@dataclass(frozen=True, slots=True)
class Called:
    """A mock was called."""

    stub: int
    method: Member
    arguments: tuple[Value | None, ...]
    """None matches anything."""
    times: int
    captures: tuple[Capture, ...] = ()
    untouched: bool = False
    """Nor was any other of its methods."""
    awaited: bool = False
    """Another thread may make the call."""


@dataclass(frozen=True, slots=True)
class Expectation:
    checks: tuple[Check | Called, ...]
    result: JType | None = None
    """The type of the variable for what is returned."""
    thrown: JType | None = None
    crash: bool = False
    """What is thrown is neither deliberate nor documented."""
    origin: Origin = "observed"
    drain: tuple[str, JType] | None = None
    """For checks of YIELDED: the result's method that hands over each item, and the type of the list."""
    focus: Check | Called | None = None
    """The check that shows what the test's condition changes."""

    @property
    def asserts_nothing(self) -> bool:
        return not self.checks and not self.thrown


def is_blank(check: Check) -> bool:
    return check.claim in ("null", "empty") or is_default(check.value)


def is_default(value: Seen | Value | None) -> bool:
    if isinstance(value, SeenItems):
        return not value.size
    return isinstance(value, SeenNull) or (isinstance(value, Literal) and not value.value)
