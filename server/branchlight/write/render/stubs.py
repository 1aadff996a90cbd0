"""Stand-ins that need no Mockito: lambdas and anonymous classes."""

from collections.abc import Sequence
from typing import assert_never

from branchlight.candidate.nodes import (
    Answer,
    Callback,
    ClassLiteral,
    Constant,
    Echo,
    Literal,
    Null,
    Reply,
    Stub,
    Throw,
    Value,
)
from branchlight.candidate.types import BOXES, OBJECT, VOID, JType, Member
from branchlight.source.identifiers import camel
from branchlight.write.english.inputs import Done
from branchlight.write.english.words import answer_variable, name_for
from branchlight.write.render.arranging import Arranging
from branchlight.write.render.block import Block, Explicitness, Expression
from branchlight.write.render.layout import Line, call, flat, listed
from branchlight.write.render.static_types import bound, descriptor_types

_ZEROS = {"boolean": "false", "char": "'\\0'"}


def needs_variable(block: Block, stub: Stub) -> bool:
    return _function(block, stub, stub.type) is None


def expression(arranger: Arranging, stub: Stub) -> Expression:
    method = _function(arranger.block, stub, stub.type)
    assert method
    return Expression(_lambda(arranger, stub, method), stub.type, operand=False)


def declare(arranger: Arranging, stub: Stub, type_: JType, name: str) -> Expression:
    block = arranger.block
    if method := _function(block, stub, type_):
        return block.declare(type_, name, _lambda(arranger, stub, method))
    return _declare_fake(arranger, stub, type_, name)


def declare_recorder(
    block: Block, stub: Stub, type_: JType, name: str
) -> tuple[Expression, Expression] | None:
    """A callback with one parameter, and the list of what it is given. None for any other stub."""
    method = None if stub.mock else _function(block, stub, type_)
    if not method or stub.answers or method.type != VOID or len(method.parameters) != 1:
        return None
    item = block.types.nameable(bound(method.parameters[0].type))
    item = JType(BOXES[item.name]) if item.is_primitive else item
    created = f"new {block.scope.class_name('java.util.ArrayList')}<>()"
    received = block.declare(JType("java.util.List", (item,)), block.reserve("received"), created)
    block.summary.pop()
    return block.declare(type_, name, f"{received.code}::add"), received


def _operands(arranger: Arranging, stub: Stub) -> list[tuple[Reply, list[str]]]:
    """An object is built once, outside the fake, since every call uses that same one."""

    def code(value: Value, name: str) -> str:
        plain = isinstance(value, Literal | Null | Constant | ClassLiteral)
        return (arranger.nested if plain else arranger.named)(value, name).code

    def operands(reply: Reply) -> list[str]:
        match reply:
            case Answer():
                return [code(reply.value, answer_variable(reply.method.name))]
            case Throw():
                return [code(reply.exception, "failure")]
            case Echo():
                return []
            case Callback():
                return [code(value, "value") for value in reply.call.arguments]
            case _:
                assert_never(reply)

    return [(reply, operands(reply)) for reply in stub.answers]


def _statement(reply: Reply, operands: Sequence[str], parameters: Sequence[str]) -> str:
    """Without its semicolon."""
    match reply:
        case Answer():
            return f"return {operands[0]}"
        case Throw():
            return f"throw {operands[0]}"
        case Echo():
            return f"return {parameters[reply.index]}"
        case Callback():
            code = call(f"{parameters[reply.index]}.{reply.call.member.name}", *operands)
            return code if reply.method.type == VOID else f"return {code}"
        case _:
            assert_never(reply)


def _default(method: Member) -> str:
    return _ZEROS.get(method.type.name, "0") if method.type.is_primitive else "null"


def _to_implement(block: Block, stub: Stub, type_: JType) -> list[Member]:
    answered = {answer.method.signature for answer in stub.answers}
    info = block.catalog.describe(type_.name)
    of_object = block.catalog.members(OBJECT) if info and info.kind == "interface" else ()
    given = {member.signature for member in of_object if member.visibility == "public"}
    return [
        member
        for member in block.catalog.members(bound(type_))
        if member.kind == "method"
        and (member.signature in answered or (member.abstract and member.signature not in given))
    ]


def _function(block: Block, stub: Stub, type_: JType) -> Member | None:
    """The one method, if a lambda will do."""
    info = block.catalog.describe(type_.name)
    methods = _to_implement(block, stub, type_)
    if not info or info.kind != "interface" or len(methods) != 1 or len(stub.answers) > 1:
        return None
    return methods[0] if methods[0].abstract and not methods[0].type_parameters else None


