"""Chooses, from all that a run showed, the few things worth asserting."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from branchlight.candidate.nodes import (
    Constant,
    Items,
    Literal,
    Null,
    Same,
    Stub,
    TempPath,
)
from branchlight.candidate.tree import has_mocks, walk
from branchlight.candidate.types import OBJECT, STRING, JType, has_variable, upper_bound
from branchlight.jvm.outcome import (
    FIRST_ANSWERED,
    FIRST_SINK,
    Seen,
    SeenItems,
    SeenNull,
    SeenObject,
    Thrown,
)
from branchlight.solve.findings import is_from_stub
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.solve.usage import usage_of
from branchlight.write.english.words import property_words
from branchlight.write.expect.checks import Checks
from branchlight.write.expect.documented import is_declared, method_called
from branchlight.write.expect.expectation import (
    CAPTOR,
    RESULT,
    YIELDED,
    Called,
    Check,
    Expectation,
    Place,
    is_default,
)
from branchlight.write.expect.interactions import Interactions
from branchlight.write.render.arrange import RECEIVER, received_by
from branchlight.write.render.static_types import StaticTypes, descriptor_types, erased

_MOST_CHECKS = 3
_MOST_PROPERTIES = 6
"""Of an object that a service has put together, every part of which it may have got wrong."""
_MOST_SET = 10
_MOST_DETAILS = 2
_DETAIL = re.compile(r"(code|key|status|reason|error|field)$")
_NOTHING = JType("java.lang.Void")
_LONGEST_MESSAGE = 120
_CAUSE = re.compile(r"\w\.\w+(Exception|Error)\b")
"""A message that quotes another exception has that one's wording."""
_LONGEST_TEXT_FORM = 100
_OPERATOR = re.compile(r"(Mono|Flux)[A-Z]\w*")
"""A publisher's text is the name of its last operator."""
_COUNT = re.compile(r"(.* )?(size|length|count|empty)")
_ASSIGNED = r"\s*(?:[-+*/%|&^]?=(?!=)|\+\+|--)"
_MUTATED = r"\.(?:add|put|set|remove|clear|append|write|print|push|pop|offer|poll|insert|delete|sort|close)"
_WRITE = re.compile(rf"(\w+)(?:(?:\[.*?\])*{_ASSIGNED}|{_MUTATED})|(?:\+\+|--|\bset)(\w+)")
_DRAINS = (
    ("java.util.Iterator", "forEachRemaining", None),
    ("java.lang.Iterable", "forEach", None),
    ("java.util.stream.Stream", "forEach", None),
    ("java.util.stream.IntStream", "forEach", JType("java.lang.Integer")),
    ("java.util.stream.LongStream", "forEach", JType("java.lang.Long")),
    ("java.util.stream.DoubleStream", "forEach", JType("java.lang.Double")),
)
"""An interface, the method that hands over its items, and their type where it is no type argument."""


def expectation_of(subject: Subject, witness: Witness, variables: Mapping[int, JType | None]) -> Expectation:
    """`variables` are the declared types of the receiver and the arguments."""
    return _Oracle(subject, witness, variables).expectation()


def every_check(
    subject: Subject, witness: Witness, variables: Mapping[int, JType | None]
) -> list[Check | Called]:
    """All that a test could assert of a call that returned, without draining its result."""
    return _Oracle(subject, witness, variables).everything()


def omission_beside(subject: Subject, witness: Witness, rival: Witness) -> Called | None:
    interactions = Interactions(subject, witness, Checks(subject, StaticTypes(subject)), list)
    return interactions.omission_beside(rival)


