"""Runs Z3 and the search side by side over one archive, and finishes what they find."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from branchlight.candidate.nodes import Call, Candidate, Injected, Written
from branchlight.candidate.tree import is_static_mock, walk
from branchlight.job import Job
from branchlight.jvm.outcome import Run
from branchlight.jvm.sandbox.fuzzing import Fuzzing
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.solve.archive import Archive
from branchlight.solve.budget import Budget, Clock
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.confirm import Confirmer
from branchlight.solve.findings import FindingClassifier
from branchlight.solve.finishing import Finisher, Listener
from branchlight.solve.goals import GoalTable, bits
from branchlight.solve.objectives.branches import BranchObjective
from branchlight.solve.progress import Progress
from branchlight.solve.results import Goal, Infeasible, Solution, Unknown, Verdict
from branchlight.solve.runner import Runner
from branchlight.solve.search.constants import fuzzing_for
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.search.loop import Search, Trial
from branchlight.solve.search.pace import Pace
from branchlight.solve.subject import Subject
from branchlight.solve.symbolic.solver import SymbolicSolver
from branchlight.solve.verdicts import conclude
from branchlight.source.structure import Branch

__all__ = ["Budget", "Solvers", "solve"]

log = logging.getLogger(__name__)

MOST_BRANCHES = 1000
_ROUNDS = 4
_CHECK_EVERY = 600
_NOBODY = Listener()


class Solvers:
    """The processes that stay warm from one subject to the next. One `solve` uses them at a time."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.symbolic = SymbolicSolver()

    def close(self) -> None:
        self.symbolic.close()
        self.sandbox.close()


def solve(
    subject: Subject,
    goals: Sequence[Goal],
    solvers: Solvers,
    budget: Budget,
    job: Job,
    seeds: Sequence[Candidate] = (),
    listener: Listener = _NOBODY,
) -> Solution:
    """Ends early once every goal is settled, or the search has long stopped making progress."""
    refused = _refusals(subject, goals)
    if not (goals := [goal for goal in goals if goal not in refused]):
        return Solution(refused, (), ())
    clock = Clock(budget)
    if budget.solvers != "search" and not _search_goes_first(goals, budget):
        solvers.symbolic.start(subject, goals, budget.seed)
    try:
        solvers.sandbox.load(subject.snapshot)
        solution = _Portfolio(subject, goals, solvers, budget, clock, job, listener).run(seeds)
    finally:
        solvers.symbolic.stop()
    return replace(solution, verdicts={**solution.verdicts, **refused})


def _refusals(subject: Subject, goals: Sequence[Goal]) -> dict[Goal, Verdict]:
    """For the goals of each method with too many: every test's path is then as long as the tests are many."""
    counts = Counter(subject.file.method_of(goal) for goal in goals if isinstance(goal, Branch))
    reasons = {
        method: Unknown(
            f"`{method.name}` has {count:,} branches to solve, and the limit for one method is "
            f"{MOST_BRANCHES:,}; split it, or ask for one line"
        )
        for method, count in counts.items()
        if count > MOST_BRANCHES
    }
    return {goal: reasons[method] for goal in goals if (method := subject.file.method_of(goal)) in reasons}


def _search_goes_first(goals: Sequence[Goal], budget: Budget) -> bool:
    """Z3 would spend long on goals that the search takes in its first seconds."""
    few = min(budget.tuning.few_goals, budget.tuning.few_goals_a_second * (budget.seconds or math.inf))
    return budget.solvers == "both" and len(goals) > few


