"""Making and varying numbers, characters and strings."""

import math
import sys
from functools import cache
from random import Random

from branchlight.candidate.arithmetic import WIDTHS, narrowing
from branchlight.candidate.nodes import Literal
from branchlight.candidate.types import JType
from branchlight.solve.values import formats
from branchlight.solve.values.seeds import SeedBank

LONGEST_STRING = 10_000

_SPECIAL_REALS = (math.nan, math.inf, -math.inf, -0.0, sys.float_info.max, 5e-324, 1e-10, 1e10, 0.5, -0.5)
_COMMON_UNITS = "aaabcexzAZ001259    .,-_/:+\n\t\r\"'\\"
_RARE_UNITS = "\0\x1f\x7f\x80\xa0\xe9\xdf\u0416\u20ac\u2028\u4e2d\ud83d\ude00\uffff"
_WORDS = ("a", "b", "ab", "abc", "key", "Ann", "A", "1", "12", "a b", "x1")
_LONG_LENGTHS = (20, 40, 70, 130, 300, 600, 1100, 2100, 4100, 8200)

_samples_for = cache(formats.samples_for)


def number(type_: JType, value: float) -> Literal:
    """The value as Java would narrow it to the type."""
    kind = type_.primitive or ""
    if kind in WIDTHS:
        value = int(value) if isinstance(value, int) or math.isfinite(value) else 0
    return Literal(type_, narrowing(kind)(value))


class Literals:
    def __init__(self, seeds: SeedBank, rng: Random) -> None:
        self._seeds = seeds
        self._rng = rng
        self.key: str | None = None
        """A string that the code looks for in a place that no distance shows, such as another class."""

    def fresh(self, type_: JType, name: str = "") -> Literal:
        match type_.primitive:
            case None:
                return Literal(type_, self.string(name))
            case "boolean":
                return Literal(type_, self._rng.random() < 0.5)
            case "char":
                return Literal(type_, ord(self.unit()))
            case "float" | "double":
                return number(type_, self._real())
            case kind:
                return number(type_, self._whole(WIDTHS[kind]))

    def vary(self, literal: Literal, name: str = "") -> Literal:
        rng, value = self._rng, literal.value
        if isinstance(value, bool):
            return Literal(literal.type, not value)
        if self.key and isinstance(value, str):
            return Literal(literal.type, self.key)
        if rng.random() < (0.15 if isinstance(value, str) else 0.4):
            return self.fresh(literal.type, name)
        if isinstance(value, str):
            return Literal(literal.type, self._vary_string(value)[:LONGEST_STRING])
        roll = rng.random()
        sign = rng.choice((-1, 1))
        if roll < 0.4:
            value += sign
        elif roll < 0.65:
            value += sign * (1 << int(rng.expovariate(0.3)) % 62)
        elif roll < 0.73:
            value = -value
        elif roll < 0.86:
            factor = rng.choice((2, 10))
            value = (
                value * factor
                if sign > 0
                else value / factor
                if isinstance(value, float)
                else value // factor
            )
        elif isinstance(value, float):
            value += sign * 10.0 ** -rng.randint(1, 6)
        else:
            value ^= 1 << rng.randrange(WIDTHS.get(literal.type.primitive or "", 16))
        return number(literal.type, value)

    def _whole(self, bits: int) -> int:
        rng = self._rng
        roll = rng.random()
        if roll < 0.3 and (wholes := self._seeds.circle(rng).wholes):
            return rng.choice(wholes) + rng.choice((0, 0, 0, 1, -1))
        if roll < 0.76:
            return rng.choice((0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 8, 10, -1))
        if roll < 0.86:
            return rng.randint(-20, 130)
        if roll < 0.9:
            return ord(self.unit())
        if roll < 0.94:
            return rng.choice((-(1 << (bits - 1)), (1 << (bits - 1)) - 1))
        return rng.choice((1, 1, -1)) * rng.getrandbits(rng.randint(1, bits - 1))

    def _real(self) -> float:
        rng = self._rng
        roll = rng.random()
        if roll < 0.2 and (reals := self._seeds.circle(rng).reals):
            return rng.choice(reals)
        if roll < 0.65:
            return float(self._whole(32))
        if roll < 0.88:
            return round(rng.uniform(-3, 10), rng.randint(1, 2))
        return rng.choice(_SPECIAL_REALS)

    def unit(self) -> str:
        rng = self._rng
        roll = rng.random()
        if roll < 0.45:
            circle = self._seeds.circle(rng)
            if roll < 0.1 and circle.wholes and 0 <= (code := rng.choice(circle.wholes)) <= 0xFFFF:
                return chr(code)
            if circle.strings and (text := rng.choice(circle.strings)):
                return rng.choice(text)
        if roll < 0.8:
            return rng.choice(_COMMON_UNITS)
        return chr(rng.randint(32, 126)) if roll < 0.94 else rng.choice(_RARE_UNITS)

    def string(self, name: str = "") -> str:
        rng = self._rng
        if self.key and rng.random() < 0.6:
            return self.key
        roll = rng.random()
        if roll < 0.06:
            return ""
        if roll < 0.3 and (samples := _samples_for(name)):
            return rng.choice(samples)
        if roll < 0.75:
            return self._token()
        return "".join(self._token() for _ in range(rng.randint(2, 4)))

    def _token(self) -> str:
        rng = self._rng
        roll = rng.random()
        if roll < 0.45 and (strings := self._seeds.circle(rng).strings):
            return rng.choice(strings)
        if roll < 0.65:
            return rng.choice(_WORDS)
        if roll < 0.8:
            return self.unit()
        return str(self._whole(64)) if roll < 0.86 else self._seeds.theme(rng)

    def _vary_string(self, text: str) -> str:
        rng = self._rng
        if not text:
            return self._token()
        start = rng.randrange(len(text))
        end = min(len(text), start + 1 + int(rng.expovariate(0.4)))
        gap = rng.choice((0, len(text), len(text), start, start, end))
        roll = rng.random()
        if roll < 0.2:
            return text[:gap] + self._token() + text[gap:]
        if roll < 0.38:
            return text[:gap] + self.unit() + text[gap:]
        if roll < 0.52:
            return text[:start] + self.unit() + text[start + 1 :]
        if roll < 0.63:
            return text[:start] + text[end:]
        if roll < 0.7:
            return text[:start] if rng.random() < 0.7 else text[end:]
        if roll < 0.81:
            while start and text[start - 1].isalnum():
                start -= 1
            end = start + 1
            while end < len(text) and text[end].isalnum():
                end += 1
            return text[:start] + self._token() + text[end:]
        if roll < 0.87:
            return text[:gap] + text[start:end] + text[gap:]
        if roll < 0.9:
            return text + text
        if roll < 0.93:
            return text[:start] + chr((ord(text[start]) + rng.choice((-1, 1))) & 0xFFFF) + text[start + 1 :]
        if roll < 0.96:
            return text.swapcase() if text.isascii() else text
        return text[:start] + text[start:end] * (rng.choice(_LONG_LENGTHS) // (end - start)) + text[end:]
