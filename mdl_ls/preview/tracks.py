"""Tracks with all but the interpolation done: what lies under each, and which of its keys each sequence plays."""

from functools import cache, lru_cache

import numpy as np

from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.posing.playback import holds_constant
from mdl_ls.model.tables import Floats
from mdl_ls.model.views import timeline
from mdl_ls.model.views.curves import control_points
from mdl_ls.model.views.track import Track
from mdl_ls.preview import parts
from mdl_ls.preview.values import finite, fixed, for_page, packed_floats, packed_indices, value_of, whole
from mdl_ls.schema import Field, Form, Kind
from mdl_ls.schema.types import QUATERNION

MOST_SEQUENCES = 1000
"""Each track says which keys each sequence plays, so the scene grows with the product of the two."""


@cache
def unanimated(kind: Kind, name: str) -> parts.Track:
    """For a field that is left out."""
    return parts.Track(value_of(kind.fields[name], None))


def _blend(track: Track, field: Field) -> str:
    if field.type.integer or track.interpolation in (None, "DontInterp"):
        return "step"
    if field.type is QUATERNION:
        return "squad" if track.is_curved else "slerp"
    return "bezier" if track.is_curved else "linear"


class Timeline:
    """The sequences and global sequences of a model."""

    def __init__(self, intervals: tuple[timeline.Interval | None, ...], durations: tuple[int, ...]) -> None:
        playable = [interval if timeline.can_hold_keys(interval) else None for interval in intervals[:MOST_SEQUENCES]]
        self.intervals = [interval and (whole(interval[0]), whole(interval[1])) for interval in playable]
        # Times are whole, so the keys after an interval start with the first that is not before its end plus 1.
        edges = [(interval[0], interval[1] + 1) if interval else (0, 0) for interval in self.intervals]
        self._edges = np.array(edges, np.float64).reshape(-1, 2)
        self._durations = durations

    def animated(self, owner: Entity, name: str) -> parts.Track:
        """A field, whether it is a track, a fixed value or left out."""
        if track := owner.child(name):
            return self.track(track)
        if name in owner.items and owner.kind.fields[name].form is not Form.TRACK:
            return parts.Track(fixed(owner, name))
        return unanimated(owner.kind, name)

    def transform(self, owner: Entity) -> tuple[parts.Track, parts.Track, parts.Track]:
        return self.animated(owner, "Translation"), self.animated(owner, "Rotation"), self.animated(owner, "Scaling")

    @np.errstate(all="ignore")
    def track(self, entity: Entity) -> parts.Track:
        field, track = entity.field, Track(entity)
        if implied.is_switched_off(entity):
            return unanimated(entity.parent.kind, field.name)
        keys, clock = track.playable_keys, track.clock
        under = finite(for_page(field, implied.numbers_under(entity)).tolist())
        if not len(keys.times) or not (clock is None or 0 <= clock < len(self._durations)):
            return parts.Track(under)
        lap = None if clock is None else whole(self._durations[clock])
        if lap is not None and holds_constant(keys, lap):
            return parts.Track(finite(for_page(field, keys.values[0]).tolist()))
        blend, curves = _blend(track, field), (b"", b"")
        if blend in ("bezier", "squad"):
            arriving, leaving = keys.in_tangents, keys.out_tangents
            if blend == "bezier" and track.interpolation == "Hermite":
                arriving, leaving = control_points(keys.values, arriving, leaving)
            curves = _packed(field, arriving), _packed(field, leaving)
        played = packed_indices(keys.times.searchsorted(self._edges if lap is None else [0, lap + 1]))
        times = keys.times.astype("<f8").tobytes()
        return parts.Track(under, parts.Keys(blend, times, _packed(field, keys.values), *curves, lap, played))


_timeline = lru_cache(8)(Timeline)


def timeline_of(model: Model) -> Timeline:
    """The same object while the times are. A query would not do: it starts afresh after a version that is skipped."""
    return _timeline(model[timeline.intervals], model[timeline.durations])


def _packed(field: Field, values: Floats) -> bytes:
    return packed_floats(for_page(field, values))
