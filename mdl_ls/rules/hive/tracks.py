"""How the Hive checker judges tracks and their keys."""

from collections.abc import Iterator

import numpy as np

from mdl_ls.model import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import Marks, Positions
from mdl_ls.model.views.key_batch import KeyBatch
from mdl_ls.model.views.schedule import schedule_of
from mdl_ls.model.views.timing import Timing
from mdl_ls.model.views.track import Track
from mdl_ls.rules.animation import key_order, key_timing, track_forms
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.hive.exemptions import is_in_attachment
from mdl_ls.rules.hive.own import OWN, decides
from mdl_ls.schema import TRACK

_SAME = 0.001


@remembered
def _seen(keys: KeyBatch) -> Marks:
    """That checker leaves a track whose global sequence is missing, but not one that is out of order."""

    def is_seen(track: Entity) -> bool:
        clock = Track(track).clock
        return not is_in_attachment(track) and (clock is None or 0 <= clock < len(keys.durations))

    return keys.readable & keys.table.of_tracks(list(map(is_seen, keys.table.tracks)))


@decides(key_order.KEY_ORDER, key_order.DUPLICATE_KEY, key_order.NEGATIVE_KEY)
@OWN.keys
def times(keys: KeyBatch) -> Iterator[Report]:
    table, seen = keys.table, _seen(keys)
    yield from key_order.report_falling(table, seen & (table.gaps < 0))
    yield from key_order.report_repeated(table, seen & (table.gaps == 0), tolerance=0)
    yield from key_order.report_negative(table, seen & (table.times < 0))


def _alike(timing: Timing) -> Positions:
    """The keys whose value, and that of the next, is close to that of the key before them in their sequence."""
    keys, cuts = timing.groups()
    if not len(keys):
        return keys
    inner = np.ones(len(keys), np.bool_)
    inner[cuts] = inner[cuts - 1] = False
    at = inner.nonzero()[0]
    before, own, after = (timing.table.values[:, keys[at + step]] for step in (-1, 0, 1))
    alike: Positions = keys[at[np.maximum(np.abs(before - own), np.abs(before - after)).max(axis=0) < _SAME]]
    return alike


@decides(key_timing.KEY_OUTSIDE_SEQUENCE, key_timing.MISSING_OPENING_KEY, key_timing.REDUNDANT_KEY)
@OWN.keys
def timings(keys: KeyBatch) -> Iterator[Report]:
    table, schedule = keys.table, schedule_of(keys.intervals or ())
    timing = Timing(table, _seen(keys), schedule, keys.durations, judged=keys.intervals is not None)
    yield from key_timing.report_unplayed(timing, timing.usable & ~timing.played & (table.times != 0))
    if late := key_timing.late_starts(timing):
        change = np.abs(table.values[:, late.first] - table.values[:, late.last]).max(axis=0)
        yield from key_timing.report_openings(timing, late, change > 0)
    yield from key_timing.report_alike(table, _alike(timing), lambda track: track.kind is not TRACK, may_be_safe=False)


@decides(track_forms.INTERPOLATED_VISIBILITY)
@OWN.blocks(TRACK)
def interpolated_visibility(tracks: list[Entity]) -> Iterator[Report]:
    for track in tracks:
        if track.field.name != "Visibility" or not track.row_count or is_in_attachment(track):
            continue
        word = Track(track).interpolation
        if word and word != "DontInterp" and not track_forms.wrong_tangents(track, word):
            yield track_forms.report_interpolated(track, word)
