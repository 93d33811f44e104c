"""Runs the server on standard input and output."""

import asyncio
import gc
import logging
import os
import sys
import threading
from contextlib import suppress

from pygls.io_ import StdoutWriter, run_async

# This imports NumPy before any thread reads standard input; the other order is reported to hang on Windows.
from mdl_ls.server import features, registry  # noqa: F401
from mdl_ls.server.server import Server


def _feed(reader: asyncio.StreamReader, loop: asyncio.AbstractEventLoop) -> None:
    """pygls' own reader makes three trips to a thread for each message, and cannot tell that more are waiting."""
    with suppress(RuntimeError):  # The loop has closed.
        with suppress(OSError):
            while data := os.read(sys.stdin.fileno(), 1 << 20):
                loop.call_soon_threadsafe(reader.feed_data, data)
        loop.call_soon_threadsafe(reader.feed_eof)


async def _serve(server: Server) -> None:
    reader = asyncio.StreamReader()
    threading.Thread(target=_feed, args=(reader, asyncio.get_running_loop()), daemon=True).start()
    with suppress(asyncio.IncompleteReadError):
        await run_async(threading.Event(), reader, server.protocol, error_handler=server.report_server_error)


def run() -> int:
    """Serves until the client says `exit` or goes away, and gives the exit status."""
    logging.basicConfig(stream=sys.stderr, level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # It logs whole documents; errors reach us another way.
    server = Server()
    registry.install(server)
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    # A stray `print` must not enter the protocol. The old stream is kept, since dropping it would close its buffer.
    _kept, sys.stdout = sys.stdout, sys.stderr
    sys.setswitchinterval(0.001)  # So that typing gets through while a slow edit is worked out in a thread.
    gc.freeze()
    with suppress(SystemExit, KeyboardInterrupt, BrokenPipeError):
        asyncio.run(_serve(server))
    return 0 if server.protocol.has_shut_down else 1
