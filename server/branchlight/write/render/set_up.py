"""Takes a test's receiver and its mocks from the class's set-up, and writes that when it is first used."""

from collections.abc import Sequence
from dataclasses import replace

from branchlight.candidate.nodes import Call, Injected, Prepared, Same, Stub, Value
from branchlight.candidate.tree import bare, is_mock
from branchlight.candidate.types import Member
from branchlight.write.english.words import name_after, name_for
from branchlight.write.merge.set_up import MockField, SetUp
from branchlight.write.render import fixtures, injection, mocks
from branchlight.write.render.arranging import Arranging
from branchlight.write.render.block import Explicitness, Expression
from branchlight.write.render.layout import Line, assignment, call

_OUTER = -1
"""An inner object's outer one stands in the receiver's place until that is made."""


def receiver(arranger: Arranging, value: Value, name: str, having: Sequence[Member]) -> Expression:
    """`name` has been reserved."""
    block, made = arranger.block, bare(value)
    set_up = block.scope.outline.set_up if block.explicitness == Explicitness.NATURAL else None
    if set_up and isinstance(made, Call) and set_up.kept != "injected" and _fits(set_up, made):
        target = _constructed(arranger, set_up, made, name)
        if isinstance(bean := value.value if isinstance(value, Prepared) else value, Injected):
            injection.fill(arranger, bean, target, {})
        for step in value.steps if isinstance(value, Prepared) else ():
            arranger.take(step, target)
        return target
    outer = value.receiver if isinstance(value, Call) and value.member.kind == "constructor" else None
    if set_up and isinstance(outer, Call) and set_up.kept != "injected" and _fits(set_up, outer):
        assert isinstance(value, Call)
        arranger.variables[_OUTER] = _constructed(
            arranger, set_up, outer, block.reserve(name_after(outer.type))
        )
        value = replace(value, receiver=Same(outer.type, _OUTER))
    return arranger.variable(value, name, having=having)


def constructor_mocks(arranger: Arranging, act: Call) -> dict[int, Expression]:
    """For a test of the constructor itself: the fields that hold its arguments."""
    block = arranger.block
    set_up = block.scope.outline.set_up if block.explicitness == Explicitness.NATURAL else None
    if not set_up or set_up.kept == "injected" or not _fits(set_up, act):
        return {}
    if not set_up.exists and set_up.name not in block.scope.fixtures:
        _declare(arranger, set_up)
    shared = _shared_mocks(set_up, act)
    block.release_names(name_for(act.member, at, act.arguments[at].type) for at in shared)
    return {at: Expression(block.field(mock.name), mock.type) for at, mock in shared.items()}


def _fits(set_up: SetUp, made: Call) -> bool:
    return made.member == set_up.made.member


def _shared_mocks(set_up: SetUp, made: Call) -> dict[int, MockField]:
    """A few tests pass something else in a mock's place."""
    given = {at: each for at, each in enumerate(made.arguments) if is_mock(each)}
    return {
        at: mock for at, mock in set_up.mocks.items() if at in given and given[at].type.name == mock.type.name
    }


def _constructed(arranger: Arranging, set_up: SetUp, made: Call, name: str) -> Expression:
    block = arranger.block
    fields = {
        at: Expression(block.field(mock.name), mock.type) for at, mock in _shared_mocks(set_up, made).items()
    }
    given = {}
    plain = (at for at in range(len(made.arguments)) if at not in fields)
    is_odd = any(
        at in set_up.mocks or (at not in set_up.varying and made.arguments[at] != set_up.made.arguments[at])
        for at in plain
    )
    for at, value in enumerate(made.arguments):
        if at in fields:
            assert isinstance(value, Stub)
            arranger.adopt(value, fields[at])
        elif at in set_up.varying or set_up.kept == "local" or is_odd:
            given[at] = arranger.nested(value, name_for(made.member, at, value.type))
    if not set_up.exists and set_up.name not in block.scope.fixtures:
        _declare(arranger, set_up)
    if set_up.kept == "field":
        block.release_names([name])
        target = Expression(block.field(set_up.name), made.type)
        if is_odd:
            code = arranger.invocation(
                made.member, None, [each for _, each in sorted((fields | given).items())]
            )
            block.run(assignment(target.code, code).removesuffix(";"))
        return target
    if set_up.kept == "factory" and not is_odd:
        block.thrown += block.scope.thrown_by[set_up.name]
        return block.declare(made.type, name, call(set_up.name, *(each.code for each in given.values())))
    arguments = [(fields | given)[at] for at in range(len(made.arguments))]
    return block.declare(made.type, name, arranger.invocation(made.member, None, arguments))


def construction(arranger: Arranging, set_up: SetUp) -> str:
    """From the fields. What varies becomes a parameter of the block's method."""
    block, member = arranger.block, set_up.made.member
    arguments = []
    for mock in set_up.mocks.values():
        block.reserve(mock.name)
    for at, value in enumerate(set_up.made.arguments):
        if at in set_up.mocks:
            arguments.append(Expression(set_up.mocks[at].name, set_up.mocks[at].type))
        elif at in set_up.varying:
            type_, name = member.parameters[at].type, block.reserve(name_for(member, at))
            block.parameters.append(f"{block.type(type_)} {name}")
            arguments.append(Expression(name, type_))
        else:
            arguments.append(arranger.nested(value, name_for(member, at, value.type)))
    return arranger.invocation(member, None, arguments)


def _declare(arranger: Arranging, set_up: SetUp) -> None:
    """Mocks are made before each test, and not with their fields, as one instance may run all tests."""
    scope, type_ = arranger.block.scope, set_up.made.type
    before, factory = arranger.block.sibling(), arranger.block.sibling()
    fields = {mock.name: mock.type for mock in set_up.mocks.values()}
    for name, mocked in fields.items():
        before.lines.append(Line(assignment(name, mocks.create(before, mocked))))
    methods = []
    if set_up.kept == "field":
        fields[before.reserve(set_up.name)] = type_
        before.lines.append(Line(assignment(set_up.name, construction(arranger.within(before), set_up))))
    elif set_up.kept == "factory":
        factory.lines.append(Line(f"return {construction(arranger.within(factory), set_up)};"))
        methods = [Line(""), *fixtures.method(factory, [], f"private {factory.type(type_)} {set_up.name}")]
        scope.thrown_by[set_up.name] = list(filter(None, [factory.types.throws_clause(factory.thrown)]))
    declarations = [Line(f"private {scope.type(each)} {name};") for name, each in fields.items()]
    scope.fixtures[set_up.name] = [*declarations, Line(""), *fixtures.before_each(before), *methods]
