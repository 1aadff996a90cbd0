"""What a sentence says of a call, as a tree that can be true, false or undecided for given arguments."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any


class Char(int):
    """A char, as its code unit."""


@dataclass(frozen=True, slots=True)
class Named:
    """An enum constant."""

    name: str


@dataclass(frozen=True, slots=True)
class Maybe:
    """An Optional."""

    items: tuple[Plain, ...]


@dataclass(frozen=True, slots=True)
class Opaque:
    """An object that is not null, and of which at most the size is known."""

    size: int | None = None


Plain = bool | int | float | str | Named | Maybe | Opaque | tuple["Plain", ...] | frozenset["Plain"] | None
"""A Java value. An array and a list are both a tuple."""

Bindings = Mapping[int, Plain]
"""The arguments by index, and the result once there is one."""


class Undecided(Exception):
    """The documentation does not clearly cover this case."""


@dataclass(frozen=True, slots=True)
class Term:
    op: str
    parts: tuple[Term, ...] = ()
    value: Plain = None

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def arguments(self) -> frozenset[int]:
        """Those that it says something of, which a wildcard does not."""
        if self.op == "argument" and isinstance(self.value, int):
            return frozenset([self.value] if self.value >= 0 else [])
        parts = () if self.op == "ordinary" else self.parts
        return frozenset(at for part in parts for at in part.arguments())


def constant(value: Plain) -> Term:
    return Term("constant", value=value)


def argument(index: int) -> Term:
    return Term("argument", value=index)


def apply(op: str, *parts: Term) -> Term:
    return Term(op, parts)


def either(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else Term("or", parts)


def both(*parts: Term) -> Term:
    return parts[0] if len(parts) == 1 else Term("and", parts)


def negation(term: Term) -> Term:
    return term if term == UNKNOWN else Term("not", (term,))


RESULT_AT, _ITEM_AT = -1, -2
RESULT, ITEM = argument(RESULT_AT), argument(_ITEM_AT)
UNKNOWN = Term("unknown")
ANYTHING = Term("anything")
"""The `*` of an example."""
ALWAYS, NULL, ZERO = constant(True), constant(None), constant(0)
ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
COMPARISONS = frozenset({*ORDERINGS, "=="})
_ARITHMETIC = frozenset({"+", "-", "*"})


def truth(term: Term, bindings: Bindings) -> bool | None:
    """None where it is undecided. One true part decides an `or`, and one false part an `and`."""
    if term.op in ("and", "or"):
        return _combined((truth(part, bindings) for part in term.parts), decisive=term.op == "or")
    try:
        if term.op == "some":
            items = _sequence(evaluate(term.parts[0], bindings))
            return _combined((truth(term.parts[1], {**bindings, _ITEM_AT: each}) for each in items), True)
        found = evaluate(term, bindings)
    except Undecided:
        return None
    return found if isinstance(found, bool) else None


def _combined(truths: Iterator[bool | None], decisive: bool) -> bool | None:
    outcome: bool | None = not decisive
    for each in truths:
        if each is decisive:
            return decisive
        outcome = None if each is None else outcome
    return outcome


def evaluate(term: Term, bindings: Bindings) -> Plain:
    """Raises `Undecided`."""
    op = term.op
    if op == "constant":
        return term.value
    if op == "argument" and isinstance(term.value, int) and term.value in bindings:
        return bindings[term.value]
    if op in ("and", "or", "some"):
        return _boolean(truth(term, bindings))
    if op not in _OPERATIONS:
        raise Undecided
    values = [evaluate(part, bindings) for part in term.parts]
    if op in COMPARISONS:
        for part, value in zip(term.parts, values, strict=True):
            if part.op in _ARITHMETIC and isinstance(value, int) and abs(value) >= 2**31:
                raise Undecided  # the sentence may or may not mean Java's overflow
    return _OPERATIONS[op](*values)


def same(one: Plain, other: Plain) -> bool:
    """As a reader would compare them: 1 is 1.0, and an array is the list of its items."""
    if one is None or other is None:
        return one is other
    if isinstance(one, Maybe) and isinstance(other, Maybe):
        return same(one.items, other.items)
    if isinstance(one, tuple | frozenset | Opaque) and isinstance(other, tuple | frozenset | Opaque):
        return _same_items(one, other)
    if is_number(one) and is_number(other):
        return one == other or (one != one and other != other)
    if type(one) is not type(other):
        raise Undecided
    return one == other


def _same_items(one: Any, other: Any) -> bool:
    if size(one) != size(other) or not size(one):
        return size(one) == size(other)
    if isinstance(one, Opaque) or isinstance(other, Opaque):
        raise Undecided
    if isinstance(one, tuple) and isinstance(other, tuple):
        return all(map(same, one, other))
    return all(_contains(other, item) for item in one)


def is_number(value: Plain) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def size(value: Plain) -> int:
    if isinstance(value, str | tuple | frozenset):
        return len(value)
    if isinstance(value, Maybe):
        return len(value.items)
    if isinstance(value, Opaque) and value.size is not None:
        return value.size
    raise Undecided


def _boolean(value: Plain) -> bool:
    if not isinstance(value, bool):
        raise Undecided
    return value


def _number(value: Any) -> Any:
    """Few sentences are written with NaN in mind."""
    if not is_number(value) or value != value:
        raise Undecided
    return value


def _whole(value: Plain) -> int:
    if not isinstance(value, int) or isinstance(value, bool):
        raise Undecided
    return value


def _text(value: Plain) -> str:
    if isinstance(value, Char):
        return chr(value)
    if not isinstance(value, str):
        raise Undecided
    return value


def _sequence(value: Plain) -> tuple[Plain, ...]:
    if not isinstance(value, tuple | frozenset):
        raise Undecided
    return tuple(value)


def _numbers(values: tuple[Plain, ...]) -> list[Any]:
    """Several numbers, or the items of one sequence."""
    if not (numbers := [_number(each) for each in (_sequence(values[0]) if len(values) == 1 else values)]):
        raise Undecided
    return numbers


def _quotient(one: Plain, other: Plain) -> Plain:
    """Whether 7 / 2 is 3 or 3.5 depends on the writer."""
    top, bottom = _number(one), _number(other)
    whole = isinstance(top, int) and isinstance(bottom, int)
    if not bottom or (whole and top % bottom):
        raise Undecided
    return top // bottom if whole else top / bottom  # type: ignore[no-any-return]


def _remainder(one: Plain, other: Plain) -> int:
    top, bottom = _whole(one), _whole(other)
    if not bottom or (min(top, bottom) < 0 and top % bottom):
        raise Undecided
    return top % bottom


def _divisible(one: Plain, other: Plain) -> bool:
    if not _whole(other):
        raise Undecided
    return _whole(one) % _whole(other) == 0


def _blank(value: Plain) -> bool:
    """Whether an empty text is blank, and what white space is beyond ASCII, depends on the writer."""
    text = _text(value)
    if text and not text.strip(" \t\r\n"):
        return True
    if any("!" <= unit <= "~" for unit in text):
        return False
    raise Undecided


def _made_of(test: Callable[[str], bool]) -> Callable[[Plain], bool]:
    def holds(value: Plain) -> bool:
        if not (text := _text(value)) or not text.isascii():
            raise Undecided
        return all(map(test, text))

    return holds


def _contains(whole: Plain, part: Plain) -> bool:
    if isinstance(whole, str):
        return _text(part) in whole
    return any(same(item, part) for item in _sequence(whole))


def _missing(whole: Plain, part: Plain) -> bool:
    """Undecided where one way of searching would find it, and another would not."""
    if _contains(whole, part):
        return False
    if isinstance(whole, str):
        sought = _text(part).lower()
        found = not sought or bool(set(sought) & set(whole.lower()))
    else:
        found = part is None or any(str(item).lower() == str(part).lower() for item in _sequence(whole))
    if found or isinstance(part, Opaque | tuple | frozenset):
        raise Undecided
    return True


def _places(whole: Plain, part: Plain) -> list[int]:
    """What is given where there is none is for another sentence to say."""
    if isinstance(whole, str) and _text(part):
        places = [at for at in range(len(whole)) if whole.startswith(_text(part), at)]
    else:
        places = [at for at, item in enumerate(_sequence(whole)) if same(item, part)]
    if not places:
        raise Undecided
    return places


def _only_place(whole: Plain, part: Plain) -> int:
    place, *others = _places(whole, part)
    if others:
        raise Undecided
    return place


def _ascending(value: Plain) -> bool:
    items = [item if isinstance(item, str) else _number(item) for item in _sequence(value)]
    if any(one == other for one, other in pairwise(items)):
        raise Undecided
    return len(set(map(type, items))) < 2 and items == sorted(items)


def _ordinary(value: Plain) -> bool:
    """A wildcard is seldom meant to cover the cases that other examples spell out."""
    if (
        value is None
        or (isinstance(value, str | tuple) and not value)
        or (is_number(value) and _number(value) < 0)
    ):
        raise Undecided
    return True


def _apart(one: Plain, other: Plain) -> bool:
    """For the end of a range that is said to be neither inclusive nor exclusive."""
    if same(one, other):
        raise Undecided
    return True


def _clamp(value: Plain, low: Plain, high: Plain) -> Plain:
    if _number(low) > _number(high):
        raise Undecided
    return max(_number(low), min(_number(value), _number(high)))  # type: ignore[no-any-return]


def _on_numbers(function: Callable[[Any, Any], Plain]) -> Callable[[Plain, Plain], Plain]:
    return lambda one, other: function(_number(one), _number(other))


def _real(value: Any) -> float:
    return value if isinstance(value, float) else float(_number(value))


_OPERATIONS: dict[str, Callable[..., Plain]] = {
    **{op: _on_numbers(compare) for op, compare in ORDERINGS.items()},
    "==": same,
    "not": lambda value: not _boolean(value),
    "+": _on_numbers(operator.add),
    "-": _on_numbers(operator.sub),
    "*": _on_numbers(operator.mul),
    "/": _quotient,
    "%": _remainder,
    "abs": lambda value: abs(_number(value)),
    "min": lambda *values: min(_numbers(values)),
    "max": lambda *values: max(_numbers(values)),
    "sum": lambda *values: sum(_numbers(values)),
    "mean": lambda *values: _quotient(float(sum(_numbers(values))), len(_numbers(values))),
    "clamp": _clamp,
    "divisible": _divisible,
    "power of two": lambda value: _whole(value) > 0 and _whole(value).bit_count() == 1,
    "nan": lambda value: math.isnan(_real(value)),
    "infinite": lambda value: math.isinf(_real(value)),
    "size": size,
    "blank": _blank,
    "digits": _made_of(str.isdigit),
    "letters": _made_of(str.isalpha),
    "contains": _contains,
    "missing": _missing,
    "startsWith": lambda whole, part: _text(whole).startswith(_text(part)),
    "endsWith": lambda whole, part: _text(whole).endswith(_text(part)),
    "indexOf": lambda whole, part: _places(whole, part)[0],
    "lastIndexOf": lambda whole, part: _places(whole, part)[-1],
    "placeOf": _only_place,
    "ascending": _ascending,
    "count": lambda whole, part: sum(same(item, part) for item in _sequence(whole)),
    "ordinary": _ordinary,
    "apart": _apart,
}
