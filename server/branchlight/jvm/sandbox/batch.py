"""One request for many candidates, which outlives the JVM that it was sent to."""

from collections.abc import Callable, Sequence

from branchlight.job import Job
from branchlight.jvm.sandbox.guarded_jvm import GuardedJvm
from branchlight.jvm.worker.cancellation import Patient
from branchlight.jvm.worker.process import Message, WorkerDied, WorkerTimeout

_PATIENCE_SECONDS = 1


class Batch:
    """Candidates on their way through a JVM, and through the next if one of them ends it."""

    def __init__(
        self,
        jvm: GuardedJvm,
        operation: str,
        candidates: Sequence[object],
        arguments: Message,
        on_question: Callable[[Message], Message] | None = None,
    ) -> None:
        self._jvm = jvm
        self._operation = operation
        self._candidates = candidates
        self._arguments = arguments
        self._on_question = on_question
        self._answers: dict[int, Message] = {}
        self._sent: list[int] = []
        self._one_by_one = False
        self.last_result: Message = {}
        self.size = sum(not isinstance(each, dict) for each in candidates)
        """Leaves out those at the end that are marked for another use."""
        self._send()

    def finish(self, job: Job) -> list[Message]:
        while self._sent:
            try:
                self.last_result = self._jvm.receive_answers(
                    Patient(job, _PATIENCE_SECONDS), self._on_question
                )
                answers = zip(self._sent, self.last_result["answers"], strict=True)
                self._answers.update((index, answer) for index, answer in answers if answer)
            except WorkerDied as death:
                # Nothing says which candidate it was, so they take turns until it happens again.
                if self._one_by_one:
                    ending = "hang" if isinstance(death, WorkerTimeout) else "exhausted"
                    self._answers[self._sent[0]] = {"ending": ending, "hits": "0"}
                self._one_by_one = not self._one_by_one
            finally:
                self._sent = []
            job.check()
            self._send()
        return [self._answers[index] for index in range(len(self._candidates))]

    def _send(self) -> None:
        waiting = [index for index in range(len(self._candidates)) if index not in self._answers]
        self._sent = waiting[:1] if self._one_by_one else waiting
        if self._sent:
            self._jvm.send_candidates(
                self._operation, [self._candidates[i] for i in self._sent], self._arguments
            )
