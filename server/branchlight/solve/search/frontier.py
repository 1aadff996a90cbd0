"""For each open goal, the candidates that came nearest; and which goal deserves the next try."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from branchlight.candidate.nodes import Candidate
from branchlight.candidate.tree import Place, places
from branchlight.solve.archive import Archive
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.goals import GoalTable, bits
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.search.guided import Sides
from branchlight.source.structure import Branch, Method, SourceFile

_POPULATION = 8
_RETOUCHES = 25
_TRIES_TO_RETURN = 400
_PATIENCE = 150
"""After this many fruitless tries a goal gets half the attention."""
_WATCHED_IN_A_METHOD = 128
_TURN = 8
"""Fruitless tries after which a goal of a huge method makes way."""


class Parent:
    """A candidate that is kept for breeding."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate = candidate

    @cached_property
    def places(self) -> list[Place]:
        return places(self.candidate)

    @cached_property
    def price(self) -> float:
        return price(self.candidate)


@dataclass(slots=True)
class Near:
    parent: Parent
    distance: float
    sides: Sides | None


@dataclass(slots=True)
class GoalPopulation:
    probe: int
    members: list[Near] = field(default_factory=list)
    least: float = math.inf
    worst: float = math.inf
    """The distance that a newcomer must match."""
    fruitless: int = 0
    retouches: int = 0
    fuzzings: int = 0
    flips: int = 0
    flipped_at: float = math.inf
    """The distance at which the symbolic solver was last asked to finish the job."""

    def admit(self, near: Near, rng: Random) -> bool:
        """Whether it is the nearest yet. Among equals the newest stays, so that the search can drift."""
        nearest = near.distance < self.least
        if nearest:
            self.least = near.distance
            self.fruitless //= 2
        self.members.append(near)
        if len(self.members) > _POPULATION:
            worst = max(member.distance for member in self.members)
            tied = [member for member in self.members if member.distance == worst]
            self.members.remove(max(rng.choices(tied, k=2), key=lambda member: member.parent.price))
            self.worst = max(member.distance for member in self.members)
        return nearest

    def choose(self, rng: Random) -> Near:
        first, second = rng.choice(self.members), rng.choice(self.members)
        return first if first.distance <= second.distance else second

    def nearest(self) -> Near:
        return min(self.members, key=lambda member: (member.distance, member.parent.price))


class Frontier:
    """Seeks the wanted goals, and as stepping stones the other branches of the methods that lead there."""

    def __init__(self, file: SourceFile, table: GoalTable, outline: CallGraph, wanted: int) -> None:
        self._table = table
        self._wanted = wanted
        self._guards: dict[int, int] = {}
        methods = {table.method_of[probe] for probe in bits(wanted)}
        whole = {
            each: table.mask([each, *each.branches]) | table.statements_of([each]) for each in file.methods
        }
        self._leading = {
            method: sum(map(whole.__getitem__, outline.leading_to(method))) for method in methods
        }
        self._huge = [mask for mask in whole.values() if mask.bit_count() > _WATCHED_IN_A_METHOD]
        self.populations = {probe: GoalPopulation(probe) for probe in table.goal_of}

    def relevant(self, missing: int) -> int:
        """The goals that may help with the wanted ones among `missing`."""
        mask = 0
        for method in {self._table.method_of[probe] for probe in bits(missing & self._wanted)}:
            mask |= self._leading[method]
        return mask

    def watched(self, unsettled: int, archive: Archive) -> int:
        """Those to measure distances to. Each costs time in every run, so a huge method's take turns."""

        def place_in_line(probe: int) -> tuple[bool, int]:
            return bool(self._behind(probe) & ~archive.taken), self.populations[probe].fruitless // _TURN

        for mask in self._huge:
            probes = sorted(bits(unsettled & mask), key=place_in_line)
            unsettled &= ~sum(1 << probe for probe in probes[_WATCHED_IN_A_METHOD:])
        return unsettled

    def weights(self, unsettled: int, archive: Archive) -> dict[int, float]:
        weights = {}
        on_the_way = self._wanted
        for probe in bits(unsettled & self._wanted):
            on_the_way |= self._behind(probe)
        for probe in bits(unsettled):
            population = self.populations[probe]
            if population.members:
                weight = 1.0
            elif self._behind(probe) & ~archive.taken:
                continue
            else:
                weight = 0.7
            if archive.usable >> probe & 1:  # a crash takes it, and a better test would be nice to have
                weight *= 0.4 if self._wanted >> probe & 1 else 0.1
            if not on_the_way >> probe & 1:
                weight *= 0.25
            weights[probe] = weight / (1 + population.fruitless / _PATIENCE)
        for probe in bits(self.worth_retouching(archive)):
            weights[probe] = 0.15
        return weights

    def worth_retouching(self, archive: Archive) -> int:
        """The goals that are taken, but with a flaw that a few more tries may do without."""
        flawed = bits((archive.improvable & archive.clean | archive.cut_short) & self._wanted)
        return sum(
            1 << probe
            for probe in flawed
            if self.populations[probe].retouches
            < (_TRIES_TO_RETURN if archive.cut_short >> probe & 1 else _RETOUCHES)
        )

    def twins(self, probe: int) -> int:
        """The goals in other methods that need the same outcome of the same condition."""
        return self._twins.get(probe, 0)

    @cached_property
    def _twins(self) -> dict[int, int]:
        alike: dict[tuple[str, str], list[int]] = {}
        for probe, goal in self._table.goal_of.items():
            if isinstance(goal, Branch):
                alike.setdefault((goal.decision.condition, goal.outcome), []).append(probe)
        method_of = self._table.method_of
        return {
            probe: sum(1 << other for other in probes if method_of[other] is not method_of[probe])
            for probes in alike.values()
            for probe in probes
        }

    def _behind(self, probe: int) -> int:
        """The goals that must be taken on the way to this one."""
        if probe not in self._guards:
            self._guards |= _guards_in(self._table.method_of[probe], self._table)
        return self._guards[probe]


def _guards_in(method: Method, table: GoalTable) -> dict[int, int]:
    """For each probe of the method. A guard brings its own guards along, so a long chain is walked once."""
    required, entry = method.cfg.required, table.mask([method])
    guards = dict.fromkeys(bits(entry), 0) | dict.fromkeys(bits(table.statements_of([method])), entry)
    through: dict[int, int] = {}
    for place, branch in enumerate(method.branches):
        mask, left = entry, required.get(place, 0)
        while left:
            last = left.bit_length() - 1
            mask |= through.get(last, 0) | table.mask([method.branches[last]])
            left &= ~(1 << last | (required[last] if last in through else 0))
        own = table.mask([branch])
        through[place] = mask | own
        guards |= dict.fromkeys(bits(own), mask & ~own)
    return guards
