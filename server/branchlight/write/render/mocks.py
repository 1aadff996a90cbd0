"""Mockito mocks, and what they are told to answer."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import assert_never

from branchlight.candidate.nodes import Answer, Callback, Constant, Echo, Reply, Step, Stub, Throw, Value
from branchlight.candidate.tree import stubs_of
from branchlight.candidate.types import VOID, JType, Member, has_variable
from branchlight.write.english.inputs import A_MOCK, Done
from branchlight.write.english.words import answer_variable, name_after, name_for
from branchlight.write.render.arranging import Arguments, Arranging
from branchlight.write.render.block import Block, Explicitness, Expression
from branchlight.write.render.layout import JOINT, call, flat
from branchlight.write.render.static_types import bound, erased_parameters

MOCKITO = "org.mockito.Mockito"

Calls = Mapping[str, Sequence[Arguments]]
"""By a method's signature."""

_MATCHERS = "org.mockito.ArgumentMatchers"
_MOST_CASES = 3


def create(block: Block, type_: JType) -> str:
    mock = block.scope.static_method(MOCKITO, "mock")
    if block.types.is_generic(type_.name):
        infers = any(
            member.name == "mock" and member.varargs for member in block.catalog.members(JType(MOCKITO))
        )
        if infers and block.explicitness == Explicitness.NATURAL:
            return f"{mock}()"
        block.warnings.add("unchecked")
    return f"{mock}({block.class_literal(type_)})"


def declare(arranger: Arranging, stub: Stub, type_: JType, name: str, calls: Calls) -> Expression:
    variable = arranger.block.declare(type_, name, create(arranger.block, type_), A_MOCK)
    give_answers(arranger, stub, variable, calls)
    return variable


def stub_static(arranger: Arranging, step: Step) -> None:
    block, method, owner = arranger.block, step.member, JType(step.member.owner)
    if owner.name not in block.resources:
        name = block.reserve(name_after(owner))
        made = f"{block.scope.static_method(MOCKITO, 'mockStatic')}({block.class_literal(owner)})"
        declaration = f"{block.type(JType('org.mockito.MockedStatic', (owner,)))} {name} = {made}"
        block.resources[owner.name] = name, declaration
    called = block.static(method.owner, method.name)
    shown = f"{called}({'...' * bool(method.parameters)})"
    if method.type == VOID:
        block.summary.append(Done(f"{shown} does nothing", ""))
        return
    answer = _value(arranger, step.arguments[0], answer_variable(method.name))
    matchers = matching(block, owner, method, [None] * len(method.parameters))
    reference = call(f"() -> {called}", *matchers) if matchers else f"{block.type(owner)}::{method.name}"
    stubbing = call(f"{block.resources[owner.name][0]}.when", reference)
    block.run(stubbing + call(f"{JOINT}.thenReturn", answer), f"{shown} returns {flat(answer)}")


def give_answers(arranger: Arranging, stub: Stub, mock: Expression, calls: Calls) -> None:
    block = arranger.block
    by_method: dict[str, list[tuple[Reply, str]]] = {}
    last = {reply.method.signature: at for at, reply in enumerate(stub.answers)}
    for at, reply in enumerate(stub.answers):
        signature = reply.method.signature
        by_method.setdefault(signature, []).append((reply, _operand(arranger, reply)))
        if at == last[signature]:
            seen = calls.get(signature, ()) if block.explicitness == Explicitness.NATURAL else ()
            for arguments, replies in _cases(block, reply.method, by_method[signature], seen).items():
                arranger.stubbing(arguments, partial(_stub, block, mock, replies), may_wait=bool(seen))


def _cases(
    block: Block, method: Member, replies: list[tuple[Reply, str]], calls: Sequence[Arguments]
) -> dict[Arguments, list[tuple[Reply, str]]]:
    """The replies that each list of arguments got, so that a call with other arguments gets none."""
    cases: dict[Arguments, list[tuple[Reply, str]]] = {}
    for turn, arguments in enumerate(calls):
        cases.setdefault(arguments, []).append(replies[min(turn, len(replies) - 1)])
    for sequence in cases.values():
        while len(sequence) > 1 and sequence[-1] is sequence[-2]:
            sequence.pop()
    given = list(chain.from_iterable(cases))
    overlap = len(cases) > 1 and None in given
    hidden = any(isinstance(each, Constant) and not block.types.can_name(each.type) for each in given)
    if not cases or overlap or hidden or len(cases) > _MOST_CASES:
        return {(None,) * len(method.parameters): replies}
    return cases


def _operand(arranger: Arranging, reply: Reply) -> str:
    """What goes into `thenReturn`, `thenThrow` or `thenAnswer`."""
    match reply:
        case Answer():
            return _value(arranger, arranger.answered(reply.value), answer_variable(reply.method.name))
        case Throw():
            return _value(arranger, reply.exception, "failure")
        case Echo():
            return _answering(arranger.block, f".getArgument({reply.index})")
        case Callback():
            block, function = arranger.block, reply.call.member
            block.thrown += function.throws
            type_ = block.type(block.types.nameable(bound(reply.method.parameters[reply.index].type)))
            given = [
                arranger.named(value, name_for(function, at, value.type)).code
                for at, value in enumerate(reply.call.arguments)
            ]
            code = call(f".<{type_}>getArgument({reply.index}){JOINT}.{function.name}", *given)
            return _answering(block, code, gives=function.type != VOID)
        case _:
            assert_never(reply)


