"""Runs generated inputs against the user's real code, under the guard. See docs/guard.md."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import compress

from branchlight.candidate.nodes import Candidate
from branchlight.candidate.types import Member
from branchlight.job import Job
from branchlight.jvm.mutants import Mutated
from branchlight.jvm.outcome import Observation, Run
from branchlight.jvm.sandbox.batch import Batch
from branchlight.jvm.sandbox.comparison import PairedRun, decode_paired_run
from branchlight.jvm.sandbox.contrast import Contrast, Variant, decode_contrast
from branchlight.jvm.sandbox.fuzzing import Fuzzed, Fuzzing, decode_fuzzed, encode_fuzzing
from branchlight.jvm.sandbox.guarded_jvm import GuardedJvm, JvmPair
from branchlight.jvm.sandbox.guarded_tests import GuardedTests
from branchlight.jvm.sandbox.mutant_run import MutantOptions, MutantRun, decode_mutant_run
from branchlight.jvm.sandbox.observation import observation_of, translations_in
from branchlight.jvm.sandbox.wire import Encoder, decode_run
from branchlight.jvm.sandbox.wire_observations import ObservationDecoder
from branchlight.jvm.snapshot import Snapshot
from branchlight.jvm.worker.process import Message
from branchlight.project.jdk import Jdk

Getters = Callable[[str], Sequence[Member]]
"""What may be read from an object, by the binary name of its class."""

_ALL_STEPS = 2**31 - 1
_WARMER = 10


class Sandbox:
    """Two warm JVMs: one like the user's, and a perturbed one that tells what depends on the machine.

    Use it from one thread at a time. Only `close` may come from another.
    """

    def __init__(self, jdk: Jdk) -> None:
        self.tests = GuardedTests(jdk)
        """Another thread may use it meanwhile."""
        self._snapshot: Snapshot | None = None
        self._jvms = JvmPair(jdk)
        self._encoder = Encoder()
        self._translations: list[str] = []
        self._getters: dict[tuple[str, int], Member] = {}
        self._in_flight: Batch | None = None
        self._used = False
        self.polluters = 0
        """Counts the observed calls that left static state changed."""

    def load(self, snapshot: Snapshot) -> None:
        """Takes the classes that candidates and tests run against, with their static state as new."""
        self.tests.load(snapshot)
        if snapshot is self._snapshot and not self._used:
            return
        self._abandon()
        self._jvms.suit(snapshot.module)
        for jvm in self._jvms:
            jvm.await_background(Job())
        if snapshot is not self._snapshot:
            self._warm_with(None)
            self._translations = translations_in(snapshot)
        self._snapshot, self._used, self._encoder, self._getters = snapshot, False, Encoder(), {}
        for jvm in self._jvms:
            jvm.use(snapshot, self._encoder)

    def start(self, snapshot: Snapshot) -> None:
        """As `load`. It also has the JVMs start, and returns meanwhile."""
        self.load(snapshot)
        for jvm in self._jvms:
            jvm.in_background(GuardedJvm.prepare)

    def rehearse(self, candidates: Sequence[Candidate], getters: Getters) -> None:
        """Has the perturbed JVM load what these need, and returns meanwhile."""
        encoded = [self._encoder.candidate(candidate) for candidate in candidates]
        self._jvms[True].in_background(lambda _: self._observe_elsewhere(encoded, (), getters, Job()))

    def ensure_loaded(self, snapshot: Snapshot) -> None:
        """As `load`, but classes that are loaded already stay warm."""
        if snapshot is not self._snapshot or self._in_flight:
            self.load(snapshot)

    def run(self, candidates: Sequence[Candidate], watched: int, job: Job) -> list[Run]:
        """Runs each once. In between, only the called class's static state is put back, if it is small."""
        job.check()
        return self.collect(self.submit(candidates, watched), job)

    def submit(
        self,
        candidates: Sequence[Candidate],
        watched: int,
        steps: int = _ALL_STEPS,
        seconds: float = math.inf,
        fuzzing: Fuzzing | None = None,
    ) -> Batch:
        """Starts `run`, and returns while the JVM works.

        A candidate that needs more `steps` is a hang. One whose turn comes after `seconds` is `unbuilt`.
        The `fuzzing` comes last, and `fuzzed` gives its result.
        """
        encoded = [self._encoder.candidate(candidate) for candidate in candidates]
        encoded += [encode_fuzzing(fuzzing, self._encoder)] if fuzzing else []
        self._settle(Job())
        self._in_flight = Batch(
            self._jvms[False],
            "sandbox.Run",
            encoded,
            {"watched": f"{watched:x}", "steps": steps, "millis": int(min(1000 * seconds, 2**31))},
        )
        return self._in_flight

    def collect(self, batch: Batch, job: Job) -> list[Run]:
        if batch is self._in_flight:
            self._in_flight = None
        return [decode_run(answer) for answer in batch.finish(job)[: batch.size]]

    def fuzzed(self, batch: Batch, job: Job) -> Fuzzed:
        """After `collect`."""
        return decode_fuzzed(batch.finish(job)[batch.size])

    def warm(self, candidate: Candidate, job: Job) -> int | None:
        """Gives a candidate that ran out of steps far more, and then says how many a second run needs.

        If that is far fewer, it has filled a table on first use. From then on it runs before all others, as
        an initialiser does, even if it throws before its final call. None if either run was stopped.
        """
        self._settle(job)
        (answer,) = Batch(self._jvms[False], "sandbox.Warm", [self._encoder.candidate(candidate)], {}).finish(
            job
        )
        if answer["ending"] not in ("returned", "threw", "unbuilt"):
            return None
        first, second = answer["steps"]
        if first > _WARMER * second:
            self._warm_with(candidate)
        return int(second)

    def _warm_with(self, candidate: Candidate | None) -> None:
        for jvm in self._jvms:
            jvm.warm_up = candidate
        self.tests.warming = candidate is not None

    def glance(self, candidates: Sequence[Candidate], steps: int, job: Job) -> list[Observation]:
        """As cheap as `run`, with the result where it is a plain value. Only `observe` shows it stable."""
        job.check()
        self._settle(job)
        encoded = [self._encoder.candidate(candidate) for candidate in candidates]
        answers = Batch(self._jvms[False], "sandbox.Glance", encoded, {"steps": steps}).finish(job)
        return list(map(ObservationDecoder(self._encoder.members, {}).sample, answers))

    def observe(
        self, candidates: Sequence[Candidate], getters: Getters, job: Job, later: Sequence[Candidate] = ()
    ) -> list[Observation]:
        """Runs each with fresh static state, and keeps what stays the same whenever and wherever it runs.

        That includes after the `later` ones, which the caller has yet to observe.
        """
        job.check()
        self._settle(job)
        home, away = self._jvms
        encoded = [self._encoder.candidate(candidate) for candidate in candidates]
        decoder = ObservationDecoder(self._encoder.members, self._getters)
        away.in_background(GuardedJvm.prepare)
        others = [{"later": self._encoder.candidate(candidate)} for candidate in later]
        abroad: dict[int, Message] = {}
        has_left = False

        def travel(indexes: Sequence[int], known: Sequence[str]) -> None:
            travellers = [encoded[index] for index in indexes]
            abroad.update(zip(indexes, self._observe_elsewhere(travellers, known, getters, job), strict=True))

        def answer(question: Message) -> Message:
            nonlocal has_left
            if "getters" in question:
                return self._answering(home, getters)(question)
            if not has_left:  # a JVM that takes over from a dead one has only some of the candidates
                indexes = list(compress(range(len(encoded)), question["completed"]))
                away.in_background(lambda _: travel(indexes, question["known"]))
            has_left = True
            return {}

        batch = Batch(home, "sandbox.Observe", [*encoded, *others], {}, answer)
        answers = batch.finish(job)[: batch.size]
        self.polluters += batch.last_result.get("polluters", 0)
        known = batch.last_result.get("known", [])
        away.await_background(job)
        completed = [index for index, each in enumerate(answers) if "others" in each]
        travel([index for index in completed if index not in abroad], known)
        abroad = {index: abroad[index] for index in completed}
        assert self._snapshot
        module = self._snapshot.module
        return [
            observation_of(decoder, each, abroad.get(index), module) for index, each in enumerate(answers)
        ]

    def _observe_elsewhere(
        self, encoded: Sequence[object], known: Sequence[str], getters: Getters, job: Job
    ) -> list[Message]:
        away, arguments = self._jvms[True], {"known": known, "translations": self._translations}
        answering = self._answering(away, getters)
        return Batch(away, "sandbox.ObserveElsewhere", encoded, arguments, answering).finish(job)

    def contrast(
        self,
        trials: Sequence[tuple[Candidate, Sequence[Variant]]],
        detailed: bool,
        getters: Getters,
        job: Job,
    ) -> list[Contrast | None]:
        """Runs each candidate and its variants once, with fresh static state."""
        job.check()
        self._settle(job)
        home, encode = self._jvms[False], self._encoder.candidate
        encoded = [
            (encode(candidate), [each if isinstance(each, int) else encode(each) for each in variants])
            for candidate, variants in trials
        ]
        batch = Batch(
            home, "sandbox.Contrast", encoded, {"detailed": detailed}, self._answering(home, getters)
        )
        decoder = ObservationDecoder(self._encoder.members, self._getters)
        return [decode_contrast(answer, decoder) for answer in batch.finish(job)]

    def try_mutants(
        self,
        mutated: Mutated,
        trials: Sequence[tuple[Candidate, int]],
        options: MutantOptions,
        getters: Getters,
        job: Job,
    ) -> list[MutantRun]:
        """Each trial is a candidate with its own mutants. Static state is treated as by `run`."""
        assert self._snapshot, "Sandbox.load comes first"
        job.check()
        self._settle(job)
        home = self._jvms[False]
        encoded = [(self._encoder.candidate(candidate), f"{own:x}") for candidate, own in trials]
        arguments = asdict(options) | {
            "others": f"{options.others:x}",
            "mutants": mutated.count,
            "classes": [str(folder) for folder in (mutated.generation.folder, *self._snapshot.classes)],
        }
        answers = Batch(
            home, "sandbox.TryMutants", encoded, arguments, self._answering(home, getters)
        ).finish(job)
        decoder = ObservationDecoder(self._encoder.members, self._getters)
        return [decode_mutant_run(answer, decoder) for answer in answers]

    def compare(
        self,
        old: Snapshot,
        candidates: Sequence[Candidate],
        changed: int,
        watched: int,
        steps: int,
        getters: Getters,
        job: Job,
    ) -> list[PairedRun]:
        """As `run`. A candidate that takes one of the `changed` probes also runs on the old classes."""
        job.check()
        self._settle(job)
        home = self._jvms[False]
        encoded = [self._encoder.candidate(candidate) for candidate in candidates]
        classes = [str(folder) for folder in old.classes]
        arguments = {"classes": classes, "changed": f"{changed:x}", "watched": f"{watched:x}", "steps": steps}
        batch = Batch(home, "sandbox.Compare", encoded, arguments, self._answering(home, getters))
        decoder = ObservationDecoder(self._encoder.members, self._getters)
        return [decode_paired_run(answer, decoder) for answer in batch.finish(job)]

    def close(self) -> None:
        self._jvms.close()
        self.tests.close()

    def _settle(self, job: Job) -> None:
        """The JVM takes one request at a time. A finished batch keeps its answers for `collect`."""
        self._used = True
        self._jvms[False].await_background(job)
        batch, self._in_flight = self._in_flight, None
        if batch:
            batch.finish(job)

    def _abandon(self) -> None:
        """A batch that was never collected, as after a cancellation, is not worth waiting for."""
        if self._in_flight:
            self._in_flight = None
            self._jvms[False].kill()

    def _answering(self, jvm: GuardedJvm, getters: Getters) -> Callable[[Message], Message]:
        def answer(question: Message) -> Message:
            name = question["getters"]
            found = {self._encoder.index(getter): getter for getter in getters(name)}
            self._getters.update(((name, index), getter) for index, getter in found.items())
            return jvm.with_members({"getters": list(found)})

        return answer
