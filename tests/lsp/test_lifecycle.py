"""Trust, cancellation, several projects, and the server's end."""

import asyncio
import time

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcRequestCancelled

from tests.lsp.editor import editor_at, still_running
from tests.shop import HARD, MAIN, TEST, with_test, write_shop

ENDLESS = 'java.nio.file.Files.writeString(java.nio.file.Path.of("started"), ""); Thread.sleep(3_600_000);'


async def test_nothing_runs_until_the_project_is_trusted_and_the_answer_is_remembered(folder):
    root = write_shop(folder)
    tickets = root / MAIN / "Tickets.java"
    async with editor_at(root, trusted=None) as editor:
        editor.answer = "Not now"
        editor.open(tickets)
        editor.open(root / MAIN / "Stock.java")
        await editor.until(lambda: editor.questions)
        editor.save(tickets)
        await asyncio.sleep(0.5)
        assert len(editor.questions) == 1
        assert str(root) in editor.questions[0]
        assert await editor.command("generate", tickets) is None
        await editor.message_with("is not trusted")
        assert (editor.processes(), editor.marks(tickets), set(editor.statuses)) == ([], [], {"untrusted"})

        editor.answer = "Trust"
        await editor.command("coverage", tickets)
        await editor.measured(tickets)

    async with editor_at(root, trusted=None) as editor:
        editor.open(tickets)
        await editor.measured(tickets)
        assert editor.questions == []

    async with editor_at(root, trusted=False) as editor:
        editor.open(tickets)
        await editor.command("coverage", tickets)
        await editor.command("trust", tickets)
        await editor.message_with("The editor does not trust")
        assert (editor.questions, editor.processes(), set(editor.statuses)) == ([], [], {"untrusted"})


async def test_a_trusted_window_with_no_folder_trusts_no_project(tmp_path):
    tickets = write_shop(tmp_path) / MAIN / "Tickets.java"
    async with editor_at(None) as editor:
        editor.open(tickets)
        await editor.until(lambda: editor.questions)
        assert editor.processes() == []


async def test_cancelling_a_command_that_waits_for_the_user_is_no_fault(tmp_path):
    tickets = write_shop(tmp_path) / MAIN / "Tickets.java"
    async with editor_at(tmp_path, settings={"runOnSave": False}) as editor:
        asked = []

        def cancel_then_answer(params):
            asked.append(params.token)
            editor.client.cancel_request(lsp.CancelParams(id="first"))
            time.sleep(0.5)

        editor.client.protocol.fm.features[lsp.WINDOW_WORK_DONE_PROGRESS_CREATE] = cancel_then_answer
        editor.open(tickets)
        params = lsp.ExecuteCommandParams("branchlight.generate", arguments=[{"uri": tickets.as_uri()}])
        with pytest.raises(JsonRpcRequestCancelled):
            await editor.client.protocol.send_request_async(lsp.WORKSPACE_EXECUTE_COMMAND, params, "first")
        await editor.lenses(tickets)
        assert asked
        assert editor.messages == []


async def test_projects_are_apart_and_the_clients_trust_ends_at_its_workspace(tmp_path):
    slow = write_shop(tmp_path / "work/slow", {f"{TEST}/TicketsTest.java": with_test(ENDLESS)})
    quick = write_shop(tmp_path / "work/quick")
    stray = write_shop(tmp_path / "downloads")
    tickets, tests = slow / MAIN / "Tickets.java", slow / TEST / "TicketsTest.java"
    async with editor_at(slow.parent, settings={"testTimeoutSeconds": 3600}) as editor:
        for root in (slow, quick, stray):
            editor.open(root / MAIN / "Tickets.java")
        await editor.until((slow / "started").exists)
        await editor.measured(quick / MAIN / "Tickets.java")
        assert [str(stray) in question for question in editor.questions] == [True]

        # A newer save ends the run that would have taken an hour.
        editor.open(tests)
        editor.type(tests, ENDLESS, "Tickets.currency();")
        editor.save(tests)
        await editor.measured(tickets)
        assert "currency" not in dict(editor.marks(tickets))

        # So does the progress bar's button, which leaves the marks stale.
        (slow / "started").unlink()
        editor.type(tests, "Tickets.currency();", ENDLESS)
        editor.save(tests)
        await editor.until((slow / "started").exists)
        _cancel_progress(editor)
        await editor.until(lambda: editor.statuses[-1] != "working")
        assert dict(editor.marks(tickets))["refund"] == "No test calls `refund` (stale)"


