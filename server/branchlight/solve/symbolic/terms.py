"""Expressions over Java's primitives. Each knows its value for the inputs that it was built with.

They cost far less than Z3's own, fold constants, and can be handed to Z3 in more than one theory.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence

from branchlight.candidate import arithmetic
from branchlight.candidate.arithmetic import FLOATS, RANGES, WIDTHS, Function, Number


class Term:
    """Equal only to itself. Terms of one shape share a `key`, but so may others: no proof may rely on it."""

    __slots__ = ("args", "depth", "fixed", "function", "key", "op", "sort", "value")

    def __init__(self, op: str, sort: str, args: tuple[Term, ...], function: Function, value: Number) -> None:
        self.op = op
        self.sort = sort
        self.args = args
        self.function = function
        self.value = value
        self.fixed = op == "constant"
        self.depth: int = 1 + max([arg.depth for arg in args]) if args else 0
        self.key: int = hash((op, sort, *[arg.key for arg in args]) if args else str(value))

    def __add__(self, other: Term | int) -> Term:
        return apply("add", self, self._like(other))

    def __sub__(self, other: Term | int) -> Term:
        return apply("sub", self, self._like(other))

    def __mul__(self, other: Term | int) -> Term:
        return apply("mul", self, self._like(other))

    def __neg__(self) -> Term:
        return apply("neg", self)

    def __and__(self, other: Term | int) -> Term:
        return all_of([self, self._like(other)]) if self.sort == "boolean" else self.binary("and", other)

    def __or__(self, other: Term | int) -> Term:
        return any_of([self, self._like(other)]) if self.sort == "boolean" else self.binary("or", other)

    def __xor__(self, other: Term | int) -> Term:
        return ~self.eq(other) if self.sort == "boolean" else self.binary("xor", other)

    def __invert__(self) -> Term:
        if self.sort != "boolean":
            return self ^ -1
        return self.args[0] if self.op == "not" else make("not", "boolean", operator.not_, self)

    def __lt__(self, other: Term | float) -> Term:
        return make("lt", "boolean", operator.lt, self, self._like(other))

    def __le__(self, other: Term | float) -> Term:
        return make("le", "boolean", operator.le, self, self._like(other))

    def __gt__(self, other: Term | float) -> Term:
        return make("lt", "boolean", operator.lt, self._like(other), self)

    def __ge__(self, other: Term | float) -> Term:
        return make("le", "boolean", operator.le, self._like(other), self)

    def __bool__(self) -> bool:
        raise TypeError("A term is not a truth value: decide it, or read its value.")

    def eq(self, other: Term | float) -> Term:
        """Java's `==`."""
        return make("eq", "boolean", operator.eq, self, self._like(other))

    def same(self, other: Term | float) -> Term:
        """As `eq`, except that NaN is itself and the zeros differ."""
        return make("same", "boolean", lambda a, b: str(a) == str(b), self, self._like(other))

    def between(self, low: Term | float, high: Term | float) -> Term:
        return (self >= low) & (self <= high)

    def binary(self, op: str, other: Term | int) -> Term:
        return apply(op, self, self._like(other))

    def shift(self, op: str, distance: Term | int) -> Term:
        return apply(op, self, self._like(distance).to(self.sort) & WIDTHS[self.sort] - 1)

    def to(self, sort: str) -> Term:
        """Java's cast."""
        if sort == self.sort:
            return self
        if self.sort in FLOATS and WIDTHS.get(sort, 32) < 32:
            return self.to("int").to(sort)
        return make("cast", sort, arithmetic.conversion(self.sort, sort), self)

    def _like(self, other: Term | float) -> Term:
        return other if isinstance(other, Term) else constant(self.sort, other)


class Variable(Term):
    __slots__ = ("bounds", "name")

    def __init__(self, name: str, sort: str, value: Number, bounds: tuple[int, int] | None = None) -> None:
        super().__init__("variable", sort, (), bool, value)
        self.name = name
        self.bounds = bounds or RANGES.get(sort)
        self.key = hash((name, sort))


def constant(sort: str, value: Number) -> Term:
    return Term("constant", sort, (), bool, arithmetic.narrowing(sort)(value))


@functools.lru_cache(1024)
def integer(value: int) -> Term:
    return constant("int", value)


TRUE = constant("boolean", True)
FALSE = constant("boolean", False)


