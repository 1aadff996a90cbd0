"""Takes out of a finished witness what makes no difference to anything that its test could assert."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from branchlight.candidate.nodes import Call, Candidate, Injected, Items, Prepared, Stub, Value
from branchlight.candidate.tree import Route, has_mocks, places, walk
from branchlight.candidate.types import Member
from branchlight.jvm.outcome import Run
from branchlight.solve.minimize.changes import Change, with_changes
from branchlight.solve.minimize.polish import Draft
from branchlight.solve.minimize.simplify import can_freeze
from branchlight.solve.runner import Runner
from branchlight.solve.usage import Usage
from branchlight.solve.values.properties import setter_names

_MOST_CUTS = 40


class Pruner:
    """It changes drafts in place. Without mocks, shrinking has left it nothing to do."""

    def __init__(self, runner: Runner, usage: Usage) -> None:
        self._runner, self._usage = runner, usage
        self._settings: Counter[tuple[Member, int, Value]] = Counter()

    def prune(self, drafts: Sequence[Draft]) -> None:
        """A property that only other classes read stays if a test would see a null without it."""
        self._change(drafts, partial(self._cuts, read=False), may_differ=True)
        self._change(drafts, partial(self._cuts, read=True))

    def unify(self, drafts: Sequence[Draft]) -> None:
        self._settings.update(key for draft in drafts for _, key in _settings(draft.candidate))
        self._change(drafts, lambda candidate: [*self._usual_settings(candidate), *_frozen(candidate)])

    def _cuts(self, candidate: Candidate, *, read: bool) -> Sequence[Change]:
        """The calls of setters whose properties the code reads, or does not. Other steps count as read.

        What is compared stays, as "2 is not null" would be a poor way to show that two ids differ. The
        receiver's own settings only share their names with such properties.
        """
        code = self._usage.reached_from(candidate.act.member)
        known, compared = (
            {name for getter in each for name in setter_names(getter)}
            for each in (code.selected, code.compared)
        )
        settings = {route for route, _ in _settings(candidate)}
        return [
            {(*place.route, at): None}
            for place in places(candidate)
            if isinstance(place.value, Prepared)
            for at, step in enumerate(place.value.steps, 1)
            if step.arguments
            and (step.member.name not in compared or place.route in settings)
            and read == (step.member.name in known or not step.member.name.startswith("set"))
        ][:_MOST_CUTS]

    def _usual_settings(self, candidate: Candidate) -> Iterator[Change]:
        """Tests that make their object alike can share it."""
        for route, (constructor, at, value) in _settings(candidate):
            usual = next(key[2] for key, _ in self._settings.most_common() if key[:2] == (constructor, at))
            if usual != value:
                yield {route: usual}

    def _change(
        self,
        drafts: Sequence[Draft],
        changes_of: Callable[[Candidate], Sequence[Change]],
        *,
        may_differ: bool = False,
    ) -> None:
        drafts = [draft for draft in drafts if has_mocks(draft.candidate)]
        held: dict[int, Run] = {}

        def holds(tries: Sequence[tuple[int, Candidate]]) -> list[bool]:
            runs = self._runner.run([candidate for _, candidate in tries])
            same_way: dict[int, list[int]] = {}
            for place, (at, _) in enumerate(tries):
                if drafts[at].accepts(runs[place]):
                    same_way.setdefault(at, []).append(place)
            trials = [(drafts[at].candidate, [tries[n][1] for n in own]) for at, own in same_way.items()]
            verdicts = [False] * len(tries)
            for (at, own), contrast in zip(same_way.items(), self._runner.contrast(trials), strict=True):
                for turn, place in enumerate(own):
                    if contrast and not (contrast.emptier[turn] if may_differ else contrast.rivals[turn]):
                        verdicts[place], held[at] = True, runs[place]
            return verdicts

        candidates = [draft.candidate for draft in drafts]
        for at, candidate in enumerate(with_changes(candidates, list(map(changes_of, candidates)), holds)):
            drafts[at].candidate, drafts[at].run = candidate, held.get(at, drafts[at].run)


def _frozen(candidate: Candidate) -> Iterator[Change]:
    for route, value, *_ in places(candidate):
        if isinstance(value, Items) and not value.frozen and can_freeze(value):
            yield {route: replace(value, frozen=True)}


def _settings(candidate: Candidate) -> Iterator[tuple[Route, tuple[Member, int, Value]]]:
    """What the receiver's constructor is given beside its mocks."""
    made, route = candidate.act.receiver, [0, 0]
    while isinstance(made, Prepared | Injected):
        made = made.value if isinstance(made, Prepared) else made.made
        route.append(0)
    if isinstance(made, Call) and made.member.kind == "constructor" and not made.receiver:
        for at, value in enumerate(made.arguments):
            if not any(isinstance(part, Stub) for part in walk(value)):
                yield (*route, at), (made.member, at, value)
