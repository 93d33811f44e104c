import pytest

from tests.markup import CASES, CLEAN, TORCH, changed, check
from tests.snapshots import actions, after_action

HD = (CASES / "v1100-game-dialect.mdl").read_text()
RIBBON = (CASES / "ribbon-material-zero.mdl").read_text()
ANIM = "TextureAnims 1 {\n\tTVertexAnim {\n\t}\n}\nGeoset {"


@pytest.mark.parametrize(
    ("old", "new", "expected", "fix"),
    [
        ("static TextureID 0", "static TextureID «3»", "bad-texture-id: has 3 textures (0 to 2)", "texture 0"),
        ("static TextureID 0", "static TextureID «-1»", "bad-texture-id: is -1", "texture 0"),
        ("\tTextureID 2", "\tTextureID «4294967295»", "bad-texture-id", "texture 2"),
        ("MaterialID 1", "MaterialID «2»", "bad-material-id: `MaterialID` is 2 but the model has 2", "material 1"),
        ("GeosetId 1,\n}", "GeosetId «2»,\n}", "bad-geoset-id", "geoset 1"),
        ("GeosetId 1,\n}", "GeosetId «None»,\n}", "bad-geoset-id: is None", "geoset 1"),
        ("GeosetAnimId None", "GeosetAnimId «1»", "bad-bone-link: 1 geoset animation", "None"),
        ("TwoSided,\n", "TwoSided,\n\t\t\tTVertexAnimId «0»,\n", "bad-texture-anim-id: no texture anim", "Remove"),
        ("GlobalSeqId 0", "GlobalSeqId «1»", "bad-global-seq-id", "global sequence 0"),
    ],
)
def test_an_index_past_the_end(old, new, expected, fix):
    check(changed(TORCH, old, new), expected, fixed=TORCH, fix=fix)


@pytest.mark.parametrize(
    "text",
    [
        changed(TORCH, "GeosetId 0", "GeosetId Multiple", "GeosetAnimId 0", "GeosetAnimId -1"),
        changed(TORCH, "TwoSided,", "TVertexAnimId -1,", "FilterMode None,", "TVertexAnimId 0,", "Geoset {", ANIM),
        changed(TORCH, "\tMaterialID 0,\n", ""),
        changed(HD, "TextureID 3 <= 3", "TextureID -1 <= 3", "TextureID 4 <= 4", "TeamColorTextureID -1"),
        RIBBON,
    ],
)
def test_ways_to_name_nothing(text):
    check(text)


def test_a_bone_with_a_missing_geoset():
    fixed = changed(TORCH, "GeosetId 0", "GeosetId Multiple")
    check(changed(TORCH, "GeosetId 0", "GeosetId «2»"), "bad-bone-link", fixed=fixed)


def test_slots_and_keys_name_textures_too():
    check(changed(HD, "TextureID 5 <= 5", "TextureID «6» <= 5"), "bad-texture-id", fixed=HD)
    track = "TextureID 3 { DontInterp, 0: 1, 9: %s, 3000: %s, }"
    text, fixed = (changed(TORCH, "static TextureID 1,", track % keys) for keys in (("«7»", 8), (2, 2)))
    check(text, "bad-texture-id: a key of `TextureID` is 7 but the model has 3 textures (0 to 2) (and 1", fixed=fixed)


def test_references_that_are_left_out():
    text = changed(TORCH, "\tTextureID 2,\n", "", "ParticleEmitter2 ", "«ParticleEmitter2» ")
    check(text, "bad-texture-id: has no `TextureID`")
    check(changed(TORCH, "\tGeosetId 1,\n}", "}", "GeosetAnim {", "«GeosetAnim» {"), "bad-geoset-id")
    text = changed(TORCH, "\t\t\tstatic TextureID 0,\n", "", "Layer", "«Layer»")
    assert check(text, "bad-texture-id", fixed=TORCH)[0].severity == "warning"
    text = (CASES / "ribbon-without-material.mdl").read_text().replace("RibbonEmitter ", "«RibbonEmitter» ")
    check(text, "ribbon-without-material")
    check("«Geoset» { }", "bad-material-id: the model has no materials", among=[])


