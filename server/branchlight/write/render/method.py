"""One row as one Arrange-Act-Assert test method."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from branchlight.candidate.nodes import Call, ClassLiteral, Same, Value
from branchlight.candidate.types import STRING, JType
from branchlight.project.conventions import Conventions, Style
from branchlight.project.libraries import TEST_ANNOTATIONS
from branchlight.solve.spec.javadoc import QUOTED
from branchlight.solve.subject import Subject
from branchlight.source.identifiers import camel
from branchlight.write.comment import Comment
from branchlight.write.english.words import name_after, name_for, result_variable
from branchlight.write.expect.expectation import CAPTOR, RESULT, YIELDED, Called, Check, Expectation, Place
from branchlight.write.expect.interactions import watched
from branchlight.write.frameworks.registry import FRAMEWORKS
from branchlight.write.frameworks.styles import assertions_for
from branchlight.write.merge.set_up import SetUp
from branchlight.write.render.arrange import Arrangement, Arranger, arrange
from branchlight.write.render.block import Block, Explicitness, Expression
from branchlight.write.render.defaults import pin
from branchlight.write.render.layout import SPACE, Line, wrap
from branchlight.write.render.scope import Scope
from branchlight.write.render.static_types import descriptor_types, erased
from branchlight.write.row import Row, row_for
from branchlight.write.web.exchange import Exchange

_ARRANGE = Line("// Arrange")
_HELD = -6
"""The root of a check that starts from a variable of the Assert section."""


@dataclass(frozen=True, slots=True)
class Draft:
    row: Row
    explicitness: Explicitness = Explicitness.NATURAL
    table: tuple[Row, ...] = ()
    """For a parameterized test, its rows. `row` then speaks for them all."""
    suppressed: frozenset[str] = frozenset()
    """Warnings that the build's compiler would stop at."""
    exchange: Exchange | None = None
    """The request that the test sends in place of the row's direct call."""


@dataclass(frozen=True, slots=True)
class Rendered:
    lines: list[str]
    """Indented as a member of the class."""
    checks: dict[int, Check | Called]
    """What each line checks, by its index in `lines`."""


def assertable(subject: Subject, row: Row, conventions: Conventions) -> Row:
    """Without `assertThrows` there is no exception to read a message from, so the row may promise none."""
    if not (row.expectation.thrown and row.expectation.checks):
        return row
    block = Block(subject, Scope(subject), conventions.framework, Explicitness.NATURAL)
    if assertions_for(Arranger(block), conventions.style).action_type():
        return row
    return row_for(subject, row.witness, replace(row.expectation, checks=()))


def render(subject: Subject, draft: Draft, name: str, scope: Scope, conventions: Conventions) -> Rendered:
    block = Block(subject, scope, conventions.framework, draft.explicitness)
    block.warnings |= draft.suppressed
    annotation = f"@{scope.class_name(TEST_ANNOTATIONS[conventions.framework])}"
    row = draft.row
    arrangement = arrange(block, row.witness.candidate, watched(subject, row.witness, row.expectation))
    pin(block, row.witness.observation.pinned)
    body = Body(block, row.witness.candidate.act, arrangement, row.expectation, conventions.style)
    return laid_out(
        block, [Line(annotation + body.annotation_arguments)], name, row.comment, body, conventions
    )


def laid_out(
    block: Block, head: list[Line], name: str, comment: Comment, body: "Body", conventions: Conventions
) -> Rendered:
    """`head` has the annotations that make it a test."""
    head = [*head, *block.head(f"{FRAMEWORKS[conventions.framework].access}void {name}")]
    comment = _by_field_names(comment, block.scope.outline.set_up)

    indent = conventions.indent
    lines = [indent + line for line in comment.lines(conventions.width - len(indent.expandtabs(4)))]
    for line in head:
        lines += wrap(Line(line.code, 1), indent, conventions.width)
    checks = {}
    for at, line in _enclosed(block):
        wrapped = wrap(Line(line.code, line.depth + 2), indent, conventions.width) if line.code else [""]
        if check := body.checks.get(at):
            checks.update(dict.fromkeys(range(len(lines), len(lines) + len(wrapped)), check))
        lines += wrapped
    return Rendered([*lines, indent + "}"], checks)


def _by_field_names(comment: Comment, set_up: SetUp | None) -> Comment:
    """A comment calls a mock after its parameter, and the class's own field may have another name."""
    inputs, expected = comment.inputs, comment.expected
    for at, mock in set_up.mocks.items() if set_up and set_up.exists else ():
        assert set_up
        old = re.escape(name_for(set_up.made.member, at, mock.type))
        used = re.compile(rf"{QUOTED}|((?<![\w.]){old}(?=\.\w+\()|(?<=not call ){old}\b)")
        rename = partial(_renamed, mock.name)
        inputs, expected = used.sub(rename, inputs), used.sub(rename, expected)
    return replace(comment, inputs=inputs, expected=expected)


