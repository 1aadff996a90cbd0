"""One project in the editor: its trust, and keeping its open files measured and solved."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, assert_never

from lsprotocol import types as lsp

from branchlight.api.events import Notice, Problem, Verified
from branchlight.api.expectations import tests_in
from branchlight.api.interactive import events
from branchlight.api.interactive.session import ProjectSession
from branchlight.errors import UserError
from branchlight.job import Cancelled, Job
from branchlight.lsp.documents import OpenDocument
from branchlight.lsp.editor import Editor
from branchlight.lsp.failures import Failures
from branchlight.lsp.polling import poll
from branchlight.lsp.problems import Problems
from branchlight.lsp.shown_documents import ShownDocuments
from branchlight.pipeline.faults import as_message
from branchlight.source.text import Text

_SETTLE_SECONDS = 0.02
"""Saving all files, or a checkout, comes as a burst of events."""
_SOLVE_AFTER_SECONDS = 0.2
"""Cancelled solving costs a new Z3 process, so it waits to see whether another save follows at once."""
_WATCHER_LAG_SECONDS = 2
_REST_AFTER_SECONDS = 300


class OpenProject:
    """Use it on the event loop only. The session is given work only once the project is trusted."""

    def __init__(
        self, root: Path, editor: Editor, options: Callable[[], Mapping[str, Any]], trusted: bool | None
    ) -> None:
        """`trusted` is the client's word, if it gave one."""
        self.root = root
        self.session = ProjectSession(root, options, self._open_texts, self._hear)
        self.documents: dict[Path, OpenDocument] = {}
        self.failures = Failures(editor, self.documents, self.session.text_of)
        self.problems = Problems(editor, self.documents)
        self.shown_documents = ShownDocuments()
        self._editor = editor
        self._may_ask = trusted is None
        self._trusted = self.session.has_trust_record if trusted is None else trusted
        self._asking: asyncio.Task[None] | None = None
        self._wanted = False
        self._again = False
        """The user asked for a run, so every test runs, whether or not a change has affected it."""
        self._measuring: asyncio.Task[None] | None = None
        self._ran_until = -math.inf
        self._solving: asyncio.Task[None] | None = None
        self._resting: asyncio.Task[None] | None = None
        self._polling: asyncio.Task[None] | None = None
        self._working = 0
        self._asked = False
        """The user waits for the run's result, so what they were told before is worth telling again."""

    def poll(self, on_change: Callable[[Iterable[Path]], None]) -> None:
        looking = poll(lambda: self.session.layout.stamps() if self.documents else None, on_change)
        self._polling = asyncio.create_task(looking)

    def opened(self, document: OpenDocument) -> None:
        self.documents[document.path] = document
        self.failures.publish(document.path)
        if self._resting:
            self._resting.cancel()
        layout = self.session.layout
        subject = layout.subject_of(document.path) if tests_in(document.text) else None
        if layout.may_be_main(document.path) or (
            subject and subject not in self.documents and not self.session.report_of(subject)
        ):
            self._measure_unasked()

    def closed(self, document: OpenDocument) -> None:
        del self.documents[document.path]
        self.failures.publish(document.path)
        self.rest(_REST_AFTER_SECONDS)

    def rest(self, after: float) -> None:
        """Ends the workers, unless a file is open by then. They start again when needed."""

        async def wait_and_rest() -> None:
            await asyncio.sleep(after)
            self._forget_problems()
            await self.session.rest()

        if self._resting:
            self._resting.cancel()
        if not self.documents:
            self._resting = asyncio.create_task(wait_and_rest())

    def is_affected_by(self, path: Path, saved: bool) -> bool:
        layout = self.session.layout
        if layout.is_build_file(path) or path in layout.reports:
            return True
        # Some tests write among their resources. Each run would then cancel itself and start another.
        running = self._working or time.monotonic() < self._ran_until + _WATCHER_LAG_SECONDS
        return layout.depends_on(path) and (saved or path.suffix == ".java" or not running)

    def changed(self, paths: Collection[Path] = ()) -> None:
        """Something that the tests depend on has changed on disk."""
        self.session.changed(paths)
        for path in paths:
            if path in self.documents:  # the last is solved first, and this is where the user is at work
                self.documents[path] = self.documents.pop(path)
        self.shown_documents.outdate()
        measured = [document for document in self.documents.values() if document.measured]
        for document in measured:
            document.outdate()
        self._editor.publish(measured)
        self._editor.refresh()
        self._stop_solving()
        if self.problems.lasting and not self._measures_unasked():
            self._forget_problems()
        self._measure_unasked()

    async def measure_now(self) -> None:
        """At the user's request."""
        await self.require_trust()
        self._asked = self._again = True
        await asyncio.shield(self._want_measuring())

    @property
    def awaits_trust(self) -> bool:
        return self._may_ask and not self._trusted

    def accept_trust(self) -> None:
        """The user has said so without being asked. A client's own "no" stands."""
        if not self._may_ask and not self._trusted:
            raise UserError(f"The editor does not trust {self.root.name}.", "Trust its workspace there.")
        if not self._trusted:
            self._keep_trust()
            if self._measuring:  # it may be waiting for an answer that never comes
                self._measuring.cancel()
                self._measuring = None
            self._editor.status(self.root, "idle")
            self._measure_unasked()

    async def require_trust(self) -> None:
        if not await self._is_trusted(ask_again=True):
            raise UserError(
                f"{self.root.name} is not trusted, so Branchlight runs none of its code.",
                "Trust the project, then ask again.",
            )

    @contextlib.asynccontextmanager
    async def working(self, title: str, token: lsp.ProgressToken | None = None) -> AsyncIterator[Job]:
        self._working += 1
        self._stop_solving()
        self._editor.status(self.root, "working", title)
        try:
            async with self._editor.progress(title, token) as job:
                yield job
        finally:
            self._working -= 1
            self._ran_until = time.monotonic()
            if not self._working:
                self._show_status()
                self._solving = asyncio.create_task(self._solve_in_background())

    def stop(self) -> None:
        self.shown_documents.outdate()  # an editor may keep them open, with nothing to follow the code
        for task in (self._asking, self._measuring, self._solving, self._resting, self._polling):
            if task:
                task.cancel()

    def _open_texts(self) -> dict[Path, Text]:
        return {each.path: each.text for each in list(self.documents.values())}

    def _hear(self, event: events.ProjectEvent) -> None:
        match event:
            case events.Reported(report, outdated):
                if document := self.documents.get(report.source.path):
                    if report.broken_test and document.measured:
                        document.outdate()  # the last marks say more than none, until the tests compile again
                    else:
                        document.show(report, outdated or bool(report.broken_test))
                    self._editor.publish([document])
                    self._editor.refresh()
            case events.TestsRan(ignored, failures, problems):
                for document in filter(None, map(self.documents.get, ignored)):
                    self._editor.clear(document)
                self._editor.publish(each for each in self.documents.values() if not each.measured)
                self.failures.show(failures)
                self._complain(problems)
            case events.Unsolvable(path, reason):
                # Nobody asked for this work, so its failure goes in the hover and not in a message.
                if document := self.documents.get(path):
                    document.unsolvable = reason
            case events.Compared():
                self._editor.refresh()
            case Verified(tests):
                self._editor.show_verified(tests)
            case Notice(text):
                self._editor.tell(text)
            case Problem(_, error):
                self._editor.tell(str(error), lsp.MessageType.Warning)
            case _:
                assert_never(event)

    def _measures_unasked(self) -> bool:
        session = self.session
        with contextlib.suppress(UserError):
            return session.settings().run_on_save and any(map(session.layout.may_be_main, session.paths()))
        return False

    def _measure_unasked(self) -> None:
        try:
            self.session.settings()
        except UserError as error:
            self._complain([events.ProjectProblem(error)])
            self._show_status()
        if self._measures_unasked():
            self._want_measuring()

    def _want_measuring(self) -> asyncio.Task[None]:
        self._wanted = True
        if not self._measuring or self._measuring.done():
            self._measuring = asyncio.create_task(self._measure_while_wanted())
        return self._measuring

    async def _measure_while_wanted(self) -> None:
        if not await self._is_trusted(ask_again=False):
            return
        while self._wanted:
            async with self.working("Measuring coverage") as job:
                try:
                    await self._measure(job)
                except Cancelled:
                    pass
                except Exception as error:
                    self._complain([events.ProjectProblem(as_message(error))])

    async def _measure(self, job: Job) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        self._wanted = False
        again, self._again = self._again, False
        if not await self.session.measure(job, again=again):
            self._again |= again

    def _complain(self, problems: Sequence[events.ProjectProblem]) -> None:
        asked, self._asked = self._asked, False
        self.problems.show(problems, asked=asked)

    def _forget_problems(self) -> None:
        self.problems.clear()
        self.failures.show({})
        self._show_status()

    def _show_status(self) -> None:
        if not self._working:
            problems = self.problems.lasting
            message = " ".join(each.message for each in problems)
            self._editor.status(self.root, "error" if problems else "idle", message, problems)

    def _stop_solving(self) -> None:
        if self._solving:
            self._solving.cancel()

    async def _solve_in_background(self) -> None:
        await asyncio.sleep(_SOLVE_AFTER_SECONDS)
        await self.session.work_ahead()

    async def _is_trusted(self, ask_again: bool) -> bool:
        answered = self._asking is not None and self._asking.done()
        if not self._trusted:
            self._editor.status(self.root, "untrusted", f"{self.root.name} is not trusted")
        if not self._trusted and self._may_ask:
            if self._asking is None or (answered and ask_again):
                self._asking = asyncio.create_task(self._ask_for_trust())
            await asyncio.shield(self._asking)
        return self._trusted

    async def _ask_for_trust(self) -> None:
        answer = self.session.has_trust_record or await self._editor.ask(
            f"Branchlight has to run the build and the tests of {self.root}. Do you trust this project?",
            "Trust",
            "Not now",
        )
        if answer:
            self._keep_trust()
        elif answer is None:
            self._editor.tell(f"{self.root.name} is not trusted yet. A code action trusts it.")

    def _keep_trust(self) -> None:
        self._trusted = True
        try:
            self.session.record_trust()
        except UserError as error:
            self._editor.tell(str(error), lsp.MessageType.Warning)
