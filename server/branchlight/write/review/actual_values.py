"""Runs a private copy of existing tests that reports what each now sees, in place of asserting it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from branchlight.candidate.types import BOXES, JType, parse_type_name
from branchlight.source.text import Edit, Span, Text, apply_edits
from branchlight.write.review.readback import ParsedTest
from branchlight.write.verify.verifier import Verifier

RESULT_AT = -1

_REPORT = re.compile(r"<<<(.*)>>>")
_NAME = "Branchlight$ActualValues"
# Java 8, and with every name in full. Values are written as Java, in ASCII and without the separators.
_HELPER = r"""
static final class NAME {
    interface Gives { Object get() throws Throwable; }
    interface Does { void run() throws Throwable; }
    private final StringBuilder out = new StringBuilder();
    private boolean acted;
    void call(Gives call) throws Throwable { saw(-1, false, call.get()); acted(); }
    void call(Does call) throws Throwable { call.run(); acted(); }
    void acted() { acted = true; }
    void caught(Throwable thrown, String... getters) {
        put(acted ? "broke" : "threw", true, thrown.getClass().getName(), java(thrown.getMessage()));
        for (String name : getters) {
            try {
                java.lang.reflect.Method getter = thrown.getClass().getMethod(name);
                getter.setAccessible(true);
                put(name, false, getter.getReturnType().getTypeName(), java(getter.invoke(thrown)));
            } catch (ReflectiveOperationException e) {
                continue; // it now throws something else
            }
        }
    }
    AssertionError report() { return new AssertionError("<<<" + out + ">>>"); }
    void saw(int at, boolean failed, Object value) {
        Class<?> type = value instanceof Enum ? ((Enum<?>) value).getDeclaringClass()
                : value == null ? Object.class : value.getClass();
        put("" + at, failed, type.getTypeName(), java(value));
    }
    PRIMITIVES
    private void put(String key, boolean failed, String type, String code) {
        out.append(key + "|" + failed + "|" + type + "|" + (code.length() > 600 ? "?" : code) + "~");
    }
    private static String java(Object value) {
        if (value == null || value instanceof Boolean) return "" + value;
        if (value instanceof Character) return "(char) " + (int) (Character) value;
        if (value instanceof Enum) return ((Enum<?>) value).name();
        if (value instanceof Double || value instanceof Float) {
            double real = ((Number) value).doubleValue();
            return real != real ? "Double.NaN" : !Double.isInfinite(real) ? "" + real
                    : real > 0 ? "Double.POSITIVE_INFINITY" : "Double.NEGATIVE_INFINITY";
        }
        String type = value.getClass().getName();
        if (value instanceof Number && type.startsWith("java.lang.")) return "" + value;
        if (value instanceof String || type.startsWith("java.math.Big") || type.startsWith("java.time.")) {
            StringBuilder text = new StringBuilder("\"");
            for (char unit : value.toString().toCharArray()) {
                boolean plain = unit >= ' ' && unit < '{' && "\"\\<>".indexOf(unit) < 0;
                text.append(plain ? "" + unit : unit < 256 ? String.format("\\%03o", (int) unit)
                        : "\\" + "u" + Integer.toHexString(unit | 0x10000).substring(1));
            }
            return text + "\"";
        }
        if (value instanceof java.util.Optional) {
            java.util.Optional<?> maybe = (java.util.Optional<?>) value;
            return maybe.isPresent() ? "Optional.of(" + java(maybe.get()) + ")" : "Optional.empty()";
        }
        boolean isSet = value instanceof java.util.Set;
        boolean isCollection = isSet || value instanceof java.util.List;
        Object array = isCollection ? ((java.util.Collection<?>) value).toArray() : value;
        if (!array.getClass().isArray() || java.lang.reflect.Array.getLength(array) > 12) return "?";
        java.util.StringJoiner items = new java.util.StringJoiner(",", isSet ? "Set.of(" : "List.of(", ")");
        for (int at = 0; at < java.lang.reflect.Array.getLength(array); at++) {
            items.add(java(java.lang.reflect.Array.get(array, at)));
        }
        return items.toString();
    }
}
""".replace("NAME", _NAME).replace(
    "PRIMITIVES",
    "\n".join(
        f'void saw(int at, boolean failed, {kind} value) {{ put("" + at, failed, "{kind}", java(value)); }}'
        for kind in BOXES
    ),
)


@dataclass(frozen=True, slots=True)
class Seen:
    type: JType
    """A primitive, or else the class at run time."""
    code: str
    """The value as Java, or "?". Of an exception, its message."""
    failed: bool


@dataclass(slots=True)
class ActualValues:
    values: dict[int, Seen] = field(default_factory=dict)
    """By the index of the assertion. The result is at `RESULT_AT`."""
    thrown: Seen | None = None
    """By the call."""
    details: dict[str, Seen] = field(default_factory=dict)
    """Of that exception, by the getters that the test asserts."""
    broken: bool = False
    """An assertion failed that is not about a value."""


def read_actual_values(
    text: Text, body: Span, tests: Mapping[str, ParsedTest], verifier: Verifier
) -> dict[str, list[ActualValues]]:
    """For each test, one for each of its runs. None at all for one that does not get as far as its call."""
    edits = [Edit(Span(body.end, body.end), _HELPER)]
    edits += [edit for parsed in tests.values() for edit in _instrumented(text, parsed)]
    if verifier.compile(apply_edits(text, edits)):
        if len(tests) == 1:
            return {name: [] for name in tests}
        return {
            name: read_actual_values(text, body, {name: each}, verifier)[name] for name, each in tests.items()
        }
    found = {}
    for name, results in verifier.invocations(list(tests), probed=True).items():
        reports = [report[1] for result in results if (report := _REPORT.search(result.message))]
        found[name] = list(map(_decoded, reports)) if len(reports) == len(results) else []
    return found


def _instrumented(text: Text, parsed: ParsedTest) -> list[Edit]:
    opening = f"{_NAME} $s = new {_NAME}(); try {{\n"
    getters = "".join(f', "{name}"' for name in parsed.details)
    closing = f"\n}} catch (Throwable $t) {{ $s.caught($t{getters}); }} throw $s.report();\n"
    if parsed.deferred:
        return [Edit(parsed.steps, f"{opening}$s.call(() -> {parsed.call});{closing}")]
    result = f" $s.saw({RESULT_AT}, false, {parsed.variable});" if parsed.variable else ""
    edits = [Edit(parsed.act, f"{opening}{text.slice(parsed.act)} $s.acted();{result}")]
    for at, each in enumerate(parsed.assertions):
        attempt = f"try {{ {text.slice(each.span)} }} catch (AssertionError $e) {{ $f = true; }}"
        edits.append(Edit(each.span, f"{{ boolean $f = false; {attempt} $s.saw({at}, $f, {each.actual}); }}"))
    return [*edits, Edit(Span(parsed.steps.end, parsed.steps.end), closing)]


def _decoded(report: str) -> ActualValues:
    actual = ActualValues()
    for key, failed, name, code in (entry.split("|") for entry in report.split("~")[:-1]):
        seen = Seen(parse_type_name(name), code, failed == "true")
        if key == "threw":
            actual.thrown = seen
        elif key == "broke":
            actual.broken = True
        elif key.startswith("get"):
            actual.details[key] = seen
        else:
            actual.values[int(key)] = seen
    return actual
