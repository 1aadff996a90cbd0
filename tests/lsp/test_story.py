"""From an uncovered branch to a verified test, with real Maven."""

import asyncio
import shutil
import subprocess

from lsprotocol import types as lsp

from tests.lsp.editor import editor_at
from tests.shop import MAIN, TEST, TICKETS_TEST, contents, write_shop


async def test_from_a_missed_branch_to_a_test_that_maven_passes(folder):
    root = write_shop(folder)
    tickets, tests = root / MAIN / "Tickets.java", root / TEST / "TicketsTest.java"
    stock, stock_tests = root / MAIN / "Stock.java", root / TEST / "StockTest.java"
    untouched = contents(root)
    async with editor_at(root) as editor:
        editor.open(tickets)
        await editor.measured(tickets)

        # The marks: none for a constant, for `member` behind `age < 18`, or within the uncalled `refund`.
        await editor.until(lambda: "Dead" in editor.marks(tickets)[1][1])
        young, dead, *methods = editor.marks(tickets)
        assert young == ("age < 18", "`age < 18` is never true in tests")
        assert dead[0] == "age < 5"
        assert methods == [("refund", "No test calls `refund`"), ("currency", "No test calls `currency`")]
        assert list(editor.diagnostics(tickets)[1].tags) == [lsp.DiagnosticTag.Unnecessary]
        [conflict] = editor.diagnostics(tickets)[1].related_information
        assert editor.slice(tickets, conflict.location.range) == "age < 18"
        assert "Generate test for this branch" not in await editor.actions(tickets, "age < 5")

        gutter = editor.gutter(tickets)
        assert gutter["if (age < 18) {"] == "partial"
        assert gutter["return member ? 1 : 2;"] == "uncovered"
        assert gutter["return 4;"] == "covered"
        assert {name: lens.title for name, lens in (await editor.lenses(tickets)).items()} == {
            "fare": "2 of 5 branches covered, 1 dead · Generate tests",
            "refund": "0 of 2 branches covered · Generate tests",
            "currency": "Not covered · Generate tests",
        }

        hover = await editor.hover_with(tickets, "member ?", "Inputs")
        assert "- Path: `age < 18: true; member: true`" in hover
        assert "member = true`\n- Then: `returns 1`" in hover
        hover = await editor.hover(tickets, "age < 18")
        assert hover.startswith("- Path: ")  # this client shows the diagnostic right above
        assert "is false in `TicketsTest#adultsPay4`" in hover

        # The test goes into the buffer, beside what the user has typed and not saved.
        editor.open(tests)
        editor.type(tests, "class TicketsTest", "// 🎟 not saved\nclass TicketsTest")
        action = (await editor.actions(tickets, "age < 18"))["Generate test for this branch"]
        result = await editor.run(action)
        written = editor.buffers[tests]
        assert "// 🎟 not saved\n" + TICKETS_TEST.partition("Test;\n\n")[2].removesuffix("}\n") in written
        assert all(part in written for part in ("@Intent", "@Path", "@State", "// Act", "// Assert"))
        assert written.count("@Test") == 2
        assert f"void {result['tests'][0]}()" in written
        assert editor.client.shown_documents[-1].uri == tests.as_uri()
        assert contents(root) == untouched

        assert await editor.run(action) is None
        assert editor.buffers[tests] == written
        await editor.message_with("was written for this already")

        editor.save(tests)
        await editor.measured(tickets)
        assert young not in editor.marks(tickets)
        assert editor.marks(tickets)[0][0] == "member"

        # A method through its lens, then the rest of the class.
        assert len((await editor.run((await editor.lenses(tickets))["currency"]))["tests"]) == 1
        await editor.run((await editor.actions(tickets, "refund"))["Generate tests for class Tickets"])
        assert editor.buffers[tests].count("Tickets.currency()") == 1
        editor.save(tests)
        await editor.measured(tickets)
        await editor.until(lambda: editor.marks(tickets) == [dead])
        assert tuple(editor.gutters[tickets.as_uri()].branches) == (7, 7)

        # A class with no tests gets a file, which the editor creates empty and leaves unsaved.
        editor.open(stock)
        await editor.measured(stock)
        await editor.command("generate", stock, position={"line": 4, "character": 0})
        assert stock_tests.read_bytes() == b""
        assert await editor.command("generate", stock) is None
        assert editor.buffers[stock_tests].count("class StockTest") == 1
        editor.save(stock_tests)
        await editor.measured(stock)
        assert editor.marks(stock) == []

        reports = [report for each in editor.client.progress_reports.values() for report in each]
        assert {report.title for report in reports if report.kind == "begin"} == {
            "Measuring coverage",
            "Generating tests for Tickets",
            "Generating tests for Stock",
        }
        assert all(report.percentage is not None for report in reports if report.kind != "end")
        await editor.until(lambda: editor.statuses[-1] == "idle")
        assert all(each[-1].kind == "end" for each in editor.client.progress_reports.values())
        assert "**/pom.xml" in editor.watched

    assert contents(root).keys() == {*untouched, f"{TEST}/StockTest.java"}
    command = [shutil.which("mvn"), "-B", "test"]
    maven = await asyncio.to_thread(subprocess.run, command, cwd=root, capture_output=True, text=True)
    count = (tests.read_text() + stock_tests.read_text()).count("@Test")
    assert f"Tests run: {count}, Failures: 0, Errors: 0, Skipped: 0\n" in maven.stdout, maven.stdout
