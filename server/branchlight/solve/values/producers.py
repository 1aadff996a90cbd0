"""The ways to make an object of a class, and how well each has worked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from branchlight.candidate.types import STRING, ClassInfo, JType, Member, parse_descriptor
from branchlight.jvm.javac.catalog import Catalog
from branchlight.solve.values.beans import Beans
from branchlight.solve.values.builders import builders_of
from branchlight.solve.values.recipes import RECIPES, is_jdk
from branchlight.solve.values.recipes.model import Recipe, Sample

_MOST_YIELDERS = 25
_MOST_SUBTYPES = 40
_MOST_FAKED_METHODS = 6
_FUNCTION = "java.lang.FunctionalInterface"
_FUNCTION_NAME = re.compile(r"(Callback|Function|Predicate|Supplier|Consumer|Listener|Filter|Visitor)$")
_OBJECT_METHODS = {("equals", 1), ("hashCode", 0), ("toString", 0), ("clone", 0), ("finalize", 0)}


@dataclass(slots=True)
class Producer:
    kind: Literal["member", "subtype", "stub", "builder"]
    weight: float
    member: Member | None = None
    owner: JType | None = None
    """The receiver that the member needs, or the subtype; with its own type variables as arguments."""
    samples: tuple[Sample, ...] = ()
    needs: int = 0
    """How many other objects must be made first."""
    injected: Sequence[tuple[Member, bool]] = ()
    """After a constructor: the fields and setters to fill, each with whether it gets a mock."""
    finish: Member | None = None
    """Of a builder, which the member starts."""
    tried: int = 0
    worked: float = 0

    def promise(self, depth: int) -> float:
        record = (self.worked + 1) / (self.tried + 1.5)
        return float(self.weight * record * record / (1 + self.needs) ** (0.3 + 0.7 * depth))


def pick(producers: list[Producer], depth: int, rng: Random) -> Producer:
    return rng.choices(producers, [producer.promise(depth) for producer in producers])[0]


def generic_type(info: ClassInfo) -> JType:
    return JType(info.name, tuple(JType(parameter.name, variable=True) for parameter in info.type_parameters))


def is_simple(type_: JType) -> bool:
    return JType(type_.name).primitive is not None or type_.name in (STRING.name, "java.lang.CharSequence")


class Producers:
    def __init__(
        self, catalog: Catalog, package: str, is_subject: Callable[[str], bool], *, mockito: bool
    ) -> None:
        self._catalog = catalog
        self._package = package
        self._is_subject = is_subject
        self.mockito = mockito
        self._beans = Beans(catalog, package, mockito=mockito)
        self._known: dict[str, list[Producer]] = {}

    def of(self, name: str) -> list[Producer]:
        if name not in self._known:
            self._known[name] = self._find(name)
        return self._known[name]

    def for_member(self, member: Member, weight: float, samples: tuple[Sample, ...] = ()) -> Producer:
        owner = None
        home = self._catalog.describe(member.owner)
        if home and member.kind == "constructor":
            outer = self._catalog.describe(home.outer) if home.outer else None
            owner = generic_type(outer) if outer else None
        elif home and not member.static:
            owner = generic_type(home)
        needs = bool(owner) + sum(not is_simple(parameter.type) for parameter in member.parameters)
        return Producer("member", weight / (4 if member.deprecated else 1), member, owner, samples, needs)

    def resolve(self, recipe: Recipe) -> Member | None:
        owner, name, parameters = recipe.parts
        info = self._catalog.describe(owner)
        for member in info.members if info else ():
            if member.name == name and _simple_parameters(member.descriptor) == parameters:
                return member
        return None

    def abstract_methods(self, type_: JType) -> list[Member]:
        return [
            member
            for member in self._catalog.members(type_)
            if member.abstract and (member.name, len(member.parameters)) not in _OBJECT_METHODS
        ]

    def may_override(self, name: str) -> bool:
        """Not where that would replace the code under test."""
        return not any(map(self._is_subject, self._catalog.ancestry(JType(name))))

    def mocks(self, info: ClassInfo) -> bool:
        """Whether a stand-in is a Mockito mock. A lambda reads better where one will do."""
        if info.kind == "annotation":
            return self.mockito
        has_code = info.kind != "interface" or any(
            m.kind == "method" and not m.abstract for m in info.members
        )
        if not self.mockito or (has_code and not self.may_override(info.name)):
            return False
        is_function = is_jdk(info.name) or _FUNCTION in info.annotations or _FUNCTION_NAME.search(info.name)
        return info.kind == "class" or not is_function or len(self.abstract_methods(JType(info.name))) != 1

    def _find(self, name: str) -> list[Producer]:
        info = self._catalog.describe(name)
        if not info:
            return []
        resolved = [(self.resolve(recipe), recipe) for recipe in RECIPES.get(name, ())]
        found = [self.for_member(member, r.weight, r.samples) for member, r in resolved if member]
        if found or (resolved and is_jdk(name)):
            return _share(found, 40) + (self._subtypes(info, 2) if info.abstract and is_jdk(name) else [])
        reachable = self._catalog.accessible(info, self._package)
        stubbed = reachable and self._can_stub(info)
        if stubbed and self.mocks(info) and self._beans.is_collaborator(JType(name)):
            # Another module's implementation would make this a test of that one too.
            return [Producer("stub", 24), *self._subtypes(info, 4), *self._yielded(info, static_only=True)]
        found = self._constructors(info) if reachable else []
        for start, finish in builders_of(info, self._catalog) if reachable else ():
            if self._usable(start) and self._usable(finish):
                found.append(Producer("builder", 20, start, needs=1, finish=finish))
        if info.kind != "enum":
            found += self._subtypes(info, 12 if info.abstract or not found else 2)
        yielded = self._yielded(info, static_only=False)
        if any(p.member for p in found) and self._is_mutable(info):
            # A shared instance would carry what one test does to it into the next.
            yielded = [p for p in yielded if p.member and p.member.kind != "field"]
        found += yielded
        if stubbed:
            found.append(Producer("stub", 12 if self.mockito and info.abstract else 4))
        return found

    def _constructors(self, info: ClassInfo) -> list[Producer]:
        if info.abstract or info.kind not in ("class", "record"):
            return []
        usable = [m for m in info.members if m.kind == "constructor" and self._usable(m)]
        wired = [replace(member, mocked=self._beans.collaborators(member)) for member in usable]
        injected = self._beans.injected(info)
        if injected:  # the container would choose this one too
            wired = [member for member in wired if not member.parameters] or wired
        if injected or self._beans.is_bean(info):
            return _share([replace(self.for_member(member, 1), injected=injected) for member in wired], 40)
        wired = [member for member in wired if member.mocked and self._is_subject(info.name)]
        found = [self.for_member(member, 1) for member in usable]
        return _share(found, 14) + _share([self.for_member(member, 1) for member in wired], 60)

    def _subtypes(self, info: ClassInfo, weight: float) -> list[Producer]:
        names = [name for name in self._catalog.subtypes(info.name) if not name.rpartition("$")[2].isdigit()]
        names = names[:_MOST_SUBTYPES]
        self._catalog.prefetch(names)
        infos = [found for name in names if (found := self._catalog.describe(name))]
        usable = [found for found in infos if self._catalog.accessible(found, self._package)]
        return _share(
            [Producer("subtype", 1, owner=generic_type(found), needs=1) for found in usable], weight
        )

    def _yielded(self, info: ClassInfo, *, static_only: bool) -> list[Producer]:
        """Constants, factories, builders, and any other method that returns one."""
        others = [] if is_jdk(info.name) or info.kind == "enum" else self._catalog.index.yielders(info.name)
        near = sorted(
            others, key=lambda name: (not name.startswith(info.name), not name.startswith(info.package))
        )
        owners = list(dict.fromkeys([info.name, *near[:_MOST_YIELDERS]]))
        self._catalog.prefetch(owners)
        groups: dict[float, list[Producer]] = {}
        for name in owners:
            owner = self._catalog.describe(name)
            if not owner or not self._catalog.accessible(owner, self._package):
                continue
            is_service = self._beans.is_collaborator(JType(name)) and not owner.simple_name.endswith(
                "Builder"
            )
            for member in owner.members:
                if not member.static and (static_only or is_service):
                    continue
                if member.type.name == info.name and not member.type.dimensions and self._usable(member):
                    weight = _group_weight(member, info)
                    if weight:
                        groups.setdefault(weight, []).append(self.for_member(member, 1))
        return [producer for weight, group in groups.items() for producer in _share(group, weight)]

    def _is_mutable(self, info: ClassInfo) -> bool:
        members = self._catalog.members(JType(info.name))
        return any(m.kind == "field" and not (m.static or m.final) for m in members)

    def _usable(self, member: Member) -> bool:
        return self._catalog.accessible(member, self._package)

    def _can_stub(self, info: ClassInfo) -> bool:
        if info.kind == "annotation":
            return self.mocks(info)
        if info.permitted or info.final or info.outer or info.kind not in ("interface", "class"):
            return False
        if self._catalog.is_subtype(info.name, "java.lang.Throwable"):
            return False
        if self.mocks(info):
            if self._beans.is_collaborator(JType(info.name)):
                return True
            # A class that needs collaborators of its own is better mocked than built.
            constructors = [m for m in info.members if m.kind == "constructor" and self._usable(m)]
            involved = all(map(self._beans.collaborators, constructors))
            return not is_jdk(info.name) and (info.abstract or involved)
        if info.kind == "class" and not any(
            m.kind == "constructor" and not m.parameters and m.visibility in ("public", "protected")
            for m in info.members
        ):
            return False
        return info.abstract and len(self.abstract_methods(JType(info.name))) <= _MOST_FAKED_METHODS


def _group_weight(member: Member, made: ClassInfo) -> float:
    """The share of a kind of producer, or 0 for what is no way to make one."""
    if member.kind == "constructor":
        return 0
    if member.kind == "field":
        if made.kind == "enum":
            return 9 if member.name in made.enum_constants else 0
        return 9 if member.static and member.final else 0
    if made.kind == "enum" or member.name == "clone":
        return 0
    if member.static:
        return 10
    if is_jdk(made.name):
        return 0
    if member.owner == made.name:
        return 2
    return 11 if member.name.startswith(("build", "create", "new", "parse")) else 3


def _share(producers: list[Producer], total: float) -> list[Producer]:
    """Divides a weight, so that a class with fifty constants is not made from one fifty times as often."""
    for producer in producers:
        producer.weight *= total / len(producers)
    return producers


def _simple_parameters(descriptor: str) -> tuple[str, ...]:
    return tuple(type_.erased_name.rpartition(".")[2] for type_ in parse_descriptor(descriptor)[:-1])
