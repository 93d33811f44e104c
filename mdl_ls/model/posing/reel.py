"""Many tracks played at once. For a few moments this is many times as quick as `sample` on each."""

import numpy as np

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity
from mdl_ls.model.posing.playback import Moments, between, lap_times, neighbours
from mdl_ls.model.tables import Floats, Keys, Marks, Positions
from mdl_ls.model.tables.key_table import KeyTable, sortable
from mdl_ls.model.views.schedule import Schedule
from mdl_ls.model.views.track import CURVED, Track
from mdl_ls.schema.types import QUATERNION

_SHARED = -1


class Reel:
    """Each track must have a key, and any global sequence that it names must be there."""

    def __init__(self, tracks: list[Entity], durations: tuple[int, ...]) -> None:
        table, views = KeyTable(tracks), list(map(Track, tracks))
        self._tracks = tracks
        styles = [(view.interpolation, view.entity.field.type is QUATERNION) for view in views]
        self._styles = {style: index for index, style in enumerate(styles)}
        """Each way to run between keys, with a track that stands for it."""
        self._style_of = np.array([self._styles[style] for style in styles])
        is_usable = np.isfinite(table.times + table.values.sum(axis=0))
        self._places = sortable(table.track, table.times)
        playable: Positions | slice = slice(None)
        if not (is_usable & (table.gaps >= 0)).all():  # Which is rare, so that nothing need be sorted.
            usable = np.flatnonzero(is_usable)
            playable = usable[self._places[usable].argsort(kind="stable")]
            self._places = self._places[playable]
        self._owners = table.track[playable]
        values = leaving = arriving = table.values.T[playable].copy()
        if any(interpolation in CURVED for interpolation, _ in self._styles):
            arriving, leaving = (table.parts(playable, which).T.copy() for which in (1, 2))
        self._keys = Keys(table.times[playable], values, arriving, leaving)  # type: ignore[arg-type]
        self._under = np.array([[*numbers, *numbers[-1:] * 3][:4] for numbers in map(implied.numbers_under, tracks)])
        self._laps = np.array([_SHARED if (at := view.clock) is None else max(durations[at], 0) for view in views])

    def peaks(self, tracks: Marks, schedule: Schedule) -> Floats:
        """For each sequence, the time of the largest value in these tracks, or else its start."""
        keys = np.flatnonzero((tracks & (self._laps == _SHARED))[self._owners])
        times, sizes = self._keys.times[keys], np.square(self._keys.values[keys]) @ np.ones(4)
        sequences, largest, peaks = schedule.sequence_at(times), np.zeros(len(schedule.starts)), schedule.starts.copy()
        np.maximum.at(largest, sequences, sizes)
        is_peak = sizes == largest[sequences]
        peaks[sequences[is_peak]] = times[is_peak]
        return peaks[:-1]

    def _own_moments(self, moments: Moments, tracks: Positions) -> Moments:
        """For tracks that all share the timeline, or none of which does, with a first axis for them.

        Global sequences start with the sequence.
        """
        laps = self._laps[tracks, None, None]
        if laps[0] == _SHARED:
            return Moments(*(column[None] for column in moments))
        first_times = self._keys.times[self._owners.searchsorted(tracks).clip(max=len(self._owners) - 1), None, None]
        is_constant = (laps == 0) | (first_times > laps)
        looping = Moments(lap_times(laps, moments.times - moments.starts), np.zeros(1), laps.astype(np.float64))
        times, starts, ends = (np.where(is_constant, first_times, own) for own in looping)
        shape = len(tracks), len(moments.times), 1
        return Moments(times, np.broadcast_to(starts, shape), np.broadcast_to(ends, shape))

    def sample(self, moments: Moments) -> Floats:
        """By track, and then as the moments are: a row for each sequence. Values are filled up to four numbers.

        They are `nan` while a curve wraps round from its last key to its first. The tangents there are left over from
        other sequences, and can throw a node anywhere.
        """
        found = np.empty((len(self._under), *moments.times.shape, 4))
        found[:] = self._under[:, None, None]
        if not len(self._places):
            return found
        for tracks in filter(len, map(np.flatnonzero, (self._laps == _SHARED, self._laps != _SHARED))):
            own, column = self._own_moments(moments, tracks), tracks[:, None, None]
            first = self._places.searchsorted(sortable(column, own.starts))
            last = self._places.searchsorted(sortable(column, own.ends), "right") - 1
            keyed = np.nonzero((first <= last)[..., 0])
            # Along an axis of one item, such as the tracks' where all share the timeline, every index is 0.
            at = Moments(*(part[keyed[0] % len(part), keyed[1] % part.shape[1]] for part in own))
            owners = tracks[keyed[0]]
            latest = self._places.searchsorted(sortable(owners[:, None], at.times), "right") - 1
            around = neighbours(self._keys.times, first[keyed], last[keyed], latest, at)
            for (interpolation, turns), example in self._styles.items():
                if len(rows := (self._style_of[owners] == example).nonzero()[0]):
                    before, after, part = around[0][rows], around[1][rows], around[2][rows]
                    values = between(self._tracks[example], self._keys, before, after, part[..., None])
                    if interpolation in CURVED and not turns:
                        values[(after < before) & (part > 0)] = np.nan
                    found[owners[rows], keyed[1][rows]] = values
        return found
