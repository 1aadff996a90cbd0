"""Comments that take code out of the count.

    if (cache == null) {   // branchlight: ignore           the branches on this line
    if (cache == null) {   // branchlight: ignore true      only those with this outcome
    // branchlight: ignore                                  alone on its line: the next line of code
    // branchlight: ignore method                           the method that it is in, or the next one
    // branchlight: ignore file

A reason may follow, after a dash, a colon or a parenthesis.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from branchlight.coverage.comments import comments_in, next_code
from branchlight.source.model import Branch, Method, SourceFile
from branchlight.source.text import Span

_DIRECTIVE = re.compile(r"/[/*]+[\s*]*branchlight: *ignore\b(?: +(file|method|true|false)\b)?")


@dataclass
class Exclusions:
    branches: set[Branch] = field(default_factory=set)
    methods: set[Method] = field(default_factory=set)
    lines: set[int] = field(default_factory=set)


def exclusions_in(file: SourceFile) -> Exclusions:
    found = Exclusions()
    text = file.text
    for comment, scope in _directives(text.content):
        line = text.line_of(comment.start)
        alone = not text.content[text.line_span(line).start : comment.start].strip()
        following = next_code(text.content, comment.end)
        if scope == "file":
            _exclude(file, Span(0, len(text.content)), found)
        elif scope == "method":
            if method := _method_for(file, comment, following if alone else None):
                _exclude(file, method.span, found)
        else:
            line = text.line_of(following) if alone else line
            found.branches |= {b for b in file.branches if b.line == line and scope in (None, b.outcome)}
            if not scope:
                found.lines.add(line)
    return found


def _directives(content: str) -> Iterator[tuple[Span, str | None]]:
    if "branchlight:" in content:
        for comment in comments_in(content):
            if directive := _DIRECTIVE.match(comment[0]):
                yield Span(*comment.span()), directive[1]


def _method_for(file: SourceFile, comment: Span, following: int | None) -> Method | None:
    below = next((method for method in file.methods if method.span.start == following), None)
    line = file.text.line_of(comment.start)
    beside = next((method for method in file.methods if method.line == line), None)
    return below or beside or file.method_at(comment.start)


def _exclude(file: SourceFile, span: Span, found: Exclusions) -> None:
    methods = [method for method in file.methods if span.encloses(method.span)]
    found.methods.update(methods)
    found.branches.update(branch for method in methods for branch in method.branches)
    found.lines.update(range(file.text.line_of(span.start), file.text.line_of(span.end) + 1))
