"""Puts tests into their class, by insertions only."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from branchlight.project.conventions import Conventions
from branchlight.solve.subject import Subject
from branchlight.source.text import Edit, Span, Text, apply_edits
from branchlight.write.literals import unicode_escape
from branchlight.write.method import Draft, Rendered, render
from branchlight.write.naming import name_tests
from branchlight.write.parameterized import render_table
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
    if not drafts:
        return Merged((), conventions.text or Text(""), ())
    scope = Scope(subject, outline)
    names = name_tests([draft.row for draft in drafts], outline.methods, conventions.naming)
    tests = [
        (render_table if draft.table else render)(subject, draft, name, scope, conventions)
        for draft, name in zip(drafts, names, strict=True)
    ]
    edits, text, first_lines = place(subject, conventions, outline, scope, [test.lines for test in tests])
    return Merged(edits, text, tuple(map(Placed, drafts, names, tests, first_lines)))


def place(
    subject: Subject, conventions: Conventions, outline: Outline, scope: Scope, tests: Sequence[list[str]]
) -> tuple[tuple[Edit, ...], Text, list[int]]:
    """Of methods that were rendered in `scope`: the insertions, the new text, and each one's first line."""
    old, newline = conventions.text or Text(""), conventions.newline
    methods = _spaced(tests)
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
        lines = [*conventions.licence, *opening, *_spaced([fields, methods]), "}", ""]
        edits = [Edit(Span(0, 0), newline.join(lines))]
    edits = [Edit(edit.span, encodable(edit.text, subject.snapshot.module.encoding)) for edit in edits]
    text = apply_edits(old, edits)

    start = text.content.rindex(encodable(newline.join(methods), subject.snapshot.module.encoding))
    first_lines = accumulate((len(test) + 1 for test in tests[:-1]), initial=text.line_of(start))
    return tuple(edits), text, list(first_lines)


def _spaced(blocks: Sequence[list[str]]) -> list[str]:
    return [line for block in blocks if block for line in ("", *block)][1:]


def encodable(code: str, encoding: str) -> str:
    """Java reads a unicode escape anywhere, so what the file's encoding lacks can always be written."""
    if code.isascii():
        return code
    return "".join(each if each.encode(encoding, "ignore") else unicode_escape(each) for each in code)
