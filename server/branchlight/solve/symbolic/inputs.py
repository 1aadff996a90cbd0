"""Runs a candidate with each of its literals, lengths, nulls and choices of constructor as a variable."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal as OneOf

from branchlight.candidate.arithmetic import Number
from branchlight.candidate.nodes import (
    Answer,
    Call,
    Candidate,
    ClassLiteral,
    Constant,
    Items,
    Literal,
    Null,
    Prepared,
    Same,
    Step,
    Stub,
    Value,
)
from branchlight.candidate.types import OBJECT, JType, Member, parse_descriptor, simple_name
from branchlight.solve.symbolic.interpreter import Interpreter
from branchlight.solve.symbolic.models import lists, maps
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.trace import Endless, Thrown, Trace
from branchlight.solve.symbolic.tree import Symbol, Unsupported
from branchlight.solve.symbolic.values import NULL, Array, Box, ClassRef, Datum, EnumRef, NullRef, Opaque, Ref

_DEEPEST_OBJECT = 3
_MOST_ITEMS = 300

Ending = OneOf["returned", "threw", "unbuilt", "endless", "stuck"]


@dataclass(frozen=True, eq=False)
class Template:
    candidate: Candidate
    open: bool
    """Its nulls stand for values that are still to be chosen, and not for null."""


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    trace: Trace
    candidate: Candidate | None
    """What was run, once it could be built."""
    result: Datum = NULL
    thrown: Thrown | None = None
    obstacle: str = ""
    """Why the run is stuck."""


def run(program: Program, template: Template, values: Mapping[str, Number]) -> Outcome:
    return run_with(Interpreter(program, values), template)


def run_with(interpreter: Interpreter, template: Template) -> Outcome:
    return _Inputs(interpreter).run(template)


@dataclass(frozen=True, slots=True)
class _Spot:
    """Where a value stands in the candidate. The name prefixes those of its variables."""

    name: str
    open: bool
    depth: int = 0

    def __truediv__(self, part: object) -> _Spot:
        return replace(self, name=f"{self.name}/{part}")


class _Inputs:
    """Each builder gives the value for the interpreter and the value for the candidate."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._run = interpreter
        self._program = interpreter.program
        self._built: dict[int, Datum] = {}

    def run(self, template: Template) -> Outcome:
        trace, candidate, spot = self._run, None, _Spot("", template.open)
        try:
            setup = self._steps(template.candidate.setup, None, spot / "setup")
            receiver, arguments, act = self._operands(template.candidate.act, spot, final=True)
            candidate = Candidate(act, setup)
            trace.acting = True
            return Outcome("returned", trace, candidate, self._invoke(act.member, receiver, arguments))
        except Thrown as thrown:
            return Outcome("threw" if candidate else "unbuilt", trace, candidate, thrown=thrown)
        except (Endless, RecursionError):
            return Outcome("endless", trace, candidate)
        except Unsupported as obstacle:
            return Outcome("stuck", trace, candidate, obstacle=str(obstacle))

    def _operands(
        self, call: Call, spot: _Spot, *, final: bool = False
    ) -> tuple[Ref | None, list[Datum], Call]:
        receiver, source = None, None
        if call.receiver:
            value, source = self._value(call.receiver, spot / "this")
            receiver = self._run.present(value)
            if final:
                self._built[-1] = receiver
        arguments, sources = self._arguments(call.member, call.arguments, spot, final=final)
        return receiver, arguments, replace(call, receiver=source, arguments=sources)

    def _arguments(
        self, member: Member, given: tuple[Value, ...], spot: _Spot, *, final: bool = False
    ) -> tuple[list[Datum], tuple[Value, ...]]:
        symbol = symbol_of(member)
        values, sources = [], []
        for k, (argument, type_) in enumerate(zip(given, symbol.parameters or (symbol.type,), strict=False)):
            value, source = self._nullable(argument, spot / k)
            values.append(self._run.convert(value, type_))
            sources.append(source)
            if final:
                self._built[k] = values[-1]
        return values, tuple(sources)

    def _invoke(self, member: Member, receiver: Ref | None, arguments: list[Datum]) -> Datum:
        symbol = symbol_of(member)
        if member.kind == "constructor":
            return self._run.create(symbol, receiver, arguments)
        if member.kind == "field":
            self._run.write(symbol, receiver, arguments[0])
            return NULL
        return self._run.call(symbol, receiver, arguments, symbol.type)

    def _steps(self, steps: tuple[Step, ...], receiver: Ref | None, spot: _Spot) -> tuple[Step, ...]:
        taken = []
        for k, step in enumerate(steps):
            arguments, sources = self._arguments(step.member, step.arguments, spot / k)
            self._invoke(step.member, None if step.member.static else receiver, arguments)
            taken.append(replace(step, arguments=sources))
        return tuple(taken)

    def _nullable(self, template: Value, spot: _Spot) -> tuple[Datum, Value]:
        if template.type.is_primitive or isinstance(template, Same):
            return self._value(template, spot)
        absent = isinstance(template, Null)
        if absent and not self._program.examples(template.type):
            self._run.lacking.append(simple_name(template.type.name))
            return NullRef(given=True), template
        plain = (
            template.type.primitive or template.type.name.startswith("java.lang.") or template.type.dimensions
        )
        start = absent and (not spot.open or (spot.depth >= _DEEPEST_OBJECT and not plain))
        null = self._run.variable(f"{spot.name}?", "boolean", start)
        if null.value:
            return NullRef(null, given=True), Null(template.type)
        value, source = self._value(template, spot)
        if isinstance(value, Ref) and not isinstance(value, NullRef):
            value.null = null
        return value, source

    def _value(self, template: Value, spot: _Spot) -> tuple[Datum, Value]:
        match template:
            case Null():
                return self._chosen(template.type, spot)
            case Literal():
                return self._literal(template, spot)
            case Constant():
                return self._constant(template, spot)
            case Items():
                return self._items(template, spot)
            case Call():
                receiver, arguments, call = self._operands(template, replace(spot, depth=spot.depth + 1))
                return self._invoke(call.member, receiver, arguments), call
            case Prepared():
                value, source = self._value(template.value, spot)
                steps = self._steps(template.steps, self._run.present(value), spot / "then")
                return value, Prepared(source, steps)
            case Stub():
                return self._stub(template, spot)
            case ClassLiteral():
                return ClassRef(template.of.erased_name), template
            case Same():
                return self._built[template.index], template
        return Opaque(template.type.name), template

    def _chosen(self, type_: JType, spot: _Spot) -> tuple[Datum, Value]:
        examples = self._program.examples(type_)
        if not examples:
            raise Unsupported(f"needs a {simple_name(type_.name)}, which the solver cannot build")
        choice = self._run.choose(f"{spot.name}#", len(examples))
        return self._value(examples[choice], replace(spot / f"#{choice}", open=True))

    def _literal(self, template: Literal, spot: _Spot) -> tuple[Datum, Value]:
        if isinstance(template.value, str):
            text = self._run.string(spot.name, template.value)
            return text, Literal(template.type, text.text)
        assert template.type.primitive
        term = self._run.variable(spot.name, template.type.primitive, template.value)
        return term if template.type.is_primitive else Box(term), Literal(template.type, term.value)

    def _constant(self, template: Constant, spot: _Spot) -> tuple[Datum, Value]:
        field = template.field
        names, info = self._program.enum_constants(field.owner), self._program.describe(field.owner)
        if field.name not in names or not info:
            symbol = symbol_of(field)
            return self._run.read(symbol, None, symbol.type), template
        ordinal = self._run.variable(spot.name, "int", names.index(field.name), (0, len(names) - 1))
        chosen = next(m for m in info.members if m.kind == "field" and m.name == names[ordinal.value])
        return EnumRef(field.owner, ordinal), Constant(template.type, chosen)

    def _items(self, template: Items, spot: _Spot) -> tuple[Datum, Value]:
        type_ = template.type
        is_map = not type_.dimensions and type_.name.endswith("Map")
        kinds = (type_.element,) if type_.dimensions else (*type_.arguments, OBJECT, OBJECT)[: 1 + is_map]
        count = len(template.items) // len(kinds)
        bounds = (0, count if template.frozen else max(count, _MOST_ITEMS))
        length = self._run.variable(f"{spot.name}.length", "int", count, bounds)
        build = self._value if template.frozen else self._nullable
        built = [
            build(template.items[k], spot / k)
            if k < len(template.items)
            else build(Null(kinds[k % len(kinds)]), replace(spot / k, open=True))
            for k in range(length.value * len(kinds))
        ]
        source = replace(template, items=tuple(source for _, source in built))
        if type_.dimensions:
            items = [self._run.convert(value, type_.element.erased_name) for value, _ in built]
            return Array(type_.erased_name, items, length), source
        items = [self._run.convert(value, OBJECT.name) for value, _ in built]
        made: Ref
        if is_map:
            made = table = maps.collect(self._run, maps.MAP, items, frozen=template.frozen)
            keys = table.keys
        else:
            class_ = lists.SET if type_.name.endswith("Set") else lists.LIST
            made = keys = lists.collect(self._run, class_, items, frozen=template.frozen)
        keys.length = length - (length.value - len(keys.items))
        return made, source

    def _stub(self, template: Stub, spot: _Spot) -> tuple[Datum, Value]:
        stub, answers = Opaque(template.type.name), []
        for k, answer in enumerate(template.answers):
            symbol = symbol_of(answer.method)
            if not isinstance(answer, Answer) or symbol.signature in stub.answers:
                raise Unsupported("has a stub that does more than give one answer")
            value, source = self._nullable(answer.value, spot / k)
            stub.answers[symbol.signature] = self._run.convert(value, symbol.type)
            answers.append(Answer(answer.method, source))
        return stub, replace(template, answers=tuple(answers))


def symbol_of(member: Member) -> Symbol:
    """From the descriptor, since the member's own types may have been specialised."""
    types = [type_.erased_name for type_ in parse_descriptor(member.descriptor)]
    return Symbol(
        {
            "kind": member.kind.upper(),
            "name": member.name,
            "owner": member.owner,
            "type": types[-1],
            "descriptor": "" if member.kind == "field" else member.descriptor,
            "parameters": types[len(types) - 1 - len(member.parameters) : -1],
            "modifiers": ["static"] * member.static
            + ["abstract"] * member.abstract
            + ["final"] * member.final,
            "constant": member.constant,
        }
    )
