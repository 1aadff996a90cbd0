"""The client: what it can do, and all that is sent to it."""

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from lsprotocol import types as lsp
from pygls.capabilities import get_capability
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from branchlight.api.display.markup import Markdown, PlainText
from branchlight.job import Job
from branchlight.lsp import to_protocol
from branchlight.lsp.documents import OpenDocument
from branchlight.pipeline.generated import Generated
from branchlight.source.text import Encoding

Status = Literal["working", "error", "untrusted", "idle"]

_MOST_URGENT_FIRST: tuple[Status, ...] = ("working", "error", "untrusted", "idle")
_REFRESH_PAUSE_SECONDS = 0.2


@dataclass(frozen=True)
class Problem:
    message: str
    location: lsp.Location | None
    """Of a compile error."""


class Editor:
    """Use it on the event loop only."""

    def __init__(
        self, server: LanguageServer, diagnose: Callable[[OpenDocument], list[lsp.Diagnostic]]
    ) -> None:
        self.server = server
        self._diagnose = diagnose
        self._marked: set[str] = set()
        self.has_gutter = False
        self.has_preview = False
        self.has_untitled = False
        """The client can open a buffer for a file that is made only when the user saves it."""
        self._jobs: dict[lsp.ProgressToken, Job] = {}
        self._statuses: dict[Path, tuple[Status, str, Sequence[Problem]]] = {}
        self._unpublished: dict[str, asyncio.Handle] = {}
        self._refresh: asyncio.TimerHandle | None = None

    def can(self, capability: str) -> Any:
        return get_capability(self.server.client_capabilities, capability, None)

    @property
    def encoding(self) -> Encoding:
        return lsp.PositionEncodingKind(self.server.workspace.position_encoding).value

    @property
    def markup(self) -> PlainText:
        formats = self.can("text_document.hover.content_format") or ()
        return Markdown() if lsp.MarkupKind.Markdown in formats else PlainText()

    def tell(self, message: str, level: lsp.MessageType = lsp.MessageType.Info) -> None:
        self.server.window_show_message(lsp.ShowMessageParams(type=level, message=_without_links(message)))

    def log(self, message: str) -> None:
        self.server.window_log_message(lsp.LogMessageParams(type=lsp.MessageType.Warning, message=message))

    async def ask(self, question: str, yes: str, no: str) -> bool | None:
        """None from a client that cannot ask."""
        request = lsp.ShowMessageRequestParams(
            type=lsp.MessageType.Warning,
            message=_without_links(question),
            actions=[lsp.MessageActionItem(title=yes), lsp.MessageActionItem(title=no)],
        )
        try:
            answer = await self.server.window_show_message_request_async(request)
        except JsonRpcException:
            return None
        return answer is not None and answer.title == yes

    def status(self, root: Path, state: Status, message: str = "", problems: Sequence[Problem] = ()) -> None:
        """The client has one status item, which shows the project that most needs attention."""
        self._statuses.pop(root, None)
        self._statuses[root] = state, message, problems
        newest_first = reversed(self._statuses.values())
        state, message, problems = min(newest_first, key=lambda status: _MOST_URGENT_FIRST.index(status[0]))
        if self.has_gutter:
            listed = [{"message": each.message, "location": each.location} for each in problems]
            self.server.protocol.notify(
                "branchlight/status", {"state": state, "message": message, "problems": listed}
            )

    def show_verified(self, tests: Generated | None) -> None:
        """The test class as it is so far, in a client with a preview. None takes it away."""
        if self.has_preview:
            self.server.protocol.notify("branchlight/verified", {"draft": tests and tests.after.content})

    def publish(self, documents: Iterable[OpenDocument]) -> None:
        """Sends their marks once the messages that have already arrived are handled."""
        loop = asyncio.get_running_loop()
        for document in documents:
            if document.uri not in self._unpublished:
                self._unpublished[document.uri] = loop.call_soon(self._send, document)

    def publish_closed(self, uri: str, diagnostics: list[lsp.Diagnostic]) -> None:
        """Of a file that is not open."""
        params = lsp.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics)
        self.server.text_document_publish_diagnostics(params)

    def refresh(self) -> None:
        """Has the client ask again for lenses and hints, which it does unprompted only after an edit."""
        if not self._refresh:
            self._refresh = asyncio.get_running_loop().call_later(_REFRESH_PAUSE_SECONDS, self._send_refresh)

    def clear(self, document: OpenDocument) -> None:
        if timer := self._unpublished.pop(document.uri, None):
            timer.cancel()
        if document.measured:
            document.forget()
            self._send(document, always=True)
        elif document.uri in self._marked:
            self._send(document)

    @contextlib.asynccontextmanager
    async def progress(self, title: str, token: lsp.ProgressToken | None = None) -> AsyncIterator[Job]:
        """A job that shows in the client's progress display, and that its cancel button ends."""
        if token is None and self.can("window.work_done_progress"):
            token = f"branchlight/{uuid.uuid4()}"
            try:
                await self.server.window_work_done_progress_create_async(
                    lsp.WorkDoneProgressCreateParams(token=token)
                )
            except JsonRpcException:
                token = None
        if token is None:
            yield Job()
            return
        loop = asyncio.get_running_loop()
        shown, percentage = token, 0

        def send(value: object) -> None:
            if shown in self._jobs:
                self.server.progress(lsp.ProgressParams(token=shown, value=value))

        def report(message: str, fraction: float | None) -> None:
            nonlocal percentage  # VS Code wants one in every message or in none
            if fraction is not None:
                percentage = max(0, min(100, int(100 * fraction)))
            loop.call_soon_threadsafe(
                send, lsp.WorkDoneProgressReport(message=message, percentage=percentage)
            )

        job = self._jobs[shown] = Job(report)
        send(lsp.WorkDoneProgressBegin(title=title, cancellable=True, percentage=0))
        try:
            yield job
        finally:
            send(lsp.WorkDoneProgressEnd())
            self._jobs.pop(shown, None)

    def cancel(self, token: lsp.ProgressToken) -> None:
        if job := self._jobs.get(token):
            job.stop()

    def _send(self, document: OpenDocument, always: bool = False) -> None:
        self._unpublished.pop(document.uri, None)
        view, diagnostics = document.view, self._diagnose(document)
        if not (always or view or diagnostics or document.uri in self._marked):
            return
        (self._marked.add if diagnostics else self._marked.discard)(document.uri)
        self.server.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(uri=document.uri, version=document.version, diagnostics=diagnostics)
        )
        if self.has_gutter and (view or always):
            self._notify_json("branchlight/coverage", to_protocol.coverage(document, view))

    def _notify_json(self, method: str, params: str) -> None:
        body = f'{{"jsonrpc": "2.0", "method": "{method}", "params": {params}}}'.encode()
        assert self.server.protocol.writer
        self.server.protocol.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _send_refresh(self) -> None:
        self._refresh = None
        if self.can("workspace.code_lens.refresh_support"):
            self.server.workspace_code_lens_refresh(None)
        if self.can("workspace.inlay_hint.refresh_support") and not self.has_gutter:
            self.server.workspace_inlay_hint_refresh(None)


def _without_links(message: str) -> str:
    """VS Code makes `[text](command:...)` in a message a link, and messages quote the project's own text."""
    return message.replace("](", "] (")
