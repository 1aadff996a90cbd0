"""A snippet as a class of its own, and what javac makes of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from branchlight.candidate.nodes import Call
from branchlight.candidate.types import Member
from branchlight.job import Job
from branchlight.project.libraries import TEST_ANNOTATIONS
from branchlight.solve.model.names import Names
from branchlight.solve.model.snippet import Snippet
from branchlight.solve.search.harvest import Node, Reader
from branchlight.solve.subject import Subject
from branchlight.source.text import Text

Part = Literal["frame", "arrange", "act", "claims", "end"]

CLASS, METHOD = "BranchlightTrial", "trial"

# A sum that a model works out in decimals differs from the JVM's in the last digits, and that is no fault.
_SAME = """
static void same$(String name, Object expected, Object actual) {
    boolean same = java.util.Objects.deepEquals(expected, actual);
    if (!same && expected != null && (actual instanceof Double || actual instanceof Float)) {
        double a = ((Number) actual).doubleValue(), b = ((Number) expected).doubleValue();
        same = Math.abs(a - b) / Math.max(Math.abs(b), 1e-300) <= (actual instanceof Float ? 1e-6 : 1e-12);
    }
    if (!same) {
        String text = java.util.Arrays.deepToString(new Object[] {actual});
        text = text.substring(1, text.length() - 1);
        throw new AssertionError(name + (actual instanceof String ? '"' + text + '"' : text));
    }
}"""


class Program:
    """The test method always ends by throwing, so one that passes has returned early and shown nothing."""

    def __init__(
        self, subject: Subject, names: Names, snippet: Snippet, body: Sequence[tuple[Part, str]]
    ) -> None:
        """`body` is what follows Arrange. Its one `act` holds the snippet's."""
        module, package = subject.snapshot.module, subject.file.package
        used = names.of(
            "\n".join([*snippet.parameters, snippet.members, snippet.arrange, *(c for _, c in body)]),
            snippet.imports,
        )
        imports = [
            f"import {'static ' * bool(name.member)}{name.qualified};"
            for name in used.values()
            if name.owner.package
        ]
        opening = [
            f"package {package};" if package else "",
            *imports,
            f"public class {CLASS} {{",
            snippet.members,
            f"@{TEST_ANNOTATIONS[module.framework]}" if module.framework else "",
            f"public void {METHOD}({', '.join(snippet.parameters)}) throws Throwable {{",
        ]
        pieces: list[tuple[Part, str]] = [
            ("frame", "\n".join(opening)),
            ("arrange", snippet.arrange),
            *body,
            ("frame", f"}}{_SAME}\n}}"),
        ]
        self.text = Text("\n".join(code for _, code in pieces))
        self.path = subject.file.path.with_name(f"{CLASS}.java")
        self.class_name = f"{package}.{CLASS}".lstrip(".")
        self._parts = [part for part, code in pieces for _ in code.split("\n")]
        act_line = self.text.line_span(self._parts.index("act") + 1).start
        start = self.text.content.rindex(snippet.act, act_line, act_line + len(dict(body)["act"]))
        self.act = self.text.to_utf16(start), self.text.to_utf16(start + len(snippet.act))

    def part_at(self, line: int | None) -> Part:
        return self._parts[line - 1] if line and 0 < line <= len(self._parts) else "frame"

    def line(self, line: int) -> str:
        return self.text.slice(self.text.line_span(line)).strip()


@dataclass(frozen=True)
class Tree:
    """Of a program that compiles."""

    subject: Subject
    program: Program
    exported: dict[str, Any]

    @staticmethod
    def of(subject: Subject, program: Program, arguments: dict[str, Any], job: Job) -> "Tree":
        return Tree(
            subject, program, subject.compiler.typed_tree(program.path, program.text.content, arguments, job)
        )

    @cached_property
    def nodes(self) -> list[Node]:
        """Those of the test method."""
        methods = (node for node in nodes_of(self.exported["classes"]) if node["kind"] == "METHOD")
        return list(nodes_of(next(node for node in methods if self.symbol(node).get("name") == METHOD)))

    @cached_property
    def act(self) -> Node | None:
        calls = (node for node in self.nodes if node["kind"] in ("METHOD_INVOCATION", "NEW_CLASS"))
        return next((node for node in calls if (node["start"], node["end"]) == self.program.act), None)

    def symbol(self, node: Node) -> Node:
        symbol: Node = self.exported["symbols"][node["symbol"]] if "symbol" in node else {}
        return symbol

    def member(self, node: Node) -> Member | None:
        symbol = self.symbol(node)
        info = self.subject.catalog.describe(symbol["owner"]) if "owner" in symbol else None
        wanted = symbol.get("name"), symbol.get("descriptor")
        return next((m for m in (info.members if info else ()) if (m.name, m.descriptor) == wanted), None)

    def reader(self) -> Reader:
        return Reader(self.subject, self.exported["symbols"])

    def calls(self) -> list[Call]:
        """Those that a candidate can express, in order."""
        return list(self.reader().calls(self.nodes[0]))


def nodes_of(root: Any) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif isinstance(node, dict):
            yield node
            pending += reversed(node.get("parts", {}).values())
