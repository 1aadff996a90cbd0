"""Cancellation and progress for long work."""

import threading
from collections.abc import Callable


class Cancelled(Exception):
    """Raised inside a job that was cancelled. Only the edge (lsp, cli) catches it."""


class Job:
    """Passed down through long work, which reports to it and lets it interrupt."""

    def __init__(self, on_progress: Callable[[str, float | None], None] | None = None) -> None:
        self._cancelled = threading.Event()
        self._finishing = threading.Event()
        self._on_progress = on_progress

    def cancel(self) -> None:
        self._cancelled.set()

    def finish_early(self) -> None:
        """Ends the solving. What has been found by then is still confirmed, written and verified."""
        self._finishing.set()

    @property
    def finishing(self) -> bool:
        return self._finishing.is_set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def report(self, message: str, fraction: float | None = None) -> None:
        self.check()
        if self._on_progress:
            self._on_progress(message, fraction)
