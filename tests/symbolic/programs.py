"""Random Java methods that compile and end."""

import math
from random import Random

from branchlight.candidate.arithmetic import FLOATS, WIDTHS
from tests.symbolic.duel import primitive

_WHOLE = list(WIDTHS)
_NUMBERS = [*_WHOLE, "int", "int", "int", "long", *FLOATS]
_BOXED = {"Integer": "int", "Long": "long", "Character": "char", "Double": "double", "Boolean": "boolean"}
_CAUGHT = ["ArithmeticException", "NullPointerException | IndexOutOfBoundsException", "RuntimeException"]


def random_class(rng: Random, name: str, methods: int) -> str:
    bodies = [_Method(rng, number).source() for number in range(methods)]
    helpers = (
        "private static int half(int n) { if (n < 0) throw new IllegalStateException(); return n / 2; }\n"
        "private static long wide(long n) { try { return 100 / n; } finally { if (n == 3) return -n; } }\n"
    )
    return f"package random;\n\npublic class {name} {{\n{helpers}{''.join(bodies)}}}\n"


class _Method:
    def __init__(self, rng: Random, number: int) -> None:
        self._rng = rng
        self._name = f"m{number}"
        self._returns = rng.choice([*_NUMBERS, "boolean"])
        kinds = [*_NUMBERS, "boolean", *_BOXED, "String", "int[]"]
        self._variables = {f"p{k}": type_ for k, type_ in enumerate(["int", *rng.choices(kinds, k=3)])}
        self._labels: list[str] = []
        self._names = 0

    def source(self) -> str:
        parameters = ", ".join(f"{type_} {name}" for name, type_ in self._variables.items())
        body = "".join(self._statement(2) for _ in range(self._rng.randrange(5)))
        result = self._of(self._returns, 3)
        return f"public static {self._returns} {self._name}({parameters}) {{\n{body}return {result};\n}}\n"

    def _fresh(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def _named(self, *types: str) -> list[str]:
        return [name for name, type_ in self._variables.items() if _BOXED.get(type_, type_) in types]

    def _block(self, depth: int) -> str:
        outer = dict(self._variables)
        body = "".join(self._statement(depth) for _ in range(self._rng.randint(1, 2)))
        self._variables = outer
        return f"{{\n{body}}}\n"

    def _statement(self, depth: int) -> str:
        rng = self._rng
        match rng.randrange(11 if depth else 5):
            case 0:
                type_, name = rng.choice([*_NUMBERS, "boolean", *_BOXED]), self._fresh()
                source = f"{type_} {name} = {self._of(_BOXED.get(type_, type_), 2)};\n"
                self._variables[name] = type_
                return source
            case 1 | 2:
                return f"{self._effect(2)};\n"
            case 3 | 4:
                jumps = [f"{verb} {label}" for verb in ("break", "continue") for label in self._labels]
                exits = [f"return {self._of(self._returns, 1)}", "throw new IllegalArgumentException()"]
                return f"if ({self._condition(1)}) {rng.choice(jumps + exits)};\n"
            case 5 | 6:
                source = f"if ({self._condition(2)}) {self._block(depth - 1)}"
                return source + (f"else {self._block(depth - 1)}" if rng.random() < 0.5 else "")
            case 7:
                return self._loop(depth - 1)
            case 8:
                labels = [f"case {k}" for k in rng.sample(range(-1, 5), 3)] + ["default"] * rng.randrange(2)
                rng.shuffle(labels)
                arms = (
                    f"{label}: {self._block(depth - 1)}{rng.choice(['', 'break;'])}\n" for label in labels
                )
                return f"switch (p0 % 5) {{\n{''.join(arms)}}}\n"
        source = f"try {self._block(depth - 1)}"
        catches = rng.random() < 0.8
        source += f"catch ({rng.choice(_CAUGHT)} {self._fresh()}) {self._block(depth - 1)}" if catches else ""
        return source + (f"finally {self._block(depth - 1)}" if not catches or rng.random() < 0.3 else "")

    def _loop(self, depth: int) -> str:
        counter, label = self._fresh(), self._fresh()
        going = f"{counter} < {self._rng.randint(1, 4)} && {self._condition(0)}"
        self._labels.append(label)
        body = self._block(depth)
        self._labels.pop()
        arrays = [f"for (int {counter} : {array}) {body}" for array in self._named("int[]")]
        if arrays and self._rng.random() < 0.5:
            return f"{label}: {arrays[0]}"
        if self._rng.random() < 0.5:
            return f"{label}: for (int {counter} = 0; {going}; {counter}++) {body}"
        return f"int {counter} = 0;\n{label}: do {body} while (++{going});\n"

    def _effect(self, depth: int) -> str:
        rng = self._rng
        name = rng.choice(self._named(*_NUMBERS))
        type_ = self._variables[name]
        if (arrays := self._named("int[]")) and rng.random() < 0.3:
            name, type_ = f"{arrays[0]}[{self._of('int', 0)}]", "int"
        if rng.random() < 0.3:
            return rng.choice([f"{name}++", f"--{name}"])
        if type_ in _BOXED or rng.random() < 0.3:
            return f"{name} = {self._of(_BOXED.get(type_, type_), depth)}"
        if type_ in FLOATS or rng.random() < 0.6:
            return f"{name} {rng.choice('+-*/%')}= {self._number(_NUMBERS, depth)}"
        return f"{name} {rng.choice(['&', '|', '^', '<<', '>>', '>>>'])}= {self._number(_WHOLE, depth)}"

    def _of(self, type_: str, depth: int) -> str:
        if type_ == "boolean":
            return f"({self._condition(depth)})"
        return f"(({type_}) +{self._number(_NUMBERS, depth)})"

    def _number(self, types: list[str], depth: int) -> str:
        """An expression that is whole if all the types are."""
        rng = self._rng
        if not depth or rng.random() < 0.15:
            named = self._named(*types)
            return rng.choice(named) if rng.random() < 0.7 else _literal(rng, rng.choice(types))
        a, b, whole = (self._number(kinds, depth - 1) for kinds in (types, types, _WHOLE))
        forms = [
            *(f"({a} {operator} {b})" for operator in "++-*/%"),
            f"({whole} {rng.choice(['&', '|', '^', '<<', '>>', '>>>'])} {self._number(_WHOLE, depth - 1)})",
            rng.choice([f"(- {a})", f"(~{whole})"]),
            self._of(rng.choice(types), depth - 1),
            f"({self._condition(depth - 1)} ? {a} : {b})",
            rng.choice([f"Math.abs(+{a})", f"Math.max(+{a}, +{b})", f"half((int) +{a})", f"wide(+{whole})"]),
            rng.choice([f"(p0 = (int) +{a})", "(p0++)", f"(p0 -= {a})"]),
            f"(+switch (p0 & 3) {{ case 0, 2 -> +{a}; default -> {{ yield +{b}; }} }})",
            *(rng.choice([f"{s}.length()", f"{s}.charAt((int) +{a})"]) for s in self._named("String")),
            *(rng.choice([f"{v}.length", f"{v}[(int) +{a}]"]) for v in self._named("int[]")),
        ]
        return rng.choice(forms)

    def _condition(self, depth: int) -> str:
        rng = self._rng
        relation = rng.choice(["<", "<=", ">", ">=", "==", "!="])
        if depth and rng.random() < 0.4:
            operator = rng.choice(["&&", "&&", "||", "||", "&", "^", "=="])
            negation, left, right = rng.choice(["", "", "!"]), *(self._condition(depth - 1) for _ in range(2))
            return f"{negation}(({left}) {operator} ({right}))"
        references = [name for name, type_ in self._variables.items() if type_[0].isupper() or "[" in type_]
        forms = [
            f"{rng.choice(self._named(*_NUMBERS))} {relation} {rng.randint(-1, 4)}",
            f"p0 {relation} {rng.randint(-1, 4)}",
            f"+{self._number(_NUMBERS, depth)} {relation} {self._number(_NUMBERS, depth)}",
            *(f"{name} {rng.choice('=!')}= null" for name in references[:1]),
            *self._named("boolean")[:1],
            *(
                rng.choice([f'{s}.equals("ab")', f'{s}.startsWith("a")', f"{s}.isEmpty()"])
                for s in self._named("String")
            ),
        ]
        return rng.choice(forms)


def _literal(rng: Random, sort: str) -> str:
    value = primitive(rng, sort)
    if sort not in FLOATS:
        return f"(({sort}) {value}L)"
    if math.isfinite(value):
        return f"({value.hex()}{sort[0]})"
    name = "NaN" if math.isnan(value) else "POSITIVE_INFINITY" if value > 0 else "NEGATIVE_INFINITY"
    return f"{sort.title()}.{name}"
