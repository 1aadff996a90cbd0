"""Turns witnesses into verified tests, as edits to one test file."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from branchlight import janitor
from branchlight.candidate.nodes import Null, Stub
from branchlight.candidate.tree import has_mocks, walk
from branchlight.candidate.types import JType
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.project.conventions import conventions_for
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.source.structure import Branch
from branchlight.source.text import Edit, Span, Text
from branchlight.write.comment import squeeze
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.path_text import condition_text
from branchlight.write.expect.expectation import Check
from branchlight.write.merge.insertion import Merged, Placed, merge
from branchlight.write.merge.testfile import GeneratedTest, read_outline
from branchlight.write.render.method import Draft, assertable
from branchlight.write.render.parameterized import require_support, tabulated
from branchlight.write.row import Row, row_for
from branchlight.write.sharing import set_up_for
from branchlight.write.siblings import set_apart
from branchlight.write.verify.other_tests import OtherTests
from branchlight.write.verify.verifier import Rejected as Rejected
from branchlight.write.verify.verifier import Verifier

_NOTHING_TO_CHECK = "the call gets there, but shows nothing that a test could check"
_ILL_BUILT = "the call then fails on a null that comes from how its object was built"
_NO_DECISION = "the method decides nothing, and a test would pin only a hash or one comparison"
_OF_EVERY_OBJECT = ("hashCode(", "equals(Ljava/lang/Object;")
_NULL_POINTER = JType("java.lang.NullPointerException")
_MOCKS_NULL = "the call then fails on a null that may have come from a mock"


@dataclass(frozen=True, slots=True)
class WrittenTest:
    name: str
    witness: Witness
    source: str
    """Its comment and method, not indented."""
    span: Span
    """Where it lies in the new text."""
    asserts_nothing: bool
    """It shows only that the call returns."""
    pins_crash: bool
    """It expects an exception that is neither deliberate nor documented."""


@dataclass(frozen=True, slots=True)
class ExistingTest:
    """A test written earlier that already does what the witness would."""

    name: str
    witness: Witness


@dataclass(frozen=True, slots=True)
class Written:
    path: Path
    class_name: str
    """The test class's simple name."""
    created: bool
    """The file is neither on disk nor open."""
    edits: tuple[Edit, ...]
    """Insertions into the open text, or else the file's, or else an empty one."""
    new_text: Text
    tests: tuple[WrittenTest, ...]
    existing: tuple[ExistingTest, ...]
    rejected: tuple[Rejected, ...]
    warnings: tuple[UserError, ...]
    """Why the build may refuse the file all the same."""


def write_tests(
    subject: Subject,
    witnesses: Sequence[Witness],
    sandbox: Sandbox,
    open_texts: Mapping[Path, Text],
    job: Job,
    *,
    others: OtherTests | None = None,
    row_of: Callable[[Witness], Row] | None = None,
    revise: Callable[[Row], Row] | None = None,
    parameterized: bool = False,
    failing: bool = False,
) -> Written:
    """Writes no file. Raises `UserError` when there is no test framework, or the test file is broken.

    `row_of` is `row_for` with a cache, and `revise` has the last word on each row.
    With `failing`, the tests are kept only if they fail.
    """
    conventions = conventions_for(subject.snapshot.module, subject.file, open_texts)
    outline = read_outline(conventions)
    job.report(f"Verifying tests for {subject.file.path.stem}")
    if parameterized:
        require_support(subject, conventions)
    rows = set_apart(subject, [row_of(each) if row_of else row_for(subject, each) for each in witnesses])
    rows = [assertable(subject, revise(row) if revise else row, conventions) for row in rows]
    hollow = [Rejected(row.witness, reason) for row in rows if (reason := _why_worthless(row, len(rows) > 1))]
    rows = [row for row in rows if not any(row.witness is each.witness for each in hollow)]
    sandbox.tests.load(subject.snapshot)
    with janitor.scratch() as folder:
        verifier = Verifier(
            subject, conventions, outline, sandbox, folder, job, others=others, failing=failing
        )
        earlier = _find_earlier(rows, outline.generated, verifier)
        new = [row for row, name in zip(rows, earlier, strict=True) if not name]
        drafts = tabulated(new) if parameterized else [Draft(row) for row in new]
        outline.set_up = set_up_for(subject, [row.witness for row in new], outline)
        if outline.set_up and outline.set_up.exists:
            trial = merge(subject, conventions, outline, drafts, verifier.formatter)
            outline.set_up = outline.set_up if _all_hold(trial, verifier) else None
        merged = verifier.verify(drafts)
    return Written(
        conventions.path,
        conventions.path.stem,
        created=conventions.text is None,
        edits=merged.edits,
        new_text=merged.text,
        tests=tuple(_written(test, merged.text) for test in merged.tests),
        existing=tuple(
            ExistingTest(name, row.witness) for row, name in zip(rows, earlier, strict=True) if name
        ),
        rejected=(*hollow, *verifier.rejected),
        warnings=verifier.warnings if merged.tests else (),
    )


