"""Which gaps deserve a mark, and where a report's marks lie once the text has been edited."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from branchlight.pipeline.report import Goal, LineState, Report, State, Tally
from branchlight.source.limits import MOST_BYTES
from branchlight.source.lines import Moves, Original, with_plain_line_ends
from branchlight.source.paths import frontier
from branchlight.source.structure import Method, SourceFile
from branchlight.source.text import Span, Text
from branchlight.source.window import Typing, moved_decision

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
    one, other = (with_plain_line_ends(each).rstrip("\n") for each in (one, other))
    if one.encode("ascii", "ignore") != other.encode("ascii", "ignore"):
        return False
    return one == other or bool(_UNDECODED.search(one) or _UNDECODED.search(other))


@dataclass(frozen=True)
class View:
    """A report, laid over the text that an editor holds now."""

    report: Report
    """Its goals, lines and spans are those of the editor's text."""
    marks: tuple[Goal, ...]
    tally: Tally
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
    """Carries one report's marks along through edits. A view costs little for a method that is as it was."""

    def __init__(self, report: Report, earlier: "Tracker | None" = None) -> None:
        """`earlier` has followed the text so far, which is no longer the report's."""
        self.report = report
        source = report.source
        self._typing: Typing = earlier._typing if earlier else Typing(source)
        self._original = Original(source.text)
        self._carried: tuple[Moves, Mapping[int, LineState]] | None = None
        self._marks: dict[str, list[Goal]] = {}
        for goal in marked_goals(report):
            self._marks.setdefault(source.method_of(goal).key, []).append(goal)
        self._bodies = {method.key: source.text.slice(method.span) for method in source.methods}

    def follow(self, text: Text, outdated: bool) -> View | None:
        """None for a text that is too long to parse."""
        return self.view(self._typing.update(text), outdated) if len(text.content) <= MOST_BYTES else None

    def view(self, now: SourceFile, outdated: bool) -> View:
        old, content = self.report, now.text.content
        marks: list[Goal] = []
        edited: dict[str, Method] = {}
        # Goals are equal by key, so the new text's goals find what was measured for the old text's.
        for method in now.methods:
            before, body = self._bodies.get(method.key, ""), content[method.span.start : method.span.end]
            if body != before and not same_text(before, body):
                edited[method.key] = method
            if its_marks := self._marks.get(method.key):
                if body == before and not method.broken:  # moving all its branches would cost far more
                    marks += (self._moved(goal, method) for goal in its_marks)
                else:
                    marks += filter(set(its_marks).__contains__, _goals(method))
        states = self._surviving(now, edited)
        changed = bool(edited) or not same_text(old.source.text.content, now.text.content)
        moves = self._original.moves_to(now.text) if changed else self._original.unmoved()
        answers = {
            goal: replace(answer, conflicts=self._move(answer.conflicts, moves, now.text))
            if answer.conflicts
            else answer
            for goal, answer in old.answers.items()
            if old.source.method_of(goal).key not in edited
        }
        findings = tuple(
            replace(finding, line=line)
            for finding in old.findings
            if (line := moves.place_of(finding.line))
            and not any(each.span.contains(now.text.line_span(line).end) for each in edited.values())
        )
        if not self._carried or self._carried[0] is not moves:
            self._carried = moves, moves.carry(old.lines)
        lines = self._carried[1]
        report = replace(old, source=now, states=states, lines=lines, answers=answers, findings=findings)
        shown = replace(report, states=_States(now, states))
        return View(shown, tuple(marks), report.tally(), changed, outdated, frozenset(edited.values()))

    def _moved(self, goal: Goal, method: Method) -> Goal:
        """`method` is the goal's own, with the same text in another place."""
        if isinstance(goal, Method):
            return method
        old = self.report.source.method_of(goal)
        decision = moved_decision(goal.decision, method.span.start - old.span.start, method.line - old.line)
        return decision.branches[goal.decision.branches.index(goal)]

    def _surviving(self, now: SourceFile, edited: Mapping[str, Method]) -> dict[Goal, State]:
        states = dict(self.report.states)
        same = {method.key for method in now.methods if not method.broken} - edited.keys()
        present = {goal for method in now.methods if method.key not in same for goal in _goals(method)}
        for method in self.report.source.methods:
            for goal in () if method.key in same else _goals(method):
                if goal not in present:
                    states.pop(goal, None)
        return states

    def _move(self, spans: tuple[Span, ...], moves: Moves, text: Text) -> tuple[Span, ...]:
        def move(offset: int) -> int | None:
            line, column = self.report.source.text.position(offset, "utf-32")
            place = moves.place_of(line + 1)
            return text.offset(place - 1, column, "utf-32") if place else None

        ends = ((move(span.start), move(span.end)) for span in spans)
        return tuple(Span(start, end) for start, end in ends if start is not None and end is not None)


class _States(Mapping[Goal, State]):
    """The states of an earlier text's goals, which lists a later text's goals in their place."""

    def __init__(self, source: SourceFile, states: Mapping[Goal, State]) -> None:
        self._source = source
        self._states = states

    def __getitem__(self, goal: Goal) -> State:
        return self._states[goal]

    def __iter__(self) -> Iterator[Goal]:
        goals = (goal for method in self._source.methods for goal in _goals(method))
        return filter(self._states.__contains__, goals)

    def __len__(self) -> int:
        return len(self._states)


def _goals(method: Method) -> tuple[Goal, ...]:
    return (method, *method.branches)
