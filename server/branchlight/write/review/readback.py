"""Reads a generated test's call and assertions back from its file, however it has been formatted."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from tree_sitter import Node

from branchlight.source.dialect import respell
from branchlight.source.grammar import child, parse_fresh, without_parentheses
from branchlight.source.masking import one_line, skeleton
from branchlight.source.text import Span, Text
from branchlight.write.merge.testfile import GeneratedTest

_BEFORE = "class A {"
_CONSTANTS = {"True": "true", "False": "false", "Null": "null"}
_OF_VALUE = (
    "isEqualTo",
    "isCloseTo",
    "isTrue",
    "isFalse",
    "isNull",
    "isNaN",
    "isEmpty",
    "hasValue",
    "hasSize",
    "containsExactly",
    "containsExactlyInAnyOrder",
)
_MATCHERS = re.compile(
    r"(?:\w+\.)?(?:is\( ?)?(?:\w+\.)?(?:is|equalTo|nullValue|closeTo|empty|contains|containsInAnyOrder)\("
)
_DETAIL = re.compile(r'\bthrown\w*\s*\.(get\w+)\(\)|hasFieldOrPropertyWithValue\(\s*"(\w+)"')
_ON_MOCKS = re.compile(r"(?:[\w.]+\.)?(?:verify\w*\(|ArgumentCaptor\b)|@SuppressWarnings")
_ORIGIN = re.compile(r"\((documented|specified|deduced|confirmed)\)\s*$")
_ROW = re.compile(r'("(?:[^"\\\n]|\\.)*")\s*,?[ \t]*(//[^\r\n]*(?:\s*//[^\r\n]*)*)?')
"""A formatter may wrap a row's comment."""


@dataclass(frozen=True, slots=True)
class Assertion:
    """That something has a value."""

    span: Span
    """Of the statement."""
    actual: str
    expected: str | None
    """None unless it is one expression."""


@dataclass(frozen=True, slots=True)
class TableLine:
    span: Span
    """Of the string literal."""
    observed: bool
    """Its comment gives it no other origin."""
    reason: str
    """The rest of its comment."""


@dataclass(frozen=True, slots=True)
class ParsedTest:
    """The parts of a generated test. Its spans are in the whole file."""

    act: Span
    """The statement."""
    call: str
    invocation: str
    """The call without a cast, so that it can stand as a statement."""
    called: str
    """The method's name, or `<init>`."""
    arity: int
    variable: str | None
    """What holds the result."""
    variable_type: str
    deferred: bool
    """The call is in a lambda, for an assertion to make."""
    steps: Span
    """From `// Act` to the end of the last statement or comment."""
    assertions: tuple[Assertion, ...]
    names: frozenset[str]
    """The variables that Arrange declares."""
    throws_at: int | None
    """Where a `throws` clause would go. None if there is one."""
    table: tuple[TableLine, ...]
    details: tuple[str, ...]
    """The getters of an expected exception that it asserts, but for the message's."""
    interactions: Span | None
    """The checks on mocks that end a test of an exception."""


def read_back(text: Text, test: GeneratedTest, actual_first: bool = False) -> ParsedTest | None:
    """None if it has lost its Act and Assert. TestNG's assertions have `actual_first`."""
    return _Reader(text, test, actual_first).read()


def _details(statements: Iterable[str]) -> tuple[str, ...]:
    found = (each for code in statements for each in _DETAIL.findall(code))
    getters = (getter or f"get{name[0].upper()}{name[1:]}" for getter, name in found)
    return tuple(dict.fromkeys(each for each in getters if each != "getMessage"))


