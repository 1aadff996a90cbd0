"""What the nouns of one method's documentation stand for: its parameters, constants and amounts."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from branchlight.candidate.types import JType, simple_name
from branchlight.solve.spec.java import Names, read_java
from branchlight.solve.spec.javadoc import QUOTED
from branchlight.solve.spec.terms import Term, apply, argument, constant
from branchlight.source.identifiers import words

ITEMS = "(?:characters?|chars?|elements?|items?|entries|entry|values?|numbers?|bytes?)"
"""What texts and containers are made of."""

_DETERMINERS = re.compile(
    r"^(?:(?:the|an?|given|specified|supplied|provided|passed(?:[- ]in)?|requested) )+", re.IGNORECASE
)
_VAGUE = "(?:input|argument|parameter)"
_NUMBERS = dict(zip("zero one two three four five six seven eight nine ten".split(), range(11), strict=True))  # noqa: SIM905
_HEAD = re.compile(r"((?:[\w-]+ ){0,2}?[\w-]+)(?:$|[,;.(]| (?:to|of|in|for|that|which|from|being|whose)\b)")
_TEXTS = ("java.lang.String", "java.lang.CharSequence")
_CONTAINER = re.compile(r"java\.(lang\.Iterable|util\.\w*(List|Set|Collection|Map|Queue|Deque))")
_PAIRS = {
    "sum": "+",
    "product": "*",
    "larger|greater|bigger|maximum|largest|higher": "max",
    "smaller|lesser|minimum|smallest|lower": "min",
}
_TOTALS = {
    "sum|total": "sum",
    "largest|greatest|biggest|highest|maximum": "max",
    "smallest|least|lowest|minimum": "min",
    "(?:arithmetic )?mean|average": "mean",
}
_SPELT = {
    " plus ": " + ",
    " minus ": " - ",
    " times ": " * ",
    " multiplied by ": " * ",
    " divided by ": " / ",
}


@dataclass(frozen=True, slots=True)
class Slot:
    """A parameter."""

    name: str
    type: JType
    description: str = ""


def is_text(type_: JType) -> bool:
    return type_.erased_name in _TEXTS


def is_container(type_: JType) -> bool:
    return bool(type_.dimensions or _CONTAINER.fullmatch(type_.name))


class Vocabulary:
    def __init__(self, slots: Sequence[Slot], constants: Names, own_words: Collection[str] = ()) -> None:
        """`own_words` could mean the receiver, as "map" does in a map's method."""
        self.slots = slots
        self._constants = constants
        self._nouns = [_nouns(slot) - set(own_words) for slot in slots]
        self._quoted: list[str] = []

    def masked(self, text: str) -> str:
        """With a short name for each quotation, so that no word or comma in one is read as grammar."""

        def hide(found: re.Match[str]) -> str:
            self._quoted.append(found[0])
            gap = " " if found.string[found.end() :][:1].isdigit() else ""  # or it would lengthen the number
            return f"\u00a7{len(self._quoted) - 1}{gap}"

        return re.sub(QUOTED, hide, text.replace("\u00a7", "#"))

    def parameters(self, phrase: str) -> list[int]:
        """Those that a noun phrase could mean."""
        names = [slot.name for slot in self.slots]
        bare = phrase if phrase in names else _DETERMINERS.sub("", phrase) or phrase
        if bare in names:
            return [names.index(bare)]
        bare = bare.lower()
        if re.fullmatch(rf"(?:input )?{_VAGUE}s?", bare):
            return list(range(len(names)))
        key = re.sub(rf"^input | {_VAGUE}s?$", "", bare).replace(" ", "")
        lowered = [name.lower() for name in names]
        if key in lowered:
            return [lowered.index(key)]
        return [
            at
            for at, nouns in enumerate(self._nouns)
            if nouns & {key, key.removeprefix(lowered[at]), key.removesuffix(lowered[at])}
        ]

    def parameter(self, phrase: str) -> Term | None:
        found = self.parameters(phrase)
        return argument(found[0]) if len(found) == 1 else None

    def type_of(self, term: Term) -> JType | None:
        at = term.value if term.op == "argument" else None
        return self.slots[at].type if isinstance(at, int) and at >= 0 else None

    def amount(self, phrase: str, measuring: Term | None = None) -> Term | None:
        """A parameter, a literal or something computed. A unit is allowed if it is that of `measuring`."""
        if found := self.parameter(phrase):
            return found
        if phrase.lower() in _NUMBERS:
            return constant(_NUMBERS[phrase.lower()])
        if found := self._computed(_DETERMINERS.sub("", phrase)) or self.java(phrase):
            return found
        united = re.fullmatch(r"(\S+?)(?: ([a-z]+)| ?(%))", phrase, re.IGNORECASE)
        if united and measuring:
            unit = (united[2] or "percent").lower().removesuffix("s")
            slots = [self.slots[at] for at in measuring.arguments()]
            told = [word for slot in slots for word in words(f"{slot.name} {slot.description}")]
            if any(word.removesuffix("s").removesuffix("age") == unit for word in told):
                return self.amount(united[1])
        return None

    def java(self, code: str) -> Term | None:
        for word, operator in _SPELT.items():
            code = code.replace(word, operator)
        if re.search(r"\w \w", re.sub(r"\bnew ", "", code)):
            return None  # prose, for which the parser need not be woken
        return read_java(re.sub("\u00a7(\\d+)", lambda found: self._quoted[int(found[1])], code), self.name)

    def name(self, name: str) -> Term | None:
        names = [slot.name for slot in self.slots]
        return argument(names.index(name)) if name in names else self._constants(name)

    def _computed(self, phrase: str) -> Term | None:
        def match(pattern: str) -> re.Match[str] | None:
            return re.fullmatch(pattern, phrase, re.IGNORECASE)

        def built(op: str, *phrases: str, read: Callable[[str], Term | None] = self.parameter) -> Term | None:
            parts = [part for phrase in phrases if (part := read(phrase))]
            return apply(op, *parts) if len(parts) == len(phrases) else None

        if found := (
            match(rf"(?:length|size|number of {ITEMS}) (?:of|in) (.+)")
            or match(r"(.+?)(?:'s)? (?:length|size)")
        ):
            return built("size", found[1])
        if found := match(r"(?:absolute value|magnitude) of (.+)") or match(r"\|(.+)\|"):
            return built("abs", found[1], read=self.amount)
        if found := match(r"(?:absolute difference|distance) (?:between|of) (\w+) and (\w+)"):
            difference = built("-", found[1], found[2])
            return difference and apply("abs", difference)
        if found := match(r"(?:index|position) of the (first|last) occurrence of (.+?)(?: in (.+))?"):
            return self._searched("indexOf" if found[1] == "first" else "lastIndexOf", found[3], found[2])
        if found := match(r"(first|last) (?:index|position) of (.+?)(?: in (.+))?"):
            return self._searched("indexOf" if found[1] == "first" else "lastIndexOf", found[3], found[2])
        if found := match(r"(?:index|position) of (.+?)(?: in (.+))?"):
            return self._searched("placeOf", found[2], found[1])
        if found := match(r"number of (?:occurrences of|times) (.+?)(?: occurs| appears)?(?: in (.+))?"):
            return self._searched("count", found[2], found[1])
        for names, op in _PAIRS.items():
            if found := match(rf"(?:{names}) of (.+) and (.+)"):
                return built(op, found[1], found[2], read=self.amount)
        for names, op in _TOTALS.items():
            if found := match(rf"(?:{names})(?: of)?(?: all)?(?: the)?(?: {ITEMS})?(?: (?:in |of )?(.+))?"):
                whole = self.parameter(found[1] or "input")
                type_ = whole and self.type_of(whole)
                return apply(op, whole) if whole and type_ and is_container(type_) else None
        return None

    def search(self) -> tuple[Term, Term] | None:
        """What is searched and what is sought, in a method that has no other parameters."""
        if len(self.slots) != 2:
            return None
        for at in (0, 1):
            whole, part = self.slots[at].type, self.slots[1 - at].type
            # A text and then several texts is more likely a text and what to look for in it.
            holds = is_container(whole) and not is_container(part) and not (at and is_text(part))
            if holds or (is_text(whole) and part.erased_name == "char"):
                return argument(at), argument(1 - at)
        return None

    def _searched(self, op: str, whole: str | None, part: str) -> Term | None:
        pair = self.search()
        named = (self.parameter(whole) if whole else pair and pair[0], self.parameter(part))
        return apply(op, *pair) if pair and pair == named else None


def _nouns(slot: Slot) -> set[str]:
    """Lower case, and without spaces."""
    type_ = slot.type
    nouns = {"array"} if type_.dimensions else {simple_name(type_.name).lower()}
    if is_text(type_):
        nouns |= {"string", "text"}
    if type_.primitive == "char":
        nouns |= {"character"}
    if type_.variable:
        nouns = {"array"} if type_.dimensions else set()
    if head := _HEAD.match(_DETERMINERS.sub("", slot.description.lstrip("- "))):
        nouns |= {head[1].lower().replace(" ", ""), head[1].lower().rpartition(" ")[2]}
    return nouns | {noun + "s" for noun in nouns}
