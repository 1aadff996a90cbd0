"""Files that are refused, because they lie far past what people write and analysis would seem to hang."""

import functools
import re
from itertools import accumulate
from pathlib import Path

from branchlight.errors import UserError
from branchlight.source.files import read_text
from branchlight.source.masking import skeleton

MOST_BYTES = 4_000_000
DEEPEST_NESTING = 500

_BRACKET = re.compile(rb"[(){}\[\]]")


def refusal_of(path: Path, encoding: str) -> UserError | None:
    """None too for a file that cannot be read: whatever reads it next says so."""
    try:
        status = path.stat()
        return _refusal(path, encoding, status.st_size, status.st_mtime_ns)
    except (OSError, UserError):
        return None


@functools.lru_cache(maxsize=4096)
def _refusal(path: Path, encoding: str, size: int, _time: int) -> UserError | None:
    remedy = f'or add "{path.name}" to the setting exclude.'
    if size > MOST_BYTES:
        return UserError(
            f"{path.name} has {size:,} bytes, and Branchlight measures files of up to {MOST_BYTES:,}.",
            f"Split it, {remedy}",
        )
    text = read_text(path, encoding)
    brackets = list(_BRACKET.finditer(skeleton(text.content)))
    depths = accumulate(1 if bracket[0] in b"({[" else -1 for bracket in brackets)
    for bracket, depth in zip(brackets, depths, strict=True):
        if depth > DEEPEST_NESTING:
            return UserError(
                f"{path.name}:{text.line_of(bracket.start())} lies within more than {DEEPEST_NESTING} "
                "brackets and braces, which is the deepest that Branchlight measures.",
                f"Move the inner part to a method of its own, {remedy}",
            )
    return None
