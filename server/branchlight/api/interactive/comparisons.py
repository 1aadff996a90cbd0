"""What the saved files' changes do to behaviour, against HEAD."""

import asyncio
import logging
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, Literal

from branchlight.api.display.marks import same_text
from branchlight.api.interactive.events import Compared
from branchlight.api.interactive.layout import Layout
from branchlight.api.interactive.saved import Texts
from branchlight.job import Cancelled, Job
from branchlight.pipeline.comparing.results import Comparison, Request
from branchlight.project.settings import Settings
from branchlight.source.text import Text

log = logging.getLogger(__name__)

_TURNS = 2
"""Of background solving: what one file's comparison may take."""


class Comparisons:
    """Of one project. Use it on the event loop only.

    A comparison has a thread and workers of its own, so that measuring never waits for one to stop.
    """

    def __init__(
        self, root: Path, options: Callable[[], Mapping[str, Any]], emit: Callable[[Compared], None]
    ) -> None:
        self._root, self._options, self._emit = root, options, emit
        self._saved: dict[Path, None] = {}
        self._changes = 0
        self._current: dict[Path, Comparison | None] = {}
        """Those that no change on disk has overtaken. None for one that failed."""

    def of(self, path: Path, text: Text) -> Comparison | None:
        """While that text is the one that was compared."""
        comparison = self._current.get(path)
        compared = comparison.texts.get(path) if comparison else None
        return comparison if compared and same_text(text.content, compared.content) else None

    def changed(self, paths: Collection[Path], layout: Layout) -> None:
        main = [path for path in paths if not layout.is_test(path)]
        if main or not paths:
            self._changes += 1
            self._current.clear()
        self._saved |= dict.fromkeys(main)

    async def catch_up(
        self, opened: Collection[Path], measured: Collection[Path], settings: Settings
    ) -> None:
        """Compares the open files that have been saved."""
        self._saved = {path: None for path in self._saved if path in opened}
        for path in reversed(list(self._saved)) if settings.compare_on_save else ():
            if path not in self._current and path in measured:
                try:
                    await self.refresh(path, _TURNS * settings.branch_budget_seconds, Job())
                except Cancelled:
                    raise
                except Exception as error:  # nobody asked, and many a project is in no repository
                    log.info("Comparing %s failed: %s", path, error)
                    self._current[path] = None

    async def refresh(self, path: Path, seconds: float | None, job: Job) -> Comparison:
        changes = self._changes
        comparison = await self._run(job, [(path, None)], seconds=seconds)
        if changes == self._changes:
            self._current[path] = comparison
            self._emit(Compared())
        return comparison

    async def with_tests(
        self, path: Path, line: int | None, tests: Literal["new", "old"], open_texts: Texts, job: Job
    ) -> Comparison:
        return await self._run(job, [(path, line)], tests=tests, open_texts=open_texts)

    async def _run(self, job: Job, targets: list[tuple[Path, int | None]], **more: Any) -> Comparison:
        request = Request(self._root, "HEAD", targets, settings=self._options(), **more)

        def work() -> Comparison:
            from branchlight.pipeline.comparing.compare import compare  # the solvers are slow to load

            return compare(request, job)

        try:
            return await asyncio.to_thread(work)
        except asyncio.CancelledError:
            job.cancel()
            raise
