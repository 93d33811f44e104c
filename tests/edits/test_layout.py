import pytest

from mdl_ls.edits import splice
from mdl_ls.model.tables import Table
from mdl_ls.schema import geometry, nodes
from tests.markup import edited


def on_bone(text, make):
    return edited(text, lambda model: [make(model, model.first(nodes.BONE))])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Bone "a" {\r\n  ObjectId 0, // x\r\n}', 'Bone "a" {\r\n  ObjectId 0, // x\r\n  Parent 3,\r\n}'),
        ('Bone "a" {\n\tParent  1 , // x\n}', 'Bone "a" {\n\tParent  3 , // x\n}'),
        ('Bone "a" {\n\tBillboarded,\n}', 'Bone "a" {\n\tParent 3,\n\tBillboarded,\n}'),
    ],
)
def test_a_field_is_written_as_its_neighbours_are(text, expected):
    assert on_bone(text, lambda model, bone: splice.set_field(model, bone, "Parent", b"3")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Bone "a" {\n\tParent 1, // x\n\tObjectId 0,\n}', 'Bone "a" {\n\tObjectId 0,\n}'),
        ('Bone "a" { // x\n\tParent 1, ObjectId 0,\n}', 'Bone "a" { // x\n ObjectId 0,\n}'),
    ],
)
def test_deleting_takes_the_line_and_never_comments_out_the_next(text, expected):
    assert on_bone(text, lambda model, bone: splice.delete(model, bone, bone.statement("Parent"))) == expected


def test_appending_lays_out_a_block():
    result = on_bone('Bone "a" { }', lambda model, bone: splice.append(model, bone, b"Scaling 1{Linear,0:{1,1,1},}"))
    assert result == 'Bone "a" {\n\tScaling 1 {\n\t\tLinear,\n\t\t0: { 1, 1, 1 },\n\t}\n}'


def test_rows_move_with_their_comments():
    def swap(model):
        return splice.reorder(model, Table(model.first(geometry.PIVOT_POINTS)).slots(), [1, 0])

    assert edited("PivotPoints {\n\t{ 1, 1, 1 }, // a, b\n\t{ 2., 2, 2 }, }", swap) == (
        "PivotPoints {\n\t{ 2., 2, 2 },\n\t{ 1, 1, 1 }, // a, b\n }"
    )


def test_a_top_level_block_goes_in_its_usual_place():
    result = edited("Version { }\nGeoset { }\n", lambda model: [splice.add_block(model, "Textures", b"Textures 0{}")])
    assert result == "Version { }\nTextures 0 {\n}\nGeoset { }\n"
