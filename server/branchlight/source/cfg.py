"""A method's control-flow graph.

Offsets count from the start of the method, so one graph serves wherever other edits move the method.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

ENTRY = 0
EXIT = 1


class Node(NamedTuple):
    kind: Literal["entry", "exit", "statement", "decision", "join", "lambda"]
    start: int
    end: int


class Edge(NamedTuple):
    target: int
    branch: int | None
    """A place in `Method.branches`. As in bytecode, `finally` blocks are copied, so edges may share one."""


@dataclass(frozen=True, slots=True)
class Cfg:
    """A lambda's body is a dead end off the place that creates it. A catch is reached from its `try`."""

    nodes: tuple[Node, ...]
    edges: tuple[tuple[Edge, ...], ...]
    """For each node, the edges that leave it."""