def test_nothing_is_deleted_from_a_model_that_cannot_all_be_read():
    text = changed(TORCH, "GeosetId 1,\n}", "GeosetId «5»,\n}", "Unshaded", "«Unshade»")
    report, _ = check(text, "bad-geoset-id", "unknown-keyword")
    assert not [fix for fix in report.fixes if "Delete" in fix.title]


def test_coord_id():
    layer = "FilterMode None,"
    check(changed(CLEAN, layer, "CoordId «1»,"), "bad-coord-id: 1 UV set", fixed=changed(CLEAN, layer, "CoordId 0,"))
    check(changed(CLEAN, layer, "CoordId 1, SphereEnvMap,"))
    check(changed((CASES / "two-uv-sets.mdl").read_text(), layer, layer + " CoordId 1,"), among=["bad-coord-id"])


SPARE_TEXTURE = ("Textures 3 {", 'Textures 4 {\n\t«Bitmap» {\n\t\tImage "a.blp",\n\t}', "TextureID 2", "TextureID 3")
SHIFTED = (*SPARE_TEXTURE, "TextureID 1", "TextureID 2", "TextureID 0", "TextureID 1")
SPARE_CHAIN = (
    *SHIFTED,
    *("Materials 2", "Materials 3", "\t}\n}\nGeoset {"),
    "\t}\n\t«Material» { Layer { static TextureID 0, TVertexAnimId 0, } }\n}\n"
    "TextureAnims 1 { «TVertexAnim» { Scaling 1 { Linear, GlobalSeqId 0, 0: { 1, 1, 1 }, } } }\nGeoset {",
    *("GlobalSeqId 0,\n", "GlobalSeqId 1,\n", "GlobalSequences 1 {", "GlobalSequences 2 {\n\t«Duration» 5,"),
)


def test_an_unused_texture():
    [report] = check(changed(TORCH, *SHIFTED), "unused-resource: texture 0 (a.blp) is not used", fixed=TORCH)
    assert report.rule.unnecessary
    assert not any(fix.safe for fix in report.fixes)


def test_what_only_the_unused_uses_is_unused():
    only = "unused-resource: is used only by something unused"
    check(changed(TORCH, *SPARE_CHAIN), only, only, "unused-resource: material 2 (a.blp) is not", only, fixed=TORCH)


def test_nothing_is_unused_while_a_reference_is_wrong_or_unreadable():
    among = ["unused-resource"]
    check(changed(TORCH, "MaterialID 1", "MaterialID «2»"), "bad-material-id", among=among)
    check(changed(TORCH, "MaterialID 1", "«MaterialIDs» 1"), "unknown-keyword", among=among)
    check(changed(TORCH, "static TextureID 1,", "TextureID 1 { DontInterp, 0: 1, }"), among=among)


def test_the_action_that_removes_everything_unused():
    text = "$0" + changed(TORCH, *SPARE_CHAIN).replace("«", "").replace("»", "")
    assert after_action(text, "Delete unused textures") == TORCH
    assert "nothing unused" in actions(TORCH, "source.removeUnused.mdl")[0].disabled
    assert "cannot be read" in actions(text + "Bone {", "source.removeUnused.mdl")[0].disabled


def test_duplicate_resources():
    text = changed(TORCH, "Flame4", "barrensnatural", "1,\n\t}\n\tBitmap", "1,\n\t}\n\t«Bitmap»")
    check(text, "duplicate-resource: texture 2 is the same as texture 0")
    check(changed(TORCH, 'Flame4.blp",', 'BarrensNatural.blp", WrapWidth,'), among=["duplicate-resource"])
    text = changed(TORCH, "TwoSided,", "", "TextureID 1", "TextureID 0", "}\n\tMaterial", "}\n\t«Material»")
    check(text, "duplicate-resource: material 1 is the same as material 0")
