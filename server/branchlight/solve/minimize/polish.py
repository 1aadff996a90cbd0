"""Gives a shrunken witness ordinary values that an assertion can tell apart, and inputs on the boundary.

The simplest input for `age < 18` is 0, and for `a + b` it is 0 and 0. A test with 17 catches a wrong
comparison, and one with 2 and 3 catches a wrong sum. A change stays only if the call takes the same branches.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from branchlight.candidate.nodes import Candidate, Literal
from branchlight.candidate.tree import places, put
from branchlight.jvm.outcome import Run
from branchlight.solve.minimize.changes import Change, with_changes
from branchlight.solve.minimize.ordinary import ordinary_changes, telling_apart
from branchlight.solve.runner import Runner
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.values.literals import number

_LARGEST_BOUNDARY = 1_000_000


@dataclass(slots=True)
class Draft:
    candidate: Candidate
    run: Run
    other_side: int | None
    """The probe of the outcome not taken, if the witness is about a `<` or the like."""
    entry: int = 0
    """Its goals, if they are only methods to enter, so that any way through those will do."""

    def accepts(self, run: Run) -> bool:
        thrown, before = run.thrown, self.run.thrown
        is_alike = not self.entry & ~run.hits if self.entry else run.hits == self.run.hits
        return (
            is_alike
            and run.ending == self.run.ending
            and (thrown and thrown.type) == (before and before.type)
            and run.steps <= 2 * self.run.steps + 1000
        )


def polish(drafts: Sequence[Draft], runner: Runner, factory: CandidateFactory) -> None:
    """Changes the drafts in place."""
    watched = sum({1 << draft.other_side for draft in drafts if draft.other_side is not None})
    for draft, run in zip(drafts, runner.run([draft.candidate for draft in drafts], watched), strict=True):
        if draft.accepts(run):
            draft.run = run
    held: dict[int, Run] = {}

    def holds(tries: Sequence[tuple[int, Candidate]]) -> list[bool]:
        runs = runner.run([candidate for _, candidate in tries], watched)
        verdicts = [drafts[at].accepts(run) for (at, _), run in zip(tries, runs, strict=True)]
        held.update((at, run) for (at, _), run, good in zip(tries, runs, verdicts, strict=True) if good)
        return verdicts

    passes: list[Callable[[Candidate], Sequence[Change]]] = [
        *(partial(each, factory=factory) for each in (ordinary_changes, telling_apart)),
        factory.precedents.texts,
        factory.precedents.helpers,
    ]
    for changes_of in passes:
        candidates = [draft.candidate for draft in drafts]
        changes = [changes_of(candidate) for candidate in candidates]
        for at, candidate in enumerate(with_changes(candidates, changes, holds)):
            drafts[at].candidate, drafts[at].run = candidate, held.get(at, drafts[at].run)
    tries = [(draft, candidate) for draft in drafts for candidate in _at_boundary(draft)]
    for (draft, candidate), run in zip(tries, runner.run([c for _, c in tries], watched), strict=True):
        side = draft.other_side or 0
        if draft.accepts(run) and run.distances.get(side, float("inf")) < draft.run.distances[side]:
            draft.candidate, draft.run = candidate, run


def _at_boundary(draft: Draft) -> Iterator[Candidate]:
    sides = draft.run.compared.get(draft.other_side, ()) if draft.other_side is not None else ()
    numbers = [side for side in sides if isinstance(side, int | float) and abs(side) < float("inf")]
    if len(numbers) != 2 or draft.other_side not in draft.run.distances:
        return
    literals = [
        (place, value.value)
        for place in places(draft.candidate)
        if isinstance(value := place.value, Literal) and not isinstance(value.value, str | bool)
    ]
    for have, limit in (numbers, numbers[::-1]):
        # The side is one of the inputs or, failing that, may move in step with one.
        direct = [(place, held) for place, held in literals if held == have]
        for place, held in (direct or literals)[-3:]:
            moved = limit if direct else held + limit - have
            if abs(moved) <= max(_LARGEST_BOUNDARY, abs(held)):
                for step in (0, -1, 1):
                    yield put(draft.candidate, place.route, number(place.value.type, moved + step))
