"""Makes a witness read like the project's own tests: it calls their helpers, and uses their texts."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from branchlight.candidate.nodes import Call, Candidate, Fixture, Literal, Prepared, Same, Step, Value
from branchlight.candidate.tree import Place, Route, is_inner, places, prepare, stubs_of, walk
from branchlight.candidate.types import STRING, JType, Member
from branchlight.solve.search.examples import Examples
from branchlight.solve.subject import Subject
from branchlight.solve.values.ordinary import OrdinaryValues
from branchlight.solve.values.recipes import is_jdk

_VERB = re.compile(r"^(?:set|with)([A-Z])")
_SECRET = re.compile(r"pass|secret|token|key|credential", re.IGNORECASE)
_ON_PURPOSE = re.compile(r"invalid|wrong|bad|unknown|non.?exist|not.?found", re.IGNORECASE)
_LONGEST_TEXT = 60
_MOST_DOCUMENTS = 40
_LARGEST_DOCUMENT = 64_000


class Precedents:
    def __init__(self, examples: Examples, subject: Subject) -> None:
        self.examples = examples
        self._catalog = subject.catalog
        self._module = subject.snapshot.module
        homes = {f"{subject.file.path.stem}{ending}" for ending in ("Test", "Tests")}
        self._fixtures = [
            each
            for each in examples.fixtures
            if not each.local or each.helper.owner.rpartition(".")[2] in homes
        ]

    def texts(self, candidate: Candidate) -> list[dict[Route, Value]]:
        """Changes to the texts that the tests give the same parameters. Equal texts stay equal."""
        groups: dict[object, list[Place]] = {}
        for place in places(candidate) if self._module.has_mockito else ():
            if isinstance(place.value, Literal) and place.value.type == STRING:
                groups.setdefault(place.value.value, []).append(place)
        changes: list[dict[Route, Value]] = []
        taken = set(groups)
        for old, group in groups.items():
            known = [text for place in group for text in self._texts_for(place)]
            if old not in known and (new := next((text for text in known if text not in taken), None)):
                taken.add(new)
                changes.append({place.route: Literal(STRING, new) for place in group})
        return changes

    def helpers(self, candidate: Candidate) -> list[dict[Route, Value]]:
        """Changes that have a helper make an object. Two objects of one class come from two helpers."""
        changes: list[dict[Route, Value]] = []
        turns: Counter[JType] = Counter()
        for place in places(candidate) if self._fixtures else ():
            value = place.value
            if isinstance(value, Call | Prepared) and not (is_inner(candidate, place) or stubs_of(value)):
                fitting = [each for each in self._fixtures if each.type == value.type]
                for fixture in fitting[turns[value.type] :][:2]:
                    changes += ({place.route: new} for new in self._through(fixture, value, candidate))
                turns[value.type] += 1
        return changes

    def _through(self, fixture: Fixture, value: Value, candidate: Candidate) -> Iterator[Value]:
        """First without the steps that the helper has its own values for, and then with them."""
        root, steps = _unchained(value)
        if not isinstance(root, Call) or root.receiver:
            return
        given, provided = _properties(value), _properties(fixture.body)
        passed = {hole.index: name for name, hole in provided.items() if isinstance(hole, Same)}
        ordinary, arguments = OrdinaryValues(self._catalog), []
        for at, parameter in enumerate(fixture.helper.parameters):
            own = given.get(passed.get(at, parameter.name))
            if own and own.type.name == parameter.type.name:
                arguments.append(own)
            elif parameter.type == STRING:
                arguments.append(ordinary.text(parameter.name, fixture.helper))
            elif parameter.type.primitive not in (None, "boolean", "char"):
                arguments.append(ordinary.numbers(parameter.type, parameter.name, fixture.helper)[0])
            else:
                return
        made = replace(fixture, arguments=tuple(arguments))
        uses = Counter(part for part in walk(candidate) if isinstance(part, Literal))
        others = [step for step in steps if _property(step.member, "") not in passed.values()]
        needed = [
            step
            for step in others
            if _property(step.member, "") not in provided
            or any(uses[each] > 1 for each in step.arguments if isinstance(each, Literal))
        ]
        yield from dict.fromkeys(prepare(made, tuple(kept)) for kept in (needed, others))

    def _texts_for(self, place: Place) -> list[str]:
        if not (member := place.member) or is_jdk(member.owner):
            return []
        name = _property(member, place.name)
        found = self._passed.get((member.owner, name), [])
        if self._documents and not _SECRET.search(name):
            fields = {each.name for each in self._fields(member.owner)}
            found = found + [
                text
                for document in self._documents
                if isinstance(text := document.get(name), str) and _describes(document, fields)
            ]
        return list(filter(_is_realistic, found))

    def _fields(self, owner: str) -> Iterator[Member]:
        for info in filter(None, map(self._catalog.describe, self._catalog.ancestry(JType(owner)))):
            yield from (member for member in info.members if member.kind == "field")

    @cached_property
    def _passed(self) -> Mapping[tuple[str, str], list[str]]:
        """By class and property or parameter, the commonest first."""
        counts: dict[tuple[str, str], Counter[str]] = {}
        for value in (*self.examples.calls, *(fixture.body for fixture in self.examples.fixtures)):
            for member, name, argument in _arguments(value):
                if isinstance(argument, Literal) and isinstance(argument.value, str):
                    counts.setdefault((member.owner, name), Counter())[argument.value] += 1
        return {key: [text for text, _ in texts.most_common()] for key, texts in counts.items()}

    @cached_property
    def _documents(self) -> Sequence[Mapping[str, object]]:
        """The objects in the JSON files among the test resources."""
        found: list[dict[str, object]] = []
        files = sorted(path for each in self._module.test_resources for path in each.rglob("*.json"))
        for path in files[:_MOST_DOCUMENTS]:
            try:
                if path.stat().st_size <= _LARGEST_DOCUMENT:
                    json.loads(path.read_bytes(), object_hook=found.append)
            except (OSError, ValueError, RecursionError):  # a test may well keep a malformed one
                continue
        return found


def _describes(document: Mapping[str, object], fields: set[str]) -> bool:
    shared = len(fields.intersection(document))
    return shared >= 2 and 3 * shared >= 2 * len(document)


def _is_realistic(text: str) -> bool:
    plain = len(set(text)) > 2 and len(text) <= _LONGEST_TEXT and text.isascii() and text.isprintable()
    return plain and not _ON_PURPOSE.search(text)


def _property(member: Member, parameter: str) -> str:
    """`email` for `setEmail(value)`, for `email(value)` and for a parameter of that name."""
    if member.kind == "constructor" or len(member.parameters) > 1:
        return parameter
    return _VERB.sub(lambda found: found[1].lower(), member.name)


def _arguments(value: Value) -> Iterator[tuple[Member, str, Value]]:
    for part in walk(value):
        if isinstance(part, Call | Step):
            for parameter, argument in zip(part.member.parameters, part.arguments, strict=False):
                yield part.member, _property(part.member, parameter.name), argument


def _unchained(value: Value) -> tuple[Value, list[Step]]:
    """An object as it is first made, and the setters and fluent calls that follow."""
    if isinstance(value, Prepared):
        root, steps = _unchained(value.value)
        return root, [*steps, *value.steps]
    if isinstance(value, Call) and value.receiver and value.receiver.type == value.type:
        root, steps = _unchained(value.receiver)
        return root, [*steps, Step(value.member, value.arguments)]
    return value, []


def _properties(value: Value) -> dict[str, Value]:
    root, steps = _unchained(value)
    calls = [Step(root.member, root.arguments), *steps] if isinstance(root, Call) else steps
    return {
        _property(step.member, parameter.name): argument
        for step in calls
        for parameter, argument in zip(step.member.parameters, step.arguments, strict=False)
    }
