"""Puts tests into their class, by insertions only."""

from collections.abc import Sequence
from dataclasses import dataclass

from branchlight.project.conventions import Conventions
from branchlight.solve.subject import Subject
from branchlight.source.text import Edit, Span, Text, apply_edits
from branchlight.write.literals import unicode_escape
from branchlight.write.method import Draft, Rendered, render
from branchlight.write.naming import name_tests
from branchlight.write.scope import Scope
from branchlight.write.testfile import Outline, add_first, add_imports, add_last, import_blocks


@dataclass(frozen=True, slots=True)
class Placed:
    draft: Draft
    name: str
    rendered: Rendered
    first_line: int
    """In the merged text, from 1."""

    def holds_line(self, line: int) -> bool:
        return 0 <= line - self.first_line < len(self.rendered.lines)


@dataclass(frozen=True, slots=True)
class Merged:
    edits: tuple[Edit, ...]
    text: Text
    tests: tuple[Placed, ...]


def merge(subject: Subject, conventions: Conventions, outline: Outline, drafts: Sequence[Draft]) -> Merged:
    old, newline = conventions.text or Text(""), conventions.newline
    if not drafts:
        return Merged((), old, ())
    scope = Scope(subject, outline)
    names = name_tests([draft.row for draft in drafts], outline.methods, conventions.naming)
    tests = [
        render(subject, draft, name, scope, conventions) for draft, name in zip(drafts, names, strict=True)
    ]
    methods = _spaced([test.lines for test in tests])
    fields = _spaced(
        [
            [conventions.indent * (line.depth + 1) * bool(line.code) + line.code for line in lines]
            for lines in scope.fixtures.values()
        ]
    )
    if outline.body:
        edits = add_imports(old, outline, scope.imports, newline)
        edits += [add_first(old, outline.body, fields, newline)] if fields else []
        edits.append(add_last(old, outline.body, methods, newline))
    else:
        package = [f"package {subject.file.package};", ""] if subject.file.package else []
        access = "" if conventions.framework == "junit5" else "public "
        opening = [*package, *import_blocks(scope.imports), f"{access}class {conventions.path.stem} {{", ""]
        lines = [*opening, *_spaced([fields, methods]), "}", ""]
        edits = [Edit(Span(0, 0), newline.join(lines))]
    edits = [Edit(edit.span, _encodable(edit.text, subject.snapshot.module.encoding)) for edit in edits]
    text = apply_edits(old, edits)

    start = text.content.rindex(_encodable(newline.join(methods), subject.snapshot.module.encoding))
    line = text.line_of(start)
    placed = []
    for draft, name, test in zip(drafts, names, tests, strict=True):
        placed.append(Placed(draft, name, test, line))
        line += len(test.lines) + 1
    return Merged(tuple(edits), text, tuple(placed))


def _spaced(blocks: Sequence[list[str]]) -> list[str]:
    return [line for block in blocks if block for line in ("", *block)][1:]


def _encodable(code: str, encoding: str) -> str:
    """Java reads a unicode escape anywhere, so what the file's encoding lacks can always be written."""
    if code.isascii():
        return code
    return "".join(each if each.encode(encoding, "ignore") else unicode_escape(each) for each in code)
