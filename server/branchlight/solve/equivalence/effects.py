"""Objects, fields, arrays and calls, as functions of the world."""

from __future__ import annotations

from abc import abstractmethod

from branchlight.candidate.arithmetic import SORTS
from branchlight.candidate.types import BOXES, OBJECT, STRING
from branchlight.jvm.sandbox.wire import code_units
from branchlight.solve.equivalence import library
from branchlight.solve.equivalence.heap import Heap
from branchlight.solve.equivalence.unknowns import THIS, WORLD, WORLD_SORT, function, variable
from branchlight.solve.revisions.members import Member, key_of
from branchlight.solve.symbolic import operators
from branchlight.solve.symbolic.formula.expressions import Check
from branchlight.solve.symbolic.formula.state import Name, is_instance, not_null, sort_of
from branchlight.solve.symbolic.formula.statements import Statements
from branchlight.solve.symbolic.terms import TRUE, Term, integer
from branchlight.solve.symbolic.tree import LITERALS, Node, Symbol, Unsupported

_EXCEPTIONS: dict[Check, str] = {
    "null": "NullPointerException",
    "zero": "ArithmeticException",
    "index": "ArrayIndexOutOfBoundsException",
}
_UNMODELLED_CALL = "makes a kind of call that the prover does not model"


class Effects(Statements):
    most_nodes = 20_000
    global_variables = (WORLD,)

    def __init__(self, method: Member, remembers_writes: bool) -> None:
        super().__init__()
        self.method = method
        """The one whose code is being followed."""
        self.world = variable("world", WORLD_SORT)
        self._heap = Heap(remembers_writes, self.count_node)

    @abstractmethod
    def inlined(self, callee: Symbol, receiver: Term | None, arguments: list[Term]) -> Term | None:
        """Follows the call, if the callee is one to be followed."""

    @abstractmethod
    def unknown_value(self, node: Node) -> Term:
        """Of code that is not followed, and so matches only the very same code."""

    @property
    def world(self) -> Term:
        return self.state.variables[WORLD]

    @world.setter
    def world(self, world: Term) -> None:
        self.state.variables[WORLD] = world

    def change_world(self, name: str, *operands: Term) -> None:
        self.world = function(f"world after {name}", WORLD_SORT, self.world, *operands)

    def effect(self, name: str, type_: str, *operands: Term) -> Term:
        """Code that may read and change anything, and throw."""
        before = self.world
        self.change_world(name, *operands)
        return self.computation(name, type_, before, *operands)

    def computation(self, name: str, type_: str, *operands: Term) -> Term:
        """Code that depends on its operands alone, and may throw."""
        thrown = function(f"thrown by {name}", "int", *operands)
        self.jump("throw", "", thrown, ~thrown.eq(0))
        return function(f"result of {name}", sort_of(type_), *operands)

    def _fail(self, condition: Term, exception: str) -> None:
        """The JVM's own exceptions are known by their class alone, since their wording is no behaviour."""
        self.jump("throw", "", not_null(function(exception, "int")), condition)

    def require(self, condition: Term, check: Check, _node: Node) -> None:
        self._fail(~condition, _EXCEPTIONS[check])

    def check_cast(self, reference: Term, type_: str) -> None:
        self._fail(~reference.eq(0) & ~is_instance(reference, type_), "ClassCastException")

    def no_case_matches(self) -> None:
        self._fail(TRUE, "no case matches")

    def converted(self, node: Node, target: str) -> Term:
        value, declared = self.value(node), node.bare.symbol.type
        generic = node.bare.kind != "NEW_CLASS" and declared and declared != node.type
        if generic and target not in (OBJECT.name, declared):  # javac casts what a generic member gives
            self.check_cast(value, node.type if target in SORTS else target)
        return self.convert(value, node.type, target, node)

    def compute(self, node: Node) -> Term:
        if node.kind == "TYPE_CAST" and node["type"].kind == "INTERSECTION_TYPE":
            return self.unknown_value(node)
        return super().compute(node)

    def conditional(self, condition: Node, yes: Node | Term, no: Node | Term, type_: str) -> Term:
        guard, jumps = self.state.guard, len(self.jumps)
        value = super().conditional(condition, yes, no, type_)
        if jumps == len(self.jumps):  # no run has left, and the shorter formula says so
            self.state.guard = guard
        return value

    def other_pattern(self, _pattern: Node) -> Term:
        raise Unsupported("has a pattern that the prover does not model")

    def other_expression(self, node: Node) -> Term:
        if node.kind != "NEW_CLASS" or node.get("classBody") or node.get("enclosingExpression"):
            return self.unknown_value(node)
        self.effect(f"initialising {node.type}", "void")  # this comes before the arguments
        operands = self.arguments(node)
        if "$" in node.type and not node["identifier"].symbol.static and THIS in self.state.variables:
            operands.append(self.load(THIS))
        return not_null(self.effect(f"a new {key_of(node.symbol)} {bool(node.value)}", node.type, *operands))

    def box(self, value: Term) -> Term:
        return not_null(self.effect(f"boxing of {value.sort}", BOXES[value.sort], value))

    def string_literal(self, text: str) -> Term:
        return not_null(function(f"the string {code_units(text)!a}", "int"))

    def equal_strings(self, one: Term, other: Term) -> Term:
        return function("equal strings", "boolean", one, other)

    def is_constant(self, reference: Term, enum_constant: Symbol) -> Term:
        return function(f"is {key_of(enum_constant)}", "boolean", reference)

    def call_to_string(self, reference: Term) -> None:
        self.effect("an early toString", "void", reference)

    def concatenation(self, operands: list[tuple[str, Term]], node: Node) -> Term:
        name = f"concatenation of {[type_ for type_, _ in operands]}"
        values = [value for _, value in operands]
        if _is_constant_expression(node):
            return not_null(function(name, "int", *values))
        return not_null(self.effect(name, STRING.name, *values))

    def load(self, variable: Name) -> Term:
        if variable not in self.state.variables:
            raise Unsupported("uses a variable that the prover does not follow")
        return self.state.variables[variable]

    def special_name(self, node: Node) -> Term:
        name, qualifier = node.symbol.name, node.get("expression")
        if qualifier and name == "class":
            return not_null(function(f"{qualifier.type}.class", "int"))
        if qualifier and name == "super":
            raise Unsupported("names the supertype whose method it calls")
        if qualifier and qualifier.type != self.method.owner.name:
            return not_null(function(f"{node.type}.this", "int", self.load(THIS)))
        return self.load(THIS)

    def implied_receiver(self, member: Symbol) -> Term:
        class_ = self.method.owner
        is_inner = class_.outer is not None and not class_.node.symbol.static
        if is_inner and member.owner != class_.name and member.kind != "CONSTRUCTOR":
            return not_null(function(f"enclosing object with {key_of(member)}", "int", self.load(THIS)))
        return self.load(THIS)

    def read_field(self, node: Node, holder: Term | None) -> Term:
        symbol, holders = node.symbol, [] if holder is None else [holder]
        if self._has_effects(symbol):
            return self.effect(f"a read of {key_of(symbol)}", symbol.type, *holders)
        return self._heap.read(self.world, key_of(symbol), sort_of(symbol.type), *holders)

    def write_field(self, node: Node, holder: Term | None, value: Term) -> None:
        symbol, holders = node.symbol, [] if holder is None else [holder]
        if self._has_effects(symbol):
            self.effect(f"an active write of {key_of(symbol)}", "void", *holders, value)
        else:
            self.world = self._heap.write(self.world, key_of(symbol), value, *holders)

    def _has_effects(self, field: Symbol) -> bool:
        """Using another class's static field may initialise that class."""
        return "volatile" in field.modifiers or (field.static and field.owner != self.method.owner.name)

    def new_array(self, type_: str, lengths: list[Term], items: list[Term]) -> Term:
        if (element := type_.removesuffix("[]")) not in SORTS:
            return not_null(self.effect(f"a new {type_} by {len(lengths)} lengths", type_, *lengths, *items))
        length = lengths[0] if lengths else integer(len(items))
        self._fail(length < 0, "NegativeArraySizeException")
        array, self.world = self._heap.allocate(self.world, _elements(element), length, items)
        return array

    def array_length(self, array: Term) -> Term:
        return self._heap.length(array)

    def read_item(self, type_: str, array: Term, index: Term) -> Term:
        return self._heap.read(self.world, _elements(type_), sort_of(type_), array, index)

    def write_item(self, type_: str, array: Term, index: Term, value: Term) -> None:
        if type_ in SORTS:
            self.world = self._heap.write(self.world, _elements(type_), value, array, index)
        else:  # the array may be of a narrower type, and refuse it
            self.effect("a store into an array", "void", array, index, value)

    def arguments(self, call: Node) -> list[Term]:
        if call.argument_types() is None:
            raise Unsupported(_UNMODELLED_CALL)
        return super().arguments(call)

    def invoke(self, call: Node, receiver: Term | None, arguments: list[Term]) -> Term:
        callee, qualifier = call.symbol, call["methodSelect"].get("expression")
        if callee.owner.startswith("java.lang.invoke.") or (callee.kind == "CONSTRUCTOR" and qualifier):
            raise Unsupported(_UNMODELLED_CALL)
        if not call.value and (result := self.inlined(callee, receiver, arguments)) is not None:
            return result
        operands = arguments if receiver is None else [receiver, *arguments]
        if library.is_pure(callee):
            result = library.total_result(callee, operands)
            return self.computation(callee.identity, callee.type, *operands) if result is None else result
        special = callee.kind == "CONSTRUCTOR" or (qualifier and qualifier.symbol.name == "super")
        # A public method is found by its name and descriptor, whichever type it was named through.
        by_name = "public" in callee.modifiers and not (callee.static or special)
        target = f"{callee.name}{callee.descriptor}" if by_name else f"{bool(special)} {key_of(callee)}"
        return self.effect(f"a call of {target} {bool(call.value)}", callee.type, *operands)


def _elements(type_: str) -> str:
    return f"{type_ if type_ in SORTS else 'reference'} elements"


def _is_constant_expression(node: Node) -> bool:
    """If so, its string is interned, and it initialises no class."""
    if node.kind in ("IDENTIFIER", "MEMBER_SELECT"):
        qualifier = node.get("expression")
        return node.symbol.constant is not None and (not qualifier or qualifier.names_a_type)
    if node.kind in LITERALS:
        return True
    folded = node.kind in (*operators.BINARY, *operators.UNARY) or node.kind.startswith(
        ("PARENTHESIZED", "CONDITIONAL_", "LOGICAL_", "TYPE_CAST")
    )
    plain = node.type in SORTS or node.type == STRING.name
    return (
        folded
        and plain
        and all(_is_constant_expression(each) for each in node.children if not each.names_a_type)
    )
