"""Makes a set of witnesses kill more mutants: by what they assert, by their inputs, and by adding others."""

import logging
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from branchlight.candidate.nodes import Candidate
from branchlight.candidate.tree import places, put
from branchlight.jvm.mutants import Mutant
from branchlight.jvm.outcome import Observation
from branchlight.jvm.sandbox.mutant_run import MutantOptions, MutantRun
from branchlight.solve.budget import Deadline
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.confirm import flaw_of
from branchlight.solve.goals import GoalTable, bits
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.mutants.proofs import Prover
from branchlight.solve.mutants.runner import ALL_STEPS, MutantRunner
from branchlight.solve.objectives.mutants import Killer, MutantObjective
from branchlight.solve.results import Goal, Witness
from branchlight.solve.search import guided
from branchlight.solve.search.loop import Search

log = logging.getLogger(__name__)

Judge = Callable[[Witness], tuple[Container[int], Container[int]]]
"""The contrasts, by index, that a witness's test fails on: with its usual assertions, and with more."""

_T = TypeVar("_T")
_BATCH = 64
_AT_ONCE = 12
_MOVES = 6
_DEARER_BY = 6
"""How much more a reader may have to take in, for a test that kills more than the one it replaces."""
_LEAST_ROUND_SECONDS = 0.5
_CHANCES = 3


@dataclass(eq=False)
class Kept:
    witness: Witness
    kills: int = 0
    """The mutants that it is kept for. No two witnesses share one."""
    tried: MutantRun | None = None


