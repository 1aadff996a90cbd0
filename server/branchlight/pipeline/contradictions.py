"""Finds where code and documentation part, and writes the test for either side."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.pipeline.file_context import FileContext
from branchlight.pipeline.generated import Generated, generated_from
from branchlight.pipeline.report import Finding, Goal
from branchlight.project.conventions import conventions_for
from branchlight.solve.budget import Budget
from branchlight.solve.spec import check as documentation
from branchlight.solve.subject import Subject
from branchlight.source.structure import Method
from branchlight.source.text import Text, apply_edits
from branchlight.write.comment import squeeze
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.phrases import plain
from branchlight.write.expect.contradiction import Contradiction
from branchlight.write.expect.promised import promised
from branchlight.write.merge.testfile import GeneratedTest, generated_tests
from branchlight.write.review.doubts import confirmation
from branchlight.write.row import Row, row_for
from branchlight.write.writer import Written, write_tests


def workload(context: FileContext, goals: Iterable[Goal] | None) -> tuple[int, bool]:
    """How many methods `check` would try, and whether it would ask Z3."""
    methods = documentation.with_contracts(context.subject, _unchecked(context, goals))
    return len(methods), bool(methods) and documentation.asks_z3(context.subject, methods)


def check(context: FileContext, goals: Iterable[Goal] | None, budget: Budget, job: Job) -> None:
    """Tries the goals' methods against their documentation, each only once."""
    subject, cache = context.subject, context.cache
    methods = _unchecked(context, goals)
    worth_trying = documentation.with_contracts(subject, methods)
    cache.oracles.checked.update(set(methods) - set(worth_trying))
    if not worth_trying:
        return
    job.report("Trying the documentation")
    witnesses = cache.witnesses(context.measured.missed())
    checked = documentation.check(subject, worth_trying, witnesses, context.solvers, budget, job)
    cache.oracles.checked.update(checked.methods)
    for witness in checked.better:
        cache.adopt(witness)
    for witness in checked.extras:
        cache.oracles.extras.setdefault(subject.file.method_of(witness.goals[0]), []).append(witness)
    found = []
    for breach, witness in checked.breaches:
        if expected := promised(subject, witness, breach.outcome):
            expectation = replace(expected[0], origin="documented")
            found.append(
                Contradiction(witness, breach.clause.sentence, breach.clause.line, expectation, expected[1])
            )
    report(context, found)


def report(context: FileContext, contradictions: Sequence[Contradiction]) -> list[Contradiction]:
    """Gives those that no saved test accepts. The first for each method and sentence becomes a finding."""
    subject, oracles = context.subject, context.cache.oracles
    tests = _generated_tests(subject, {}) if contradictions else []
    standing = []
    for each in contradictions:
        oracles.contradictions.setdefault(each.witness.candidate, each)
        if any(test.comment.origin == "confirmed" for test in _pinning(tests, each)):
            continue
        standing.append(each)
        member = each.witness.candidate.act.member
        key = f"{member.owner}.{member.name}{member.descriptor} {each.sentence}"
        if key not in oracles.reported:
            oracles.reported[key] = each, _finding(subject, key, each)
    return standing


def failing_tests(
    context: FileContext, keys: Sequence[str] | None, open_texts: Mapping[Path, Text], job: Job
) -> Generated | None:
    """Tests that follow the documentation, each seen to fail. Without `keys`, for every finding."""
    subject = context.subject
    chosen = [_reported(context, key) for key in (context.cache.oracles.reported if keys is None else keys)]
    rows = [_documented_row(subject, each, each.failing_note) for each in chosen]
    if not rows:
        return None
    by_case = {(row.witness.candidate, row.witness.note): row for row in rows}
    written = write_tests(
        subject,
        [row.witness for row in rows],
        context.solvers.sandbox,
        open_texts,
        job,
        revise=lambda row: by_case[row.witness.candidate, row.witness.note],
        failing=True,
    )
    return _sound(subject, written) if keys else generated_from(written, subject.snapshot.module.encoding)


