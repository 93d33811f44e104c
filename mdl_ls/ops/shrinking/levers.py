"""How far things can move in the world, at most, for a small change to one of a node's tracks.

The bounds go by distances alone. So they hold however the nodes are turned: at any time, at any phase of the global
sequences, and wherever a billboarded node finds the camera.
"""

from typing import NamedTuple

import numpy as np

from mdl_ls.model import Entity, Model
from mdl_ls.model.memo import remembered
from mdl_ls.model.posing.skeleton import Joint, Skeleton
from mdl_ls.model.spaces import node_ids
from mdl_ls.model.tables import Floats, Positions
from mdl_ls.model.views.curves import control_points
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import Cluster, Skin
from mdl_ls.model.views.track import Track
from mdl_ls.ops.shrinking.runs import sequence_spans
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.nodes import BONE, HELPER


class Eras:
    """Stretches of the timeline that share no key: a sequence, or several that overlap. Each has bounds of its own."""

    def __init__(self, model: Model) -> None:
        spans = sequence_spans(model)
        starts, ends = spans[spans[:, 0].argsort()].T
        self._later_starts = starts[1:][starts[1:] > np.maximum.accumulate(ends)[:-1]]
        self.count = len(self._later_starts) + 1

    def at(self, times: Floats) -> Positions:
        found: Positions = self._later_starts.searchsorted(times, "right")
        return found

    def of_keys(self, track: Entity, times: Floats) -> Positions:
        """Those of a global sequence are all in the first."""
        if Track(track).clock is not None:
            return np.zeros(len(times), np.intp)
        return self.at(times)

    def spread(self, track: Entity, by_era: Floats) -> Floats:
        """What holds for a global sequence's keys holds in every era."""
        return by_era if Track(track).clock is None else np.full(self.count, by_era[0])

    def largest(self, track: Entity, times: Floats, numbers: Floats) -> Floats:
        found = np.zeros(self.count)
        np.maximum.at(found, self.of_keys(track, times), numbers)
        return self.spread(track, found)


@remembered
def clusters_of(geoset: Entity) -> list[Cluster]:
    count = len(Mesh(geoset).vertices)
    return list(Skin(geoset).clusters(count)) if count else []


@remembered
def moved_vertices(model: Model) -> dict[int, Positions]:
    """For each node, the vertices that it moves, as rows of `all_vertices`."""
    found: dict[int, list[Positions]] = {}
    first = 0
    for geoset in model.blocks(GEOSET):
        for cluster in clusters_of(geoset):
            for bone in cluster.bones:
                found.setdefault(bone, []).append(cluster.vertices + first)
        first += len(Mesh(geoset).vertices)
    return {bone: np.concatenate(parts) for bone, parts in found.items()}


def all_vertices(model: Model) -> Floats:
    return np.concatenate([np.empty((0, 3)), *(Mesh(geoset).vertices for geoset in model.blocks(GEOSET))])


def _largest(eras: Eras, joint: Joint, name: str, norm: float) -> Floats:
    """A curve stays within its control points."""
    if (track := joint.tracks.get(name)) is None:
        return np.zeros(eras.count)
    times, values, arriving, leaving = Track(track).playable_keys
    if Track(track).interpolation == "Hermite":
        arriving, leaving = control_points(values, arriving, leaving)
    return eras.largest(track, times, np.linalg.norm([values, arriving, leaving], norm, axis=2).max(axis=0))


class Lever(NamedTuple):
    """Each by era."""

    inherited: Floats
    """The most that its ancestors scale a node."""
    scale: Floats
    """The most that it scales itself, and at least 1."""
    radius: float
    """From its pivot to the farthest of its own vertices."""
    reach: Floats
    """From its pivot to the farthest vertex or node that it moves, before either scale."""

    def of(self, name: str) -> Floats:
        if name == "Translation":
            return self.inherited
        return self.inherited * self.reach * (self.scale if name == "Rotation" else 1)


def skeleton_of(model: Model) -> Skeleton:
    return Skeleton(model, model[node_ids])


def nodes_that_show(model: Model, joints: dict[int, Joint]) -> set[int]:
    """All but the bones and helpers that move nothing but others of their kind."""
    found = set(moved_vertices(model))
    for id_, joint in reversed(joints.items()):
        if joint.node.kind not in (BONE, HELPER):
            found.add(id_)
        if id_ in found and joint.parent is not None:
            found.add(joint.parent)
    return found


def levers_of(model: Model, joints: dict[int, Joint], eras: Eras) -> dict[int, Lever]:
    points, moved, levers = all_vertices(model), moved_vertices(model), dict[int, Lever]()
    for id_, joint in joints.items():
        parent = None if joint.parent is None else levers[joint.parent]
        inherited = parent.inherited * parent.scale if parent else np.ones(eras.count)
        distances = np.linalg.norm(points[moved.get(id_, [])] - joint.pivot, axis=1)
        radius = distances[np.isfinite(distances)].max(initial=0)
        levers[id_] = Lever(
            inherited, _largest(eras, joint, "Scaling", np.inf).clip(min=1), radius, np.full(eras.count, radius)
        )
    for id_, joint in reversed(joints.items()):
        if joint.parent is not None:
            apart = np.linalg.norm(joint.pivot - joints[joint.parent].pivot) + _largest(eras, joint, "Translation", 2)
            reach = levers[joint.parent].reach
            np.maximum(reach, apart + levers[id_].scale * levers[id_].reach, out=reach)
    return levers
