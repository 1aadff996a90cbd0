"""Candidates and runs as the sandbox's JVM speaks of them. Builder.java reads what this writes.

The search spends its time here, so the form is terse: a call is a list that starts with its member's index,
an int, double, boolean or string stands for itself, and all else is a list that starts with a tag.
"""

import threading
from collections.abc import Sequence
from typing import Any, assert_never

from branchlight.candidate.nodes import (
    Answer,
    Call,
    Callback,
    Candidate,
    ClassLiteral,
    Constant,
    Echo,
    Fixture,
    Injected,
    Items,
    Literal,
    Null,
    Prepared,
    Reply,
    Same,
    Step,
    Stub,
    TempPath,
    Throw,
    Value,
    Written,
)
from branchlight.candidate.tree import answered_object, inlined
from branchlight.candidate.types import BOXES, Member
from branchlight.jvm.outcome import Asked, Effect, Run, Site, Thrown
from branchlight.jvm.worker.process import Message

_TAGS = {name: tag for tag in ("long", "short", "byte", "char", "float") for name in (tag, BOXES[tag])}
_FRACTIONS = frozenset(("float", "double", BOXES["float"], BOXES["double"]))


class Encoder:
    """Numbers members as it meets them. A JVM is told of each just once."""

    def __init__(self) -> None:
        self.members: list[Member] = []
        self._indexes: dict[tuple[str, str, str], int] = {}
        self._answered: Value | None = None
        self._holes: dict[int, int] = {}
        self._numbering = threading.Lock()

    def candidate(self, candidate: Candidate) -> object:
        return (self._call(candidate.act), *map(self._setting, candidate.setup))

    def with_holes(self, candidate: Candidate, literals: Sequence[Literal]) -> object:
        """These very objects are left out, and each is known by its index instead."""
        self._holes = {id(literal): index for index, literal in enumerate(literals)}
        try:
            return self.candidate(candidate)
        finally:
            self._holes = {}

    def index(self, member: Member) -> int:
        key = (member.owner, member.name, member.descriptor)
        index = self._indexes.get(key)
        if index is None:
            with self._numbering:  # a JVM that warms up asks for getters from a thread of its own
                self.members.append(member)
                index = self._indexes[key] = len(self.members) - 1
        return index

    def members_from(self, start: int) -> list[tuple[str, str, str]]:
        return [(member.owner, member.name, member.descriptor) for member in self.members[start:]]

    def _value(self, value: Value) -> object:
        if value is self._answered:
            self._answered = None
            return ("answered", self._value(value))
        match value:
            case Literal():
                return {"hole": self._holes[id(value)]} if id(value) in self._holes else _literal(value)
            case Call():
                return self._call(value)
            case Null():
                return None
            case Items():
                return self._items(value)
            case Prepared():
                return ("steps", self._value(value.value), *map(self._step, value.steps))
            case Constant():
                return ("field", self.index(value.field))
            case Stub():
                replies = (self._reply(reply, value.mock) for reply in value.answers)
                return ("stub", value.type.name, value.mock, *replies)
            case Injected():
                return ("steps", self._call(value.made), *map(self._step, value.fields))
            case ClassLiteral():
                return ("class", value.of.erased_name)
            case TempPath():
                return ("temp", value.type.name == "java.io.File", value.name, value.content)
            case Same():
                return ("same", value.index)
            case Fixture():
                return self._value(inlined(value))
            case Written():
                return ("written", self._value(value.writer))
            case _:
                assert_never(value)

    def _call(self, call: Call) -> object:
        receiver = None if call.receiver is None else self._value(call.receiver)
        then = [("then", *map(self._step, call.then))] if call.then else ()
        return (self.index(call.member), receiver, *map(self._value, call.arguments), *then)

    def _step(self, step: Step) -> object:
        return (self.index(step.member), *map(self._value, step.arguments))

    def _setting(self, step: Step) -> object:
        return (self._step(step), step.undo and self.index(step.undo), step.stubbed)

    def _items(self, items: Items) -> object:
        values = map(self._value, items.items)
        if items.type.dimensions:
            return ("array", items.type.element.erased_name, *values)
        name = items.type.name
        kind = "map" if name.endswith("Map") else "set" if name.endswith("Set") else "list"
        return (kind, items.frozen, *values)

    def _reply(self, reply: Reply, of_mock: bool) -> object:
        method = self.index(reply.method)
        match reply:
            case Answer():
                self._answered = answered_object(reply.value) if of_mock else None
                return (method, "returns", self._value(reply.value))
            case Throw():
                return (method, "throws", self._value(reply.exception))
            case Echo():
                return (method, "echoes", reply.index)
            case Callback():
                return (method, "calls", reply.index, self._step(reply.call))
            case _:
                assert_never(reply)


def _literal(literal: Literal) -> object:
    tag = _TAGS.get(literal.type.name)
    return (tag, plain_value(literal)) if tag else plain_value(literal)


def plain_value(literal: Literal) -> object:
    return float(literal.value) if literal.type.name in _FRACTIONS else literal.value


def decode_run(answer: Message) -> Run:
    run = Run(answer["ending"], int(answer["hits"], 16), int(answer.get("arranged", "0"), 16))
    run.steps = answer.get("steps", 0)
    if calls := answer.get("asked"):
        run.asked = tuple(Asked(*call) for call in calls)
    if misses := answer.get("misses"):
        run.distances = {miss[0]: miss[1] for miss in misses}
        run.compared = {
            probe: (_side(left), _side(right))
            for probe, _, left, right in misses
            if left is not None or right is not None
        }
    if "thrown" in answer:
        run.thrown = decode_thrown(answer["thrown"])
    elif "effect" in answer:
        run.effect = decode_effect(answer["effect"])
    elif "site" in answer:
        run.site = decode_site(answer["site"])
    return run


def decode_site(site: Sequence[Any] | None) -> Site | None:
    return Site(*site) if site else None


def decode_thrown(thrown: Sequence[Any] | None) -> Thrown | None:
    if not thrown:
        return None
    name, message, site, deliberate, frames = thrown
    stack = tuple(Site(*frame) for frame in frames)
    return Thrown(name, message and code_units(message), decode_site(site), deliberate, stack)


def decode_effect(effect: Sequence[Any] | None) -> Effect | None:
    return Effect(effect[0], effect[1], decode_site(effect[2])) if effect else None


def code_units(text: str) -> str:
    """One character for each UTF-16 unit, as a `Literal` holds text. Python joins surrogate pairs."""
    if text.isascii() or max(text) <= "\uffff":
        return text
    data = text.encode("utf-16-be", "surrogatepass")
    return "".join(chr(data[at] << 8 | data[at + 1]) for at in range(0, len(data), 2))


def _side(side: object) -> object:
    return code_units(side) if type(side) is str else side
