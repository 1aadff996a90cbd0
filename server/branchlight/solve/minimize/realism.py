"""Finds the values that shrinking has left unlike any real one: a cut UUID, an empty JSON body, 1970."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from branchlight.candidate.nodes import (
    Call,
    Candidate,
    Constant,
    Literal,
    Value,
)
from branchlight.candidate.tree import (
    Place,
    places,
    put,
)
from branchlight.candidate.types import STRING, JType
from branchlight.solve.minimize.polish import Draft
from branchlight.solve.plain_values import DECIMAL, PlainValues
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.usage import Executed
from branchlight.source.identifiers import camel, words

_DATE = "java.time.LocalDate", "of"
_BOUND = re.compile(r"\.(?:fromJson|readValue|parseObject)\([^;]*?(\w+)\.class\)")
_MOST_IN_BODY = 3
_READS_TODAY = re.compile(r"\bLocalDate\.now\(\)")

Options = list[Candidate]
"""Ways to make one change, the best first."""


class Realism:
    def __init__(
        self, factory: CandidateFactory, plain: PlainValues, executed: Callable[[Draft], Executed]
    ) -> None:
        self._factory = factory
        self._plain = plain
        self._executed = executed

    def changes(self, draft: Draft) -> Iterator[tuple[object, Callable[[], Options]]]:
        """Zero and one hide what is added to them or multiplied by them, and 1970 is nobody's today."""
        samples = self._factory.usage.reached_from(draft.candidate.act.member).parsed
        for place in places(draft.candidate):
            value = place.value
            if _is_json_object(value) and (bodies := self._bodies(draft)):
                yield place.route, partial(self._restored, draft.candidate, place, bodies, first=True)
            elif wholes := [sample for sample in samples if _is_cut_from(value, sample)]:
                yield place.route, partial(self._restored, draft.candidate, place, wholes)
            elif value.type == DECIMAL and isinstance(value, Constant):
                yield place.route, partial(self.replacements, draft.candidate, place)
            elif isinstance(value, Call) and value.type.name == "java.time.Clock":
                yield place.route, partial(self._today, draft.candidate, place)
            elif isinstance(value, Call) and (value.member.owner, value.member.name) == _DATE:
                yield place.route, partial(self._far_from_today, draft, place, value)

    def _bodies(self, draft: Draft) -> list[str]:
        """JSON with some texts of the class that the code reads it into."""
        bodies = []
        for name in _BOUND.findall(self._executed(draft).everything.text):
            kind = self._factory.values.known_types.get(name)
            members = self._factory.catalog.members(kind) if kind else ()
            setters = [each for each in members if each.signature.endswith("(Ljava/lang/String;")]
            texts = {
                camel(words(each.name)[1:]): text.value
                for each in setters
                if each.name.startswith("set")
                and isinstance(text := self._plain.of(STRING, "", each)[0], Literal)
            }
            bodies += [json.dumps(dict(islice(texts.items(), _MOST_IN_BODY)))] if texts else []
        return bodies

    def _restored(
        self, candidate: Candidate, place: Place, samples: Sequence[str], *, first: bool = False
    ) -> Options:
        """Shrinking leaves the least that a parser takes, such as "7-e-1-6-4" for a UUID."""
        plain = [] if first else self.replacements(candidate, place)
        return [*plain, *(put(candidate, place.route, Literal(place.value.type, each)) for each in samples)]

    def _far_from_today(self, draft: Draft, place: Place, date: Call) -> Options:
        """A date that is compared with the machine's own must stay on its side of it."""
        if not _READS_TODAY.search(self._executed(draft).everything.text) or len(date.arguments) != 3:
            return []
        days = (tuple(Literal(JType("int"), part) for part in (year, 1, 1)) for year in (1999, 2999))
        return [put(draft.candidate, place.route, replace(date, arguments=day)) for day in days]

    def _today(self, candidate: Candidate, place: Place) -> Options:
        return [put(candidate, place.route, self._plain.clock())]

    def replacements(self, candidate: Candidate, place: Place) -> Options:
        return [
            put(candidate, place.route, new) for new in self._plain.of(place.slot, place.name, place.member)
        ]


def _is_cut_from(value: Value, sample: str) -> bool:
    text, rest = value.value if isinstance(value, Literal) else None, iter(sample)
    return isinstance(text, str) and 2 < len(text) < len(sample) and all(unit in rest for unit in text)


def _is_json_object(value: Value) -> bool:
    return isinstance(value, Literal) and bool(re.fullmatch(r"\{.*\}", str(value.value)))
