"""The preview, the way from a test to its branch and back, and the hint when a test has left its path."""

from tests.lsp.editor import editor_at
from tests.shop import MAIN, TEST, TICKETS, TICKETS_TEST, write_shop


async def test_a_kept_test_leads_to_its_branch_until_the_code_changes(folder):
    root = write_shop(folder)
    tickets, tests = root / MAIN / "Tickets.java", root / TEST / "TicketsTest.java"
    async with editor_at(root) as editor:

        def shown(path) -> str:
            last = editor.client.shown_documents[-1]
            assert last.uri == path.as_uri()
            return editor.slice(path, last.selection)

        def hints() -> list[str]:
            return [each.message for each in editor.diagnostics(tests) if each.code == "path-changed"]

        editor.open(tickets)
        editor.open(tests)
        await editor.measured(tickets)
        refund = (await editor.actions(tickets, "refund"))["Generate tests for method refund"]
        editor.keeps = lambda preview: []
        assert await editor.run(refund) is None
        assert editor.buffers[tests] == TICKETS_TEST

        editor.keeps = lambda preview: [test.name for test in preview.tests if "Over100" in test.name]
        [name] = (await editor.run(refund))["tests"]
        assert (editor.buffers[tests].count("@Intent"), len(editor.edits)) == (1, 1)
        editor.save(tests)
        await editor.measured(tickets)
        assert ("paid > 100", "`paid > 100` is never false in tests") in editor.marks(tickets)

        await editor.run((await editor.actions(tests, "@Path"))["Go to the branch of this test"])
        assert shown(tickets) == "paid > 100"
        await editor.run((await editor.actions(tickets, "paid > 100"))[f"Go to test TicketsTest#{name}"])
        assert shown(tests) == name
        await editor.run((await editor.actions(tickets, "age < 18"))["Go to test TicketsTest#adultsPay4"])
        assert shown(tests) == "adultsPay4"
        assert hints() == []

        # The test still passes, and its class is not even open.
        editor.close(tickets)
        tickets.write_text(TICKETS.replace("return paid >", "paid = Math.min(paid, 100); return paid >"))
        editor.noticed(tickets)
        assert await editor.until(hints) == ["This test no longer takes its @Path: now `paid > 100` is false"]
        tickets.write_text(TICKETS)
        editor.noticed(tickets)
        await editor.until(lambda: not hints())
