"""Follows only those runs of a method that start with given outcomes, so its loops are unrolled.

What the method stores in fields and arrays is remembered, until code that is not followed has had a turn.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, takewhile

from branchlight.solve.symbolic.formula.state import NULL, State, default, sort_of
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.facts import Fact
from branchlight.solve.symbolic.proof.flow import Flow
from branchlight.solve.symbolic.proof.members import Scope
from branchlight.solve.symbolic.terms import (
    FALSE,
    Term,
    all_of,
    any_of,
    choose,
    integer,
    unknown_function,
)
from branchlight.solve.symbolic.tree import Node, Symbol

_PLACE = "place on the path"
"""A variable of our own: how many of the path's outcomes a run has taken."""


@dataclass
class Arrival:
    """The runs that take the path up to and including one of its outcomes."""

    guard: Term = FALSE
    site: Node | None = None
    facts: set[Fact] = field(default_factory=set)
    """Those made since the outcome before."""


@dataclass(frozen=True, eq=False)
class _Cell:
    """A field of an object, or an item of an array. Without the index, all its items."""

    name: str
    sort: str
    keys: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class _Write:
    guard: Term
    cell: _Cell | None = None
    """None: anything may have been written anywhere."""
    value: Term = FALSE


class PathFlow(Flow):
    def __init__(
        self,
        program: Program,
        class_: str,
        path: Sequence[str],
        measured: frozenset[str],
        *,
        initialising: bool,
    ) -> None:
        super().__init__(program, class_, initialising=initialising)
        self.path = path
        self.arrivals = [Arrival() for _ in path]
        self.state.variables[_PLACE] = integer(0)
        self._measured = measured
        self._counted: set[Fact] = set()
        self._writes: list[_Write] = []
        self._blind = False
        """Other code has run, or other threads' writes have come into view, at a moment that is not known."""

    def receive(self, parameter: Symbol) -> None:
        super().receive(parameter)
        if parameter.type.endswith("]"):  # so it is none of the arrays that are made later
            self.assume(self.state.variables[parameter] >= 0)

    def reach(self, goal: str | None, state: State, site: Node) -> None:
        """Keeps the runs for which this is the path's next outcome."""
        if goal not in self._measured or len(self.scopes) > 1 or state.is_dead:
            return
        at = state.variables[_PLACE]
        possible = range(at.value, min(at.value + 1, len(self.path))) if at.fixed else range(len(self.path))
        places = [place for place in possible if self.path[place] == goal]
        if places:
            recent = set(takewhile(lambda fact: fact not in self._counted, reversed(self.facts.values())))
            self._counted |= recent
            for place in places:
                arrival = self.arrivals[place]
                arrival.guard, arrival.site = arrival.guard | state.guard & at.eq(place), site
                arrival.facts |= recent
        state.guard = state.guard & any_of(at.eq(place) for place in places)
        state.variables[_PLACE] = integer(places[0] + 1) if len(places) == 1 else at + 1

    def forget(self, *code: Node | None) -> None:
        super().forget(*code)
        within = (
            branch.key
            for root in code
            if root
            for n in root.walk()
            if n.decision
            for branch in n.decision.branches
        )
        if _PLACE in self.state.variables and not self._measured.isdisjoint(within):
            self._lose_count()

    def all_rounds(self, loop: Node, labels: tuple[str, ...]) -> None:
        if len(self.scopes) > 1:
            super().all_rounds(loop, labels)
            return
        items = NULL
        if source := loop.get("expression"):
            self.dereference(items := self.value(source), source)
        for index in count():
            before = self.state.variables[_PLACE]
            self.one_round(loop, labels, partial(self._take_item, loop, items, index))
            after = self.state.variables[_PLACE]
            if self.state.is_dead or not (before.fixed and after.fixed and after.value > before.value):
                break
        if not self.state.is_dead:  # the path does not say how many rounds there are
            self._lose_count()
            self.any_round(loop, labels)

    def execute(self, node: Node, labels: tuple[str, ...] = ()) -> None:
        if not self.state.is_dead:
            self._blind |= node.kind == "SYNCHRONIZED" or bool(node.all("resources"))
            super().execute(node, labels)

    def call_unknown_code(self) -> None:
        super().call_unknown_code()
        self._disturb()

    def inline(self, method: Node, scope: Scope, arguments: list[Term]) -> Term:
        if "synchronized" in method.symbol.modifiers or scope.class_ != self.scopes[0].class_:
            self._disturb()
        return super().inline(method, scope, arguments)

    def read_field(self, node: Node, holder: Term | None) -> Term:
        if node.symbol.kind == "ENUM_CONSTANT":
            self._disturb()
        return super().read_field(node, holder)

    def _field(self, symbol: Symbol, holder: Term, node: Node) -> Term:
        cell = self._use_field(symbol, holder, node.type)
        return self._load(cell) if cell else super()._field(symbol, holder, node)

    def write_field(self, node: Node, holder: Term | None, value: Term) -> None:
        if cell := self._use_field(node.symbol, NULL if holder is None else holder, node.type):
            self._store(cell, value)

    def _use_field(self, symbol: Symbol, holder: Term, type_: str) -> _Cell | None:
        """Its cell, if what is stored there is remembered."""
        # Naming another class's static field may initialise that class.
        if "volatile" in symbol.modifiers or (symbol.static and symbol.owner != self.scopes[0].class_):
            self._disturb()
        if symbol.modifiers & {"final", "volatile"}:
            return None
        return _Cell(f"field {symbol.identity}", sort_of(type_), (holder,))

    def read_item(self, type_: str, array: Term, index: Term) -> Term:
        return self._load(_items(type_, array, index))

    def write_item(self, type_: str, array: Term, index: Term, value: Term) -> None:
        self._store(_items(type_, array, index), value)

    def new_array(self, type_: str, lengths: list[Term], items: list[Term]) -> Term:
        if len(lengths) > 1:
            return super().new_array(type_, lengths, items)
        element, made = type_.removesuffix("[]"), self.named_object(f"array {len(self._writes)}")
        self.assume(self.array_length(made).eq(lengths[0] if lengths else len(items)))
        self._store(_items(element, made), default(element))
        for index, item in enumerate(items):
            self.write_item(element, made, integer(index), item)
        return made

    def _take_item(self, loop: Node, items: Term, index: int) -> None:
        if (type_ := loop["expression"].type).endswith("[]"):
            more = self.array_length(items) > index
            self.next_item(loop, more, self.read_item(type_.removesuffix("[]"), items, integer(index)))
        else:
            self.call_unknown_code()
            self.next_item(loop)

    def _store(self, cell: _Cell, value: Term) -> None:
        self._writes.append(_Write(self.state.guard, cell, value))

    def _load(self, cell: _Cell) -> Term:
        if self._blind:
            return self.fresh(cell.sort)
        value = unknown_function(cell.name, cell.sort, *cell.keys)
        for number, write in enumerate(self._writes):
            if not write.cell:
                value = choose(
                    write.guard, unknown_function(f"{cell.name} {number}", cell.sort, *cell.keys), value
                )
            elif (write.cell.name, write.cell.sort) == (cell.name, cell.sort):
                same = all_of(a.eq(b) for a, b in zip(write.cell.keys, cell.keys, strict=False))
                value = choose(write.guard & same, write.value, value)
        return value

    def _disturb(self) -> None:
        if not self.state.is_dead:
            self._writes.append(_Write(self.state.guard))

    def _lose_count(self) -> None:
        before, self.state.variables[_PLACE] = self.state.variables[_PLACE], self.fresh("int")
        self.assume(self.state.variables[_PLACE] >= before)


def _items(element: str, *keys: Term) -> _Cell:
    return _Cell("item", sort_of(element), keys)
