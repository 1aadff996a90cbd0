"""The text or number that a person would give a thing of that name. Hosts lead nowhere."""

import re
from collections import Counter
from itertools import takewhile

from branchlight.candidate.nodes import Constant, Items, Literal, Value
from branchlight.candidate.tree import item_slots
from branchlight.candidate.types import STRING, JType, Member
from branchlight.jvm.javac.catalog import Catalog
from branchlight.solve.values.constraints import constraints_of
from branchlight.solve.values.literals import number
from branchlight.solve.values.recipes import is_jdk
from branchlight.source.identifiers import words

_NUMBERS = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
LARGEST_PLAIN_NUMBER = _NUMBERS[-1]
_LETTERS = ("abc", "def", "ghi", "jkl", "mno", "pqr")
_MILLISECONDS = (1_710_498_600_000, 1_710_585_000_000)
_FAR_AHEAD = 32_478_575_400_000
"""In 2999."""
_PEOPLE = {"user", "person", "customer", "owner", "author", "employee", "member", "contact", "full", "holder"}
_ACCESSORS = {"get", "set", "add", "with", "put", "find", "load"}
_YIELDS_ID = {"create", "start", "save", "store", "insert", "register", "submit", "schedule", "pop", "poll"}
"""A text that such a method answers with stands for what it made or took."""
_JOINS = {"by", "for", "from", "with", "and", "to"}
_NO_MEANING = {
    "str",
    "string",
    "val",
    "value",
    "obj",
    "object",
    "arg",
    "args",
    "seq",
    "chars",
    "src",
    "other",
}


def _by_ending(table: dict[str, tuple[str, ...]]) -> dict[tuple[str, ...], tuple[str, ...]]:
    return {tuple(ending.split()): texts for endings, texts in table.items() for ending in endings.split("|")}


_TEXTS = _by_ending(
    {
        "email|mail|email address": ("jane@example.com", "john@example.com"),
        "first name|firstname|given name": ("Jane", "John"),
        "last name|lastname|family name|surname": ("Doe", "Smith"),
        "username|user name|login|user|principal|owner|author|created by|modified by": ("jdoe", "asmith"),
        "password|secret": ("correct-horse", "battery-staple"),
        "phone|telephone|mobile|phone number": ("2025550123", "2025550147"),
        "address|street": ("12 Main Street", "5 Park Lane"),
        "name": ("Alpha", "Beta", "Gamma"),
        "city": ("Springfield", "Riverton"),
        "zip|postcode|zip code|postal code": ("12345", "67890"),
        "country|country code": ("US", "FR"),
        "currency|currency code": ("USD", "EUR"),
        "language|lang|locale|lang key": ("en", "fr"),
        "host|hostname|host name|domain": ("example.invalid", "other.invalid"),
        "ip|ip address|remote address|remote addr": ("192.0.2.1", "192.0.2.2"),
        "url|uri|href|link|issuer|endpoint": ("https://example.invalid/", "https://other.invalid/"),
        "filename|file name": ("notes.txt", "report.txt"),
        "charset|encoding": ("UTF-8", "ISO-8859-1"),
        "content type|media type|mime type": ("text/plain", "application/json"),
        "uuid": ("123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174001"),
        "version": ("1.2.3", "2.0.0"),
        "description|title|comment|reason|message|note|summary": ("A short {}", "Another {}"),
    }
)
_PERSONS = ("Jane Doe", "John Smith")
_FAILURE = "Something went wrong"
_USUAL_TEXTS = {*_LETTERS, *_PERSONS, _FAILURE, *(text for texts in _TEXTS.values() for text in texts)}
_MADE_UP = re.compile(r"[a-z]{2,}(-([a-z]{2,}|\d))+|(A short|Another) [a-z]+")
_NAMED_NUMBERS = {"year": (2024, 2023), "port": (8080, 8443)}
_CHARACTERS = {"delimiter": ",", "separator": ",", "quote": '"', "escape": "\\", "comment": "#", "pad": " "}
_USUAL = {"DEFAULT", "STANDARD", "UTF_8", "US"}
_MOMENTS = {"timestamp", "time", "at", "date"}
"""As the last word of a long's name."""
_CONSTRAINTS = {"Email": "email", "URL": "url", "UUID": "uuid"}


def singular(name: str) -> str:
    return re.sub(r"(?<![su])s$|List$", "", re.sub("ies$", "y", name))


def another_like(text: str) -> str | None:
    return next((texts[1] for texts in (*_TEXTS.values(), _PERSONS) if texts[0] == text), None)


def is_ordinary(value: str | float, name: str) -> bool:
    """Whether it is a value that a thing of that name is given where any would do."""
    if not isinstance(value, str):
        return value in (*_NUMBERS, *_MILLISECONDS, _FAR_AHEAD) or any(
            value in each for each in _NAMED_NUMBERS.values()
        )
    named = len(value) > 2 and value in (*words(name), *words(singular(name)))
    return named or value in _USUAL_TEXTS or bool(_MADE_UP.fullmatch(value))


