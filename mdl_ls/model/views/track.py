"""Tracks and the times of events: what drives them, and how they run between their keys."""

import numpy as np

from mdl_ls.model.entities import Entity, NoteKind
from mdl_ls.model.implied import is_unset
from mdl_ls.model.memo import remembered
from mdl_ls.model.model import Model
from mdl_ls.model.tables import Keys, Marks, Positions, Table, key_table, sorted_set
from mdl_ls.schema import TRACK, Field
from mdl_ls.schema.nodes import EVENT_TRACK
from mdl_ls.syntax import Statement

TIMED = (TRACK, EVENT_TRACK)
CURVED = ("Hermite", "Bezier")


def only_steps(field: Field) -> bool:
    """Whether the values between two keys would mean nothing."""
    return field.type.integer or field.name == "Visibility"


def playing_order(keys: Keys) -> Positions:
    """The row of each of `Track.playable_keys`."""
    usable = np.flatnonzero(np.isfinite(keys.times) & np.isfinite(keys.values).all(axis=1))
    return usable[np.argsort(keys.times[usable], kind="stable")]


@remembered
def _playable_keys(track: Entity) -> Keys:
    keys = Table(track).keys
    order = playing_order(keys)
    times, values, *tangents = (array[order] for array in keys)
    return Keys(times, values, *(np.where(np.isfinite(part), part, 0) for part in tangents))


class Track(Table):
    """A track or an `EventTrack`. For the value under it, see `implied`."""

    @property
    def clock(self) -> int | None:
        """Its global sequence. None on the shared timeline."""
        index = self.entity.integer("GlobalSeqId") if "GlobalSeqId" in self.entity.items else None
        return None if index is None or is_unset(index) else index

    @property
    def interpolation(self) -> str | None:
        return self.entity.choice("interpolation")

    @property
    def is_curved(self) -> bool:
        return self.interpolation in CURVED

    @property
    def playable_keys(self) -> Keys:
        """Those whose time and value are finite, in order of time."""
        return _playable_keys(self.entity)

    @property
    def loose_tangents(self) -> list[Statement]:
        """Those that are not one of a pair after a key."""
        if not self.entity.notes:
            return []
        leaves = [note.leaf for note in self.entity.notes if note.kind is NoteKind.LOOSE_TANGENT]
        return [leaf for leaf in leaves if isinstance(leaf, Statement)]

    @property
    def is_readable(self) -> bool:
        return not (self.entity.damaged or self.entity.broken or self.loose_tangents)

    @property
    def has_comments(self) -> bool:
        """Whether deleting some of it might lose a comment."""
        return any(note.kind is NoteKind.COMMENT or b"/" in note.leaf.text for note in self.entity.notes)

    @property
    def each_key_acts(self) -> bool:
        """Whether a key does something by being there, as an event or a burst of particles does."""
        entity = self.entity
        return entity.kind is not TRACK or (entity.field.name == "EmissionRate" and "Squirt" in entity.parent.items)


def on_shared_timeline(entities: list[Entity]) -> list[Entity]:
    """The tracks and events among these that have keys for the sequences to play."""
    return [each for each in entities if each.kind in TIMED and each.row_count and Track(each).clock is None]


class SharedKeys:
    """Every key and event time that the sequences play, in one array."""

    def __init__(self, model: Model) -> None:
        self.tracks = on_shared_timeline([track for kind in TIMED for track in model.entities.get(kind, ())])
        self.times = key_table.times_of(self.tracks)
        self._starts = np.cumsum([0, *(track.row_count for track in self.tracks)])

    def marked(self, marks: Marks) -> list[tuple[Entity, slice]]:
        """Each track that has a marked time, with its part of `times`."""
        indices = sorted_set(np.searchsorted(self._starts, np.flatnonzero(marks), "right") - 1).tolist()
        starts = self._starts.tolist()
        return [(self.tracks[index], slice(starts[index], starts[index + 1])) for index in indices]
