"""A view of a file, in the protocol's terms. Nothing here waits or runs anything."""

import json
from collections.abc import Iterator
from functools import lru_cache

from lsprotocol import types as lsp

from branchlight.api.display.marks import View, span_of
from branchlight.lsp.documents import OpenDocument
from branchlight.pipeline import wording
from branchlight.pipeline.report import Goal
from branchlight.source.structure import Branch
from branchlight.source.text import Span

GENERATE = "branchlight.generate"
COVERAGE = "branchlight.coverage"

SOURCE = "branchlight"
_STALE = " (stale)"


def diagnostics(document: OpenDocument, view: View) -> Iterator[lsp.Diagnostic]:
    source = view.report.source
    for goal in view.marks:
        yield _mark(document, view, goal)
    for finding in view.report.findings:
        if finding.kind == "mutant":  # features/mutants.py marks the very expression
            continue
        line = source.text.line_span(finding.line)
        code = source.text.slice(line)
        yield lsp.Diagnostic(
            range=document.range(Span(line.end - len(code.lstrip()), line.end)),
            message=finding.message + (_STALE if view.outdated else ""),
            severity=lsp.DiagnosticSeverity.Warning,
            code=finding.kind,
            source=SOURCE,
        )
    for cause, goals in view.report.unmeasured().items():
        yield lsp.Diagnostic(
            range=document.range(span_of(goals[0])),
            message=cause,
            severity=lsp.DiagnosticSeverity.Information,
            code="unmeasured",
            source=SOURCE,
        )
    # While the user types, errors of syntax are for their Java tools to show. This text has compiled.
    for problem in () if view.stale else source.problems:
        yield lsp.Diagnostic(
            range=document.range(problem.span),
            message=problem.message,
            severity=lsp.DiagnosticSeverity.Information,
            code="unmeasured",
            source=SOURCE,
        )


def _mark(document: OpenDocument, view: View, goal: Goal) -> lsp.Diagnostic:
    report = view.report
    diagnostic = lsp.Diagnostic(
        range=document.range(span_of(goal)),
        message=wording.mark(report, goal) + (_STALE if view.is_stale(goal) else ""),
        severity=lsp.DiagnosticSeverity.Information,
        code=wording.code_of(report, goal),
        source=SOURCE,
    )
    if report.is_dead(goal):
        diagnostic.severity = lsp.DiagnosticSeverity.Hint
        diagnostic.tags = [lsp.DiagnosticTag.Unnecessary]
        diagnostic.related_information = [
            lsp.DiagnosticRelatedInformation(
                location=lsp.Location(uri=document.uri, range=document.range(span)),
                message="This rules it out",
            )
            for span in report.answers[goal].conflicts
        ] or None
    return diagnostic


def coverage(document: OpenDocument, view: View | None) -> str:
    """The parameters of `branchlight/coverage`, as JSON. A gutter of dicts would cost half of a keystroke."""
    tally = view.tally if view else None
    rest = {
        "uri": document.uri,
        "version": document.version,
        "stale": bool(view and view.stale),
        "branches": {"covered": tally.covered if tally else 0, "total": tally.possible if tally else 0},
    }
    gutter = _gutter(tuple(view.report.lines.items())) if view else ""
    return f'{json.dumps(rest).removesuffix("}")}, "lines": [{gutter}]}}'


@lru_cache(maxsize=1)
def _gutter(lines: tuple[tuple[int, str], ...]) -> str:
    return ",".join([f'{{"line":{line - 1},"state":"{state}"}}' for line, state in sorted(lines)])


def code_lenses(document: OpenDocument, view: View) -> Iterator[lsp.CodeLens]:
    report = view.report
    for method in report.source.methods:
        if report.states.get(method) not in ("covered", "missed"):
            continue
        goals = report.goals_of(method)
        tally = report.tally(goals)
        if tally.possible:
            title = wording.summary(tally)
        else:
            title = "Covered" if report.states[method] == "covered" else "Not covered"
        title += _STALE if view.is_stale(method) else ""
        if report.wanting_tests(goals):
            command = _generate(f"{title} · Generate tests", document, method)
        else:
            command = _run_tests(title, document)
        yield lsp.CodeLens(range=document.range(method.name_span), command=command)