class _Portfolio:
    def __init__(
        self,
        subject: Subject,
        goals: Sequence[Goal],
        solvers: Solvers,
        budget: Budget,
        clock: Clock,
        job: Job,
        listener: Listener,
    ) -> None:
        self._subject, self._goals = subject, goals
        self._z3_waits = _search_goes_first(goals, budget)
        self._symbolic = solvers.symbolic
        self._tuning = budget.tuning
        self._budget, self._clock, self._job, self._listener = budget, clock, job, listener
        self._table = table = GoalTable(subject, statements=subject.snapshot.module.has_mockito)
        self._wanted = table.mask(goals) | table.statements_of(goals)
        self._rng = rng = Random(budget.seed)
        outline = CallGraph(subject.file, subject.catalog)
        self._factory = factory = CandidateFactory(subject, outline, rng)
        self._archive = archive = Archive(table, outline, FindingClassifier(subject.file, outline))
        self._branches = BranchObjective(subject.file, table, outline, factory, archive, self._wanted, rng)
        self._search = Search(self._branches, rng)
        self._runner = Runner(solvers.sandbox, subject.catalog, table, archive, job)
        self._confirmer = Confirmer(subject, table, outline, archive, self._runner, factory)
        self._finisher = Finisher(
            table, archive, factory, self._runner, self._confirmer, self._wanted, clock, job
        )
        self._opinions: dict[Goal, Infeasible | Unknown] = {}
        self._proposed: set[Call] = set()
        self._progress = Progress(budget)
        if not self._z3_waits:
            self._progress.z3_gained(clock.spent)
        self._infeasible = 0
        self._told = 0
        self._pace = Pace(budget.tuning, clock)
        if budget.solvers == "z3":
            clock.note_warm()

    def run(self, seeds: Sequence[Candidate]) -> Solution:
        for seed in seeds:
            self._branches.suggest(seed)
        for _ in range(_ROUNDS):
            before = self._search.evaluations, self._confirmer.settled
            cut_short = self._explore()
            self._symbolic.rest(cut_short and self._budget.solvers == "both")  # finishing needs the cores
            hoped = self._wanted & ~self._confirmer.settled & self._archive.usable
            self._job.report("Simplifying the inputs")
            self._finisher.finish(self._wanted)
            if cut_short and before == (self._search.evaluations, self._confirmer.settled):
                break
            if not (cut_short or hoped & ~self._confirmer.settled) or not self._clock.confirmable():
                break
        extras = self._finisher.close()
        self._listen()
        if wrong := self._infeasible & self._archive.taken:
            log.error("Proved infeasible, and yet taken: %s", self._table.goals(wrong))
        solution = conclude(self._goals, self._table, self._archive, self._confirmer, self._opinions)
        populations = (
            self._branches.frontier.populations[p] for p in bits(self._wanted & ~self._archive.taken)
        )
        nearest = {
            self._table.goal_of[p.probe]: p.nearest().parent.candidate for p in populations if p.members
        }
        runs = self._search.evaluations + self._runner.fuzzed_runs
        log.info(
            "%d runs, %d of them by fuzzing, in %.1f s", runs, self._runner.fuzzed_runs, self._clock.spent
        )
        return replace(solution, nearest=nearest, extras=(*solution.extras, *extras), runs=runs)

    def _checkpoint(self) -> None:
        """Finishes what no more searching would improve, so that the end is left with little to do."""
        archive, clock, finisher = self._archive, self._clock, self._finisher
        finisher.rehearse(self._listener)
        ripe = self._wanted & archive.clean & ~self._confirmer.settled
        runs, least = self._search.evaluations, self._tuning.least_runs_before_checkpoint
        stalled = self._progress.search_stalls(clock.spent) and runs - self._branches.last_progress > least
        due = ripe and runs > least and clock.wants_checkpoint(finisher.unfinished, stalled)
        if due and (ripe := ripe & ~self._branches.frontier.worth_retouching(archive)):
            began = clock.spent
            finisher.finish(ripe)
            self._progress.search_paused(clock.spent - began)
            self._listener.confirmed(tuple(self._confirmer.witnesses))

    def _explore(self) -> bool:
        """Breeds the next batch while the JVM runs the last. True if it stopped only to save time."""
        search, frontier, archive = self._search, self._branches.frontier, self._archive
        running: list[Trial] = []
        checked, last_turn = -_CHECK_EVERY, self._clock.spent
        while True:
            self._job.check()
            idle = self._listen()
            settled = archive.clean | self._infeasible
            missing = self._wanted & ~settled & ~self._confirmer.settled
            missing |= frontier.worth_retouching(archive) & ~self._confirmer.settled
            if search.evaluations - checked >= min(_CHECK_EVERY, search.evaluations // 3):
                checked = search.evaluations
                self._finisher.take_stock()
                self._report()
                if idle or self._progress.search_stalls(self._clock.spent):
                    self._ask_for_flips(missing)
            in_time = self._is_in_time() or bool(running and not search.evaluations)
            going = bool(missing) and in_time
            watched = frontier.watched(frontier.relevant(missing) & ~settled, archive)
            self._branches.unsettled = watched
            self._branches.exploring = going and self._worth_breeding(missing)
            bred = search.breed(self._pace.batch_size, self._branches.exploring) if going else []
            wanted_z3 = not (running or bred) or self._z3_may_pay()
            if self._z3_waits and going and wanted_z3:
                self._start_z3()
                idle, checked = False, -_CHECK_EVERY  # so that it is asked for flips too
            self._symbolic.rest(self._clock.timed and not wanted_z3)
            if not running and not bred:
                if idle or not going:
                    return bool(missing) and not in_time
                self._symbolic.wait(0.05)
            started = self._clock.spent
            runs = self._runner.collect()
            self._pace.note(len(runs), self._clock.spent - last_turn, self._clock.spent - started)
            if bred and self._clock.timed and self._clock.is_warm:
                self._runner.batch_seconds = self._tuning.slowest_batch_seconds
                self._checkpoint()
            last_turn = self._clock.spent
            while self._runner.fuzzed:
                self._branches.suggest(self._runner.fuzzed.pop())
            self._runner.submit([trial.candidate for trial in bred], watched, self._fuzzing(watched))
            self._learn(running, runs)
            running = bred

    def _is_in_time(self) -> bool:
        now = self._clock.spent
        if self._job.finishing or (now > self._budget.enough and self._progress.both_stall(now)):
            return False
        return self._clock.may_search(self._finisher.unfinished)

    def _z3_may_pay(self) -> bool:
        """A repeatable run may not ask the clock, so there Z3 waits until the search has given up."""
        if self._budget.solvers == "z3":
            return True
        if not self._search.evaluations:  # its JVM is still starting
            return not self._z3_waits
        return self._clock.timed and self._progress.favours_z3(self._clock.spent)

    def _start_z3(self) -> None:
        self._z3_waits = False
        left = self._table.goals(self._wanted & ~self._archive.clean)
        self._symbolic.start(self._subject, left, self._budget.seed)
        self._progress.z3_gained(self._clock.spent)

    def _learn(self, trials: Sequence[Trial], runs: Sequence[Run]) -> None:
        if runs and not self._search.evaluations:
            self._progress.search_gained(self._clock.spent)
        for trial, run in zip(trials, runs, strict=True):
            before = self._archive.usable
            self._search.learn([trial], [run])
            if self._archive.usable & ~before & self._wanted:
                by_z3 = trial.candidate.act in self._proposed
                (self._progress.z3_gained if by_z3 else self._progress.search_gained)(self._clock.spent)

    def _worth_breeding(self, missing: int) -> bool:
        search, limit = self._search, self._budget.evaluations
        if self._budget.solvers == "z3" or (limit is not None and search.evaluations >= limit):
            return False
        untaken = (missing & ~self._archive.usable & ~self._table.statements).bit_count()
        if untaken and self._clock.timed and not self._symbolic.idle:  # giving up would save no time
            return True
        patience = (
            max(self._tuning.patience_for_a_goal * untaken, self._branches.last_progress)
            if untaken
            else self._tuning.patience_for_crashes
        )
        return search.evaluations - self._branches.last_progress < patience

    def _listen(self) -> bool:
        """Trades news with the symbolic solver, and says whether it has nothing more to give."""
        if news := self._archive.clean & self._wanted & ~self._told:
            self._told |= news
            self._symbolic.settle(self._table.goals(news))
        proposals = []
        while not self._clock.timed and not self._symbolic.idle:  # a repeatable run cannot race it
            self._job.check()
            self._symbolic.wait(0.05)
            proposals += self._symbolic.poll()
        idle = self._symbolic.idle
        for proposal in proposals + self._symbolic.poll():
            if isinstance(proposal.result, Candidate):
                self._branches.suggest(proposal.result)
                self._proposed.add(proposal.result.act)
            elif not isinstance(self._opinions.get(proposal.goal), Infeasible):
                self._opinions[proposal.goal] = proposal.result
                if isinstance(proposal.result, Infeasible):
                    self._infeasible |= self._table.mask([proposal.goal])
                    self._progress.z3_gained(self._clock.spent)
        return idle

    def _ask_for_flips(self, missing: int) -> None:
        if self._budget.solvers != "both" or self._z3_waits:
            return
        populations = (
            self._branches.frontier.populations[probe] for probe in bits(missing & ~self._archive.usable)
        )
        stalled = [
            p
            for p in populations
            if p.members and p.fruitless > self._tuning.flip_after and p.least < p.flipped_at
        ]
        for population in sorted(stalled, key=lambda p: p.flips)[: self._tuning.flips_at_once]:
            population.flipped_at = population.least
            population.flips += 1
            candidate = population.nearest().parent.candidate
            if not any(
                isinstance(node, Injected | Written) or is_static_mock(node) for node in walk(candidate)
            ):
                self._symbolic.flip(candidate, self._table.goal_of[population.probe])

    def _fuzzing(self, watched: int) -> Fuzzing | None:
        """How much the JVM gets done in a time depends on the machine, so a repeatable run has none."""
        if not (self._clock.timed and self._clock.is_warm and self._branches.exploring):
            return None
        frontier, seeds = self._branches.frontier, self._factory.seeds
        seconds = self._pace.fuzzing_seconds, self._tuning.fuzzing_seconds[1]
        return fuzzing_for(frontier, self._archive, watched, seeds, seconds, self._rng)

    def _report(self) -> None:
        total = self._wanted.bit_count()
        done = (self._wanted & (self._archive.usable | self._infeasible)).bit_count()
        self._job.report(f"Solved {done} of {total}", done / max(total, 1))
        log.debug("%.1f s, %d runs: %d of %d", self._clock.spent, self._search.evaluations, done, total)
