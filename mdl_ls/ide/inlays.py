"""What the text leaves to be counted: indices, the names behind numbers, and the sequences that keys are in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from mdl_ls.ide import definitions
from mdl_ls.model import describe, implied, spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.places import first_leaf
from mdl_ls.model.queries import derived
from mdl_ls.model.refs.references import indices_in
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table, weights
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import TIMED, Track
from mdl_ls.schema import FILE, Field, Space, geometry, materials, nodes
from mdl_ls.syntax import Block, Statement

_MOST_AT_ONCE = 3
"""How many overlapping sequences are named."""


class Level(IntEnum):
    """How many annotations of a sort a model has."""

    BLOCK = 0
    KEY = 1
    VERTEX = 2


_LEVELS = {
    **dict.fromkeys(definitions.PER_NODE, Level.BLOCK),
    **dict.fromkeys(TIMED, Level.KEY),
    **dict.fromkeys((geometry.VERTICES, geometry.VERTEX_GROUP, geometry.SKIN_WEIGHTS), Level.VERTEX),
}


class Annotation(NamedTuple):
    offset: int
    text: str
    """Plain, and may hold names from the model."""
    is_index: bool = False


@derived(timeline.sequences)
def _stretches(sequences: tuple[timeline.SequenceInfo, ...]) -> tuple[list[int], list[tuple[tuple[int, str], ...]]]:
    """The times at which the set of playing sequences changes, and that set before the first and after each."""
    changes: list[tuple[int, int]] = []
    for index, sequence in enumerate(sequences):
        start, end = sequence.interval or timeline.NO_INTERVAL
        if start <= end:
            changes += (start, index), (end + 1, index)
    changes.sort()
    playing: dict[int, str] = {}
    sets: list[tuple[tuple[int, str], ...]] = [()]
    for _, index in changes:
        if playing.pop(index, None) is None:
            playing[index] = sequences[index].name or f"sequence {index}"
        sets.append(tuple(islice(reversed(playing.items()), _MOST_AT_ONCE))[::-1])
    return [time for time, _ in changes], sets


class _Annotator:
    """Works within one segment, whose offsets `start`, `end` and the annotations use."""

    def __init__(self, model: Model, level: Level, start: int, end: int) -> None:
        self.model, self.level, self.start, self.end = model, level, start, end

    def entity(self, entity: Entity) -> Iterator[Annotation]:
        offset_of, children = entity.segment.offset_of, entity.block.children
        if entity.kind is not FILE and self.level is Level.BLOCK:
            yield from self._heading(entity)
        if entity.row_count:
            yield from self._rows(entity)
        first = max(bisect_right(children, self.start - 1, key=lambda node: offset_of(first_leaf(node))) - 1, 0)
        for index in range(first, len(children)):
            node = children[index]
            if (base := offset_of(first_leaf(node))) > self.end:
                break
            if isinstance(node, Block):
                position = bisect_left(entity.children, base, key=lambda child: offset_of(child.head))
                if position < len(entity.children) and entity.children[position].block is node:
                    yield from self.entity(entity.children[position])
            elif isinstance(node, Statement) and self.level is Level.BLOCK:
                field = entity.kind.misspellings.get(node.name.lower())
                if field and (field.ref or field.defines or field is materials.REPLACEABLE_ID):
                    yield from self._statement(entity, field, node, base)

    def _heading(self, entity: Entity) -> Iterator[Annotation]:
        if "ObjectId" in entity.items:
            return
        member = definitions.defined_by(self.model, Target(entity))
        index = member.number if member else describe.own_index(self.model, entity)
        if index is not None:
            unnamed = entity.kind in (geometry.GEOSET_EXTENT, geometry.GEOSET, materials.MATERIAL)
            name = describe.name(self.model, Target(entity)) if unnamed else ""
            yield Annotation(entity.name_span().end, f"#{index} {name}".rstrip(), is_index=True)

    def _statement(self, entity: Entity, field: Field, statement: Statement, base: int) -> Iterator[Annotation]:
        if statement.problem or not field.accepts(statement.shape) or statement.shape == "w":
            return
        is_listed = field.defines and entity.kind is not geometry.OLD_GROUP
        if is_listed and (member := definitions.defined_by(self.model, Target(entity, statement))):
            yield Annotation(base + statement.name_token().end, f"#{member.number}", is_index=True)
        if field is materials.REPLACEABLE_ID:
            names = [describe.replaceable_name(id_) if (id_ := int(statement.args[0])) else ""]
        elif field.ref and field.ref in spaces.HOMES:
            numbers = indices_in(statement, field)
            names = [describe.target_name(self.model, field.ref, number) for number in numbers]
        else:
            return
        if (slot := implied.written_slot(statement)) is not None and 0 <= slot < len(materials.TEXTURE_SLOTS):
            names.append(materials.TEXTURE_SLOTS[slot])
        for token, name in zip(statement.arg_tokens(), names, strict=False):
            if name:
                yield Annotation(base + token.end, name)

    def _rows(self, table: Entity) -> Iterator[Annotation]:
        if _LEVELS.get(table.kind) is not self.level:
            return
        numbers = Table(table)
        for rows in numbers.batches(self.start, self.end):
            if table.kind in TIMED:
                yield from self._keys(Track(table), rows)
                continue
            for row in rows:
                if text := self._row_text(numbers, row):
                    yield Annotation(numbers.after_value(row), text, is_index=not table.field.ref)

    def _row_text(self, numbers: Table, row: int) -> str:
        table = numbers.entity
        if table.kind is geometry.VERTICES:
            return f"#{row}"
        if table.kind is geometry.VERTEX_GROUP:
            return self._name(Space.MATRIX_GROUP, numbers.number(row), table)
        if table.kind is geometry.SKIN_WEIGHTS:
            bones = [bone for bone, weight in weights.of_vertex(table, row) if weight]
            return ", ".join([self._name(Space.NODE, bone, table) or "?" for bone in bones])
        name = describe.target_name(self.model, Space.NODE, row)
        if table.kind is geometry.BIND_MATRICES and not name:
            camera = row - len(self.model[spaces.node_ids])
            name = "".join([found.label for found in self.model.blocks(nodes.CAMERA)[max(camera, 0) : camera + 1]])
        return f"#{row} {name}".rstrip()

    def _name(self, space: Space, number: float, source: Entity) -> str:
        return describe.target_name(self.model, space, int(number), source) if number.is_integer() else ""

    def _keys(self, track: Track, shown: range) -> Iterator[Annotation]:
        if space := track.entity.field.ref:
            for key in shown:
                if name := self._name(space, track.value(key)[0], track.entity):
                    yield Annotation(track.value_span(key).end, name)
        if track.clock is not None:
            return
        times, sets = self.model[_stretches]
        last = sets[bisect_right(times, track.number(track.first_index(shown.start - 1)))] if shown.start else None
        for key, time in zip(shown, track.take(track.first_indices(shown)).tolist(), strict=True):
            playing = sets[bisect_right(times, time)]
            if playing != last and times:
                entered = ", ".join([name for index, name in playing if (index, name) not in (last or ())])
                if entered or not playing:
                    yield Annotation(track.after_value(key), entered or "no sequence")
            last = playing


def annotations(model: Model, level: Level, start: int, end: int) -> Iterator[Annotation]:
    """Those between two offsets of the file, ends included. Nothing is read for the rest of it."""
    tree = model.tree
    for index in range(tree.segment_index(start - 1), tree.segment_index(end) + 1):
        base = tree.starts[index]
        for offset, text, is_index in _Annotator(model, level, start - base, end - base).entity(model.roots[index]):
            if start <= base + offset <= end:
                yield Annotation(base + offset, text, is_index)
