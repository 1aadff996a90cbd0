"""Chooses, from all that a run showed, the few things worth asserting."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from branchlight.jvm.candidate import (
    Call,
    ClassLiteral,
    Constant,
    Items,
    Literal,
    Null,
    Same,
    Stub,
    TempPath,
    Value,
)
from branchlight.jvm.outcome import (
    Seen,
    SeenItems,
    SeenLines,
    SeenNull,
    SeenObject,
    SeenSame,
    SeenText,
    Thrown,
)
from branchlight.jvm.types import OBJECT, STRING, JType, Member, upper_bound
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.write.arrange import RECEIVER, parts_of_candidate, received_by
from branchlight.write.containers import as_text
from branchlight.write.documented import is_declared, method_called
from branchlight.write.expectation import RESULT, YIELDED, Called, Check, Expectation, Place
from branchlight.write.interactions import Interactions
from branchlight.write.literals import quoted
from branchlight.write.outcome_text import LINE_ENDS
from branchlight.write.static_types import StaticTypes, descriptor_types, erased
from branchlight.write.words import property_words

_MOST_CHECKS = 3
_MOST_ITEMS = 12
_LONGEST_TEXT = 200
_LONGEST_MESSAGE = 120
_CAUSE = re.compile(r"\w\.\w+(Exception|Error)\b")
"""A message that quotes another exception has that one's wording."""
_ASSIGNED = r"\s*(?:[-+*/%|&^]?=(?!=)|\+\+|--)"
_MUTATED = r"\.(?:add|put|set|remove|clear|append|write|print|push|pop|offer|poll|insert|delete|sort|close)"
_WRITE = re.compile(rf"(\w+)(?:(?:\[.*?\])*{_ASSIGNED}|{_MUTATED})|(?:\+\+|--|\bset)(\w+)")
_INT = JType("int")
_INTERFACES = {
    "list": "java.util.List",
    "set": "java.util.Set",
    "map": "java.util.Map",
    "collection": "java.util.Collection",
}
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


