"""Values as a client would send them: as a parameter's text, as a form's fields or as JSON."""

from branchlight.candidate.nodes import Constant, Literal
from branchlight.candidate.types import JType
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.outcome import Seen, SeenItems, SeenNull, SeenObject
from branchlight.source.identifiers import camel
from branchlight.write.expect.expectation import is_default

_PROPERTY = "com.fasterxml.jackson.annotation.JsonProperty"
_IGNORED = "com.fasterxml.jackson.annotation.JsonIgnore"


class NotSendable(Exception):
    """No request carries this value."""


def text_of(seen: Seen) -> str:
    match seen:
        case Literal(value=bool(truth)):
            return str(truth).lower()
        case Literal(type_, int(unit)) if type_.primitive == "char":
            return chr(unit)
        case Literal():
            return str(seen.value)
        case Constant() if seen.type.name.startswith("java.math.Big"):
            return {"ZERO": "0", "ONE": "1", "TWO": "2", "TEN": "10"}[seen.field.name]
        case Constant() if seen.field.owner == seen.type.name:
            return seen.field.name
        case SeenObject() if seen.type.name.startswith(("java.math.", "java.time.", "java.util.UUID")):
            for getter, text in seen.readings:
                if getter.name == "toString":
                    return text_of(text)
    raise NotSendable


def texts_of(seen: Seen) -> list[str]:
    """For a parameter that may be left out or repeated."""
    if isinstance(seen, SeenNull):
        return []
    if isinstance(seen, SeenItems) and seen.kind != "map" and seen.items is not None:
        return [text_of(item) for item in seen.items]
    return [text_of(seen)]


def form_of(seen: Seen, catalog: Catalog) -> list[tuple[str, str]]:
    if not isinstance(seen, SeenObject):
        raise NotSendable
    return [(name, text) for name, value in _properties(seen, catalog).items() for text in texts_of(value)]


def json_of(seen: Seen, catalog: Catalog) -> object:
    match seen:
        case SeenNull():
            return None
        case Literal() if seen.type.primitive != "char":
            return seen.value
        case SeenItems(kind="map", items=tuple(items)):
            return {
                text_of(key): json_of(each, catalog)
                for key, each in zip(items[::2], items[1::2], strict=True)
            }
        case SeenItems(items=tuple(items)):
            values = [json_of(item, catalog) for item in items]
            return next(iter(values), None) if seen.kind == "optional" else values
        case SeenObject() if not seen.type.name.startswith("java."):
            names = _json_names(seen.type, catalog)
            return {
                key: json_of(value, catalog)
                for name, value in _properties(seen, catalog).items()
                if (key := names.get(name, name))
            }
    return text_of(seen)


def _properties(seen: SeenObject, catalog: Catalog) -> dict[str, Seen]:
    """Those that hold something and have a field, which leaves out what a getter works out."""
    infos = filter(None, map(catalog.describe, catalog.ancestry(seen.type)))
    fields = [each for info in infos for each in info.members if each.kind == "field" and not each.static]
    values = {getter.name: value for getter, value in seen.readings}
    found = {}
    for field in fields:
        getters = (camel(["get", field.name]), camel(["is", field.name]), field.name)
        value = next((values[name] for name in getters if name in values), SeenNull())
        if not is_default(value) or (isinstance(value, Literal) and not field.type.is_primitive):
            found[field.name] = value
    return found


def _json_names(type_: JType, catalog: Catalog) -> dict[str, str]:
    """The fields that Jackson is told to name otherwise. One that it ignores has an empty name."""
    infos = filter(None, map(catalog.describe, catalog.ancestry(type_)))
    return {
        member.name: name
        for info in infos
        for member in info.members
        for name in (
            [""] if _IGNORED in member.annotations else member.annotations.get(_PROPERTY, {}).get("value", ())
        )
    }
