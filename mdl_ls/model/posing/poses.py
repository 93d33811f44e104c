"""Where a geoset's vertices are at given times."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mdl_ls.model.counts import matrix_lines
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.skeleton import AT_REST, Skeleton
from mdl_ls.model.tables import decoding
from mdl_ls.model.tables.decoding import Floats, Positions, as_indices
from mdl_ls.model.views import timeline


class Patch(NamedTuple):
    """Vertices that the same bones move, so that one product of matrices poses them all."""

    bones: tuple[int, ...]
    vertices: Positions
    points: Floats
    """A column for each vertex: x, y, z, 1. With skin weights, those four times the weight of each bone in turn."""

    def transform(self, matrices: Mapping[int, Floats]) -> Floats:
        """What to multiply `points` by. A bone that is not there stays at rest."""
        own = [matrices.get(bone, AT_REST) for bone in self.bones] or [AT_REST]
        if len(self.points) > 4:
            return np.concatenate(np.broadcast_arrays(*own), axis=-1)
        return own[0] if len(own) == 1 else sum(own[1:], own[0]) / len(own)


def _numbers(geoset: Entity, name: str) -> Floats:
    table = geoset.child(name)
    return decoding.values(table) if table else np.empty(0)


def rest_vertices(geoset: Entity) -> Floats:
    return _numbers(geoset, "Vertices").reshape(-1, 3)


def _alike(rows: Positions) -> list[Positions]:
    """The positions of each set of equal rows."""
    order = np.lexsort(rows.T)
    return np.split(order, np.flatnonzero((rows[order][1:] != rows[order][:-1]).any(axis=1)) + 1)


def _by_weights(points: Floats, skin: Floats) -> Iterator[Patch]:
    rows = np.zeros((points.shape[1], 8), np.int64)
    rows[: len(skin)] = as_indices(skin[: len(rows)])
    bones = np.where(rows[:, 4:] > 0, rows[:, :4], -1)
    order = np.argsort(bones, axis=1)
    bones, weights = np.take_along_axis(bones, order, 1), np.take_along_axis(rows[:, 4:], order, 1) / 255
    for vertices in _alike(bones):
        used = bones[vertices[0]] >= 0
        weighted = weights[vertices][:, used].T[:, None] * points[:, vertices] if used.any() else points[:, vertices]
        yield Patch(tuple(bones[vertices[0], used].tolist()), vertices, weighted.reshape(-1, len(vertices)))


def _by_groups(points: Floats, geoset: Entity) -> Iterator[Patch]:
    block, listed = geoset.child("Groups"), as_indices(_numbers(geoset, "VertexGroup")[: points.shape[1]])
    lines = matrix_lines(block) if block else []
    groups = np.full(points.shape[1], -1)
    groups[: len(listed)] = listed
    for vertices in _alike(groups[:, None]):
        group = groups[vertices[0]]
        bones = tuple(map(int, lines[group].args)) if 0 <= group < len(lines) else ()
        yield Patch(bones, vertices, points[:, vertices])


def patches(geoset: Entity) -> list[Patch]:
    """Every vertex, once. Skin weights count before matrix groups, and a vertex that is bound to nothing stays put."""
    vertices, skin = rest_vertices(geoset), _numbers(geoset, "SkinWeights")
    if not len(vertices):
        return []
    points = np.vstack([vertices.T, np.ones(len(vertices))])
    return list(_by_weights(points, skin) if len(skin) else _by_groups(points, geoset))


@np.errstate(all="ignore")
def posed_vertices(
    model: Model, geoset: Entity, sequence: int | None, times: ArrayLike, clock: ArrayLike | None = None
) -> Floats:
    """An array of times by vertices by 3.

    `times` are on the shared timeline, as in `Interval`. `clock` says how long the global sequences have run at each;
    by default they start with the sequence. Without a sequence, only they play.
    """
    interval = None if sequence is None else model[timeline.intervals][sequence]
    moments = Moments.within(*interval or timeline.NO_INTERVAL, times)
    elapsed = moments.times - moments.starts if clock is None else np.asarray(clock, np.float64)
    parts = patches(geoset)
    matrices = Skeleton(model, [bone for patch in parts for bone in patch.bones]).matrices(moments, elapsed)
    posed = np.empty((len(moments.times), len(rest_vertices(geoset)), 3))
    for patch in parts:
        posed[:, patch.vertices] = np.swapaxes(patch.transform(matrices) @ patch.points, -1, -2)
    return posed
