"""Values worth trying: those that the code, its comments and its tests mention, and those met at run time."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from branchlight.candidate.types import BOXES, JType
from branchlight.jvm.sandbox.wire import code_units
from branchlight.solve.values import formats, regex_sample
from branchlight.source.escapes import literal_text

_TOKEN = re.compile(
    r'"(?P<string>(?:[^"\\\n]|\\.){0,200})"'
    r"|'(?P<char>[^'\\\n]|\\[^\n']{1,6}|\\')'"
    r"|\{@code (?P<code>[^{}\n\"]{1,40})\}"
    r"|(?<![\w.])(?P<hex>0[xX][0-9a-fA-F_]{1,20})[lL]?\b"
    r"|(?<![\w.])(?P<real>\d{1,20}(?:\.\d{1,20}(?:[eE][-+]?\d{1,3})?|[eE][-+]?\d{1,3}))[fFdD]?\b"
    r"|(?<![\w.])(?P<whole>\d[\d_]{0,24})[lLfFdD]?\b"
)
_TYPE_USE = re.compile(
    r"instanceof\s+(?:final\s+)?([\w.]+(?:\[\])*)|([\w.]+(?:\[\])*)\.class\b"
    r"|\(([A-Z][\w.]*(?:\[\])*|[a-z]+(?:\[\])+)\)\s*[\w(]|case\s+([A-Z][\w.]*)(?:\s+\w|\()"
)
_NAMED = {
    "NaN": math.nan,
    "Infinite": math.inf,
    "POSITIVE_INFINITY": math.inf,
    "NEGATIVE_INFINITY": -math.inf,
    "Integer.MAX_VALUE": 2**31 - 1,
    "Integer.MIN_VALUE": -(2**31),
    "Long.MAX_VALUE": 2**63 - 1,
    "Long.MIN_VALUE": -(2**63),
}
_REGEX_SAMPLES = 6
_MOST_LEARNED = 400


@dataclass
class Seeds:
    strings: list[str] = field(default_factory=list)
    """Single characters too."""
    wholes: list[int] = field(default_factory=list)
    reals: list[float] = field(default_factory=list)
    _known: set[object] = field(default_factory=set)

    def add(self, value: object) -> None:
        if (type(value), value) in self._known:
            return
        self._known.add((type(value), value))
        if isinstance(value, str):
            self.strings.append(value)
        elif isinstance(value, float):
            self.reals.append(value)
        elif isinstance(value, int):
            self.wholes.append(int(value))

    def learn(self, value: object) -> None:
        """Adds a value seen at run time, of which there is no end."""
        if len(self._known) < _MOST_LEARNED:
            self.add(value)

    def add_strings(self, strings: Iterable[str], rng: Random) -> None:
        for text in map(code_units, strings):
            self.add(text)
            if regex_sample.looks_like_regex(text):
                for _ in range(_REGEX_SAMPLES):
                    self.add(regex_sample.sample(text, rng))


def scan(java: str, rng: Random, into: Seeds | None = None) -> Seeds:
    """The literals in Java text. Comments are read too, for the examples in Javadoc."""
    seeds = into or Seeds()
    for word, value in _NAMED.items():
        if word in java:
            seeds.add(value)
    for token in _TOKEN.finditer(java):
        kind = token.lastgroup or ""
        text = token[kind]
        if kind in ("string", "char", "code"):
            seeds.add_strings([literal_text(text)], rng)
        elif kind == "real":
            seeds.add(float(text))
        else:
            seeds.add(
                int(text.replace("_", "").lower().removeprefix("0x") or "0", 16 if kind == "hex" else 10)
            )
    return seeds


def tested_types(java: str, known: Iterable[str]) -> list[JType]:
    """The types that the text tests for or casts to, resolved among the binary names in `known`."""
    by_simple_name = {re.split(r"[.$]", name)[-1]: name for name in (*BOXES, *BOXES.values(), *known)}
    found: dict[JType, None] = {}
    for use in _TYPE_USE.finditer(java):
        written = use[use.lastindex or 0]
        if name := by_simple_name.get(written.replace("[]", "").rpartition(".")[2]):
            found[JType(name, dimensions=written.count("[]"))] = None
    found |= {JType(name): None for name, box in BOXES.items() if f"{box.rpartition('.')[2]}.TYPE" in java}
    return list(found)


@dataclass
class SeedBank:
    """Seeds by how near they are to the goal in hand. Each draw picks a circle, then a value within it."""

    file: Seeds
    neighbours: Seeds
    themes: tuple[str, ...]
    """Samples of the formats that the class's name suggests."""
    method: Seeds = field(default_factory=Seeds)
    learned: Seeds = field(default_factory=Seeds)

    def circle(self, rng: Random) -> Seeds:
        roll = rng.random()
        if roll < 0.35:
            return self.method
        return self.file if roll < 0.6 else self.learned if roll < 0.85 else self.neighbours

    def theme(self, rng: Random) -> str:
        return rng.choice(self.themes if self.themes and rng.random() < 0.75 else formats.EVERY_SAMPLE)
