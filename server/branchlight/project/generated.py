"""Finds the sources that the user's last build generated. Branchlight runs no generator itself."""

import re
from collections.abc import Iterable
from pathlib import Path

_PROCESSOR_OUTPUT = ("annotations", "test-annotations", "annotationProcessor")
"""Annotation processors run in our own compilation, and fail on meeting their earlier output."""

_PACKAGE = re.compile(rb"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)


def generated_roots(folders: Iterable[Path]) -> tuple[Path, ...]:
    """Generators nest their output as they like, so a file's package says where its root is."""
    roots: list[Path] = []
    for folder in folders:
        for file in sorted(folder.rglob("*.java")):
            parts = file.relative_to(folder).parts
            if set(parts[:2]) & set(_PROCESSOR_OUTPUT) or any(map(file.is_relative_to, roots)):
                continue
            found = _PACKAGE.search(file.read_bytes())
            package = tuple(found[1].decode().split(".")) if found else ()
            in_place = file.parent.parts[len(file.parent.parts) - len(package) :] == package
            roots.append(file.parents[len(package)] if in_place else file.parent)
    return tuple(root for root in roots if not any(other in root.parents for other in roots))