async def test_a_test_that_writes_among_its_resources_does_not_restart_its_own_run(folder):
    write = 'new java.io.FileOutputStream("src/test/resources/runs", true).write(1); Thread.sleep(1500);'
    root = write_shop(folder, {f"{TEST}/TicketsTest.java": with_test(write), "src/test/resources/runs": ""})
    tickets, runs = root / MAIN / "Tickets.java", root / "src/test/resources/runs"
    async with editor_at(root) as editor:
        editor.open(tickets)
        await editor.until(runs.read_bytes)
        editor.noticed(runs)
        await editor.measured(tickets)
        assert runs.read_bytes() == b"\1"

        editor.close(tickets)
        removed = [lsp.WorkspaceFolder(uri=root.as_uri(), name=root.name)]
        event = lsp.WorkspaceFoldersChangeEvent(added=[], removed=removed)
        editor.client.workspace_did_change_workspace_folders(lsp.DidChangeWorkspaceFoldersParams(event=event))
        await editor.until(lambda: not editor.processes())


async def test_solving_blocks_no_reply_and_gives_way(folder):
    root = write_shop(folder, {f"{MAIN}/Lock.java": HARD})
    lock = root / MAIN / "Lock.java"
    settings = {"runOnSave": False, "branchBudgetSeconds": 3600, "budgetSeconds": 3600}
    async with editor_at(root, settings=settings) as editor:
        editor.open(lock)
        editor.save(lock)
        await asyncio.sleep(0.5)
        assert editor.processes() == []
        await editor.run((await editor.actions(lock, "opens"))["Run the tests for branch coverage"])
        before = len(editor.processes())
        await editor.until(lambda: len(editor.processes()) > before)

        # An hour of background solving has begun.
        assert "Looking for inputs" in await editor.hover(lock, "java.util.UUID")
        assert len((await editor.run((await editor.lenses(lock))["size"]))["tests"]) == 1

        # The cancel button ends the solving, and what was found by then is still delivered.
        request = asyncio.create_task(editor.command("generate", lock))
        await editor.until(lambda: editor.drafts[-1])
        assert editor.drafts[-1].count("@Test") > 1
        assert "Path" in await editor.hover(lock, "java.util.UUID")
        _cancel_progress(editor)
        assert (await request)["tests"]
        assert editor.drafts[-1] is None

        arguments = [{"uri": lock.as_uri()}]
        params = lsp.ExecuteCommandParams(command="branchlight.generate", arguments=arguments)
        editor.client.protocol.send_request(lsp.WORKSPACE_EXECUTE_COMMAND, params, msg_id="again")
        await editor.until(lambda: editor.statuses[-1] == "working")
        editor.client.cancel_request(lsp.CancelParams(id="again"))
        await editor.until(lambda: editor.statuses[-1] == "idle")
        assert len(editor.edits) == 2


@pytest.mark.parametrize("end", ["terminate", "kill", "hang up"])
async def test_no_process_outlives_a_server_that_is_not_shut_down(folder, end):
    root = write_shop(folder, {f"{TEST}/TicketsTest.java": with_test(ENDLESS)})
    async with editor_at(root, settings={"testTimeoutSeconds": 3600}) as editor:
        editor.open(root / MAIN / "Tickets.java")
        await editor.until((root / "started").exists)
        processes, server = editor.processes(), editor.client._server
        {"terminate": server.terminate, "kill": server.kill, "hang up": server.stdin.close}[end]()
        await editor.until(lambda: server.returncode is not None)
        assert processes
        assert still_running(processes) == []


def _cancel_progress(editor) -> None:
    token = list(editor.client.progress_reports)[-1]
    editor.client.window_work_done_progress_cancel(lsp.WorkDoneProgressCancelParams(token=token))
