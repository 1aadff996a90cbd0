"""What running a candidate showed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal as OneOf
from typing import NamedTuple

from branchlight.candidate.nodes import Constant, Literal
from branchlight.candidate.types import JType, Member

Ending = OneOf["returned", "threw", "unbuilt", "effect", "hang", "exhausted"]
"""`unbuilt`: something threw before the final call. `effect`: the guard stopped a call, whatever the code did
next. `exhausted`: out of stack, memory or disk, or the worker died."""

Default = OneOf["LOCALE", "FORMAT_LOCALE", "ZONE"]
"""A default of the JVM's that a test can set, as Source.java names it."""


@dataclass(frozen=True, slots=True)
class Site:
    """A stack frame."""

    owner: str
    method: str
    line: int


@dataclass(frozen=True, slots=True)
class Effect:
    kind: OneOf["write", "delete", "network", "process", "exit", "read", "other"]
    """`read`: it looks at a file outside the project. That is no fault, but no test may do it."""
    detail: str
    """For people: "writes last-draft.tmp"."""
    site: Site | None
    """The innermost frame in the project's own code."""


@dataclass(frozen=True, slots=True)
class Thrown:
    type: str
    message: str | None
    site: Site | None
    """The innermost frame in the project's own code."""
    deliberate: bool
    """A throw statement or a precondition check raised it, and not the JVM or the depths of the JDK."""
    frames: tuple[Site, ...] = field(default=(), compare=False)
    """The project's, innermost first. If a library threw, the method by which it was entered comes before."""


class Asked(NamedTuple):
    """A method that was called on a stub."""

    stub: int
    """Its place in building order."""
    signature: str
    times: int


@dataclass(slots=True)
class Run:
    """The cheap result that the search works with. A set of probes is an int: bit n for probe n."""

    ending: Ending
    hits: int = 0
    """The probes that the final call took."""
    arranged: int = 0
    """The probes taken before it."""
    distances: Mapping[int, float] = field(default_factory=dict)
    """For each watched probe whose decision the final call reached without taking it: how near it came."""
    compared: Mapping[int, tuple[object, object]] = field(default_factory=dict)
    """For the same probes, the two sides at that nearest moment, where they are numbers or short strings."""
    thrown: Thrown | None = None
    effect: Effect | None = None
    steps: int = 0
    """The loop iterations and calls run outside the JDK: a repeatable measure of time."""
    site: Site | None = None
    """Where a candidate that hung or was exhausted had got to, in the project's own code."""
    asked: tuple[Asked, ...] = ()
    """In the order of the first calls, those before the final call included."""


@dataclass(frozen=True, slots=True)
class SeenNull:
    pass


@dataclass(frozen=True, slots=True)
class SeenSame:
    """The very object that was the receiver (-1), an argument, the result (-2) or a mock's answer."""

    index: int


@dataclass(frozen=True, slots=True)
class SeenText:
    """A string of which only the start can be relied on, or which is too long to assert whole."""

    prefix: str
    length: int | None


@dataclass(frozen=True, slots=True)
class SeenLines:
    """A string whose line ends are the platform's. Here each is a newline."""

    text: str


@dataclass(frozen=True, slots=True)
class SeenItems:
    """An array, collection, map (key, value, key, value) or Optional."""

    kind: OneOf["array", "list", "set", "map", "collection", "optional"]
    type: JType
    """The class at run time."""
    size: int
    items: tuple[Seen, ...] | None
    """None when there are too many."""


@dataclass(frozen=True, slots=True)
class SeenObject:
    type: JType
    """The class at run time."""
    readings: tuple[tuple[Member, Seen], ...] = ()
    """What its side-effect-free getters, accessible fields and own `toString` gave."""


@dataclass(frozen=True, slots=True)
class SeenUnstable:
    """A value that differs from run to run, so nothing may be asserted of it."""

    reason: str


Seen = Literal | Constant | SeenNull | SeenSame | SeenText | SeenLines | SeenItems | SeenObject | SeenUnstable
"""A `Literal` has its primitive type where the declared type is primitive, and its box otherwise."""


SINKS = frozenset({"java.io.StringWriter", "java.io.ByteArrayOutputStream", "java.lang.StringBuilder"})
FIRST_SINK = -1000
"""The index of the first of those that a candidate makes empty. The later ones count down from it."""
FIRST_ANSWERED = -500
"""Likewise for the objects that mocks answer with, each counted once it is built."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The receiver (-1), an argument, a sink or an answered object, before and after the final call."""

    index: int
    before: Seen
    after: Seen


@dataclass(frozen=True, slots=True)
class Observation:
    """The full result of a candidate: all that a test could assert, and the way that the call went."""

    ending: Ending
    hits: int = 0
    """The probes that the final call, or the initialiser of its class, took in every run on this machine."""
    trace: tuple[int, ...] = ()
    """The branch probes that the final call took, in order. A very long trace is cut."""
    result: Seen | None = None
    """None for a void method, or when the call did not return."""
    thrown: Thrown | None = None
    """Its message is None when that differs from run to run or from JDK to JDK."""
    effect: Effect | None = None
    state: tuple[Snapshot, ...] = ()
    stub_calls: tuple[tuple[int, Member, tuple[Seen, ...]], ...] = ()
    """Calls that the final call made on stubs: the stub's place in building order, method and arguments."""
    calls_made: OneOf["at once", "later", "unknown"] = "at once"
    """`later`: by another thread. `unknown`: too many, or they differ from run to run; none is listed."""
    earlier_calls: frozenset[tuple[int, str]] = frozenset()
    """The stubs that were also called before the final call, each with the method's signature."""
    unstable: str | None = None
    """Why the ending differs from run to run. No test can be made of such a candidate."""
    shared_state: bool = False
    """The outcome depends on static state that an earlier run of the project's code can leave behind."""
    steps: int = 0
    site: Site | None = None
    """Where a candidate that hung or was exhausted had got to."""
    unsteady: str | None = None
    """Why some probes were taken in one run and not in another. Those are not among `hits`."""
    yielded: Seen | None = None
    """What a result that is an iterator, a stream or a lazy iterable gave, when it was drained at the end."""
    exception: Seen | None = None
    """What was thrown, by its own getters, unless its class is the JDK's."""
    pinned: tuple[Default, ...] = ()
    """All this holds only while these are en-US and UTC, so a test must set them."""
