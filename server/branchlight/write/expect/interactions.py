"""What a call told its collaborators. What it asked of them shows in its result."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from branchlight.candidate.nodes import Answer, Call, Constant, Literal, Null, Same, Stub, Throw, Value
from branchlight.candidate.tree import places, stubs_of, walk
from branchlight.candidate.types import OBJECT, VOID, JType, Member, has_variable
from branchlight.jvm.outcome import FIRST_SINK, Seen, SeenItems, SeenNull, SeenObject, SeenSame
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.solve.usage import Code, usage_of
from branchlight.source.identifiers import words
from branchlight.write.english.outcome_text import simple_name
from branchlight.write.english.words import is_verb
from branchlight.write.expect.checks import Checks
from branchlight.write.expect.commands import changes_something, is_query
from branchlight.write.expect.expectation import CAPTOR, RESULT, Called, Capture, Check, Expectation, Place
from branchlight.write.render.arranging import Arguments, Watched
from branchlight.write.render.mocks import MOCKITO
from branchlight.write.render.static_types import StaticTypes, bound, erased, erased_parameters

_MOST_CALLS = 6
_LONGEST_ARGUMENT = 80


def watched(subject: Subject, witness: Witness, expectation: Expectation | None = None) -> Watched:
    """The sinks that were written to, and the stubs that the test may speak of, or else does."""
    observation, stubs = witness.observation, stubs_of(witness.candidate)
    calls: dict[int, dict[str, list[Arguments]]] = {}
    named = partial(_named, Checks(subject, StaticTypes(subject)))
    for at, method, given in observation.stub_calls:
        if (at, method.signature) not in observation.earlier_calls:
            calls.setdefault(at, {}).setdefault(method.signature, []).append(tuple(map(named, given)))
    indexes = {at for at, stub in enumerate(stubs) if stub.mock}
    if expectation:
        indexes = {check.stub for check in expectation.checks if isinstance(check, Called)}
    if not observation.thrown:
        called = {at for at, _, _ in observation.stub_calls}
        silent = observation.result is None
        indexes |= {at for at, stub in enumerate(stubs) if not stub.mock and (silent or at in called)}
        indexes |= {s.index for s in observation.state if s.index <= FIRST_SINK and s.before != s.after}
    return Watched(frozenset(indexes), calls)


def _named(checks: Checks, seen: Seen) -> Value | None:
    """The argument, if an answer can name it in a few characters."""
    if isinstance(seen, Literal):
        return seen if len(str(seen.value)) <= _LONGEST_ARGUMENT else None
    if isinstance(seen, SeenSame):
        return Same(OBJECT, seen.index) if seen.index != RESULT else None
    if isinstance(seen, SeenNull):
        return Null(OBJECT)
    if isinstance(seen, SeenObject):
        return checks.plain(seen)
    is_enum = isinstance(seen, Constant) and seen.field.owner == seen.type.name
    return seen if isinstance(seen, Constant) and is_enum and not seen.type.name.startswith("java.") else None


class Interactions:
    def __init__(
        self, subject: Subject, witness: Witness, checks: Checks, best: Callable[[list[Check]], list[Check]]
    ) -> None:
        """`best` chooses among the checks of an object."""
        self._catalog = subject.catalog
        self._types = StaticTypes(subject)
        self._candidate = witness.candidate
        self._observation = witness.observation
        self._stubs = stubs_of(witness.candidate)
        self._checks = checks
        self._best = best
        self._code = usage_of(subject).reached_from(witness.candidate.act.member)

    def calls(self) -> list[Called]:
        """The later a call, the more decisions it depends on."""
        calls: list[Called] = []
        for called in list(self._made(self._is_command))[-_MOST_CALLS:]:
            # One check is enough to recognise an object that an earlier call was handed too.
            known = [capture.checks for earlier in calls for capture in earlier.captures]
            captures = (replace(c, checks=c.checks[-1:]) if c.checks in known else c for c in called.captures)
            calls.append(replace(called, captures=tuple(captures)))
        return calls

    def last_question(self) -> list[Called]:
        """For a call that shows nothing else: that it got as far as this."""
        return list(self._made(lambda stub, method: stub.mock and method.name != "close"))[-1:]

    def omissions(self, code: Code, most: int = 1) -> list[Called]:
        """Commands that the code gives on other paths."""
        if self._observation.calls_made != "at once":
            return []
        made = {(at, method.name) for at, method, _ in self._observation.stub_calls}
        touched = {at for at, _ in (*made, *self._observation.earlier_calls)}
        earlier = {(at, signature.partition("(")[0]) for at, signature in self._observation.earlier_calls}
        names = [place.name for place in places(self._candidate) if isinstance(place.value, Stub)]
        found = []
        for at, (stub, name) in enumerate(zip(self._stubs, names, strict=True)):
            for method in self._commands(stub, code):
                given = re.search(rf"\b{re.escape(name)}(\(\))?\s*\.{re.escape(method.name)}\(", code.text)
                untouched = self._can_say_untouched() and at not in touched
                vague = not untouched and self._types.rivals(stub.type, method)
                if (given or len(self._stubs) == 1) and not vague and (at, method.name) not in made | earlier:
                    arguments = (None,) * len(method.parameters)
                    found.append(Called(at, method, arguments, times=0, untouched=untouched))
        # A collaborator that the call did use is the likeliest to have been spared on purpose.
        found.sort(key=lambda called: (called.stub not in touched, not changes_something(called.method)))
        distinct = {
            (called.stub, called.untouched or called.method.name): called for called in reversed(found)
        }
        return [called for called in found if called in distinct.values()][:most]

    def omission_beside(self, rival: Witness) -> Called | None:
        """That this call spares a collaborator something which the rival does, a command if there is one."""
        seen, theirs = self._observation, stubs_of(rival.candidate)
        if seen.calls_made != "at once":
            return None
        made = {(at, method.name) for at, method, _ in seen.stub_calls}
        made |= {(at, signature.partition("(")[0]) for at, signature in seen.earlier_calls}
        spared = []
        for place, method, _ in rival.observation.stub_calls:
            ours = [
                at for at, stub in enumerate(self._stubs) if stub.mock and stub.type == theirs[place].type
            ]
            if len(ours) != 1 or (ours[0], method.name) in made or method.visibility != "public":
                continue
            stub = self._stubs[ours[0]]
            untouched = self._can_say_untouched() and all(at != ours[0] for at, _ in made)
            is_command = self._is_command(theirs[place], method)
            if untouched or (is_command and not self._types.rivals(stub.type, method)):
                called = Called(ours[0], method, (None,) * len(method.parameters), 0, untouched=untouched)
                spared.append((not is_command, called))
        return min(spared, key=lambda each: each[0])[1] if spared else None

    def _can_say_untouched(self) -> bool:
        return any(each.name == "verifyNoInteractions" for each in self._catalog.members(JType(MOCKITO)))

    def _is_command(self, stub: Stub, method: Member) -> bool:
        answered = any(
            isinstance(each, Answer | Throw) and each.method.name == method.name for each in stub.answers
        )
        acts = is_verb((words(method.name) or [""])[0]) and not answered
        changes = changes_something(method) and not stub.type.name.endswith("Factory")
        tells = method.type == VOID or acts or changes or method.name in self._code.discarded
        return bool(stub.mock and tells and method.owner != OBJECT.name and not is_query(method))

    def given_to(self, callback: Value) -> tuple[Seen, ...]:
        calls = self._observation.stub_calls
        return tuple(given[0] for at, _, given in calls if self._stubs[at] is callback and len(given) == 1)

    def _commands(self, stub: Stub, code: Code) -> Iterator[Member]:
        for method in self._catalog.members(stub.type) if stub.mock else ():
            usable = (method.kind, method.visibility) == ("method", "public")
            changes = method.type == VOID or changes_something(method) or method.name in code.discarded
            named = usable and changes and method.name in code.selected
            if named and not (method.static or method.final) and self._is_command(stub, method):
                yield method

    def _made(self, wanted: Callable[[Stub, Member], bool]) -> Iterator[Called]:
        """Mockito would count the calls of the arrangement too, so a method that had any is left out."""
        later = self._observation.calls_made == "later"
        told: dict[tuple[int, Member], list[tuple[Seen, ...]]] = {}
        for at, method, arguments in self._observation.stub_calls:
            if (
                wanted(self._stubs[at], method)
                and (at, method.signature) not in self._observation.earlier_calls
            ):
                told.setdefault((at, method), []).append(arguments)
        for (at, method), calls in told.items():
            matched = [tuple(map(self._matched, arguments)) for arguments in calls]
            if not any(None in arguments for arguments in matched):
                for exact in list(dict.fromkeys(matched))[:2]:
                    yield Called(at, method, exact, matched.count(exact), awaited=later)
                continue
            shared = tuple(
                column[0] if len(set(column)) == 1 else None for column in zip(*matched, strict=True)
            )
            captures = (
                self._capture(self._stubs[at], method, place, [arguments[place] for arguments in calls])
                for place, value in enumerate(shared)
                if value is None
            )
            yield Called(at, method, shared, len(calls), tuple(filter(None, captures)), awaited=later)

    def _matched(self, seen: Seen) -> Value | None:
        if isinstance(seen, SeenSame):
            return Same(OBJECT, seen.index)
        return None if isinstance(seen, SeenItems) and seen.kind == "array" else self._checks.plain(seen)

    def _capture(self, stub: Stub, method: Member, at: int, values: Sequence[Seen]) -> Capture | None:
        declared = self._types.find(stub.type, method) or method
        type_ = bound(declared.parameters[at].type)
        type_ = erased_parameters(declared)[at] if has_variable(type_) else type_
        actual = {erased(value.type) if isinstance(value, SeenObject) else None for value in values}
        own = actual.pop() if len(actual) == 1 else None
        if own and type_.name == OBJECT.name and self._types.can_name(own) and not self._types.is_raw(own):
            type_ = own
        if declared.varargs or type_.is_primitive or not self._types.can_name(type_):
            return None
        moves = [".getValue()"] if len(values) == 1 else [f".getAllValues().get({n})" for n in range(2)]
        checks = tuple(
            check
            for move, value in zip(moves, values, strict=False)
            for check in self._best(
                self._touched(self._checks.of(Place(CAPTOR, type_, (move,)), value), value)
            )
            if check.claim != "not null"
        )
        return Capture(at, type_, checks) if checks else None

    def _touched(self, checks: Iterable[Check], seen: Seen) -> list[Check]:
        """Of an object that the test made itself: what the code sets, and what the test put in."""
        parts = list(walk(self._candidate))
        if not isinstance(seen, SeenObject) or f"new {simple_name(seen.type)}" in self._code.text:
            return list(checks)
        if not any(isinstance(part, Call) and part.type.name == seen.type.name for part in parts):
            return list(checks)
        code = self._code.text.lower()
        given = {
            part.value for part in parts if isinstance(part, Literal) and not isinstance(part.value, bool)
        }
        return [
            check
            for check in checks
            if check.claim == "same"
            or (isinstance(check.value, Literal) and check.value.value in given)
            or re.search(
                rf"(\b|set|with|add){re.escape(check.place.about.replace(' ', '').removesuffix('s'))}", code
            )
        ]
