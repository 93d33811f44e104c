"""How far a node has really drifted in the world, through the changes to its own tracks and its ancestors'.

Errors seldom point the same way, so this is far less than their sum, and leaves more of the tolerance for its children.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mdl_ls.model import Entity, Model
from mdl_ls.model.posing.playback import Moments, sample
from mdl_ls.model.posing.played_boxes import frames, key_times
from mdl_ls.model.posing.skeleton import Joint, Skeleton, rotation_matrices
from mdl_ls.model.tables import Floats, Keys
from mdl_ls.model.views.track import Track
from mdl_ls.ops.shrinking.levers import Eras

_POSES_FOR_EACH_KEY = 100
_POSES_FOR_FREE = 2**21
"""Beyond these two, time would grow faster than the model."""
_MOST_MOMENTS = 2**17
_JUST_BEFORE = 0.01


class Drift(NamedTuple):
    """A node's frame at every moment, three times over: the old, the new, and the new as a player shows it that does
    not scale quaternions to length 1."""

    axes: Floats
    place: Floats
    """Where `pivot` is."""
    pivot: Floats
    spread: Floats
    """For both new frames, how far they move a point at distance 1 from the pivot, beyond the pivot's own move."""


def can_be_played(joint: Joint) -> bool:
    """Whether some moments can stand for all. Not with a camera, a second clock or a curve in play."""
    if any(name.startswith(("Billboarded", "CameraAnchored")) for name in joint.node.items):
        return False
    return not any(Track(track).is_curved or Track(track).clock is not None for track in joint.tracks.values())


def _jumps(track: Track) -> Floats:
    times = track.playable_keys.times
    return times[1:][np.diff(times) == 0] if track.interpolation == "Linear" else times


def _squares(numbers: Floats) -> Floats:
    total: Floats = np.einsum("...i,...i->...", numbers, numbers)
    return total


def _cells(matrices: Floats) -> Floats:
    return matrices.reshape(*matrices.shape[:-2], 9)


def _longest_stretch(matrices: Floats) -> Floats:
    """A close upper bound on the largest singular value, from the mean and the variance of their squares."""
    mean = _squares(_cells(matrices)) / 3
    variance = _squares(_cells(matrices @ matrices.swapaxes(-1, -2).copy())) / 3 - mean**2
    stretch: Floats = np.sqrt(mean + np.sqrt(2 * variance.clip(min=0)))
    return stretch


class Drifting:
    """Plays every sequence at each key, halfway between, and at least 30 times a second."""

    def __init__(self, model: Model, skeleton: Skeleton, eras: Eras) -> None:
        tracks = [track for joint in skeleton.joints.values() for track in joint.tracks.values()]
        jumps = [_jumps(Track(track)) - _JUST_BEFORE for track in tracks]
        keyed, _, _ = key_times(skeleton)
        moments, _ = frames(model, np.unique(np.concatenate([keyed, (keyed[1:] + keyed[:-1]) // 2, *jumps])))
        self._moments = Moments(*(column[:, 0] for column in moments))
        self._eras, self._era_of = eras, eras.at(self._moments.times)
        self.at_root: Drift | None = None
        """None where only the sum of the errors will do."""
        joints, count = skeleton.joints.values(), len(self._era_of)
        poses = count * sum(bool(joint.tracks) for joint in joints)
        allowed = _POSES_FOR_FREE + _POSES_FOR_EACH_KEY * sum(track.row_count for track in tracks)
        # A node that does not inherit its parent's scale shows errors that are shrunk away above it.
        if count <= _MOST_MOMENTS and poses <= allowed and not any(joint.ignores for joint in joints):
            self.at_root = Drift(np.tile(np.eye(3), (3, 1, 1, 1)), np.zeros((3, 1, 3)), np.zeros(3), np.zeros((2, 1)))

    def by_era(self, numbers: Floats) -> Floats:
        """The largest of numbers that go by the two new frames and the moments."""
        found = np.zeros(self._eras.count)
        np.maximum.at(found, self._era_of, np.broadcast_to(numbers.max(axis=0), len(self._era_of)))
        return found

    def shift(self, drift: Drift, radius: Floats) -> Floats:
        """The most that a point moves within this distance of the pivot. Both are by era."""
        moves = np.sqrt(_squares(drift.place[1:] - drift.place[0]))
        return self.by_era(moves + drift.spread * radius[self._era_of])

    def turn(self, drift: Drift) -> Floats:
        """By era, in radians."""
        return self.by_era(np.nan_to_num(drift.spread / np.sqrt(_squares(_cells(drift.axes[0])) / 3)))

    def inherited(self, parent: Drift, joint: Joint) -> Drift:
        """At the node's pivot, with its own tracks as they were."""
        offset = joint.pivot - parent.pivot
        if track := joint.tracks.get("Translation"):
            offset = offset + sample(track, self._moments)
        return parent._replace(
            place=parent.place + np.einsum("...ij,...j->...i", parent.axes, offset), pivot=joint.pivot
        )

    def moved(self, drift: Drift, joint: Joint, new_keys: Mapping[Entity, Keys]) -> Drift:
        """From `inherited`, with the node's own changes."""
        axes, place = drift.axes, drift.place
        for name, track in joint.tracks.items():
            old = sample(track, self._moments)
            new = sample(track, self._moments, new_keys[track]) if track in new_keys else old
            if name == "Translation":
                place = place + np.einsum("...ij,...j->...i", axes, np.stack([0 * old, new - old, new - old]))
            elif name == "Rotation":
                turned, stretch = rotation_matrices(new), (_squares(new) / _squares(old))[:, None, None]
                axes = axes @ np.stack([rotation_matrices(old), turned, np.eye(3) + stretch * (turned - np.eye(3))])
            else:
                axes = axes * np.stack([old, new, new])[..., None, :]
        spread = drift.spread if axes is drift.axes else _longest_stretch(axes[1:] - axes[0])
        return Drift(axes, place, joint.pivot, spread)
