"""Coverage in detail, of a file or of whole projects, for the tree and the coverage view of VS Code."""

import asyncio
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp

from branchlight.api.display.untested import untested
from branchlight.job import Cancelled
from branchlight.lsp.documents import path_of, to_range
from branchlight.lsp.editor import Editor
from branchlight.lsp.edits import respelt
from branchlight.lsp.project import OpenProject
from branchlight.lsp.workspace import Workspace
from branchlight.pipeline import wording
from branchlight.pipeline.faults import as_message
from branchlight.pipeline.report import Report
from branchlight.source.structure import Branch, Method
from branchlight.source.text import Encoding

SURVEY = "branchlight/survey"

_REST_AFTER_SECONDS = 60
"""A project with no open file has little use for its JVMs."""


async def survey(editor: Editor, workspace: Workspace, folders: Iterable[str]) -> list[dict[str, Any]] | None:
    """Measures every main source of the builds around the folders. None if that is cancelled."""
    found: list[dict[str, Any]] = []
    done: set[OpenProject] = set()
    for uri in folders:
        try:
            folder = path_of(uri)
            if folder and (project := workspace.project_at(folder.resolve())) not in done:
                done.add(project)
                for path, report in (await _measure_all(project)).items():
                    spelt = respelt(path, uri, folder.resolve())
                    found.append(await asyncio.to_thread(detail, spelt, report, editor.encoding))
        except Cancelled:
            return None
        except Exception as error:
            editor.tell(str(as_message(error)), lsp.MessageType.Error)
    return found


async def _measure_all(project: OpenProject) -> Mapping[Path, Report]:
    await project.require_trust()
    async with project.working(f"Measuring all of {project.root.name}") as job:
        reports = await project.session.measure_all(job)
    project.rest(_REST_AFTER_SECONDS)
    return reports


def detail(uri: str, report: Report, encoding: Encoding) -> dict[str, Any]:
    place = partial(to_range, report.source.text, encoding=encoding)
    counted = [goal for goal, state in report.states.items() if state in ("covered", "missed")]
    counted = [goal for goal in counted if not report.is_dead(goal)]
    return {
        "uri": uri,
        "lines": [{"line": line - 1, "state": state} for line, state in sorted(report.lines.items())],
        "methods": [
            {"name": goal.name, "range": place(goal.name_span), "covered": report.states[goal] == "covered"}
            for goal in counted
            if isinstance(goal, Method)
        ],
        "branches": [
            {
                "label": wording.event(goal, str),
                "range": place(goal.span),
                "covered": report.states[goal] == "covered",
            }
            for goal in counted
            if isinstance(goal, Branch)
        ],
        "untested": [
            {
                "key": each.method.key,
                "name": each.method.name,
                "range": place(each.method.name_span),
                "called": report.states[each.method] != "missed",
                "branches": each.branches,
                "lines": each.lines,
                "value": each.value,
                "gaps": [
                    {
                        "key": gap.branch.key,
                        "label": wording.gap(report, gap.branch, str).removesuffix(" in tests"),
                        "range": place(gap.branch.span),
                        "behind": gap.behind,
                    }
                    for gap in each.gaps
                ],
            }
            for each in untested(report)
        ],
    }
