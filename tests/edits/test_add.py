from collections import Counter

import pytest

from mdl_ls import MdlError, edits, format_mdl, ops
from mdl_ls.model import Model, describe, spaces
from mdl_ls.model.refs.references import references_under
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables import Table
from mdl_ls.ops import add
from mdl_ls.schema import FILE, NODE_KINDS, Space, geometry
from tests.corpus import each_file
from tests.markup import CASES, TORCH, changed, edited, reports_of
from tests.snapshots import actions, after_action

BONE, ATTACHMENT = FILE.fields["Bone"], FILE.fields["Attachment"]
[SEQUENCE] = [field for field in add.LISTS if field.defines is Space.SEQUENCE]
BARE = 'Version {\n\tFormatVersion 1000,\n}\nModel "a" {\n\tBoundsRadius 10,\n}\n'


def added(model, field, name=None, parent=None):
    if field.defines is Space.NODE:
        return ops.AddNode(field.name, name, parent).changes(model)
    if field.defines is Space.SEQUENCE:
        return ops.AddSequence(name or "Stand").changes(model)
    return ops.AddResource(field.defines.value.replace(" ", "-")).changes(model)


def _faults(data):
    return Counter(report.rule.code for report in reports_of(data)[1] if report.severity in ("error", "warning"))


def _meanings(data):
    """What each reference and each pivot stands for, by name."""
    model, found = Model.of(data), Counter()
    for space in (Space.NODE, Space.TEXTURE, Space.MATERIAL, Space.GLOBAL_SEQUENCE, Space.GEOSET_ANIM):
        for block in (block for root in model.roots for block in root.children):
            for some in references_under(block, space):
                for index in set(map(int, some.indices)) if some.entity.kind is not geometry.GROUPS else some.indices:
                    if name := describe.target_name(model, space, index):
                        found[block.field.name, block.name, some.field.name, name] = 1
    pivots = model.first(geometry.PIVOT_POINTS)
    for node, id_ in zip(model.blocks(*NODE_KINDS), model[spaces.node_ids], strict=True):
        if pivots and id_ < pivots.row_count:
            found[node.name, Table(pivots).value(id_)] += 1
    return found


def assert_only_added(old, new):
    assert not _faults(new) - _faults(old)
    assert not _meanings(old) - _meanings(new)


@pytest.mark.parametrize("field", add.ADDABLE, ids=lambda field: field.name)
@pytest.mark.parametrize("text", [TORCH, BARE, (CASES / "v1100-game-dialect.mdl").read_text()], ids=len)
def test_every_addition_leaves_the_model_valid(field, text):
    model = Model.of(text.encode())
    if field.since > model[spaces.format_version] or (field.name, text) == ("GeosetAnim", BARE):
        pytest.skip("this model cannot have one")
    if field.name == "EventObject" and text == BARE:  # An event needs a sequence to fire in.
        text = edited(text, lambda model: added(model, SEQUENCE))
    new = edited(text, lambda model: added(model, field)).encode()
    assert_only_added(text.encode(), new)
    assert len(spaces.members(Model.of(new), field.defines)) == len(spaces.members(model, field.defines)) + 1
    assert format_mdl(new) == new or format_mdl(text.encode()) != text.encode()


def test_a_node_takes_its_place_among_the_kinds_and_its_parents_pivot():
    new = edited(TORCH, lambda model: added(model, BONE, "Tip", parent=1))
    assert new == changed(
        TORCH,
        *("NumBones 2", "NumBones 3", "ObjectId 3", "ObjectId 4", "ObjectId 2", "ObjectId 3", "Points 4", "Points 5"),
        *("\t{ 0, 0, 80 },\n", "\t{ 0, 0, 80 },\n" * 2),
        'Attachment "',
        'Bone "Tip" {\n\tObjectId 2,\n\tParent 1,\n\tGeosetId Multiple,\n\tGeosetAnimId None,\n}\nAttachment "',
    )


def test_a_parent_that_is_renumbered_and_ids_that_were_left_out():
    new = edited(BARE + 'Helper "h" {\n}\nPivotPoints 1 {\n\t{ 1, 2, 3 },\n}\n', lambda m: added(m, BONE, "b", 0))
    assert 'Bone "b" {\n\tObjectId 0,\n\tParent 1,' in new
    assert 'Helper "h" {\n\tObjectId 1,\n}\nPivotPoints 2 {\n\t{ 1, 2, 3 },\n\t{ 1, 2, 3 },' in new


def test_a_sequence_starts_after_stray_keys_and_hides_what_stand_hides():
    text = changed(TORCH, "0: 1,\n\t\t3000: 0,", "0: 0,\n\t\t9500: 1,")
    new = edited(text, lambda model: added(model, SEQUENCE, "Attack"))
    assert 'Anim "Attack" {\n\t\tInterval { 11000, 12000 },\n\t\tNonLooping,\n\t\tMinimumExtent' in new
    assert "Visibility 3 {\n\t\tDontInterp,\n\t\t0: 0,\n\t\t9500: 1,\n\t\t11000: 0,\n\t}" in new
    assert (new.count("11000:"), new.count("\tAnim {")) == (1, 6)


@pytest.mark.parametrize(("old", "new"), [("ObjectId 3", "ObjectId 2147483647"), ("Rows 1", "Rose 1")])
def test_a_model_that_cannot_be_renumbered_is_refused(old, new):
    with pytest.raises(MdlError):
        added(Model.of(changed(TORCH, old, new).encode()), BONE)
    offered = actions(changed(TORCH, old, new, 'Bone "Post"', '$0Bone "Post"'), "refactor.rewrite")
    assert all(action.disabled for action in offered if action.title.startswith("Add"))


@pytest.mark.parametrize(
    ("heading", "title", "expected"),
    [
        ("Textures 3", "Add a texture", "Textures 4"),
        ('Anim "Stand"', "Add a sequence", 'Anim "Walk"'),
        ("Duration", "Add a global sequence", "Duration 1600,\n\tDuration 1000,"),
        ("Model", "Add a texture animation", "}\nTextureAnims 1 {"),
        ("Model", "Origin Ref", 'Attachment "Origin Ref" {\n\tObjectId 3,\n\tAttachmentID 1,'),
        ('Bone "Hand_L01"', 'Add the attachment "Hand', 'Attachment "Hand Left Ref" {\n\tObjectId 3,\n\tParent 1,'),
        ('Bone "Post"', "Add a helper", 'Helper "Helper04" {\n\tObjectId 2,\n\tParent 0,'),
    ],
)
def test_code_actions(heading, title, expected):
    text = changed(TORCH, '"Pennant"', '"Hand_L01"', "Origin", "Head", heading, f"$0{heading}")
    assert expected in after_action(text, title)


@each_file("mdl")
def test_real_models(path):
    data = path.read_bytes()
    model = Model.of(data)
    if len(data) > 300_000 or not model[is_sound]:
        pytest.skip("large, or not readable")
    for field in (BONE, ATTACHMENT, SEQUENCE):
        if not add.obstacle(model, field):
            changes = added(model, field, parent=0 if model[spaces.node_ids] and field is not SEQUENCE else None)
            assert_only_added(data, edits.apply(data, edits.resolve(model.tree, changes)))
