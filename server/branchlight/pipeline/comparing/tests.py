"""Turns differences into tests: of the new behaviour, or of the old one, which then fail."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.sandbox.comparison import COMPLETED
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.pipeline.comparing.results import Request
from branchlight.pipeline.generated import Generated, generated_from
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.confirm import flaw_of
from branchlight.solve.goals import GoalTable
from branchlight.solve.results import Witness
from branchlight.solve.revisions.leads import Lead, Suspect
from branchlight.solve.revisions.statics import leaves_static_state
from branchlight.solve.subject import Subject
from branchlight.write.english.difference import tell
from branchlight.write.english.words import shorten
from branchlight.write.expect.interactions import watched
from branchlight.write.expect.mutant_checks import told_apart
from branchlight.write.render.arrange import arrange
from branchlight.write.row import plain_block
from branchlight.write.writer import write_tests

_LONGEST_OUTCOME = 80


@dataclass(frozen=True, slots=True)
class DifferenceTests:
    generated: Generated
    names: dict[Lead, str]
    warnings: list[UserError]


def tests_for(
    subject: Subject, leads: Mapping[Lead, Suspect], request: Request, sandbox: Sandbox, job: Job
) -> DifferenceTests:
    failing = request.tests == "old"
    made = {lead: _witness(subject, lead, suspect, failing) for lead, suspect in leads.items()}
    witnesses = {lead: each for lead, each in made.items() if isinstance(each, Witness)}
    flaws = [each for each in made.values() if isinstance(each, str)]
    written = write_tests(
        subject, list(witnesses.values()), sandbox, request.open_texts, job, failing=failing
    )
    by_candidate = {
        test.witness.candidate: test.name for group in (written.existing, written.tests) for test in group
    }
    names = {
        lead: f"{written.class_name}#{by_candidate[lead.candidate]}"
        for lead in witnesses
        if lead.candidate in by_candidate
    }
    warnings = [
        UserError(f"A difference in {subject.file.path.name} got no test: {reason}.")
        for reason in dict.fromkeys([*flaws, *(each.reason for each in written.rejected)])
    ]
    return DifferenceTests(
        generated_from(written, subject.snapshot.module.encoding), names, [*warnings, *written.warnings]
    )


def _witness(subject: Subject, lead: Lead, suspect: Suspect, failing: bool) -> Witness | str:
    """Or else why there can be no test."""
    pinned, other = (lead.before, lead.after) if failing else (lead.after, lead.before)
    if pinned.ending not in COMPLETED or lead.after.ending not in COMPLETED:
        return "the call does not end"
    if leaves_static_state(lead.candidate, CallGraph(subject.file, subject.catalog).resetter):
        return "it would leave static state changed for other tests"
    if flaw := flaw_of(pinned):
        return flaw
    note = f"The old revision {shorten(tell(subject, lead).before, _LONGEST_OUTCOME)}."
    note = "It did so before a change that was not intended." if failing else note
    table, seen = GoalTable(subject), replace(pinned, hits=lead.after.hits, trace=lead.after.trace)
    goals = tuple(method for method in suspect.methods[:1] if table.mask([method]) & seen.hits)
    witness = Witness(lead.candidate, seen, table.path(seen.trace), goals, ((seen, other),), note)
    variables = arrange(plain_block(subject), lead.candidate, watched(subject, witness)).variables
    _, told = told_apart(subject, witness, {at: variable.type for at, variable in variables.items()})
    return witness if told else "no assertion that Branchlight can write tells the revisions apart"
