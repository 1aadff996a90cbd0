"""A method's decision table and its paths, each opened as a Markdown document."""

import hashlib
from collections.abc import Iterator

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from branchlight.api.interactive.requests import Paths, Table
from branchlight.folders import cache_folder
from branchlight.lsp.edits import show
from branchlight.lsp.feature import Call, Context, Feature
from branchlight.lsp.path_documents import Json, paths_document, table_document

TABLE, PATHS, FOLLOW = "branchlight.table", "branchlight.paths", "branchlight.follow"


async def _table(call: Call) -> Json:
    changes = call.project.session.changes
    table, _ = await call.ask("Making the decision table", Table(call.choice()))
    return await _show(call, "table", table, table_document(call.document.path.name, table), changes)


async def _paths(call: Call, title: str = "Classifying the paths", follow: str | None = None) -> Json:
    changes = call.project.session.changes
    (paths, notes), _ = await call.ask(title, Paths(call.choice(), follow))
    return await _show(call, "paths", paths, paths_document(call.document.path.name, paths, notes), changes)


async def _follow(call: Call) -> Json:
    if not isinstance(notation := call.argument.get("path"), str):
        raise JsonRpcInvalidParams('A path is text, such as "9:false 10:true".')
    return await _paths(call, "Following the path", notation)


async def _show(call: Call, kind: str, report: Json, markdown: str, changes: int) -> Json:
    """`changes` is the session's count from before the work."""
    project, source = call.project, call.document.path
    folder = cache_folder() / "documents" / hashlib.sha256(bytes(source)).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    document = folder / f"{source.stem}.{report['method']}.{kind}.md"
    document.write_text(markdown, encoding="utf-8", errors="backslashreplace")
    project.shown_documents.add(document)
    if changes != project.session.changes:
        project.shown_documents.outdate()
    if not await show(call.editor, document.as_uri()):
        call.editor.tell(f"Branchlight wrote {document.as_uri()}")
    return {"uri": document.as_uri(), kind: report}


def _code_lenses(context: Context) -> Iterator[lsp.CodeLens]:
    view = context.document.view
    for method in view.report.source.methods if view else ():
        assert view
        if view.report.tally(method.branches).total:
            command = context.command("Decision table", TABLE, key=method.key)
            yield lsp.CodeLens(range=context.document.range(method.name_span), command=command)


FEATURE = Feature(commands={TABLE: _table, PATHS: _paths, FOLLOW: _follow}, code_lenses=_code_lenses)
