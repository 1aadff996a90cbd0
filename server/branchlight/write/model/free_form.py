"""Tests whose Arrange and Act are a model's Java. The comment, the name and the assertions are ours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from branchlight import janitor
from branchlight.candidate.types import JType, Member, has_variable
from branchlight.errors import UserError
from branchlight.jvm.javac.compiler import CompileError
from branchlight.project.conventions import Conventions
from branchlight.project.libraries import TEST_ANNOTATIONS
from branchlight.solve.model.judge import Reading
from branchlight.solve.model.snippet import RESULT as RESULT_NAME
from branchlight.solve.model.snippet import Refused, Snippet, names_in, renamed
from branchlight.solve.model.trial import Trial
from branchlight.solve.results import Goal
from branchlight.source.text import Edit, Span, Text
from branchlight.write.comment import Comment
from branchlight.write.english.naming import name_test
from branchlight.write.english.words import shorten
from branchlight.write.expect.expectation import RESULT
from branchlight.write.frameworks.assertions import Assertions
from branchlight.write.frameworks.registry import FRAMEWORKS
from branchlight.write.frameworks.styles import assertions_for
from branchlight.write.merge.formatting import Formatter
from branchlight.write.merge.insertion import place
from branchlight.write.merge.testfile import TestFileOutline, read_outline
from branchlight.write.model.case import check_of
from branchlight.write.render.arrange import Arranger
from branchlight.write.render.block import Block, Explicitness, Expression
from branchlight.write.render.layout import Line, wrap
from branchlight.write.render.scope import Scope
from branchlight.write.verify.other_tests import OtherTests
from branchlight.write.verify.verifier import Verifier

_UNDECLARED = re.compile(r"unreported exception ([\w.$]+)")
_RUNS = (True, False, True, False)
"""With probes or without. Nothing varies a free-form input's random numbers, so it runs more than once."""


@dataclass(frozen=True, eq=False)
class FreeTest:
    goals: tuple[Goal, ...]
    snippet: Snippet
    called: Member
    result: JType
    """The call's erased type."""
    readings: tuple[Reading, ...]
    thrown: JType | None
    comment: Comment
    title: tuple[str, str, str]
    """What is called, what it does, and when."""
    declares: tuple[JType, ...] = ()


@dataclass
class Added:
    edits: tuple[Edit, ...]
    text: Text
    spans: dict[str, Span] = field(default_factory=dict)
    names: dict[FreeTest, str] = field(default_factory=dict)
    """Also of those that the class had already."""
    rejected: dict[FreeTest, str] = field(default_factory=dict)
    warnings: tuple[UserError, ...] = ()


