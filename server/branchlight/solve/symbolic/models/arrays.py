"""Arrays themselves, java.util.Arrays and System.arraycopy."""

from branchlight.candidate.arithmetic import SORTS
from branchlight.solve.symbolic.models import objects
from branchlight.solve.symbolic.models.registry import model, over
from branchlight.solve.symbolic.terms import Term, all_of, choose, integer
from branchlight.solve.symbolic.trace import NotModelled, Trace
from branchlight.solve.symbolic.values import NULL, Array, Datum, Ref, default

ARRAYS = "java.util.Arrays"
OUT_OF_RANGE = "ArrayIndexOutOfBoundsException"
_ELEMENTS = "boolean byte char short int long float double Object"
_LONGEST_CHOICE = 300


def as_array(run: Trace, value: Datum) -> Array:
    if not isinstance(array := run.present(value), Array):
        raise NotModelled
    return array


def _chooses(array: Array, index: Term) -> bool:
    """Whether the index can stay open, as a choice among the items."""
    return not index.fixed and array.class_[:-2] in SORTS and len(array.items) <= _LONGEST_CHOICE


def load(run: Trace, array: Array, index: Term, exception: str = OUT_OF_RANGE) -> Datum:
    run.require((index >= 0) & (index < array.length), exception)
    if not _chooses(array, index):
        return array.items[run.pin(index)]
    found = run.primitive(default(array.class_[:-2]))
    for k in reversed(range(len(array.items))):
        found = choose(index.eq(k), run.primitive(array.items[k]), found)
    return found


def store(run: Trace, array: Array, index: Term, value: Datum) -> None:
    run.require((index >= 0) & (index < array.length), OUT_OF_RANGE)
    if _chooses(array, index) and len(array.items) <= 32:
        new = run.primitive(value)
        array.items = [choose(index.eq(k), new, run.primitive(old)) for k, old in enumerate(array.items)]
    else:
        array.items[run.pin(index)] = value


@model("[]", "clone()")
def clone(_run: Trace, array: Array) -> Array:
    return Array(array.class_, array.items.copy(), array.length)


@model("java.lang.System", "arraycopy(Object,int,Object,int,int)")
def array_copy(run: Trace, source: Ref, start: Term, target: Ref, place: Term, count: Term) -> Datum:
    old, new = as_array(run, source), as_array(run, target)
    fits = start.between(0, old.length - count) & place.between(0, new.length - count)
    run.require((count >= 0) & fits, OUT_OF_RANGE)
    first, at, many = run.pin(start), run.pin(place), run.pin(count)
    new.items[at : at + many] = old.items[first : first + many]
    return NULL


@model(ARRAYS, *over("copyOf(#[],int)", _ELEMENTS))
def copy_of(run: Trace, source: Ref, length: Term) -> Array:
    array = as_array(run, source)
    run.require(length >= 0, "NegativeArraySizeException")
    return _padded(run, array, 0, length)


@model(ARRAYS, *over("copyOfRange(#[],int,int)", _ELEMENTS))
def copy_of_range(run: Trace, source: Ref, begin: Term, end: Term) -> Array:
    array = as_array(run, source)
    run.require(begin <= end, "IllegalArgumentException")
    run.require(begin.between(0, array.length), OUT_OF_RANGE)
    return _padded(run, array, run.pin(begin), end - begin)


def _padded(run: Trace, array: Array, first: int, length: Term) -> Array:
    items = array.items[first:] + [default(array.class_[:-2])] * run.size(length)
    return Array(array.class_, items[: length.value], length)


@model(ARRAYS, *over("fill(#[],#)", _ELEMENTS))
def fill(run: Trace, target: Ref, value: Datum) -> Datum:
    array = as_array(run, target)
    array.items = [value] * len(array.items)
    return NULL


@model(ARRAYS, *over("equals(#[],#[])", _ELEMENTS))
def equals(run: Trace, first: Ref, second: Ref) -> Term:
    if run.decide(first.null | second.null, "null"):
        return first.null & second.null
    a, b = as_array(run, first), as_array(run, second)
    if not run.decide(a.length.eq(b.length), "length"):
        return a.length.eq(b.length)
    return all_of([objects.equal(run, a.items[k], b.items[k]) for k in run.count(a.length)])


@model(ARRAYS, *over("sort(#[])", "byte char short int long"))
def sort(run: Trace, target: Ref) -> Datum:
    array = as_array(run, target)
    items = sorted((run.primitive(array.items[k]) for k in run.count(array.length)), key=lambda t: t.value)
    run.decide(all_of(items[k] <= items[k + 1] for k in range(len(items) - 1)), "order")
    array.items, array.length = list(items), integer(len(items))
    return NULL
