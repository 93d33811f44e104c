import pytest

from mdl_ls import MdlError
from mdl_ls.model import Model
from mdl_ls.ops.delete import delete
from mdl_ls.schema import Space
from tests.markup import TORCH, changed, encoded
from tests.snapshots import actions, after_action


def at(text, place):
    return changed(text, place, "$0" + place)


def offers(text):
    return {action.title: action.disabled for action in actions(text, "refactor.delete")}


@pytest.mark.parametrize(
    ("place", "title", "reason"),
    [
        ("Bitmap", "Delete texture 0 (Textures\\BarrensNatural.blp)", "texture 0 is used by material 0"),
        ("Material {", "Delete material 0 (BarrensNatural.blp)", "material 0 is used by geoset 0"),
        ("Duration", "Delete global sequence 0", 'global sequence 0 is used by Bone "Pennant"'),
        ('Bone "Pennant"', 'Delete Bone "Pennant"', 'Bone "Pennant" has 3 vertices bound to it'),
        ("Attachment ", 'Delete Attachment "Origin Ref"', None),
    ],
)
def test_it_says_what_stands_in_the_way(place, title, reason):
    assert offers(at(TORCH, place))[title] == reason


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ('$0\tHelper "a" { // x\n}', True),
        ('\tHelper "a" {$0\r\n}', True),
        ('\tHelper "a" { // x$0\n}', True),
        ('Version { } Hel$0per "a" { }', True),
        ('$0\nHelper "a" {\n}', False),
        ('Helper "a" {\n\tObj$0ectId 0,\n}', False),
        ('Helper "a" {\n}$0\nHelper "b" {\n}', False),
    ],
)
def test_it_is_offered_on_the_line_of_a_heading(line, offered):
    assert list(offers("Version { }\n" + line)) == ['Delete Helper "a"'] * offered


def test_a_left_out_material_id_uses_material_0():
    assert "used by geoset 0" in offers("Materials { $0Material { } } Geoset { }")["Delete material 0"]


@pytest.mark.parametrize("motion", ["Scaling 1 { Linear, 0: { 2, 2, 2 }, }", "Billboarded,"])
def test_a_node_that_moves_its_children_goes_only_with_them(motion):
    text = f'Version {{ }}\n$0Helper "a" {{ {motion} }}\nHelper "b" {{ Parent 0, }}\n'
    assert "its children would lose that motion" in offers(text)['Delete Helper "a"']
    assert after_action(text, "with its 1 descendant") == "Version { }\n"


def test_motion_is_not_lost_through_another_deleted_node():
    model = Model.of(b'Helper "a" { Billboarded, } Helper "b" { Parent 0, } Helper "c" { Parent 1, }')
    with pytest.raises(MdlError, match='Helper "a" has `Billboarded`'):
        delete(model, Space.NODE, {0, 1})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('Helper "a" { Parnet 0, }', "cannot be read"),
        ('Helper "a" { ObjectId 5, }', "no gap"),
        ("Version { }", "no nodes"),
    ],
)
def test_what_is_uncertain_or_absent_is_refused(text, reason):
    with pytest.raises(MdlError, match=reason):
        delete(Model.of(text.encode()), Space.NODE, {0})


def test_children_move_to_the_parent_and_comments_follow():
    text = """
        Model "m" { NumHelpers 3, }
        Helper "Root" { ObjectId 0, }
        // A note.
        // mdl-ls: ignore[bad-parent]
        $0Helper "Arm" { ObjectId 1, Parent 0, }
        Helper "Hand" {
            ObjectId 2,
            Parent 1, // "Arm"
        }
        PivotPoints 3 {
            { 0, 0, 0 },
            { 1, 1, 1 }, // arm
            { 2.0, 2e0, 2 }, // hand
        }
    """
    expected = """
        Model "m" { NumHelpers 2, }
        Helper "Root" { ObjectId 0, }
        // A note.
        Helper "Hand" {
            ObjectId 1,
            Parent 0, // "Root"
        }
        PivotPoints 2 {
            { 0, 0, 0 },
            { 2.0, 2e0, 2 }, // hand
        }
    """
    assert after_action(text, "Delete") == encoded(expected).decode()


