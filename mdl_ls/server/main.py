"""Runs the server on standard input and output."""

import asyncio
import gc
import logging
import os
import sys
import threading
from contextlib import suppress

from lsprotocol.types import MessageType
from pygls.io_ import StdoutWriter, run_async

# This imports NumPy before any thread reads standard input; the other order is reported to hang on Windows.
from mdl_ls.server import features, registry  # noqa: F401
from mdl_ls.server.server import Server


def _feed(reader: asyncio.StreamReader, loop: asyncio.AbstractEventLoop) -> None:
    """pygls' own reader makes three trips to a thread for each message, and cannot tell that more are waiting."""

    def take(data: bytes) -> None:
        try:
            reader.feed_data(data)
        except MemoryError as error:
            reader.set_exception(error)

    with suppress(RuntimeError):  # The loop has closed.
        try:
            with suppress(OSError):
                while data := os.read(sys.stdin.fileno(), 1 << 20):
                    loop.call_soon_threadsafe(take, data)
            loop.call_soon_threadsafe(reader.feed_eof)
        except MemoryError as error:
            loop.call_soon_threadsafe(reader.set_exception, error)


async def _serve(server: Server) -> None:
    def unreadable(error: Exception, source: object) -> None:
        if isinstance(error, MemoryError):
            raise error
        server.report_server_error(error, source)

    reader = asyncio.StreamReader()
    threading.Thread(target=_feed, args=(reader, asyncio.get_running_loop()), daemon=True).start()
    try:
        with suppress(asyncio.IncompleteReadError):
            await run_async(threading.Event(), reader, server.protocol, error_handler=unreadable)
    except MemoryError:  # The lost message may have changed any document, so none can be trusted.
        server.tell(
            "There is not enough memory to read what the editor sent, so mdl-ls has stopped.", MessageType.Error
        )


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
