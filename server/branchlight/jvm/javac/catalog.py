"""The classes that a test can see, described by javac at the project's language level."""

import contextlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from branchlight.candidate.types import OBJECT, STRING, ClassInfo, JType, Member, Parameter, TypeParameter
from branchlight.errors import UserError
from branchlight.job import Cancelled
from branchlight.jvm.build.options import api_level
from branchlight.jvm.javac.class_index import ClassIndex
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.snapshot import Snapshot

# Methods with no parameters whose name says that they do something, or whose value says nothing.
_NOT_READINGS = frozenset(
    {"hashCode", "getClass", "clone", "iterator", "listIterator", "spliterator", "stream"}
)
_READING_PREFIXES = ("get", "is", "has")
_READING_NAMES = frozenset({"size", "length", "count", "name", "value", "toString"})


class Catalog:
    def __init__(self, compiler: Compiler, snapshot: Snapshot) -> None:
        self._compiler = compiler
        self._arguments = {**snapshot.javac_arguments, "release": api_level(snapshot.module, snapshot.jdk)}
        self._classes: dict[str, ClassInfo | None] = {}
        self._members: dict[JType, tuple[Member, ...]] = {}
        self._by_name: dict[JType, dict[str, list[Member]]] = {}
        self._ancestry: dict[JType, dict[str, JType]] = {}
        self.index = ClassIndex(compiler, snapshot.classes, snapshot.libraries)

    def warm_up(self) -> None:
        """Has javac start and open the class path, and returns meanwhile."""

        def describe() -> None:
            with contextlib.suppress(UserError, Cancelled):  # the first real request will meet the same
                self.prefetch([OBJECT.name, STRING.name])

        threading.Thread(target=describe, name="warm-up", daemon=True).start()

    def describe(self, name: str) -> ClassInfo | None:
        """None for a primitive, a local or anonymous class, or one that is not on the class path."""
        if name not in self._classes:
            self.prefetch([name])
        return self._classes[name]

    def prefetch(self, names: Iterable[str]) -> None:
        """Describes many classes in one request."""
        wanted = [name for name in dict.fromkeys(names) if name not in self._classes]
        if wanted:
            found = self._compiler.request("javac.Describe", {**self._arguments, "names": wanted})["classes"]
            self._classes.update({name: _class(found[name]) if name in found else None for name in wanted})

    def ancestry(self, type_: JType) -> Mapping[str, JType]:
        """The type and all its supertypes by name, with their type arguments; classes before interfaces."""
        if type_ not in self._ancestry:
            found = {type_.name: type_}
            if info := self.describe(type_.name):
                bindings = self.bindings(type_)
                raw = bool(info.type_parameters) and not type_.arguments
                self.prefetch(supertype.name for supertype in info.supertypes)
                for supertype in info.supertypes:
                    actual = JType(supertype.name) if raw else supertype.substitute(bindings)
                    for name, ancestor in self.ancestry(actual).items():
                        found.setdefault(name, ancestor)
            self._ancestry[type_] = found
        return self._ancestry[type_]

    def bindings(self, type_: JType) -> dict[str, JType]:
        """What the class's type variables stand for in this type. Empty for a raw type."""
        info = self.describe(type_.name)
        names = [parameter.name for parameter in info.type_parameters] if info else []
        return dict(zip(names, type_.arguments, strict=False))

    def members(self, type_: JType) -> tuple[Member, ...]:
        """Declared and inherited members, less those overridden or hidden, with type arguments filled in."""
        if type_ not in self._members:
            found: dict[object, Member] = {}
            for ancestor in self.ancestry(type_).values():
                if not (info := self.describe(ancestor.name)):
                    continue
                bindings = self.bindings(ancestor)
                at_home = self._within_package(type_, info)
                for declared in info.members:
                    if ancestor != type_ and not _inherited(declared, info, at_home):
                        continue
                    member = declared if declared.static else specialise(declared, bindings, shadowed=True)
                    signature = (member.kind, member.name, *(p.type.erased_name for p in member.parameters))
                    erased = (member.name, member.descriptor.partition(")")[0])
                    if signature not in found and erased not in found:
                        found[signature] = found[erased] = member
            self._members[type_] = tuple(dict.fromkeys(found.values()))
        return self._members[type_]

    def named(self, type_: JType, name: str) -> Sequence[Member]:
        """Those of its members that have the name."""
        if type_ not in self._by_name:
            by_name: dict[str, list[Member]] = {}
            for member in self.members(type_):
                by_name.setdefault(member.name, []).append(member)
            self._by_name[type_] = by_name
        return self._by_name[type_].get(name, ())

    def _within_package(self, type_: JType, ancestor: ClassInfo) -> bool:
        """Whether the line of descent from the ancestor to the type never leaves the ancestor's package."""
        line = (name for name in self.ancestry(type_) if ancestor.name in self.ancestry(JType(name)))
        return all(name.rpartition(".")[0] == ancestor.package for name in line)

    def is_subtype(self, name: str, of: str) -> bool:
        """By erasure. A class is its own subtype."""
        return of in (name, OBJECT.name) or of in self.ancestry(JType(name))

    def subtypes(self, name: str) -> list[str]:
        return self.index.subtypes(name)

    def accessible(self, target: ClassInfo | Member | JType, package: str) -> bool:
        """Whether a class in the package, extending nothing, can name it.

        A member's own visibility is meant: a public method of a hidden class can be reached by a subtype.
        """
        if isinstance(target, JType):
            if not all(self.accessible(argument, package) for argument in target.arguments):
                return False
            if target.variable or JType(target.name).is_primitive or target.name == "void":
                return True
            info = self.describe(target.name)
            return info is not None and self.accessible(info, package)
        home = target.package if isinstance(target, ClassInfo) else target.owner.rpartition(".")[0]
        return target.visibility == "public" or (target.visibility != "private" and home == package)

    def getters(self, name: str) -> Sequence[Member]:
        """What looks as if it only reads an object of the class. The sandbox checks that it does."""
        info = self.describe(name)
        if not info:
            return ()
        fields = {member.name for member in info.members if member.kind == "field"}
        return [member for member in self.members(JType(name)) if _is_reading(member, fields)]


