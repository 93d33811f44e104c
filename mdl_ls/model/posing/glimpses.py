"""A whole skeleton at a few moments of each sequence, for work that cannot wait for the model to be played."""

import numpy as np

from mdl_ls.model.model import Model
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.reel import Reel
from mdl_ls.model.posing.skeleton import Skeleton, rotation_matrices
from mdl_ls.model.tables import Floats, Positions
from mdl_ls.model.views import timeline
from mdl_ls.model.views.schedule import schedule_of

_EVENLY = np.linspace(0, 1, 5)
_TRACKS = ("Translation", "Rotation", "Scaling")
_AT_REST = np.eye(4)
MOMENTS = len(_EVENLY) + 2
"""For each sequence."""


class Glimpses:
    """Gives what `Skeleton.matrices` does, a generation of nodes at a time."""

    def __init__(self, model: Model, skeleton: Skeleton) -> None:
        self._schedule = schedule_of(model[timeline.intervals])
        self.rows: dict[int | None, int] = {None: 0}
        """Where each node is in `matrices`. Row 0 is at rest, and a node that only follows shares its parent's."""
        parents, depths, pivots = [0], [0], [np.zeros(3)]
        tracks = [(id_, name, track) for id_, joint in skeleton.joints.items() for name, track in joint.tracks.items()]
        self._declining: list[int] = []
        for id_, joint in skeleton.joints.items():
            parent = self.rows[joint.parent]
            if declines := bool(joint.ignores and parent):
                self._declining.append(id_)
            self.rows[id_] = len(parents) if joint.tracks or declines else parent
            if joint.tracks or declines:
                parents.append(parent)
                depths.append(0 if declines else depths[parent] + 1)
                pivots.append(joint.pivot)
        self._parents, self._pivots = np.array(parents), np.zeros((len(pivots), 4, 1))
        self._pivots[:, :3, 0] = pivots
        generations: list[list[int]] = [[] for _ in range(max(depths) + 1)]
        for row, depth in enumerate(depths):
            if depth and parents[row]:  # Row 0 adds nothing to its children.
                generations[depth].append(row)
        self._generations = list(map(np.array, filter(None, generations)))
        self._apart = Skeleton(model, self._declining) if self._declining else None
        self._reel = Reel([track for _, _, track in tracks], skeleton.durations) if tracks else None
        names = np.array([name for _, name, _ in tracks])
        self._moving, self._turning, self._scaling = (names == name for name in _TRACKS)
        self._owners = np.array([self.rows[id_] for id_, _, _ in tracks])

    def moments(self, sequences: Positions) -> Moments:
        """A row for each sequence: even steps, and the keys that move and that scale a node most."""
        starts, ends = self._schedule.starts[sequences, None], self._schedule.ends[sequences, None]
        columns = [starts + (ends - starts) * _EVENLY]
        for tracks in (self._moving, self._scaling):
            if self._reel and tracks.any():
                columns.append(self._reel.peaks(tracks, self._schedule)[sequences, None])
        return Moments(np.concatenate(columns, axis=1), starts, ends)

    def matrices(self, moments: Moments) -> Floats:
        """By row, and then as the moments are. Global sequences start with the sequence. See `Reel` for `nan`."""
        matrices = np.empty((len(self._parents), *moments.times.shape, 4, 4))
        matrices[:] = _AT_REST
        if self._reel:
            values = self._reel.sample(moments)
            moving, turning, scaling = self._moving, self._turning, self._scaling
            linear, shift = matrices[..., :3, :3], matrices[..., :3, 3]
            if turning.any():
                linear[self._owners[turning]] = rotation_matrices(values[turning])
            if scaling.any():
                linear[self._owners[scaling]] *= values[scaling, ..., None, :3]
            turned = (matrices.reshape(len(matrices), -1, 4) @ self._pivots).reshape(matrices.shape[:-1])
            shift[:] = self._pivots[:, None, None, :3, 0] - turned[..., :3]
            shift[self._owners[moving]] += values[moving, ..., :3]
        if self._apart:  # A node with `DontInherit` is not its parent's matrix times its own.
            posed = self._apart.matrices(moments, moments.times - moments.starts)
            for id_ in self._declining:
                matrices[self.rows[id_], ..., :3, :] = posed[id_]
        for generation in self._generations:
            matrices[generation] = matrices[self._parents[generation]] @ matrices[generation]
        return matrices[..., :3, :]
