"""The language server: handlers that delegate, and never wait for the engine."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import FeatureRequestError, JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from branchlight.api.interactive.layout import WATCHED_GLOBS
from branchlight.lsp import to_protocol
from branchlight.lsp.commands import execute
from branchlight.lsp.documents import OpenDocument, path_of
from branchlight.lsp.editor import Editor
from branchlight.lsp.expectations import EXPECTATIONS, expectations_in
from branchlight.lsp.feature import Context
from branchlight.lsp.features import load_features
from branchlight.lsp.hover import hover_at
from branchlight.lsp.stdio import serve_stdio
from branchlight.lsp.survey import SURVEY, survey
from branchlight.lsp.workspace import Workspace
from branchlight.pipeline.faults import as_message

_NAME = "branchlight"


class _Protocol(LanguageServerProtocol):
    def send_request_async(self, method: str, params: Any = None, msg_id: str | int | None = None) -> Any:
        """pygls fails on the answer to a request that a cancelled command was waiting for."""
        return asyncio.shield(super().send_request_async(method, params, msg_id))


class _Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__(_NAME, version(_NAME), protocol_cls=_Protocol)
        self.features = load_features()
        self.editor = Editor(self, self._diagnose)
        self.files = Workspace(self.editor)
        self.was_shut_down = False

    def report_server_error(self, error: Exception, source: object) -> None:
        if source is not FeatureRequestError:  # a request's error goes in its reply
            self.editor.tell(str(as_message(error)), lsp.MessageType.Error)

    def context(self, uri: str) -> Context | None:
        document = self.files.document(uri)
        return Context(self.editor, self.files, document) if document else None

    def _diagnose(self, document: OpenDocument) -> list[lsp.Diagnostic]:
        context = self.context(document.uri)
        return [each for feature in self.features for each in feature.diagnostics(context)] if context else []

    def replace(self, method: str, handler: Any) -> None:
        """Handles a message in place of pygls, and not after it."""
        self.protocol.fm.add_builtin_feature(method, handler)


def serve() -> int:
    server = _Server()
    _handle_lifecycle(server)
    _handle_documents(server)
    _handle_questions(server)
    _handle_commands(server)
    try:
        serve_stdio(server)
    finally:
        server.files.close()
        sys.stderr.flush()
    os._exit(0 if server.was_shut_down else 1)


def _handle_lifecycle(server: _Server) -> None:
    editor, files = server.editor, server.files

    @server.feature(lsp.INITIALIZE)
    def initialize(params: lsp.InitializeParams) -> None:
        options = params.initialization_options if isinstance(params.initialization_options, Mapping) else {}
        editor.has_gutter = options.get("coverageNotifications") is True
        editor.has_preview = options.get("preview") is True
        editor.has_untitled = options.get("untitled") is True
        files.trusted = options["trusted"] if isinstance(options.get("trusted"), bool) else None
        files.options = options.get("settings") or {}

    @server.feature(lsp.INITIALIZED)
    def initialized(_: lsp.InitializedParams) -> None:
        if editor.can("workspace.did_change_watched_files.dynamic_registration"):
            watchers = [lsp.FileSystemWatcher(glob_pattern=glob) for glob in WATCHED_GLOBS]
            registration = lsp.Registration(
                id="branchlight/files",
                method=lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES,
                register_options=lsp.DidChangeWatchedFilesRegistrationOptions(watchers=watchers),
            )
            server.client_register_capability(lsp.RegistrationParams(registrations=[registration]))

    @server.feature(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def configuration_changed(params: lsp.DidChangeConfigurationParams) -> None:
        options = params.settings.get(_NAME) if isinstance(params.settings, Mapping) else None
        if options is None and editor.can("workspace.configuration"):
            request = lsp.ConfigurationParams(items=[lsp.ConfigurationItem(section=_NAME)])
            with contextlib.suppress(JsonRpcException):
                options = next(iter(await server.workspace_configuration_async(request)), None)
        if options is not None:
            files.configure(options or {})  # Lua sends an empty table as a list

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: lsp.DidChangeWorkspaceFoldersParams) -> None:
        removed = (path_of(folder.uri) for folder in params.event.removed)
        files.folders_removed([path.resolve() for path in removed if path])

    @server.feature(lsp.SHUTDOWN)
    async def shutdown(_: None) -> None:
        server.was_shut_down = True
        files.stop()
        await asyncio.to_thread(files.close)


def _handle_documents(server: _Server) -> None:
    files = server.files

    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        files.opened(params.text_document)

    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        files.closed(params.text_document.uri)

    server.replace(lsp.TEXT_DOCUMENT_DID_OPEN, opened)
    server.replace(lsp.TEXT_DOCUMENT_DID_CHANGE, files.edited)
    server.replace(lsp.TEXT_DOCUMENT_DID_CLOSE, closed)

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        files.changed_on_disk([params.text_document.uri], saved=True)

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def watched(params: lsp.DidChangeWatchedFilesParams) -> None:
        files.changed_on_disk([change.uri for change in params.changes], saved=False)


def _handle_questions(server: _Server) -> None:
    editor, files = server.editor, server.files

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        if not (context := server.context(params.text_document.uri)) or not (view := context.document.view):
            return None
        document = context.document
        offset = document.offset(params.position)
        found = [each for feature in server.features for each in feature.hovers(context, offset)]
        found += filter(None, [hover_at(view, offset, editor.markup, document.unsolvable, editor.has_gutter)])
        if not found:
            return None
        text = editor.markup.join([text for _, text in found])
        content = lsp.MarkupContent(kind=lsp.MarkupKind(editor.markup.kind), value=text)
        return lsp.Hover(contents=content, range=document.range(found[0][0]))

    @server.feature(lsp.TEXT_DOCUMENT_CODE_LENS)
    def code_lenses(params: lsp.CodeLensParams) -> list[lsp.CodeLens]:
        context = server.context(params.text_document.uri)
        return (
            [each for feature in server.features for each in feature.code_lenses(context)] if context else []
        )

    @server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
    def inlay_hints(params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
        document = files.document(params.text_document.uri)
        if editor.has_gutter or not document or not document.view:
            return []
        return list(to_protocol.inlay_hints(document, document.view, document.span(params.range)))

    kinds = [lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.Source]

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions(code_action_kinds=kinds))
    def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction | lsp.Command]:
        if not (context := server.context(params.text_document.uri)):
            return []
        span = context.document.span(params.range)
        actions = [each for feature in server.features for each in feature.code_actions(context, span)]
        actions = [
            action for action in actions if not params.context.only or action.kind in params.context.only
        ]
        if editor.can("text_document.code_action.code_action_literal_support"):
            return [*actions]
        return [action.command for action in actions if action.command]


def _handle_commands(server: _Server) -> None:
    commands = {name: run for feature in server.features for name, run in feature.commands.items()}

    async def run(params: lsp.ExecuteCommandParams) -> object:
        return await execute(commands, server.editor, server.files, params)

    @server.feature(SURVEY)
    async def measure_all(params: Any) -> object:
        return await survey(server.editor, server.files, params.folders)

    @server.feature(EXPECTATIONS)
    async def list_expectations(params: Any) -> object:
        return await expectations_in(server.editor, server.files, params.folders)

    def cancel(params: lsp.WorkDoneProgressCancelParams) -> None:
        server.editor.cancel(params.token)

    # pygls hides the request's progress token from a command, and does not stop a cancelled one.
    server.replace(lsp.WORKSPACE_EXECUTE_COMMAND, run)
    server.replace(lsp.WINDOW_WORK_DONE_PROGRESS_CANCEL, cancel)
    for command in commands:
        server.protocol.fm.commands[command] = run
