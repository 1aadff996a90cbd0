"""Calls with neither source nor model. The guarded JVM makes them, on the values that they have in this run.

A library object stays there, as the calls that made and changed it. What cannot be sent there is guessed.
"""

from dataclasses import replace

from branchlight.candidate.arithmetic import SORTS
from branchlight.candidate.nodes import (
    Call,
    ClassLiteral,
    Constant,
    Items,
    Literal,
    Null,
    Prepared,
    Step,
    Value,
)
from branchlight.candidate.types import (
    OBJECT,
    STRING,
    UNBOXED,
    VOID,
    JType,
    Member,
    descriptor_of,
    parse_type_name,
    simple_name,
)
from branchlight.jvm.sandbox.evaluator import Copy
from branchlight.jvm.sandbox.wire import code_units
from branchlight.solve.symbolic.models import maps, objects
from branchlight.solve.symbolic.terms import Term, all_of, constant, integer
from branchlight.solve.symbolic.trace import NotModelled, Thrown, Trace
from branchlight.solve.symbolic.tree import Symbol
from branchlight.solve.symbolic.values import (
    NULL,
    Array,
    Box,
    Builder,
    ClassRef,
    Datum,
    EnumRef,
    NullRef,
    Opaque,
    Ref,
    Str,
    Table,
)

_STEPS_A_CALL = 60
_HEAVIEST = 1500
_UNREAD_TYPES = ("java.util.Locale",)
"""Constants that the models take and ignore."""
_UNCHANGING = ("java.math.", "java.time.", "java.util.regex.Pattern", "java.util.Locale", "java.nio.charset.")
_ON_ANY_OBJECT = ("hashCode", "wait", "notify", "notifyAll")


def call(run: Trace, symbol: Symbol, receiver: Ref | None, arguments: list[Datum], type_: str) -> Datum:
    """Also reads a field."""
    try:
        return _JvmCall(run).call(symbol, receiver, arguments, type_)
    except NotModelled:
        guessed = run.guess(_title(symbol), type_)
        if not isinstance(receiver, Opaque):
            return guessed
        if _may_change(symbol, receiver):
            receiver.recipe = None
        return receiver if type_ == receiver.class_ and receiver.recipe is None else guessed


def create(run: Trace, symbol: Symbol, outer: Ref | None, arguments: list[Datum]) -> Ref:
    if not (arguments or outer):  # it hardly fails, so it can wait until the object is asked something
        run.unmodelled.append(_title(symbol))
        return Opaque(symbol.owner, Call(OBJECT, _member(symbol), None, ()))
    try:
        return run.present(_JvmCall(run).call(symbol, outer, arguments, symbol.owner))
    except NotModelled:
        run.guess(_title(symbol), "void")
        return Opaque(symbol.owner)


def static(run: Trace, field: Symbol, type_: str) -> Datum:
    if type_ in SORTS or type_ in UNBOXED or type_ == STRING.name or type_.endswith("]"):
        return call(run, field, None, [], type_)
    if "final" not in field.modifiers and type_ not in _UNREAD_TYPES:
        return run.guess(_title(field), type_)
    run.unmodelled += [] if type_ in _UNREAD_TYPES else [_title(field)]
    return Opaque(type_, Constant(OBJECT, _member(field)))


