"""A geoset as patches of vertices that the same bones move, ready for posing."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mdl_ls.model.entities import Entity
from mdl_ls.model.posing.skeleton import AT_REST
from mdl_ls.model.tables import Floats, Marks, Positions
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import Skin

_NUMBERS_AT_ONCE = 2**16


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


def extremes(transform: Floats, points: Floats) -> tuple[Floats, Floats]:
    """The corners around the points, for each moment, over all clocks."""
    rows = transform.reshape(-1, len(points)).T
    low, high = np.full(rows.shape[1], np.inf), np.full(rows.shape[1], -np.inf)
    step = max(_NUMBERS_AT_ONCE // rows.shape[1], 1)
    for start in range(0, points.shape[1], step):
        posed = points[:, start : start + step].T @ rows
        np.minimum(low, posed.min(axis=0), out=low)
        np.maximum(high, posed.max(axis=0), out=high)
    shape = (len(transform) if transform.ndim == 4 else 1, -1, 3)
    return low.reshape(shape).min(axis=1), high.reshape(shape).max(axis=1)


def patches(geoset: Entity, only: Marks | None = None) -> list[Patch]:
    """Every vertex, or every marked one, once. One that is bound to nothing stays put."""
    vertices = Mesh(geoset).vertices
    if not len(vertices):
        return []
    points, found = np.vstack([vertices.T, np.ones(len(vertices))]), []
    for bones, own, weights in Skin(geoset).clusters(len(vertices)):
        weighted = points[:, own] if weights is None else weights.T[:, None] * points[:, own]
        kept = slice(None) if only is None else only[own]
        if len(own[kept]):
            found.append(Patch(bones, own[kept], weighted.reshape(-1, len(own))[:, kept]))
    return found
