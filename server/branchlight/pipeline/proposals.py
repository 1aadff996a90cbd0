"""A caller's own input for a missed branch. It is run and judged as a model's would be."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from branchlight.job import Job
from branchlight.pipeline import solving, wording
from branchlight.pipeline.file_context import FileContext
from branchlight.pipeline.free_tests import add_free_tests
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.limits import Limits
from branchlight.pipeline.report import Answer, Goal, Report
from branchlight.pipeline.schedule import Schedule
from branchlight.project.conventions import conventions_for
from branchlight.solve import portfolio
from branchlight.solve.budget import Budget
from branchlight.solve.model.answers import Java, Outcome
from branchlight.solve.model.route import departure_of, why_missed
from branchlight.solve.model.snippet import Refused, snippet_of
from branchlight.solve.model.solver import Find
from branchlight.solve.model.trial import Trial, Tried
from branchlight.solve.results import Reachable, Unknown, Wording
from branchlight.source.structure import Branch
from branchlight.write.model.case import Expected, case_of_find
from branchlight.write.model.deduction import sentence
from branchlight.write.model.free_form import FreeForm, FreeTest
from branchlight.write.model.free_row import free_test, inputs_text, path_text

Status = Literal["tested", "refused", "stopped", "missed", "needs-expectation", "unexpected", "rejected"]

_SEARCH_EVALUATIONS = 1500
_SEARCH_SHARE = 0.25
_STOPPED = ("unbuilt", "effect", "hang")


@dataclass(frozen=True, slots=True)
class Expectation:
    """What the caller says of the call."""

    outcome: Outcome
    does: str
    when: str


@dataclass(frozen=True, slots=True)
class Departure:
    """The decision at which a run left the way to its goal."""

    taken: Branch
    wanted: Branch
    values: tuple[str, ...]
    """The two sides of its comparison, if they are known."""


@dataclass(frozen=True)
class Attempt:
    status: Status
    reason: str | None
    goal: Goal
    report: Report
    departure: Departure | None = None
    generated: Generated | None = None
    """It may hold tests for other branches, even if the goal has none."""


def attempt(
    context: FileContext,
    wanted: Sequence[Goal],
    java: Java,
    expected: Expectation | None,
    limits: Limits,
    job: Job,
) -> Attempt:
    """The input should take one of the `wanted`, which are missed. Changes no file."""
    trial = Trial(context.subject, context.solvers.sandbox, job)
    job.report("Running the input")
    try:
        snippet = snippet_of(java, trial.junit5)
    except Refused as refusal:
        return Attempt("refused", str(refusal), wanted[0], context.report)
    tried = trial.run(snippet)
    open_ = [goal for goal in context.measured.missed() if goal not in context.measured.failing]
    taken = [goal for goal in open_ if tried.hits & trial.table.mask([goal])]
    goal = next((each for each in reversed(wanted) if each in taken), wanted[-1])
    result = Attempt("tested", None, goal, context.report)
    own: FreeTest | None = None
    reason = why_missed(context.subject.file, trial.table, goal, tried)
    if not tried.completed:
        return replace(result, status="stopped" if tried.ending in _STOPPED else "refused", reason=reason)
    if reason:
        result = replace(result, status="missed", reason=reason, departure=_departure(trial, goal, tried))
    elif expected:
        own, result = _own_test(trial, Find(snippet, tried), taken, expected, result)
        if not own:  # a test of what the code does would pin what the caller disputes
            return result
    rest = [each for each in open_ if not (own and each in own.goals)]
    generated = _search_from(context, tried, rest, limits, job)
    report = context.report
    if own:
        job.report("Verifying the test")
        trial.sandbox.ensure_loaded(context.subject.snapshot)
        generated, rejected = add_free_tests(context, trial, [own], generated, {}, limits.offered)
        if rejected:
            result = replace(result, status="rejected", reason=f"its test is no good: {rejected[own]}")
        else:
            report = replace(report, answers={**report.answers, **result.report.answers})
    elif generated and goal in generated.tests:
        rescued = reason and f"{reason}, but the search went on from there to the branch"
        result = replace(result, status="tested", reason=rescued)
    elif not reason:
        ending = f"throws {tried.detail}" if tried.ending == "threw" else "returns"
        reason = f"{wording.event(goal)} and the call {ending}. Say what to expect of it, in `expected`"
        result = replace(result, status="needs-expectation", reason=reason)
    return replace(result, report=report, generated=generated)


def _own_test(
    trial: Trial, find: Find, taken: Sequence[Goal], expected: Expectation, result: Attempt
) -> tuple[FreeTest | None, Attempt]:
    """The caller's Java as it came, if it does what the caller expects."""
    case = case_of_find(trial, find, taken)
    case.goals = tuple(dict.fromkeys([result.goal, *case.goals]))
    judgement = case.judge(trial, expected.outcome)
    if judgement.verdict == "differs":
        return None, replace(result, status="unexpected", reason=f"the run shows: {judgement.detail}")
    if judgement.verdict != "agrees":
        why = judgement.detail or "it names a class that is too general"
        return None, replace(result, status="refused", reason=f"`expected` is no good: {why}")
    case.expected = Expected(expected.outcome, judgement, "deduced")
    if does := sentence(expected.does).rstrip("."):
        case.wording = Wording("", does, sentence(expected.when).rstrip(".").removeprefix("when "))
    conventions = conventions_for(trial.subject.snapshot.module, trial.subject.file, {})
    try:
        test = FreeForm(trial, conventions).checked(free_test(case, ""))
    except Refused as refusal:
        return None, replace(result, status="rejected", reason=f"its test is no good: {refusal}")
    answer = Answer("reachable", None, path_text(case), inputs_text(case), taken=tuple(case.taken))
    return test, replace(result, report=replace(result.report, answers=dict.fromkeys(taken, answer)))


