"""Says of each goal what became of it."""

from collections.abc import Mapping, Sequence

from branchlight.solve import findings
from branchlight.solve.archive import Archive, Attempt
from branchlight.solve.confirm import Confirmer
from branchlight.solve.goals import GoalTable
from branchlight.solve.results import (
    Finding,
    Goal,
    Infeasible,
    Reachable,
    Solution,
    Unknown,
    Verdict,
    Withheld,
)
from branchlight.source.model import Branch


def conclude(
    goals: Sequence[Goal],
    table: GoalTable,
    archive: Archive,
    confirmer: Confirmer,
    symbolic: Mapping[Goal, Infeasible | Unknown],
) -> Solution:
    reached = {goal: witness for witness in confirmer.witnesses for goal in witness.goals}
    verdicts: dict[Goal, Verdict] = {}
    for goal in goals:
        probe = table.probe_of.get(goal)
        opinion = symbolic.get(goal)
        if goal in reached:
            verdicts[goal] = Reachable(reached[goal])
        elif probe is None:
            verdicts[goal] = Unknown("it could not be probed, so no run can show that it is taken")
        elif probe in confirmer.doubts:
            verdicts[goal] = confirmer.doubts[probe]
        elif probe in archive.best:
            verdicts[goal] = Withheld(archive.best[probe].candidate, _why_unusable(archive.best[probe]))
        elif isinstance(opinion, Infeasible):
            verdicts[goal] = opinion
        else:
            reason = _how_far(goal, probe, table, archive)
            verdicts[goal] = Unknown(f"{reason}; Z3: {opinion.reason}" if opinion else reason)
    methods = {table.method_of[table.probe_of[goal]] for goal in goals if goal in table.probe_of}
    entered = table.mask(methods)
    found = [
        Finding(trouble.kind, trouble.line, findings.message(trouble, attempt.run), attempt.candidate)
        for trouble, attempt in sorted(archive.troubles.items(), key=lambda item: (item[0].line, item[0]))
        if attempt.run.hits & entered
    ]
    witnesses = sorted(confirmer.witnesses, key=lambda witness: witness.goals[0].span.start)
    return Solution(verdicts, tuple(witnesses), tuple(found))


def _why_unusable(attempt: Attempt) -> str:
    if attempt.run.effect:
        return f"the code {attempt.run.effect.detail}"
    return {
        "hang": "the call runs for too long",
        "exhausted": "the call runs out of stack or memory",
    }.get(attempt.run.ending, "time ran out before the input could be confirmed")


def _how_far(goal: Goal, probe: int, table: GoalTable, archive: Archive) -> str:
    if not archive.taken & table.mask([table.method_of[probe]]) or not isinstance(goal, Branch):
        return "no call was found that gets into the method"
    if goal.decision.kind == "catch":
        return "no input was found that raises the exception"
    if not archive.taken & table.mask(goal.decision.branches):
        return "no input was found that gets as far as the condition"
    return "every input that got to the condition went the other way"
