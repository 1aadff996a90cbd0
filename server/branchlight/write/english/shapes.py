"""What a reader would say of a text, where to spell it out would make a poor name."""

import re

from branchlight.write.english.phrases import spell

_WHOLE = {
    r"": "is empty",
    r"\r\n": "is CRLF",
    r"[ \t\r\n\f]+": "is blank",
    r"-[1-9]\d*": "is a negative number",
    r"\+\d+": "has a plus sign",
    r"0\d+": "has a leading zero",
    r"\d{19,}": "is a huge number",
    r"\d{7,}": "is a long number",
    r"0[xX][\da-fA-F]+": "is hexadecimal",
    r"[-+]?\d*\.?\d+[eE][-+]?\d+": "has an exponent",
    r"[-+]?\d+\.\d+": "is a decimal",
    r"\[\s*\]": "is empty brackets",
    r"\{\s*\}": "is empty braces",
    r'""': "is empty quotes",
    r'"[^"]*"': "is quoted",
    r"'[^']*'": "is single quoted",
    r"<\w.*>": "is markup",
    r"\w+://.*": "is a URL",
    r"\w+=[^=]+": "is a key and value",
}
_PARTS = {
    r"\\u": "has a unicode escape",
    r"[\ud800-\udfff]": "has a surrogate",
    r"[^\0-\x7f]": "is not ASCII",
    r"\r\n": "has CRLF",
    r"[\0-\x08\x0b\x0e-\x1f\x7f]": "has a control character",
    r"(?s).{100}": "is long",
}
_PAIRS = {"[]": "bracket", "{}": "brace", "()": "parenthesis", "<>": "angle bracket"}
_PLAIN = re.compile(r"[A-Za-z]{2,16}|0|[1-9]\d{0,5}|-[1-9]\d{0,2}")
_SYMBOL = re.compile(r"[^A-Za-z0-9]")
_FRAMING = '[]{}()<>":, '
"""They give a text its structure, so any other symbol is likelier to be its point."""
_MOST_SYMBOLS = 6


def shapes_of(text: str) -> list[str]:
    """Predicates that are true of it, the most telling first: "is quoted", "ends with comma"."""
    found = [said for pattern, said in _WHOLE.items() if re.fullmatch(pattern, text, re.DOTALL)]
    if text.lower() in ("null", "empty", "blank"):
        found.insert(0, f"is the word {text}")
    elif _PLAIN.fullmatch(text):
        found.insert(0, f"is {text.replace('-', 'minus ')}")
    elif len(text) == 1 and text.isascii() and (text.isprintable() or text.isspace()):
        found.insert(0, f"is {'letter ' * text.isalpha()}{spell(text)}")
    escapes = dict.fromkeys(re.findall(r"\\([^u])", text, re.DOTALL))
    found += (f"has an escaped {spell(each)}" for each in escapes)
    found += (said for pattern, said in _PARTS.items() if re.search(pattern, text))
    if text[1:]:
        found += _unclosed(text) + _symbols(text)
    if len(text) > 1 and text.isalnum() and not (text.isalpha() or text.isdigit()):
        found.append("mixes letters and digits")
    if text.isupper():
        found.append("is upper case")
    return list(dict.fromkeys(found or [f"has {len(text)} characters"]))


def _unclosed(text: str) -> list[str]:
    plain = re.sub(r"\\.", "", text)
    names = ["quote"] * (plain.count('"') % 2)
    names += (name for pair, name in _PAIRS.items() if plain.count(pair[0]) > plain.count(pair[1]))
    return [f"has an unclosed {name}" for name in names]


def _symbols(text: str) -> list[str]:
    """Code reads a text from its start, so what it came to last is the likeliest to matter."""
    found = [each for each in reversed(_SYMBOL.findall(text)) if each.isascii()]
    symbols = sorted(dict.fromkeys(found), key=lambda each: (each in _FRAMING, found.count(each)))
    if len(set(text)) == 1 and symbols:
        return [f"is {spell(text)}"]
    verbs = {text[-1]: "ends with", text[0]: "starts with"}
    return [f"{verbs.get(each, 'contains')} {spell(each)}" for each in symbols[:_MOST_SYMBOLS]]
