"""Java identifiers as words, and back."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z\d_]+|\d+")


def words(text: str) -> list[str]:
    """`parseHTTPDate` and `PARSE_HTTP_DATE` are both parse, http, date."""
    return [word.lower() for word in _WORD.findall(text)]


def camel(parts: Iterable[str]) -> str:
    joined = "".join(part[:1].upper() + part[1:] for part in parts)
    return joined[:1].lower() + joined[1:]
