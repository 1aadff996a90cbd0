"""The work on one subject, in small steps: always the cheapest one that is left, across all goals."""

from collections.abc import Callable, Iterable
from functools import partial

from branchlight.candidate.nodes import Candidate
from branchlight.solve.symbolic.entries import Entries, Entry
from branchlight.solve.symbolic.explorer import Explorer, Task
from branchlight.solve.symbolic.follower import Follower
from branchlight.solve.symbolic.goal_status import NO_WAY_IN, UNREAD, GoalStatus
from branchlight.solve.symbolic.inputs import Template
from branchlight.solve.symbolic.messages import Follow, Followed, Result
from branchlight.solve.symbolic.proof.prover import Prover
from branchlight.solve.symbolic.queries import SmtSolver

_GIVE_UP = 22
"""A task that costs more is not promising."""
PROOF_WORK = (200_000, 4_000_000)
_ENDLESS = 7
"""The cost of proposing a candidate that may hang the JVM."""
_FLIP_URGENCY = 1.5


class Session:
    def __init__(
        self, entries: Entries, goals: Iterable[str], seed: int, say: Callable[[str, Result], None]
    ) -> None:
        self._entries = entries
        self._program = entries.program
        self._smt = SmtSolver(seed)
        self._goal_status = GoalStatus(self._program.outline, goals, say)
        self._prover = Prover(self._program, self._smt)
        self._proofs = dict.fromkeys(self._goal_status.open, 0)
        """The attempt that each goal is at."""
        self._proving = 0
        """The work that has gone into proofs which were not found."""
        self._explorers: dict[Explorer, Entry] = {}
        self._offers: dict[Explorer, Task | None] = {}
        self._version = self._goal_status.version
        self._followers: dict[str, Follower] = {}
        for entry in entries.leading_to(set(self._goal_status.open)):
            self._explorers[Explorer(self._program, self._smt, self._goal_status, entry)] = entry

    def settle(self, goals: Iterable[str]) -> None:
        self._goal_status.settle(goals)

    def flip(self, candidate: Candidate, goal: str) -> None:
        self._goal_status.reopen(goal)
        entry = Entry(frozenset({goal}), [Template(candidate, open=False)])
        self._explorers[Explorer(self._program, self._smt, self._goal_status, entry, _FLIP_URGENCY)] = entry

    def follow(self, request: Follow) -> Followed:
        if request.method not in self._followers:
            self._followers[request.method] = Follower(self._entries, self._smt, self._prover, request.method)
        return self._followers[request.method].follow(request)

    def step(self) -> bool:
        """False when nothing is left. A step that raises is not tried again."""
        if self._version != self._goal_status.version:
            self._version = self._goal_status.version
            self._offers.clear()
        tasks: list[Task] = []
        if provable := [goal for goal in self._proofs if goal in self._goal_status.open]:
            goal = min(provable, key=self._proof_cost)
            tasks.append((self._proof_cost(goal) + min(self._proving / 1e6, 4), partial(self._prove, goal)))
        if self._goal_status.endless:
            tasks.append((_ENDLESS, self._goal_status.propose_endless))
        for explorer in self._explorers:
            if explorer not in self._offers:
                self._offers[explorer] = explorer.next_task()
            if offer := self._offers[explorer]:
                tasks.append((offer[0], partial(self._explore, explorer, offer[1])))
        cost, task = min(tasks, key=lambda task: task[0], default=(_GIVE_UP, None))
        if not task or cost >= _GIVE_UP:
            self._goal_status.conclude(NO_WAY_IN if self._program.readable else UNREAD)
            return False
        task()
        return True

    def _explore(self, explorer: Explorer, task: Callable[[], None]) -> None:
        del self._offers[explorer]
        try:
            task()
        except Exception:
            self._goal_status.note_fault(self._explorers.pop(explorer).goals)
            raise

    def _proof_cost(self, goal: str) -> float:
        """Most goals are reachable, so a proof is tried early only where the runs suggest one."""
        goal_status = self._goal_status
        if goal_status.guesses(goal) and not goal_status.wants(goal):
            return 17  # its candidate has probably just not been run yet
        suspicion = 3 if goal in goal_status.blocked else 5 if goal_status.is_near(goal) else 10
        return suspicion + 7 * self._proofs[goal]

    def _prove(self, goal: str) -> None:
        attempt, before = self._proofs.pop(goal), self._smt.steps
        proof = self._prover.prove(goal, PROOF_WORK[attempt])
        self._proving += 0 if proof else self._smt.steps - before
        if proof is None and attempt + 1 < len(PROOF_WORK) and self._goal_status.wants(goal):
            self._proofs[goal] = attempt + 1
        elif proof:
            self._goal_status.prove(goal, proof)
