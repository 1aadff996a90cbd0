"""An object whose fields a container fills: by Mockito's @InjectMocks, or by spring-test's `setField`."""

from collections.abc import Mapping

from branchlight.candidate.nodes import Injected, Step, Stub
from branchlight.candidate.types import JType
from branchlight.solve.values.beans import REFLECTION_UTILS, takes_injected_mocks
from branchlight.source.identifiers import camel
from branchlight.write.english.words import name_after
from branchlight.write.render import fixtures
from branchlight.write.render.arranging import Arranging
from branchlight.write.render.block import Block, Explicitness, Expression
from branchlight.write.render.layout import Line, call, flat
from branchlight.write.render.literals import quoted

_ANNOTATIONS = "org.mockito.MockitoAnnotations"


def declare(arranger: Arranging, bean: Injected, name: str) -> Expression:
    """`name` has been reserved."""
    block = arranger.block
    block.release_names([name])
    mocks = _for_mockito(block, bean)
    if mocks:
        target, fields = _open_mocks(block, bean, mocks)
    else:
        target, fields = arranger.named(bean.made, name), {}
    fill(arranger, bean, target, fields)
    return target


def fill(arranger: Arranging, bean: Injected, target: Expression, fields: Mapping[Step, Expression]) -> None:
    """`fields` are the mocks that @InjectMocks has put in."""
    block = arranger.block
    for step in bean.fields:
        member, value = step.member, step.arguments[0]
        if isinstance(value, Stub) and step in fields:
            arranger.adopt(value, fields[step])
        elif member.kind == "method" or block.types.find(bean.type, member):
            arranger.take(step, target)
        else:
            # A lambda has no type of its own to be passed as an Object.
            code = (arranger.named if isinstance(value, Stub) else arranger.nested)(value, member.name).code
            setter = block.static(REFLECTION_UTILS, "setField")
            block.run(call(setter, target.code, quoted(member.name), code), f"{member.name} = {flat(code)}")


def _for_mockito(block: Block, bean: Injected) -> list[Step]:
    """The fields that @InjectMocks fills. Where that has failed once, `setField` does, if it is there."""
    info = block.catalog.describe(bean.type.name)
    failed = block.explicitness != Explicitness.NATURAL and block.catalog.describe(REFLECTION_UTILS)
    if not info or not takes_injected_mocks(info) or bean.made.arguments or failed:
        return []
    return [
        step
        for step in bean.fields
        if step.member.kind == "field" and isinstance(mock := step.arguments[0], Stub) and mock.mock
    ]


def _open_mocks(block: Block, bean: Injected, mocks: list[Step]) -> tuple[Expression, dict[Step, Expression]]:
    """Without a shared set-up each test opens the mocks itself, so that the other tests run as before."""
    fields = {step: _field(block, "Mock", step.member.type, step.member.name) for step in mocks}
    has_others = any(m.kind == "constructor" and m.parameters for m in block.catalog.members(bean.type))
    # Left to itself, Mockito would call the constructor with the most parameters, and fill no field.
    made = f" = new {block.scope.type(bean.type)}()" if has_others else ""
    target = _field(block, "InjectMocks", bean.type, name_after(bean.type), made)
    opens = any(member.name == "openMocks" for member in block.catalog.members(JType(_ANNOTATIONS)))
    set_up = block.scope.outline.set_up if block.explicitness == Explicitness.NATURAL else None
    shared = set_up if set_up and set_up.kept == "injected" else None
    if not (shared and shared.exists):
        own = block.sibling() if shared else block
        own.lines.append(Line(f"{own.static(_ANNOTATIONS, 'openMocks' if opens else 'initMocks')}(this);"))
        if shared:
            block.scope.fixtures["setUp"] = fixtures.before_each(own)
    return target, fields


def _field(block: Block, annotation: str, type_: JType, wanted: str, initialiser: str = "") -> Expression:
    """One of that name and type that the test class already has is taken to be annotated for the job."""
    scope, written = block.scope, block.scope.type(type_)
    known = scope.outline.fields
    name = wanted if known.get(wanted, written) == written else camel(["injected", wanted])
    if name not in known:
        mark = scope.class_name(f"org.mockito.{annotation}")
        scope.fixtures[name] = [Line(f"@{mark}"), Line(f"private {written} {name}{initialiser};")]
    # An argument's variable may have the name already.
    return Expression(name if block.reserve(name) == name else f"this.{name}", type_)
