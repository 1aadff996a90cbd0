"""What is known of each goal, and what has been said about it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from branchlight.candidate.nodes import Candidate
from branchlight.solve.results import Infeasible, Unknown
from branchlight.solve.symbolic.inputs import Outcome
from branchlight.solve.symbolic.messages import Result
from branchlight.solve.symbolic.outline import FileOutline
from branchlight.solve.symbolic.tree import Node

_MOST_GUESSES = 3
NO_WAY_IN = "no method that a test can call leads here"
UNREAD = "the file has an expression that is nested too deeply for the solver to read"
NOT_FOUND = "no input was found within the solver's bounds, and no proof that there is none"
LIMIT = "the conditions on the way here are too hard for Z3 within its work limit"


def obstacles(outcome: Outcome) -> Iterator[tuple[int, str]]:
    """What may have kept the run from a goal, each with a weight for how likely that is."""
    trace = outcome.trace
    if trace.lacking:
        yield 2, f"it may need a value of type {trace.lacking[0]}, which the solver cannot build"
    if trace.unmodelled:
        yield 3, f"it may depend on `{trace.unmodelled[0]}`, of which the solver has no model"
    if outcome.obstacle:
        yield 5, f"the way here {outcome.obstacle}"


class GoalStatus:
    def __init__(
        self, outline: FileOutline, goals: Iterable[str], say: Callable[[str, Result], None]
    ) -> None:
        self.open = dict.fromkeys(goals)
        """Neither settled by a run on the JVM nor proved infeasible."""
        self.version = 0
        """Grows whenever the answer of `wants` or `guesses` changes."""
        self._say = say
        self._methods = {goal: body.key for body in outline.methods for goal in body.goals}
        self._siblings = {
            branch.key: decision.branches
            for body in outline.methods
            for decision in body.decisions
            for branch in decision.branches
        }
        self.blocked: set[str] = set()
        """The goals whose decision a run came to, and could not be steered through."""
        self._sure: set[str] = set()
        self._guesses: Counter[str] = Counter()
        self._said: set[tuple[str, Candidate]] = set()
        self._answered: set[str] = set()
        self._crashes: set[Node] = set()
        self.endless: dict[str, Candidate] = {}
        self._reasons: dict[str, tuple[int, str]] = {}

    def wants(self, goal: str) -> bool:
        return goal in self.open and goal not in self._sure and self._guesses[goal] < _MOST_GUESSES

    def is_near(self, goal: str) -> bool:
        """Whether another way out of its decision seems to be reachable."""
        return any(
            branch.key != goal and not self.wants(branch.key) for branch in self._siblings.get(goal, ())
        )

    def guesses(self, goal: str) -> int:
        return self._guesses[goal]

    def settle(self, goals: Iterable[str]) -> None:
        for goal in goals:
            self.open.pop(goal, None)
        self.version += 1

    def reopen(self, goal: str) -> None:
        """What was proposed for it has evidently not worked."""
        self._sure.discard(goal)
        del self._guesses[goal]
        self.version += 1

    def prove(self, goal: str, proof: Infeasible) -> None:
        self._say(goal, proof)
        self.settle([goal])

    def record(self, outcome: Outcome, goals: frozenset[str]) -> bool:
        """Proposes the run's candidate for those of the goals that it took. Tells whether there were any."""
        trace, candidate = outcome.trace, outcome.candidate
        self._note(goals, 1, NOT_FOUND)
        for weight, reason in obstacles(outcome):
            self._note(goals, weight, reason)
        if not candidate:
            return False
        taken = [goal for goal in trace.hits if goal in goals and self.wants(goal)]
        if outcome.ending == "endless":
            self._note(goals, 2, "the way here may run a loop for longer than the solver follows it")
            self.endless = dict.fromkeys(taken, candidate) | self.endless
            return False
        sure = not trace.unmodelled and not outcome.obstacle
        proposed = [goal for goal in taken if self._propose(goal, candidate, sure=sure)]
        crash = outcome.thrown.crash if outcome.thrown else None
        if crash and crash not in self._crashes and trace.hits:
            if sure:
                self._crashes.add(crash)
            self._propose(self._methods[next(iter(trace.hits))], candidate, sure=sure)
        return bool(proposed)

    def note_limit(self, goals: Iterable[str]) -> None:
        self._note(goals, 4, LIMIT)

    def note_fault(self, goals: Iterable[str]) -> None:
        self._note(goals, 6, "the solver failed on this code; the log has the details")

    def propose_endless(self) -> None:
        """A run that was too long to follow may well end on the JVM."""
        endless, self.endless = self.endless, {}
        for goal, candidate in endless.items():
            if self.wants(goal):
                self._propose(goal, candidate, sure=False)

    def conclude(self, default: str) -> None:
        """Answers for each goal that has had no answer."""
        for goal in self.open:
            if goal not in self._answered:
                self._answered.add(goal)
                self._say(goal, Unknown(self._reasons.get(goal, (0, default))[1]))

    def _propose(self, goal: str, candidate: Candidate, *, sure: bool) -> bool:
        if (goal, candidate) in self._said:
            return False
        self._said.add((goal, candidate))
        self._answered.add(goal)
        self._guesses[goal] += 1
        if sure:
            self._sure.add(goal)
        self.version += 1
        self._say(goal, candidate)
        return True

    def _note(self, goals: Iterable[str], weight: int, reason: str) -> None:
        for goal in goals:
            if self._reasons.get(goal, (0, ""))[0] < weight:
                self._reasons[goal] = weight, reason