class _Oracle:
    def __init__(self, subject: Subject, witness: Witness, variables: Mapping[int, JType | None]) -> None:
        self._subject = subject
        self._witness = witness
        self._variables = variables
        self._types = StaticTypes(subject)
        self._given = {
            part.value for part in parts_of_candidate(witness.candidate) if isinstance(part, Literal)
        }
        self._mocks = Interactions(subject, witness, self._plain)
        self._method = method_called(subject, witness.candidate.act.member)
        self._body = subject.file.text.slice(self._method.span).lower() if self._method else ""

    def expectation(self) -> Expectation:
        observation, act = self._witness.observation, self._witness.candidate.act
        if observation.thrown:
            return self._throws(observation.thrown)
        result = None
        checks: list[Check | Called] = []
        if observation.result is not None:
            result = self._result_type(observation.result)
            checks += self._of_result(Place(RESULT, result), observation.result)
            if act.member.kind == "constructor":
                checks = [check for check in checks if isinstance(check, Check) and check.claim != "not null"]
        calls: list[Check | Called] = [*self._mocks.calls(), *self._received()]
        changes = self._best(list(self._changes()))
        if checks and (calls or changes):
            checks = checks[: _MOST_CHECKS - 1]
        checks += calls
        checks += changes[: max(0, _MOST_CHECKS - len(checks))]
        if result and isinstance(observation.yielded, SeenItems) and (drain := self._drain(result)):
            items = self._best(list(self._checks(Place(YIELDED, drain[1]), observation.yielded)))
            others = [check for check in checks if not isinstance(check, Check) or self._adds(check)]
            return Expectation((*others[: _MOST_CHECKS - len(items)], *items), result, drain=drain)
        return Expectation(tuple(checks or self._unchanged() or self._mocks.omissions(self._body)), result)

    def _of_result(self, place: Place, seen: Seen) -> list[Check]:
        """A copy of the receiver, as from `withTitle`, is told by what sets it apart from the original."""
        checks = list(self._checks(place, seen))
        original = next((after for root, _, after in self._roots() if root.root == RECEIVER), None)
        if not (
            isinstance(seen, SeenObject) and isinstance(original, SeenObject) and seen.type == original.type
        ):
            return self._best(checks)
        shared = set(self._all_checks(place, original))
        if own := [check for check in self._all_checks(place, seen) if check not in shared]:
            return self._best([check for check in own if check in checks] or own)
        values = self._best([check for check in checks if check.claim == "equals"])
        return [*values[: _MOST_CHECKS - 1], Check(place, "not same", Same(place.type, RECEIVER))]

    def _drain(self, result: JType) -> tuple[str, JType] | None:
        catalog = self._subject.catalog
        for interface, method, item in _DRAINS if not result.dimensions else ():
            # A method reference would not choose between overloads.
            overloads = {each.descriptor for each in catalog.members(result) if each.name == method}
            if catalog.is_subtype(result.name, interface) and len(overloads) == 1:
                return method, JType("java.util.List", (item or self._element_type(result, interface),))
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
                    self._checks(Place(received_by(at), type_), SeenItems("list", type_, len(items), items))
                )
                yield from (replace(check, changed=bool(items)) for check in self._best(checks)[:2])

    def everything(self) -> list[Check | Called]:
        result = self._witness.observation.result
        checks: list[Check | Called] = [*self._mocks.calls(), *self._received()]
        if result is not None:
            checks += self._checks(Place(RESULT, self._result_type(result)), result)
        for place, before, after in self._roots():
            old = set(self._all_checks(place, before))
            checks += (replace(check, changed=check not in old) for check in self._all_checks(place, after))
        return checks

    def _result_type(self, seen: Seen) -> JType:
        """A type variable that only the result mentions can have been given any type, and a wrong one."""
        act = self._witness.candidate.act
        type_ = upper_bound(act.type)
        declared = descriptor_types(act.member)[-1]
        if act.member.type_parameters and act.member.kind == "method" and declared.name != type_.name:
            actual = (
                erased(seen.type) if isinstance(seen, Literal | Constant | SeenObject | SeenItems) else None
            )
            if not (actual and self._types.is_subtype(actual, erased(type_))):
                type_ = declared
        return self._types.readable(self._types.nameable(type_))

    def _throws(self, thrown: Thrown) -> Expectation:
        type_ = erased(self._types.nameable(JType(thrown.type)))
        type_ = JType("java.lang.Throwable") if type_ == OBJECT else type_
        checks = []
        text = thrown.message or ""
        if thrown.deliberate and 0 < len(text) <= _LONGEST_MESSAGE and not _CAUSE.search(text):
            message = Place(RESULT, STRING, (".getMessage()",), "message")
            checks.append(Check(message, "equals", Literal(STRING, text)))
        meant = thrown.deliberate or is_declared(
            self._subject, self._witness.candidate.act.member, thrown.type
        )
        return Expectation(tuple(checks), thrown=type_, crash=not meant)

    def _checks(self, place: Place, seen: Seen) -> Iterator[Check]:
        match seen:
            case Literal(value=str(text)) if len(text) > _LONGEST_TEXT:
                yield from self._checks(place, SeenText(text[:40], len(text)))
            case Literal() | Constant() | SeenObject() if value := self._plain(seen):
                yield Check(place, "equals", value)
            case SeenNull():
                yield Check(place, "null")
            case SeenSame() if seen.index != place.root or place.route:
                yield Check(place, "same", Same(place.type, seen.index))
            case SeenLines(text) if len(text) > _LONGEST_TEXT:
                yield from self._checks(place, SeenText(text.partition("\n")[0], None))
            case SeenLines(text):
                lines = self._as(place, STRING).then(LINE_ENDS, STRING)
                yield Check(lines, "equals", Literal(STRING, text))
            case SeenText():
                text_place = self._as(place, STRING)
                prefix = re.sub(r"[\w.$]+@$", "", seen.prefix)[:60]  # less the start of Object.toString()
                if prefix:
                    yield Check(text_place, "starts with", Literal(STRING, prefix))
                if seen.length is not None:
                    yield Check(
                        text_place.then(".length()", _INT, "length"), "equals", Literal(_INT, seen.length)
                    )
            case SeenItems():
                yield from self._item_checks(place, seen)
            case SeenObject():
                yield from self._object_checks(place, seen)
            case Constant():
                yield Check(place, "not null")

    def _plain(self, seen: Seen) -> Value | None:
        """The value, if a test can write it out and compare with it."""
        match seen:
            case Literal():
                return seen if not isinstance(seen.value, str) or len(seen.value) <= _LONGEST_TEXT else None
            case Constant():
                visible = self._subject.catalog.accessible(seen.field, self._subject.file.package)
                return seen if visible and self._types.can_name(JType(seen.field.owner)) else None
            case SeenNull():
                return Null(OBJECT)
            case SeenItems(kind="array" | "list" | "set" | "map") if seen.items is not None:
                return self._plain_items(seen.kind, seen.type, seen.items)
            case SeenObject() if seen.type.name.startswith(("java.math.Big", "java.time.")):
                return self._parsed(seen)
        return None

    def _parsed(self, seen: SeenObject) -> Call | None:
        """`new BigDecimal("1.50")`, `LocalDate.parse("2024-02-29")`."""
        text = next((value for getter, value in seen.readings if getter.name == "toString"), None)
        makers = ("<init>(Ljava/lang/String;)", "parse(Ljava/lang/CharSequence;)")
        members = self._subject.catalog.members(seen.type)
        maker = next((each for each in members if (each.name + each.descriptor).startswith(makers)), None)
        return Call(seen.type, maker, None, (text,)) if maker and isinstance(text, Literal) else None

    def _plain_items(self, kind: str, type_: JType, seen: tuple[Seen, ...]) -> Items | None:
        items = [value for item in seen if (value := self._plain(item))]
        leaves = sum(len(item.items) or 1 if isinstance(item, Items) else 1 for item in items)
        if len(items) < len(seen) or (leaves > _MOST_ITEMS and not as_text(Items(type_, tuple(items)))):
            return None
        if kind == "array":
            inner = [item for item in items if isinstance(item, Items) and not item.type.dimensions]
            return Items(type_, tuple(items)) if self._types.can_name(type_) and not inner else None
        if any(item.type.dimensions for item in items):
            return None  # arrays in a collection compare by identity
        release = self._subject.snapshot.module.release or 9
        if kind == "map" and len(items) > 2 and (release < 9 or Null(OBJECT) in items):
            return None
        if kind == "set":
            items.sort(key=repr)
        return Items(JType(_INTERFACES[kind]), tuple(items), frozen=True)

    def _item_checks(self, place: Place, seen: SeenItems) -> Iterator[Check]:
        items = seen.items or ()
        if seen.kind == "optional":
            yield from self._optional_checks(self._as(place, erased(seen.type)), seen)
        elif seen.kind == "array":
            place = self._as(place, self._types.nameable(seen.type))
            if seen.size and (value := self._plain(seen)):
                yield Check(place, "equals", value)
                return
            yield Check(
                place.then(".length", _INT, f"{place.about} length"), "equals", Literal(_INT, seen.size)
            )
            for at in {0: None, len(items) - 1: None} if items else ():
                yield from self._checks(place.then(f"[{at}]", place.type.element), items[at])
        elif not seen.size:
            yield Check(self._as(place, JType(_INTERFACES[seen.kind])), "empty")
        elif value := self._plain(seen):
            yield Check(place, "equals", value)
        else:
            place = self._as(place, JType(_INTERFACES[seen.kind]))
            yield Check(
                place.then(".size()", _INT, f"{place.about} size"), "equals", Literal(_INT, seen.size)
            )
            element = self._element_type(place.type, _INTERFACES[seen.kind])
            if seen.kind == "list" and items:
                yield from self._checks(place.then(".get(0)", element), items[0])
            elif seen.kind == "map":
                entries = zip(items[::2], items[1::2], strict=True)
                keyed = {str(k.value): item for k, item in entries if isinstance(k, Literal) and _is_text(k)}
                for key in sorted(keyed)[:2]:
                    yield from self._checks(place.then(f".get({quoted(key)})", element), keyed[key])
            elif len(items) == 1:
                yield from self._checks(place.then(".iterator().next()", element), items[0])

    def _optional_checks(self, place: Place, seen: SeenItems) -> Iterator[Check]:
        if not seen.size:
            yield Check(place, "absent")
        elif not seen.items:
            yield Check(
                place.then(".isPresent()", JType("boolean")), "equals", Literal(JType("boolean"), True)
            )
        elif isinstance(value := self._plain(seen.items[0]), Literal | Constant | Call):
            yield Check(place, "holds", value)
        elif place.type.name == "java.util.Optional":
            yield from self._checks(
                place.then(".get()", self._element_type(place.type, place.type.name)), seen.items[0]
            )

    def _element_type(self, container: JType, interface: str) -> JType:
        arguments = self._subject.catalog.ancestry(container).get(interface, OBJECT).arguments
        return self._types.nameable(upper_bound(arguments[-1])) if arguments else OBJECT

    def _object_checks(self, place: Place, seen: SeenObject) -> Iterator[Check]:
        found = [
            check
            for getter, value in self._readings(seen)
            for check in self._read(place, seen, getter, value)
        ]
        actual = erased(seen.type)
        narrower = self._types.can_name(actual) and not self._types.is_subtype(erased(place.type), actual)
        # Which of its classes the JDK hands out is not a promise.
        info = self._subject.catalog.describe(actual.name)
        declared = self._subject.catalog.describe(place.type.name)
        # Where the getters tell enough, which class implements an open interface is a detail.
        is_open = declared and declared.kind == "interface" and not declared.permitted
        told = any(not isinstance(check.place.route[len(place.route)], JType) for check in found)
        if (told and is_open) or (found and info and info.visibility != "public"):
            narrower = False
        if narrower and not (actual.name.startswith("java.") and place.type != OBJECT):
            yield Check(place, "instance", ClassLiteral(JType("java.lang.Class"), actual))
        elif not found:
            yield Check(place, "not null")
        yield from found

    def _readings(self, seen: SeenObject) -> list[tuple[Member, Seen]]:
        """The JDK's values are told by their text, and the project's by their getters."""
        text = [pair for pair in seen.readings if pair[0].name == "toString" and _is_text(pair[1])]
        getters = [pair for pair in seen.readings if pair[0].name != "toString"]
        if seen.type.name == "java.util.Date" or seen.type.name.startswith("java.sql."):
            return [pair for pair in getters if pair[0].name == "getTime"]
        if seen.type.name.startswith("java."):
            text = text or [
                p for p in seen.readings if p[0].name == "toString" and isinstance(p[1], SeenText)
            ]
            if text:
                return text
        return getters if any(not _is_default(value) for _, value in getters) else text + getters

    def _read(self, place: Place, owner: SeenObject, getter: Member, value: Seen) -> Iterator[Check]:
        if inner := self._reading_place(place, owner, getter):
            yield from self._checks(inner, value)

    def _reading_place(self, place: Place, owner: SeenObject, getter: Member) -> Place | None:
        member = self._types.find(place.type, getter)
        if not member:
            actual = self._types.readable(erased(self._types.nameable(owner.type, [getter])))
            if actual.name.startswith("java.") and place.type != OBJECT:
                return None
            place, member = place.then(actual, actual), self._types.find(actual, getter)
        if not member:
            return None
        move = f".{member.name}" + "()" * (member.kind == "method")
        about = "" if member.name == "toString" else " ".join(property_words(member.name))
        return place.then(move, upper_bound(self._types.nameable(member.type)), about, member.throws)

    def _as(self, place: Place, type_: JType) -> Place:
        if self._types.is_subtype(erased(place.type), type_):
            return place
        return place.then(self._types.readable(type_), self._types.readable(type_))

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
                old = set(self._all_checks(place, before))
                again = (f".{self._witness.candidate.act.member.name}()",)
                new = [
                    check
                    for check in self._all_checks(place, after)
                    if check not in old
                    and not (place.root == RECEIVER and check.place.route[:1] == again)
                    # Otherwise it is there only because nothing else of the value could be relied on.
                    and (check.claim != "not null" or Check(check.place, "null") in old)
                ]
                by_getter = [check for check in new if check.place.route[:1] != (".toString()",)]
                yield from (replace(check, changed=True) for check in by_getter or new)

    def _all_checks(self, place: Place, seen: Seen) -> list[Check]:
        """As `_checks`, and by the object's text too, where a change may show that no getter does."""
        checks = list(self._checks(place, seen))
        if isinstance(seen, SeenObject) and not seen.type.name.startswith("java."):
            for getter, value in seen.readings:
                if getter.name == "toString" and _is_text(value):
                    checks += (
                        check for check in self._read(place, seen, getter, value) if check not in checks
                    )
        return [check for check in checks if check.place.route or check.claim not in ("not null", "instance")]

    def _unchanged(self) -> list[Check]:
        """Where a call does nothing, that is the behaviour to pin."""
        checks = [check for place, _, after in self._roots() for check in self._all_checks(place, after)]
        written = {name for found in _WRITE.finditer(self._body) for name in found.groups() if name}
        return self._best([check for check in checks if self._might_change(check.place, written)])[:1]

    def _might_change(self, place: Place, written: set[str]) -> bool:
        """To assert what the method never touches would only hide that the test asserts nothing."""
        member = self._witness.candidate.act.member
        if place.root >= 0:
            argument = self._witness.candidate.act.arguments[place.root]
            fixed = isinstance(argument, Literal | Null) or (isinstance(argument, Items) and argument.frozen)
            name = re.escape(member.parameters[place.root].name.lower())
            write = rf"(?<![.\w]){name}((\[.*?\]|\.\w+)+{_ASSIGNED}|{_MUTATED})|(fill|sort|swap)\({name}\b"
            return bool(name and not fixed and re.search(write, self._body))
        members = self._subject.catalog.members(JType(member.owner))
        fields = written & {each.name.lower() for each in members if each.kind == "field" and not each.static}
        readable = {"".join(property_words(each.name)) for each in members if each.kind == "method"}
        return place.about.replace(" ", "") in fields or bool(fields - readable)

    def _best(self, checks: list[Check]) -> list[Check]:
        """The most telling, in their own order, and none that repeats another's value."""
        chosen: list[Check] = []
        ranked = sorted(checks, key=self._weight, reverse=True)
        for check in ranked:
            repeats = (
                check.value and not _is_default(check.value) and any(check.value == c.value for c in chosen)
            )
            dull = chosen and self._weight(check) < 1 <= self._weight(chosen[0])
            if not (repeats or dull) and len(chosen) < _MOST_CHECKS - (self._weight(check) < 2):
                chosen.append(check)
        return [check for check in checks if check in chosen]

    def _weight(self, check: Check) -> float:
        route = check.place.route
        if not route:
            return 9
        if check.claim == "not null":
            return -1
        weight = 0.0 if check.claim in ("null", "empty", "absent") or _is_default(check.value) else 2.0
        weight += isinstance(check.value, Items) - 1.5 * (check.claim == "instance")
        weight -= 0.5 * (isinstance(check.value, Literal) and check.value.value is True)
        # Deep in an object, -1 stands for "not set".
        weight -= 2 * (len(route) > 1 and isinstance(check.value, Literal) and check.value.value == -1)
        about = check.place.about.replace(" ", "")
        weight += 1.5 * bool(about and re.search(rf"(\b|set){re.escape(about)}\b", self._body))
        weight += isinstance(check.value, Literal) and check.value.value in self._given and weight >= 2
        return weight - 0.4 * (len(route) - 1) - (".toString()" in route)


def _is_text(seen: Seen) -> bool:
    if isinstance(seen, SeenLines):
        return True
    return isinstance(seen, Literal) and isinstance(seen.value, str) and len(seen.value) <= _LONGEST_TEXT


def _is_default(value: Seen | Value | None) -> bool:
    if isinstance(value, SeenItems):
        return not value.size
    return isinstance(value, SeenNull) or (isinstance(value, Literal) and not value.value)
