"""Edits keep what a model says without writing it: omitted fields, values under tracks, and parts never read."""

import pytest

from mdl_ls import check, mdl_to_mdx, mdx_to_mdl
from mdl_ls.api.checking import check_data
from mdl_ls.api.fixing import every_safe_fix
from mdl_ls.api.formats import Format
from mdl_ls.errors import MdlError
from mdl_ls.model.posing.playback import Moments, sample
from mdl_ls.ops.add import Addition
from mdl_ls.ops.delete import delete
from mdl_ls.ops.remove_unused import remove_unused
from mdl_ls.ops.rename import rename
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET_ANIM
from mdl_ls.schema.materials import MATERIALS, TEXTURES
from mdl_ls.schema.nodes import BONE
from tests import markup
from tests.corpus import ROOT
from tests.markup import TORCH, changed, edited, reports_of
from tests.shown import Aspect, difference, shown
from tests.snapshots import actions, after_action

FAULTS = ROOT / "tests" / "faults"


def text_of(name):
    return (FAULTS / f"{name}.mdl").read_text()


def changes(before, after):
    return difference(shown(before.encode()), shown(after.encode())).changed


def codes(data):
    return [finding.code for finding in check(data)]


def test_fixing_keeps_the_pivot_and_id_of_a_node_that_is_commented_out():
    fixed = check_data(text_of("commented-node").encode(), Format.MDL, fix=every_safe_fix).data
    assert b"{ 11, 22, 33 }" in fixed and b"ObjectId 3," in fixed


def test_fixing_keeps_the_ids_when_the_pivot_is_commented_out_too():
    text = changed(text_of("commented-node"), "{ 11, 22", "// { 11, 22", "PivotPoints 4", "PivotPoints 3")
    assert b"ObjectId 3," in check_data(text.encode(), Format.MDL, fix=every_safe_fix).data


def test_a_node_in_a_chunk_that_is_never_read_keeps_its_id():
    data = (FAULTS / "snem.mdx").read_bytes()
    checked = check_data(data, Format.MDX, fix=every_safe_fix)
    assert (checked.data, checked.findings) == (data, [])
    offered = actions(changed(mdx_to_mdl(data).decode(), 'Bone "Post"', '$0Bone "Post"'), "refactor")
    assert offered and all("sound emitters" in action.disabled for action in offered)


@pytest.mark.parametrize("name", ["static-unused", "static0-unused", "no-textureid"])
def test_a_texture_that_is_only_implied_counts_as_used(name):
    text = text_of(name)
    assert edited(text, remove_unused) == text
    with pytest.raises(MdlError, match="is used by material"):
        edited(text, lambda model: delete(model, Space.TEXTURE, {1 if name == "static-unused" else 0}))


@pytest.mark.parametrize("name", ["texture-track-del-seq", "unused-color-delseq"])
def test_deleting_the_only_sequence_with_keys_leaves_the_others_as_they_were(name):
    text = text_of(name)
    after = edited(text, lambda model: delete(model, Space.SEQUENCE, {1}))
    assert {aspect.what for aspect in changes(text, after)} == {"extent"}


def test_a_tint_that_is_switched_off_stays_off_and_stored_when_its_keys_go():
    text = text_of("unused-color-unplayed")
    after = after_action(changed(text, "5000:", "$05000:"), "unplayed")
    assert "GeosetAnim {\t// mdx: color=0,0,0\n" in after
    assert not changes(text, after)


def test_an_empty_track_gives_way_to_the_value_under_it():
    text = changed(text_of("empty-alpha"), "Alpha 3", "$0Alpha 0")
    assert "\tstatic Alpha 0.2,\n" in after_action(text, "Write `static Alpha 0.2,`")


@pytest.mark.parametrize(
    ("name", "field", "written"),
    [
        ("no-materialid", MATERIALS.fields["Material"], "\tMaterialID 1,\n\tSelectionGroup 0,\n}\nGeoset {"),
        ("no-textureid", TEXTURES.fields["Bitmap"], "FilterMode None,\n\t\t\tstatic TextureID 1,"),
        ("static0-unused", TEXTURES.fields["Bitmap"], "TextureID 1 {\t// mdx: static=1\n"),
    ],
)
def test_a_new_first_entry_makes_the_implied_references_explicit(name, field, written):
    assert written in edited(text_of(name), lambda model: Addition(model, field, 0).consequences())


