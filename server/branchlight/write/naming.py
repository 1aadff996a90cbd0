"""Names tests after behaviour, in the project's own habit."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from branchlight.project.conventions import Naming
from branchlight.write.outcome_text import simple_name
from branchlight.write.row import Row
from branchlight.write.words import camel, is_verb, words

_LONGEST = 72
_LONGEST_REASON = 36
_LOOSE_ENDS = {
    "is",
    "not",
    "and",
    "or",
    "at",
    "plus",
    "minus",
    "times",
    "over",
    "under",
    "with",
    "does",
    "by",
}
_INFINITIVES = {"is": "be", "does": "", "empties": "empty"}


def name_tests(rows: Sequence[Row], taken: Collection[str], habit: Naming) -> list[str]:
    used = set(taken)
    names = []
    for row in rows:
        name = next(name for name in _names(row, habit) if name not in used)
        used.add(name)
        names.append(name)
    return names


def _names(row: Row, habit: Naming) -> Iterator[str]:
    """From the shortest that says enough, through ever more particular ones, to numbers."""
    member = row.witness.candidate.act.member
    actor = ["constructor"] if member.kind == "constructor" else _fit(words(member.name), _LONGEST_REASON)
    outcome = _fit(words(row.outcome.name), 28)
    noun = actor and not is_verb(actor[0]) and member.kind == "method"
    if noun and outcome[0] == "returns" and row.outcome.prose.split()[1] not in ("a", "an", "itself"):
        outcome[0] = "is"
    reasons = [parts for reason in row.reasons if (parts := _fit(words(reason.name), _LONGEST_REASON))]
    if not row.comment.intent.count(" when "):
        reasons.insert(0, [])
    first = reasons[0] if reasons else []
    room = _LONGEST - len(camel(actor + outcome)) - len("when")
    overload = [
        word
        for parameter in member.parameters
        for word in words(simple_name(parameter.type).replace("[]", "Array"))
    ]

    def spell(condition: list[str], of: Sequence[str] = ()) -> str:
        return _spell([*actor, *of], outcome, ["when", *condition] if condition else [], habit)

    yield (base := spell(_fit(first, room)))
    for other in reasons[1:]:
        if len(camel([*first, "and", *other])) <= room:
            yield spell([*first, "and", *other] if first else other)
    if overload and len(camel([*first, "of", *overload])) <= room:
        yield spell(first, ["of", *overload])
    yield from (spell(_fit(other, room)) for other in reasons[1:])
    yield from (f"{base}{'_' if habit in ('snake', 'parts') else 'Case'}{number}" for number in count(2))


def _fit(parts: list[str], limit: int) -> list[str]:
    parts = [part for part in parts if re.fullmatch(r"[a-z0-9]+", part)]
    if len(camel(parts)) > limit:
        # The end of a condition says the most: "is null", "is under 18".
        verb = next((at for at, part in enumerate(parts) if part in ("is", "has", "does")), 0)
        while verb > 1 and len(camel(parts)) > limit:
            parts, verb = parts[1:], verb - 1
        while len(parts) > 1 and (len(camel(parts)) > limit or parts[-1] in _LOOSE_ENDS):
            parts = parts[:-1]
    return [part[:limit] for part in parts] if limit > 0 else []


def _spell(actor: list[str], outcome: list[str], condition: list[str], habit: Naming) -> str:
    if habit == "should":
        verb = _INFINITIVES.get(outcome[0], outcome[0].removesuffix("s"))
        outcome = ["should", verb, *outcome[1:]]
    if habit == "test" or not actor or actor[0].isdigit():
        actor = ["test", *actor]
    if habit == "snake":
        return "_".join([*actor, *outcome, *condition])
    if habit == "parts":
        return "_".join(camel(part) for part in (actor, outcome, condition) if part)
    return camel("NaN" if part == "nan" else part for part in (*actor, *outcome, *condition))
