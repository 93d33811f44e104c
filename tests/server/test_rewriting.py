import pytest

from tests.markup import TORCH, changed
from tests.snapshots import actions, after_action

SEQUENCES = 'Sequences { Anim "a" { Interval { 0, 10 }, } Anim "b" { Interval { 20, 30 }, } }\n'


def after(text, title):
    return after_action(SEQUENCES + text, title).removeprefix(SEQUENCES)


def titles(text):
    return [action.title for action in actions(text, "refactor.rewrite")]


def test_a_static_value_becomes_a_track_and_comes_back():
    static = "GeosetAnim {\n  static Color { .5, 1e-1, 1 }, // tint\n}"
    keys = "    0: { .5, 1e-1, 1 },\n    20: { .5, 1e-1, 1 },\n"
    track = f"GeosetAnim {{\n  Color 2 {{\n    Linear,\n{keys}  }} // tint\n}}"
    assert after(changed(static, "static", "$0static"), "Animate Color") == track
    assert after(changed(track, "Color", "$0Color"), "Replace 2 keys") == static


def test_comments_outlive_their_track():
    text = "GeosetAnim {\n\t$0Alpha 1 {\n\t\tLinear,\n\t\t0: 0.5, // half\n\t}\n}"
    assert after(text, "static Alpha 0.5") == "GeosetAnim {\n\t// half\n\tstatic Alpha 0.5,\n}"


def test_only_what_the_format_allows_is_offered():
    layer = SEQUENCES + "Materials { Material { Layer {\n%s } } }"
    assert titles(layer % "$0static TextureID 1 <= 2,") == []
    assert titles(layer % "$0TextureID 1 { Linear, 0: 1, }") == [
        "Change the interpolation to DontInterp",
        "Replace 1 key with static TextureID 1",
    ]
    assert "DontInterp" in after_action(layer % "$0static TextureID 1 <= 0,", "Animate")
    assert not any("static" in title for title in titles('Helper "a" { $0Scaling 1 { Linear, 0: { 1, 1, 1 }, } }'))
    assert "has none" in actions("GeosetAnim { $0static Alpha 1, }", "refactor.rewrite")[0].disabled


def test_tangents_come_and_go_and_comments_stay():
    linear = "GeosetAnim {\n\tAlpha 3 {\n\t\tLinear,\n\t\t0: 0, // in\n\t\t10: .6,\n\t\t20: 1,\n\t}\n}"
    pair = "\n\t\t\tInTan %s,\n\t\t\tOutTan %s,"
    hermite = changed(
        linear,
        *("Linear", "Hermite", "// in", "// in" + pair % (0, 0.6)),
        *("10: .6,", "10: .6," + pair % (0.6, 0), "20: 1,", "20: 1," + pair % (0, 0)),
    )
    assert after(changed(linear, "Linear", "$0Linear"), "to Hermite") == hermite
    assert after(changed(hermite, "Hermite", "$0Hermite"), "to Linear") == linear


def test_faces_go_one_to_a_row_and_back():
    faces = "Geoset {\r\n  %sFaces %d 18 {\r\n    Triangles {\r\n      { %s },\r\n    }\r\n  }\r\n}"
    one, many = ", ".join(["0, 1, 2"] * 6), " },\r\n      { ".join(["0, 1, 2"] * 6)
    assert after_action(faces % ("$0", 1, one), "one triangle to a row") == faces % ("", 6, many)
    assert after_action(faces % ("$0", 6, many), "as one list") == faces % ("", 1, one)


def test_hiding_a_geoset_without_an_animation_adds_one():
    block = "GeosetAnim {\n\tAlpha 2 {\n\t\tDontInterp,\n\t\t0: 1,\n\t\t3000: 0,\n\t}\n\tGeosetId 0,\n}\n"
    assert after_action(changed(TORCH, "Geoset {", "$0Geoset {"), 'Hide in "Death"') == changed(
        TORCH, "NumGeosetAnims 1", "NumGeosetAnims 2", 'Bone "Post"', block + 'Bone "Post"'
    )


def test_showing_only_in_one_sequence_keeps_its_fade():
    assert after_action(changed(TORCH, "GeosetAnim {", "$0GeosetAnim {"), 'Show only in "Death"') == changed(
        TORCH, "Alpha 3", "Alpha 4", "\t\t0: 1,\n\t\t3000: 1,", "\t\t0: 0,\n\t\t2000: 0,\n\t\t3000: 1,"
    )


def test_what_is_hidden_can_be_shown():
    text = changed(TORCH, 'ParticleEmitter2 "', '$0ParticleEmitter2 "')
    assert [title for title in titles(text) if " in " in title] == [
        'Hide in "Stand"',
        'Show in "Death"',
        'Show only in "Death"',
    ]
    assert after_action(text, 'Show in "Death"') == changed(TORCH, "3000: 0,", "3000: 1,")


def test_a_bone_that_another_geoset_needs_is_not_skipped_with_a_hidden_one():
    text = changed(TORCH, "GeosetAnimId None", "GeosetAnimId 0", "GeosetAnim {", "$0GeosetAnim {")
    result = after_action(text, 'Hide in "Stand"')
    assert "GeosetId 0,\n\tGeosetAnimId None" in result
    assert "GeosetId 1,\n\tGeosetAnimId 0" in result


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [("{ 3000, 4000 }", "{ 2000, 4000 }", "shares time"), ("Linear,", "Linear, GlobalSeqId 0,", "global sequence")],
)
def test_hiding_is_disabled_where_it_would_reach_other_sequences(old, new, reason):
    offered = actions(changed(TORCH, old, new, "GeosetAnim {", "$0GeosetAnim {"), "refactor.rewrite")
    assert offered
    assert all(reason in action.disabled for action in offered)


def test_a_value_stored_under_a_track_is_what_a_sequence_without_keys_shows():
    text = "%sGeosetAnim {\n\t%sAlpha 1 {\t// mdx: static=0.25\n\t\tDontInterp,\n\t\t0: 1,\n\t}\n}"
    assert "0: 0,\n\t\t20: 0.25," in after(text % ("$0", ""), 'Hide in "a"')
    assert after(text % ("", "$0"), "static Alpha") == "GeosetAnim {\n\tstatic Alpha 1,\n}"
    assert "static Alpha 0.25," in after_action(changed(SEQUENCES, "Anim", "$0Anim") + text % ("", ""), "Delete")


def test_hiding_levels_a_curve_between_zeros():
    text = "$0GeosetAnim { Alpha { Hermite, 0: 0, InTan 0, OutTan 3, 9: 0, InTan 0, OutTan 0, 20: 0, } }"
    assert "OutTan 3" not in after(text, 'Show only in "b"')
