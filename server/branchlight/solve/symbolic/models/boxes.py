"""Integer, Long, Double and the other boxes."""

import math
import re

from branchlight.candidate import arithmetic
from branchlight.candidate.arithmetic import FLOATS, RANGES, WIDTHS
from branchlight.candidate.types import BOXES
from branchlight.solve.symbolic.models.registry import exact, model
from branchlight.solve.symbolic.terms import Term, apply, choose, constant, integer, make, opaque
from branchlight.solve.symbolic.trace import NotModelled, Trace
from branchlight.solve.symbolic.values import Box, Ref, Str

INTEGER, LONG, FLOAT, DOUBLE = (BOXES[sort] for sort in ("int", "long", "float", "double"))
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def negative(a: Term) -> Term:
    """Of a real that is not NaN: whether its sign is set."""
    return (a < 0) | a.same(-0.0)


def _sign(less: Term, greater: Term) -> Term:
    return choose(less, integer(-1), choose(greater, integer(1), integer(0)))


def compare(a: Term, b: Term) -> Term:
    if a.sort == "boolean":
        return _sign(~a & b, a & ~b)
    if a.sort in FLOATS:
        return _sign(_precedes(a, b), _precedes(b, a))
    return _sign(a < b, a > b) if WIDTHS[a.sort] >= 32 else a.to("int") - b.to("int")


def _precedes(a: Term, b: Term) -> Term:
    return (a < b) | (a.eq(a) & ~b.eq(b)) | (a.same(-0.0) & b.same(0.0))


def hash_code(a: Term) -> Term:
    if a.sort == "boolean":
        return choose(a, integer(1231), integer(1237))
    a = bits(a) if a.sort in FLOATS else a
    return (a ^ a.shift("ushr", 32) if a.sort == "long" else a).to("int")


def text(run: Trace, a: Term) -> Str:
    """As `String.valueOf`. A number's digits are those of this run, and Z3 cannot steer them."""
    if a.sort == "char":
        return Str.of_characters([a])
    if a.sort == "boolean":
        yes, no = Str.of("true"), Str.of("false")
        return Str(choose(a, yes.length, no.length), lambda k: choose(a, yes[k], no[k]))
    return Str.of(_real_text(a.sort, a.value) if a.sort in FLOATS else str(a.value))


def _real_text(sort: str, value: float) -> str:
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    attempts = (f"{value:.{digits}e}" for digits in range(1, 17))
    shortest = next(written for written in attempts if arithmetic.narrowing(sort)(float(written)) == value)
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(shortest))
    digits, _, exponent = shortest.partition("e")
    return f"{digits}E{int(exponent)}"


def _register(sort: str, owner: str) -> None:
    exact(owner, f"compare({sort},{sort})")(compare)
    exact(owner, f"hashCode({sort})")(hash_code)
    model(owner, f"valueOf({sort})", f"<init>({sort})")(lambda _run, a: Box(a))
    model(owner, f"toString({sort})")(text)
    model(owner, f"compareTo({owner.rpartition('.')[2]})", "compareTo(Object)")(
        lambda run, a, b: compare(a.term, run.primitive(b))
    )
    for target in (sort,) if sort in ("boolean", "char") else ("byte", "short", "int", "long", *FLOATS):
        model(owner, f"{target}Value()")(lambda _run, box, target=target: box.term.to(target))


for _sort, _owner in BOXES.items():
    _register(_sort, _owner)


@exact(DOUBLE, "isNaN(double)")
@exact(FLOAT, "isNaN(float)")
def is_nan(a: Term) -> Term:
    return ~a.eq(a)


@exact(DOUBLE, "isInfinite(double)")
@exact(FLOAT, "isInfinite(float)")
def is_infinite(a: Term) -> Term:
    return apply("abs", a).eq(math.inf)


@exact(DOUBLE, "isFinite(double)")
@exact(FLOAT, "isFinite(float)")
def is_finite(a: Term) -> Term:
    return apply("abs", a) < math.inf


for _owner in (DOUBLE, FLOAT):
    model(_owner, "isNaN()")(lambda _run, box: is_nan(box.term))
    model(_owner, "isInfinite()")(lambda _run, box: is_infinite(box.term))


@exact(DOUBLE, "doubleToLongBits(double)")
@exact(FLOAT, "floatToIntBits(float)")
def bits(a: Term) -> Term:
    return make("bits", "long" if a.sort == "double" else "int", lambda v: arithmetic.to_bits(a.sort, v), a)


@model(DOUBLE, "doubleToRawLongBits(double)")
@model(FLOAT, "floatToRawIntBits(float)")
def raw_bits(_run: Trace, a: Term) -> Term:
    """Not exact: the JVM has many NaNs."""
    return bits(a)


@exact(DOUBLE, "longBitsToDouble(long)")
@exact(FLOAT, "intBitsToFloat(int)")
def from_bits(a: Term) -> Term:
    sort = "double" if a.sort == "long" else "float"
    return make("from bits", sort, lambda value: arithmetic.from_bits(sort, value), a)


@exact(INTEGER, "signum(int)")
@exact(LONG, "signum(long)")
def signum(a: Term) -> Term:
    return _sign(a < 0, a > 0)


