"""Puts a text through a gate, in a Maven or Gradle that has read the build and runs none of it.

Only the build's own plugin knows all of its steps, versions and settings. Starting the tool takes seconds and
an answer milliseconds, so it stays until it has had no request for a while.

Requests and answers are files in a scratch folder. A request has the gate's kind and target, the module's
folder and the file's path on a line each, and then the text. An answer has `ok` or `failed`, and then a text.
"""

import atexit
import contextlib
import threading
from pathlib import Path

from branchlight import janitor
from branchlight.errors import UserError
from branchlight.job import Cancelled, Job
from branchlight.project import build_tool
from branchlight.project.gates.definitions import Gate, Launch
from branchlight.project.gradle.ask import OPTIONS
from branchlight.project.maven.ask import extension_jar
from branchlight.project.modules import Module

EXTENSION_SOURCES = Path(__file__).parent / "extension"

_POLL_SECONDS = 0.01

_turn = threading.Lock()
_running: dict[Launch, "_Build"] = {}


class GateFailed(Exception):
    """The gate could not be run. The message is a sentence that says why."""


def run_gate(module: Module, gate: Gate, path: Path, text: str, job: Job) -> str:
    """A formatter answers with the new text, and Checkstyle with its report. No user's file changes."""
    launch = module.gates.launch
    assert launch
    request = "\n".join((gate.kind, gate.target, str(module.root), str(path), text))
    while not _turn.acquire(timeout=_POLL_SECONDS):
        job.check()
    try:
        answer = _running[launch].ask(request, job) if launch in _running else None
        if answer is None:
            job.report(f"Starting {gate.name}")
            build = _running[launch] = _Build(launch)
            if (answer := build.ask(request, job)) is None:
                raise GateFailed(build.last_words)
    except Cancelled:
        if launch in _running:
            _running.pop(launch).stop()  # or its late answer would be taken for that of the next request
        raise
    finally:
        _turn.release()
    status, _, content = answer.partition("\n")
    if status != "ok":
        raise GateFailed(build_tool.excerpt(content.splitlines()))
    return content


@atexit.register
def stop_builds() -> None:
    while _running:
        _running.popitem()[1].stop()


class _Build:
    def __init__(self, launch: Launch) -> None:
        self.last_words = "it stopped."
        self._job = Job()
        self._folder = janitor.new_scratch()
        self._thread = threading.Thread(target=self._run, args=(launch,), name="gates", daemon=True)
        self._thread.start()

    def ask(self, request: str, job: Job) -> str | None:
        """None if the tool has ended."""
        unsent, answer = self._folder / "unsent", self._folder / "answer"
        with contextlib.suppress(FileNotFoundError):  # the folder goes when the tool does
            unsent.write_bytes(request.encode(errors="replace"))
            unsent.replace(self._folder / "request")
            while not answer.exists() and self._thread.is_alive():
                job.check()
                self._thread.join(_POLL_SECONDS)
            content = answer.read_bytes().decode()
            answer.unlink()
            return content
        self._thread.join()
        return None

    def stop(self) -> None:
        self._job.cancel()
        self._thread.join()

    def _run(self, launch: Launch) -> None:
        try:
            command = [*launch.command, *self._arguments(launch)]
            output = build_tool.run(command, launch.root, launch.jdk, self._job).output
            self.last_words = build_tool.excerpt(output.strip().splitlines()[:12])
        except UserError as error:
            self.last_words = error.cause
        except Cancelled:
            pass
        finally:
            janitor.remove_scratch(self._folder)

    def _arguments(self, launch: Launch) -> list[str]:
        if launch.maven_home:
            jar = extension_jar(EXTENSION_SOURCES, "ServeGates", launch.maven_home, launch.jdk, self._job)
            options = [f"-Dmaven.ext.class.path={jar}", f"-Dbranchlight.gates={self._folder}"]
            # Not a real phase: should the extension not load, Maven still builds nothing.
            return ["--batch-mode", "--quiet", *options, "branchlight-gates"]
        options = ["--init-script", str(Path(__file__).with_name("serve.gradle"))]
        options += ["--project-cache-dir", str(self._folder / "state"), f"-Pbranchlight.gates={self._folder}"]
        # In a parallel build one project's task may not fetch the formatter of another.
        return [*OPTIONS, *options, "--no-parallel", ":branchlightGates"]
