"""Goals as probe numbers, and sets of them as bit masks."""

from collections.abc import Iterable, Iterator

from branchlight.solve.results import Goal
from branchlight.solve.statements import unforced_lines
from branchlight.solve.subject import Subject
from branchlight.source.paths import returning
from branchlight.source.structure import Branch


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class GoalTable:
    """Every measured method and branch of the subject's file."""

    def __init__(self, subject: Subject, *, statements: bool = False) -> None:
        """With `statements`, also those that no branch forces. Each is one more probe of its method."""
        file, probes = subject.file, subject.snapshot.probes
        self.probe_of: dict[Goal, int] = {}
        goals: list[Goal] = [*file.methods, *file.branches]
        for goal in goals:
            if (probe := probes.id_of(file.path, goal)) is not None:
                self.probe_of[goal] = probe
        self.goal_of = {probe: goal for goal, probe in self.probe_of.items()}
        self._statements: dict[Goal, int] = {}
        for method in file.methods if statements else ():
            for line in unforced_lines(method, file.text) if method in self.probe_of else ():
                if (probe := probes.id_of(file.path, line)) is not None and probe not in self.goal_of:
                    self.goal_of[probe] = method
                    self._statements[method] = self._statements.get(method, 0) | 1 << probe
        self.statements = sum(self._statements.values())
        self.method_of = {probe: file.method_of(goal) for probe, goal in self.goal_of.items()}
        self.everything = self.mask(self.probe_of) | self.statements
        self.catches = self.mask(each for each in file.branches if each.decision.kind == "catch")
        arms = (each for each in file.branches if each.decision.kind == "switch")
        self.arms = self.mask(each for each in arms if each.outcome.startswith("case "))
        onward = (branch for method in file.methods for branch in returning(method, file.text))
        self.returning = self.mask([*file.methods, *onward]) | self.statements
        """Those that a call might take and then return."""

    def mask(self, goals: Iterable[Goal]) -> int:
        return sum({1 << self.probe_of[goal] for goal in goals if goal in self.probe_of})

    def statements_of(self, goals: Iterable[Goal]) -> int:
        """Those of the methods among the goals."""
        return sum({self._statements.get(goal, 0) for goal in goals})

    def path(self, trace: Iterable[int]) -> tuple[Branch, ...]:
        return tuple(goal for probe in trace if isinstance(goal := self.goal_of.get(probe), Branch))

    def goals(self, mask: int) -> list[Goal]:
        return list(dict.fromkeys(self.goal_of[probe] for probe in bits(mask & self.everything)))
