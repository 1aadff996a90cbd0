"""What `generate --dry-run` prints: a diff that `git apply` and `patch -p1` accept."""

import codecs
import difflib
import re
from pathlib import Path

from branchlight.engine.generated import Generated


def unified_diff(generated: Generated, base: Path) -> str:
    """Paths are given from `base`."""
    path = generated.path
    name = (path.relative_to(base) if path.is_relative_to(base) else path).as_posix()
    name += "\t" if " " in name else ""  # or `patch` would end the name at the space
    before = generated.before
    mark = "\ufeff" if before is not None and path.read_bytes().startswith(codecs.BOM_UTF8) else ""
    lines = difflib.unified_diff(
        [] if before is None else _lines(mark + before.content),
        _lines(mark + generated.after.content),
        "/dev/null" if before is None else f"a/{name}",
        f"b/{name}",
    )
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _lines(content: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", content)
