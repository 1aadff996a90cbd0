"""A control-flow graph under construction, and the jumps that are waiting for their targets."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from branchlight.source.cfg import ENTRY, EXIT, Cfg, Edge, Node, NodeKind

End = tuple[int, int | None]
"""An edge that has its source node and its branch, and no target yet."""


class Jump(NamedTuple):
    kind: Literal["break", "continue", "yield", "return", "throw"]
    label: str | None = None


@dataclass
class Scope:
    """A statement or an expression that jumps can leave."""

    targets: frozenset[Jump] = frozenset()
    intercepts: bool = False
    """It stops every jump: a `finally` for a while, a lambda for good."""
    handler: int | None = None
    """The node from which a `try` reaches its catches."""
    arrived: dict[Jump, list[End]] = field(default_factory=dict)

    def ends(self, kind: str) -> list[End]:
        return [end for jump, ends in self.arrived.items() if jump.kind == kind for end in ends]


class Graph:
    def __init__(self, length: int) -> None:
        self._nodes = [Node("entry", 0, 0), Node("exit", length, length)]
        self._edges: list[list[Edge]] = [[], []]
        self.at: list[End] = [(ENTRY, None)]
        """Where control is now. Empty after a jump."""
        self.scopes: list[Scope] = []

    def add(self, kind: NodeKind, start: int, end: int) -> int:
        """Moves control into a new node."""
        node = len(self._nodes)
        self._nodes.append(Node(kind, start, end))
        self._edges.append([])
        self.link(self.at, node)
        self.at = [(node, None)]
        return node

    def link(self, ends: list[End], target: int) -> None:
        for source, branch in ends:
            self._edges[source].append(Edge(target, branch))

    def jump(self, jump: Jump) -> None:
        ends, self.at = self.at, []
        for scope in reversed(self.scopes):
            if jump.kind == "throw" and scope.handler is not None:
                self.link(ends, scope.handler)  # without types, it may as well pass by
            if scope.intercepts or jump in scope.targets:
                scope.arrived.setdefault(jump, []).extend(ends)
                return
        self.link(ends, EXIT)

    def finish(self) -> Cfg:
        self.link(self.at, EXIT)
        return Cfg(tuple(self._nodes), tuple(map(tuple, self._edges)))
