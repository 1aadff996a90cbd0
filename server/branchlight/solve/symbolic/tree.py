"""javac's attributed tree of a file, as `TypedTree.java` exports it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from branchlight.candidate.types import BOXES, STRING, UNBOXED, simple_name
from branchlight.solve.symbolic.operators import STEPS, UPDATES
from branchlight.solve.symbolic.outline import DecisionOutline, MethodOutline
from branchlight.source.text import Span

CLASSES = ("CLASS", "INTERFACE", "ENUM", "RECORD", "ANNOTATION_TYPE")
LOOPS = ("WHILE_LOOP", "DO_WHILE_LOOP", "FOR_LOOP", "ENHANCED_FOR_LOOP")
LITERALS = tuple(
    f"{kind}_LITERAL" for kind in ("BOOLEAN", "CHAR", "INT", "LONG", "FLOAT", "DOUBLE", "STRING")
)
IMMUTABLE = frozenset({*BOXES, *UNBOXED, STRING.name})
"""The types whose values never change, and whose methods run no code of a project."""
_SHARED_MODELS = {
    "java.lang.StrictMath": "java.lang.Math",
    "java.lang.StringBuffer": "java.lang.StringBuilder",
}
_LOCALS = ("LOCAL_VARIABLE", "PARAMETER", "EXCEPTION_PARAMETER", "RESOURCE_VARIABLE", "BINDING_VARIABLE")


class Unsupported(Exception):
    """The engine cannot go on. The message completes "the way there ..."."""


class Symbol:
    """A variable, method or class. Types are erased binary names, as in `java.util.Map$Entry[]`."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.kind: str = data["kind"]
        self.name: str = data["name"]
        self.owner: str = data.get("owner", "")
        self.type: str = data.get("type", "")
        self.modifiers = frozenset[str](data["modifiers"])
        self.descriptor: str = data.get("descriptor", "")
        self.parameters: tuple[str, ...] = tuple(data.get("parameters", ()))
        self.supertypes: tuple[str, ...] = tuple(data.get("supertypes", ()))
        self.constant: Any = data.get("constant")
        self.local = self.kind in _LOCALS
        self.static = "static" in self.modifiers

    @cached_property
    def signature(self) -> str:
        """As in `indexOf(String,int)`."""
        return f"{self.name}({','.join(map(simple_name, self.parameters))})"

    @cached_property
    def model_name(self) -> str:
        """Under which `models/` lists a static method or a constructor."""
        return f"{_SHARED_MODELS.get(self.owner, self.owner)}.{self.signature}"

    @property
    def identity(self) -> str:
        """The same in every file that mentions the member."""
        return f"{self.owner}.{self.name}{self.descriptor}"


_NO_SYMBOL = Symbol({"kind": "", "name": "", "modifiers": ()})