def inlay_hints(document: OpenDocument, view: View, within: Span) -> Iterator[lsp.InlayHint]:
    for goal in view.marks:
        if within.contains(span_of(goal).end):
            notes = ["dead"] if view.report.is_dead(goal) else []
            notes += ["stale"] if view.is_stale(goal) else []
            yield lsp.InlayHint(
                position=document.range(span_of(goal)).end,
                label=wording.hint(goal) + (f" ({', '.join(notes)})" if notes else ""),
                tooltip=wording.mark(view.report, goal),
                padding_left=True,
                padding_right=True,
            )


def code_actions(document: OpenDocument, span: Span) -> Iterator[lsp.CodeAction]:
    view = document.view
    if view:
        yield from _generating_actions(document, view, span)
    if not view or view.outdated:
        command = _run_tests("Run the tests for branch coverage", document)
        yield _action(command, lsp.CodeActionKind.Source, None)


def _generating_actions(document: OpenDocument, view: View, span: Span) -> Iterator[lsp.CodeAction]:
    report = view.report
    method = report.source.method_at(span.start) or report.source.method_at(span.end)
    branches = report.wanting_tests(_branches_near(view, span))
    for branch in branches:
        title = "Generate test for this branch"
        if len(branches) > 1:
            title += f": {wording.event(branch, str)}"
        fixes = [_mark(document, view, branch)] if branch in view.marks else None
        yield _action(_generate(title, document, branch), lsp.CodeActionKind.QuickFix, fixes)
    if method and report.wanting_tests(report.goals_of(method)):
        fixes = [_mark(document, view, method)] if method in view.marks else None
        title = f"Generate tests for method {method.name}"
        if method.kind != "method":
            title = f"Generate tests for {wording.method_name(method, str)}"
        at_a_gap = branches or _on_lines(view, method.name_span, span)
        kind = lsp.CodeActionKind.QuickFix if at_a_gap else lsp.CodeActionKind.Source
        yield _action(_generate(title, document, method), kind, fixes)
    if report.wanting_tests():
        # A quick fix lights a bulb, which would be a nuisance on every line of the file.
        at_a_gap = branches or any(_on_lines(view, span_of(goal), span) for goal in view.marks)
        kind = lsp.CodeActionKind.QuickFix if at_a_gap else lsp.CodeActionKind.Source
        yield _action(_generate(f"Generate tests for class {document.path.stem}", document, None), kind, None)


def _branches_near(view: View, span: Span) -> list[Branch]:
    """The missed branches under the cursor or, where it is on none, those on its line."""
    on_line = [
        goal for goal in view.report.missed() if isinstance(goal, Branch) and _on_lines(view, goal.span, span)
    ]
    under = [branch for branch in on_line if branch.span.start <= span.end and span.start <= branch.span.end]
    return under or on_line


def _on_lines(view: View, one: Span, other: Span) -> bool:
    line_of = view.report.source.text.line_of
    return line_of(one.start) <= line_of(other.end) and line_of(other.start) <= line_of(one.end)


def _action(command: lsp.Command, kind: str, fixes: list[lsp.Diagnostic] | None) -> lsp.CodeAction:
    return lsp.CodeAction(title=command.title, kind=kind, diagnostics=fixes, command=command)


def _generate(title: str, document: OpenDocument, goal: Goal | None) -> lsp.Command:
    argument = {"uri": document.uri} | ({"key": goal.key} if goal else {})
    return lsp.Command(title=title, command=GENERATE, arguments=[argument])


def _run_tests(title: str, document: OpenDocument) -> lsp.Command:
    return lsp.Command(title=title, command=COVERAGE, arguments=[{"uri": document.uri}])
