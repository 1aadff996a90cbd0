"""What can be said of one value: "is negative", "has more than 3 items", "is between 1 and 12"."""

import re
from collections.abc import Callable

from branchlight.solve.spec.terms import (
    ITEM,
    NULL,
    ZERO,
    Term,
    apply,
    both,
    constant,
    either,
    negation,
)
from branchlight.solve.spec.vocabulary import ITEMS, Vocabulary, is_container, is_text

_END = r"(?:the )?(?:(?:length|size) of (?:the )?)?-?[\w.\u00a7]*\w(?:\(\))?%?(?: ?[-+] 1| - \w+)?"
_MARK = r"(?:,? \(?(?:both |ends |bounds )*(inclusive(?:ly)?|exclusive|included|excluded)\)?)?"
_UNIT = rf"( {ITEMS}(?: long)?)?"
_RANGE_OF = r"(?:the )?(?:(?:closed|inclusive|valid|allowed) )?(?:range|interval)(?: of| from)? "
_WORDED_RANGES = [
    re.compile(rf"\b(strictly )?between ({_END}){_MARK} and ({_END}){_UNIT}{_MARK}", re.IGNORECASE),
    re.compile(
        rf"()(?:\b(?:(?:with)?in )?{_RANGE_OF}|\bfrom |\b(?:with)?in |(?<![\w.])(?=-?\d))"
        rf"({_END}){_MARK}(?: to | through | ?\.\. ?|(?<=\d)[-\u2013](?=\d))({_END}){_UNIT}{_MARK}",
        re.IGNORECASE,
    ),
]
_BRACKETS = re.compile(
    rf"(?:\b(?:with)?in )?(?:{_RANGE_OF})?(?<![\w\]])([\[(])({_END}), ?({_END})([\])]){_MARK}"
)
RANGE = r"within \u27e8([<=?])([^\u2016]+)\u2016([^\u2016]+)([<=?])\u27e9"
"""How `simplified` writes a range. Each end is left out (<), taken in (=), or not said to be either (?)."""

_SMALLER, _LARGER = "(?:less|lesser|smaller|lower|fewer)", "(?:greater|larger|bigger|higher|more)"
_OR, _ENDS = rf"(-?[\w.]+{_UNIT}) (?:or|and)", r"(?=$|[,;)]| (?:and|or|[a-z]+s)\b)"
_SYMBOLS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(?<=\d),(?=\d{3}\b)", ""),
        ("\u2212", "-"),
        ("\u00d7", "*"),
        ("\u2260", "!="),
        (r"\b(is|are|does|do|has)n't\b", r"\1 not"),
        (r" ?\((?:\u00a7\d+|length\(\) ?= ?0|[A-Z_]{4,}|(?:i\.e\.|e\.g\.|that is)[^()]*)\)", ""),
        (rf"\b{_SMALLER} (?:than,? )?or equals?(?: to)?|\bequal to or {_SMALLER} than|\u2264", "<="),
        (rf"\b{_LARGER} (?:than,? )?or equals?(?: to)?|\bequal to or {_LARGER} than|\u2265", ">="),
        (rf"\bat most|\bat or below|\bup to and including|\bno {_LARGER} than", "<="),
        (rf"\bat least|\bat or above|\bno {_SMALLER} than", ">="),
        (rf"\b(?:strictly )?(?:{_SMALLER} than|below|under)(?= )", "<"),
        (rf"\b(?:strictly )?(?:{_LARGER} than|above|over)(?= )", ">"),
        (rf"{_OR} (?:{_SMALLER}|<|below|under|younger|shorter){_ENDS}", r"<= \1"),
        (rf"{_OR} (?:{_LARGER}|>|above|over|up|older|longer){_ENDS}", r">= \1"),
        (r"\bbefore(?= \d)", "<"),
        (r"\bafter(?= \d)", ">"),
        (r"\bneither ([\w-]+) nor ", r"not \1 and not "),
    )
]
_Build = Callable[[Term], Term]


