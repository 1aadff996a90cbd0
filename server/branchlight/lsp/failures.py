"""The user's failing tests, marked in their files whether those are open or not."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from lsprotocol import types as lsp

from branchlight.errors import UserError
from branchlight.lsp.documents import OpenDocument, to_range
from branchlight.lsp.editor import Editor
from branchlight.lsp.edits import uri_among
from branchlight.lsp.to_protocol import SOURCE
from branchlight.pipeline.report import Failure
from branchlight.source.masking import skeleton
from branchlight.source.text import Span, Text


class Failures:
    """Of one project, as it was last measured."""

    def __init__(
        self, editor: Editor, documents: Mapping[Path, OpenDocument], read: Callable[[Path], Text]
    ) -> None:
        self._editor, self._documents, self._read = editor, documents, read
        self._files: Mapping[Path, Sequence[Failure]] = {}
        self._closed_uris: dict[Path, str] = {}
        """Of the files that are marked without being open."""

    def show(self, failures: Mapping[Path, Sequence[Failure]]) -> None:
        earlier, self._files = self._files, failures
        for path in earlier.keys() | failures.keys():
            self.publish(path)

    def publish(self, path: Path) -> None:
        """Also call it when the file is opened or closed."""
        if uri := self._closed_uris.pop(path, None):
            self._editor.publish_closed(uri, [])
        if document := self._documents.get(path):
            self._editor.publish([document])
        elif path in self._files:
            uri = uri_among(path, self._documents)
            with contextlib.suppress(UserError):  # deleted since
                self._editor.publish_closed(uri, list(self.diagnostics(path, self._read(path))))
                self._closed_uris[path] = uri

    def diagnostics(self, path: Path, text: Text) -> Iterator[lsp.Diagnostic]:
        code = skeleton(text.content).decode() if path in self._files else ""
        for failure in self._files.get(path, ()):
            owner, _, method = failure.test.partition("#")
            # A test that is inherited or renamed is not in the file, and its class is the nearest thing.
            of_class = _place(code, r"\bclass\s+({})\b", owner.rpartition(".")[2], 0) or Span(0, 0)
            of_method = method and _place(code, r"[\w>\]](?<!\breturn)\s+({})\s*\(", method, of_class.end)
            what = "This test" if of_method else failure.test if method else "The set-up of this class"
            yield lsp.Diagnostic(
                range=to_range(text, of_method or of_class, self._editor.encoding),
                message=f"{what} fails, and so covers nothing: {failure.detail}",
                severity=lsp.DiagnosticSeverity.Warning,
                code="failing-test",
                source=SOURCE,
            )


def _place(code: str, declaration: str, name: str, start: int) -> Span | None:
    """By a pattern, as a parse of the file would be too slow for each keystroke."""
    spelt = re.escape(skeleton(name).decode())
    found = re.compile(declaration.format(spelt)).search(code, start)
    return Span(*found.span(1)) if found else None
