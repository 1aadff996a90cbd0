"""Formulas with the arithmetic that Z3 is slow at left unknown. What is impossible in them is so in Java.

A float becomes its rank among all floats, so comparing, negating and taking the magnitude stay exact.
"""

import math
from collections.abc import Sequence

from branchlight.candidate.arithmetic import FLOATS, from_bits, to_bits
from branchlight.solve.symbolic.terms import Term, Variable, choose, constant, ordered, unknown_function

_RANK = "long"
_NEGATIVE_ZERO = -1
_LARGEST_EXPONENT = 100
"""Of a power of two whose reciprocal even a float holds exactly."""


class Abstraction:
    def __init__(self) -> None:
        self._terms: dict[Term, Term] = {}
        self._laws: dict[Term, Term] = {}
        self.is_exact = True
        """Nothing has been left unknown so far."""

    def of(self, conditions: Sequence[Term]) -> list[Term]:
        """With the laws that the unknown operations in them obey."""
        for term in ordered(conditions):
            if term not in self._terms:
                self._terms[term] = self._abstract(term, [self._terms[each] for each in term.args])
        found = [self._terms[each] for each in conditions]
        return [*found, *(self._laws[term] for term in ordered(found) if term in self._laws)]

    def _abstract(self, term: Term, args: list[Term]) -> Term:
        if not args:
            if term.sort not in FLOATS:
                return term
            return Variable(term.name, _RANK, 0) if isinstance(term, Variable) else _rank(term)
        if term.op == "ite":
            return choose(*args)
        if term.op == "same":
            return args[0].same(args[1])
        if term.op.startswith("call "):
            return self._unknown(term.op, term, args)
        if term.args[0].sort in FLOATS and term.op != "cast":
            return self._floating(term, args[0], args[-1])
        is_linear = term.args[-1].fixed or (term.op == "mul" and term.args[0].fixed)
        rounds = term.sort in FLOATS or term.args[0].sort in FLOATS
        if rounds or (term.op in ("mul", "div", "rem") and not is_linear):
            return self._operation(term.op, term, args)
        return Term(term.op, term.sort, tuple(args), term.function, term.value)

    def _floating(self, term: Term, a: Term, b: Term) -> Term:
        sort, last = term.args[0].sort, term.args[-1]
        match term.op:
            case "abs":
                return _magnitude(a)
            case "neg":
                return _negated(a, sort)
            case "lt" | "le" | "eq":
                x, y = (choose(each.eq(_NEGATIVE_ZERO), constant(_RANK, 0), each) for each in (a, b))
                holds = x < y if term.op == "lt" else x <= y if term.op == "le" else x.eq(y)
                return holds & ~_is_nan(a, sort) & ~_is_nan(b, sort)
            case "sub":
                return self._operation("add", term, [a, _negated(b, sort)])
            case "div" if last.fixed and _is_power_of_two(last.value):
                return self._scaled(term, a, 1 / last.value)
            case "mul" if last.fixed or term.args[0].fixed:
                return self._scaled(term, *((a, last.value) if last.fixed else (b, term.args[0].value)))
        return self._operation(term.op, term, [a, b][: len(term.args)])

    def _scaled(self, term: Term, number: Term, factor: float) -> Term:
        if abs(factor) == 1:
            return number if factor > 0 else _negated(number, term.sort)
        if factor == 2:
            return self._operation("add", term, [number, number])
        return self._operation("mul", term, [number, _rank(constant(term.sort, factor))])

    def _operation(self, op: str, term: Term, args: list[Term]) -> Term:
        self.is_exact = False
        result = self._unknown(op, term, args)
        if op in ("add", "mul"):
            self._laws[result] = result.same(self._unknown(op, term, args[::-1]))
        return result

    def _unknown(self, op: str, term: Term, args: list[Term]) -> Term:
        name = f"{op} {[each.sort for each in (term, *term.args)]}"
        return unknown_function(name, _RANK if term.sort in FLOATS else term.sort, *args)


def ranked(sort: str, rank: int) -> float:
    """The float that has this rank."""
    magnitude = ~rank if rank < 0 else rank
    return (
        math.copysign(from_bits(sort, magnitude), rank) if magnitude <= to_bits(sort, math.inf) else math.nan
    )


def _rank(number: Term) -> Term:
    magnitude = to_bits(number.sort, abs(number.value))
    is_negative = math.copysign(1, number.value) < 0 and not math.isnan(number.value)
    return constant(_RANK, ~magnitude if is_negative else magnitude)


def _magnitude(rank: Term) -> Term:
    return choose(rank < 0, ~rank, rank)


def _is_nan(rank: Term, sort: str) -> Term:
    return _magnitude(rank) > to_bits(sort, math.inf)


def _negated(rank: Term, sort: str) -> Term:
    return choose(_is_nan(rank, sort), rank, ~rank)


def _is_power_of_two(number: float) -> bool:
    fraction, exponent = math.frexp(number)
    return abs(fraction) == 0.5 and abs(exponent) <= _LARGEST_EXPONENT
