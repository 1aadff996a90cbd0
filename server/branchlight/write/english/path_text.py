"""A witness's path in one line: the decisions that matter, with loops folded."""

from collections import Counter
from itertools import groupby

from branchlight.solve.results import Witness
from branchlight.source.structure import Branch, Decision
from branchlight.write.english.words import shorten

_MOST_DECISIONS = 6
_LONGEST_CONDITION, _LONGEST_OUTCOME = 160, 60
CONDITION_LIMITS = (_LONGEST_CONDITION, 60)
"""The lengths at which the comments of version 1 may have a condition cut."""
_MOST_COUNTED = 20  # a long trace is cut, so a large count could be wrong


def branches_taken(witness: Witness) -> list[Branch]:
    """Its path, and then any goal that lay beyond the end of a cut trace."""
    traced = set(witness.path)
    return [
        *witness.path,
        *(goal for goal in witness.goals if isinstance(goal, Branch) and goal not in traced),
    ]


def path_text(witness: Witness) -> str:
    taken = branches_taken(witness)
    outcomes: dict[Decision, list[str]] = {}
    for branch in taken:
        outcomes.setdefault(branch.decision, []).append(branch.outcome)
    kept = _that_matter(witness, taken, list(outcomes))
    steps = [
        f"{condition_text(decision)}: {_folded(each)}" if decision in kept else "..."
        for decision, each in outcomes.items()
    ]
    shown = [step for at, step in enumerate(steps) if step != "..." or steps[at - 1 : at] != ["..."]]
    return "; ".join(shown) or "no decisions"


def condition_text(decision: Decision, limit: int = _LONGEST_CONDITION) -> str:
    condition = shorten(decision.condition, limit)
    return f"loop over {condition}" if decision.kind == "foreach" else condition


def _that_matter(witness: Witness, taken: list[Branch], decisions: list[Decision]) -> set[Decision]:
    """The first goal and the last decision, then what led up to the goal in its method, then other goals."""
    if len(decisions) <= _MOST_DECISIONS:
        return set(decisions)
    goals = [goal.decision for goal in witness.goals if isinstance(goal, Branch)]
    main = goals[0] if goals else taken[-1].decision
    leading = [
        each for each in reversed(decisions[: decisions.index(main)]) if each.method_key == main.method_key
    ]
    ranked = [main, taken[-1].decision, *leading[:2], *goals, *leading, *decisions]
    return set(list(dict.fromkeys(ranked))[:_MOST_DECISIONS])


def _folded(outcomes: list[str]) -> str:
    runs = [(outcome, len(list(run))) for outcome, run in groupby(outcomes)]
    if len(runs) <= 3:
        return ", then ".join(_counted(outcome, count) for outcome, count in runs)
    return " and ".join(_counted(outcome, count) for outcome, count in Counter(outcomes).most_common(3))


def _counted(outcome: str, count: int) -> str:
    outcome = shorten(outcome, _LONGEST_OUTCOME)
    if count > _MOST_COUNTED:
        return f"{outcome} many times"
    return {1: outcome, 2: f"{outcome} twice"}.get(count, f"{outcome} {count} times")
