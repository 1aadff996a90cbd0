"""`--jobs`: classes are worked on in processes, each with an engine of its own. They write no file."""

import contextlib
import multiprocessing
import queue
import signal
import threading
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from branchlight.api.events import Call
from branchlight.api.process import prepare_process
from branchlight.api.requests import Request
from branchlight.api.results import FileResult
from branchlight.api.shards import family_of
from branchlight.api.work import Plan, Work
from branchlight.errors import UserError
from branchlight.job import Cancelled, Job
from branchlight.pipeline.engine import Engine
from branchlight.pipeline.faults import as_message

_GRACE_SECONDS = 20
_POLL_SECONDS = 0.1
_FINISH_EARLY = "finish early"
_LOST = UserError(
    "The process that worked on it ended unexpectedly.", "If memory is short, use fewer --jobs."
)
_CHANGED = UserError("It changed after it was measured.", "Run the command again.")


def in_parallel(
    count: int,
    request: Request,
    root: Path,
    measured: Sequence[Path],
    files: Sequence[FileResult],
    plan: Plan,
    call: Call,
) -> Generator[FileResult, None, None]:
    """Yields each file as it is done. The caller saves its tests before it asks for the next."""
    waiting = list(files)
    busy: dict[Connection, FileResult] = {}
    with _started(count, _Setup(request, root, measured, plan), call) as idle:
        while busy or (waiting and idle and not call.job.finishing):
            for file in [] if call.job.finishing else list(waiting):
                if idle and all(family_of(file.path) != family_of(other.path) for other in busy.values()):
                    waiting.remove(file)
                    busy[pipe := idle.pop()] = file
                    with contextlib.suppress(OSError):  # reading tells of it
                        pipe.send(file)
            done = len(files) - len(waiting) - len(busy)
            with call.step(f"{done} of {len(files)} classes done") as job:
                job.report(", ".join(file.path.stem for file in busy.values()), done / len(files))
                ready = _wait(list(busy), job)
            for pipe in [pipe for pipe in busy if pipe in ready]:
                file = busy.pop(pipe)
                try:
                    file = pipe.recv()
                    idle.append(pipe)
                except (EOFError, OSError):
                    file = file.failing(_LOST)
                yield file
    yield from (file.failing(_LOST) for file in waiting if not call.job.finishing)


def _wait(pipes: list[Connection], job: Job) -> list[Any]:
    """For the pipes that have a result. Meanwhile it passes on that the user has stopped the run."""
    while not job.finishing:
        job.check()
        if ready := wait(pipes, _POLL_SECONDS):
            return ready
    for pipe in pipes:
        with contextlib.suppress(OSError):  # reading tells of it
            pipe.send(_FINISH_EARLY)
    return wait(pipes)


@dataclass(frozen=True)
class _Setup:
    request: Request
    root: Path
    measured: Sequence[Path]
    plan: Plan


@contextlib.contextmanager
def _started(count: int, setup: _Setup, call: Call) -> Iterator[list[Connection]]:
    """A pipe to each of so many processes, once all have measured."""
    context = multiprocessing.get_context("spawn")  # a fork would copy threads' locks and workers' pipes
    pipes, processes = [], []
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            # Ctrl-C is for this process, which then ends the others in good order. They inherit this.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                process.start()
                processes.append(process)
            finally:
                signal.signal(signal.SIGINT, handler)
                theirs.close()
        # Nearly all that they measure is cached. But a test that failed runs again, and may not bear company.
        with call.step(f"Starting {count} jobs"):
            for pipe in pipes:
                try:
                    pipe.send(setup)
                    failure = pipe.recv()
                except (EOFError, OSError):
                    failure = UserError("A process for --jobs ended as it started.", "Try without --jobs.")
                if failure:
                    raise failure
        yield list(pipes)
    finally:
        for pipe in pipes:
            pipe.close()
        for process in processes:
            process.join(_GRACE_SECONDS)
            process.kill()


def _serve(pipe: Connection) -> None:
    """Ends, in the middle of a class if need be, once the other end of the pipe is closed or dead."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not hand that down
    prepare_process(serving=False)
    job = Job()
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            with contextlib.suppress(EOFError, OSError):
                while True:
                    message = pipe.recv()
                    job.finish_early() if message == _FINISH_EARLY else inbox.put(message)
        finally:
            job.cancel()
            inbox.put(None)

    threading.Thread(target=listen, daemon=True).start()
    if not (setup := inbox.get()):
        return
    with contextlib.suppress(Cancelled, ConnectionError), contextlib.closing(Engine(setup.root)) as engine:
        try:
            work = Work(setup.request)
            work.load(engine, job)
            reports = engine.measure(setup.measured, job).reports
        except Exception as error:
            job.check()
            pipe.send(as_message(error))
            return
        pipe.send(None)
        for file in iter(inbox.get, None):
            report = reports.get(file.path)
            if report and report.source.text == file.report.source.text:
                # The goals that came through the pipe are copies, and the engine should get its own.
                wanted = set(file.goals)
                own = FileResult(report, [goal for goal in report.states if goal in wanted])
                pipe.send(work.do(engine, own, setup.plan, job))
            else:
                pipe.send(file.failing(_CHANGED))