class _JvmCall:
    def __init__(self, run: Trace) -> None:
        self._run = run
        self._held: list[Term] = []
        self._weight = 1

    def call(self, symbol: Symbol, receiver: Ref | None, arguments: list[Datum], type_: str) -> Datum:
        run = self._run
        if run.in_exception_arguments or (symbol.name in _ON_ANY_OBJECT and receiver):
            raise NotModelled
        target = None if receiver is None else self._as_candidate(receiver)
        made = Call(OBJECT, _member(symbol), target, tuple(map(self._as_candidate, arguments)))
        given: dict[int, Datum | None] = {-1: receiver, **dict(enumerate(arguments))}
        # Logging and printing are most of such calls, and nothing comes back from them.
        mute = type_ == "void" and not any(isinstance(v, Array | Builder | Table) for v in given.values())
        seen = None
        if not mute:
            run.tick(_STEPS_A_CALL)
            if not (seen := run.program.evaluate(made)) or not seen.completed:
                raise NotModelled
        run.unmodelled.append(_title(symbol))
        if seen or isinstance(receiver, Opaque):
            run.hold(all_of(self._held))
        if seen and seen.thrown:
            raise Thrown(Opaque(seen.thrown.type))
        if target and isinstance(receiver, Opaque) and _may_change(symbol, receiver):
            receiver.recipe = _then(target, Step(made.member, made.arguments))
            receiver.weight = self._weight
        if not seen:
            return NULL
        for place, contents in seen.changed.items():
            self._refill(given[place], contents)
        if seen.result and seen.result[0] == "same":
            same = given[seen.result[1]]
            assert same is not None
            return same
        return self._as_datum(seen.result, type_, made)

    def _as_candidate(self, value: Datum) -> Value:
        self._weight += value.weight if isinstance(value, Opaque) else 1
        if self._weight > _HEAVIEST:
            raise NotModelled
        match value:
            case Term():
                self._held.append(value.same(value.value))
                return Literal(JType(value.sort), value.value)
            case NullRef():
                return Null(OBJECT)
            case Box():
                return self._as_candidate(value.term)
            case Str():
                self._held.append(objects.same_text(value, Str.of(value.text)))
                return Literal(STRING, value.text)
            case Builder():
                maker = Member(value.class_, "<init>", "(Ljava/lang/String;)V", "constructor", VOID)
                return Call(OBJECT, maker, None, (self._as_candidate(value.content),))
            case EnumRef():
                self._held.append(value.ordinal.eq(value.ordinal.value))
                name = self._run.program.enum_constants(value.class_)[value.ordinal.value]
                return Constant(
                    OBJECT, Member(value.class_, name, descriptor_of(value.class_), "field", OBJECT)
                )
            case ClassRef():
                return ClassLiteral(OBJECT, parse_type_name(value.of))
            case Array():
                self._held.append(value.length.eq(value.length.value))
                return Items(parse_type_name(value.class_), tuple(map(self._as_candidate, value.items)))
            case Table():
                self._held.append(value.keys.length.eq(value.keys.length.value))
                pairs = zip(value.keys.items, value.values, strict=True)
                return Items(
                    parse_type_name(maps.MAP),
                    tuple(self._as_candidate(item) for pair in pairs for item in pair),
                )
            case Opaque() if value.recipe:
                return value.recipe
        raise NotModelled

    def _as_datum(self, copy: Copy, type_: str, recipe: Call | None = None) -> Datum:
        program = self._run.program
        match copy:
            case None:
                return NULL
            case ["literal", STRING.name, text]:
                return Str.of(code_units(text))
            case ["literal", box, number]:
                term = constant(UNBOXED[box], number)
                return term if type_ in SORTS else Box(term)
            case ["enum", class_, name] if name in program.enum_constants(class_):
                return EnumRef(class_, integer(program.enum_constants(class_).index(name)))
            case ["array", class_, items]:
                return Array(class_, [self._as_datum(item, class_[:-2]) for item in items])
        # A class that javac cannot describe, such as an anonymous one, would fail every cast.
        return Opaque(copy[1] if program.is_subtype(copy[1], type_) else type_, recipe, self._weight)

    def _refill(self, value: Datum | None, contents: Copy) -> None:
        new = self._as_datum(contents, OBJECT.name)
        if isinstance(value, Builder) and isinstance(new, Str):
            value.content = new
        elif isinstance(value, Array) and isinstance(new, Array):
            value.items, value.length = new.items, new.length
        elif isinstance(value, Table) and isinstance(new, Array):
            value.keys.items, value.values = new.items[::2], new.items[1::2]
            value.keys.length = integer(len(value.values))


def _title(symbol: Symbol) -> str:
    owner = simple_name(symbol.owner)
    return f"new {owner}" if symbol.name == "<init>" else f"{owner}.{symbol.name}"


def _member(symbol: Symbol) -> Member:
    """Only what names it to the JVM."""
    if symbol.kind in ("FIELD", "ENUM_CONSTANT"):
        return Member(symbol.owner, symbol.name, descriptor_of(symbol.type), "field", OBJECT)
    return Member(symbol.owner, symbol.name, symbol.descriptor, "method", OBJECT)


def _may_change(symbol: Symbol, receiver: Opaque) -> bool:
    return symbol.kind == "METHOD" and not receiver.class_.startswith(_UNCHANGING)


def _then(value: Value, step: Step) -> Prepared:
    return (
        replace(value, steps=(*value.steps, step))
        if isinstance(value, Prepared)
        else Prepared(value, (step,))
    )
