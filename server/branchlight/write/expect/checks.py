"""All that a test could assert of one value that a run showed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from branchlight.candidate.nodes import (
    Call,
    ClassLiteral,
    Constant,
    Items,
    Literal,
    Null,
    Same,
    Value,
)
from branchlight.candidate.types import OBJECT, STRING, JType, Member, upper_bound
from branchlight.jvm.outcome import (
    Seen,
    SeenItems,
    SeenLines,
    SeenNull,
    SeenObject,
    SeenSame,
    SeenText,
)
from branchlight.solve.subject import Subject
from branchlight.solve.values.recipes import READINGS
from branchlight.write.english.outcome_text import LINE_ENDS
from branchlight.write.english.words import property_words
from branchlight.write.expect.expectation import RESULT, Check, Place, is_default
from branchlight.write.render.containers import as_text
from branchlight.write.render.literals import quoted
from branchlight.write.render.static_types import StaticTypes, erased

_MOST_ITEMS = 12
_MOST_KEYS = 5
_WORDS_OF_A_NOTICE = 3
_LONGEST_TEXT = 200
_PARSED = ("java.math.Big", "java.time.", "java.net.URI", "java.util.UUID")
_PARSERS = (
    "parse(Ljava/lang/CharSequence;",
    *(f"{name}(Ljava/lang/String;" for name in ("create", "fromString", "<init>")),
)
_INT = JType("int")
_INTERFACES = {
    "list": "java.util.List",
    "set": "java.util.Set",
    "map": "java.util.Map",
    "collection": "java.util.Collection",
}


class Checks:
    def __init__(self, subject: Subject, types: StaticTypes) -> None:
        self._subject = subject
        self._types = types

    def of(self, place: Place, seen: Seen) -> Iterator[Check]:
        match seen:
            case Literal(value=str(text)) if len(text) > _LONGEST_TEXT:
                yield from self.of(place, SeenText(text[:40], len(text)))
            case Literal(value=str(text)) if _is_notice(seen) and ".get(" in str(place.route[-1:]):
                yield from self.of(place, SeenText(" ".join(text.split()[:_WORDS_OF_A_NOTICE]), None))
            case Literal() | Constant() | SeenObject() if value := self.plain(seen):
                yield Check(place, "equals", value)
            case SeenNull():
                yield Check(place, "null")
            case SeenSame() if seen.index != place.root or place.route:
                yield Check(place, "same", Same(place.type, seen.index))
            case SeenLines(text) if len(text) > _LONGEST_TEXT:
                yield from self.of(place, SeenText(text.partition("\n")[0], None))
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

    def with_text(self, place: Place, seen: Seen) -> list[Check]:
        """As `of`, and by the object's text too, where a change may show that no getter does."""
        checks = list(self.of(place, seen))
        if isinstance(seen, SeenObject) and not seen.type.name.startswith("java."):
            for getter, value in seen.readings:
                if getter.name == "toString" and _is_text(value):
                    checks += (
                        check for check in self._read(place, seen, getter, value) if check not in checks
                    )
        return [check for check in checks if check.place.route or check.claim not in ("not null", "instance")]

    def plain(self, seen: Seen) -> Value | None:
        """The value, if a test can write it out and compare with it."""
        match seen:
            case Literal():
                return seen if not isinstance(seen.value, str) or len(seen.value) <= _LONGEST_TEXT else None
            case Constant():
                # The sandbox's JDK may have a constant that the project's release has not.
                owner = JType(seen.field.owner)
                return seen if self._types.can_name(owner) and self._types.find(owner, seen.field) else None
            case SeenNull():
                return Null(OBJECT)
            case SeenItems(kind="array" | "list" | "set" | "map") if seen.items is not None:
                return self._plain_items(seen.kind, seen.type, seen.items)
            case SeenObject() if seen.type.name.startswith(_PARSED):
                return self._parsed(seen)
        return None

    def _parsed(self, seen: SeenObject) -> Call | None:
        """`new BigDecimal("1.50")`, `LocalDate.parse("2024-02-29")`."""
        text = next((value for getter, value in seen.readings if getter.name == "toString"), None)
        members = {each.signature: each for each in self._subject.catalog.members(seen.type)}
        maker = next((members[each] for each in _PARSERS if each in members), None)
        return Call(seen.type, maker, None, (text,)) if maker and isinstance(text, Literal) else None

    def _plain_items(self, kind: str, type_: JType, seen: tuple[Seen, ...]) -> Items | None:
        known = (
            Same(OBJECT, each.index)
            if isinstance(each, SeenSame) and each.index != RESULT and kind != "array"
            else self.plain(each)
            for each in seen
        )
        items = [value for value in known if value]
        leaves = sum(len(item.items) or 1 if isinstance(item, Items) else 1 for item in items)
        if len(items) < len(seen) or (leaves > _MOST_ITEMS and not as_text(Items(type_, tuple(items)))):
            return None
        if kind == "map" and any(map(_is_notice, seen)):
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
        items, kind = seen.items or (), seen.kind
        if place.type.erased_name == _INTERFACES["collection"]:  # which kind it is, is not promised
            kind = "collection"
        if seen.kind == "optional":
            yield from self._optional_checks(self._as(place, erased(seen.type)), seen)
        elif seen.kind == "array":
            place = self._as(place, self._types.nameable(seen.type))
            if seen.size and (value := self.plain(seen)):
                yield Check(place, "equals", value)
                return
            yield Check(
                place.then(".length", _INT, f"{place.about} length"), "equals", Literal(_INT, seen.size)
            )
            for at in {0: None, len(items) - 1: None} if items else ():
                yield from self.of(place.then(f"[{at}]", place.type.element), items[at])
        elif not seen.size:
            yield Check(self._as(place, JType(_INTERFACES[kind])), "empty")
        elif value := self.plain(seen):
            yield Check(place, "equals", value)
        else:
            place = self._as(place, JType(_INTERFACES[kind]))
            yield Check(
                place.then(".size()", _INT, f"{place.about} size"), "equals", Literal(_INT, seen.size)
            )
            element = self.element_type(place.type, _INTERFACES[kind])
            if kind == "list" and items:
                for at in dict.fromkeys((0, len(items) - 1)):
                    yield from self.of(place.then(f".get({at})", element), items[at])
            elif seen.kind == "map":
                entries = zip(items[::2], items[1::2], strict=True)
                keyed = {str(k.value): item for k, item in entries if isinstance(k, Literal) and _is_text(k)}
                for key in sorted(keyed)[:_MOST_KEYS]:
                    yield from self.of(place.then(f".get({quoted(key)})", element), keyed[key])
            elif len(items) == 1:
                yield from self.of(place.then(".iterator().next()", element), items[0])

    def _optional_checks(self, place: Place, seen: SeenItems) -> Iterator[Check]:
        if not seen.size:
            yield Check(place, "absent")
        elif not seen.items:
            yield Check(
                place.then(".isPresent()", JType("boolean")), "equals", Literal(JType("boolean"), True)
            )
        elif isinstance(held := seen.items[0], SeenSame):
            yield Check(place, "holds", Same(OBJECT, held.index))
        elif isinstance(value := self.plain(seen.items[0]), Literal | Constant | Call):
            yield Check(place, "holds", value)
        elif place.type.name == "java.util.Optional":
            yield from self.of(
                place.then(".get()", self.element_type(place.type, place.type.name)), seen.items[0]
            )

    def element_type(self, container: JType, interface: str) -> JType:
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
        ancestors = () if seen.type.dimensions else self._subject.catalog.ancestry(seen.type)
        if known := next((name for name in ancestors if name in READINGS), None):
            return [pair for pair in getters if pair[0].name in READINGS[known]]
        if seen.type.name == "java.util.Date" or seen.type.name.startswith("java.sql."):
            return [pair for pair in getters if pair[0].name == "getTime"]
        if seen.type.name.startswith("java."):
            text = text or [
                p for p in seen.readings if p[0].name == "toString" and isinstance(p[1], SeenText)
            ]
            if text:
                return text
        return getters if any(not is_default(value) for _, value in getters) else text + getters

    def _read(self, place: Place, owner: SeenObject, getter: Member, value: Seen) -> Iterator[Check]:
        if inner := self._reading_place(place, owner, getter):
            yield from self.of(inner, value)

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
        inner = place.then(move, upper_bound(self._types.nameable(member.type)), about, member.throws)
        info = self._subject.catalog.describe(owner.type.name)
        hidden = member.kind == "field" and member.visibility != "public"
        return replace(inner, internal=True) if hidden and info and info.visibility == "public" else inner

    def _as(self, place: Place, type_: JType) -> Place:
        if self._types.is_subtype(erased(place.type), type_):
            return place
        return place.then(self._types.readable(type_), self._types.readable(type_))


def _is_notice(seen: Seen) -> bool:
    """Sentences for people, which get reworded."""
    return (
        isinstance(seen, Literal)
        and str(seen.value).count(" ") > 2 * _WORDS_OF_A_NOTICE
        and "\n" not in str(seen.value)
    )


def _is_text(seen: Seen) -> bool:
    if isinstance(seen, SeenLines):
        return True
    return isinstance(seen, Literal) and isinstance(seen.value, str) and len(seen.value) <= _LONGEST_TEXT
