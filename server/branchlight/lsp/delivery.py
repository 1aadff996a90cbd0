"""Puts new tests into the editor, and keeps track of the buffers that hold them."""

import contextlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from branchlight.api.interactive.dropping import keeping
from branchlight.api.interactive.saved import Saved
from branchlight.errors import UserError
from branchlight.lsp.documents import OpenDocument, to_range
from branchlight.lsp.editor import Editor
from branchlight.lsp.edits import insert, insert_untitled, reveal, stamp, uri_beside
from branchlight.lsp.project import OpenProject
from branchlight.pipeline.generated import Generated


class Delivery:
    def __init__(self, editor: Editor, documents: Mapping[Path, OpenDocument]) -> None:
        self._editor = editor
        self._documents = documents
        self._unseen: dict[Path, tuple[int, int] | None] = {}
        """Files edited in a buffer of which the editor tells us nothing, each with its stamp on disk."""
        self._created: set[Path] = set()
        """The editor makes these empty, and keeps their text in a buffer."""

    def seen(self, path: Path) -> None:
        self._unseen.pop(path, None)

    def remove_discarded(self, path: Path | None = None) -> None:
        """Of the files made for new classes, or of the one that was closed: deletes what was never saved."""
        for each in self._created & {path} if path else set(self._created):
            self._created.remove(each)
            with contextlib.suppress(OSError):
                if not each.stat().st_size:
                    each.unlink()

    async def deliver(
        self,
        project: OpenProject,
        saved: Saved,
        beside: OpenDocument,
        offered: Generated,
        note: str,
        preview: bool,
    ) -> dict[str, Any] | None:
        """Inserts the tests that the user keeps, shows the first, and says what was added."""
        if saved.report.broken_test:
            raise saved.report.broken_test
        if not (generated := await _previewed(self._editor, offered) if preview else offered):
            return None
        await saved.require_current(generated)
        if not generated.still_applies(project.session.open_texts()):
            raise UserError(f"{generated.path.name} changed while its tests were generated.", "Ask again.")
        uri, unsaved = await self._insert(generated, beside)
        await reveal(self._editor, generated, uri)
        names = list(generated.added)
        added = f"Added {names[0] if len(names) == 1 else f'{len(names)} tests'} to {generated.path.name}."
        self._editor.tell(added + note + (" Save it to update the marks." if unsaved else ""))
        if not unsaved:
            project.changed()
        return {"uri": uri, "tests": names}

    async def _insert(self, generated: Generated, beside: OpenDocument) -> tuple[str, bool]:
        path = generated.path
        document = self._documents.get(path)
        if path in self._unseen and self._unseen.pop(path) == stamp(path):
            raise UserError(
                f"The tests last added to {path.name} are not saved.",
                "Save that file and ask again. If you dropped them, just ask again.",
            )
        uri = uri_beside(path, document, beside)
        if generated.before is None and self._editor.has_untitled:
            return await insert_untitled(self._editor, generated, uri), True
        unsaved = await insert(self._editor, generated, uri, document)
        if unsaved and generated.before is None:
            self._created.add(path)
        if unsaved and path not in self._documents and not generated.is_saved():
            self._unseen[path] = stamp(path)
        return uri, unsaved


async def _previewed(editor: Editor, generated: Generated) -> Generated | None:
    """Lets the user drop single tests, in a client that offers that. None if the user wants none of them."""
    if not editor.has_preview:
        return generated
    tests = [
        {"name": name, "range": to_range(generated.after, span, editor.encoding)}
        for name, span in generated.added.items()
    ]
    request = {"file": generated.path.name, "text": generated.after.content, "tests": tests}
    answer = await editor.server.protocol.send_request_async("branchlight/preview", request)
    kept = [name for name in generated.added if name in (answer or ())]
    return keeping(generated, kept) if kept else None
