"""Shares files out among processes, by how long each will take."""

import gc
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from itertools import chain
from multiprocessing import active_children, get_start_method
from pathlib import Path
from typing import TypeVar

from mdl_ls.api.gc_pause import collect_seldom

T = TypeVar("T")

_SHARES_FOR_EACH = 16
"""With fewer, one worker is left to finish alone. With more, they wait for their turn."""
_MOST_IN_A_SHARE = 4 * 2**20
"""Results come, and Ctrl+C is heeded, only between shares."""


def shares_of(costs: Sequence[float], least: float) -> list[slice]:
    """Runs of files that cost `least` or a little more. A file that costs as much by itself is alone."""
    shares, start, total = [], 0, 0.0
    for end, cost in enumerate(costs, 1):
        total += cost
        if total >= least or end == len(costs) or costs[end] >= least:
            shares.append(slice(start, end))
            start, total = end, 0
    return shares


@contextmanager
def shared_out(
    job: Callable[[Path], T], paths: list[Path], costs: list[float], workers: int, modules: Sequence[str]
) -> Iterator[Iterator[T]]:
    """The results, in order. `modules` are what the job will import."""
    if get_start_method() == "fork":  # Any other worker starts empty, so it may as well start now.
        for module in modules:
            import_module(module)
        gc.freeze()  # Or a worker's first collection would copy every page that it shares.
    least = min(sum(costs) / (workers * _SHARES_FOR_EACH), _MOST_IN_A_SHARE)
    shares = shares_of(costs, least)
    # The large files go first, so that none is left for the end. The others keep the order in which they are shown.
    turns = sorted(range(len(shares)), key=lambda index: -(sum(costs[shares[index]]) // (2 * least)))
    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    usual_handler = signal.signal(signal.SIGTERM, _end_with_workers)
    try:
        futures = {index: pool.submit(_do_each, job, paths[shares[index]]) for index in turns}
        yield chain.from_iterable(futures.pop(index).result() for index in range(len(shares)))
    finally:
        pool.shutdown(cancel_futures=True)
        signal.signal(signal.SIGTERM, usual_handler)
        gc.unfreeze()


def _do_each(job: Callable[[Path], T], paths: list[Path]) -> list[T]:
    return list(map(job, paths))


def _start_worker() -> None:
    from mdl_ls.api.sources.maps import hold_maps_still

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent deals with it.
    collect_seldom()
    hold_maps_still()


def _end_with_workers(number: int, _frame: object) -> None:
    """Left alone, they would go on writing files, and then wait for ever."""
    for worker in active_children():
        worker.terminate()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
