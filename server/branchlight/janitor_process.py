"""The process behind `janitor.py`. It runs as a script, with the standard library alone."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

_ROUNDS = 20
_PAUSE_SECONDS = 0.25


def main() -> None:
    if sys.platform != "win32" and os.fork():
        return  # an editor may kill the server together with all its descendants
    targets: set[str | int] = set()
    for line in sys.stdin.buffer:
        if line.endswith(b"\n"):
            wanted, target = json.loads(line)
            (targets.add if wanted else targets.discard)(target)
    for target in targets:
        if isinstance(target, int):
            _end(target)
    paths = [Path(target) for target in targets if isinstance(target, str)]
    # A worker takes a moment to halt, and may write until then.
    for _ in range(_ROUNDS):
        if not (paths := [path for path in paths if path.exists()]):
            break
        for path in paths:
            with contextlib.suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        time.sleep(_PAUSE_SECONDS)


def _end(process: int) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process)], capture_output=True, check=False)
        else:
            os.killpg(process, signal.SIGKILL)


if __name__ == "__main__":
    main()
