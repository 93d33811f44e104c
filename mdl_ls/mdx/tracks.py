"""Animation tracks."""

import struct
from collections.abc import Iterable
from itertools import groupby

from mdl_ls.mdx import values
from mdl_ls.mdx.cells import Choice, Number
from mdl_ls.mdx.draft import LAST, Draft
from mdl_ls.mdx.parts import Part
from mdl_ls.mdx.reader import Damage, Reader
from mdl_ls.mdx.rows import row_shape, show_keys
from mdl_ls.mdx.table_numbers import misfits
from mdl_ls.mdx.writer import Writer, limits, out_of_range, word
from mdl_ls.model import Entity
from mdl_ls.model.tables import Table
from mdl_ls.schema import TRACK, Field
from mdl_ls.schema.common import GLOBAL_SEQ_ID

GLOBAL_SEQUENCE = Number(GLOBAL_SEQ_ID, quiet=True)
_INTERPOLATION = Choice(TRACK, "interpolation")
_FIRST_WITH_TANGENTS = 2
_HEADER = struct.Struct("<4sII")


def decode_track(reader: Reader, track: Draft) -> None:
    tag, count, interpolation = _HEADER.unpack(reader.take(_HEADER.size, "a track"))
    if interpolation >= len(_INTERPOLATION.names):
        raise reader.damage(f"the track `{tag.decode()}` has the unknown interpolation {interpolation}", back=4)
    track.heading = values.whole(count)
    _INTERPOLATION.show(interpolation, track)
    GLOBAL_SEQUENCE.decode(reader, track)
    shape = row_shape(True, track.field.type.width or 0, interpolation >= _FIRST_WITH_TANGENTS)
    if stored := reader.take(count * shape.numbers * 4, f"the keys of `{tag.decode()}`"):
        show_keys(stored, shape, reader, track)


def encode_track(track: Entity, writer: Writer) -> bytes:
    field, chosen = track.field, _INTERPOLATION.chosen(track, writer)
    if chosen is None:
        writer.refuse(track.name_span(), f"`{field.name}` names no interpolation, such as `Linear`")
        return b""
    tangents = chosen.number >= _FIRST_WITH_TANGENTS
    table = Table(track)
    if table.keys_with_tangents != (track.row_count if tangents else 0):
        need = "needs `InTan` and `OutTan`" if tangents else "has no room for `InTan` and `OutTan`"
        message = f"each key of a `{_INTERPOLATION.names[chosen.number]}` track {need}"
        writer.refuse(table.time_span(int((table.has_tangents != tangents).argmax())), message)
        return b""
    stride = 1 + (field.type.width or 1) * (3 if tangents else 1)
    if field.type.integer:
        keys = writer.integers(track, 4).tobytes()
    else:
        keys = writer.floats(track, stride)
        if not writer.numbers.all_times_fit:
            wrong = misfits(writer.numbers.exact(track)[::stride], *limits(4))
            if len(wrong):
                writer.refuse(table.time_span(int(wrong[0])), out_of_range("time", 4).replace("`time`", "times"))
    return _HEADER.pack(field.tag, track.row_count, chosen.number) + GLOBAL_SEQUENCE.encode(track, writer) + keys


class Tracks(Part):
    """Tracks in any order, up to the end of the record or to a tag that is not one of them."""

    def __init__(self, fields: Iterable[Field], statics: Iterable[Part] = (), within: Field | None = None) -> None:
        """`statics` hold the values under the tracks. `within` is a block that has further tracks."""
        self._within = within
        self._inner = [member for member in within.kind.members if member.tag] if within and within.kind else []
        self._fields: dict[bytes, Field] = {}
        self._shorthands: list[Field] = []
        for field in (*fields, *self._inner):
            if field.tag and self._fields.setdefault(field.tag, field) is not field and field.also_plain:
                self._shorthands.append(field)
        self._statics = {part.field: part for part in statics if isinstance(part, Number)}

    def __contains__(self, tag: bytes) -> bool:
        return tag in self._fields

    def decode(self, reader: Reader, draft: Draft) -> None:
        found: list[Field] = []
        inner = draft
        while field := self._fields.get(reader.peek()):
            if self._within and field in self._inner and inner is draft:
                inner = draft.only_block(self._within)
                draft.move_last(self._within.name)
            owner = inner if field in self._inner else draft
            track = owner.block(field, LAST)
            if field in self._statics and (stored := owner.stored.pop(field.name, None)):
                owner.withdraw(field.name)
                track.items += self._statics[field].hide(b"static", stored)
            start = reader.at
            try:
                decode_track(reader, track)
            except Damage as damage:
                reader.give_up_tracks(start, damage)
            found.append(field)
        if self._inner and sum(is_inner for is_inner, _ in groupby(field in self._inner for field in found)) > 1:
            draft.items.append(b"order=" + b",".join([field.tag or b"" for field in found]))

    def _in_text(self, entity: Entity) -> list[Entity]:
        children = entity.children
        if self._within:
            children = []
            for child in entity.children:
                children += child.children if child.field is self._within else [child]
        return [child for child in children if child.kind is TRACK and child.field.tag in self._fields]

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        tracks = [encode_track(track, writer) for track in self._in_text(entity)]
        for field in self._shorthands:
            if entity.statement(field.name):  # One key, at time 0.
                tracks.append(_HEADER.pack(field.tag, 1, 0) + word(-1) + word(0) + Number(field).encode(entity, writer))
        if self._within and (order := writer.noted(entity.head, "order", lambda text: text.split(b","))):
            by_tag: dict[bytes, list[bytes]] = {}
            for track in reversed(tracks):
                by_tag.setdefault(track[:4], []).append(track)
            if sorted(order) == sorted([track[:4] for track in tracks]):
                tracks = [by_tag[tag].pop() for tag in order]
        return b"".join(tracks)
