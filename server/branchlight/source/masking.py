"""Reduces Java to the ASCII skeleton that the parser reads.

The skeleton has one byte for each character of the text, so offsets carry over. Comments are blank, every
string or character literal is `"___"`, and Unicode escapes are resolved, which tree-sitter cannot do.
"""

import re
from functools import lru_cache

_LITERAL = r'''"""[ \t\f]*[\r\n](?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\\r\n]++|\\[^\r\n])*+"'''
_CHARACTER = r"'(?:[^'\\\r\n]++|\\[^\r\n])*+'"
_COMMENT = r"//[^\r\n]*+|/\*.*?\*/"
# What was never closed ends with its line, so that it cannot swallow the file.
_OPAQUE = re.compile(
    rf"""(?=[/"'])(?:({_COMMENT})|({_LITERAL}|{_CHARACTER})|(?:/\*|["'])[^\r\n]*+)""", re.DOTALL
)
_SPACING = re.compile(rf"({_LITERAL}|{_CHARACTER})|(?:{_COMMENT}|\s)+", re.DOTALL | re.ASCII)
_COMMENTS = re.compile(_COMMENT, re.DOTALL)
_FOREIGN = re.compile(r"[^\t\n\f\r -~]")
_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")

_OPEN, _CLOSE, _PAD = "\x01", "\x02", "\x03"
_PADDED = re.compile(rf"[\w$][\w${_PAD}]*|[-+*/%&|^!<>=:][-+*/%&|^!<>=:{_PAD}]*")
_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """abstract assert boolean break byte case catch char class continue default do double else enum
        extends final finally float for if implements import instanceof int interface long native new package
        private protected public record return short static super switch synchronized throw throws transient
        try void volatile when while yield""",
    )
)


def skeleton(content: str) -> bytes:
    if "\\u" in content and any(found[1] for found in _ESCAPE.finditer(content)):
        return _skeleton_with_escapes(content).encode("ascii")
    return _mask(content, '"', '"').encode("ascii")


def unescaped(content: str) -> str:
    """With its Unicode escapes resolved. Two that spell one character give that character."""
    if "\\u" not in content:
        return content
    return _as_units(content).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def one_line(code: str) -> str:
    """Without comments, and with single spaces between its tokens."""

    def spaced(found: re.Match[str]) -> str:
        literal = found[1]
        if not literal:
            return " "
        return " ".join(literal.split()) if literal.startswith('"""') else literal

    return _SPACING.sub(spaced, code).strip()


@lru_cache(maxsize=2048)
def javadoc(gap: str) -> str | None:
    """The text of the last documentation comment in the blank stretch before a declaration."""
    comments = [
        comment for comment in _COMMENTS.findall(gap) if comment.startswith("/**") and len(comment) > 4
    ]
    if not comments:
        return None
    lines = re.split(r"\r\n|\r|\n", comments[-1][3:-2])
    return "\n".join(re.sub(r"^\s*\*+ ?", "", line).rstrip() for line in lines).strip()


def _as_units(content: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[0], content)


def _mask(content: str, opening: str, closing: str) -> str:
    def cover(found: re.Match[str]) -> str:
        length = found.end() - found.start()
        if found.lastindex == 1:
            return " " * length
        return opening + "_" * (length - 2) + closing if found.lastindex else "#" * length

    def plain(found: re.Match[str]) -> str:
        if found[0] in (opening, closing):
            return found[0]
        return " " if found[0] in "\ufeff\x1a" else "$"  # a lone underscore would not be a name

    return _FOREIGN.sub(plain, _OPAQUE.sub(cover, content))


def _skeleton_with_escapes(content: str) -> str:
    """Masks the resolved text, then stretches each token back over the room that its escapes took."""
    masked = _mask(_as_units(content), _OPEN, _CLOSE)
    pieces = []
    done = saved = 0
    for found in _ESCAPE.finditer(content):
        if found[1]:
            place = found.start() - saved
            character, room = masked[place], len(found[0])
            if character in f")]}};{_CLOSE} \r\n":
                stretched = character.rjust(room)
            else:
                stretched = character.ljust(room, "_" if character in f"_{_OPEN}" else _PAD)
            pieces += [masked[done:place], stretched]
            done = place + 1
            saved += room - 1
    code = "".join([*pieces, masked[done:]]).replace(_OPEN, '"').replace(_CLOSE, '"')
    return _PADDED.sub(_whole_token, code).replace(_PAD, " ") if _PAD in code else code


def _whole_token(found: re.Match[str]) -> str:
    token = found[0]
    bare = token.replace(_PAD, "")
    if bare == token:
        return token
    is_name = (bare[0].isalnum() or bare[0] in "_$") and bare not in _KEYWORDS
    return bare.ljust(len(token), "_" if is_name else " ") if not bare[0].isdigit() else "1" * len(token)
