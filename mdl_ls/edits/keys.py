"""The keys and event times of the shared timeline, and how tracks are written."""

from collections.abc import Iterable

import numpy as np

from mdl_ls.edits import mdx_items, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.rows import Marks, delete_rows
from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.tables import decoding, row_text
from mdl_ls.model.views.timeline import Interval, global_sequence_of
from mdl_ls.schema import TRACK, Field, Form
from mdl_ls.schema.nodes import EVENT_TRACK
from mdl_ls.syntax import Rows


class Timeline:
    """Every track and event track that the sequences play, with all their times in one array."""

    def __init__(self, model: Model) -> None:
        found = [*model.entities.get(TRACK, ()), *model.entities.get(EVENT_TRACK, ())]
        self.tracks = [track for track in found if track.rows and global_sequence_of(track) is None]
        runs = [rows for track in self.tracks for rows in track.rows]
        decoding.decode_together(runs)
        self.times = np.concatenate([np.empty(0), *(decoding.numbers(rows)[:: rows.shape.numbers] for rows in runs)])
        self._starts = np.cumsum([0, *(track.row_count for track in self.tracks)])

    def marked(self, marks: Marks) -> list[tuple[Entity, slice]]:
        """Each track that has a marked time, with its part of `times`."""
        indices = np.unique(np.searchsorted(self._starts, np.flatnonzero(marks), "right") - 1).tolist()
        starts = self._starts.tolist()
        return [(self.tracks[index], slice(starts[index], starts[index + 1])) for index in indices]


def within(times: decoding.Floats, intervals: Iterable[Interval | None]) -> Marks:
    """Which times lie in any of the intervals, ends included."""
    ends = np.array([ends for ends in intervals if ends and ends[0] <= ends[1]], np.float64).reshape(-1, 2)
    return np.searchsorted(np.sort(ends[:, 0]), times, "right") > np.searchsorted(np.sort(ends[:, 1]), times, "left")


def spelled(field: Field, numbers: implied.Spelling) -> bytes:
    text = b", ".join(numbers)
    return b"{ %b }" % text if field.type.width else text


def text_under(track: Entity) -> bytes:
    """The value in a sequence without keys."""
    return spelled(track.field, implied.under(track))


def value_text(rows: Rows, key: int) -> bytes:
    """The value of one of a run's keys, with its numbers spelled as they are."""
    places = range(first := key * rows.shape.numbers + 1, first + max(rows.shape.width, 1))
    text = b", ".join(rows.text[slice(*row_text.bounds(rows, place))] for place in places)
    return b"{ %b }" % text if rows.shape.width else text


def key_text(time: int, value: bytes, interpolation: str | None) -> bytes:
    """A key of a bare number, at which a curve is level."""
    tangent = {"Hermite": b"0", "Bezier": value}.get(interpolation or "")
    return b"%d:%b," % (time, value) + (b"InTan %b,OutTan %b," % (tangent, tangent) if tangent else b"")


def track_text(keyword: str, interpolation: str, values: dict[int, bytes]) -> bytes:
    """A track without tangents, from its values by time."""
    rows = b"".join(key_text(time, values[time], None) for time in sorted(values))
    return b"%b %d{%b,%b}" % (keyword.encode(), len(values), interpolation.encode(), rows)


def line_in_place_of(track: Entity) -> bytes | None:
    """The line that keeps the value under a track once that is gone. None if it needs none."""
    if track.field.form is not Form.ANIMATED or implied.fixed_twin(track) or implied.is_switched_off(track):
        return None
    return b"static %b %b," % (track.head.name.encode(), text_under(track))


def delete_track(model: Model, track: Entity) -> list[Edit]:
    """Every sequence then shows what lay under it."""
    owner = track.parent
    if line := line_in_place_of(track):
        return [splice.replace(model, owner, track, line)]
    if splice.whole_span(owner, track).end > track.span().end:  # The comment after its brace stays.
        edits = [Edit(track.span(), b"")]
    else:
        edits = [splice.delete(model, owner, track)]
    if implied.is_switched_off(track) and (item := implied.static_item(track)):
        edits.insert(0, mdx_items.set_item(model, owner.segment, owner.head, "color", item.value))
    return edits


def delete_keys(model: Model, track: Entity, gone: Marks) -> list[Edit]:
    """A track that loses all its keys goes too, since the game's binary reader refuses an empty one."""
    if gone.all():
        return delete_track(model, track)
    return [*splice.set_counts(track, int((~gone).sum())), *delete_rows(model, track, gone)]
