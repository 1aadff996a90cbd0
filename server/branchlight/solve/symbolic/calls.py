"""The part of the interpreter that deals with members: calls, construction and fields."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from branchlight.candidate.arithmetic import SORTS, Number
from branchlight.candidate.types import OBJECT, simple_name
from branchlight.jvm.sandbox.wire import code_units
from branchlight.solve.symbolic import outside
from branchlight.solve.symbolic.models import MODELS, builder, lists, maps, objects, string
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.terms import constant, integer
from branchlight.solve.symbolic.trace import Endless, NotModelled, Trace
from branchlight.solve.symbolic.tree import Declaration, Node, Symbol, Unsupported
from branchlight.solve.symbolic.values import (
    NULL,
    Array,
    Builder,
    Datum,
    EnumRef,
    Instance,
    Lambda,
    Opaque,
    Ref,
    Str,
    Table,
    default,
)

_DEEPEST_CALL = 48
_OBJECT_METHODS = ("equals", "hashCode", "toString", "getClass")


@dataclass(slots=True)
class Frame:
    locals: dict[Symbol, Datum]
    this: Instance | None
    returns: str = "void"
    """Empty in a lambda, whose caller converts the result."""
    owner: str = ""


class Returned(Exception):
    def __init__(self, value: Datum) -> None:
        self.value = value


def constant_of(type_: str, value: Number) -> Datum:
    return constant(type_, value) if type_ in SORTS else Str.of(code_units(value))


class Calls(Trace):
    def __init__(self, program: Program, values: Mapping[str, Number]) -> None:
        super().__init__(program, values)
        self.frame = Frame({}, None)
        self._depth = 0
        self._statics: dict[str, Datum] = {}
        self._initialised: set[str] = set()
        self._enum_bodies: dict[tuple[str, int], Instance] = {}

    @abstractmethod
    def evaluate(self, node: Node) -> Datum: ...

    @abstractmethod
    def execute(self, node: Node) -> None: ...

    @abstractmethod
    def arguments(self, call: Node) -> list[Datum]: ...

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        self.tick()
        if self._depth >= _DEEPEST_CALL:
            raise Endless
        saved = self.frame, self.caller, self.node
        self.frame, self.caller = frame, self.node
        self._depth += 1
        try:
            yield
        finally:
            self.frame, self.caller, self.node = saved
            self._depth -= 1

    def call(self, symbol: Symbol, receiver: Ref | None, arguments: list[Datum], type_: str) -> Datum:
        """`type_` is that of the call, which knows more than the erased method."""
        if receiver is None:
            method = self.program.method(symbol)
        elif isinstance(receiver, Lambda) and "abstract" in symbol.modifiers:
            return self.convert(receiver.call(arguments), symbol.type)
        elif isinstance(receiver, Opaque) and symbol.signature in receiver.answers:
            return receiver.answers[symbol.signature]
        elif "private" in symbol.modifiers:
            method = self.program.method(symbol)
        else:
            method = self._override(receiver, symbol)
        return self.call_exactly(method, symbol, receiver, arguments, type_)

    def call_exactly(
        self, method: Node | None, symbol: Symbol, receiver: Ref | None, arguments: list[Datum], type_: str
    ) -> Datum:
        if method and method.get("body") and (receiver is None or isinstance(receiver, Instance | EnumRef)):
            return self._run(method, self.instance(receiver) if receiver else None, arguments)
        try:
            return self._library(symbol, receiver, arguments)
        except NotModelled:
            return outside.call(self, symbol, receiver, arguments, type_)

    def send(self, receiver: Ref, name: str, parameters: tuple[str, ...], *arguments: Datum) -> Datum | None:
        if isinstance(receiver, Lambda) and name not in _OBJECT_METHODS:
            return receiver.call(list(arguments))
        symbol = Symbol(
            {"kind": "METHOD", "name": name, "owner": OBJECT.name, "modifiers": (), "parameters": parameters}
        )
        method = self._override(receiver, symbol)
        return self._run(method, self.instance(receiver), list(arguments)) if method else None

    def create(self, symbol: Symbol, outer: Ref | None, arguments: list[Datum]) -> Ref:
        name = symbol.owner
        if modelled := MODELS.get(symbol.model_name):
            try:
                made = self.present(modelled(self, *arguments))
            except NotModelled:
                pass
            else:
                made.class_ = name
                return made
        # An exception's constructor decides no branch here, and can be long to follow.
        if name not in self.program.unit.classes and self.program.is_subtype(name, "java.lang.Throwable"):
            return Opaque(name)
        declaration = self.program.declaration(name)
        if not declaration:
            return Opaque(name) if name == OBJECT.name else outside.create(self, symbol, outer, arguments)
        local = not declaration.node.symbol.owner
        instance = Instance(name, outer or self.frame.this, dict(self.frame.locals) if local else None)
        self.construct(symbol, instance, arguments)
        return instance

    def construct(self, symbol: Symbol, instance: Instance, arguments: list[Datum]) -> None:
        if method := self.program.method(symbol):
            self._run(method, instance, arguments)

    def initialise(self, declaration: Declaration) -> None:
        """Runs the instance initialisers, which follow the call of the superclass's constructor."""
        for member in declaration.node.all("members"):
            if member.kind == "BLOCK" and not member.value:
                self.execute(member)
            elif (
                member.kind == "VARIABLE"
                and not member.symbol.static
                and (value := member.get("initializer"))
            ):
                self.write(
                    member.symbol, self.frame.this, self.convert(self.evaluate(value), member.symbol.type)
                )

    def enclosing(self, owner: str) -> Ref:
        """The object that an unqualified member of the class belongs to."""
        this: Ref | None = self.frame.this
        while isinstance(this, Instance) and not self.program.is_subtype(this.class_, owner):
            this = this.outer
        if this is None:
            raise Unsupported("needs an enclosing instance that is not known")
        return this.identity if isinstance(this, Instance) else this

    def read(self, field: Symbol, holder: Ref | None, type_: str) -> Datum:
        if field.constant is not None:
            return constant_of(field.type, field.constant)
        if field.kind == "ENUM_CONSTANT":
            return EnumRef(field.owner, integer(self.program.enum_constants(field.owner).index(field.name)))
        if holder is None:
            return self._static(field, type_)
        if isinstance(holder, Instance | EnumRef) and self.program.declaration(field.owner):
            return self.instance(holder).fields.get(field.identity, default(field.type))
        return outside.call(self, field, holder, [], type_)

    def write(self, field: Symbol, holder: Ref | None, value: Datum) -> None:
        if holder is None:
            self._static(field, field.type)
            self._statics[field.identity] = value
        elif isinstance(holder, Instance | EnumRef):
            self.instance(holder).fields[field.identity] = value

    def instance(self, value: Ref) -> Instance:
        """The object itself, or what an enum constant's constructor made."""
        if isinstance(value, Instance):
            return value
        assert isinstance(value, EnumRef)
        key = (value.class_, self.pin(value.ordinal))
        if key not in self._enum_bodies:
            creation = self._enum_creation(*key)
            body = self._enum_bodies[key] = Instance(creation.symbol.owner)
            body.identity = EnumRef(value.class_, integer(key[1]))
            with self._in_class_initialiser():
                self.construct(creation.symbol, body, self.arguments(creation))
        return self._enum_bodies[key]

    def _enum_creation(self, enum: str, ordinal: int) -> Node:
        declaration = self.program.declaration(enum)
        if not declaration:
            raise Unsupported(f"needs the source of {simple_name(enum)}")
        return declaration.fields[self.program.enum_constants(enum)[ordinal]]["initializer"]

    def _override(self, receiver: Ref, symbol: Symbol) -> Node | None:
        class_ = receiver.class_
        enum = self.program.declaration(class_) if isinstance(receiver, EnumRef) else None
        if isinstance(receiver, EnumRef) and enum and symbol.name in enum.method_names:
            class_ = self._enum_creation(class_, self.pin(receiver.ordinal)).symbol.owner
        return self.program.override(class_, symbol) if isinstance(receiver, Instance | EnumRef) else None

    def _run(self, method: Node, this: Instance | None, arguments: list[Datum]) -> Datum:
        frame = Frame({}, this, method.symbol.type, method.symbol.owner)
        holder: Ref | None = this
        while isinstance(holder, Instance):
            frame.locals.update(holder.captured)
            holder = holder.outer
        parameters = [parameter.symbol for parameter in method.all("parameters")]
        for parameter, argument in zip(parameters, arguments, strict=False):
            frame.locals[parameter] = self.convert(argument, parameter.type)
        self.hit(method.body.key if method.body else None)
        with self.within(frame):
            try:
                self.execute(method["body"])
            except Returned as returned:
                return returned.value
        if this and method.symbol.name == "<init>" and self._components(this):
            # javac adds a compact constructor's assignments only after it has shown us the tree.
            for component, parameter in zip(self._components(this), parameters, strict=False):
                this.fields.setdefault(component.identity, frame.locals[parameter])
        return NULL

    def _components(self, value: Ref | None) -> list[Symbol]:
        declaration = self.program.declaration(value.class_) if isinstance(value, Instance) else None
        return declaration.components if declaration and declaration.node.kind == "RECORD" else []

    def components(self, record: Ref) -> Iterator[Datum]:
        if not isinstance(record, Instance):
            raise Unsupported(f"takes apart a {simple_name(record.class_)}, which has no source")
        for field in self._components(record):
            value = self.send(record, field.name, ())
            yield self.read(field, record, field.type) if value is None else value

    def _library(self, symbol: Symbol, receiver: Ref | None, arguments: list[Datum]) -> Datum:
        if receiver is None:
            if modelled := MODELS.get(symbol.model_name):
                return modelled(self, *arguments)
            return self._enum_method(symbol, arguments)
        for field in self._components(receiver):
            if field.name == symbol.name and not arguments:
                return self.read(field, receiver, field.type)
        modelled = (
            None if isinstance(receiver, Opaque) else MODELS.get(f"{_family(receiver)}.{symbol.signature}")
        )
        if symbol.name in _OBJECT_METHODS:
            modelled = modelled or MODELS.get(f"{OBJECT.name}.{symbol.signature}")
        asks_jvm = isinstance(receiver, Opaque) and (
            symbol.name == "toString" or (symbol.name == "equals" and receiver.recipe)
        )
        if not modelled or symbol.static or asks_jvm:
            raise NotModelled
        return modelled(self, receiver, *arguments)

    def _enum_method(self, symbol: Symbol, arguments: list[Datum]) -> Datum:
        if symbol.signature not in ("values()", "valueOf(String)"):
            raise NotModelled
        names = self.program.enum_constants(symbol.owner)
        constants: list[Datum] = [EnumRef(symbol.owner, integer(k)) for k in range(len(names))]
        if not names:
            raise NotModelled
        if not arguments:
            return Array(symbol.type, constants)
        text = string.as_text(self, arguments[0])
        for name, value in zip(names, constants, strict=True):
            if self.decide(objects.same_text(text, Str.of(name)), name):
                return value
        return self.throw("IllegalArgumentException")

    def _static(self, field: Symbol, type_: str) -> Datum:
        """A field is initialised when it is first used, so that a run pays for no table that it ignores."""
        if field.identity in self._statics:
            return self._statics[field.identity]
        declaration = self.program.declaration(field.owner)
        if not declaration or field.name not in declaration.fields:
            self._statics[field.identity] = self._library_static(field, type_)
            return self._statics[field.identity]
        self._statics[field.identity] = default(field.type)
        variable = declaration.fields[field.name]
        with self._in_class_initialiser():
            if value := variable.get("initializer"):
                self._statics[field.identity] = self.convert(self.evaluate(value), field.type)
            if field.owner not in self._initialised and variable.symbol in declaration.in_static_blocks:
                self._initialised.add(field.owner)
                for block in declaration.static_blocks:
                    self.execute(block)
        return self._statics[field.identity]

    def _library_static(self, field: Symbol, type_: str) -> Datum:
        if field.owner == "java.lang.Boolean" and field.name in ("TRUE", "FALSE"):
            return self.present(constant("boolean", field.name == "TRUE"))
        return outside.static(self, field, type_)

    @contextmanager
    def _in_class_initialiser(self) -> Iterator[None]:
        acting, self.acting = self.acting, False
        try:
            with self.within(Frame({}, None)):
                yield
        finally:
            self.acting = acting


def _family(receiver: Ref) -> str:
    """The owner under which the models of the receiver's methods are listed."""
    if isinstance(receiver, Array):
        return "[]" if receiver.class_.endswith("]") else lists.OWNER
    if isinstance(receiver, EnumRef):
        return objects.ENUM
    if isinstance(receiver, Table | Builder):
        return maps.OWNER if isinstance(receiver, Table) else builder.OWNER
    return receiver.class_
