"""Playing a transformed model equals playing the old one and then transforming it."""

import numpy as np
import pytest

import mdl_ls
from mdl_ls import ops
from mdl_ls.model import Model, spaces
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.views import timeline
from mdl_ls.model.views.hierarchy import obstacle_to_renumbering
from mdl_ls.schema import NODE_KINDS, emitters, geometry, nodes
from tests.corpus import THOROUGH, corpus_files, needs_corpus, seeds
from tests.edits.combining import faults, real_files, sound_model, text_of, usable_model
from tests.edits.untidy import untidy
from tests.peer import needs_peer, read_by_peer
from tests.posed import posed_vertices
from tests.rigs import random_rig
from tests.shown import difference, shown

_COS, _SIN = np.cos(np.radians(37)), np.sin(np.radians(37))
EXACT = [
    (ops.Rotate("z", 90), [[0, -1, 0], [1, 0, 0], [0, 0, 1]], ops.Rotate("z", -90)),
    (ops.Rotate("x", -90), [[1, 0, 0], [0, 0, 1], [0, -1, 0]], ops.Rotate("x", 90)),
    (ops.Rotate("y", 180), np.diag([-1, 1, -1]), ops.Rotate("y", 180)),
    (ops.Mirror("x"), np.diag([-1, 1, 1]), ops.Mirror("x")),
    (ops.Mirror("y"), np.diag([1, -1, 1]), ops.Mirror("y")),
    (ops.Mirror("z"), np.diag([1, 1, -1]), ops.Mirror("z")),
]
CASES = [
    (ops.Scale(1.5), np.eye(3) * 1.5, 0),
    (ops.Move((10, -20, 30.5)), np.eye(3), (10, -20, 30.5)),
    (ops.Rotate("y", 37), [[_COS, 0, _SIN], [0, 1, 0], [-_SIN, 0, _COS]], 0),
    (ops.Rotate("z", 37), [[_COS, -_SIN, 0], [_SIN, _COS, 0], [0, 0, 1]], 0),
    *((operation, matrix, 0) for operation, matrix, _ in EXACT),
]
_POINTING = {
    nodes.ATTACHMENT: [0, 2],
    emitters.PARTICLE_EMITTER: [2],
    emitters.PARTICLE_EMITTER2: [2],
    emitters.RIBBON_EMITTER: [1],
}
_CLOCK = np.linspace(0, 1700, 5)


def played(data):
    """The places of all vertices and nodes, and the directions in which nodes point."""
    model, places, directions = Model.of(text_of(data)), [], []
    blocks = zip(model[spaces.node_ids], model.blocks(*NODE_KINDS), strict=True)
    own = [(id_, node) for id_, node in blocks if "_Turn" not in node.label]
    skeleton = Skeleton(model, model[spaces.node_ids])
    for index, (start, end) in list(enumerate(model[timeline.intervals][:4])) or [(None, timeline.NO_INTERVAL)]:
        times = np.linspace(start, end, len(_CLOCK))
        places += [posed_vertices(model, geoset, index, times, _CLOCK) for geoset in model.blocks(geometry.GEOSET)]
        matrices = skeleton.matrices(Moments.within(start, end, times), _CLOCK)
        for id_, node in own:
            matrix = np.broadcast_to(matrices[id_], (len(_CLOCK), 3, 4))
            places.append(matrix @ [*skeleton.joints[id_].pivot, 1])
            directions += [matrix[..., axis] for axis in _POINTING.get(node.kind, ())]
    return [
        np.concatenate([np.empty((0, 3)), *(part.reshape(-1, 3) for part in parts)]) for parts in (places, directions)
    ]


def assert_close(found, wanted):
    usable = np.isfinite(wanted).all(axis=1)
    error = np.abs(found - wanted)[usable]
    assert error.max(initial=0) <= 1e-4 * np.abs(wanted[usable]).max(initial=1)


def assert_commutes(data, cases):
    (places, directions), known = played(data), faults(data)
    for operation, matrix, offset in cases:
        result, matrix = mdl_ls.apply(data, operation), np.array(matrix)
        new_places, new_directions = played(result)
        assert_close(new_places, places @ matrix.T + offset)
        assert_close(new_directions, directions @ matrix.T / np.linalg.norm(matrix[0]))
        assert faults(result) <= known, operation


@pytest.mark.parametrize("seed", seeds(6))
def test_generated_models(seed):
    assert_commutes(untidy(seed), CASES)


@pytest.mark.parametrize("seed", seeds(8))
def test_uneven_scales_curves_and_what_is_not_inherited(seed):
    data = random_rig(seed)
    places, _ = played(data)
    for operation, matrix, offset in CASES:
        outcome = operation.run(Model.of(data))
        if outcome.notes:
            assert b"DontInherit { Rotation }" in data and "37" in outcome.summary
        else:
            assert_close(played(outcome.model.tree.to_bytes())[0], places @ np.transpose(matrix) + offset)


@pytest.mark.parametrize("seed", seeds(3))
def test_one_turn_after_another(seed):
    data, total = untidy(seed), np.eye(3)
    places, directions = played(data)
    for case in np.random.default_rng(seed).integers(2, len(CASES), 5):
        operation, matrix, _ = CASES[case]
        data, total = mdl_ls.apply(data, operation), matrix @ total
    new_places, new_directions = played(data)
    assert_close(new_places, places @ total.T)
    # An attachment cannot be mirrored, and keeps its X and Z.
    assert_close(new_directions, directions @ total.T)


@pytest.mark.parametrize("seed", seeds(6))
def test_doing_it_back_restores_the_model(seed):
    data = untidy(seed)
    operation, _, back = EXACT[seed % len(EXACT)]
    assert not difference(shown(data), shown(mdl_ls.apply(data, operation, back)))


@pytest.mark.parametrize("path", real_files(every=12), ids=lambda path: path.name)
def test_real_models(path):
    data = path.read_bytes()
    if not (model := sound_model(data)) or obstacle_to_renumbering(model):
        pytest.skip("it cannot be read, or its nodes' ids are at fault")
    assert_commutes(data, CASES)


@needs_corpus
@needs_peer
def test_the_peer_reads_the_results(tmp_path):
    paths = [path for path in corpus_files("mdx") if THOROUGH or path.stat().st_size < 50_000]
    sources = {path: path.read_bytes() for path in paths[:: 1 if THOROUGH else 4]}
    steps = ops.Scale(2), ops.Rotate("y", 37), ops.Mirror("x"), ops.Move((1, 2, 3))
    readable = [path for path in read_by_peer(sources, tmp_path) if usable_model(sources[path])]
    results = {path: mdl_ls.apply(sources[path], *steps) for path in readable}
    assert results and read_by_peer(results, tmp_path) == results.keys()
