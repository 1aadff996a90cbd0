"""A test's Arrange statements as the inputs of its comment."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from branchlight.candidate.nodes import Call, Value
from branchlight.candidate.tree import bare, is_mock
from branchlight.source.masking import skeleton
from branchlight.write.english.words import name_for

A_MOCK = "a mock"

_LONGEST_INPUT = 160
_LONGEST_TEXT = 60
_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True, slots=True)
class Declared:
    variable: str
    value: str
    made: str = ""
    """The class, if the value is a call of its constructor."""
    arguments: tuple[str, ...] = ()
    """Of that constructor."""


@dataclass(frozen=True, slots=True)
class Done:
    code: str
    variable: str = ""
    """What it is done to."""
    sets: tuple[str, str] | None = None
    """For a setter: the property and its value."""


Statement = Declared | Done


def summarise(statements: Sequence[Statement], arguments: Collection[str] = ()) -> str:
    """A mock is no input until it answers, unless it is among the call's `arguments`.

    `pet = new Pet()` and `pet.setId(2)` become `pet = Pet(id = 2)`, until `pet` is put to another use.
    """
    blank: dict[str, tuple[int, str, list[str]]] = {}
    told: list[str] = []
    for each in statements:
        if isinstance(each, Declared):
            if each.made and not each.arguments:
                blank[each.variable] = len(told), each.made, []
            if each.value != A_MOCK or each.variable in arguments:
                told.append(f"{each.variable} = {_abridged(each.value)}")
        elif each.sets and each.variable in blank:
            at, type_, properties = blank[each.variable]
            properties.append(f"{each.sets[0]} = {_abridged(each.sets[1])}")
            told[at] = f"{each.variable} = {type_}({', '.join(properties)})"
        else:
            blank.pop(each.variable, None)
            told.append(_abridged(each.code))
    return ", ".join(told) or "none"


def without_wiring(statements: Sequence[Statement], name: str, receiver: Value) -> list[Statement]:
    """Of the receiver's constructor only those arguments are inputs that are neither mocks nor defaults."""
    made = bare(receiver)
    found = next((s for s in statements if isinstance(s, Declared) and s.variable == name and s.made), None)
    if not found or not isinstance(made, Call):
        return list(statements)
    mocks = list(map(is_mock, made.arguments))
    own = [
        not mock and not (any(mocks) and _is_bare(each))
        for mock, each in zip(mocks, made.arguments, strict=True)
    ]
    told = [found]
    if not any(own) and (own or made is receiver):
        told = []
    elif not all(own) and len(found.arguments) == len(own):
        named = (
            f"{name_for(made.member, at)} = {code}" for at, code in enumerate(found.arguments) if own[at]
        )
        told = [replace(found, value=f"{found.made}({', '.join(named)})")]
    at = statements.index(found)
    return [*statements[:at], *told, *statements[at + 1 :]]


def _is_bare(value: Value) -> bool:
    return isinstance(value, Call) and value.member.kind == "constructor" and not value.arguments


def _depths(code: str) -> list[int]:
    """For each character, how many parentheses and braces lie around it."""
    depths, depth = [], 0
    for unit in skeleton(code):
        depth -= unit in b")}"
        depths.append(depth)
        depth += unit in b"({"
    return depths


def _abridged(code: str) -> str:
    """Long texts lose their ends, and then the innermost calls their arguments, so that all stays whole."""
    if len(code) > _LONGEST_INPUT:
        code = with_short_texts(code)
    depths, short = _depths(code), code
    for depth in range(max(depths, default=0), 0, -1):
        if len(short) <= _LONGEST_INPUT:
            break
        runs = groupby(zip(code, depths, strict=True), key=lambda each: each[1] >= depth)
        short = "".join("..." if deep else "".join(unit for unit, _ in run) for deep, run in runs)
    return short


def with_short_texts(code: str) -> str:
    return _TEXT.sub(_short_text, code)


def _short_text(text: re.Match[str]) -> str:
    units = re.findall(r"\\u\w{4}|\\.|.", text[0][1:-1])
    return f'"{"".join(units[:_LONGEST_TEXT])}..."' if len(units) > _LONGEST_TEXT else text[0]
