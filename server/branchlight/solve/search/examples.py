"""The calls that the class's own tests make, as candidates: they show how valid objects are built.

Each test is read after its class's fields and set-up methods. Helpers and static fixture methods are followed
into their bodies, and Mockito's mocks and stubbings become stubs.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from branchlight.candidate.nodes import (
    Answer,
    Call,
    Fixture,
    Injected,
    Literal,
    Null,
    Prepared,
    Reply,
    Same,
    Step,
    Stub,
    Throw,
    Value,
)
from branchlight.candidate.tree import Node as Part
from branchlight.candidate.tree import children, prepare, walk, with_children
from branchlight.candidate.types import STRING, JType, Member, Parameter
from branchlight.errors import UserError
from branchlight.jvm.outcome import SINKS
from branchlight.jvm.sandbox.wire import code_units
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.search.harvest import DEAREST, Node, Reader, type_of
from branchlight.solve.subject import Subject
from branchlight.solve.values.beans import REFLECTION_UTILS
from branchlight.solve.values.generics import Generics
from branchlight.solve.values.producers import Producers, is_simple
from branchlight.solve.values.recipes import is_jdk
from branchlight.solve.values.recipes.model import recipe
from branchlight.solve.values.replies import echo, with_replies

_MOST_FILES = 3
_MOST_FIXTURE_FILES = 6
_MOST_CALLS = 300
_DEEPEST = 8
_SET_UP = frozenset({"BeforeEach", "Before", "BeforeMethod", "BeforeAll", "BeforeClass"})
_MOCKED = frozenset({"Mock", "MockBean", "MockitoBean"})
_MOTHER = re.compile(r"(Fixtures?|Mother|Samples|Helpers?|Factory|Factories|Data|Utils?)$")
_CONCAT = recipe("java.lang.String.concat(String)")
_REPLY = re.compile(r"(?:then|will|do)(Return|Throw|Answer)")


def own_tests(subject: Subject) -> list[Path]:
    """The test files that are named after the class, in its package."""
    package = subject.file.package.split(".")
    folders = [root.joinpath(*package) for root in subject.snapshot.module.test_sources]
    found = [
        test for folder in folders for test in folder.glob("*.java") if subject.file.path.stem in test.stem
    ]
    return sorted(found, key=lambda test: (len(test.stem), test))[:_MOST_FILES]


@dataclass(frozen=True)
class Examples:
    calls: list[Call]
    fixtures: list[Fixture]
    """The helpers that a new test could call. They have no arguments yet."""


def examples(subject: Subject, producers: Producers, generics: Generics, wanted: Collection[str]) -> Examples:
    """`wanted` are the classes for which other tests' object mothers are looked for."""
    calls: dict[Call, None] = {}
    fixtures: dict[Member, Fixture] = {}
    tests = own_tests(subject)
    for path in (*tests, *(_mother_files(subject, wanted) if producers.mockito else ())):
        try:
            reader = _TestReader(subject, producers, generics, path)
            calls.update(dict.fromkeys(reader.tests() if path in tests else ()))
            fixtures.update((each.helper, each) for each in reader.fixtures() if producers.mockito)
        except (RecursionError, UserError):  # nested too deeply for JSON or for javac
            continue
    return Examples([call for call in calls if price(call) < DEAREST][:_MOST_CALLS], list(fixtures.values()))


def _mother_files(subject: Subject, wanted: Collection[str]) -> list[Path]:
    """Test sources named like `OrderSamples`, with a static method that returns one of the classes."""
    names = "|".join(re.escape(re.split(r"[.$]", name)[-1]) for name in wanted)
    returns = re.compile(rf"\bstatic\s+(?:{names})\s+\w+\(")
    sources = (path for root in subject.snapshot.module.test_sources for path in root.rglob("*.java"))
    return sorted(path for path in sources if _MOTHER.search(path.stem) and returns.search(_text(path)))[
        :_MOST_FILES
    ]


def _text(path: Path) -> str:
    """Indexed as javac indexes it."""
    return code_units(path.read_bytes().decode(errors="replace"))


