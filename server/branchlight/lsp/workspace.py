"""All that is open in the editor, and which project each event concerns."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp

from branchlight.api.interactive.layout import Layout, is_build_file
from branchlight.errors import UserError
from branchlight.lsp.delivery import Delivery
from branchlight.lsp.documents import OpenDocument, path_of
from branchlight.lsp.editor import Editor
from branchlight.lsp.edits import stamp
from branchlight.lsp.project import OpenProject


class Workspace:
    def __init__(self, editor: Editor) -> None:
        self.trusted: bool | None = None
        """What the client says of its own folders, where it has asked the user itself."""
        self.options: Mapping[str, Any] = {}
        self._editor = editor
        self.documents: dict[Path, OpenDocument] = {}
        self._projects: dict[Path, OpenProject] = {}
        self._stamps: dict[Path, tuple[int, int] | None] = {}
        self._told_no_project = False
        self.delivery = Delivery(editor, self.documents)

    def document(self, uri: str) -> OpenDocument | None:
        # Finding a path takes dozens of system calls, and after each the search has the interpreter again.
        if document := self._opened_as(uri):
            return document
        path = path_of(uri)
        return self.documents.get(path) if path else None

    def project_of(self, document: OpenDocument) -> OpenProject:
        """Raises `UserError` for a file in no project."""
        if project := self.holder_of(document):
            return project
        project = self.project_at(document.path.parent)
        project.opened(document)
        return project

    def project_at(self, folder: Path) -> OpenProject:
        """Raises `UserError` for a folder in no project."""
        root = Layout.around(folder).root
        if root not in self._projects:
            self._projects[root] = OpenProject(root, self._editor, lambda: self.options, self._trust(folder))
            self._projects[root].poll(self._changed)
        return self._projects[root]

    def opened(self, item: lsp.TextDocumentItem) -> None:
        path = path_of(item.uri)
        if path and path.suffix == ".java":
            if earlier := self.documents.get(path):
                self._forget(earlier)
            self.documents[path] = OpenDocument(item, path, self._editor.encoding)
            self.delivery.seen(path)
            self._place(self.documents[path])
            self._editor.publish([self.documents[path]])  # a test is never measured, and has diagnostics too

    def edited(self, params: lsp.DidChangeTextDocumentParams) -> None:
        if document := self._opened_as(params.text_document.uri):
            document.change(params.content_changes, params.text_document.version)
            self._editor.publish([document])

    def closed(self, uri: str) -> None:
        if document := self._opened_as(uri):
            self._forget(document)
            self.delivery.remove_discarded(document.path)

    def _forget(self, document: OpenDocument) -> None:
        del self.documents[document.path]
        self._editor.clear(document)
        if project := self.holder_of(document):
            project.closed(document)

    def changed_on_disk(self, uris: list[str], saved: bool) -> None:
        self._changed([path for path in map(path_of, uris) if path], saved)

    def _opened_as(self, uri: str) -> OpenDocument | None:
        """Through a link, one file can be open twice, with two texts. Only the later is followed."""
        return next((each for each in self.documents.values() if each.uri == uri), None)

    def _changed(self, paths: Iterable[Path], saved: bool = False) -> None:
        """The editor, its file watcher and polling may all report one change. Only the first counts."""
        paths = [path for path in paths if saved or self._stamps.get(path, ()) != stamp(path)]
        self._stamps |= {path: stamp(path) for path in paths}
        for project in self._projects.values():
            if any(project.is_affected_by(path, saved) for path in paths):
                project.changed(paths)
        if saved or any(map(is_build_file, paths)):
            for document in self.documents.values():
                self._place(document)

    def configure(self, options: Mapping[str, Any]) -> None:
        if options != self.options:
            self.options = options
            for project in self._projects.values():
                project.changed()

    def folders_removed(self, folders: list[Path]) -> None:
        for root, project in self._projects.items():
            if any(map(root.is_relative_to, folders)):
                project.rest(after=0)

    def stop(self) -> None:
        self.delivery.remove_discarded()
        for project in self._projects.values():
            project.stop()

    def close(self) -> None:
        """Blocks until every process has ended."""
        while self._projects:
            self._projects.popitem()[1].session.close()

    def holder_of(self, document: OpenDocument) -> OpenProject | None:
        return next((each for each in self._projects.values() if document.path in each.documents), None)

    def _place(self, document: OpenDocument) -> None:
        try:
            self.project_of(document)
        except UserError as error:
            if not self._told_no_project:  # once: someone reading loose files needs no message for each
                self._editor.tell(str(error), lsp.MessageType.Warning)
            self._told_no_project = True

    def _trust(self, folder: Path) -> bool | None:
        """The client's trust covers its workspace, and not a stray file from some other project."""
        workspace = self._editor.server.workspace
        uris = [each.uri for each in workspace.folders.values()] or [workspace.root_uri or ""]
        folders = [path.resolve() for path in map(path_of, uris) if path]
        outside = not any(map(folder.is_relative_to, folders))
        return None if self.trusted and outside else self.trusted
