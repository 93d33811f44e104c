"""Which sequence plays at each of many times."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdl_ls.model.tables import Floats, Marks, Positions
from mdl_ls.model.views.timeline import NO_INTERVAL, Interval, can_hold_keys


def _holder_counts(times: Floats, intervals: Iterable[Interval | None]) -> Positions:
    """In how many of the intervals each time lies, ends included."""
    ends = np.array(list(filter(can_hold_keys, intervals)), np.float64).reshape(-1, 2)
    return np.searchsorted(np.sort(ends[:, 0]), times, "right") - np.searchsorted(np.sort(ends[:, 1]), times, "left")


def within(times: Floats, intervals: Iterable[Interval | None]) -> Marks:
    return _holder_counts(times, intervals) > 0


class Schedule(NamedTuple):
    """The sequences, ready for looking up many times at once."""

    starts: Floats
    ends: Floats
    """Each has a last item that stands for no sequence."""
    edges: Floats
    """Each time at which a sequence begins, or has just ended."""
    owners: Positions
    distinct: dict[Interval, int]
    """Sequences with the very same interval are one animation, and the first stands for all."""
    covered: list[int]
    """Those of them for which `sequence_at` gives an earlier sequence at two times or more."""

    def sequence_at(self, times: Floats) -> Positions:
        """The first sequence that holds each time, or -1."""
        return self.owners[self.edges.searchsorted(times, "right")]

    def are_contested(self, times: Floats) -> Marks:
        """Which times more than one animation plays."""
        return _holder_counts(times, self.distinct) > 1


@lru_cache(8)
def schedule_of(intervals: tuple[Interval | None, ...]) -> Schedule:
    spans = [interval or NO_INTERVAL for interval in (*intervals, None)]
    starts, ends = zip(*spans, strict=True)
    waiting = [index for index, span in enumerate(spans) if can_hold_keys(span)]
    waiting.sort(key=starts.__getitem__, reverse=True)
    edges = sorted({edge for index in waiting for edge in (starts[index], ends[index] + 1)})
    playing: list[int] = []
    owners = [-1]
    for edge in edges:
        while waiting and starts[waiting[-1]] <= edge:
            heappush(playing, waiting.pop())
        while playing and ends[playing[0]] < edge:
            heappop(playing)
        owners.append(playing[0] if playing else -1)
    distinct = {span: index for index, span in reversed(list(enumerate(spans)))}
    return Schedule(
        np.array(starts, np.float64),
        np.array(ends, np.float64),
        np.array(edges, np.float64),
        np.array(owners),
        distinct,
        _covered(distinct, edges, owners),
    )


def _covered(distinct: dict[Interval, int], edges: list[int], owners: list[int]) -> list[int]:
    owned: Counter[int] = Counter()
    for owner, (start, end) in zip(owners[1:], pairwise(edges), strict=False):
        owned[owner] += end - start
    return [index for (start, end), index in distinct.items() if owned[index] < end - start]