def _renamed(name: str, found: re.Match[str]) -> str:
    return name if found.lastindex else found[0]


def _enclosed(block: Block) -> list[tuple[int, Line]]:
    """All lines of the body, each with its index among the block's own, or -1."""
    own = list(enumerate(block.lines))
    if not (block.cleanup or block.resources):
        return own
    opened = f";{SPACE}".join(declaration for _, declaration in block.resources.values())
    before = [_ARRANGE, *map(Line, block.prologue), Line(f"try ({opened}) {{" if opened else "try {")]
    inside = [(at, Line(line.code, line.depth + 1)) for at, line in own if line != _ARRANGE]
    closing = [Line("} finally {"), *(Line(code, 1) for code in block.cleanup)] if block.cleanup else []
    after = [*closing, Line("}")]
    return [*((-1, line) for line in before), *inside, *((-1, line) for line in after)]


def _returns_view(act: Call) -> bool:
    has_model = any(each.type.name.startswith("org.springframework.ui.") for each in act.member.parameters)
    return has_model and act.result_type == STRING


def _holder(check: Check, among: Sequence[Check], captured: JType | None) -> Place | None:
    """The start of its place that deserves a variable."""
    place = check.place
    casts = [(at, move) for at, move in enumerate(place.route[:-1]) if isinstance(move, JType)]
    if casts and not casts[0][1].name.startswith("java."):
        at, type_ = casts[0]
        return Place(place.root, type_, place.route[: at + 1], throws=place.throws)
    readers = [c for c in among if c.place.route[:1] == place.route[:1] and c.place.route[1:]]
    if captured and len(readers) > 1 and check in readers:
        return Place(CAPTOR, captured, place.route[:1])
    return None


