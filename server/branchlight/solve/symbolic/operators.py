"""Java's operators on primitives, by javac's names for them, with numeric promotion."""

import functools
from collections.abc import Callable

from branchlight.candidate.arithmetic import WIDTHS
from branchlight.solve.symbolic.terms import Term

_SHIFTS = {"LEFT_SHIFT": "shl", "RIGHT_SHIFT": "shr", "UNSIGNED_RIGHT_SHIFT": "ushr"}
_PROMOTING: dict[str, Callable[[Term, Term], Term]] = {
    "PLUS": lambda a, b: a + b,
    "MINUS": lambda a, b: a - b,
    "MULTIPLY": lambda a, b: a * b,
    "DIVIDE": lambda a, b: a.binary("div", b),
    "REMAINDER": lambda a, b: a.binary("rem", b),
    "AND": lambda a, b: a & b,
    "OR": lambda a, b: a | b,
    "XOR": lambda a, b: a ^ b,
    "LESS_THAN": lambda a, b: a < b,
    "LESS_THAN_EQUAL": lambda a, b: a <= b,
    "GREATER_THAN": lambda a, b: a > b,
    "GREATER_THAN_EQUAL": lambda a, b: a >= b,
    "EQUAL_TO": lambda a, b: a.eq(b),
    "NOT_EQUAL_TO": lambda a, b: ~a.eq(b),
}
_UNARY: dict[str, Callable[[Term], Term]] = {
    "UNARY_PLUS": lambda a: a,
    "UNARY_MINUS": lambda a: -a,
    "BITWISE_COMPLEMENT": lambda a: ~a,
}

BINARY = (*_SHIFTS, *_PROMOTING)
UNARY = tuple(_UNARY)
STEPS = {
    "PREFIX_INCREMENT": "PLUS",
    "POSTFIX_INCREMENT": "PLUS",
    "PREFIX_DECREMENT": "MINUS",
    "POSTFIX_DECREMENT": "MINUS",
}
UPDATES = STEPS | {
    f"{kind}_ASSIGNMENT": kind for kind in BINARY if "THAN" not in kind and "EQUAL" not in kind
}
"""The operator of each increment, decrement and compound assignment."""


@functools.cache
def promoted(*sorts: str) -> str:
    return next((sort for sort in ("boolean", "double", "float", "long") if sort in sorts), "int")


def unary(kind: str, operand: Term) -> Term:
    return _UNARY[kind](operand.to(promoted(operand.sort)))


def binary(kind: str, left: Term, right: Term) -> Term:
    if kind in _SHIFTS:
        return left.to(promoted(left.sort)).shift(_SHIFTS[kind], right)
    sort = promoted(left.sort, right.sort)
    return _PROMOTING[kind](left.to(sort), right.to(sort))


def throws_on_zero(kind: str, left: Term, right: Term) -> bool:
    return kind in ("DIVIDE", "REMAINDER") and left.sort in WIDTHS and right.sort in WIDTHS
