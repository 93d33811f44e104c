"""Shares a tolerance out among the tracks and vertices, and rewrites them within their shares.

The errors of a node's ancestors add up. So each chain of nodes has the tolerance to spend once: from the root down,
each track takes a share of what is left, and the vertices get the rest.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdl_ls import progress
from mdl_ls.edits import Edit, rows
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Floats, Marks, Table, spelling
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.track import Track
from mdl_ls.ops.shrinking import levers
from mdl_ls.ops.shrinking.drift import Drifting, can_be_played
from mdl_ls.ops.shrinking.fitting import Fit, fit
from mdl_ls.ops.shrinking.rounding import barely_rounded, bearing, in_any_part, is_rounded, rounded, straight, turn
from mdl_ls.ops.shrinking.runs import Runs, curves
from mdl_ls.ops.shrinking.spare_geometry import first_equal
from mdl_ls.schema import TRACK, geometry
from mdl_ls.schema.types import COLOR

_USUAL_TOLERANCE = 0.1
"""The next six bounds hold from here up, and shrink with a smaller tolerance."""
NODE_TURN = 0.014
IDLE_NODE_TURN = 0.1
NORMAL_TURN = 0.02
TANGENT_TURN = 0.05
UV_SHIFT = 1 / 4096
COLOUR_SHIFT = 1 / 512

_SAFE = 0.96
"""The rest covers what lies between the compared times, and errors of scale that multiply other errors."""
_KEYS_SHARE = (0.4, 0.85)
_BOLDNESS = 0.65
"""Where the drift is measured, a track takes this power of its share, since little of that is lost to its children."""
_DISTANCES = {"Translation": straight, "Rotation": turn, "Scaling": in_any_part}


class _Open(NamedTuple):
    """A track with keys that no earlier run has rounded."""

    runs: Runs
    keys: Marks
    size: Floats
    """How many numbers they hold, by era."""


class Approximation:
    def __init__(self, model: Model, tolerance: float) -> None:
        self._model, self._eras = model, levers.Eras(model)
        self._looseness = min(tolerance / _USUAL_TOLERANCE, 1)
        self._budget = tolerance * _SAFE / _heaviest_skin(model)
        self._skeleton = levers.skeleton_of(model)
        self._joints = self._skeleton.joints
        self._levers = levers.levers_of(model, self._joints, self._eras)
        self._open = {track: found for track in curves(model) if (found := self._opened(track))}
        in_keys = sum(found.keys.sum() * Track(track).width for track, found in self._open.items())
        self._for_keys = self._budget * np.clip(in_keys / (in_keys + levers.all_vertices(model).size + 1), *_KEYS_SHARE)
        self._shown = levers.nodes_that_show(model, self._joints)
        self._fits: dict[Entity, Fit] = {}
        self._vertex_limits = self._limits_of_vertices(self._fit_nodes())
        for track, (runs, keys, _) in self._open.items():
            if track.field.type is COLOR or track.field.name == "Alpha":
                limits = np.full(len(keys), COLOUR_SHIFT * self._looseness * _SAFE)
                self._fits[track] = fit(track, runs, limits, keys, in_any_part)

    def _opened(self, track: Entity) -> _Open | None:
        runs, view = Runs.of(self._model, track), Track(track)
        numbers = view.flat.reshape(view.length, -1)[:, 1:]
        era, played = self._eras.of_keys(track, runs.times), runs.keys_of()
        keys = played & np.isin(era, era[played & ~is_rounded(numbers)])
        size = np.bincount(era, keys * float(numbers.shape[1]), self._eras.count).astype(np.float64)
        return _Open(runs, keys, self._eras.spread(track, size)) if keys.any() else None

    def _claims(self) -> dict[int, Floats]:
        """For each node, the size of all tracks below it. A track's share goes by its size against theirs."""
        below = {id_: np.zeros(self._eras.count) for id_ in self._joints}
        for id_, joint in reversed(self._joints.items()):
            if joint.parent is not None:
                below[joint.parent] += below[id_] + sum(self._own_claims(id_).values())
        return below

    def _own_claims(self, id_: int) -> dict[Entity, Floats]:
        tracks = self._joints[id_].tracks.values()
        return {track: self._open[track].size for track in tracks if track in self._open}

    def _shortest_lever(self, id_: int) -> float:
        """With none shorter, the turns along a chain add up to no more than their bound."""
        bound = NODE_TURN if id_ in self._shown else IDLE_NODE_TURN
        return float(self._for_keys / (bound * self._looseness * _SAFE))

    def _fit_nodes(self) -> dict[int, Floats]:
        """Gives how far the keys move each node's own vertices, by era."""
        children: dict[int | None, list[int]] = {}
        for id_, joint in self._joints.items():
            children.setdefault(joint.parent, []).append(id_)
        drifting, below = Drifting(self._model, self._skeleton, self._eras), self._claims()
        # Depth first, so that only the drifts along one chain are held.
        waiting = [(id_, np.zeros(self._eras.count), drifting.at_root) for id_ in children.get(None, ())]
        moves: dict[int, Floats] = {}
        for _ in progress.steps(range(len(self._joints))):
            id_, spent, drift = waiting.pop()
            joint, lever = self._joints[id_], self._levers[id_]
            drift = drifting.inherited(drift, joint) if drift and can_be_played(joint) else None
            if drift:
                measured = drifting.shift(drift, lever.scale * lever.reach)
                spent = np.fmin(spent, np.maximum(measured, drifting.turn(drift) * self._shortest_lever(id_)))
            moves[id_] = spent = self._fit_node(id_, spent, below[id_], _BOLDNESS if drift else 1)
            if drift:
                new_keys = {track: self._fits[track].kept for track in joint.tracks.values() if track in self._fits}
                drift = drifting.moved(drift, joint, new_keys)
                moves[id_] = np.fmin(spent, drifting.shift(drift, np.full(len(spent), lever.radius)))
            waiting += [(child, spent, drift) for child in children.get(id_, ())]
        return moves

    def _fit_node(self, id_: int, spent: Floats, below: Floats, boldness: float) -> Floats:
        """Adds to what has been spent: the most that anything moves at or below this node, by era."""
        claims = self._own_claims(id_)
        for track in list(claims):
            name, claim = track.field.name, claims.pop(track)
            lever = self._levers[id_].of(name).clip(min=0 if name == "Translation" else self._shortest_lever(id_))
            part = (claim / np.maximum(claim + sum(claims.values()) + below, 1)) ** boldness
            spent = spent + lever * self._fit(track, np.nan_to_num((self._for_keys - spent) * part / lever).clip(min=0))
        return spent

    def _fit(self, track: Entity, limits: Floats) -> Floats:
        """Takes its limit and gives its error, both by era."""
        runs, keys, _ = self._open[track]
        if Track(track).clock is not None:
            limits = limits.min(keepdims=True)
        by_key = limits[self._eras.of_keys(track, runs.times)]
        found = self._fits[track] = fit(track, runs, by_key, keys, _DISTANCES[track.field.name])
        return self._eras.largest(track, runs.times, np.where(keys, found.errors, 0))

    def _limits_of_vertices(self, spent: dict[int, Floats]) -> Floats:
        points = levers.all_vertices(self._model)
        limits = np.full(len(points), self._budget)
        for bone, vertices in levers.moved_vertices(self._model).items():
            if lever := self._levers.get(bone):
                left = np.nan_to_num((self._budget - spent[bone]) / (lever.inherited * lever.scale)).min()
                limits[vertices] = np.minimum(limits[vertices], left)
        # Vertices at one place must be rounded alike, or a seam would open.
        place = first_equal(spelling.as_stored(points))
        np.minimum.at(limits, place, limits.copy())
        shared: Floats = limits[place]
        return shared

    def dropped_keys(self) -> Iterator[Edit]:
        for track, found in self._fits.items():
            if found.gone.any():
                yield from rows.delete_rows(self._model, Table(track), found.gone)

    def rounded_numbers(self, thinned: Model) -> Iterator[Edit]:
        """Edits to the model after `dropped_keys`."""
        pairs = zip(self._model.entities.get(TRACK, ()), thinned.entities.get(TRACK, ()), strict=True)
        for old, track in progress.steps([pair for pair in pairs if pair[0] in self._fits]):
            (_, *parts), gone, _ = self._fits[old]
            numbers = np.hstack(parts if Track(track).is_curved else parts[:1])[~gone]
            places = Table(track).first_indices()[:, None] + 1 + np.arange(numbers.shape[1])
            yield from rows.write_numbers(Table(track), places, numbers)
        first = 0
        for geoset in thinned.blocks(geometry.GEOSET):
            count = len(Mesh(geoset).vertices)
            for table in Mesh(geoset).per_vertex:
                if table.entity.field.type.integer or is_rounded(table.values).all():
                    continue
                if table.entity.kind is not geometry.VERTICES:
                    yield from rows.write(table, self._shading(table))
                elif table.entity is geoset.child("Vertices"):
                    limits = self._vertex_limits[first : first + count]
                    yield from rows.write(table, rounded(table.values, limits, straight))
            first += count

    def _shading(self, table: Table) -> Floats:
        """UVs, normals or tangents."""
        if table.entity.kind is geometry.TVERTICES:
            return rounded(table.values, UV_SHIFT * self._looseness, in_any_part)
        directions, signs = table.values[:, :3], table.values[:, 3:]
        limit = NORMAL_TURN if table.entity.kind is geometry.NORMALS else TANGENT_TURN
        return np.hstack([rounded(directions, limit * self._looseness, bearing), barely_rounded(signs)])


def _heaviest_skin(model: Model) -> float:
    """Weights that add up to more than the whole make every error that much larger."""
    clusters = [cluster for geoset in model.blocks(geometry.GEOSET) for cluster in levers.clusters_of(geoset)]
    return max([1.0, *(cluster.weights.sum(axis=1).max() for cluster in clusters if cluster.weights is not None)])
