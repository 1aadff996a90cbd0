"""The marks of missed branches, and the commands that measure and generate."""

from collections.abc import Iterable

from lsprotocol import types as lsp

from branchlight.lsp import to_protocol
from branchlight.lsp.feature import Call, Context, Feature
from branchlight.source.text import Span


async def _generate(call: Call) -> object:
    path, choice, description = call.document.path, call.choice(), call.description()
    session = call.project.session
    async with call.working(f"Generating tests for {path.stem}") as job:
        try:
            offer = await session.generate(path, choice, description, job, previews=call.editor.has_preview)
        finally:
            call.editor.show_verified(None)
    if not offer.generated or not offer.generated.added:
        call.editor.tell(offer.why_none())
        return None
    preview = not offer.is_for_one_branch
    return await call.insert(offer.generated, offer.saved, offer.what_is_left(), preview=preview)


async def _measure(call: Call) -> None:
    await call.project.measure_now()


def _diagnostics(context: Context) -> Iterable[lsp.Diagnostic]:
    view = context.document.view
    return to_protocol.diagnostics(context.document, view) if view else ()


def _code_lenses(context: Context) -> Iterable[lsp.CodeLens]:
    view = context.document.view
    return to_protocol.code_lenses(context.document, view) if view else ()


def _code_actions(context: Context, span: Span) -> Iterable[lsp.CodeAction]:
    return to_protocol.code_actions(context.document, span)


FEATURE = Feature(
    commands={to_protocol.GENERATE: _generate, to_protocol.COVERAGE: _measure},
    diagnostics=_diagnostics,
    code_lenses=_code_lenses,
    code_actions=_code_actions,
)