def _sign(op: str) -> _Build:
    return lambda value: apply(op, value, ZERO)


def _empty(value: Term) -> Term:
    return apply("==", apply("size", value), ZERO)


_STATES: dict[str, _Build] = {
    "null": lambda value: apply("==", value, NULL),
    f"empty(?: string| array| list)?|has no {ITEMS}": _empty,
    "(?:of |has )?(?:zero[- ](?:length|size)|(?:length|size) (?:zero|0))": _empty,
    "sorted in (?:ascending|increasing) order|in (?:ascending|increasing) order": (
        lambda value: apply("ascending", value)
    ),
    "blank|(?:only |all )?white ?space(?:[- ]only)?|(?:contains|consists of) only white ?space": (
        lambda value: apply("blank", value)
    ),
    "(?:strictly )?negative": _sign("<"),
    "(?:strictly )?positive": _sign(">"),
    "even": lambda value: apply("divisible", value, constant(2)),
    "odd": lambda value: negation(apply("divisible", value, constant(2))),
    "power of (?:two|2)": lambda value: apply("power of two", value),
    "nan|not a number": lambda value: apply("nan", value),
    "infinite": lambda value: apply("infinite", value),
    "finite": lambda value: negation(either(apply("nan", value), apply("infinite", value))),
    "(?:decimal )?digit|all digits|(?:contains only|consists (?:only |solely )?of|only contains) digits": (
        lambda value: apply("digits", value)
    ),
    "letter|(?:contains only|consists (?:only |solely )?of|only contains) letters": (
        lambda value: apply("letters", value)
    ),
}
_RELATIONS = {
    "divisible by|multiple of": "divisible",
    "exceeds?": ">",
    "equals?(?: to)?|same as|exactly": "==",
}
_TEXT_RELATIONS = {"contains?": "contains", "(?:start|begin)s? with": "startsWith", "ends? with": "endsWith"}
_LENGTHS = {"longer than": ">", "shorter than": "<", "no longer than": "<=", "no shorter than": ">="}


def simplified(text: str) -> str:
    """Comparisons and ranges in a form without "and", "or" and commas, which then join only clauses."""

    def worded(found: re.Match[str]) -> str:
        strictly, low, low_mark, high, unit, high_mark = found.groups()
        # One mark at the end speaks for both, but "from 0 to n, exclusive" may mean only n.
        both_ends = high_mark and (high_mark.lower().startswith("in") or "both" in found[0])
        marks = ("ex", "ex") if strictly else (low_mark or (high_mark if both_ends else None), high_mark)
        whole = not high_mark and all(re.fullmatch(r"-?\d+%?", end) for end in (low, high))
        first, last = ("?="[whole] if not mark else "<="[mark.lower().startswith("in")] for mark in marks)
        return f"within \u27e8{first}{low}\u2016{high}{last}\u27e9{unit or ''}"

    def bracketed(found: re.Match[str]) -> str:
        if found[1] + found[4] == "()" and not re.match(r"[a-z]", found[0]):
            return found[0]  # a pair, more likely
        return f"within \u27e8{'<='[found[1] == '[']}{found[2]}\u2016{found[3]}{'<='[found[4] == ']']}\u27e9"

    for pattern, replacement in _SYMBOLS:
        text = pattern.sub(replacement, text)
    text = _BRACKETS.sub(bracketed, text)
    for pattern in _WORDED_RANGES:
        text = pattern.sub(worded, text)
    return re.sub(r"\b(?:outside(?: of)?|out of) within\b", "not within", text)


