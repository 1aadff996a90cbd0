"""What a model is told of the code: its text, its variables' types, and the members that really exist."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from branchlight.candidate.types import OBJECT, JType, Member, parse_type_name
from branchlight.jvm.build.options import level_of
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.model.snippet import TEMP_DIR
from branchlight.solve.subject import Subject
from branchlight.solve.symbolic.tree import Unit
from branchlight.solve.values.producers import Producers
from branchlight.solve.values.recipes import is_jdk
from branchlight.source.masking import one_line
from branchlight.source.structure import Method

_WHOLE_SOURCE = 24_000
"""Characters. Of a longer file, only the methods that bear on the question keep their text."""
_LONGEST_SOURCE = 60_000
_MOST_ENTRIES, _MOST_TYPES, _MOST_MAKERS, _MOST_METHODS = 4, 10, 8, 25

_Kind = Literal["parameter", "local", "field"]
_KINDS: dict[str, _Kind] = {"PARAMETER": "parameter", "FIELD": "field"}


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    kind: _Kind
    type: JType
    """Erased."""
    arguments: str
    """Its type arguments, as they are written."""
    offset: int

    @property
    def numerical(self) -> bool:
        return JType(self.type.name).primitive is not None

    def __str__(self) -> str:
        if self.type.dimensions:
            return f"{self.name}: {spelt(self.type)}, with elements of type {spelt(self.type.element)}"
        if not self.arguments:
            return f"{self.name}: {spelt(self.type)}"
        holds = "keys and values" if self.type.name.endswith("Map") else "elements"
        return f"{self.name}: {spelt(self.type)}, with {holds} of type {self.arguments}"


class Context:
    def __init__(self, subject: Subject, outline: CallGraph) -> None:
        self.file = subject.file
        self._subject = subject
        self._catalog = subject.catalog
        self._outline = outline
        self._producers = Producers(subject.catalog, subject.file.package, outline.owns, mockito=False)

    def source(self, method: Method) -> str:
        """With line numbers."""
        text = self.file.text
        hidden: set[int] = set()
        if len(text.content) > _WHOLE_SOURCE:
            near = {each for each, depth in self._outline.leading_to(method).items() if depth <= 2}
            named = set(re.findall(r"(\w+)\s*\(", self._outline.text(method)))
            shown = [each for each in self.file.methods if each in near or each.name in named]
            for each in self.file.methods:
                if each.kind == "method" and not any(each.span.encloses(kept.span) for kept in shown):
                    hidden.update(self._lines_with_javadoc(each))
            hidden.difference_update(*map(self._lines_with_javadoc, shown))
        lines = {n: f"{n}  {text.slice(text.line_span(n))}" for n in range(1, text.line_count + 1)}
        kept = [n for n in lines if n not in hidden and text.slice(text.line_span(n)).strip()]
        room, chosen = _LONGEST_SOURCE, []
        own = self._lines_with_javadoc(method)
        for n in sorted(kept, key=lambda n: (n not in own, abs(n - method.line))):
            if (room := room - len(lines[n])) < 0:
                break
            chosen.append(n)
        return "\n".join(lines[n] for n in sorted(chosen))

    def _lines_with_javadoc(self, method: Method) -> range:
        text = self.file.text
        start = text.content.rfind("/**", 0, method.span.start) if method.javadoc else -1
        return range(
            text.line_of(method.span.start if start < 0 else start), text.line_of(method.span.end) + 1
        )

    def signature(self, method: Method) -> str:
        member = self._outline.members.get(method)
        return signature(member) if member else f"{method.owner}.{method.name}, at line {method.line}"

    def setting(self) -> str:
        """Where the Java will be compiled and run."""
        snapshot = self._subject.snapshot
        module = snapshot.module
        facts = [
            f"Java {level_of(module, snapshot.jdk)}",
            f"package {self.file.package}" if self.file.package else "the unnamed package",
            "Mockito is available" if module.has_mockito else "there is no mocking library",
        ]
        if module.framework == "junit5":
            facts.append(f"the variable {TEMP_DIR}, a java.nio.file.Path, is an empty folder to write in")
        return "; ".join(facts)

    def variables(self, method: Method) -> list[Variable]:
        """Its parameters and locals, and the fields that it mentions."""
        words = set(re.findall(r"[\w$]+", self._outline.text(method)))
        return [
            each
            for each in self._variables
            if (each.name in words if each.kind == "field" else method.span.contains(each.offset))
        ]

    @cached_property
    def _variables(self) -> list[Variable]:
        subject, text = self._subject, self.file.text
        try:
            tree = subject.compiler.typed_tree(self.file.path, text.content, subject.snapshot.javac_arguments)
            unit = Unit(tree, text.from_utf16)
        except RecursionError:  # nested too deeply
            return []
        found = []
        for node in (node for root in unit.roots for node in root.walk()):
            symbol = node.symbol
            kind = _KINDS.get(symbol.kind, "local" if symbol.local else None)
            if node.kind == "VARIABLE" and kind and node.end >= 0:
                declared = node.get("type")
                written = (
                    one_line(text.slice(declared.span))
                    if declared and 0 <= declared.start < declared.end
                    else ""
                )
                arguments = written.partition("<")[2].rpartition(">")[0]
                found.append(Variable(symbol.name, kind, parse_type_name(symbol.type), arguments, node.start))
        return found

    def api(self, method: Method) -> str:
        """The calls that lead into the method, and how to make and change what they take."""
        members = (self._outline.members.get(each) for each in self._outline.leading_to(method))
        entries = [member for member in members if member and self._visible(member)][:_MOST_ENTRIES]
        lines = ["Calls that lead there:", *(f"  {signature(entry)}" for entry in entries)] if entries else []
        wanted = [entry.owner for entry in entries if not entry.static]
        wanted += [name for entry in entries for name in _own_types(entry)]
        direct = set(wanted)
        listed: list[str] = []
        for name in wanted:
            if name in listed or len(listed) == _MOST_TYPES:
                continue
            listed.append(name)
            producers = sorted(self._producers.of(name), key=lambda producer: -producer.weight)
            makers = [p.member for p in producers if p.member][:_MOST_MAKERS]
            subtypes = [p.owner.name for p in producers if p.kind == "subtype" and p.owner][:_MOST_MAKERS]
            wanted += [*subtypes, *(own for maker in makers for own in _own_types(maker))]
            lines += [f"To make a {spelt(JType(name))}:", *(f"  {signature(maker)}" for maker in makers)]
            lines += [f"  its subtype {spelt(JType(subtype))}" for subtype in subtypes]
            lines += [] if makers or subtypes else ["  nothing exists; implement it"]
            methods = self.methods_of(name) if name in direct or not makers else []
            lines += ["Its methods:"] * bool(methods) + [f"  {signature(each)}" for each in methods]
        return "\n".join(lines)

    def methods_of(self, name: str) -> list[Member]:
        members = self._catalog.members(JType(name))
        usable = [m for m in members if m.kind == "method" and not m.static and m.owner != OBJECT.name]
        return [member for member in usable if self._visible(member)][:_MOST_METHODS]

    def _visible(self, member: Member) -> bool:
        package = self.file.package
        return self._catalog.accessible(member, package) and self._catalog.accessible(
            JType(member.owner), package
        )


def _own_types(member: Member) -> Iterator[str]:
    """The classes among its parameters that are not the JDK's, which a model knows."""
    pending = [parameter.type for parameter in member.parameters]
    for type_ in pending:
        pending += type_.arguments
        if not (type_.variable or JType(type_.name).is_primitive or is_jdk(type_.name)):
            yield type_.name


def spelt(type_: JType) -> str:
    name = re.sub(r"^java\.lang\.(?=[A-Z])", "", type_.name).replace("$", ".")
    arguments = f"<{_listed(map(spelt, type_.arguments))}>" if type_.arguments else ""
    return f"? {type_.wildcard} " * bool(type_.wildcard) + name + arguments + "[]" * type_.dimensions


def signature(member: Member) -> str:
    owner = spelt(JType(member.owner))
    static = "static " * member.static
    if member.kind == "field":
        return f"{static}{spelt(member.type)} {owner}.{member.name}"
    parameters = _listed(f"{spelt(each.type)} {each.name}".rstrip() for each in member.parameters)
    throws = f" throws {_listed(map(spelt, member.throws))}" if member.throws else ""
    if member.kind == "constructor":
        return f"new {owner}({parameters}){throws}"
    return f"{static}{spelt(member.type)} {owner}.{member.name}({parameters}){throws}"


def _listed(items: Iterable[str]) -> str:
    return ", ".join(items)
