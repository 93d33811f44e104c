"""The quick ways to pose a model and to see what shows."""

from itertools import product

import numpy as np
import pytest

from mdl_ls.model import Model
from mdl_ls.model.posing.glimpses import Glimpses
from mdl_ls.model.posing.opacity import drawn_in
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.posing.tethers import stay_within
from mdl_ls.model.views import timeline
from tests.corpus import seeds
from tests.markup import CLEAN, changed
from tests.rigs import random_rig


@pytest.mark.parametrize("seed", seeds(40))
def test_glimpses_are_true_poses(seed):
    data = random_rig(seed, bones=8)
    if seed % 2:
        data = data.replace(b"Hermite", b"Linear").replace(b"Bezier", b"DontInterp")
    model = Model.of(data.replace(b"Duration 500", b"Duration %d" % (500, 0, 130)[seed % 3]))
    glimpses = Glimpses(model, Skeleton(model, range(8)))
    moments = glimpses.moments(np.arange(2))
    quick, true = (
        glimpses.matrices(moments),
        Skeleton(model, range(8)).matrices(moments, moments.times - moments.starts),
    )
    for id_, matrix in true.items():
        own = quick[glimpses.rows[id_]]
        sure = np.isfinite(own)
        assert sure.all() or not seed % 2
        assert np.allclose(own[sure], np.broadcast_to(matrix, own.shape)[sure], atol=0.02)


@pytest.mark.parametrize("seed", seeds(60))
def test_a_box_is_never_said_to_stay_in_a_room_that_a_pose_takes_it_out_of(seed):
    model, box = Model.of(random_rig(seed, bones=3, ignoring=0)), ((-3.0, 1.0, 0.0), (5.0, 2.0, 9.0))
    skeleton, corners = (
        Skeleton(model, [seed % 3]),
        np.array([(*corner, 1) for corner in product(*zip(*box, strict=True))]),
    )
    meshes, reached = [(frozenset({seed % 3}), box)], []
    for start, end in model[timeline.intervals]:
        moments = Moments.within(start, end, np.linspace(start, end, 200))
        reached.append(
            (skeleton.matrices(moments, moments.times - start)[seed % 3] @ corners.T).swapaxes(-1, -2).reshape(-1, 3)
        )
    for side, axis in product(range(2), range(3)):
        room = [[-1e9] * 3, [1e9] * 3]
        assert stay_within(room, meshes, skeleton.joints)
        room[side][axis] = (min, max)[side](np.concatenate(reached)[:, axis].tolist())
        assert not stay_within(room, meshes, skeleton.joints)


def alpha(keys):
    return f"Alpha {{ {keys} }}"


@pytest.mark.parametrize(
    ("on_geoset", "on_layer", "drawn"),
    [
        ("", "", [True, True]),
        ("static Alpha 0,", "", [False, False]),
        (alpha("DontInterp, 100: 0,"), "", [False, True]),
        ("static Alpha 0, " + alpha("DontInterp, 100: 1,"), "", [True, False]),
        (alpha("DontInterp, 100: 0, 555: 1, 556: 0, 2000: 0,"), "", [True, False]),
        ("", alpha("Linear, 2000: 0, 3000: 0,"), [True, False]),
        ("", "static Alpha 0, } Layer {", [True, True]),
        (alpha("DontInterp, 100: 0, 600: 1,"), alpha("DontInterp, 100: 1, 600: 0,"), [False, True]),
        (alpha("Linear, 100: 0, 1100: 1,"), alpha("Linear, 100: 1, 1100: 0,"), [True, True]),
        (alpha("Linear, GlobalSeqId 0, 0: 0, 9000: 1,"), "", [True, True]),
    ],
)
def test_in_which_sequences_a_geoset_is_drawn(on_geoset, on_layer, drawn):
    text = changed(CLEAN, "FilterMode None,", on_layer) + f"GeosetAnim {{ {on_geoset} GeosetId 0, }}"
    assert drawn_in(Model.of(text.encode()), 0).tolist() == drawn
