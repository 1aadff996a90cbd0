"""The inputs on which documentation and code most often disagree: the values that either names."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from random import Random

from branchlight.candidate.nodes import Call, Candidate, Same, Value
from branchlight.candidate.types import JType
from branchlight.jvm.javac.catalog import Catalog
from branchlight.solve.spec.contract import Clause, Contract, Forbids, Returns, Satisfies, Throws
from branchlight.solve.spec.plain import arguments_of, fits, item_type, value_for
from branchlight.solve.spec.terms import (
    COMPARISONS,
    NULL,
    Bindings,
    Char,
    Named,
    Plain,
    Term,
    Undecided,
    evaluate,
    truth,
)
from branchlight.solve.values.seeds import Seeds

_WHOLES = (2, 3, 1, 5, 0, 10, 7, 4, -1, 12, 100, -3)
_REALS = (2.0, 0.5, 1.0, 10.0, 0.0, 2.5, -1.0, -0.5, 100.0)
_TEXTS = ("abc", "a", "", "ab cd", " ", "Abc", "12", "abcabc", " a ", "b", "a1", "hello world")
_SHAPES = ((0, 1, 2), (2, 0, 1), (), (0,), (1, 1), (2, 1, 0), (0, 1, 0), (8, 11), (4, 8, 0), (0, 1, 2, 3))
"""Sequences, as places among the usual values of their items."""
_EXTREMES = (2**31 - 1, -(2**31), 2**63 - 1, -(2**63))
_LARGEST_COUNT = 1_000_000
_LONGEST = 300
_STEP = 0.01


@dataclass(frozen=True, slots=True)
class Ladder:
    """Calls that differ by one step in one argument, across a boundary that the documentation names."""

    at: int
    rungs: tuple[Candidate, ...]


class Inputs:
    def __init__(self, contract: Contract, call: Call, code: Seeds, catalog: Catalog, rng: Random) -> None:
        """`call` gives the parameters' types, with their variables filled in."""
        self._contract = contract
        self._types = [parameter.type for parameter in call.member.parameters]
        self._catalog = catalog
        self._rng = rng
        self._made: dict[tuple[int, str], Value | None] = {}
        terms = [clause.when for clause in contract if clause.strength != "example"]
        terms += [c.outcome.claim for c in contract if isinstance(c.outcome, Satisfies)]
        terms += [
            c.outcome.value for c in contract if isinstance(c.outcome, Returns) and c.outcome.value.parts
        ]
        # As a size, a huge number exhausts the JVM, which takes seconds to replace.
        numeric = call.member.type.primitive and any(
            clause.strength == "implied" or isinstance(clause.outcome, Satisfies) for clause in contract
        )
        self._extremes = _EXTREMES if numeric else ()
        self._comparisons = list(
            dict.fromkeys(part for term in terms for part in term.walk() if part.op in COMPARISONS)
        )
        named = [
            part.value
            for term in terms
            for part in term.walk()
            if part.op == "constant" and part.value is not None
        ]
        self._pools = [
            self._pool(at, [*named, *code.wholes[:12], *code.reals[:6], *code.strings[:6]])
            for at in range(len(self._types))
        ]

    def with_values(self, base: Candidate, values: Bindings) -> Candidate | None:
        """None if one of them cannot be passed."""
        arguments = list(base.act.arguments)
        for at, plain in values.items():
            key = at, f"{type(plain)}{plain!r}"
            if key not in self._made:
                self._made[key] = value_for(plain, self._types[at], self._catalog)
            if not (value := self._made[key]):
                return None
            arguments[at] = value
        if any(isinstance(each, Same) and each.index in values for each in arguments):
            return None
        return replace(base, act=replace(base.act, arguments=tuple(arguments)))

    def ordinary(self, base: Candidate, count: int) -> Iterator[Candidate]:
        """Everyday arguments that the documentation allows, the plainest first."""
        rejections = [
            clause.when for clause in self._contract if isinstance(clause.outcome, Throws | Forbids)
        ]
        pools = {
            at: [v for v in pool if v is not None and v not in _EXTREMES]
            for at, pool in enumerate(self._pools)
        }
        pools = {at: pool for at, pool in pools.items() if pool}
        known = arguments_of(base.act)
        for turn in range(8 * count):
            values = {at: self._rng.choice(pool[: 1 + turn]) for at, pool in pools.items()}
            allowed = not any(truth(when, {**known, **values}) for when in rejections)
            if allowed and (candidate := self.with_values(base, values)):
                yield candidate
                if not (count := count - 1):
                    return

    def examples(self, base: Candidate) -> Iterator[Candidate]:
        """With the base's own arguments for the wildcards."""
        for clause in self._contract:
            if values := _spelt_out(clause):
                yield from filter(None, [self.with_values(base, values)])
            elif clause.strength == "example":
                yield base

    def ladders(self, base: Candidate) -> Iterator[Ladder]:
        bindings = arguments_of(base.act)
        for at, value in bindings.items():
            roots = (_root(each, bindings, at) for each in self._comparisons if at in each.arguments())
            for root in dict.fromkeys(root for root in roots if root is not None):
                real = isinstance(value, float)
                steps = [
                    round(root + _STEP * step, 9) if real else math.floor(root) + step
                    for step in range(-2, 3)
                ]
                rungs = (
                    self.with_values(base, {at: sized})
                    for step in steps
                    if (sized := _scaled(value, step)) is not None
                )
                yield Ladder(at, tuple(filter(None, rungs)))

    def singles(self, base: Candidate) -> Iterator[tuple[int, Candidate]]:
        """The base with one argument changed. The arguments take turns, so that a cut leaves some of each."""
        for values in zip_longest(*self._pools, fillvalue=...):
            for at, value in enumerate(values):
                if value is not ... and (candidate := self.with_values(base, {at: value})):
                    yield at, candidate

    def nulls(self, base: Candidate) -> Iterator[tuple[int, Candidate]]:
        """Only where the documentation speaks of null."""
        tests = (each for each in self._comparisons if NULL in each.parts)
        for at in sorted({at for each in tests for at in each.arguments()}):
            yield from ((at, candidate) for candidate in [self.with_values(base, {at: None})] if candidate)

    def mixtures(self, base: Candidate, count: int) -> Iterator[Candidate]:
        pools = {at: pool for at, pool in enumerate(self._pools) if pool}
        for _ in range(count if len(pools) > 1 else 0):
            values = {at: self._rng.choice(pool) for at, pool in pools.items()}
            one, other = self._rng.sample(sorted(pools), 2)
            if self._rng.random() < 0.3:  # an equal argument, or an item of the other
                held = values[other]
                values[one] = self._rng.choice(held) if isinstance(held, tuple) and held else held
            yield from filter(None, [self.with_values(base, values)])

    def _pool(self, at: int, named: Sequence[Plain]) -> list[Plain]:
        type_ = self._types[at]
        if not fits((), type_):
            return self._scalars(type_, named)
        items = self._scalars(item_type(type_), ())
        shaped: list[Plain] = [tuple(items[n % len(items)] for n in shape) for shape in _SHAPES if items] or [
            ()
        ]
        about_items = any(
            part.op == "some" and at in part.arguments() for c in self._contract for part in c.when.walk()
        )
        return shaped + [(*items[:1], None)] * about_items

    def _scalars(self, type_: JType, named: Iterable[Plain]) -> list[Plain]:
        numbers = [each for each in named if isinstance(each, int | float) and not isinstance(each, bool)]
        texts = [each for each in named if isinstance(each, str) and len(each) < 20 and each.count(" ") < 2]
        found: list[Plain]
        match type_.primitive:
            case "boolean":
                found = [False, True]
            case "char":
                codes = [*map(ord, "abAzZ09 -"), *(n for n in numbers if isinstance(n, Char))]
                codes += [ord(text) + step for text in texts if len(text) == 1 for step in (0, -1, 1)]
                found = [Char(code & 0xFFFF) for code in codes]
            case "float" | "double":
                found = [*_REALS, *(float(n + step) for n in numbers for step in (0, -0.5, 0.5))]
            case None if fits("", type_):
                found = [*_TEXTS, *texts, *(f"a{text}" for text in texts), *(f"{text}a" for text in texts)]
            case None:
                info = None if type_.dimensions else self._catalog.describe(type_.name)
                found = [Named(name) for name in (info.enum_constants[:12] if info else ())]
            case _:
                wholes = [int(n) for n in numbers if abs(n) <= _LARGEST_COUNT]
                found = [
                    *_WHOLES,
                    *(n + step for n in wholes for step in (0, -1, 1)),
                    *(2 * n for n in wholes),
                    *self._extremes,
                ]
        return [value for value in dict.fromkeys(found) if fits(value, type_)]


