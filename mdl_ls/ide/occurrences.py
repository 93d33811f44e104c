"""Everything that refers to one member of a space, by number, by position or by time."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mdl_ls.ide.definitions import PER_NODE, TIMED, Member
from mdl_ls.model import implied, spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.refs.references import references_in
from mdl_ls.model.tables import decoding, row_text
from mdl_ls.model.views import timeline
from mdl_ls.schema import Space, geometry
from mdl_ls.schema.types import SKIN
from mdl_ls.syntax import Rows, Span, Statement


class Uses(NamedTuple):
    """The uses in one leaf. There can be millions in a model, so their spans wait until they are asked for."""

    entity: Entity
    leaf: Statement | Rows
    places: Sequence[int] | None
    """Which of the leaf's numbers or arguments; None for a block's keyword."""

    def spans(self) -> Iterator[Span]:
        entity, leaf = self.entity, self.leaf
        if self.places is None:
            yield entity.name_span()
        elif isinstance(leaf, Statement):
            tokens = leaf.arg_tokens() if self.places else []
            yield from (entity.segment.span(leaf, tokens[place]) for place in self.places)
        elif entity.kind in PER_NODE:
            yield from (row_text.row_span(entity, leaf, place // leaf.shape.numbers) for place in self.places)
        else:
            yield from (row_text.number_span(entity, leaf, place) for place in self.places)

    def around(self, offset: int, most: int) -> "Uses":
        """The ones nearest to an offset in the segment."""
        if self.places is None or not isinstance(self.leaf, Rows) or len(self.places) <= most:
            return self
        middle = bisect_left(
            self.places, row_text.index_at(self.leaf, offset - self.entity.segment.offset_of(self.leaf))
        )
        first = max(min(middle - most // 2, len(self.places) - most), 0)
        return self._replace(places=self.places[first : first + most])

    @property
    def size(self) -> int:
        return 1 if self.places is None else len(self.places)


def _in_statements(entity: Entity, space: Space, number: int) -> Iterator[Uses]:
    for found in references_in(entity, space, with_rows=False):
        if not found.is_implied:
            yield Uses(entity, found.leaf, [place for place, written in enumerate(found.indices) if written == number])
        elif number in found.indices:
            yield Uses(found.entity, found.leaf, None)


def _weighted(table: Entity, chunks: range, bone: int) -> Iterator[Uses]:
    """A bone with weight 0 is only padding."""
    before = row_text.numbers_before(table)
    for index in chunks:
        rows = table.rows[index]
        numbers = decoding.numbers(rows)
        # A bare row may be cut anywhere, so that its weights are in the leaves that follow.
        following = [decoding.numbers(later)[:4] for later in table.rows[index + 1 : index + 5]]
        weights = np.concatenate([numbers, *following, np.zeros(4)])[4:]
        places = np.flatnonzero(numbers == bone)
        yield Uses(table, rows, places[((places + before[rows]) % 8 < 4) & (weights[places] != 0)].tolist())


def _keys(track: Entity, chunks: range, interval: timeline.Interval) -> Iterator[Uses]:
    for index in chunks if timeline.global_sequence_of(track) is None else ():
        rows = track.rows[index]
        step = rows.shape.numbers
        times = decoding.numbers(rows)[::step]
        yield Uses(track, rows, (np.flatnonzero((times >= interval[0]) & (times <= interval[1])) * step).tolist())


def _node_row(table: Entity, node: int) -> Iterator[Uses]:
    for rows in table.rows:
        if 0 <= node < rows.count:
            yield Uses(table, rows, [node * rows.shape.numbers])
        node -= rows.count


def _chunks_within(table: Entity, start: int, end: int) -> range:
    offset_of = table.segment.offset_of
    near = [n for n, rows in enumerate(table.rows) if start - len(rows.text) <= offset_of(rows) <= end]
    return range(near[0], near[-1] + 1) if near else range(0)


def _of_entity(model: Model, entity: Entity, member: Member, start: int, end: int) -> Iterator[Uses]:
    """`start` and `end` are offsets in the entity's segment."""
    space, number, _ = member
    if space is Space.SEQUENCE:
        if entity.kind in TIMED and (interval := model[timeline.intervals][number]):
            yield from _keys(entity, _chunks_within(entity, start, end), interval)
        for extent in entity.all("Anim")[number : number + 1] if entity.kind is geometry.GEOSET else ():
            if isinstance(extent, Entity):
                yield Uses(extent, extent.head, None)
    elif space is Space.NODE and entity.kind in PER_NODE:
        yield from _node_row(entity, number)
    elif space is Space.NODE and entity.field.type is SKIN:
        yield from _weighted(entity, _chunks_within(entity, start, end), number)
    elif entity.rows and entity.field.ref is space:
        for index in _chunks_within(entity, start, end):
            rows = entity.rows[index]
            first, step = int(rows.shape.keyed), rows.shape.numbers if rows.shape.keyed else 1
            places = np.flatnonzero(decoding.numbers(rows)[first::step] == number) * step + first
            yield Uses(entity, rows, places.tolist())
    else:
        yield from _in_statements(entity, space, number)


def _searched(model: Model, member: Member, start: int, end: int) -> list[Entity]:
    if member.geoset and member.space is Space.UV_SET:
        material = spaces.resolve(model, Space.MATERIAL, implied.index(member.geoset, "MaterialID"))
        return [material.owner] if material else []
    if member.geoset:
        return [member.geoset]
    return model.roots[model.tree.segment_index(start) : model.tree.segment_index(end) + 1]


def uses(model: Model, member: Member, start: int, end: int) -> Iterator[Uses]:
    """Those between two offsets of the file, and some near them, for a member that exists.

    Leaves without any are given too, so that a caller can pause between them.
    """
    for block in _searched(model, member, start, end):
        base = model.tree.start_of[block.segment]
        for entity in block.walk():
            yield from _of_entity(model, entity, member, start - base, end - base)
