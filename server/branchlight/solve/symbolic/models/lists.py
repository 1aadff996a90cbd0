"""Lists, sets and deques. A set keeps the order of insertion, whatever its class."""

from branchlight.solve.symbolic.models import arrays, objects
from branchlight.solve.symbolic.models.arrays import as_array
from branchlight.solve.symbolic.models.registry import model
from branchlight.solve.symbolic.terms import FALSE, TRUE, Term, any_of, integer, truth
from branchlight.solve.symbolic.trace import NotModelled, Trace
from branchlight.solve.symbolic.values import NULL, Array, Datum, Holder, Ref

OWNER = "java.util.Collection"
"""Stands for whichever class the collection has."""
LIST = "java.util.ArrayList"
SET = "java.util.LinkedHashSet"
ITERATOR = "java.util.Iterator"
_OUT_OF_RANGE = "IndexOutOfBoundsException"


def collect(run: Trace, class_: str, items: list[Datum], *, frozen: bool = False) -> Array:
    collection = Array(class_, [])
    for item in items:
        add(run, collection, item)
    collection.frozen = frozen
    return collection


def contents(run: Trace, source: Datum) -> list[Datum]:
    collection = as_array(run, source)
    return [collection.items[k] for k in run.count(collection.length)]


def position(run: Trace, collection: Array, sought: Datum) -> int:
    """Or -1."""
    for k, item in enumerate(collection.items):
        if run.decide((collection.length > k) & objects.equal(run, sought, item), "equal"):
            return k
    run.decide(collection.length > len(collection.items), "more")
    return -1


def check_writable(run: Trace, collection: Array) -> None:
    if collection.frozen:
        run.throw("UnsupportedOperationException")


def _constructors(class_: str) -> None:
    model(class_, "<init>()")(lambda _run: Array(class_, []))
    model(class_, "<init>(Collection)")(lambda run, source: collect(run, class_, contents(run, source)))
    if class_ != "java.util.LinkedList":
        model(class_, "<init>(int)")(lambda run, capacity: _with_capacity(run, class_, capacity))


def _with_capacity(run: Trace, class_: str, capacity: Term) -> Array:
    if class_ != "java.util.ArrayDeque":
        run.require(capacity >= 0, "IllegalArgumentException")
    run.size(capacity)
    return Array(class_, [])


for _class in (LIST, SET, "java.util.LinkedList", "java.util.ArrayDeque", "java.util.HashSet"):
    _constructors(_class)


def _factories(owner: str, class_: str) -> None:
    def of(run: Trace, *items: Datum) -> Array:
        collection = collect(run, class_, [run.present(item) for item in items], frozen=True)
        if len(collection.items) < len(items):
            run.throw("IllegalArgumentException")
        return collection

    model(owner, *(f"of({','.join(['Object'] * count)})" for count in range(11)))(of)
    model(owner, "of(Object[])")(lambda run, array: of(run, *contents(run, array)))
    model(owner, "copyOf(Collection)")(lambda run, old: collect(run, class_, contents(run, old), frozen=True))
    kind = owner.rpartition(".")[2]
    model("java.util.Collections", f"empty{kind}()")(of)
    model("java.util.Collections", f"unmodifiable{kind}({kind})")(
        lambda run, old: collect(run, class_, contents(run, old), frozen=True)
    )


_factories("java.util.List", LIST)
_factories("java.util.Set", SET)
model("java.util.Arrays", "asList(Object[])")(lambda run, array: collect(run, LIST, contents(run, array)))
model("java.util.Collections", "singletonList(Object)")(lambda run, x: collect(run, LIST, [x], frozen=True))
model(OWNER, "size()")(lambda _run, collection: collection.length)
model(OWNER, "isEmpty()")(lambda _run, collection: collection.length.eq(0))
model(OWNER, "get(int)")(lambda run, collection, index: arrays.load(run, collection, index, _OUT_OF_RANGE))
model(OWNER, "indexOf(Object)")(lambda run, collection, item: integer(position(run, collection, item)))
model(OWNER, "iterator()")(lambda _run, collection: Holder(ITERATOR, collection, integer(0)))
model(ITERATOR, "hasNext()")(lambda _run, cursor: cursor.contents[1] < cursor.contents[0].length)


@model(ITERATOR, "next()")
def next_item(run: Trace, cursor: Holder) -> Datum:
    collection, index = as_array(run, cursor.contents[0]), run.primitive(cursor.contents[1])
    item = arrays.load(run, collection, index, "java.util.NoSuchElementException")
    cursor.contents[1] = index + 1
    return item


@model(OWNER, "contains(Object)")
def contains(run: Trace, collection: Array, sought: Datum) -> Term:
    if collection.length.fixed:
        return any_of([objects.equal(run, sought, item) for item in collection.items])
    return truth(position(run, collection, sought) >= 0)


@model(OWNER, "add(Object)", "offer(Object)", "addLast(Object)")
def add(run: Trace, collection: Array, item: Datum) -> Term:
    check_writable(run, collection)
    if collection.class_.endswith("Set") and position(run, collection, item) >= 0:
        return FALSE
    collection.items.append(item)
    collection.length = collection.length + 1
    return TRUE


@model(OWNER, "addAll(Collection)")
def add_all(run: Trace, collection: Array, source: Ref) -> Term:
    return any_of([add(run, collection, item) for item in contents(run, source)])


@model(OWNER, "add(int,Object)")
def insert(run: Trace, collection: Array, index: Term, item: Datum) -> Datum:
    check_writable(run, collection)
    run.require(index.between(0, collection.length), _OUT_OF_RANGE)
    collection.items.insert(run.pin(index), item)
    collection.length = collection.length + 1
    return NULL


@model(OWNER, "set(int,Object)")
def replace(run: Trace, collection: Array, index: Term, item: Datum) -> Datum:
    check_writable(run, collection)
    old = arrays.load(run, collection, index, _OUT_OF_RANGE)
    collection.items[index.value] = item
    return old


@model(OWNER, "remove(int)")
def remove_at(run: Trace, collection: Array, index: Term, exception: str = _OUT_OF_RANGE) -> Datum:
    check_writable(run, collection)
    arrays.load(run, collection, index, exception)
    collection.length = collection.length - 1
    return collection.items.pop(index.value)


@model(OWNER, "remove(Object)")
def remove(run: Trace, collection: Array, item: Datum) -> Term:
    if (index := position(run, collection, item)) >= 0:
        remove_at(run, collection, integer(index))
    return truth(index >= 0)


@model(OWNER, "clear()")
def clear(run: Trace, collection: Array) -> Datum:
    check_writable(run, collection)
    collection.items, collection.length = [], integer(0)
    return NULL


model(OWNER, "push(Object)", "addFirst(Object)")(
    lambda run, deque, item: insert(run, deque, integer(0), item)
)


@model(OWNER, "pop()", "removeFirst()")
def pop(run: Trace, deque: Array) -> Datum:
    return remove_at(run, deque, integer(0), "java.util.NoSuchElementException")


model(OWNER, "poll()")(lambda run, deque: pop(run, deque) if run.decide(deque.length > 0) else NULL)
model(OWNER, "peek()")(lambda run, deque: deque.items[0] if run.decide(deque.length > 0) else NULL)


@model(OWNER, "forEach(Consumer)")
def for_each(run: Trace, collection: Array, action: Ref) -> Datum:
    for item in contents(run, collection):
        if run.send(run.present(action), "accept", ("java.lang.Object",), item) is None:
            raise NotModelled
    return NULL