def _fixture_files(subject: Subject, test: Path) -> list[Path]:
    """The other test sources that the test calls static methods of."""
    named = set(re.findall(r"\b([A-Z]\w*)\.[a-z*]", _text(test))) - {test.stem}
    sources = (path for root in subject.snapshot.module.test_sources for path in root.rglob("*.java"))
    return sorted(path for path in sources if path.stem in named)[:_MOST_FIXTURE_FILES]


class _TestReader(Reader):
    """A test goes on changing an object after it has handed it over, so a variable holds a reference.

    A reference is a `Same` whose index is a place in `_objects`. A call that is given out has none left.
    """

    def __init__(self, subject: Subject, producers: Producers, generics: Generics, path: Path) -> None:
        super().__init__(subject, [])
        self._producers = producers
        self._generics = generics
        self._source = _text(path)
        self._objects: list[Value] = []
        self._helpers: dict[tuple[str, str, str], Node] = {}
        self._depth = 0
        self._passed_over = 0
        """Statements of helpers that were not understood."""
        self._test_classes = {test.stem for test in own_tests(subject) if not _MOTHER.search(test.stem)}
        files = [path, *_fixture_files(subject, path)]
        trees = [self._load(subject, [file, *(other for other in files if other != file)]) for file in files]
        self._classes = trees[0]
        for class_ in (each for tree in trees[1:] for each in tree):
            self._read_fields(class_, annotated=False)

    def _load(self, subject: Subject, files: list[Path]) -> list[Node]:
        """The classes of the first file, whose symbols join those of the files before it."""
        sources = [{"path": str(file)} for file in files]
        tree = subject.compiler.request(
            "javac.TypedTree", {**subject.snapshot.javac_arguments, "sources": sources}
        )
        known = {_key(symbol): at for at, symbol in enumerate(self._symbols) if symbol["kind"] == "FIELD"}
        first = len(self._symbols)
        self._symbols += tree["symbols"]
        for node in _nodes(tree["classes"]):
            if "symbol" in node:
                symbol = tree["symbols"][node["symbol"]]
                node["symbol"] = known.get(_key(symbol), first + node["symbol"])
                if node["kind"] == "METHOD" and "body" in node["parts"]:
                    self._helpers[_key(symbol)] = node
        return [node for node in tree["classes"] if node["kind"] == "CLASS"]

    def tests(self) -> Iterator[Call]:
        for class_ in self._classes:
            yield from self._tests_of(class_)

    def fixtures(self) -> Iterator[Fixture]:
        """The helpers that return a new object of a class of the project's or a library's."""
        for method in self._helpers.values():
            symbol, type_ = self._symbol(method), type_of(self._symbol(method))
            info = None if type_.dimensions or is_jdk(type_.name) else self._catalog.describe(type_.name)
            if info and not info.type_parameters and self._can_call(symbol):
                before = dict(self._variables), list(self._objects)
                fixture = self._fixture(method)
                self._variables, self._objects = before
                if fixture:
                    yield fixture

    def _can_call(self, helper: Node) -> bool:
        owner, modifiers = helper["owner"], helper["modifiers"]
        near = owner.rpartition(".")[0] == self._package and "private" not in modifiers
        return self._is_local(owner) or ("static" in modifiers and (near or "public" in modifiers))

    def _is_local(self, owner: str) -> bool:
        return owner.removeprefix(f"{self._package}.") in self._test_classes

    def _fixture(self, method: Node) -> Fixture | None:
        """None unless all of its body is understood, and uses no object that other code shares."""
        symbol, declared = self._symbol(method), method["parts"]["parameters"]
        parameters = tuple(
            Parameter(self._symbol(each)["name"], type_of(self._symbol(each))) for each in declared
        )
        first, passed_over = len(self._objects), self._passed_over
        for node, parameter in zip(declared, parameters, strict=True):
            self._variables[node["symbol"]] = self._reference(Null(parameter.type))
        result = self._result_of(method["parts"]["body"], type_of(symbol))
        holes = self._objects[first : first + len(parameters)]
        if not result or self._passed_over > passed_over or not all(isinstance(each, Null) for each in holes):
            return None

        def resolved(part: Part, depth: int) -> Part:
            if not isinstance(part, Same):
                return with_children(part, tuple(resolved(child, depth) for child in children(part)))
            if part.index < first + len(parameters) or depth > _DEEPEST:
                return Same(part.type, part.index - first if depth <= _DEEPEST else -1)
            return resolved(self._objects[part.index], depth + 1)

        body = cast("Value", resolved(result, 0))
        parts = list(walk(body))
        objects = [each.index for each in parts if isinstance(each, Same) and not is_simple(each.type)]
        if (
            not isinstance(body, Call | Prepared)
            or len(objects) > len(set(objects))
            or any(map(_is_shared, parts))
        ):
            return None
        helper = Member(
            *_key(symbol), "method", type_of(symbol), parameters, static="static" in symbol["modifiers"]
        )
        return Fixture(helper, (), body, local=self._is_local(helper.owner))

    def _tests_of(self, class_: Node) -> Iterator[Call]:
        members = class_["parts"]["members"]
        self._read_fields(class_, annotated=True)
        set_up = [each for each in members if each["kind"] == "METHOD" and self._annotations(each) & _SET_UP]
        yield from map(self._resolved, self.calls(set_up))
        for member in members:
            if member["kind"] in ("METHOD", "CLASS") and member not in set_up:
                before = dict(self._variables), list(self._objects)
                is_nested = member["kind"] == "CLASS"
                yield from self._tests_of(member) if is_nested else map(self._resolved, self.calls(member))
                self._variables, self._objects = before

    def _annotations(self, member: Node) -> set[str]:
        end = member["parts"].get("body", member["parts"].get("type", member))["start"]
        return set(re.findall(r"@(?:\w+\.)*(\w+)", self._source[max(0, member["start"]) : end]))

    def _read_fields(self, class_: Node, *, annotated: bool) -> None:
        fields = [member for member in class_["parts"]["members"] if member["kind"] == "VARIABLE"]
        marks = [self._annotations(field) if annotated else set() for field in fields]
        mocks = []
        for field, names in zip(fields, marks, strict=True):
            if "initializer" in field["parts"]:
                self._assign(field, field["parts"]["initializer"])
            elif names & _MOCKED:
                mocks.append(self._mock(type_of(self._symbol(field))))
                self._variables[field["symbol"]] = mocks[-1]
        for field, names in zip(fields, marks, strict=True):
            if "InjectMocks" in names or (mocks and "Autowired" in names):
                self._variables[field["symbol"]] = self._wired(type_of(self._symbol(field)), mocks)

    def _mock(self, type_: JType) -> Same:
        return self._reference(Stub(self._generics.concrete(type_), (), mock=True))

    def _wired(self, type_: JType, mocks: list[Same]) -> Value | None:
        """As @InjectMocks makes it: by its largest constructor, and with each mock where its type fits."""

        def mock_for(slot: JType) -> Value | None:
            return next((mock for mock in mocks if self._catalog.is_subtype(mock.type.name, slot.name)), None)

        ways = [
            way for way in self._producers.of(type_.name) if way.member and way.member.kind == "constructor"
        ]
        way = max(ways, key=lambda way: len(way.member.parameters if way.member else ()), default=None)
        if not (way and way.member and (member := self._generics.fit(way.member))):
            return None
        if any(each.type.is_primitive for each in member.parameters):
            return None
        made = Call(
            member.type, member, None, tuple(mock_for(p.type) or Null(p.type) for p in member.parameters)
        )
        fields = tuple(
            Step(f, (mock,)) for f, _ in way.injected if f.kind == "field" and (mock := mock_for(f.type))
        )
        return self._reference(Injected(made, fields) if fields else made)

    def _reference(self, value: Value) -> Same:
        self._objects.append(value)
        return Same(value.type, len(self._objects) - 1)

    def _resolved(self, call: Call) -> Call:
        def resolved(part: Part, within: tuple[int, ...]) -> Part:
            if not isinstance(part, Same):
                made = with_children(part, tuple(resolved(child, within) for child in children(part)))
                return _knowing_its_mocks(made) if isinstance(made, Call) else made
            if part.index in within or len(within) > _DEEPEST:
                return Null(part.type)
            return resolved(self._objects[part.index], (*within, part.index))

        return cast("Call", resolved(call, ()))

    def _assign(self, variable: Node, expression: Node) -> None:
        if "symbol" not in variable:
            return
        super()._assign(variable, expression)
        value = self._variables[variable["symbol"]]
        if isinstance(value, Call) and value.type.arguments and variable["kind"] == "VARIABLE":
            self._collections[variable["symbol"]] = expression
        elif isinstance(value, Call | Prepared):
            self._variables[variable["symbol"]] = self._reference(value)

    def _take_step(self, invocation: Node) -> None:
        owner = self._symbol(invocation).get("owner", "")
        if self._stub(_chain(invocation)):
            return
        if owner == REFLECTION_UTILS:
            self._set_field(invocation["parts"]["arguments"])
        elif _key(self._symbol(invocation)) in self._helpers:
            self._follow(invocation, type_of(invocation))
        elif (call := self._call(invocation)) and isinstance(target := call.receiver, Same):
            held = self._objects[target.index]
            if not isinstance(held, Stub) and price(held) < DEAREST:
                self._objects[target.index] = prepare(held, (Step(call.member, call.arguments),))

    def _set_field(self, arguments: list[Node]) -> None:
        target = self.value(arguments[0], type_of(arguments[0])) if len(arguments) == 3 else None
        if not isinstance(target, Same):
            return
        held, name = self._objects[target.index], arguments[1].get("value")
        settable = (field for way in self._producers.of(target.type.name) for field, _ in way.injected)
        field = next((each for each in settable if (each.kind, each.name) == ("field", name)), None)
        if field and (value := self.value(arguments[2], field.type)) and isinstance(held, Call | Injected):
            made, fields = (held.made, held.fields) if isinstance(held, Injected) else (held, ())
            others = (step for step in fields if step.member != field)
            self._objects[target.index] = Injected(made, (*others, Step(field, (value,))))

    def _stub(self, chain: list[Node]) -> bool:
        """Takes `when(mock.f()).thenReturn(x)` or `doReturn(x).when(mock).f()`. False if it is neither."""
        names = [self._symbol(link).get("name", "") for link in chain]
        if not self._symbol(chain[0]).get("owner", "").startswith("org.mockito."):
            return False
        if names[0] in ("when", "given"):
            stubbed = chain[0]["parts"]["arguments"][0]
            receiver = _target(stubbed)
        elif len(chain) > 2 and names[-2] in ("when", "given"):
            stubbed, receiver = chain[-1], chain[-2]["parts"]["arguments"][0]
        else:
            return True
        mock = self.value(receiver, type_of(receiver)) if receiver else None
        if isinstance(mock, Same) and isinstance(stub := self._objects[mock.index], Stub):
            declared = self._method(stub.type, self._symbol(stubbed))
            if declared and (method := self._generics.fit(declared)):
                replies = [
                    reply
                    for link, name in zip(chain, names, strict=True)
                    if (verb := _REPLY.fullmatch(name))
                    for argument in link["parts"]["arguments"]
                    if (reply := self._reply(method, verb[1], argument))
                ]
                self._objects[mock.index] = with_replies(stub, replies)
        return True

    def _reply(self, method: Member, verb: str, argument: Node) -> Reply | None:
        if verb == "Answer":
            return echo(method)
        value = self.value(argument, method.type if verb == "Return" else type_of(argument))
        if value is None:
            return None
        return Answer(method, value) if verb == "Return" else Throw(method, value)

    def value(self, node: Node, slot: JType) -> Value | None:
        symbol = self._symbol(node) if node["kind"] in ("METHOD_INVOCATION", "NEW_CLASS") else {}
        if symbol.get("owner", "").startswith("org.mockito."):
            return self._mock(type_of(node)) if symbol["name"] == "mock" else None
        if node["kind"] == "METHOD_INVOCATION" and _key(symbol) in self._helpers:
            return self._follow(node, slot)
        if node["kind"] == "PLUS" and type_of(node) == STRING:
            return self._joined(node["parts"]["leftOperand"], node["parts"]["rightOperand"])
        return super().value(node, slot) or (self._generic_call(node, slot) if symbol else None)

    def _joined(self, *operands: Node) -> Value | None:
        left, right = (self.value(each, STRING) if type_of(each) == STRING else None for each in operands)
        if isinstance(left, Literal) and isinstance(right, Literal):
            return Literal(STRING, f"{left.value}{right.value}")
        concat = self._producers.resolve(_CONCAT)
        return Call(STRING, concat, left, (right,)) if left and right and concat else None

    def _follow(self, invocation: Node, slot: JType) -> Value | None:
        """What a helper returns, having done what it does."""
        helper = self._helpers[_key(self._symbol(invocation))]["parts"]
        if self._depth > _DEEPEST or invocation.get("value"):
            return None
        self._depth += 1
        for parameter, argument in zip(helper["parameters"], invocation["parts"]["arguments"], strict=True):
            self._assign(parameter, argument)
        result = self._result_of(helper["body"], slot)
        self._depth -= 1
        return result

    def _result_of(self, body: Node, slot: JType) -> Value | None:
        for statement in body["parts"]["statements"]:
            kind = statement["kind"]
            if kind == "RETURN" and "expression" in statement["parts"]:
                return self.value(statement["parts"]["expression"], slot)
            before = list(self._objects)
            for _ in self.calls(statement):
                pass
            declares = kind == "VARIABLE" and self._variables.get(statement["symbol"])
            changes = kind == "EXPRESSION_STATEMENT" and self._objects[: len(before)] != before
            self._passed_over += not (declares or changes)
        return None

    def _method(self, owner: JType, symbol: Node) -> Member | None:
        wanted = symbol.get("name"), symbol.get("descriptor")
        found = (
            member for member in self._catalog.members(owner) if (member.name, member.descriptor) == wanted
        )
        return next((member for member in found if self._catalog.accessible(member, self._package)), None)

    def _generic_call(self, node: Node, slot: JType) -> Call | None:
        """A factory or a constructor such as `Optional.of`, whose type arguments the slot gives."""
        symbol, given = self._symbol(node), node["parts"]["arguments"]
        declared = self._method(JType(symbol["owner"]), symbol) if "owner" in symbol else None
        if not declared or not (declared.static or declared.kind == "constructor") or node.get("value"):
            return None
        if "classBody" in node["parts"] or not (member := self._generics.fit(declared, slot)):
            return None
        arguments = [self.value(each, p.type) for each, p in zip(given, member.parameters, strict=True)]
        return Call(member.type, member, None, tuple(filter(None, arguments))) if all(arguments) else None


