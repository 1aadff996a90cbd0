"""An interpreter that holds one call of a method to a given path.

Where the inputs would go another way it goes the path's way all the same, and notes what they must meet. So
one run gathers the conditions of many outcomes, and one query may settle them all.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from branchlight.candidate.arithmetic import Number
from branchlight.solve.symbolic.calls import Frame
from branchlight.solve.symbolic.interpreter import Interpreter
from branchlight.solve.symbolic.messages import Follow
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.terms import FALSE, Term, any_of, integer
from branchlight.solve.symbolic.trace import Constraint, Endless
from branchlight.solve.symbolic.tree import Node

FIXED_LENGTHS = "fixed lengths"
"""Among a run's values: the inputs' lengths are constants, and so is every index that follows from them."""


class Tracer(Interpreter):
    def __init__(self, program: Program, values: Mapping[str, Number], request: Follow) -> None:
        super().__init__(program, values)
        self.path: list[str] = []
        """What the first call of the method has itself decided."""
        self.trace: list[str] = []
        """With what its lambdas and its other calls have."""
        self.followed = -1
        """How many outcomes were the path's by themselves, or -1 while the method has not been entered."""
        self.own: set[int] = set()
        """The places of the constraints that the path's outcomes are."""
        self.forced: list[int] = []
        """The places of those that do not hold."""
        self.divisors: dict[int, int] = {}
        """For the place of each constraint that a divisor is not zero, the number of outcomes before it."""
        self.lengths: list[str] = []
        """The names of the inputs' lengths."""
        self.open_index = False
        """An index depended on the inputs."""
        self.astray = False
        """The run was stopped, because no condition on the inputs would keep it on the path."""
        self._request = request
        self._entering = False
        self._own_frame: Frame | None = None
        self._own_keys: set[int] = set()

    @property
    def expects_exception(self) -> bool:
        wanted = self._wanted
        return not wanted or wanted in self.program.catches

    @property
    def _wanted(self) -> str | None:
        path = self._request.path
        return path[len(self.path)] if len(self.path) < len(path) else None

    def variable(self, name: str, sort: str, start: Number, bounds: tuple[int, int] | None = None) -> Term:
        variable = super().variable(name, sort, start, bounds)
        if not name.endswith(".length") or name.startswith("?"):
            return variable
        self.lengths.append(name)
        return integer(variable.value) if FIXED_LENGTHS in self.values else variable

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        if self._entering:
            self._entering, self._own_frame = False, frame
        with super().within(frame):
            yield

    def hit(self, goal: str | None) -> None:
        if not (goal and self.acting):
            return
        if goal == self._request.method and self.followed < 0:
            self._entering, self.followed = True, 0
        if goal not in self._request.measured:
            return
        self.trace.append(goal)
        if self.frame is self._own_frame:
            wanted = self._wanted
            if goal != wanted and (wanted or self.forced or not self._request.open_end):
                self._stop()
            self.path.append(goal)
            self.followed += bool(wanted and not self.forced)

    def branch(self, node: Node, term: Term) -> bool:
        ways = (
            [branch.key for branch in node.decision.branches]
            if node.decision and node.kind != "SWITCH_EXPRESSION"
            else []
        )
        if term.fixed or self.frame is not self._own_frame or self._wanted not in ways:
            return super().branch(node, term)
        self.node, outcome = node, self._wanted == ways[0]
        self._demand(term if outcome else ~term)
        if node.kind == "ENHANCED_FOR_LOOP" and outcome and not term.value:
            self._stop()  # there is no item to go on with
        self.hit(self._wanted)
        return outcome

    def select_constant(self, node: Node, tests: dict[Node, Term], otherwise: str | None) -> Node | None:
        wanted = self._wanted if self.frame is self._own_frame else None
        cases = [case for case in tests if wanted and case.branch == wanted]
        unmatched = ~any_of(tests.values()) if wanted and wanted == otherwise else FALSE
        chosen = any_of([*(tests[case] for case in cases), unmatched])
        if chosen.fixed:
            return super().select_constant(node, tests, otherwise)
        self.node = node
        self._demand(chosen)
        return cases[0] if cases else None

    def require(self, term: Term, exception: str, *, crash: bool = True) -> None:
        self.open_index |= exception.endswith("IndexOutOfBoundsException") and term.op == "all"
        if term.value or term.fixed or not self.forced or self.expects_exception:
            place = len(self.constraints)
            super().require(term, exception, crash=crash)
            if exception == "ArithmeticException" and len(self.constraints) > place and self.followed >= 0:
                self.divisors[place] = len(self.path)
            return
        self.forced.append(len(self.constraints))
        self.constraints.append(Constraint(term, (self.caller, self.node, exception), True, "crash", None))
        if not (self.node and self.node.symbol.name == "charAt"):  # a string has characters past its end
            self._stop()

    def _demand(self, term: Term) -> None:
        if term.key in self._own_keys:
            return
        self._own_keys.add(term.key)
        self.own.add(len(self.constraints))
        self.forced += [] if term.value else [len(self.constraints)]
        self.constraints.append(Constraint(term, (self.caller, self.node, None), True, "branch", None))

    def _stop(self) -> None:
        self.astray = True
        raise Endless
