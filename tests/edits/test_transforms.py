"""What `scale`, `rotate`, `move` and `mirror` write, for all that playing the vertices does not show."""

import math
import re

import numpy as np
import pytest

import mdl_ls
from mdl_ls import MdlError, ops
from mdl_ls.model import Model
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.schema import geometry, nodes
from tests.posed import posed_vertices

HEAD = 'Version { FormatVersion 1600, }\nModel "M" { }\nSequences { Anim "Stand" { Interval { 0, 100 }, } }\n'
DOUBLE, LIFT, QUARTER = ops.Scale(2), ops.Move((0, 0, 5)), ops.Rotate("z", 90)
PIVOT = "PivotPoints 1 { { 0, 0, 0 }, }\n"


def after(text, *operations):
    return mdl_ls.apply((HEAD + text).encode(), *operations).decode().removeprefix(HEAD)


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("operation", "text"),
    [
        (DOUBLE, 'Sequences { Anim "Walk" { MoveSpeed 270>540, Rarity 3, BoundsRadius 1.5>3, } }'),
        (DOUBLE, "Geoset { Vertices { { 1>2, 0.000, -3>-6 }, // tip\n } Normals { { 0, 0, 1 }, } }"),
        (DOUBLE, 'RibbonEmitter "R" { static HeightAbove 1>2, static HeightBelow /* 2 */ 2>4, Gravity 3>6, }'),
        (DOUBLE, 'ParticleEmitter2 "P" { static Latitude 9, TailLength 1, ParticleScaling { 1>2, 2>4, 1>2 }, }'),
        (DOUBLE, 'ParticleEmitter2 "P" { Speed 1 { // mdx: static=4>8\n Bezier, 7: 1>2, InTan 2>4, OutTan 3>6, } }'),
        (DOUBLE, 'ParticleEmitter "P" { static Gravity 1>2, Particle { static InitVelocity 5>10, } }'),
        (DOUBLE, 'ParticleEmitterPopcorn "P" { static Speed 1, }'),
        (DOUBLE, 'Light "L" { static AttenuationEnd 9>18, static QuadraticFalloff 4>1, static LinearFalloff 4>2, }'),
        (DOUBLE, 'Camera "C" { Position { 1>2, 0, 0 }, FieldOfView 1, FarClip 100>200, NearClip 8>16, }'),
        (DOUBLE, "TextureAnims { TVertexAnim { Translation 1 { Linear, 0: { 1, 1, 0 }, } } }"),
        (DOUBLE, "Geoset { MinimumExtent { 0, 3.4e38, 3.4e38 }, MaximumExtent { 1, 1, 1 }, BoundsRadius -3.4e38, }"),
        (LIFT, "Geoset { Vertices { { nan, 1, 2 }, { 0, 1, 2>7 }, } }"),
        (LIFT, "Geoset { MinimumExtent { 0, 0, 0 }, MaximumExtent { 0, 0, 0 }, Anim { BoundsRadius 2>7, } }"),
        (LIFT, "BindPose { Matrix { 1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 3, 4>9 }, }"),
        (QUARTER, "BindPose { Matrices 1 { { 1>0, 0>1, 0, 0>-1, 1>0, 0, 0, 0, 1, 2>-3, 3>2, 4 }, } }"),
        (QUARTER, "Geoset { MinimumExtent { 1>-5, 2>1, 3 }, MaximumExtent { 4>-2, 5>4, 6 }, }"),
        (QUARTER, 'CollisionShape "C" { Box, Vertices 2 { { 1>-5, 2>1, 3 }, { 4>-2, 5>4, 6 }, } }'),
        (QUARTER, 'CollisionShape "C" { Cylinder, Vertices 2 { { 1>-2, 2>1, 3 }, { 4>-5, 5>4, 6 }, } }'),
        (QUARTER, 'Bone "B" { Scaling 1 { Linear, 0: { 2>3, 3>2, 4 }, } }'),
        (QUARTER, 'ParticleEmitter2 "P" { static Width 4, static Length 4, }'),
        (QUARTER, "Geoset { Normals { { 1>0, 0>1, 0 }, } Tangents { { 0>-1, 1>0, 0, -1 }, } }"),
        (ops.Mirror("x"), "Geoset { Tangents { { 1>-1, 0, 0, -1>1 }, } Faces { Triangles { { 0>2, 1, 2>0 }, } } }"),
        (ops.Mirror("y"), 'Camera "C" { Position { 9, 1>-1, 0 }, Rotation 1 { Linear, 0: 0.5>-0.5, } }'),
        (ops.Mirror("y"), 'Attachment "Hand Left Ref" { Billboarded, }'),
        (ops.Rotate("x", 720), 'Attachment "A" { Translation 1 { Linear, 0: { 1.0, 2.0, 3.0 }, } }'),
    ],
)
def test_numbers(operation, text):
    """`old>new` is a number that changes. Every other byte stays."""
    old, new = (re.sub(r"(-?[\d.]+)>(-?[\d.]+)", side, text) for side in (r"\1", r"\2"))
    assert after(old, operation) == new


