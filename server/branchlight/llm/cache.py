"""Answers that have been paid for. A file holds an answer alone: no prompt, and no key."""

import contextlib
import hashlib
import json
from pathlib import Path

from branchlight.folders import cache_folder
from branchlight.project.storage import write_atomically

_FOLDER = "answers-1"
"""The number is the format's version."""


class CachedAnswer:
    def __init__(self, *identity: object) -> None:
        digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
        self._path: Path = cache_folder() / _FOLDER / f"{digest}.json"

    def read(self) -> str:
        """Empty if there is none."""
        try:
            return self._path.read_text(encoding="utf-8")
        except (OSError, UnicodeError):
            return ""

    def write(self, answer: str) -> None:
        with contextlib.suppress(OSError):  # a full disk should not lose the answer for this run too
            write_atomically(self._path, answer.encode())
