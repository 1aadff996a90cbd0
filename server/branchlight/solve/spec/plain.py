"""Between the values that sentences speak of, and those of candidates and observations."""

import re

from branchlight.candidate.arithmetic import RANGES
from branchlight.candidate.nodes import Call, Constant, Items, Literal, Null, Same, Value
from branchlight.candidate.types import BOXES, OBJECT, STRING, JType, upper_bound
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.outcome import Seen, SeenItems, SeenNull, SeenObject, SeenSame, SeenText
from branchlight.solve.spec.terms import Char, Maybe, Named, Opaque, Plain, Undecided
from branchlight.solve.values.literals import number

_WIDE = (OBJECT.name, "java.lang.Comparable", "java.io.Serializable")
_LIST, _SET, _OPTIONAL = "java.util.List", "java.util.Set", "java.util.Optional"
_SEQUENCES = (_LIST, _SET, "java.util.Collection", "java.lang.Iterable")
_BIG = ("java.math.BigDecimal", "java.math.BigInteger")
_BIG_CONSTANTS = {"ZERO": 0, "ONE": 1, "TWO": 2, "TEN": 10}
_SHORT_NUMBER = re.compile(r"-?(?:[0-9]+|[0-9]{1,9}\.[0-9]{1,6})")


def arguments_of(call: Call) -> dict[int, Plain]:
    """Less those that could be anything, such as what another call returns."""
    bindings: dict[int, Plain] = {}
    for at, value in enumerate(call.arguments):
        if (amount := _big_number(value)) is not None:
            bindings[at] = amount
            continue
        try:
            bindings[at] = (
                bindings.get(value.index, Opaque()) if isinstance(value, Same) else plain_value(value)
            )
        except Undecided:
            continue
    return bindings


def _big_number(value: Value) -> int | float | None:
    """Of a BigDecimal or BigInteger that is written out, with few enough digits for a float to hold."""
    if isinstance(value, Constant) and value.field.owner in _BIG:
        return _BIG_CONSTANTS.get(value.field.name)
    if isinstance(value, Call) and value.member.owner in _BIG and not value.receiver:
        match value.arguments:
            case [Literal(value=held)] if _SHORT_NUMBER.fullmatch(text := str(held)):
                return float(text) if "." in text else int(text)
    return None


def plain_value(value: Value) -> Plain:
    match value:
        case Literal():
            return Char(value.value) if value.type.primitive == "char" else value.value
        case Null():
            return None
        case Constant() if value.field.constant is not None:
            return plain_value(Literal(value.type, value.field.constant))
        case Constant() if value.field.type.name == value.field.owner and not value.type.primitive:
            return Named(value.field.name)
        case Items() if value.type.name.endswith("Map") and not value.type.dimensions:
            return Opaque(len(set(value.items[::2])))
        case Items():
            items = tuple(map(plain_value, value.items))
            if value.type.dimensions or not value.type.name.endswith("Set"):
                return items
            return Opaque() if Opaque() in items else frozenset(items)
        case Call() if value.member.kind == "method" and not value.member.owner.startswith("java."):
            raise Undecided  # it may give null
    return Opaque()


def plain_seen(seen: Seen, bindings: dict[int, Plain]) -> Plain:
    """Raises `Undecided` for what differs from run to run."""
    match seen:
        case Literal() | Constant():
            return plain_value(seen)
        case SeenNull():
            return None
        case SeenText():
            return Opaque(seen.length)
        case SeenItems() if seen.items is None or seen.kind in ("map", "collection"):
            return Opaque(seen.size)
        case SeenItems(items=tuple(items)):
            plain = tuple(plain_seen(item, bindings) for item in items)
            return (
                Maybe(plain) if seen.kind == "optional" else frozenset(plain) if seen.kind == "set" else plain
            )
        case SeenSame():
            return bindings.get(seen.index, Opaque())
        case SeenObject():
            return Opaque()
    raise Undecided


def fits(value: Plain, type_: JType) -> bool:
    """Whether the value can be written for that type. Any class may be an enum."""
    type_ = upper_bound(type_)
    if value is None:
        return not type_.is_primitive and type_.name != "void"
    if isinstance(value, tuple | frozenset):
        sequence = type_.dimensions or type_.name in _SEQUENCES
        return bool(sequence) and all(fits(item, item_type(type_)) for item in value)
    if isinstance(value, Maybe):
        return type_.erased_name == _OPTIONAL and all(fits(item, item_type(type_)) for item in value.items)
    if isinstance(value, Named):
        return not (
            type_.dimensions
            or type_.primitive
            or type_.variable
            or type_.name in ("void", STRING.name, *_WIDE)
        )
    return _literal_type(value, type_) is not None


def item_type(container: JType) -> JType:
    if container.dimensions:
        return container.element
    return upper_bound(container.arguments[0]) if container.arguments else OBJECT


def _literal_type(value: Plain, type_: JType) -> JType | None:
    if type_.dimensions or not isinstance(value, str | int | float):
        return None
    wide = type_.variable or type_.name in _WIDE
    if isinstance(value, str):
        return STRING if wide or type_.name in (STRING.name, "java.lang.CharSequence") else None
    own = {bool: "boolean", Char: "char", float: "double"}.get(type(value)) or (
        "int" if _in_range(value, "int") else "long"
    )
    kind = type_.primitive
    if wide or (type_.name == "java.lang.Number" and own not in ("boolean", "char")):
        return JType(BOXES[own])
    if (own in ("boolean", "char") and kind != "int") or kind in ("boolean", "char"):
        return type_ if kind == own else None
    if kind in RANGES:
        return type_ if own not in ("double", "boolean") and _in_range(value, kind) else None
    return type_ if kind else None


def _in_range(number: float, kind: str) -> bool:
    return RANGES[kind][0] <= number <= RANGES[kind][1]


def value_for(value: Plain, type_: JType, catalog: Catalog) -> Value | None:
    """As an argument or an expected value of that type."""
    type_ = upper_bound(type_)
    if not fits(value, type_):
        return None
    if value is None:
        return Null(type_)
    if isinstance(value, tuple | frozenset):
        ordered = value if isinstance(value, tuple) else sorted(value, key=repr)
        items = [made for item in ordered if (made := value_for(item, item_type(type_), catalog))]
        kind = (
            type_ if type_.dimensions else JType(_SET if type_.name == _SET else _LIST, (item_type(type_),))
        )
        frozen = not type_.dimensions and None not in value and (kind.name == _LIST or len(items) < 2)
        return Items(kind, tuple(items), frozen) if len(items) == len(value) else None
    if isinstance(value, Named):
        fields = (
            member
            for member in catalog.members(JType(type_.name))
            if member.kind == "field" and member.static
        )
        return next(
            (
                Constant(field.type, field)
                for field in fields
                if field.name == value.name and field.type.name == type_.name
            ),
            None,
        )
    own = _literal_type(value, type_)
    if not own or not isinstance(value, str | int | float):
        return None
    return Literal(own, value) if isinstance(value, str) else number(own, value)
