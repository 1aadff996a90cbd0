"""Cancellation and progress for long work."""

import contextlib
import threading
from collections.abc import Callable, Iterator


class Cancelled(Exception):
    """Raised inside a job that was cancelled. Only the edge (lsp, cli) catches it."""


class Job:
    """Passed down through long work, which reports to it and lets it interrupt."""

    def __init__(self, on_progress: Callable[[str, float | None], None] | None = None) -> None:
        self._cancelled = threading.Event()
        self._finishing = threading.Event()
        self._on_progress = on_progress
        self._has_tests_to_keep = False

    def cancel(self) -> None:
        self._cancelled.set()

    def finish_early(self) -> None:
        """Ends the solving. What has been found by then is still confirmed, written and verified."""
        self._finishing.set()

    @contextlib.contextmanager
    def generating(self, *, with_model: bool) -> Iterator[None]:
        """Within this, `stop` keeps what has been found. Not so with a model, which would go on spending."""
        self._has_tests_to_keep = not with_model
        try:
            yield
        finally:
            self._has_tests_to_keep = False

    def stop(self) -> None:
        """For Ctrl-C or a cancel button. The first ends a generation early, and any other cancels."""
        if self._has_tests_to_keep and not self.finishing:
            self.finish_early()
        else:
            self.cancel()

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
