"""What a proof may assume of objects, fields, arrays and calls."""

from __future__ import annotations

from dataclasses import dataclass, field

from branchlight.candidate.arithmetic import SORTS
from branchlight.candidate.types import STRING, UNBOXED
from branchlight.jvm.sandbox.wire import code_units
from branchlight.solve.symbolic.formula.state import NULL, sort_of, unboxed
from branchlight.solve.symbolic.models import character
from branchlight.solve.symbolic.program import Program
from branchlight.solve.symbolic.proof.facts import Facts
from branchlight.solve.symbolic.terms import Term, any_of, choose, unknown_function
from branchlight.solve.symbolic.tree import Node, Symbol, Unsupported

_DEEPEST_CALL = 3
_LARGEST_CALLEE = 400


@dataclass
class Scope:
    """One call of a method."""

    class_: str
    this: Term
    method: Node | None = None
    outside: dict[Symbol, Term] = field(default_factory=dict)
    """Captured variables, and the enclosing instance through which each inherited or outer member is used."""


class Members(Facts):
    def __init__(self, program: Program, class_: str, *, initialising: bool) -> None:
        super().__init__()
        self.program = program
        self.scopes = [Scope(class_, self.some_object())]
        self._initialising = initialising
        """The code may assign final fields."""

    def length(self, of: Term, kind: str) -> Term:
        length = unknown_function(f"length of {kind}", "int", of)
        self.assume(length >= 0)
        return length

    def string_literal(self, text: str) -> Term:
        literal = self.named_object(f'"{code_units(text)}')
        self.assume(_content(literal).eq(literal) & self.length(literal, "text").eq(len(code_units(text))))
        return literal

    def equal_strings(self, one: Term, other: Term) -> Term:
        return _content(one).eq(_content(other))

    def call_to_string(self, _reference: Term) -> None:
        self.call_unknown_code()

    def concatenation(self, _operands: list[tuple[str, Term]], _node: Node) -> Term:
        self.call_unknown_code()
        return self.some_object()

    def box(self, value: Term) -> Term:
        self.assume(unboxed(box := self.some_object(), value.sort).same(value))
        return box

    def check_cast(self, _reference: Term, _type: str) -> None:
        """Every run may pass it."""

    def other_pattern(self, pattern: Node) -> Term:
        self.call_unknown_code()  # a record's accessors
        for variable in (
            node["variable"].symbol for node in pattern.walk() if node.kind == "BINDING_PATTERN"
        ):
            self.state.variables[variable] = self.fresh(variable.type)
        return self.fresh("boolean")

    def other_expression(self, node: Node) -> Term:
        """The body of a lambda or of an anonymous class is proved by itself."""
        if node.kind not in ("NEW_CLASS", "MEMBER_REFERENCE", "LAMBDA_EXPRESSION"):
            raise Unsupported("holds code that the solver cannot read")
        if node.kind == "NEW_CLASS" and not node.type.startswith("java."):
            self.call_unknown_code()  # the class is initialised before the arguments are evaluated
        for operand in [
            node.get("qualifierExpression"),
            node.get("enclosingExpression"),
            *node.all("arguments"),
        ]:
            if operand and not operand.names_a_type:
                self.value(operand)
        if node.kind == "NEW_CLASS":
            self.call_unknown_code()
        return self.some_object()

    def new_array(self, _type: str, lengths: list[Term], items: list[Term]) -> Term:
        self.assume(self.array_length(made := self.some_object()).eq(lengths[0] if lengths else len(items)))
        return made

    def array_length(self, array: Term) -> Term:
        return self.length(array, "array")

    def read_item(self, type_: str, _array: Term, _index: Term) -> Term:
        return self.fresh(type_)

    def write_item(self, _type: str, _array: Term, _index: Term, _value: Term) -> None:
        """It is lost: the next read may give anything."""

    def load(self, variable: Symbol) -> Term:
        known = self.state.variables.get(variable)
        return (
            self.scopes[-1].outside.setdefault(variable, self.fresh(variable.type))
            if known is None
            else known
        )

    def special_name(self, node: Node) -> Term:
        if node.symbol.name == "class":
            return self.some_object()
        # A deserialiser makes an inner object with no enclosing one.
        return self.fresh(node.type) if node.get("expression") else self.scopes[-1].this

    def implied_receiver(self, member: Symbol) -> Term:
        scope = self.scopes[-1]
        return (
            scope.this
            if member.owner == scope.class_
            else scope.outside.setdefault(member, self.some_object())
        )

    def read_field(self, node: Node, holder: Term | None) -> Term:
        if node.symbol.kind == "ENUM_CONSTANT":
            return self._enum_constant(node.symbol)
        return self._field(node.symbol, NULL if holder is None else holder, node)

    def write_field(self, _node: Node, _holder: Term | None, _value: Term) -> None:
        """It is lost: the next read may give anything."""

    def _field(self, symbol: Symbol, holder: Term, node: Node) -> Term:
        """Any code, in any thread, may change a field that is not final between two reads.

        Injectors and deserialisers set final fields too. Reflection refuses only static ones and a record's.
        """
        # System.out and its siblings are final, and yet have setters.
        if "final" in symbol.modifiers and not self._initialising and symbol.owner != "java.lang.System":
            owner = self.program.unit.classes.get(symbol.owner)
            fixed = symbol.static or (owner and owner.node.kind == "RECORD")
            name = f"field {symbol.owner}.{symbol.name} after {0 if fixed else self.unknown_calls} calls"
            value = unknown_function(name, sort_of(node.type), holder)
            if (size := self._table_size(symbol)) is not None:
                self.assume(value.eq(0) | self.array_length(value).eq(size))
            return value
        return self.fresh(node.type)

    def _table_size(self, field: Symbol) -> int | None:
        """Of a static array that is declared with its items. Deserialising may give an object any other."""
        declaration = self.program.unit.classes.get(field.owner)
        variable = declaration.fields.get(field.name) if declaration and field.static else None
        made = variable and variable.get("initializer")
        listed = made and made.kind == "NEW_ARRAY" and not made.all("dimensions")
        return len(made.all("initializers")) if made and listed else None

    def _enum_constant(self, symbol: Symbol) -> Term:
        """It is null while its enum is being initialised, which matters only if that runs other code."""
        declaration = self.program.declaration(symbol.owner)
        members = declaration.node.all("members") if declaration else []
        early = [member for member in members if member.kind != "METHOD" or member.symbol.name == "<init>"]
        runs_code = any(_runs_code(node, symbol.owner) for member in early for node in member.walk())
        runs_code |= not declaration and not symbol.owner.startswith("java.")
        made = self.named_object(f"{symbol.owner}.{symbol.name}")
        own = self._initialising and self.scopes[0].class_.startswith(symbol.owner)
        return choose(self.fresh("boolean"), made, NULL) if runs_code or own else made

    def is_constant(self, reference: Term, enum_constant: Symbol) -> Term:
        return reference.eq(self.named_object(f"{enum_constant.owner}.{enum_constant.name}"))

    def selector(self, node: Node) -> Term:
        value = super().selector(node)
        # A library's enum may have more constants when it runs than it had for the compiler.
        if node.type not in SORTS and self.program.declaration(node.type):
            constants = [
                self.named_object(f"{node.type}.{n}") for n in self.program.enum_constants(node.type)
            ]
            if constants:
                self.assume(any_of(map(value.eq, [*constants, NULL])))
        return value

    def invoke(self, call: Node, receiver: Term | None, arguments: list[Term]) -> Term:
        if call.value:
            arguments = [*arguments[: len(call.symbol.parameters) - 1], self.some_object()]
        result = self._library(call, receiver, arguments)
        if result is None:
            result = self._project(call, receiver, arguments)
        if result is None:
            self.call_unknown_code()
        return self.fresh(call.type) if result is None else result

    def inline(self, method: Node, scope: Scope, arguments: list[Term]) -> Term:
        self.scopes.append(scope)
        result = self.follow_call(method, arguments, {})
        self.scopes.pop()
        return result

    def _project(self, node: Node, receiver: Term | None, arguments: list[Term]) -> Term | None:
        symbol = node.symbol
        declaration = self.program.unit.classes.get(symbol.owner)
        if not declaration or symbol.kind != "METHOD":
            return None
        method = declaration.method(symbol)
        if not method and declaration.node.kind == "RECORD" and receiver is not None and not arguments:
            component = declaration.fields.get(symbol.name)
            return (
                self._field(component.symbol, receiver, node)
                if component and not component.symbol.static
                else None
            )
        fixed = (
            symbol.modifiers & {"static", "private", "final"} or "final" in declaration.node.symbol.modifiers
        )
        if not (fixed and method and method.get("body")) or len(self.scopes) > _DEEPEST_CALL:
            return None
        if (
            any(scope.method is method for scope in self.scopes)
            or sum(1 for _ in method.walk()) > _LARGEST_CALLEE
        ):
            return None
        if any(method.start <= error <= method.end for error in self.program.unit.errors):
            return None
        this = self.some_object() if receiver is None else receiver
        return self.inline(method, Scope(symbol.owner, this, method), arguments)

    def _library(self, node: Node, receiver: Term | None, arguments: list[Term]) -> Term | None:
        symbol, given = node.symbol, node.all("arguments")
        name = symbol.model_name
        if not symbol.owner.startswith("java."):
            return None
        if name.startswith("java.util.Objects.requireNonNull("):
            self.dereference(arguments[0], given[0])
            return arguments[0]
        if name in ("java.util.Objects.isNull(Object)", "java.util.Objects.nonNull(Object)"):
            return arguments[0].eq(0) if symbol.name == "isNull" else ~arguments[0].eq(0)
        if receiver is not None and name == "java.lang.Enum.equals(Object)":
            return receiver.eq(arguments[0])
        if receiver is not None and symbol.owner in UNBOXED and symbol.name == f"{symbol.type}Value":
            return unboxed(receiver, UNBOXED[symbol.owner]).to(symbol.type)
        if symbol.owner not in (STRING.name, "java.lang.Character") or symbol.type not in SORTS:
            return None
        if not all(argument.type in SORTS or argument.type == STRING.name for argument in given):
            return None
        operands = [
            a if t in SORTS else _content(a) for a, t in zip(arguments, symbol.parameters, strict=True)
        ]
        if receiver is None:
            if not operands:
                return None
            unknown = unknown_function(name, symbol.type, *operands)
            known = character.within_ascii(symbol.name, operands[0])
            return unknown if known is None else choose(operands[0].between(0, 127), known, unknown)
        if symbol.owner != STRING.name or any(
            t not in SORTS and n.type in SORTS for n, t in zip(given, symbol.parameters, strict=True)
        ):
            return None
        return self._string_method(node, _content(receiver), arguments, operands)

    def _string_method(self, node: Node, text: Term, arguments: list[Term], operands: list[Term]) -> Term:
        """Strings never change, so the same question gets the same answer."""
        symbol, length = node.symbol, self.length(text, "text")
        if symbol.name in ("length", "isEmpty"):
            return length if symbol.name == "length" else length.eq(0)
        if symbol.name == "equals":
            return ~arguments[0].eq(0) & text.eq(operands[0])
        result = unknown_function(f"String.{symbol.signature}", symbol.type, text, *operands)
        if symbol.name == "charAt":
            self.require((operands[0] >= 0) & (operands[0] < length), "index", node)
        elif symbol.name in ("indexOf", "lastIndexOf"):
            self.assume(result.between(-1, length))
        elif symbol.name in ("startsWith", "endsWith", "contains"):
            self.assume(~result | (self.length(operands[0], "text") <= length))
        return result


def _content(string: Term) -> Term:
    """Equal for equal strings."""
    return unknown_function("content", "int", string)


def _runs_code(node: Node, enum: str) -> bool:
    """Whether the node, in an enum's initialisers, may run code that could look at the enum's constants."""
    symbol = node.symbol
    if node.kind in ("METHOD_INVOCATION", "NEW_CLASS"):
        own = symbol.owner == enum or symbol.owner.removeprefix(f"{enum}$").isdigit()
        return not (symbol.kind == "CONSTRUCTOR" and (own or symbol.owner == "java.lang.Enum"))
    if symbol.static and symbol.kind in ("FIELD", "ENUM_CONSTANT"):  # initialises its class
        return symbol.constant is None and symbol.owner != enum and not symbol.owner.startswith("java.")
    joins = node.kind in ("PLUS", "PLUS_ASSIGNMENT") and node.type not in SORTS  # calls toString
    return joins or node.kind in ("ENHANCED_FOR_LOOP", "TRY", "SWITCH", "SWITCH_EXPRESSION", "INSTANCE_OF")
