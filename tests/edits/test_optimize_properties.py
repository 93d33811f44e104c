"""Playing shows that `optimize` keeps its bounds, on real models and on random ones."""

import zlib
from random import Random

import numpy as np
import pytest

import mdl_ls
from mdl_ls import ops
from mdl_ls.api.editing import edit
from mdl_ls.api.formats import format_of
from mdl_ls.model import Model
from mdl_ls.model.views import timeline
from mdl_ls.schema.geometry import GEOSET
from tests.corpus import THOROUGH, corpus_files, needs_corpus, seeds
from tests.edits.combining import faults, real_files, sound_model, text_of
from tests.edits.deviation import BOUNDS, deviation
from tests.edits.untidy import untidy
from tests.naive_poses import Pose
from tests.peer import needs_peer, read_by_peer
from tests.rigs import INTERVALS, baked_rig, random_rig
from tests.shown import difference, shown

_FLOAT_NOISE = 1e-3


def optimized(data, tolerance):
    """With all that holds for any model."""
    new, _, notes, *_ = edit(data, format_of(None, data), [ops.Optimize(tolerance)])
    assert tolerance < 0.1 or "too fine" not in str(notes), "its own playing found a bound broken"
    found = deviation(text_of(data), text_of(new), tolerance)
    assert found.place <= (tolerance or _FLOAT_NOISE)
    for name, bound in BOUNDS.items():
        assert getattr(found, name) <= (bound if tolerance else 0) + 1e-4, name
    assert mdl_ls.apply(new, ops.Optimize(tolerance)) == new
    assert faults(new) <= faults(data)
    assert len(zlib.compress(new)) <= len(zlib.compress(data))
    return new


@pytest.mark.parametrize("tolerance", [0, 0.1])
@pytest.mark.parametrize("path", real_files(every=14), ids=lambda path: path.name)
def test_real_models(path, tolerance):
    data = path.read_bytes()
    if not sound_model(data):
        pytest.skip("part of it cannot be read")
    optimized(data, tolerance)


@needs_corpus
@needs_peer
def test_the_peer_reads_what_it_read_before(tmp_path):
    paths = [path for path in corpus_files("mdx") if THOROUGH or path.stat().st_size < 30_000]
    models = {path.name: path.read_bytes() for path in paths}
    results = {name: mdl_ls.apply(models[name], ops.Optimize(0.1)) for name in read_by_peer(models, tmp_path)}
    assert results and read_by_peer(results, tmp_path) == results.keys()


@pytest.mark.parametrize("seed", seeds(10))
def test_without_a_tolerance_an_untidy_model_shows_the_same(seed):
    data = untidy(seed)
    assert not difference(shown(data), shown(optimized(data, 0)))


@pytest.mark.parametrize("seed", seeds(16))
def test_the_bound_holds_on_any_skeleton(seed):
    tolerance = Random(seed).choice([0.01, 0.1, 2])
    data = random_rig(seed) if seed % 2 else baked_rig(seed)
    optimized(data, tolerance)
    new = optimized(binary := mdl_ls.mdl_to_mdx(data), tolerance)
    models, random = [Model.of(text_of(binary)), Model.of(text_of(new))], Random(seed)
    for interval in models[0][timeline.intervals] * 2:
        time, clock = random.uniform(*interval), random.uniform(0, 2000)
        was, now = (Pose(model, interval, time, clock).vertices(model.blocks(GEOSET)[0]) for model in models)
        assert np.linalg.norm(now - was, axis=1).max() <= tolerance


@pytest.mark.parametrize("seed", seeds(3))
def test_the_bound_holds_where_quaternions_are_not_scaled_to_length_1(seed, monkeypatch):
    def turning(quaternion):
        x, y, z, w = quaternion
        cross, matrix = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), np.eye(4)
        matrix[:3, :3] += 2 * w * cross + 2 * cross @ cross
        return matrix

    monkeypatch.setattr("tests.naive_poses.turning", turning)
    data = mdl_ls.mdl_to_mdx(baked_rig(seed))
    new = mdl_ls.apply(data, ops.Optimize(0.1))
    assert len(new) < len(data)
    models = [Model.of(text_of(data)), Model.of(text_of(new))]
    for time in np.linspace(*INTERVALS[0], 40):
        was, now = (Pose(model, INTERVALS[0], time, time).vertices(model.blocks(GEOSET)[0]) for model in models)
        assert np.linalg.norm(now - was, axis=1).max() <= 0.1