def _is_shared(part: Part) -> bool:
    """An object from outside the helper, or one that a run keeps track of."""
    if isinstance(part, Same):
        return part.index < 0
    return isinstance(part, Stub) or (isinstance(part, Call) and part.type.name in SINKS)


def _knowing_its_mocks(call: Call) -> Call:
    mocked = tuple(at for at, each in enumerate(call.arguments) if isinstance(each, Stub) and each.mock)
    return (
        replace(call, member=replace(call.member, mocked=mocked))
        if call.member.kind == "constructor"
        else call
    )


def _key(symbol: Node) -> tuple[str, str, str]:
    return symbol.get("owner", ""), symbol.get("name", ""), symbol.get("descriptor", "")


def _target(invocation: Node) -> Node | None:
    target: Node | None = invocation["parts"].get("methodSelect", {}).get("parts", {}).get("expression")
    return target


def _chain(invocation: Node) -> list[Node]:
    """The calls of `a().b().c()`, in that order."""
    target = _target(invocation)
    return [*(_chain(target) if target and target["kind"] == "METHOD_INVOCATION" else ()), invocation]


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, list):
        for item in tree:
            yield from _nodes(item)
    elif isinstance(tree, dict):
        yield tree
        yield from _nodes(list(tree.get("parts", {}).values()))
