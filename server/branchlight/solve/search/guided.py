"""Using the two sides of a comparison that went the wrong way to change the input that fed it."""

import math
from collections.abc import Iterator, Sequence
from random import Random

from branchlight.candidate.nodes import Items, Literal, Value
from branchlight.candidate.tree import Place
from branchlight.solve.values.literals import LONGEST_STRING, number
from branchlight.solve.values.sizes import resized, size_of

Sides = tuple[object, object]
Change = tuple[Place, Value]

_NEAR = (0, 1, -1)


def substitutions(places: Sequence[Place], sides: Sides, rng: Random, *, exact: bool = False) -> list[Change]:
    """Where one side can be seen in the input, puts the other there. Unless `exact`, its neighbours too."""
    changes = []
    for have, want in (sides, sides[::-1]):
        for place in places:
            if isinstance(place.value, Literal | Items):
                values = _substitute(place.value, have, want, _NEAR[:1] if exact else _NEAR, rng)
                changes += [(place, new) for new in values if new != place.value]
    return changes


def _substitute(
    value: Literal | Items, have: object, want: object, near: Sequence[int], rng: Random
) -> Iterator[Value]:
    held = value.value if isinstance(value, Literal) else None
    if isinstance(have, str) and isinstance(want, str):
        if isinstance(held, str):
            yield from (Literal(value.type, text[:LONGEST_STRING]) for text in _respell(held, have, want))
        return
    if isinstance(have, bool) or not isinstance(have, int | float) or not isinstance(want, int | float):
        return
    if not isinstance(held, str | bool) and held == have:
        yield from (number(value.type, want + step) for step in near)
    if not isinstance(have, int) or not isinstance(want, int):
        return
    if size_of(value) == have:
        yield from (new for step in near if (new := resized(value, want + step)))
    if isinstance(held, str):
        yield from (Literal(value.type, text) for text in _swap_units(held, have, want, rng))
        if str(have) in held:
            yield Literal(value.type, held.replace(str(have), str(want + rng.choice(_NEAR)), 1))


def _respell(text: str, have: str, want: str) -> Iterator[str]:
    if text == have:
        yield from (want, want + have, have + want)
    elif have and text.isascii() and (at := text.lower().rfind(have.lower())) >= 0:
        yield text[:at] + want + text[at + len(have) :]
        yield text.replace(have, want)


def _unit(code: object) -> str | None:
    """A negative code may be a signed byte."""
    return chr(code % 256 if code < 0 else code) if type(code) is int and -128 <= code <= 0xFFFF else None


def _swap_units(text: str, have: int, want: int, rng: Random) -> Iterator[str]:
    old, new = _unit(have), _unit(want)
    if old is None or new is None:
        return
    found = [at for at, unit in enumerate(text[:400]) if unit == old or unit.swapcase() == old]
    for at in dict.fromkeys((found[0], found[-1], rng.choice(found))) if found else ():
        yield text[:at] + new + text[at + 1 :]
    if found:
        at = rng.choice(found)
        yield text[:at] + new + text[at:]
        yield text[:at] + (_unit(want + rng.choice((1, -1))) or new) + text[at + 1 :]
    elif have in (-1, 0, 0xFFFF):  # the usual marks for the end of the input
        yield text + new


def guess(places: Sequence[Place], sides: Sides, rng: Random) -> Change | None:
    """For when neither side shows in the input: moves some literal by the gap, or plants a side in it."""
    want = sides[rng.random() < 0.75]
    literals = [
        place
        for place in places
        if isinstance(place.value, Literal)
        and not isinstance(place.value.value, bool)
        and (isinstance(place.value.value, str) or not isinstance(want, str))
    ]
    if not literals or not isinstance(want, str | int | float):
        return None
    place = rng.choice(literals)
    assert isinstance(place.value, Literal)
    type_, held = place.value.type, place.value.value
    gap = _gap(sides)
    if isinstance(held, str):
        if isinstance(gap, int) and rng.random() < 0.2:
            new = resized(place.value, len(held) + rng.choice((gap, -gap)) + rng.choice(_NEAR))
            return (place, new) if new else None
        token = want if isinstance(want, str) else (rng.random() < 0.85 and _unit(want)) or str(want)
        if rng.random() < 0.2:
            return place, Literal(type_, token)
        at = rng.choice((0, len(held), rng.randint(0, len(held)), rng.randint(0, len(held))))
        return place, Literal(type_, held[:at] + token + held[at + rng.choice((0, 0, len(token))) :])
    assert not isinstance(want, str)
    if gap is None or rng.random() < 0.25:
        return place, number(type_, want + rng.choice(_NEAR))
    if rng.random() < 0.25:
        divisor = rng.choice((2, 3, 10, 100))
        gap = gap // divisor if isinstance(gap, int) else gap / divisor
    return place, number(type_, held + rng.choice((gap, -gap)) + rng.choice((0, *_NEAR)))


def _gap(sides: Sides) -> float | None:
    left, right = sides
    if isinstance(left, int | float) and isinstance(right, int | float) and math.isfinite(right - left):
        return right - left
    return None
