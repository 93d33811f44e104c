import numpy as np
import pytest

from mdl_ls.model import Model
from mdl_ls.schema.geometry import GEOSET
from tests.naive_poses import Pose
from tests.posed import posed_vertices
from tests.rigs import INTERVALS, random_rig

QUARTER_TURN = "{ 0, 0, 0.70710678, 0.70710678 }"


def tip(bone, times, parent="", sequence=0):
    """Where the vertex at 3, 0, 0 goes, on a bone at 2, 0, 0 whose parent is at 1, 0, 0."""
    model = Model.of(
        f"""Sequences {{ Anim "a" {{ Interval {{ 100, 200 }}, }} }} GlobalSequences {{ Duration 40, Duration 0, }}
        Geoset {{ Vertices {{ {{ 3, 0, 0 }}, }} VertexGroup {{ 0, }} Groups {{ Matrices {{ 0 }}, }} }}
        Bone "b" {{ Parent 1, {bone} }} Helper "p" {{ {parent} }}
        PivotPoints {{ {{ 2, 0, 0 }}, {{ 1, 0, 0 }}, }}""".encode()
    )
    return posed_vertices(model, model.first(GEOSET), sequence, times)[:, 0].round(4).tolist()


def heights(keys, times, **more):
    return [z for _, _, z in tip(f"Translation {{ {keys} }}", times, **more)]


def test_the_four_interpolations():
    plain = "100: { 0, 0, 0 }, 200: { 0, 0, 8 },"
    assert heights(f"DontInterp, {plain}", [100, 150, 200]) == [0, 0, 8]
    assert heights(f"Linear, {plain}", [100, 125, 200]) == [0, 2, 8]
    tangents = "InTan { 0, 0, 0 }, OutTan { 0, 0, 16 },"
    curved = f"100: {{ 0, 0, 0 }}, {tangents} 200: {{ 0, 0, 8 }}, {tangents}"
    assert heights(f"Hermite, {curved}", [150]) == [6]
    assert heights(f"Bezier, {curved}", [150]) == [7]


def test_only_the_keys_of_the_sequence_count_and_they_wrap_round():
    assert heights("Linear, 0: { 0, 0, 9 }, 300: { 0, 0, 9 },", [150]) == [0]
    assert heights("Linear, 0: { 0, 0, 9 }, 170: { 0, 0, 5 },", [100, 200]) == [5, 5]
    assert heights("Linear, 125: { 0, 0, 0 }, 175: { 0, 0, 8 },", [100, 125, 175, 200]) == [4, 0, 8, 4]


def test_global_sequences_loop_with_or_without_a_sequence():
    keys = "Linear, GlobalSeqId 0, 0: { 0, 0, 0 }, 40: { 0, 0, 4 },"
    assert heights(keys, [100, 110, 140, 150]) == heights(keys, [0, 10, 40, 50], sequence=None) == [0, 1, 4, 1]
    assert heights("Linear, GlobalSeqId 1, 333: { 0, 0, 7 },", [100, 150]) == [7, 7]
    assert heights("Linear, GlobalSeqId 2, 0: { 0, 0, 7 },", [100]) == [0]


@pytest.mark.parametrize(
    ("flags", "place"),
    [
        ("", [1, 4, 5]),
        ("DontInherit { Rotation },", [3, 2, 5]),
        ("DontInheritScaling,", [1, 3, 5]),
        ("DontInherit { Translation },", [2, 2, 0]),
        ("DontInherit { Translation, Rotation, Scaling },", [3, 0, 0]),
    ],
)
def test_what_a_child_inherits(flags, place):
    parent = f"""Translation {{ Linear, 100: {{ 0, 0, 5 }}, }} Rotation {{ Linear, 100: {QUARTER_TURN}, }}
        Scaling {{ Linear, 100: {{ 2, 2, 2 }}, }}"""
    assert tip(flags, [100], parent) == [place]


def test_a_loop_of_parents_and_keys_that_are_not_finite():
    assert tip("Translation { Linear, 100: { nan, 0, 0 }, 150: { 0, 0, 1 }, }", [100], "Parent 0,") == [[3, 0, 1]]


@pytest.mark.parametrize("seed", range(25))
def test_agrees_with_the_naive_way(seed):
    model = Model.of(random_rig(seed))
    for sequence, (start, end) in enumerate(INTERVALS):
        times = [start, start + 37, start + 200, end - 41, end]
        for geoset in model.blocks(GEOSET):
            naive = [Pose(model, (start, end), time, time - start).vertices(geoset) for time in times]
            np.testing.assert_allclose(posed_vertices(model, geoset, sequence, times), naive, atol=0.01)
