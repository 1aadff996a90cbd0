"""Statements, and calls that are followed into their callee."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import ClassVar

from branchlight.candidate.arithmetic import SORTS
from branchlight.candidate.types import STRING, UNBOXED
from branchlight.solve.symbolic.formula.expressions import Expressions
from branchlight.solve.symbolic.formula.state import NULL, Jump, Name, State, default, merge, unboxed
from branchlight.solve.symbolic.terms import FALSE, Term, any_of
from branchlight.solve.symbolic.tree import LOOPS, Labels, Node, Symbol, Unsupported, unmatched_branch

SWITCH_SORTS = ("byte", "short", "char", "int")


class Statements(Expressions):
    global_variables: ClassVar[tuple[Name, ...]] = ()
    """Those that a callee shares with its caller."""

    def __init__(self) -> None:
        super().__init__()
        self._returned = [""]
        """The result type of each call being followed. Empty where the result is of no interest."""
        self._yielded: list[str] = []

    @abstractmethod
    def all_rounds(self, loop: Node, labels: tuple[str, ...]) -> None:
        """Leaves no run in the loop. Those that go on after it have made a `break` jump."""

    @abstractmethod
    def is_constant(self, reference: Term, enum_constant: Symbol) -> Term: ...

    @abstractmethod
    def equal_strings(self, one: Term, other: Term) -> Term: ...

    @abstractmethod
    def no_case_matches(self) -> None:
        """A switch expression then throws."""

    @abstractmethod
    def other_statement(self, node: Node) -> None:
        """`throw`, `try`, `synchronized`, `assert`, a class, or syntax that is newer than this code."""

    def reach(self, _goal: str | None, _state: State, _site: Node) -> None:
        """Tells a prover which runs take a branch."""

    def execute(self, node: Node, labels: tuple[str, ...] = ()) -> None:
        self.count_node()
        since = len(self.jumps)
        match node.kind:
            case "BLOCK" | "CASE" | "EMPTY_STATEMENT":
                self._execute_all(node.all("statements"))
            case "EXPRESSION_STATEMENT":
                self.value(node["expression"])
            case "VARIABLE":
                given, type_ = node.get("initializer"), node.symbol.type
                value = (
                    self.fact(self.converted(given, type_), "assignment", node) if given else default(type_)
                )
                self.state.variables[node.symbol] = value
            case "IF":
                self.state, no = self.split(node["condition"])
                self.execute(node["thenStatement"])
                yes, self.state = self.state, no
                if otherwise := node.get("elseStatement"):
                    self.execute(otherwise)
                self.state = merge(yes, self.state)
            case "RETURN":
                given = node.get("expression")
                self.jump(
                    "return", "", self.converted(given, self._returned[-1] or given.type) if given else NULL
                )
            case "YIELD":
                self.jump("yield", "", self.converted(node["value"], self._yielded[-1]))
            case "BREAK" | "CONTINUE":
                self.jump("break" if node.kind == "BREAK" else "continue", node.label)
            case "LABELED_STATEMENT":
                self.execute(node["statement"], (*labels, node.label))
                self.join(since, "break", node.label)
            case "SWITCH":
                self._switch(node)
            case kind if kind in LOOPS:
                self._execute_all(node.all("initializer"))
                self.all_rounds(node, labels)
                self.join(since, "break", "")
            case _:
                self.other_statement(node)

    def follow_call(self, method: Node, arguments: list[Term], hidden: dict[Name, Term]) -> Term:
        """Runs the method's body. `hidden` are the variables that it has besides its parameters."""
        own, since = self.state.variables, len(self.jumps)
        parameters = zip((each.symbol for each in method.all("parameters")), arguments, strict=True)
        self.state = State(self.state.guard, {**self._globals(self.state), **hidden})
        self.state.variables.update(parameters)
        self._returned.append(method.symbol.type)
        self.execute(method["body"])
        result = self.join_with_value(since, "return", self._returned.pop())
        for state in (self.state, *(jump.state for jump in self.jumps[since:])):
            state.variables = own | self._globals(state)
        return result

    def one_round(self, loop: Node, labels: tuple[str, ...], next_item: Callable[[], None]) -> None:
        since = len(self.jumps)
        if loop.kind != "DO_WHILE_LOOP":
            self.test_loop(loop, next_item)
        self.execute(loop["statement"])
        self.join(since, "continue", "", *labels)
        self._execute_all(loop.all("update"))
        if loop.kind == "DO_WHILE_LOOP":
            self.test_loop(loop, next_item)

    def test_loop(self, loop: Node, next_item: Callable[[], None]) -> None:
        """The runs in which the loop is over leave it. For a for-each, `next_item` sees to that."""
        if loop.kind == "ENHANCED_FOR_LOOP":
            next_item()
        elif condition := loop.get("condition"):
            self.state, done = self.split(condition)
            self.add_jump(Jump("break", "", done))

    def switch_value(self, node: Node) -> Term:
        since = len(self.jumps)
        self._yielded.append(node.type)
        self._switch(node)
        self.no_case_matches()
        return self.join_with_value(since, "yield", self._yielded.pop())

    def selector(self, node: Node) -> Term:
        return self.converted(node, node.type)

    def _globals(self, state: State) -> dict[Name, Term]:
        return {name: state.variables[name] for name in self.global_variables}

    def _execute_all(self, statements: Iterable[Node]) -> None:
        for statement in statements:
            self.execute(statement)

    def _switch(self, node: Node) -> None:
        since, entries = len(self.jumps), self._entries(node)
        self.reach(unmatched_branch(node), unmatched := self.leave(), node)
        for case, entry in entries.items():
            self.reach(None if case.get("guard") else case.branch, entry, node)
            self.state = merge(entry, self.state)
            body = case.get("body")
            if body and body.type and node.kind == "SWITCH_EXPRESSION":
                self.jump("yield", "", self.converted(body, node.type))
            else:
                self.execute(body or case)
            if body:
                self.jump("break")
        self.state = merge(self.state, unmatched)
        self.join(since, "break", "")

    def _entries(self, switch: Node) -> dict[Node, State]:
        """The runs that jump to each case. Those that match none stay in the flow."""
        selector = switch["expression"].bare
        value, cases = self.selector(selector), {case: Labels.of(case) for case in switch.all("cases")}
        entries = {case: self.state.when(FALSE) for case in cases}
        if accepting := next((case for case, labels in cases.items() if labels.null), None):
            null = self.fact(value.eq(0), "case", accepting)
            entries[accepting], self.state = self.state.when(null), self.state.when(~null)
        elif selector.type not in SORTS:
            self.dereference(value, selector)
        for case, labels in cases.items():
            if any(pattern.kind == "GUARDED_PATTERN" for pattern in labels.patterns):
                raise Unsupported("has a guard in a preview syntax")
            tests = [self._is_label(value, selector.type, label) for label in labels.constants]
            tests += [self.matches(pattern, value, selector) for pattern in labels.patterns]
            matched = self.fact(any_of(tests), "case", case) if tests else FALSE
            self.state, rest = self.state.when(matched), self.state.when(~matched)
            if guard := case.get("guard"):
                self.reach(case.branch, self.state, switch)  # an arm is taken once it matches, guard or not
                self.state, refused = self.split(guard)
                rest = merge(rest, refused)
            entries[case], self.state = merge(self.state, entries[case]), rest
        for case, labels in cases.items():
            if labels.default:
                entries[case] = merge(self.leave(), entries[case])
        return entries

    def _is_label(self, value: Term, type_: str, label: Node) -> Term:
        if label.symbol.kind == "ENUM_CONSTANT":
            return self.is_constant(value, label.symbol)
        if type_ == STRING.name:
            return self.equal_strings(value, self.value(label))
        if (sort := UNBOXED.get(type_, type_)) not in SWITCH_SORTS:
            raise Unsupported("switches on an unexpected type")
        return (value if sort == type_ else unboxed(value, sort)).to("int").eq(self.value(label).to("int"))
