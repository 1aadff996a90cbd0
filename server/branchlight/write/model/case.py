"""One row of a method's decision table, on its way to becoming a test."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from branchlight.candidate.nodes import Null
from branchlight.candidate.types import VOID, JType, Member, upper_bound
from branchlight.project.modules import Framework
from branchlight.solve.model.answers import Outcome
from branchlight.solve.model.judge import Judgement, Reading, judge
from branchlight.solve.model.route import needed
from branchlight.solve.model.snippet import RESULT as RESULT_NAME
from branchlight.solve.model.snippet import Snippet
from branchlight.solve.model.solver import Find
from branchlight.solve.model.trial import Trial
from branchlight.solve.results import Goal, Witness, Wording
from branchlight.solve.subject import Subject
from branchlight.source.structure import Branch
from branchlight.write.comment import Origin
from branchlight.write.english.path_text import branches_taken
from branchlight.write.english.words import property_words
from branchlight.write.expect.expectation import RESULT, Check, Expectation, Place
from branchlight.write.render.arrange import arrange
from branchlight.write.render.block import Block, Explicitness
from branchlight.write.render.layout import flat
from branchlight.write.render.scope import Scope
from branchlight.write.render.static_types import StaticTypes

MOST_REPAIRS = 5
"""Rounds for one row, of both loops together."""

_MOST_BRANCHES = 40


@dataclass(frozen=True, slots=True)
class Expected:
    """A model's outcome, which a run has either borne out or contradicted."""

    outcome: Outcome
    judgement: Judgement
    origin: Origin

    @property
    def holds(self) -> bool:
        return self.judgement.verdict == "agrees"


@dataclass(eq=False)
class Case:
    goals: tuple[Goal, ...]
    """The first is the one that it is about."""
    snippet: Snippet
    called: Member
    taken: Sequence[Branch]
    witness: Witness | None = None
    """Where the input is a candidate, and the template writes the test."""
    variables: Mapping[str, int] = field(default_factory=dict)
    """The witness's receiver and arguments."""
    find: Find | None = None
    """Where it is free-form Java."""
    expected: Expected | None = None
    wording: Wording | None = None
    last: Judgement | None = None
    repairs: int = 0

    @property
    def path(self) -> str:
        """For a model."""
        shown = sorted(set(self.taken), key=lambda branch: (branch.span, branch.outcome))[:_MOST_BRANCHES]
        return "\n".join(f"line {branch.line}: {needed(branch)}" for branch in shown)

    def judge(self, trial: Trial, outcome: Outcome) -> Judgement:
        judgement = judge(trial, self.snippet, outcome)
        known = [RESULT_NAME, *self.variables]
        roots = {reading.root for reading in judgement.readings}
        ignores_result = not judgement.thrown and self.called.type != VOID and RESULT_NAME not in roots
        if self.witness and not roots.issubset(known):
            judgement = Judgement("uncompiled", f"a claim may start only from {', '.join(known)}")
        elif self.find and judgement.verdict == "agrees" and ignores_result:
            judgement = Judgement("uncompiled", f"it needs a claim about `{RESULT_NAME}`")
        self.last = judgement
        return judgement

    def expectation(self, subject: Subject) -> Expectation:
        """The model's own, for a witness's test."""
        assert self.witness and self.expected
        judgement, origin, act = self.expected.judgement, self.expected.origin, self.witness.candidate.act
        if judgement.thrown:
            return Expectation((), thrown=judgement.thrown, origin=origin)
        types = StaticTypes(subject)
        result = None if act.type == VOID else types.readable(types.nameable(upper_bound(act.type)))
        checks = [
            check_of(each, self.variables.get(each.root, RESULT), result) for each in judgement.readings
        ]
        return Expectation(tuple(checks), result, origin=origin)

    def backing(self, subject: Subject, observed: Expectation) -> Expectation | None:
        """What the test asserts, if the model's claims cover all that `observed` asserts. Otherwise None.

        An exception's message is the one thing given up, as for a documented exception.
        """
        own = self.expectation(subject)
        if own.thrown or observed.asserts_nothing:
            return own
        claimed = [
            (check.place.root, _moves(check.place)) for check in own.checks if isinstance(check, Check)
        ]
        backed = all(
            isinstance(check, Check)
            and any(check.place.root == root and _moves(check.place).startswith(way) for root, way in claimed)
            for check in observed.checks
        )
        return replace(observed, origin=own.origin) if backed else None


def check_of(reading: Reading, root: int, result: JType | None) -> Check:
    whole = root == RESULT and not reading.route and result
    getter = next(reversed(re.findall(r"\.([\w$]+)", reading.route)), "")
    route = (reading.route,) if reading.route else ()
    place = Place(root, whole or reading.type, route, " ".join(property_words(getter)))
    if isinstance(reading.value, Null):
        return Check(place, "null", changed=root != RESULT)
    return Check(place, "equals", reading.value, changed=root != RESULT)


def _moves(place: Place) -> str:
    return "".join(move for move in place.route if isinstance(move, str))


def case_of_witness(subject: Subject, witness: Witness, framework: Framework) -> Case:
    """Its snippet is made from the input alone, and shows nothing of what the run did."""
    scope = Scope(subject)
    block = Block(subject, scope, framework, Explicitness.NATURAL)
    block.reserve(RESULT_NAME)
    arrangement = arrange(block, witness.candidate)
    snippet = Snippet(
        tuple(f"{'static ' * each.static}{each.name}" for each in scope.imports),
        "\n".join("    " * line.depth + flat(line.code) for line in block.lines),
        flat(arrangement.act),
        tuple(map(flat, block.parameters)),
        "\n".join(flat(line.code) for lines in scope.fixtures.values() for line in lines),
    )
    variables = {each.code: at for at, each in reversed(arrangement.variables.items())}
    called = witness.candidate.act.member
    return Case(witness.goals, snippet, called, branches_taken(witness), witness, variables)


def case_of_find(trial: Trial, find: Find, goals: Sequence[Goal]) -> Case:
    assert find.tried.called
    taken = [goal for goal in trial.table.goals(find.tried.hits) if isinstance(goal, Branch)]
    last_first = sorted(goals, key=lambda goal: (isinstance(goal, Branch), goal.span.start), reverse=True)
    return Case(tuple(last_first), find.snippet, find.tried.called, taken, find=find)
