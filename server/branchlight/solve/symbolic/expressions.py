"""The part of the interpreter that evaluates expressions."""

from __future__ import annotations

import functools
from collections.abc import Callable

from branchlight.candidate.arithmetic import SORTS
from branchlight.candidate.types import STRING, UNBOXED, simple_name
from branchlight.solve.symbolic import operators
from branchlight.solve.symbolic.calls import Calls, Frame, Returned, constant_of
from branchlight.solve.symbolic.models import arrays, objects
from branchlight.solve.symbolic.terms import FALSE, Term, constant, integer, truth
from branchlight.solve.symbolic.tree import LITERALS, Node, Symbol, Unsupported
from branchlight.solve.symbolic.values import (
    NULL,
    Array,
    ClassRef,
    Datum,
    Instance,
    Lambda,
    NullRef,
    Opaque,
    Ref,
    default,
)

_ONE = integer(1)
_SHARED_HANDLERS = {
    **dict.fromkeys(LITERALS, "_literal"),
    **dict.fromkeys(operators.BINARY, "_binary"),
    **dict.fromkeys(operators.UNARY, "_unary"),
    **dict.fromkeys(operators.UPDATES, "_update"),
}

Place = tuple[Callable[[], Datum], Callable[[Datum], None]]
"""Reads and writes a variable whose receiver and index have been evaluated."""


