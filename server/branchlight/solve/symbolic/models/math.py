"""java.lang.Math. StrictMath shares these models."""

import math
from collections.abc import Callable

from branchlight.candidate.arithmetic import FLOATS, RANGES
from branchlight.solve.symbolic.models.boxes import negative
from branchlight.solve.symbolic.models.registry import exact, model, over
from branchlight.solve.symbolic.terms import Term, apply, choose, constant, opaque
from branchlight.solve.symbolic.trace import Trace

MATH = "java.lang.Math"
_ALL = "int long float double"


@exact(MATH, *over("abs(#)", _ALL))
def absolute(a: Term) -> Term:
    return apply("abs", a) if a.sort in FLOATS else choose(a < 0, -a, a)


@exact(MATH, *over("min(#,#)", _ALL))
@exact("java.lang.Integer", "min(int,int)")
@exact("java.lang.Long", "min(long,long)")
@exact("java.lang.Double", "min(double,double)")
def minimum(a: Term, b: Term) -> Term:
    if a.sort in FLOATS:
        return choose((a < b) | ~a.eq(a) | (a.eq(b) & negative(a)), a, b)
    return choose(a <= b, a, b)


@exact(MATH, *over("max(#,#)", _ALL))
@exact("java.lang.Integer", "max(int,int)")
@exact("java.lang.Long", "max(long,long)")
@exact("java.lang.Double", "max(double,double)")
def maximum(a: Term, b: Term) -> Term:
    if a.sort in FLOATS:
        return choose((a > b) | ~a.eq(a) | (a.eq(b) & negative(b)), a, b)
    return choose(a >= b, a, b)


@exact(MATH, *over("signum(#)", "float double"))
def signum(a: Term) -> Term:
    return choose(a > 0, constant(a.sort, 1), choose(a < 0, constant(a.sort, -1), a))


@exact(MATH, *over("round(#)", "float double"))
def round_half_up(a: Term) -> Term:
    floor = apply("floor", a)
    return choose(a - floor >= 0.5, floor + 1, floor).to("long" if a.sort == "double" else "int")


def _rounding(name: str) -> None:
    exact(MATH, f"{name}(double)")(lambda a: apply(name, a))


for _name in ("floor", "ceil", "rint", "sqrt"):
    _rounding(_name)


@model(MATH, "floorMod(int,int)", "floorMod(long,long)")
def floor_mod(run: Trace, a: Term, b: Term) -> Term:
    run.require(~b.eq(0), "ArithmeticException")
    rest = a.binary("rem", b)
    return choose(~rest.eq(0) & ((rest < 0) ^ (b < 0)), rest + b, rest)


@model(MATH, "floorMod(long,int)")
def floor_mod_by_int(run: Trace, a: Term, b: Term) -> Term:
    return floor_mod(run, a, b.to("long")).to("int")


@model(MATH, "floorDiv(int,int)", "floorDiv(long,long)", "floorDiv(long,int)")
def floor_div(run: Trace, a: Term, b: Term) -> Term:
    b = b.to(a.sort)
    run.require(~b.eq(0), "ArithmeticException")
    quotient = a.binary("div", b)
    return choose(~a.binary("rem", b).eq(0) & ((a < 0) ^ (b < 0)), quotient - 1, quotient)


def _checked(run: Trace, fits: Term, result: Term) -> Term:
    run.require(fits, "ArithmeticException", crash=False)  # the caller asked for it
    return result


@model(MATH, *over("addExact(#,#)", "int long"))
def add_exact(run: Trace, a: Term, b: Term) -> Term:
    return _checked(run, (b < 0).eq(a + b < a), a + b)


@model(MATH, *over("subtractExact(#,#)", "int long"))
def subtract_exact(run: Trace, a: Term, b: Term) -> Term:
    return _checked(run, (b > 0).eq(a - b < a), a - b)


@model(MATH, *over("multiplyExact(#,#)", "int long"), "multiplyExact(long,int)")
def multiply_exact(run: Trace, a: Term, b: Term) -> Term:
    b = b.to(a.sort)
    product = a * b
    if a.sort == "int":
        return _checked(run, product.to("long").eq(a.to("long") * b.to("long")), product)
    undone = product.binary("div", b).eq(a) & ~(a.eq(RANGES["long"][0]) & b.eq(-1))
    return _checked(run, b.eq(0) | undone, product)


@model(MATH, *over("negateExact(#)", "int long"))
def negate_exact(run: Trace, a: Term) -> Term:
    return _checked(run, ~a.eq(RANGES[a.sort][0]), -a)


@model(MATH, "toIntExact(long)")
def to_int_exact(run: Trace, a: Term) -> Term:
    return _checked(run, a.between(*RANGES["int"]), a.to("int"))


def _logarithm(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda a: -math.inf if a == 0 else function(a)


def _power(a: float, b: float) -> float:
    if math.isnan(b) or (abs(a) == 1 and math.isinf(b)):
        return math.nan
    infinity = math.copysign(math.inf, a) if b % 2 == 1 else math.inf
    try:
        return infinity if a == 0 and b < 0 else math.pow(a, b)
    except OverflowError:
        return infinity


def _computed(signature: str, function: Callable[..., float]) -> None:
    """Its last digit may differ from the JVM's, and Z3 cannot invert it."""

    def total(*arguments: float) -> float:
        try:
            return function(*arguments)
        except ValueError:
            return math.nan
        except OverflowError:
            return math.inf

    model(MATH, signature)(lambda _run, *arguments: opaque("double", total, *arguments))


for _name in ("sin", "cos", "tan", "asin", "acos", "atan", "exp", "cbrt", "tanh"):
    _computed(f"{_name}(double)", getattr(math, _name))
_computed("log(double)", _logarithm(math.log))
_computed("log10(double)", _logarithm(math.log10))
_computed("pow(double,double)", _power)
_computed("hypot(double,double)", math.hypot)
_computed("atan2(double,double)", math.atan2)