def test_an_omitted_texture_is_the_first_in_mdx_too():
    text = changed(text_of("no-textureid"), "\tTextureID 2,\n", "")
    explicit = changed(TORCH, "\tTextureID 2,", "\tTextureID 0,")
    assert mdl_to_mdx(text.encode()) == mdl_to_mdx(explicit.encode())


def test_hiding_in_one_sequence_keeps_a_fixed_value_in_the_others():
    text = text_of("twin-hide")
    after = after_action(changed(text, "GeosetAnim {", "$0GeosetAnim {"), 'Hide in "Death"')
    assert changes(text, after) == {Aspect("look", "geoset 0 #2", "Death")}


def test_a_sequence_without_keys_plays_the_value_under_the_track():
    model, _ = reports_of(text_of("twin-hide").encode())
    assert sample(model.first(GEOSET_ANIM).child("Alpha"), Moments.within(0, 2000, [5])).tolist() == [[0]]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [(b"Hp50%Face", b"Hp50%Face"), (b"%BB%F002", b"\xbb\xf002"), (b"%BB 50%Face", b"\xbb 50%Face")],
)
def test_renaming_stores_what_was_typed_and_keeps_the_escapes_that_were_left(typed, stored):
    after = edited(text_of("escaped-rename"), lambda model: rename(model, model.first(BONE), typed))
    assert stored + b"\0" in mdl_to_mdx(after.encode())
    assert ("mdx:" in after) == (typed != stored)


@pytest.mark.parametrize("comment", ["/* fade\n out */", "/* fade */", "/* a */ /* b */"])
def test_an_item_stays_on_its_line_when_a_block_comment_is_rewritten(comment):
    data = changed(text_of("block-mdx2"), "/* fade\n out */", comment).encode()
    fixed = check_data(data, Format.MDL, fix=every_safe_fix).data
    assert b"/*" not in fixed
    assert mdl_to_mdx(fixed) == mdl_to_mdx(data)


def test_a_block_comment_is_not_turned_into_an_item_unasked():
    data = changed(TORCH, "Alpha 3 {", "Alpha 3 { /* mdx: static=0 */").encode()
    assert check_data(data, Format.MDL, fix=every_safe_fix).data == data


def test_the_item_of_a_line_that_is_commented_out_is_out_too():
    text = changed(TORCH, "\tstatic Color", "\t// Color 1 {\t// mdx: unused\n\tstatic Color")
    assert not codes(text.encode())
    assert mdl_to_mdx(text.encode()) == mdl_to_mdx(TORCH.encode())


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("\n// mdx: «static=0»", "end of the line"),
        ("// mdx: «new=1»", "not an item"),
        ("// mdx: «static=x»", "takes a"),
    ],
)
def test_an_item_that_stops_a_conversion_is_reported(comment, message):
    text = changed(TORCH, "Alpha 3 {", "Alpha 3 {" + comment)
    markup.check(text, f"bad-mdx-comment: {message}")
    with pytest.raises(MdlError):
        mdl_to_mdx(markup.unmarked(text)[0])


@pytest.mark.parametrize("start", ["-400", "4294966896"])
def test_a_sequence_may_start_before_0_in_either_spelling(start):
    data = (FAULTS / "negative-start.mdx").read_bytes()
    text = changed(mdx_to_mdl(data).decode(), "{ -400,", "{ " + start + ",")
    assert mdl_to_mdx(text.encode()) == data
    assert "sequence-reversed" not in codes(text.encode())
    assert "Interval { 5000, 6000 }" in after_action(changed(text, "Sequences", "$0Sequences"), "Add a sequence")
    assert ", 2600 }" in after_action(changed(text, 'Anim "Stand"', '$0Anim "Stand"'), "twice as long")


def test_the_key_that_a_global_sequence_holds_past_its_end_is_not_called_unplayed():
    text = changed(TORCH, "0: { 0, 0, -0.17", "1700: { 0, 0, -0.17", "\t800: ", "\t«1800»: ", "1600: ", "1900: ")
    markup.check(text, "key-outside-sequence: and 1 more key")
