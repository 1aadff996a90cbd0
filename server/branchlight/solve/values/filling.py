"""Gives an object or a map the properties and keys that the code reads."""

from collections.abc import Collection, Sequence
from random import Random

from branchlight.candidate.nodes import (
    Call,
    Literal,
    Null,
    Step,
    Value,
)
from branchlight.candidate.tree import walk
from branchlight.candidate.types import STRING, JType, Member
from branchlight.solve.usage import Lookup
from branchlight.solve.values.generics import Generics
from branchlight.solve.values.maker import Maker
from branchlight.solve.values.producers import Producer, Producers
from branchlight.solve.values.properties import setter_names, with_property
from branchlight.solve.values.recipes import is_jdk

_MOST_PROPERTIES = 16
_FILLED_BY_NESTING = (0.9, 0.6, 0.4)


class Filler:
    def __init__(self, maker: Maker, producers: Producers, generics: Generics, rng: Random) -> None:
        self._maker = maker
        self._producers = producers
        self._generics = generics
        self._rng = rng
        self._nesting = 0
        self._setters: dict[Member, Producer] = {}
        """Each with its record of how often the candidates that used it could be built."""

    def filled(self, value: Value, getters: Collection[str], depth: int, chance: float) -> Value:
        """With values for the properties that the getters read, each by that chance."""
        unset = self._maker.properties.unset(value, getters)
        is_choosy = self._maker.full and chance < 1
        for setter in unset if len(unset) <= _MOST_PROPERTIES else self._rng.sample(unset, _MOST_PROPERTIES):
            record = self._setters.setdefault(setter, Producer("member", 1, setter))
            if self._rng.random() < chance * (min(1, 3 * record.promise(0)) if is_choosy else 1):
                step = self.setting(setter, depth + 1)
                if is_choosy and any(isinstance(part, Null) for part in walk(step)):
                    continue  # it lies too deep to be built
                self._maker.used.append(record)
                value = with_property(value, step)
                keyed = [
                    each for each in self._maker.code.lookups if setter.name in setter_names(each.method)
                ]
                for lookup in keyed if len(keyed) > 1 and len(setter.parameters) == 2 else ():
                    if self._rng.random() < chance:
                        value = with_property(value, self.setting(setter, depth + 1, [lookup]))
        return value

    def in_full(self, value: Value, depth: int) -> Value:
        """Less of it the deeper it lies in other objects, and seldom by a setter that tends to throw."""
        if self._nesting >= len(_FILLED_BY_NESTING):
            return value
        chance = _FILLED_BY_NESTING[self._nesting]
        self._nesting += 1
        try:
            return self.filled(value, self._maker.code.read, depth, chance)
        finally:
            self._nesting -= 1

    def fuller_constructor(self, made: Call, getters: Collection[str]) -> Member | None:
        """In place of one without parameters: the shortest that gives all it can of what no setter does."""
        if made.member.kind != "constructor" or made.arguments or is_jdk(made.type.name):
            return None
        lacking = {
            name
            for each in getters
            if not self._maker.properties.unset(made, [each])
            for name in setter_names(each)
        }
        ways = (way.member for way in self._producers.of(made.type.name) if way.member and not way.owner)
        ranked = [
            (-given, len(way.parameters), at, way)
            for at, way in enumerate(ways)
            if way.kind == "constructor" and (given := sum(each.name in lacking for each in way.parameters))
        ]
        return self._generics.fit(min(ranked)[-1], made.type) if ranked else None

    def setting(self, setter: Member, depth: int, lookups: Sequence[Lookup] = ()) -> Step:
        """One that takes a key and a value is mostly given a key that the code looks up."""
        lookups = lookups or [
            each for each in self._maker.code.lookups if setter.name in setter_names(each.method)
        ]
        slots = [each.type for each in setter.parameters]
        return Step(setter, self._entry(slots, lookups, depth) or self._maker.arguments(setter, depth))

    def entry(self, slots: Sequence[JType], depth: int) -> tuple[Value, ...]:
        """For a map: as a rule, a key that the code looks up with a value of the kind that it expects."""
        lookups = [each for each in self._maker.code.lookups if each.method in ("get", "containsKey")]
        return self._entry(slots, lookups, depth)

    def _entry(self, slots: Sequence[JType], lookups: Sequence[Lookup], depth: int) -> tuple[Value, ...]:
        keyed = self._producers.mockito and lookups and len(slots) == 2 and slots[0] == STRING
        if not keyed or self._rng.random() < 0.2:
            return ()
        lookup = self._rng.choice(lookups)
        return Literal(STRING, lookup.key), self._maker.looked_up(lookup, slots[1], depth)
