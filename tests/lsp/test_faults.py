"""Processes that are killed in the middle of their work, and two editors on one project."""

import asyncio
import contextlib
import os
import subprocess
import sys
import time

import psutil
import pytest
from lsprotocol import types as lsp

from tests.lsp.editor import editor_at, still_running
from tests.shop import MAIN, TEST, TICKETS, contents, write_shop

# No input opens it, and no proof says so: solving goes on for as long as it may.
LOCK = """package shop;

public class Lock {
    public static boolean opens(long key, long salt) {
        for (int round = 0; round < 40; round++) {
            key = (key ^ key >>> 31) * (salt | 1) + round * key * key;
        }
        return key == salt * salt + 77 && java.util.UUID.nameUUIDFromBytes(new byte[0]).version() == key;
    }
}
"""


def workers(editor, sign: str) -> list[psutil.Process]:
    found = []
    for process in editor.processes():
        with contextlib.suppress(psutil.Error):
            found += [process] if sign in " ".join(process.cmdline()) else []
    return found


async def test_killing_any_process_costs_at_most_the_request_under_way(folder, tmp_path):
    root = write_shop(folder, {f"{MAIN}/Lock.java": LOCK})
    lock, stock = root / MAIN / "Lock.java", root / MAIN / "Stock.java"
    before = contents(root)
    async with editor_at(root, environment=dict.fromkeys(("TMPDIR", "TEMP"), str(tmp_path))) as editor:

        async def generating() -> asyncio.Task:
            editor.client.progress_reports.clear()
            request = asyncio.create_task(editor.command("generate", lock))
            await editor.until(lambda: "Solved" in str(editor.client.progress_reports))
            await editor.until(lambda: workers(editor, "-javaagent") and workers(editor, "symbolic.process"))
            return request

        editor.open(lock)
        editor.open(stock)
        await editor.measured(lock)
        request = await generating()
        for process in editor.processes():  # javac, the tests' JVM, the sandbox and Z3
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        await editor.until(lambda: request.done() or workers(editor, "-javaagent"))
        for token in 2 * list(editor.client.progress_reports):  # the second time drops what was found
            editor.client.window_work_done_progress_cancel(lsp.WorkDoneProgressCancelParams(token=token))
        await request

        assert len((await editor.command("generate", stock))["tests"]) == 2
        assert "`count < 3` is never true" in await editor.hover_with(stock, "count < 3", "Inputs")

        request = await generating()
        processes = editor.processes()
        assert list(tmp_path.glob("branchlight-*"))
        editor.client._server.kill()
        await asyncio.gather(request, return_exceptions=True)
        assert still_running(processes) == []
        await editor.until(lambda: not list(tmp_path.iterdir()))
    assert {name: content for name, content in contents(root).items() if content} == before


async def test_two_editors_share_a_project_and_one_whose_watcher_is_silent_still_sees_a_checkout(folder):
    root = write_shop(folder)
    tickets, tests = root / MAIN / "Tickets.java", root / TEST / "TicketsTest.java"
    async with editor_at(root) as one, editor_at(root) as other:
        for editor in (one, other):
            editor.open(tickets)
        for editor in (one, other):
            await editor.measured(tickets)
            assert "currency" in dict(editor.marks(tickets))

        one.open(tests)
        one.type(tests, "assertEquals(4,", "Tickets.currency(); assertEquals(4,")
        one.save(tests)
        for editor in (one, other):
            await editor.until(lambda editor=editor: "currency" not in dict(editor.marks(tickets)))
            await editor.measured(tickets)
            assert "TicketsTest#adultsPay4" in await editor.hover(tickets, "age < 18")
        assert one.gutter(tickets) == other.gutter(tickets)
        assert one.messages + other.messages == []
    assert tickets.read_text() == TICKETS


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGKILL")
def test_a_killed_process_leaves_no_draft_and_no_build_tool(tmp_path):
    script = """if True:
        import pathlib, subprocess, sys, time
        from branchlight import janitor, processes
        tool = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], **processes.APART)
        draft, done = pathlib.Path("draft"), pathlib.Path("done")
        with janitor.watching(done):
            done.touch()
        with janitor.watching(tool.pid), janitor.watching(draft), janitor.scratch() as folder:
            draft.touch()
            (folder / "file").touch()
            print(tool.pid, flush=True)
            time.sleep(600)
    """
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
    ) as victim:
        tool = psutil.Process(int(victim.stdout.readline()))
        assert len(list(tmp_path.iterdir())) == 3
        victim.kill()
    assert still_running([tool]) == []
    for _ in range(600):
        if (left := [path.name for path in tmp_path.iterdir()]) == ["done"]:
            break
        time.sleep(0.05)
    assert left == ["done"]


async def test_a_file_that_is_also_open_through_a_link_keeps_its_own_text(folder, tmp_path):
    root = write_shop(folder)
    (tmp_path / "link").symlink_to(root)
    linked, real = (each / MAIN / "Tickets.java" for each in (tmp_path / "link", root))
    async with editor_at(root) as editor:
        editor.open(linked)
        editor.open(real)
        await editor.measured(real)
        marks = editor.marks(real)
        editor.type(linked, "package shop;", "\n\n\npackage shop;")
        editor.close(linked)
        assert "TicketsTest#adultsPay4" in await editor.hover(real, "age < 18")
        assert editor.marks(real) == marks != []
