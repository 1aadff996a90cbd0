"""Java's arithmetic on concrete values. A sort is the name of a primitive type."""

import ctypes
import functools
import math
import operator
import struct
from collections.abc import Callable
from typing import Any

Number = Any
"""A bool, int or float, as the sort says."""
Function = Callable[..., Number]

WIDTHS = {"byte": 8, "short": 16, "char": 16, "int": 32, "long": 64}
RANGES = {sort: (-(1 << width - 1), (1 << width - 1) - 1) for sort, width in WIDTHS.items()} | {
    "char": (0, 0xFFFF)
}
FLOATS = ("float", "double")
SORTS = frozenset({"boolean", *WIDTHS, *FLOATS})


def zero(sort: str) -> Number:
    return False if sort == "boolean" else 0.0 if sort in FLOATS else 0


def to_float32(value: float) -> float:
    return ctypes.c_float(value).value


def to_bits(sort: str, value: float) -> int:
    """As `doubleToLongBits` and `floatToIntBits`, which have one NaN."""
    real, whole = ("d", "q") if sort == "double" else ("f", "i")
    bits: int = struct.unpack(whole, struct.pack(real, math.nan if math.isnan(value) else value))[0]
    return bits


def from_bits(sort: str, bits: int) -> float:
    real, whole = ("d", "Q") if sort == "double" else ("f", "I")
    value: float = struct.unpack(real, struct.pack(whole, bits % (1 << 8 * struct.calcsize(whole))))[0]
    return value


@functools.cache
def narrowing(sort: str) -> Function:
    """Brings a result that was computed with more precision into the sort."""
    if sort in FLOATS:
        return to_float32 if sort == "float" else float
    if sort == "boolean":
        return bool
    low, mask = RANGES[sort][0], (1 << WIDTHS[sort]) - 1
    return lambda value: ((value - low) & mask) + low


@functools.cache
def conversion(source: str, target: str) -> Function:
    if source in FLOATS and target in WIDTHS:
        low, high = RANGES[target]
        return lambda value: 0 if math.isnan(value) else int(max(low, min(high, value)))
    if (source, target) == ("long", "float"):
        return _long_to_float
    return narrowing(target)


def _long_to_float(value: int) -> float:
    # Going through a double would round twice, unless the bits that it drops leave a trace.
    dropped = max(0, abs(value).bit_length() - 53)
    kept = abs(value) >> dropped | bool(abs(value) & (1 << dropped) - 1)
    return to_float32(math.copysign(kept << dropped, value))


def _quotient(a: int, b: int) -> int:
    """Total, since whoever divides has dealt with zero."""
    return 0 if b == 0 else a // b if (a < 0) == (b < 0) else -(-a // b)


def _real_quotient(a: float, b: float) -> float:
    if b != 0:
        return a / b
    return math.nan if a == 0 or math.isnan(a) else math.copysign(math.inf, a) * math.copysign(1, b)


def _rounding(function: Callable[[float], int]) -> Function:
    return lambda value: math.copysign(function(value), value) if math.isfinite(value) else value


_COMMON: dict[str, Function] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "neg": operator.neg,
}
_INTEGRAL: dict[str, Function] = {
    **_COMMON,
    "div": _quotient,
    "rem": lambda a, b: a - b * _quotient(a, b),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "shr": operator.rshift,
}
_REAL: dict[str, Function] = {
    **_COMMON,
    "div": _real_quotient,
    "rem": lambda a, b: math.nan if b == 0 or math.isinf(a) else math.fmod(a, b),
    "abs": abs,
    "sqrt": lambda a: math.nan if a < 0 else math.sqrt(a),
    "floor": _rounding(math.floor),
    "ceil": _rounding(math.ceil),
    "rint": _rounding(round),
}


@functools.cache
def operation(name: str, sort: str) -> Function:
    """A shift's distance must be masked already."""
    narrow = narrowing(sort)
    if name == "ushr":
        mask = (1 << WIDTHS[sort]) - 1
        return lambda a, b: narrow((a & mask) >> b)
    function = (_REAL if sort in FLOATS else _INTEGRAL)[name]
    return lambda *values: narrow(function(*values))
