"""The new camera looks at the head where it is in the portrait, and the rest of the model stays."""

import math
import re

import pytest

import mdl_ls
from mdl_ls import MdlError, ops
from mdl_ls.model import Model
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.schema.geometry import BIND_POSE
from mdl_ls.schema.nodes import CAMERA
from tests.corpus import seeds
from tests.edits.combining import faults, real_files, text_of, usable_model
from tests.edits.untidy import untidy
from tests.markup import TORCH
from tests.shown import difference, shown

GEOSET = b"""Geoset {
	Vertices 6 { { 0, -20, 0 }, { 0, 20, 0 }, { 0, 0, 80 }, { 0, -10, %d }, { 0, 10, %d }, { 0, 0, %d }, }
	VertexGroup { 0, 0, 0, 1, 1, 1, }
	Faces 1 6 { Triangles { { 0, 1, 2, 3, 4, 5 }, } }
	Groups 2 2 { Matrices { 0 }, Matrices { 1 }, }
}
"""
UNIT = b"""Version { FormatVersion 1000, }
Model "Unit" { }
Sequences 2 {
	Anim "Walk" { Interval { 0, 100 }, }
	Anim "Stand" { Interval { 200, 300 }, }
}
%b%bGeosetAnim { Alpha 1 { DontInterp, 200: 0, } GeosetId 1, }
Bone "Overhead" { ObjectId 0, }
Bone "Bone_Head" { ObjectId 1, Parent 0, Translation 1 { Linear, 200: { 30, 0, 0 }, } }
PivotPoints 2 { { 0, 0, 0 }, { 0, 0, 80 }, }
""" % (GEOSET % (80, 80, 100), GEOSET % (500, 500, 600))
OLD_CAMERA = b"""Camera "Far" { Position { 900, 0, 0 }, FieldOfView 1, FarClip 2000, Target { Position { 0, 0, 0 }, } }
BindPose {
	Matrices 3 {
		{ 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 },
		{ 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 80 },
		{ 1, 0, 0, 0, 1, 0, 0, 0, 1, 900, 0, 0 },
	}
}
"""


def with_portrait(data):
    return Model.of(text_of(mdl_ls.apply(data, ops.AddPortrait())))


def test_it_frames_the_head_that_shows_as_it_is_posed():
    model = with_portrait(UNIT)
    camera = model.first(CAMERA)
    assert camera.child("Target").vector("Position") == (30, 0, 90)
    x, *level = camera.vector("Position")
    assert level == [0, 90]
    assert 10 < (x - 30) * math.tan(camera.number("FieldOfView") / 2) < 25
    assert [sequence.name for sequence in model[timeline.sequences]] == ["Walk", "Stand", "Portrait"]


def test_without_a_head_bone_it_takes_the_attachment_or_the_whole_model():
    headless = UNIT.replace(b"Bone_Head", b"Top")
    assert with_portrait(headless).first(CAMERA).child("Target").vector("Position") == (15, 0, 50)
    marked = mdl_ls.apply(headless, ops.AddNode("Attachment", "Head - Ref", "Top"))
    assert with_portrait(marked).first(CAMERA).child("Target").vector("Position") == (30, 0, 80)


def test_it_goes_before_another_camera_with_its_bind_matrix():
    model = with_portrait(UNIT + OLD_CAMERA)
    assert [camera.label for camera in model.blocks(CAMERA)] == ["Portrait Camera", "Far"]
    places = Table(model.first(BIND_POSE).child("Matrices")).values[2:, 9:].tolist()
    assert places == [list(camera.vector("Position")) for camera in model.blocks(CAMERA)]


def test_a_portrait_sequence_is_not_added_twice():
    assert len(with_portrait(UNIT.replace(b"Walk", b"Portrait Talk - 1"))[timeline.sequences]) == 2


def test_a_model_too_large_for_a_camera_is_refused():
    with pytest.raises(MdlError, match="could not be stored"):
        mdl_ls.apply(UNIT.replace(b"{ 0, -10, ", b"{ 0, -3e38, "), ops.AddPortrait())


def test_a_model_that_shows_nothing_is_refused():
    with pytest.raises(MdlError, match="nothing for a camera to frame"):
        mdl_ls.apply(UNIT[: UNIT.index(b"Geoset")], ops.AddPortrait())


def assert_only_adds(data):
    result = mdl_ls.apply(data, ops.AddPortrait())
    gone, _, changed = difference(shown(data, 2), shown(result, 2))
    assert not gone
    assert {aspect.what for aspect in changed} <= {"extent", "hidden"}
    assert faults(result) <= faults(data)
    assert mdl_ls.apply(result, ops.AddPortrait()) == result


@pytest.mark.parametrize("seed", seeds(4))
def test_generated_models(seed):
    assert_only_adds(untidy(seed))


@pytest.mark.parametrize("path", real_files(every=12), ids=lambda path: path.name)
def test_real_models(path):
    if not usable_model(data := path.read_bytes()):
        pytest.skip("not a sound model with sequences")
    try:
        assert_only_adds(data)
    except MdlError as refusal:
        assert "no geoset shows" in str(refusal)


def test_a_first_sequence_does_not_inherit_a_box_that_is_too_small():
    data = re.sub(rb"(?s)Sequences 2 \{.*?\n\}\n", b"", TORCH.encode(), count=1)
    data = data.replace(b"{ -30, -30, -5 }", b"{ 900, 900, 900 }", 1).replace(
        b"{ 30, 30, 105 }", b"{ 901, 901, 901 }", 1
    )
    assert "extent-too-small" not in faults(mdl_ls.apply(data, ops.AddPortrait()))
