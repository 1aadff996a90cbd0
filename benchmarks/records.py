"""Results kept on disk, so that a run which was interrupted goes on where it stopped."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any


def kept(file: Path, compute: Callable[[], Any]) -> Any:
    """What `compute` gave, as JSON."""
    if not file.is_file():
        save(file, compute())
    return load(file)


def save(file: Path, content: Any) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".draft")
    draft.write_text(json.dumps(content, indent=1))
    draft.replace(file)


def load(file: Path) -> Any:
    return json.loads(file.read_bytes())
