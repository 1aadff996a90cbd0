"""A method's control-flow graph as a plain graph to draw. Whoever draws it lays it out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from branchlight.pipeline.report import Report
from branchlight.source.cfg import ENTRY, EXIT
from branchlight.source.masking import one_line
from branchlight.source.structure import Branch, Method
from branchlight.source.text import Span, Text

ArrowState = Literal["covered", "missed", "dead", "unmeasured", "excluded", "plain"]
"""`plain` is no branch: control only moves on, or the condition is a constant."""

_TRY = re.compile(r"try\b")
_LONGEST_LINE = 40
_MOST_LINES = 4
_LONGEST_OUTCOME = 24


@dataclass(frozen=True, slots=True)
class Box:
    kind: Literal["entry", "exit", "statements", "decision", "lambda"]
    label: str
    """The user's source, shortened. Statements that follow each other share a box, one to a line."""
    span: Span
    """In the file."""
    reached: bool
    """Whether the branches that tests take lead here."""


@dataclass(frozen=True, slots=True)
class Arrow:
    source: int
    target: int
    """Both are places in `Picture.boxes`."""
    branch: Branch | None
    """A `finally` block is drawn once for each way out, so several arrows may share a branch."""
    label: str
    """The branch's outcome, shortened. Empty where control only moves on."""
    state: ArrowState


@dataclass(frozen=True)
class Picture:
    """The first box is the entry. Two boxes may have several arrows between them, and a box one to itself."""

    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]

    def route(self, path: Iterable[Branch]) -> set[int]:
        """The places in `arrows` of a path: its branches, and the plain arrows that join them."""
        lit: set[int] = set()
        known: dict[tuple[int, Branch], list[int]] = {}  # a loop repeats its steps
        at = 0
        for branch in path:
            if (at, branch) not in known:
                known[at, branch] = self._steps(at, branch)
            if steps := known[at, branch]:
                lit.update(steps)
                at = self.arrows[steps[-1]].target
        # On to the next choice, or to the end.
        while len(onward := self._leaving[at]) == 1 and onward[0] not in lit:
            if self.arrows[onward[0]].branch:
                break
            lit.add(onward[0])
            at = self.arrows[onward[0]].target
        return lit

    def _steps(self, start: int, branch: Branch) -> list[int]:
        """The fewest plain arrows from a box to the branch, and its own. Failing that, its own alone."""
        ways: dict[int, list[int]] = {start: []}
        waiting = [start]
        for box in waiting:
            for place in self._leaving[box]:
                arrow = self.arrows[place]
                if arrow.branch == branch:
                    return [*ways[box], place]
                if arrow.state == "plain" and arrow.target not in ways:
                    ways[arrow.target] = [*ways[box], place]
                    waiting.append(arrow.target)
        return [place for place, arrow in enumerate(self.arrows) if arrow.branch == branch][:1]

    @cached_property
    def _leaving(self) -> list[list[int]]:
        leaving: list[list[int]] = [[] for _ in self.boxes]
        for place, arrow in enumerate(self.arrows):
            leaving[arrow.source].append(place)
        return leaving


def picture_of(report: Report, method: Method) -> Picture:
    """`method` is one of `report.source.methods`."""
    cfg = method.cfg
    passable = {n for n, branch in enumerate(method.branches) if report.states.get(branch) != "missed"}
    reached = set() if report.states.get(method) == "missed" else cfg.reachable(passable)
    edges = _without_joins(method, report.source.text)
    ways_in = dict.fromkeys(edges, 0)
    for leaving in edges.values():
        for target, _ in leaving:
            ways_in[target] += 1

    boxes: list[Box] = []
    places: dict[int, int] = {}
    last: list[int] = []  # of each box, the node that control leaves it from
    for first in sorted(edges, key=lambda node: node == EXIT):
        if first in places or (first == EXIT and not ways_in[EXIT]):
            continue
        run = [first]
        while cfg.nodes[run[-1]].kind == "statement" and len(edges[run[-1]]) == 1:
            target = edges[run[-1]][0][0]
            if cfg.nodes[target].kind != "statement" or ways_in[target] > 1 or target <= run[-1]:
                break
            run.append(target)
        places |= dict.fromkeys(run, len(boxes))
        boxes.append(replace(_box(report, method, run), reached=first in reached))
        last.append(run[-1])
    arrows = [
        _arrow(report, place, places[target], None if branch is None else method.branches[branch])
        for place, node in enumerate(last)
        for target, branch in edges[node]
    ]
    return Picture(tuple(boxes), tuple(arrows))


