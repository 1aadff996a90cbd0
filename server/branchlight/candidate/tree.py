"""Walking and rebuilding candidates."""

from collections.abc import Iterator
from typing import NamedTuple, assert_never, cast

from branchlight.candidate.nodes import (
    Answer,
    Call,
    Callback,
    Candidate,
    ClassLiteral,
    Constant,
    Echo,
    Fixture,
    Injected,
    Items,
    Literal,
    Null,
    Prepared,
    Reply,
    Same,
    Step,
    Stub,
    TempPath,
    Throw,
    Value,
    Written,
)
from branchlight.candidate.types import OBJECT, JType, Member

Node = Value | Step | Reply | Candidate
Route = tuple[int, ...]
"""The child to take at each level."""

_WRAPPERS = frozenset({"of", "just", "completedFuture"})


class Place(NamedTuple):
    """A value within a candidate, and what may stand there instead."""

    route: Route
    value: Value
    slot: JType
    name: str
    """The parameter that it is passed as, if any."""
    nullable: bool
    member: Member | None
    """The nearest call that it is handed to."""
    injected: bool = False
    """A container would put a bean here, so only a mock may stand here, though its answers are free."""


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Literal() | Null() | ClassLiteral() | Constant() | TempPath() | Same() | Echo():
            return ()
        case Call():
            own = node.arguments if node.receiver is None else (node.receiver, *node.arguments)
            return (*own, *node.then) if node.then else own
        case Step() | Fixture():
            return node.arguments
        case Items():
            return node.items
        case Prepared():
            return (node.value, *node.steps)
        case Candidate():
            return (node.act, *node.setup)
        case Stub():
            return node.answers
        case Answer():
            return (node.value,)
        case Throw():
            return (node.exception,)
        case Callback():
            return (node.call,)
        case Injected():
            return (node.made, *node.fields)
        case Written():
            return (node.writer,)
        case _:
            assert_never(node)


def with_children(node: Node, kids: tuple[Node, ...]) -> Node:
    values = cast("tuple[Value, ...]", kids)
    steps = cast("tuple[Step, ...]", kids)
    match node:
        case Call():
            first, end = node.receiver is not None, len(kids) - len(node.then)
            return Call(node.type, node.member, values[0] if first else None, values[first:end], steps[end:])
        case Candidate():
            return Candidate(cast("Call", kids[0]), steps[1:])
        case Step():
            return Step(node.member, values, node.undo, node.stubbed)
        case Items():
            return Items(node.type, values, node.frozen)
        case Prepared():
            return prepare(values[0], steps[1:])
        case Stub():
            return Stub(node.type, cast("tuple[Reply, ...]", kids), node.mock)
        case Answer():
            return Answer(node.method, values[0])
        case Throw():
            return Throw(node.method, values[0])
        case Callback():
            return Callback(node.method, node.index, steps[0])
        case Injected():
            return Injected(cast("Call", kids[0]), steps[1:])
        case Written():
            return Written(values[0])
        case Fixture():
            return Fixture(node.helper, values, node.body, node.local)
        case Literal() | Null() | ClassLiteral() | Constant() | TempPath() | Same() | Echo():
            return node
        case _:
            assert_never(node)


def prepare(value: Value, steps: tuple[Step, ...]) -> Value:
    """The value after more steps, never nested and never with none."""
    if isinstance(value, Prepared):
        return Prepared(value.value, value.steps + steps)
    return Prepared(value, steps) if steps else value


def inlined(fixture: Fixture) -> Value:
    """What the helper does, with its arguments put in."""

    def filled(node: Node) -> Node:
        if isinstance(node, Same):
            return fixture.arguments[node.index]
        return with_children(node, tuple(map(filled, children(node))))

    return cast("Value", filled(fixture.body))


def bare(value: Value | None) -> Value | None:
    """As its constructor leaves it. One that is made without arguments keeps its injected fields."""
    value = value.value if isinstance(value, Prepared) else value
    return value.made if isinstance(value, Injected) and value.made.arguments else value


def _put(node: Node, route: Route, new: Node) -> Node:
    if not route:
        return new
    kids = children(node)
    at = route[0]
    return with_children(node, (*kids[:at], _put(kids[at], route[1:], new), *kids[at + 1 :]))


def put(candidate: Candidate, route: Route, new: Node) -> Candidate:
    return cast("Candidate", _put(candidate, route, new))


def node_at(node: Node, route: Route) -> Node:
    for index in route:
        node = children(node)[index]
    return node


def walk(node: Node) -> Iterator[Node]:
    """The node and all within it, in building order."""
    stack = [node]
    while stack:
        yield (current := stack.pop())
        stack += reversed((*current.setup, current.act) if type(current) is Candidate else children(current))


def stubs_of(node: Node) -> list[Stub]:
    """A run knows a stub by its index in this list."""
    return [part for part in walk(node) if isinstance(part, Stub)]


def is_mock(node: Node) -> bool:
    return isinstance(node, Stub) and node.mock


def is_static_mock(node: Node) -> bool:
    return isinstance(node, Step) and node.stubbed


def has_mocks(node: Node) -> bool:
    return any(is_mock(part) or is_static_mock(part) for part in walk(node))


