"""What is known of a world that was made by writes: a read sees the last, and their order does not matter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from branchlight.solve.equivalence.unknowns import WORLD_SORT, function, not_negative
from branchlight.solve.symbolic.formula.state import default, not_null
from branchlight.solve.symbolic.terms import Term, all_of, choose


@dataclass(frozen=True)
class _Write:
    before: Term
    kind: str
    """A field, or the elements of one type of array. Writes of different kinds never meet."""
    place: Sequence[Term]
    """The object, if any, and then an element's index."""
    value: Term


@dataclass(frozen=True)
class _Allocation:
    before: Term
    kind: str
    array: Term
    items: Sequence[Term]


class Heap:
    def __init__(self, remembers: bool, count_node: Callable[[], None]) -> None:
        """Unless it `remembers`, a world is only the list of what was done, which makes smaller formulas."""
        self._remembers, self._count_node = remembers, count_node
        self._origins: dict[Term, _Write | _Allocation] = {}
        self._lengths: dict[Term, Term] = {}

    def length(self, array: Term) -> Term:
        known = self._lengths.get(array)
        return not_negative(function("length of an array", "int", array)) if known is None else known

    def read(self, world: Term, kind: str, sort: str, *place: Term) -> Term:
        seen: dict[Term, Term] = {}

        def in_(world: Term) -> Term:
            if world not in seen:
                seen[world] = look(world)
            return seen[world]

        def look(world: Term) -> Term:
            self._count_node()
            if self._remembers and world.op == "ite":
                return choose(world.args[0], in_(world.args[1]), in_(world.args[2]))
            if not (origin := self._origins.get(world)):
                return function(f"value of {kind}", sort, world, *place)
            if origin.kind != kind:
                return in_(origin.before)
            if isinstance(origin, _Write):
                meets, value = _meet(origin.place, place), origin.value
            else:
                meets, value = _meet([origin.array], place[:1]), default(sort)
                for at, item in enumerate(origin.items):
                    value = choose(place[1].eq(at), item, value)
            return value if meets.fixed and meets.value else choose(meets, value, in_(origin.before))

        return in_(world)

    def write(self, world: Term, kind: str, value: Term, *place: Term) -> Term:
        """The world after it. Writes that cannot meet are kept sorted, so that both revisions' match."""
        self._count_node()
        if isinstance(last := self._origins.get(world), _Write):
            if last.kind == kind and (meets := _meet(last.place, place)).fixed and meets.value:
                return self.write(last.before, kind, value, *place)
            indexed = last.kind == kind and place[1:] and place[1].fixed and last.place[1].fixed
            if last.kind > kind or (indexed and last.place[1].value > place[1].value):
                return self._after(replace(last, before=self.write(last.before, kind, value, *place)))
        return self._after(_Write(world, kind, place, value))

    def allocate(self, world: Term, kind: str, length: Term, items: Sequence[Term]) -> tuple[Term, Term]:
        """An array of primitives, and the world after making it."""
        array = not_null(function(f"a new array of {kind}", "int", world, length, *items))
        after = function(f"world after a new array of {kind}", WORLD_SORT, world, length, *items)
        self._lengths[array] = length
        if self._remembers:
            self._origins[after] = _Allocation(world, kind, array, items)
        return array, after

    def _after(self, write: _Write) -> Term:
        after = function(
            f"world after a write of {write.kind}", WORLD_SORT, write.before, *write.place, write.value
        )
        if self._remembers:
            self._origins[after] = write
        return after


def _meet(ours: Sequence[Term], theirs: Sequence[Term]) -> Term:
    return all_of(a.eq(b) for a, b in zip(ours, theirs, strict=True) if a is not b)