def truth(value: bool) -> Term:
    return TRUE if value else FALSE


def make(op: str, sort: str, function: Function, *args: Term) -> Term:
    value = function(*[arg.value for arg in args])
    for arg in args:
        if not arg.fixed:
            return Term(op, sort, args, function, value)
    return Term("constant", sort, (), bool, value)


def apply(op: str, *args: Term) -> Term:
    """An arithmetic operation on terms of one sort."""
    first, last = args[0], args[-1]
    if first.fixed and last.fixed and len(args) == 2:
        return Term(
            "constant", first.sort, (), bool, arithmetic.operation(op, first.sort)(first.value, last.value)
        )
    if op in ("add", "sub") and first.sort in WIDTHS and first.fixed != last.fixed:
        # Keeps a counter that starts at an unknown value shallow.
        if op == "sub" and last.fixed:
            return first + -last
        if op == "add" and first.fixed:
            return last + first
        if last.fixed and last.value == 0:
            return first
        if last.fixed and first.op == "add" and first.args[1].fixed:
            return first.args[0] + (first.args[1] + last)
    return make(op, first.sort, arithmetic.operation(op, first.sort), *args)


def opaque(sort: str, function: Function, *args: Term) -> Term:
    """What Python can compute but Z3 cannot reason about."""
    return make("opaque", sort, function, *args)


def unknown_function(name: str, sort: str, *args: Term) -> Term:
    """For proofs: all that is known of it is that equal arguments give equal results."""
    return Term(f"call {name}", sort, args, bool, arithmetic.zero(sort))


def choose(condition: Term, yes: Term, no: Term) -> Term:
    if condition.fixed or yes is no:
        return yes if condition.value else no
    return make("ite", yes.sort, lambda c, a, b: a if c else b, condition, yes, no)


def all_of(conditions: Iterable[Term]) -> Term:
    return _junction("all", lambda *values: all(values), conditions, TRUE)


def any_of(conditions: Iterable[Term]) -> Term:
    return _junction("any", lambda *values: any(values), conditions, FALSE)


def _junction(op: str, function: Function, conditions: Iterable[Term], neutral: Term) -> Term:
    parts = []
    for condition in conditions:
        if not condition.fixed:
            parts.append(condition)
        elif condition.value != neutral.value:
            return condition
    return neutral if not parts else parts[0] if len(parts) == 1 else make(op, "boolean", function, *parts)


def ordered(roots: Iterable[Term]) -> list[Term]:
    """Every term within the roots, once, and after its arguments."""
    seen: set[Term] = set()
    order: list[Term] = []
    stack = [(root, False) for root in roots][::-1]
    while stack:
        term, expanded = stack.pop()
        if expanded:
            order.append(term)
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            stack += [(arg, False) for arg in reversed(term.args) if arg not in seen]
    return order


def evaluator(roots: Sequence[Term]) -> Callable[[Mapping[str, Number]], list[Number]]:
    """Gives the roots' values when some variables have other values."""
    order = ordered(roots)
    place = {term: index for index, term in enumerate(order)}
    start = [term.value for term in order]
    variables = [(place[term], term.name) for term in order if isinstance(term, Variable)]
    steps = [(place[term], term.function, [place[arg] for arg in term.args]) for term in order if term.args]

    def evaluate(changes: Mapping[str, Number]) -> list[Number]:
        values = start.copy()
        for index, name in variables:
            if name in changes:
                values[index] = changes[name]
        for index, function, arguments in steps:
            values[index] = function(*[values[argument] for argument in arguments])
        return [values[place[root]] for root in roots]

    return evaluate


def variable_masks(roots: Sequence[Term]) -> list[int]:
    """For each root its variables, as a bit mask."""
    bits: dict[str, int] = {}
    masks: dict[Term, int] = {}
    for term in ordered(roots):
        masks[term] = bits.setdefault(term.name, 1 << len(bits)) if isinstance(term, Variable) else 0
        for argument in term.args:
            masks[term] |= masks[argument]
    return [masks[root] for root in roots]


def tied_to(variables: int, masks: Sequence[int]) -> list[int]:
    """The places of the masks that share a variable with these, directly or through each other."""
    known = 0
    while variables != known:
        known = variables
        for mask in masks:
            variables |= mask if mask & variables else 0
    return [place for place, mask in enumerate(masks) if mask & variables]
