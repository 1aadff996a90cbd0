"""Writes terms as SMT-LIB: exactly, or relaxed to the integers and reals of mathematics."""

import math
from collections.abc import Sequence
from fractions import Fraction

from branchlight.candidate.arithmetic import FLOATS, RANGES, WIDTHS, Number, to_bits
from branchlight.solve.symbolic.terms import Term, Variable, ordered

_FORMATS = {"float": "8 24", "double": "11 53"}
_LOGIC = {"not": "not", "all": "and", "any": "or", "ite": "ite", "same": "="}
_BITS = {
    **{op: f"bv{op}" for op in ("add", "sub", "mul", "neg", "and", "or", "xor", "shl")},
    "div": "bvsdiv",
    "rem": "bvsrem",
    "shr": "bvashr",
    "ushr": "bvlshr",
    "lt": "bvslt",
    "le": "bvsle",
    "eq": "=",
}
_IEEE = {
    **{op: f"fp.{op} RNE" for op in ("add", "sub", "mul", "div", "sqrt")},
    "neg": "fp.neg",
    "abs": "fp.abs",
    "lt": "fp.lt",
    "le": "fp.leq",
    "eq": "fp.eq",
    **{op: f"fp.roundToIntegral {mode}" for op, mode in (("floor", "RTN"), ("ceil", "RTP"), ("rint", "RNE"))},
}
_PLAIN = {"add": "+", "sub": "-", "mul": "*", "neg": "-", "lt": "<", "le": "<=", "eq": "="}


class Inexpressible(Exception):
    """The relaxed theory has no counterpart for a term."""


class Script:
    """Declares and defines the terms, and leaves asserting them to the caller.

    What Z3 cannot express is left free in a proof, and otherwise keeps the value that it had in the run.
    """

    def __init__(self, roots: Sequence[Term], *, proof: bool = False) -> None:
        self.names: dict[Term, str] = {}
        self.variables: dict[str, Variable] = {}
        self._proof = proof
        self._functions: dict[str, str] = {}
        self._declared: dict[str, str] = {}
        self._lines: list[str] = []
        for term in ordered(roots):
            self.names[term] = self._name(term)

    @property
    def text(self) -> str:
        return "\n".join(self._lines)

    def sort(self, sort: str) -> str:
        if sort in FLOATS:
            return f"(_ FloatingPoint {_FORMATS[sort]})"
        return "Bool" if sort == "boolean" else f"(_ BitVec {WIDTHS[sort]})"

    def literal(self, sort: str, value: Number) -> str:
        if sort == "boolean":
            return "true" if value else "false"
        if sort in FLOATS:
            bits = self.literal("long" if sort == "double" else "int", to_bits(sort, value))
            return f"((_ to_fp {_FORMATS[sort]}) {bits})"
        return f"(_ bv{value % (1 << WIDTHS[sort])} {WIDTHS[sort]})"

    def within(self, name: str, sort: str, low: int, high: int) -> str:
        at_most = "bvule" if sort == "char" else "bvsle"
        least, most = self.literal(sort, low), self.literal(sort, high)
        return f"(and ({at_most} {least} {name}) ({at_most} {name} {most}))"

    def _name(self, term: Term) -> str:
        if term.fixed:
            return self.literal(term.sort, term.value)
        if isinstance(term, Variable):
            return self._declared.get(term.name) or self._declare(term)
        name = f"t{len(self.names)}"
        if term.op == "opaque" or (term.op == "rem" and term.sort in FLOATS):
            if not self._proof:
                return self.literal(term.sort, term.value)
            self._lines.append(f"(declare-const {name} {self.sort(term.sort)})")
            return name
        arguments = [self.names[arg] for arg in term.args]
        if term.op in _LOGIC:
            body = f"({_LOGIC[term.op]} {' '.join(arguments)})"
        elif term.op.startswith("call "):
            body = f"({self._function(term)} {' '.join(arguments)})"
        else:
            body = self._operation(term, arguments)
        self._define(name, term, body)
        return name

    def _declare(self, variable: Variable) -> str:
        name = self._declared[variable.name] = f"v{len(self.variables)}"
        self.variables[name] = variable
        self._lines.append(f"(declare-const {name} {self.sort(variable.sort)})")
        if variable.bounds and self._needs_bounds(variable):
            self._lines.append(f"(assert {self.within(name, variable.sort, *variable.bounds)})")
        return name

    def _needs_bounds(self, variable: Variable) -> bool:
        return variable.bounds != RANGES[variable.sort]

    def _define(self, name: str, term: Term, body: str) -> None:
        self._lines.append(f"(define-fun {name} () {self.sort(term.sort)} {body})")

    def _function(self, term: Term) -> str:
        signature = f"({' '.join(self.sort(arg.sort) for arg in term.args)}) {self.sort(term.sort)}"
        key = f"{term.op} {signature}"
        if key not in self._functions:
            self._functions[key] = f"f{len(self._functions)}"
            self._lines.append(f"(declare-fun {self._functions[key]} {signature})")
        return self._functions[key]

    def _operation(self, term: Term, arguments: list[str]) -> str:
        source = term.args[0].sort
        if term.op == "cast":
            return self._cast(source, term.sort, arguments[0])
        if term.op == "bits":
            nan = self.literal(term.sort, to_bits(source, math.nan))
            return f"(ite (fp.isNaN {arguments[0]}) {nan} (fp.to_ieee_bv {arguments[0]}))"
        if term.op == "from bits":
            return f"((_ to_fp {_FORMATS[term.sort]}) {arguments[0]})"
        name = (_IEEE if source in FLOATS else _BITS)[term.op]
        if source == "char" and term.op in ("lt", "le"):
            name = name.replace("bvs", "bvu")
        return f"({name} {' '.join(arguments)})"

    def _cast(self, source: str, target: str, value: str) -> str:
        if target in FLOATS:
            return f"((_ to_fp{'_unsigned' if source == 'char' else ''} {_FORMATS[target]}) RNE {value})"
        if source in FLOATS:
            low, high = RANGES[target]
            return (
                f"(ite (fp.isNaN {value}) {self.literal(target, 0)}"
                f" (ite (fp.geq {value} {self.literal(source, float(high + 1))}) {self.literal(target, high)}"
                f" (ite (fp.leq {value} {self.literal(source, float(low))}) {self.literal(target, low)}"
                f" ((_ fp.to_sbv {WIDTHS[target]}) RTZ {value}))))"
            )
        added = WIDTHS[target] - WIDTHS[source]
        if added <= 0:
            return f"((_ extract {WIDTHS[target] - 1} 0) {value})"
        return f"((_ {'zero' if source == 'char' else 'sign'}_extend {added}) {value})"