class Predicates:
    def __init__(self, vocabulary: Vocabulary, exact_text: bool) -> None:
        """Without `exact_text` the method may ignore case or trim, so what a text holds decides nothing."""
        self._words = vocabulary
        self._exact_text = exact_text

    def of(self, value: Term, phrase: str) -> Term | None:
        """`phrase` has been through `simplified`, and may start with its verb."""
        phrase = re.sub(r"^(?:is|are|was|be|lies?|falls?) ", "", phrase, flags=re.IGNORECASE)
        if re.match(r"the null (?!value)\w", phrase, re.IGNORECASE):
            return None  # "the null vector" and "the null character" are not null
        phrase = re.sub(r"^(?:either|one of|an?|the) (?![-+*/<>=])", "", phrase, flags=re.IGNORECASE)
        if found := self._affirmed(value, phrase):
            return found
        denied = re.fullmatch(r"(?:(?:does |do )?not |never |non-?)(.+)", phrase, re.IGNORECASE)
        inner = denied and self.of(value, denied[1])
        return negation(inner) if inner else None

    def _affirmed(self, value: Term, phrase: str) -> Term | None:
        def match(pattern: str) -> re.Match[str] | None:
            return re.fullmatch(pattern, phrase, re.IGNORECASE)

        for pattern, build in _STATES.items():
            if match(rf"(?:{pattern})(?: (?:number|integer|value))?"):
                return build(value)
        if found := match(rf"(?:has |have |contains? )?{RANGE}(?: ({ITEMS})(?: long)?)?"):
            return self._range(self._measure(value, found[5]), *found.groups()[:4])
        if found := match(rf"(?:has |have |contains? )?(<=?|>=?|exactly) (.+?)(?: ({ITEMS})(?: long)?)?"):
            measured = self._measure(value, found[3])
            return self._compared(found[1].replace("exactly", "=="), measured, found[2])
        for words, op in _LENGTHS.items():
            if found := match(rf"{words} (.+?)(?: {ITEMS})?"):
                limit = self._words.amount(found[1])
                type_ = limit and self._words.type_of(limit)
                limit = apply("size", limit) if limit and type_ and not type_.primitive else limit
                return limit and apply(op, apply("size", value), limit)
        if found := match(rf"contains? (?:an? |any )?(null|negative|nan)s?(?: {ITEMS})?"):
            return apply("some", value, self._affirmed(ITEM, found[1]) or ITEM)
        for words, op in _RELATIONS.items():
            if found := match(rf"(?:{words}) (.+?)(?: ({ITEMS}))?"):
                return self._compared(op, self._measure(value, found[2]), found[1])
        for words, op in _TEXT_RELATIONS.items():
            if found := match(rf"(?:{words}) (.+)"):
                part = self._words.amount(found[1])
                return (
                    apply(op, value, part)
                    if part and self._exact_text and self._is_like(value, part)
                    else None
                )
        return self._compared("==", value, phrase)

    def _is_like(self, whole: Term, part: Term) -> bool:
        """Whether the part is one thing, and not a set of things to look for."""
        type_ = self._words.type_of(part)
        return whole != part and not (type_ and is_container(type_))

    def _measure(self, value: Term, unit: str | None) -> Term:
        """ "3 characters" is about the length of a text, and about the value of a number."""
        type_ = self._words.type_of(value)
        return (
            apply("size", value)
            if unit and value.op == "argument" and not (type_ and type_.primitive)
            else value
        )

    def _compared(self, op: str, value: Term, other: str) -> Term | None:
        limit = self._words.amount(other, value)
        type_ = self._words.type_of(value)
        if not limit or limit == value or (type_ and is_text(type_) and not self._exact_text):
            return None
        return apply(op, value, limit)

    def _range(self, value: Term, first: str, low: str, high: str, last: str) -> Term | None:
        start, end = self._words.amount(low, value), self._words.amount(high, value)
        if not start or not end:
            return None
        parts = [
            apply("<" if first == "<" else "<=", start, value),
            apply("<" if last == "<" else "<=", value, end),
        ]
        return both(
            *parts,
            *(apply("apart", value, limit) for limit, mark in ((start, first), (end, last)) if mark == "?"),
        )
