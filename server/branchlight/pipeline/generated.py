"""Verified tests, not yet in any file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from branchlight.errors import UserError
from branchlight.pipeline.report import Goal
from branchlight.source.files import read_text, write_text
from branchlight.source.text import Edit, Span, Text, apply_edits

if TYPE_CHECKING:
    from branchlight.write.writer import Written


@dataclass(frozen=True, eq=False)
class Generated:
    path: Path
    encoding: str
    before: Text | None
    """The text that the edits apply to. None where there is no file yet."""
    edits: tuple[Edit, ...]
    after: Text
    added: Mapping[str, Span]
    """The new tests by name, each with its place in `after`."""
    tests: Mapping[Goal, str]
    """For each goal a test that takes it, new or written earlier, as `CartTest#adds`."""
    warnings: tuple[UserError, ...] = ()
    """Why the build may refuse the file. They are shown before it is written."""

    def matches_disk(self) -> bool:
        return self.before == self._on_disk()

    def still_applies(self, open_texts: Mapping[Path, Text]) -> bool:
        """Also keeps a creation from meeting an existing file, which Neovim would truncate."""
        return open_texts[self.path] == self.before if self.path in open_texts else self.matches_disk()

    def is_saved(self) -> bool:
        return self.after == self._on_disk()

    def save(self) -> None:
        if not self.matches_disk():
            raise UserError(
                f"{self.path} changed while tests were being generated for it, so it was left alone.",
                "Generate them again.",
            )
        write_text(self.path, self.after, self.encoding)

    def _on_disk(self) -> Text | None:
        return read_text(self.path, self.encoding) if self.path.exists() else None


def generated_from(written: "Written", encoding: str) -> Generated:
    tests = {
        goal: f"{written.class_name}#{test.name}"
        for group in (written.existing, written.tests)
        for test in group
        for goal in test.witness.goals
    }
    added = {test.name: test.span for test in written.tests}
    before = None if written.created else _without(written.edits, written.new_text)
    return Generated(
        written.path, encoding, before, written.edits, written.new_text, added, tests, written.warnings
    )


def _without(insertions: tuple[Edit, ...], text: Text) -> Text:
    """The very text that the writer read. Reading the file again could miss a change in between."""
    removals = []
    shift = 0
    for edit in sorted(insertions, key=lambda edit: edit.span):
        start = edit.span.start + shift
        removals.append(Edit(Span(start, start + len(edit.text)), ""))
        shift += len(edit.text)
    return apply_edits(text, removals)
