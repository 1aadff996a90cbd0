"""Reads a Java expression as documentation and tests write it: `n < 0`, `["a", "b"]`, `List.of(1)`."""

import math
import re
from collections.abc import Callable

from tree_sitter import Node

from branchlight.candidate.arithmetic import FLOATS, RANGES, WIDTHS, narrowing
from branchlight.candidate.types import BOXES, simple_name
from branchlight.jvm.sandbox.wire import code_units
from branchlight.solve.spec.terms import (
    ANYTHING,
    ORDERINGS,
    ZERO,
    Char,
    Maybe,
    Named,
    Plain,
    Term,
    Undecided,
    apply,
    both,
    constant,
    either,
    evaluate,
    is_number,
    negation,
)
from branchlight.source.escapes import literal_text
from branchlight.source.grammar import child, parse_fresh
from branchlight.source.masking import skeleton, unescaped

Names = Callable[[str], Term | None]
"""Gives what a name stands for, qualified or not."""

_BEFORE = "class A { Object a = "
_WILDCARD = "$any"
_LIMITS: dict[str, Plain] = {
    **{
        f"{simple_name(BOXES[kind])}.{end}_VALUE": limit
        for kind in ("byte", "short", "int", "long")
        for end, limit in zip(("MIN", "MAX"), RANGES[kind], strict=True)
    },
    **{
        f"{box}.{name}": value
        for box in ("Float", "Double")
        for name, value in (
            ("NaN", math.nan),
            ("POSITIVE_INFINITY", math.inf),
            ("NEGATIVE_INFINITY", -math.inf),
        )
    },
    "NaN": math.nan,
    "Double.MAX_VALUE": 1.7976931348623157e308,
    "Double.MIN_VALUE": 5e-324,
    "Boolean.TRUE": True,
    "Boolean.FALSE": False,
}
_BOXING = re.compile(r"(Boolean|Byte|Short|Character|Integer|Long|Float|Double)\.valueOf")
_LISTS = ("List.of", "Arrays.asList", "asList", "Collections.emptyList", "Collections.singletonList")
_METHODS = {"length": "size", "size": "size", "isBlank": "blank", "equals": "=="}
_RELATIONS = ("contains", "startsWith", "endsWith")


def enum_constants(name: str) -> Term | None:
    """Takes any name in capitals for an enum constant."""
    last = name.rpartition(".")[2]
    return constant(Named(last)) if last.isupper() else None


def read_java(code: str, names: Names = enum_constants) -> Term | None:
    """None unless all of it is understood."""
    source = f"{_BEFORE}{_as_java(code)}; }}"
    root = parse_fresh(skeleton(source)).root_node
    if root.has_error or len(root.children) != 1:
        return None
    value = child(child(child(root.children[0], "body").named_children[0], "declarator"), "value")
    if source[value.end_byte :].strip() != "; }":
        return None
    try:
        return _Reader(source, names).read(value)
    except (Undecided, ValueError, OverflowError):
        return None


def _as_java(code: str) -> str:
    """Spells out `[1, 2]`, `{1, 2}`, a lone `*` and a single `=`."""
    masked = skeleton(code).decode()
    pieces = list(code)
    opened: list[bool] = []
    for found in re.finditer(r"[\[\]{}*]|(?<![<>=!])=(?!=)", masked):
        at, mark = found.start(), found[0]
        starts_operand = masked[:at].rstrip()[-1:] in ("", "(", ",", "[", "{")
        if mark in "[{":
            opened.append(starts_operand)
            pieces[at] = "List.of(" if starts_operand else mark
        elif mark in "]}":
            pieces[at] = ")" if opened and opened.pop() else mark
        elif mark == "=":
            pieces[at] = "=="
        elif starts_operand:
            pieces[at] = _WILDCARD
    return "".join(pieces)


