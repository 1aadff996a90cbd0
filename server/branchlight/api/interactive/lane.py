"""Runs one project's long work on a thread of its own, so that no reply ever waits for it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from branchlight.job import Cancelled, Job
from branchlight.jvm.javac.compiler import on_behalf_of

T = TypeVar("T")


class Lane:
    """One piece of work at a time, in order. Any other work cancels background work."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._unfinished: dict[Future[Any], Job] = {}
        self._background = Job()

    async def run(self, work: Callable[[], T], job: Job, *, background: bool = False) -> T:
        """Raises `Cancelled` if the job is cancelled. Cancelling the caller cancels the job."""
        self._background.cancel()
        self._background = job if background else Job()
        try:
            result = self._thread.submit(_do, work, job)
        except RuntimeError:  # it has been closed
            raise Cancelled from None
        self._unfinished[result] = job
        result.add_done_callback(self._unfinished.pop)
        try:
            return await asyncio.wrap_future(result)
        except asyncio.CancelledError:
            job.cancel()
            raise

    def close(self, seconds: float) -> None:
        """Cancels all work, and waits that long for the running piece to stop."""
        self._thread.shutdown(wait=False)
        unfinished = self._unfinished.copy()
        for job in unfinished.values():
            job.cancel()
        wait(unfinished, seconds)


def _do(work: Callable[[], T], job: Job) -> T:
    job.check()
    try:
        with on_behalf_of(job):
            return work()
    except Exception:
        job.check()  # cancelling kills workers, so whatever cancelled work raises says nothing of the project
        raise
