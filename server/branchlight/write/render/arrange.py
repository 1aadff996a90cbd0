"""Writes a candidate's values as Java: nested where that reads well, in variables where it must."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import assert_never

from branchlight.candidate.nodes import (
    Call,
    Candidate,
    ClassLiteral,
    Constant,
    Fixture,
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
    Written,
)
from branchlight.candidate.tree import answered_object, inlined, with_answered_object
from branchlight.candidate.types import JType, Member, has_variable
from branchlight.jvm.outcome import FIRST_ANSWERED, FIRST_SINK, SINKS
from branchlight.source.identifiers import camel, words
from branchlight.write.english.inputs import Declared, Done, summarise, without_wiring
from branchlight.write.english.words import name_after, name_for
from branchlight.write.render import containers, injection, mocks, set_up, stubs, temp_files
from branchlight.write.render.arranging import Arguments, Watched
from branchlight.write.render.block import Block, Explicitness, Expression
from branchlight.write.render.layout import JOINT, assignment, call, flat
from branchlight.write.render.static_types import ANY, bound, erased, erased_parameters

RECEIVER = -1

_NOTHING = Watched()
_LONGEST_NESTED = 90


@dataclass(frozen=True, slots=True)
class Arrangement:
    act: str
    """The call under test."""
    throws: list[JType]
    """What it declares, which a test need not declare when the call is in a lambda."""
    variables: dict[int, Expression]
    """The receiver and the arguments, by index."""
    stubs: dict[int, Expression]
    """The stubs that have a variable, by their place in building order."""
    inputs: str


def arrange(block: Block, candidate: Candidate, watched: Watched = _NOTHING) -> Arrangement:
    """Adds the Arrange statements to the block. Each argument gets a variable, named after its parameter."""
    act = candidate.act
    arranger = Arranger(block, watched, act.arguments)
    names = [block.reserve(name_for(act.member, at, value.type)) for at, value in enumerate(act.arguments)]
    for value, name in zip(act.arguments, names, strict=True):
        if isinstance(value, TempPath) and not value.name:
            arranger.variable(value, name)  # first, so that the folder has this name wherever it is used
            break
    arrange_receiver(arranger, candidate)
    variables, shared = arranger.variables, set_up.constructor_mocks(arranger, act)
    for at, (value, name) in enumerate(zip(act.arguments, names, strict=True)):
        if isinstance(value, Same):
            variables[at] = variables[value.index]
            block.summary.append(Declared(name, variables[at].code))
        elif at in shared and isinstance(value, Stub):
            arranger.adopt(value, variables.setdefault(at, shared[at]))
        elif isinstance(value, Stub) and (recorder := arranger.recorder(value, name)):
            variables[at], variables[received_by(at)] = recorder
        else:
            variables[at] = arranger.variable(
                value, name, _as_parameter(block, value, act.member.parameters[at].type)
            )
    arranger.finish_stubbing()
    driving = [[_driving(arranger, step, at) for at in range(len(step.arguments))] for step in act.then]
    inputs = summarise(block.summary, names)
    arguments = [variables[at] for at in range(len(names))]
    arranged = len(block.thrown)
    code = arranger.invocation(act.member, variables.get(RECEIVER), arguments)
    type_ = act.type
    for step, given in zip(act.then, driving, strict=True):
        code, type_ = arranger.invocation(step.member, Expression(code, type_), given), step.member.type
    block.thrown, throws = block.thrown[:arranged], block.thrown[arranged:]
    return Arrangement(code, throws, variables, arranger.stubs, inputs)


def arrange_receiver(arranger: "Arranger", candidate: Candidate) -> None:
    """With the static calls that come before it."""
    block, act = arranger.block, candidate.act
    for step in candidate.setup:
        if step.stubbed:
            mocks.stub_static(arranger, step)
            continue
        arranger.take(step, None)
        if step.undo:
            block.cleanup.append(f"{block.static(step.undo.owner, step.undo.name)}();")
    if act.receiver:
        name = block.reserve(name_after(block.types.nameable(act.receiver.type, [act.member])))
        arranger.variables[RECEIVER] = set_up.receiver(arranger, act.receiver, name, [act.member])
        block.summary = without_wiring(block.summary, name, act.receiver)


def _driving(arranger: "Arranger", step: Step, at: int) -> Expression:
    value = step.arguments[at]
    name = name_for(step.member, at, value.type)
    declared = _as_parameter(arranger.block, value, step.member.parameters[at].type)
    name = arranger.block.reserve(name if len(name) > 2 else name_after(value.type))
    return arranger.variable(value, name, declared)


def received_by(argument: int) -> int:
    """The index, among the variables, of the list that a callback fills."""
    return -10 - argument


def _as_parameter(block: Block, value: Value, parameter: JType) -> JType | None:
    """The parameter's type, where that makes a better variable than the value's own."""
    types = block.types
    if has_variable(parameter) or not types.can_name(parameter):
        return None
    wider = isinstance(value, ClassLiteral) and parameter.name != value.type.name
    if wider or isinstance(value, Literal) or (_is_raw(block, value) and parameter.arguments):
        return types.readable(bound(parameter))
    return None


def _is_raw(block: Block, value: Value) -> bool:
    """Whether it comes from a field or a method that is declared with a raw type."""
    if isinstance(value, Call) and value.member.kind == "method":
        return block.types.is_raw(value.member.type)
    return isinstance(value, Constant) and block.types.is_raw(value.field.type)


def _flat(arguments: Sequence[Expression]) -> tuple[str, ...]:
    return tuple(flat(each.code) for each in arguments)


def _is_sink(value: Value) -> bool:
    empty = isinstance(value, Call) and value.member.kind == "constructor" and not value.arguments
    return empty and value.type.name in SINKS


def _starts_builder(call: Call) -> bool:
    return call.member.kind == "method" and any(argument.wildcard for argument in call.type.arguments)


class Arranger:
    """Visits values in building order, each once, because that is how an observation counts stubs."""

    def __init__(
        self, block: Block, watched: Watched = _NOTHING, passed: Sequence[Value] | None = None
    ) -> None:
        """`passed` are the final call's arguments, if they will have variables."""
        self.block = block
        self.variables: dict[int, Expression] = {}
        self.stubs: dict[int, Expression] = {}
        self._passed = passed
        self._waiting: list[Callable[[], None]] = []
        self._watched = watched.indexes
        self._calls = watched.calls
        self._next_answered = FIRST_ANSWERED
        self._next_sink = FIRST_SINK
        self._stub_count = 0
        self._folder = temp_files.TempFolder(block)

    def variable(
        self, value: Value, name: str, type_: JType | None = None, having: Sequence[Member] = ()
    ) -> Expression:
        """Declares `name`, which has been reserved. `having` is what will be called on it."""
        block = self.block
        if isinstance(value, Fixture) and not self._calls_helper(value):
            value = inlined(value)
        if isinstance(value, Prepared):
            target = self.variable(
                value.value, name, type_, [*having, *(step.member for step in value.steps)]
            )
            for step in value.steps:
                self.take(step, target)
            return target
        if isinstance(value, Injected):
            return injection.declare(self, value, name)
        type_ = type_ or self._declared_type(value, having)
        match value:
            case Stub():
                place, self._stub_count = self._stub_count, self._stub_count + 1
                self.stubs[place] = (
                    mocks.declare(self, value, type_, name, self._calls.get(place, {}))
                    if value.mock
                    else stubs.declare(self, value, type_, name)
                )
                return self.stubs[place]
            case TempPath():
                return self._folder.declare(value, name)
            case Items():
                return containers.declare(self, value, type_, name)
            case Literal():
                return block.declare(type_, name, block.literal(value, cast=not type_.primitive).code)
        if _is_raw(block, value) and any(argument != ANY for argument in type_.arguments):
            block.warnings.add("unchecked")
        sink = self._next_sink if _is_sink(value) else None
        variable = block.hold(type_, name, self._expression(value))
        if sink is not None and sink in self._watched:
            self.variables[sink] = variable
        return variable

    def within(self, block: Block) -> "Arranger":
        return Arranger(block)

    def adopt(self, mock: Stub, field: Expression) -> None:
        """Takes a mock that is a field of the test class."""
        place, self._stub_count = self._stub_count, self._stub_count + 1
        self.stubs[place] = field
        mocks.give_answers(self, mock, field, self._calls.get(place, {}))

    def stubbing(
        self, arguments: Arguments, write: Callable[[Sequence[Expression | None]], None], *, may_wait: bool
    ) -> None:
        """Names each argument by its variable, if it has one. The stubbing waits until that is declared."""
        named = [each and (self.as_passed(each) or each) for each in arguments]

        def known(value: Value | None) -> bool:
            return not isinstance(value, Same) or value.index in self.variables

        def finish() -> None:
            write([self.nested(each, "expected") if each and known(each) else None for each in named])

        if self._passed is None or not may_wait or (all(map(known, named)) and not self._waiting):
            finish()
        else:
            self._waiting.append(finish)

    def finish_stubbing(self) -> None:
        for finish in self._waiting:
            finish()

    def as_passed(self, value: Value) -> Same | None:
        """A flag, a 0 or a 1 is too often equal by chance."""
        if isinstance(value, Constant):
            alike = [at for at, each in enumerate(self._passed or ()) if each == value]
            return Same(value.type, alike[0]) if len(alike) == 1 else None
        if not isinstance(value, Literal) or value.value in ("", 0, 1):
            return None
        alike = [
            at
            for at, each in enumerate(self._passed or ())
            if isinstance(each, Literal)
            and (each.value, each.type.primitive) == (value.value, value.type.primitive)
        ]
        return Same(value.type, alike[0]) if len(alike) == 1 else None

    def answered(self, value: Value) -> Value:
        """Gives the object that a mock's answer is about a variable, which the answer then refers to."""
        if not (core := answered_object(value)):
            return value
        variable = self.named(core, name_after(self.block.types.nameable(core.type)))
        index, self._next_answered = self._next_answered, self._next_answered - 1
        self.variables[index] = variable
        return with_answered_object(value, Same(core.type, index))

    def recorder(self, stub: Stub, name: str) -> tuple[Expression, Expression] | None:
        """If the stub is a watched callback: its variable, and the list that it fills."""
        if self._stub_count not in self._watched:
            return None
        variables = stubs.declare_recorder(self.block, stub, self._declared_type(stub), name)
        self._stub_count += bool(variables)
        return variables

    def nested(self, value: Value, name: str) -> Expression:
        """The value for use within a larger expression. It gets a variable called `name` if it needs one."""
        if isinstance(value, Same):
            return self.variables[value.index]
        vague = re.fullmatch(r"value|item|element|answer|[a-z]\d?", name)
        if _is_sink(value) or (vague and not value.type.name.startswith("java.")):
            name = name_after(value.type)
        if self._needs_variable(value):
            return self.named(value, name)
        expression = self._expression(value)
        if isinstance(value, Call | Items) and len(flat(expression.code)) > _LONGEST_NESTED:
            return self.block.declare(self._declared_type(value), self.block.reserve(name), expression.code)
        return expression

    def named(self, value: Value, name: str, having: Sequence[Member] = ()) -> Expression:
        return self.variable(value, self.block.reserve(name), having=having)

    def take(self, step: Step, target: Expression | None) -> None:
        member = step.member
        if member.kind != "field":
            code, given = self._call(member, target, step.arguments)
            about = words(member.name)
            sets = (camel(about[1:]), given[0]) if about[:-1][:1] == ["set"] and len(given) == 1 else None
            self.block.run(code, Done(flat(code), target.code if target else "", sets))
            return
        if member.deprecated:
            self.block.warnings.add("deprecation")
        value = self.nested(step.arguments[0], member.name)
        if target:
            field = f"{self._having(member, target).enclosed}.{member.name}"
        else:
            field = self.block.static(member.owner, member.name)
        code = assignment(field, value.code).removesuffix(";")
        self.block.run(code, Done(flat(code), target.code if target else ""))

    def _having(self, member: Member, receiver: Expression) -> Expression:
        """A subclass in another package hides from the test what it overrides, or does not inherit."""
        types = self.block.types
        if member.visibility == "public" or not receiver.type or types.find(receiver.type, member):
            return receiver
        owner = self.block.catalog.ancestry(bound(receiver.type)).get(member.owner)
        return self.block.cast(receiver, types.nameable(owner)) if owner else receiver

    def invocation(self, member: Member, receiver: Expression | None, arguments: Sequence[Expression]) -> str:
        """With just the casts that make javac choose this overload."""
        block = self.block
        rivals = self._rivals(member, receiver)
        parameters = erased_parameters(member)

        def cast(arguments: Sequence[Expression], places: Collection[int]) -> list[Expression]:
            return [
                self._cast(each, member, at) if at in places else each for at, each in enumerate(arguments)
            ]

        def selects(places: Collection[int]) -> bool:
            types = [parameters[at] if at in places else each.type for at, each in enumerate(arguments)]
            return block.types.selects(member, rivals, types)

        loose = [
            at
            for at, (argument, parameter) in enumerate(zip(arguments, parameters, strict=True))
            if (not argument.type or erased(argument.type) != parameter) and block.types.can_name(parameter)
        ]
        if block.explicitness == Explicitness.NATURAL or not rivals:
            for at in list(loose):
                sole_null = member.varargs and at == len(arguments) - 1 and not arguments[at].type
                if not sole_null and (not rivals or selects([other for other in loose if other != at])):
                    loose.remove(at)
        return self._apply(member, receiver, cast(arguments, loose))

    def _cast(self, argument: Expression, member: Member, at: int) -> Expression:
        declared, types = bound(member.parameters[at].type), self.block.types
        usable = not has_variable(declared) and types.can_name(declared)
        return self.block.cast(argument, declared if usable else erased_parameters(member)[at])

    def _rivals(self, member: Member, receiver: Expression | None) -> list[Member]:
        on_receiver = receiver and member.kind == "method" and receiver.type
        return self.block.types.rivals(on_receiver or JType(member.owner), member)

    def _apply(self, member: Member, receiver: Expression | None, arguments: Sequence[Expression]) -> str:
        block = self.block
        if member.deprecated:
            block.warnings.add("deprecation")
        block.thrown += member.throws
        if member.kind == "constructor":
            diamond = (
                "<>"
                if block.types.is_generic(member.owner) and block.explicitness != Explicitness.RAW
                else ""
            )
            if receiver:
                target = f"{receiver.enclosed}.new {member.owner.rpartition('$')[2]}{diamond}"
            else:
                target = f"new {block.scope.class_name(member.owner)}{diamond}"
        elif receiver and not member.static:
            receiver = self._having(member, receiver)
            target = f"{receiver.enclosed}{JOINT * receiver.code.endswith(')')}.{member.name}"
        else:
            target = block.static(member.owner, member.name)
        return call(target, *(argument.code for argument in arguments))

    def _call(
        self, member: Member, receiver: Expression | None, values: Sequence[Value]
    ) -> tuple[str, tuple[str, ...]]:
        """With its arguments, as people are told them."""
        rivals = self._rivals(member, receiver)
        last = values[-1] if member.varargs and self.block.explicitness == Explicitness.NATURAL else None
        spreadable = isinstance(last, Items) and not containers.needs_variable(last)
        arguments = [
            # A lambda has no type of its own by which to choose an overload.
            self.named(value, name)
            if isinstance(value, Stub)
            and not value.mock
            and (rivals or member.parameters[at].type.name != value.type.name)
            else self.nested(value, name)
            for at, value in enumerate(values[:-1] if spreadable else values)
            if (name := name_for(member, at, value.type))
        ]
        if spreadable and isinstance(last, Items):
            items = [self.nested(item, name_after(item.type)) for item in last.items]
            if self.block.types.can_spread(member, rivals, [each.type for each in (*arguments, *items)]):
                return self._apply(member, receiver, [*arguments, *items]), _flat([*arguments, *items])
            arguments.append(containers.array(self.block, last.type, [item.code for item in items]))
        return self.invocation(member, receiver, arguments), _flat(arguments)

    def _expression(self, value: Value) -> Expression:
        block = self.block
        match value:
            case Literal():
                return block.literal(value)
            case Null():
                return Expression("null", None)
            case ClassLiteral():
                return Expression(block.class_literal(value.of), value.type)
            case Constant():
                if value.field.deprecated:
                    block.warnings.add("deprecation")
                return Expression(block.static(value.field.owner, value.field.name), value.field.type)
            case Items():
                return containers.expression(self, value)
            case Stub():
                self._stub_count += 1
                if value.mock:
                    return Expression(mocks.create(block, value.type), value.type)
                return stubs.expression(self, value)
            case TempPath():
                return self._folder.expression(value)
            case Call():
                return self._result_of(value)
            case Fixture():
                return self._from_helper(value)
            case Written():
                return self._written_by(value)
            case Same():
                return self.variables[value.index]
            case Prepared() | Injected():
                return self.named(value, name_after(value.type))
            case _:
                assert_never(value)

    def _result_of(self, value: Call) -> Expression:
        block, member = self.block, value.member
        self._next_sink -= _is_sink(value)
        receiver = None
        if source := value.receiver:
            # Nothing is inferred for a receiver, so a generic one has to be declared.
            inferred = block.types.is_generic(source.type.name) and not (
                isinstance(source, Constant | ClassLiteral)
                or (isinstance(source, Call) and (source.receiver or _starts_builder(source)))
            )
            name = name_after(source.type)
            if inferred or isinstance(source, Stub | Null) or not block.types.can_name(source.type):
                receiver = self.named(source, name, [member])
            else:
                receiver = self.nested(source, name)
                if receiver.type and receiver.type.is_primitive:
                    receiver = block.cast(receiver, source.type)
        code, given = self._call(member, receiver, value.arguments)
        if member.kind == "constructor":
            return Expression(code, JType(member.owner), arguments=None if receiver else given)
        if has_variable(member.type):
            return Expression(code, bound(value.type))
        result = Expression(code, bound(member.type))
        if member.type.primitive or block.types.is_subtype(member.type, value.type):
            return result
        return block.cast(result, self._declared_type(value))

    def _calls_helper(self, fixture: Fixture) -> bool:
        """Not once the test has failed, since the helper may do more than was understood of it."""
        at_home = fixture.helper.owner.rpartition(".")[2] in self.block.scope.outline.types
        return self.block.explicitness == Explicitness.NATURAL and (at_home or not fixture.local)

    def _from_helper(self, fixture: Fixture) -> Expression:
        helper = fixture.helper
        given = (
            self.nested(each, name_for(helper, at, each.type)) for at, each in enumerate(fixture.arguments)
        )
        target = helper.name if fixture.local else self.block.static(helper.owner, helper.name)
        return Expression(call(target, *(each.code for each in given)), fixture.type)

    def _written_by(self, written: Written) -> Expression:
        sink, watched = self._next_sink, self._watched
        self._watched = watched | {sink}
        self.named(written.writer, name_after(written.writer.type))
        self._watched = watched
        stream = self.variables[sink] if sink in watched else self.variables.pop(sink)
        return Expression(f"{stream.code}.toByteArray()", written.type)

    def _needs_variable(self, value: Value) -> bool:
        if isinstance(value, Literal | Null | ClassLiteral | Constant):
            return False
        if isinstance(value, Injected | Prepared) or self.block.explicitness != Explicitness.NATURAL:
            return True
        if isinstance(value, Fixture):
            return not self._calls_helper(value)
        if isinstance(value, Stub) and value.mock:
            called = self._stub_count in self._watched
            return called or bool(value.answers) or self.block.types.is_generic(value.type.name)
        if isinstance(value, Stub):
            return stubs.needs_variable(self.block, value)
        if isinstance(value, TempPath):
            return value.content is not None
        if _is_sink(value):
            return self._next_sink in self._watched
        return isinstance(value, Items) and containers.needs_variable(value)

    def _declared_type(self, value: Value, having: Sequence[Member] = ()) -> JType:
        types = self.block.types
        type_ = types.nameable(bound(value.type), having)
        made_here = isinstance(value, Stub | Null) or (
            isinstance(value, Call)
            and (value.member.kind == "constructor" or has_variable(value.member.type))
        )
        if isinstance(value, ClassLiteral) and not type_.arguments:
            return types.readable(type_)
        if isinstance(value, Items):
            return containers.declared_type(self.block, value, type_, bool(having))
        if made_here and (having or not type_.arguments or isinstance(value, Stub | Null)):
            return types.creatable(type_)
        return type_ if any(member.parameters for member in having) else types.readable(type_)
