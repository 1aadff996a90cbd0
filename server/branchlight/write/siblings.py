"""Makes each test show what sets it apart from the other tests of its method."""

from collections.abc import Sequence

from branchlight.candidate.tree import has_mocks
from branchlight.candidate.types import Member
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.solve.usage import usage_of
from branchlight.source.structure import Branch
from branchlight.write.english.reasons import is_cryptic
from branchlight.write.expect.choice import every_check, omission_beside
from branchlight.write.expect.contrast import shows_parts, with_contrast, with_difference_first, with_omission
from branchlight.write.expect.expectation import Called, Expectation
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
    if expectation.thrown or expectation.origin != "observed" or not (other := _rival(witness, family)):
        return row
    contrasted, rival = expectation, other.witness
    if shows_parts(witness.observation):
        ours, theirs = (every_check(subject, w, declared_types(subject, w)) for w in (witness, rival))
        code = usage_of(subject).reached_from(witness.candidate.act.member)
        contrasted = with_contrast(expectation, ours, theirs, code)
    alike = _shown(contrasted) == _shown(other.expectation)
    if has_mocks(witness.candidate) and (omission := omission_beside(subject, witness, rival)):
        contrasted = with_omission(contrasted, omission, needed=alike)
        alike = False
    contrasted = with_difference_first(
        contrasted, rival.observation, [each.witness.observation for each in family]
    )
    row = row if contrasted == expectation else row_for(subject, witness, contrasted)
    return row.led_by_second_cause() if alike and has_mocks(witness.candidate) else row


def _shown(expectation: Expectation) -> set[object]:
    """Less the mocks' numbers, which are each test's own, and what was not called."""
    return {
        (each.method, each.arguments) if isinstance(each, Called) else each
        for each in expectation.checks
        if not isinstance(each, Called) or each.times
    }


def _rival(witness: Witness, family: Sequence[Row]) -> Row | None:
    """The one that goes most nearly the same way, but not by the branch that this one is about."""
    goal, taken = witness.goals[0] if witness.goals else None, set(witness.path)
    others = [each for each in family if isinstance(goal, Branch) and goal not in each.witness.path]
    others = [each for each in others if each.witness is not witness]
    return min(others, key=lambda each: len(taken.symmetric_difference(each.witness.path)), default=None)


def _likeness(row: Row) -> tuple[Member, str]:
    return row.witness.candidate.act.member, row.comment.intent


def _told_apart(row: Row, twins: Sequence[Row]) -> Row:
    """Two tests of one method do not have one intent."""
    if len(twins) < 2 or row.witness.wording:
        return row
    known = {each.name.lower() for each in row.witness.candidate.act.member.parameters}
    said = {cause.prose for cause in row.causes}
    others = [{each.prose for each in twin.reasons} for twin in twins if twin is not row]
    own = [each for each in row.reasons if each.prose not in said and not is_cryptic(each, known)]
    best = min(own, key=lambda each: sum(each.prose in other for other in others), default=None)
    return row.because_of(best) if best and not all(best.prose in other for other in others) else row
