"""Runs Java's statements on concrete inputs, keeping every value as a term over those inputs."""

from __future__ import annotations

from collections.abc import Iterator

from branchlight.candidate.types import descriptor_of
from branchlight.solve.symbolic.calls import Returned
from branchlight.solve.symbolic.expressions import Expressions
from branchlight.solve.symbolic.models import objects
from branchlight.solve.symbolic.terms import Term, any_of, integer
from branchlight.solve.symbolic.trace import Thrown
from branchlight.solve.symbolic.tree import CLASSES, LOOPS, Labels, Node, Symbol, unmatched_branch
from branchlight.solve.symbolic.values import NULL, Array, Box, Datum, EnumRef, NullRef, Ref


class _Break(Exception):
    def __init__(self, label: str) -> None:
        self.label = label


class _Continue(Exception):
    def __init__(self, label: str) -> None:
        self.label = label


class _Yield(Exception):
    def __init__(self, value: Datum) -> None:
        self.value = value


def _method(owner: str, name: str, type_: str) -> Symbol:
    known = {"name": name, "owner": owner, "type": type_, "descriptor": f"(){descriptor_of(type_)}"}
    return Symbol({"kind": "METHOD", "modifiers": (), **known})


_ITERATOR = _method("java.lang.Iterable", "iterator", "java.util.Iterator")
_HAS_NEXT = _method("java.util.Iterator", "hasNext", "boolean")
_NEXT = _method("java.util.Iterator", "next", "java.lang.Object")


