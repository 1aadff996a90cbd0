"""Compiles the worker's sources, once, with the user's JDK."""

import hashlib
import shutil
import subprocess
import tempfile
import threading
import zipfile
from dataclasses import dataclass
from pathlib import Path

from branchlight.errors import UserError
from branchlight.folders import cache_folder
from branchlight.project.jdk import Jdk

SOURCES = Path(__file__).parent / "java"

_MANIFEST = """\
Manifest-Version: 1.0
Premain-Class: branchlight.worker.guard.Agent
Can-Redefine-Classes: true
Can-Retransform-Classes: true
"""

_building = threading.Lock()


@dataclass(frozen=True)
class WorkerClasses:
    java: Path
    boot: Path
    """A jar for the boot class path, of what probed and guarded code calls."""
    worker: Path
    """A jar of the worker itself, which is also the sandbox's agent."""


def worker_classes(jdk: Jdk) -> WorkerClasses:
    sources = _sources()
    digest = hashlib.sha256(f"{jdk.home} {jdk.version}".encode())
    for source in sources:
        digest.update(source.read_bytes())
    folder = cache_folder() / "worker" / digest.hexdigest()[:16]
    classes = WorkerClasses(jdk.java, folder / "boot.jar", folder / "worker.jar")
    with _building:
        if not (classes.boot.is_file() and classes.worker.is_file()):
            _build(jdk, sources, classes)
    return classes


def _sources() -> list[Path]:
    return sorted(path for part in ("boot", "worker") for path in (SOURCES / part).rglob("*.java"))


def _build(jdk: Jdk, sources: list[Path], classes: WorkerClasses) -> None:
    folder = classes.worker.parent
    folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=folder))
    try:
        output = scratch / "classes"
        command = [str(jdk.javac), "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-proc:none", "-nowarn"]
        command.append("-XDstringConcat=inline")  # starts faster, and a hook in the JDK must link nothing
        names = [str(source.relative_to(SOURCES)) for source in sources]
        done = subprocess.run(
            [*command, "-d", str(output), *names], cwd=SOURCES, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise UserError(
                f"The JDK at {jdk.home} could not compile Branchlight's worker: {done.stderr.strip()}",
                "Set JAVA_HOME to a complete JDK, version 17 or later.",
            )
        for jar, package in ((classes.boot, "runtime"), (classes.worker, "worker")):
            with zipfile.ZipFile(scratch / jar.name, "w") as archive:
                archive.writestr("META-INF/MANIFEST.MF", _MANIFEST if jar == classes.worker else "\n")
                for file in sorted((output / "branchlight" / package).rglob("*.class")):
                    archive.write(file, file.relative_to(output).as_posix())
            (scratch / jar.name).replace(jar)  # whole or not at all: another server may be looking
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
