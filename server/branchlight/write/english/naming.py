"""Names tests after behaviour, in the project's own habit."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count, product

from branchlight.candidate.nodes import Call
from branchlight.candidate.tree import has_mocks
from branchlight.candidate.types import Member
from branchlight.project.conventions import Naming
from branchlight.solve.values.recipes import is_jdk
from branchlight.source.identifiers import camel, words
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.words import infinitive, is_verb
from branchlight.write.render.static_types import descriptor_types
from branchlight.write.row import Row

_LONGEST = 80
_LONGEST_OUTCOME = 36
_LONGEST_REASON = 44
_LONGEST_ACTOR = 64
_LOOSE_END = re.compile("is|not|and|or|at|plus|minus|times|over|under|with|does|by|has|no|least|most|per")
_PLAIN_RESULT = re.compile(r'returns (null|-?[\d_.]+[Lf]?|[\w.]+\.[A-Z]\w*|"([A-Za-z ]{3,})?")')
_JOINS = frozenset({"to", "by", "for", "from"})
_VERBS = frozenset({"is", "has", "starts", "ends", "contains", "mixes"})
_QUALIFIERS = frozenset({"not", "no", "bad", "empty"})
_INFINITIVES = {"is": "be", "does": ""}


def name_tests(rows: Sequence[Row], taken: Collection[str], habit: Naming) -> list[str]:
    """Tests that would share a name are each named after what sets them apart."""
    members = [row.witness.candidate.act.member for row in rows]
    owners = Counter(name for name, _ in {(member.name, member.owner) for member in members})
    namers = [
        _Namer(row, habit, with_owner="$" in member.owner and owners[member.name] > 1)
        for row, member in zip(rows, members, strict=True)
    ]
    namesakes: dict[str, list[_Namer]] = {}
    for namer in namers:
        namesakes.setdefault(namer.base, []).append(namer)
    used = set(taken)
    names = {}
    for namer in sorted(namers, key=lambda each: each.decisions if each.is_conditional else math.inf):
        others = [other for other in namesakes[namer.base] if other is not namer]
        name = next(
            n for n in namer.choices(others) if n not in used and (n == namer.base or n not in namesakes)
        )
        used.add(name)
        names[namer] = name
    return [names[namer] for namer in namers]


def name_test(actor: str, outcome: str, condition: str, taken: Collection[str], habit: Naming) -> str:
    """For a test that has no row: from what is called, what it does, and when."""
    doer, does = _fit(words(actor), _LONGEST_REASON), _fit(words(outcome), 28) or ["runs"]
    when = _fit(words(condition), min(_LONGEST_REASON, _LONGEST - len(camel([*doer, *does, "when"]))))
    base = _spell(doer, does, ["when", *when] if when else [], habit)
    return next(name for name in chain([base], _numbered(base, habit)) if name not in taken)


def _numbered(base: str, habit: Naming) -> Iterator[str]:
    separator = "_" if habit in ("snake", "parts", "given") else "Case"
    return (f"{base}{separator}{number}" for number in count(2))


class _Namer:
    def __init__(self, row: Row, habit: Naming, *, with_owner: bool) -> None:
        """`with_owner` is for a method of a nested class, if other classes have one of that name."""
        self._habit = habit
        self._member = member = row.witness.candidate.act.member
        self._actor = (
            ["constructor"] if member.kind == "constructor" else _fit(words(member.name), _LONGEST_ACTOR)
        )
        outcome = words(row.outcome.name)
        is_long = len(camel(outcome)) > _LONGEST_OUTCOME and "from" in outcome[2:]
        self._outcome = _fit(outcome[: outcome.index("from", 2)] if is_long else outcome, _LONGEST_OUTCOME)
        self._throws = bool(row.expectation.thrown)
        is_noun = member.kind == "method" and self._actor and not is_verb(self._actor[0])
        is_noun = is_noun and not has_mocks(row.witness.candidate) and not _JOINS.intersection(self._actor)
        if is_noun and habit not in ("should first", "given") and _PLAIN_RESULT.fullmatch(row.outcome.prose):
            self._outcome[0] = "is"
        source = row.witness.candidate.act.receiver
        if is_jdk(member.owner) and isinstance(source, Call) and source.receiver:  # of what a method gave
            self._actor = [*_fit(words(source.member.name), 30), *self._actor]
        if with_owner:
            self._actor = [*_fit(words(member.owner.rpartition("$")[2]), 30), *self._actor]
        reasons = [parts for reason in row.reasons if (parts := _fit(words(reason.name), _LONGEST_REASON))]
        reasons = [parts[1:] if parts[0] == "is" and parts[1:] else parts for parts in reasons]
        self._first = reasons.pop(0) if row.conditional and row.reasons[0].name and reasons else []
        self._reasons = [reason for reason in reasons if reason != self._first]
        self.base = self._spell(self._first)
        self.is_conditional, self.decisions = bool(self._first), len(row.witness.path)

    def choices(self, namesakes: Sequence["_Namer"]) -> Iterator[str]:
        """From the shortest that says enough, through ever more particular ones, to numbers."""
        if not namesakes:
            yield self.base
        overload = self._overload([other._member for other in namesakes])
        twins = [other for other in namesakes if other._member == self._member or not overload]
        if not twins:
            yield self._spell(self._first, overload)
        if self._first and twins and all(self.decisions < twin.decisions for twin in twins):
            yield self._spell(self._first, overload)
        shared = {camel(reason): sum(reason in twin._reasons for twin in twins) for reason in self._reasons}
        reasons = sorted(self._reasons, key=lambda reason: shared[camel(reason)])
        telling = [reason for reason in reasons if not twins or shared[camel(reason)] < len(twins)]
        # The first reason stays if it can, or the name would give an aside as the cause.
        pairs = [_joined(self._first, reason) for reason in telling]
        yield from (name for both in pairs if (name := self._whole(both, overload)))
        if self._throws and self._first:
            yield self._spell(self._first, overload)
            yield from _numbered(self.base, self._habit)
        yield from (self._spell(reason, overload) for reason in telling)
        yield self._spell(self._first, overload)
        yield from (self._spell(reason, overload) for reason in reasons)
        yield from _numbered(self.base, self._habit)

    def _overload(self, others: Sequence[Member]) -> list[str]:
        """The parameter types that tell this overload from the others: `ofLong`."""
        own = _parameter_types(self._member)
        rivals = [types for member in others if (types := _parameter_types(member)) != own]
        if not rivals:
            return []
        if own and any(set(types) == set(own) for types in rivals):
            return ["with", str(len(own)), "argument" + "s" * (len(own) > 1)]
        differing = [
            kind for at, kind in enumerate(own) if any(types[at : at + 1] != [kind] for types in rivals)
        ]
        named = [word for kind in dict.fromkeys(differing or own) for word in words(kind)]
        return ["of", *_fit(named, 24)] if named else ["without", "arguments"]

    def _spell(self, condition: list[str], overload: Sequence[str] = ()) -> str:
        if whole := self._whole(condition, overload):
            return whole
        actor, outcome = [*self._actor, *overload], self._shortest_outcome()
        room = _LONGEST - len(_spell(actor, outcome, ["when"], self._habit))
        cut = _fit(condition, room)
        return _spell(actor, outcome, ["when", *cut] if cut else [], self._habit)

    def _whole(self, condition: list[str], overload: Sequence[str]) -> str | None:
        """With all of the condition, and as much of the outcome as then fits."""
        terse = [
            word for at, word in enumerate(condition) if word != "is" or _needs_verb(condition[at + 1 :])
        ]
        for outcome, said in product((self._outcome, self._shortest_outcome()), (condition, terse)):
            name = _spell([*self._actor, *overload], outcome, ["when", *said] if said else [], self._habit)
            if len(camel(words(name))) <= _LONGEST:
                return name
        return None

    def _shortest_outcome(self) -> list[str]:
        """The verb, and the head of its noun."""
        verb, *rest = self._outcome
        if verb in ("throws", "delegates"):
            return [verb]
        if "from" in rest[1:]:
            return [verb, *rest[: rest.index("from", 1)][-1:]]
        is_whole = not rest or rest[-1].isdigit() or not _QUALIFIERS.isdisjoint(rest)
        return self._outcome if is_whole else [verb, rest[-1]]


def _joined(first: list[str], second: list[str]) -> list[str]:
    """`input is quoted and ends with space`"""
    verb = next((at for at, part in enumerate(first) if part in _VERBS), 0)
    rest = (
        second[verb:] if second[:verb] == first[:verb] and _VERBS.intersection(second[verb:][:1]) else second
    )
    return [*first, *["and"] * bool(first and rest[0] != "after"), *rest]


def _needs_verb(rest: Sequence[str]) -> bool:
    """A name may say `idNotNull` and `userFound`, but not `age18`."""
    return not rest or not re.fullmatch(r"not|null|empty|found|after|before|over|under|at|\w+ed", rest[0])


def _parameter_types(member: Member) -> list[str]:
    return [simple_name(type_).replace("[]", "Array") for type_ in descriptor_types(member)[:-1]]


def _fit(parts: list[str], limit: int) -> list[str]:
    parts = [part for part in parts if f"_{part}".isidentifier()]
    if len(camel(parts)) > limit:
        # The end of a condition says the most: "is null", "is under 18".
        verb = next((at for at, part in enumerate(parts) if part in ("is", "has", "does")), 0)
        while verb > 1 and len(camel(parts)) > limit:
            parts, verb = parts[1:], verb - 1
        while len(parts) > 1 and (len(camel(parts)) > limit or _LOOSE_END.fullmatch(parts[-1])):
            parts = parts[:-1]
    return [part[:limit] for part in parts] if limit > 0 else []


def _spell(actor: list[str], outcome: list[str], condition: list[str], habit: Naming) -> str:
    if habit != "given" and (condition[1:2] == ["after"] or condition[1:] == ["by", "default"]):
        condition = condition[1:]
    if habit in ("should", "should first"):
        verb = _INFINITIVES.get(outcome[0], infinitive(outcome[0]))
        outcome = ["should", verb, *outcome[1:]]
    if habit == "should first":
        actor, outcome = outcome, ["on", *actor] if actor else []
    if habit == "given":
        parts = (["given", *condition[1:]] if condition else [], ["when", *actor], ["then", *outcome])
        return "_".join(camel(part) for part in parts if part)
    if habit == "test" or not actor or actor[0].isdigit():
        actor = ["test", *actor]
    if habit == "snake":
        return "_".join([*actor, *outcome, *condition])
    if habit == "parts":
        return "_".join(camel(part) for part in (actor, outcome, condition) if part)
    return camel("NaN" if part == "nan" else part for part in (*actor, *outcome, *condition))
