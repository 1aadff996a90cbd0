"""How the settings name files and classes."""

import functools
import re
from collections.abc import Sequence

_FILE_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


def names_class(pattern: str, binary_name: str) -> bool:
    """A pattern with no dot is for a class's own name. Others start at the package or the outermost class."""
    nested = binary_name.rpartition(".")[2]
    names = (binary_name, nested) if "." in pattern else (nested.rpartition("$")[2],)
    return any(matches(pattern, name.replace("$", ".")) for name in names)


def names_class_or_outer(pattern: str, binary_name: str) -> bool:
    parts = binary_name.split("$")
    return any(names_class(pattern, "$".join(parts[: count + 1])) for count in range(len(parts)))


def matches(pattern: str, name: str) -> bool:
    return bool(_expression(pattern).fullmatch(name))


def names_file(pattern: str, path: str) -> bool:
    """`path` has `/` between its folders. The pattern may start at any of them, and may end in one."""
    pieces = re.split(r"(\*\*/|\*\*?)", pattern.replace("\\", "/").removeprefix("./").strip("/"))
    expression = "".join(_FILE_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)
    return bool(re.fullmatch(f"(?:.*/)?{expression}(?:/.*)?", path))


def leaves_out(exclude_tests: Sequence[str], binary_name: str) -> bool:
    return any(names_class_or_outer(pattern, binary_name) for pattern in exclude_tests if pattern[0] != "@")


def tags_of(exclude_tests: Sequence[str]) -> list[str]:
    return [pattern[1:] for pattern in exclude_tests if pattern[0] == "@"]


@functools.lru_cache(maxsize=1024)
def _expression(pattern: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, re.split(r"\*+", pattern))))
