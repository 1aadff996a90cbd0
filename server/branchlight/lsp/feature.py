"""What a module of `features/` gives the server, and what it is given."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from branchlight.api.interactive.requests import Choice, FileRequest
from branchlight.api.interactive.saved import Saved
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.lsp.documents import OpenDocument
from branchlight.lsp.editor import Editor
from branchlight.lsp.edits import apply_edit, uri_beside
from branchlight.lsp.project import OpenProject
from branchlight.lsp.workspace import Workspace
from branchlight.pipeline.generated import Generated
from branchlight.source.text import Edit, Span, Text

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Context:
    """An open Java file, main or test. Only a measured main source has a `document.view`."""

    editor: Editor
    workspace: Workspace
    document: OpenDocument

    @property
    def project(self) -> OpenProject:
        """Raises `UserError` for a file in no project."""
        return self.workspace.project_of(self.document)

    def uri_of(self, path: Path) -> str:
        return uri_beside(path, self.workspace.documents.get(path), self.document)

    def command(self, title: str, name: str, **argument: object) -> lsp.Command:
        return lsp.Command(title=title, command=name, arguments=[{"uri": self.document.uri, **argument}])


@dataclass(frozen=True, eq=False)
class Call(Context):
    """One run of a command. Its `UserError` is shown as a message, and the result is then null."""

    argument: Mapping[str, Any]
    token: lsp.ProgressToken | None

    def offset(self) -> int | None:
        """Of the argument's `position` in the document's text, if it has one."""
        match self.argument.get("position"):
            case None:
                return None
            case {"line": int(line), "character": int(character)} if line >= 0 and character >= 0:
                return self.document.offset(lsp.Position(line, character))
        raise JsonRpcInvalidParams("A position is {line, character}, both from 0.")

    def description(self) -> str:
        """What the user says that the code should do, for the model."""
        if not isinstance(description := self.argument.get("description") or "", str):
            raise JsonRpcInvalidParams("A description is a string.")
        return description

    def choice(self) -> Choice:
        offset = self.offset()
        position = None if offset is None else self.document.text.position(offset, "utf-32")
        return Choice(self.argument.get("key"), position)

    @contextlib.asynccontextmanager
    async def working(self, title: str) -> AsyncIterator[Job]:
        """Asks for trust, and shows progress that can be cancelled."""
        await self.project.require_trust()
        async with self.project.working(title, self.token) as job:
            yield job

    async def ask(self, title: str, request: FileRequest[T], path: Path | None = None) -> tuple[T, Saved]:
        """Of a saved main source, by default the document."""
        async with self.working(title) as job:
            return await self.project.session.ask(path or self.document.path, request, job)

    async def insert(
        self, generated: Generated, saved: Saved, note: str = "", *, preview: bool = False
    ) -> dict[str, Any] | None:
        """Answers as `branchlight.generate` does. Several tests are always previewed."""
        preview = preview or len(generated.added) > 1
        return await self.workspace.delivery.deliver(
            self.project, saved, self.document, generated, note, preview
        )

    async def edit(self, label: str, before: Text, edits: Sequence[Edit]) -> None:
        """Changes the document as one step of undo, unless it has changed since `before`."""
        document = self.document
        if document.text != before:
            raise UserError(f"{document.path.name} was edited meanwhile.", "Ask again.")
        if not self.editor.can("workspace.apply_edit"):
            raise UserError("This editor takes no edits from a language server.", "Use the command line.")
        await apply_edit(self.editor, label, document.uri, document.version, before, edits)


def _nothing(*_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, slots=True)
class Feature:
    """All but the commands run on the event loop, as the user types: they may not wait or run anything."""

    commands: Mapping[str, Callable[[Call], Awaitable[object]]] = field(default_factory=dict)
    diagnostics: Callable[[Context], Iterable[lsp.Diagnostic]] = _nothing
    code_lenses: Callable[[Context], Iterable[lsp.CodeLens]] = _nothing
    code_actions: Callable[[Context, Span], Iterable[lsp.CodeAction]] = _nothing
    hovers: Callable[[Context, int], Iterable[tuple[Span, str]]] = _nothing
    """At an offset: text in the editor's markup, with the span that it is about."""
