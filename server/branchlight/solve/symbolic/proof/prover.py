"""Asks Z3 whether any run can take a branch, and finds the few facts that rule it out."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal

from branchlight.solve.results import Infeasible
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.facts import Fact
from branchlight.solve.symbolic.proof.flow import Flow
from branchlight.solve.symbolic.proof.paths import PathFlow
from branchlight.solve.symbolic.proof.reasons import explain, facts_of, grounds
from branchlight.solve.symbolic.queries import SmtSolver
from branchlight.solve.symbolic.terms import Term, ordered
from branchlight.solve.symbolic.tree import CLASSES, Node, Unsupported

_MOST_CORE_QUERIES = 60


class Prover:
    """Each method, lambda and initialiser stands alone: its parameters may be anything, whoever calls it."""

    def __init__(self, program: Program, smt: SmtSolver) -> None:
        self._program = program
        self._smt = smt
        self._roots: dict[str, tuple[Node, str]] = {}
        self._flows: dict[Node, Flow | None] = {}
        for declaration in program.unit.classes.values():
            for member in declaration.node.all("members"):
                self._roots.update((goal, (root, declaration.name)) for goal, root in _goals(member))

    def prove(self, goal: str, work: int) -> Infeasible | Literal[False] | None:
        """False if there is no proof, and None if more work might find one."""
        flow = self._flow(*self._roots[goal]) if goal in self._roots else None
        if not flow or goal not in flow.reached:
            return False
        guard, site = flow.reached[goal]
        facts = _bearing_on(guard, flow.facts)
        if not (refuted := self._refutes(guard, facts, work)):
            return refuted
        core = self._core(guard, facts, work)
        required = {fact: self._required(guard, fact, work) for fact in core}
        return explain(self._program.outline.text, goal, site, required)

    def along(self, path: Sequence[str], measured: frozenset[str]) -> PathFlow | None:
        """The runs of a method that start with these outcomes. None where no proof is possible."""
        roots = {self._roots.get(goal) for goal in path}
        if len(roots) != 1 or not (found := roots.pop()) or not measured <= self._roots.keys():
            return None  # with a decision that the trees disagree on, the outcomes could not be counted
        root, class_ = found
        if root.kind != "METHOD" or self._is_broken(root):
            return None
        flow = PathFlow(self._program, class_, path, measured, initialising=root.symbol.kind != "METHOD")
        return flow if _follow(flow, root) else None

    def prove_start(self, flow: PathFlow, count: int, work: int) -> tuple[int, Infeasible] | None:
        """If no run takes the path's first `count` outcomes: the place of one that cannot follow, and why."""

        def dead(place: int) -> bool:
            guard = flow.arrivals[place].guard
            return bool(self._refutes(guard, _bearing_on(guard, flow.facts), work))

        place = count - 1
        if not dead(place):
            return None
        if place and dead(place - 1):
            place = bisect_left(range(place - 1), True, key=dead)
        arrival = flow.arrivals[place]
        if not arrival.site:
            return place, Infeasible("the code does not come to that decision next")
        core = self._core(arrival.guard, _bearing_on(arrival.guard, flow.facts), work)
        required = {fact: self._required(arrival.guard, fact, work) for fact in core}
        own = [fact for fact in facts_of(arrival.site, core) if fact in arrival.facts]
        return place, grounds(self._program.outline.text, flow.path[place], arrival.site, required, own)

    def _is_broken(self, root: Node) -> bool:
        return any(root.start <= error <= root.end for error in self._program.unit.errors)

    def _flow(self, root: Node, class_: str) -> Flow | None:
        if root not in self._flows:
            self._flows[root] = None
            plain = root.kind == "LAMBDA_EXPRESSION" or root.symbol.kind == "METHOD"
            flow = Flow(self._program, class_, initialising=not plain)
            if not self._is_broken(root) and _follow(flow, root):
                self._flows[root] = flow
        return self._flows[root]

    def _refutes(self, guard: Term, facts: list[Fact], work: int) -> bool | None:
        return self._smt.refutes([guard, *(fact.variable.same(fact.meaning) for fact in facts)], work)

    def _core(self, guard: Term, facts: list[Fact], work: int) -> list[Fact]:
        """Drops facts, in ever smaller groups, for as long as the proof stands. The latest go first, so
        that code behind a dead branch is blamed on that branch."""
        size, queries = max(1, len(facts) // 2), 0
        while size and queries < _MOST_CORE_QUERIES:
            end = len(facts)
            while end > 0 and queries < _MOST_CORE_QUERIES:
                fewer = facts[: max(0, end - size)] + facts[end:]
                queries += 1
                if self._refutes(guard, fewer, work):
                    facts = fewer
                end -= size
            size //= 2
        return facts

    def _required(self, guard: Term, fact: Fact, work: int) -> bool | None:
        """The outcome that a condition has on every way to the branch, if there is one."""
        if fact.kind in ("condition", "case"):
            for outcome in (True, False):
                if self._smt.refutes([guard, ~fact.variable if outcome else fact.variable], work):
                    return outcome
        return None


def _goals(member: Node) -> Iterator[tuple[str, Node]]:
    """Each goal in a member, with the innermost lambda that holds it or else the member."""
    pending = [(member, member)]
    while pending:
        node, root = pending.pop()
        if node.kind in CLASSES:
            continue
        root = node if node.kind == "LAMBDA_EXPRESSION" else root
        yield from ((branch.key, root) for branch in (node.decision.branches if node.decision else ()))
        pending += [(child, root) for child in node.children]


def _follow(flow: Flow, root: Node) -> bool:
    code = root.get("body") or root.get("initializer") or root
    try:
        for parameter in root.all("parameters"):
            flow.receive(parameter.symbol)
        flow.value(code) if code.type else flow.execute(code)
    except (Unsupported, RecursionError):
        return False
    return True


def _bearing_on(guard: Term, facts: dict[Term, Fact]) -> list[Fact]:
    """In the order in which they were made."""
    found: set[Fact] = set()
    pending = [guard]
    while pending:
        new = {facts[term] for term in ordered(pending) if term in facts} - found
        found |= new
        pending = [fact.meaning for fact in new]
    return [fact for fact in facts.values() if fact in found]
