"""Gives a vacuous witness something to show.

The simplest way into `size()` or `clear()` is on an empty object, and such a test would pass with the
method's body deleted. So a call is put before it that changes what the method reads, if that then shows.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from branchlight.candidate.nodes import Call, Candidate, Literal, Null, Prepared, Step
from branchlight.candidate.tree import has_mocks, prepare, put, walk
from branchlight.jvm.outcome import Observation, Run, SeenItems, SeenNull, SeenObject, SeenSame
from branchlight.solve.confirm import flaw_of
from branchlight.solve.goals import GoalTable
from branchlight.solve.minimize.polish import Draft, polish
from branchlight.solve.minimize.simplicity import price
from branchlight.solve.plain_values import PlainValues
from branchlight.solve.results import Witness
from branchlight.solve.runner import Runner
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.values.properties import setter_names
from branchlight.source.structure import Branch, Method

_TRIED = 16
OBSERVED = 3
"""For each vacuous witness."""
_DEAREST_STEP = 12
_GETTER = re.compile(r"(get|is)[A-Z]\w*")


def is_vacuous(witness: Witness) -> bool:
    on_object = isinstance(witness.candidate.act.receiver, Call | Prepared)
    return on_object and isinstance(witness.goals[0], Method) and not _shows_something(witness.observation)


def enrich(
    witnesses: Sequence[Witness], factory: CandidateFactory, table: GoalTable, runner: Runner
) -> list[Witness]:
    """For each witness, a better one or itself."""
    tries = [(at, candidate) for at, each in enumerate(witnesses) for candidate in _variants(each, factory)]
    goals = [table.mask(witness.goals) for witness in witnesses]

    def holds(at: int, run: Run | Observation) -> bool:
        return run.ending == "returned" and not goals[at] & ~run.hits

    drafts: list[list[Draft]] = [[] for _ in witnesses]
    for (at, candidate), run in zip(tries, runner.run([candidate for _, candidate in tries]), strict=True):
        if holds(at, run) and len(drafts[at]) < OBSERVED:
            drafts[at].append(Draft(candidate, run, None))
    chosen = [(at, draft) for at, each in enumerate(drafts) for draft in each]
    polish([draft for _, draft in chosen], runner, factory)
    better = list(witnesses)
    observations = runner.observe([draft.candidate for _, draft in chosen])
    for (at, draft), seen in reversed(list(zip(chosen, observations, strict=True))):
        if holds(at, seen) and not flaw_of(seen) and _shows_something(seen):
            path = table.path(seen.trace)
            better[at] = replace(witnesses[at], candidate=draft.candidate, observation=seen, path=path)
    return better


def without_needless(witnesses: Sequence[Witness]) -> list[Witness]:
    """A constructor or a setter that only keeps what it is given needs no test, if another shows that."""
    kept = _without_twins(witnesses)
    for witness in list(kept):
        seen = witness.observation
        decides = any(isinstance(goal, Branch) for goal in witness.goals)
        is_plain = not witness.path or (witness.candidate.act.member.kind == "constructor" and not decides)
        if not is_plain or seen.thrown or seen.stub_calls or witness not in kept:
            continue
        user = next((other for other in kept if other is not witness and _shows(other, witness)), None)
        if user:
            kept[kept.index(user)] = replace(user, goals=user.goals + witness.goals)
            kept.remove(witness)
    return kept


def _without_twins(witnesses: Sequence[Witness]) -> list[Witness]:
    """Two that were found apart can come to go the very same way once they are filled in."""
    kept: dict[object, Witness] = {}
    for witness in witnesses:
        seen = witness.observation
        key = witness.candidate.act.member, seen.hits, seen.thrown and seen.thrown.type
        first = kept.get(key)
        kept[key] = (
            replace(first, goals=tuple(dict.fromkeys(first.goals + witness.goals))) if first else witness
        )
    return list(kept.values())


def _shows(user: Witness, witness: Witness) -> bool:
    act, member = user.candidate.act, witness.candidate.act.member
    if not act.receiver:
        return False
    if member.kind == "constructor":
        built = any(isinstance(part, Call) and part.member == member for part in walk(act.receiver))
        made = witness.observation.result
        is_opaque = isinstance(made, SeenObject) and all(each.name == "toString" for each, _ in made.readings)
        return built and (is_opaque or has_mocks(act.receiver))
    step = act.receiver.steps[-1] if isinstance(act.receiver, Prepared) else None
    reads_it = _GETTER.fullmatch(act.member.name) and member.name in setter_names(act.member.name)
    shown = _shows_something(user.observation) and not user.path
    return bool(step and step.member == member and reads_it and shown and len(witness.goals) == 1)


def _variants(witness: Witness, factory: CandidateFactory) -> list[Candidate]:
    """The simplest first."""
    receiver = witness.candidate.act.receiver
    assert receiver
    factory.values.preferred = changing = factory.focus(witness.goals[0]).changing
    steps = {
        step: None
        for _ in range(_TRIED)
        if (step := factory.values.step(receiver.type, 2))
        and step.member.name in changing
        and step.member != witness.candidate.act.member
        and price(step) < _DEAREST_STEP
        and not any(isinstance(node, Null) for node in walk(step))
    }
    plain, getter = PlainValues(factory), witness.candidate.act.member.name
    setters = factory.values.properties.unset(receiver, [getter] if _GETTER.fullmatch(getter) else [])
    direct = [
        Step(setter, (value,))
        for setter in setters
        if setter.kind == "method" and len(setter.parameters) == 1
        for value in plain.of(setter.parameters[0].type, setter.name, setter)
    ]
    asked = [each for each in witness.candidate.act.arguments if isinstance(each, Literal)][:1]
    aimed = [  # what a lookup asks for is put in first
        Step(step.member, tuple(key if each.type == key.type else each for each in step.arguments))
        for step in sorted(steps, key=price)
        for key in asked
    ]
    best_first = dict.fromkeys([*direct, *aimed, *sorted(steps, key=price)])
    return [put(witness.candidate, (0, 0), prepare(receiver, (step,))) for step in best_first]


def _shows_something(seen: Observation) -> bool:
    result = seen.result
    blank = (
        result is None
        or isinstance(result, SeenNull | SeenSame)
        or (isinstance(result, Literal) and not result.value)
        or (isinstance(result, SeenItems) and not result.size)
    )
    changes = any(snapshot.before != snapshot.after for snapshot in seen.state)
    return bool(not blank or changes or seen.thrown or seen.stub_calls)
