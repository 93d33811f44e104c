"""Holds off the garbage collector while we work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a process of our own. Trees have no cycles, so frequent collections only cost time."""
    gc.set_threshold(100_000, 50, 100)


@contextmanager
def paused_collection() -> Iterator[None]:
    """A tree is many objects and no cycles, so collecting while it grows frees nothing and costs 6% of a check."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
