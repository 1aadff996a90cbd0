"""Text in formats that everyone knows, for code that parses them. Hosts and paths lead nowhere."""

import re

from branchlight.source.identifiers import words

# By a word in a parameter's or a class's name.
_BY_WORD: dict[str, tuple[str, ...]] = {
    "date|time|timestamp|instant|iso": (
        "2024-03-15",
        "2024-03-15T10:30:45",
        "2024-03-15T10:30:45Z",
        "2024-03-15T10:30:45.123+02:00",
        "10:30:45",
        "15/03/2024",
        "Fri, 15 Mar 2024 10:30:45 GMT",
    ),
    "duration|period": ("PT1H30M", "P1Y2M3D", "P2M", "30s"),
    "pattern|format": ("yyyy-MM-dd", "HH:mm:ss", "#,##0.00", "%s", "{0}", "[a-z]+", "a*"),
    "email|mail": ("ann@example.com",),
    "url|uri|link|href|namespace": ("https://example.invalid/a/b?key=value#top", "urn:example:a", "/a/b"),
    "host|address|ip": ("example.invalid", "192.0.2.1", "2001:db8::1"),
    "file|path|filename|folder|dir": ("notes.txt", "docs/notes.txt", "archive.tar.gz", "docs/"),
    "charset|encoding": ("UTF-8", "ISO-8859-1", "UTF-16"),
    "locale|language|lang|country": ("en", "en_US", "de-DE", "US"),
    "zone|timezone|tz": ("UTC", "Europe/Paris", "+02:00"),
    "currency": ("USD", "EUR"),
    "uuid": ("123e4567-e89b-12d3-a456-426614174000",),
    "version": ("1.2.3", "2.0-beta"),
    "number|num|amount|price|value|digits": ("42", "-7", "3.14", "1e3", "0x1F", "1234567890123"),
    "class|type": ("java.lang.String", "java.util.List", "int"),
    "json": (
        '{"a":1}',
        '[1,"b",null]',
        '{"a":{"b":[true,2.5]},"c":"x\\n"}',
        '"a"',
        "[]",
        "{}",
        "true",
        "null",
    ),
    "xml|dom|document": (
        "<a/>",
        "<a>x</a>",
        '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE a><?b c?><a xml:lang="en"/>',
        '<a b="c"><d>1</d><d>2</d><e/></a>',
        '<a xmlns:n="urn:n"><n:b c="1">x</n:b> y<!--z--><![CDATA[w]]></a>',
    ),
    "html": (
        "<p>a &amp; b</p>",
        '<!DOCTYPE html><html><head><title>a</title></head><body><a href="b">c</a></body></html>',
        "<table><tr><td>a</td></tr></table>",
        "<ul><li>a<li><b>b</b></ul>",
        '<meta charset="UTF-8"><script>a</script><img src="b">',
        '<form><input type="checkbox" name="a" checked><select name="b"><option selected>c</select></form>',
    ),
    "csv|record|row": ("a,b\n1,2\n", '"a,b",c\r\n', "a;b;c", "a\tb"),
    "properties|config|settings|query": ("a=1", "a=1\nb=2", "a=1&b=2"),
    "args|arguments|option|opt|flag": ("-a", "--all", "--name=value", "-ab", "--"),
    "text|line|message|content|description": ("two words", "one\ntwo", " padded ", "Some longer text, here."),
}
_TABLE = {word: samples for words, samples in _BY_WORD.items() for word in words.split("|")}

_UNSIGNED_JWT = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4iLCJhdWQiOiJhcHAifQ."
"""For the subject "ann" and the audience "app"."""
_BY_PARSER = {
    r"\.parse(Int|Long|Double)\(|\b(Integer|Long)(\.|::)(valueOf|parse)|new BigDecimal\(\s*[a-z]": "42",
    r"\bUUID(\.|::)fromString": _TABLE["uuid"][0],
    r"\bLocalDate(\.|::)parse": "2024-03-15",
    r"\bLocalDateTime(\.|::)parse": "2024-03-15T10:30:45",
    r"\b(Instant|OffsetDateTime|ZonedDateTime)(\.|::)parse": "2024-03-15T10:30:45Z",
    r"\bDuration(\.|::)parse": "PT1H30M",
    r"\bZoneId(\.|::)of\b": "Europe/Paris",
    r"\bnew UR[IL]\(|\bURI(\.|::)create|\.from(Http)?Ur[il](String)?\(": "https://example.invalid/a",
    r"\b\w*JWT\w*(\.|::)(parse|decode)": _UNSIGNED_JWT,
    r"\.(readTree|readValue|fromJson)\(|\bJsonParser\b|new JSONObject\(\w": '{"a":1}',
    r"Decoder\(\)\s*\.decode\(|\.decodeBase64\(": "YW5uOmFiYw==",
}

EVERY_SAMPLE = tuple(text for samples in _BY_WORD.values() for text in samples)


def samples_parsed_by(java: str) -> list[str]:
    """A valid input for each well-known parser that the code calls."""
    return [sample for call, sample in _BY_PARSER.items() if re.search(call, java)]


def samples_for(name: str) -> tuple[str, ...]:
    return tuple(text for word in words(name) for text in _TABLE.get(word, ()))
