"""What is wrong with a project. It shows for as long as it lasts, and interrupts the user at most once."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lsprotocol import types as lsp

from branchlight.api.interactive.events import ProjectProblem
from branchlight.errors import UserError
from branchlight.lsp.documents import OpenDocument
from branchlight.lsp.editor import Editor, Problem
from branchlight.lsp.edits import uri_among
from branchlight.lsp.to_protocol import SOURCE

_TYPES = {"error": lsp.MessageType.Error, "warning": lsp.MessageType.Warning, "note": lsp.MessageType.Info}


class Problems:
    """Of one project, as it was last measured."""

    def __init__(self, editor: Editor, documents: Mapping[Path, OpenDocument]) -> None:
        self._editor = editor
        self._documents = documents
        self._told: set[str] = set()
        self._compile_errors: dict[tuple[Path, int], UserError] = {}
        self.lasting: list[Problem] = []

    def show(self, problems: Sequence[ProjectProblem], *, asked: bool = False) -> None:
        """Unless the user `asked` for the run, no compile error pops up: their Java tools show those."""
        lasting = [each for each in problems if each.lasting]
        self._compile_errors = {each.place: each.error for each in lasting if each.place}
        earlier = self.lasting
        self.lasting = [
            Problem(str(each.error), each.place and self._location(*each.place)) for each in lasting
        ]
        for each in self.lasting:
            if each not in earlier:
                self._editor.log(each.message)
        if self.lasting != earlier and not self._editor.has_gutter:
            self._editor.publish(self._documents.values())

        news = [each for each in problems if asked or not (each.place or _kind(each.error) in self._told)]
        for message, level in {str(each.error): each.level for each in news}.items():
            self._editor.tell(message, _TYPES[level])
        kinds = {_kind(each.error) for each in problems if not each.place}
        # A run that a compile error cut short does not show that any other problem has gone.
        self._told = kinds | self._told if self._compile_errors else kinds

    def clear(self) -> None:
        """They may have been mended, and no run is coming that would tell."""
        self._compile_errors, self.lasting = {}, []
        if not self._editor.has_gutter:
            self._editor.publish(self._documents.values())

    def diagnostics(self, document: OpenDocument) -> Iterator[lsp.Diagnostic]:
        """In place of the status item, for a client that has none."""
        if self._editor.has_gutter:
            return
        for (path, line), problem in self._compile_errors.items():
            own = min(line, document.text.line_count) if path == document.path else 1
            yield lsp.Diagnostic(
                range=document.range(document.text.line_span(own)),
                message=str(problem),
                severity=lsp.DiagnosticSeverity.Information,
                code="does-not-compile",
                source=SOURCE,
            )

    def _location(self, path: Path, line: int) -> lsp.Location:
        start = lsp.Position(line - 1, 0)
        return lsp.Location(uri_among(path, self._documents), lsp.Range(start, start))


def _kind(problem: UserError) -> str:
    """The details change with each pause in typing, and the remedy does not."""
    return problem.remedy or problem.cause
