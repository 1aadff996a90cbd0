"""The Arrange and Act of one test. A model's Java gets into a test in no other form."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from branchlight.solve.model.answers import Java
from branchlight.source.masking import one_line, skeleton

RESULT = "result"
TEMP_DIR = "tempDir"
"""A folder that JUnit 5 gives to a snippet which uses this name without declaring it."""

_LONGEST = 6000
_PAIRS = {")": "(", "]": "[", "}": "{"}
_ESCAPE = re.compile(r"\\\\|\\u+([0-9a-fA-F]{4})")
_ASSIGNED = re.compile(r"(?:final\s+)?[\w.$<>\[\]?, ]+\s\w+\s*=(?!=)\s*")
_LITERAL = re.compile(r'"_*"|(?<![\w$.])(?:\d[\w.]*|true\b|false\b|null\b)')
_NAME = re.compile(r"(?<![\w$.])(?<!::)[A-Za-z_$][\w$]*")
_BACK_DOORS = re.compile(
    r"\b(?:setAccessible|trySetAccessible|privateLookupIn|loadClass|Unsafe|Whitebox|ReflectionTestUtils"
    r"|Class\s*\.\s*forName|nativeLinker)\b"
)


class Refused(Exception):
    """Java that may not go into a test. The message is for the model."""


@dataclass(frozen=True, slots=True)
class Snippet:
    imports: tuple[str, ...]
    """Only ever looked up, and never copied: `java.util.*`, `static org.mockito.Mockito.mock`."""
    arrange: str
    act: str
    parameters: tuple[str, ...] = ()
    """Of the test method. They are never a model's text, nor are the `members`."""
    members: str = ""

    @property
    def code(self) -> str:
        return f"{self.arrange}\n{self.act};".lstrip()

    @property
    def inputs(self) -> str:
        """For people."""
        return one_line(self.code)

    def literals(self) -> set[str]:
        code = self.code
        return {code[found.start() : found.end()] for found in _LITERAL.finditer(skeleton(code).decode())}


def snippet_of(java: Java, junit5: bool) -> Snippet:
    """Raises `Refused` for what is more than statements in a method."""
    arrange, act = confined(java.arrange), confined(java.act).rstrip("; \n")
    if assigned := _ASSIGNED.match(act):
        act = act[assigned.end() :]
    if not act.endswith(")") or _has_loose_semicolon(act):
        raise Refused("`act` must be one call of a method or a constructor")
    if arrange and not arrange.endswith((";", "}")):
        arrange += ";"
    arrange, act = (renamed(code, {RESULT: "givenResult"}) for code in (arrange, act))
    imports = tuple(" ".join(each.split()).removeprefix("import ").rstrip("; ") for each in java.imports)
    code = skeleton(f"{arrange}\n{act}").decode()
    if junit5 and re.search(rf"\b{TEMP_DIR}\b", code) and not re.search(rf"\b{TEMP_DIR}\s*=(?!=)", code):
        imports = ("org.junit.jupiter.api.io.TempDir", "java.nio.file.Path", *imports)
        return Snippet(imports, arrange, act, (f"@TempDir Path {TEMP_DIR}",))
    return Snippet(imports, arrange, act)


def confined(java: str) -> str:
    """The text without comments, if it cannot reach outside the place where it is put."""
    java = re.sub(r"\r\n?", "\n", java)
    if len(java) > _LONGEST:
        raise Refused("it is too long for a test")
    if not all(each.isprintable() or each in "\n\t" for each in java):
        raise Refused("it holds a character that cannot be seen; write an escape")
    # javac resolves these before all else, so one could end a string or a comment unseen.
    escaped = (chr(int(found[1], 16)) for found in _ESCAPE.finditer(java) if found[1])
    if any(each in "\r\n" or " " <= each <= "~" for each in escaped):
        raise Refused("it writes an ASCII character as a unicode escape")
    code = skeleton(java).decode()
    if "#" in code or "\\" in code or not _is_balanced(code):
        raise Refused("it must be statements alone, with every bracket, string and comment closed")
    if door := _BACK_DOORS.search(code):
        raise Refused(f"a test may not use {door[0]}; go through what its package can see")
    bare = "".join(
        " " if mask == " " and not each.isspace() else each for each, mask in zip(java, code, strict=True)
    )
    pairs = zip(bare.split("\n"), java.split("\n"), strict=True)
    lines = [line if line == old else line.rstrip() for line, old in pairs if line.strip() or not old.strip()]
    return textwrap.dedent("\n".join(lines)).strip()


def names_in(java: str) -> Iterator[tuple[int, str, bool]]:
    """Each unqualified name, with its offset and whether it is called."""
    code = skeleton(java).decode()
    for found in _NAME.finditer(code):
        if found[0] == java[found.start() : found.end()] and code[found.start() - 1 : found.start()] != '"':
            yield found.start(), found[0], code[found.end() :].lstrip().startswith("(")


def renamed(java: str, names: Mapping[str, str]) -> str:
    for offset, name, _ in reversed(list(names_in(java))):
        java = java[:offset] + names.get(name, name) + java[offset + len(name) :]
    return java


def _is_balanced(code: str) -> bool:
    opened = []
    for character in code:
        if character in _PAIRS.values():
            opened.append(character)
        elif character in _PAIRS and (not opened or opened.pop() != _PAIRS[character]):
            return False
    return not opened


def _has_loose_semicolon(java: str) -> bool:
    """One outside any lambda's body."""
    depth = 0
    for character in skeleton(java).decode():
        depth += (character == "{") - (character == "}")
        if character == ";" and not depth:
            return True
    return False
