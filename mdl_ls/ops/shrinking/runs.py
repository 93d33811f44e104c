"""The tracks whose keys can be judged, and the run of keys that each sequence plays of one."""

from typing import NamedTuple

import numpy as np

from mdl_ls.model import Entity, Model
from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import Floats, Keys, Marks, Positions, spelling
from mdl_ls.model.views import timeline
from mdl_ls.model.views.key_batch import KeyBatch, batches
from mdl_ls.model.views.timing import Timing, timing_of
from mdl_ls.model.views.track import TIMED, Track


def _is_well_formed(track: Track) -> bool:
    """One with a `nan` is not, since a `// mdx:` item may count them."""
    if not track.is_readable or not np.isfinite(spelling.as_stored(track.flat)).all():
        return False
    return track.keys_with_tangents == (track.length if track.is_curved else 0)


@remembered
def timings(model: Model) -> list[Timing]:
    """Of all well-formed tracks and events."""
    tracks = [track for kind in TIMED for track in model.entities.get(kind, ()) if _is_well_formed(Track(track))]
    intervals, durations = model[timeline.intervals], model[timeline.durations]
    return [timing_of(KeyBatch(batch, intervals, durations)) for batch in batches(tracks)]


def is_only_a_curve(track: Entity) -> bool:
    """Whether nothing but its value at each time matters, and it says how that is found."""
    return not Track(track).each_key_acts and Track(track).interpolation is not None


@remembered
def curves(model: Model) -> list[Entity]:
    """The tracks whose played keys may be changed: they are in order, and have sound sequences to go by."""
    return [
        track
        for timing in timings(model)
        for track, plays in zip(timing.table.tracks, timing.table.any_in_track(timing.played), strict=True)
        if plays and is_only_a_curve(track)
    ]


def stored_keys(track: Entity) -> Keys:
    """With the values that the game would hold."""
    times, *values = Track(track).keys
    return Keys(times, *(spelling.as_stored(part).astype(np.float64) for part in values))


@remembered
def sequence_spans(model: Model) -> Floats:
    """The start and the end of each sequence that can hold keys."""
    return np.array(list(filter(timeline.can_hold_keys, model[timeline.intervals])), np.float64).reshape(-1, 2)


class Runs(NamedTuple):
    """One item for each sequence that has keys in a track. Where sequences overlap, a key is in several runs."""

    first: Positions
    last: Positions
    starts: Floats
    ends: Floats
    times: Floats
    """Of all the track's keys."""

    @classmethod
    def of(cls, model: Model, track: Entity) -> "Runs":
        times, clock = Track(track).times, Track(track).clock
        spans = sequence_spans(model) if clock is None else np.array([[0.0, model[timeline.durations][clock]]])
        starts, ends = spans.T
        first, last = times.searchsorted(starts), times.searchsorted(ends, "right") - 1
        keyed = first <= last
        return cls(first[keyed], last[keyed], starts[keyed], ends[keyed], times)

    def _from_to(self, first: Positions, stop: Positions) -> Marks:
        size = len(self.times) + 1
        return (np.bincount(first, minlength=size) - np.bincount(stop, minlength=size)).cumsum()[:-1] > 0

    def keys_of(self, chosen: Marks | None = None) -> Marks:
        """Those in any run, or in any of the chosen."""
        which = slice(None) if chosen is None else chosen
        return self._from_to(self.first[which], self.last[which] + 1)

    def leading(self) -> Marks:
        """The keys from which some sequence goes on to the next."""
        return self._from_to(self.first, self.last)

    def inner(self) -> Marks:
        """The keys that lie strictly between their neighbours, in every sequence that plays them."""
        marks = self.keys_of()
        marks[self.first] = marks[self.last] = False
        return marks & ~self.crowded()

    def crowded(self) -> Marks:
        """The keys that share their time with another. Players differ on which of them counts."""
        shared = np.diff(self.times) == 0
        marks: Marks = np.append(shared, False) | np.append(False, shared)
        return marks

    def any(self, marks: Marks, skip: int = 0) -> Marks:
        """For each run, whether any of its keys is marked, after the first `skip`."""
        before = np.append(0, marks.cumsum())
        found: Marks = before[self.last + 1] > before[self.first + skip]
        return found