class _Reader:
    def __init__(self, source: str, names: Names) -> None:
        self._source = source
        self._names = names

    def read(self, node: Node) -> Term:
        text = self._text(node)
        match node.type:
            case "true" | "false" | "null_literal":
                return constant({"true": True, "false": False, "null": None}[text])
            case "string_literal":
                return constant(_unquoted(text))
            case "decimal_integer_literal" | "hex_integer_literal" | "binary_integer_literal":
                return constant(_whole(text))
            case "decimal_floating_point_literal":
                return constant(
                    narrowing("float" if text[-1] in "fF" else "double")(float(text.rstrip("fFdD")))
                )
            case "parenthesized_expression":
                return self.read(node.named_children[0])
            case "cast_expression":
                return self._cast(self._text(child(node, "type")), self.read(child(node, "value")))
            case "array_creation_expression" | "array_initializer":
                return self._array(node)
            case "identifier" | "field_access":
                return self._name(node, "".join(text.split()))
            case "unary_expression":
                return self._unary(text[0], self.read(child(node, "operand")))
            case "binary_expression":
                return self._binary(node)
            case "method_invocation":
                return self._call(node)
        raise Undecided

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte]

    def _values(self, node: Node) -> tuple[Plain, ...]:
        return tuple(evaluate(self.read(part), {}) for part in node.named_children)

    @staticmethod
    def _cast(type_: str, term: Term) -> Term:
        if type_ not in (*WIDTHS, *FLOATS) or term.op != "constant" or not is_number(term.value):
            return term
        if isinstance(term.value, float) and type_ in WIDTHS:
            raise Undecided
        number = narrowing(type_)(term.value)
        return constant(Char(number) if type_ == "char" else number)

    def _array(self, node: Node) -> Term:
        if items := (node if node.type == "array_initializer" else node.child_by_field_name("value")):
            return constant(self._values(items))
        if not re.fullmatch(r"new [\w.]+ ?\[0\]", self._text(node)):
            raise Undecided
        return constant(())

    def _name(self, node: Node, name: str) -> Term:
        if name == _WILDCARD:
            return ANYTHING
        if name in _LIMITS:
            return constant(_LIMITS[name])
        if name.endswith(".length"):
            return apply("size", self.read(child(node, "object")))
        if not (found := self._names(name)):
            raise Undecided
        return found

    @staticmethod
    def _unary(operator: str, operand: Term) -> Term:
        if operator == "!":
            return negation(operand)
        if operator != "-":
            raise Undecided
        value = operand.value
        return (
            constant(-value)
            if operand.op == "constant" and isinstance(value, int | float)
            else apply("-", ZERO, operand)
        )

    def _binary(self, node: Node) -> Term:
        operator = self._text(child(node, "operator"))
        left, right = self.read(child(node, "left")), self.read(child(node, "right"))
        if operator in ("&&", "||"):
            return (both if operator == "&&" else either)(left, right)
        if operator == "!=":
            return negation(apply("==", left, right))
        if operator in ORDERINGS and left.op in ORDERINGS:  # 0 <= n < 10
            return both(left, apply(operator, left.parts[1], right))
        if operator not in (*ORDERINGS, "==", "+", "-", "*", "/", "%"):
            raise Undecided
        if left.op == right.op == "constant":
            if operator == "+" and isinstance(left.value, str) and isinstance(right.value, str):
                return constant(left.value + right.value)
            return constant(evaluate(apply(operator, left, right), {}))
        return apply(operator, left, right)

    def _call(self, node: Node) -> Term:
        name, given = self._text(child(node, "name")), child(node, "arguments")
        target = node.child_by_field_name("object")
        full = f"{''.join(self._text(target).split())}.{name}" if target else name
        if full in _LISTS:
            return constant(self._values(given))
        if full in ("Set.of", "Collections.emptySet", "Collections.singleton"):
            return constant(frozenset(self._values(given)))
        if full in ("Optional.of", "Optional.empty"):
            return constant(Maybe(self._values(given)))
        parts = [self.read(part) for part in given.named_children]
        if _BOXING.fullmatch(full) and len(parts) == 1 and not isinstance(parts[0].value, str):
            return parts[0]
        if (full.removeprefix("Math."), len(parts)) in (("abs", 1), ("min", 2), ("max", 2)):
            return apply(name, *parts)
        if target and name == "isEmpty" and not parts:
            return apply("==", apply("size", self.read(target)), ZERO)
        if (
            target
            and (name in _METHODS or name in _RELATIONS)
            and len(parts) == (name in (*_RELATIONS, "equals"))
        ):
            return apply(_METHODS.get(name, name), self.read(target), *parts)
        raise Undecided


def _whole(text: str) -> int:
    """Hexadecimal and binary digits give the bits, and so may set the sign."""
    number, kind = int(text.rstrip("lL"), 0), "long" if text[-1] in "lL" else "int"
    wraps = text[:2].lower() in ("0x", "0b") and number.bit_length() == WIDTHS[kind]
    return int(narrowing(kind)(number)) if wraps else number


def _unquoted(literal: str) -> str | Char:
    """Documentation also puts whole words in single quotes."""
    if literal.startswith('"""'):
        raise Undecided
    text = code_units(literal_text(unescaped(literal)[1:-1], strict=True))
    return Char(ord(text)) if literal[0] == "'" and len(text) == 1 else text
