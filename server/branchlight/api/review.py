"""`review`: confirms and corrects expectations, and lists those that are left."""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from branchlight.api.changes import Changes
from branchlight.api.events import Call, Notice
from branchlight.api.expectations import Listed, confirm, extent_of, generated_in, observed_in
from branchlight.api.interactive.requests import Correct
from branchlight.api.interactive.session import ProjectSession
from branchlight.api.json_report import VERSION, Json
from branchlight.api.targets import parse_target, shown
from branchlight.errors import UserError
from branchlight.project.discover import find_root
from branchlight.source.files import write_text
from branchlight.source.text import apply_edits


@dataclass(frozen=True)
class Review:
    targets: Sequence[str]
    diff: str | None = None
    decisions: Sequence[tuple[str, str | None]] = ()
    """Tests by name, each with the right value, or with None to confirm it as it stands."""


def run(request: Review, call: Call) -> list[Listed]:
    """Only a correction runs the project's build and code."""
    targets = [path for word in request.targets or ["."] for path in _with_tests(parse_target(word).path)]
    folders = dict.fromkeys(target if target.is_dir() else target.parent for target in targets)
    changes = [Changes(folder, request.diff) for folder in folders] if request.diff is not None else None
    for name, _ in request.decisions:
        _find(targets, name)  # a misspelt name changes nothing
    for name, value in request.decisions:
        listed = _find(targets, name)
        decided = confirm(listed.text, listed.test) if value is None else value
        if isinstance(decided, str):
            asyncio.run(_correct(listed, decided, call))
        else:
            write_text(listed.path, apply_edits(listed.text, decided))
            call.emit(Notice(f"Confirmed {listed.name}: {listed.test.comment.expected}."))
    left = observed_in(targets, {})
    return [each for each in left if changes is None or any(_is_touched(each, since) for since in changes)]


def document_of(listed: Sequence[Listed]) -> Json:
    entries = [
        {
            "file": Path(shown(each.path)).as_posix(),
            "line": each.text.line_of(each.test.name_span.start),
            "test": each.name,
            "intent": each.test.comment.intent,
            "inputs": each.test.comment.inputs,
            "expected": each.test.comment.expected,
            "doubt": each.doubt,
        }
        for each in listed
    ]
    return {"version": VERSION, "expectations": entries}


def _with_tests(target: Path) -> list[Path]:
    """A class under test stands for the test classes that are named after it."""
    if target.is_dir():
        return [target]
    name = target.stem
    try:
        root = find_root(target.parent)
    except UserError:
        return [target]
    stems = {f"Test{name}", *(name + end for end in ("Test", "Tests", "TestCase", "UnitTest", "BranchTest"))}
    tests = (path for path in root.rglob(f"*{name}*.java") if path.stem in stems)
    return [target, *sorted(path for path in tests if target.parent.name == path.parent.name)]


def _is_touched(listed: Listed, changes: Changes) -> bool:
    extent, line_of = extent_of(listed.test), listed.text.line_of
    return changes.touches(listed.path.resolve(), line_of(extent.start), line_of(extent.end))


def _find(targets: list[Path], name: str) -> Listed:
    found = [each for each in generated_in(targets, {}) if name in (each.name, each.test.name)]
    if not found:
        raise UserError(f"There is no generated test {name!r}.", "Name one as `branchlight review` lists it.")
    if found[1:]:
        places = " and ".join(shown(each.path) for each in found[:2])
        raise UserError(f"Both {places} have a test {name}.", "Give its file as the TARGET.")
    return found[0]


async def _correct(listed: Listed, value: str, call: Call) -> None:
    path, remedy = listed.path, "Edit the test's assertion and comment, and then confirm it."
    with (
        closing(ProjectSession(find_root(path.parent))) as session,
        call.step(f"Correcting {listed.name}") as job,
    ):
        source = await session.subject_of(path, remedy, job)
        (edited, revision), saved = await session.ask(source, Correct(path, listed.test.name, value), job)
    await saved.require_current(edited)
    for warning in edited.warnings:
        call.problem("warning", warning)
    edited.save()
    call.emit(Notice(f"Corrected {path.stem}#{revision.changes[0].test}: {revision.changes[0].now}."))
    for name, failure in revision.left.items():
        call.problem("warning", UserError(f"{name} fails until the code is mended: {failure}"))
