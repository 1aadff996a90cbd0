"""Checks as the test framework's own assertions. A library of assertions overrides what it has."""

import math
from collections.abc import Mapping, Sequence

from branchlight.candidate.nodes import ClassLiteral, Items, Literal, Value
from branchlight.candidate.types import BOXES, JType
from branchlight.write.english.words import captor_variable
from branchlight.write.expect.expectation import Called, Capture, Check, Place
from branchlight.write.frameworks.registry import FRAMEWORKS
from branchlight.write.render.arrange import Arranger
from branchlight.write.render.block import Explicitness, Expression
from branchlight.write.render.layout import JOINT, call
from branchlight.write.render.mocks import MOCKITO, matching

_PATIENCE_MILLIS = 5000
_CAPTOR = "org.mockito.ArgumentCaptor"


class Assertions:
    """The test framework's own. `arranger.variables` holds what the places start from."""

    needs = ""
    """For a library: a class that shows it to be on the class path."""
    sample = ""
    """For a library that is slow to load: a statement that uses it."""

    def __init__(self, arranger: Arranger) -> None:
        self.arranger = arranger
        self.block = arranger.block
        self._framework = FRAMEWORKS[arranger.block.framework]

    def action_type(self) -> JType | None:
        """What holds a call that is expected to throw. JUnit 4 had none before 4.13."""
        name = self._framework.action
        return JType(name) if self.block.catalog.describe(name) else None

    def throws(self, type_: JType, action: str, kept: bool) -> str:
        name = self._framework.expect_throws if kept else "assertThrows"
        return self._assert(name, self.block.class_literal(type_), action)

    def with_checks(self, throws: str, checks: Sequence[Check]) -> str | None:
        """`throws` with checks of the exception added. None if they take statements of their own."""
        return None

    def can_assert_completion(self) -> bool:
        return self._has("assertDoesNotThrow")

    def does_not_throw(self, action: str) -> str:
        return self._assert("assertDoesNotThrow", action)

    def check(self, check: Check) -> str:
        actual, value = self.read(check.place), check.value
        match check.claim:
            case "null" | "not null":
                return self._assert("assertNull" if check.claim == "null" else "assertNotNull", actual.code)
            case "same" | "not same":
                name = "assertSame" if check.claim == "same" else "assertNotSame"
                return self._compare(name, self.value(value).code, actual.code)
            case "starts with":
                return self._assert(
                    "assertTrue", call(f"{actual.enclosed}.startsWith", self.value(value).code)
                )
            case "instance" if isinstance(value, ClassLiteral):
                if self._has("assertInstanceOf"):
                    return self._assert("assertInstanceOf", self.value(value).code, actual.code)
                type_ = self.block.scope.type(self.block.types.readable(value.of))
                return self._assert("assertTrue", f"{actual.code} instanceof {type_}")
            case "empty":
                return self._assert("assertTrue", f"{actual.enclosed}.isEmpty()")
            case "absent":
                return self._assert("assertFalse", f"{actual.enclosed}.isPresent()")
            case "holds":
                expected = call(self.block.static(check.place.type.name, "of"), self.value(value).code)
                return self._compare("assertEquals", expected, actual.code)
        return self._equals(actual, check.place.type, value)

    def narrowed(self, check: Check) -> str | None:
        """A check of an object's class that also gives the object as one of that class, if there is such."""
        return self.check(check) if not self.needs and self._has("assertInstanceOf") else None

    def _equals(self, actual: Expression, type_: JType, value: Value | None) -> str:
        if isinstance(value, Literal) and value.type.primitive:
            return self._equals_primitive(actual, type_, value)
        expected = self.value(value).code
        if not (value and value.type.dimensions) or not self._framework.has_array_equals:
            return self._compare("assertEquals", expected, actual.code)
        assert isinstance(value, Items)
        return self._assert(
            "assertArrayEquals", expected, actual.code, *self._delta(value.type.element, value)
        )

    def _equals_primitive(self, actual: Expression, type_: JType, value: Literal) -> str:
        if type_.primitive == "boolean":
            return self._assert("assertTrue" if value.value else "assertFalse", actual.code)
        expected = self.block.literal(
            value, cast=not type_.is_primitive or self._framework.needs_exact_literals
        )
        if type_.primitive:
            box = JType(BOXES[type_.primitive])
            # With a delta the zeros are equal, and JUnit 4 and TestNG have no overloads for boxes.
            overloaded = self._framework.has_box_overloads and self.block.explicitness == Explicitness.NATURAL
            if not overloaded and (repr(value.value) == "-0.0" or not type_.is_primitive):
                boxed = self.block.cast(actual, box) if type_.is_primitive else actual
                return self._compare("assertEquals", self.block.cast(expected, box).code, boxed.code)
        return self._compare("assertEquals", expected.code, actual.code, *self._delta(type_, value))

    def _delta(self, type_: JType, value: Value) -> list[str]:
        if type_.erased_name not in ("float", "double"):
            return []
        return (
            [delta]
            if (delta := tolerance(value) or ("" if self._framework.has_box_overloads else "0"))
            else []
        )

    def captor(self, called: Called, capture: Capture) -> Expression:
        block, type_ = self.block, JType(_CAPTOR, (capture.type,))
        if capture.type.arguments:
            block.warnings.add("unchecked")
        name = block.reserve(captor_variable(called.method, capture.at, capture.type))
        return block.declare_generic(
            type_, name, call(block.static(_CAPTOR, "forClass"), block.class_literal(capture.type))
        )

    def called(self, called: Called, mock: Expression, captors: Mapping[int, str]) -> str:
        block, method = self.block, called.method
        assert mock.type
        if called.untouched:
            return call(block.scope.static_method(MOCKITO, "verifyNoInteractions"), mock.code)
        method = block.types.find(mock.type, method) or method
        block.thrown += method.throws
        given = [self.value(value) if value else None for value in called.arguments]
        arguments = matching(block, mock.type, method, given, captors=captors, maybe_null=not called.times)
        times = []
        if called.awaited:
            wait = f"{block.scope.static_method(MOCKITO, 'timeout')}({_PATIENCE_MILLIS})"
            times.append(wait + f".times({called.times})" * (called.times != 1))
        elif called.times != 1:
            name, count = ("times", str(called.times)) if called.times else ("never", "")
            times.append(f"{block.scope.static_method(MOCKITO, name)}({count})")
        verify = call(block.scope.static_method(MOCKITO, "verify"), mock.code, *times)
        return call(f"{verify}{JOINT}.{method.name}", *arguments)

    def read(self, place: Place) -> Expression:
        self.block.thrown += place.throws
        found = self.arranger.variables[place.root]
        for move in place.route:
            if isinstance(move, JType):
                found = self.block.cast(found, move)
            else:
                found = Expression(found.enclosed + move, None)
        return Expression(found.code, place.type, found.operand)

    def value(self, value: Value | None) -> Expression:
        assert value
        return self.arranger.nested(value, "expected")

    def _compare(self, name: str, expected: str, actual: str, *more: str) -> str:
        pair = (actual, expected) if self._framework.actual_first else (expected, actual)
        return self._assert(name, *pair, *more)

    def _assert(self, name: str, *arguments: str) -> str:
        return call(self.block.scope.static_method(self._framework.assertions, name), *arguments)

    def _has(self, name: str, owner: str = "") -> bool:
        members = self.block.catalog.members(JType(owner or self._framework.assertions))
        return any(member.name == name for member in members)


def tolerance(value: Value) -> str | None:
    """For a double with many digits: the last of them may change with the processor or a refactoring."""
    parts = value.items if isinstance(value, Items) else (value,)
    numbers = [part.value for part in parts if isinstance(part, Literal) and part.type.primitive == "double"]
    long = [
        abs(n)
        for n in numbers
        if isinstance(n, float) and 1e-300 < abs(n) < 1e300 and float(f"{n:.12g}") != n
    ]
    return f"1e{math.floor(math.log10(max(long))) - 12}" if long else None