class FreeForm:
    def __init__(self, trial: Trial, conventions: Conventions) -> None:
        self._trial = trial
        self._subject = trial.subject
        self._conventions = conventions

    def checked(self, test: FreeTest) -> FreeTest:
        """With the exceptions that it must declare. Raises `Refused` unless it passes by itself."""
        alone = replace(self._conventions, text=None)
        with janitor.scratch() as folder:
            verifier = self._verifier(alone, TestFileOutline(), folder)
            errors = verifier.compile(self._placed([test], alone, TestFileOutline(), verifier.formatter).text)
            named = (found[1] for error in errors if (found := _UNDECLARED.search(error.message)))
            infos = filter(None, map(self._trial.names.class_named, named))
            test = replace(test, declares=tuple(JType(info.name) for info in infos))
            if problems := self._problems(
                self._placed([test], alone, TestFileOutline(), verifier.formatter), verifier
            ):
                raise Refused(problems[test])
        return test

    def add(self, tests: Sequence[FreeTest], others: OtherTests) -> Added:
        """Each test in the result has compiled in its class, taken its goals, and passed among others."""
        conventions = self._conventions
        outline = read_outline(conventions)
        earlier = {
            test: old.name
            for test in tests
            for old in outline.generated
            if old.comment.same_case(test.comment)
        }
        rejected: dict[FreeTest, str] = {}
        with janitor.scratch() as folder:
            verifier = self._verifier(conventions, outline, folder, others)
            verifier.require_sound_file()
            while fresh := [test for test in tests if test not in earlier and test not in rejected]:
                added = self._placed(fresh, conventions, outline, verifier.formatter)
                if not (problems := self._problems(added, verifier) or _interfering(added, verifier)):
                    return replace(
                        added, names=added.names | earlier, rejected=rejected, warnings=verifier.warnings
                    )
                rejected |= problems
        return Added((), conventions.text or Text(""), names=earlier, rejected=rejected)

    def _verifier(
        self,
        conventions: Conventions,
        outline: TestFileOutline,
        folder: Path,
        others: OtherTests | None = None,
    ) -> Verifier:
        trial = self._trial
        return Verifier(self._subject, conventions, outline, trial.sandbox, folder, trial.job, others=others)

    def _problems(self, added: Added, verifier: Verifier) -> dict[FreeTest, str]:
        if errors := verifier.compile(added.text) or verifier.objections(added.text, added.edits):
            blamed = {test: found for test in added.names if (found := _errors_in(added, test, errors))}
            return {
                test: f"it does not compile: {shorten(' '.join(its[0].message.split()), 200)}"
                for test, its in (blamed or dict.fromkeys(added.names, errors)).items()
            }
        problems: dict[FreeTest, str] = {}
        for probed in _RUNS:
            names = list(added.names.values())
            results = verifier.run(names if probed else names[::-1], probed)
            for test, name in added.names.items():
                result = results[name]
                if result.status != "passed":
                    where = "" if probed else " in another order, or on another machine"
                    said = shorten(" ".join(result.message.split()), 200) or result.status
                    problems.setdefault(test, f"it fails{where}: {said}")
                elif probed and self._trial.table.mask(test.goals) & ~result.hits:
                    problems.setdefault(test, "it does not take the branch")
            if problems:
                break
        return problems

    def _placed(
        self,
        tests: Sequence[FreeTest],
        conventions: Conventions,
        outline: TestFileOutline,
        formatter: Formatter,
    ) -> Added:
        scope = Scope(self._subject, outline)
        names: dict[FreeTest, str] = {}
        for test in tests:
            names[test] = name_test(*test.title, {*outline.methods, *names.values()}, conventions.naming)
        methods = {name: self._rendered(test, name, scope) for test, name in names.items()}
        edits, text, places = place(self._subject, conventions, outline, scope, methods, formatter)
        spans = {
            name: Span(text.line_span(start).start, text.line_span(start + len(lines) - 1).end)
            for name, (start, lines) in zip(names.values(), places, strict=True)
        }
        return Added(edits, text, spans, names)

    def _rendered(self, test: FreeTest, name: str, scope: Scope) -> list[str]:
        conventions, indent = self._conventions, self._conventions.indent
        block = Block(self._subject, scope, conventions.framework, Explicitness.NATURAL)
        snippet = self._requalified(test.snippet, block)
        for used in {used for _, used, _ in names_in(snippet.code)}:
            block.reserve(used)
        assertions = assertions_for(Arranger(block), conventions.style)
        annotation = f"@{scope.class_name(TEST_ANNOTATIONS[conventions.framework])}"
        act = snippet.act + ";"
        action = assertions.action_type()
        if test.readings:
            act = self._assert_readings(test, assertions) + act
        elif action and (test.thrown or assertions.can_assert_completion()):
            call = block.reserve("call")
            act = f"{block.type(action)} {call} = () -> {act}"
            block.run(
                assertions.throws(test.thrown, call, False)
                if test.thrown
                else assertions.does_not_throw(call)
            )
        elif test.thrown:
            annotation += f"(expected = {block.class_literal(test.thrown)})"
            block.lines.append(Line("// The annotation names the exception."))
        else:
            block.lines.append(Line("// Only that the call does not throw."))
        declared = block.types.throws_clause(test.declares)
        throws = f" throws {scope.type(declared)}" if declared else ""
        access = FRAMEWORKS[conventions.framework].access
        arranged = f"// Arrange\n{snippet.arrange}\n\n" if snippet.arrange else ""
        body = _indented(f"{arranged}// Act\n{act}\n\n// Assert", indent)
        body += [
            each
            for line in block.lines
            for each in wrap(Line(line.code, line.depth + 2), indent, conventions.width)
        ]
        head = [annotation, f"{access}void {name}({', '.join(snippet.parameters)}){throws} {{"]
        comment = test.comment.lines(conventions.width - len(indent.expandtabs(4)))
        return [*(indent + line for line in (*comment, *head)), *body, indent + "}"]

    def _assert_readings(self, test: FreeTest, assertions: Assertions) -> str:
        """Gives the declaration that keeps the call's result, if that is read."""
        block, declared = assertions.block, test.called.type
        for reading in test.readings:
            assertions.arranger.variables[RESULT] = Expression(reading.root, None)
            block.run(assertions.check(check_of(reading, RESULT, None)))
        if all(reading.root != RESULT_NAME for reading in test.readings):
            return ""
        if has_variable(declared) and self._trial.has_var:
            return f"var {RESULT_NAME} = "
        type_ = block.types.nameable(test.result if has_variable(declared) else declared)
        return f"{block.type(block.types.readable(type_))} {RESULT_NAME} = "

    def _requalified(self, snippet: Snippet, block: Block) -> Snippet:
        """A name is imported if that changes nothing else in the class, and otherwise written in full."""
        code = "\n".join([*snippet.parameters, snippet.code])
        called = {name for _, name, is_call in names_in(code) if is_call}
        spellings = {}
        for simple, name in self._trial.names.of(code, snippet.imports).items():
            if not name.member:
                spellings[simple] = block.scope.class_name(name.owner.name)
            elif simple in called:
                spellings[simple] = block.scope.static_method(name.owner.name, simple)
            else:
                spellings[simple] = block.static(name.owner.name, simple)
        parameters = tuple(renamed(each, spellings) for each in snippet.parameters)
        return Snippet((), renamed(snippet.arrange, spellings), renamed(snippet.act, spellings), parameters)


def _interfering(added: Added, verifier: Verifier) -> dict[FreeTest, str]:
    reasons = verifier.interference(list(added.names.values()))
    return {test: reasons[name] for test, name in added.names.items() if name in reasons}


def _indented(code: str, indent: str) -> list[str]:
    """In the project's own unit, unless a text block's content would change with it."""

    def margin(found: re.Match[str]) -> str:
        return indent * (len(found[0].expandtabs(4)) // 4) + " " * (len(found[0].expandtabs(4)) % 4)

    code = code if '"""' in code else re.sub(r"(?m)^[ \t]+", margin, code)
    return [2 * indent + line if line.strip() else "" for line in code.split("\n")]


def _errors_in(added: Added, test: FreeTest, errors: Sequence[CompileError]) -> list[CompileError]:
    span = added.spans[added.names[test]]
    lines = range(added.text.line_of(span.start), added.text.line_of(span.end) + 1)
    return [error for error in errors if error.line in lines]
