"""The changes that would make a candidate's values ordinary, where its path allows."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import cycle

from branchlight.candidate.nodes import (
    Answer,
    Call,
    Candidate,
    Constant,
    Items,
    Literal,
    Prepared,
    Throw,
    Value,
)
from branchlight.candidate.tree import Place, has_mocks, item_slots, node_at, places
from branchlight.candidate.types import STRING, JType, simple_name
from branchlight.jvm.javac.catalog import Catalog
from branchlight.solve.minimize.changes import Change
from branchlight.solve.plain_values import PlainValues
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.values.literals import number
from branchlight.solve.values.ordinary import LARGEST_PLAIN_NUMBER, OrdinaryValues, another_like, singular
from branchlight.solve.values.recipes import is_jdk, is_sampled, samples_of
from branchlight.solve.values.sizes import is_start
from branchlight.source.identifiers import words

_MOST_CHANGES = 32
_CHECKS_EMAIL = re.compile(r"EmailValid|[vV]alidEmail|isEmail")
_MOST_EQUAL, _EQUAL_NUMBER = 3, 5
_PAST, _FUTURE = (datetime(year, 3, 15, 10, 30, tzinfo=UTC) for year in (2024, 2999))
_ORDINARY_YEARS = {*range(1950, 2051), _FUTURE.year}
_FROM_EPOCH = {
    ("java.util.Date", "<init>"),
    ("java.time.Instant", "ofEpochSecond"),
    ("java.time.Instant", "ofEpochMilli"),
}
_FROM_YEAR = {"java.time.LocalDate", "java.time.LocalDateTime", "java.util.GregorianCalendar"}


def ordinary_changes(candidate: Candidate, factory: CandidateFactory) -> list[Change]:
    """The best first."""
    spots, ordinary = places(candidate), OrdinaryValues(factory.catalog)
    moments = [place for place in spots if _since_epoch(place.value) is not None]
    changes = [*_moments(moments, PlainValues(factory)), *_years(spots), *_as_sampled(spots)]
    spots = [place for place in _free(spots) if place.route[:-1] not in {each.route for each in moments}]
    changes += (each for place in spots for each in _constants_for(place, factory))
    changes += [*_texts(spots, ordinary), *_printable(spots)]
    for place in spots:
        if _is_odd_number(place):
            changes += (
                {place.route: new} for new in ordinary.numbers(place.value.type, place.name, place.member)
            )
        elif isinstance(empty := place.value, Items) and _wants_items(empty, place):
            changes.append({place.route: ordinary.items(empty, place.name, place.member)})
        elif isinstance(place.value, Constant) and place.value.field.name == "ZERO":
            changes += ({place.route: new} for new in _amounts(place.value.type, factory, ordinary))
        elif isinstance(place.value, Constant) and (usual := ordinary.constant(place.value)):
            changes.append({place.route: usual})
        elif _is_letter(place.value) and (unit := ordinary.character(place.name)):
            changes.append({place.route: Literal(place.value.type, ord(unit))})
        elif isinstance(node_at(candidate, place.route[:-1]), Throw):
            changes += ({place.route: new} for new in _with_message(place.value, factory.catalog, ordinary))
    return changes[:_MOST_CHANGES] + list(_equal_ids(spots, ordinary))


def telling_apart(candidate: Candidate, factory: CandidateFactory) -> list[Change]:
    """Of many texts that were changed together, only some may need to be equal, and others should be."""
    groups = _equal_texts(_free(places(candidate)), OrdinaryValues(factory.catalog)).values()
    apart = [
        {place.route: new} for group in groups if group[2:] for place, new in group if new != place.value
    ]
    return [
        *apart,
        *_as_asked(candidate),
        *_key_as_asked(candidate),
        *_equal_arguments(candidate),
        *_equal_zeros(candidate),
        *_fuller_texts(candidate, factory),
        *_own_class(candidate, factory),
    ]


def _constants_for(place: Place, factory: CandidateFactory) -> list[Change]:
    """`Algorithm.RS256` in place of `new Algorithm("a")`."""
    made = place.value
    if not isinstance(made, Call) or made.receiver or is_jdk(made.type.name) or not factory.mockito:
        return []
    if len(made.arguments) != 1 or not isinstance(made.arguments[0], Literal) or place.route == (0, 0):
        return []
    fields = (way.member for way in factory.producers.of(made.type.name) if way.member and not way.owner)
    own = [each for each in fields if each.kind == "field" and each.owner == made.type.name]
    return [
        {place.route: Constant(made.type, each)} for each in own[len(own) // 2 :][:2] if not each.deprecated
    ]


def _amounts(type_: JType, factory: CandidateFactory, ordinary: OrdinaryValues) -> Iterator[Call]:
    """`Days.days(3)` in place of `Days.ZERO`, which hides a swapped operator as 0 does."""
    makers = (way.member for way in factory.producers.of(type_.name) if way.member and not way.owner)
    for maker in makers:
        kinds = [each.type.name for each in maker.parameters]
        is_own = maker.owner == type_.name and (maker.static or maker.kind == "constructor")
        if is_own and kinds in (["int"], ["long"]) and not maker.deprecated:
            amount = ordinary.numbers(maker.parameters[0].type, "", maker)[-1]
            yield Call(type_, maker, None, (amount,))
            return


def _fuller_texts(candidate: Candidate, factory: CandidateFactory) -> Iterator[Change]:
    """For what could not be made ordinary: ":" may as well be "abc:def", and "" an address."""
    code = factory.usage.reached_from(candidate.act.member).text
    for place in _free(places(candidate)) if has_mocks(candidate) else ():
        text = place.value.value if isinstance(place.value, Literal) else None
        if isinstance(text, str) and (symbol := re.fullmatch(r"\w?([^\w\s{}])\w?", text)):
            yield {place.route: Literal(STRING, f"abc{symbol[1]}def")}
        elif text == "" and _CHECKS_EMAIL.search(code):
            yield {place.route: OrdinaryValues(factory.catalog).text("email", candidate.act.member)}


def _equal_zeros(candidate: Candidate) -> Iterator[Change]:
    """Those that could not change alone may only have to be equal, and `0 >= 0` shows less than `5 >= 5`."""
    spots = [place for place in _free(places(candidate)) if _is_odd_number(place)]
    zeros = [place for place in spots if place.value == number(place.value.type, 0)]
    if 2 <= len(zeros) <= _MOST_EQUAL:
        yield {place.route: number(place.value.type, _EQUAL_NUMBER) for place in zeros}


def _as_asked(candidate: Candidate) -> Iterator[Change]:
    """What a collaborator finds by `taskName` has that `taskName`, or the code may pass it over."""
    act = candidate.act
    asked = {
        frozenset(words(parameter.name)): value
        for parameter, value in zip(act.member.parameters, act.arguments, strict=True)
        if isinstance(value, Literal) and value.type == STRING and words(parameter.name)[1:]
    }
    for place in places(candidate) if has_mocks(candidate) else ():
        is_set = place.member and place.member.name.startswith("set") and isinstance(place.value, Literal)
        wanted = asked.get(frozenset(words(place.member.name)[1:])) if is_set and place.member else None
        if wanted and place.value.type == STRING and place.value != wanted:
            yield {place.route: wanted}


def _key_as_asked(candidate: Candidate) -> Iterator[Change]:
    """What a collaborator finds by `id`, `orderId` or `login` has that id or login."""
    act, spots = candidate.act, places(candidate)
    found = [each.route for each in spots if isinstance(node_at(candidate, each.route[:-1]), Answer)]
    within = [
        each for each in spots if any(each.route[: len(route)] == route != each.route for route in found)
    ]
    for parameter, asked in zip(act.member.parameters, act.arguments, strict=True):
        *kind, key = words(parameter.name) or [""]
        if not isinstance(asked, Literal | Constant):
            continue
        for place in within:
            member, own = place.member, place.value
            if not member or type(own) is not type(asked) or _unboxed(own) != _unboxed(asked):
                continue
            is_key = words(member.name) == ["set", key] or (member.kind, place.name) == ("constructor", key)
            if is_key and set(kind) <= set(words(simple_name(member.owner))):
                yield from [{place.route: new} for new in [replace(asked, type=own.type)] if new != own]
                break


def _unboxed(value: Value) -> str:
    return value.type.primitive or value.type.name


def _equal_arguments(candidate: Candidate) -> Iterator[Change]:
    """Two that are equal would hide a mix-up."""
    given = [place for place in places(candidate) if len(place.route) == 2 and place.route[0] == 0]
    for at, place in enumerate(given):
        text = place.value.value if isinstance(place.value, Literal) else None
        repeats = any(each.value == place.value for each in given[:at])
        if repeats and isinstance(text, str) and (other := another_like(text)):
            yield {place.route: Literal(place.value.type, other)}


def _free(spots: Sequence[Place]) -> list[Place]:
    """The call's own arguments come first, and so get the most usual values."""
    free = [place for place in spots if not (place.member and is_sampled(place.member))]
    in_receiver = any(place.injected for place in spots)
    return sorted(free, key=lambda place: in_receiver and place.route[:2] == (0, 0))