def _lambda(arranger: Arranging, stub: Stub, method: Member) -> str:
    block, answers = arranger.block, _operands(arranger, stub)
    if answers and isinstance(reply := answers[0][0], Callback) and not reply.call.arguments:
        return f"{block.scope.class_name(reply.call.member.owner)}::{reply.call.member.name}"
    names = [block.reserve(name_for(method, at)) for at in range(len(method.parameters))]
    block.release_names(names)
    head = names[0] if len(names) == 1 else f"({', '.join(names)})"
    if not answers:
        return f"{head} -> {'{}' if method.type == VOID else _default(method)}"
    body = _statement(*answers[0], names)
    return f"{head} -> " + (f"{{ {body}; }}" if body.startswith("throw ") else body.removeprefix("return "))


def _declare_fake(arranger: Arranging, stub: Stub, type_: JType, name: str) -> Expression:
    block = arranger.block
    answers = _operands(arranger, stub)
    declared = block.type(type_)
    lines = [Line(f"{declared} {name} = new {declared}({', '.join(_super_arguments(block, type_))}) {{")]
    said = [f"{name} = a fake"]
    for method in _to_implement(block, stub, type_):
        own = [(reply, codes) for reply, codes in answers if reply.method.signature == method.signature]
        parameters = _parameter_names(method, [code for _, codes in own for code in codes])
        statements = [_statement(reply, codes, parameters) for reply, codes in own]
        head = _method_head(
            block, method, parameters, block.types.is_raw(type_) or block.explicitness == Explicitness.RAW
        )
        if method.throws and any(isinstance(reply, Throw) for reply, _ in own):
            head += f" throws {', '.join(block.scope.type(bound(each)) for each in method.throws)}"
        lines += [Line("")] * (len(lines) > 1) + _method(method, head, statements)
        if statements:
            told = ", then ".join(flat(each).replace(" ", "s ", 1) for each in statements)
            said.append(f"{name}.{method.name}({'...' if method.parameters else ''}) {told}")
    block.lines += [*lines, Line("};")] if len(lines) > 1 else [Line(lines[0].code + "};")]
    block.summary += map(Done, said)
    return Expression(name, type_)


def _method(method: Member, head: str, statements: list[str]) -> list[Line]:
    """Several statements take turns, and the last one repeats."""
    if not statements and method.type == VOID:
        return [Line("@Override", 1), Line(head + " {}", 1)]
    *first, last = statements or [f"return {_default(method)}"]
    counter = camel([method.name, "calls"])
    lines = [Line(f"private int {counter};", 1), Line("")] if first else []
    lines += [Line("@Override", 1), Line(head + " {", 1)]
    lines += [Line(f"{counter}++;", 2)] if first else []
    for turn, statement in enumerate(first, 1):
        lines += [Line(f"if ({counter} == {turn}) {{", 2), Line(f"{statement};", 3), Line("}", 2)]
    return [*lines, Line(f"{last};", 2), Line("}", 1)]


def _parameter_names(method: Member, used: Sequence[str]) -> list[str]:
    """A parameter may hide a local variable, but not one that the method uses."""
    wanted = [name_for(method, at) for at in range(len(method.parameters))]
    return [
        name if [*wanted, *used].count(name) == 1 else f"{name}{at + 1}" for at, name in enumerate(wanted)
    ]


def _super_arguments(block: Block, type_: JType) -> Sequence[str]:
    info = block.catalog.describe(type_.name)
    members = info.members if info else ()
    usable = [member for member in members if member.kind == "constructor" and member.visibility != "private"]
    if not usable:
        return ()
    simplest = min(usable, key=lambda constructor: len(constructor.parameters))
    block.thrown += simplest.throws
    return [_ZEROS.get(p.type.name, "0") if p.type.is_primitive else "null" for p in simplest.parameters]


def _method_head(block: Block, method: Member, names: Sequence[str], raw: bool) -> str:
    declared = [*(parameter.type for parameter in method.parameters), method.type]
    *types, result = (
        block.scope.type(bound(each)) for each in (descriptor_types(method) if raw else declared)
    )
    if method.varargs:
        types[-1] = types[-1].removesuffix("[]") + "..."
    variables = []
    for variable in () if raw else method.type_parameters:
        limits = " & ".join(block.scope.type(limit) for limit in variable.bounds if limit != OBJECT)
        variables.append(f"{variable.name} extends {limits}" if limits else variable.name)
    generic = f"<{', '.join(variables)}> " if variables else ""
    access = "" if method.visibility == "package" else method.visibility + " "
    return listed(f"{access}{generic}{result} {method.name}(", map("{} {}".format, types, names), ")")
