"""The keys of many tracks as one set of arrays, so that a thousand short tracks cost no more than one long one."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdl_ls.model.entities import Entity
from mdl_ls.model.tables import decoding
from mdl_ls.model.tables.decoding import Floats, Marks, Positions
from mdl_ls.model.tables.table import Table
from mdl_ls.schema import TRACK
from mdl_ls.syntax import Span

_PARTS = np.arange(1, 5)[:, None]
_TIME_RANGE = 2.0**33
_NUMBER_BYTES, _HEADING_BYTES = 4, 16


class TrackKeys(NamedTuple):
    """Some keys of one track."""

    track: Entity
    keys: Positions
    """Counted within the track."""
    first: int
    """The first of them, counted within the table."""

    def span(self) -> Span:
        return Table(self.track).time_span(int(self.keys[0]))

    def in_table(self) -> Positions:
        positions: Positions = self.keys - self.keys[0] + self.first
        return positions

    def marks(self) -> Marks:
        marks = np.zeros(self.track.row_count, np.bool_)
        marks[self.keys] = True
        return marks

    def stored_size(self) -> int:
        """The bytes that they take in an MDX. A track that has no others counts with them."""
        table = Table(self.track)
        if self.track.kind is not TRACK:
            return _NUMBER_BYTES * len(self.keys)
        curved = table.keys_with_tangents
        if curved:
            curved = len(self.keys) if curved == table.length else int(table.has_tangents[self.keys].sum())
        vectors = len(self.keys) + 2 * curved
        heading = _HEADING_BYTES if len(self.keys) == self.track.row_count else 0
        return _NUMBER_BYTES * (len(self.keys) + vectors * table.width) + heading


class KeyTable:
    """Every array has one item for each key. An event's times count as keys whose value is their time."""

    def __init__(self, tracks: list[Entity]) -> None:
        """Each track must have a key."""
        self.tracks = tracks
        runs = [rows for track in tracks for rows in track.rows]
        decoding.decode_together(runs)
        numbers = np.concatenate([decoding.numbers(rows) for rows in runs])
        self._singles = numbers.astype(np.float32)
        shapes = [(rows.shape.numbers, rows.shape.width or rows.shape.keyed) for rows in runs]
        sizes, self._widths = np.array(shapes, np.intp).T.repeat([rows.count for rows in runs], axis=1)
        self._at = sizes.cumsum() - sizes
        self.has_tangents: Marks = sizes > self._widths + 1
        self.lengths = np.array([track.row_count for track in tracks])
        self.starts: Positions = self.lengths.cumsum() - self.lengths
        self.track: Positions = np.arange(len(tracks)).repeat(self.lengths)
        self.times: Floats = numbers[self._at]
        del numbers  # Large, and the next step needs as much again.
        self.values = self.parts(slice(None))
        self.gaps: Floats = np.empty(len(self.times))
        """The time since the key before; infinite for a track's first."""
        self.gaps[1:] = self.times[1:] - self.times[:-1]
        self.gaps[self.starts] = np.inf

    def parts(self, keys: Positions | slice, which: int = 0) -> NDArray[np.float32]:
        """The values, or with 1 and 2 the tangents, as the game holds them.

        There is a column for each key, filled up to four numbers by repeating its last.
        """
        at, widths = self._at[keys], self._widths[keys]
        if which:
            at = at + which * widths * self.has_tangents[keys]
        places = np.minimum(_PARTS, widths)
        places += at
        parts: NDArray[np.float32] = self._singles.take(places)
        return parts

    @cached_property
    def steps(self) -> NDArray[np.float32]:
        """How much the value differs from that of the key before, at most, in any part."""
        steps = np.zeros(len(self.times), np.float32)
        steps[1:] = np.abs(self.values[:, 1:] - self.values[:, :-1]).max(axis=0)
        return steps

    def span(self, key: int) -> Span:
        owner = self.track[key]
        return Table(self.tracks[owner]).time_span(key - int(self.starts[owner]))

    def of_tracks(self, flags: Sequence[bool] | Marks) -> Marks:
        """Marks all keys of the flagged tracks."""
        return np.asarray(flags, np.bool_).repeat(self.lengths)

    def any_in_track(self, marks: Marks) -> Marks:
        return np.logical_or.reduceat(marks, self.starts)

    def by_track(self, marks: Marks) -> Iterator[TrackKeys]:
        keys = marks.nonzero()[0]
        if not len(keys):
            return
        owners = self.track[keys]
        cuts, local = run_starts(owners), keys - self.starts[owners]
        ends = [*cuts[1:].tolist(), len(keys)]
        for owner, first, start, end in zip(
            owners[cuts].tolist(), keys[cuts].tolist(), cuts.tolist(), ends, strict=True
        ):
            yield TrackKeys(self.tracks[owner], local[start:end], first)

    def between(self, tracks: Positions, starts: Floats, ends: Floats) -> tuple[Positions, Positions]:
        """The first and last key of each of these tracks within a span of time, if the track is in order."""
        order = sortable(self.track, self.times)
        return order.searchsorted(sortable(tracks, starts)), order.searchsorted(sortable(tracks, ends), "right") - 1


def times_of(tracks: list[Entity]) -> Floats:
    """The times of all their keys, one track after the other."""
    return np.concatenate([np.empty(0), *decoding.times([rows for track in tracks for rows in track.rows])])


def last_times(tracks: list[Entity]) -> list[float]:
    return [float(times[-1]) for times in decoding.times([track.rows[-1] for track in tracks])]


def sortable(tracks: Positions, times: Floats) -> Floats:
    """Numbers that rise by track, and then by time."""
    places: Floats = tracks * (4 * _TIME_RANGE) + np.fmin(np.fmax(times, -_TIME_RANGE), _TIME_RANGE)
    return places


def run_starts(numbers: Positions) -> Positions:
    """Where each run of equal numbers begins."""
    changes = np.ones(len(numbers), np.bool_)
    changes[1:] = numbers[1:] != numbers[:-1]
    return changes.nonzero()[0]