class Expressions(Calls):
    def perform(self, node: Node) -> Datum:
        return _handler(self.__class__, node.kind)(self, node)

    def evaluate(self, node: Node) -> Datum:
        if node.decision and node.kind != "SWITCH_EXPRESSION":
            return truth(self.test(node))
        return self.perform(node)

    def test(self, node: Node) -> bool:
        return self.branch(node, self.primitive(self.perform(node)))

    def branch(self, node: Node, term: Term) -> bool:
        """Decides a condition or a for-each."""
        self.node = node
        if not node.decision or node.kind == "SWITCH_EXPRESSION":
            return self.decide(term)
        ways = node.decision.branches[0].key, node.decision.branches[1].key
        self.hit(ways[not term.value])
        return self.decide(term, ways=ways)

    def arguments(self, call: Node) -> list[Datum]:
        types, given = call.symbol.parameters, call.all("arguments")
        fixed = len(types) - bool(call.value)
        values = [
            self.convert(self.evaluate(argument), types[k] if k < fixed else types[-1][:-2])
            for k, argument in enumerate(given[: None if call.value else fixed])
        ]
        return [*values[:fixed], Array(types[-1], values[fixed:])] if call.value else values

    def matches(self, pattern: Node, value: Datum, *, nested: bool = False) -> bool:
        """Binds the pattern's variables as it goes."""
        if pattern.kind == "BINDING_PATTERN":
            variable = pattern["variable"].symbol
            self.frame.locals[variable] = value
            return (
                isinstance(value, Term) or (nested and value.null.value) or self._is_a(value, variable.type)
            )
        if pattern.kind != "DECONSTRUCTION_PATTERN":
            return pattern.kind == "ANY_PATTERN"
        if isinstance(value, Term) or not self._is_a(value, pattern["deconstructor"].type):
            return False
        parts = zip(pattern.all("nestedPatterns"), self.components(value), strict=True)
        return all(self.matches(part, component, nested=True) for part, component in parts)

    def _is_a(self, value: Ref, type_: str) -> bool:
        if self.decide(value.null, "null"):
            return False
        return self.program.is_subtype(value.class_, type_) or (
            isinstance(value, Opaque)
            and self.program.is_subtype(type_, value.class_)
            and self.decide(self.primitive(self.guess(f"instanceof {simple_name(type_)}", "boolean")))
        )

    def _literal(self, node: Node) -> Datum:
        return integer(node.value) if node.type == "int" else constant_of(node.type, node.value)

    def _null_literal(self, _node: Node) -> Datum:
        return NULL

    def _parenthesized(self, node: Node) -> Datum:
        return self.evaluate(node["expression"])

    def _identifier(self, node: Node) -> Datum:
        symbol = node.symbol
        if symbol.local:
            if symbol.constant is not None:
                return constant_of(symbol.type, symbol.constant)
            if symbol not in self.frame.locals:
                raise Unsupported(f"needs `{symbol.name}` from an enclosing method")
            return self.frame.locals[symbol]
        if symbol.name in ("this", "super"):
            return self.enclosing(symbol.owner)
        if not symbol.owner:
            raise Unsupported("holds code that does not compile")
        return self.read(symbol, self._holder(node), node.type)

    def _member_select(self, node: Node) -> Datum:
        qualifier, symbol = node["expression"], node.symbol
        if symbol.name == "class":
            return ClassRef(qualifier.type)
        if qualifier.type.endswith("]"):
            return self._array(self.evaluate(qualifier), node).length
        return self._identifier(node)

    def _holder(self, node: Node) -> Ref | None:
        """The object whose field is named. None for a static field."""
        qualifier = node.get("expression")
        if not qualifier:
            return None if node.symbol.static else self.enclosing(node.symbol.owner)
        value = None if qualifier.names_a_type else self.evaluate(qualifier)
        self.node = node
        return None if node.symbol.static or value is None else self.present(value)

    def _array(self, value: Datum, node: Node) -> Array:
        self.node = node
        if not isinstance(array := self.present(value), Array):
            raise Unsupported(f"uses an array from {self.unmodelled[-1]}, which has no model")
        return array

    def _array_access(self, node: Node) -> Datum:
        return self._place(node)[0]()

    def _place(self, node: Node) -> Place:
        node = node.bare
        symbol, frame = node.symbol, self.frame
        if node.kind == "ARRAY_ACCESS":
            array, index = self.evaluate(node["expression"]), self._int(node["index"])
            return (
                lambda: arrays.load(self, self._array(array, node), index),
                lambda value: arrays.store(self, self._array(array, node), index, value),
            )
        if symbol.local:
            return lambda: self._identifier(node), lambda value: frame.locals.__setitem__(symbol, value)
        holder = self._holder(node)
        return lambda: self.read(symbol, holder, node.type), lambda value: self.write(symbol, holder, value)

    def _int(self, node: Node) -> Term:
        return self.primitive(self.evaluate(node)).to("int")

    def _assignment(self, node: Node) -> Datum:
        _, write = self._place(node["variable"])
        value = self.convert(self.evaluate(node["expression"]), node["variable"].type)
        write(value)
        return value

    def _update(self, node: Node) -> Datum:
        """A compound assignment, an increment or a decrement."""
        step = node.kind in operators.STEPS
        target = node["expression" if step else "variable"]
        read, write = self._place(target)
        old = read()
        if target.type in UNBOXED:
            self.primitive(old)
        operand = _ONE if step else self.evaluate(node["expression"])
        numeric = target.type in SORTS or target.type in UNBOXED
        new = self._operate(node, operators.UPDATES[node.kind], old, operand, numeric)
        new = self.convert(new, target.type)
        write(new)
        return old if node.kind.startswith("POSTFIX") else new

    def _unary(self, node: Node) -> Datum:
        return operators.unary(node.kind, self.primitive(self.evaluate(node["expression"])))

    def _logical_complement(self, node: Node) -> Datum:
        return ~self.primitive(self.evaluate(node["expression"]))

    def _binary(self, node: Node) -> Datum:
        left, equality = self.evaluate(node["leftOperand"]), node.kind in ("EQUAL_TO", "NOT_EQUAL_TO")
        if node.type != STRING.name and (not equality or node["rightOperand"].type in SORTS):
            left = self.primitive(left)  # unboxing may throw before the right operand is evaluated
        right = self.evaluate(node["rightOperand"])
        if isinstance(left, Ref) and isinstance(right, Ref) and equality:
            same = objects.identical(left, right)
            return same if node.kind == "EQUAL_TO" else ~same
        return self._operate(node, node.kind, left, right, node.type != STRING.name)

    def _operate(self, node: Node, kind: str, left: Datum, right: Datum, numeric: bool) -> Datum:
        self.node = node
        if not numeric:
            joined = objects.text(self, left).join(objects.text(self, right))
            self.size(joined.length)
            return joined
        a, b = self.primitive(left), self.primitive(right)
        if operators.throws_on_zero(kind, a, b):
            self.require(~b.eq(0), "ArithmeticException")
        return operators.binary(kind, a, b)

    def _conditional_and(self, node: Node) -> Datum:
        return (
            self.primitive(self.evaluate(node["rightOperand"])) if self.test(node["leftOperand"]) else FALSE
        )

    def _conditional_or(self, node: Node) -> Datum:
        return (
            ~FALSE if self.test(node["leftOperand"]) else self.primitive(self.evaluate(node["rightOperand"]))
        )

    def _conditional_expression(self, node: Node) -> Datum:
        chosen = node["trueExpression" if self.test(node["condition"]) else "falseExpression"]
        return self.convert(self.evaluate(chosen), node.type)

    def _instance_of(self, node: Node) -> Datum:
        value = self.evaluate(node["expression"])
        self.node = node
        if pattern := node.get("pattern"):
            return truth(self.matches(pattern, value))
        return truth(self._is_a(self.present(value) if isinstance(value, Term) else value, node["type"].type))

    def _type_cast(self, node: Node) -> Datum:
        value = self.evaluate(node["expression"])
        self.node = node
        if isinstance(value, Term | NullRef) or node["expression"].type in UNBOXED:
            return self.convert(value, node.type)
        target = self.present(default(node.type)).class_ if node.type in SORTS else node.type
        if isinstance(value, Opaque) and self.program.is_subtype(target, value.class_):
            return self.convert(self.guess(f"a cast to {simple_name(target)}", target), node.type)
        if not isinstance(value, Lambda) and not self.program.is_subtype(value.class_, target):
            self.throw("ClassCastException", crash=True)
        return self.convert(value, node.type)

    def _new_array(self, node: Node) -> Datum:
        if not node.all("dimensions"):
            items = [self.convert(self.evaluate(item), node.type[:-2]) for item in node.all("initializers")]
            return Array(node.type, items)
        lengths = [self._int(dimension) for dimension in node.all("dimensions")]
        self.node = node
        total = constant("long", 1)
        for length in lengths:
            self.require(length >= 0, "NegativeArraySizeException")
            self.size(total := total * max(length.value, 1))
        return _allocate(node.type, lengths)

    def _new_class(self, node: Node) -> Datum:
        qualifier = node.get("enclosingExpression")
        outer = self.present(self.evaluate(qualifier)) if qualifier else None
        arguments = self.arguments(node)
        self.node = node
        return self.create(node.symbol, outer, arguments)

    def _method_invocation(self, node: Node) -> Datum:
        symbol, qualifier = node.symbol, node["methodSelect"].get("expression")
        if symbol.kind == "CONSTRUCTOR":
            return self._chain(node)
        if symbol.kind != "METHOD":
            raise Unsupported("holds code that does not compile")
        receiver: Datum | None = None
        if qualifier and not qualifier.names_a_type:
            receiver = self.evaluate(qualifier)
        elif not symbol.static:
            receiver = self.enclosing(symbol.owner)
        arguments = self.arguments(node)
        self.node = node
        target = None if symbol.static or receiver is None else self.present(receiver)
        if qualifier and qualifier.symbol.name == "super":
            method = self.program.method(symbol)
            if not method and symbol.name in ("equals", "hashCode", "toString"):
                return self.guess(f"super.{symbol.name}", node.type)  # the models would call the override
            return self.call_exactly(method, symbol, target, arguments, node.type)
        return self.call(symbol, target, arguments, node.type)

    def _chain(self, node: Node) -> Datum:
        """`this(...)` or `super(...)`."""
        this, select = self.frame.this, node["methodSelect"]
        assert isinstance(this, Instance)
        self.construct(node.symbol, this, self.arguments(node))
        declaration = self.program.declaration(self.frame.owner)
        if declaration and select.parts.get("name") != "this":
            self.initialise(declaration)
        return NULL

    def _lambda_expression(self, node: Node) -> Datum:
        captured, this = dict(self.frame.locals), self.frame.this

        def call(arguments: list[Datum]) -> Datum:
            frame = Frame(dict(captured), this, "")
            for parameter, argument in zip(node.all("parameters"), arguments, strict=True):
                frame.locals[parameter.symbol] = self.convert(argument, parameter.symbol.type)
            with self.within(frame):
                if node["body"].kind != "BLOCK":
                    return self.evaluate(node["body"])
                try:
                    self.execute(node["body"])
                except Returned as returned:
                    return returned.value
            return NULL

        return Lambda(node.type, call)

    def _member_reference(self, node: Node) -> Datum:
        symbol, qualifier = node.symbol, node["qualifierExpression"]
        bound = [] if qualifier.names_a_type else [self.present(self.evaluate(qualifier))]

        def call(given: list[Datum]) -> Datum:
            values = [*bound, *given]
            receiver = None if symbol.static or symbol.name == "<init>" else self.present(values.pop(0))
            arguments = self._converted(symbol, values)
            if symbol.name == "<init>":
                return self.create(symbol, None, arguments)
            return self.call(symbol, receiver, arguments, symbol.type)

        return Lambda(node.type, call)

    def _converted(self, symbol: Symbol, values: list[Datum]) -> list[Datum]:
        if len(values) != len(symbol.parameters):
            raise Unsupported("calls a varargs method through a method reference")
        return [self.convert(value, type_) for value, type_ in zip(values, symbol.parameters, strict=True)]


@functools.cache
def _handler(class_: type, kind: str) -> Callable[[Expressions, Node], Datum]:
    """The method that is named after the kind of node."""
    name = _SHARED_HANDLERS.get(kind, f"_{kind.lower()}")
    if not hasattr(class_, name):
        raise Unsupported("holds code that the solver cannot read")
    handler: Callable[[Expressions, Node], Datum] = getattr(class_, name)
    return handler


def _allocate(type_: str, lengths: list[Term]) -> Array:
    count, element = lengths[0].value, type_[:-2]
    if len(lengths) == 1:
        return Array(type_, [default(element)] * count, lengths[0])
    return Array(type_, [_allocate(element, lengths[1:]) for _ in range(count)], lengths[0])
