"""The simpler candidates that are worth trying in place of one, the boldest first."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from types import UnionType
from typing import TypeVar

from branchlight.candidate.nodes import (
    Call,
    Candidate,
    ClassLiteral,
    Constant,
    Injected,
    Items,
    Literal,
    Null,
    Prepared,
    Stub,
    TempPath,
    Value,
    Written,
)
from branchlight.candidate.tree import Place, is_static_mock, item_slots, places, prepare, put, walk
from branchlight.candidate.types import OBJECT, STRING
from branchlight.solve.minimize.simplicity import NAMED_NUMBERS, price
from branchlight.solve.values.generics import Generics
from branchlight.solve.values.literals import number
from branchlight.solve.values.random_values import Values
from branchlight.solve.values.recipes import is_sampled
from branchlight.solve.values.sizes import with_length_in_step

_T = TypeVar("_T")
_MOST_CUTS = 12
_ODD = re.compile("[^ -~]")


class Simplifier:
    def __init__(self, values: Values, generics: Generics) -> None:
        self._values = values
        self._generics = generics

    def simpler(self, candidate: Candidate, resume: int = 0) -> Iterator[tuple[Candidate, int]]:
        """Each comes with the point at which to resume if it holds, so that what has failed is tried last."""
        for step in filter(is_static_mock, candidate.setup):
            yield (
                Candidate(candidate.act, tuple(each for each in candidate.setup if each is not step)),
                resume,
            )
        spots = places(candidate)
        passes: list[tuple[type | UnionType, Callable[[Place], Iterator[Value]]]] = [
            (Prepared, _fewer_steps),
            (Call | Written | Prepared | Items | Stub | TempPath | Constant | ClassLiteral, self._values_for),
            (Literal, _literals),
            (Null, self._values_for),
        ]
        work = [(place, vary) for kind, vary in passes for place in spots if isinstance(place.value, kind)]
        for offset in range(len(work)):
            point = (resume + offset) % len(work)
            place, vary = work[point]
            limit = price(place.value)
            for new in vary(place):
                if price(new) < limit:
                    changed = put(candidate, place.route, new)
                    if (in_step := with_length_in_step(changed, place, new, spots)) is not changed:
                        yield in_step, point
                    yield changed, point

    def _values_for(self, place: Place) -> Iterator[Value]:
        value = place.value
        if isinstance(value, Stub):
            yield from (Stub(value.type, answers, value.mock) for answers in _cuts(value.answers))
        if place.injected:
            return
        if place.slot == OBJECT:
            yield Literal(STRING, "a")
        elif isinstance(value, Null) and (place.slot.primitive or place.slot == STRING):
            yield Literal(STRING, "") if place.slot == STRING else number(place.slot, 0)
        yield from self._values.plainest(place.slot)
        if isinstance(value, Call | Prepared | Items):
            parts = list(walk(value))
            bare = [part.made for part in parts if isinstance(part, Injected)]
            for inner in parts[1:]:
                if (
                    isinstance(inner, Call | Injected | Prepared | Stub)
                    and inner not in bare
                    and self._generics.fits(inner.type, place.slot)
                ):
                    yield inner
        if isinstance(value, Items):
            width = len(item_slots(value.type))
            rows = [value.items[at : at + width] for at in range(0, len(value.items), width)]
            for kept in _cuts(rows):
                yield Items(value.type, tuple(item for row in kept for item in row))
            if can_freeze(value):
                yield Items(value.type, value.items, frozen=True)
        elif isinstance(value, TempPath):
            yield from (TempPath(value.type), TempPath(value.type, value.name))
        if place.nullable:
            yield Null(place.slot)


def _fewer_steps(place: Place) -> Iterator[Value]:
    assert isinstance(place.value, Prepared)
    return (prepare(place.value.value, steps) for steps in _cuts(place.value.steps))


def can_freeze(items: Items) -> bool:
    if items.type.dimensions or any(isinstance(item, Null) for item in items.items):
        return False
    return items.type.name == "java.util.List" or len(items.items) <= len(item_slots(items.type))


def _cuts(parts: Sequence[_T]) -> Iterator[tuple[_T, ...]]:
    """Without all of it, then without each half, each quarter, and so on down to single parts."""
    size = len(parts)
    while size:
        starts = range(0, len(parts), size)
        if len(starts) > _MOST_CUTS and size > 1:
            return
        for start in reversed(starts[: 3 * _MOST_CUTS]):
            yield (*parts[:start], *parts[start + size :])
        size = 0 if size == 1 else (size + 1) // 2


def _literals(place: Place) -> Iterator[Value]:
    literal, member = place.value, place.member
    assert isinstance(literal, Literal)
    type_, value = literal.type, literal.value
    if member and is_sampled(member):
        return
    if isinstance(value, str):
        yield from (Literal(type_, "".join(kept)) for kept in _cuts(value))
        if len(value) > 1:
            yield Literal(type_, "a")
        if len(value) > _MOST_CUTS:
            commonest = Counter(value).most_common(1)[0][0]
            yield from (Literal(type_, unit * len(value)) for unit in dict.fromkeys(("a", commonest)))
        yield Literal(type_, _ODD.sub("a", value))
        odd = [found.start() for found in islice(_ODD.finditer(value), _MOST_CUTS)]
        yield from (Literal(type_, f"{value[:at]}a{value[at + 1 :]}") for at in odd)
    elif type_.primitive == "char":
        yield from (Literal(type_, ord(unit)) for unit in "abz0A ")
    elif isinstance(value, float):
        options = [0.0, 1.0, -1.0, 0.5, 2.0]
        if math.isfinite(value):
            options += [
                abs(value),
                *(float(f"{value:.{digits}g}") for digits in (1, 2, 4)),
                value // 2,
                value / 10,
            ]
        yield from (number(type_, option) for option in options)
    elif isinstance(value, bool):
        yield Literal(type_, False)
    else:
        yield from (number(type_, option) for option in dict.fromkeys(_smaller(value)))


def _smaller(value: int) -> Iterator[int]:
    yield from (0, 1, -1, 2, abs(value))
    sign, size = (-1 if value < 0 else 1), abs(value)
    if size > 20:
        digits = len(str(size))
        yield from (sign * 10**power for power in sorted({1, 2, 3, 4, digits // 2, digits - 1, digits}))
        leading, second = 10 ** (digits - 1), 10 ** (digits - 2)
        yield from (sign * first * leading for first in (2, 3, 5, size // leading, size // leading + 1))
        yield from (sign * (size // second + up) * second for up in (0, 1))
    if size > 1_000_000:
        yield from sorted(named for named in NAMED_NUMBERS if named * sign > 0)
    step = size // 2
    for _ in range(8):
        if step:
            yield sign * (size - step)
            step //= 2
    yield sign * (size - 1)
