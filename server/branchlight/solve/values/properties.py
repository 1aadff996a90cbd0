"""Gives an object the properties that the code under test reads, through its setters or its builder."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from branchlight.candidate.nodes import Call, Fixture, Prepared, Step, Value
from branchlight.candidate.tree import inlined, prepare
from branchlight.candidate.types import JType, Member
from branchlight.solve.values.generics import Generics
from branchlight.solve.values.members import Members
from branchlight.solve.values.recipes import SETTERS, is_jdk

_GETTER = re.compile(r"(?:(?:get|is|has)(?=[A-Z]))?(.)(.*)")


@lru_cache(4096)
def setter_names(getter: str) -> tuple[str, ...]:
    """What is likely to change the property, the likeliest first: for `getSize`, `setSize` and so on."""
    found = _GETTER.fullmatch(getter)
    assert found
    title, plain = found[1].upper() + found[2], found[1].lower() + found[2]
    verbs = [verb + stem for verb in ("set", "with", "add") for stem in (title, title.removesuffix("s"))]
    acts = [plain[:-2], plain[:-1]] if getter.startswith("is") and plain.endswith("ed") else []
    return (*filter(None, [SETTERS.get(getter)]), *verbs, plain, *acts)


class Properties:
    def __init__(self, members: Members, generics: Generics) -> None:
        self._members = members
        self._generics = generics
        self._setters: dict[tuple[JType, frozenset[str]], list[Member]] = {}

    def unset(self, value: Value, getters: Collection[str]) -> list[Member]:
        """A setter for each of the getters, unless the value has been through it already."""
        if not isinstance(value, Call | Prepared) or is_jdk(value.type.name):
            return []
        target = _builder_of(value) or value
        used = _names_used(target)
        key = target.type, frozenset(getter for getter in getters if used.isdisjoint(_setters_of(getter)))
        if key not in self._setters:
            self._setters[key] = self._find(*key)
        return [setter for setter in self._setters[key] if setter.name not in used]

    def _find(self, type_: JType, getters: frozenset[str]) -> list[Member]:
        by_name: dict[str, Member] = {}
        for action in sorted(self._members.actions(type_), key=lambda member: len(member.parameters)):
            if (action.kind == "field" or len(action.parameters) in (1, 2)) and not action.deprecated:
                by_name.setdefault(action.name, action)
        found = (
            next((by_name[name] for name in setter_names(getter) if name in by_name), None)
            for getter in sorted(getters)
            if getter not in by_name or by_name[getter].kind == "field" or type_.name.endswith("Builder")
        )
        return [setter for each in dict.fromkeys(found) if each and (setter := self._generics.fit(each))]


def with_property(value: Value, step: Step) -> Value:
    if builder := _builder_of(value):
        assert isinstance(value, Call)
        return replace(value, receiver=with_property(builder, step))
    if step.member.kind == "method" and step.member.type == value.type:
        return Call(value.type, step.member, value, step.arguments)
    return prepare(value, (step,))


def _setters_of(getter: str) -> list[str]:
    """Those that give the property its one value. After `addTag` there may be more to add."""
    return [name for name in setter_names(getter) if not name.startswith("add")]


def _builder_of(value: Value) -> Value | None:
    return value.receiver if isinstance(value, Call) and value.member.name == "build" else None


def _names_used(value: Value | None) -> set[str]:
    """Those of the methods that were called on it, and of the setters that its constructor stood in for."""
    if isinstance(value, Prepared):
        return {step.member.name for step in value.steps} | _names_used(value.value)
    if isinstance(value, Fixture):
        return _names_used(inlined(value))
    if not isinstance(value, Call):
        return set()
    if value.receiver is None:
        return {name for each in value.member.parameters if each.name for name in setter_names(each.name)}
    return {value.member.name} | _names_used(value.receiver)