@pytest.mark.parametrize(
    ("operation", "text", "written"),
    [
        (DOUBLE, 'Light "L" { }', "static QuadraticFalloff 0.000125,"),
        (DOUBLE, 'Light "L" { QuadraticFalloff 1 {\n Linear, 0: 4, } }', "// mdx: static=0.000125"),
        (LIFT, 'Camera "C" { }', "Position { 0, 0, 5 }, Target { Position { 0, 0, 5 }, }"),
        (LIFT, "Geoset { MaximumExtent { 1, 1, 1 }, }", "MinimumExtent { 0, 0, 5 },"),
        (LIFT, 'Bone "B" { }', "PivotPoints 1 { { 0, 0, 5 }, }"),
    ],
)
def test_a_default_that_no_longer_holds_is_written(operation, text, written):
    assert written in squeezed(after(text, operation))


def test_a_box_grows_to_hold_the_turned_box():
    text = after("Geoset { MinimumExtent { -1, -1, 0 }, MaximumExtent { 1, 1, 2 }, }", ops.Rotate("z", 45))
    assert "{ -1.4142135, -1.4142135, 0 }" in text and "{ 1.4142135, 1.4142135, 2 }" in text


@pytest.mark.parametrize(
    "node",
    [
        'Light "L" { Directional, }',
        'ParticleEmitter2 "P" { LineEmitter, }',
        'EventObject "SPNxGSBL" { }',
        'Attachment "A" { DontInherit { Rotation }, Rotation 1 { Linear, 500: { 1, 0, 0, 0 }, } }',
    ],
)
def test_what_points_somewhere_turns(node):
    model = Model.of((HEAD + after(f"{node}\n{PIVOT}", ops.Rotate("y", 90))).encode())
    id_ = model.blocks()[-2].integer("ObjectId") or 0
    [matrix] = Skeleton(model, [id_]).matrices(Moments.within(0, 100, [50]), np.zeros(1))[id_].reshape(-1, 3, 4)
    assert matrix[:, :3] == pytest.approx(np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]]), abs=1e-6)


GLOW = """Geoset {
\tVertices 1 {
\t\t{ 10, 1, 2 },
\t}
\tVertexGroup {
\t\t0,
\t}
\tGroups 1 1 {
\t\tMatrices { 0 },
\t}
}
Bone "Glow" {
\tObjectId 0,
\tBillboarded,
}
Attachment "Head Ref" {
\tObjectId 1,
\tParent 0,\t// "Glow"
}
PivotPoints 2 {
\t{ 10, 0, 0 },
\t{ 1, 2, 3 },
}
"""