def _as_sampled(spots: Sequence[Place]) -> Iterator[Change]:
    """The search varies the first text of a sample, such as a user's name. Its copies go back with it."""
    for place in spots:
        samples = [each[0] for each in samples_of(place.member)] if place.member else []
        is_first = place.member and [place.name] == [each.name for each in place.member.parameters[:1]]
        old = place.value
        if (
            samples
            and is_first
            and isinstance(old, Literal)
            and isinstance(old.value, str)
            and old.value not in samples
        ):
            new = Literal(STRING, str(samples[0]))
            yield {place.route: new}
            yield {each.route: new for each in spots if each.value == old}


def _own_class(candidate: Candidate, factory: CandidateFactory) -> Iterator[Change]:
    """The class under test, in place of a subclass that is made in the same way."""
    act = candidate.act
    made, route = (
        (act.receiver.value, (0, 0, 0)) if isinstance(act.receiver, Prepared) else (act.receiver, (0, 0))
    )
    if isinstance(made, Call) and made.member.kind == "constructor" and made.type.name != act.member.owner:
        own = JType(act.member.owner)
        for way in factory.producers.of(own.name) if not made.type.arguments else ():
            if way.member and way.member.signature == made.member.signature and not way.member.type.arguments:
                yield {route: Call(own, way.member, made.receiver, made.arguments)}


