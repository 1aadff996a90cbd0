"""Checks as the assertions of AssertJ."""

import math
from collections.abc import Sequence

from branchlight.candidate.nodes import Items, Literal, Value
from branchlight.candidate.types import BOXES, JType
from branchlight.source.identifiers import camel
from branchlight.write.expect.expectation import Check
from branchlight.write.frameworks.assertions import Assertions, tolerance
from branchlight.write.render.block import Explicitness
from branchlight.write.render.layout import JOINT, call
from branchlight.write.render.literals import quoted

_ASSERTJ = "org.assertj.core.api.Assertions"


class AssertJ(Assertions):
    needs = _ASSERTJ
    sample = f'{_ASSERTJ}.assertThat("a").isEqualTo("a");'

    def action_type(self) -> JType:
        return JType("org.assertj.core.api.ThrowableAssert$ThrowingCallable")

    def throws(self, type_: JType, action: str, kept: bool) -> str:
        thrown = call(self._static("assertThatThrownBy"), action)
        return call(f"{thrown}{JOINT}.isInstanceOf", self.block.class_literal(type_))

    def with_checks(self, throws: str, checks: Sequence[Check]) -> str:
        for check in checks:
            value, name = self.value(check.value).code, camel(check.place.about.split())
            if name == "message":
                throws = call(f"{throws}{JOINT}.hasMessage", value)
            else:
                throws = call(f"{throws}{JOINT}.hasFieldOrPropertyWithValue", quoted(name), value)
        return throws

    def can_assert_completion(self) -> bool:
        return True

    def does_not_throw(self, action: str) -> str:
        return f"{call(self._static('assertThatCode'), action)}.doesNotThrowAnyException()"

    def check(self, check: Check) -> str:
        actual, value = self.read(check.place), check.value
        plain = self.block.explicitness != Explicitness.NATURAL
        if check.place.route[-1:] == (".size()",) and check.claim == "equals" and not plain:
            whole = call(self._static("assertThat"), actual.code.removesuffix(".size()").removesuffix(JOINT))
            return call(f"{whole}{JOINT}.hasSize", self.value(value).code)
        if (
            plain
            and not check.place.type.is_primitive
            and check.claim not in ("starts with", "empty", "absent", "holds")
        ):
            actual = self.block.cast(actual, JType("java.lang.Object"))  # `assertThat` has many overloads
        subject = call(self._static("assertThat"), actual.code) + JOINT
        name, arguments = self._claim(check.claim, check.place.type, value, plain)
        return call(f"{subject}.{name}", *arguments)

    def _claim(self, claim: str, type_: JType, value: Value | None, plain: bool) -> tuple[str, list[str]]:
        if value is None:
            return {"null": "isNull", "not null": "isNotNull", "empty": "isEmpty", "absent": "isEmpty"}[
                claim
            ], []
        if claim != "equals":
            names = {
                "same": "isSameAs",
                "not same": "isNotSameAs",
                "starts with": "startsWith",
                "instance": "isInstanceOf",
                "holds": "hasValue",
            }
            return names[claim], [self.value(value).code]
        if isinstance(value, Literal) and type_.primitive and (type_.is_primitive or not plain):
            if type_.primitive == "boolean":
                return "isTrue" if value.value else "isFalse", []
            if isinstance(value.value, float) and math.isnan(value.value):
                return "isNaN", []
            if repr(value.value) == "-0.0":
                return "isEqualTo", [self.block.cast(self.value(value), JType(BOXES[type_.primitive])).code]
            if delta := tolerance(value):
                return "isCloseTo", [self.value(value).code, f"{self._static('within')}({delta})"]
        if isinstance(value, Items) and type_.name == value.type.name and not plain:
            order = {"java.util.List": "containsExactly", "java.util.Set": "containsExactlyInAnyOrder"}
            if name := order.get(value.type.name):
                return name, [self.value(item).code for item in value.items]
        return "isEqualTo", [self.value(value).code]

    def _static(self, name: str) -> str:
        return self.block.scope.static_method(_ASSERTJ, name)
