"""What the VS Code extension draws. These commands are no public interface: see its protocol.ts."""

from functools import partial
from typing import Any

from branchlight.api.display.picture import picture_of
from branchlight.api.interactive.requests import QuickTable
from branchlight.errors import UserError
from branchlight.lsp.documents import to_range
from branchlight.lsp.feature import Call, Feature
from branchlight.lsp.survey import detail
from branchlight.pipeline import wording
from branchlight.pipeline.report import Report
from branchlight.source.paths import path_to
from branchlight.source.structure import Branch, Method


async def _detail(call: Call) -> dict[str, Any] | None:
    view = call.document.view
    return detail(call.document.uri, view.report, call.editor.encoding) if view else None


def _title(method: Method) -> str:
    return f"{method.owner}.{method.name}"


def _successor(call: Call, report: Report) -> Method | None:
    """A key holds the signature. Once that has changed, this is the nearest method of the same name."""
    line = call.argument.get("line")
    namesakes = [method for method in report.source.methods if _title(method) == call.argument.get("title")]
    return (
        min(namesakes, key=lambda each: abs(each.line - line), default=None)
        if isinstance(line, int)
        else None
    )


async def _picture(call: Call) -> dict[str, Any] | None:
    if not call.document.view and "key" not in call.argument:
        await call.project.measure_now()
    view = call.document.view
    if not view:
        return None
    report = view.report
    if not (method := call.choice().method(report) or (None if view.stale else _successor(call, report))):
        return None
    picture = picture_of(report, method)
    place = partial(to_range, report.source.text, encoding=call.editor.encoding)
    wanting = set(report.wanting_tests(method.branches))

    def about(branch: Branch) -> dict[str, Any]:
        missed = report.states.get(branch) == "missed"
        return {
            "key": branch.key,
            "range": place(branch.span),
            "description": wording.mark(report, branch, str) if missed else wording.event(branch, str),
            "wantsTest": branch in wanting,
            "route": sorted(picture.route(path_to(method, branch))),
        }

    return {
        "key": method.key,
        "title": _title(method),
        "line": method.line,
        "revision": call.project.session.changes,
        "summary": wording.summary(report.tally(method.branches)),
        "stale": view.stale,
        "boxes": [
            {"kind": box.kind, "label": box.label, "range": place(box.span), "reached": box.reached}
            for box in picture.boxes
        ],
        "arrows": [
            {
                "source": arrow.source,
                "target": arrow.target,
                "label": arrow.label,
                "state": arrow.state,
                "branch": about(arrow.branch) if arrow.branch else None,
            }
            for arrow in picture.arrows
        ],
    }


async def _table(call: Call) -> dict[str, Any] | str | None:
    """The view asks by itself as the user types, so why there is no table goes there and not in a message."""
    try:
        found, _ = await call.ask("Building a decision table", QuickTable(call.choice()))
    except UserError as error:
        return str(error)
    if not found:
        return None
    table, picture = found
    return {
        "columns": [decision.condition for decision in table.columns],
        "rows": [
            {
                "cells": row.cells,
                "inputs": row.inputs + (f" (through {row.through})" if row.through else ""),
                "outcome": row.outcome,
                "route": sorted(picture.route(row.path)),
            }
            for row in table.rows
        ],
        "gaps": [
            f"{'Dead code' if answer.verdict == 'infeasible' else 'No row'}: "
            f"{wording.event(goal, str)}: {answer.reason}"
            for goal, answer in table.gaps
        ],
    }


FEATURE = Feature(
    {
        "branchlight.view.detail": _detail,
        "branchlight.view.picture": _picture,
        "branchlight.view.table": _table,
    }
)
