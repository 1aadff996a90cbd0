"""A documentation comment as plain text, cut into its tags and sentences."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

INHERIT = "{@inheritDoc}"
BREAK = "\u2029"
"""Stands where a paragraph, an item, a table's row or a preformatted line ends."""
QUOTED = r""""(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.){1,20}'(?!\w)"""

_MARGIN = re.compile(r"^[ \t]*(?:///|\*+(?!/)) ?", re.MULTILINE)
_BLOCK_TAG = re.compile(r"^[ \t]*@([a-z][A-Za-z]+)\b[ \t]*", re.MULTILINE)
_INLINE_TAG = re.compile(r"\{@(\w+)[ \t]?")
_PREFORMATTED = re.compile(r"<pre\b.*?</pre>|```.*?```|\{@snippet\b.*?\n\s*\}", re.DOTALL | re.IGNORECASE)
_NEXT_CELL = re.compile(r"</t[dh]>\s*<t[dh]\b[^>]*>", re.IGNORECASE)
_BREAKING = re.compile(
    r"</?(?:p|pre|br|li|[uod]l|d[td]|tr|table|caption|h\d|blockquote)\b[^<>]*>", re.IGNORECASE
)
_STYLING = re.compile(
    r"</?(?:code|tt|b|i|u|em|strong|var|span|t[dh]|thead|tbody)>|<a\s[^<>]*>|</a>|`", re.IGNORECASE
)
_PARAGRAPH = re.compile(r"\n(?=[ \t]*(?:\n|[-*] ))")
_SENTENCE_END = re.compile(rf"{QUOTED}|\b(?:e\.g|i\.e|etc|vs)\.|({BREAK}|(?<!\.)[.!?](?=\s|$))")
_TAGS = {"param": "param", "return": "return", "throws": "throws", "exception": "throws"}


@dataclass(frozen=True, slots=True)
class Passage:
    tag: str
    """"param", "return", "throws", or "" for the description."""
    name: str
    """The parameter, or the exception as it is written."""
    text: str
    """Without markup. It keeps the comment's line ends."""
    line: int

    def sentences(self) -> Iterator[tuple[str, int]]:
        """Each on one line and without its full stop, with the line on which it starts."""
        start = 0
        ends = [found.span() for found in _SENTENCE_END.finditer(self.text) if found[1]]
        for end, after in [*ends, (len(self.text), len(self.text))]:
            piece = self.text[start:end]
            if sentence := one_line(piece):
                yield sentence, self.line_at(end - len(piece.lstrip()))
            start = after

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


def one_line(text: str) -> str:
    """White space within quotes is kept."""
    return re.sub(rf"({QUOTED})|\s+", lambda found: found[1] or " ", text).strip()


def passages(comment: str, line: int) -> list[Passage]:
    """`comment` has its delimiters, and starts on `line`. Tags that promise nothing are left out."""
    body = comment.replace("\r\n", "\n").replace("\r", "\n")
    body = _MARGIN.sub("", body[3:-2] if body.startswith("/**") else body)
    body = _PREFORMATTED.sub(lambda found: found[0].replace("\n", BREAK + "\n"), body)
    tags = list(_BLOCK_TAG.finditer(body))
    ends = [*(tag.start() for tag in tags), len(body)]
    found = [Passage("", "", _plain(body[: ends[0]]), line)]
    for tag, end in zip(tags, ends[1:], strict=True):
        if not (kind := _TAGS.get(tag[1])):
            continue
        text, name = body[tag.end() : end], ""
        if kind != "return" and (named := re.match(r"\s*(\S+)", text)):
            name, text = named[1].rstrip(",:"), text[named.end() :]
        found.append(Passage(kind, name, _plain(text), line + body.count("\n", 0, tag.end())))
    return found


def _plain(text: str) -> str:
    pieces = []
    done = 0
    while tag := _INLINE_TAG.search(text, done):
        end = closing(text, tag.start()) or len(text)
        pieces += [_without_html(text[done : tag.start()]), _inline(tag[1], text[tag.end() : end - 1])]
        done = end
    return _PARAGRAPH.sub(BREAK + "\n", "".join([*pieces, _without_html(text[done:])]))


def _without_html(text: str) -> str:
    text = _NEXT_CELL.sub(lambda found: " \u2192 " + "\n" * found[0].count("\n"), text)
    text = _STYLING.sub("", _BREAKING.sub(BREAK, text)).replace("<sup>", "^").replace("</sup>", "")
    # Without its semicolon `&not` would be taken for an entity.
    return re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), text).replace("\xa0", " ")


def _inline(tag: str, content: str) -> str:
    if tag == "inheritDoc":
        return INHERIT
    if tag == "return":
        return f"Returns {_plain(content)}."
    if tag in ("link", "linkplain", "value") and (
        link := re.match(r"\s*([^\s(]*(?:\(.*?\))?)(.*)", content, re.DOTALL)
    ):
        return _plain(link[2].lstrip(" ")) or link[1].lstrip("#").replace("#", ".")
    return content


def closing(text: str, start: int) -> int | None:
    """Just past the bracket that closes the one at `start`. Brackets in quotes do not count."""
    depth = 0
    opening = text[start]
    pair = re.escape(opening + {"(": ")", "[": "]", "{": "}"}[opening])
    for found in re.compile(rf"{QUOTED}|([{pair}])").finditer(text, start):
        depth += bool(found[1]) and (1 if found[1] == opening else -1)
        if not depth:
            return found.end()
    return None
