"""Writes and deletes keys, and whole tracks."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np

from mdl_ls.edits import mdx_items, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.rows import delete_rows
from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.tables import Marks, Table
from mdl_ls.model.views.track import CURVED, Track
from mdl_ls.schema import Field, Form
from mdl_ls.schema.types import QUATERNION
from mdl_ls.syntax import Span


def spelled(field: Field, numbers: implied.Spelling) -> bytes:
    text = b", ".join(numbers)
    return b"{ %b }" % text if field.type.width else text


def text_under(track: Entity) -> bytes:
    """The value in a sequence without keys."""
    return spelled(track.field, implied.under(track))


def value_text(track: Entity, key: int) -> bytes:
    """The value of a key, with its numbers spelled as they are."""
    return spelled(track.field, Table(track).value_texts(key))


def flat_tangent(field: Field, value: bytes, interpolation: str | None) -> bytes:
    """The tangent with which a curve comes to rest at this value."""
    if interpolation == "Hermite" and field.type is not QUATERNION:
        return spelled(field, [b"0"] * (field.type.width or 1))
    return value


def key_text(track: Entity, time: int, value: bytes) -> bytes:
    """A new key for this track, at which a curve is level."""
    interpolation = Track(track).interpolation
    if interpolation not in CURVED:
        return b"%d:%b," % (time, value)
    tangent = flat_tangent(track.field, value, interpolation)
    return b"%d:%b,InTan %b,OutTan %b," % (time, value, tangent, tangent)


def track_text(keyword: str, interpolation: str, values: dict[int, bytes]) -> bytes:
    """A track without tangents, from its values by time."""
    rows = b"".join(b"%d:%b," % (time, values[time]) for time in sorted(values))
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
    return delete_rows(model, Table(track), gone)


def put_keys(model: Model, track: Entity, new: Mapping[int, bytes], gone: Marks | None = None) -> Iterator[Edit]:
    """Adds keys by their times, each after the last earlier key that stays, and takes the marked ones out."""
    table = Table(track)
    gone = np.zeros(table.length, np.bool_) if gone is None else gone
    slots, kept = table.slots(), np.flatnonzero(~gone).tolist()
    latest = np.fmax.accumulate(table.times[kept]).tolist()
    for position, group in groupby(sorted(new), lambda time: bisect_left(latest, time)):
        text = b"".join(key_text(track, time, new[time]) for time in group)
        if slots:
            at = slots[kept[position - 1]].end if position else slots[0].start
            yield splice.rewrite(model, Span(track.segment, at, at), splice.laid_out(model, track, text))
        else:
            yield splice.append(model, track, text)
    yield from delete_rows(model, table, gone, added=len(new))


def repeat_next_keys(model: Model, track: Entity, times: list[int]) -> Iterator[Edit]:
    """Adds keys to a track that is in order, each with the value of the key after it."""
    following = Table(track).times.searchsorted(times).tolist()
    return put_keys(model, track, {time: value_text(track, key) for time, key in zip(times, following, strict=True)})


def sort_keys(model: Model, track: Entity) -> list[Edit]:
    table = Table(track)
    return splice.reorder(model, table.slots(), np.argsort(table.times, kind="stable").tolist())
