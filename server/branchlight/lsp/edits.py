"""Puts generated tests into their file: through the editor where it can, so that undo takes them back."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from branchlight.errors import UserError
from branchlight.lsp.documents import OpenDocument, as_file_uri, path_of, to_range
from branchlight.lsp.editor import Editor
from branchlight.pipeline.generated import Generated
from branchlight.source.text import Edit, Span, Text


def uri_beside(path: Path, document: OpenDocument | None, beside: OpenDocument) -> str:
    """`document` is the file at `path`, if that is open."""
    return document.uri if document else respelt(path, beside.uri, beside.path)


def uri_among(path: Path, documents: Mapping[Path, OpenDocument]) -> str:
    near = next(iter(documents.values()), None)
    return uri_beside(path, documents.get(path), near) if near else path.as_uri()


def respelt(path: Path, known_uri: str, known: Path) -> str:
    """Spelt as the editor spells another path nearby, or a linked project would open twice."""
    uri = as_file_uri(known_uri).rstrip("/")
    for folder in (known, *known.parents):
        if path.is_relative_to(folder):
            spelt = uri + path.as_uri().removeprefix(folder.as_uri().rstrip("/"))
            return spelt if path_of(spelt) == path else path.as_uri()
        uri = uri.rpartition("/")[0]
    return path.as_uri()


async def insert(editor: Editor, generated: Generated, uri: str, document: OpenDocument | None) -> bool:
    """Whether the tests went into a buffer, to be saved by the user, and not straight to disk."""
    _warn(editor, generated)
    creating = generated.before is None
    versioned = editor.can("workspace.workspace_edit.document_changes")
    operations = editor.can("workspace.workspace_edit.resource_operations") or ()
    can_create = versioned and lsp.ResourceOperationKind.Create in operations
    if not editor.can("workspace.apply_edit") or (creating and not can_create):
        if document and not generated.matches_disk():
            raise UserError(
                f"{generated.path.name} has unsaved changes, and this editor takes no edits.",
                "Save it, then ask again.",
            )
        generated.save()
        return False
    version = document.version if document else None
    await apply_edit(editor, "Generate tests", uri, version, generated.before, generated.edits)
    return True


async def insert_untitled(editor: Editor, generated: Generated, uri: str) -> str:
    """A new class, in a buffer with no file: undo and redo are of text alone, and discarding leaves nothing.

    Gives the buffer's URI.
    """
    _warn(editor, generated)
    untitled: str = await editor.server.protocol.send_request_async("branchlight/openUntitled", {"uri": uri})
    await apply_edit(editor, "Generate tests", untitled, None, Text(""), generated.edits)
    return untitled


def _warn(editor: Editor, generated: Generated) -> None:
    for warning in generated.warnings:
        editor.tell(str(warning), lsp.MessageType.Warning)


async def apply_edit(
    editor: Editor, label: str, uri: str, version: int | None, before: Text | None, changes: Sequence[Edit]
) -> None:
    """As one step of undo. Creates the file where `before` is None."""
    text = before or Text("")
    edits = [
        lsp.TextEdit(range=to_range(text, change.span, editor.encoding), new_text=change.text)
        for change in changes
    ]
    if editor.can("workspace.workspace_edit.document_changes"):
        target = lsp.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
        creation = [lsp.CreateFile(uri=uri)] if before is None else []
        edit = lsp.WorkspaceEdit(
            document_changes=[*creation, lsp.TextDocumentEdit(text_document=target, edits=edits)]
        )
    else:
        edit = lsp.WorkspaceEdit(changes={uri: edits})
    try:
        answer = await editor.server.workspace_apply_edit_async(
            lsp.ApplyWorkspaceEditParams(edit=edit, label=label)
        )
    except JsonRpcException as error:
        answer = lsp.ApplyWorkspaceEditResult(applied=False, failure_reason=error.message)
    if not answer.applied:
        reason = f": {answer.failure_reason.rstrip('.')}" if answer.failure_reason else ""
        raise UserError(
            f"The editor did not take the change to {unquote(uri.rpartition('/')[2])}{reason}.",
            "Check that the file can be edited, then ask again.",
        )


async def reveal(editor: Editor, generated: Generated, uri: str) -> None:
    start = min(generated.added.values()).start
    await show(editor, uri, to_range(generated.after, Span(start, start), editor.encoding))


async def show(editor: Editor, uri: str, selection: lsp.Range | None = None) -> bool:
    """Whether the editor went there."""
    if not editor.can("window.show_document.support"):
        return False
    request = lsp.ShowDocumentParams(uri=uri, take_focus=True, selection=selection)
    try:
        return (await editor.server.window_show_document_async(request)).success
    except JsonRpcException:
        return False


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes when the file on disk does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