def _equal_texts(spots: Sequence[Place], ordinary: OrdinaryValues) -> dict[str, list[tuple[Place, Value]]]:
    """Each place comes with its ordinary text. One that is there for its length is left out."""
    equal: dict[str, list[tuple[Place, Value]]] = {}
    lists = {place.route for place in spots if isinstance(place.value, Items)}
    for place in spots:
        if isinstance(place.value, Literal) and isinstance(text := place.value.value, str):
            name = singular(place.name) if place.route[:-1] in lists else place.name
            equal.setdefault(text, []).append((place, ordinary.text(name, place.member, text)))
    return {text: group for text, group in equal.items() if len(text) < 2 or len(set(text)) > 1}


def _printable(spots: Sequence[Place]) -> Iterator[Change]:
    """A control character may only have to be the same in all its texts."""
    texts = {place.route: text.value for place in spots if isinstance(text := place.value, Literal)}
    odd = {route: text for route, text in texts.items() if isinstance(text, str) and not text.isprintable()}
    units = sorted({unit for text in odd.values() for unit in text if not unit.isprintable()})
    letters = dict(zip(map(ord, units), cycle("xyz")))
    if odd:
        yield {route: Literal(STRING, text.translate(letters)) for route, text in odd.items()}


def _texts(spots: Sequence[Place], ordinary: OrdinaryValues) -> Iterator[Change]:
    """Texts that are equal may have to stay so, and should where they go by one name."""
    for text, group in _equal_texts(spots, ordinary).items():
        apart = [{place.route: new} for place, new in group if new != place.value]
        if len(group) == 1 or not apart:
            yield from apart
            continue
        together: Change = {place.route: group[0][1] for place, _ in group}
        one_name = len({"".join(words(place.name)[-1:]) for place, _ in group}) == 1
        if one_name and len(text) > 1:
            yield from (together, *apart)
        else:
            yield from ({place.route: new for place, new in group}, together, *apart)


