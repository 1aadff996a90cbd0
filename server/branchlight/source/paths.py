"""The ways through a method to a branch."""

from collections import deque
from collections.abc import Container

from branchlight.source.cfg import ENTRY
from branchlight.source.model import Branch, Method


def path_to(method: Method, branch: Branch) -> tuple[Branch, ...]:
    """A path with the fewest branches, from the method's entry up to and including `branch`.

    It may be infeasible. In code that nothing leads to, it is the branch alone.
    """
    goal = method.branches.index(branch)
    came_by: dict[int, tuple[int, int | None]] = {}
    waiting: deque[tuple[int, int, int | None]] = deque([(ENTRY, ENTRY, None)])
    while waiting:
        node, source, taken = waiting.popleft()
        if node in came_by:
            continue
        came_by[node] = source, taken
        edges = method.cfg.edges[node]
        if any(edge.branch == goal for edge in edges):
            path = [goal]
            while node != ENTRY:
                node, taken = came_by[node]
                if taken is not None:
                    path.append(taken)
            return tuple(method.branches[place] for place in reversed(path))
        waiting.extendleft((edge.target, node, None) for edge in reversed(edges) if edge.branch is None)
        waiting.extend((edge.target, node, edge.branch) for edge in edges if edge.branch is not None)
    return (method.branches[goal],)


def guards(method: Method, branch: Branch) -> tuple[Branch, ...]:
    """The other branches that every path to `branch` takes, in the order of `method.branches`."""
    required = method.cfg.required.get(method.branches.index(branch), 0)
    return tuple(other for place, other in enumerate(method.branches) if required >> place & 1)


def frontier(method: Method, covered: Container[Branch]) -> tuple[Branch, ...]:
    """The missed branches that covered ones lead up to. Count constant branches as covered."""
    passable = {place for place, branch in enumerate(method.branches) if branch in covered}
    edges = method.cfg.edges
    met = {edge.branch for node in method.cfg.reachable(passable) for edge in edges[node]} - passable
    return tuple(branch for place, branch in enumerate(method.branches) if place in met)
