"""The editor's open files. pygls has its own copies, but it ends lines where no editor does."""

import re
from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from branchlight.api.display.marks import Tracker, View
from branchlight.api.targets import located_file
from branchlight.pipeline.report import Report
from branchlight.source.text import Edit, Encoding, Span, Text


def as_file_uri(uri: str) -> str:
    """VS Code names a buffer `untitled:/path` until its first save makes the file."""
    return re.sub("^untitled:(?://|(?=/))", "file://", uri)


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as a class in a jar or a revision in a diff."""
    uri = as_file_uri(uri)
    name = to_fs_path(uri) if uri.startswith("file:") else None
    return located_file(Path(name)) if name and "\0" not in name else None


def to_range(text: Text, span: Span, encoding: Encoding) -> lsp.Range:
    start, end = (lsp.Position(*text.position(offset, encoding)) for offset in (span.start, span.end))
    return lsp.Range(start=start, end=end)


class OpenDocument:
    def __init__(self, item: lsp.TextDocumentItem, path: Path, encoding: Encoding) -> None:
        self.uri = item.uri
        self.path = path
        self.version = item.version
        self.text = Text(item.text)
        self.unsolvable = ""
        """Why solving failed for the report that is shown."""
        self._encoding = encoding
        self._tracker: Tracker | None = None
        self._outdated = False
        self._view: View | None = None

    def change(self, changes: Sequence[lsp.TextDocumentContentChangeEvent], version: int) -> None:
        for change in changes:
            if isinstance(change, lsp.TextDocumentContentChangePartial):
                self.text = self.text.edited(Edit(self.span(change.range), change.text))
            else:
                self.text = Text(change.text)
        self.version = version
        self._view = None

    def show(self, report: Report, outdated: bool) -> None:
        self._tracker = Tracker(report, None if report.source.text == self.text else self._tracker)
        self._outdated, self._view = outdated, None
        self.unsolvable = ""

    def outdate(self) -> None:
        self._outdated, self._view = True, None

    def forget(self) -> None:
        self._tracker = self._view = None

    @property
    def measured(self) -> bool:
        return self._tracker is not None

    @property
    def view(self) -> View | None:
        """Worked out when asked for, so a burst of keystrokes costs one parse."""
        if self._view is None and self._tracker:
            self._view = self._tracker.follow(self.text, self._outdated)
        return self._view

    def offset(self, position: lsp.Position) -> int:
        return self.text.offset(position.line, position.character, self._encoding)

    def span(self, where: lsp.Range) -> Span:
        return Span(*sorted([self.offset(where.start), self.offset(where.end)]))

    def range(self, span: Span) -> lsp.Range:
        return to_range(self.text, span, self._encoding)
