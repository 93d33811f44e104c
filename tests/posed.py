"""Plays a geoset, vertex by vertex."""

import numpy as np

from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.poses import patches
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.views import timeline
from mdl_ls.model.views.mesh import Mesh


@np.errstate(all="ignore")
def posed_vertices(model, geoset, sequence, times, clock=None):
    """An array of times by vertices by 3.

    `times` are on the shared timeline, as in `Interval`. `clock` says how long the global sequences have run at each;
    by default they start with the sequence. Without a sequence, only they play.
    """
    interval = None if sequence is None else model[timeline.intervals][sequence]
    moments = Moments.within(*interval or timeline.NO_INTERVAL, times)
    elapsed = moments.times - moments.starts if clock is None else np.asarray(clock, np.float64)
    parts = patches(geoset)
    matrices = Skeleton(model, [bone for patch in parts for bone in patch.bones]).matrices(moments, elapsed)
    posed = np.empty((len(moments.times), len(Mesh(geoset).vertices), 3))
    for patch in parts:
        posed[:, patch.vertices] = np.swapaxes(patch.transform(matrices) @ patch.points, -1, -2)
    return posed