def answered_object(value: Value) -> Value | None:
    """What a mock's answer is about: the object itself, or the first in an Optional, a list or a future."""
    if wrapped := _wrapped(value):
        return answered_object(wrapped)
    own = isinstance(value, Call | Prepared | Injected | Fixture) and not value.type.name.startswith("java.")
    if own and isinstance(value, Call) and value.member.name in ("empty", "error"):
        return None
    return value if own or (isinstance(value, Stub) and value.mock) else None


def with_answered_object(value: Value, new: Value) -> Value:
    if not (wrapped := _wrapped(value)):
        return new
    return cast("Value", with_children(value, (with_answered_object(wrapped, new), *children(value)[1:])))


def _wrapped(value: Value) -> Value | None:
    if isinstance(value, Items) and value.type.name in ("java.util.List", "java.util.Set"):
        return value.items[0] if value.items and not value.type.dimensions else None
    if isinstance(value, Call) and value.type.arguments and len(value.arguments) == 1 and not value.receiver:
        wraps = value.member.name in _WRAPPERS or isinstance(value.arguments[0], Items)
        return value.arguments[0] if wraps else None
    return None


def item_slots(container: JType) -> tuple[JType, ...]:
    """The type of an array's or a collection's items. A map has two, which take turns."""
    if container.dimensions:
        return (container.element,)
    return container.arguments or (OBJECT,)


def places(candidate: Candidate) -> list[Place]:
    """Every value but the final call itself, in building order."""
    found: list[Place] = []
    for index, step in enumerate(candidate.setup, 1):
        _within(step, (index,), "", None, found)
    _within(candidate.act, (0,), "", None, found)
    return found


def _visit(place: Place, found: list[Place]) -> None:
    found.append(place)
    _within(place.value, place.route, place.name, place.member, found)


def _within(
    node: Value | Step | Reply, route: Route, name: str, member: Member | None, found: list[Place]
) -> None:
    match node:
        case Literal() | Null() | ClassLiteral() | Constant() | TempPath() | Same() | Echo():
            pass
        case Call():
            first = 0
            if node.receiver is not None:
                _visit(Place((*route, 0), node.receiver, node.receiver.type, name, False, None), found)
                first = 1
            _arguments(node, route, first, found)
            for index, step in enumerate(node.then, first + len(node.arguments)):
                _arguments(step, (*route, index), 0, found)
        case Step():
            _arguments(node, route, 0, found)
        case Items():
            slots = item_slots(node.type)
            for index, item in enumerate(node.items):
                slot = slots[index % len(slots)]
                nullable = not (slot.is_primitive or node.frozen)
                _visit(Place((*route, index), item, slot, name, nullable, member), found)
        case Prepared():
            _visit(Place((*route, 0), node.value, node.value.type, name, False, member), found)
            for index, step in enumerate(node.steps, 1):
                _arguments(step, (*route, index), 0, found)
        case Stub():
            for index, answer in enumerate(node.answers):
                _within(answer, (*route, index), "", None, found)
        case Answer(method, value):
            nullable = not method.type.is_primitive
            _visit(Place((*route, 0), value, method.type, method.name, nullable, method), found)
        case Throw(_, exception):
            _visit(Place((*route, 0), exception, exception.type, "message", False, None), found)
        case Callback():
            _arguments(node.call, (*route, 0), 0, found)
        case Injected():
            _arguments(node.made, (*route, 0), 0, found)
            for index, step in enumerate(node.fields, 1):
                field, value = step.member, step.arguments[0]
                slot = field.parameters[0].type if field.parameters else field.type
                is_bean = isinstance(value, Stub) and value.mock
                _visit(Place((*route, index, 0), value, slot, field.name, False, field, is_bean), found)
        case Fixture():
            _arguments(Step(node.helper, node.arguments), route, 0, found)
        case Written(writer):
            _visit(Place((*route, 0), writer, writer.type, name, False, None), found)
        case _:
            assert_never(node)


def _arguments(node: Call | Step, route: Route, first: int, found: list[Place]) -> None:
    called = node.member
    for index, argument in enumerate(node.arguments):
        assigned = called.kind == "field" or (isinstance(node, Step) and node.stubbed)
        target = called if assigned else called.parameters[index]
        is_bean = index in called.mocked and isinstance(argument, Stub)
        nullable = not (target.type.is_primitive or (isinstance(node, Step) and node.undo))
        place = Place((*route, first + index), argument, target.type, target.name, nullable, called, is_bean)
        _visit(place, found)


def is_inner(candidate: Candidate, place: Place) -> bool:
    """Whether it is an object on its way to being finished, by steps or by a chain of calls."""
    parent = node_at(candidate, place.route[:-1])
    return place.route[-1] == 0 and (
        isinstance(parent, Prepared) or (isinstance(parent, Call) and bool(parent.receiver))
    )


def without_aliases(call: Call) -> tuple[Value, ...]:
    """Its arguments, fit to be used outside the final call, where `Same` means nothing."""
    arguments: list[Value] = []
    for argument in call.arguments:
        if isinstance(argument, Same):
            original = call.receiver if argument.index < 0 else arguments[argument.index]
            assert original is not None
            argument = original
        arguments.append(argument)
    return tuple(arguments)
