import pytest

from mdl_ls import MdlError
from mdl_ls.edits.renumber import closing_up, renumber
from mdl_ls.schema import Space
from tests.markup import edited


def after(text, space, mapping, **options):
    return edited(text, lambda model: renumber(model, space, mapping, **options))


def test_static_keyed_and_slotted_textures():
    text = "Materials { Material { Layer { TextureID 2 { DontInterp, 1: %d, 2: 0, } static TextureID %d <= 2, } } }"
    assert after(text % (1, 2), Space.TEXTURE, {1: 2, 2: 1}) == text % (2, 1)


def test_references_to_what_goes_are_unset():
    text = 'Bone "a" { GeosetId %s, } Bone "b" { GeosetId %d, }'
    assert after(text % (0, 2), Space.GEOSET, closing_up(3, {0})) == text % ("Multiple", 1)


NODES = """
    Geoset {{ SkinWeights {{ {b}, {a}, 7, 7, 200, 55, 0, 0, }} Groups 1 2 {{ Matrices {{ {a}, {b} }}, }} }}
    Bone "a" {{ ObjectId {a}, }} Bone "b" {{ ObjectId {b}, Parent {a}, }}
    PivotPoints 2 {{ {pivots} }}
    BindPose {{ Matrices 3 {{ {poses} }} }}
"""


def nodes(a, b, order):
    pivots = " ".join(f"{{ {n}.0, 0, 0 }}," for n in order)
    return NODES.format(a=a, b=b, pivots=pivots, poses=" ".join("{ " + f"{n}, " * 11 + "0 }," for n in [*order, 9]))


def test_nodes_take_their_pivots_poses_matrices_and_skins_along():
    assert after(nodes(0, 1, [5, 6]), Space.NODE, {0: 1, 1: 0}) == edited(nodes(1, 0, [6, 5]), lambda _: [])


def test_making_room_for_a_node_copies_a_pivot():
    text = 'Bone "a" {\n}\nPivotPoints 1 {\n\t{ 1, 2, 3 },\n}'
    expected = 'Bone "a" {\n\tObjectId 1,\n}\nPivotPoints 2 {\n\t{ 1, 2, 3 },\n\t{ 1, 2, 3 },\n}'
    assert after(text, Space.NODE, {0: 1}, rows=[0, 0]) == expected


def test_groups_that_list_each_bone_keep_doing_so():
    text = "Geoset { SkinWeights { %d, 0, 0, 0, 255, 0, 0, 0, } Groups %s }"
    before, expected = "2 2 { Matrices { 0 }, Matrices { 1 }, }", "1 1 { Matrices { 0 }, }"
    assert after(text % (1, before), Space.NODE, closing_up(2, {0})) == text % (0, expected)


def test_what_would_go_wrong_is_refused():
    with pytest.raises(MdlError, match="cannot be read"):
        after('Bone "a" { Parnet 1, }', Space.NODE, {1: 0})
    with pytest.raises(MdlError, match="above 255"):
        after("Geoset { SkinWeights { 255, 0, 0, 0, 255, 0, 0, 0, } }", Space.NODE, {255: 256})


@pytest.mark.parametrize(("gone", "expected"), [(0, (1, 2)), (2, (2, 2))])
def test_the_texture_that_mdx_stores_under_a_track(gone, expected):
    text = "Materials { Material { Layer { TextureID 1 { // mdx: static=%d\n DontInterp, 0: %d, } } } }"
    assert after(text % (2, 3), Space.TEXTURE, closing_up(4, {gone})) == text % expected
