"""Reviewing, confirming, correcting and refreshing the expectations of generated tests."""

import asyncio
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from branchlight.api.expectations import confirm, extent_of, observed_in, tests_in
from branchlight.api.interactive.requests import Correct, Refresh
from branchlight.api.interactive.saved import Saved
from branchlight.errors import UserError
from branchlight.lsp.edits import insert, show
from branchlight.lsp.expectations import as_entry
from branchlight.lsp.feature import Call, Context, Feature
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.wording import count
from branchlight.source.text import Span

REVIEW, CONFIRM, REFRESH = "branchlight.review", "branchlight.confirm", "branchlight.refresh"
_REFRESH_TITLE = "Refresh observed expectations"


async def _review(call: Call) -> object:
    session, editor = call.project.session, call.editor
    listed = await asyncio.to_thread(observed_in, [session.root], session.open_texts())
    entries = [as_entry(each, call.uri_of(each.path), editor.encoding) for each in listed]
    if not call.argument.get("quiet"):
        why = f" This one comes first, as {listed[0].doubt}." if listed and listed[0].doubt else ""
        editor.tell(
            f"Only a run supports {count(len(listed), 'expectation')}.{why}"
            if listed
            else "No generated test has an observed expectation."
        )
        if entries:
            await show(editor, entries[0]["uri"], entries[0]["range"])
    return {"expectations": entries}


async def _confirm(call: Call) -> object:
    path, text = call.document.path, call.document.text
    name, offset, value = call.argument.get("test"), call.offset(), call.argument.get("value")
    if not isinstance(value, str | None):
        raise JsonRpcInvalidParams("A value is Java, as a string.")
    tests = (
        test
        for test in tests_in(text)
        if test.name == name or (name is None and offset is not None and extent_of(test).contains(offset))
    )
    if not (test := next(tests, None)):
        raise UserError(f"{path.name} has no such generated test.", "Put the cursor in one, then ask again.")
    decided = confirm(text, test) if value is None else value
    if not isinstance(decided, str):
        await call.edit("Confirm expectation", text, decided)
        return {"test": test.name}
    request = Correct(path, test.name, decided, text)
    (edited, revision), saved = await call.ask(f"Correcting {test.name}", request, await _subject(call))
    await saved.require_current(edited)
    await call.edit("Correct expectation", text, edited.edits)
    for failing, failure in revision.left.items():
        call.editor.tell(f"{failing} fails until the code is mended: {failure}")
    return {"test": revision.changes[0].test}


async def _refresh(call: Call) -> object:
    source = await _subject(call)
    path = None if source == call.document.path else call.document.path
    (edited, revision), saved = await call.ask(_REFRESH_TITLE, Refresh(path), source)
    if call.argument.get("dryRun"):
        await saved.require_current(edited)
    else:
        await change_tests(call, _REFRESH_TITLE, edited, saved)
        said = [f"{each.test}: {each.was} -> {each.now}." for each in revision.changes[:3]]
        said += [f"{name} still fails: {reason}." for name, reason in list(revision.left.items())[:3]]
        call.editor.tell(" ".join([f"Refreshed {count(len(revision.changes), 'test')}.", *said]))
    return {
        "uri": call.uri_of(edited.path),
        "text": edited.after.content,
        "changed": list(map(asdict, revision.changes)),
        "left": [{"test": name, "reason": reason} for name, reason in revision.left.items()],
    }


async def change_tests(call: Call, label: str, edited: Generated, saved: Saved) -> str:
    """Edits a test file that need not be open, and gives its URI."""
    await saved.require_current(edited)
    document = call.project.documents.get(edited.path)
    uri = call.uri_of(edited.path)
    if not edited.still_applies(call.project.session.open_texts()):
        raise UserError(f"{edited.path.name} was edited meanwhile.", f'Ask for "{label}" again.')
    if edited.edits and not await insert(call.editor, edited, uri, document):
        call.project.changed()
    return uri


async def _subject(call: Call) -> Path:
    await call.project.require_trust()
    async with call.project.working("Reading the build") as job:
        return await call.project.session.subject_of(
            call.document.path, "Ask from the class under test.", job
        )


def _code_lenses(context: Context) -> Iterator[lsp.CodeLens]:
    for test in tests_in(context.document.text):
        if test.comment.origin == "observed":
            command = context.command("Confirm expectation", CONFIRM, test=test.name)
            yield lsp.CodeLens(range=context.document.range(test.name_span), command=command)


def _code_actions(context: Context, span: Span) -> Iterator[lsp.CodeAction]:
    for test in tests_in(context.document.text):
        if test.comment.origin == "observed" and extent_of(test).contains(span.start):
            for command in (
                context.command("Confirm expectation", CONFIRM, test=test.name),
                context.command(_REFRESH_TITLE, REFRESH),
            ):
                yield lsp.CodeAction(title=command.title, kind=lsp.CodeActionKind.QuickFix, command=command)


FEATURE = Feature(
    commands={REVIEW: _review, CONFIRM: _confirm, REFRESH: _refresh},
    code_lenses=_code_lenses,
    code_actions=_code_actions,
)
