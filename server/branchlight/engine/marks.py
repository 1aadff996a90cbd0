"""Which gaps deserve a mark, and where a report's marks lie once the text has been edited."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from branchlight.engine.report import Goal, Report
from branchlight.source.model import Method, SourceFile
from branchlight.source.paths import frontier
from branchlight.source.text import Span, Text

_LINE_END = re.compile(r"\r\n|\r|\n")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_UNDECODED = re.compile("[\ufffd\udc80-\udcff]")


def marked_goals(report: Report) -> Iterator[Goal]:
    """A method that no test calls stands for all its branches, and a missed branch for those behind it."""
    for method in report.source.methods:
        if report.states.get(method) == "missed":
            yield method
        elif missed := set(report.missed(method.branches)):
            # A constant or unmeasured condition has no mark of its own, so it may not hide another's.
            front = set(frontier(method, {branch for branch in method.branches if branch not in missed}))
            yield from (branch for branch in method.branches if branch in front)


def span_of(goal: Goal) -> Span:
    return goal.name_span if isinstance(goal, Method) else goal.span


def same_text(one: str, other: str) -> bool:
    """Whether two readings are of the same file. Editors even out line ends, and may misjudge an encoding."""
    if one == other:
        return True
    if _UNDECODED.search(one) or _UNDECODED.search(other):
        one, other = _NOT_ASCII.sub("", one), _NOT_ASCII.sub("", other)
    return _lines(one.rstrip("\r\n")) == _lines(other.rstrip("\r\n"))


@dataclass(frozen=True)
class View:
    """A report, laid over the text that an editor holds now."""

    report: Report
    """Its goals, lines and spans are those of the editor's text."""
    marks: tuple[Goal, ...]
    edited: bool
    """The text is not the one that was measured, so inputs that were found may no longer hold."""
    outdated: bool
    """The project has changed since it was measured."""
    edited_methods: frozenset[Method]

    @property
    def stale(self) -> bool:
        return self.edited or self.outdated

    def is_stale(self, goal: Goal) -> bool:
        return self.outdated or self.report.source.method_of(goal) in self.edited_methods


class Tracker:
    """Carries one report's marks along through edits."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self._marks = frozenset(marked_goals(report))
        self._bodies = {method: report.source.text.slice(method.span) for method in report.source.methods}
        self._lines = _lines(report.source.text.content)

    def view(self, now: SourceFile, outdated: bool) -> View:
        old = self.report
        edited = frozenset(
            method
            for method in now.methods
            if not same_text(self._bodies.get(method, ""), now.text.slice(method.span))
        )
        changed = not same_text(old.source.text.content, now.text.content)
        count = len(self._lines)
        moved = _match_lines(self._lines, _lines(now.text.content)) if changed else _unmoved(count)
        # Goals are equal by key, so the new text's goals find what was measured for the old text's.
        goals = [goal for method in now.methods for goal in old.goals_of(method)]
        untouched = {goal for goal in old.answers if old.source.method_of(goal) not in edited}
        report = Report(
            now,
            {goal: old.states[goal] for goal in goals},
            {moved[line]: state for line, state in old.lines.items() if line in moved},
            old.tests,
            {
                goal: replace(answer, conflicts=self._move(answer.conflicts, moved, now.text))
                if answer.conflicts
                else answer
                for goal, answer in old.answers.items()
                if goal in untouched
            },
            tuple(
                replace(finding, line=moved[finding.line])
                for finding in old.findings
                if finding.line in moved
                and now.method_at(now.text.line_span(moved[finding.line]).end) not in edited
            ),
        )
        return View(report, tuple(goal for goal in goals if goal in self._marks), changed, outdated, edited)

    def _move(self, spans: tuple[Span, ...], moved: dict[int, int], text: Text) -> tuple[Span, ...]:
        def move(offset: int) -> int | None:
            line, column = self.report.source.text.position(offset, "utf-32")
            return text.offset(moved[line + 1] - 1, column, "utf-32") if line + 1 in moved else None

        ends = ((move(span.start), move(span.end)) for span in spans)
        return tuple(Span(start, end) for start, end in ends if start is not None and end is not None)


def _lines(content: str) -> list[str]:
    return _LINE_END.split(content.removeprefix("\ufeff"))


def _unmoved(count: int) -> dict[int, int]:
    return {line: line for line in range(1, count + 1)}


def _match_lines(old: list[str], new: list[str]) -> dict[int, int]:
    """Where each old line that survives is now, both from 1."""
    # An edit is nearly always local, and the matcher is slow, so it sees only what lies between equal ends.
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[-1 - n] != new[-1 - n]), shortest - head)
    moved = _unmoved(head) | {len(old) - n: len(new) - n for n in range(tail)}
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for before, after, size in middle.get_matching_blocks():
        moved |= {head + before + n + 1: head + after + n + 1 for n in range(size)}
    return moved
