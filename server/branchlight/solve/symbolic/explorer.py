"""Explores one entry: runs it, negates one condition of the run, solves, and runs it again."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate

from branchlight.solve.symbolic import inputs
from branchlight.solve.symbolic.entries import Entry
from branchlight.solve.symbolic.goal_status import GoalStatus
from branchlight.solve.symbolic.inputs import Outcome, Template
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.queries import Changes, Failure, SmtSolver
from branchlight.solve.symbolic.simplest import satisfy
from branchlight.solve.symbolic.terms import tied_to, variable_masks
from branchlight.solve.symbolic.trace import Constraint

Task = tuple[float, Callable[[], None]]
"""What could be done next, after its cost. The cheapest of all tasks goes first."""

_WORK = (150_000, 2_000_000, 12_000_000)
_RETRY_COSTS = (0, 9, 17)
_ROUNDS = frozenset({0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 64})
"""The rounds of a loop at which a condition is worth flipping, besides its last."""
_ROUNDS_OF_ENDLESS = 7
_LONGEST_QUEUE = 24
_DETOURS = 3


@dataclass(frozen=True, eq=False)
class _Path:
    template: Template
    values: Changes
    constraints: list[Constraint]

    @cached_property
    def _variables(self) -> list[int]:
        return variable_masks([constraint.term for constraint in self.constraints])

    @cached_property
    def prefixes(self) -> list[int]:
        """Names for the paths made of the first 0, 1, 2... constraints."""
        keys = (constraint.term.key for constraint in self.constraints)
        return list(accumulate(keys, lambda prefix, key: hash((prefix, key)), initial=hash(self.template)))

    def bearing_on(self, index: int) -> list[int]:
        """The earlier constraints that are tied to this one. The others hold whatever changes."""
        return tied_to(self._variables[index], self._variables[:index])


@dataclass(frozen=True, slots=True)
class _Flip:
    path: _Path
    index: int

    @property
    def prefix(self) -> int:
        """Names the path that the flip would begin."""
        return hash((self.path.prefixes[self.index], (~self.path.constraints[self.index].term).key))


@dataclass(eq=False)
class _Aim:
    """One outcome of one condition, with the flips that would give it."""

    example: Constraint
    """A constraint from a run that had the opposite outcome."""
    detour: bool = False
    """The flips are of conditions that stood in the way of the outcome, which may be reachable past them."""
    flips: deque[_Flip] = field(default_factory=deque)
    attempts: int = 0
    retries: int = 0


class Explorer:
    def __init__(
        self, program: Program, smt: SmtSolver, goal_status: GoalStatus, entry: Entry, urgency: float = 0
    ):
        self._program = program
        self._smt = smt
        self._goal_status = goal_status
        self._entry = entry
        self._urgency = urgency
        self._started = 0
        self._aims: dict[tuple[Hashable, bool], _Aim] = {}
        self._taken: set[tuple[Hashable, bool]] = set()
        self._retries: list[tuple[_Aim, _Flip, int]] = []
        self._prefixes: set[int] = set()
        self._tried: set[Hashable] = set()
        self._impossible: set[tuple[int, ...]] = set()
        self._effort = 0.0
        """In units of an easy query and a short run. A costly entry gives way to the others."""
        self._fruitless = 0.0
        """The effort since a run last did something new."""

    def next_task(self) -> Task | None:
        return min(self._tasks(), key=lambda task: task[0], default=None)

    def _tasks(self) -> Iterator[Task]:
        wanted = any(self._goal_status.wants(goal) for goal in self._entry.goals)
        base = self._fruitless / 8 + min(self._effort / 40, 8) - self._urgency
        if self._started < len(self._entry.templates) and (wanted or not self._started):
            yield (2.5 + self._started if self._started else 0 if wanted else 6) - self._urgency, self._start
        for key, aim in self._aims.items():
            if aim.flips and (cost := self._cost(aim, key not in self._taken, wanted)) is not None:
                yield base + cost, partial(self._take, aim)
        for retry in self._retries:
            aim, flip, level = retry
            if wanted and (self._takes_open_goal(aim) or flip.prefix not in self._prefixes):
                yield (
                    base / 2 + _RETRY_COSTS[level] + 3 * (not self._takes_open_goal(aim)),
                    partial(self._retry, retry),
                )

    def _takes_open_goal(self, aim: _Aim) -> bool:
        goal = aim.example.leads_to
        return goal is not None and goal in self._entry.goals and self._goal_status.wants(goal)

    def _cost(self, aim: _Aim, new: bool, wanted: bool) -> float | None:
        if aim.detour:
            return 2 + aim.attempts / 2 if self._takes_open_goal(aim) else None
        if new and (aim.example.role == "crash" or (aim.example.role == "choice" and not wanted)):
            return 4.5 + 4 * aim.attempts
        if not wanted:
            return None
        if aim.example.leads_to and self._takes_open_goal(aim):
            return 1 + aim.attempts + 3 * self._goal_status.guesses(aim.example.leads_to)
        return (
            (2 if new else 5)
            + (aim.example.role in ("crash", "pin")) * 2
            + aim.attempts * (1.5 if new else 0.75)
        )

    def _start(self) -> None:
        self._started += 1
        self._run(self._entry.templates[self._started - 1], {})

    def _take(self, aim: _Aim) -> None:
        # By turns the oldest, which is short, and the newest, which has come furthest.
        flip = aim.flips.pop() if aim.attempts % 2 else aim.flips.popleft()
        if flip.prefix not in self._prefixes:
            aim.attempts += 1
            self._solve(aim, flip, 0)

    def _retry(self, retry: tuple[_Aim, _Flip, int]) -> None:
        self._retries.remove(retry)
        self._solve(*retry)

    def _solve(self, aim: _Aim, flip: _Flip, level: int) -> None:
        path = flip.path
        tied, goal = path.bearing_on(flip.index), ~path.constraints[flip.index].term
        earlier = [path.constraints[index] for index in tied]
        attempts = [earlier, [constraint for constraint in earlier if constraint.role != "pin"]]
        aimed = self._takes_open_goal(aim) and not aim.detour
        if aimed:
            attempts.append([])  # the inputs may find another way there
        for kept in attempts:
            conditions = [*(constraint.term for constraint in kept), goal]
            key = tuple(condition.key for condition in conditions)
            if key in self._impossible:
                continue
            before = self._smt.steps
            found = satisfy(self._smt, conditions, _WORK[level])
            self._spend(0.1 + ((self._smt.steps - before) / 40_000) ** 0.7)
            if found is Failure.IMPOSSIBLE:
                self._impossible.add(key)
                if aimed and kept is earlier:
                    self._goal_status.blocked.add(aim.example.leads_to or "")
                    detours = self._aims.setdefault((aim, True), _Aim(aim.example, detour=True))
                    for index in tied[-_DETOURS:]:
                        self._offer(detours, _Flip(path, index))
            elif isinstance(found, Failure):
                self._goal_status.note_limit(self._entry.goals)
                if level + 1 < len(_WORK) and (level or aim.retries < (not aim.detour) + aimed):
                    aim.retries += 1
                    self._retries.append((aim, flip, level + 1))
                return
            else:
                self._run(path.template, path.values | found)
                break
        self._prefixes.add(flip.prefix)

    def _spend(self, effort: float) -> None:
        self._effort += effort
        self._fruitless += effort

    def _run(self, template: Template, values: Changes) -> None:
        identity = (template, frozenset((name, str(value)) for name, value in values.items()))
        if identity in self._tried:
            return
        self._tried.add(identity)
        outcome = inputs.run(self._program, template, values)
        self._spend(0.3 + outcome.trace.steps / 400 + len(outcome.trace.constraints) / 50)
        if self._goal_status.record(outcome, self._entry.goals):
            self._fruitless = 0
        self._queue(_Path(template, values, outcome.trace.constraints), outcome)

    def _queue(self, path: _Path, outcome: Outcome) -> None:
        total = Counter((constraint.place, constraint.outcome) for constraint in path.constraints)
        seen: Counter[Hashable] = Counter()
        for index, constraint in enumerate(path.constraints):
            way, other = (constraint.place, constraint.outcome), (constraint.place, not constraint.outcome)
            if way not in self._taken:
                self._taken.add(way)
                self._fruitless /= 2
            if outcome.ending == "endless":
                promising = seen[way] < _ROUNDS_OF_ENDLESS
            else:
                promising = seen[way] in _ROUNDS or seen[way] + 1 == total[way]
            if path.prefixes[index + 1] not in self._prefixes and promising:
                self._offer(self._aims.setdefault(other, _Aim(constraint)), _Flip(path, index))
            self._prefixes.add(path.prefixes[index + 1])
            seen[way] += 1

    def _offer(self, aim: _Aim, flip: _Flip) -> None:
        if flip.prefix not in self._prefixes:
            if len(aim.flips) == _LONGEST_QUEUE:
                del aim.flips[_LONGEST_QUEUE // 2]
            aim.flips.append(flip)
