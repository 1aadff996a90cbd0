"""Values that a person would write: simple, and yet such that an assertion can tell them apart."""

from datetime import datetime
from itertools import count
from typing import TypeVar, cast

from branchlight.candidate.nodes import Call, Constant, Items, Literal, Null, Reply, Step, Value
from branchlight.candidate.tree import Node, children, item_slots, walk, with_children
from branchlight.candidate.types import OBJECT, STRING, JType, Member
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.values.literals import number
from branchlight.solve.values.ordinary import OrdinaryValues
from branchlight.solve.values.recipes import is_sampled
from branchlight.solve.values.recipes.model import recipe

DECIMAL = JType("java.math.BigDecimal")

_Part = TypeVar("_Part", bound=Value | Step | Reply)
_DRAWS = 8
_DEAREST = 25
_AMOUNTS = ("10.50", "120.00", "2500.00", "0.25")
_URI, _ADDRESS = "java.net.URI", "https://example.invalid/"
_NOW = "2024-03-15T10:30:00Z"


class PlainValues:
    def __init__(self, factory: CandidateFactory) -> None:
        self._factory = factory
        self._turns = count()
        self._numbers = OrdinaryValues(factory.catalog)

    def of(self, slot: JType, name: str, member: Member | None) -> list[Value]:
        """A few that hold something, the simplest first. `name` and `member` are what they are passed to."""
        values = self._factory.values
        if slot.primitive or slot in (STRING, OBJECT):
            return [self._literal(STRING if slot == OBJECT else slot, name, member)]
        if slot == DECIMAL:
            maker, first = self._member("java.math.BigDecimal(String)"), next(self._turns) % 2
            amounts = _AMOUNTS[first:] + _AMOUNTS[:first]
            return [Call(slot, maker, None, (Literal(STRING, amount),)) for amount in amounts]
        if slot.name == _URI and not slot.dimensions:
            return [Call(slot, self._member(f"{_URI}.create(String)"), None, (Literal(STRING, _ADDRESS),))]
        values.leave()
        if empty := self._empty(slot):
            slots = item_slots(empty.type)
            columns = [self.of(each, "" if at else name, member) for at, each in enumerate(slots)]
            rows = zip(*columns, strict=False)
            return [Items(empty.type, row, frozen) for row in rows for frozen in (empty.frozen, False)]
        drawn = (value for _ in range(_DRAWS) if (value := values.build(slot, name, 2)))
        full = dict.fromkeys(filter(_holds_something, (*values.plainest(slot), *drawn)))
        return [self.told(value, name) for value in sorted(full, key=price)[:2] if price(value) < _DEAREST]

    def default(self, type_: JType) -> Value:
        """What a mock returns when it has no answer, as a test would write it."""
        if type_.primitive:
            return number(type_, 0)
        empty = self._member("java.util.Optional.empty()")
        if type_.name == empty.owner and (fitted := self._factory.generics.fit(empty, type_)):
            return Call(fitted.type, fitted, None, ())
        return self._empty(type_) or Null(type_)

    def clock(self) -> Call:
        fixed = self._member("java.time.Clock.fixed(Instant,ZoneId)")
        utc = self._member("java.time.ZoneOffset.UTC")
        return Call(fixed.type, fixed, None, (self._instant(_NOW), Constant(utc.type, utc)))

    def moment(self, type_: JType, when: datetime) -> Call:
        """As an Instant or a Date."""
        instant = self._instant(f"{when:%Y-%m-%dT%H:%M:%SZ}")
        if type_.name == instant.type.name:
            return instant
        date = self._member("java.util.Date.from(Instant)")
        return Call(date.type, date, None, (instant,))

    def _instant(self, text: str) -> Call:
        parse = self._member("java.time.Instant.parse(CharSequence)")
        return Call(parse.type, parse, None, (Literal(STRING, text),))

    def told(self, part: _Part, name: str = "") -> _Part:
        """With plain literals in place of its random ones."""
        return cast("_Part", self._told(part, name, None))

    def _told(self, node: Node, name: str, member: Member | None) -> Node:
        if isinstance(node, Literal):
            keeps = node.type.primitive == "boolean" or (member and is_sampled(member))
            return node if keeps else self._literal(node.type, name, member)
        parts = children(node)
        names = [name] * len(parts)
        if isinstance(node, Call | Step):
            member, first = node.member, int(isinstance(node, Call) and node.receiver is not None)
            names[first : first + len(member.parameters)] = (each.name for each in member.parameters)
        told = (self._told(part, label, member) for part, label in zip(parts, names, strict=True))
        return with_children(node, tuple(told))

    def _literal(self, type_: JType, name: str, member: Member | None) -> Value:
        if type_.primitive in ("boolean", "char"):
            return Literal(type_, True if type_.primitive == "boolean" else ord("a"))
        if type_ == STRING:
            return OrdinaryValues(self._factory.catalog).text(name, member)
        return self._numbers.numbers(type_, name, member)[-1]

    def _empty(self, slot: JType) -> Items | None:
        found = (each for each in self._factory.values.plainest(slot) if isinstance(each, Items))
        return next((Items(each.type, (), frozen=not slot.dimensions) for each in found), None)

    def _member(self, spelling: str) -> Member:
        member = self._factory.producers.resolve(recipe(spelling))
        assert member, "every release from Java 8 on has it"
        return member


def _holds_something(value: Value) -> bool:
    if any(isinstance(part, Null) for part in walk(value)):
        return False
    return not (isinstance(value, Call) and value.member.name in ("empty", "error", "failedFuture"))