def test_a_geoset_takes_its_animation_its_glider_and_the_links_to_them():
    text = """
        Model "m" { NumGeosets 2, NumGeosetAnims 1, }
        $0Geoset { }
        Geoset { }
        GeosetAnim { GeosetId 0, }
        Bone "a" { GeosetId 0, GeosetAnimId 0, }
        Glider { GeosetId 0, }
        Glider { GeosetId 1, }
    """
    expected = """
        Model "m" { NumGeosets 1, }
        Geoset { }
        Bone "a" { GeosetId Multiple, GeosetAnimId None, }
        Glider { GeosetId 0, }
    """
    assert after_action(text, "Delete") == encoded(expected).decode()


def test_the_last_entry_takes_its_list():
    assert after_action("Version { }\nGlobalSequences 1 {\n\t$0Duration 5,\n}\n", "Delete") == "Version { }\n"


def test_a_sequence_leaves_no_empty_track_and_no_event_without_a_time():
    text = """
        Sequences 2 { $0Anim "a" { Interval { 0, 10 }, } Anim "b" { Interval { 10, 20 }, } }
        GeosetAnim { Alpha 1 { Linear, 5: 0, } }
        Helper "h" { Scaling 1 { Linear, 5: { 2, 2, 2 }, } }
        EventObject "x" { EventTrack 1 { 5, } }
        EventObject "y" { EventTrack 4 { 0, 9, 10, 30, } }
        EventObject "z" { EventTrack 1 { GlobalSeqId 0, 5, } }
    """
    assert " ".join(after_action(text, "Delete").split()) == (
        'Sequences 1 { Anim "b" { Interval { 10, 20 }, } } GeosetAnim { static Alpha 1, } Helper "h" { ObjectId 0, } '
        'EventObject "y" { ObjectId 1, EventTrack 2 { 10, 30, } } '
        'EventObject "z" { ObjectId 2, EventTrack 1 { GlobalSeqId 0, 5, } }'
    )


ARMED = """
    Geoset {
        Vertices 4 { { 0, 0, 0 }, { 1, 1, 1 }, { 2, 2, 2 }, { 3.0, 3, 3 }, }
        VertexGroup {
            1, 0,
            0, 1,
        }
        Faces 1 6 { Triangles { { 0, 1, 2, 0, 3, 3 }, } }
        Groups 2 2 { Matrices { 0 }, Matrices { 1 }, }
    }
    $0Bone "Sword" { ObjectId 0, }
    Bone "Arm" { ObjectId 1, }
"""


def test_a_part_is_cut_out_of_a_geoset():
    expected = """
        Geoset {
            Vertices 2 { { 0, 0, 0 }, { 3.0, 3, 3 }, }
            VertexGroup {
                1,
                1,
            }
            Faces 1 3 { Triangles { { 0, 1, 1 }, } }
            Groups 2 2 { Matrices { 0 }, Matrices { 1 }, }
        }
        Bone "Sword" { ObjectId 0, }
        Bone "Arm" { ObjectId 1, }
    """
    assert after_action(ARMED, "only the geometry") == encoded(expected).decode()
    assert "Groups 1 1 { Matrices { 0 }, }" in after_action(ARMED, "with its geometry")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("2, 0, 3, 3 }", "2, 0, 3, 4 }", "vertex that is not there"),
        ("2, 0, 3, 3 }", "2, 0, 3 }", "whole number of triangles"),
        ("Triangles", "Quads", "has `Quads`"),
        ("{ 1, 1, 1 }, ", "", "differ in length"),
    ],
)
def test_a_faulty_geoset_is_not_cut(old, new, reason):
    with pytest.raises(MdlError, match=f"geoset 0 cannot be cut: .*{reason}"):
        after_action(changed(ARMED, old, new), "with its geometry")


def test_skin_weights_overrule_matrix_groups():
    text = """
        Geoset { VertexGroup { 0, } SkinWeights { 2, 1, 0, 0, 255, 0, 0, 0, } Groups 1 1 { Matrices { 1 }, } }
        Bone "a" { ObjectId 0, } $0Bone "b" { ObjectId 1, } Bone "c" { ObjectId 2, }
    """
    assert "{ 0, } SkinWeights { 1, 0, 0, 0, 255, 0, 0, 0, } Groups 1 1 { Matrices { 1 }, }" in after_action(
        text, "Del"
    )
