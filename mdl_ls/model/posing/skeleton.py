"""Where the nodes are at given times. Billboarding is left out, since it depends on the camera."""

from collections.abc import Iterable
from enum import Flag, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.posing.playback import Moments, sample, sample_global
from mdl_ls.model.spaces import node_positions
from mdl_ls.model.tables import Floats, Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.geometry import PIVOT_POINTS
from mdl_ls.schema.nodes import TRANSFORMS
from mdl_ls.syntax import Statement

AT_REST = np.eye(3, 4)
"""A node's matrix has three rows, and takes a point at rest, as x, y, z, 1, to where it is now."""


class Driver(Flag):
    """What moves a node, through its own tracks or its ancestors'."""

    __hash__ = object.__hash__

    NOTHING = 0
    SEQUENCE = auto()
    GLOBAL_SEQUENCE = auto()


class Joint(NamedTuple):
    node: Entity
    parent: int | None
    pivot: Floats
    tracks: dict[str, Entity]
    ignores: frozenset[str]
    driver: Driver


class _Pose(NamedTuple):
    matrix: Floats
    rotation: Floats
    """With `scale`, the parts that a child may decline. They are kept apart because a scale of 0 cannot be undone."""
    scale: Floats


_REST = _Pose(AT_REST, np.eye(3), np.ones(3))
_NO_PARTS = frozenset[str]()
_DECLINING = frozenset(["DontInherit", *(f"DontInherit{field.name}" for field in TRANSFORMS)])
_joined = cache(Driver.__or__)  # Which is written in Python, and slow.


def ignored_by(node: Entity) -> frozenset[str]:
    if _DECLINING.isdisjoint(node.items):
        return _NO_PARTS
    lines = [item for item in node.all("DontInherit") if isinstance(item, Statement)]
    flags = [field.name for field in TRANSFORMS if f"DontInherit{field.name}" in node.items]
    return frozenset([*flags, *(word.decode() for line in lines for word in line.args)])


def rotation_matrices(quaternions: Floats) -> Floats:
    x, y, z, w = (quaternions[..., part] for part in range(4))
    twice = 2 / np.maximum(x * x + y * y + z * z + w * w, 1e-30)
    xs, ys, zs = x * twice, y * twice, z * twice
    xx, yy, zz, xy, xz, yz, wx, wy, wz = x * xs, y * ys, z * zs, x * ys, x * zs, y * zs, w * xs, w * ys, w * zs
    cells = [1 - yy - zz, xy - wz, xz + wy, xy + wz, 1 - xx - zz, yz - wx, xz - wy, yz + wx, 1 - xx - yy]
    return np.array(cells).reshape(9, -1).T.reshape(*x.shape, 3, 3)


def times_vector(matrices: Floats, vectors: Floats) -> Floats:
    product: Floats = np.einsum("...ij,...j->...i", matrices, vectors)  # `@` would start a thread on each core.
    return product


class Skeleton:
    """Some nodes and their ancestors, by id. A parent that is missing, or that closes a loop, counts as none."""

    def __init__(self, model: Model, ids: Iterable[int]) -> None:
        self.durations = model[timeline.durations]
        self.joints: dict[int, Joint] = {}
        """Every parent comes before its children."""
        nodes, positions, table = model.blocks(*NODE_KINDS), model[node_positions], model.first(PIVOT_POINTS)
        pivots = Table(table).values if table else np.empty((0, 3))
        pivots = np.where(np.isfinite(pivots), pivots, 0)
        for first in ids:
            chain: dict[int, Entity] = {}
            id_: int | None = first
            while id_ is not None and id_ in positions and id_ not in self.joints and id_ not in chain:
                chain[id_] = nodes[positions[id_]]
                id_ = chain[id_].integer("Parent")
            for id_, node in reversed(chain.items()):
                self.joints[id_] = self._joint(node, pivots[id_] if 0 <= id_ < len(pivots) else np.zeros(3))
        self._keeps_parts = any(joint.ignores for joint in self.joints.values())

    def _joint(self, node: Entity, pivot: Floats) -> Joint:
        parent = node.integer("Parent")
        parent = parent if parent in self.joints else None
        driver, tracks = Driver.NOTHING if parent is None else self.joints[parent].driver, {}
        for field in TRANSFORMS:
            if field.name in node.items and (track := node.child(field.name)) and track.row_count:
                clock = Track(track).clock
                if clock is None:
                    tracks[field.name] = track
                    driver = _joined(driver, Driver.SEQUENCE)
                elif 0 <= clock < len(self.durations):
                    tracks[field.name] = track
                    driver = _joined(driver, Driver.GLOBAL_SEQUENCE) if self.durations[clock] > 0 else driver
        return Joint(node, parent, pivot, tracks, ignored_by(node), driver)

    def matrices(self, moments: Moments, clock: Floats) -> dict[int, Floats]:
        """Each node's matrix at these moments, when the global sequences have been running for `clock` milliseconds.

        The two broadcast together, and a node that does not depend on one of them is not repeated along it.
        """
        poses: dict[int, _Pose] = {}
        for id_, joint in self.joints.items():
            values = {}
            for name, track in joint.tracks.items():
                index = Track(track).clock
                values[name] = (
                    sample(track, moments) if index is None else sample_global(track, self.durations[index], clock)
                )
            parent = _REST if joint.parent is None else poses[joint.parent]
            poses[id_] = self._moved(joint, parent, values) if values or joint.ignores else parent
        return {id_: pose.matrix for id_, pose in poses.items()}

    def _moved(self, joint: Joint, parent: _Pose, values: dict[str, Floats]) -> _Pose:
        linear, rotation, scale = parent.matrix[..., :3], parent.rotation, parent.scale
        place = joint.pivot
        if "Translation" not in joint.ignores:
            place = times_vector(linear, place) + parent.matrix[..., 3]
        if joint.ignores - {"Translation"}:
            rotation = _REST.rotation if "Rotation" in joint.ignores else rotation
            scale = _REST.scale if "Scaling" in joint.ignores else scale
            linear = rotation * scale[..., None, :]
        if "Translation" in values:
            place = place + times_vector(linear, values["Translation"])
        if "Rotation" in values:
            turn = rotation_matrices(values["Rotation"])
            linear, rotation = linear @ turn, rotation @ turn if self._keeps_parts else rotation
        if "Scaling" in values:
            linear, scale = linear * values["Scaling"][..., None, :], scale * values["Scaling"]
        shift = place - times_vector(linear, joint.pivot)
        matrix = np.empty((*shift.shape, 4))
        matrix[..., :3], matrix[..., 3] = linear, shift
        return _Pose(matrix, rotation, scale)