def specialise(member: Member, bindings: Mapping[str, JType], *, shadowed: bool = False) -> Member:
    """The member with type variables replaced. With `shadowed`, those that it declares itself are kept."""
    if shadowed and member.type_parameters:
        own = {parameter.name for parameter in member.type_parameters}
        bindings = {name: bound for name, bound in bindings.items() if name not in own}
    if not bindings:
        return member
    return replace(
        member,
        type=member.type.substitute(bindings),
        parameters=tuple(
            Parameter(p.name, p.type.substitute(bindings), p.annotations) for p in member.parameters
        ),
        type_parameters=tuple(
            TypeParameter(p.name, tuple(bound.substitute(bindings) for bound in p.bounds))
            for p in member.type_parameters
        ),
    )


def _inherited(member: Member, owner: ClassInfo, within_package: bool) -> bool:
    if member.kind == "constructor" or member.visibility == "private":
        return False
    if member.visibility == "package" and not within_package:
        return False
    return not (member.static and member.kind == "method" and owner.kind == "interface")


def _is_reading(member: Member, fields: set[str]) -> bool:
    if (
        member.static
        or member.parameters
        or member.deprecated
        or member.visibility in ("private", "protected")
    ):
        return False
    if member.kind == "field":
        return True
    if member.kind != "method" or member.type.name == "void" or member.owner == OBJECT.name:
        return False
    name = member.name
    prefixed = any(name.startswith(p) and name[len(p) : len(p) + 1].isupper() for p in _READING_PREFIXES)
    converts = JType(member.type.name).primitive is not None and name.endswith(("Value", "HashCode"))
    return name not in _NOT_READINGS and (prefixed or converts or name in fields or name in _READING_NAMES)


def _type_parameters(data: Mapping[str, Any]) -> tuple[TypeParameter, ...]:
    return tuple(
        TypeParameter(parameter["name"], tuple(map(JType.from_json, parameter["bounds"])))
        for parameter in data.get("typeParameters", ())
    )


def _member(owner: str, data: Mapping[str, Any]) -> Member:
    flags = data["flags"]
    return Member(
        owner,
        data["name"],
        data["descriptor"],
        data["kind"],
        JType.from_json(data["type"]),
        tuple(
            Parameter(p["name"], JType.from_json(p["type"]), p["annotations"])
            for p in data.get("parameters", ())
        ),
        _type_parameters(data),
        tuple(map(JType.from_json, data.get("throws", ()))),
        data["visibility"],
        static="static" in flags,
        final="final" in flags,
        abstract="abstract" in flags,
        varargs="varargs" in flags,
        deprecated="deprecated" in flags,
        annotations=data["annotations"],
        constant=data.get("constant"),
    )


def _class(data: Mapping[str, Any]) -> ClassInfo:
    flags = data["flags"]
    return ClassInfo(
        data["name"],
        data["package"],
        data["nestedName"],
        data["kind"],
        data["visibility"],
        abstract="abstract" in flags,
        final="final" in flags,
        deprecated="deprecated" in flags,
        annotations=data["annotations"],
        outer=data["outer"],
        type_parameters=_type_parameters(data),
        supertypes=tuple(map(JType.from_json, data["supertypes"])),
        members=tuple(_member(data["name"], member) for member in data["members"]),
        enum_constants=tuple(data["enumConstants"]),
        permitted=tuple(data["permitted"]),
    )