@pytest.mark.parametrize(("operation", "place"), [(QUARTER, (0, 11, 2)), (ops.Mirror("x"), (-10, -1, 2))])
def test_a_billboard_still_faces_the_camera(operation, place):
    """For a camera on the X axis, a billboard is a node that inherits no turn."""
    model = Model.of((HEAD + after(GLOW, operation).replace("Billboarded", "DontInheritRotation")).encode())
    assert posed_vertices(model, model.first(geometry.GEOSET), 0, [0])[0, 0] == pytest.approx(place, abs=1e-5)


def test_helpers_do_not_pile_up_and_go_again():
    once = after(GLOW, QUARTER)
    assert 'Parent 1,\t// "Glow_TurnBack"' in once
    assert after(GLOW, QUARTER, ops.Rotate("x", 20)).count("ObjectId") == once.count("ObjectId") == 4
    assert after(GLOW, *[QUARTER] * 4) == after(GLOW, ops.Mirror("z"), ops.Mirror("z")) == GLOW


def test_a_camera_rolls_with_the_model():
    text = 'Camera "C" {\n\tPosition { -9, 0, 0 },\n}\n'
    camera = Model.of(after(text, ops.Rotate("x", 90)).encode()).first(nodes.CAMERA)
    assert "0: 1.5707964," in camera.child("Rotation").rows[0].text.decode()
    assert after(text, ops.Rotate("x", 90), ops.Rotate("x", -90)) == text


def test_keys_of_a_roll_grow_and_sequences_without_any_get_one():
    text = 'Camera "C" { Position { -9, 0, 0 }, Rotation 2 { Hermite, %s } }'
    text %= "-9: 0, InTan 0, OutTan 0,\n500: 1, InTan 2, OutTan 3,"
    rolled = squeezed(after(text, ops.Rotate("x", math.degrees(0.5))))
    assert (
        "3 { Hermite, -9: 0.5, InTan 0, OutTan 0, 0: 0.5, InTan 0, OutTan 0, 500: 1.5, InTan 2, OutTan 3, }" in rolled
    )


@pytest.mark.parametrize(
    ("operation", "text", "note"),
    [
        (DOUBLE, 'Attachment "A" { Path "Birth.mdl", }', "other files keep their size"),
        (ops.Rotate("x", 90), 'ParticleEmitter2 "P" { static Gravity 9, }', "gravity still pulls straight down"),
    ],
)
def test_it_says_what_cannot_follow(operation, text, note):
    [said] = operation.run(Model.of((HEAD + text).encode())).notes
    assert note in said


@pytest.mark.parametrize(
    ("operation", "text", "reason"),
    [
        (ops.Scale(0), "", "would leave nothing"),
        (ops.Scale(-1), "", "use `mirror`"),
        (ops.Scale(math.nan), "", "takes a number"),
        (ops.Scale(1e300), GLOW, "too large"),
        (ops.Move((1e39, 0, 0)), GLOW, "too large"),
        (ops.Mirror("w"), "", "`x`, `y` or `z`"),
        (ops.Mirror("x"), "Geoset { Faces { Quads { { 0, 1, 2, 3 }, } } }", "only `Triangles`"),
        (QUARTER, GLOW.replace("ObjectId 1", "ObjectId 7"), "needs a helper"),
        (DOUBLE, 'Bone "B" { Translation 1 { Hermite, 0: { 1, 1, 1 }, InTan { 1, 1, 1 }, } }', "without its pair"),
    ],
)
def test_refusals(operation, text, reason):
    with pytest.raises(MdlError, match=reason):
        after(text, operation)


def test_nodes_that_share_an_id_are_scaled_but_not_turned():
    text = 'Bone "a" { ObjectId 0, }\nAttachment "b" { ObjectId 0, }\nPivotPoints 1 { { 1, 0, 0 }, }\n'
    assert "{ 2, 0, 0 }" in after(text, DOUBLE)
    with pytest.raises(MdlError, match="share an id"):
        after(text, QUARTER)
