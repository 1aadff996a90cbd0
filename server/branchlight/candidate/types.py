"""Java types, classes and members, as javac describes them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

BOXES = {
    "boolean": "java.lang.Boolean",
    "byte": "java.lang.Byte",
    "short": "java.lang.Short",
    "char": "java.lang.Character",
    "int": "java.lang.Integer",
    "long": "java.lang.Long",
    "float": "java.lang.Float",
    "double": "java.lang.Double",
}
UNBOXED = {box: primitive for primitive, box in BOXES.items()}

DESCRIPTOR_LETTERS = dict(zip([*BOXES, "void"], "ZBSCIJFDV", strict=True))
_BY_LETTER = {letter: name for name, letter in DESCRIPTOR_LETTERS.items()}
_DESCRIPTOR_PART = re.compile(r"(\[*)(?:L([^;]+);|([A-Z]))")

Visibility = Literal["public", "protected", "package", "private"]
Annotations = Mapping[str, Mapping[str, Sequence[str]]]
"""By binary name, each with the elements that are written out. An array has a text for each item."""


@dataclass(frozen=True, slots=True)
class JType:
    """A type as it is written.

    `name` is a primitive, a binary class name (`java.util.Map$Entry`) or a type variable's name. An array has
    its element's name and `dimensions` above 0. A wildcard has its bound's name; `?` is `? extends Object`.
    """

    name: str
    arguments: tuple[JType, ...] = ()
    dimensions: int = 0
    variable: bool = False
    wildcard: Literal["", "extends", "super"] = ""

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> JType:
        """Reads what the worker's `TypeJson` writes."""
        return JType(
            data["name"],
            tuple(JType.from_json(argument) for argument in data.get("arguments", ())),
            data.get("dimensions", 0),
            data.get("variable", False),
            data.get("wildcard", ""),
        )

    @property
    def is_primitive(self) -> bool:
        return not self.dimensions and self.name in BOXES

    @property
    def primitive(self) -> str | None:
        """The primitive that this type is or boxes."""
        if self.dimensions:
            return None
        return self.name if self.name in BOXES else UNBOXED.get(self.name)

    @property
    def is_plain(self) -> bool:
        """A primitive, a box or a string, or an array of them: a test writes it with literals alone."""
        return self.name in BOXES or self.name in UNBOXED or self.name == STRING.name

    @property
    def element(self) -> JType:
        return replace(self, dimensions=self.dimensions - 1)

    @property
    def array(self) -> JType:
        return replace(self, dimensions=self.dimensions + 1)

    @property
    def erased_name(self) -> str:
        return self.name + "[]" * self.dimensions

    def substitute(self, bindings: Mapping[str, JType]) -> JType:
        if self.variable and (bound := bindings.get(self.name)):
            return replace(
                bound, dimensions=bound.dimensions + self.dimensions, wildcard=self.wildcard or bound.wildcard
            )
        if not self.arguments:
            return self
        return replace(self, arguments=tuple(argument.substitute(bindings) for argument in self.arguments))


VOID = JType("void")
OBJECT = JType("java.lang.Object")
STRING = JType("java.lang.String")


def has_variable(type_: JType) -> bool:
    return type_.variable or any(map(has_variable, type_.arguments))


def upper_bound(type_: JType) -> JType:
    """A wildcard's bound, as the type of a value that comes out."""
    if type_.wildcard == "super":
        return JType(OBJECT.name, dimensions=type_.dimensions)
    return replace(type_, wildcard="") if type_.wildcard else type_


def parse_type_name(name: str) -> JType:
    """An erased type as Java writes it: `int[]`."""
    return JType(name.replace("[]", ""), dimensions=name.count("[]"))


def simple_name(name: str) -> str:
    """Of a binary or a qualified name: `Entry[]` for `java.util.Map$Entry[]`."""
    return name.rpartition(".")[2].rpartition("$")[2]


def top_level_name(binary_name: str) -> str:
    return binary_name.partition("$")[0]


def descriptor_of(erased_name: str) -> str:
    name = erased_name.rstrip("[]")
    return "[" * erased_name.count("[") + DESCRIPTOR_LETTERS.get(name, f"L{name.replace('.', '/')};")


@lru_cache(4096)
def parse_descriptor(descriptor: str) -> tuple[JType, ...]:
    """A method's erased parameter types and last its result's, or a field's one type."""
    return tuple(
        JType(name.replace("/", ".") or _BY_LETTER[letter], dimensions=len(brackets))
        for brackets, name, letter in _DESCRIPTOR_PART.findall(descriptor)
    )


@dataclass(frozen=True, slots=True)
class TypeParameter:
    name: str
    bounds: tuple[JType, ...]


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    """Empty when the class file does not keep it."""
    type: JType
    annotations: Annotations = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Member:
    """A constructor (`<init>`), method or field. Owner, name and JVM descriptor identify it.

    The constructor of an inner class takes its outer instance as the call's receiver: it is in the
    descriptor, and not among the parameters.
    """

    owner: str
    name: str
    descriptor: str
    kind: Literal["constructor", "method", "field"] = field(compare=False)
    type: JType = field(compare=False)
    """What it returns, holds or constructs."""
    parameters: tuple[Parameter, ...] = field(default=(), compare=False)
    type_parameters: tuple[TypeParameter, ...] = field(default=(), compare=False)
    throws: tuple[JType, ...] = field(default=(), compare=False)
    visibility: Visibility = field(default="public", compare=False)
    static: bool = field(default=False, compare=False)
    final: bool = field(default=False, compare=False)
    abstract: bool = field(default=False, compare=False)
    varargs: bool = field(default=False, compare=False)
    deprecated: bool = field(default=False, compare=False)
    annotations: Annotations = field(default_factory=dict, compare=False)
    constant: bool | int | float | str | None = field(default=None, compare=False)
    """A constant field's value."""
    mocked: tuple[int, ...] = field(default=(), compare=False)
    """Of a bean's constructor: the parameters that take other beans, for which a test passes mocks."""

    @property
    def signature(self) -> str:
        """Its name and erased parameters, which an override shares."""
        return self.name + self.descriptor.partition(")")[0]


@dataclass(frozen=True, slots=True, eq=False)
class ClassInfo:
    name: str
    """The binary name."""
    package: str
    nested_name: str
    """The name within its package: `Map.Entry`."""
    kind: Literal["class", "interface", "enum", "record", "annotation"]
    visibility: Visibility
    """The narrowest of its own and its enclosing classes'."""
    abstract: bool
    final: bool
    deprecated: bool
    annotations: Annotations
    outer: str | None
    """The class whose instance an inner class needs."""
    type_parameters: tuple[TypeParameter, ...]
    supertypes: tuple[JType, ...]
    """The direct ones, superclass first."""
    members: tuple[Member, ...]
    """The declared ones, private too, in source order."""
    enum_constants: tuple[str, ...]
    permitted: tuple[str, ...]
    """The subtypes of a sealed type."""

    @property
    def simple_name(self) -> str:
        return self.nested_name.rpartition(".")[2]
