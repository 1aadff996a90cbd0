"""A file's methods, fields and initialisers as javac sees them, in a form that suits comparing."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from branchlight.candidate.types import simple_name
from branchlight.solve.symbolic.tree import CLASSES, Declaration, Node, Symbol, Unit
from branchlight.source.masking import one_line
from branchlight.source.text import Span, Text

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|@?[\w$]+|\S""")
_NUMBERED = re.compile(r"\$\d+")
"""javac numbers anonymous classes through a file, so adding one renames those after it."""
_INERT = ("@Override", "@Deprecated", "@SuppressWarnings", "@SafeVarargs", "@FunctionalInterface")


@dataclass(frozen=True, eq=False)
class Member:
    """A local or anonymous class is part of the member that holds it."""

    key: str
    """The same in every revision and in every file that mentions it."""
    node: Node
    owner: Declaration
    file: "TypedFile"

    @property
    def text(self) -> Text:
        return self.file.text

    @property
    def symbol(self) -> Symbol:
        return self.node.symbol

    @property
    def is_method(self) -> bool:
        return self.node.kind == "METHOD"

    @property
    def has_body(self) -> bool:
        return self.is_method and self.node.get("body") is not None

    @property
    def is_constructor(self) -> bool:
        return self.symbol.kind == "CONSTRUCTOR"

    @property
    def is_static(self) -> bool:
        return bool(self.node.value) if self.node.kind == "BLOCK" else self.symbol.static

    @property
    def is_private(self) -> bool:
        return "private" in self.symbol.modifiers

    @property
    def is_written(self) -> bool:
        """False for what the compiler or an annotation processor supplies."""
        return 0 <= self.node.start < self.node.end

    @property
    def has_fixed_target(self) -> bool:
        """A call of it runs this very code, whatever the receiver's class."""
        closed = {"private", "static", "final"} & self.symbol.modifiers
        return bool(closed) or self.is_constructor or "final" in self.owner.node.symbol.modifiers

    @property
    def name(self) -> str:
        if self.node.kind == "BLOCK":
            return "static" if self.is_static else "initializer"
        return simple_name(self.owner.name) if self.is_constructor else self.symbol.name

    @property
    def source(self) -> str:
        return self.text.slice(self.node.span) if self.is_written else ""

    @cached_property
    def tokens(self) -> list[str]:
        return tokens_of(self.source)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.node)

    @cached_property
    def annotations(self) -> list[str]:
        """Those anywhere within it that a framework or a processor may act on, with their arguments."""
        return annotations_in(self.tokens)

    @cached_property
    def header(self) -> list[str]:
        body = self.node.get("body")
        return (
            tokens_of(self.text.slice(Span(self.node.start, body.start))) if body and self.is_written else []
        )

    @cached_property
    def mentions(self) -> frozenset[str]:
        """The keys of the methods and fields that it names."""
        return frozenset(key_of(node.symbol) for node in self.node.walk() if node is not self.node)


class TypedFile:
    """One revision of a file. `tree` is what `TypedTree.java` exports."""

    def __init__(self, text: Text, tree: Mapping[str, Any]) -> None:
        self.text = text
        self.tree = tree
        self.members: dict[str, Member] = {}
        self.headers: dict[str, list[str]] = {}
        """For each class, its declaration up to its body, and the order of its initialisers."""
        unit = Unit(tree, text.from_utf16)
        self.classes = {node.symbol.type: node for node in _classes(unit.roots)}
        for name in self.classes:
            self._read(unit.classes[name])

    def __reduce__(self) -> tuple[type["TypedFile"], tuple[Text, Mapping[str, Any]]]:
        return TypedFile, (self.text, self.tree)

    def _read(self, owner: Declaration) -> None:
        blocks = {True: 0, False: 0}
        initialisers = []
        for node in owner.node.all("members"):
            if node.kind == "BLOCK":
                blocks[bool(node.value)] += 1
                key = f"{owner.name}.<{'static ' * bool(node.value)}block {blocks[bool(node.value)]}>"
            elif node.kind in ("METHOD", "VARIABLE"):
                key = key_of(node.symbol)
            else:
                continue
            self.members[key] = Member(key, node, owner, self)
            if node.kind == "BLOCK" or (node.get("initializer") and node.symbol.constant is None):
                initialisers.append(key)
        symbol = owner.node.symbol
        opening = _before_body(tokens_of(self.text.slice(owner.node.span)))
        self.headers[owner.name] = [symbol.kind, *symbol.supertypes, *annotations_in(opening), *initialisers]


def key_of(symbol: Symbol) -> str:
    """A field's type and a method's being static count, since callers are compiled for them."""
    return f"{'static ' * symbol.static}{symbol.owner}.{symbol.name}{symbol.descriptor or ':' + symbol.type}"


def tokens_of(source: str) -> list[str]:
    return _TOKEN.findall(one_line(source))


def annotations_in(tokens: list[str]) -> list[str]:
    found: list[str] = []
    depth, inert = 0, False
    for previous, token in zip(["", *tokens], tokens, strict=False):
        follows = bool(found or inert) and previous.startswith("@")
        if not depth and token.startswith("@"):
            inert = token in _INERT
        elif not depth and not (follows and token == "("):
            continue
        depth += (token == "(") - (token == ")")
        found += [] if inert else [token]
    return found


def fingerprint(root: Node) -> str:
    """Equal for code that is the same once names are resolved, whatever its local variables are called."""
    numbers: dict[Symbol, int] = {}
    digest = hashlib.sha256()
    for node in root.walk():
        symbol = node.symbol
        if symbol.local:
            named: object = numbers.setdefault(symbol, len(numbers)), symbol.type
        else:
            flags = (
                symbol.modifiers & {"volatile", "synchronized"} if node.kind in ("VARIABLE", "METHOD") else ()
            )
            named = _NUMBERED.sub("$", f"{key_of(symbol)} {symbol.supertypes}"), sorted(flags)
        parts = [(name, len(part) if isinstance(part, list) else -1) for name, part in node.parts.items()]
        type_ = _NUMBERED.sub("$", node.type)
        digest.update(
            ascii((node.kind, type_, named, symbol.constant, node.value, node.label, parts)).encode()
        )
    return digest.hexdigest()


def _classes(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.kind in CLASSES:
            yield node
            yield from _classes(node.all("members"))


def _before_body(tokens: list[str]) -> list[str]:
    depth = 0
    for at, token in enumerate(tokens):
        depth += (token == "(") - (token == ")")
        if token == "{" and not depth:
            return tokens[:at]
    return tokens
