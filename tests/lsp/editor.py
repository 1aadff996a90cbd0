"""An editor for tests: pytest-lsp's client, with buffers that take edits as real ones do."""

import asyncio
import contextlib
import os
import re
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path
from typing import Any

import psutil
import pytest_lsp
from lsprotocol import types as lsp
from pygls.uris import to_fs_path

PATIENCE_SECONDS = 180
AMPLE = {"budgetSeconds": 600, "branchBudgetSeconds": 600}
"""Solving ends once all is settled, so these only keep a slow machine from changing a result."""


def full_capabilities(encoding: str = "utf-16") -> lsp.ClientCapabilities:
    capabilities = pytest_lsp.client_capabilities("neovim@v0.11.0")
    capabilities.general.position_encodings = [encoding]
    capabilities.workspace.workspace_edit.document_changes = True
    capabilities.workspace.did_change_watched_files.dynamic_registration = True
    capabilities.workspace.code_lens = lsp.CodeLensWorkspaceClientCapabilities(refresh_support=True)
    return capabilities


class Editor:
    def __init__(self, client: pytest_lsp.LanguageClient, encoding: str) -> None:
        self.client = client
        self.encoding = encoding
        self.buffers: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}
        self.gutters: dict[str, Any] = {}
        self.statuses: list[str] = []
        self.problems: list[Any] = []
        """Those of the last status."""
        self.questions: list[str] = []
        self.drafts: list[str | None] = []
        self.watched: list[str] = []
        self.edits: list[lsp.WorkspaceEdit] = []
        self.answer: str | None = None
        """The button that the user presses when asked."""
        self.takes_edits = True
        self.keeps: Callable[[Any], list[str]] = lambda preview: [test.name for test in preview.tests]
        """What the user keeps of a preview."""
        handlers = {
            "branchlight/coverage": lambda params: self.gutters.update({params.uri: params}),
            "branchlight/status": lambda params: self._status(params),
            "branchlight/verified": lambda params: self.drafts.append(params.draft),
            "branchlight/preview": lambda params: self.keeps(params),
            lsp.WORKSPACE_APPLY_EDIT: lambda params: self._apply(params.edit),
            lsp.WINDOW_SHOW_MESSAGE_REQUEST: lambda params: self._ask(params),
            lsp.CLIENT_REGISTER_CAPABILITY: lambda params: self._register(params),
            lsp.WORKSPACE_CODE_LENS_REFRESH: lambda params: None,
            lsp.WORKSPACE_INLAY_HINT_REFRESH: lambda params: None,
        }
        # lsprotocol takes a code action that holds a command for a command.
        converter = client.protocol._converter
        converter.register_structure_hook(
            lsp.Command | lsp.CodeAction,
            lambda raw, _: converter.structure(raw, lsp.CodeAction if "kind" in raw else lsp.Command),
        )
        for method, handler in handlers.items():
            client.feature(method)(handler)

    # What the user does

    def open(self, path: Path, text: str | None = None) -> None:
        self.buffers[path] = path.read_bytes().decode("utf-8-sig") if text is None else text
        self.versions[path] = 1
        item = lsp.TextDocumentItem(uri=path.as_uri(), language_id="java", version=1, text=self.buffers[path])
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(text_document=item))

    def close(self, path: Path) -> None:
        del self.buffers[path]
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(text_document=_named(path)))

    def type(self, path: Path, old: str, new: str) -> None:
        self._change(path, self.range_of(path, old), new)

    def save(self, path: Path) -> None:
        path.write_bytes(self.buffers[path].encode())
        self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(text_document=_named(path)))
        self.noticed(path)

    def noticed(self, path: Path) -> None:
        """The file watcher's report."""
        change = lsp.FileEvent(uri=path.as_uri(), type=lsp.FileChangeType.Changed)
        self.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams(changes=[change]))

    def configure(self, **settings: object) -> None:
        params = lsp.DidChangeConfigurationParams(settings={"branchlight": AMPLE | settings})
        self.client.workspace_did_change_configuration(params)

    async def hover(self, path: Path, at: str) -> str:
        params = lsp.HoverParams(text_document=_named(path), position=self.range_of(path, at).start)
        found = await self.client.text_document_hover_async(params)
        return found.contents.value if found else ""

    async def actions(self, path: Path, at: str) -> dict[str, lsp.Command]:
        cursor = self.range_of(path, at).start
        params = lsp.CodeActionParams(
            text_document=_named(path),
            range=lsp.Range(start=cursor, end=cursor),
            context=lsp.CodeActionContext(diagnostics=[]),
        )
        actions = await self.client.text_document_code_action_async(params)
        return {each.title: each if isinstance(each, lsp.Command) else each.command for each in actions}

    async def run(self, command: lsp.Command) -> Any:
        params = lsp.ExecuteCommandParams(command=command.command, arguments=command.arguments)
        return await asyncio.wait_for(self.client.workspace_execute_command_async(params), PATIENCE_SECONDS)

    async def command(self, name: str, path: Path, **more: object) -> Any:
        arguments = [{"uri": path.as_uri(), **more}]
        return await self.run(lsp.Command(title="", command=f"branchlight.{name}", arguments=arguments))

    # What the user sees

    def diagnostics(self, path: Path) -> list[lsp.Diagnostic]:
        return list(self.client.diagnostics.get(path.as_uri(), ()))

    def marks(self, path: Path) -> list[tuple[str, str]]:
        """Each diagnostic's text in the buffer, with its message."""
        return [(self.slice(path, each.range), each.message) for each in self.diagnostics(path)]

    def gutter(self, path: Path) -> dict[str, str]:
        """The state of each line, by its text."""
        lines = _lines(self.buffers[path])
        return {lines[each.line].strip(): each.state for each in self.gutters[path.as_uri()].lines}

    async def lenses(self, path: Path) -> dict[str, lsp.Command]:
        lenses = await self.client.text_document_code_lens_async(
            lsp.CodeLensParams(text_document=_named(path))
        )
        return {self.slice(path, lens.range): lens.command for lens in reversed(lenses)}

    async def hints(self, path: Path) -> list[tuple[int, int, str]]:
        everything = lsp.Range(start=lsp.Position(0, 0), end=lsp.Position(100_000, 0))
        params = lsp.InlayHintParams(text_document=_named(path), range=everything)
        hints = await self.client.text_document_inlay_hint_async(params)
        return [(hint.position.line, hint.position.character, hint.label) for hint in hints]

    @property
    def messages(self) -> list[str]:
        return [each.message for each in self.client.messages]

    def processes(self) -> list[psutil.Process]:
        return psutil.Process(self.client._server.pid).children(recursive=True)

    # Waiting

    async def until(self, condition: Callable[[], Any]) -> Any:
        deadline = asyncio.get_running_loop().time() + PATIENCE_SECONDS
        while True:
            result = condition()
            if result := await result if asyncio.iscoroutine(result) else result:
                return result
            seen = [self.messages, {path.name: self.marks(path) for path in self.buffers}]
            assert asyncio.get_running_loop().time() < deadline, seen
            assert not any("Branchlight failed" in each for each in self.messages), seen
            await asyncio.sleep(0.05)

    async def measured(self, path: Path) -> None:
        """Until the gutter is fresh, and is that of the buffer as it is now."""
        await self.lenses(path)  # a round trip: the server has now heard of all that went before
        await asyncio.sleep(0.1)

        async def fresh() -> bool:
            gutter = self.gutters.get(path.as_uri())
            if not gutter or gutter.version != self.versions[path] or gutter.stale:
                return False
            return not any("stale" in lens.title for lens in (await self.lenses(path)).values())

        await self.until(fresh)

    async def hover_with(self, path: Path, at: str, wanted: str) -> str:
        async def ready() -> str:
            text = await self.hover(path, at)
            return text if wanted in text else ""

        return await self.until(ready)

    async def message_with(self, wanted: str) -> str:
        return await self.until(lambda: next((each for each in self.messages if wanted in each), None))

    async def problem_with(self, wanted: str) -> Any:
        return await self.until(
            lambda: next((each for each in self.problems if wanted in each.message), None)
        )

    # Positions, worked out without the product's help

    def range_of(self, path: Path, text: str) -> lsp.Range:
        start = self.buffers[path].index(text)
        return lsp.Range(start=self._position(path, start), end=self._position(path, start + len(text)))

    def slice(self, path: Path, where: lsp.Range) -> str:
        return self.buffers[path][self._offset(path, where.start) : self._offset(path, where.end)]

    def _position(self, path: Path, offset: int) -> lsp.Position:
        lines = _lines(self.buffers[path][:offset])
        codec, unit = self._codec()
        return lsp.Position(line=len(lines) - 1, character=len(lines[-1].encode(codec)) // unit)

    def _offset(self, path: Path, position: lsp.Position) -> int:
        lines = _lines(self.buffers[path])
        codec, unit = self._codec()
        start = "".join(lines[position.line : position.line + 1]).encode(codec)[: position.character * unit]
        return sum(map(len, lines[: position.line])) + len(start.decode(codec, "ignore"))

    def _codec(self) -> tuple[str, int]:
        return ("utf-16-le", 2) if self.encoding == "utf-16" else ("utf-8", 1)

    def _change(self, path: Path, where: lsp.Range, text: str) -> None:
        old = self.buffers[path]
        self.buffers[path] = (
            old[: self._offset(path, where.start)] + text + old[self._offset(path, where.end) :]
        )
        self.versions[path] += 1
        self.client.text_document_did_change(
            lsp.DidChangeTextDocumentParams(
                text_document=lsp.VersionedTextDocumentIdentifier(
                    version=self.versions[path], uri=path.as_uri()
                ),
                content_changes=[lsp.TextDocumentContentChangePartial(range=where, text=text)],
            )
        )

    def _apply(self, edit: lsp.WorkspaceEdit) -> lsp.ApplyWorkspaceEditResult:
        self.edits.append(edit)
        if not self.takes_edits:
            return lsp.ApplyWorkspaceEditResult(applied=False, failure_reason="The file is read-only")
        for change in edit.document_changes:
            if isinstance(change, lsp.CreateFile):
                path = Path(to_fs_path(change.uri))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(b"")  # even if it exists, as Neovim does
                continue
            path = Path(to_fs_path(change.text_document.uri))
            if path not in self.buffers:
                self.open(path)
            if change.text_document.version not in (None, self.versions[path]):
                return lsp.ApplyWorkspaceEditResult(applied=False)
            for each in sorted(change.edits, key=lambda each: each.range.start)[::-1]:
                self._change(path, each.range, each.new_text)
        return lsp.ApplyWorkspaceEditResult(applied=True)

    def _status(self, params: Any) -> None:
        self.statuses.append(params.state)
        self.problems = params.problems

    def _ask(self, params: lsp.ShowMessageRequestParams) -> lsp.MessageActionItem | None:
        self.questions.append(params.message)
        return next((action for action in params.actions if action.title == self.answer), None)

    def _register(self, params: lsp.RegistrationParams) -> None:
        for registration in params.registrations:
            self.watched += [watcher["globPattern"] for watcher in registration.register_options["watchers"]]


@contextlib.asynccontextmanager
async def editor_at(
    root: Path | None,
    *,
    trusted: bool | None = True,
    gutter: bool = True,
    settings: Mapping[str, object] | None = None,
    capabilities: lsp.ClientCapabilities | None = None,
    environment: Mapping[str, str] | None = None,
) -> AsyncIterator[Editor]:
    """Leaving it shuts the server down, and checks that it left no process and showed no stack trace."""
    capabilities = capabilities or full_capabilities()
    command = [sys.executable, "-m", "branchlight", "serve"]
    config = pytest_lsp.ClientServerConfig(command, server_env={**os.environ, **(environment or {})})
    client = await config.start()
    editor = Editor(client, capabilities.general.position_encodings[0] if capabilities.general else "utf-16")
    try:
        await client.initialize_session(
            lsp.InitializeParams(
                capabilities=capabilities,
                root_uri=root and root.as_uri(),
                workspace_folders=root and [lsp.WorkspaceFolder(uri=root.as_uri(), name=root.name)],
                initialization_options={
                    "trusted": trusted,
                    "coverageNotifications": gutter,
                    "preview": gutter,
                    "settings": {**AMPLE, **(settings or {})},
                },
            )
        )
        yield editor
        if client._server.returncode is None:
            processes = editor.processes()
            await asyncio.wait_for(client.shutdown_session(), PATIENCE_SECONDS)
            assert client._server.returncode == 0
            assert still_running(processes) == []
        assert [
            each for each in editor.messages if re.search("Traceback|Branchlight failed|\tat ", each)
        ] == []
    finally:
        if client._server.returncode is None:
            client._server.terminate()
        await client.stop()


def still_running(processes: list[psutil.Process]) -> list[psutil.Process]:
    def alive(process: psutil.Process) -> bool:
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(300):
        if not (processes := list(filter(alive, processes))):
            break
        psutil.wait_procs(processes, timeout=0.1)
    return processes


def _named(path: Path) -> lsp.TextDocumentIdentifier:
    return lsp.TextDocumentIdentifier(uri=path.as_uri())


def _lines(text: str) -> list[str]:
    return re.split(r"(?<=\n)", text)
