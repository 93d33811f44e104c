"""Hides or shows a geoset or an emitter by sequence. All sequences share one track, so each needs keys of its own."""

from collections.abc import Collection, Iterator

import numpy as np

from mdl_ls.edits import keys, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Entity, Model, derived, implied, spaces
from mdl_ls.model.memo import remembered
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Floats, Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.geoset_anims import anims_of
from mdl_ls.model.views.schedule import within
from mdl_ls.model.views.skin import bound_in
from mdl_ls.model.views.track import CURVED, Track
from mdl_ls.ops import templates
from mdl_ls.schema import Space, geometry, nodes
from mdl_ls.syntax import to_float


def can_be_hidden(entity: Entity) -> bool:
    if entity.field.defines is Space.NODE:
        field = entity.kind.fields.get("Visibility")
        return field is not None and field.tag is not None
    return entity.kind in (geometry.GEOSET, geometry.GEOSET_ANIM)


@derived(timeline.intervals)
def _playing(intervals: tuple[timeline.Interval | None, ...]) -> dict[int, timeline.Interval]:
    return {index: ends for index, ends in enumerate(intervals) if ends and ends[0] <= ends[1]}


@derived(_playing)
def sharing_time(intervals: dict[int, timeline.Interval]) -> frozenset[int]:
    """The sequences that touch or overlap another."""
    starts, ends = np.array(list(intervals.values()), np.float64).reshape(-1, 2).T
    overlapping = np.searchsorted(np.sort(starts), ends, "right") - np.searchsorted(np.sort(ends), starts)
    return frozenset(index for index, count in zip(intervals, overlapping.tolist(), strict=True) if count > 1)


@remembered
def _owners(model: Model, entity: Entity) -> list[Entity]:
    """The blocks whose tracks hide it."""
    if entity.kind is not geometry.GEOSET:
        return [entity]
    return anims_of(model, spaces.index_of(model, Space.GEOSET, Target(entity)))


