"""From the archive's attempts to witnesses: each is polished, and run again from a clean start."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from branchlight.candidate.nodes import Candidate
from branchlight.jvm.outcome import Observation
from branchlight.solve.archive import Archive, Attempt
from branchlight.solve.budget import Clock
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.goals import GoalTable, bits
from branchlight.solve.minimize.complete import Completer
from branchlight.solve.minimize.isolate import Isolator
from branchlight.solve.minimize.polish import Draft, polish
from branchlight.solve.minimize.prune import Pruner
from branchlight.solve.results import Goal, Withheld, Witness
from branchlight.solve.runner import Runner
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.subject import Subject
from branchlight.source.structure import Branch

_CHANCES = 3
_SAMPLE = 8
_ONLY_AFTER_OTHERS = "it is taken only when other calls have run before"


class Confirmer:
    def __init__(
        self,
        subject: Subject,
        table: GoalTable,
        outline: CallGraph,
        archive: Archive,
        runner: Runner,
        factory: CandidateFactory,
    ) -> None:
        self._subject = subject
        self._table = table
        self._outline = outline
        self._archive = archive
        self.runner = runner
        self._factory = factory
        self._completer = Completer(factory, table, runner)
        self._isolator = Isolator(table, archive, factory, runner)
        self._pruner = Pruner(runner, factory.usage)
        self._failures: Counter[int] = Counter()
        self._stale = 0
        self.witnesses: list[Witness] = []
        self.doubts: dict[int, Withheld] = {}
        """For goals whose candidate did not hold up."""
        self.settled = 0
        """The goals that have a witness, or have had all their chances."""

    def confirm(self, wanted: int, clock: Clock) -> None:
        """As many as there is time for, those with the most goals first. Some are confirmed in any case."""
        cover = self._archive.cover(wanted & ~self.settled)
        cover = [(attempt, goals) for attempt, goals in cover if not self._withhold_leak(attempt, goals)]
        cover.sort(key=lambda chosen: -chosen[1].bit_count())
        drafts = [
            Draft(a.candidate, a.run, self._other_side(self._ordered(a, goals)[0])) for a, goals in cover
        ]
        for draft in drafts:
            if draft.candidate.act.member == self._outline.resetter:
                draft.candidate = Candidate(draft.candidate.act)
        self._completer.complete(drafts, clock)
        needed = [goals for _, goals in cover]
        self._completer.complete(
            self._isolator.isolate(drafts, needed, clock.for_refining(len(drafts))), clock
        )
        cover = [(attempt, goals) for (attempt, _), goals in zip(cover, needed, strict=True)]
        self._pruner.prune(drafts)
        for draft, goals in zip(drafts, needed, strict=True):
            draft.entry = goals if self._archive.only_enters(draft.candidate, goals) else 0
        polish(drafts, self.runner, self._factory)
        if not clock.for_refining(len(drafts)).passed:
            self._pruner.unify(drafts)
        self._completer.make_valid(drafts)
        done = 0
        while done < len(cover) and (
            count := clock.confirmable(overrun=True) or _SAMPLE * (not self.witnesses)
        ):
            started = clock.spent
            self._observe(cover[done : done + count], [draft.candidate for draft in drafts[done:]])
            clock.note_confirming(clock.spent - started, min(count, len(cover) - done))
            done += count

    @property
    def stale(self) -> list[Witness]:
        """Those confirmed before a later call was seen to change static state, which they might read."""
        return self.witnesses[: self._stale]

    def confirm_again(self) -> None:
        """Tries the stale witnesses after those calls too."""
        stale, fresh = self.stale, self.witnesses[self._stale :]
        kept = []
        for witness, seen in zip(stale, self.runner.observe([each.candidate for each in stale]), strict=True):
            goals = self._table.mask(witness.goals)
            if reason := flaw_of(seen) or (goals & ~seen.hits and _ONLY_AFTER_OTHERS):
                self.doubts |= dict.fromkeys(bits(goals), Withheld(witness.candidate, reason))
            else:
                kept.append(replace(witness, observation=seen))
        self.witnesses[:], self._stale = [*kept, *fresh], 0

    def _observe(self, cover: Sequence[tuple[Attempt, int]], candidates: Sequence[Candidate]) -> None:
        """The candidates of the cover come first, and then those whose turn is yet to come."""
        polluters, candidates, later = (
            self.runner.polluters,
            candidates[: len(cover)],
            candidates[len(cover) :],
        )
        observations = self.runner.observe(candidates, later)
        if self.runner.polluters > polluters:
            self._stale = len(self.witnesses)
        for (attempt, needed), candidate, seen in zip(cover, candidates, observations, strict=True):
            flaw = flaw_of(seen)
            held = 0 if flaw else seen.hits
            if held & needed:
                branches = self._table.path(seen.trace)
                self.witnesses.append(
                    Witness(candidate, seen, branches, self._ordered(attempt, held & needed))
                )
                self.settled |= held & needed
            self._archive.withdraw(attempt, attempt.hits & ~held)
            reason = flaw or seen.unsteady or _ONLY_AFTER_OTHERS
            self._doubt(needed & ~held, Withheld(candidate, reason))

    def _withhold_leak(self, attempt: Attempt, goals: int) -> bool:
        """A test that changes a global setting, with no way to put it back, would break the user's others."""
        candidate = attempt.candidate
        resets = not all(step.stubbed for step in candidate.setup)
        if resets or candidate.act.member not in self._outline.static_setters:
            return False
        self._archive.withdraw(attempt, attempt.hits)
        self._doubt(goals, Withheld(candidate, "the call leaves static state changed for other tests"))
        return True

    def _doubt(self, goals: int, verdict: Withheld) -> None:
        for probe in bits(goals):
            self.doubts[probe] = verdict
            self._failures[probe] += 1
            self.settled |= (self._failures[probe] == _CHANCES) << probe

    def _ordered(self, attempt: Attempt, mask: int) -> tuple[Goal, ...]:
        """First comes what the test is about: the last branch, in the called method if there is one."""

        def telling(goal: Goal) -> tuple[bool, bool, bool, int]:
            method = self._subject.file.method_of(goal)
            called = self._outline.members.get(method) == attempt.candidate.act.member
            is_branch = isinstance(goal, Branch)
            simplest_for = self._archive.best.get(self._table.probe_of[goal]) is attempt
            return is_branch, simplest_for, called, goal.span.start

        return tuple(sorted(self._table.goals(mask), key=telling, reverse=True))

    def _other_side(self, goal: Goal) -> int | None:
        if not isinstance(goal, Branch) or goal.decision.kind not in ("if", "ternary", "guard", "value"):
            return None
        if not any(f" {operator} " in goal.decision.condition for operator in ("<", "<=", ">", ">=")):
            return None
        others: Sequence[Branch] = [branch for branch in goal.decision.branches if branch != goal]
        return self._table.probe_of.get(others[0])


def flaw_of(seen: Observation) -> str | None:
    if seen.effect:
        return f"the code {seen.effect.detail}"
    if seen.ending not in ("returned", "threw"):
        return "the call does not get there when it is run by itself"
    if seen.shared_state:
        return "the outcome depends on static state that other tests can change"
    return seen.unstable
