"""Runs JUnit tests under the guard, in JVMs that no candidate has used."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from branchlight.job import Job
from branchlight.jvm import junit
from branchlight.jvm.junit import Selector, TestResult
from branchlight.jvm.mutants import Mutated
from branchlight.jvm.sandbox.guarded_jvm import GuardedJvm, JvmPair
from branchlight.jvm.sandbox.options import private_properties
from branchlight.jvm.sandbox.wire import Encoder
from branchlight.jvm.snapshot import Snapshot
from branchlight.jvm.worker.process import Message
from branchlight.project.execution import Selection
from branchlight.project.jdk import Jdk

_TEST_SECONDS = 20
_POLL_SECONDS = 0.05
_NO_TEST = Selector("java.lang.Object")


class GuardedTests:
    """One JVM is like the user's, and the other is perturbed. Threads take turns at each."""

    def __init__(self, jdk: Jdk) -> None:
        self._jvms = JvmPair(jdk)
        self._turns = threading.Lock(), threading.Lock()
        self._snapshot: Snapshot | None = None
        self.warming = False
        """The code fills a large table on first use, so a test gets the steps of an initialiser."""
        self.cold = True
        """No real test has been run since the JVMs started."""

    def load(self, snapshot: Snapshot) -> None:
        """Takes the classes that tests run against. Each run has its own copy of them."""
        if snapshot is not self._snapshot:
            self._jvms.suit(snapshot.module)
            self._snapshot, self.warming = snapshot, False

    def start(self, job: Job) -> None:
        """Has the JVMs start and load JUnit, and returns meanwhile."""
        assert self._snapshot, "load comes first"
        idle = [jvm for jvm in self._jvms if jvm.pid is None]
        # JUnit reads its settings from the tests' resources, and only once.
        compiled = self._snapshot.compile_tests(job) if idle else ()
        for jvm in idle:
            self.cold = True
            jvm.in_background(
                lambda jvm: self._run(
                    jvm.perturbed, [each.folder for each in compiled], [_NO_TEST], False, Job(), {}
                )
            )

    def run(
        self,
        test_classes: Sequence[Path],
        selectors: Sequence[Selector],
        probed: bool,
        job: Job,
        *,
        perturbed: bool = False,
        touched: set[str] | None = None,
        varied: tuple[str, int] = ("", 0),
    ) -> list[TestResult]:
        """Runs tests in the given order, from fresh static state.

        One that the guard stopped has failed, whatever it asserts; `wire.decode_effect` reads the `effect` in
        its extras. With `touched`, which gains the files that they load, the extras have their `changes` too.
        `varied` is a source and a round, as VariedTests.java takes them.
        """
        self.cold = False
        arguments = {"noteChanges": touched is not None, "vary": varied[0], "round": varied[1]}
        return self._run(perturbed, test_classes, selectors, probed, job, arguments, touched=touched)

    def run_as_in_build(
        self,
        test_classes: Sequence[Path],
        selectors: Sequence[Selector],
        selection: Selection,
        perturbed: bool,
        job: Job,
    ) -> list[TestResult]:
        """As `run`, but each test meets all that the earlier ones have left, settings included."""
        arguments = {"warming": True, "asInBuild": True}
        return self._run(perturbed, test_classes, selectors, False, job, arguments, selection)

    def run_mutants(
        self,
        mutated: Mutated,
        test_classes: Sequence[Path],
        turns: Sequence[tuple[Selector, int | None]],
        seconds: float,
        job: Job,
    ) -> list[TestResult]:
        """Runs each test under its mutant, or none, all on one copy of the classes.

        A result's extras have its `turn` and, with no mutant, those `reached` and `infected`, in hexadecimal.
        Turns may be missing after one that ended the JVM, and those of mutants are after `seconds`.
        """
        arguments = {
            "announce": True,
            "selected": [-1 if mutant is None else mutant for _, mutant in turns],
            "mutants": mutated.count,
            "mutantMillis": int(min(1000 * seconds, 2**31)),
        }
        classes = [mutated.generation.folder, *test_classes]
        return self._run(False, classes, [selector for selector, _ in turns], False, job, arguments)

    def close(self) -> None:
        self._jvms.close()

    def _run(
        self,
        perturbed: bool,
        test_classes: Sequence[Path],
        selectors: Sequence[Selector],
        probed: bool,
        job: Job,
        arguments: Message,
        selection: Selection = junit.ALL,
        touched: set[str] | None = None,
    ) -> list[TestResult]:
        snapshot = self._snapshot
        assert snapshot, "load comes first"
        module = snapshot.module
        with self._turn(perturbed, snapshot, job) as jvm:
            return junit.run_tests(
                jvm,
                snapshot,
                test_classes,
                selectors,
                probed,
                job,
                timeout=_TEST_SECONDS,
                in_order=True,
                selection=selection,
                touched=touched,
                operation="sandbox.Tests",
                # Tests get what the build would give them, which candidates do not.
                arguments={
                    "perturbed": perturbed,
                    "warming": self.warming,
                    "project": [str(module.root)],
                    "properties": private_properties(module),
                    "variables": dict(module.test_environment),
                    **arguments,
                },
            )

    @contextlib.contextmanager
    def _turn(self, perturbed: bool, snapshot: Snapshot, job: Job) -> Iterator[GuardedJvm]:
        jvm, turn = self._jvms[perturbed], self._turns[perturbed]
        while not turn.acquire(timeout=_POLL_SECONDS):
            job.check()
        try:
            if jvm.snapshot is not snapshot:
                jvm.use(snapshot, Encoder())
            yield jvm
        finally:
            turn.release()
