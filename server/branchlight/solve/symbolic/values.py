"""The references that a run works with. Its heap is concrete; the primitives within it are terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from branchlight.candidate.arithmetic import SORTS, zero
from branchlight.candidate.nodes import Value
from branchlight.candidate.types import BOXES, STRING
from branchlight.solve.symbolic.terms import FALSE, TRUE, Term, choose, constant, integer
from branchlight.solve.symbolic.tree import Symbol

SLACK = 8
"""How much longer than it is now a string is allowed to be when a condition looks at all of it."""


class Ref:
    def __init__(self, class_: str) -> None:
        self.class_ = class_
        self.null = FALSE
        """For an input, a variable: the run that has it true gets a `NullRef` here."""


Datum = Term | Ref


class NullRef(Ref):
    def __init__(self, null: Term = TRUE, *, given: bool = False) -> None:
        super().__init__("null")
        self.null = null
        self.given = given
        """The code under test did not produce it."""


NULL = NullRef()


def default(type_: str) -> Datum:
    return constant(type_, zero(type_)) if type_ in SORTS else NULL


class Box(Ref):
    def __init__(self, term: Term) -> None:
        super().__init__(BOXES[term.sort])
        self.term = term


class EnumRef(Ref):
    def __init__(self, class_: str, ordinal: Term) -> None:
        super().__init__(class_)
        self.ordinal = ordinal


class ClassRef(Ref):
    def __init__(self, of: str) -> None:
        super().__init__("java.lang.Class")
        self.of = of


class Instance(Ref):
    """An object of a class that has source."""

    def __init__(self, class_: str, outer: Ref | None = None, captured: dict[Symbol, Datum] | None = None):
        super().__init__(class_)
        self.fields: dict[str, Datum] = {}
        self.outer = outer
        self.captured = captured or {}
        self.identity: Ref = self
        """What `this` means: for an enum constant, its `EnumRef`."""


class Opaque(Ref):
    """An object of which nothing is known but its type, a stub's answers, and how the JVM can make it."""

    def __init__(self, class_: str, recipe: Value | None = None, weight: int = 1) -> None:
        super().__init__(class_)
        self.recipe = recipe
        self.weight = weight
        """The size of the recipe."""
        self.answers: dict[str, Datum] = {}


class Lambda(Ref):
    def __init__(self, class_: str, call: Callable[[list[Datum]], Datum]) -> None:
        super().__init__(class_)
        self.call = call


class Array(Ref):
    """Also a list or a set, and then `class_` is not an array type."""

    def __init__(self, class_: str, items: list[Datum], length: Term | None = None) -> None:
        super().__init__(class_)
        self.items = items
        self.length = integer(len(items)) if length is None else length
        self.frozen = False


class Table(Ref):
    """A map, in the order of insertion."""

    def __init__(self, class_: str) -> None:
        super().__init__(class_)
        self.keys = Array("java.util.LinkedHashSet", [])
        self.values: list[Datum] = []


class Holder(Ref):
    """An Optional, a map's entry or an iterator."""

    def __init__(self, class_: str, *contents: Datum) -> None:
        super().__init__(class_)
        self.contents = list(contents)


class Str(Ref):
    """A length and 16-bit characters, made as they are looked at. One past the end may be anything."""

    def __init__(self, length: Term, character: Callable[[int], Term], depth: int = 0) -> None:
        super().__init__(STRING.name)
        self.length = length
        self.depth = depth
        """How many views lie between this and stored characters."""
        self.literal: str | None = None
        self._character = character
        self._made: dict[int, Term] = {}

    @staticmethod
    def of(text: str) -> Str:
        string = Str(integer(len(text)), lambda k: constant("char", ord(text[k]) if k < len(text) else 0))
        string.literal = text
        return string

    @staticmethod
    def of_characters(characters: Sequence[Term], length: Term | None = None) -> Str:
        if (length is None or length.fixed) and all(character.fixed for character in characters):
            return Str.of("".join(chr(character.value) for character in characters))
        return Str(
            integer(len(characters)) if length is None else length,
            lambda k: characters[k] if k < len(characters) else _NUL,
        )

    @property
    def text(self) -> str:
        if self.literal is not None:
            return self.literal
        return "".join(chr(character.value) for character in self.characters)

    @property
    def characters(self) -> list[Term]:
        return [self[k] for k in range(self.length.value)]

    def __getitem__(self, index: int) -> Term:
        if index not in self._made:
            self._made[index] = self._character(index) if index >= 0 else _NUL
        return self._made[index]

    def window(self, extra: int = 0) -> range:
        """The places that a condition on the whole string speaks of."""
        return range(self.length.value + (0 if self.length.fixed else extra + SLACK))

    def at(self, index: Term, extra: int = 0) -> Term:
        if index.fixed:
            return self[index.value]
        places = self.window(extra)
        if len(places) > 128:
            places = range(max(0, index.value - SLACK), index.value + SLACK)
        found = _NUL
        for k in reversed(places):
            found = choose(index.eq(k), self[k], found)
        return found

    def slice(self, begin: Term, end: Term) -> Str:
        if begin.fixed and end.fixed and self.literal is not None:
            return Str.of(self.literal[begin.value : end.value])
        if self.depth > 2:
            return Str.of_characters(self.characters[begin.value : end.value], end - begin)
        return Str(end - begin, lambda k: self.at(begin + k, k), self.depth + 1)

    def join(self, other: Str) -> Str:
        if self.literal is not None and other.literal is not None:
            return Str.of(self.literal + other.literal)
        length = self.length + other.length
        if self.length.fixed or self.depth > 4:
            # From here on the left part's length counts as fixed, which keeps a long chain cheap.
            head = self.characters
            if other.length.fixed or other.depth > 2:
                return Str.of_characters(head + other.characters, length)
            return Str(length, lambda k: head[k] if k < len(head) else other[k - len(head)], other.depth + 1)
        return Str(
            length,
            lambda k: choose(self.length > k, self[k], other.at(integer(k) - self.length)),
            max(self.depth, other.depth) + 1,
        )


class Builder(Ref):
    def __init__(self, class_: str, content: Str) -> None:
        super().__init__(class_)
        self.content = content


_NUL = constant("char", 0)
