"""Maps, which keep the order of insertion whatever their class. A view is a copy."""

from branchlight.solve.symbolic.models import lists
from branchlight.solve.symbolic.models.registry import model
from branchlight.solve.symbolic.terms import integer
from branchlight.solve.symbolic.trace import NotModelled, Trace
from branchlight.solve.symbolic.values import NULL, Array, Datum, Holder, NullRef, Ref, Table

OWNER = "java.util.Map"
MAP = "java.util.LinkedHashMap"
ENTRY = "java.util.Map$Entry"


def collect(run: Trace, class_: str, items: list[Datum], *, frozen: bool = False) -> Table:
    """Of key, value, key, value."""
    table = Table(class_)
    for key, value in zip(items[::2], items[1::2], strict=True):
        put(run, table, key, value)
    table.keys.frozen = frozen
    return table


def _copy(run: Trace, class_: str, source: Ref, *, frozen: bool = False) -> Table:
    if not isinstance(table := run.present(source), Table):
        raise NotModelled
    items = [
        item for pair in zip(lists.contents(run, table.keys), table.values, strict=True) for item in pair
    ]
    return collect(run, class_, items, frozen=frozen)


def _constructors(class_: str) -> None:
    model(class_, "<init>()", "<init>(int)")(lambda _run, *_capacity: Table(class_))
    model(class_, "<init>(Map)")(lambda run, source: _copy(run, class_, source))


for _class in (MAP, "java.util.HashMap", "java.util.concurrent.ConcurrentHashMap"):
    _constructors(_class)


@model(OWNER, *(f"of({','.join(['Object'] * 2 * count)})" for count in range(11)))
@model("java.util.Collections", "emptyMap()")
def of(run: Trace, *items: Datum) -> Table:
    table = collect(run, MAP, [run.present(item) for item in items], frozen=True)
    if 2 * len(table.values) < len(items):
        run.throw("IllegalArgumentException")
    return table


@model(OWNER, "copyOf(Map)")
@model("java.util.Collections", "unmodifiableMap(Map)")
def frozen_copy(run: Trace, source: Ref) -> Table:
    return _copy(run, MAP, source, frozen=True)


model(OWNER, "size()")(lambda _run, table: table.keys.length)
model(OWNER, "isEmpty()")(lambda _run, table: table.keys.length.eq(0))
model(OWNER, "containsKey(Object)")(lambda run, table, key: lists.contains(run, table.keys, key))
model(OWNER, "keySet()")(lambda _run, table: Array(lists.SET, table.keys.items.copy(), table.keys.length))
model(OWNER, "values()")(lambda _run, table: Array(lists.LIST, table.values.copy(), table.keys.length))
model(ENTRY, "getKey()")(lambda _run, entry: entry.contents[0])
model(ENTRY, "getValue()")(lambda _run, entry: entry.contents[1])


@model(OWNER, "entrySet()")
def entries(_run: Trace, table: Table) -> Array:
    pairs = zip(table.keys.items, table.values, strict=True)
    return Array(lists.SET, [Holder(ENTRY, *pair) for pair in pairs], table.keys.length)


@model(OWNER, "get(Object)", "getOrDefault(Object,Object)")
def get(run: Trace, table: Table, key: Datum, otherwise: Datum = NULL) -> Datum:
    index = lists.position(run, table.keys, key)
    return table.values[index] if index >= 0 else otherwise


@model(OWNER, "put(Object,Object)")
def put(run: Trace, table: Table, key: Datum, value: Datum) -> Datum:
    lists.check_writable(run, table.keys)
    if (index := lists.position(run, table.keys, key)) < 0:
        lists.insert(run, table.keys, integer(len(table.values)), key)
        table.values.append(NULL)
    old, table.values[index] = table.values[index], value
    return old


@model(OWNER, "putIfAbsent(Object,Object)")
def put_if_absent(run: Trace, table: Table, key: Datum, value: Datum) -> Datum:
    old = get(run, table, key)
    return put(run, table, key, value) if isinstance(old, NullRef) else old


@model(OWNER, "remove(Object)")
def remove(run: Trace, table: Table, key: Datum) -> Datum:
    if (index := lists.position(run, table.keys, key)) < 0:
        return NULL
    lists.remove_at(run, table.keys, integer(index))
    return table.values.pop(index)


@model(OWNER, "clear()")
def clear(run: Trace, table: Table) -> Datum:
    lists.clear(run, table.keys)
    table.values = []
    return NULL