def _equal_ids(spots: Sequence[Place], ordinary: OrdinaryValues) -> Iterator[Change]:
    """Ids that are all 0 often have to stay equal."""
    ids = [place for place in spots if _is_odd_number(place) and words(place.name)[-1:] == ["id"]]
    zeros = [place for place in ids if place.value == number(place.value.type, 0)]
    if zeros[1:]:
        (*_, new) = ordinary.numbers(zeros[0].value.type, "", None)
        yield {place.route: number(place.value.type, float(new.value)) for place in zeros}


def _is_odd_number(place: Place) -> bool:
    """0 hides a swapped operator. 1 and -1 are what shrinking leaves at a boundary."""
    literal = place.value
    if not isinstance(literal, Literal) or literal.type.primitive in (None, "boolean", "char"):
        return False
    value = float(literal.value)
    if value == 0:
        return math.copysign(1, value) > 0 and not is_start(place.name)
    return math.isfinite(value) and not -1 <= value <= LARGEST_PLAIN_NUMBER


def _is_letter(value: Value) -> bool:
    return isinstance(value, Literal) and value.type.primitive == "char" and chr(int(value.value)).isalnum()


def _wants_items(items: Items, place: Place) -> bool:
    if items.items or (place.member and place.member.varargs):
        return False
    slots = item_slots(items.type)
    return len(slots) == 1 and (slots[0] == STRING or slots[0].primitive not in (None, "boolean", "char"))


def _with_message(exception: Value, catalog: Catalog, ordinary: OrdinaryValues) -> Iterator[Call]:
    if isinstance(exception, Call) and exception.member.kind == "constructor" and not exception.arguments:
        for member in catalog.members(exception.type):
            if member.signature == "<init>(Ljava/lang/String;" and member.visibility == "public":
                yield replace(exception, member=member, arguments=(ordinary.text("message", member),))


def _since_epoch(value: Value) -> int | None:
    if not isinstance(value, Call) or (value.member.owner, value.member.name) not in _FROM_EPOCH:
        return None
    count = value.arguments[0] if len(value.arguments) == 1 else None
    return int(count.value) if isinstance(count, Literal) and count.type.primitive else None


def _moments(moments: Sequence[Place], plain: PlainValues) -> Iterator[Change]:
    """They keep their order, a day apart. One that is compared with the clock stays on its side of it."""
    order = sorted({_since_epoch(place.value) or 0 for place in moments})

    def moved(some: Sequence[Place], start: datetime) -> Change:
        days = ((place, timedelta(order.index(_since_epoch(place.value) or 0))) for place in some)
        return {place.route: plain.moment(place.value.type, start + day) for place, day in days}

    if len(order) < len(moments):  # those that are equal need not be
        apart = sorted(moments, key=lambda place: _since_epoch(place.value) or 0)
        yield {
            each.route: plain.moment(each.value.type, _PAST + timedelta(at)) for at, each in enumerate(apart)
        }
    for some in [moments] * (len(moments) > 1) + [[place] for place in moments]:
        yield from (moved(some, _PAST), moved(some, _FUTURE))


def _years(spots: Sequence[Place]) -> Iterator[Change]:
    odd = {
        (*place.route, 0): int(year.value)
        for place in spots
        if isinstance(date := place.value, Call) and date.member.owner in _FROM_YEAR and not date.receiver
        if len(date.arguments) >= 3 and isinstance(year := date.arguments[0], Literal)
        if year.type.primitive == "int" and year.value not in _ORDINARY_YEARS
    }
    order = sorted(set(odd.values()))
    for apart in (1, 30) if order[1:] else ():
        ages = {route: apart * order[::-1].index(year) for route, year in odd.items()}
        yield {route: Literal(JType("int"), _PAST.year - age) for route, age in ages.items()}
    for route in odd:
        yield from ({route: Literal(JType("int"), year)} for year in (_PAST.year, 1990, _FUTURE.year))
