"""Makes each test show what sets it apart from the other tests of its method."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from branchlight.candidate.tree import has_mocks
from branchlight.candidate.types import Member
from branchlight.jvm.outcome import SeenItems, SeenObject
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.solve.usage import usage_of
from branchlight.source.identifiers import words
from branchlight.source.structure import Branch
from branchlight.write.english.reasons import is_cryptic
from branchlight.write.expect.choice import every_check, omission_beside
from branchlight.write.expect.contrast import (
    Differs,
    beside_sibling,
    under_flip,
    with_contrast,
    with_focus,
    with_omission,
)
from branchlight.write.expect.expectation import Called, Check
from branchlight.write.row import Row, declared_types, row_for


def set_apart(subject: Subject, rows: Sequence[Row]) -> list[Row]:
    families: dict[Member, list[Row]] = {}
    for row in rows:
        if not row.witness.observation.thrown:
            families.setdefault(row.witness.candidate.act.member, []).append(row)
    rows = [_contrasted(subject, row, families.get(row.witness.candidate.act.member, ())) for row in rows]
    twins: dict[tuple[Member, str], list[Row]] = {}
    for row in rows:
        twins.setdefault(_likeness(row), []).append(row)
    return [_told_apart(row, twins[_likeness(row)]) for row in rows]


def _contrasted(subject: Subject, row: Row, family: Sequence[Row]) -> Row:
    """With a check of what comes out otherwise on the other side of its condition, if it has none."""
    witness, expectation = row.witness, row.expectation
    if expectation.thrown or expectation.origin != "observed":
        return row
    flip = witness.flips.get(row.about) if row.about else None
    if flip and flip.rival and flip.rival.ending == "returned":
        control, rival = (replace(witness, observation=each) for each in (flip.control, flip.rival))
        differs = under_flip(_checks(subject, control), _checks(subject, rival))
    elif sibling := _rival(row, family):
        rival = sibling.witness
        differs = beside_sibling(_checks(subject, rival))
        if flip and row.about and has_mocks(witness.candidate):
            differs = partial(_is_at_issue, row.about, differs)
    else:
        return row
    code = usage_of(subject).reached_from(witness.candidate.act.member)
    contrasted = with_contrast(expectation, _checks(subject, witness), differs, code)
    if has_mocks(witness.candidate) and (omission := omission_beside(subject, witness, rival)):
        contrasted = with_omission(contrasted, omission, needed=not any(map(differs, contrasted.checks)))
        differs = partial(_either, omission, differs)
    if has_mocks(witness.candidate) or rival.candidate is witness.candidate:
        contrasted = with_focus(contrasted, differs)
    return row if contrasted == expectation else row_for(subject, witness, contrasted)


def _is_at_issue(branch: Branch, differs: Differs, check: Check | Called) -> bool:
    """Another test differs in many ways. What the condition speaks of is the likeliest to be its doing."""
    spoken = isinstance(check, Called) or set(check.place.about.split()) <= set(
        words(branch.decision.condition)
    )
    return spoken and differs(check)


def _either(omission: Called, differs: Differs, check: Check | Called) -> bool:
    return check == omission or differs(check)


def _checks(subject: Subject, witness: Witness) -> list[Check | Called]:
    """A plain result is asserted in any case."""
    seen = witness.observation
    plain = not (seen.state or seen.stub_calls or isinstance(seen.result, SeenObject | SeenItems))
    return every_check(subject, witness, {} if plain else declared_types(subject, witness))


def _rival(row: Row, family: Sequence[Row]) -> Row | None:
    """The one that goes most nearly the same way, but not by the branch that this one is about."""
    taken = set(row.witness.path)
    others = [each for each in family if row.about and row.about not in each.witness.path and each is not row]
    return min(others, key=lambda each: len(taken.symmetric_difference(each.witness.path)), default=None)


def _likeness(row: Row) -> tuple[Member, str]:
    return row.witness.candidate.act.member, row.comment.intent


def _told_apart(row: Row, twins: Sequence[Row]) -> Row:
    """Two tests of one method do not have one intent."""
    lengths = sorted(len(twin.witness.path) for twin in twins)
    is_plainest = lengths[1:] and len(row.witness.path) < lengths[1]
    if len(twins) < 2 or row.witness.wording or (is_plainest and row.conditional):
        return row
    known = {each.name.lower() for each in row.witness.candidate.act.member.parameters}
    said = {cause.prose for cause in row.causes}
    others = [{each.prose for each in twin.reasons} for twin in twins if twin is not row]
    own = [each for each in row.reasons if each.prose not in said and not is_cryptic(each, known)]
    best = min(own, key=lambda each: sum(each.prose in other for other in others), default=None)
    return row.because_of(best) if best and not all(best.prose in other for other in others) else row
