"""A build tool's answer about a project, and the cache that saves asking again."""

import contextlib
import hashlib
import logging
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from branchlight.folders import cache_folder
from branchlight.project.model import Module
from branchlight.project.storage import write_atomically

log = logging.getLogger(__name__)

_HEADER = b"branchlight project 2"


@dataclass(frozen=True)
class ModuleDescription:
    name: str
    module: Module
    """Not yet linked to its siblings."""
    needs: tuple[str, ...] = ()
    """The names of siblings."""
    needs_tests_of: tuple[str, ...] = ()
    generated_main: tuple[Path, ...] = ()
    """Folders that hold generated sources once the user has built. Looked into at each load."""
    generated_test: tuple[Path, ...] = ()
    processor_output: tuple[Path, ...] = ()
    """Where the build's annotation processors write."""
    generating_command: str = ""
    """What makes the build generate its sources, if it has a generator."""


@dataclass(frozen=True)
class Description:
    modules: tuple[ModuleDescription, ...]
    build_files: tuple[Path, ...]
    """All that the answer depends on, files that would matter if they existed included."""


@dataclass(frozen=True)
class _Entry:
    description: Description
    fingerprint: str


def cached(root: Path, inputs: Sequence[object], ask: Callable[[], Description]) -> Description:
    """The stored answer while the build files and `inputs` are what they were; otherwise a new one."""
    path = cache_folder() / "projects" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    adapter = TypeAdapter(_Entry)
    with contextlib.suppress(OSError, ValueError):
        header, checksum, payload = path.read_bytes().split(b"\n", 2)
        if header == _HEADER and checksum == _checksum(payload):
            entry = adapter.validate_json(payload)
            if entry.fingerprint == _fingerprint(entry.description, inputs):
                return entry.description
    started = time.time()
    description = ask()
    payload = adapter.dump_json(_Entry(description, _fingerprint(description, inputs)))
    if not _edited_since(started, description.build_files):
        try:
            write_atomically(path, b"\n".join((_HEADER, _checksum(payload), payload)))
        except OSError as error:
            log.warning("The description of %s could not be cached: %s", root, error)
    return description


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _fingerprint(description: Description, inputs: Sequence[object]) -> str:
    """Covers this package too, since a new Branchlight may read the same build differently."""
    own = sorted(
        path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".java", ".gradle")
    )
    digest = hashlib.sha256(ascii(inputs).encode())
    for path in (*own, *description.build_files):
        digest.update(_checksum(path.read_bytes()) if path.is_file() else b"absent")
    for module in (described.module for described in description.modules):
        jars = module.test_classpath + module.runner_classpath + module.processor_path
        digest.update(bytes(jar.exists() for jar in jars))  # the local repository may have been emptied
    return digest.hexdigest()


def _edited_since(started: float, files: Sequence[Path]) -> bool:
    """The tool may have read such a file before the edit, so its answer must not be stored as current."""
    return any(path.is_file() and started < path.stat().st_mtime <= time.time() for path in files)