class Node:
    __slots__ = ("body", "branch", "decision", "end", "kind", "parts", "start", "symbol", "type", "value")

    def __init__(self, data: Mapping[str, Any], symbols: list[Symbol], offset: Callable[[int], int]) -> None:
        self.kind: str = data["kind"]
        self.start, self.end = offset(data["start"]), offset(data["end"])
        """-1 for what javac supplies."""
        self.type: str = data.get("type", "")
        self.symbol = symbols[data["symbol"]] if "symbol" in data else _NO_SYMBOL
        self.value: Any = data.get("value")
        """A literal's value; whether a block is static; whether a call gathers arguments into an array."""
        self.parts: dict[str, Any] = {}
        for name, part in data.get("parts", {}).items():
            if isinstance(part, list):
                self.parts[name] = [Node(item, symbols, offset) for item in part if item]
            else:
                self.parts[name] = part if isinstance(part, str) else Node(part, symbols, offset)
        self.decision: DecisionOutline | None = None
        """The decision that this condition, switch, for-each or catch is."""
        self.branch: str | None = None
        """The branch that this case is."""
        self.body: MethodOutline | None = None
        """The method that this declares."""

    def __getitem__(self, name: str) -> Node:
        node: Node = self.parts[name]
        return node

    def get(self, name: str) -> Node | None:
        node: Node | None = self.parts.get(name)
        return node

    def all(self, name: str) -> list[Node]:
        nodes: list[Node] = self.parts.get(name, [])
        return nodes

    @property
    def label(self) -> str:
        return str(self.parts.get("label", ""))

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def bare(self) -> Node:
        """Without parentheses."""
        return self["expression"].bare if self.kind == "PARENTHESIZED" else self

    @property
    def names_a_type(self) -> bool:
        """Or a package: as a qualifier, it has no value."""
        named = self.kind in ("IDENTIFIER", "MEMBER_SELECT")
        return (named and self.symbol.kind in (*CLASSES, "TYPE_PARAMETER", "PACKAGE")) or self.kind.endswith(
            "_TYPE"
        )

    @property
    def target(self) -> Node | None:
        """What an assignment, an increment or a decrement changes."""
        if self.kind != "ASSIGNMENT" and self.kind not in UPDATES:
            return None
        return self["expression" if self.kind in STEPS else "variable"].bare

    def argument_types(self) -> list[str] | None:
        """What each argument of a call is converted to. None if javac adds some, as it does in an enum."""
        types, count = list(self.symbol.parameters), len(self.all("arguments"))
        if self.value:
            types[-1:] = [types[-1].removesuffix("[]")] * (count - len(types) + 1)
        return types if len(types) == count else None

    def caught_types(self) -> list[str]:
        """Of a catch clause."""
        parameter = self["parameter"]
        return [each.type for each in parameter["type"].all("typeAlternatives")] or [parameter.symbol.type]

    @property
    def children(self) -> list[Node]:
        parts = [part if isinstance(part, list) else [part] for part in self.parts.values()]
        return [child for part in parts for child in part if isinstance(child, Node)]

    def walk(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def assigned(self) -> list[Symbol]:
        """The variables and fields that are assigned anywhere within."""
        targets = [node.target for node in self.walk() if node.target]
        return list(dict.fromkeys(target.symbol for target in targets if target.kind != "ARRAY_ACCESS"))


@dataclass(frozen=True)
class Labels:
    """Of a case, whichever JDK parsed it."""

    constants: list[Node]
    patterns: list[Node]
    default: bool
    null: bool

    @staticmethod
    def of(case: Node) -> Labels:
        labels = [
            label.get("constantExpression") or label.get("pattern") or label for label in case.all("labels")
        ]
        patterns = [label for label in labels if label.kind.endswith("_PATTERN")]
        return Labels(
            [n for n in labels if n not in patterns and n.kind not in ("DEFAULT_CASE_LABEL", "NULL_LITERAL")],
            patterns,
            any(label.kind == "DEFAULT_CASE_LABEL" for label in labels),
            any(label.kind == "NULL_LITERAL" for label in labels),
        )


def unmatched_branch(switch: Node) -> str | None:
    branches = switch.decision.branches if switch.decision else ()
    return next((branch.key for branch in branches if branch.outcome == "no match"), None)


@dataclass(eq=False)
class Declaration:
    """A class whose source is at hand."""

    node: Node
    outer: Declaration | None
    methods: dict[str, list[Node]] = field(default_factory=dict)
    fields: dict[str, Node] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.node.symbol.type

    def method(self, symbol: Symbol) -> Node | None:
        methods = self.methods.get(symbol.name, ())
        return next((method for method in methods if method.symbol.parameters == symbol.parameters), None)

    @cached_property
    def method_names(self) -> set[str]:
        """Those of its enum constants' bodies too."""
        return {node.symbol.name for node in self.node.walk() if node.kind == "METHOD"}

    @cached_property
    def static_blocks(self) -> list[Node]:
        return [member for member in self.node.all("members") if member.kind == "BLOCK" and member.value]

    @cached_property
    def in_static_blocks(self) -> set[Symbol]:
        return {node.symbol for block in self.static_blocks for node in block.walk()}

    @property
    def components(self) -> list[Symbol]:
        """The instance fields, in order."""
        return [variable.symbol for variable in self.fields.values() if not variable.symbol.static]


class Unit:
    def __init__(self, data: Mapping[str, Any], offset: Callable[[int], int] = int) -> None:
        symbols = [Symbol(symbol) for symbol in data["symbols"]]
        self.roots = [Node(root, symbols, offset) for root in data["classes"]]
        self.errors = [offset(error) for error in data["errors"]]
        self.classes: dict[str, Declaration] = {}
        for root in self.roots:
            self._declare(root)

    def _declare(self, root: Node) -> None:
        enclosing: dict[Node, Declaration] = {}
        for node in root.walk():
            if node.kind not in CLASSES:
                continue
            declaration = self.classes[node.symbol.type] = Declaration(node, enclosing.get(node))
            for member in node.all("members"):
                if member.kind == "METHOD":
                    declaration.methods.setdefault(member.symbol.name, []).append(member)
                elif member.kind == "VARIABLE":
                    declaration.fields[member.symbol.name] = member
                enclosing.update((inner, declaration) for inner in member.walk() if inner.kind in CLASSES)

    def mark(self, bodies: tuple[MethodOutline, ...]) -> None:
        """Ties the nodes to the methods and decisions that the other parser found at the same places."""
        decisions = {
            (decision.span, _family(decision.kind)): decision
            for body in bodies
            for decision in body.decisions
        }
        catches = [decision for decision in decisions.values() if decision.kind == "catch"]
        by_end = {body.span.end: body for body in bodies}
        for node in [node for root in self.roots for node in root.walk()]:
            if node.kind == "METHOD":
                node.body = by_end.get(node.end)
            elif node.kind == "CATCH":
                header = Span(node.start, node["block"].start)
                node.decision = next(
                    (decision for decision in catches if header.encloses(decision.span)), None
                )
            elif node.kind in ("SWITCH", "SWITCH_EXPRESSION", "ENHANCED_FOR_LOOP"):
                family, subject = "foreach" if node.kind in LOOPS else "switch", node["expression"]
                while (
                    not (decision := decisions.get((subject.span, family)))
                    and subject.kind == "PARENTHESIZED"
                ):
                    subject = subject["expression"]
                node.decision = (
                    decision if family == "foreach" or (decision and _mark_cases(node, decision)) else None
                )
            elif node.type and node.kind not in ("PARENTHESIZED", "LOGICAL_COMPLEMENT"):
                node.decision = decisions.get((node.span, "condition"))
            if node.kind == "SWITCH_EXPRESSION" and (node.span, "condition") in decisions:
                # It is two decisions, and a node holds one: parentheses of our own take the second.
                _wrap(node, decisions[node.span, "condition"])


def _family(kind: str) -> str:
    return kind if kind in ("foreach", "switch", "catch") else "condition"


def _mark_cases(switch: Node, decision: DecisionOutline) -> bool:
    """All or none, since a proof about an arm must know every label that leads to it."""
    arms = [branch for branch in decision.branches if branch.outcome != "no match"]
    found = []
    for case in switch.all("cases"):
        first = case.get("body") or next(iter(case.all("statements")), None)
        end = first.start if first else case.end
        found.append(
            [branch.key for branch in arms if branch.span.start < end and case.start < branch.span.end]
        )
    if any(len(keys) != 1 for keys in found):
        return False
    for case, keys in zip(switch.all("cases"), found, strict=True):
        case.branch = keys[0]
    return True


def _wrap(node: Node, decision: DecisionOutline) -> None:
    inner = Node({"kind": node.kind, "start": node.start, "end": node.end, "type": node.type}, [], int)
    inner.parts, inner.decision = node.parts, node.decision
    node.kind, node.parts, node.decision = "PARENTHESIZED", {"expression": inner}, decision
