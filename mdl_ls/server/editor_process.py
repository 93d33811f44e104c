"""Ends the server with its editor. Standard input does not close while another process has inherited its pipe."""

import asyncio
import sys
import threading
from contextlib import suppress

import psutil


def _exit_after(editor: psutil.Process, loop: asyncio.AbstractEventLoop) -> None:
    with suppress(psutil.AccessDenied, RuntimeError):  # The latter if the loop has closed.
        editor.wait()
        loop.call_soon_threadsafe(sys.exit)


def exit_with(process_id: int | None) -> None:
    """An id that names no process now is from another namespace, as when the server runs in a container."""
    if process_id is not None and process_id > 0:
        with suppress(psutil.NoSuchProcess):
            arguments = (psutil.Process(process_id), asyncio.get_running_loop())
            threading.Thread(target=_exit_after, args=arguments, daemon=True).start()
