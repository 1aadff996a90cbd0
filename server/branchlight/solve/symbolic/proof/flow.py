"""Follows all runs through a method at once, and notes which take each branch.

A loop's body is followed once, for an arbitrary round.
"""

from dataclasses import replace
from functools import partial

from branchlight.solve.symbolic.formula.state import Jump, State, merge
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.members import Members
from branchlight.solve.symbolic.terms import FALSE, Term
from branchlight.solve.symbolic.tree import CLASSES, Node, Unsupported

_LOGIC = ("CONDITIONAL_AND", "CONDITIONAL_OR", "LOGICAL_COMPLEMENT")


class Flow(Members):
    most_nodes = 30_000

    def __init__(self, program: Program, class_: str, *, initialising: bool) -> None:
        super().__init__(program, class_, initialising=initialising)
        self.reached: dict[str, tuple[Term, Node]] = {}
        """For each branch, what holds for every run that takes it, and its decision."""

    def reach(self, goal: str | None, state: State, site: Node) -> None:
        if goal and len(self.scopes) == 1:  # a callee has other callers
            self.reached[goal] = self.reached.get(goal, (FALSE, site))[0] | state.guard, site

    def split(self, node: Node) -> tuple[State, State]:
        if node.kind == "PARENTHESIZED" and not node.decision:
            return self.split(node["expression"])
        if node.kind in _LOGIC and not node.decision:
            return self._logic(node)
        holds = self.convert(super().value(node), node.type, "boolean", node)
        if node.kind != "BOOLEAN_LITERAL":
            holds = self.fact(holds, "condition", node)
        yes, no = self.state.when(holds), self.state.when(~holds)
        if node.kind != "SWITCH_EXPRESSION":
            self._reach_both(node, yes, no)
        return yes, no

    def value(self, node: Node) -> Term:
        if not node.decision or node.kind == "SWITCH_EXPRESSION":
            return super().value(node)
        if node.type != "boolean":
            raise Unsupported("tests a Boolean and keeps it")
        return self._truth(*self.split(node))

    def compute(self, node: Node) -> Term:
        return self._truth(*self._logic(node)) if node.kind in _LOGIC else super().compute(node)

    def _reach_both(self, site: Node, yes: State, no: State) -> None:
        if site.decision:
            self.reach(site.decision.branches[0].key, yes, site)
            self.reach(site.decision.branches[1].key, no, site)

    def _logic(self, node: Node) -> tuple[State, State]:
        if node.kind == "LOGICAL_COMPLEMENT":
            yes, no = self.split(node["expression"])
            return no, yes
        yes, no = self.split(node["leftOperand"])
        self.state = yes if node.kind == "CONDITIONAL_AND" else no
        second_yes, second_no = self.split(node["rightOperand"])
        if node.kind == "CONDITIONAL_AND":
            return second_yes, merge(no, second_no)
        return merge(yes, second_yes), second_no

    def _truth(self, yes: State, no: State) -> Term:
        self.state = merge(yes, no)
        return yes.guard

    def all_rounds(self, loop: Node, labels: tuple[str, ...]) -> None:
        if source := loop.get("expression"):
            self.dereference(self.value(source), source)
        self.any_round(loop, labels)

    def any_round(self, loop: Node, labels: tuple[str, ...]) -> None:
        self.forget(loop.get("condition"), loop["statement"], *loop.all("update"))
        self.one_round(loop, labels, partial(self.next_item, loop))
        self.leave()

    def next_item(self, loop: Node, more: Term | None = None, item: Term | None = None) -> None:
        """Of a for-each. `more` says whether there is another item, and `item` which, if those are known."""
        more = self.fresh("boolean") if more is None else more
        source, variable = loop["expression"], loop["variable"].symbol
        self.state, done = self.state.when(more), self.state.when(~more)
        self.state.variables[variable] = (
            self.fresh(variable.type)
            if item is None
            else self.convert(item, source.type.removesuffix("[]"), variable.type, source)
        )
        self._reach_both(loop, self.state, done)
        self.add_jump(Jump("break", "", done))

    def no_case_matches(self) -> None:
        self.leave()

    def other_statement(self, node: Node) -> None:
        match node.kind:
            case "TRY":
                self._try(node)
            case "THROW":
                self.value(node["expression"])
                self.leave()
            case "SYNCHRONIZED":
                self.value(node["expression"])
                self.execute(node["block"])
            case "ASSERT":
                self._assert(node)
            case _ if node.kind not in CLASSES:
                raise Unsupported("holds code that the solver cannot read")

    def _assert(self, node: Node) -> None:
        enabled = self.fresh("boolean")
        skipped, self.state = self.state.when(~enabled), self.state.when(enabled)
        holds, self.state = self.split(node["condition"])
        if detail := node.get("detail"):
            self.value(detail)
        self.state = merge(skipped, holds)

    def _try(self, node: Node) -> None:
        """Anything in a try may throw anything, at any point."""
        since, start, attempt = len(self.jumps), self.state, [*node.all("resources"), node["block"]]
        ends, rest = [], start
        for clause in node.all("catches"):
            caught = self.fresh("boolean")
            self.state, rest = rest.when(caught), rest.when(~caught)
            self.forget(*attempt)
            self.reach(clause.decision.branches[0].key if clause.decision else None, self.state, clause)
            self.state.variables[clause["parameter"].symbol] = self.some_object()
            self.execute(clause["block"])
            ends.append(self.state)
        self.state = rest.copy()
        for part in attempt:
            self.value(part) if part.type else self.execute(part)
        if node.all("resources"):  # they are closed
            self.call_unknown_code()
        self.state = merge(self.state, *ends)
        if final := node.get("finallyBlock"):
            self._finally(final, since, start, [*attempt, *node.all("catches")])

    def _finally(self, block: Node, since: int, start: State, guarded: list[Node]) -> None:
        jumps, normal, thrown = self.jumps[since:], self.state, self.fresh("boolean")
        del self.jumps[since:]
        self.state = start.when(thrown)
        self.forget(*guarded)
        self.execute(block)
        for jump in jumps:
            self.state = jump.state.when(~thrown)
            self.execute(block)
            self.add_jump(replace(jump, state=self.state))
        self.state = normal.when(~thrown)
        self.execute(block)
