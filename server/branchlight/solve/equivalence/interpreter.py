"""One revision of a method as a formula: the calls that are followed, exceptions and loops."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from branchlight.candidate.arithmetic import SORTS
from branchlight.candidate.types import OBJECT, UNBOXED, simple_name
from branchlight.solve.equivalence.decider import Decider
from branchlight.solve.equivalence.effects import Effects
from branchlight.solve.equivalence.loops import Loops, Values
from branchlight.solve.equivalence.unknowns import THIS, WORLD, function, variable
from branchlight.solve.revisions.members import Member, fingerprint, key_of
from branchlight.solve.symbolic.formula.state import (
    NULL,
    JumpKind,
    Name,
    State,
    default,
    is_instance,
    merge,
    not_null,
    select,
    sort_of,
)
from branchlight.solve.symbolic.formula.statements import SWITCH_SORTS
from branchlight.solve.symbolic.terms import Term, any_of, integer
from branchlight.solve.symbolic.tree import CLASSES, LOOPS, Labels, Node, Symbol, Unsupported

_MOST_ROUNDS, _MOST_UNCOUNTED_ROUNDS = 64, 16
"""To unroll, counting only those in which the loop may end: with a known counter, and without one."""
_DEEPEST_CALL = 6
_DEEPEST_RECURSION = 12

_Exit = tuple[JumpKind, str, str]
"""A kind of jump, its label, and the sort of its value."""


@dataclass(frozen=True)
class Strategy:
    is_thorough: bool
    """Unchanged callees are followed too, reads see earlier writes, and a loop is first tested apart."""
    unrolls: bool
    """Loops that are sure to end soon are followed round by round, and so is recursion."""


@dataclass
class Attempt:
    """What the formulas of two revisions share."""

    strategy: Strategy
    edited: Container[str]
    """The keys of the methods that have changed."""
    decider: Decider
    loops: Loops
    followed: set[str] = field(default_factory=set)
    unfollowed: set[str] = field(default_factory=set)
    """What is called or named as an unknown function."""


class Interpreter(Effects):
    def __init__(self, method: Member, attempt: Attempt) -> None:
        super().__init__(method, attempt.strategy.is_thorough)
        self._attempt, self._strategy = attempt, attempt.strategy
        self._stack = [method]

    def outcome(self) -> list[Term]:
        """Whether the method runs on, what it throws, what it returns, and the world that it leaves."""
        method = self.method
        given: list[Term] = [
            variable(str(at), sort_of(each)) for at, each in enumerate(method.symbol.parameters)
        ]
        result = self._enter(method, None if method.is_static else not_null(variable(THIS, "int")), given)
        if any(jump.kind not in ("throw", "endless") for jump in self.jumps):
            raise Unsupported("has a jump that the prover does not follow")
        ends = [(jump.state, jump.value, default(method.symbol.type)) for jump in self.jumps]
        ends.append((self.state, NULL, result))
        return [
            any_of(jump.state.guard for jump in self.jumps if jump.kind == "endless"),
            select([(state, thrown) for state, thrown, _ in ends]),
            select([(state, value) for state, _, value in ends]),
            select([(state, state.variables[WORLD]) for state, _, _ in ends]),
        ]

    def inlined(self, callee: Symbol, receiver: Term | None, arguments: list[Term]) -> Term | None:
        key = key_of(callee)
        member = self.method.file.members.get(key)
        if not (
            member
            and member.has_body
            and member.has_fixed_target
            and member.owner is self.method.owner
            and not (member.is_constructor or member.annotations or "synchronized" in callee.modifiers)
            and self._stack.count(member) <= (_DEEPEST_RECURSION if self._strategy.unrolls else 0)
            and len({*self._stack, member}) <= _DEEPEST_CALL
            and (self._strategy.is_thorough or key in self._attempt.edited)
        ):
            self._attempt.unfollowed.add(key)
            return None
        self._attempt.followed.add(key)
        if member in self._stack and self._attempt.decider.refutes(self.state.guard):
            self.leave()
        caller = self.method
        self._stack.append(member)
        self.method = member
        result = self._enter(member, receiver, arguments)
        self.method = caller
        self._stack.pop()
        return result

    def _enter(self, method: Member, receiver: Term | None, arguments: list[Term]) -> Term:
        return self.follow_call(method.node, arguments, {} if receiver is None else {THIS: receiver})

    def execute(self, node: Node, labels: tuple[str, ...] = ()) -> None:
        if self.state.is_dead:
            return
        if node.kind == "SWITCH" and not _is_plain_switch(node):
            self._unknown_statement(node)
        else:
            super().execute(node, labels)

    def switch_value(self, node: Node) -> Term:
        return super().switch_value(node) if _is_plain_switch(node) else self.unknown_value(node)

    def other_statement(self, node: Node) -> None:
        if node.kind in CLASSES:
            raise Unsupported("declares a class")
        if node.kind == "THROW":
            thrown = self.converted(node["expression"], node["expression"].type)
            self.dereference(thrown, node)
            self.jump("throw", "", thrown)
        elif node.kind == "TRY" and not (node.all("resources") or node.get("finallyBlock")):
            self._try(node)
        else:
            self._unknown_statement(node)

    def _try(self, node: Node) -> None:
        since = len(self.jumps)
        self.execute(node["block"])
        ends = [self.state]
        if thrown := self.take_jumps(since, "throw", ""):
            exception = select([(jump.state, jump.value) for jump in thrown])
            rest = merge(*(jump.state for jump in thrown))
            for clause in node.all("catches"):
                caught = any_of(is_instance(exception, type_) for type_ in clause.caught_types())
                self.state, rest = rest.when(caught), rest.when(~caught)
                self.state.variables[clause["parameter"].symbol] = exception
                self.execute(clause["block"])
                ends.append(self.state)
            self.state = rest
            self.jump("throw", "", exception)
        self.state = merge(*ends)

    def all_rounds(self, loop: Node, labels: tuple[str, ...]) -> None:
        hidden = self._start_iterating(loop) if loop.kind == "ENHANCED_FOR_LOOP" else []
        next_item = partial(self._next_item, loop, hidden)

        def go_round() -> None:
            self.one_round(loop, labels, next_item)
            if hidden[1:]:
                self.state.variables[hidden[0]] = self.load(hidden[0]) + 1

        if not (self._strategy.unrolls and self._unrolled(go_round)):
            if self._strategy.is_thorough and loop.kind != "DO_WHILE_LOOP":
                self._test_first(loop, next_item)
            repeated = [*filter(None, map(loop.get, ("condition", "statement"))), *loop.all("update")]
            assigned = {symbol for each in repeated for symbol in each.assigned()}
            self._last_round(go_round, {*assigned, *hidden[:-1]})

    def _start_iterating(self, node: Node) -> list[Name]:
        """The variables that the source does not show: an index and its array, or an iterator."""
        source = node["expression"]
        value = self.converted(source, source.type)
        if source.type.endswith("[]"):
            hidden = {f"index {node.start}": integer(0), f"array {node.start}": value}
        else:
            self.dereference(value, source)
            iterator = self.effect("a call of iterator()Ljava/util/Iterator; False", OBJECT.name, value)
            hidden = {f"iterator {node.start}": iterator}
        self.state.variables.update(hidden.items())
        return list(hidden)

    def _next_item(self, node: Node, hidden: list[Name]) -> None:
        item, values = node["variable"].symbol, [self.load(name) for name in hidden]
        if values[1:]:
            index, array = values
            type_ = node["expression"].type.removesuffix("[]")
            self.dereference(array, node)
            self.jump("break", condition=~(index < self.array_length(array)))
            self.check_index(array, index, node)
            value = self.convert(self.read_item(type_, array, index), type_, item.type, node)
        else:
            self.dereference(values[0], node)
            self.jump("break", condition=~self.effect("a call of hasNext()Z False", "boolean", values[0]))
            value = self.effect("a call of next()Ljava/lang/Object; False", OBJECT.name, values[0])
            if item.type in SORTS:
                # Which box it is cast to is not in the tree, but it is the same while the same are named.
                boxes = [name for name in UNBOXED if simple_name(name) in self.method.tokens]
                value = self.computation(f"unboxing one of {boxes} to {item.type}", item.type, value)
            elif item.type != OBJECT.name:
                self.check_cast(value, item.type)
        self.state.variables[item] = value

    def _mark(self) -> Callable[[], None]:
        """The function undoes all that was run since."""
        before, since, forget = self.state.copy(), len(self.jumps), self._attempt.loops.mark()

        def undo() -> None:
            self.state, self.jumps[since:] = before, []
            forget()

        return undo

    def _test_first(self, loop: Node, next_item: Callable[[], None]) -> None:
        """Shows that a loop which is not entered changes nothing. The first round repeats the test."""
        before, undo = self.state.copy(), self._mark()
        self.test_loop(loop, next_item)
        if any(self.state.variables[name] is not value for name, value in before.variables.items()):
            undo()

    def _unrolled(self, go_round: Callable[[], None]) -> bool:
        """Whether every run has left the loop after a few rounds. If not, nothing has changed."""
        undo, rounds, most = self._mark(), 0, _MOST_ROUNDS
        while rounds < most:
            since = len(self.jumps)
            counters = {name: value.value for name, value in self.state.variables.items() if value.fixed}
            go_round()
            now = self.state.variables
            counts = any(now[name].fixed and now[name].value != value for name, value in counters.items())
            most = most if counts else _MOST_UNCOUNTED_ROUNDS
            uncertain = len(self.jumps) > since or not counts
            rounds += uncertain
            asks = uncertain and rounds.bit_count() == 1
            if self.state.is_dead or (asks and self._attempt.decider.refutes(self.state.guard)):
                self.leave()
                return True
        undo()
        return False

    def _last_round(self, go_round: Callable[[], None], assigned: set[Name]) -> None:
        before, since = self.state.copy(), len(self.jumps)

        def run(start: Values) -> tuple[Term, Values]:
            variables = {name: start.get(name, value) for name, value in before.variables.items()}
            self.state = State(before.guard, variables)
            del self.jumps[since:]
            go_round()
            return self.state.guard, dict(self.state.variables)

        if not before.is_dead:
            changing = [name for name in before.variables if name in assigned]
            self._attempt.loops.run(before.guard, before.variables, changing, run)
            self.jump("endless")

    def _apply(self, name: str, used: Sequence[Name], assigned: set[Name], exits: Sequence[_Exit]) -> None:
        """Runs an unknown function, which changes some of the variables and may take one of the exits."""
        operands = [self.load(each) for each in used]
        given = [self.world, *operands]
        self.change_world(name, *operands)
        for at, each in enumerate(used):
            if each in assigned:
                self.state.variables[each] = function(
                    f"variable {at} after {name}", operands[at].sort, *given
                )
        way = function(f"exit of {name}", "int", *given)
        for at, (kind, label, sort) in enumerate(exits):
            value = function(f"value {at} of {name}", sort, *given)
            self.jump(kind, label, not_null(value) if kind == "throw" else value, way.eq(at))

    def _unknown_statement(self, node: Node) -> None:
        type_ = self.method.symbol.type
        exits = {("throw", "", "int"), *_exits(node, sort_of(type_))}
        name = f"statement {fingerprint(node)} {type_ if any(each[0] == 'return' for each in exits) else ''}"
        self._attempt.unfollowed.update(key_of(each.symbol) for each in node.walk())
        self._apply(name, self._free_variables([node]), set(node.assigned()), sorted(exits))

    def unknown_value(self, node: Node) -> Term:
        used = self._free_variables([node])
        if set(used) & set(node.assigned()):
            raise Unsupported("assigns a variable within code that the prover does not follow")
        self._attempt.unfollowed.update(key_of(each.symbol) for each in node.walk())
        return self.effect(f"expression {fingerprint(node)}", node.type, *map(self.load, used))

    def _free_variables(self, code: Sequence[Node]) -> list[Name]:
        """In the order of their first mention."""
        nodes = [node for root in code for node in root.walk()]
        declared = {node.symbol for node in nodes if node.kind == "VARIABLE"}
        names: dict[Name, None] = {}
        for node in nodes:
            symbol = node.symbol
            if symbol.local and symbol not in declared:
                names[symbol] = None
            elif _may_use_this(node) and THIS in self.state.variables:
                names[THIS] = None
        return list(names)


def _may_use_this(node: Node) -> bool:
    symbol = node.symbol
    if symbol.kind == "CONSTRUCTOR":
        return "$" in symbol.owner
    unqualified = node.kind == "IDENTIFIER" and symbol.kind in ("FIELD", "METHOD") and not symbol.static
    return unqualified or symbol.name in ("this", "super")


def _is_plain_switch(node: Node) -> bool:
    labels = [Labels.of(case) for case in node.all("cases")]
    guarded = any(case.get("guard") for case in node.all("cases"))
    sort = UNBOXED.get(node["expression"].type, node["expression"].type)
    wide = sort in SORTS and sort not in SWITCH_SORTS
    return not (guarded or wide) and all(
        not (each.patterns or each.null) and (each.constants or each.default) for each in labels
    )


def _exits(node: Node, returned: str) -> Iterator[_Exit]:
    """The jumps that lead out of a statement, other than exceptions."""
    if node.kind in (*CLASSES, "LAMBDA_EXPRESSION", "SWITCH_EXPRESSION"):
        return
    if node.kind == "YIELD":
        raise Unsupported("yields from within code that the prover does not follow")
    if node.kind == "RETURN":
        yield "return", "", returned
    elif node.kind in ("BREAK", "CONTINUE"):
        yield "break" if node.kind == "BREAK" else "continue", node.label, "int"
    for kind, label, sort in (each for child in node.children for each in _exits(child, returned)):
        if label:
            arrived = node.kind == "LABELED_STATEMENT" and label == node.label
        else:
            arrived = (node.kind in LOOPS and kind != "return") or (node.kind == "SWITCH" and kind == "break")
        if not arrived:
            yield kind, label, sort
