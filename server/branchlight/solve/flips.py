"""Finds what a witness's branches are good for, by making each condition go the other way."""

from collections.abc import Sequence
from dataclasses import replace

from branchlight.solve.goals import GoalTable
from branchlight.solve.results import Flip, Goal, Witness
from branchlight.solve.runner import Runner
from branchlight.source.structure import Branch

_MOST_GOALS, _MOST_FLIPS = 4, 7
_PATTERN = " instanceof "


def can_flip(goal: Goal) -> bool:
    """A loop that is not let go would never end, and a pattern that failed has nothing to bind."""
    if not isinstance(goal, Branch):
        return False
    kind, (_, _, tested) = goal.decision.kind, goal.decision.condition.partition(_PATTERN)
    if " " in tested.rpartition(">")[2] or "(" in tested:
        return False
    return kind in ("if", "ternary", "guard", "value")


def with_flips(witnesses: Sequence[Witness], table: GoalTable, runner: Runner) -> list[Witness]:
    """Of the first goals of each, and of the branches that it took last."""
    branches = [_worth_flipping(witness) for witness in witnesses]
    trials = [
        (witness.candidate, [table.probe_of[branch] for branch in own])
        for witness, own in zip(witnesses, branches, strict=True)
        if own
    ]
    contrasts = iter(runner.contrast(trials, detailed=True))
    found = []
    for witness, own in zip(witnesses, branches, strict=True):
        contrast = next(contrasts) if own else None
        rivals = zip(own, contrast.rivals, strict=True) if contrast else ()
        flips = {branch: Flip(contrast.control, rival) for branch, rival in rivals if contrast}
        found.append(replace(witness, flips=flips))
    return found


def _worth_flipping(witness: Witness) -> list[Branch]:
    goals = [goal for goal in witness.goals if isinstance(goal, Branch) and can_flip(goal)][:_MOST_GOALS]
    return list(dict.fromkeys([*goals, *filter(can_flip, reversed(witness.path))]))[:_MOST_FLIPS]
