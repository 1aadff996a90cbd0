"""A candidate: a short typed program that builds a receiver and arguments, and makes one call.

It is an immutable tree, so mutating or shrinking one shares all that did not change. Every value carries
`type`, its static type with no type variable left in it.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass

from branchlight.candidate.types import JType, Member

BYTES = JType("byte").array


@dataclass(frozen=True, slots=True, eq=False)
class Literal:
    """A primitive, a box or a String.

    A char is its code unit, as an int. A float is a Python float that is exact in 32 bits. A String holds
    one Python character for each UTF-16 code unit, so a surrogate pair is two.
    """

    type: JType
    value: bool | int | float | str

    def _identity(self) -> tuple[JType, object]:
        # By bits, so that NaN equals itself and the zeros differ.
        return self.type, struct.pack("d", self.value) if isinstance(self.value, float) else self.value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Literal) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())


@dataclass(frozen=True, slots=True)
class Null:
    type: JType


@dataclass(frozen=True, slots=True)
class ClassLiteral:
    type: JType
    of: JType


@dataclass(frozen=True, slots=True)
class Constant:
    """An enum constant or another static field."""

    type: JType
    field: Member


@dataclass(frozen=True, slots=True)
class Items:
    """An array, or a `java.util` List, Set or Map. A map's items are key, value, key, value.

    A collection is a new ArrayList, LinkedHashSet or LinkedHashMap, or, when `frozen`, an unmodifiable one
    as from `List.of`. A frozen one holds no null, and a frozen set or map holds at most one entry.
    """

    type: JType
    items: tuple[Value, ...]
    frozen: bool = False


@dataclass(frozen=True, slots=True)
class Call:
    """The result of a constructor or a method. Varargs are passed as one array."""

    type: JType
    member: Member
    receiver: Value | None
    arguments: tuple[Value, ...]
    then: tuple[Step, ...] = ()
    """Only of the final call: calls that drive its result, each on what the last gave, such as `join()`."""

    @property
    def result_type(self) -> JType:
        return self.then[-1].member.type if self.then else self.type


@dataclass(frozen=True, slots=True)
class Written:
    """The bytes in the first empty ByteArrayOutputStream that the writer is built on."""

    writer: Value

    @property
    def type(self) -> JType:
        return BYTES


@dataclass(frozen=True, slots=True)
class Step:
    """A call made for its effect or, where the member is a field, an assignment of the one argument."""

    member: Member
    arguments: tuple[Value, ...]
    undo: Member | None = None
    """For a static call that sets ambient state: the static method that clears it after the test."""
    stubbed: bool = False
    """For a static method: it is not called but mocked, and returns the one argument unless it is void."""


@dataclass(frozen=True, slots=True)
class Injected:
    """A new object whose fields are then set as a container would set them, private ones too."""

    made: Call
    fields: tuple[Step, ...]

    @property
    def type(self) -> JType:
        return self.made.type


@dataclass(frozen=True, slots=True)
class Prepared:
    """A value, after steps have been taken on it."""

    value: Value
    steps: tuple[Step, ...]

    @property
    def type(self) -> JType:
        return self.value.type


@dataclass(frozen=True, slots=True)
class Answer:
    """The method returns the value."""

    method: Member
    value: Value


@dataclass(frozen=True, slots=True)
class Throw:
    method: Member
    exception: Value


@dataclass(frozen=True, slots=True)
class Echo:
    """The method returns one of its arguments, as a repository's `save` does."""

    method: Member
    index: int


@dataclass(frozen=True, slots=True)
class Callback:
    """The method makes a call on one of its arguments, and returns what that gives."""

    method: Member
    index: int
    call: Step


Reply = Answer | Throw | Echo | Callback


@dataclass(frozen=True, slots=True)
class Stub:
    """A stand-in for a collaborator: a Mockito mock when `mock`, or else a lambda or an anonymous class.

    A method gives its answers in turn whatever the arguments, and then repeats the last. On a mock the others
    return Mockito's defaults; otherwise the other abstract methods return null, zero or false, and concrete
    ones run.
    """

    type: JType
    answers: tuple[Reply, ...]
    mock: bool = False


@dataclass(frozen=True, slots=True)
class TempPath:
    """A File or a Path: the candidate's own empty temporary folder, or `name` within it.

    With `content`, the file is first written with that text in UTF-8.
    """

    type: JType
    name: str = ""
    content: str | None = None


@dataclass(frozen=True, slots=True)
class Fixture:
    """What a helper method of the project's tests returns. A test calls the helper, and a run its body."""

    helper: Member
    arguments: tuple[Value, ...]
    body: Value
    """It holds no stub. A `Same` in it stands for the argument at that index."""
    local: bool
    """The helper is a test class's own, and only for the tests in that class."""

    @property
    def type(self) -> JType:
        return self.helper.type


@dataclass(frozen=True, slots=True)
class Same:
    """As an argument of the final call: the very object that is its receiver (-1) or an earlier argument."""

    type: JType
    index: int


Value = (
    Literal
    | Null
    | ClassLiteral
    | Constant
    | Items
    | Call
    | Written
    | Injected
    | Prepared
    | Stub
    | TempPath
    | Fixture
    | Same
)


@dataclass(frozen=True, slots=True)
class Candidate:
    act: Call
    """The call under test. Its receiver is built first, then its arguments, from left to right."""
    setup: tuple[Step, ...] = ()
    """Static calls, made before all else."""
