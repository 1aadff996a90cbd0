"""A method's control-flow graph.

Offsets count from the start of the method, so one graph serves wherever other edits move the method.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from typing import Literal, NamedTuple

ENTRY = 0
EXIT = 1

NodeKind = Literal["entry", "exit", "statement", "decision", "join", "lambda"]
"""A `join` does nothing: it is where a compound statement starts, or where edges meet or part."""


class Node(NamedTuple):
    kind: NodeKind
    start: int
    end: int


class Edge(NamedTuple):
    target: int
    branch: int | None
    """A place in `Method.branches`. As in bytecode, `finally` blocks are copied, so edges may share one."""


@dataclass(frozen=True)
class Cfg:
    """A lambda's body is a dead end off the place that creates it. A catch is reached from its `try`."""

    nodes: tuple[Node, ...]
    edges: tuple[tuple[Edge, ...], ...]
    """For each node, the edges that leave it."""

    def reachable(self, passable: Container[int]) -> set[int]:
        """The nodes that control can reach by these branches alone."""
        reached = {ENTRY}
        waiting = [ENTRY]
        while waiting:
            for target, branch in self.edges[waiting.pop()]:
                if target not in reached and (branch is None or branch in passable):
                    reached.add(target)
                    waiting.append(target)
        return reached

    @cached_property
    def required(self) -> Mapping[int, int]:
        """For each branch that a path leads to, those that all such paths take first, as a bit mask."""
        before_node = {ENTRY: 0}
        before_branch: dict[int, int] = {}
        waiting = [ENTRY]
        while waiting:
            node = heappop(waiting)  # nodes are numbered nearly in the order of flow, so few are seen twice
            for target, branch in self.edges[node]:
                taken = before_node[node]
                if branch is not None:
                    before_branch[branch] = before_branch.get(branch, taken) & taken
                    taken |= 1 << branch
                known = before_node.get(target)
                if known is None or known & taken != known:
                    before_node[target] = taken if known is None else known & taken
                    heappush(waiting, target)
        return before_branch
