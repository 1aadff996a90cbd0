"""Says of each goal what became of it."""

from collections.abc import Iterable, Mapping, Sequence

from branchlight.jvm.outcome import Thrown
from branchlight.solve import findings
from branchlight.solve.archive import Archive, Attempt, Grade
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
from branchlight.source.paths import guards
from branchlight.source.structure import Branch, Method

_HINT = "write one test that gets further, and the search will vary it"


def conclude(
    goals: Sequence[Goal],
    table: GoalTable,
    archive: Archive,
    confirmer: Confirmer,
    symbolic: Mapping[Goal, Infeasible | Unknown],
) -> Solution:
    reached = {goal: witness for witness in confirmer.witnesses for goal in witness.goals}
    broken = _why_broken(confirmer.runner.failed_initialiser)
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
            attempt = archive.best[probe]
            reason = broken if broken and attempt.run.ending == "unbuilt" else _why_unusable(attempt)
            verdicts[goal] = Withheld(attempt.candidate, reason)
        elif isinstance(opinion, Infeasible):
            verdicts[goal] = opinion
        elif broken and not archive.taken & table.mask([table.method_of[probe]]):
            verdicts[goal] = Unknown(broken)
        else:
            verdicts[goal] = Unknown(_why_missed(goal, table, archive, opinion))
    methods = {table.method_of[table.probe_of[goal]] for goal in goals if goal in table.probe_of}
    entered = table.mask(methods)
    found = [
        Finding(key.kind, key.line, findings.message(key, attempt.run), attempt.candidate)
        for key, attempt in sorted(archive.findings.items(), key=lambda item: (item[0].line, item[0]))
        if attempt.run.hits & entered
    ]
    witnesses = sorted(confirmer.witnesses, key=lambda witness: witness.goals[0].span.start)
    needed = set(map(id, reached.values()))
    for_statements = tuple(witness for witness in witnesses if id(witness) not in needed)
    return Solution(verdicts, tuple(witnesses), tuple(found), extras=for_statements)


def _why_broken(failure: Thrown | None) -> str | None:
    if not (failure and failure.site and failure.message):
        return None
    owner, thrown = (name.rpartition(".")[2] for name in (failure.site.owner, failure.message))
    return f"the static initialiser of {owner.replace('$', '.')} throws {thrown} on line {failure.site.line}"


def _why_unusable(attempt: Attempt) -> str:
    if attempt.run.effect:
        return f"the code {attempt.run.effect.detail}"
    if attempt.grade == Grade.UNUSABLE and attempt.run.ending == "threw" and (thrown := attempt.run.thrown):
        if findings.is_from_stub(attempt.candidate, thrown):
            return "the call only passes on what a stub throws, so there is nothing to assert"
        return f"the call then {_failure(thrown)}, as its stand-ins gave it nothing that fits; {_HINT}"
    return {
        "hang": "the call runs for too long",
        "exhausted": "the call runs out of stack, memory or disk",
    }.get(attempt.run.ending, "time ran out before the input could be confirmed")


def _failure(thrown: Thrown) -> str:
    site = thrown.site
    where = f" on line {site.line} of {site.owner.rpartition('.')[2].partition('$')[0]}" if site else ""
    return f"throws {thrown.type.rpartition('.')[2]}{where}"


def _why_missed(goal: Goal, table: GoalTable, archive: Archive, opinion: Unknown | None) -> str:
    method = table.method_of[table.probe_of[goal]]
    entered = archive.taken & table.mask([method])
    if not entered or not isinstance(goal, Branch):
        reason = "no call was found that gets into the method"
    elif blocked := _what_blocks(goal, method, table, archive):
        return f"{blocked}; {_HINT}"
    elif goal.decision.kind == "catch":
        reason = "no input was found that raises the exception"
    else:
        reason = "every input that got to the condition went the other way"
    # The search builds and mocks far more types than Z3 does, and it has got in.
    misleads = entered and opinion and opinion.reason.endswith("cannot build")
    return f"{reason}; Z3: {opinion.reason}" if opinion and not misleads else reason


def _what_blocks(goal: Branch, method: Method, table: GoalTable, archive: Archive) -> str | None:
    """The earlier condition or exception that kept every run from the goal's own decision."""

    def is_taken(goals: Iterable[Goal]) -> bool:
        return bool(archive.taken & table.mask(goals))

    if is_taken(goal.decision.branches):
        return None
    way = [branch for branch in guards(method, goal) if branch in table.probe_of]
    closed = next((branch for branch in way if not is_taken([branch])), None)
    if closed and is_taken(closed.decision.branches):
        return f"no input was found that gets past `{closed.decision.condition}` on line {closed.line}"
    if goal.decision.kind == "catch":
        return None
    passed: list[Goal] = [method, *(way[: way.index(closed)] if closed else way)]
    furthest = archive.best.get(table.probe_of[passed[-1]])
    if furthest and (thrown := furthest.run.thrown) and furthest.run.ending == "threw":
        return f"no input was found that gets as far as the condition: the nearest call {_failure(thrown)}"
    return "no input was found that gets as far as the condition"
