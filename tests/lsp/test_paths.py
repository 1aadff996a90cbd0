"""The decision table and the paths of a method, as documents."""

import re
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from tests.lsp.editor import editor_at
from tests.shop import MAIN, TICKETS, write_shop


async def test_table_paths_and_follow(folder):
    root = write_shop(folder, {f"{MAIN}/Tickets.java": TICKETS.replace("member ?", "member | FREE ?")})
    tickets = root / MAIN / "Tickets.java"
    async with editor_at(root) as editor:
        editor.open(tickets)
        await editor.measured(tickets)
        named = lsp.CodeLensParams(text_document=lsp.TextDocumentIdentifier(uri=tickets.as_uri()))
        lenses = await editor.client.text_document_code_lens_async(named)
        tables = {
            editor.slice(tickets, n.range): n.command for n in lenses if n.command.title == "Decision table"
        }
        assert list(tables) == ["fare", "refund"]

        uri = (await editor.run(tables["fare"]))["uri"]
        assert editor.client.shown_documents[-1].uri == uri
        text = Path(to_fs_path(uri)).read_text()
        assert "| Row | `age < 18` (line 12) | `member \\| FREE` (line 13) | `age < 5` (line 15) |" in text
        assert re.search(
            r"\| false \| - \| false \| `age = \d+, member = \w+` \| `returns 4` \| yes \|", text
        )
        assert "| `age < 5` (line 15): true | infeasible |" in text

        position = {"line": 11, "character": 8}
        listed = (await editor.command("paths", tickets, position=position))["paths"]["paths"]
        assert [each["verdict"] for each in listed] == ["valid", "valid", "infeasible", "valid"]

        def follow(path: str) -> lsp.Command:
            argument = {"uri": tickets.as_uri(), "position": position, "path": path}
            return lsp.Command(title="", command="branchlight.follow", arguments=[argument])

        followed = await editor.run(follow(listed[0]["path"]))
        assert followed["paths"]["paths"] == listed[:1]
        assert "| `12:true 13:true` | valid |" in Path(to_fs_path(followed["uri"])).read_text()

        assert await editor.run(follow("99:true")) is None
        assert "has no decision `99`" in editor.client.messages[-1].message
