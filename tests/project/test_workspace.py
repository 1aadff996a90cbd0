"""Two workspace folders, neither with a build file, and one opened through a link."""

import json

from lsprotocol import types as lsp

from tests.lsp.editor import editor_at
from tests.support import write_files

TEST = "class ATest { @org.junit.jupiter.api.Test void runs() { A.f(%d); } }"


async def test_each_folder_has_its_own_coverage(tmp_path, make_project):
    module = make_project({}).modules[0]
    jars = json.dumps([str(jar) for jar in module.test_classpath + module.runner_classpath])
    for name, argument in (("une boutique é", 1), ("real", 0)):
        files = {
            "branchlight.toml": f"version = 1\nclasspath = {jars}",
            "src/A.java": "class A { static int f(int n) { return n > 0 ? 1 : 2; } }",
            "test/ATest.java": TEST % argument,
        }
        write_files(tmp_path / name, files)
    first, second = tmp_path / "une boutique é", tmp_path / "link"
    second.symlink_to(tmp_path / "real")
    async with editor_at(first) as editor:
        added = [lsp.WorkspaceFolder(uri=second.as_uri(), name=second.name)]
        event = lsp.WorkspaceFoldersChangeEvent(added=added, removed=[])
        editor.client.workspace_did_change_workspace_folders(lsp.DidChangeWorkspaceFoldersParams(event=event))
        paths = [first / "src/A.java", second / "src/A.java"]
        for path in paths:
            editor.open(path)
        await editor.until(lambda: all(map(editor.marks, paths)))
        assert [[message for _, message in editor.marks(path)] for path in paths] == [
            ["`n > 0` is never false in tests"],
            ["`n > 0` is never true in tests"],
        ]
        assert editor.questions == []
