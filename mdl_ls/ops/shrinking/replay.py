"""Plays an approximated model against its original, as a check on the bounds that it was made by."""

from itertools import product

import numpy as np

from mdl_ls import progress
from mdl_ls.model import Model
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.played_boxes import frames, key_times
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.tables import Floats
from mdl_ls.ops.shrinking.levers import all_vertices, moved_vertices, skeleton_of

_DIRECTIONS = np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]).T
_FEWEST_MOMENTS = 1024
_POSES_FOR_EACH_KEY = 4
"""Every node at the time of every other's keys would take the square of the model's size."""
_POSES_AT_ONCE = 2**17
_GOLDEN = (5**0.5 - 1) / 2


def _moments(model: Model, skeleton: Skeleton) -> tuple[Moments, Floats]:
    """The times of keys and times between them, each with another phase of the global sequences."""
    shared, _, longest = key_times(skeleton)
    moments, _ = frames(model, shared)
    keys = sum(track.row_count for joint in skeleton.joints.values() for track in joint.tracks.values())
    count = max(min(len(moments.times), _POSES_FOR_EACH_KEY * keys // len(skeleton.joints)), _FEWEST_MOMENTS)
    chosen = np.linspace(0, len(moments.times) - 1, count).round().astype(int)
    return Moments(*(column[chosen, 0] for column in moments)), np.arange(count) * _GOLDEN % 1 * longest


def farthest_move(old: Model, new: Model) -> float:
    """Of any pivot, of each bone's outermost vertices, and of any vertex at rest. Both must have the same rows."""
    before, after = all_vertices(old), all_vertices(new)
    finite = np.asarray(np.isfinite(before).all(axis=1))
    farthest = float(np.linalg.norm((after - before)[finite], axis=1).max(initial=0))
    skeletons, moved = (skeleton_of(old), skeleton_of(new)), moved_vertices(old)
    if not skeletons[0].joints:
        return farthest
    probes = {}
    for id_, joint in skeletons[0].joints.items():
        own = moved.get(id_, np.empty(0, np.intp))
        if len(own := own[finite[own]]):
            own = np.unique(own[(before[own] @ _DIRECTIONS).argmax(axis=0)])
        points = [np.vstack([vertices[own], joint.pivot]).T for vertices in (before, after)]
        probes[id_] = [np.vstack([columns, np.ones(len(own) + 1)]) for columns in points]
    moments, clock = _moments(old, skeletons[0])
    size = max(_POSES_AT_ONCE // len(probes), 256)
    for at in progress.steps(range(0, len(clock), size)):
        some = Moments(*(column[at : at + size] for column in moments))
        was, now = (skeleton.matrices(some, clock[at : at + size]) for skeleton in skeletons)
        for id_, (old_points, new_points) in probes.items():
            moves = np.square(now[id_] @ new_points - was[id_] @ old_points).sum(axis=-2)
            farthest = max(farthest, float(np.nan_to_num(moves).max()) ** 0.5)
    return farthest
