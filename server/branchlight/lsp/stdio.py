"""Serves on standard input and output, so that replies stay quick while the search runs.

The search is Python on another thread, and every hand-over of the interpreter's lock waits for it. pygls
hands each message through a thread pool in three pieces; here the event loop reads it itself.
"""

import asyncio
import contextlib
import gc
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from pygls.io_ import StdinAsyncReader, StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

_SWITCH_SECONDS = 0.0002
"""How long a thread waits for the lock before its holder must give way. Python's own is 5 ms."""
_CHUNK_BYTES = 1 << 16


def serve_stdio(server: LanguageServer) -> None:
    """Returns when the client says `exit`, or hangs up."""
    requests, replies = _take_stdio()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # a full collection stops every thread, and most objects are the libraries' own
    server.protocol.set_writer(StdoutWriter(replies))

    async def serve() -> None:
        reader = _reader(requests)
        await run_async(threading.Event(), reader, server.protocol, error_handler=server.report_server_error)

    with contextlib.suppress(BrokenPipeError, asyncio.IncompleteReadError, KeyboardInterrupt, SystemExit):
        asyncio.run(serve())


def _reader(stream: BinaryIO) -> asyncio.StreamReader | StdinAsyncReader:
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()

    def read() -> None:
        try:
            data = os.read(stream.fileno(), _CHUNK_BYTES)
        except ConnectionError:
            data = b""
        if data:
            reader.feed_data(data)
        else:
            loop.remove_reader(stream)
            reader.feed_eof()

    try:
        loop.add_reader(stream, read)
    except (NotImplementedError, OSError):  # Windows cannot wait on a pipe, nor Linux on a file
        return StdinAsyncReader(stream, ThreadPoolExecutor(1))
    return reader


def _take_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the protocol's streams from any stray `print`, and from every process that we start."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams
