"""java.lang.Character. A class of characters is the ranges that Python's Unicode tables give for it."""

import functools
import unicodedata
from collections.abc import Callable

from branchlight.solve.symbolic.models.registry import exact, model, over
from branchlight.solve.symbolic.terms import Term, any_of, choose, integer, opaque
from branchlight.solve.symbolic.trace import Trace

CHARACTER = "java.lang.Character"
_SPACES = ("Zs", "Zl", "Zp")


def _category(code: int) -> str:
    return unicodedata.category(chr(code)) if 0 <= code <= 0x10FFFF else "Cn"


def _whitespace(code: int) -> bool:
    breaking = _category(code) in _SPACES and code not in (0xA0, 0x2007, 0x202F)
    return breaking or 9 <= code <= 13 or 28 <= code <= 31


_CLASSES: dict[str, Callable[[int], bool]] = {
    "isDigit": lambda code: _category(code) == "Nd",
    "isLetter": lambda code: _category(code)[0] == "L",
    "isLetterOrDigit": lambda code: _category(code)[0] == "L" or _category(code) == "Nd",
    "isUpperCase": lambda code: _category(code) != "Cn" and chr(code).isupper(),
    "isLowerCase": lambda code: _category(code) != "Cn" and chr(code).islower(),
    "isWhitespace": _whitespace,
    "isSpaceChar": lambda code: _category(code) in _SPACES,
}


@functools.cache
def _ascii_ranges(name: str) -> list[tuple[int, int]]:
    members = [code for code in range(128) if _CLASSES[name](code)]
    starts = [code for code in members if code - 1 not in members]
    return list(zip(starts, [code for code in members if code + 1 not in members], strict=True))


def in_class(name: str, code: Term) -> Term:
    """Z3 sees the ASCII members. Any other character is looked up, once a run has it."""
    known = any_of(code.between(low, high) for low, high in _ascii_ranges(name))
    return known | (
        opaque("boolean", lambda value: value > 127 and _CLASSES[name](value), code) & (code > 127)
    )


def _register(name: str) -> None:
    model(CHARACTER, *over(f"{name}(#)", "char int"))(lambda _run, code: in_class(name, code))


for _name in _CLASSES:
    _register(_name)


def _recased(code: Term, first: str, last: str, by: int, change: Callable[[str], str]) -> Term:
    def changed_bits(value: int) -> int:
        changed = change(chr(value)) if value > 127 and _category(value) != "Cn" else ""
        return (ord(changed) ^ value) if len(changed) == 1 else 0

    known = choose(code.between(ord(first), ord(last)), code + by, code)
    return choose(code > 127, code ^ opaque(code.sort, changed_bits, code), known)


def upper(code: Term) -> Term:
    return _recased(code, "a", "z", -32, str.upper)


def lower(code: Term) -> Term:
    return _recased(code, "A", "Z", 32, str.lower)


model(CHARACTER, *over("toUpperCase(#)", "char int"))(lambda _run, code: upper(code))
model(CHARACTER, *over("toLowerCase(#)", "char int"))(lambda _run, code: lower(code))


def within_ascii(name: str, code: Term) -> Term | None:
    """What the method gives for a code below 128, which no version of Unicode changes."""
    if name in _CLASSES:
        return in_class(name, code)
    return upper(code) if name == "toUpperCase" else lower(code) if name == "toLowerCase" else None


@model(CHARACTER, *over("digit(#,int)", "char int"))
def digit(_run: Trace, code: Term, radix: Term) -> Term:
    """Knows only ASCII."""
    code, value = code.to("int"), integer(-1)
    for first, last, start in (("0", "9", 0), ("a", "z", 10), ("A", "Z", 10)):
        value = choose(code.between(ord(first), ord(last)), code + (start - ord(first)), value)
    return choose(radix.between(2, 36) & (value < radix), value, integer(-1))


@model(CHARACTER, *over("getNumericValue(#)", "char int"))
def numeric_value(run: Trace, code: Term) -> Term:
    return digit(run, code, integer(36))


@exact(CHARACTER, "isHighSurrogate(char)")
def is_high(code: Term) -> Term:
    return code.between(0xD800, 0xDBFF)


@exact(CHARACTER, "isLowSurrogate(char)")
def is_low(code: Term) -> Term:
    return code.between(0xDC00, 0xDFFF)


@exact(CHARACTER, "toCodePoint(char,char)")
def to_code_point(high: Term, low: Term) -> Term:
    return (high.to("int") - 0xD800) * 0x400 + (low.to("int") - 0xDC00) + 0x10000


exact(CHARACTER, "isSurrogate(char)")(lambda code: code.between(0xD800, 0xDFFF))
exact(CHARACTER, "isSurrogatePair(char,char)")(lambda high, low: is_high(high) & is_low(low))
exact(CHARACTER, *over("isISOControl(#)", "char int"))(lambda c: c.between(0, 0x1F) | c.between(0x7F, 0x9F))
exact(CHARACTER, "isValidCodePoint(int)")(lambda code: code.between(0, 0x10FFFF))
exact(CHARACTER, "isSupplementaryCodePoint(int)")(lambda code: code.between(0x10000, 0x10FFFF))
exact(CHARACTER, "charCount(int)")(lambda code: choose(code >= 0x10000, integer(2), integer(1)))
