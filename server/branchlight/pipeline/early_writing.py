"""Writes beside the search: first to warm javac and the tests' JVMs, and then to show what is ready."""

import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from branchlight.candidate.nodes import Candidate
from branchlight.candidate.tree import has_mocks
from branchlight.job import Job
from branchlight.jvm.worker.cancellation import Patient
from branchlight.pipeline.file_context import FileContext
from branchlight.pipeline.generated import Generated, generated_from
from branchlight.solve.budget import Deadline
from branchlight.solve.finishing import Listener
from branchlight.solve.results import Witness
from branchlight.source.text import Text
from branchlight.write.order import in_reading_order
from branchlight.write.verify.warm_up import warm_up
from branchlight.write.writer import write_tests

log = logging.getLogger(__name__)


class EarlyWriter(Listener):
    """Close it before the tests are written for good."""

    def __init__(
        self,
        context: FileContext,
        open_texts: Mapping[Path, Text],
        on_preview: Callable[[Generated], None] | None,
        previews: Deadline,
        job: Job,
    ) -> None:
        """No preview is begun after the deadline, when the finished tests are about to come."""
        self._context, self._open_texts = context, open_texts
        self._on_preview, self._previews = on_preview, previews
        self._job = Patient(job, 0)  # which reports nothing
        self._thread = ThreadPoolExecutor(1, "writer")

    def first_found(self, candidates: Sequence[Candidate]) -> None:
        sandbox = self._context.solvers.sandbox
        if sandbox.tests.cold:
            mocks = any(map(has_mocks, candidates))
            self._begin(
                lambda: warm_up(self._context.subject, sandbox.tests, self._open_texts, mocks, self._job)
            )

    def confirmed(self, witnesses: Sequence[Witness]) -> None:
        if self._on_preview and witnesses and not self._previews.passed:
            self._begin(lambda: self._preview(witnesses))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _begin(self, work: Callable[[], None]) -> None:
        def attempt() -> None:
            try:
                work()
            except Exception as error:  # writing for good will meet the same, and say so
                log.info("Tests could not be written early: %r", error)

        self._thread.submit(attempt)

    def _preview(self, witnesses: Sequence[Witness]) -> None:
        context = self._context
        subject = context.subject
        written = write_tests(
            subject,
            in_reading_order(subject, witnesses),
            context.solvers.sandbox,
            self._open_texts,
            self._job,
            others=context.other_tests(),
            row_of=context.cache.row,
        )
        if self._on_preview and written.tests:
            self._on_preview(generated_from(written, subject.snapshot.module.encoding))