class Body:
    """Adds Act and Assert to an arranged block. The expectation feeds only Assert."""

    def __init__(
        self, block: Block, act: Call, arrangement: Arrangement, expectation: Expectation, style: Style
    ) -> None:
        self._block = block
        self._act = act
        self._expectation = expectation
        self._stubs = arrangement.stubs
        self.checks: dict[int, Check | Called] = {}
        self._held: dict[tuple[int, tuple[str | JType, ...]], Expression] = {}
        self.annotation_arguments = ""
        if block.lines:
            block.lines.insert(0, _ARRANGE)
        self._arranger = Arranger(block)
        self._arranger.variables = dict(arrangement.variables)
        self._assertions = assertions_for(self._arranger, style)
        self._section("Act")
        if expectation.thrown:
            self._throws(arrangement, expectation.thrown)
        elif expectation.checks:
            self._returns(arrangement)
        else:
            self._completes(arrangement)

    def _returns(self, arrangement: Arrangement) -> None:
        block, expectation, act = self._block, self._expectation, self._act
        block.thrown += arrangement.throws
        roots = {check.place.root for check in expectation.checks if isinstance(check, Check)}
        given = (
            each for check in expectation.checks if isinstance(check, Called) for each in check.arguments
        )
        roots |= {each.index for each in given if isinstance(each, Same)}
        if expectation.result and roots & {RESULT, YIELDED}:
            name = (
                name_after(act.type) if act.member.kind == "constructor" else result_variable(act.member.name)
            )
            name = "view" if _returns_view(act) else name
            name = block.reserve(next(filter(block.is_free, (name, "result")), "actual"))
            code = arrangement.act
            erasure = descriptor_types(act.then[-1].member if act.then else act.member)[-1]
            if (
                block.explicitness == Explicitness.RAW
                and act.member.kind == "method"
                and erasure != erased(expectation.result)
            ):
                code = f"({block.type(expectation.result)}) {code}"
            self._arranger.variables[RESULT] = block.declare(expectation.result, name, code)
        else:
            block.run(arrangement.act)
        self._section("Assert")
        plain = [check for check in expectation.checks if isinstance(check, Check)]
        for check in expectation.checks:
            if isinstance(check, Called):
                self._verify(check)
                continue
            if check.place.root == YIELDED and expectation.drain and YIELDED not in self._arranger.variables:
                self._drain(*expectation.drain)
            self._assert(check, plain, check)

    def _assert(
        self, check: Check, among: Sequence[Check], origin: Check | Called, captured: JType | None = None
    ) -> None:
        """An object that is cast, or that a captor holds, is read once into a variable of its own."""
        block, assertions = self._block, self._assertions
        if held := next(
            filter(None, (_holder(each, among, captured) for each in self._users(check, among))), None
        ):
            key = held.root, held.route
            if key not in self._held:
                narrowed = assertions.narrowed(check) if check.claim == "instance" else None
                if check.claim == "instance" and not narrowed:
                    self._check(origin, assertions.check(check))
                self.checks[len(block.lines)] = origin
                name = block.reserve(self._name_for(held))
                self._held[key] = block.declare(held.type, name, narrowed or assertions.read(held).code)
                if check.claim == "instance":
                    return
            if check.place.route[: len(held.route)] == held.route:
                self._arranger.variables[_HELD] = self._held[key]
                place = replace(check.place, root=_HELD, route=check.place.route[len(held.route) :])
                check = replace(check, place=place)
        self._check(origin, assertions.check(check))

    def _users(self, check: Check, among: Sequence[Check]) -> list[Check]:
        """The check itself, or those that go on to cast what it finds the class of."""
        if self._block.explicitness != Explicitness.NATURAL:
            return []
        if check.claim != "instance" or not isinstance(check.value, ClassLiteral):
            return [check]
        route = (*check.place.route, check.value.of)
        return [c for c in among if c.place.root == check.place.root and c.place.route[: len(route)] == route]

    def _name_for(self, held: Place) -> str:
        name = name_after(held.type)
        choices = (name, camel(["captured" if held.root == CAPTOR else "actual", name]))
        return next(filter(self._block.is_free, choices), name)

    def _verify(self, called: Called) -> None:
        assertions = self._assertions
        captors = {capture.at: assertions.captor(called, capture) for capture in called.captures}
        names = {at: captor.code for at, captor in captors.items()}
        named = replace(called, arguments=tuple(map(self._by_variable, called.arguments)))
        self._check(called, assertions.called(named, self._stubs[called.stub], names))
        for capture in called.captures:
            self._arranger.variables[CAPTOR] = captors[capture.at]
            self._held = {key: each for key, each in self._held.items() if key[0] != CAPTOR}
            for check in capture.checks:
                self._assert(check, capture.checks, called, capture.type)

    def _by_variable(self, value: Value | None) -> Value | None:
        same = value and Arranger(self._block, passed=self._act.arguments).as_passed(value)
        return same if same and same.index in self._arranger.variables else value

    def _drain(self, method: str, type_: JType) -> None:
        block, variables = self._block, self._arranger.variables
        empty = f"new {block.scope.class_name('java.util.ArrayList')}<>()"
        variables[YIELDED] = block.declare(type_, block.reserve("items"), empty)
        block.run(f"{variables[RESULT].code}.{method}({variables[YIELDED].code}::add)")

    def _throws(self, arrangement: Arrangement, thrown: JType) -> None:
        block, assertions = self._block, self._assertions
        action_type = assertions.action_type()
        if not action_type:
            self.annotation_arguments = f"(expected = {block.class_literal(thrown)})"
            self._act_alone(arrangement, "The annotation names the exception.")
            return
        action = self._action(arrangement, action_type)
        own = [check for check in self._expectation.checks if isinstance(check, Check)]
        throws = assertions.throws(thrown, action, kept=bool(own))
        if not own:
            block.run(throws)
        elif chained := assertions.with_checks(throws, own):
            self._check(own[-1], chained)
        else:
            self._arranger.variables[RESULT] = block.declare(thrown, block.reserve("thrown"), throws)
            for check in own:
                self._check(check, assertions.check(check))
        for called in self._expectation.checks:
            if isinstance(called, Called):
                self._verify(called)

    def _completes(self, arrangement: Arrangement) -> None:
        action_type = self._assertions.action_type()
        if action_type and self._assertions.can_assert_completion():
            self._block.run(self._assertions.does_not_throw(self._action(arrangement, action_type)))
        else:
            self._act_alone(arrangement, "Only that the call does not throw.")

    def _action(self, arrangement: Arrangement, type_: JType) -> str:
        action = self._block.declare(type_, self._block.reserve("call"), f"() -> {arrangement.act}")
        self._section("Assert")
        return action.code

    def _act_alone(self, arrangement: Arrangement, remark: str) -> None:
        self._block.thrown += arrangement.throws
        self._block.run(arrangement.act)
        self._section("Assert")
        self._block.lines.append(Line(f"// {remark}"))

    def _check(self, check: Check | Called, code: str) -> None:
        self.checks[len(self._block.lines)] = check
        self._block.run(code)

    def _section(self, title: str) -> None:
        self._block.lines += [Line("")] * bool(self._block.lines) + [Line(f"// {title}")]
