"""Work in a thread that can be stopped."""

import asyncio
from collections.abc import Callable
from typing import Generic, Self, TypeVar

from mdl_ls import progress

T = TypeVar("T")


class Job(Generic[T]):
    """It starts at once. Leaving its `with` stops the work at its next `progress.steps`."""

    def __init__(self, work: Callable[[], T]) -> None:
        self.fraction = 0.0
        self._stopped = False
        progress.listener.set(self._listen)
        self.outcome = asyncio.ensure_future(asyncio.to_thread(work))

    def _listen(self, done: float) -> None:
        self.fraction = done
        if self._stopped:
            raise asyncio.CancelledError  # No `Exception`, so work that goes on after a refusal or a fault stops too.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped = True
        self.outcome.cancel()
