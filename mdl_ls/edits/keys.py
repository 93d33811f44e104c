"""The keys and event times of the shared timeline, and how tracks are written."""

import re
from collections.abc import Iterable

import numpy as np

from mdl_ls.edits import layout
from mdl_ls.edits.rows import Marks, delete_rows
from mdl_ls.edits.text import Edit
from mdl_ls.model import Entity, Model, row_text, tables
from mdl_ls.model.timeline import Interval, global_sequence_of
from mdl_ls.schema import TRACK, Field, Form
from mdl_ls.schema.nodes import EVENT_TRACK
from mdl_ls.syntax import Rows, Statement
from mdl_ls.syntax.tokens import FINITE

_STORED_STATIC = re.compile(rb"//[ \t]*+mdx:.*?\bstatic=(%b(?:,%b)*+)(?!\S)" % (FINITE, FINITE))


class Timeline:
    """Every track and event track that the sequences play, with all their times in one array."""

    def __init__(self, model: Model) -> None:
        found = [*model.entities.get(TRACK, ()), *model.entities.get(EVENT_TRACK, ())]
        self.tracks = [track for track in found if track.rows and global_sequence_of(track) is None]
        runs = [rows for track in self.tracks for rows in track.rows]
        tables.decode_together(runs)
        self.times = np.concatenate([np.empty(0), *(tables.numbers(rows)[:: rows.shape.numbers] for rows in runs)])
        self._starts = np.cumsum([0, *(track.row_count for track in self.tracks)])

    def marked(self, marks: Marks) -> list[tuple[Entity, slice]]:
        """Each track that has a marked time, with its part of `times`."""
        indices = np.unique(np.searchsorted(self._starts, np.flatnonzero(marks), "right") - 1).tolist()
        starts = self._starts.tolist()
        return [(self.tracks[index], slice(starts[index], starts[index + 1])) for index in indices]


def within(times: tables.Floats, intervals: Iterable[Interval | None]) -> Marks:
    """Which times lie in any of the intervals, ends included."""
    ends = np.array([ends for ends in intervals if ends and ends[0] <= ends[1]], np.float64).reshape(-1, 2)
    return np.searchsorted(np.sort(ends[:, 0]), times, "right") > np.searchsorted(np.sort(ends[:, 1]), times, "left")


def default_text(field: Field) -> bytes:
    """The value of a field in a sequence without keys."""
    numbers = field.default if isinstance(field.default, tuple) else (field.default or 0,) * (field.type.width or 1)
    text = ", ".join(np.format_float_positional(float(number), trim="-") for number in numbers).encode()
    return b"{ %b }" % text if field.type.width else text


def heading_text(track: Entity) -> bytes:
    """With its comment, in which a model that came from MDX keeps what MDL cannot say."""
    return layout.text_of(layout.whole_span(track, track.head))


def stored_static(track: Entity) -> bytes | None:
    """The value in a sequence without keys, where `// mdx: static=` gives one in place of the default."""
    match = _STORED_STATIC.search(heading_text(track))
    if match is None or match[1].count(b",") + 1 != (track.field.type.width or 1):
        return None
    return b"{%b}" % match[1] if track.field.type.width else match[1]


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


def has_fixed_twin(track: Entity) -> bool:
    """Whether the block also gives the field a fixed value. Another texture slot is another field."""
    lines = [item for item in track.parent.all(track.field.name) if isinstance(item, Statement)]
    return any("<=" not in line.shape or not int(line.args[1]) for line in lines)


def delete_keys(model: Model, track: Entity, gone: Marks) -> list[Edit]:
    """A track that loses all its keys goes too, since the game's binary reader refuses an empty one."""
    if not gone.all():
        return [*layout.set_counts(track, int((~gone).sum())), *delete_rows(model, track, gone)]
    owner, field = track.parent, track.field
    if field.form is not Form.ANIMATED or has_fixed_twin(track):
        return [layout.delete(model, owner, track)]
    value = stored_static(track) or (value_text(track.rows[0], 0) if field.default is None else default_text(field))
    return [layout.replace(model, owner, track, b"static %b %b," % (track.head.name.encode(), value))]
