"""Text, and the ways of pointing into it. An offset counts code points."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal

Encoding = Literal["utf-8", "utf-16", "utf-32"]
"""The unit that a column counts."""

# Java and the protocol agree on these three. str.splitlines would add form feeds and U+2028.
_LINE_END = re.compile(r"\r\n|\r|\n")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: int
    end: int
    """Just past the last character."""

    def contains(self, offset: int) -> bool:
        """A cursor at either edge is inside."""
        return self.start <= offset <= self.end

    def encloses(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


@dataclass(frozen=True, slots=True)
class Edit:
    span: Span
    text: str


@dataclass(frozen=True)
class Text:
    content: str

    @cached_property
    def newline(self) -> str:
        """The line end that most lines use."""
        pairs = self.content.count("\r\n")
        counts = {
            "\n": self.content.count("\n") - pairs,
            "\r\n": pairs,
            "\r": self.content.count("\r") - pairs,
        }
        return max(counts, key=counts.__getitem__)

    @property
    def line_count(self) -> int:
        return len(self._line_starts)

    def slice(self, span: Span) -> str:
        return self.content[span.start : span.end]

    def line_of(self, offset: int) -> int:
        """From 1."""
        return bisect_right(self._line_starts, offset)

    def line_span(self, line: int) -> Span:
        """A line, counted from 1, without its line end."""
        start = self._line_starts[line - 1]
        end = _LINE_END.search(self.content, start)
        return Span(start, end.start() if end else len(self.content))

    def position(self, offset: int, encoding: Encoding = "utf-16") -> tuple[int, int]:
        """Line and column, both from 0."""
        line = self.line_of(offset) - 1
        return line, _width(self.content[self._line_starts[line] : offset], encoding)

    def offset(self, line: int, column: int, encoding: Encoding = "utf-16") -> int:
        """The inverse of `position`. A place past the end of its line, or of the text, means that end."""
        if line >= self.line_count:
            return len(self.content)
        span = self.line_span(line + 1)
        characters = self.slice(span)
        if encoding == "utf-32" or characters.isascii():
            return min(span.start + column, span.end)
        ends = list(accumulate(_width(character, encoding) for character in characters))
        return span.start + bisect_right(ends, column)

    def to_utf16(self, offset: int) -> int:
        """The offset as javac counts it."""
        return offset + bisect_left(self._astral, offset)

    def from_utf16(self, units: int) -> int:
        astral = self._astral
        return units - bisect_left(range(len(astral)), units, key=lambda index: astral[index] + index)

    def edited(self, edit: Edit) -> "Text":
        """As `apply_edits`, but looks for line ends only around the edit."""
        result = apply_edits(self, [edit])
        starts, growth = self._line_starts, len(result.content) - len(self.content)
        # A line to spare at each side, since an edit can join or part the two halves of a CRLF.
        first = max(self.line_of(edit.span.start) - 2, 0)
        later = starts[self.line_of(edit.span.end) + 1 :]
        around = Text(result.content[starts[first] : later[0] + growth if later else None])
        result.__dict__["_line_starts"] = [
            *starts[:first],
            *[starts[first] + start for start in around._line_starts],
            *[start + growth for start in later[1:]],
        ]
        return result

    @cached_property
    def _line_starts(self) -> list[int]:
        lines = self.content.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        return list(accumulate([len(line) + 1 for line in lines[:-1]], initial=0))

    @cached_property
    def _astral(self) -> list[int]:
        return [] if self.content.isascii() else [found.start() for found in _ASTRAL.finditer(self.content)]


def apply_edits(text: Text, edits: Iterable[Edit]) -> Text:
    """All spans refer to `text`, and may not overlap. Insertions at one place keep their order."""
    pieces = []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.span.start, edit.span.end)):
        if edit.span.start < done:
            raise ValueError(f"Edits overlap at offset {edit.span.start}.")
        pieces += [text.content[done : edit.span.start], edit.text]
        done = edit.span.end
    return Text("".join([*pieces, text.content[done:]]))


def difference(old: str, new: str) -> Span:
    """The part of `old` between what the two share at their starts and at their ends."""
    shortest = min(len(old), len(new))
    head = _longest(shortest, lambda low, high: old[low:high] == new[low:high])
    tail = _longest(shortest - head, lambda low, high: old[-high : -low or None] == new[-high : -low or None])
    return Span(head, len(old) - tail)


def _longest(limit: int, agree: Callable[[int, int], bool]) -> int:
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if agree(low, middle) else (low, middle - 1)
    return low


def _width(characters: str, encoding: Encoding) -> int:
    if encoding == "utf-32" or characters.isascii():
        return len(characters)
    if encoding == "utf-16":
        return len(characters.encode("utf-16-le", "surrogatepass")) // 2
    return len(characters.encode("utf-8", "surrogatepass"))
