"""Learns from a run what its stubs and objects lacked, and proposes candidates that supply it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import cast

from branchlight.candidate.nodes import Candidate, Literal, Null, Stub, Value
from branchlight.candidate.tree import Node, Place, children, is_inner, node_at, places, put, with_children
from branchlight.candidate.types import JType, Member
from branchlight.jvm.outcome import Run, Thrown
from branchlight.solve.usage import Usage
from branchlight.solve.values.members import Members
from branchlight.solve.values.random_values import Values
from branchlight.solve.values.replies import with_replies

_NULL_RESULT = re.compile(
    r'return value of "(?!branchlight\.)(?:[\w.$]+\.)?(\w+)\(|because "\w+\.(\w+)" is null'
)
"""A probe around an operand hides the getter's name."""
_CAST = re.compile(r"class ([\w.$]+) cannot be cast to class ([\w.$]+)")
_TRIES = 2
_LATEST = 3


@dataclass(frozen=True, slots=True)
class StubCall:
    place: Place
    stub: Stub
    method: Member
    times: int

    @property
    def answered(self) -> bool:
        return any(reply.method.signature == self.method.signature for reply in self.stub.answers)


def stub_calls(candidate: Candidate, run: Run, members: Members) -> list[StubCall]:
    """Those that a test could arrange, in the order in which they were first made."""
    stubs = [(place, place.value) for place in places(candidate) if isinstance(place.value, Stub)]
    return [
        StubCall(place, stub, method, asked.times)
        for asked in run.asked
        for place, stub in [stubs[asked.stub]]
        for method in members.stubbable(stub.type, mock=stub.mock)
        if method.signature == asked.signature
    ]


def without_idle_answers(candidate: Candidate, run: Run) -> Candidate:
    """Less the answers of mocks that the run never asked for."""
    asked = {(each.stub, each.signature) for each in run.asked}
    count = 0

    def trimmed(node: Node) -> Node:
        nonlocal count
        if isinstance(node, Candidate):
            setup = tuple(map(trimmed, node.setup))
            return with_children(node, (trimmed(node.act), *setup))
        at, count = count, count + isinstance(node, Stub)
        node = with_children(node, tuple(map(trimmed, children(node))))
        if isinstance(node, Stub) and node.mock:
            return replace(node, answers=tuple(r for r in node.answers if (at, r.method.signature) in asked))
        return node

    return cast("Candidate", trimmed(candidate))


def _quotes(message: str, text: str) -> bool:
    return f'"{text}"' in message or f"'{text}'" in message or message.endswith(f": {text}")


class Feedback:
    def __init__(self, values: Values, usage: Usage, rng: Random, *, mockito: bool) -> None:
        self._values = values
        self._usage = usage
        self._rng = rng
        self._mockito = mockito
        self._met: Counter[object] = Counter()

    def follow_ups(self, candidate: Candidate, run: Run) -> list[Candidate]:
        """Nearly always none for a run that went like earlier ones."""
        crashed = run.thrown is not None and run.thrown.type == "java.lang.NullPointerException"
        if not (run.hits and self._mockito and (run.asked or run.thrown)):
            return []
        course = candidate.act.member, run.thrown and run.thrown.site, *(each.signature for each in run.asked)
        self._met[course] += 1
        # A follow-up often goes the same way, and has follow-ups of its own. A fixed chance would never end.
        met = self._met[course]
        if met > _TRIES and self._rng.random() > (min(0.15, 4 / met) if crashed else min(0.02, 1 / met)):
            return []
        self._values.enter(candidate.act.member)
        with self._values.in_full(self._rng.random() < 0.8):
            found = list(self._with_answers(candidate, stub_calls(candidate, run, self._values.members)))
            if run.thrown and (cast := _CAST.match(run.thrown.message or "")):
                found += self._recast(candidate, run, JType(cast[1]), JType(cast[2]))
            elif run.thrown:
                found += (self._without_null if crashed else self._parsable)(candidate, run.thrown)
        return found

    def _recast(self, candidate: Candidate, run: Run, given: JType, wanted: JType) -> Iterator[Candidate]:
        """With another answer from each generic method, or the wanted class where the given one stood."""
        values = self._values
        values.replies.learn_cast(wanted)
        calls = stub_calls(candidate, run, values.members)
        for call in [call for call in calls if call.method.type_parameters][-_LATEST:]:
            answers = values.replies.to(call.method, 1, mock=call.stub.mock)
            yield put(candidate, call.place.route, with_replies(call.stub, answers))
        wrong = [
            place for place in places(candidate) if place.value.type.name == given.name != place.slot.name
        ]
        for place in self._rng.sample(wrong, min(len(wrong), _LATEST)):
            if new := values.build_as(wanted, place.slot, place.name, 1):
                yield put(candidate, place.route, new)

    def _parsable(self, candidate: Candidate, thrown: Thrown) -> Iterator[Candidate]:
        """A parser's message quotes the text that it refused."""
        for sample in self._values.code.parsed:
            changed = candidate
            for place in places(candidate):
                text = place.value.value if isinstance(place.value, Literal) else None
                if isinstance(text, str) and _quotes(thrown.message or "", text):
                    changed = put(changed, place.route, Literal(place.value.type, sample))
            if changed != candidate:
                yield changed

    def _with_answers(self, candidate: Candidate, calls: list[StubCall]) -> Iterator[Candidate]:
        replies = self._values.replies
        open_ = [call for call in calls if not call.answered]
        changes = [
            (call, with_replies(call.stub, answers))
            for call in open_
            if (answers := replies.to(call.method, 1, mock=call.stub.mock))
        ][-_LATEST:]
        for call in self._rng.sample(calls, min(len(calls), 2)):
            if throw := replies.throw(call.method):
                changes.append((call, with_replies(call.stub, [throw])))
            if call.times > 1 and (longer := replies.extended(call.stub, call.method)):
                changes.append((call, longer))
        return (put(candidate, call.place.route, stub) for call, stub in reversed(changes))

    def _without_null(self, candidate: Candidate, thrown: Thrown) -> Iterator[Candidate]:
        """The JVM's message names the getter that gave the null, where one did."""
        values, spots = self._values, places(candidate)
        found = _NULL_RESULT.search(thrown.message or "")
        named = [found[1] or found[2]] if found else sorted(self._usage.selected_at(thrown.site))
        if filled := self._all_filled(candidate, spots, named):
            yield filled
        getters = named if found or filled else values.code.read
        lacking = [
            place
            for place in spots
            if isinstance(place.value, Null) or values.properties.unset(place.value, getters)
        ]
        for place in self._rng.sample(lacking, min(len(lacking), _LATEST)):
            if isinstance(place.value, Null):
                new = values.build(place.slot, place.name, 2)
            else:
                new = values.filler.filled(place.value, getters, 1, chance=1 if found else 0.7)
            if new:
                yield put(candidate, place.route, new)

    def _all_filled(self, candidate: Candidate, spots: list[Place], getters: list[str]) -> Candidate | None:
        """Nothing says which of several like objects it was. The last goes first, so routes still hold."""
        filled = candidate
        for place in reversed(spots):
            value = cast("Value", node_at(filled, place.route))
            if not is_inner(filled, place) and self._values.properties.unset(value, getters):
                filled = put(filled, place.route, self._values.filler.filled(value, getters, 1, chance=1))
        return filled if filled is not candidate else None
