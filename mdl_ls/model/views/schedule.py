"""Which sequence plays at each of many times."""

from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from mdl_ls.model.tables import Floats, Marks, Positions
from mdl_ls.model.views.timeline import NO_INTERVAL, Interval


def within(times: Floats, intervals: Iterable[Interval | None]) -> Marks:
    """Which times lie in any of the intervals, ends included."""
    ends = np.array([ends for ends in intervals if ends and ends[0] <= ends[1]], np.float64).reshape(-1, 2)
    return np.searchsorted(np.sort(ends[:, 0]), times, "right") > np.searchsorted(np.sort(ends[:, 1]), times, "left")


class Schedule(NamedTuple):
    """The sequences, ready for looking up many times at once."""

    starts: Floats
    ends: Floats
    """Each has a last item that stands for no sequence."""
    edges: Floats
    """Each time at which a sequence begins, or has just ended."""
    owners: Positions

    def sequence_at(self, times: Floats) -> Positions:
        """The first sequence that holds each time, or -1."""
        return self.owners[self.edges.searchsorted(times, "right")]


@lru_cache(8)
def schedule_of(intervals: tuple[Interval | None, ...]) -> Schedule:
    spans = [interval or NO_INTERVAL for interval in (*intervals, None)]
    waiting = sorted([(start, index) for index, (start, end) in enumerate(spans) if start <= end], reverse=True)
    edges = sorted({edge for start, index in waiting for edge in (start, spans[index][1] + 1)})
    playing: list[int] = []
    owners = [-1]
    for edge in edges:
        while waiting and waiting[-1][0] <= edge:
            heappush(playing, waiting.pop()[1])
        while playing and spans[playing[0]][1] < edge:
            heappop(playing)
        owners.append(playing[0] if playing else -1)
    starts, ends = np.array(spans, np.float64).T
    return Schedule(starts, ends, np.array(edges, np.float64), np.array(owners))
