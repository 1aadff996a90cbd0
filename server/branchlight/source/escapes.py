"""The escape sequences of Java's string and character literals."""

import re

_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|([0-3]?[0-7]{1,2})|(.))", re.DOTALL)
_CHARACTERS = dict(zip("ntrbfs\\'\"", "\n\t\r\b\f \\'\"", strict=True))


def literal_text(body: str, *, strict: bool = False) -> str:
    """Of what is between the quotes. An unknown escape loses its backslash, or if `strict` is an error."""

    def character(escape: re.Match[str]) -> str:
        if not escape[3]:
            return chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))
        if strict and escape[3] not in _CHARACTERS:
            raise ValueError(f"{escape[0]} is not an escape sequence")
        return _CHARACTERS.get(escape[3], escape[3])

    return _ESCAPE.sub(character, body)
