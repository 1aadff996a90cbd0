"""A guarded JVM: its scratch folder, its options, and what it has been told."""

import logging
import os
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from branchlight import janitor
from branchlight.candidate.nodes import Candidate
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.sandbox.options import options_of
from branchlight.jvm.sandbox.wire import Encoder
from branchlight.jvm.snapshot import Snapshot
from branchlight.jvm.worker.classes import worker_classes
from branchlight.jvm.worker.process import Message, Worker
from branchlight.project.jdk import Jdk
from branchlight.project.modules import Module

log = logging.getLogger(__name__)

_OPTIONS = (
    "-ea",
    "-Xmx512m",
    "-XX:MetaspaceSize=128m",  # or loading a large library sets off several full collections
    "-XX:MaxMetaspaceSize=300m",
    "-XX:MaxDirectMemorySize=128m",
    "-XX:TieredStopAtLevel=1",  # runs are short, and the other core is the search's
    "-XX:MaxJavaStackTraceDepth=128",
    "-XX:+DisableAttachMechanism",
    "-XX:-CreateCoredumpOnCrash",
    "-Djava.awt.headless=true",
    # Most members are called too seldom to repay generating an accessor.
    "-Djdk.reflect.useNativeAccessorOnly=true",
    "-Dsun.reflect.inflationThreshold=2000",
)
_PERTURBED_OPTIONS = (
    "-Xmx256m",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=0",
    f"-XX:ActiveProcessorCount={3 if os.cpu_count() != 3 else 4}",
    "-Dfile.encoding=ISO-8859-1",
    "-Dline.separator=" + ("\r\n" if os.linesep == "\n" else "\n"),
)
_VARIABLES = ("LANG", "LC_ALL", "LC_CTYPE", "TZ", "SYSTEMROOT", "WINDIR")
"""All that the JVM gets of the server's environment, which may hold secrets."""
_POLL_SECONDS = 0.05
_SILENCE_SECONDS = 300
"""The JVM times candidates itself. This is for when it cannot."""


class GuardedJvm(Worker):
    """A worker that is never asked anything before its guard is on and its classes are loaded."""

    def __init__(self, jdk: Jdk, options: Sequence[str], perturbed: bool) -> None:
        classes = worker_classes(jdk)
        self._scratch = janitor.new_scratch()
        self._remove_scratch = weakref.finalize(self, janitor.remove_scratch, self._scratch)
        work = self._scratch / ("elsewhere/project" if perturbed else "work")
        # A real test's working directory is not empty.
        for folder in (work / "src" if perturbed else work, self._scratch / "tmp", self._scratch / "home"):
            folder.mkdir(parents=True)
        environment = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
        if perturbed:
            environment["ELSEWHERE"] = "1"
        all_options = (
            "-Dfile.encoding=UTF-8",  # the default from JDK 18 on, so one of the two JVMs must have it
            *options,
            *_OPTIONS,
            *(_PERTURBED_OPTIONS if perturbed else ()),
            f"-javaagent:{classes.worker}",
            f"-Djava.io.tmpdir={self._scratch / 'tmp'}",
            f"-Duser.home={self._scratch / 'home'}",
            f"-Duser.dir={work}",
        )
        super().__init__(classes, work, all_options, environment)
        self._jdk = jdk
        self._loaded: tuple[int, Snapshot] | None = None
        self._background: threading.Thread | None = None
        self.perturbed = perturbed
        self.snapshot: Snapshot | None = None
        self._encoder = Encoder()
        self._members_told = 0
        self.warm_up: Candidate | None = None
        """Runs first on each new copy of the classes."""

    def use(self, snapshot: Snapshot, encoder: Encoder) -> None:
        self.snapshot, self._encoder, self._loaded = snapshot, encoder, None

    def in_background(self, work: Callable[["GuardedJvm"], object]) -> None:
        """Warms it up. A failure is only logged, since the first real request will meet the same."""
        earlier = self._background

        def run() -> None:
            if earlier:
                earlier.join()
            try:
                work(self)
            except Exception as error:
                log.info("A JVM could not be warmed up: %s", error)

        self._background = threading.Thread(target=run, name="warm-up", daemon=True)
        self._background.start()

    def await_background(self, job: Job) -> None:
        while self._background and self._background.is_alive():
            job.check()
            self._background.join(_POLL_SECONDS)

    def prepare(self, job: Job | None = None) -> None:
        """Starts the JVM, if need be."""
        snapshot = self.snapshot
        assert snapshot, "Sandbox.load comes first"
        if self._loaded == (self.start(), snapshot):
            return
        super().send(
            "sandbox.Start",
            {
                "scratch": str(self._scratch),
                "classes": [str(folder) for folder in snapshot.probed_classes],
                "libraries": [str(jar) for jar in snapshot.libraries],
                "probes": snapshot.probes.count,
            },
        )
        if place := self.receive(job=job, timeout=_SILENCE_SECONDS).get("unguarded"):
            self.kill()
            raise UserError(
                f"Generated inputs cannot be run safely on JDK {self._jdk.version}: it lacks {place}.",
                "Use JDK 17, 21 or 25.",
            )
        self._loaded, self._members_told = (self.generation, snapshot), 0

    def send(self, operation: str, arguments: Mapping[str, Any]) -> None:
        self.prepare()
        super().send(operation, arguments)

    def send_candidates(self, operation: str, candidates: Sequence[object], arguments: Message) -> None:
        self.prepare()
        warm_up = self._encoder.candidate(self.warm_up) if self.warm_up else ()
        super().send(operation, self.with_members({**arguments, "candidates": candidates, "warmUp": warm_up}))

    def receive_answers(self, job: Job, on_question: Callable[[Message], Message] | None) -> Message:
        result = self.receive(job=job, timeout=_SILENCE_SECONDS, on_question=on_question)
        if result["unfit"]:
            self.kill()
        return result

    def with_members(self, message: Message) -> Message:
        """Adds the members that this JVM has not heard of."""
        message["members"] = self._encoder.members_from(self._members_told)
        self._members_told += len(message["members"])
        return message

    def close(self) -> None:
        super().close()
        self._remove_scratch()


class JvmPair:
    """A JVM like the user's and a perturbed one, in that order. Neither starts before it is needed."""

    def __init__(self, jdk: Jdk) -> None:
        self._jdk = jdk
        self._options: tuple[str, ...] | None = None
        self._jvms: list[GuardedJvm] = []

    def suit(self, module: Module) -> None:
        """Replaces them if the module's tests get other options."""
        if (options := options_of(module)) != self._options:
            self.close()
            self._jvms = [GuardedJvm(self._jdk, options_of(module, each), each) for each in (False, True)]
            self._options = options

    def __getitem__(self, perturbed: bool) -> GuardedJvm:
        return self._jvms[perturbed]

    def __iter__(self) -> Iterator[GuardedJvm]:
        return iter(self._jvms)

    def close(self) -> None:
        for jvm in self._jvms:
            jvm.close()