def _spelt_out(clause: Clause) -> dict[int, Plain]:
    """The arguments of an example, or nothing if the clause is no example."""
    values = {}
    for part in clause.when.parts if clause.when.op == "and" else [clause.when]:
        if part.op == "==" and [each.op for each in part.parts] == ["argument", "constant"]:
            values[min(part.arguments())] = part.parts[1].value
        elif part.op != "ordinary":
            return {}
    return values


def _scaled(like: Plain, measure: float) -> Plain:
    """A number of that kind, or a text or sequence of that length. None if there is none."""
    if isinstance(like, str | tuple):
        length = int(measure)
        if not 0 <= length <= _LONGEST or (isinstance(like, tuple) and not like):
            return None
        return ((like or "a") * (length + 1))[:length]
    if isinstance(like, bool) or not isinstance(like, int | float):
        return None
    return type(like)(measure) if not isinstance(like, Char) or 0 <= measure <= 0xFFFF else None


def _root(comparison: Term, bindings: Bindings, at: int) -> float | None:
    """Where the two sides meet as one argument grows, supposing that they change at a steady rate."""

    def gap(measure: int) -> float:
        left, right = (
            evaluate(side, {**bindings, at: _scaled(bindings[at], measure)}) for side in comparison.parts
        )
        if not isinstance(left, int | float) or not isinstance(right, int | float):
            raise Undecided
        return left - right

    with suppress(Undecided, ZeroDivisionError, OverflowError):
        root = 1 - gap(1) / (gap(2) - gap(1))
        return root if math.isfinite(root) else None
    return None
