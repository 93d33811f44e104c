"""Work in a thread that can be stopped."""

import asyncio
from collections.abc import Callable
from typing import Generic, Self, TypeVar

from mdl_ls import progress

T = TypeVar("T")


class Job(Generic[T]):
    """It starts at once. Cancelling `outcome`, or leaving the `with`, stops the work at its next `progress.steps`."""

    def __init__(self, work: Callable[[], T]) -> None:
        self.fraction = 0.0
        progress.listener.set(self._listen)
        self.outcome = asyncio.create_task(asyncio.to_thread(work))

    def _listen(self, done: float) -> None:
        self.fraction = done
        # True as soon as a task that awaits it is cancelled. That task leaves the `with` some turns of the loop later.
        if self.outcome.cancelling():
            raise asyncio.CancelledError  # No `Exception`, so work that goes on after a refusal or a fault stops too.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.outcome.cancel()
