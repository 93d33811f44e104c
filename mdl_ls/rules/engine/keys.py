"""The one pass over all keys, which every check of keys shares."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from mdl_ls.model import Entity
from mdl_ls.model.tables import Marks
from mdl_ls.model.tables.key_table import KeyTable
from mdl_ls.model.views.timeline import Interval
from mdl_ls.rules.engine.base import Report

Intervals = tuple[Interval | None, ...] | None

_KEYS_AT_ONCE = 2**15
"""Arrays of this size stay in the processor's cache."""


class KeyBatch:
    """The keys of some tracks. The marks let a check leave out the tracks with a fault that would mislead it."""

    def __init__(self, tracks: list[Entity], intervals: Intervals, durations: tuple[int, ...]) -> None:
        table = self.table = KeyTable(tracks)
        self.intervals, self.durations = intervals, durations
        self.fractional: Marks = table.times != table.times.round()
        self.beyond_32_bits: Marks = (table.times >= 2**32) | (table.times < -(2**31))
        has_bad_time = table.any_in_track(self.fractional | self.beyond_32_bits)
        self.readable = table.of_tracks(~has_bad_time & [not track.damaged for track in tracks])
        """The keys of tracks that are not damaged, and whose times can all be stored."""
        self.falling: Marks = self.readable & (table.gaps < 0)
        self.ordered = self.readable
        """Those of them whose track is in order of time."""
        if self.falling.any():
            self.ordered = self.readable & table.of_tracks(~table.any_in_track(self.falling))
        self.memo: dict[object, Any] = {}


def _batches(tracks: list[Entity]) -> Iterator[list[Entity]]:
    batch: list[Entity] = []
    size = 0
    for track in tracks:
        if track.row_count:
            batch.append(track)
            if (size := size + track.row_count) >= _KEYS_AT_ONCE:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def in_one_pass(
    checks: list[Callable[[KeyBatch], Iterable[Report]]],
) -> Callable[[list[Entity], Intervals, tuple[int, ...]], Iterator[Report]]:
    def key_pass(tracks: list[Entity], intervals: Intervals, durations: tuple[int, ...]) -> Iterator[Report]:
        for batch in _batches(tracks):
            with np.errstate(all="ignore"):
                keys = KeyBatch(batch, intervals, durations)
                reports = [report for check in checks for report in check(keys)]
            yield from reports

    return key_pass
