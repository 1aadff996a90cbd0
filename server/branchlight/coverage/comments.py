"""Tells comments from code, and from strings that look like comments."""

import re
from collections.abc import Iterator

_LITERAL = r'"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\r\n])*"|\'(?:\\.|[^\'\\\r\n])*\''
_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_LITERAL_OR_COMMENT = re.compile(f"{_LITERAL}|({_COMMENT})", re.DOTALL)
_LITERAL_OR_GAP = re.compile(rf"({_LITERAL})|(?:\s|{_COMMENT})+", re.DOTALL)


def comments_in(code: str) -> Iterator[re.Match[str]]:
    return (token for token in _LITERAL_OR_COMMENT.finditer(code) if token[1])


def next_code(code: str, offset: int) -> int:
    """The first offset from here on that is neither space nor comment."""
    gap = _LITERAL_OR_GAP.match(code, offset)
    return gap.end() if gap and not gap[1] else offset


def bare(code: str) -> str:
    """Without comments, indentation and empty lines. What shared a line still does."""
    if "\\u" in code:  # an escape can end a comment
        return code
    return _LITERAL_OR_GAP.sub(
        lambda token: token[1] or ("\n" if re.search("[\r\n]", token[0]) else " "), code
    )
