"""Writes Branchlight's own files, which another server may be reading."""

import tempfile
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        whole = Path(scratch, path.name)
        whole.touch(0o600)  # a build's properties may hold passwords
        whole.write_bytes(content)
        whole.replace(path)
