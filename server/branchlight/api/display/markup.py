"""Text for a reader of Markdown, or for one of plain text: hovers, and a pull request's comment."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_HARMLESS = frozenset(",;'\"?%/=")
_LITERAL = r'"(?:[^"\\]|\\.)*+"' r"|'(?:[^'\\]|\\.)'"
_QUOTED = re.compile(rf"{_LITERAL}|(?<![\w`])`((?:{_LITERAL}|[^`])++)`(?![\w`])")


def split_quotes(text: str) -> list[str]:
    """Words, and between them the code that they quote. A backtick in a literal or a word is the user's."""
    pieces, start = [], 0
    for found in _QUOTED.finditer(text):
        if found[1]:
            pieces += [text[start : found.start()], found[1]]
            start = found.end()
    return [*pieces, text[start:]]


class PlainText:
    kind = "plaintext"

    def prose(self, text: str) -> str:
        """Words that may quote the user's code in backticks."""
        return text

    def code(self, source: str) -> str:
        return f"`{source}`"

    def value(self, source: str) -> str:
        """Code that stands alone, so that it needs no quotes."""
        return source

    def strong(self, marked_up: str) -> str:
        return marked_up

    def join(self, blocks: list[str]) -> str:
        return "\n\n".join(blocks)


class Markdown(PlainText):
    """The user's text can become neither markup, nor HTML, nor a link."""

    kind = "markdown"

    def prose(self, text: str) -> str:
        pieces = split_quotes(_one_line(text))
        return "".join(
            self.code(piece) if index % 2 else _escaped(piece) for index, piece in enumerate(pieces)
        )

    def code(self, source: str) -> str:
        source = _one_line(source)
        fence = "`" * (max(map(len, re.findall("`+", source)), default=0) + 1)
        padding = " " if "`" in source else ""
        return f"{fence}{padding}{source}{padding}{fence}"

    def value(self, source: str) -> str:
        return self.code(source)

    def strong(self, marked_up: str) -> str:
        return f"**{marked_up}**"

    def join(self, blocks: list[str]) -> str:
        return "\n\n---\n\n".join(blocks)


def _one_line(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text)


def _escaped(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        # Some editors show the backslashes, so there is none where nothing can start.
        mark, following = found[0], text[found.end() : found.end() + 1]
        harmless = mark in _HARMLESS or mark in "()-+" or (mark in ".:" and following in ("", " "))
        return mark if harmless else f"\\{mark}"

    return _PUNCTUATION.sub(escape, text)