@exact(INTEGER, "compareUnsigned(int,int)")
@exact(LONG, "compareUnsigned(long,long)")
def compare_unsigned(a: Term, b: Term) -> Term:
    return compare(a + RANGES[a.sort][0], b + RANGES[a.sort][0])


@exact(INTEGER, "toUnsignedLong(int)")
def to_unsigned_long(a: Term) -> Term:
    return a.to("long") & 0xFFFF_FFFF


@exact(BOXES["byte"], "toUnsignedInt(byte)")
@exact(BOXES["short"], "toUnsignedInt(short)")
def to_unsigned_int(a: Term) -> Term:
    return a.to("int") & (1 << WIDTHS[a.sort]) - 1


def _bit(a: Term, place: int) -> Term:
    return ~(a & 1 << place).eq(0)


@exact(INTEGER, "bitCount(int)")
@exact(LONG, "bitCount(long)")
def bit_count(a: Term) -> Term:
    return sum(((a.shift("ushr", place) & 1).to("int") for place in range(WIDTHS[a.sort])), integer(0))


@exact(INTEGER, "numberOfLeadingZeros(int)")
@exact(LONG, "numberOfLeadingZeros(long)")
def leading_zeros(a: Term) -> Term:
    count = integer(width := WIDTHS[a.sort])
    for place in range(width):
        count = choose(_bit(a, place), integer(width - 1 - place), count)
    return count


@exact(INTEGER, "numberOfTrailingZeros(int)")
@exact(LONG, "numberOfTrailingZeros(long)")
def trailing_zeros(a: Term) -> Term:
    count = integer(WIDTHS[a.sort])
    for place in reversed(range(WIDTHS[a.sort])):
        count = choose(_bit(a, place), integer(place), count)
    return count


@exact(INTEGER, "lowestOneBit(int)")
@exact(LONG, "lowestOneBit(long)")
def lowest_one_bit(a: Term) -> Term:
    return a & -a


@exact(INTEGER, "highestOneBit(int)")
@exact(LONG, "highestOneBit(long)")
def highest_one_bit(a: Term) -> Term:
    return a & constant(a.sort, RANGES[a.sort][0]).shift("ushr", leading_zeros(a))


@exact(INTEGER, "rotateLeft(int,int)")
@exact(LONG, "rotateLeft(long,int)")
def rotate_left(a: Term, distance: Term) -> Term:
    return a.shift("shl", distance) | a.shift("ushr", -distance)


@exact(INTEGER, "rotateRight(int,int)")
@exact(LONG, "rotateRight(long,int)")
def rotate_right(a: Term, distance: Term) -> Term:
    return rotate_left(a, -distance)


def _parse_whole(run: Trace, source: Ref, sort: str) -> Term:
    """Knows only the ASCII digits."""
    run.require(~source.null, "NumberFormatException", crash=False)
    if not isinstance(source, Str):
        raise NotModelled
    run.require(source.length > 0, "NumberFormatException", crash=False)
    minus = run.decide(source[0].eq(ord("-")), "minus")
    first = int(minus or run.decide(source[0].eq(ord("+")), "plus"))
    run.require(source.length > first, "NumberFormatException", crash=False)
    # One formula for every length lets Z3 choose the number of digits. It counts down, as the JDK does.
    places = source.window()[first : max(source.length.value, 10 if sort == "int" else 18)]
    total, valid = constant("long", 0), source.length <= places.stop
    for k in places:
        digit, inside = source[k].to("long") - ord("0"), source.length > k
        fits = digit.between(0, 9)
        if k >= 18:
            fits = fits & (total >= RANGES["long"][0] // 10 + 1) & (total * 10 - digit <= 0)
        valid = valid & (~inside | fits)
        total = choose(inside, total * 10 - digit, total)
    low, high = RANGES[sort]
    run.require(valid & (total >= (low if minus else -high)), "NumberFormatException", crash=False)
    return (total if minus else -total).to(sort)


def _parse_real(run: Trace, source: Ref) -> Term:
    if not isinstance(string := run.present(source), Str):
        raise NotModelled
    if not _DECIMAL.fullmatch(string.text.strip(" ")):
        if re.search("[0-9]|NaN|Infinity", string.text):
            raise NotModelled
        run.decide(string.length.eq(1) & string[0].between(ord("0"), ord("9")), "digit")
        run.throw("NumberFormatException")

    def parse(*units: int) -> float:
        written = "".join(map(chr, units)).strip(" ")
        return float(written) if _DECIMAL.fullmatch(written) else math.nan

    run.pin(string.length)
    return opaque("double", parse, *string.characters)


model(INTEGER, "parseInt(String)")(lambda run, source: _parse_whole(run, source, "int"))
model(LONG, "parseLong(String)")(lambda run, source: _parse_whole(run, source, "long"))
model(INTEGER, "valueOf(String)")(lambda run, source: Box(_parse_whole(run, source, "int")))
model(LONG, "valueOf(String)")(lambda run, source: Box(_parse_whole(run, source, "long")))
model(DOUBLE, "parseDouble(String)")(_parse_real)
