"""What a test can call on a value, or have a stand-in answer, and which of that suits the goal in hand."""

import re
from collections.abc import Collection

from branchlight.candidate.types import OBJECT, JType, Member
from branchlight.jvm.javac.catalog import Catalog
from branchlight.solve.values.builders import self_typed
from branchlight.solve.values.producers import Producers, is_simple
from branchlight.solve.values.recipes import DRIVERS, is_jdk
from branchlight.solve.values.recipes.jdk import STEP_NAMES

_QUESTION = re.compile(r"(get|is|has|can|contains|to|equals|hashCode|compareTo|size|length)([A-Z]\w*)?")


class Members:
    def __init__(
        self, catalog: Catalog, package: str, producers: Producers, called_names: Collection[str]
    ) -> None:
        self._catalog = catalog
        self._package = package
        self._producers = producers
        self._called_names = called_names
        self._methods: dict[JType, list[Member]] = {}
        self._actions: dict[JType, list[Member]] = {}
        self._preferred_actions: dict[tuple[JType, frozenset[str]], list[Member]] = {}
        self._answerable: dict[tuple[JType, bool], list[Member]] = {}
        self._stubbable: dict[tuple[JType, bool], list[Member]] = {}
        self._constants: dict[JType, list[Member]] = {}

    def methods(self, type_: JType) -> list[Member]:
        """What a test can call on a value of the type. Their own type variables are still to be filled."""
        if type_ not in self._methods:
            usable = not type_.dimensions and self._catalog.accessible(JType(type_.name), self._package)
            members = self._catalog.members(self._cooked(type_)) if usable else ()
            self._methods[type_] = [
                member
                for member in members
                if not member.static
                and member.kind != "constructor"
                and member.owner != OBJECT.name
                and not (member.kind == "field" and member.final)
                and self._catalog.accessible(member, self._package)
            ]
        return self._methods[type_]

    def actions(self, type_: JType) -> list[Member]:
        """Those of its methods that may change it."""
        if type_ not in self._actions:
            members = self.methods(type_)
            if is_jdk(type_.name) or type_.name in DRIVERS:
                self._actions[type_] = [member for member in members if member.name in STEP_NAMES]
            else:
                self._actions[type_] = [member for member in members if not _only_asks(member, type_)]
        return self._actions[type_]

    def actions_named(self, type_: JType, names: frozenset[str]) -> list[Member]:
        """Those that are named, and those that take a constant that is: `enable(Feature.STRICT)`."""
        if (type_, names) not in self._preferred_actions:
            self._preferred_actions[type_, names] = [
                member
                for member in self.actions(type_)
                if member.name in names
                or any(self.constants_named(parameter.type, names) for parameter in member.parameters[:2])
            ]
        return self._preferred_actions[type_, names]

    def constants_named(self, type_: JType, names: frozenset[str]) -> list[Member]:
        """There are none unless the test can see the type."""
        if type_ not in self._constants:
            plain = is_simple(type_) or type_.variable or type_.dimensions
            info = None if plain else self._catalog.describe(type_.name)
            visible = info and self._catalog.accessible(info, self._package)
            self._constants[type_] = [
                member
                for member in (info.members if info and visible else ())
                if member.kind == "field"
                and member.static
                and member.final
                and member.type == type_
                and self._catalog.accessible(member, self._package)
            ]
        return [constant for constant in self._constants[type_] if constant.name in names]

    def stubbable(self, type_: JType, *, mock: bool) -> list[Member]:
        """What a stand-in can have answers for. A fake overrides code only if the subject calls it."""
        if (type_, mock) not in self._stubbable:
            members = self.methods(type_) if mock else self._producers.abstract_methods(type_)
            if not mock and self._producers.may_override(type_.name):
                concrete = (m for m in self.methods(type_) if not (m.abstract or is_jdk(m.owner)))
                members += [member for member in concrete if member.name in self._called_names]
            self._stubbable[type_, mock] = [
                member
                for member in members
                if member.kind == "method"
                and not member.final
                and (mock or not member.type_parameters)
                and not (mock and member.name in ("equals", "hashCode"))
            ]
        return self._stubbable[type_, mock]

    def answerable(self, type_: JType, *, mock: bool) -> list[Member]:
        """Those of them with a result that the subject calls, if it calls any."""
        if (type_, mock) not in self._answerable:
            giving = [member for member in self.stubbable(type_, mock=mock) if member.type.name != "void"]
            self._answerable[type_, mock] = [m for m in giving if m.name in self._called_names] or giving
        return self._answerable[type_, mock]

    def function(self, type_: JType) -> Member | None:
        """The one method of an interface that is meant for lambdas."""
        plain = type_.variable or type_.dimensions or type_.is_primitive or type_.name == "void"
        info = None if plain else self._catalog.describe(type_.name)
        if not info or info.kind != "interface" or not self._catalog.accessible(info, self._package):
            return None
        is_own = (skim := self._catalog.index.skim(info.name)) and skim.own
        if not (is_own or "java.lang.FunctionalInterface" in info.annotations or "Callback" in info.name):
            return None
        methods = self._producers.abstract_methods(self._cooked(type_))
        return methods[0] if len(methods) == 1 else None

    def _cooked(self, type_: JType) -> JType:
        """A raw type's members have the erased types, which are its variables' first bounds."""
        info = self._catalog.describe(type_.name)
        if not info:
            return type_
        if type_.arguments:
            return self_typed(type_, info)
        bounds = [parameter.bounds[0] for parameter in info.type_parameters]
        return JType(type_.name, tuple(OBJECT if bound.variable else JType(bound.name) for bound in bounds))


def _only_asks(member: Member, owner: JType) -> bool:
    """Judged by name. One that does act can still become a step, after it has been a final call."""
    if member.kind == "field" or member.type.name in ("void", owner.name):
        return member.name == "clone"
    return bool(_QUESTION.fullmatch(member.name)) and "Next" not in member.name
