"""The places in a method that a probe needs to know. As in its graph, offsets count from its start."""

from dataclasses import dataclass
from typing import Literal

from branchlight.source.text import Span


@dataclass(frozen=True, slots=True)
class StatementSite:
    span: Span
    place: Literal["block", "alone", "value", "first"]
    """`alone`: the body of an `if`, a loop or an arrow, without braces. `value`: an arrow's expression in a
    switch expression. `first`: the `this(...)` or `super(...)` that nothing may come before."""


@dataclass(frozen=True, slots=True)
class ConditionSite:
    operator: Span | None = None
    """Of a comparison."""
    matched: Span | None = None
    """The operand of an `instanceof` with a pattern."""


@dataclass(frozen=True, slots=True)
class ForEachSite:
    statement: Span
    """With its labels."""
    body: Span
    breaks: tuple[Span, ...]
    """For each `break` out of it, the label, or the empty place for one."""


@dataclass(frozen=True, slots=True)
class ArmSite:
    body: Span
    """What follows the arrow, or the empty place after the last colon."""
    guard: Span | None


@dataclass(frozen=True, slots=True)
class SwitchSite:
    span: Span
    is_expression: bool
    has_arrows: bool
    falls_through: bool
    inside: int
    """Just inside the opening brace."""
    arms: tuple[ArmSite, ...]
    """One for each branch, but for "no match"."""


@dataclass(frozen=True, slots=True)
class CatchSite:
    attempt: int
    """Just inside the `try` block."""
    inside: int


DecisionSite = ConditionSite | ForEachSite | SwitchSite | CatchSite


@dataclass(frozen=True, slots=True)
class Sites:
    entry: int | None = None
    """Where a first statement could go, if anywhere; for a field, an initialiser block."""
    statements: tuple[StatementSite, ...] = ()
    """Those that do something themselves: no block, `try`, `do` or bare declaration."""
    decisions: tuple[DecisionSite, ...] = ()
    """One for each of the method's decisions."""