def _without_joins(method: Method, text: Text) -> dict[int, list[tuple[int, int | None]]]:
    """The edges of each node that is drawn. An edge to a join goes on to all that the join leads to."""
    cfg = method.cfg
    # The start of a `try` stays, for its catches to hang from.
    hidden = {
        number
        for number, node in enumerate(cfg.nodes)
        if node.kind == "join" and not _TRY.match(text.content, method.span.start + node.start)
    }

    def beyond(start: int) -> list[int]:
        seen = [start]
        for node in seen:
            if node in hidden:
                seen += [edge.target for edge in cfg.edges[node] if edge.target not in seen]
        return [node for node in seen if node not in hidden]

    edges: dict[int, list[tuple[int, int | None]]] = {}
    for node in range(len(cfg.nodes)):
        if node in hidden:
            continue
        leaving: list[tuple[int, int | None]] = []
        for target, branch in cfg.edges[node]:
            # A branch needs its arrow even where it leads nowhere, as at the end of a lambda.
            ends = beyond(target) or ([] if branch is None else [target])
            leaving += [(end, branch) for end in ends]
        edges[node] = list(dict.fromkeys(leaving))
    ends = [target for leaving in edges.values() for target, _ in leaving if target not in edges]
    return edges | {end: [] for end in ends}


def _box(report: Report, method: Method, run: list[int]) -> Box:
    text, nodes = report.source.text, method.cfg.nodes
    spans = [Span(nodes[node].start, nodes[node].end).shifted(method.span.start) for node in run]
    kind = nodes[run[0]].kind
    if run[0] == ENTRY:
        signature = f"{method.name}({', '.join(parameter.name for parameter in method.parameters)})"
        label = signature if method.kind in ("method", "constructor") else method.name
        return Box("entry", _shortened(label, _LONGEST_LINE), method.name_span, False)
    if kind == "join" and _TRY.match(text.content, spans[0].start):
        return Box("statements", "try", Span(spans[0].start, spans[0].start + len("try")), False)
    if kind in ("exit", "join"):
        return Box("exit", "end", Span(spans[0].end - 1, spans[0].end), False)
    lines = [one_line(text.slice(span)) for span in spans]
    if kind == "decision":
        decision = method.branches[method.cfg.edges[run[0]][0].branch or 0].decision
        word = {"switch": "switch ", "foreach": "for each of ", "catch": "catch "}.get(decision.kind, "")
        return Box("decision", _shortened(word + lines[0], _LONGEST_LINE), spans[0], False)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 2 : -1] = ["…"]
    label = "\n".join(_shortened(line, _LONGEST_LINE) for line in lines)
    whole = Span(min(span.start for span in spans), max(span.end for span in spans))
    return Box("lambda" if kind == "lambda" else "statements", label, whole, False)


def _arrow(report: Report, source: int, target: int, branch: Branch | None) -> Arrow:
    if branch is None:
        return Arrow(source, target, None, "", "plain")
    state: ArrowState = "dead" if report.is_dead(branch) else report.states.get(branch) or "plain"
    return Arrow(source, target, branch, _shortened(branch.outcome, _LONGEST_OUTCOME), state)


def _shortened(source: str, longest: int) -> str:
    return source if len(source) <= longest else source[: longest - 1] + "…"
