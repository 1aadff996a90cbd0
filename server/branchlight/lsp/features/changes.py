"""A saved method that differs from HEAD's: its lens, its hover, and the two ways to settle a difference."""

from collections.abc import Iterator
from typing import Literal

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from branchlight.errors import UserError
from branchlight.lsp.feature import Call, Context, Feature
from branchlight.pipeline.comparing import wording
from branchlight.pipeline.comparing.results import Comparison, Row
from branchlight.source.text import Span

_COMPARE, _TEST = "branchlight.compare", "branchlight.testChange"


def _comparison(context: Context) -> Comparison | None:
    document = context.document
    project = context.workspace.holder_of(document)
    return project.session.comparisons.of(document.path, document.text) if project else None


def _rows(context: Context) -> Iterator[tuple[Row, Span]]:
    """Each with its name's place, by line and column: the saved text may have other line ends."""
    if comparison := _comparison(context):
        saved, text = comparison.texts[context.document.path], context.document.text
        for row in comparison.rows:
            if row.name_span and (row.comparable or row.verdict == "same"):
                ends = (saved.position(at, "utf-32") for at in (row.name_span.start, row.name_span.end))
                yield row, Span(*(text.offset(*end, "utf-32") for end in ends))


def _line(call: Call) -> int | None:
    line = call.argument.get("line")
    if line is not None and type(line) is not int:
        raise JsonRpcInvalidParams("`line` is that of a method's name, from 1.")
    return line


def _require_sound(comparison: Comparison) -> None:
    for level, problem in comparison.problems:
        if level == "error":
            raise problem


async def _compare(call: Call) -> object:
    session, path, line = call.project.session, call.document.path, _line(call)
    if line is None or not (comparison := _comparison(call)):
        async with call.working(f"Comparing {path.stem} with HEAD") as job:
            await session.measure_saved(path, job)
            comparison = await session.comparisons.refresh(path, None, job)
    _require_sound(comparison)
    rows = [row for row in comparison.rows if line in (None, row.line)]
    details = [text for row in rows for text in map(wording.sentence, row.examples)]
    reasons = [f"{row.method}: {row.reason}." for row in rows if row.reason and line]
    call.editor.tell(" ".join([wording.summary(rows), *details[:3], *reasons]))
    return {"changes": [wording.as_entry(row, path.relative_to(session.root).as_posix()) for row in rows]}


async def _test_change(call: Call) -> object:
    session, path, line = call.project.session, call.document.path, _line(call)
    tests: Literal["new", "old"] = "old" if call.argument.get("intended") is False else "new"
    async with call.working("Writing a test of the change") as job:
        saved = await session.measure_saved(path, job, for_tests=True)
        comparison = await session.comparisons.with_tests(path, line, tests, session.open_texts(), job)
    _require_sound(comparison)
    for generated in comparison.tests:
        return await call.insert(generated, saved)
    if known := [each.test for row in comparison.rows for each in row.examples if each.test]:
        raise UserError(f"{known[0]} tests that already.")
    raise (
        comparison.problems[-1][1] if comparison.problems else UserError("No difference was found this time.")
    )


def _code_lenses(context: Context) -> Iterator[lsp.CodeLens]:
    for row, span in _rows(context):
        command = context.command(wording.headline(row), _COMPARE, line=row.line)
        yield lsp.CodeLens(range=context.document.range(span), command=command)


def _hovers(context: Context, offset: int) -> Iterator[tuple[Span, str]]:
    markup = context.editor.markup
    for row, span in _rows(context):
        if span.start <= offset <= span.end:
            blocks = [markup.strong(markup.prose(wording.headline(row))) + markup.prose(", against HEAD")]
            for each in row.examples:
                given = "" if each.inputs == "none" else f" with {markup.code(each.inputs)}"
                blocks.append(markup.code(each.call) + given)
                blocks += [f"Before: {markup.value(each.before)}", f"Now: {markup.value(each.after)}"]
            blocks += [markup.prose(f"{row.reason[0].upper()}{row.reason[1:]}.")] if row.reason else []
            yield span, "\n\n".join(blocks)


def _code_actions(context: Context, span: Span) -> Iterator[lsp.CodeAction]:
    view = context.document.view
    method = view.report.source.method_at(span.start) if view else None
    for row, name in _rows(context):
        if row.verdict == "differs" and (name.contains(span.start) or (method and method.line == row.line)):
            for title, intended in (
                ("Intended: add a test", True),
                ("Not intended: add the failing test", False),
            ):
                command = context.command(title, _TEST, line=row.line, intended=intended)
                yield lsp.CodeAction(title=title, kind=lsp.CodeActionKind.QuickFix, command=command)


FEATURE = Feature(
    commands={_COMPARE: _compare, _TEST: _test_change},
    code_lenses=_code_lenses,
    code_actions=_code_actions,
    hovers=_hovers,
)
