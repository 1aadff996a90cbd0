"""An editor for timing. It has one thread and keeps JSON as it comes, so that it adds next to nothing."""

import contextlib
import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

import psutil

from branchlight.errors import UserError
from branchlight.source.files import read_text, write_text
from branchlight.source.text import Edit, Span, Text, apply_edits, difference

_PATIENCE_SECONDS = 900
_CAPABILITIES = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
    "workspace": {"applyEdit": True, "didChangeWatchedFiles": {"dynamicRegistration": True}},
    "window": {"workDoneProgress": True},
}


class Client:
    def __init__(self, root: Path, settings: Mapping[str, object], encoding: str = "utf-8") -> None:
        self.texts: dict[Path, Text] = {}
        self.gutters: dict[str, Any] = {}
        self.replies: dict[int, Any] = {}
        self.messages: list[str] = []
        self._encoding = encoding
        self._versions: dict[Path, int] = {}
        self._statuses: list[Any] = []
        self._requests = 0
        self._heard = time.monotonic()
        command = [sys.executable, "-m", "branchlight", "serve"]
        self._server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._end_when_silent, daemon=True).start()
        options = {"trusted": True, "coverageNotifications": True, "settings": settings}
        start = {"capabilities": _CAPABILITIES, "rootUri": root.as_uri(), "initializationOptions": options}
        self.ask("initialize", {**start, "processId": None})
        self.notify("initialized", {})

    def close(self) -> None:
        with contextlib.suppress(OSError, UserError):
            self.ask("shutdown", None)
            self.notify("exit", None)
        self._server.wait()

    # What the user does

    def open(self, *paths: Path) -> None:
        self._statuses.clear()
        for path in paths:
            self.texts[path], self._versions[path] = read_text(path, self._encoding), 1
            item = {"uri": path.as_uri(), "languageId": "java", "version": 1}
            self.notify("textDocument/didOpen", {"textDocument": {**item, "text": self.texts[path].content}})

    def change(self, path: Path, edit: Edit) -> float:
        """Gives the time at which it was sent."""
        change = {"range": self._range(path, edit.span), "text": edit.text}
        self.texts[path] = apply_edits(self.texts[path], [edit])
        self._versions[path] += 1
        document = {"uri": path.as_uri(), "version": self._versions[path]}
        sent = time.perf_counter()
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        return sent

    def rewrite(self, path: Path, text: Text) -> None:
        old, new = self.texts[path].content, text.content
        span = difference(old, new)
        self.change(path, Edit(span, new[span.start : span.end + len(new) - len(old)]))

    def save(self, path: Path) -> None:
        write_text(path, self.texts[path], self._encoding)
        self.notify("textDocument/didSave", {"textDocument": {"uri": path.as_uri()}})
        self.noticed(path)

    def noticed(self, path: Path) -> None:
        self._statuses.clear()
        self.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 2}]})

    def hover(self, path: Path, offset: int) -> str:
        position = self._range(path, Span(offset, offset))["start"]
        found = self.ask("textDocument/hover", {"textDocument": {"uri": path.as_uri()}, "position": position})
        return found["contents"]["value"] if found else ""

    def actions(self, path: Path, offset: int) -> list[Any]:
        place = {"textDocument": {"uri": path.as_uri()}, "range": self._range(path, Span(offset, offset))}
        return self.ask("textDocument/codeAction", {**place, "context": {"diagnostics": []}})

    # Waiting

    def marked(self, path: Path) -> None:
        """Until the marks are those of the text as it is now. The gutter comes after the diagnostics."""
        self.until(lambda: self.gutters.get(path.as_uri(), {}).get("version") == self._versions[path])

    def measured(self, *paths: Path) -> None:
        """After `open`, `save` or `noticed`: until the tests have run, and these gutters are fresh."""

        def has_run() -> bool:
            states = [status["state"] for status in self._statuses]
            return "working" in states and states[-1] != "working"

        self.until(has_run)
        if self._statuses[-1]["state"] != "idle":
            raise UserError(f"Measuring failed: {self._statuses[-1]['message']}")
        for path in paths:
            self.marked(path)
            self.until(lambda path=path: not self.gutters[path.as_uri()]["stale"])

    def solved(self, path: Path, offset: int) -> None:
        while "Looking for inputs" in (text := self.hover(path, offset)):
            time.sleep(0.05)
        if "Inputs" not in text:
            raise UserError(f"The new branch in {path.name} was not solved: {text}")

    def quiet(self) -> None:
        """Until background solving has ended."""
        before, deadline = -1.0, time.monotonic() + 300
        while abs((used := sum(self._each(lambda each: sum(each.cpu_times()[:2])))) - before) > 0.05:
            if time.monotonic() > deadline:
                raise UserError("The server did not come to rest within five minutes.")
            before = used
            time.sleep(0.5)
            self.hover(next(iter(self.texts)), 0)  # takes what it has sent meanwhile

    def megabytes(self) -> tuple[float, float]:
        """Resident: of the server, and of it with all its workers."""
        sizes = self._each(lambda each: each.memory_info().rss / 1e6)
        return sizes[0], sum(sizes)

    def _each(self, read: Callable[[psutil.Process], float]) -> list[float]:
        server = psutil.Process(self._server.pid)
        values = []
        for process in (server, *server.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                values.append(read(process))
        return values

    # The protocol

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: object) -> int:
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": params})
        return self._requests

    def ask(self, method: str, params: object) -> Any:
        number = self.request(method, params)
        self.until(lambda: number in self.replies)
        if "error" in (reply := self.replies.pop(number)):
            raise UserError(f"{method} failed: {reply['error']}")
        return reply["result"]

    def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._handle(self._receive())

    def _send(self, message: Mapping[str, object]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def _receive(self) -> Any:
        length = 0
        while (header := self._server.stdout.readline()) != b"\r\n":
            if not header:
                raise UserError(f"The server ended, or went silent. Its last words: {self.messages[-3:]}")
            if header.startswith(b"Content-Length:"):
                length = int(header.partition(b":")[2])
        self._heard = time.monotonic()
        return json.loads(self._server.stdout.read(length))

    def _handle(self, message: Any) -> None:
        method, params = message.get("method"), message.get("params")
        if method is None:
            self.replies[message["id"]] = message
        elif "id" in message:
            result = self._apply(params["edit"]) if method == "workspace/applyEdit" else None
            self._send({"id": message["id"], "result": result})
        elif method == "branchlight/coverage":
            self.gutters[params["uri"]] = params
        elif method == "branchlight/status":
            self._statuses.append(params)
        elif method == "window/showMessage":
            self.messages.append(params["message"])

    def _apply(self, edit: Any) -> object:
        for uri, changes in edit["changes"].items():
            path = Path(url2pathname(urlparse(uri).path))
            if path not in self.texts:
                self.open(path)
            text = self.texts[path]
            edits = []
            for change in changes:
                ends = (change["range"][end] for end in ("start", "end"))
                span = Span(*(text.offset(end["line"], end["character"]) for end in ends))
                edits.append(Edit(span, change["newText"]))
            self.rewrite(path, apply_edits(text, edits))
        return {"applied": True}

    def _range(self, path: Path, span: Span) -> dict[str, dict[str, int]]:
        places = {"start": self.texts[path].position(span.start), "end": self.texts[path].position(span.end)}
        return {end: {"line": line, "character": column} for end, (line, column) in places.items()}

    def _end_when_silent(self) -> None:
        while self._server.returncode is None and time.monotonic() < self._heard + _PATIENCE_SECONDS:
            time.sleep(5)
        self._server.kill()
