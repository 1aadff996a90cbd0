"""From a generated test to its branch and back, and the hint when a test has left its @Path."""

import asyncio
from collections.abc import Iterator

from lsprotocol import types as lsp

from branchlight.api.expectations import extent_of, tests_in
from branchlight.api.interactive import navigation
from branchlight.lsp.documents import to_range
from branchlight.lsp.edits import show
from branchlight.lsp.feature import Call, Context, Feature
from branchlight.lsp.to_protocol import SOURCE
from branchlight.source.text import Span

GO_TO = "branchlight.goTo"

_MOST_ACTIONS = 3
_MOST_TESTS = 50


def _diagnostics(context: Context) -> Iterator[lsp.Diagnostic]:
    document = context.document
    project = context.workspace.holder_of(document)
    for test, how in navigation.departures(project.session, document.path, document.text) if project else ():
        yield lsp.Diagnostic(
            range=document.range(test.name_span),
            message=f"This test no longer takes its @Path: {how}",
            severity=lsp.DiagnosticSeverity.Information,
            code="path-changed",
            source=SOURCE,
        )


def _code_lenses(context: Context) -> Iterator[lsp.CodeLens]:
    for test in tests_in(context.document.text):
        where = context.document.range(test.name_span)
        yield lsp.CodeLens(range=where, command=context.command("Go to branch", GO_TO, position=where.start))


def _code_actions(context: Context, span: Span) -> Iterator[lsp.CodeAction]:
    document = context.document
    position = document.range(span).start
    commands = [
        context.command("Go to the branch of this test", GO_TO, position=position)
        for test in tests_in(document.text)
        if extent_of(test).contains(span.start)
    ]
    takers = navigation.takers(document.view.report, span.start) if document.view else []
    commands += [
        context.command(f"Go to test {name}", GO_TO, position=position, test=name)
        for name in takers[:_MOST_ACTIONS]
    ]
    for command in commands:
        yield lsp.CodeAction(title=command.title, kind=lsp.CodeActionKind.Source, command=command)


async def _go_to(call: Call) -> list[lsp.Location]:
    document, offset, places = call.document, call.offset() or 0, []
    if tests := [test for test in tests_in(document.text) if extent_of(test).contains(offset)]:
        places = [
            await asyncio.to_thread(navigation.branch_of, call.project.session, document.path, tests[0])
        ]
    elif view := document.view:
        names = [n for n in navigation.takers(view.report, offset) if call.argument.get("test") in (None, n)]
        package = view.report.source.package
        places = await asyncio.to_thread(
            navigation.places_of, call.project.session, names[:_MOST_TESTS], package
        )
    found = [
        lsp.Location(call.uri_of(each.path), to_range(each.text, each.span, call.editor.encoding))
        for each in places
    ]
    if not found:
        call.editor.tell("There is no generated test here, and no branch that a test takes.")
    elif call.argument.get("show") is not False and not await show(call.editor, found[0].uri, found[0].range):
        name = found[0].uri.rpartition("/")[2]
        call.editor.tell(f"It is in {name}, on line {found[0].range.start.line + 1}.")
    return found


FEATURE = Feature({GO_TO: _go_to}, _diagnostics, _code_lenses, _code_actions)
