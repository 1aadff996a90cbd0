"""Runs a request beside the event loop, and passes on its progress and its cancellation."""

import asyncio
import contextlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import CallToolResult, TextContent

from branchlight.api import events
from branchlight.api.json_report import Json, document_of
from branchlight.api.requests import Request
from branchlight.api.session import Session
from branchlight.errors import UserError
from branchlight.mcp.pages import Pages, as_text

_PROGRESS_SECONDS = 0.5
_HEARTBEAT_SECONDS = 10
"""Clients give up on a call that is silent for too long, and a build can be."""


class Calls:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._pages = Pages()
        self._worker = ThreadPoolExecutor(1)

    async def answer(self, request: Request, context: Context, with_covered: bool = False) -> CallToolResult:
        status = _Status()
        call = events.Call(status.hear)
        work = self._worker.submit(lambda: document_of(self._session.run(request, call)))
        reporting = asyncio.create_task(status.report_to(context))
        try:
            with _as_tool_error():
                document = await asyncio.wrap_future(work)
        finally:
            call.job.cancel()  # it has ended by now, unless the client has cancelled it or gone
            reporting.cancel()
        errors = [each["message"] for each in document["problems"] if each["level"] == "error"]
        answered = any(document.get(name) for name in ("files", "changes", "tests"))
        if errors and (not answered or request.proposal):
            raise ToolError(" ".join(errors[:3]))
        return _result(self._pages.first(document, with_covered))

    def more(self, cursor: str) -> CallToolResult:
        with _as_tool_error():
            return _result(self._pages.next(cursor))

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        self._session.close()


class _Status:
    """The work's thread writes it, and the event loop reads it."""

    def __init__(self) -> None:
        self._step = self._text = "Waiting for an earlier call"

    def hear(self, event: events.Event) -> None:
        if isinstance(event, events.StepStarted):
            self._step = self._text = event.title
        elif isinstance(event, events.Progress):
            self._text = f"{self._step}: {event.message}"

    async def report_to(self, context: Context) -> None:
        """The protocol wants a figure that only grows, and the whole is not known, so it is the time."""
        said = None
        for tick in count(1):
            await asyncio.sleep(_PROGRESS_SECONDS)
            seconds = tick * _PROGRESS_SECONDS
            if self._text != said or not seconds % _HEARTBEAT_SECONDS:
                said = self._text
                await context.report_progress(seconds, message=said)


@contextlib.contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise ToolError(str(error)) from None


def _result(page: Json) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=as_text(page))], structured_content=page)
