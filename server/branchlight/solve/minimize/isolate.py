"""Replaces a witness that takes its branch and would do just the same without it.

The simplest way to a branch often ends at the very next guard, which hides what the branch did. A person
would take the ordinary case and change one thing. So parts of the method's other witnesses are mixed in, and
random changes tried, until the outcome turns on the branch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import NamedTuple

from branchlight.candidate.nodes import Candidate
from branchlight.candidate.tree import has_mocks, places
from branchlight.jvm.outcome import Run
from branchlight.jvm.sandbox.contrast import Contrast
from branchlight.solve.archive import Archive, Grade
from branchlight.solve.budget import Deadline
from branchlight.solve.flips import can_flip
from branchlight.solve.goals import GoalTable, bits
from branchlight.solve.minimize.batches import minimize
from branchlight.solve.minimize.polish import Draft
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.minimize.simplify import Simplifier
from branchlight.solve.results import Bearing, Flip, Goal
from branchlight.solve.runner import Runner
from branchlight.solve.search.crossover import crossed
from branchlight.solve.search.factory import CandidateFactory
from branchlight.source.cfg import EXIT
from branchlight.source.structure import Branch

_MOST_GOALS = 3
_DONORS, _SHARES, _MUTATIONS = 3, (0.3, 0.5, 0.7, 0.85, 0.95) * 2, 30
_CONTRASTED = 5
_DEARER_BY = 2.5
"""A factor, for a test that shows its branch."""


@dataclass(frozen=True, slots=True)
class _Case:
    draft: Draft
    needed: int
    """The goals that its replacement has to take."""
    probe: int
    """The one that it is about."""
    bearing: Bearing


class _Merit(NamedTuple):
    bearing: Bearing
    reach: int


class Isolator:
    def __init__(self, table: GoalTable, archive: Archive, factory: CandidateFactory, runner: Runner) -> None:
        self._table, self._archive, self._factory, self._runner = table, archive, factory, runner
        self._simplifier = Simplifier(factory.values, factory.generics)
        self._rng = Random(0)
        self._donors: list[Draft] = []

    def isolate(self, drafts: Sequence[Draft], goals: list[int], deadline: Deadline) -> list[Draft]:
        """Changes some of the drafts in place, and gives those.

        `goals` has what each is kept for. It hands on those that another takes too.
        """
        self._donors += drafts
        found: list[tuple[_Case, Candidate, _Merit]] = []
        for case in () if deadline.passed else self._unshown(drafts, goals):
            if not deadline.passed and (better := self._better(case)):
                found.append((case, *better))

        def holds(tries: Sequence[tuple[int, Candidate]]) -> list[bool]:
            least = [found[at][2] for at, _ in tries]
            merits = self._merits(
                [(found[at][0], each) for at, each in tries], [each.reach for each in least]
            )
            return [new >= old for new, old in zip(merits, least, strict=True)]

        simplest = minimize([candidate for _, candidate, _ in found], self._simplifier, holds, deadline)
        replaced = []
        for (case, _, _), new, run in zip(found, simplest, self._runner.run(simplest), strict=True):
            if price(new) <= _DEARER_BY * price(case.draft.candidate) and self._is_fit(case, new, run):
                case.draft.candidate, case.draft.run = new, run
                replaced.append(case.draft)
        return replaced

    def _unshown(self, drafts: Sequence[Draft], goals: list[int]) -> list[_Case]:
        """Those in which none of the goals that only they take decides anything."""
        table = self._table
        once = twice = 0
        for draft in drafts:
            once, twice = once | draft.run.hits, twice | once & draft.run.hits
        asked = []
        for at, own in enumerate(needed & ~twice for needed in goals):
            probes = [probe for probe in bits(own) if can_flip(table.goal_of[probe])][-_MOST_GOALS:]
            if probes and not any(map(_is_arm, table.goals(own))):
                asked.append((at, probes))
        contrasts = self._runner.contrast([(drafts[at].candidate, probes) for at, probes in asked])
        unshown = {}
        for (at, probes), contrast in zip(asked, contrasts, strict=True):
            if contrast and max(bearings := _bearings(contrast)) < Bearing.DECIDES:
                unshown[at] = min(zip(bearings, probes, strict=True))
        for at, other in product(unshown, range(len(drafts))):
            if other not in unshown:
                hits = drafts[other].run.hits & ~(table.returning * (drafts[other].run.ending != "returned"))
                goals[at], goals[other] = goals[at] & ~hits, goals[other] | goals[at] & hits
        return [_Case(drafts[at], goals[at], probe, bearing) for at, (bearing, probe) in unshown.items()]

    def _better(self, case: _Case) -> tuple[Candidate, _Merit] | None:
        tries = list(dict.fromkeys(self._variants(case)))
        fit = [
            (-self._reach(case, run), price(candidate), at)
            for at, (candidate, run) in enumerate(zip(tries, self._runner.run(tries), strict=True))
            if self._is_fit(case, candidate, run)
        ]
        best = [tries[at] for _, _, at in sorted(fit)[:_CONTRASTED]]
        merits = self._merits([(case, each) for each in best], [0] * len(best))
        now = _Merit(max(case.bearing, Bearing.AVERTS_CRASH), self._reach(case, case.draft.run))
        now = now._replace(reach=-1) if case.bearing == Bearing.NONE else now
        return (best[merits.index(max(merits))], max(merits)) if merits and max(merits) > now else None

    def _variants(self, case: _Case) -> list[Candidate]:
        own, rng, is_idle = case.draft.candidate, self._rng, case.bearing == Bearing.NONE
        reach = self._reach(case, case.draft.run)
        donors = [each for each in self._donors if each.candidate.act.member == own.act.member]
        donors = [each for each in donors if each is not case.draft and each.run.ending == "returned"]
        donors = [each for each in donors if is_idle or self._reach(case, each.run) > reach]
        donors.sort(key=lambda each: (-self._reach(case, each.run), price(each.candidate)))
        found = [crossed(own, each.candidate, share, rng) for each in donors[:_DONORS] for share in _SHARES]
        if is_idle and not has_mocks(own):
            focus, spots = self._factory.focus(self._table.goal_of[case.probe]), places(own)
            found += filter(
                None, (self._factory.mutator.mutate(own, spots, focus) for _ in range(_MUTATIONS))
            )
        return [each for each in found if each.act.member == own.act.member]

    def _merits(self, tries: Sequence[tuple[_Case, Candidate]], least_reach: Sequence[int]) -> list[_Merit]:
        runs = self._runner.run([candidate for _, candidate in tries])
        reaches = {
            at: reach
            for at, ((case, candidate), run) in enumerate(zip(tries, runs, strict=True))
            if self._is_fit(case, candidate, run) and (reach := self._reach(case, run)) >= least_reach[at]
        }
        contrasts = self._runner.contrast([(tries[at][1], [tries[at][0].probe]) for at in reaches])
        merits = [_Merit(Bearing.NONE, 0)] * len(tries)
        for (at, reach), contrast in zip(reaches.items(), contrasts, strict=True):
            if contrast:
                merits[at] = _Merit(_bearings(contrast)[0], reach)
        return merits

    def _is_fit(self, case: _Case, candidate: Candidate, run: Run) -> bool:
        """It takes the goals, and nothing goes wrong in it that did not before."""
        old = case.draft.run
        if case.needed & ~run.hits or run.hits & ~old.hits & self._table.catches:
            return False
        return run.ending in ("returned", old.ending) and self._archive.grade(candidate, run) == Grade.CLEAN

    def _reach(self, case: _Case, run: Run) -> int:
        """How far into the goal's method the call gets. One that throws has not got anywhere."""
        if run.ending != "returned":
            return 0
        method, probes = self._table.method_of[case.probe], self._table.probe_of
        taken = {
            at
            for at, each in enumerate(method.branches)
            if each not in probes or run.hits >> probes[each] & 1
        }
        return max(method.cfg.nodes[node].start for node in method.cfg.reachable(taken) - {EXIT})


def _bearings(contrast: Contrast) -> list[Bearing]:
    return [Flip(contrast.control, rival).bearing for rival in contrast.rivals]


def _is_arm(goal: Goal) -> bool:
    return isinstance(goal, Branch) and goal.decision.kind in ("switch", "catch")
