"""From proofs and evidence to one row for each changed method."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from branchlight.candidate.types import simple_name
from branchlight.pipeline.comparing.results import Example, Row
from branchlight.pipeline.comparing.wording import inputs
from branchlight.solve.equivalence.answers import Answer, NoProof
from branchlight.solve.equivalence.proofs import Proofs
from branchlight.solve.revisions.changes import Change, ChangedFile
from branchlight.solve.revisions.finder import Effort
from branchlight.solve.revisions.leads import Lead, Suspect, best_leads
from branchlight.solve.revisions.members import Member
from branchlight.solve.symbolic.tree import Node
from branchlight.source.masking import skeleton
from branchlight.source.text import Span, Text


def evidence_for(suspect: Suspect, evidence: Sequence[Lead]) -> list[Lead]:
    """A call of several changed methods counts for the nearest, unless one of them is known to differ."""
    leads = best_leads(suspect, evidence)
    if leads and leads[0].shows(suspect):
        return leads
    return [lead for lead in leads if suspect in lead.nearest and not _culprits(lead, evidence)]


def _culprits(lead: Lead, evidence: Sequence[Lead]) -> list[Suspect]:
    involved = filter(None, (lead.called, *lead.blamed))
    return [each for each in involved if any(other.shows(each) for other in evidence)]


def proved_row(change: Change, proofs: Proofs) -> Row:
    reason = "all that call it behave as they did" if proofs.is_absorbed(change) else None
    return replace(_row(change), verdict="same", reason=reason)


def obstructed_row(change: Change) -> Row:
    reason = change.obstacle or "no test can enter it"
    return replace(_row(change), reason=reason, comparable=not change.obstacle)


def differing_row(suspect: Suspect, leads: Sequence[Lead], examples: Sequence[Example]) -> Row:
    reason = None
    if not leads[0].shows(suspect):
        reason = f"the call also runs {_names(leads[0].blamed - {suspect})}, which may be the cause"
    elif cause := suspect.change.cause:
        reason = f"{_cause(cause)} has changed"
    return replace(_row(suspect.change), verdict="differs", reason=reason, examples=tuple(examples))


def searched_row(
    suspect: Suspect, effort: Effort, evidence: Sequence[Lead], answers: Mapping[str, Answer], proofs: Proofs
) -> Row:
    change = suspect.change
    parts = [f"no difference in {inputs(effort.agreed)}" if effort.agreed else "no input ran it to its end"]
    if effort.agreed and not effort.reached:
        parts[0] += ", but none ran the edited lines"
    shared = [lead for lead in evidence if suspect in lead.blamed]
    if others := {each for lead in shared for each in _culprits(lead, evidence) or lead.nearest} - {suspect}:
        parts.append(f"it also runs in a call that differs, where {_names(others)} may be the cause")
    if effort.unsteady:
        parts.append("some inputs differed only on some runs, or only in speed")
    if effort.stopped:
        parts.append(f"the guard stopped inputs on which it {effort.stopped}")
    answer = answers.get(change.key)
    if change.cause:
        parts.append(f"{_cause(change.cause)} has changed")
    elif doubt := proofs.doubts.get(change.key):
        parts.append(f"its own change is proved harmless, but it may reach changed code, such as {doubt}")
    elif isinstance(answer, NoProof) and answer.reason:
        parts.append(f"not proved the same, as {answer.reason}")
    elif change.old and change.member.is_method and not answer:
        parts.append("not proved the same in the time given")
    return replace(_row(change), reason="; ".join(parts), agreed=effort.agreed)


def declaration_rows(file: ChangedFile) -> Iterator[Row]:
    """Annotations and supertypes act through frameworks and callers, which a changed method does not show."""
    for name in file.redeclared():
        assert file.new
        span = _name_span(file.new.text, file.new.classes[name], simple_name(name))
        reason = "its declaration changed, which no method's own code shows"
        line = file.new.text.line_of(span.start)
        yield Row(file.path, line, span, simple_name(name), "unknown", reason, comparable=False)


def _row(change: Change) -> Row:
    member = change.member
    span = _name_span(member.text, member.node if member.is_written else member.owner.node, member.name)
    return Row(
        change.path,
        member.text.line_of(span.start),
        span if change.new else None,
        member.name,
        "unknown",
        None,
    )


def _name_span(text: Text, node: Node, name: str) -> Span:
    code = skeleton(text.slice(node.span)).decode()
    follows = r"(?=\s*[({])" if node.kind == "METHOD" else r"(?![\w$])"
    found = re.search(rf"(?<![\w$@.]){re.escape(name)}{follows}", code)
    return Span(*found.span()).shifted(node.start) if found else Span(node.start, node.start + 1)


def _cause(member: Member) -> str:
    return "an initialiser block" if member.node.kind == "BLOCK" else f"the field `{member.name}`"


def _names(suspects: frozenset[Suspect] | set[Suspect]) -> str:
    return " and ".join(sorted({f"`{each.change.member.name}`" for each in suspects}))
