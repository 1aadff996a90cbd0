"""The calls that a test can make, and the goals that each can lead to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from branchlight.candidate.nodes import Call, Candidate, Prepared
from branchlight.solve.symbolic.inputs import Template
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.tree import Declaration, Node, Symbol

_MOST_MUTATORS = 4


@dataclass(frozen=True)
class Entry:
    goals: frozenset[str]
    """Its own, and those of the methods it calls that a test cannot call itself."""
    templates: list[Template]
    """The plain call first, then calls on a receiver whose fields have been set."""


def goals_within(root: Node) -> Iterator[str]:
    for node in root.walk():
        if node.body:
            yield node.body.key
        if node.decision:
            yield from (branch.key for branch in node.decision.branches)


class Entries:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._methods = [
            (declaration, method)
            for declaration in program.unit.classes.values()
            for method in declaration.node.all("members")
            if method.kind == "METHOD" and method.get("body")
        ]
        self._by_name: dict[str, list[tuple[Declaration, Node]]] = {}
        for declaration, method in self._methods:
            self._by_name.setdefault(method.symbol.name, []).append((declaration, method))
        self._acts: dict[Node, Call | None] = {}
        self._assignments: dict[Node, set[Symbol]] = {}
        self._uses: dict[Node, list[Symbol]] = {}
        self._goals: dict[Node, frozenset[str]] = {}

    def leading_to(self, goals: set[str]) -> list[Entry]:
        entries = []
        for declaration, method in self._methods if goals else ():
            if not (act := self._act(method)):
                continue
            if method not in self._goals:
                hidden = self._reach(declaration, method, hidden_only=True)
                self._goals[method] = frozenset(goal for code in hidden for goal in goals_within(code))
            if (own := self._goals[method]) & goals:
                acts = [act, *self._prepared(declaration, method, act)]
                entries.append(Entry(own, [Template(Candidate(call), open=True) for call in acts]))
        return entries

    def alone(self, key: str) -> Symbol | None:
        """The method, if all its branches that a call of it takes are that call's own.

        That is not so when a lambda in it decides something, or when it may call itself.
        """
        for declaration, method in self._methods:
            if method.body and method.body.key == key:
                lambdas = [node for node in method.walk() if node.kind == "LAMBDA_EXPRESSION"]
                recurs = any(
                    node is not code
                    and node.symbol.name == method.symbol.name
                    and _may_run(node.symbol, method.symbol)
                    for code in self._reach(declaration, method, hidden_only=False)
                    for node in code.walk()
                )
                return None if recurs or any(any(goals_within(n)) for n in lambdas) else method.symbol
        return None

    def _act(self, method: Node) -> Call | None:
        if method not in self._acts:
            symbol = method.symbol
            hidden = "private" in symbol.modifiers
            self._acts[method] = (
                None if hidden else self.program.host.act(symbol.owner, symbol.name, symbol.descriptor)
            )
        return self._acts[method]

    def _used_by(self, code: Node) -> list[Symbol]:
        if code not in self._uses:
            self._uses[code] = list(dict.fromkeys(node.symbol for node in code.walk() if node.symbol.owner))
        return self._uses[code]

    def _assigned(self, method: Node) -> set[Symbol]:
        if method not in self._assignments:
            self._assignments[method] = set(method.assigned())
        return self._assignments[method]

    def _reach(self, declaration: Declaration, method: Node, *, hidden_only: bool) -> list[Node]:
        """The code of this file that the method can run."""
        reached: dict[Node, None] = {}
        pending = [(declaration, method)]
        while pending:
            declaration, code = pending.pop()
            if code in reached:
                continue
            reached[code] = None
            if code.symbol.name == "<init>":
                pending += [(declaration, m) for m in declaration.node.all("members") if _initialises(m)]
            for symbol in self._used_by(code):
                pending += [
                    (owner, callee)
                    for owner, callee in self._by_name.get(symbol.name, ())
                    if _may_run(symbol, callee.symbol) and not (hidden_only and self._act(callee))
                ]
        return list(reached)

    def _prepared(self, declaration: Declaration, method: Node, act: Call) -> Iterator[Call]:
        if not act.receiver or act.member.kind == "constructor":
            return
        read = [
            symbol
            for code in self._reach(declaration, method, hidden_only=False)
            for symbol in self._used_by(code)
            if symbol.kind == "FIELD" and not symbol.static and symbol.owner == declaration.name
        ]
        mutators = [
            other.symbol
            for owner, other in self._methods
            if owner is declaration and other.symbol.name != "<init>" and self._assigned(other) & set(read)
        ]
        found = (
            self.program.host.step(declaration.name, symbol.name, symbol.descriptor)
            for symbol in dict.fromkeys([*mutators, *read])
            if "private" not in symbol.modifiers and not symbol.static
        )
        steps = sorted((step for step in found if step), key=lambda step: not step.arguments)
        setters = tuple(
            step for step in steps if step.member.kind == "field" or step.member.name.startswith("set")
        )
        others = [(step,) for step in steps if step not in setters][:_MOST_MUTATORS]
        for chosen in [setters, *others] if setters else others:
            yield replace(act, receiver=Prepared(act.receiver, chosen))


def _initialises(member: Node) -> bool:
    return (member.kind == "BLOCK" and not member.value) or (
        member.kind == "VARIABLE" and not member.symbol.static
    )


def _may_run(called: Symbol, declared: Symbol) -> bool:
    virtual = called.kind == "METHOD" and not called.static and "private" not in called.modifiers
    overrides = (
        virtual and called.owner != declared.owner and len(called.parameters) == len(declared.parameters)
    )
    return called is declared or overrides
