"""Turns witnesses into verified tests, as edits to one test file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from branchlight.job import Job

if TYPE_CHECKING:
    from branchlight.jvm.sandbox import Sandbox
    from branchlight.solve.results import Witness
    from branchlight.solve.subject import Subject
    from branchlight.source.text import Edit, Span, Text


@dataclass(frozen=True, slots=True)
class WrittenTest:
    name: str
    witness: Witness
    source: str
    """Its comment and method, not indented."""
    span: Span
    """Where it lies in the new text."""
    asserts_nothing: bool
    """It shows only that the call returns."""
    pins_crash: bool
    """It expects an exception that is neither deliberate nor documented."""


@dataclass(frozen=True, slots=True)
class ExistingTest:
    """A test written earlier that already does what the witness would."""

    name: str
    witness: Witness


@dataclass(frozen=True, slots=True)
class Rejected:
    witness: Witness
    reason: str


@dataclass(frozen=True, slots=True)
class Written:
    path: Path
    class_name: str
    """The test class's simple name."""
    created: bool
    """The file is neither on disk nor open."""
    edits: tuple[Edit, ...]
    """Insertions into the open text, or else the file's, or else an empty one. None when no test is new."""
    new_text: Text
    tests: tuple[WrittenTest, ...]
    existing: tuple[ExistingTest, ...]
    rejected: tuple[Rejected, ...]


def write_tests(
    subject: Subject,
    witnesses: Sequence[Witness],
    sandbox: Sandbox,
    open_texts: Mapping[Path, Text],
    job: Job,
) -> Written:
    """Writes no file. Raises `UserError` when there is no test framework, or the test file is broken."""
    raise NotImplementedError
