"""The quick ways to pose a model and to see what shows."""

import numpy as np
import pytest

from mdl_ls.model import Model
from mdl_ls.model.posing.glimpses import Glimpses
from mdl_ls.model.posing.opacity import drawn_in
from mdl_ls.model.posing.skeleton import Skeleton
from tests.corpus import seeds
from tests.markup import CLEAN, changed
from tests.rigs import random_rig


@pytest.mark.parametrize("seed", seeds(40))
def test_glimpses_are_true_poses(seed):
    data = random_rig(seed, bones=8)
    if seed % 2:
        data = data.replace(b"Hermite", b"Linear").replace(b"Bezier", b"DontInterp")
    model = Model.of(data.replace(b"Duration 500", b"Duration %d" % (500, 0, 130)[seed % 3]))
    glimpses = Glimpses(model, range(8))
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
