"""Changes to just what a goal's condition reads, for a candidate with mocks.

Such a candidate has scores of values, and a condition on a mock's answer or an entity's property gives
no distance to follow. Its text names them, though.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from random import Random

from branchlight.candidate.nodes import Call, Items, Literal, Null, Stub, Value
from branchlight.candidate.tree import Place
from branchlight.candidate.types import Member
from branchlight.solve.usage import Reads
from branchlight.solve.values.properties import setter_names, with_property
from branchlight.solve.values.random_values import Values
from branchlight.solve.values.replies import with_replies

Change = Callable[[], Value | None]

_STAYS_NEAR = 0.65
"""The chance that the nearest names which lead to anything are the ones used."""


class Aim:
    def __init__(self, values: Values, vary: Callable[[Place], Value | None], rng: Random) -> None:
        self._values = values
        self._vary = vary
        self._rng = rng

    def change(self, spots: Sequence[Place], reads: Reads) -> tuple[Place, Value] | None:
        rng, groups = self._rng, []
        for names in reads.names:
            if (groups := self._options(spots, names)) and rng.random() < _STAYS_NEAR:
                break
        if not groups:
            return None
        place, make = rng.choice(rng.choice(groups))
        if reads.keys and rng.random() < 0.5:
            self._values.plant(rng.choice(reads.keys))
        with self._values.in_full(rng.random() < 0.7):
            return (place, new) if (new := make()) else None

    def _options(self, spots: Sequence[Place], names: frozenset[str]) -> list[list[tuple[Place, Change]]]:
        """Changes to what the candidate gives for these names, and ways to give what it does not."""
        values, written = self._values, _written(names)
        given: list[tuple[Place, Change]] = []
        lacking: list[tuple[Place, Change]] = []
        for place in spots:
            value, member = place.value, place.member
            if isinstance(value, Stub):
                answered = {reply.method.signature for reply in value.answers}
                lacking += (
                    (place, partial(self._answering, value, method))
                    for method in values.members.answerable(value.type, mock=value.mock)
                    if method.name in names and (method.signature not in answered or self._rng.random() < 0.3)
                )
            else:
                unset = values.properties.unset(value, names)
                lacking += ((place, partial(self._setting, value, setter)) for setter in unset)
            is_argument = len(place.route) == 2 and place.name in names
            is_property = member and (place.name if member.kind == "constructor" else member.name) in written
            if not place.injected and (is_argument or is_property):
                given.append((place, partial(self._changed, place)))
        return [group for group in (given, lacking) if group]

    def _answering(self, stub: Stub, method: Member) -> Stub:
        return with_replies(stub, self._values.replies.to(method, 1, mock=stub.mock))

    def _setting(self, value: Value, setter: Member) -> Value:
        return with_property(value, self._values.filler.setting(setter, 1))

    def _changed(self, place: Place) -> Value | None:
        roll, value = self._rng.random(), place.value
        if isinstance(value, Literal) and isinstance(value.value, bool) and roll > 0.12:
            return self._vary(place)
        if (
            roll < 0.15
            and place.nullable
            and not (isinstance(value, Null) or self._values.is_needed(place.name))
        ):
            return Null(place.slot)
        if roll < 0.35 and isinstance(value, Items | Call) and (empty := self._values.empty(place.slot)):
            return empty
        if roll < 0.6 and not isinstance(value, Null):
            return self._vary(place)
        return self._values.build(place.slot, place.name, 1)


@lru_cache(maxsize=512)
def _written(names: frozenset[str]) -> frozenset[str]:
    return names.union(*map(setter_names, names))
