"""Starts and ends child processes in the way that each system needs."""

import contextlib
import os
import signal
import subprocess
import sys
from typing import Any

if sys.platform == "win32":
    _APART = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    _APART = {"start_new_session": True}

APART: dict[str, Any] = _APART
"""For `Popen`: the child gets none of the terminal's signals, opens no window, and suits `kill_tree`."""


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    """Ends a child that was started `APART`, and whatever it started."""
    if process.returncode is None:  # once it has been waited for, its id may be another's
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
                subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False, **APART)
            else:
                os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
