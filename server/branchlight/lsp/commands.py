"""`workspace/executeCommand`. A command that fails says why in a message, and answers null."""

from collections.abc import Mapping
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from branchlight.engine.faults import as_message
from branchlight.engine.report import Goal, Report
from branchlight.errors import UserError
from branchlight.job import Cancelled
from branchlight.lsp.documents import OpenDocument
from branchlight.lsp.editor import Editor
from branchlight.lsp.generate import Choice
from branchlight.lsp.to_protocol import COVERAGE, GENERATE
from branchlight.lsp.workspace import Workspace


async def execute(editor: Editor, workspace: Workspace, params: lsp.ExecuteCommandParams) -> object:
    match params.arguments:
        case [{"uri": str(uri), **argument}] if params.command in (GENERATE, COVERAGE):
            document = workspace.document(uri)
        case _:
            raise JsonRpcInvalidParams(f"The commands are {GENERATE} and {COVERAGE}; each takes one {{uri}}.")
    try:
        if document is None:
            raise UserError("That is not an open Java file.", "Open the class to be tested, then ask again.")
        project = workspace.project_of(document)
        if params.command == GENERATE:
            choose = _choice(document, argument)
            return await workspace.generator.generate(project, document, choose, params.work_done_token)
        await project.measure_now()
    except Cancelled:
        pass
    except JsonRpcInvalidParams:
        raise
    except Exception as error:
        editor.tell(str(as_message(error)), lsp.MessageType.Error)
    return None


def _choice(document: OpenDocument, argument: Mapping[Any, Any]) -> Choice:
    key = argument.get("key")
    match argument.get("position"):
        case None:
            position = None
        case {"line": int(line), "character": int(character)} if line >= 0 and character >= 0:
            position = document.text.position(document.offset(lsp.Position(line, character)), "utf-32")
        case _:
            raise JsonRpcInvalidParams("A position is {line, character}, both from 0.")

    def choose(report: Report) -> Goal | None:
        source = report.source
        if key is not None:
            if goal := next((goal for goal in report.states if goal.key == key), None):
                return goal
            raise UserError(f"That code is no longer in {source.path.name}.", "Ask again from its new place.")
        if position is None:
            return None
        # By line and column, as the saved text may have other line ends than the editor's.
        line = source.text.line_span(min(position[0] + 1, source.text.line_count))
        if method := source.method_at(source.text.offset(*position, "utf-32")) or source.method_at(line.end):
            return method
        raise UserError("The cursor is in no method.", "Put it in one, or generate tests for the class.")

    return choose
