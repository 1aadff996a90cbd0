"""Surviving mutants: their marks, and the commands that find and kill them."""

from collections.abc import Iterator

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from branchlight.api.interactive.requests import Kill, Mutate
from branchlight.lsp import to_protocol
from branchlight.lsp.feature import Call, Context, Feature
from branchlight.pipeline.report import Finding
from branchlight.source.text import Span

_MUTATE = "branchlight.mutate"
_KILL = "branchlight.kill"


async def _mutate(call: Call) -> object:
    (counts, summary), _ = await call.ask(f"Mutating {call.document.path.stem}", Mutate(call.choice()))
    call.editor.tell(f"{summary.capitalize()}.")
    return counts


async def _kill(call: Call) -> object:
    key = call.argument.get("key")
    if not isinstance(key, str):
        raise JsonRpcInvalidParams("`key` names the mutant, as its code action does.")
    outcome, saved = await call.ask("Generating a test that kills the mutant", Kill(key))
    if isinstance(outcome, str):
        call.editor.tell(outcome)
        return None
    return await call.insert(outcome, saved)


def _survivors(context: Context) -> Iterator[tuple[Finding, Span]]:
    if view := context.document.view:
        text = view.report.source.text
        for finding in view.report.findings:
            if finding.kind == "mutant":
                details = dict(finding.details)
                start = text.offset(finding.line - 1, int(details["column"]) - 1, "utf-32")
                yield finding, Span(start, start + int(details["length"]))


def _diagnostic(context: Context, finding: Finding, span: Span) -> lsp.Diagnostic:
    view = context.document.view
    return lsp.Diagnostic(
        range=context.document.range(span),
        message=finding.message + (" (stale)" if view and view.outdated else ""),
        severity=lsp.DiagnosticSeverity.Information,
        code=finding.kind,
        source=to_protocol.SOURCE,
    )


def _diagnostics(context: Context) -> Iterator[lsp.Diagnostic]:
    return (_diagnostic(context, *survivor) for survivor in _survivors(context))


def _code_actions(context: Context, span: Span) -> Iterator[lsp.CodeAction]:
    view = context.document.view
    if not view:
        return
    source = view.report.source
    lines = range(source.text.line_of(span.start), source.text.line_of(span.end) + 1)
    near = [survivor for survivor in _survivors(context) if survivor[0].line in lines]
    under = [(finding, at) for finding, at in near if at.start <= span.end and span.start <= at.end]
    for finding, at in under or near:
        title = f"Generate test that fails if {str(dict(finding.details)['change']).replace('`', '')}"
        yield lsp.CodeAction(
            title=title,
            kind=lsp.CodeActionKind.QuickFix,
            diagnostics=[_diagnostic(context, finding, at)],
            command=context.command(title, _KILL, key=finding.key),
        )
    method = source.method_at(span.start)
    if method and view.report.states.get(method) == "covered":
        title = f"Show surviving mutants in {method.name}"
        command = context.command(title, _MUTATE, key=method.key)
        yield lsp.CodeAction(title=title, kind=lsp.CodeActionKind.Source, command=command)


FEATURE = Feature(
    commands={_MUTATE: _mutate, _KILL: _kill}, diagnostics=_diagnostics, code_actions=_code_actions
)
