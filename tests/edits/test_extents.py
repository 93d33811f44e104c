import math

import numpy as np
import pytest

import mdl_ls
from mdl_ls import progress
from mdl_ls.model import Model
from mdl_ls.model.posing import played_boxes, poses
from mdl_ls.model.tables import Table
from mdl_ls.model.views.extents import stored_extent
from mdl_ls.ops.extents import compute_extents
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import MODEL, SEQUENCES
from tests.markup import CLEAN, TORCH, changed, edited
from tests.naive_poses import Pose
from tests.rigs import DURATION, INTERVALS, random_rig
from tests.snapshots import actions, after_action


def computed(text):
    return Model.of(edited(text, compute_extents).encode())


def assert_fits(entity, points):
    """The extent holds every point, and is within 1% of the least that does."""
    points, extent = np.concatenate(points), stored_extent(entity)
    low, high = points.min(axis=0), points.max(axis=0)
    # Keys have six digits, so a quaternion is of length 1 only to about that.
    assert (extent.minimum <= low + 0.002).all()
    assert (extent.maximum >= high - 0.002).all()
    assert np.linalg.norm(points - np.add(extent.minimum, extent.maximum) / 2, axis=1).max() <= extent.radius
    np.testing.assert_array_less([low - extent.minimum, extent.maximum - high], [(high - low) / 100] * 2)
    assert extent.radius == pytest.approx(math.dist(low, high) / 2, rel=0.01)


def samples(start, end):
    """Both ends, about every 33 ms, and wherever a rig may have a key."""
    return sorted({*np.linspace(start, end, math.ceil((end - start) / 33) + 1), *range(start, end, 100)})


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_the_naive_way(seed):
    model = computed(random_rig(seed, bones=4, vertices=4))
    geosets, clocks = model.blocks(GEOSET), samples(0, DURATION)
    posed = {}
    for interval in (*INTERVALS, None):
        poses = [Pose(model, interval, time, clock) for time in samples(*interval or (0, 0)) for clock in clocks]
        posed |= {(geoset, interval): [pose.vertices(geoset) for pose in poses] for geoset in geosets}
    for geoset in geosets:
        posed[geoset, None].append(Table(geoset.child("Vertices")).values)
        assert_fits(geoset, [points for interval in (*INTERVALS, None) for points in posed[geoset, interval]])
    for sequence, interval in zip(model.first(SEQUENCES).children, INTERVALS, strict=True):
        assert_fits(sequence, [points for geoset in geosets for points in posed[geoset, interval]])
    assert_fits(model.first(MODEL), [points for found in posed.values() for points in found])


def test_the_size_of_a_batch_does_not_show(monkeypatch):
    whole = edited(random_rig(3), compute_extents)
    monkeypatch.setattr(played_boxes, "_FRAMES_AT_ONCE", 25)
    monkeypatch.setattr(poses, "_NUMBERS_AT_ONCE", 1)
    assert edited(random_rig(3), compute_extents) == whole


def lifted(keys, base=CLEAN):
    return changed(base, "GeosetAnimId None,", f"GeosetAnimId None, Translation {{ Linear, {keys} }}")


def test_each_sequence_has_its_own_box_and_no_key_is_missed():
    model = computed(lifted("100: { 0, 0, 0 }, 101: { 0, 0, 500 }, 102: { 0, 0, 0 }, 5000: { 0, 0, 900 },"))
    for entities in (model.first(SEQUENCES).children, model.first(GEOSET).all("Anim")):
        assert [stored_extent(entity).maximum[2] for entity in entities] == [560, 60]
    assert stored_extent(model.first(MODEL)).maximum[2] == 560


def test_a_global_sequence_longer_than_any_sequence_is_played_to_its_end():
    base = changed(CLEAN, "Textures 1", "GlobalSequences { Duration 2000000000, } Textures 1")
    model = computed(lifted("GlobalSeqId 0, 0: { 0, 0, 0 }, 2000000000: { 0, 0, 40 },", base))
    assert [stored_extent(sequence).maximum[2] for sequence in model.first(SEQUENCES).children] == [100, 100]


def test_a_classic_geoset_gets_the_blocks_that_it_lacks():
    start, end = CLEAN.index("\tMinimumExtent", CLEAN.index("Groups")), CLEAN.index("\tMaterialID")
    bare = CLEAN[:start] + CLEAN[end:]
    assert edited(bare, compute_extents) == edited(CLEAN, compute_extents)
    assert not computed(changed(bare, "800", "1000")).first(GEOSET).all("Anim")


def test_only_emitters():
    flame = TORCH[TORCH.index('ParticleEmitter2 "') :].replace("ObjectId 3", "ObjectId 0").replace("Parent 0,", "")
    text = 'Model "a" { } PivotPoints { { 0, 0, 100 }, }' + flame
    low, high, _ = stored_extent(computed(text).first(MODEL))
    # It rises 40 * 1.2 * 0.6 in a cone of 12 degrees, from an area 4 wide, and a particle reaches 10 from its centre.
    assert (*low, *high) == pytest.approx((-18, -18, 90, 18, 18, 138.8), abs=0.1)
    falling = stored_extent(computed(changed(text, "Gravity 0", "Gravity 100")).first(MODEL))
    assert falling.minimum[2] == pytest.approx(72)


@pytest.mark.filterwarnings("error")
def test_numbers_that_are_not_finite_are_left_out_and_huge_ones_refused():
    model = computed(lifted("100: { nan, 0, 0 },", changed(CLEAN, "\t\t{ 20, 0, 0 }", "\t\t{ inf, 0, 0 }")))
    assert stored_extent(model.first(MODEL)).maximum == (20, 0, 60)
    with pytest.raises(mdl_ls.MdlError, match="too far"):
        computed(lifted("100: { 1e300, 0, 0 },"))


def test_reports_progress():
    fractions = []
    token = progress.listener.set(fractions.append)
    computed(TORCH)
    progress.listener.reset(token)
    assert fractions == sorted(fractions)
    assert 0 < fractions[-1] < 1


def test_the_action_keeps_line_ends_and_comments():
    text = changed(TORCH, "BoundsRadius 70,", "BoundsRadius 70, // mine").replace("\n", "\r\n")
    after = after_action(text.encode(), "Compute all extents")
    assert (after != text, after.count("\r\n"), "// mine" in after) == (True, text.count("\n"), True)
    assert not mdl_ls.check(after.encode())


def test_the_action_waits_for_a_model_that_can_be_read():
    [action] = actions(changed(TORCH, "Rotation 2", "Rotaton 2"), "source.computeExtents.mdl")
    assert "cannot be read" in action.disabled


def test_a_second_run_changes_nothing():
    assert not compute_extents(computed(random_rig(1)))
