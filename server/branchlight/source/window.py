"""Follows typing by parsing only the few members around it, and moving the rest."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from branchlight.source.parser import Document
from branchlight.source.structure import Branch, Decision, Method, Problem, SourceFile
from branchlight.source.text import Span, Text, difference

_MARKER = "$end"
"""A field after the window's members. If it is still in the same class, then so is all that follows."""


class Typing:
    """A result with no problems is what `parse` gives. Half-typed text harms only the members around it."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._whole = Document(file.path)
        self._window: _Window | None = None

    def update(self, text: Text) -> SourceFile:
        if text != self._file.text:
            file = self._window.update(text) if self._window else None
            if not file and (window := _open(self._file, text)):
                self._window, file = window, window.update(text)
            self._file = file or self._whole.update(text)
        return self._file


@dataclass(frozen=True)
class _Members:
    methods: list[Method]
    problems: list[Problem]


class _Window:
    """A run of whole members of one class, in a file whose other text stays as it is."""

    def __init__(self, file: SourceFile, span: Span, owner: str) -> None:
        self._file = file
        self._span = span
        self._owner = owner
        self._before, self._after = file.text.content[: span.start], file.text.content[span.end :]
        self._opening = "".join(f"class {name}{{" for name in owner.split("."))
        self._closing = f"\n\nint {_MARKER}=0;" + "\n}" * len(owner.split("."))
        self._document = Document(Path())
        members = _members_of(file)
        self._above = [each for each in members if each.span.start < span.start]
        self._below = [each for each in members if each.span.start >= span.end]
        self._within = members[len(self._above) : len(members) - len(self._below)]
        self._other_keys = {_unnumbered(each) for each in (*self._above, *self._below)}

    def is_sound(self) -> bool:
        """Whether its members read the same alone as in the file. An interface's, for one, may not."""
        read = self._read(self._file.text, self._span.end)
        same = read and not read.problems and list(map(_traits, read.methods))
        return same == list(map(_traits, self._within))

    def update(self, text: Text) -> SourceFile | None:
        """None if more has changed than the window can tell of."""
        content, old = text.content, self._file
        end = len(content) - len(self._after)
        if end < self._span.start or not (content.startswith(self._before) and content.endswith(self._after)):
            return None
        if not (read := self._read(text, end)):
            return None
        changed = {each.key for each in read.methods} ^ {each.key for each in self._within}
        if not self._other_keys.isdisjoint(key.partition("#")[0] for key in changed):
            return None  # members of the same name are numbered
        offset, lines = end - self._span.end, text.line_count - old.text.line_count
        members = [*self._above, *read.methods, *(_moved(each, offset, lines) for each in self._below)]
        return SourceFile(
            old.path,
            text,
            old.package,
            tuple(each for each in members if each.kind != "field" or each.decisions),
            tuple(read.problems),
            tuple(each for each in members if each.kind == "field" and not each.decisions),
        )

    def _read(self, text: Text, end: int) -> _Members | None:
        start = self._span.start
        alone = self._document.update(Text(self._opening + text.content[start:end] + self._closing))
        members = _members_of(alone)
        offset, lines = start - len(self._opening), text.line_of(start) - 1
        if not members or members.pop().key != f"{self._owner}.{_MARKER}":
            return None
        methods = [_moved(each, offset, lines) for each in members]
        problems = [replace(each, span=each.span.shifted(offset)) for each in alone.problems]
        if not problems and all(each.span.end != end for each in methods):
            return None  # a comment or a modifier at its end would bear on the next member
        room = Span(start, min(end + 1, len(text.content)))  # for a missing brace
        spans = [*(each.span for each in methods), *(each.span for each in problems)]
        return _Members(methods, problems) if all(map(room.encloses, spans)) else None


def _open(file: SourceFile, text: Text) -> _Window | None:
    """From the end of the member before the edit to the end of the one that holds it, or comes next."""
    if file.problems:
        return None
    edit = difference(file.text.content, text.content)
    members = [each for each in _members_of(file) if not each.local]
    last = next((each for each in members if each.span.end > edit.end), None)
    earlier = (each for each in reversed(members) if each.span.end <= edit.start)
    previous = next((each for each in earlier if last and each.owner == last.owner), None)
    if not last or not previous:
        return None
    window = _Window(file, Span(previous.span.end, last.span.end), last.owner)
    return window if window.is_sound() else None


def _members_of(file: SourceFile) -> list[Method]:
    return sorted((*file.methods, *file.plain_fields), key=lambda each: each.span.start)


def _unnumbered(method: Method) -> str:
    return method.key.partition("#")[0]


def _traits(method: Method) -> tuple[object, ...]:
    return method.key, method.kind, method.span, method.visibility, method.parameters, method.javadoc


def _moved(method: Method, offset: int, lines: int) -> Method:
    if not offset and not lines:
        return method
    moved = object.__new__(_Moved)
    fields = moved.__dict__
    fields.update(method.__dict__, span=method.span.shifted(offset), line=method.line + lines)
    fields["name_span"] = method.name_span.shifted(offset)
    fields.setdefault("origin", method)
    fields.pop("decisions", None)
    fields.pop("branches", None)
    return moved


def moved_decision(old: Decision, offset: int, lines: int) -> Decision:
    new = Decision(
        old.key, old.kind, old.span.shifted(offset), old.line + lines, old.condition, old.method_key, ()
    )
    branches = (
        Branch(each.key, new, each.outcome, each.span.shifted(offset), each.line + lines)
        for each in old.branches
    )
    object.__setattr__(new, "branches", tuple(branches))  # each refers to the other
    return new


class _Moved(Method):
    """Its branches are moved only when they are asked for: a keystroke moves thousands, and shows few."""

    origin: Method

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        offset, lines = self.span.start - self.origin.span.start, self.line - self.origin.line
        return tuple(moved_decision(each, offset, lines) for each in self.origin.decisions)

    @cached_property
    def branches(self) -> tuple[Branch, ...]:
        return tuple(branch for decision in self.decisions for branch in decision.branches)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Method) and self.key == other.key

    __hash__ = Method.__hash__