class _Reader:
    def __init__(self, text: Text, test: GeneratedTest, actual_first: bool) -> None:
        self._text = text
        self._test = test
        self._actual_first = actual_first
        self._shift = test.span.start - len(_BEFORE)

    def read(self) -> ParsedTest | None:
        root = parse_fresh(respell(skeleton(f"{_BEFORE}{self._test.source}}}"))).root_node
        method = None if root.has_error else child(root.children[0], "body").named_children[0]
        body = method and method.child_by_field_name("body")
        if not method or not body or re.search(r"@Test\s*\(\s*expected", self._test.source):
            return None
        statements = body.named_children
        marks = (self._mark("Act", body, statements), self._mark("Assert", body, statements))
        if not marks[0] or not marks[1] or marks[1][0] != marks[0][0] + 1:
            return None
        act, later = statements[marks[0][0]], statements[marks[1][0] :]
        declarator = act.child_by_field_name("declarator")
        value = (
            declarator.child_by_field_name("value") if declarator else next(iter(act.named_children), None)
        )
        deferred = bool(value and value.type == "lambda_expression")
        code = child(value, "body") if value and deferred else value
        call = code and without_parentheses(child(code, "value") if code.type == "cast_expression" else code)
        if not code or not call or call.type not in ("method_invocation", "object_creation_expression"):
            return None
        if self._code(act.child_by_field_name("type") or act) == "ResultActions":  # a request, and no call
            return None
        end = self._span(body).end - 1
        tail = self._text.content[self._span(act).end : end]
        declared = (
            each for node in statements[: marks[0][0]] for each in node.children_by_field_name("declarator")
        )
        parameters = child(method, "parameters")
        own = list(takewhile(lambda each: not _ON_MOCKS.match(self._code(each)), later))
        on_mocks = later[len(own) :]
        return ParsedTest(
            self._span(act),
            self._code(code),
            self._code(call),
            self._code(child(call, "name")) if call.type == "method_invocation" else "<init>",
            len(child(call, "arguments").named_children),
            self._code(child(declarator, "name")) if declarator and not deferred else None,
            self._code(child(act, "type")) if declarator and not deferred else "",
            deferred,
            Span(marks[0][1], end - (len(tail) - len(tail.rstrip()))),
            tuple(filter(None, map(self._assertion, later))),
            frozenset(self._code(child(each, "name")) for each in (*declared, *parameters.named_children)),
            None if any(part.type == "throws" for part in method.children) else self._span(parameters).end,
            self._table(),
            _details(map(self._code, own)) if deferred else (),
            Span(self._span(on_mocks[0]).start, self._span(on_mocks[-1]).end)
            if on_mocks and deferred
            else None,
        )

    def _mark(self, title: str, body: Node, statements: Sequence[Node]) -> tuple[int, int] | None:
        """The index of the statement after the comment, and where the comment starts."""
        starts = [body.start_byte, *(node.end_byte for node in statements)]
        ends = [*(node.start_byte for node in statements), body.end_byte]
        for at, (start, end) in enumerate(zip(starts, ends, strict=True)):
            if found := re.compile(rf"// ?{title}\b").search(
                self._text.content, start + self._shift, end + self._shift
            ):
                return at, found.start()
        return None

    def _assertion(self, statement: Node) -> Assertion | None:
        call = statement.named_children[0] if statement.type == "expression_statement" else None
        if not call or call.type != "method_invocation":
            return None
        name, target = self._code(child(call, "name")), call.child_by_field_name("object")
        given = [self._code(each) for each in child(call, "arguments").named_children]
        constant = _CONSTANTS.get(name.removeprefix("assert").removeprefix("is"))
        if target and target.type == "method_invocation":
            subjects = child(target, "arguments").named_children
            if (
                self._code(child(target, "name")) != "assertThat"
                or len(subjects) != 1
                or name not in _OF_VALUE
            ):
                return None
            actual, expected = (
                self._code(subjects[0]) + ".size()" * (name == "hasSize"),
                given[0] if name in ("isEqualTo", "isCloseTo", "hasSize") else constant,
            )
        elif name in ("assertEquals", "assertArrayEquals") and len(given) >= 2:
            if len(given) > 2 and given[0].startswith('"') and not given[-1].startswith('"'):
                given = given[1:]  # JUnit 4 has its message first
            expected, actual = given[1::-1] if self._actual_first else given[:2]
        elif name == "assertThat" and len(given) == 2 and _MATCHERS.match(given[1]):
            inner = re.fullmatch(r"(?:is\(\s*)?(?:is|equalTo)\((.*?)\)\)?", given[1], re.DOTALL)
            actual, expected = given[0], inner and inner[1]
        elif constant and len(given) == 1 and not re.search(r" instanceof |\.startsWith\(", given[0]):
            whole = re.fullmatch(r"(.+)\.(?:isEmpty|isPresent)\(\)", given[0], re.DOTALL)
            emptiness = whole and given[0].endswith("isEmpty()") == (constant == "true")
            actual, expected = (whole[1], None) if whole and emptiness else (given[0], constant)
        else:
            return None
        return Assertion(self._span(statement), one_line(re.sub(r"\s*[\r\n]\s*(?=\.)", "", actual)), expected)

    def _table(self) -> tuple[TableLine, ...]:
        head = self._text.content[self._test.span.start : self._test.name_span.start]
        start = head.find("CsvSource(")
        return tuple(
            TableLine(
                Span(*row.span(1)).shifted(self._test.span.start),
                not _ORIGIN.search(row[2] or ""),
                re.sub(r"\s*[\r\n]\s*//", "", _ORIGIN.sub("", row[2] or "")).removeprefix("//").strip(),
            )
            for row in (_ROW.finditer(head, start) if start >= 0 else ())
        )

    def _span(self, node: Node) -> Span:
        return Span(node.start_byte, node.end_byte).shifted(self._shift)

    def _code(self, node: Node) -> str:
        return self._text.slice(self._span(node))
