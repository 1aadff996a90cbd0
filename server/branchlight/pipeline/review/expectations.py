"""Correcting and refreshing the expectations of saved tests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.pipeline.generated import Generated
from branchlight.project.conventions import Conventions, conventions_for
from branchlight.source.files import read_text
from branchlight.source.text import Text, apply_edits
from branchlight.write.merge.testfile import generated_tests

# A front end imports this as it starts, and the solvers are slow to load.
if TYPE_CHECKING:
    from branchlight.pipeline.file_context import FileContext
    from branchlight.write.review.update import Revision


def correct(
    context: FileContext, path: Path, text: Text, name: str, value: str, job: Job
) -> tuple[Generated, Revision]:
    from branchlight.write.review import update

    conventions = _conventions(context, {path: text}, path)
    revision = update.correct(context.subject, conventions, name, value, context.solvers.sandbox, job)
    return _edited(context, conventions, revision), revision


def refresh(
    context: FileContext,
    open_texts: Mapping[Path, Text],
    job: Job,
    methods: Sequence[str] | None = None,
    path: Path | None = None,
) -> tuple[Generated, Revision] | None:
    """The tests that call those methods, or all. None if the class has no generated test."""
    from branchlight.pipeline.review.departures import Departures
    from branchlight.write.review import update

    conventions = _conventions(context, open_texts, path)
    if not conventions.text or not generated_tests(conventions.text):
        return None
    job.report(f"Running the tests of {conventions.path.stem}")
    revision = update.refresh(
        context.subject,
        conventions,
        context.solvers.sandbox,
        job,
        lambda called: methods is None or called in methods,
        Departures(context.measured),
    )
    return _edited(context, conventions, revision), revision


def _conventions(context: FileContext, open_texts: Mapping[Path, Text], path: Path | None) -> Conventions:
    module = context.subject.snapshot.module
    conventions = conventions_for(module, context.subject.file, open_texts)
    if path is None or path == conventions.path:
        return conventions
    if not module.is_test(path):
        raise UserError(f"{path} is not a test source of its module.", "Name a test class.")
    return replace(conventions, path=path, text=open_texts.get(path) or read_text(path, module.encoding))


def _edited(context: FileContext, conventions: Conventions, revision: Revision) -> Generated:
    before, encoding = conventions.text or Text(""), context.subject.snapshot.module.encoding
    after = apply_edits(before, revision.edits)
    return Generated(conventions.path, encoding, before, revision.edits, after, {}, {}, revision.warnings)
