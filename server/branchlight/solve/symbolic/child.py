"""Both ends of the pipes to a Python process that runs Z3.

Z3 runs apart because killing it is the only sure way out of a query. The process ends when its standard
input closes, so it cannot outlive the server.
"""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any, NoReturn

from branchlight.processes import APART

log = logging.getLogger(__name__)

_RECURSION_LIMIT = 6000
_STACK_BYTES = 128 << 20


@dataclass(frozen=True)
class _Fault:
    trace: str


class Child:
    """The server's end."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._sending = threading.Lock()
        self._popen = subprocess.Popen(
            # -P: the working folder is the user's project, whose files must not pass for our modules.
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            **APART,
        )

    def send(self, message: object) -> None:
        """If the process has ended, the message is dropped, and `listen` returns."""
        assert self._popen.stdin
        with self._sending, contextlib.suppress(OSError, ValueError):
            _write(self._popen.stdin, message)

    def listen(self, handle: Callable[[Any], None]) -> None:
        """Handles each message until the process ends. If `handle` raises, the process is killed."""
        assert self._popen.stdout
        try:
            with self._popen.stdout as stream:
                for message in _read(stream):
                    if isinstance(message, _Fault):
                        log.warning("A fault in %s: %s", self._module, message.trace)
                    else:
                        handle(message)
        finally:
            self._popen.kill()

    def kill(self) -> None:
        self._popen.kill()
        self._popen.wait()
        assert self._popen.stdin
        with contextlib.suppress(OSError):
            self._popen.stdin.close()


class Parent:
    """The child's end."""

    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nothing that Z3 prints may pass for a message

    def send(self, message: object) -> None:
        _write(self._output, message)

    def report_fault(self) -> None:
        """Has the server log the exception that is being handled."""
        self.send(_Fault(traceback.format_exc()))

    def serve(self, work: Callable[[], None], handle: Callable[[Any], None]) -> NoReturn:
        """Runs `work` in a thread with a deep stack, and handles each message until the input closes."""
        sys.setrecursionlimit(_RECURSION_LIMIT)
        threading.stack_size(_STACK_BYTES)
        threading.Thread(target=work, daemon=True).start()
        try:
            for message in _read(sys.stdin.buffer):
                handle(message)
        finally:
            os._exit(0)  # at once, even from the middle of a query


def _write(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _read(stream: IO[bytes]) -> Iterator[object]:
    """Until the other side has gone."""
    with contextlib.suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)
