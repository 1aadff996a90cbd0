"""What the editor shows: positions, edits, and clients that can do little."""

import pytest
from lsprotocol import types as lsp

from tests.lsp.editor import editor_at, full_capabilities
from tests.shop import MAIN, TEST, write_shop
from tests.support import REPOSITORY

CARD = "src/main/java/cases/GreetingCard.java"
CARD_TEST = """package cases;

class GreetingCardTest {
    @org.junit.jupiter.api.Test
    void wishes() {
        new GreetingCard().wish(100, false);
    }
}
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """No test here saves a change to it."""
    card = (REPOSITORY / "tests/cases/GreetingCard.java").read_bytes()
    extra = {CARD: card, "src/test/java/cases/GreetingCardTest.java": CARD_TEST}
    return write_shop(tmp_path_factory.mktemp("café shop"), extra)


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("utf-16", [(6, 23, 33), (6, 46, 52), (9, 20, 28)]),
        ("utf-8", [(6, 27, 37), (6, 52, 58), (9, 21, 29)]),
    ],
)
async def test_marks_land_on_the_condition_whatever_lies_before_it(shop, encoding, expected):
    card = shop / CARD
    async with editor_at(shop, capabilities=full_capabilities(encoding)) as editor:
        editor.open(card)
        await editor.measured(card)
        ranges = [each.range for each in editor.diagnostics(card)]
        assert [(each.start.line, each.start.character, each.end.character) for each in ranges] == expected
        assert "- Path: `age == 100: true; formal: true`" in await editor.hover(
            card, "formal) {\r\n            return"
        )

        editor.type(card, "🎈", "🎈é🎈\u2028")
        await editor.until(lambda: editor.gutters[card.as_uri()].version == 2)
        assert [text for text, _ in editor.marks(card)] == ["age == 100", "formal", "age < 13"]


async def test_marks_follow_edits_and_only_the_edited_method_goes_stale(shop):
    tickets = shop / MAIN / "Tickets.java"
    async with editor_at(shop) as editor:

        async def after_typing(old: str, new: str) -> list[tuple[str, str]]:
            editor.type(tickets, old, new)
            await editor.until(lambda: editor.gutters[tickets.as_uri()].version == editor.versions[tickets])
            return [mark for mark in editor.marks(tickets) if mark[0] != "age < 5"]

        editor.open(tickets)
        await editor.measured(tickets)
        gutter = editor.gutter(tickets)
        young = ("age < 18", "`age < 18` is never true in tests")
        others = [("refund", "No test calls `refund`"), ("currency", "No test calls `currency`")]

        assert await after_typing("public class", "// Prices.\n\npublic class") == [young, *others]
        assert editor.gutter(tickets) == gutter
        assert "Save the file to see inputs" in await editor.hover(tickets, "age < 18")

        assert await after_typing("return 4;", "return 5;") == [(young[0], f"{young[1]} (stale)"), *others]
        assert editor.gutters[tickets.as_uri()].stale
        assert "(stale)" in (await editor.lenses(tickets))["fare"].title
        assert "Stale: this method" in await editor.hover(tickets, "age < 18")

        assert (await after_typing("return 5;", "if (age > ) { return"))[-2:] == others

        await after_typing("if (age > ) { return", "return 4;")
        assert await after_typing("// Prices.\n\n", "") == [young, *others]
        assert not editor.gutters[tickets.as_uri()].stale

        editor.close(tickets)
        await editor.until(lambda: not editor.diagnostics(tickets))


async def test_a_client_with_no_capabilities_gets_plain_text_hints_and_a_file(folder):
    root = write_shop(folder)
    stock = root / MAIN / "Stock.java"
    async with editor_at(root, gutter=False, capabilities=lsp.ClientCapabilities()) as editor:
        editor.open(stock)
        await editor.until(lambda: editor.marks(stock))
        assert await editor.hints(stock) == [(3, 31, "never runs")]
        assert (await editor.hover(stock, "count < 3")).startswith("`count < 3` is never true in tests\n")

        await editor.run((await editor.actions(stock, "isLow"))["Generate tests for method isLow"])

        assert (root / TEST / "StockTest.java").read_text().count("@Test") == 2
        await editor.until(lambda: not editor.marks(stock))
        assert (editor.edits, editor.gutters, editor.statuses) == ([], {}, [])
        assert (editor.client.progress_reports, editor.client.shown_documents) == ({}, [])
