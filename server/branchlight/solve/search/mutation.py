"""Small random changes to a candidate that keep it well typed."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from branchlight.candidate.nodes import (
    Call,
    Candidate,
    Constant,
    Injected,
    Items,
    Literal,
    Null,
    Prepared,
    Same,
    Step,
    Stub,
    TempPath,
    Value,
)
from branchlight.candidate.tree import Place, has_mocks, item_slots, places, prepare, put, without_aliases
from branchlight.candidate.types import STRING, VOID, JType
from branchlight.solve.search.aimed import Aim
from branchlight.solve.usage import Reads
from branchlight.solve.values.driving import driven
from branchlight.solve.values.generics import Generics
from branchlight.solve.values.literals import Literals
from branchlight.solve.values.properties import with_property
from branchlight.solve.values.random_values import Values
from branchlight.solve.values.recipes import is_jdk
from branchlight.solve.values.seeds import Seeds
from branchlight.solve.values.sizes import resized, with_length_in_step

_RECEIVER = (0, 0)
_MOST_STEPS = 12
_AIMED = 0.45
_LEAVES_OUT = 0.3
_CLOSERS = dict(zip("([{<\"'", ")]}>\"'", strict=True))
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Focus:
    """What is known to matter for the goal in hand."""

    seeds: Seeds
    leading: frozenset[str]
    """The names of the methods that lead to it."""
    changing: frozenset[str]
    """The names of the methods that change what it reads, and of the constants that it mentions."""
    types: tuple[JType, ...]
    """Those that its condition tests for."""
    hidden: bool
    """It may lie in an object or a lambda that a method hands out, and that must then be used."""
    reads: Reads | None = None
    """With Mockito: what its condition depends on."""
    tested_for_null: frozenset[str] = frozenset()
    """The parameters that its condition speaks of, if that is about nulls."""


def _closers(text: str) -> str:
    """For the quotes and brackets that it leaves open."""
    waiting: list[str] = []
    for unit in re.sub(r"\\.", "", text):
        if waiting[-1:] == [unit]:
            waiting.pop()
        elif unit in _CLOSERS and waiting[-1:] not in (['"'], ["'"]):
            waiting.append(_CLOSERS[unit])
    return "".join(reversed(waiting))


class Mutator:
    def __init__(self, values: Values, literals: Literals, generics: Generics, rng: Random) -> None:
        self._values = values
        self._literals = literals
        self._generics = generics
        self._rng = rng

    def mutate(self, candidate: Candidate, spots: Sequence[Place], focus: Focus) -> Candidate | None:
        rng = self._rng
        self._values.enter(candidate.act.member)
        changed = self._once(candidate, spots, focus)
        while changed and rng.random() < 0.25:
            changed = self._once(changed, places(changed), focus) or changed
        return changed

    def redirect(self, candidate: Candidate, focus: Focus) -> Candidate | None:
        """Keeps the object that the candidate has built, and calls something on it that leads to the goal."""
        act = candidate.act
        if self._values.lacks_injection(act):
            return None
        if (
            act.member.kind == "constructor"
            or act.receiver is None
            or (focus.hidden and self._rng.random() < 0.6)
        ):
            receiver: Value = Call(act.type, act.member, act.receiver, without_aliases(act))
        elif self._rng.random() < (0.08 if has_mocks(act.receiver) else 0.6):
            receiver = prepare(act.receiver, (Step(act.member, without_aliases(act)),))
        else:
            receiver = act.receiver
        methods = [
            member for member in self._values.members.methods(receiver.type) if member.kind == "method"
        ]
        if is_jdk(receiver.type.name) and has_mocks(receiver):  # to change a service's result tests nothing
            methods = [member for member in methods if not member.parameters and member.type != VOID]
        if self._rng.random() < 0.9:
            methods = [member for member in methods if member.name in focus.leading] or methods
        member = self._generics.fit(self._rng.choice(methods)) if methods else None
        if not member:
            return None
        self._values.enter(member)
        act = Call(member.type, member, receiver, self._values.arguments(member))
        return Candidate(driven(act, self._values, self._generics), candidate.setup)

    def with_inputs_of(self, model: Candidate, candidate: Candidate) -> Candidate:
        """The same final call, on the model's receiver and arguments as far as they fit."""
        given = [each for each in (model.act.receiver, *without_aliases(model.act)) if each]
        for place in places(candidate):
            if len(place.route) == 2 and place.route[0] == 0 and not place.injected:
                fitting = (
                    each
                    for each in given
                    if (each.type == place.slot or self._generics.fits(each.type, place.slot))
                    and (place.nullable or not isinstance(each, Null))
                )
                if value := next(fitting, None):
                    given.remove(value)
                    candidate = put(candidate, place.route, value)
        return candidate

    def without_nulls(self, candidate: Candidate, spots: Sequence[Place]) -> Candidate | None:
        nulls = [place for place in spots if isinstance(place.value, Null)]
        place = self._rng.choice(nulls) if nulls else None
        new = self._values.build(place.slot, place.name, 2) if place else None
        return put(candidate, place.route, new) if place and new else None

    def with_text_closed(self, candidate: Candidate, spots: Sequence[Place]) -> Candidate | None:
        """A parser that has read the interesting part throws because the rest is missing."""
        literals = [(place, place.value) for place in spots if isinstance(place.value, Literal)]
        texts = [(place, each.value) for place, each in literals if isinstance(each.value, str)]
        if not texts:
            return None
        place, text = self._rng.choice(texts)
        given = [chr(int(each.value)) for _, each in literals if each.type.primitive == "char"]
        ends = [*given, _closers(text), self._rng.choice("a1") + _closers(text), self._rng.choice(";>\n")]
        return put(candidate, place.route, Literal(place.value.type, text + self._rng.choice(ends)))

    def _once(self, candidate: Candidate, spots: Sequence[Place], focus: Focus) -> Candidate | None:
        rng, act = self._rng, candidate.act
        if len(focus.tested_for_null) > 1 and rng.random() < _LEAVES_OUT:
            return self._with_some_left_out(candidate, spots, focus.tested_for_null)
        if focus.reads and rng.random() < _AIMED:
            aim = Aim(self._values, lambda place: self._change(candidate, place, spots), rng)
            if change := aim.change(spots, focus.reads):
                return put(candidate, change[0].route, change[1])
        roll = rng.random()
        if roll < 0.08 or not spots:
            return self.redirect(candidate, focus)
        # An object that works through collaborators keeps little state of its own, as a rule.
        if (
            act.receiver
            and act.member.kind == "method"
            and not (any(p.injected for p in spots) and rng.random() < 0.8)
        ):
            if roll < 0.11:
                return put(
                    candidate, _RECEIVER, prepare(act.receiver, (Step(act.member, without_aliases(act)),))
                )
            if roll < (0.27 if focus.changing else 0.17):
                new = self._with_step(act.receiver, spots)
                return put(candidate, _RECEIVER, new) if new else None
        if focus.types and rng.random() < 0.4:
            place = rng.choice(spots)
            new = self._values.build_as(rng.choice(focus.types), place.slot, place.name, 0)
            if new and not place.injected:
                return put(candidate, place.route, new)
        place = self._choose(spots)
        new = self._change(candidate, place, spots)
        return self.replace(candidate, place, new, spots) if new else None

    def _with_some_left_out(
        self, candidate: Candidate, spots: Sequence[Place], names: Collection[str]
    ) -> Candidate:
        """A check of how many arguments are given does not move until several are null at once."""
        for place in spots:
            optional = (
                len(place.route) == 2 and place.route[0] == 0 and place.nullable and place.name in names
            )
            if optional and self._rng.random() < 0.7:
                candidate = put(candidate, place.route, Null(place.slot))
        return candidate

    def replace(self, candidate: Candidate, place: Place, new: Value, spots: Sequence[Place]) -> Candidate:
        """Puts the value in, and usually keeps a length that was passed beside it in step."""
        changed = put(candidate, place.route, new)
        return with_length_in_step(changed, place, new, spots) if self._rng.random() < 0.8 else changed

    def _choose(self, spots: Sequence[Place]) -> Place:
        """Leans to strings, which have the most to vary, and to the arguments of the final call."""
        rng = self._rng
        for _ in range(3):
            place = rng.choice(spots)
            text = isinstance(place.value, Literal) and isinstance(place.value.value, str)
            if place.injected and not self._is_in_play(place):
                continue
            if text or len(place.route) == 2 or rng.random() < 0.4:
                break
        return place

    def _is_in_play(self, place: Place) -> bool:
        """A service has many collaborators, and one of its methods uses few."""
        methods = self._values.members.stubbable(place.value.type, mock=True)
        return any(method.name in self._values.code.selected for method in methods)

    def _change(self, candidate: Candidate, place: Place, spots: Sequence[Place]) -> Value | None:
        rng, value = self._rng, place.value
        roll = rng.random()
        if isinstance(value, Stub) and (place.injected or roll > 0.35):
            return self._values.replies.varied(value)
        if roll < 0.035 and place.nullable and not self._values.is_needed(place.name):
            return Null(place.slot)
        if roll < 0.12 and (twin := self._twin(candidate, place, spots)):
            return twin
        if roll < 0.2 and (quoting := self._quote(value, spots)):
            return quoting
        if roll < (0.85 if value.type != place.slot else 1.0) and isinstance(value, Literal):
            return self._literals.vary(value, place.name)
        if roll < 0.85 and isinstance(value, Items):
            return self._change_items(value, place.name)
        if roll < 0.6 and isinstance(value, TempPath) and value.content is not None:
            return TempPath(value.type, value.name, self._literals.string(place.name))
        if roll < 0.3 and isinstance(value, Prepared):
            at = rng.randrange(len(value.steps))
            again = value.steps[at : at + 1] * (0 if rng.random() < 0.6 else rng.randint(2, 3))
            return prepare(value.value, (*value.steps[:at], *again, *value.steps[at + 1 :])[:_MOST_STEPS])
        if roll < 0.4 and (unset := self._values.properties.unset(value, self._values.code.read)):
            setter = rng.choice([each for each in unset if each.name in self._values.preferred] or unset)
            return with_property(value, self._values.filler.setting(setter, 1))
        if (
            roll < 0.6
            and isinstance(value, Call | Prepared | Constant)
            and (new := self._with_step(value, spots))
        ):
            return new
        onward = roll < 0.7 and isinstance(value, Call | Prepared) and not place.slot.dimensions
        if onward and (new := self._values.neighbour(value, place.slot)):
            return new
        return self._values.build(place.slot, place.name, min(len(place.route) - 2, 2))

    def _twin(self, candidate: Candidate, place: Place, spots: Sequence[Place]) -> Value | None:
        """A value from elsewhere in the candidate: code so often compares one input with another."""
        rng = self._rng
        for _ in range(4):
            other = rng.choice(spots)
            if other is place or isinstance(other.value, Same | Null):
                continue
            if other.value.type == place.slot or self._generics.fits(other.value.type, place.slot):
                both_passed = (
                    len(place.route) == len(other.route) == 2 and place.route[0] == other.route[0] == 0
                )
                same = both_passed and other.route < place.route and not isinstance(other.value, Literal)
                if same and rng.random() < 0.5 and self._generics.fits(other.slot, place.slot):
                    return Same(other.slot, other.route[1] - (candidate.act.receiver is not None))
                return other.value
        return None

    def _word(self, spots: Sequence[Place]) -> str | None:
        """A word out of one of the candidate's strings."""
        texts = [
            text for p in spots if isinstance(p.value, Literal) and isinstance(text := p.value.value, str)
        ]
        words = _WORD.findall(self._rng.choice(texts)[:200]) if texts else []
        return self._rng.choice(words) if words else None

    def _quote(self, value: Value, spots: Sequence[Place]) -> Value | None:
        """The string with one of its words replaced by a word that another input holds."""
        if not isinstance(value, Literal) or not isinstance(text := value.value, str):
            return None
        words = list(_WORD.finditer(text[:200]))
        start, end = self._rng.choice(words).span() if words else (len(text), len(text))
        word = self._word(spots)
        return Literal(STRING, text[:start] + word + text[end:]) if word else None

    def _change_items(self, value: Items, name: str) -> Value | None:
        rng, items = self._rng, value.items
        slots = item_slots(value.type)
        width = len(slots)
        at = rng.randint(0, len(items) // width) * width
        roll = rng.random()
        if roll < 0.5 or not items:
            added = self._values.filler.entry(slots, 1) or tuple(
                self._values.make(slot, name, 1) for slot in slots
            )
            return Items(value.type, items[:at] + added + items[at:])
        if roll < 0.75:
            at = min(at, len(items) - width)
            return Items(value.type, items[:at] + items[at + width :])
        if roll < 0.92:
            return Items(value.type, items + items[at:])
        return resized(value, rng.choice((4, 5, 8, 9, 16, 17, 33)))

    def _with_step(self, value: Value, spots: Sequence[Place]) -> Value | None:
        rng = self._rng
        if not isinstance(value, Call | Injected | Prepared | Constant) or not (
            step := self._values.step(value.type, 1)
        ):
            return None
        if isinstance(value, Constant):  # shared with every other test, so only a changed copy will do
            copies = step.member.type == value.type and step.member.name.startswith("with")
            return Call(value.type, step.member, value, step.arguments) if copies else None
        if rng.random() < 0.4:
            step = self._echo(step, spots)
        if not isinstance(value, Prepared):
            return self._values.after(value, step)
        at = len(value.steps) if rng.random() < 0.6 else rng.randint(0, len(value.steps))
        return Prepared(value.value, (*value.steps[:at], step, *value.steps[at:])[-_MOST_STEPS:])

    def _echo(self, step: Step, spots: Sequence[Place]) -> Step:
        """Passes on a value that is already in use, so that what is put in is what is later asked for."""
        arguments = list(step.arguments)
        for index, parameter in enumerate(step.member.parameters):
            alike = [p.value for p in spots if p.slot == parameter.type and not isinstance(p.value, Same)]
            if parameter.type == STRING and self._rng.random() < 0.4 and (word := self._word(spots)):
                arguments[index] = Literal(STRING, word)
            elif alike and self._rng.random() < 0.7:
                arguments[index] = self._rng.choice(alike)
        return Step(step.member, tuple(arguments))
