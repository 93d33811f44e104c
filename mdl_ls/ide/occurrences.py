"""Everything that refers to one member of a space, by number, by position or by time."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mdl_ls.ide.definitions import PER_NODE, Index
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.refs.references import references_in
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.track import TIMED, Track
from mdl_ls.schema import Space, geometry
from mdl_ls.syntax import Span

Window = tuple[int, int]


class Uses(NamedTuple):
    """Some uses that stand together. There can be millions in a model, so their spans wait until they are asked for."""

    places: Sequence[int]
    locate: Callable[[int], Span]
    in_bulk: bool = False
    """They are among the vertices, faces or keys."""

    def spans(self) -> Iterator[Span]:
        return map(self.locate, self.places)

    @property
    def extent(self) -> Span:
        return self.locate(self.places[0]).to(self.locate(self.places[-1]))

    def around(self, offset: int, most: int) -> "Uses":
        """The ones nearest to an offset in the segment."""
        middle = bisect_left(self.places, offset, key=lambda place: self.locate(place).end)
        first = max(min(middle - most // 2, len(self.places) - most), 0)
        return self._replace(places=self.places[first : first + most])


def _of_sequence(model: Model, entity: Entity, number: int, window: Window) -> Iterator[Uses]:
    if entity.kind is geometry.GEOSET:
        extents = Mesh(entity).sequence_extents
        yield Uses(range(len(extents))[number : number + 1], lambda at: extents[at].name_span())
    elif entity.kind in TIMED and (track := Track(entity)).clock is None:
        start, end = model[timeline.intervals][number] or timeline.NO_INTERVAL
        for rows in track.batches(*window):
            times = track.take(track.first_indices(rows))
            played = np.flatnonzero((times >= start) & (times <= end)) + rows.start
            yield Uses(played.tolist(), track.time_span, in_bulk=True)


def _of_entity(model: Model, entity: Entity, index: Index, window: Window) -> Iterator[Uses]:
    space, number, _ = index
    if space is Space.SEQUENCE:
        yield from _of_sequence(model, entity, number, window)
    elif space is Space.NODE and entity.kind in PER_NODE:
        yield Uses([number] if 0 <= number < entity.row_count else [], Table(entity).row_span)
    else:
        for found in references_in(entity, space, window):
            yield Uses(found.naming(number), found.span, in_bulk=found.places is not None)


def _searched(model: Model, index: Index, start: int, end: int) -> list[Entity]:
    if index.geoset and index.space is Space.UV_SET:
        material = spaces.resolve(model, Space.MATERIAL, Mesh(index.geoset).material)
        return [material.owner] if material else []
    if index.geoset:
        return [index.geoset]
    return model.roots[model.tree.segment_index(start) : model.tree.segment_index(end) + 1]


def uses(model: Model, index: Index, start: int, end: int) -> Iterator[Uses]:
    """Those between two offsets of the file, and some near them, for a member that exists.

    Stretches without any are given too, so that a caller can pause between them.
    """
    for block in _searched(model, index, start, end):
        base = model.tree.start_of[block.segment]
        for entity in block.walk():
            yield from _of_entity(model, entity, index, (start - base, end - base))
