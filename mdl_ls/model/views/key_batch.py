"""The keys of many tracks at once, with the faults that make a track's keys hard to judge."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mdl_ls.model.entities import Entity
from mdl_ls.model.tables import Marks
from mdl_ls.model.tables.key_table import KeyTable, TrackKeys
from mdl_ls.model.views.timeline import Interval
from mdl_ls.syntax import Span

Intervals = tuple[Interval | None, ...] | None

_KEYS_AT_ONCE = 2**15
"""Arrays of this size stay in the processor's cache."""


def _heading(found: TrackKeys) -> Span:
    segment, head = found.track.segment, found.track.head
    brace = segment.offset_of(head) + len(head.text) - 1
    return Span(segment, brace, brace + 1)


class KeyBatch:
    """The keys of some tracks. The marks let a check leave out the tracks with a fault that would mislead it."""

    def __init__(
        self, tracks: list[Entity], intervals: Intervals, durations: tuple[int, ...], rough: bool = False
    ) -> None:
        table = self.table = KeyTable(tracks)
        self.intervals, self.durations = intervals, durations
        self.place_dead: Callable[[TrackKeys], Span] = _heading if rough else TrackKeys.span
        """Where to report keys that only add to the size."""
        self.fractional: Marks = table.times != table.times.round()
        self.beyond_32_bits: Marks = (table.times >= 2**32) | (table.times < -(2**31))
        self.readable = table.of_tracks([not track.damaged for track in tracks])
        """The keys of tracks that are not damaged, and whose times can all be stored."""
        if np.count_nonzero(has_bad_time := self.fractional | self.beyond_32_bits):
            self.readable &= table.of_tracks(~table.any_in_track(has_bad_time))
        self.falling: Marks = self.readable & (table.gaps < 0)
        self.ordered = self.readable
        """Those of them whose track is in order of time."""
        if np.count_nonzero(self.falling):
            self.ordered = self.readable & table.of_tracks(~table.any_in_track(self.falling))
        self.memo: dict[object, Any] = {}


def batches(tracks: list[Entity]) -> Iterator[list[Entity]]:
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
