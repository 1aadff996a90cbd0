"""Where the lines of one text lie in a later version of it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import compress, count
from operator import ne
from typing import NamedTuple, TypeVar

from branchlight.source.text import Span, Text, difference

T = TypeVar("T")

_FEW_LINES = 40
"""difflib is slow, so it gets no more than this, unless nothing in a stretch is known again."""
_MOST_ANCHORS_TRIED = 100


def with_plain_line_ends(content: str) -> str:
    content = content.removeprefix("\ufeff")
    return content.replace("\r\n", "\n").replace("\r", "\n") if "\r" in content else content


class _Run(NamedTuple):
    """Lines that have moved together. Both starts count from 0."""

    old: int
    new: int
    size: int


class Moves:
    """Lines count from 1. One that was changed or deleted has no new place."""

    def __init__(self, runs: Sequence[_Run]) -> None:
        self._runs = sorted(run for run in runs if run.size)

    def place_of(self, line: int) -> int | None:
        index = bisect_right(self._runs, line - 1, key=lambda run: run.old)
        run = self._runs[index - 1] if index else None
        return line + run.new - run.old if run and line <= run.old + run.size else None

    def carry(self, values: Mapping[int, T]) -> dict[int, T]:
        lines = sorted(values)
        return {
            line + new - old: values[line]
            for old, new, size in self._runs
            for line in lines[bisect_left(lines, old + 1) : bisect_right(lines, old + size)]
        }


class Original:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._latest: tuple[Text, Moves] | None = None

    def unmoved(self) -> Moves:
        return Moves([_Run(0, 0, self._text.line_count)])

    def moves_to(self, new: Text) -> Moves:
        """The very same object as last time, if the typing has stayed within a line that is new."""
        latest = self._latest
        moves = latest[1] if latest and self._only_a_new_line_differs(latest[0], new) else self._compare(new)
        self._latest = new, moves
        return moves

    def _only_a_new_line_differs(self, one: Text, other: Text) -> bool:
        changed = difference(one.content, other.content)
        line = one.line_of(changed.start)
        if one.line_count != other.line_count or one.line_of(changed.end) != line:
            return False
        tail = one.line_count - line
        return not any(each in self._counts for text in (one, other) for each in _lines(text, line - 1, tail))

    def _compare(self, new: Text) -> Moves:
        old = self._text
        changed = difference(old.content, new.content)
        # A line to spare at each side, since an edit can join or part the two halves of a CRLF.
        head = max(old.line_of(changed.start) - 2, 0)
        tail = max(old.line_count - old.line_of(changed.end) - 1, 0)
        between = self._match(_lines(old, head, tail), _lines(new, head, tail), head, head)
        return Moves([_Run(0, 0, head), *between, _Run(old.line_count - tail, new.line_count - tail, tail)])

    def _match(self, old: list[str], new: list[str], old_at: int, new_at: int) -> Iterator[_Run]:
        head = _shared(old, new)
        old, new = old[head:], new[head:]
        tail = _shared(old[::-1], new[::-1])
        old, new = old[: len(old) - tail], new[: len(new) - tail]
        yield _Run(old_at, new_at, head)
        old_at, new_at = old_at + head, new_at + head
        yield _Run(old_at + len(old), new_at + len(new), tail)
        if len(old) > _FEW_LINES and (anchor := self._anchor(old, new)):
            here, there = anchor
            yield from self._match(old[:here], new[:there], old_at, new_at)
            yield from self._match(old[here:], new[there:], old_at + here, new_at + there)
        else:
            for before, after, size in SequenceMatcher(None, old, new).get_matching_blocks():
                yield _Run(old_at + before, new_at + after, size)

    def _anchor(self, old: list[str], new: list[str]) -> tuple[int, int] | None:
        """A line near the middle that was unique and still is, with its place in each."""
        unique = (index for index in range(len(old) // 2, len(old)) if self._counts[old[index]] == 1)
        for index, _ in zip(unique, range(_MOST_ANCHORS_TRIED), strict=False):
            if new.count(old[index]) == 1:
                return index, new.index(old[index])
        return None

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(_lines(self._text, 0, 0))


def _lines(text: Text, head: int, tail: int) -> list[str]:
    """All but so many at the start and at the end."""
    span = Span(text.line_span(head + 1).start, text.line_span(text.line_count - tail).end)
    return with_plain_line_ends(text.slice(span)).split("\n")


def _shared(one: list[str], other: list[str]) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))
