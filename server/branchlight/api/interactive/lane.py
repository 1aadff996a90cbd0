"""Runs one project's long work on a thread of its own, so that no reply ever waits for it."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from branchlight.job import Cancelled, Job
from branchlight.jvm.javac.compiler import on_behalf_of

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Work:
    run: Callable[[], Any]
    job: Job
    background: bool
    result: Future[Any]


class Lane:
    """One piece of work at a time, in order. Background work goes last, and any other work cancels it."""

    def __init__(self, name: str) -> None:
        self._changed = threading.Condition()
        self._waiting: list[_Work] = []
        self._running: _Work | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    async def run(self, work: Callable[[], T], job: Job, *, background: bool = False) -> T:
        """Raises `Cancelled` if the job is cancelled. Cancelling the caller cancels the job."""
        result: Future[T] = Future()
        with self._changed:
            if self._closed:
                raise Cancelled
            self._waiting.append(_Work(work, job, background, result))
            if not background and self._running and self._running.background:
                self._running.job.cancel()
            self._changed.notify()
        try:
            return await asyncio.wrap_future(result)
        except asyncio.CancelledError:
            job.cancel()
            raise

    def close(self, seconds: float) -> None:
        """Cancels all work, and waits that long for the running piece to stop."""
        with self._changed:
            self._closed = True
            for work in filter(None, [self._running, *self._waiting]):
                work.job.cancel()
            self._changed.notify()
        self._thread.join(seconds)

    def _serve(self) -> None:
        while work := self._take():
            if not work.result.set_running_or_notify_cancel():
                continue
            try:
                work.job.check()
                with on_behalf_of(work.job):
                    work.result.set_result(work.run())
            except Exception as error:
                # Cancelling kills workers, so whatever cancelled work raises says nothing of the project.
                work.result.set_exception(Cancelled() if work.job.cancelled else error)

    def _take(self) -> _Work | None:
        with self._changed:
            self._running = None
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._waiting:
                first = min(range(len(self._waiting)), key=lambda index: self._waiting[index].background)
                self._running = self._waiting.pop(first)
            return self._running
