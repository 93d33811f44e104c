"""Which nodes move the vertices of a geoset: by its skin weights if it has any, and otherwise by its matrix groups."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from mdl_ls.model.counts import Groups, group_bones, group_lines
from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.tables import Floats, Indices, Marks, Positions, Table, as_indices, integers, weights
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.syntax import Span

MOST_GROUPS = 256
"""In a geoset, since MDX stores each entry of `VertexGroup` in one byte."""


class Binding(NamedTuple):
    used: frozenset[int]
    """The ids that move some vertex."""
    listed: frozenset[int]
    """Those, and the ids in matrix groups that no vertex is in. Beside a skin, groups do not count."""
    skinned: bool = False
    ambiguous: bool = False
    """The skin's numbers mean other bones if they are read as matrix groups, as some tools may."""


class Cluster(NamedTuple):
    """Vertices that the same bones move."""

    bones: tuple[int, ...]
    vertices: Positions
    weights: Floats | None
    """A row for each vertex, with each bone's share. None where the bones count equally."""


def _alike(rows: Indices) -> list[Positions]:
    """The positions of each set of equal rows."""
    order = np.lexsort(rows.T)
    return np.split(order, np.flatnonzero((rows[order][1:] != rows[order][:-1]).any(axis=1)) + 1)


def _tally(numbers: Indices) -> dict[int, int]:
    values, counts = np.unique(numbers, return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))


@remembered
def _groups(geoset: Entity) -> Groups | None:
    if (block := geoset.child("Groups")) is None:
        return None if geoset.damaged else ()
    return None if block.damaged or any(child.damaged for child in block.children) else group_bones(block)


class Skin:
    __slots__ = ("geoset", "weighted")

    def __init__(self, geoset: Entity) -> None:
        self.geoset = geoset
        table = geoset.child("SkinWeights")
        self.weighted = table if table and (table.row_count or table.damaged) else None
        """`SkinWeights`, unless it is empty."""

    @property
    def groups(self) -> Groups | None:
        """The ids in each matrix group, or None where they cannot be read."""
        return _groups(self.geoset)

    @property
    def vertex_groups(self) -> Indices:
        table = self.geoset.child("VertexGroup")
        return as_indices(Table(table).flat) if table else np.empty(0, np.int64)

    @property
    def lists_each_bone(self) -> bool:
        """Whether there are skin weights, and the groups are bones 0, 1, 2 and so on, one each.

        Tools disagree on whether a skin names a bone or a group. In such a geoset both are the same, and must stay so.
        """
        groups = self.groups if self.weighted else None
        return bool(groups) and all(bones == (index,) for index, bones in enumerate(groups or ()))

    def binding(self) -> Binding | None:
        """None where a fault in the text makes it uncertain."""
        groups = None if self.geoset.broken or self.geoset.damaged else self.groups
        if groups is None:
            return None
        if self.weighted:
            if (summary := weights.summary_of(self.weighted)) is None:
                return None
            can_be_groups = all(0 <= bone < len(groups) for bone in summary.bones)
            ambiguous = can_be_groups and any(groups[bone] != (bone,) for bone in summary.bones)
            return Binding(summary.bones, summary.bones, True, ambiguous)
        vertex_groups = self.geoset.child("VertexGroup")
        if vertex_groups and not integers.is_whole(vertex_groups):
            return None
        filled = integers.distinct(vertex_groups) if vertex_groups else ()
        used = frozenset([id_ for index in filled if 0 <= index < len(groups) for id_ in groups[index]])
        return Binding(used, frozenset([id_ for group in groups for id_ in group]))

    def first_mention(self, ids: set[int]) -> tuple[Span, int]:
        """Where one of these nodes is first given weight or listed in a group, and which."""
        if self.weighted:
            index, id_ = weights.first_weighted(self.weighted, ids)
            return Table(self.weighted).number_span(index), id_
        block = self.geoset.child("Groups")
        assert block
        for line, bones in zip(group_lines(block), group_bones(block), strict=True):
            for place, id_ in enumerate(bones):
                if id_ in ids:
                    return block.arg_span(line, place), id_
        raise LookupError("no group lists these nodes")

    def vertex_counts(self) -> Counter[int]:
        """For each node id, how many vertices it moves."""
        if self.weighted:
            bones, shares = weights.bones_and_weights(self.weighted)
            return Counter(_tally(bones[shares > 0]))
        groups, counts = self.groups or (), Counter[int]()
        for group, count in _tally(self.vertex_groups).items():
            counts.update(dict.fromkeys(groups[group] if 0 <= group < len(groups) else (), count))
        return counts

    def moved_by(self, ids: Collection[int]) -> Marks:
        """The vertices that any of these nodes moves, however little."""
        if self.weighted:
            bones, shares = weights.bones_and_weights(self.weighted)
            return np.asarray((np.isin(bones, list(ids)) & (shares > 0)).any(axis=1))
        groups = [index for index, bones in enumerate(self.groups or ()) if any(bone in ids for bone in bones)]
        return np.isin(self.vertex_groups, groups)

    def clusters(self, count: int) -> Iterator[Cluster]:
        """Each of `count` vertices, once. One that is bound to nothing has no bones."""
        if self.weighted and Table(self.weighted).length:
            bones, shares = np.full((count, 4), -1), np.zeros((count, 4))
            named, given = (array[:count] for array in weights.bones_and_weights(self.weighted))
            bones[: len(named)], shares[: len(named)] = np.where(given > 0, named, -1), given / weights.WHOLE
            order = np.argsort(bones, axis=1)
            bones, shares = np.take_along_axis(bones, order, 1), np.take_along_axis(shares, order, 1)
            for vertices in _alike(bones):
                used = bones[vertices[0]] >= 0
                own = shares[vertices][:, used] if used.any() else None
                yield Cluster(tuple(bones[vertices[0], used].tolist()), vertices, own)
            return
        groups, listed, numbers = self.groups or (), self.vertex_groups[:count], np.full(count, -1)
        numbers[: len(listed)] = listed
        for vertices in _alike(numbers[:, None]):
            group = numbers[vertices[0]]
            yield Cluster(groups[group] if 0 <= group < len(groups) else (), vertices, None)


@fact(GEOSET)
def bindings(geoset: Entity) -> Binding | None:
    return Skin(geoset).binding()


@fact(GEOSET)
def bound_in(geoset: Entity) -> Counter[int]:
    return Skin(geoset).vertex_counts()


@derived(bound_in)
def bound_vertices(geosets: tuple[Counter[int], ...]) -> Counter[int]:
    """For each node id, how many vertices it moves directly."""
    total = Counter[int]()
    for bound in geosets:
        total.update(bound)
    return total
