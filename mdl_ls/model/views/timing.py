"""Which keys play, and which of those only repeat their neighbours."""

from collections.abc import Sequence

import numpy as np

from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import Floats, Marks, Positions, sorted_set
from mdl_ls.model.tables.key_table import KeyTable, run_starts
from mdl_ls.model.views import timeline
from mdl_ls.model.views.key_batch import KeyBatch
from mdl_ls.model.views.schedule import Schedule, schedule_of
from mdl_ls.model.views.track import Track
from mdl_ls.schema.types import QUATERNION


class Timing:
    """For each key of a table, the sequence or global sequence that plays it."""

    def __init__(
        self, table: KeyTable, usable: Marks, schedule: Schedule, durations: Sequence[float], judged: bool
    ) -> None:
        """`judged` says whether the sequences are sound enough to judge keys by. NaN is a duration that is not."""
        self.table, self.schedule = table, schedule
        clocks = [Track(track).clock for track in table.tracks]
        laps = [durations[n] if n is not None and 0 <= n < len(durations) else np.nan for n in clocks]
        self.laps: Floats = np.array(laps, np.float64)
        self.shared = table.of_tracks([clock is None for clock in clocks])
        self.sequence = schedule.sequence_at(table.times)
        self.usable = usable & self.shared if judged else np.zeros_like(usable)
        if clocks.count(None) < len(clocks):
            lap = self.laps[table.track]
            self.usable |= usable & ~np.isnan(lap)
            in_lap = (table.times >= 0) & (table.times <= lap)
            self.sequence = np.where(self.shared, self.sequence, np.where(in_lap, 0, -1))
        self.played = self.usable & (self.sequence >= 0)

    def groups(self) -> tuple[Positions, Positions]:
        """The keys that play, in order of track and sequence, and where each such group starts among them."""
        keys = self.played.nonzero()[0]
        group = self.table.track[keys] * len(self.schedule.starts) + self.sequence[keys]
        if np.count_nonzero(group[1:] < group[:-1]):
            order = group.argsort(kind="stable")
            keys, group = keys[order], group[order]
        return keys, run_starts(group)

    def tracks_keyed_in(self, sequences: list[int]) -> list[Positions]:
        """For each sequence, the tracks with a key in it, even one that `sequence` gives to another."""
        if not sequences:
            return []
        keys = (self.usable & self.shared).nonzero()[0]
        keys = keys[self.table.times[keys].argsort()]
        times, tracks = self.table.times[keys], self.table.track[keys]
        firsts = times.searchsorted(self.schedule.starts[sequences])
        ends = times.searchsorted(self.schedule.ends[sequences], "right")
        return [sorted_set(tracks[first:end]) for first, end in zip(firsts, ends, strict=True)]


@remembered
def timing_of(keys: KeyBatch) -> Timing:
    durations = [duration if duration > 0 else np.nan for duration in keys.durations]
    schedule = schedule_of(keys.intervals or ())
    return Timing(keys.table, keys.ordered, schedule, durations, timeline.are_sound(keys.intervals))


def unplayed_keys(timing: Timing) -> Marks:
    """A key at time 0 is not among them, since exporters write it on purpose."""
    table = timing.table
    unplayed: Marks = timing.usable & ~timing.played & (table.times != 0)
    # Where all keys lie past the end of a global sequence, the first holds as a constant.
    unplayed[table.starts[table.times[table.starts] > timing.laps]] = False
    return unplayed


def _is_flat(table: KeyTable, keys: Positions, same: float) -> Marks:
    """Whether the tangents around each key leave the curve level."""
    slopes = [track.field.type is not QUATERNION and "Hermite" in track.items for track in table.tracks]
    level = np.where(np.array(slopes)[table.track[keys]] & table.has_tangents[keys], 0, table.values[:, keys])
    tangents = table.parts(keys - 1, 2), table.parts(keys, 1), table.parts(keys, 2), table.parts(keys + 1, 1)
    flat: Marks = np.abs(np.array(tangents) - level).max(axis=(0, 1)) < same
    return flat


def level_keys(timing: Timing, same: float) -> Positions:
    """Those whose value differs by less than `same` from the keys before and after them in their sequence."""
    table = timing.table
    level = (table.steps < same) & (table.gaps > 0) & (table.gaps < np.inf) & timing.played
    keys: Positions = (level[1:-1] & level[2:] & timing.played[:-2]).nonzero()[0] + 1
    if not len(keys):
        return keys
    # No sequence may begin or end between the neighbours.
    before, after = (timing.schedule.edges.searchsorted(table.times[keys + step], "right") for step in (-1, 1))
    together: Marks = (before == after) | ~timing.shared[keys]
    keys = keys[together]
    if table.has_tangents[keys].any():
        keys = keys[_is_flat(table, keys, same)]
    if not len(keys):
        return keys
    runs = run_starts(keys - np.arange(len(keys)))
    lengths = np.concatenate((runs[1:], [len(keys)])) - runs
    drift = np.abs(table.values[:, keys + 1] - table.values[:, (keys[runs] - 1).repeat(lengths)]).max(axis=0)
    stays: Marks = (np.maximum.reduceat(drift, runs) < same).repeat(lengths)
    stays |= (table.steps[keys] == 0) & (table.steps[keys + 1] == 0)
    return keys[stays]
