"""Mixes two candidates that call the same method, part by part."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar, cast

from branchlight.candidate.nodes import (
    Answer,
    Call,
    Candidate,
    Injected,
    Items,
    Prepared,
    Reply,
    Step,
    Stub,
    Value,
)
from branchlight.candidate.tree import Node, children, prepare, with_children

_Part = TypeVar("_Part", bound=Step | Reply)


def crossed(own: Candidate, donor: Candidate, share: float, rng: Random) -> Candidate:
    """Wherever the two differ, it takes the donor's part by the chance `share`."""
    return replace(own, act=cast("Call", _Crossing(share, rng).node(own.act, donor.act)))


class _Crossing:
    def __init__(self, share: float, rng: Random) -> None:
        self._share, self._rng = share, rng

    def node(self, own: Node, donor: Node) -> Node:
        if own == donor:
            return own
        if isinstance(own, Stub) and isinstance(donor, Stub) and own.type == donor.type:
            answers = self._parts(own.answers, donor.answers, lambda each: each.method.signature)
            return replace(own, answers=answers, mock=own.mock or donor.mock)
        if isinstance(own, Prepared) or isinstance(donor, Prepared):
            (made, steps), (other, others) = _taken_apart(own), _taken_apart(donor)
            if made.type == other.type:
                mixed = self._parts(steps, others, lambda each: each.member.signature)
                return prepare(cast("Value", self.node(made, other)), mixed)
        elif _shape(own) and _shape(own) == _shape(donor):
            return with_children(own, tuple(map(self.node, children(own), children(donor))))
        return donor if self._rng.random() < self._share else own

    def _parts(
        self, own: Sequence[_Part], donor: Sequence[_Part], key: Callable[[_Part], str]
    ) -> tuple[_Part, ...]:
        """Steps or answers, of which those for one method stay together."""
        mixed: list[_Part] = []
        for method in dict.fromkeys(map(key, (*own, *donor))):
            ours, theirs = ([each for each in some if key(each) == method] for some in (own, donor))
            if len(ours) == len(theirs) == 1:
                mixed.append(cast("_Part", self.node(ours[0], theirs[0])))
            else:
                mixed += theirs if self._rng.random() < self._share else ours
        return tuple(mixed)


def _taken_apart(node: Node) -> tuple[Value, tuple[Step, ...]]:
    return (node.value, node.steps) if isinstance(node, Prepared) else (cast("Value", node), ())


def _shape(node: Node) -> object:
    """Nodes of one shape have children that can stand in for each other."""
    match node:
        case Call():
            return node.member, node.type, tuple(step.member for step in node.then), bool(node.receiver)
        case Step():
            return node.member
        case Answer():
            return node.method
        case Items():
            return node.type, len(node.items), node.frozen
        case Injected():
            return node.made.member, tuple(field.member for field in node.fields)
    return None