def _all_hold(merged: Merged, verifier: Verifier) -> bool:
    """The class's own set-up may do more than it shows, and the tests must then do without it."""
    if verifier.compile(merged.text):
        return False
    results = verifier.run([test.name for test in merged.tests], probed=True)
    return all(
        results[test.name].status == "passed"
        and not verifier.goals_of(replace(witness, goals=(*witness.goals, *witness.path)))
        & ~results[test.name].hits
        for test in merged.tests
        for witness in [test.draft.row.witness]
    )


def _why_worthless(row: Row, among_others: bool) -> str | None:
    witness, expectation = row.witness, row.expectation
    act = witness.candidate.act
    is_accident = expectation.crash and expectation.thrown == _NULL_POINTER
    if not (witness.note or any(isinstance(goal, Branch) for goal in witness.goals)):
        is_empty = act.member.kind == "constructor" and not act.arguments and among_others
        if expectation.asserts_nothing and not witness.path and (is_empty or act.member.name[:3] == "set"):
            return _NOTHING_TO_CHECK
        if act.member.signature in _OF_EVERY_OBJECT and not witness.path and among_others:
            return _NO_DECISION
        if is_accident and act.receiver and any(isinstance(each, Null | Stub) for each in walk(act.receiver)):
            return _ILL_BUILT
    if not has_mocks(witness.candidate):
        return None
    # Among mocks, that a call does not throw, or gives something, says nothing about the code.
    if not expectation.thrown:
        vague = all(isinstance(each, Check) and each.claim == "not null" for each in expectation.checks)
        return _NOTHING_TO_CHECK if not expectation.checks or (vague and not witness.note) else None
    given_null = any(isinstance(each, Null) for each in act.arguments)
    return _MOCKS_NULL if is_accident and not (given_null or witness.note) else None


def _find_earlier(
    rows: Sequence[Row], generated: Sequence[GeneratedTest], verifier: Verifier
) -> list[str | None]:
    """For each row, a test that we wrote before and that makes it needless.

    A second search may find other inputs, so the earlier tests are run to see what they take. One that does
    not run, because it has been disabled for example, is known by its comment.
    """
    clues = {clue for row in rows for clue in _clues(row)}
    texts = {test.name: squeeze(test.comment.path + test.source) for test in generated}
    related = [test for test in generated if any(clue in texts[test.name] for clue in clues)]
    results = verifier.run_existing([test.name for test in related]) if related else {}
    taken = 0
    for result in results.values():
        taken |= result.hits

    def find(row: Row) -> str | None:
        if note := squeeze(row.witness.note):  # it is there for more than its branches
            twins = (test for test in related if test.comment.same_case(row.comment))
            return next((test.name for test in twins if note in squeeze(test.comment.intent)), None)
        goals = verifier.goals_of(row.witness)
        if goals and not goals & ~taken:
            return max(results, key=lambda name: (results[name].hits & goals).bit_count())
        idle = (test for test in related if not results[test.name].hits or results[test.name].failed)
        call = _clues(row)[0]
        same = (test for test in idle if test.comment.same_case(row.comment) and call in texts[test.name])
        return next((test.name for test in same), None)

    return [find(row) for row in rows]


def _clues(row: Row) -> list[str]:
    """What the text of a test for the same goals would hold: first the call, and then the conditions."""
    act = row.witness.candidate.act
    call = simple_name(act.type) if act.member.kind == "constructor" else f".{act.member.name}("
    goals = (goal for goal in row.witness.goals if isinstance(goal, Branch))
    return [call, *(squeeze(condition_text(goal.decision)) for goal in goals)]


def _written(test: Placed, text: Text) -> WrittenTest:
    first, last = test.first_line, test.first_line + len(test.rendered.lines) - 1
    expectation = test.draft.row.expectation
    return WrittenTest(
        test.name,
        test.draft.row.witness,
        textwrap.dedent("\n".join(test.rendered.lines)),
        Span(text.line_span(first).start, text.line_span(last).end),
        asserts_nothing=expectation.asserts_nothing,
        pins_crash=expectation.crash,
    )
