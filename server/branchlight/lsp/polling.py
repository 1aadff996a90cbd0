"""Notices changes on disk, such as a checkout.

A client's file watcher is quicker, but not enough: Helix reports only its own writes, and VS Code neither
the files of a deleted folder nor those outside the workspace.
"""

import asyncio
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from branchlight.api.interactive.layout import Stamps

_LEAST_PAUSE_SECONDS = 2
_PAUSE_PER_SECOND_OF_LOOKING = 50
"""A large project is looked at less often, so that this never takes more than a fiftieth of a core."""


async def poll(look: Callable[[], Stamps | None], on_change: Callable[[Iterable[Path]], None]) -> None:
    """Goes on until it is cancelled. `look` gives None while there is nothing to look at."""
    known: Stamps | None = None
    began = time.time_ns()
    while True:
        started = time.monotonic()
        now = await asyncio.to_thread(look)
        pause = (time.monotonic() - started) * _PAUSE_PER_SECOND_OF_LOOKING
        if now is not None:
            if known is None:
                known = {path: stamp for path, stamp in now.items() if stamp[0] < began}
            if now != known:
                on_change({Path(path) for path, _ in known.items() ^ now.items()})
            known = now
        await asyncio.sleep(max(_LEAST_PAUSE_SECONDS, pause))