class RelaxedScript(Script):
    """Nothing overflows or rounds, which is far quicker to solve. An answer is a guess, and never a proof."""

    def sort(self, sort: str) -> str:
        return "Bool" if sort == "boolean" else "Real" if sort in FLOATS else "Int"

    def literal(self, sort: str, value: Number) -> str:
        if sort == "boolean":
            return super().literal(sort, value)
        if not math.isfinite(value):
            raise Inexpressible
        exact = abs(Fraction(value))
        magnitude = f"(/ {exact.numerator}.0 {exact.denominator}.0)" if sort in FLOATS else str(exact)
        return f"(- {magnitude})" if value < 0 else magnitude

    def within(self, name: str, sort: str, low: int, high: int) -> str:
        return f"(<= {self.literal(sort, low)} {name} {self.literal(sort, high)})"

    def _needs_bounds(self, variable: Variable) -> bool:
        return True

    def _define(self, name: str, term: Term, body: str) -> None:
        super()._define(name, term, body)
        if term.sort in WIDTHS and term.op in ("add", "sub", "mul", "neg", "shl", "cast"):
            self._lines.append(f"(assert {self.within(name, term.sort, *RANGES[term.sort])})")

    def _operation(self, term: Term, arguments: list[str]) -> str:
        a, b = arguments[0], arguments[-1]
        if term.op in _PLAIN:
            return f"({_PLAIN[term.op]} {' '.join(arguments)})"
        if term.args[0].sort in FLOATS:
            return self._real(term, a, b)
        quotient = f"(ite (>= {a} 0) (div {a} {b}) (- (div (- {a}) {b})))"
        number = term.args[-1].value if term.args[-1].fixed else -1
        match term.op:
            case "cast":
                return f"(to_real {a})" if term.sort in FLOATS else a
            case "div":
                return quotient
            case "rem":
                return f"(ite (>= {a} 0) (mod {a} {b}) (- (mod (- {a}) {b})))"
            case "shl" if number >= 0:
                return f"(* {a} {1 << number})"
            case "shr" | "ushr" if number >= 0:
                return f"(div {a} {1 << number})"
            case "and" if number >= 0 and number & number + 1 == 0:
                return f"(mod {a} {number + 1})"
        raise Inexpressible

    def _real(self, term: Term, a: str, b: str) -> str:
        match term.op:
            case "cast":
                return a if term.sort in FLOATS else f"(ite (>= {a} 0.0) (to_int {a}) (- (to_int (- {a}))))"
            case "div":
                self._lines.append(f"(assert (not (= {b} 0.0)))")
                return f"(/ {a} {b})"
            case "abs":
                return f"(ite (< {a} 0.0) (- {a}) {a})"
            case "floor":
                return f"(to_real (to_int {a}))"
            case "ceil":
                return f"(- (to_real (to_int (- {a}))))"
            case "rint":
                return f"(to_real (to_int (+ {a} 0.5)))"
            case "sqrt":
                root = f"r{len(self.names)}"
                self._lines.append(f"(declare-const {root} Real)")
                self._lines.append(f"(assert (and (>= {root} 0.0) (= (* {root} {root}) {a})))")
                return root
        raise Inexpressible
