"""A change of size, direction and place, and what it makes of each sort of number."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mdl_ls.errors import MdlError
from mdl_ls.model.posing.skeleton import times_vector
from mdl_ls.model.tables import Floats, spelling
from mdl_ls.schema import Role

NO_TURN = np.array([0.0, 0.0, 0.0, 1.0])
NOWHERE = 3e38
"""Tools write the largest floats for bounds around nothing."""
_POWERS = {Role.LENGTH: 1, Role.PER_LENGTH: -1, Role.PER_AREA: -2}


def turn_about(axis: int, degrees: float) -> Floats:
    """Counter-clockwise, seen from the tip of the axis. Exact for right angles."""
    angle = math.radians(degrees % 360)
    cosine, sine = math.cos(angle), math.sin(angle)
    if degrees % 90 == 0:
        cosine, sine = round(cosine), round(sine)
    matrix, first, second = np.eye(3), (axis + 1) % 3, (axis + 2) % 3
    matrix[[first, first, second, second], [first, second, first, second]] = cosine, -sine, sine, cosine
    return matrix


def reflection(axis: int) -> Floats:
    matrix = np.eye(3)
    matrix[axis, axis] = -1
    return matrix


def quaternion_of(turn: Floats) -> Floats:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turn
    # Each row is a multiple of the quaternion, and the longest is the most exact.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    best = rows[rows.diagonal().argmax()]
    best[np.abs(best) < 1e-6] = 0
    unit: Floats = best / math.copysign(np.linalg.norm(best), best[3])
    return unit


def storable(old: Floats, new: Floats) -> Floats:
    """A row with `nan`, `inf` or `NOWHERE` stays if it has no result. Raises `MdlError` if another has none."""
    fits = np.isfinite(spelling.as_stored(new))
    if fits.all():
        return new
    was_finite = (np.abs(old) < NOWHERE).all(axis=-1, keepdims=True)
    if (was_finite & ~fits).any():
        raise MdlError("a number would get too large for a model to store")
    return np.where(was_finite, new, old)


@dataclass(frozen=True, eq=False)
class Transform:
    """Takes a point to `factor * axes @ point + offset`."""

    axes: Floats = field(default_factory=lambda: np.eye(3))
    """A turn or a reflection."""
    factor: float = 1
    offset: tuple[float, float, float] = (0, 0, 0)

    @cached_property
    def turns(self) -> bool:
        """Also true of a mirror."""
        return not np.array_equal(self.axes, np.eye(3))

    @cached_property
    def handedness(self) -> int:
        """-1 for a mirror."""
        return 1 if np.linalg.det(self.axes) > 0 else -1

    @cached_property
    def keeps_boxes(self) -> bool:
        """Whether each axis lands on an axis."""
        return bool(np.count_nonzero(self.axes) == 3)

    def changes(self, role: Role | None) -> bool:
        if role in (None, Role.UNMOVED):
            return False
        if role in _POWERS:
            return self.factor != 1
        if role in (Role.DIRECTION, Role.TANGENT, Role.TURN, Role.AXIS_FACTORS, Role.ROLL):
            return self.turns
        return self.turns or self.factor != 1 or (role is not Role.OFFSET and any(self.offset))

    def of(self, role: Role, values: Floats) -> Floats:
        """The last axis of `values` holds one value. Tangents of keys change as their values do."""
        with np.errstate(all="ignore"):
            return storable(values, self._of(role, values))

    def _of(self, role: Role, values: Floats) -> Floats:
        match role:
            case Role.POINT | Role.SHAPE_POINT:
                return self._of(Role.OFFSET, values) + self.offset
            case Role.OFFSET:
                return times_vector(self.axes * self.factor, values)
            case Role.DIRECTION:
                return times_vector(self.axes, values)
            case Role.TANGENT:
                return np.concatenate(
                    [times_vector(self.axes, values[..., :3]), values[..., 3:] * self.handedness], axis=-1
                )
            case Role.TURN:  # In a mirror, a turn about the mirrored axis runs the other way.
                return np.concatenate(
                    [times_vector(self.axes * self.handedness, values[..., :3]), values[..., 3:]], axis=-1
                )
            case Role.AXIS_FACTORS:
                return times_vector(self.axes**2, values)
            case Role.ROLL:
                return values * self.handedness
            case Role.FRAME:
                axes = times_vector(self.axes, values[..., :9].reshape(*values.shape[:-1], 3, 3))
                if self.handedness < 0:  # The frame must stay right-handed.
                    axes = np.einsum("ij,...jk->...ik", self.axes, axes)
                place = self._of(Role.POINT, values[..., 9:])
                return np.concatenate([axes.reshape(*values.shape[:-1], 9), place], axis=-1)
            case Role.CORNER:
                return self._boxes(values[..., :3], values[..., 3:])
            case _:
                return values * np.float64(self.factor) ** _POWERS[role]

    def _boxes(self, first: Floats, second: Floats) -> Floats:
        """The two corners of the box around each moved box, end to end."""
        if not self.keeps_boxes:
            first, second = np.minimum(first, second), np.maximum(first, second)
        along, against = self.axes.clip(min=0) * self.factor, self.axes.clip(max=0) * self.factor
        pairs = (first, second), (second, first)
        return np.concatenate(
            [times_vector(along, own) + times_vector(against, other) + self.offset for own, other in pairs], -1
        )
