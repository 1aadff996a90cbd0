"""The runs that reach a point of a method, and those that have jumped elsewhere.

A reference is an int, 0 for null. What never changes about an object is a function of that int, so aliases
need no special care.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from branchlight.candidate.arithmetic import SORTS, zero
from branchlight.solve.symbolic.terms import (
    FALSE,
    TRUE,
    Term,
    any_of,
    choose,
    constant,
    integer,
    unknown_function,
)
from branchlight.solve.symbolic.tree import Symbol, Unsupported

NULL = integer(0)

Name = Symbol | str
"""Of a local variable. A string names one that the source does not declare."""

JumpKind = Literal["return", "throw", "break", "continue", "yield", "endless"]


@dataclass
class State:
    guard: Term
    """Holds for every run that gets here. The guards of two states that are merged never both hold."""
    variables: dict[Name, Term]

    def copy(self) -> State:
        return State(self.guard, dict(self.variables))

    def when(self, condition: Term) -> State:
        return State(self.guard & condition, dict(self.variables))

    @property
    def is_dead(self) -> bool:
        return self.guard.fixed and not self.guard.value


@dataclass(frozen=True)
class Jump:
    kind: JumpKind
    label: str
    state: State
    value: Term = NULL


def sort_of(type_: str) -> str:
    if type_ in ("", "?"):
        raise Unsupported("holds code that does not compile")
    return type_ if type_ in SORTS else "int"


def default(type_: str) -> Term:
    return constant(sort_of(type_), zero(sort_of(type_)))


def not_null(reference: Term) -> Term:
    return choose(reference.eq(0), integer(1), reference)


def unboxed(box: Term, sort: str) -> Term:
    return unknown_function(f"unboxed {sort}", sort, box)


def is_instance(reference: Term, type_: str) -> Term:
    return ~reference.eq(0) & unknown_function(f"instance of {type_}", "boolean", reference)


def select(options: Sequence[tuple[State, Term]]) -> Term:
    """The value of whichever state a run is in."""
    live = [(state, value) for state, value in options if not state.is_dead] or options[:1]
    chosen = live[-1][1]
    for state, value in reversed(live[:-1]):
        chosen = choose(state.guard, value, chosen)
    return chosen


def merge(*states: State) -> State:
    live = [state for state in states if not state.is_dead] or states[:1]
    if len(live) == 1:
        return live[0].copy()
    # A variable that some state lacks is out of scope there, or is assigned before it is read.
    names = dict.fromkeys(name for state in live for name in state.variables)
    return State(
        any_of(state.guard for state in live),
        {name: select([(s, s.variables[name]) for s in live if name in s.variables]) for name in names},
    )


class ControlFlow:
    def __init__(self) -> None:
        self.state = State(TRUE, {})
        self.jumps: list[Jump] = []
        """The runs that have left the normal flow, and have not yet arrived."""

    def leave(self) -> State:
        """Ends the flow here, and gives the state that it had."""
        left, self.state = self.state, self.state.when(FALSE)
        return left

    def jump(self, kind: JumpKind, label: str = "", value: Term = NULL, condition: Term = TRUE) -> None:
        self.add_jump(Jump(kind, label, self.state.when(condition), value))
        self.state = self.state.when(~condition)

    def add_jump(self, jump: Jump) -> None:
        if not jump.state.is_dead:
            self.jumps.append(jump)

    def take_jumps(self, since: int, kind: JumpKind, *labels: str) -> list[Jump]:
        """Removes those that end here, among the jumps after the first `since`."""
        taken: list[Jump] = []
        later, self.jumps[since:] = self.jumps[since:], []
        for jump in later:
            (taken if jump.kind == kind and jump.label in labels else self.jumps).append(jump)
        return taken

    def join(self, since: int, kind: JumpKind, *labels: str) -> None:
        self.state = merge(self.state, *(jump.state for jump in self.take_jumps(since, kind, *labels)))

    def join_with_value(self, since: int, kind: JumpKind, type_: str) -> Term:
        options = [(jump.state, jump.value) for jump in self.take_jumps(since, kind, "")]
        return self.join_values([*options, (self.state, default(type_))])

    def join_values(self, options: Sequence[tuple[State, Term]]) -> Term:
        self.state = merge(*(state for state, _ in options))
        return select(options)