class OrdinaryValues:
    """For one candidate. What is asked for twice by one parameter differs, so that a mix-up shows."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._turns: Counter[object] = Counter()
        self._variants: dict[object, int] = {}

    def text(self, name: str, member: Member | None, old: str = "") -> Literal:
        """`name` is the parameter of `member` that takes it, or the method that answers with it.

        Where two members were given one `old` text for one thing, they get one again.
        """
        said = self._meaning(name, member)
        if not said:
            return Literal(STRING, _LETTERS[self._turn("letters") % len(_LETTERS)])
        key = tuple(said)
        repeat = self._turn((key, old, member, name))
        if (key, old, repeat) not in self._variants:
            self._variants[key, old, repeat] = self._turn(key)
        turn = self._variants[key, old, repeat]
        endings = (tuple(said[at:]) for at in range(len(said)) if not at or said[at:] != ["name"])
        known = next((_TEXTS[end] for end in endings if end in _TEXTS), ())
        if said[-1] == "name" and _PEOPLE.intersection(said[-2:]) and not known:
            known = _PERSONS
        if said == ["exception"]:
            known = (_FAILURE,)
        if turn < len(known):
            return Literal(STRING, known[turn].format(said[-1]))
        if said[-1] == "id":
            return Literal(STRING, f"{'-'.join(said[-3:-1] or said)}-{turn + 1}")
        if said[-1] == "name" and said[1:]:
            said = ["my", *(word for word in said[-3:-1] if word[1:])] + ["name"] * (len(said[-2]) == 1)
        return Literal(STRING, "-".join([*said[-3:], *[str(turn + 1)] * bool(turn)]))

    def numbers(self, type_: JType, name: str, member: Member | None) -> list[Literal]:
        """The likeliest first. The last is small, and differs from those given before."""
        last = "".join(self._meaning(name, member)[-1:])
        known: tuple[int, ...] = _NAMED_NUMBERS.get(last, ()) if type_.primitive in ("int", "long") else ()
        if type_.primitive == "long" and last in _MOMENTS:
            known = _MILLISECONDS
        named = [known[self._turn(known) % len(known)]] if known else []
        named += [_FAR_AHEAD] * (known is _MILLISECONDS)
        return [number(type_, each) for each in (*named, _NUMBERS[self._turn("numbers") % len(_NUMBERS)])]

    def character(self, name: str) -> str | None:
        return next((_CHARACTERS[word] for word in words(name) if word in _CHARACTERS), None)

    def constant(self, old: Constant) -> Constant | None:
        """The usual one among its kind, as `UTF_8` is among charsets."""
        members = self._catalog.members(JType(old.field.owner))
        fields = (m for m in members if m.kind == "field" and m.static and m.visibility == "public")
        usual = next(
            (m for m in fields if m.name in _USUAL and m.type == old.field.type and not m.deprecated), None
        )
        return Constant(old.type, usual) if usual and old.field.name not in _USUAL else None

    def items(self, empty: Items, name: str, member: Member | None) -> Value:
        """Two strings or numbers."""
        (slot,) = item_slots(empty.type)
        if slot != STRING:
            items = number(slot, 1), number(slot, 2)
        elif self._meaning(name, member):
            items = self.text(singular(name), member), self.text(singular(name), member)
        else:
            items = Literal(slot, "a"), Literal(slot, "b")
        return Items(empty.type, items, empty.frozen and empty.type.name == "java.util.List")

    def _turn(self, kind: object) -> int:
        self._turns[kind] += 1
        return self._turns[kind] - 1

    def _meaning(self, name: str, member: Member | None) -> list[str]:
        """The words that say what it is. A bare `id`, or a person's `name`, gets its owner's."""
        if not member:
            return []
        owner = words(member.owner.replace("$", ".").rpartition(".")[2])
        raises = member.kind == "constructor" and owner[-1:] in (["exception"], ["error"])
        if raises and (name in ("", "message", "msg") or is_jdk(member.owner)):
            return ["exception"]
        if is_jdk(member.owner):
            return []
        is_setter = member.name.startswith("set") and len(member.parameters) == 1
        name = (
            member.name if is_setter and name in ("", "value", *(p.name for p in member.parameters)) else name
        )
        said = [word for word in words(name) if word.isalpha()]
        said = said[1:] if said[:1] and said[0] in _ACCESSORS else said
        if name == member.name and said[:1] and said[0] in _YIELDS_ID:
            return [*takewhile(lambda word: word not in _JOINS, said[1:]), "id"]
        if constraint := self._constraint(member, "".join(said)):
            return [constraint]
        is_own = said == ["id"] or (said == ["name"] and _PEOPLE.intersection(owner[-1:]))
        if is_own and (is_setter or member.kind == "constructor") and owner[-1:] != ["entity"]:
            return [*owner[-1:], *said]
        return said if said == ["id"] or (len("".join(said)) > 2 and {*said} - _NO_MEANING) else []

    def _constraint(self, member: Member, field: str) -> str | None:
        """What a validation annotation on the field of that name asks for."""
        constraints = constraints_of(JType(member.owner), self._catalog)
        marks = (mark for name, each in constraints.items() if name.lower() == field for mark in each.marks)
        return next((_CONSTRAINTS[mark] for mark in marks if mark in _CONSTRAINTS), None)