class Suite:
    def __init__(
        self,
        runner: MutantRunner,
        witnesses: Sequence[Witness],
        alive: int,
        judge: Judge,
        fixed: Container[Candidate],
        seed: int,
    ) -> None:
        """The `fixed` candidates are never replaced."""
        self._runner = runner
        self._judge = judge
        self._fixed = fixed
        self._rng = Random(seed)
        self._table = GoalTable(runner.subject)
        self.kept = [Kept(witness) for witness in witnesses]
        self.alive = alive

    def choose_assertions(self, tries: int, deadline: Deadline) -> None:
        """Finds what each witness kills. One gains an assertion only for what no usual assertion kills.

        A witness meets the mutants of its own methods first, and the rest `tries` to a batch.
        """
        file, mutated = self._runner.subject.file, self._runner.mutated
        subtle: dict[Kept, dict[int, tuple[Observation, Observation]]] = {kept: {} for kept in self.kept}
        own = {kept: mutated.within(map(file.method_of, kept.witness.goals)) for kept in self.kept}
        for others in (False, True):
            for some in _batches(self.kept if self.alive else (), deadline):
                trials = [(kept.witness.candidate, 0 if others else own[kept] & self.alive) for kept in some]
                options = MutantOptions(ALL_STEPS, self.alive, tries * others, once=True, detailed=True)
                for kept, tried in zip(some, self._runner.run(trials, options), strict=True):
                    kept.tried = tried
                    usual, _ = self._killed(kept.witness, tried.samples, self.alive)
                    subtle[kept] |= tried.samples
                    kept.kills |= usual
                    self.alive &= ~usual
        for kept, samples in subtle.items():
            _, killed = self._killed(kept.witness, samples, self.alive)
            kept.witness = replace(kept.witness, contrasts=tuple(samples[number] for number in bits(killed)))
            kept.kills |= killed
            self.alive &= ~killed

    def move_to_boundaries(self, deadline: Deadline) -> None:
        """Changes one value of a witness, where it then takes the same way and kills a boundary's mutant."""
        nearest: dict[int, tuple[float, Kept]] = {}
        for kept in self.kept:
            for number, distance in kept.tried.run.distances.items() if kept.tried else ():
                if self.alive >> number & 1 and (number not in nearest or distance < nearest[number][0]):
                    nearest[number] = distance, kept
        near = sum(1 << number for number in nearest)
        moves = [(kept, move) for number, (_, kept) in nearest.items() for move in self._moves(kept, number)]
        best: dict[Kept, Killer] = {}
        for some in _batches(list(dict.fromkeys(moves)), deadline.share(0.5), 4 * _AT_ONCE):
            runs = self._runner.run([(move, near) for _, move in some], MutantOptions(ALL_STEPS))
            for (kept, move), tried in zip(some, runs, strict=True):
                most = best[kept].kills.bit_count() if kept in best else 0
                same_way = kept.tried and tried.reached == kept.tried.reached
                if same_way and tried.killed.bit_count() > most:
                    best[kept] = Killer(move, tried.killed)
        self._confirm(list(best.values()), deadline, may_add=False)

    def add_killers(
        self, seeds: Sequence[Candidate], prover: Prover, deadline: Deadline, most: int | None
    ) -> None:
        """Adds witnesses. Besides those that it has, it starts from `seeds`, and tries `most` candidates."""
        subject = self._runner.subject
        objective = MutantObjective(self._runner, CallGraph(subject.file, subject.catalog), self._rng)
        search = Search(objective, self._rng)
        known = list(dict.fromkeys([*(kept.witness.candidate for kept in self.kept), *seeds]))
        runs = self._runner.run([(candidate, 0) for candidate in known], MutantOptions(ALL_STEPS))
        for candidate, tried in zip(known, runs, strict=True):
            objective.seed(candidate, tried, self.alive)
        objective.suggest([(candidate, self.alive) for candidate in seeds])
        failures: Counter[int] = Counter()  # of kills that no test could make, by mutant
        given_up = 0
        while self.alive and deadline.left > _LEAST_ROUND_SECONDS:
            self._explore(search, objective, prover, given_up, deadline.share(0.45), most)
            killers = objective.take_killers(deadline.share(0.4))
            self._confirm(killers, deadline, may_add=True)
            prover.keep_to(self.alive)
            failures.update(bits(sum(killer.kills for killer in killers) & self.alive))
            given_up = sum(1 << number for number, count in failures.items() if count >= _CHANCES)
            log.info(
                "%d runs, %d killers; %d alive", search.evaluations, len(killers), self.alive.bit_count()
            )
            spent = most is not None and search.evaluations >= most
            # Z3 may never finish, so it does not get another round to itself.
            if not killers and (spent or not objective.seek(self.alive & ~given_up)):
                break

    def _explore(
        self,
        search: Search[MutantRun],
        objective: MutantObjective,
        prover: Prover,
        given_up: int,
        deadline: Deadline,
        most: int | None,
    ) -> None:
        killers = objective.killers
        while not deadline.passed:
            if not deadline.timed:  # a repeatable run must not depend on Z3's speed
                prover.finish(deadline, self._runner.job)
            idle = prover.idle
            objective.suggest(prover.inputs())
            self.alive &= ~sum(1 << mutant.id for mutant in prover.equivalent)
            alive = self.alive & ~given_up & ~sum(killer.kills for killer in killers)
            self._runner.job.report(f"Killing mutants: {alive.bit_count()} left")
            if objective.seek(alive) and (most is None or search.evaluations < most):
                search.step(_BATCH, objective.run)
            elif idle or killers or not alive:
                break
            else:
                prover.wait()

    def _moves(self, kept: Kept, mutant: int) -> list[Candidate]:
        candidate = kept.witness.candidate
        sides = kept.tried.run.compared.get(mutant) if kept.tried else None
        if not sides or candidate in self._fixed:
            return []
        changes = guided.substitutions(places(candidate), sides, self._rng)
        moves = (put(candidate, place.route, new) for place, new in changes)
        return [move for move in moves if price(move) <= price(candidate) + 1][:_MOVES]

    def _confirm(self, killers: Sequence[Killer], deadline: Deadline, may_add: bool) -> None:
        """Runs each from a clean start. It then replaces a witness that kills less, or is added."""
        for some in _batches(sorted(killers, key=lambda killer: -killer.kills.bit_count()), deadline):
            some = [killer for killer in some if killer.kills & self.alive]
            seen = self._runner.observe([killer.candidate for killer in some])
            sound = [
                (killer, Witness(killer.candidate, each, self._table.path(each.trace), ()))
                for killer, each in zip(some, seen, strict=True)
                if not flaw_of(each)
            ]
            olds = [self._outdone_by(witness) for _, witness in sound]
            trials = [
                (killer.candidate, killer.kills | (old.kills if old else 0))
                for (killer, _), old in zip(sound, olds, strict=True)
            ]
            runs = self._runner.run(trials, MutantOptions(ALL_STEPS, self.alive, 2 * may_add, detailed=True))
            for (killer, witness), old, tried in zip(sound, olds, runs, strict=True):
                if not (old and self._replace(old, witness, tried)) and may_add:
                    self._add(witness, tried, killer.kills)

    def _outdone_by(self, witness: Witness) -> Kept | None:
        """A witness that it may make needless, if it kills all that that one does."""
        seen = witness.observation
        alike = (
            kept
            for kept in self.kept
            if not kept.witness.note
            and kept.witness.candidate.act.member == witness.candidate.act.member
            and kept.witness.candidate not in self._fixed
            and _ending(kept.witness.observation) == _ending(seen)
            and not self._table.mask(kept.witness.goals) & ~seen.hits
            and price(witness.candidate) <= price(kept.witness.candidate) + _DEARER_BY
        )
        return min(alike, key=lambda kept: (kept.witness.path != witness.path, kept.kills), default=None)

    def _replace(self, old: Kept, witness: Witness, tried: MutantRun) -> bool:
        witness, killed = self._with_contrasts(witness, tried, self.alive | old.kills)
        if old.kills & ~killed or not killed & self.alive:
            return False
        flips = old.witness.flips if witness.path == old.witness.path else {}
        old.witness = replace(witness, goals=old.witness.goals, flips=flips)
        old.kills, old.tried = killed, tried
        self.alive &= ~killed
        return True

    def _add(self, witness: Witness, tried: MutantRun, sought: int) -> None:
        witness, killed = self._with_contrasts(witness, tried, self.alive)
        if killed:
            mutant = self._runner.mutated.mutants[next(bits(killed & sought or killed))]
            witness = replace(
                witness, goals=self._about(witness, mutant), note=f"It fails if {mutant.change}."
            )
            self.kept.append(Kept(witness, killed, tried))
            self.alive &= ~killed

    def _about(self, witness: Witness, mutant: Mutant) -> tuple[Goal, ...]:
        """What its test is named after: the mutated condition, or else the mutated method."""
        deciding = (branch for branch in reversed(witness.path) if branch.decision.span.encloses(mutant.span))
        goal: Goal = next(deciding, None) or mutant.method
        return (goal,) if self._table.mask([goal]) & witness.observation.hits else ()

    def _with_contrasts(self, witness: Witness, tried: MutantRun, among: int) -> tuple[Witness, int]:
        usual, killed = self._killed(witness, tried.samples, among)
        return replace(witness, contrasts=tuple(tried.samples[n] for n in bits(killed & ~usual))), killed

    def _killed(
        self, witness: Witness, samples: Mapping[int, tuple[Observation, Observation]], among: int
    ) -> tuple[int, int]:
        """The judge's answer, as sets of mutants."""
        numbers = [number for number in sorted(samples) if among >> number & 1]
        if not numbers:
            return 0, 0
        usual, killed = self._judge(replace(witness, contrasts=tuple(samples[number] for number in numbers)))
        return (
            sum(1 << number for at, number in enumerate(numbers) if at in usual),
            sum(1 << number for at, number in enumerate(numbers) if at in killed),
        )


def _ending(seen: Observation) -> str | None:
    return seen.thrown.type if seen.thrown else None


def _batches(items: Sequence[_T], deadline: Deadline, size: int = _AT_ONCE) -> Iterator[Sequence[_T]]:
    for start in range(0, len(items), size):
        if deadline.passed:
            return
        yield items[start : start + size]