class Interpreter(Expressions):
    def execute(self, node: Node) -> None:
        if node.kind in LOOPS:
            self._loop(node, ())
        elif node.kind not in CLASSES and node.kind != "EMPTY_STATEMENT":
            self.perform(node)

    def _block(self, node: Node) -> None:
        for statement in node.all("statements"):
            self.execute(statement)

    def _expression_statement(self, node: Node) -> None:
        self.evaluate(node["expression"])

    def _variable(self, node: Node) -> None:
        if value := node.get("initializer"):
            self.frame.locals[node.symbol] = self.convert(self.evaluate(value), node.symbol.type)

    def _if(self, node: Node) -> None:
        if chosen := node.get("thenStatement" if self.test(node["condition"]) else "elseStatement"):
            self.execute(chosen)

    def _assert(self, node: Node) -> None:
        if not self.test(node["condition"]):  # tests run with -ea
            self.throw("AssertionError")

    def _synchronized(self, node: Node) -> None:
        self.present(self.evaluate(node["expression"]))
        self.execute(node["block"])

    def _return(self, node: Node) -> None:
        value = self.evaluate(node["expression"]) if node.get("expression") else NULL
        self.node = node
        raise Returned(self.convert(value, self.frame.returns) if self.frame.returns else value)

    def _throw(self, node: Node) -> None:
        before, self.in_exception_arguments = (
            self.in_exception_arguments,
            node["expression"].bare.kind == "NEW_CLASS",
        )
        try:
            exception = self.evaluate(node["expression"])
        finally:
            self.in_exception_arguments = before
        raise Thrown(self.present(exception))

    def _break(self, node: Node) -> None:
        raise _Break(node.label)

    def _continue(self, node: Node) -> None:
        raise _Continue(node.label)

    def _yield(self, node: Node) -> None:
        raise _Yield(self.evaluate(node["value"]))

    def _labeled_statement(self, node: Node) -> None:
        labels = []
        while node.kind == "LABELED_STATEMENT":
            labels.append(node.label)
            node = node["statement"]
        try:
            self._loop(node, tuple(labels)) if node.kind in LOOPS else self.execute(node)
        except _Break as jump:
            if jump.label not in labels:
                raise

    def _loop(self, node: Node, labels: tuple[str, ...]) -> None:
        for _ in self._items(node) if node.kind == "ENHANCED_FOR_LOOP" else self._rounds(node):
            self.tick()
            try:
                self.execute(node["statement"])
            except _Break as jump:
                if jump.label:
                    raise
                return
            except _Continue as jump:
                if jump.label and jump.label not in labels:
                    raise

    def _rounds(self, node: Node) -> Iterator[None]:
        """Yields before each run of the loop's body."""
        for statement in node.all("initializer"):
            self.execute(statement)
        if node.kind == "DO_WHILE_LOOP":
            yield
        condition = node.get("condition")
        while not condition or self.test(condition):
            yield
            for statement in node.all("update"):
                self.execute(statement)

    def _items(self, node: Node) -> Iterator[None]:
        value, variable = self.evaluate(node["expression"]), node["variable"].symbol
        self.node = node
        source = self.present(value)
        if not isinstance(source, Array):
            source = self.present(self.call(_ITERATOR, source, [], _ITERATOR.type))
        index = 0
        while True:
            if isinstance(source, Array):
                more = integer(index) < source.length
            else:
                more = self.primitive(self.call(_HAS_NEXT, source, [], "boolean"))
            if not self.branch(node, more):
                return
            item = (
                source.items[index]
                if isinstance(source, Array)
                else self.call(_NEXT, source, [], variable.type)
            )
            self.frame.locals[variable] = self.convert(item, variable.type)
            index += 1
            yield

    def _switch(self, node: Node) -> None:
        try:
            self._run_cases(node)
        except _Break as jump:
            if jump.label:
                raise

    def _switch_expression(self, node: Node) -> Datum:
        try:
            self._run_cases(node)
        except _Yield as result:
            return self.convert(result.value, node.type)
        return self.throw("IncompatibleClassChangeError")

    def _run_cases(self, node: Node) -> None:
        cases = node.all("cases")
        chosen = self._select(node, self.evaluate(node["expression"]))
        if not chosen:
            self.hit(unmatched_branch(node))
            return
        self.hit(None if chosen.get("guard") else chosen.branch)
        if not (body := chosen.get("body")):
            for case in cases[cases.index(chosen) :]:
                self._block(case)
        elif body.type:
            raise _Yield(self.evaluate(body))
        else:
            self.execute(body)

    def _select(self, node: Node, value: Datum) -> Node | None:
        cases = [(case, Labels.of(case)) for case in node.all("cases")]
        self.node = node
        for case, labels in cases:
            if labels.null and isinstance(value, Ref) and self.decide(value.null, case, (case.branch, None)):
                return case
        if isinstance(value, NullRef):
            self.present(value)
        fallback = next((case for case, labels in cases if labels.default), None)
        otherwise = fallback.branch if fallback else unmatched_branch(node)
        tests = {case: any_of([self._is_label(value, n) for n in labels.constants]) for case, labels in cases}
        if not any(labels.patterns for _, labels in cases):
            return self.select_constant(node, tests, otherwise) or fallback
        for case, labels in cases:
            self.node = node
            if self.decide(tests[case], case, (case.branch, None)):
                return case
            matched = any(self.matches(pattern, value) for pattern in labels.patterns)
            self.hit(case.branch if matched and case.get("guard") else None)  # whatever its guard then says
            if matched and (not case.get("guard") or self.test(case["guard"])):
                return case
        return fallback

    def select_constant(self, node: Node, tests: dict[Node, Term], otherwise: str | None) -> Node | None:
        """Rules out each other arm before it settles on one, so that any of them is one flip away."""
        self.node = node
        chosen = next((case for case, test in tests.items() if test.value), None)
        for case, test in tests.items():
            if case is not chosen:
                self.decide(test, case, (case.branch, None))
        if chosen:
            self.decide(tests[chosen], chosen, (None, otherwise))
        return chosen

    def _is_label(self, value: Datum, label: Node) -> Term:
        wanted = self.evaluate(label)
        if isinstance(value, Term | Box):
            return self.primitive(value).to("int").eq(self.primitive(wanted).to("int"))
        if isinstance(wanted, EnumRef):
            return objects.identical(value, wanted)
        return objects.equal(self, value, wanted)

    def _try(self, node: Node) -> None:
        final = node.get("finallyBlock")
        try:
            try:
                self._with_resources(node, node.all("resources"))
            except Thrown as thrown:
                self._catch(node, thrown)
        except (Thrown, Returned, _Break, _Continue, _Yield):
            if final:
                self.execute(final)
            raise
        if final:
            self.execute(final)

    def _with_resources(self, node: Node, resources: list[Node]) -> None:
        if not resources:
            self.execute(node["block"])
            return
        first = resources[0]
        if first.kind == "VARIABLE":
            self.execute(first)
        resource = self.frame.locals[first.symbol] if first.kind == "VARIABLE" else self.evaluate(first)
        assert isinstance(resource, Ref)
        try:
            self._with_resources(node, resources[1:])
        except (Thrown, Returned, _Break, _Continue, _Yield):
            self.send(resource, "close", ())
            raise
        self.send(resource, "close", ())

    def _catch(self, node: Node, thrown: Thrown) -> None:
        for clause in node.all("catches"):
            if any(
                self.program.is_subtype(thrown.exception.class_, type_) for type_ in clause.caught_types()
            ):
                self.hit(clause.decision.branches[0].key if clause.decision else None)
                self.frame.locals[clause["parameter"].symbol] = thrown.exception
                self.execute(clause["block"])
                return
        raise thrown
