from dataclasses import replace

import pytest
from lsprotocol import types

from mdl_ls import format_mdl
from mdl_ls.api.settings import Settings
from mdl_ls.schema import FILE, KINDS
from mdl_ls.server.client import Client
from mdl_ls.server.features import completion
from mdl_ls.server.features.completion.choices import Blank, Choice
from tests import generated
from tests.edits.test_add import assert_only_added
from tests.markup import CLEAN, TORCH, changed, reports_of, unmarked
from tests.rules.test_global_sequences import nested
from tests.server.requests import accepted, cursor_and_ranges, expanded, listing, marked
from tests.snapshots import DOCUMENT


def items(text, trigger=None, **replaced):
    snapshot, at, _ = cursor_and_ranges(text)
    found = listing(replace(snapshot, **replaced), at, trigger)
    return completion.items_of(found) if found else []


def labels(text, trigger=None, **replaced):
    return [item["label"] for item in items(text, trigger, **replaced)]


def chosen(text, label, **replaced):
    [item] = [item for item in items(text, **replaced) if item["label"] == label]
    return accepted(unmarked(text)[0], item)


def typed_before(line, typed, base=TORCH):
    indent = line[: len(line) - len(line.lstrip("\t"))]
    return changed(base, f"\n{line}", f"\n{indent}{typed}\n{line}")


def in_layer(typed, version=800):
    return typed_before("\t\t\tTwoSided,", typed, changed(TORCH, "800,", f"{version},"))


def test_only_the_fields_that_are_still_allowed():
    offered = labels(in_layer("$0"))
    assert {"Unshaded", "Alpha", "Alpha track", "CoordId"} <= set(offered)
    assert not {"FilterMode", "TwoSided", "TextureID", "EmissiveGain", "Layer", "Bone"} & set(offered)
    assert "EmissiveGain" in labels(in_layer("$0", 900))
    assert labels(in_layer("static $0")) == ["Alpha"]
    assert labels(typed_before("\tRows 1,", "Modu$0")) == []
    assert labels(typed_before("\t\t3000: 0,", "Lin$0")) == []
    assert labels(typed_before("Geoset {", "Vers$0")) == []
    assert labels(marked("Two$0Sided")) == ["TwoSided"]


def test_slots_follow_the_dialect():
    game, fan = (labels(in_layer("tex$0", 1100), settings=Settings(dialect=name)) for name in ("game", "fan"))
    assert "TextureID <= 1" in game and "NormalTextureID" not in game
    assert "TextureID <= 1" not in fan and "NormalTextureID" in fan


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        (in_layer("Unsh$0"), "Unshaded", "\t\t\tUnshaded,\n\t\t\tTwoSided,"),
        (in_layer("alp$0"), "Alpha", "\t\t\tstatic Alpha 1,\n"),
        (in_layer("static Al$0"), "Alpha", "\t\t\tstatic Alpha 1,\n"),
        (in_layer("Alpha$0"), "Alpha track", "Alpha 1 {\n\t\t\t\tLinear,\n\t\t\t\t0: 1,\n\t\t\t}\n"),
        (changed(TORCH, "TwoSided,", "Unf$0ided,"), "Unfogged", "\tUnfogged,\n"),
        (changed(TORCH, "FilterMode None,", "FilterMode $0"), "Blend", "FilterMode Blend,\n\t\t\tstatic TextureID 0"),
        (marked("FilterMode $0None"), "Blend", "FilterMode Blend,\n"),
        (changed(TORCH, "TextureID 0,", "TextureID flame$0,"), "2 Textures\\Flame4.blp", "static TextureID 2,\n"),
        (changed(TORCH, "MaterialID 0,", "MaterialID team co$0"), "1 team colour", "MaterialID 1,\n\tSel"),
        (changed(TORCH, "3,\n\tParent 0", "3,\n\tParent $00"), "1 Pennant", "3,\n\tParent 1,"),
        (changed(TORCH, "{ 1 },", "{ 1, $0 },"), "0 Post", "Matrices { 1, 0 },"),
        (changed(TORCH, "Matrices { 1 },", "Matrices { Po$0"), "0 Post", "Matrices { 0 },"),
        (typed_before("\tGeosetId 0,", "DontInherit { Scaling, $0 },"), "Rotation", "{ Scaling, Rotation },"),
        (marked("GeosetAnimId $00"), "None", "GeosetId 1,\n\tGeosetAnimId None,"),
        (marked("ReplaceableId $01"), "2 team glow", "ReplaceableId 2,"),
        (changed(TORCH, '"Death"', '"dec$0"'), "Decay Flesh", 'Anim "Decay Flesh" {'),
        (marked('Attachment "$0Origin Ref"'), "Head Ref", 'Attachment "Head Ref" {'),
        (typed_before("\t\t3000: 0,", "sta$0"), "2000 Stand", "\t\t2000: \n"),
        (changed(TORCH, "static TextureID 1,", "TextureID 1 { 0: $0 }"), "1 team colour", "{ 0: 1, }"),
        (in_layer("static TextureID 1 <= nor$0", 1100), "1 normal", "<= 1,"),
        (in_layer('Shader "hd$0', 1100), "Shader_HD_Crystal", 'Shader "Shader_HD_Crystal",\n'),
        ('Bone "😀" { } Bone "b" { Parent $0 }', "0 😀", "Parent 0, }"),
        (changed(TORCH, "{ 1 },", "{\n1,\n$0\n},"), "0 Post", "Matrices {\n1,\n0\n},"),
        ("$0", "Version", "Version {\n\tFormatVersion 800,\n}"),
        ("\ufeffVer$0", "Version", "\ufeffVersion {"),
        ("Geoset { Vertices 1 { { 0, 0, 0 },\n Unsel }\n Unsel$0", "Unselectable", "Unselectable,"),
    ],
    ids=lambda value: value[-25:],
)
def test_choosing(text, label, expected):
    assert expected in chosen(text, label)