class Visibility:
    """The `Alpha` of a geoset or the `Visibility` of a node."""

    def __init__(self, model: Model, entity: Entity) -> None:
        self.model, self.entity = model, entity
        self.name = "Visibility" if entity.field.defines is Space.NODE else "Alpha"
        self.owners = _owners(model, entity)
        self.intervals, self._sharing = model[_playing], model[sharing_time]

    def _counts(self, times: Floats) -> dict[int, int]:
        """How many of these times each sequence holds."""
        times = np.sort(times)
        starts, ends = np.array(list(self.intervals.values()), np.float64).reshape(-1, 2).T
        counts = np.searchsorted(times, ends, "right") - np.searchsorted(times, starts)
        return dict(zip(self.intervals, counts.tolist(), strict=True))

    def _hidden_by(self, owner: Entity) -> set[int]:
        if track := owner.child(self.name):
            times, values, *_ = Table(track).keys
            keyed, shown = self._counts(times), self._counts(times[values[:, 0] > 0])
            unkeyed = implied.numbers_under(track)[0]
            return {index for index in self.intervals if not (shown[index] if keyed[index] else unkeyed > 0)}
        return set(self.intervals) if owner.number(self.name) == 0 else set()

    def hidden(self) -> set[int]:
        """The sequences in which it never shows."""
        return set[int]().union(*map(self._hidden_by, self.owners))

    @property
    def follows_sequences(self) -> bool:
        tracks = filter(None, (owner.child(self.name) for owner in self.owners))
        return all(Track(track).clock is None for track in tracks)

    def obstacle(self, sequence: int) -> str | None:
        if not self.follows_sequences:
            return f"its `{self.name}` follows a global sequence, whichever sequence is playing"
        if sequence not in self.intervals:
            return "this sequence needs an `Interval` that runs forwards"
        if sequence in self._sharing:
            return "this sequence shares time, and so keys, with another; retime one of them first"
        return None

    def change(self, sequences: Collection[int], show: bool, hide_elsewhere: bool = False) -> list[Edit]:
        """Where it already shows for part of a sequence, as in a fade, showing it leaves that as it is."""
        wanted = dict.fromkeys(self.intervals, False) if hide_elsewhere else {}
        wanted |= dict.fromkeys(sequences, show)
        if not self.owners:
            return [] if all(wanted.values()) else [self._new_geoset_anim(wanted)]
        edits = list[Edit]()
        for owner in self.owners:
            track = owner.child(self.name)
            edits += self._in_track(owner, track, wanted) if track else [self._new_track(owner, wanted)]
            if owner.kind is geometry.GEOSET_ANIM and not all(wanted.values()):
                edits += _unlink_shared_bones(self.model, owner)
        return edits

    def _track_text(self, wanted: dict[int, bool], fixed: bytes) -> bytes:
        shown = fixed if to_float(fixed) > 0 else b"1"
        values = {ends[0]: fixed for ends in self.intervals.values()}
        values |= {self.intervals[index][0]: shown if show else b"0" for index, show in wanted.items()}
        return keys.track_text(self.name, "DontInterp", values)

    def _new_track(self, owner: Entity, wanted: dict[int, bool]) -> Edit:
        if line := owner.statement(self.name):
            return splice.replace(self.model, owner, line, self._track_text(wanted, line.args[0]))
        return splice.add_field(self.model, owner, self.name, self._track_text(wanted, b"1"))

    def _new_geoset_anim(self, wanted: dict[int, bool]) -> Edit:
        index = spaces.index_of(self.model, Space.GEOSET, Target(self.entity))
        return splice.add_block(self.model, "GeosetAnim", templates.geoset_anim(index, self._track_text(wanted, b"1")))

    def _in_track(self, owner: Entity, track: Entity, wanted: dict[int, bool]) -> Iterator[Edit]:
        times, interpolation = Table(track).times, track.choice("interpolation")
        keyed, hidden = self._counts(times), self._hidden_by(owner)
        changed = {index: show for index, show in wanted.items() if show == (index in hidden)}
        # What a sequence without keys shows is written out, unless the key would also fall in another sequence.
        keyless = [index for index in self.intervals if not keyed[index] and index not in self._sharing]
        # A curve can rise between two zeros, and hiding one of two sequences that share time takes the other's keys.
        is_curved = interpolation in CURVED
        changed |= {
            index: False for index, show in wanted.items() if not show and (is_curved or index in self._sharing)
        }
        values = dict.fromkeys(keyless, keys.text_under(track))
        values |= {index: b"1" if show else b"0" for index, show in changed.items()}
        count = 1 if interpolation == "DontInterp" else 2
        new = {time: value for index, value in values.items() for time in self.intervals[index][:count]}
        gone = within(times, [self.intervals[index] for index in changed])
        yield from keys.put_keys(self.model, track, new, gone)


def _unlink_shared_bones(model: Model, anim: Entity) -> Iterator[Edit]:
    """The game skips a bone while its `GeosetAnimId` is hidden, which must not stop a bone that other geosets need."""
    index, own = spaces.index_of(model, Space.GEOSET_ANIM, Target(anim)), anim.integer("GeosetId")
    linked = [bone for bone in model.blocks(nodes.BONE) if bone.integer("GeosetAnimId") == index]
    others = [geoset for at, geoset in enumerate(model.blocks(geometry.GEOSET)) if linked and at != own]
    needed = set[Entity]()
    for id_ in set[int]().union(*map(bound_in.of, others)):
        node = spaces.resolve(model, Space.NODE, id_)
        while node and node.owner not in needed:
            needed.add(node.owner)
            parent = node.owner.integer("Parent")
            node = None if parent is None else spaces.resolve(model, Space.NODE, parent)
    yield from (splice.set_field(model, bone, "GeosetAnimId", b"None") for bone in linked if bone in needed)
