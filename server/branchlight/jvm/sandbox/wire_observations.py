"""Reads the samples that Observer.java and Reader.java write."""

from collections.abc import Mapping, Sequence
from typing import Any

from branchlight.candidate.nodes import Constant, Literal
from branchlight.candidate.types import (
    DESCRIPTOR_LETTERS,
    JType,
    Member,
    Parameter,
    parse_descriptor,
    parse_type_name,
)
from branchlight.jvm.outcome import (
    Observation,
    Seen,
    SeenItems,
    SeenNull,
    SeenObject,
    SeenSame,
    SeenText,
    SeenUnstable,
    Snapshot,
)
from branchlight.jvm.sandbox.wire import code_units, decode_effect, decode_site, decode_thrown
from branchlight.jvm.worker.process import Message

UNREAD = SeenUnstable("it could not be read")


class ObservationDecoder:
    def __init__(self, members: Sequence[Member], getters: Mapping[tuple[str, int], Member]) -> None:
        """`getters` has, by class and index, each getter with its types as that class has them."""
        self._members = members
        self._getters = getters

    def sample(self, data: Message) -> Observation:
        before = {index: self._seen(tree) for index, tree in data.get("before", ())}
        return Observation(
            data["ending"],
            int(data["hits"], 16),
            tuple(data.get("trace", ())),
            self._seen(data["result"]) if "result" in data else None,
            decode_thrown(data.get("thrown")),
            decode_effect(data.get("effect")),
            tuple(
                Snapshot(index, before.get(index, UNREAD), self._seen(tree))
                for index, tree in data.get("after", ())
            ),
            tuple(
                (stub, self._method(*method), tuple(map(self._seen, arguments)))
                for stub, method, arguments in data.get("calls", ())
            ),
            calls_made=data.get("timing", "at once"),
            earlier_calls=frozenset((stub, signature) for stub, signature in data.get("earlier", ())),
            steps=data.get("steps", 0),
            site=decode_site(data.get("site")),
            yielded=self._seen(data["yielded"]) if "yielded" in data else None,
            exception=self._seen(data["exception"]) if "exception" in data else None,
        )

    def _seen(self, tree: Sequence[Any] | None) -> Seen:
        match tree:
            case None:
                return SeenNull()
            case ["literal", name, value]:
                return Literal(JType(name), code_units(value) if isinstance(value, str) else value)
            case ["constant", owner, name, type_name, public]:
                return _constant(owner, name, parse_type_name(type_name), public)
            case ["same", index]:
                return SeenSame(index)
            case ["text", prefix, length]:
                return SeenText(code_units(prefix), length)
            case ["varies", prefix, cause]:
                return (
                    SeenText(code_units(prefix), None) if prefix else SeenUnstable(f"it depends on {cause}")
                )
            case ["items", kind, name, size, items]:
                return SeenItems(
                    kind,
                    parse_type_name(name),
                    size,
                    items if items is None else tuple(map(self._seen, items)),
                )
            case ["object", name, readings]:
                found = tuple((self._getters[name, index], self._seen(value)) for index, value in readings)
                return SeenObject(parse_type_name(name), found)
        raise ValueError(f"Not a value from the sandbox: {tree!r}")

    def _method(self, owner: str, name: str, descriptor: str) -> Member:
        """A method that no candidate named is known only by its erased types."""
        *parameters, result = parse_descriptor(descriptor)
        erased = Member(
            owner, name, descriptor, "method", result, tuple(Parameter("", p) for p in parameters)
        )
        return next((member for member in self._members if member == erased), erased)


def _constant(owner: str, name: str, type_: JType, public: bool) -> Constant:
    descriptor = "[" * type_.dimensions + DESCRIPTOR_LETTERS.get(
        type_.name, f"L{type_.name.replace('.', '/')};"
    )
    field = Member(
        owner,
        name,
        descriptor,
        "field",
        type_,
        visibility="public" if public else "package",
        static=True,
        final=True,
    )
    return Constant(type_, field)
