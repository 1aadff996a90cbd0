"""Changes what existing tests expect: to what the code now does, or to what the user says that it should."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import starmap

from branchlight import janitor
from branchlight.candidate.nodes import Call, Literal, Null
from branchlight.candidate.types import OBJECT, STRING, VOID, JType, Member, has_variable
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.project.conventions import Conventions
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.findings import CRASHES
from branchlight.solve.spec.java import read_java
from branchlight.solve.spec.library import library_of
from branchlight.solve.spec.terms import Maybe, Named, Plain, Term, constant
from branchlight.solve.subject import Subject
from branchlight.source.text import Edit, Text, apply_edits
from branchlight.write.comment import Origin
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.words import property_words, shorten
from branchlight.write.expect.expectation import RESULT, Check, Expectation, Place
from branchlight.write.expect.promised import check_for
from branchlight.write.frameworks.registry import FRAMEWORKS
from branchlight.write.merge.insertion import encodable
from branchlight.write.merge.testfile import GeneratedTest, read_outline, update_imports
from branchlight.write.render.literals import quoted
from branchlight.write.render.parameterized import cell
from branchlight.write.render.scope import Scope
from branchlight.write.render.static_types import StaticTypes
from branchlight.write.review.acts import Act, trace_acts
from branchlight.write.review.actual_values import RESULT_AT, ActualValues, Seen, read_actual_values
from branchlight.write.review.readback import ParsedTest, read_back
from branchlight.write.review.regressions import Departure, regression, table_regression
from branchlight.write.review.restate import Restated, Restater, without_path
from branchlight.write.verify.verifier import Verifier

_LAST_CELL = re.compile(r"((?:(?:'(?:[^']|'')*'|[^,']*)\s*,\s*)+)(.*)")
_MAKERS = ("<init>(Ljava/lang/String;)", "parse(Ljava/lang/CharSequence;)")


@dataclass(frozen=True, slots=True)
class Change:
    test: str
    """Its name now."""
    was: str
    now: str


@dataclass
class Revision:
    edits: tuple[Edit, ...] = ()
    changes: list[Change] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)
    """The tests that fail afterwards, each with the reason."""
    warnings: tuple[UserError, ...] = ()


class _Cannot(Exception):
    """Says why, as a clause."""


def refresh(
    subject: Subject,
    conventions: Conventions,
    sandbox: Sandbox,
    job: Job,
    of: Callable[[str], bool],
    departure: Departure,
) -> Revision:
    """Updates the failing `observed` tests of the methods that `of` takes. Each then passes in two JVMs.

    A test that shows the signs of a regression is left to fail.
    """
    revision = Revision()
    with _opened(subject, conventions, sandbox, job) as file:
        tests = [
            test for test in file.outline.generated if (read := file.read(test)) is None or of(read.called)
        ]
        results = file.verifier.run_existing([test.name for test in tests]) if tests else {}
        failing = [test for test in tests if results[test.name].failed]
        for test in failing:
            if test.comment.origin != "observed":
                revision.left[test.name] = (
                    f"its expectation is {test.comment.origin}, so the code may be wrong"
                )
            elif not file.read(test):
                revision.left[test.name] = "it no longer has one call under Act and then its Assert"
        stale = [test for test in failing if test.name not in revision.left]
        actual_values, acts = file.actual_values(stale), file.trace(stale)
        for test in stale:
            if sign := file.regression(test, actual_values[test.name], acts[test.name], departure):
                revision.left[test.name] = f"{sign}, so the code may be wrong"
        stale = [test for test in stale if test.name not in revision.left]
        while stale:
            scope, restated = file.new_scope(), {}
            for test in stale:
                try:
                    restated[test.name] = file.refreshed(test, actual_values[test.name], scope)
                except _Cannot as reason:
                    revision.left[test.name] = str(reason)
            if len(restated) == len(stale):
                edits = file.edits(restated, scope)
                if not (unsound := file.unsound(edits, restated)):
                    revision.edits, revision.warnings = edits, file.verifier.warnings
                    revision.changes = [_change(test, restated[test.name]) for test in stale]
                    break
                revision.left |= unsound
            stale = [test for test in stale if test.name not in revision.left]
    return revision


def correct(
    subject: Subject, conventions: Conventions, name: str, value: str, sandbox: Sandbox, job: Job
) -> Revision:
    """`value` is Java, or `throws` and a class. It replaces the result, or else the first value asserted."""
    with _opened(subject, conventions, sandbox, job) as file:
        test = next((test for test in file.outline.generated if test.name == name), None)
        parsed = test and file.read(test)
        if not test or not parsed or parsed.table:
            raise UserError(
                f"{name} is not a test of one call, with its Act and Assert.", "Edit it, and then confirm it."
            )
        file.verifier.require_sound_file()
        scope = file.new_scope()
        try:
            restated = file.corrected(
                test, value.strip(), next(iter(file.actual_values([test])[name]), ActualValues()), scope
            )
        except _Cannot as reason:
            raise UserError(
                f"{name} cannot expect {shorten(value, 60)}: {reason}.",
                'Give a Java value of its type, such as 3, "abc" or null, or `throws` and a class.',
            ) from None
        edits = file.edits({name: restated}, scope)
        if errors := file.verifier.compile(apply_edits(file.text, edits)):
            raise UserError(
                f"With that value {name} would not compile: {errors[0].message.splitlines()[0]}.",
                "Give a value of its type.",
            )
        result = file.verifier.run([restated.name], probed=True)[restated.name]
        left = {restated.name: shorten(" ".join(result.message.split()), 200)} if result.failed else {}
        if left:
            edits = file.edits({name: without_path(file.text, test, restated, conventions)}, scope)
        return Revision(edits, [_change(test, restated)], left, file.verifier.warnings)


def _change(test: GeneratedTest, restated: Restated) -> Change:
    was, now = test.comment.expected, restated.comment.expected
    return Change(restated.name, was, f"{now}, with other values" if was == now and "column" in now else now)


@contextmanager
def _opened(subject: Subject, conventions: Conventions, sandbox: Sandbox, job: Job) -> Iterator["_TestFile"]:
    outline = read_outline(conventions)
    sandbox.tests.load(subject.snapshot)
    with janitor.scratch() as folder:
        yield _TestFile(subject, conventions, Verifier(subject, conventions, outline, sandbox, folder, job))


class _TestFile:
    def __init__(self, subject: Subject, conventions: Conventions, verifier: Verifier) -> None:
        self._subject = subject
        self._conventions = conventions
        self._types = StaticTypes(subject)
        self._members = [
            m
            for info in CallGraph(subject.file, subject.catalog).classes
            for m in subject.catalog.members(JType(info.name))
        ]
        self.text = conventions.text or Text("")
        self.outline = read_outline(conventions)
        self.verifier = verifier

    def read(self, test: GeneratedTest) -> ParsedTest | None:
        return read_back(self.text, test, actual_first=FRAMEWORKS[self._conventions.framework].actual_first)

    def new_scope(self) -> Scope:
        return Scope(self._subject, replace(self.outline, methods=set(self.outline.methods)))

    def actual_values(self, tests: Sequence[GeneratedTest]) -> dict[str, list[ActualValues]]:
        read = {test.name: parsed for test in tests if (parsed := self.read(test))}
        return (
            read_actual_values(self.text, self.outline.body, read, self.verifier)
            if read and self.outline.body
            else {}
        )

    def trace(self, tests: Sequence[GeneratedTest]) -> dict[str, list[Act]]:
        read = {test.name: parsed for test in tests if (parsed := self.read(test))}
        return trace_acts(self._subject, self.text, read, self.verifier) if read else {}

    def regression(
        self,
        test: GeneratedTest,
        actual_values: Sequence[ActualValues],
        acts: Sequence[Act],
        departure: Departure,
    ) -> str | None:
        parsed = self.read(test)
        if not parsed or not actual_values:
            return None
        if len(acts) != len(actual_values):
            return "its path could not be checked"
        if parsed.table:
            return table_regression(test, parsed.table, actual_values, acts, departure)
        return regression(self._subject.file, test, actual_values[0], acts[0], departure)

    def refreshed(self, test: GeneratedTest, actual_values: Sequence[ActualValues], scope: Scope) -> Restated:
        parsed = self.read(test)
        if not parsed or not actual_values:
            raise _Cannot("it fails before its call, or is stopped by the guard")
        if parsed.table:
            return self._refreshed_table(test, parsed, actual_values)
        seen, member = actual_values[0], self._member(parsed)
        restater = Restater(self._subject, self._conventions, scope, test, parsed, member)
        if seen.thrown:
            thrown = self._thrown(seen.thrown, with_message=" with message " in test.comment.expected)
            details = starmap(self._detail, seen.details.items())
            return restater.outcome(replace(thrown, checks=(*thrown.checks, *details)))
        result = seen.values.get(RESULT_AT)
        if parsed.deferred or (seen.broken and result and result.code == "null"):
            if not result:
                return restater.outcome(Expectation(()))
            return restater.outcome(self._returning(member, result, _plain(result.code), "observed"))
        failed = {at: each for at, each in seen.values.items() if each.failed}
        if seen.broken or not failed:
            raise _Cannot("what fails in it is not a plain value")
        checks = {
            at: self._check(at, self._type_at(parsed, at, member, each), _plain(each.code))
            for at, each in failed.items()
        }
        return restater.values(checks, "observed")

    def corrected(self, test: GeneratedTest, value: str, seen: ActualValues, scope: Scope) -> Restated:
        parsed = self.read(test)
        assert parsed
        member = self._member(parsed)
        restater = Restater(self._subject, self._conventions, scope, test, parsed, member)
        if thrown := re.fullmatch(r"throws\s+([\w.$]+)", value):
            type_ = library_of(self._subject).exception(thrown[1], member)
            if not type_:
                raise _Cannot("no exception of that name is known to the class under test")
            return restater.outcome(Expectation((), thrown=type_, origin="confirmed"))
        if value == "does not throw":
            return restater.outcome(Expectation((), origin="confirmed"))
        code = value.removeprefix("returns ")
        actuals = [each.actual for each in parsed.assertions]
        if parsed.deferred or not actuals:
            return restater.outcome(
                self._returning(member, seen.values.get(RESULT_AT), _plain(code), "confirmed", code)
            )
        at = actuals.index(parsed.variable) if parsed.variable in actuals else 0
        type_ = self._type_at(parsed, at, member, seen.values.get(at))
        return restater.values({at: self._check(at, type_, _plain(code), code)}, "confirmed")

    def edits(self, restated: Mapping[str, Restated], scope: Scope) -> tuple[Edit, ...]:
        """Of tests by their old names. With the imports that the new code needs, and no longer the old's."""
        edits = [edit for each in restated.values() for edit in each.edits]
        after, newline = apply_edits(self.text, edits), self._conventions.newline
        edits += update_imports(self.text, after, self.outline, scope.imports, newline)
        edits = [
            Edit(edit.span, encodable(edit.text, self._subject.snapshot.module.encoding)) for edit in edits
        ]
        names = {old: new.name for old, new in restated.items()}
        return tuple(self.verifier.formatter.replacements(edits, names))

    def unsound(self, edits: Sequence[Edit], restated: Mapping[str, Restated]) -> dict[str, str]:
        """By their old names, those that would not compile or pass."""
        text = apply_edits(self.text, edits)
        if errors := self.verifier.compile(text):
            spans = {
                test.name: test.span for test in read_outline(replace(self._conventions, text=text)).generated
            }
            lines = [text.line_span(max(error.line, 1)).end for error in errors]
            blamed = [
                old
                for old, new in restated.items()
                if new.name in spans and any(map(spans[new.name].contains, lines))
            ]
            return dict.fromkeys(blamed or restated, "with the new value it would not compile")
        names = [each.name for each in restated.values()]
        runs = [self.verifier.run(names, probed=True), self.verifier.run(names[::-1], probed=False)]
        return {
            old: "it fails with the new value too"
            for old, new in restated.items()
            if any(run[new.name].status != "passed" for run in runs)
        }

    def _refreshed_table(
        self, test: GeneratedTest, parsed: ParsedTest, actual_values: Sequence[ActualValues]
    ) -> Restated:
        if len(actual_values) != len(parsed.table) or any(
            each.thrown or each.broken or 0 not in each.values for each in actual_values
        ):
            raise _Cannot("a row of its table now throws")
        edits = []
        rows = [_LAST_CELL.fullmatch(str(_plain(self.text.slice(line.span)))) for line in parsed.table]
        for line, cells, actual in zip(parsed.table, rows, actual_values, strict=True):
            if not (seen := actual.values[0]).failed:
                continue
            if not line.observed:
                raise _Cannot("a row fails whose expectation is not observed, so the code may be wrong")
            value = self._check(0, seen.type, _plain(seen.code)).value or Null(seen.type)
            if not cells or (new := cell(value)) is None:
                raise _Cannot("a new value does not fit in its table")
            # A row's comment names one branch, so a change at another shows only in the values.
            if any(other and other[2].strip() == new for other in rows):
                raise _Cannot("a row now gives what another row expects, so the code may be wrong")
            edits.append(Edit(line.span, quoted(f"{cells[1].rstrip()} {new}".rstrip())))
        return Restated(test.name, test.comment, tuple(edits))

    def _member(self, parsed: ParsedTest) -> Member:
        """The method called. Its type is Object where overloads leave that open."""
        named = [
            m
            for m in self._members
            if m.name == parsed.called and m.kind != "field" and len(m.parameters) == parsed.arity
        ]
        declared = re.sub(r"<.*>", "", parsed.variable_type).rpartition(".")[2]
        fitting = [m for m in named if simple_name(m.type) == declared] or named
        if not fitting:
            return Member(
                self._subject.file.path.stem, parsed.called, "()Ljava/lang/Object;", "method", OBJECT
            )
        sure = len({m.type for m in fitting}) == 1 and not has_variable(fitting[0].type)
        return fitting[0] if sure else replace(fitting[0], type=OBJECT)

    def _type_at(self, parsed: ParsedTest, at: int, member: Member, seen: Seen | None) -> JType:
        if parsed.assertions[at].actual == parsed.variable and member.type != OBJECT:
            return member.type
        return _general(self._subject, seen.type) if seen else OBJECT

    def _returning(
        self, member: Member, seen: Seen | None, plain: Plain, origin: Origin, code: str = ""
    ) -> Expectation:
        if member.type == VOID:
            raise _Cannot("the method returns nothing")
        type_ = member.type if member.type != OBJECT or not seen else _general(self._subject, seen.type)
        type_ = self._types.readable(self._types.nameable(type_))
        return Expectation((self._check(RESULT, type_, plain, code),), type_, origin=origin)

    def _thrown(self, seen: Seen, with_message: bool) -> Expectation:
        crash = seen.type.name in CRASHES
        message = _plain(seen.code) if with_message and not crash else None
        place = Place(RESULT, STRING, (".getMessage()",), "message")
        checks = (Check(place, "equals", Literal(STRING, message)),) if isinstance(message, str) else ()
        return Expectation(checks, thrown=JType(self._types.nameable(seen.type).name), crash=crash)

    def _detail(self, getter: str, seen: Seen) -> Check:
        place = Place(RESULT, seen.type, (f".{getter}()",), " ".join(property_words(getter)))
        return replace(self._check(RESULT, seen.type, _plain(seen.code)), place=place)

    def _check(self, root: int, type_: JType, plain: Plain, code: str = "") -> Check:
        """`code` has the digits that the user typed, which matter to a BigDecimal."""
        place = Place(root, type_)
        if (
            plain is not None
            and type_.name.startswith(("java.math.Big", "java.time."))
            and not isinstance(plain, Named)
        ):
            members = self._subject.catalog.members(type_)
            maker = next(
                (each for each in members if (each.name + each.descriptor).startswith(_MAKERS)), None
            )
            if maker:
                text = Literal(STRING, plain if isinstance(plain, str) else code)
                return Check(place, "equals", Call(type_, maker, None, (text,)))
        if isinstance(plain, Maybe | tuple | frozenset) and type_ == OBJECT:
            kind = "Optional" if isinstance(plain, Maybe) else "List" if isinstance(plain, tuple) else "Set"
            place = Place(root, JType(f"java.util.{kind}"))
        if not (check := check_for(self._subject, place, plain)):
            raise _Cannot(f"that is no value of the type {simple_name(type_)}")
        return check


def _general(subject: Subject, type_: JType) -> JType:
    """Which class of list it is at run time does not matter."""
    kinds = (
        name
        for name in ("java.util.List", "java.util.Set")
        if not type_.dimensions and not type_.primitive and subject.catalog.is_subtype(type_.name, name)
    )
    return JType(name) if (name := next(kinds, None)) else type_


def _plain(code: str) -> Plain:
    def any_constant(name: str) -> Term:
        return constant(Named(name.rpartition(".")[2]))

    term = read_java(code, any_constant)
    if not term or term.op != "constant":
        raise _Cannot("the value is not one that a test can write out")
    return term.value
