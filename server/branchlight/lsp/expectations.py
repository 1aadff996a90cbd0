"""The expectations to review, of one project or of the whole workspace."""

import asyncio
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from branchlight.api.expectations import Listed, observed_in
from branchlight.lsp.documents import path_of, to_range
from branchlight.lsp.editor import Editor
from branchlight.lsp.edits import respelt
from branchlight.lsp.workspace import Workspace
from branchlight.source.text import Encoding

EXPECTATIONS = "branchlight/expectations"


async def expectations_in(
    editor: Editor, workspace: Workspace, folders: Iterable[str]
) -> list[dict[str, Any]]:
    """Under the folders, and in the projects of the open files. It runs nothing, so it needs no trust."""
    documents = workspace.documents
    spelt = {path.resolve(): uri for uri in folders if (path := path_of(uri)) and path.is_dir()}
    for document in documents.values():
        if project := workspace.holder_of(document):
            spelt.setdefault(project.root, respelt(project.root, document.uri, document.path))
    tops = [folder for folder in spelt if spelt.keys().isdisjoint(folder.parents)]
    texts = {path: document.text for path, document in documents.items()}

    def uri_of(path: Path) -> str:
        top = next(filter(path.is_relative_to, tops))
        return documents[path].uri if path in documents else respelt(path, spelt[top], top)

    listed = await asyncio.to_thread(observed_in, tops, texts)
    return [as_entry(each, uri_of(each.path), editor.encoding) for each in listed]


def as_entry(listed: Listed, uri: str, encoding: Encoding) -> dict[str, Any]:
    test = listed.test
    return {
        "uri": uri,
        "range": to_range(listed.text, test.name_span, encoding),
        "test": test.name,
        "doubt": listed.doubt,
        "intent": test.comment.intent,
        "inputs": test.comment.inputs,
        "expected": test.comment.expected,
    }