def _answering(block: Block, code: str, gives: bool = True) -> str:
    name = block.reserve("invocation")
    block.release_names([name])
    return f"{name} -> {name}{code}" if gives else f"{name} -> {{ {name}{code}; return null; }}"


def _value(arranger: Arranging, value: Value, name: str) -> str:
    """Mockito forbids making a mock in the middle of stubbing another."""
    return (arranger.named if stubs_of(value) else arranger.nested)(value, name).code


def _stub(
    block: Block,
    mock: Expression,
    replies: Sequence[tuple[Reply, str]],
    arguments: Sequence[Expression | None],
) -> None:
    assert mock.type
    method = block.types.find(mock.type, replies[0][0].method) or replies[0][0].method
    block.thrown += method.throws
    given = [
        each if each and _can_pass(block, each, parameter.type) else None
        for each, parameter in zip(arguments, method.parameters, strict=True)
    ]
    matchers = matching(block, mock.type, method, given)
    verbs = [(_verb(reply), code) for reply, code in replies]
    said = ", then ".join(_said(reply, code) for reply, code in replies)
    shown = (
        ", ".join(flat(each.code) if each else "..." for each in given) if any(given) else "..." * bool(given)
    )
    summary = f"{mock.code}.{method.name}({shown}) {said}"
    returned = method.type
    captures = returned.wildcard or any(argument.wildcard for argument in returned.arguments)
    untyped = (captures or method.type_parameters) and any(verb == "Return" for verb, _ in verbs)
    if untyped or returned == VOID or block.explicitness != Explicitness.NATURAL:
        first, *more = verbs
        code = call(block.scope.static_method(MOCKITO, f"do{first[0]}"), first[1])
        code += "".join(call(f"{JOINT}.do{verb}", operand) for verb, operand in more)
        block.run(call(f"{code}{JOINT}.when({mock.code}).{method.name}", *matchers), summary)
    else:
        code = call(block.scope.static_method(MOCKITO, "when"), call(f"{mock.code}.{method.name}", *matchers))
        block.run(code + "".join(call(f"{JOINT}.then{verb}", operand) for verb, operand in verbs), summary)


def _can_pass(block: Block, argument: Expression, parameter: JType) -> bool:
    """The code may have cast what the test knows by a wider type."""
    if not argument.type or argument.type.primitive or has_variable(parameter):
        return True
    return block.types.is_subtype(argument.type, parameter)


def _verb(reply: Reply) -> str:
    return "Return" if isinstance(reply, Answer) else "Throw" if isinstance(reply, Throw) else "Answer"


def _said(reply: Reply, code: str) -> str:
    match reply:
        case Answer():
            return f"returns {flat(code)}"
        case Throw():
            return f"throws {flat(code)}"
        case Echo():
            return "returns its argument"
        case Callback():
            return "calls its callback"
        case _:
            assert_never(reply)


def matching(
    block: Block,
    mock: JType,
    method: Member,
    arguments: Sequence[Expression | None],
    *,
    captors: Mapping[int, str] | None = None,
    maybe_null: bool = True,
) -> list[str]:
    """The arguments of a call that is stubbed or verified: all plain values, or else all matchers."""
    exact = None not in arguments and not method.varargs
    parameters, rivals = erased_parameters(method), block.types.rivals(mock, method)
    codes = []
    for at, given in enumerate(arguments):
        if captors and at in captors:
            codes.append(f"{captors[at]}.capture()")
        elif given is None or (method.varargs and at == len(arguments) - 1):
            codes.append(_any_argument(block, mock, method, at, maybe_null))
        else:
            types = [given.type if place == at else each for place, each in enumerate(parameters)]
            if not block.types.selects(method, rivals, types):
                given = block.cast(given, parameters[at])
            if not (exact or given.type) and block.catalog.describe(_MATCHERS):
                codes.append(f"{_matcher(block, 'isNull')}()")
            else:
                codes.append(given.code if exact else call(_matcher(block, "eq"), given.code))
    return codes


def _any_argument(block: Block, mock: JType, method: Member, at: int, maybe_null: bool) -> str:
    parameter = erased_parameters(method)[at]
    if parameter.is_primitive:
        return f"{_matcher(block, 'any' + parameter.name.capitalize())}()"
    varargs = method.varargs and at == len(method.parameters) - 1
    if (varargs or block.types.rivals(mock, method)) and block.types.can_name(parameter):
        return f"{_matcher(block, 'nullable' if maybe_null else 'any')}({block.class_literal(parameter)})"
    return f"{_matcher(block, 'any')}()"


def _matcher(block: Block, name: str) -> str:
    owner = _MATCHERS if block.catalog.describe(_MATCHERS) else "org.mockito.Matchers"
    return block.scope.static_method(owner, name)
