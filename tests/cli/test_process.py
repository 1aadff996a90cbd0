"""The command line as a process: terminals, signals and imports."""

import contextlib
import os
import re
import signal
import sys
import time

import psutil
import pytest

from branchlight.job import Job
from tests.lsp.editor import still_running
from tests.shop import HARD, MAIN, STOCK, TEST, contents, with_test
from tests.support import write_files

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and pseudo-terminals")


def rest_of(terminal: int) -> bytes:
    output = b""
    with contextlib.suppress(OSError):  # how Linux says that the other side has closed
        while chunk := os.read(terminal, 4096):
            output += chunk
    os.close(terminal)
    return output


def on_terminal(shell, *arguments: str, **environment: str) -> bytes:
    ours, theirs = os.openpty()
    environment = {"TERM": "xterm", "NO_COLOR": "", **environment}
    process = shell.start(*arguments, stdout=theirs, stderr=theirs, environment=environment)
    os.close(theirs)
    output = rest_of(ours)
    assert process.wait() == 0
    return output


@posix_only
def test_a_terminal_gets_progress_and_colour_but_never_the_sources_own_escapes(shell):
    condition = '"\x1b]0;[red]\x07".length() < count'
    write_files(shell.root, {f"{MAIN}/Stock.java": STOCK.replace("count < 3", condition)})
    output = on_terminal(shell, "coverage", f"{MAIN}/Stock.java:5")
    assert b"Measuring coverage" in output
    assert b'\x1b[33m`"\\u001b]0;[red]\\u0007".length() < count` is never true' in output
    assert not re.search(rb"\x1b\[(\d+;)*[39][0-8][m;]", on_terminal(shell, "coverage", NO_COLOR="1"))


@posix_only
def test_ctrl_c_leaves_no_process_and_no_file(shell, tmp_path):
    started = tmp_path / "started"
    wait = f'new java.io.File("{started}").mkdir(); Thread.sleep(3_600_000);'
    write_files(shell.root, {f"{TEST}/TicketsTest.java": with_test(wait)})
    before = contents(shell.root)
    process = shell.start("generate", ".", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not started.exists():
        assert process.poll() is None
        time.sleep(0.05)
    workers = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=120)
    assert (process.returncode, out, err.splitlines()[0][:12], err.count(b"\n")) == (
        130,
        b"",
        b"Interrupted.",
        1,
    )
    assert workers
    assert still_running(workers) == []
    assert contents(shell.root) == before


def generate_without_end(shell, jobs: int, **how):
    """Of the classes in their order, Bin is quick and Lock takes an hour."""
    write_files(shell.root, {f"{MAIN}/Bin.java": STOCK.replace("Stock", "Bin"), f"{MAIN}/Lock.java": HARD})
    files = (f"{MAIN}/{name}.java" for name in ("Bin", "Lock", "Stock"))
    return shell.start(
        *("generate", *files, "--budget", 3600, "--jobs", jobs),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **how,
    )


@posix_only
def test_ctrl_c_keeps_the_finished_classes_and_what_was_found_in_the_next(shell):
    ours, theirs = os.openpty()
    process = generate_without_end(shell, 1, stderr=theirs, environment={"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    while b"Verified LockTest#" not in shown:
        shown += os.read(ours, 4096)
    assert b"Bin.java" in process.stdout.readline()
    assert f"{TEST}/BinTest.java" in contents(shell.root)
    process.send_signal(signal.SIGINT)
    assert b"The run was stopped early." in rest_of(ours)
    out, _ = process.communicate(timeout=600)
    written = contents(shell.root)
    assert process.returncode == 130
    assert b"Lock.java" in out
    assert b"@Test" in written[f"{TEST}/LockTest.java"]
    assert f"{TEST}/StockTest.java" not in written


@posix_only
def test_ctrl_c_reaches_the_jobs_and_keeps_a_class_that_was_done_out_of_turn(shell):
    process = generate_without_end(shell, 2)
    while not (shell.root / TEST / "StockTest.java").exists():
        assert process.poll() is None
        time.sleep(0.05)
    workers = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGINT)
    out, _ = process.communicate(timeout=600)
    assert process.returncode == 130
    assert re.findall(rb"(\w+)\.java: ", out) == [b"Bin", b"Lock", b"Stock"]
    assert still_running(workers) == []


def test_only_the_first_stop_of_a_generation_without_a_model_keeps_its_tests():
    def after(stops: int, with_model: bool) -> tuple[bool, bool]:
        with (job := Job()).generating(with_model=with_model):
            for _ in range(stops):
                job.stop()
        return job.finishing, job.cancelled

    assert [after(1, False), after(2, False), after(1, True)] == [(True, False), (True, True), (False, True)]


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["--help"], {"pydantic", "tree_sitter", "rich", "pygls", "z3"}),
        (["coverage"], {"rich", "pygls", "z3", "branchlight.solve.search", "branchlight.write"}),
    ],
)
def test_a_command_imports_only_what_it_needs(shell, arguments, unneeded):
    _, err = shell.run(*arguments, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "branchlight.cli.main" in imported
    assert imported & unneeded == set()
