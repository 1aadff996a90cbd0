"""Making a random value of any type, the way that a person would build it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from random import Random

from branchlight.candidate.nodes import (
    BYTES,
    Call,
    Constant,
    Injected,
    Items,
    Literal,
    Null,
    Step,
    Stub,
    TempPath,
    Value,
)
from branchlight.candidate.tree import children, item_slots, prepare
from branchlight.candidate.types import BOXES, OBJECT, STRING, JType, Member
from branchlight.jvm.javac.catalog import Catalog
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.usage import Code, Lookup, Usage
from branchlight.solve.values.filling import Filler
from branchlight.solve.values.generics import INTEGER, Generics
from branchlight.solve.values.literals import Literals
from branchlight.solve.values.members import Members
from branchlight.solve.values.producers import Producer, Producers, generic_type, pick
from branchlight.solve.values.properties import Properties
from branchlight.solve.values.recipes import RECIPES, is_jdk, jdk
from branchlight.solve.values.recipes.model import Sample
from branchlight.solve.values.reflection import CLASS, Reflection
from branchlight.solve.values.replies import Replies
from branchlight.solve.values.round_trip import RoundTrip
from branchlight.solve.values.sizes import common_side, fit_to_size, grid, holds_numbers, size_of

_DEEPEST = 5
_POOL_SIZE = 24
_HOLDS_NOTHING = frozenset({"empty", "error", "failedFuture"})
_VOID = JType("java.lang.Void")
_LIST, _SET, _MAP = "java.util.List", "java.util.Set", "java.util.Map"
_CONTAINERS = {
    _LIST: (_LIST,),
    _SET: (_SET,),
    _MAP: (_MAP,),
    "java.util.Collection": (_LIST, _LIST, _SET),
    "java.lang.Iterable": (_LIST, _LIST, _LIST, _SET),
}
_BOXES = [JType(box) for box in BOXES.values()]
_COMMON_OBJECTS = [
    *[STRING] * 6,
    *[INTEGER] * 4,
    *_BOXES,
    OBJECT,
    JType(_LIST, (STRING,)),
    JType(_MAP, (STRING, INTEGER)),
    STRING.array,
    *(JType(primitive).array for primitive in ("int", "byte")),
]
_RARER_OBJECTS = [JType("java.math.BigDecimal"), JType("java.lang.StringBuilder")]
"""For a slot narrower than Object, where code tells a Number or a CharSequence from the usual one."""
# Too wide to look for subtypes of: any plain value will do.
_WIDE = frozenset(
    {
        OBJECT.name,
        "java.io.Serializable",
        "java.lang.Comparable",
        "java.lang.Number",
        "java.lang.CharSequence",
    }
)


class Values:
    def __init__(
        self,
        catalog: Catalog,
        package: str,
        producers: Producers,
        generics: Generics,
        literals: Literals,
        mentioned: Sequence[JType],
        known: Sequence[str],
        called_names: Collection[str],
        usage: Usage,
        round_trip: RoundTrip,
        rng: Random,
    ) -> None:
        self._catalog = catalog
        self._package = package
        self._producers = producers
        self._generics = generics
        self._literals = literals
        self._mentioned = [type_ for type_ in mentioned if catalog.accessible(type_, package)]
        self._reflection = Reflection(catalog, package, producers, generics, self._mentioned, rng)
        self._round_trip = round_trip
        self._may_write = True
        self.members = Members(catalog, package, producers, called_names)
        self.properties = Properties(self.members, generics)
        self.known_types = {re.split(r"[.$]", name)[-1]: JType(name) for name in known}
        self.replies = Replies(self, catalog, generics, self.known_types, rng)
        self._usage = usage
        self.code = Code("")
        """What the call in hand runs."""
        self.full = False
        self.filler = Filler(self, producers, generics, rng)
        self._rng = rng
        self._pool: dict[JType, list[Value]] = {}
        self._plainest: dict[JType, list[Value]] = {}
        self._stand_ins: dict[tuple[JType, bool], list[JType]] = {}
        self.preferred: frozenset[str] = frozenset()
        """The names of the methods and constants most likely to bring about the goal in hand."""
        self.used: list[Producer] = []
        """The producers drawn on since this was last cleared, to be credited or blamed for the run."""

    def enter(self, member: Member) -> None:
        """The values made from now on are for a call of this member."""
        self.code = self._usage.reached_from(member)
        parses = self._producers.mockito and self.code.parsed and self._rng.random() < 0.4
        keys = self.code.parsed if parses else self.code.keys
        plants = self._producers.mockito and self._rng.random() < (0.4 if keys else 0.15)
        # Any key makes most strings equal, as a lookup by another value's name needs.
        self._literals.key = self._rng.choice(keys or ("abc",)) if plants else None

    def plant(self, key: str) -> None:
        """Most strings are this one, until the next call is entered."""
        self._literals.key = key

    @contextmanager
    def in_full(self, wanted: bool = True) -> Iterator[None]:
        """With Mockito, the values made meanwhile suit a happy path: all that the code reads is there."""
        before, self.full = self.full, wanted and self._producers.mockito
        try:
            yield
        finally:
            self.full = before

    def empty(self, slot: JType) -> Value | None:
        """A collection, an Optional or a publisher that holds nothing."""
        if slot.name in _CONTAINERS and not slot.dimensions:
            return Items(JType(_CONTAINERS[slot.name][0], self._generics.concrete(slot).arguments), ())
        ways = self._producers.of(slot.name) if slot.name in RECIPES and not slot.dimensions else ()
        return next((self.produce(p, slot) for p in ways if p.member and p.member.name == "empty"), None)

    def leave(self) -> None:
        """The values made from now on are for no call in particular, and so hold no more than they must."""
        self.code, self.preferred, self._literals.key = Code(""), frozenset(), None

    def make(self, slot: JType, name: str = "", depth: int = 0) -> Value:
        """Now and then null, which is also what is left when nothing can be built."""
        chance = 0.04 if depth == 0 else 0.015
        if not (slot.is_primitive or self.full or self.is_needed(name)) and self._rng.random() < chance:
            return Null(slot)
        return self.build(slot, name, depth) or Null(slot)

    def is_needed(self, name: str) -> bool:
        """Whether a null for that parameter could only give a crash of which no test is made."""
        return self._producers.mockito and name in self.code.trusted

    def build(self, slot: JType, name: str = "", depth: int = 0) -> Value | None:
        rng = self._rng
        if slot.primitive or slot == STRING:
            return self._literals.fresh(slot, name)
        if (named := self.members.constants_named(slot, self.preferred)) and rng.random() < 0.6:
            return Constant(slot, rng.choice(named))
        proven = self._pool.get(slot)
        if proven and rng.random() < (0.15 if self.full else 0.25 + 0.15 * depth):
            return rng.choice(proven)
        if depth > _DEEPEST:
            return None
        if slot.dimensions:
            return self._array(slot, name, depth)
        narrower = self._mentioned and slot.name not in _WIDE and rng.random() < 0.3
        if narrower and (value := self.build_as(rng.choice(self._mentioned), slot, name, depth + 1)):
            return value
        if slot.name in _CONTAINERS:
            concrete = self._generics.concrete(slot)
            return self._items(JType(rng.choice(_CONTAINERS[slot.name]), concrete.arguments), name, depth)
        if slot.name in _WIDE:
            return self._anything(slot, name, depth)
        if (reflected := self._reflection.build(slot)) or slot.name == CLASS:
            return reflected
        if slot.name in ("java.io.File", "java.nio.file.Path"):
            file = rng.choice(("", "data.txt", "data.txt", "missing/data.txt"))
            written = file == "data.txt" and rng.random() < 0.7
            return TempPath(slot, file, self._literals.string(name) if written else None)
        return self._object(slot, name, depth) or (rng.choice(proven) if proven else None)

    def build_as(self, wanted: JType, slot: JType, name: str, depth: int) -> Value | None:
        """A value of a class that the code tests for, if that class is narrower than the slot."""
        if slot.name == CLASS and not slot.dimensions:
            return self._reflection.literal_for(wanted, slot)
        info = None if wanted.dimensions else self._catalog.describe(wanted.name)
        if wanted.name == slot.name or slot.primitive or not self._catalog.accessible(wanted, self._package):
            return None
        if info:
            actual = self._generics.subtype_for(generic_type(info), slot)
        else:
            actual = wanted if self._generics.fits(wanted, slot) else None
        return self.build(actual, name, depth) if actual else None

    def lacks_injection(self, made: Call) -> bool:
        """Whether it is a bare constructor of a class whose fields a container then fills."""
        built = made.member.kind == "constructor" and self._producers.mockito
        return built and any(mock for way in self._producers.of(made.type.name) for _, mock in way.injected)

    def remember(self, slot: JType, value: Value) -> None:
        """Keeps a value that was built without an error, to be used again."""
        if isinstance(value, Call) and self.lacks_injection(value):
            return
        proven = self._pool.setdefault(slot, [])
        if len(proven) < _POOL_SIZE:
            proven.append(value)
        else:
            proven[self._rng.randrange(_POOL_SIZE)] = value

    def plainest(self, slot: JType) -> list[Value]:
        """The simplest few values known to fit: an empty container, a bare constructor, a remembered one."""
        if slot not in self._plainest:
            found = list(self._pool.get(slot, ()))
            if slot.dimensions:
                found.append(Items(slot, ()))
            elif slot.name in _CONTAINERS:
                found += filter(None, [self.empty(slot)])
            elif slot.name not in _WIDE and not slot.primitive and slot != STRING:
                bare = [
                    p for p in self._producers.of(slot.name) if p.member and not p.needs and p.weight >= 1
                ]
                bare.sort(key=lambda producer: len(producer.member.parameters if producer.member else ()))
                found += filter(None, (self.produce(producer, slot) for producer in bare[:2]))
            self._plainest[slot] = sorted(dict.fromkeys(found), key=price)[:2]
        return self._plainest[slot]

    def arguments(self, member: Member, depth: int = 0, context: str = "") -> tuple[Value, ...]:
        if member.kind == "field":
            return (self.make(member.type, member.name, depth),)
        made: list[Value] = []
        size = None
        side = common_side(member.parameters, self._rng)
        for parameter in member.parameters:
            value: Value | None = None
            if side and holds_numbers(parameter.type):
                value = grid(parameter.type, [side] * parameter.type.dimensions, self._literals, self._rng)
            if size is not None and parameter.type.name == "int" and not parameter.type.dimensions:
                value = fit_to_size(parameter, size, self._rng)
            value = value or self.make(parameter.type, parameter.name or context, depth)
            size = size if (own := size_of(value)) is None else own
            made.append(value)
        return tuple(made)

    def produce(self, producer: Producer, slot: JType | None, name: str = "", depth: int = 0) -> Value | None:
        assert producer.member
        member, receiver_type = self._generics.fit_on(producer.member, slot, producer.owner)
        if not member:
            return None
        if member.kind == "field":
            return Constant(member.type, member)
        context = f"{name} {member.owner.rpartition('.')[2]}" if is_jdk(member.owner) else name
        receiver = None
        if receiver_type and not (receiver := self.build(receiver_type, context, depth + 1)):
            return None
        if slot and isinstance(receiver, Stub):  # it would give back only what it was told to
            return None
        if member.mocked:
            arguments: tuple[Value, ...] = tuple(
                self._dependency(p.type, p.name, depth + 1, mock=at in member.mocked)
                for at, p in enumerate(member.parameters)
            )
        elif producer.samples:
            sample, key = self._rng.choice(producer.samples), self._literals.key
            takes_key = key and member.varargs and len(sample) >= len(member.parameters)
            arguments = _from_sample(member, (*sample[:-1], key) if key and takes_key else sample)
        else:
            arguments = self.arguments(member, depth + 1, context)
        made = Call(member.type, member, receiver, arguments)
        fields = []
        for field, mock in producer.injected:
            slot = field.parameters[0].type if field.parameters else field.type
            fields.append(Step(field, (self._dependency(slot, field.name, depth + 1, mock=mock),)))
        return Injected(made, tuple(fields)) if fields else made

    def _dependency(self, slot: JType, name: str, depth: int, *, mock: bool) -> Value:
        if mock:
            return self.replies.stub(self._generics.concrete(slot), depth, mock=True)
        return self.build(slot, name, depth) or Null(slot)

    def looked_up(self, lookup: Lookup, slot: JType, depth: int) -> Value:
        kind = self.known_types.get(lookup.kind)
        value = self.build_as(kind, slot, lookup.key, depth + 1) if kind else None
        return value or self.make(slot, lookup.key, depth + 1)

    def step(self, type_: JType, depth: int) -> Step | None:
        actions = self.members.actions(type_)
        if self._rng.random() < 0.6:
            actions = self.members.actions_named(type_, self.preferred) or actions
        member = self._generics.fit(self._rng.choice(actions)) if actions else None
        return Step(member, self.arguments(member, depth)) if member else None

    def after(self, value: Value, step: Step) -> Value:
        """The value once the step is taken. A fluent call is chained, since it may give a changed copy."""
        if step.member.kind == "method" and step.member.type == value.type and self._rng.random() < 0.8:
            return Call(value.type, step.member, value, step.arguments)
        return prepare(value, (step,))

    def neighbour(self, value: Value, slot: JType) -> Value | None:
        """What the value itself gives for the slot: a node's child, a builder's product."""
        ways = [
            producer
            for producer in self._producers.of(slot.name)
            if producer.member
            and producer.member.kind == "method"
            and producer.owner
            and not producer.owner.arguments
            and self._generics.fits(value.type, producer.owner)
        ]
        way = pick(ways, 0, self._rng) if ways else None
        member = self._generics.fit(way.member, slot) if way and way.member else None
        return Call(member.type, member, value, self.arguments(member, 1)) if member else None

    def _object(self, slot: JType, name: str, depth: int) -> Value | None:
        producers = self._producers.of(slot.name)
        if self.full and slot.arguments != (_VOID,) and self._rng.random() < 0.9:
            producers = list(filter(_is_direct, producers)) or producers
        for _ in range(3 if producers else 0):
            producer = pick(producers, depth, self._rng)
            value = self._through(producer, slot, name, depth)
            if value is None or _wraps_null(value):
                producer.tried += 1
                continue
            self.used.append(producer)
            if self.full and self._rng.random() < 0.9:
                return self.filler.in_full(value, depth) if depth < _DEEPEST else value
            fills = producer.kind == "builder" or (self._producers.mockito and self._rng.random() < 0.6)
            if fills and depth < _DEEPEST:
                value = self.filler.filled(value, self.code.read, depth, chance=0.75)
            chance = 0.45 if depth == 0 else 0.2 if depth == 1 else 0.08
            if self.members.actions_named(value.type, self.preferred):
                chance = 0.5
            while isinstance(value, Call | Injected) and self._rng.random() < chance:
                if not (step := self.step(value.type, depth + 1)):
                    break
                value = self.after(value, step)
            return value
        return None

    def _through(self, producer: Producer, slot: JType, name: str, depth: int) -> Value | None:
        if producer.kind == "member":
            return self.produce(producer, slot, name, depth)
        if producer.member and producer.finish:
            builder = Call(producer.member.type, producer.member, None, ())
            return Call(producer.finish.type, producer.finish, builder, ())
        if producer.kind == "subtype":
            assert producer.owner
            subtype = self._generics.subtype_for(producer.owner, slot)
            value = self._object(subtype, name, depth + (self._rng.random() < 0.5)) if subtype else None
            # A mock of the type that is asked for says more than one of whichever subtype.
            needless = isinstance(value, Stub) and value.mock
            return (
                None if needless and any(p.kind == "stub" for p in self._producers.of(slot.name)) else value
            )
        info = self._catalog.describe(slot.name)
        assert info
        return self.replies.stub(self._generics.concrete(slot), depth, mock=self._producers.mocks(info))

    def _length(self, depth: int) -> int:
        if self.full:
            return self._rng.choice((1, 1, 1, 2)) if depth < _DEEPEST else 0
        return self._rng.choice((0, 1, 1, 2, 2, 3, 4) if depth < 2 else (0, 1, 1, 2))

    def _items(self, type_: JType, name: str, depth: int) -> Items:
        slots = item_slots(type_)
        items: list[Value] = []
        for _ in range(self._length(depth)):
            items += self.filler.entry(slots, depth) or [self.make(slot, name, depth + 1) for slot in slots]
        return Items(type_, tuple(items))

    def _array(self, slot: JType, name: str, depth: int) -> Value | None:
        rng, element = self._rng, slot.element
        if not self._catalog.accessible(JType(slot.name), self._package):
            return None
        if slot == BYTES and self._round_trip.writers and self._may_write and rng.random() < 0.5:
            self._may_write = False  # what is written needs no writer of its own
            try:
                return self._round_trip.written(self)
            finally:
                self._may_write = True
        if element.erased_name in ("byte", "char") and rng.random() < 0.6:
            return self._of_text(slot, Literal(STRING, self._literals.string(name)))
        if element.is_primitive and rng.random() < 0.12:
            zero = Literal(element, {"boolean": False, "float": 0.0, "double": 0.0}.get(element.name, 0))
            return Items(slot, (zero,) * rng.choice((4, 8, 16, 32)))
        if slot.dimensions > 1 and JType(slot.name).is_primitive and rng.random() < 0.85:
            side = rng.randint(1, 3)
            sides = [side if rng.random() < 0.6 else rng.randint(1, 3) for _ in range(slot.dimensions - 1)]
            return grid(slot, [side, *sides], self._literals, rng)
        return self._items(slot, name, depth)

    def _of_text(self, slot: JType, text: Literal) -> Value | None:
        bytes_ = slot.name == "byte"
        member = self._producers.resolve(jdk.BYTES_OF_TEXT if bytes_ else jdk.CHARS_OF_TEXT)
        charset = self._producers.resolve(jdk.LATIN_1 if self._rng.random() < 0.6 else jdk.UTF_8)
        assert member and charset
        return Call(slot, member, text, (Constant(charset.type, charset),) if bytes_ else ())

    def _anything(self, slot: JType, name: str, depth: int) -> Value | None:
        mentioned = self._rng.random() < 0.5
        if (slot, mentioned) not in self._stand_ins:
            wide = _COMMON_OBJECTS + _RARER_OBJECTS * (slot != OBJECT)
            options = [*self._mentioned, *wide] if not mentioned else self._mentioned
            fitting = [t for t in options if not t.is_primitive and self._generics.fits(t, slot)]
            self._stand_ins[slot, mentioned] = fitting or [t for t in wide if self._generics.fits(t, slot)]
        if not (fitting := self._stand_ins[slot, mentioned]):
            return self._object(slot, name, depth)
        chosen = self._rng.choice(fitting)
        if chosen == OBJECT:
            constructor = self._producers.resolve(jdk.NEW_OBJECT)
            return Call(OBJECT, constructor, None, ()) if constructor else None
        return self.build(chosen, name, depth + 1)


def _is_direct(producer: Producer) -> bool:
    """It gives an object that holds something, and needs no other object to ask for it."""
    member = producer.member
    return not member or not (member.name in _HOLDS_NOTHING or (producer.owner and member.kind == "method"))


def _wraps_null(value: Value) -> bool:
    """`Optional.of(null)` and `Mono.just(null)` only throw."""
    wraps = isinstance(value, Call) and value.member.name in ("of", "just") and value.type.name in RECIPES
    return wraps and any(isinstance(part, Null) for part in children(value))


def _from_sample(member: Member, sample: Sample) -> tuple[Value, ...]:
    """The rest of the sample, which may be nothing, goes to the varargs."""

    def literal(value: str | int, slot: JType) -> Value:
        return Literal(STRING if isinstance(value, str) else slot, value)

    slots = [parameter.type for parameter in member.parameters]
    fixed = len(slots) - member.varargs
    given = tuple(map(literal, sample[:fixed], slots))
    rest = (
        Items(slot, tuple(literal(value, slot.element) for value in sample[fixed:])) for slot in slots[fixed:]
    )
    return (*given, *rest)
