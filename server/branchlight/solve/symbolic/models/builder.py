"""java.lang.StringBuilder. StringBuffer shares these models."""

from branchlight.solve.symbolic.models import objects, string
from branchlight.solve.symbolic.models.registry import model, over
from branchlight.solve.symbolic.models.string import OUT_OF_RANGE, ZERO
from branchlight.solve.symbolic.terms import Term, choose
from branchlight.solve.symbolic.trace import NotModelled, Trace
from branchlight.solve.symbolic.values import NULL, Builder, Datum, NullRef, Ref, Str

OWNER = "java.lang.StringBuilder"
_APPENDED = "boolean char int long float double String CharSequence Object"

for _signature in (
    *("length()", "isEmpty()", "charAt(int)", "substring(int)", "substring(int,int)"),
    *("indexOf(String)", "indexOf(String,int)", "lastIndexOf(String)"),
):
    model(OWNER, _signature)(string.shared(_signature))

model(OWNER, "<init>(String)", "<init>(CharSequence)")(lambda run, s: Builder(OWNER, string.as_text(run, s)))


@model(OWNER, "<init>()", "<init>(int)")
def create(run: Trace, capacity: Term = ZERO) -> Builder:
    run.require(capacity >= 0, "NegativeArraySizeException")
    run.size(capacity)
    return Builder(OWNER, Str.of(""))


def _splice(builder: Builder, begin: Term, end: Term, middle: Str) -> Builder:
    text = builder.content
    builder.content = text.slice(ZERO, begin).join(middle).join(text.slice(end, text.length))
    return builder


@model(OWNER, *over("append(#)", _APPENDED))
def append(run: Trace, builder: Builder, value: Datum) -> Builder:
    builder.content = builder.content.join(objects.text(run, value))
    run.size(builder.content.length)
    return builder


model(OWNER, "append(char[])")(lambda run, builder, array: append(run, builder, string.as_text(run, array)))


@model(OWNER, "append(CharSequence,int,int)")
def append_part(run: Trace, builder: Builder, source: Ref, begin: Term, end: Term) -> Builder:
    text = Str.of("null") if isinstance(source, NullRef) else string.as_text(run, source)
    run.require((begin >= 0) & (begin <= end) & (end <= text.length), "IndexOutOfBoundsException")
    return append(run, builder, text.slice(begin, end))


@model(OWNER, *over("insert(int,#)", "char int String"))
def insert(run: Trace, builder: Builder, offset: Term, value: Datum) -> Builder:
    run.require(offset.between(0, builder.content.length), OUT_OF_RANGE)
    return _splice(builder, offset, offset, objects.text(run, value))


@model(OWNER, "delete(int,int)", "replace(int,int,String)")
def replace(run: Trace, builder: Builder, begin: Term, end: Term, new: Ref | None = None) -> Builder:
    end = choose(end < builder.content.length, end, builder.content.length)
    run.require(begin.between(0, end), OUT_OF_RANGE)
    return _splice(builder, begin, end, Str.of("") if new is None else string.as_text(run, new))


@model(OWNER, "deleteCharAt(int)")
def delete_char_at(run: Trace, builder: Builder, index: Term) -> Builder:
    string.char_at(run, builder.content, index)
    return _splice(builder, index, index + 1, Str.of(""))


@model(OWNER, "setCharAt(int,char)")
def set_char_at(run: Trace, builder: Builder, index: Term, unit: Term) -> Datum:
    text = builder.content
    string.char_at(run, text, index)
    builder.content = Str.of_characters(
        [choose(index.eq(k), unit, old) for k, old in enumerate(text.characters)], text.length
    )
    return NULL


@model(OWNER, "setLength(int)")
def set_length(run: Trace, builder: Builder, length: Term) -> Datum:
    run.require(length >= 0, OUT_OF_RANGE)
    padded = builder.content.characters + Str.of("\0" * run.size(length)).characters
    builder.content = Str.of_characters(padded[: length.value], length)
    return NULL


@model(OWNER, "reverse()")
def reverse(run: Trace, builder: Builder) -> Builder:
    if any(0xD800 <= unit.value <= 0xDFFF for unit in builder.content.characters):
        raise NotModelled  # a surrogate pair keeps its order
    run.pin(builder.content.length)
    builder.content = Str.of_characters(builder.content.characters[::-1])
    return builder
