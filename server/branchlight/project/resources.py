"""What a build makes of its resources as it copies them: which it takes, where to, and what it fills in."""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from branchlight.folders import unlimited
from branchlight.project.execution import FileFilter


@dataclass(frozen=True)
class ResourceSet:
    folder: Path
    includes: tuple[str, ...] = ()
    """Regular expressions over a file's name in the folder. Empty: every file."""
    excludes: tuple[str, ...] = ()
    target: str = ""
    """The folder among the classes, with a slash at its end."""
    filtered: bool = False

    def takes(self, name: str) -> bool:
        return FileFilter(self.includes, self.excludes).takes(name)


@dataclass(frozen=True, eq=False)
class Resources:
    sets: tuple[ResourceSet, ...] = ()
    """A resource folder that none of them names is copied as it is."""
    values: Mapping[str, str] = field(default_factory=dict)
    delimiters: tuple[tuple[str, str], ...] = ()
    escape: str = ""
    """Before a placeholder, this keeps it as it is."""
    unfiltered_suffixes: tuple[str, ...] = ()
    encoding: str = "UTF-8"

    def copies(self, path: Path, name: str, version: str) -> Iterator[tuple[str, Path | bytes]]:
        """Each name that a file gets among the classes, with the file itself or its filtered content.

        `name` is its name in its resource folder, and `version` changes when its content does.
        """
        holders = [each for each in self.sets if path.is_relative_to(each.folder)]
        if not holders:
            yield name, path
        for each in holders:
            inner = path.relative_to(each.folder).as_posix()
            if each.takes(inner):
                filtered = each.filtered and path.suffix.lower() not in self.unfiltered_suffixes
                yield each.target + inner, _filtered(self, path, version) if filtered else path

    def fill(self, content: bytes) -> bytes:
        """On bytes, so that what is not a placeholder stays as it is in any encoding."""
        for opening, closing in self.delimiters:
            escape = f"({re.escape(self.escape)})?" if self.escape else "()"
            pattern = rf"{escape}({re.escape(opening)}([\w.-]+){re.escape(closing)})"
            content = re.sub(pattern.encode(), self._value, content)
        return content

    def _value(self, found: re.Match[bytes]) -> bytes:
        value = self.values.get(found[3].decode())
        if value is None or found[1]:
            return found[2]
        if re.match(r"[A-Za-z]:\\", value):  # a lone backslash would be an escape in a properties file
            value = value.replace("\\", "\\\\")
        return value.encode(self.encoding, "replace")


@functools.lru_cache(maxsize=1024)
def _filtered(resources: Resources, path: Path, _version: str) -> bytes:
    try:
        return resources.fill(unlimited(path).read_bytes())
    except FileNotFoundError:  # just deleted, as the next look will find
        return b""
