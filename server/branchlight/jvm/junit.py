"""Runs JUnit tests in a worker, and goes on past a test that takes the JVM down."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.snapshot import Snapshot
from branchlight.jvm.worker.cancellation import Patient
from branchlight.jvm.worker.process import Message, Worker, WorkerDied, WorkerTimeout
from branchlight.project.execution import Selection
from branchlight.project.modules import Module

Status = Literal["passed", "skipped", "failed", "exited", "timeout", "memory", "crashed"]
"""The last four end the JVM: System.exit, no end in time, a full heap, and Runtime.halt or a real crash."""

EVERYTHING = "*"
ALL = Selection()

_NOBODY: Message = {"class": None, "method": None, "test": False}
_SHORTEST_SECRET = 6
_PATIENCE_SECONDS = 1
_SLACK_SECONDS = 60
"""The worker times tests itself. This much later, it is taken to be past answering."""


@dataclass(frozen=True)
class Selector:
    class_name: str
    """A binary name."""
    method: str | None = None


@dataclass(frozen=True)
class TestResult:
    """One test, or one invocation of a parameterized test, or what a class or method does around those."""

    __test__ = False

    class_name: str
    method: str | None
    """None for the set-up and tear-down of a class."""
    status: Status
    message: str = ""
    hits: int = 0
    line: int | None = None
    """Where it failed, in the test method."""
    setup: bool = False
    """This is no test. Set-up is listed only if it failed or has hits or extras."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """What an operation that wraps RunTests put under `extras` in the `finished` event."""

    @property
    def name(self) -> str:
        """`CartTest#addsTax`, `CartTest.WhenEmpty#isFree`, or just `CartTest` for its set-up."""
        owner = self.class_name.rpartition(".")[2].replace("$", ".")
        return f"{owner}#{self.method}" if self.method else owner

    @property
    def failed(self) -> bool:
        return self.status not in ("passed", "skipped")


def run_tests(
    worker: Worker,
    snapshot: Snapshot,
    test_classes: Sequence[Path],
    selectors: Sequence[Selector],
    probed: bool,
    job: Job | None = None,
    *,
    timeout: float = 30,
    in_order: bool = False,
    selection: Selection = ALL,
    touched: set[str] | None = None,
    operation: str = "junit.RunTests",
    arguments: Mapping[str, Any] | None = None,
) -> list[TestResult]:
    """Runs the selected tests in one fresh class loader, and in another after each that ends the JVM.

    `timeout` is for each test. `in_order` runs the selectors one by one, class set-up and all, where JUnit
    would choose the order. `touched` gains the name of each file or folder that the tests looked for among
    the project's classes: `shop/Cart.class`, `factory`, or `EVERYTHING`.
    `selection` drops methods, tags and engines; choosing classes is left to `selectors`.
    `arguments` are added to the request, for an `operation` that wraps RunTests.
    """
    job = job or Job()
    module = snapshot.module
    folders = (*test_classes, *(snapshot.probed_classes if probed else snapshot.classes))
    request = {
        "classes": [str(folder) for folder in folders],
        "probed": str(snapshot.probed.folder),
        "libraries": [str(jar) for jar in (*module.runner_classpath, *snapshot.libraries)],
        "resources": snapshot.resources_version,
        "selectors": [{"class": selector.class_name, "method": selector.method} for selector in selectors],
        "inOrder": in_order,
        "selection": asdict(replace(selection, classes=())),
        "probes": snapshot.probes.count if probed else 0,
        "timeoutMillis": int(timeout * 1000),
        **(arguments or {}),
    }
    run = _Run(selectors, timeout, set() if touched is None else touched)
    while selectors and run.attempt(worker, operation, request, job):
        pass
    return [replace(result, message=_without_values(result.message, module)) for result in run.results]


def _without_values(message: str, module: Module) -> str:
    """A failing test may quote a secret that the build gave it."""
    names = {
        value: name
        for each in module.executions
        for name, value in each.values
        if len(value) >= _SHORTEST_SECRET
    }
    if not (names and message):
        return message
    longest_first = sorted(names, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), lambda found: f"<{names[found[0]]}>", message)


class _Run:
    """Follows the worker's events over as many JVMs as the tests use up."""

    def __init__(self, selectors: Sequence[Selector], timeout: float, touched: set[str]) -> None:
        self.results: list[TestResult] = []
        self._selectors = selectors
        self._timeout = timeout
        self._touched = touched
        self._done: set[str] = set()
        self._running: list[Message] = []
        self._stop: Message | None = None
        self._spare_lives = 1

    def attempt(self, worker: Worker, operation: str, request: Message, job: Job) -> bool:
        """Runs what is not done yet, and tells whether anything may be left."""
        job.check()
        self._running, self._stop = [], None
        try:
            answer = worker.request(
                operation,
                {**request, "skip": sorted(self._done)},
                job=Patient(job, _PATIENCE_SECONDS),
                timeout=self._timeout + _SLACK_SECONDS,
                on_event=self._on_event,
            )
        except WorkerDied as death:
            job.check()
            if not self._stop:
                self._touched.add(EVERYTHING)  # what it touched last is lost
            status = "timeout" if isinstance(death, WorkerTimeout) else "crashed"
            return self._blame(self._stop or {"status": status, "message": str(death)})
        if answer["spent"]:
            worker.kill()
        if answer["refused"]:
            raise UserError(
                f"JUnit could not start: {answer['refused']}",
                "Check that the build's own test run works, and that its JUnit jars are of one version.",
            )
        return self._blame(self._stop) if self._stop else False

    def _on_event(self, event: Message) -> None:
        self._touched.update(event.get("touched", ()))
        if event["kind"] == "started":
            self._running.append(event)
        elif event["kind"] == "stopped":
            self._stop = self._stop or event
        elif event["kind"] == "finished":
            if self._running and self._running[-1]["id"] == event["id"]:
                self._running.pop()
            if event["class"]:
                self._done.add(event["id"])
            self._record(event)

    def _blame(self, stop: Message) -> bool:
        """Lays the end of the JVM on whatever was running."""
        if not self._running and stop["status"] == "crashed" and self._spare_lives:
            self._spare_lives -= 1  # no test had begun, so it may have been killed from outside
            return True
        culprit = self._running[-1] if self._running else _NOBODY
        self._record({**culprit, **stop})
        if not culprit["class"] or culprit["anchor"] in self._done:
            return False
        self._done.add(culprit["anchor"])
        return True

    def _record(self, event: Message) -> None:
        hits = int(event.get("hits", "0"), 16)
        extras = event.get("extras") or {}
        if event["test"] or hits or extras or event["status"] != "passed":
            self.results.append(
                TestResult(
                    event["class"] or self._selectors[0].class_name,
                    event["method"],
                    event["status"],
                    event["message"],
                    hits,
                    event.get("line"),
                    not event["test"],
                    extras,
                )
            )
