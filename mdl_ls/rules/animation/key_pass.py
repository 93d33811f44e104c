"""The one pass over all keys. A track with a fault is left out of the checks that the fault would mislead."""

from collections.abc import Iterator

import numpy as np

from mdl_ls.model import Entity
from mdl_ls.model.tables.key_table import KeyTable
from mdl_ls.model.views import timeline
from mdl_ls.model.views.schedule import schedule_of
from mdl_ls.model.views.timeline import Interval
from mdl_ls.model.views.track import Track
from mdl_ls.rules.animation import key_order, key_timing, values
from mdl_ls.rules.animation.track_forms import as_hive_sees
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import Report, checks_blocks
from mdl_ls.schema import TRACK
from mdl_ls.schema.nodes import EVENT_TRACK

_KEYS_AT_ONCE = 2**15
"""Arrays of this size stay in the processor's cache."""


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


@np.errstate(all="ignore")
def _check(
    tracks: list[Entity], intervals: tuple[Interval | None, ...] | None, durations: tuple[int, ...], hive: bool
) -> list[Report]:
    table = KeyTable(tracks)
    fractions = table.times != table.times.round()
    reports = [*key_order.fractions(table, fractions)]
    beyond = (table.times >= 2**32) | (table.times < -(2**31))
    reports += key_order.too_large(table, beyond & np.isfinite(table.times))
    usable = table.of_tracks(~table.any_in_track(fractions | beyond) & [not t.damaged for t in tracks])
    if hive:  # That checker leaves a track as soon as it finds that its global sequence is missing.
        clocks = [Track(track).clock for track in tracks]
        usable &= table.of_tracks([clock is None or 0 <= clock < len(durations) for clock in clocks])
    reports += values.keyed_values(table, usable)
    falling = usable & (table.gaps < 0)
    if falling.any():
        reports += key_order.out_of_order(table, falling)
        usable = usable if hive else usable & table.of_tracks(~table.any_in_track(falling))
    reports += key_order.duplicates(table, usable)
    reports += key_order.negative_times(table, usable)
    judged = intervals is not None if hive else timeline.are_sound(intervals)
    timing = key_timing.Timing(table, usable, schedule_of(intervals or ()), durations, judged, hive)
    reports += key_timing.outside(timing)
    keys, cuts = timing.groups()
    if len(keys):
        reports += key_timing.late_openings(timing, keys, cuts)
        reports += key_timing.redundant(timing, keys, cuts)
    return reports


@checks_blocks(TRACK, EVENT_TRACK, needs=[timeline.known_intervals, timeline.known_durations, inputs.HIVE])
def keys(
    tracks: list[Entity], intervals: tuple[Interval | None, ...] | None, durations: tuple[int, ...], hive: bool
) -> Iterator[Report]:
    for batch in _batches(as_hive_sees(tracks) if hive else tracks):
        yield from _check(batch, intervals, durations, hive)
