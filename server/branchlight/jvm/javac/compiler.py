"""A warm javac. It runs annotation processors, but no test and no candidate."""

import contextlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from branchlight import janitor
from branchlight.errors import UserError
from branchlight.job import Cancelled, Job
from branchlight.jvm.worker.cancellation import Patient
from branchlight.jvm.worker.classes import worker_classes
from branchlight.jvm.worker.process import Message, Worker, WorkerDied
from branchlight.project.jdk import Jdk

Sources = Mapping[Path, str | None]
"""Each file with its text, or with None to have it read from disk."""

_PATIENCE_SECONDS = 2
# Lombok and its like reach into these packages of javac.
_OPENED = ("api", "code", "comp", "file", "jvm", "main", "model", "parser", "processing", "tree", "util")
_JVM_OPTIONS = (
    "-Xss32m",  # javac recurses once for each operand of a long expression
    "-Xms64m",
    "-XX:TieredStopAtLevel=1",  # the optimising compiler would take a core from the search
    "-XX:+ExitOnOutOfMemoryError",
    *(f"--add-opens=jdk.compiler/com.sun.tools.javac.{name}=ALL-UNNAMED" for name in _OPENED),
)


_on_behalf_of: ContextVar[Job | None] = ContextVar("job", default=None)


@contextlib.contextmanager
def on_behalf_of(job: Job) -> Iterator[None]:
    """Once the job is cancelled, this thread starts no request, even one that is given no job.

    Getting ready to solve a class asks javac many questions, and a save must not wait for them all.
    """
    token = _on_behalf_of.set(job)
    try:
        yield
    finally:
        _on_behalf_of.reset(token)


@dataclass(frozen=True)
class CompileError:
    path: Path | None
    """None for an error in no given source."""
    line: int
    message: str
    code: str
    """javac's key for the message, such as `compiler.err.limit.code`."""
    offset: int
    """Where javac points. This, `start` and `end` count UTF-16 units, and are -1 when unknown."""
    start: int
    end: int

    def __str__(self) -> str:
        message = "; ".join(" ".join(line.split()) for line in self.message.splitlines() if line.strip())
        return f"{self.path.name}:{self.line}: {message}" if self.path else message

    @staticmethod
    def from_message(error: Message) -> "CompileError":
        """Reads one of `Javac.errors()`."""
        return CompileError(**{**error, "path": Path(error["path"]) if error["path"] else None})


@dataclass(frozen=True)
class Compilation:
    errors: list[CompileError]
    classes: Mapping[Path, list[str]]
    """The binary names that each source gave."""
    outlines: Mapping[Path, Message]
    """If asked for: each source's `api` and `uses`, as Outline.java defines them."""


class Compiler:
    """Starts its JVM on first use. Threads may share it."""

    def __init__(self, jdk: Jdk) -> None:
        self.jdk = jdk
        self._lock = threading.Lock()
        self._worker: Worker | None = None
        self._scratch: Path | None = None
        self._closed = False

    def request(self, operation: str, arguments: Mapping[str, Any], job: Job | None = None) -> Message:
        """Runs the class `branchlight.worker.<operation>`. `Javac.java` lists the usual arguments."""
        job = job or Job()
        (_on_behalf_of.get() or job).check()
        try:
            return self._request(operation, arguments, job)
        except WorkerDied:
            pass  # perhaps killed from outside, and asking twice does no harm
        try:
            return self._request(operation, arguments, job)
        except WorkerDied as death:
            raise UserError(
                f"The Java compiler stopped twice. {death}",
                "It may be short of memory: raise -Xmx in JAVA_TOOL_OPTIONS.",
            ) from None

    def typed_tree(
        self, path: Path, text: str | None, options: Mapping[str, Any], job: Job | None = None
    ) -> Message:
        """As `TypedTree.java` exports it. Raises `RecursionError` for one that is too deep to read."""
        return self.request(
            "javac.TypedTree", {**options, "sources": [{"path": str(path), "text": text}]}, job
        )

    def compile(
        self,
        sources: Sources,
        classpath: Sequence[Path],
        output: Path,
        options: Mapping[str, Any] | None = None,
        job: Job | None = None,
    ) -> list[CompileError]:
        """Compiles into `output`. `options` are a snapshot's `javac_arguments`, less their class path."""
        return self.compilation(sources, classpath, output, options or {}, job).errors

    def compilation(
        self,
        sources: Sources,
        classpath: Sequence[Path],
        output: Path,
        options: Mapping[str, Any],
        job: Job | None,
    ) -> Compilation:
        """As `compile`, and also tells what was made."""
        arguments = {
            **options,
            "classpath": [str(entry) for entry in classpath],
            "output": str(output),
            "sources": [{"path": str(path), "text": text} for path, text in sources.items()],
        }
        answer = self.request("javac.Compile", arguments, job)
        if "refused" in answer:
            raise UserError(
                f"javac {self.jdk.version} could not run: {answer['refused']}.",
                "Check the build's compiler arguments and processors; set JAVA_HOME to the JDK that it uses.",
            )
        return Compilation(
            [CompileError.from_message(error) for error in answer["errors"]],
            {Path(path): names for path, names in answer["classes"].items()},
            {Path(path): outline for path, outline in answer["outlines"].items()},
        )

    def close(self) -> None:
        """Work that is under way, or comes later, is cancelled."""
        with self._lock:
            self._closed = True
            if self._worker:
                self._worker.close()
            if self._scratch:
                janitor.remove_scratch(self._scratch)

    def _request(self, operation: str, arguments: Mapping[str, Any], job: Job) -> Message:
        job.check()
        with self._lock:
            if self._closed:
                raise Cancelled
            if not self._worker:
                classes = worker_classes(self.jdk)
                self._scratch = janitor.new_scratch()
                self._worker = Worker(classes, self._scratch, _JVM_OPTIONS, only_javac=True)
        answer = self._worker.request(operation, arguments, job=Patient(job, _PATIENCE_SECONDS))
        job.check()
        return answer