def test_targets_are_those_that_make_sense():
    assert labels(typed_before("\tGeosetId 0,", "Parent $0")) == ["2 Origin Ref"]
    assert labels(marked("Matrices { $01 }")) == ["0 Post", "1 Pennant"]
    assert labels(marked("VertexGroup {\n\t\t$00").replace("$00", "0$0")) == ["0 Post"]


@pytest.mark.parametrize(
    "piece",
    [
        "Interval { 0, $02000",
        "3000: { 0, $00",
        "// A to$0rch",
        '// "Post"$0',
        'Image "Tex$0tures',
        "{ 4, $00, 0 }",
        "Rows $01",
        "Alpha $03 {",
    ],
)
def test_nothing_is_offered(piece):
    assert labels(marked(piece)) == []


@pytest.mark.parametrize("row", ["0, han$0, 0, 0, 55, 200, 0, 0,", "{ 0, $00, 0, 0, 55, 200, 0, 0 },"])
def test_a_skins_bones_but_not_its_weights(row):
    text = f'Geoset {{ SkinWeights {{\n{row}\n}} }} Bone "Arm" {{ }} Bone "Hand" {{ }}'
    assert "0, 1, 0, 0, 55" in chosen(text, "1 Hand")
    assert labels(text.replace("$0", "").replace("200", "$0")) == []


def test_a_list_that_is_open_does_not_stay_open_after_a_comma():
    snapshot, at, _ = cursor_and_ranges(in_layer("Unshaded,$0"))
    cause = types.CompletionContext(types.CompletionTriggerKind.TriggerForIncompleteCompletions)
    assert completion.listing(snapshot, types.CompletionParams(DOCUMENT, at, cause)) is None


def test_a_space_only_opens_the_list_after_a_keyword():
    assert labels(in_layer("Unshaded, $0"), " ") == []
    assert labels(changed(TORCH, "MaterialID 0,", "MaterialID $0"), " ") == ["0 BarrensNatural.blp", "1 team colour"]


def test_a_long_list_is_cut_and_can_be_searched():
    text = generated.model(bones=150, keys=1).decode()
    found = items(changed(text, "AttachmentID 0,", "Parent $0"))
    assert len(found) == completion.MAX_ITEMS
    assert "there are more" in found[-1]["detail"]
    assert labels(changed(text, "AttachmentID 0,", "Parent bone149$0")) == ["149 Bone149"]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind is not FILE and not kind.opaque], ids=str)
def test_every_field_inserts_text_that_reads_back(kind):
    text = "Version { FormatVersion 1800, }" * (kind.name != "Version") + nested(kind, "\n$0\n")
    unreadable = {"syntax-error", "missing-comma", "unknown-keyword", "value-shape", "missing-value", "static-misuse"}
    unreadable -= {report.rule.code for report in reports_of(unmarked(text)[0])[1]}
    for item in items(text):
        new = accepted(unmarked(text)[0], item)
        assert not unreadable & {report.rule.code for report in reports_of(new.encode())[1]}, new