def _search_from(
    context: FileContext, tried: Tried, goals: Sequence[Goal], limits: Limits, job: Job
) -> Generated | None:
    """Tests for the goals that the search reaches from the input, in the methods that it entered."""
    file, cache, probes = context.subject.file, context.cache, context.subject.snapshot.probes
    entered = {
        m for m in file.methods if (n := probes.id_of(file.path, m)) is not None and tried.hits >> n & 1
    }
    goals = [goal for goal in goals if file.method_of(goal) in entered]
    if not (tried.seeds and goals):
        return None
    if unsettled := cache.unsettled(goals):
        seconds = limits.seconds and limits.seconds * _SEARCH_SHARE
        budget = Budget(seconds, _SEARCH_EVALUATIONS, limits.seed, "search")
        solution = portfolio.solve(context.subject, unsettled, context.solvers, budget, job, tried.seeds)
        cache.add([goal for goal in unsettled if not isinstance(solution.verdicts[goal], Unknown)], solution)
    reached = [goal for goal in goals if isinstance(cache.verdict(goal), Reachable)]
    return (
        solving.generate(context, reached, Schedule(limits, context.settings, reached), {}, job)
        if reached
        else None
    )


def _departure(trial: Trial, goal: Goal, tried: Tried) -> Departure | None:
    table = trial.table
    found = departure_of(trial.subject.file.method_of(goal), goal, set(table.goals(tried.hits)))
    if not found:
        return None
    taken, wanted = found
    sides: tuple[object, ...] = ()
    # Only a candidate's run records comparisons, and it stands for the input only if it goes the same way.
    if tried.seeds and tried.seeds[-1].act.member == tried.called:
        (run,) = trial.sandbox.run(tried.seeds[-1:], table.mask([wanted]), trial.job)
        if (run.hits | run.arranged) & table.everything == tried.hits:
            sides = run.compared.get(table.probe_of[wanted], ())
    return Departure(taken, wanted, tuple(map(_shown, sides)))


def _shown(value: object) -> str:
    """JSON spells null, numbers and strings as Java does."""
    return json.dumps(value, ensure_ascii=False).removesuffix(".0")
