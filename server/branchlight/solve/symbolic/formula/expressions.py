"""Expressions, in Java's order of evaluation and with its conversions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Literal

from branchlight.candidate.arithmetic import FLOATS, SORTS, Number
from branchlight.candidate.types import BOXES, OBJECT, STRING, UNBOXED
from branchlight.solve.symbolic import operators
from branchlight.solve.symbolic.formula.state import NULL, ControlFlow, State, is_instance, sort_of, unboxed
from branchlight.solve.symbolic.models import EXACT
from branchlight.solve.symbolic.terms import FALSE, TRUE, Term, constant, integer, unknown_function
from branchlight.solve.symbolic.tree import IMMUTABLE, LITERALS, Node, Symbol, Unsupported

Check = Literal["null", "zero", "index"]
"""What the JVM tests before an operation."""
FactKind = Literal["condition", "case", "assignment", Check]


@dataclass(frozen=True)
class _Place:
    """What can be assigned, with its operands already evaluated."""

    read: Callable[[], Term]
    write: Callable[[Term], None]


class Expressions(ControlFlow, ABC):
    most_nodes: ClassVar[int]

    def __init__(self) -> None:
        super().__init__()
        self._nodes = 0

    @abstractmethod
    def require(self, condition: Term, check: Check, node: Node) -> None:
        """The runs in which it is false throw."""

    @abstractmethod
    def check_cast(self, reference: Term, type_: str) -> None: ...

    @abstractmethod
    def string_literal(self, text: str) -> Term: ...

    @abstractmethod
    def box(self, value: Term) -> Term: ...

    @abstractmethod
    def call_to_string(self, reference: Term) -> None: ...

    @abstractmethod
    def concatenation(self, operands: list[tuple[str, Term]], node: Node) -> Term:
        """Each operand comes after its type."""

    @abstractmethod
    def load(self, variable: Symbol) -> Term: ...

    @abstractmethod
    def special_name(self, node: Node) -> Term:
        """`this`, `super` or a class literal, qualified or not."""

    @abstractmethod
    def implied_receiver(self, member: Symbol) -> Term: ...

    @abstractmethod
    def read_field(self, node: Node, holder: Term | None) -> Term: ...

    @abstractmethod
    def write_field(self, node: Node, holder: Term | None, value: Term) -> None: ...

    @abstractmethod
    def new_array(self, type_: str, lengths: list[Term], items: list[Term]) -> Term: ...

    @abstractmethod
    def array_length(self, array: Term) -> Term: ...

    @abstractmethod
    def read_item(self, type_: str, array: Term, index: Term) -> Term: ...

    @abstractmethod
    def write_item(self, type_: str, array: Term, index: Term, value: Term) -> None: ...

    @abstractmethod
    def invoke(self, call: Node, receiver: Term | None, arguments: list[Term]) -> Term:
        """A variable number of arguments has not been gathered into an array."""

    @abstractmethod
    def switch_value(self, node: Node) -> Term: ...

    @abstractmethod
    def other_pattern(self, pattern: Node) -> Term:
        """Whether a pattern matches that is more than a test of the type."""

    @abstractmethod
    def other_expression(self, node: Node) -> Term:
        """A new object, a lambda, a method reference, or syntax that is newer than this code."""

    def fact(self, meaning: Term, _kind: FactKind, _node: Node) -> Term:
        """Lets a prover name a value, so that it can say which code a proof rests on."""
        return meaning

    def count_node(self) -> None:
        self._nodes += 1
        if self._nodes > self.most_nodes:
            raise Unsupported("is too long")

    def split(self, node: Node) -> tuple[State, State]:
        """The runs in which the condition is true, and those in which it is false."""
        holds = self.converted(node, "boolean")
        return self.state.when(holds), self.state.when(~holds)

    def value(self, node: Node) -> Term:
        self.count_node()
        value = self.compute(node)
        if value.sort != sort_of(node.type):
            raise Unsupported("has a value of an unexpected type")
        return value

    def converted(self, node: Node, target: str) -> Term:
        return self.convert(self.value(node), node.type, target, node)

    def convert(self, value: Term, source: str, target: str, node: Node) -> Term:
        """`node` gave the value."""
        if source in SORTS:
            return value.to(target) if target in SORTS else self.box(value.to(UNBOXED.get(target, source)))
        if target not in SORTS:
            return value
        if source not in UNBOXED:
            self.check_cast(value, BOXES[target])
        self.dereference(value, node)
        return unboxed(value, UNBOXED.get(source, target)).to(target)

    def constant(self, type_: str, value: Number) -> Term:
        return constant(type_, value) if type_ in SORTS else self.string_literal(value)

    def dereference(self, reference: Term, node: Node) -> None:
        self.require(~reference.eq(0), "null", node)

    def check_index(self, array: Term, index: Term, node: Node) -> None:
        self.dereference(array, node["expression"])
        self.require((index >= 0) & (index < self.array_length(array)), "index", node)

    def arguments(self, call: Node) -> list[Term]:
        given = call.all("arguments")
        types = call.argument_types() or [each.type for each in given]
        return [self.converted(argument, type_) for argument, type_ in zip(given, types, strict=True)]

    def matches(self, pattern: Node, value: Term, subject: Node) -> Term:
        """Of a pattern or a type. Binds the pattern's variables."""
        binding = pattern["variable"].symbol if pattern.kind == "BINDING_PATTERN" else None
        type_ = binding.type if binding else pattern.type
        if subject.type in SORTS or type_ in SORTS:
            raise Unsupported("has a pattern that the prover does not model")
        if type_ in ("", "?") or (pattern.kind.endswith("_PATTERN") and not binding):
            return self.other_pattern(pattern)
        if binding:
            self.state.variables[binding] = value
        return is_instance(value, type_)

    def compute(self, node: Node) -> Term:
        kind = node.kind
        if kind in LITERALS:
            return self.constant(node.type, node.value)
        if kind in operators.BINARY:
            return self._binary(node)
        if kind in operators.UNARY:
            return operators.unary(kind, self._primitive(node["expression"]))
        if node.target:
            return self._assignment(node, node.target)
        match kind:
            case "NULL_LITERAL":
                return NULL
            case "PARENTHESIZED":
                return self.value(node["expression"])
            case "LOGICAL_COMPLEMENT":
                return ~self.converted(node["expression"], "boolean")
            case "CONDITIONAL_AND":
                return self.conditional(node["leftOperand"], node["rightOperand"], FALSE, node.type)
            case "CONDITIONAL_OR":
                return self.conditional(node["leftOperand"], TRUE, node["rightOperand"], node.type)
            case "CONDITIONAL_EXPRESSION":
                return self.conditional(
                    node["condition"], node["trueExpression"], node["falseExpression"], node.type
                )
            case "TYPE_CAST":
                return self._cast(node["expression"], node.type)
            case "IDENTIFIER" | "MEMBER_SELECT":
                return self._name(node)
            case "ARRAY_ACCESS":
                return self._place(node).read()
            case "METHOD_INVOCATION":
                return self._call(node)
            case "NEW_ARRAY":
                lengths = [self.converted(each, "int") for each in node.all("dimensions")]
                items = [
                    self.converted(each, node.type.removesuffix("[]")) for each in node.all("initializers")
                ]
                return self.new_array(node.type, lengths, items)
            case "INSTANCE_OF":
                tested = node["expression"]
                return self.matches(node.get("pattern") or node["type"], self.value(tested), tested)
            case "SWITCH_EXPRESSION":
                return self.switch_value(node)
        return self.other_expression(node)

    def conditional(self, condition: Node, yes: Node | Term, no: Node | Term, type_: str) -> Term:
        options = []
        for state, side in zip(self.split(condition), (yes, no), strict=True):
            self.state = state
            value = self.converted(side, type_) if isinstance(side, Node) else side
            options.append((self.state, value))
        return self.join_values(options)

    def _primitive(self, node: Node) -> Term:
        if node.type not in SORTS and node.type not in UNBOXED:
            raise Unsupported("computes with a value of an unknown type")
        return self.converted(node, UNBOXED.get(node.type, node.type))

    def _cast(self, operand: Node, type_: str) -> Term:
        value = self.converted(operand, type_)
        if not {operand.type, type_} & SORTS and type_ not in (operand.type, OBJECT.name):
            self.check_cast(value, type_)
        return value

    def _binary(self, node: Node) -> Term:
        left, right = node["leftOperand"], node["rightOperand"]
        if node.type == STRING.name:
            operands = [self._to_be_joined(part.type, self.value(part)) for part in _concatenated(node)]
            return self.concatenation(operands, node)
        if node.kind in ("EQUAL_TO", "NOT_EQUAL_TO") and left.type not in SORTS and right.type not in SORTS:
            return operators.binary(node.kind, self.value(left), self.value(right))
        return self._operate(node.kind, self._primitive(left), self._primitive(right), right)

    def _operate(self, kind: str, a: Term, b: Term, right: Node) -> Term:
        if operators.throws_on_zero(kind, a, b):
            self.require(~b.eq(0), "zero", right)
        result = operators.binary(kind, a, b)
        if kind == "REMAINDER" and result.sort in FLOATS and not result.fixed:  # Z3's rounds another way
            return unknown_function("remainder", result.sort, *result.args)
        return result

    def _to_be_joined(self, type_: str, value: Term) -> tuple[str, Term]:
        """Some versions of javac call `toString` at once, and others once all the operands are known."""
        if type_ not in IMMUTABLE:
            self.call_to_string(value)
        return type_, value

    def _assignment(self, node: Node, target: Node) -> Term:
        place, operand = self._place(target), node["expression"]
        if node.kind == "ASSIGNMENT":
            old = new = self.converted(operand, target.type)
        elif (sort := UNBOXED.get(target.type, target.type)) in SORTS:
            old = place.read()
            number = self.convert(old, target.type, sort, target)
            amount = integer(1) if node.kind in operators.STEPS else self._primitive(operand)
            result = self._operate(operators.UPDATES[node.kind], number, amount, operand)
            new = self.convert(result.to(sort), sort, target.type, node)
        else:
            first = self._to_be_joined(target.type, old := place.read())
            new = self.concatenation([first, self._to_be_joined(operand.type, self.value(operand))], node)
        place.write(new := self.fact(new, "assignment", node))
        return old if node.kind.startswith("POSTFIX") else new

    def _place(self, node: Node) -> _Place:
        if node.kind == "ARRAY_ACCESS":
            array = self.converted(node["expression"], node["expression"].type)
            index = self.converted(node["index"], "int")
            return _checked_place(
                lambda: self.check_index(array, index, node),
                lambda: self.read_item(node.type, array, index),
                lambda value: self.write_item(node.type, array, index, value),
            )
        if node.symbol.local:
            return _Place(
                lambda: self.load(node.symbol),
                lambda value: self.state.variables.update({node.symbol: value}),
            )
        holder = self._receiver(node)
        return _checked_place(
            lambda: self._check_receiver(node, holder),
            lambda: self.read_field(node, holder),
            lambda value: self.write_field(node, holder, value),
        )

    def _receiver(self, name: Node) -> Term | None:
        """Of the field or method that the node names. None for a static one."""
        qualifier = name.get("expression")
        if qualifier and not qualifier.names_a_type:
            value = self.converted(qualifier, qualifier.type)
            return None if name.symbol.static else value
        return None if name.symbol.static else self.implied_receiver(name.symbol)

    def _check_receiver(self, name: Node, receiver: Term | None) -> None:
        if receiver is not None and (qualifier := name.get("expression")):
            self.dereference(receiver, qualifier)

    def _name(self, node: Node) -> Term:
        symbol, qualifier = node.symbol, node.get("expression")
        if symbol.name in ("this", "super", "class"):
            return self.special_name(node)
        if qualifier and qualifier.type.endswith("[]"):
            self.dereference(array := self.converted(qualifier, qualifier.type), qualifier)
            return self.array_length(array)
        if symbol.constant is None:
            return self._place(node).read()
        if qualifier:
            self._check_receiver(node, self._receiver(node))
        return self.constant(symbol.type, symbol.constant)

    def _call(self, node: Node) -> Term:
        name, callee = node["methodSelect"], node.symbol
        receiver = self._receiver(name)
        arguments = self.arguments(node)
        self._check_receiver(name, receiver)
        model = EXACT.get(callee.model_name)
        return model(*arguments) if model else self.invoke(node, receiver, arguments)


def _checked_place(
    check: Callable[[], None], read: Callable[[], Term], write: Callable[[Term], None]
) -> _Place:
    """The JVM checks a place when it is first used: for a plain assignment, after the right-hand side."""
    check = cache(check)

    def checked_read() -> Term:
        check()
        return read()

    def checked_write(value: Term) -> None:
        check()
        write(value)

    return _Place(checked_read, checked_write)


def _concatenated(node: Node) -> Iterator[Node]:
    if node.bare.kind == "PLUS" and node.bare.type == STRING.name:
        yield from _concatenated(node.bare["leftOperand"])
        yield from _concatenated(node.bare["rightOperand"])
    else:
        yield node