@pytest.mark.parametrize(
    ("line", "typed", "label", "expected"),
    [
        ('Bone "Post" {', "Bo$0", "Bone", 'Bone "NewBone" {\n\tObjectId 0,'),
        ('Bone "Pennant" {', "$0", "Bone", 'Bone "NewBone" {\n\tObjectId 1,'),
        ("PivotPoints 4 {", 'Bone "Ta$0il"', 'Bone "Tail"', 'Bone "Tail" {\n\tObjectId 2,'),
        ("PivotPoints 4 {", r'Helper "${1:a}\$0', r'Helper "${1:a}\"', 'Helper "${1:a}\\" {\n\tObjectId 2,'),
        ("PivotPoints 4 {", "Att$0", 'Attachment "Head Ref"', "ObjectId 3,\n\tAttachmentID 1,\n}\nPivotPoints 5"),
        ("PivotPoints 4 {", 'Attachment "hand$0', 'Attachment "Hand Left Ref"', "NumAttachments 2,"),
        ("PivotPoints 4 {", 'Attachment "$0"', 'Attachment "Weapon Ref"', 'Attachment "Weapon Ref" {'),
        ("\tBitmap {", "Bit$0", "Bitmap", 'Textures 4 {\n\tBitmap {\n\t\tImage "Textures\\white.blp",'),
        ("\tMaterial {", "Material $0", "Material", "MaterialID 2,"),
        ("\tDuration 1600,", "Dur$0", "Duration", "GlobalSeqId 1,"),
        ("}\nGlobalSequences", "\twalk$0", 'Anim "Walk"', '\tAnim "Walk" {\n\t\tInterval { 6000, 7000 },'),
        ("Geoset {", "TextureA$0", "TextureAnims", "TextureAnims 1 {\n\tTVertexAnim {"),
        ("GeosetAnim {", "GeosetA$0", "GeosetAnim", "GeosetAnimId 1,"),
    ],
)
@pytest.mark.parametrize("plain_client", [False, True])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_whole_block_from_half_typed_text(line, typed, label, expected, plain_client, line_end):
    client = {"client": Client()} if plain_client else {}
    new = chosen(typed_before(line, typed).replace("\n", line_end), label, **client)
    assert expected.replace("\n", line_end) in new
    assert format_mdl(new.encode()).decode() == new
    assert_only_added(TORCH.encode(), new.encode())


def test_a_block_that_cannot_be_added_says_why():
    [bone] = items(typed_before('Bone "Post" {', "Bon$0", changed(TORCH, "Rows 1,", "Rose 1,")))
    assert (bone["textEdit"]["newText"], "additionalTextEdits" in bone) == ("Bone", False)
    assert "cannot be read" in bone["detail"]
    assert "line of its own" in items("Textures 0 { Bit$0 } Materials 0 { }")[0]["detail"]
    assert "line of its own" in items("Version { FormatVersion 800, } Ribb$0 // a note")[0]["detail"]
    assert "after the last" in items(typed_before('\tAnim "Death" {', "An$0"))[0]["detail"]


def test_a_block_whose_other_edits_are_refused_says_why():
    skin = "Geoset { SkinWeights { 255, 0, 0, 0, 255, 0, 0, 0, } }"
    bones = "".join(f'Bone "{id_}" {{ ObjectId {id_}, }}\n' for id_ in range(256))
    [bone] = items(f"Version {{ FormatVersion 1000, }}\n{skin}\nBon$0\n{bones}")
    assert (bone["textEdit"]["newText"], "additionalTextEdits" in bone) == ("Bone", False)
    assert "above 255" in bone["detail"]


def test_text_stays_text_in_a_snippet():
    name = r"$1 ${TM_FILENAME} } \ \$"
    choice = Choice("", (name, Blank(name)), types.CompletionItemKind.Text)
    assert expanded(choice.snippet) == choice.plain == name * 2


def test_a_new_camera_looks_at_the_model():
    text = chosen(CLEAN + "Cam$0\n", "Camera")
    assert 'Camera "Portrait" {\n\tPosition { 124.207, 0, 30 },' in text
    assert "\tTarget {\n\t\tPosition { 0, 0, 30 },\n\t}\n}" in text
    assert reports_of(text.encode())[1] == []
