"""Inputs on which two revisions differ, and which changed method causes each difference."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from branchlight.candidate.nodes import Candidate, Literal, Null
from branchlight.candidate.tree import walk
from branchlight.jvm.outcome import Observation
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.revisions.changes import Change
from branchlight.solve.revisions.differences import Difference
from branchlight.source.structure import Method

_MOST_WAYS = 3
_ORDINARY = 10**6


@dataclass(frozen=True, eq=False)
class Suspect:
    """A changed method that is not proved the same."""

    change: Change
    methods: tuple[Method, ...]
    """Its own code first, then that of the classes within it."""
    entry: int
    """The probes by which a run shows that it was entered."""
    harmless: bool
    """Its own change is proved to keep the behaviour, so only what it calls can be to blame."""
    arguments: Mapping[int, bool | int | float]
    """Z3's guess at an input that tells the revisions apart."""


@dataclass(frozen=True, eq=False)
class Lead:
    """An input that differed in the search. It is evidence once `Sandbox.observe` has confirmed it."""

    candidate: Candidate
    difference: Difference
    before: Observation
    after: Observation
    blamed: frozenset[Suspect]
    """Those that ran, and may be the cause."""
    arranging: frozenset[Suspect]
    """Those that ran while the inputs were built."""
    called: Suspect | None
    """The one that the final call is of, where the inputs were alike in both revisions."""
    last_line: int
    """The last edited line that ran, or 0."""

    def shows(self, suspect: Suspect) -> bool:
        """Whether it is beyond doubt that this one behaves differently."""
        return self.blamed == {suspect} or (
            suspect is self.called and self.blamed & self.arranging <= {suspect}
        )

    @property
    def nearest(self) -> frozenset[Suspect]:
        """Where none is shown: the one called, or else those that only the final call ran, or else all."""
        return frozenset([self.called]) if self.called else self.blamed - self.arranging or self.blamed

    def with_inputs_apart(self) -> "Lead":
        """What built the inputs is to blame. But a changed field counts for whatever reads it."""
        blamed = frozenset(each for each in self.blamed if each in self.arranging or each.change.cause)
        return (
            replace(self, blamed=blamed, called=self.called if self.called in blamed else None)
            if blamed
            else self
        )

    @property
    def way(self) -> tuple[object, ...]:
        """Equal for leads that would tell a reader the same thing."""
        endings = ((each.ending, each.thrown and each.thrown.type) for each in (self.before, self.after))
        return self.difference.kind, *endings, self.last_line

    @cached_property
    def is_ordinary(self) -> bool:
        """It has no null and no huge number, and the old revision does not crash on it."""
        crashed = self.before.thrown and not self.before.thrown.deliberate
        return not crashed and not any(map(_is_odd, walk(self.candidate)))

    @cached_property
    def price(self) -> float:
        return price(self.candidate)

    def rank(self, suspect: Suspect) -> tuple[bool, bool, bool, bool, float]:
        return (
            not self.shows(suspect),
            not self.is_ordinary,
            suspect is not self.called,
            bool(self.before.thrown),
            self.price,
        )


def best_leads(suspect: Suspect, leads: Sequence[Lead]) -> list[Lead]:
    """One for each way of differing, the clearest first. Other calls would only repeat the first's."""
    own = sorted(
        (each for each in leads if suspect in (each.called, *each.blamed)),
        key=lambda each: each.rank(suspect),
    )
    ways: dict[object, Lead] = {}
    for lead in own:
        alike = lead.candidate.act.member == own[0].candidate.act.member
        if alike and lead.shows(suspect) == own[0].shows(suspect):
            ways.setdefault(lead.way, lead)
    return list(ways.values())[:_MOST_WAYS]


def _is_odd(node: object) -> bool:
    if isinstance(node, Literal) and not isinstance(node.value, str):
        return not math.isfinite(node.value) or abs(node.value) > _ORDINARY
    return isinstance(node, Null)
