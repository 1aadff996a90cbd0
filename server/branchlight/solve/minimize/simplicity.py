"""What "simpler" means: a price for each thing that a reader has to take in.

A line of code costs about 3, and a literal about 1, so fewer calls always beat smaller numbers. Null costs
more than a plain `new Thing()` and less than a thing that takes several calls to build.
"""

import math
from typing import assert_never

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
    Same,
    Step,
    Stub,
    TempPath,
    Throw,
    Written,
)
from branchlight.candidate.tree import Node, children
from branchlight.candidate.types import Member

_STATIC_MOCK = 40
_READS_CLOCK = 8
NAMED_NUMBERS = frozenset(bound for bits in (31, 63) for bound in (2**bits - 1, -(2**bits)))
"""Those that Java writes by name."""

_LINE = 60


def price(node: Node) -> float:
    if type(node) is Literal:
        return 1 + _literal_price(node)
    total = _own_price(node)
    for child in children(node):
        total += price(child)
    return total


def _own_price(node: Node) -> float:
    match node:
        case Call():
            # A bean's mocks are no choice of the test's, so they cost next to nothing.
            return (
                2.0
                + _oddness(node.member)
                - 4 * sum(type(node.arguments[at]) is Stub for at in node.member.mocked)
            )
        case Step():
            hidden = node.member.kind == "field" and node.member.visibility != "public"
            return 3.0 + _STATIC_MOCK * node.stubbed + (4 if hidden else _oddness(node.member))
        case Items():
            return 1.5 if node.frozen or node.type.dimensions else 1.9
        case Candidate():
            return 0.0
        case Literal() | Prepared():
            return 1.0
        case Null():
            return 4.6
        case Constant():
            return 1.3
        case Stub():
            return 4.2 if node.mock else 6.0
        case Answer() | Echo() | Written() | Fixture():
            return 2.0
        case Throw() | Callback():
            return 3.0
        case Injected():
            return 0.2 * len(node.fields) - sum(map(_fixed_price, node.fields))
        case ClassLiteral():
            return 1.2
        case Same():
            return 1.5
        case TempPath():
            return 3.0 + 0.02 * len(node.name) + (node.content is not None)
        case _:
            assert_never(node)


def _fixed_price(field: Step) -> float:
    """The part of an injected field's price that no test can avoid."""
    value = field.arguments[0]
    return _own_price(field) + (_own_price(value) if isinstance(value, Stub) else 0)


def _oddness(member: Member) -> float:
    if member.name == "now" and not member.parameters:  # the test would have another input each day
        return _READS_CLOCK
    return 3 if member.deprecated or "java.io.Piped" in member.owner else 0


def _literal_price(literal: Literal) -> float:
    value = literal.value
    if isinstance(value, str):
        return _string_price(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return 0.4
        return 0.06 * (len(repr(value)) - 3) + 0.01 * math.log1p(abs(value))
    if literal.type.primitive == "char":
        return _char_price(value)
    if value in NAMED_NUMBERS:
        return 0.75
    digits = len(str(abs(value)).rstrip("0"))
    return 0.06 * digits + 0.03 * math.log1p(abs(value)) + (0.02 if value < 0 else 0)


def _string_price(text: str) -> float:
    """Past a line's worth, length matters little; and one character repeated is written in a few words."""
    head = text[:_LINE]
    odd = 0 if head.isascii() and head.isprintable() else sum(not " " <= unit <= "~" for unit in head)
    total = 0.05 * len(head) + 0.1 * odd
    if len(text) > _LINE:
        total += math.log2(len(text) / _LINE) * (0.3 if text == text[0] * len(text) else 4)
    return total


def _char_price(unit: int) -> float:
    if ord("a") <= unit <= ord("z"):
        return (unit - ord("a")) / 1000
    if ord(" ") <= unit <= ord("~"):
        return (0.03 if chr(unit).isalnum() else 0.06) + unit / 10_000
    return 0.15 + unit / 1_000_000
