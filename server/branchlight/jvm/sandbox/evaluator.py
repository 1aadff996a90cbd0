"""A guarded JVM for the symbolic solver, which cannot wait for a turn at the search's."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from branchlight.candidate.nodes import Call, Candidate
from branchlight.job import Job
from branchlight.jvm.outcome import Effect, Ending, Thrown
from branchlight.jvm.sandbox.batch import Batch
from branchlight.jvm.sandbox.guarded_jvm import GuardedJvm
from branchlight.jvm.sandbox.options import options_of
from branchlight.jvm.sandbox.wire import Encoder, decode_effect, decode_thrown
from branchlight.jvm.snapshot import Snapshot
from branchlight.jvm.worker.process import Message, WorkerDied

Copy = Sequence[Any] | None
"""A value: null, `literal` (its class, itself), `enum` (its class, its name), `array` (its class, its items),
`same` (as the receiver, -1, or as an argument), or any other `object` (its class)."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    ending: Ending
    thrown: Thrown | None
    effect: Effect | None
    unreliable: bool
    """The values depend on the clock or on random numbers, or the trace was cut."""
    trace: tuple[int, ...] = ()
    result: Copy = None
    changed: Mapping[int, Copy] = field(default_factory=dict)
    """The new contents of the receiver (-1) and the arguments, for arrays, builders and collections."""

    @property
    def completed(self) -> bool:
        return self.ending in ("returned", "threw") and not self.unreliable


class Evaluator:
    """Starts its JVM on first use. Static state is kept from one call to the next. Any thread may use it."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._jvm: GuardedJvm | None = None
        self._options: tuple[str, ...] = ()
        self._snapshot: Snapshot | None = None
        self._encoder = Encoder()
        self._closed = False

    def values(self, snapshot: Snapshot, call: Call) -> Evaluation:
        return self._run(snapshot, [Candidate(call)], {"values": True, "traced": []}, Job())[0]

    def traces(
        self, snapshot: Snapshot, candidates: Sequence[Candidate], probes: Sequence[int], job: Job
    ) -> list[Evaluation]:
        """Each trace holds those of the branch probes that the final call took, in order."""
        return self._run(snapshot, candidates, {"values": False, "traced": list(probes)}, job)

    def close(self) -> None:
        self._closed = True
        if self._jvm:
            self._jvm.close()

    def _run(
        self, snapshot: Snapshot, candidates: Sequence[Candidate], arguments: Message, job: Job
    ) -> list[Evaluation]:
        with self._turn:
            jvm = self._loaded(snapshot)
            encoded = [self._encoder.candidate(candidate) for candidate in candidates]
            return [
                _evaluation(each) for each in Batch(jvm, "sandbox.Evaluate", encoded, arguments).finish(job)
            ]

    def _loaded(self, snapshot: Snapshot) -> GuardedJvm:
        if self._jvm and self._snapshot is snapshot:
            return self._jvm
        options = options_of(snapshot.module)
        if not self._jvm or options != self._options:
            if self._jvm:
                self._jvm.close()
            self._jvm = GuardedJvm(snapshot.jdk, options, perturbed=False)
        if self._closed:  # by another thread, perhaps just now
            self._jvm.close()
            raise WorkerDied("The worker was shut down.")
        self._options, self._snapshot, self._encoder = options, snapshot, Encoder()
        self._jvm.use(snapshot, self._encoder)
        return self._jvm


def _evaluation(answer: Message) -> Evaluation:
    return Evaluation(
        answer["ending"],
        decode_thrown(answer.get("thrown")),
        decode_effect(answer.get("effect")),
        answer.get("unreliable", False),
        tuple(answer.get("trace", ())),
        answer.get("result"),
        dict(answer.get("changed", ())),
    )
