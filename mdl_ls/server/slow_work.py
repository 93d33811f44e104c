"""Runs slow work off the main loop, with a progress bar once it has taken a while."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mdl_ls.errors import MdlError
from mdl_ls.server.jobs import Job
from mdl_ls.server.server import Server

T = TypeVar("T")

_QUIET_SECONDS = 0.3


class Cancelled(MdlError):
    code = "cancelled"


async def in_background(server: Server, title: str, work: Callable[[], T]) -> T:
    """Cancelling this, or its progress bar, stops the work at its next `progress.steps`."""
    token = None
    try:
        with Job(work) as job:
            while not (await asyncio.wait([job.outcome], timeout=_QUIET_SECONDS))[0]:
                if token and server.work_done_progress.tokens[token].cancelled():
                    raise Cancelled("this was cancelled, and nothing was changed")
                if token:
                    server.work_done_progress.report(
                        token, types.WorkDoneProgressReport(percentage=int(job.fraction * 100))
                    )
                elif server.client.progress:
                    with suppress(JsonRpcException):
                        await server.work_done_progress.create_async(new_token := str(uuid4()))
                        server.work_done_progress.begin(
                            token := new_token, types.WorkDoneProgressBegin(title, cancellable=True, percentage=0)
                        )
            return job.outcome.result()
    finally:
        if token:
            server.work_done_progress.end(token, types.WorkDoneProgressEnd())