class _Oracle:
    def __init__(self, subject: Subject, witness: Witness, variables: Mapping[int, JType | None]) -> None:
        self._subject = subject
        self._witness = witness
        self._variables = variables
        self._types = StaticTypes(subject)
        self._checks = Checks(subject, self._types)
        self._given = {part.value for part in walk(witness.candidate) if isinstance(part, Literal)}
        self._mocks = Interactions(subject, witness, self._checks, self._best)
        self._has_mocks = has_mocks(witness.candidate)
        self._code = usage_of(subject).reached_from(witness.candidate.act.member)
        self._method = method_called(subject, witness.candidate.act.member)
        self._body = subject.file.text.slice(self._method.span).lower() if self._method else ""
        self._body = self._code.text.lower() if self._has_mocks else self._body
        self._reached = self._code.text.lower() if self._method else ""

    def expectation(self) -> Expectation:
        observation, act = self._witness.observation, self._witness.candidate.act
        if observation.thrown:
            return self._throws(observation.thrown)
        result = None
        checks: list[Check | Called] = []
        if observation.result is not None and act.result_type != _NOTHING:
            result = self._result_type(observation.result)
            checks += self._of_result(Place(RESULT, result), observation.result)
            if act.member.kind == "constructor":
                checks = [check for check in checks if isinstance(check, Check) and check.claim != "not null"]
        calls: list[Check | Called] = [*self._mocks.calls(), *self._received()]
        # Beside a plain result, an object's own text is a diagnostic that nobody wants to pin.
        changed = [each for each in self._changes() if not (checks and self._is_diagnostic(each))]
        by_getter = [each for each in changed if not _is_by_text(each) and not each.place.internal]
        roots = {each.place.root for each in by_getter}
        by_getter += (each for each in changed if each.place.root not in roots and _is_by_text(each))
        by_getter = by_getter or ([] if any(map(_has_content, checks)) else changed)
        changes = self._with_content(self._best(by_getter), changed)
        if self._has_mocks and not observation.yielded:
            said = {(each.place.about, each.value) for each in checks if isinstance(each, Check)}
            changes = [each for each in changes if (each.place.about, each.value) not in said]
            checks = [*checks, *calls, *(changes or ([] if checks or calls else self._unchanged()))]
            checks += self._mocks.omissions(self._code, 1 if calls else 2)
            weak = all(isinstance(check, Check) and check.claim == "not null" for check in checks)
            return Expectation((*checks, *(self._mocks.last_question() if weak else ())), result)
        if checks and (calls or changes):
            checks = checks[: _MOST_CHECKS - 1]
        checks += calls
        checks += changes[: max(0, _MOST_CHECKS - len(checks))]
        if result and isinstance(observation.yielded, SeenItems) and (drain := self._drain(result)):
            items = self._best(list(self._checks.of(Place(YIELDED, drain[1]), observation.yielded)))
            others = [check for check in checks if not isinstance(check, Check) or self._adds(check)]
            if self._has_mocks:
                return Expectation(
                    (*(c for c in others if isinstance(c, Called)), *items), result, drain=drain
                )
            return Expectation((*others[: _MOST_CHECKS - len(items)], *items), result, drain=drain)
        return Expectation(tuple(checks or self._unchanged()), result)

    def _is_diagnostic(self, check: Check) -> bool:
        type_, result = self._variables.get(check.place.root), self._witness.observation.result
        plain = isinstance(result, SeenNull | Literal) and type_ and not type_.name.startswith("java.")
        return bool(plain) and _is_by_text(check)

    def _of_result(self, place: Place, seen: Seen) -> list[Check]:
        """A copy of the receiver, as from `withTitle`, is told by what sets it apart from the original."""
        checks = list(self._checks.of(place, seen))
        original = next((after for root, _, after in self._roots() if root.root == RECEIVER), None)
        if not (
            isinstance(seen, SeenObject) and isinstance(original, SeenObject) and seen.type == original.type
        ):
            return self._with_content(self._best(checks), self._checks.with_text(place, seen))
        shared = set(self._checks.with_text(place, original))
        if own := [check for check in self._checks.with_text(place, seen) if check not in shared]:
            return self._with_content(self._best([check for check in own if check in checks] or own), own)
        values = self._best([check for check in checks if check.claim == "equals"])
        return [*values[: _MOST_CHECKS - 1], Check(place, "not same", Same(place.type, RECEIVER))]

    def _with_content(self, chosen: list[Check], options: list[Check]) -> list[Check]:
        """A count, a flag or a class says little of what an object holds. Its text does, if it is short."""
        texts = [each for each in options if _is_text_form(each) and each not in chosen]
        if not texts or any(map(_has_content, chosen)):
            return chosen
        kept = [each for each in chosen if each.claim != "not null" and not each.place.internal]
        return [*kept[: _MOST_CHECKS - 1], texts[0]]

    def _drain(self, result: JType) -> tuple[str, JType] | None:
        catalog = self._subject.catalog
        for interface, method, item in _DRAINS if not result.dimensions else ():
            # A method reference would not choose between overloads.
            overloads = {each.descriptor for each in catalog.members(result) if each.name == method}
            if catalog.is_subtype(result.name, interface) and len(overloads) == 1:
                return method, JType(
                    "java.util.List", (item or self._checks.element_type(result, interface),)
                )
        return None

    def _adds(self, check: Check) -> bool:
        """Whether it is worth having beside the items that the result yields."""
        return check.claim not in ("not null", "not same", "instance") and self._weight(check) >= 2

    def _received(self) -> Iterator[Check]:
        """What the callbacks were given."""
        for at, argument in enumerate(self._witness.candidate.act.arguments):
            if type_ := self._variables.get(received_by(at)):
                items = self._mocks.given_to(argument)
                checks = list(
                    self._checks.of(
                        Place(received_by(at), type_), SeenItems("list", type_, len(items), items)
                    )
                )
                yield from (replace(check, changed=bool(items)) for check in self._best(checks)[:2])

    def everything(self) -> list[Check | Called]:
        result = self._witness.observation.result
        checks: list[Check | Called] = [*self._mocks.calls(), *self._received()]
        if result is not None and self._witness.candidate.act.result_type != _NOTHING:
            checks += self._checks.of(Place(RESULT, self._result_type(result)), result)
        for place, before, after in self._roots():
            old = set(self._checks.with_text(place, before))
            checks += (
                replace(check, changed=check not in old) for check in self._checks.with_text(place, after)
            )
        return checks

    def _result_type(self, seen: Seen) -> JType:
        """A type variable that only the result mentions can have been given any type, and a wrong one."""
        act = self._witness.candidate.act
        type_ = upper_bound(act.result_type)
        fixed = act.member.kind == "method" and not (act.then or self._types.is_generic(act.member.owner))
        own = self._types.find(JType(act.member.owner), act.member) if fixed else None
        if own and own.type.name == type_.name and own.type.arguments and not has_variable(own.type):
            type_ = own.type  # with its wildcards
        declared = descriptor_types(act.member)[-1]
        if (
            act.member.type_parameters
            and not act.then
            and act.member.kind == "method"
            and declared.name != type_.name
        ):
            actual = (
                erased(seen.type) if isinstance(seen, Literal | Constant | SeenObject | SeenItems) else None
            )
            if not (actual and self._types.is_subtype(actual, erased(type_))):
                type_ = declared
        return self._types.readable(self._types.nameable(type_))

    def _throws(self, thrown: Thrown) -> Expectation:
        type_ = erased(self._types.nameable(JType(thrown.type)))
        type_ = JType("java.lang.Throwable") if type_ == OBJECT else type_
        checks: list[Check | Called] = []
        passed_on = is_from_stub(self._witness.candidate, thrown)
        text = thrown.message or ""
        if (
            thrown.deliberate
            and not passed_on
            and 0 < len(text) <= _LONGEST_MESSAGE
            and not _CAUSE.search(text)
        ):
            message = Place(RESULT, STRING, (".getMessage()",), "message")
            checks.append(Check(message, "equals", Literal(STRING, text)))
        if not passed_on:
            checks += self._details(type_, text if checks else "")
        if self._has_mocks:
            checks += [*self._mocks.calls(), *self._mocks.omissions(self._code)]
        meant = (
            thrown.deliberate
            or passed_on
            or is_declared(self._subject, self._witness.candidate.act.member, thrown.type)
        )
        return Expectation(tuple(checks), thrown=type_, crash=not meant)

    def _details(self, type_: JType, message: str) -> list[Check]:
        """What an exception's own getters say and its message does not, such as a code or a status."""
        seen = self._witness.observation.exception
        return [
            check
            for check in (self._checks.of(Place(RESULT, type_), seen) if seen else ())
            if check.claim == "equals" and len(check.place.route) == 1 and _DETAIL.search(check.place.about)
            if str(check.place.route[0]).startswith(".get")
            if (said := check.value.value if isinstance(check.value, Literal) else check.value)
            if str(said.field.name if isinstance(said, Constant) else said) not in message
        ][:_MOST_DETAILS]

    def _roots(self) -> Iterator[tuple[Place, Seen, Seen]]:
        arguments = self._witness.candidate.act.arguments
        for snapshot in self._witness.observation.state:
            type_ = self._variables.get(snapshot.index)
            if type_ and (
                snapshot.index < 0 or not isinstance(arguments[snapshot.index], Same | Stub | TempPath)
            ):
                yield Place(snapshot.index, type_), snapshot.before, snapshot.after

    def _changes(self) -> Iterator[Check]:
        for place, before, after in self._roots():
            if before != after:
                old = set(self._checks.with_text(place, before))
                again = (f".{self._witness.candidate.act.member.name}()",)
                new = [
                    check
                    for check in self._checks.with_text(place, after)
                    if check not in old
                    and not (place.root == RECEIVER and check.place.route[:1] == again)
                    # Otherwise it is there only because nothing else of the value could be relied on.
                    and (check.claim != "not null" or Check(check.place, "null") in old)
                ]
                yield from (replace(check, changed=True) for check in new)

    def _unchanged(self) -> list[Check]:
        """Where a call does nothing, that is the behaviour to pin."""
        checks = [
            check for place, _, after in self._roots() for check in self._checks.with_text(place, after)
        ]
        written = {name for found in _WRITE.finditer(self._reached) for name in found.groups() if name}
        return self._best([check for check in checks if self._might_change(check.place, written)])[:1]

    def _might_change(self, place: Place, written: set[str]) -> bool:
        """To assert what the method never touches would only hide that the test asserts nothing."""
        member = self._witness.candidate.act.member
        if FIRST_SINK < place.root <= FIRST_ANSWERED:
            return bool(place.about) and f".set{place.about.replace(' ', '')}(" in self._body
        if place.root >= 0:
            argument = self._witness.candidate.act.arguments[place.root]
            fixed = isinstance(argument, Literal | Null) or (isinstance(argument, Items) and argument.frozen)
            name = re.escape(member.parameters[place.root].name.lower())
            write = rf"(?<![.\w]){name}((\[.*?\]|\.\w+)+{_ASSIGNED}|{_MUTATED})|(fill|sort|swap)\({name}\b"
            return bool(name and not fixed and re.search(write, self._body))
        members = self._subject.catalog.members(JType(member.owner))
        fields = written & {each.name.lower() for each in members if each.kind == "field" and not each.static}
        readable = {"".join(property_words(each.name)) for each in members if each.kind == "method"}
        whole = not place.about.strip() or bool(_COUNT.fullmatch(place.about.strip()))
        hidden = bool(fields - readable) and not self._has_mocks
        return not place.internal and (place.about.replace(" ", "") in fields or (hidden and whole))

    def _best(self, checks: list[Check]) -> list[Check]:
        """The most telling, in their own order, and none that repeats another's value."""
        chosen: list[Check] = []
        ranked = sorted(checks, key=self._weight, reverse=True)
        for check in ranked:
            repeats = (
                check.value and not is_default(check.value) and any(check.value == c.value for c in chosen)
            )
            repeats = repeats or (check.place.about == "empty" and any(c.claim == "empty" for c in checks))
            dull = chosen and self._weight(check) < 1 <= self._weight(chosen[0])
            most = _MOST_PROPERTIES if self._has_mocks else _MOST_CHECKS
            room = len(chosen) < (most if self._weight(check) >= 2 else _MOST_CHECKS - 1)
            is_copy = isinstance(check.value, Literal) and check.value.value in self._given
            is_copy = is_copy and not repeats and check.place.type == STRING and self._weight(check) >= 2
            needed = self._has_mocks and (is_copy or self._is_set_here(check)) and len(chosen) < _MOST_SET
            if needed or (room and not (repeats or dull)):
                chosen.append(check)
        return [check for check in checks if check in chosen]

    def _is_set_here(self, check: Check) -> bool:
        """Without this check, the method's call of the setter could be deleted and no test would fail."""
        shows = check.claim in ("equals", "same", "starts with") and not is_default(check.value)
        return (
            shows and f".set{check.place.about.replace(' ', '')}(" in self._body and bool(check.place.about)
        )

    def _weight(self, check: Check) -> float:
        route = check.place.route[check.place.root == CAPTOR :]
        if not route:
            return 9
        if check.claim == "not null":
            return -1
        weight = 0.0 if check.claim in ("null", "empty", "absent") or is_default(check.value) else 2.0
        # That a result holds nothing is as much its content as what it would hold.
        weight += check.claim == "empty" and check.place.root == RESULT and len(route) == 1
        weight -= 2 * check.place.internal
        weight -= 3 * (len(route) > 1 and bool(check.place.type.dimensions))  # some part's buffer
        weight += isinstance(check.value, Items) - 1.5 * (check.claim == "instance")
        weight -= 0.5 * (isinstance(check.value, Literal) and check.value.value is True)
        # Deep in an object, -1 stands for "not set".
        weight -= 2 * (len(route) > 1 and isinstance(check.value, Literal) and check.value.value == -1)
        about = check.place.about.replace(" ", "")
        weight += 1.5 * bool(about and re.search(rf"(\b|set){re.escape(about)}\b", self._body))
        weight += isinstance(check.value, Literal) and check.value.value in self._given and weight >= 2
        return weight - 0.4 * (len(route) - 1) - (".toString()" in route)


def _is_by_text(check: Check) -> bool:
    return check.place.route[:1] == (".toString()",)


def _is_text_form(check: Check) -> bool:
    text = check.value.value if isinstance(check.value, Literal) else None
    short = isinstance(text, str) and len(text) <= _LONGEST_TEXT_FORM and not _OPERATOR.fullmatch(text)
    return _is_by_text(check) and check.claim == "equals" and short


def _has_content(check: Check | Called) -> bool:
    if isinstance(check, Called) or check.value == Same(check.place.type, RECEIVER):
        return False
    flag = isinstance(check.value, Literal) and isinstance(check.value.value, bool)
    counts = _COUNT.fullmatch(check.place.about.strip()) and check.place.route
    shows = check.claim in ("equals", "same", "holds", "starts with") and not check.place.internal
    shows |= check.claim == "empty" and check.place.root == RESULT and len(check.place.route) == 1
    return shows and not flag and not (counts and not is_default(check.value))
