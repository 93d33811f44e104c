import asyncio
import threading
from contextlib import suppress

import pytest

from mdl_ls import progress
from mdl_ls.server.slow_work import in_background
from tests.server.in_process import Editor


async def test_cancelling_stops_work_that_goes_on_after_errors():
    started, cancelled, ended, attempts = threading.Event(), threading.Event(), threading.Event(), []

    def work():
        started.set()
        cancelled.wait()
        try:
            for attempt in range(3):
                attempts.append(attempt)
                with suppress(Exception):
                    list(progress.steps("ab"))
        finally:
            ended.set()

    task = asyncio.create_task(in_background(Editor().server, "Working", work))
    await asyncio.to_thread(started.wait)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    cancelled.set()
    await asyncio.to_thread(ended.wait)
    assert attempts == [0]
