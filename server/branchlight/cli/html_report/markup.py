"""Builds HTML in such a way that a plain string can only ever be text."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass

from branchlight.api.display.markup import split_quotes

_UNSEEN = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""Control characters, and those that reorder the text around them."""
_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Html:
    markup: str


Content = str | Html | Iterable["Content"] | None


def tag(name: str, /, *content: Content, **attributes: object) -> Html:
    """`class_` gives `class`, and `data_line` gives `data-line`. An attribute that is None is left out."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escaped(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{listed}>" + ("" if name in ("meta", "input") else f"{_markup(content)}</{name}>"))


def prose(text: str) -> list[Content]:
    """The engine's words, with what they quote in backticks set as code."""
    return [tag("code", part) if place % 2 else part for place, part in enumerate(split_quotes(text))]


def _markup(content: Content) -> str:
    if isinstance(content, Html):
        return content.markup
    return _escaped(content) if isinstance(content, str) else "".join(map(_markup, content or ()))


def _escaped(text: str) -> str:
    visible = _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04x}", _UNDECODED.sub("\ufffd", text))
    return html.escape(visible, quote=False).replace('"', "&quot;")