def accept(context: FileContext, key: str, open_texts: Mapping[Path, Text], job: Job) -> Generated:
    """A `confirmed` test that quotes the sentence is the record. If one pins the case, it is confirmed."""
    subject, found = context.subject, _reported(context, key)
    module = subject.snapshot.module
    conventions = conventions_for(module, subject.file, open_texts)
    pinning = _pinning(_generated_tests(subject, open_texts), found)
    if conventions.text and pinning:
        edits = tuple(confirmation(conventions.text, pinning[0]))
        after = apply_edits(conventions.text, edits)
        return Generated(conventions.path, module.encoding, conventions.text, edits, after, {}, {})

    def confirmed(row: Row) -> Row:
        return row_for(subject, row.witness, replace(row.expectation, origin="confirmed"))

    witness = replace(found.witness, note=found.pinning_note)
    return _sound(
        subject,
        write_tests(
            subject,
            [witness],
            context.solvers.sandbox,
            open_texts,
            job,
            others=context.other_tests(),
            revise=confirmed,
        ),
    )


def dismiss(context: FileContext, key: str) -> None:
    """Once its acceptance is in the test file."""
    context.cache.oracles.reported.pop(key, None)


def _unchecked(context: FileContext, goals: Iterable[Goal] | None) -> list[Method]:
    states = context.measured.states
    methods = dict.fromkeys(map(context.subject.file.method_of, states if goals is None else goals))
    done = context.cache.oracles.checked
    return [
        each
        for each in methods
        if each not in done and states.get(each) in ("covered", "missed") and each.visibility != "private"
    ]


def _reported(context: FileContext, key: str) -> Contradiction:
    if key not in context.cache.oracles.reported:
        raise UserError(
            f"{context.subject.file.path.name} has changed since that contradiction was found.",
            "If it is shown again, ask from there.",
        )
    return context.cache.oracles.reported[key][0]


def _sound(subject: Subject, written: Written) -> Generated:
    if written.rejected:
        raise UserError(
            f"No test could be written, because {written.rejected[0].reason}.",
            "Write it from the input in the message.",
        )
    return generated_from(written, subject.snapshot.module.encoding)


def _generated_tests(subject: Subject, open_texts: Mapping[Path, Text]) -> list[GeneratedTest]:
    try:
        text = conventions_for(subject.snapshot.module, subject.file, open_texts).text
    except UserError:  # a module without a test framework still gets its findings
        return []
    return generated_tests(text) if text else []


def _pinning(tests: Sequence[GeneratedTest], found: Contradiction) -> list[GeneratedTest]:
    actor, note = f"{_actor(found)} ", squeeze(found.pinning_note)
    return [test for test in tests if actor in test.comment.intent and note in squeeze(test.comment.intent)]


def _actor(found: Contradiction) -> str:
    act = found.witness.candidate.act
    return f"new {simple_name(act.type)}" if act.member.kind == "constructor" else act.member.name


def _documented_row(subject: Subject, found: Contradiction, note: str = "") -> Row:
    """The branches that the code took are why it is wrong, so the row is named after its input."""
    row = row_for(subject, replace(found.witness, path=(), goals=(), note=note), found.expectation)
    outcome = plain(found.expected) if found.expected else row.outcome
    named = row.reasons[:2]
    when = f" when {' and '.join(reason.prose for reason in named)}" if named else ""
    # A failing test is kept until the code is mended, and may then go another way.
    taken = "..." if note else row_for(subject, found.witness).comment.path
    comment = replace(
        row.comment,
        intent=f"{_actor(found)} {outcome.prose}{when}. {note}".rstrip(),
        path=taken,
        expected=found.expected or row.comment.expected,
    )
    return replace(
        row,
        witness=replace(found.witness, note=note),
        comment=comment,
        outcome=outcome,
        conditional=bool(named),
    )


def _finding(subject: Subject, key: str, found: Contradiction) -> Finding:
    comment = _documented_row(subject, found).comment
    actual = row_for(subject, found.witness).comment.expected
    if actual == "does not throw" or (
        found.expectation.thrown and not actual.startswith(("returns", "throws"))
    ):
        actual = "returns normally"
    source = "The documentation says" if comment.origin == "documented" else "A model expects otherwise from"
    message = f'{source} "{found.sentence}". Expected: {comment.expected}. Actual: {actual}'
    message += "" if comment.inputs == "none" else f". Inputs: {comment.inputs}"
    details = {
        "inputs": comment.inputs,
        "sentence": found.sentence,
        "expected": comment.expected,
        "actual": actual,
    }
    return Finding("contradiction", found.line, message, key, tuple(details.items()))
