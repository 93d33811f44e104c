import pytest

from tests.markup import TORCH, changed, check


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("TwoSided", "«TwoSide»", "unknown-keyword: did you mean `TwoSided`?"),
        ('Bone "Post"', '«Bonee» "Post"', "unknown-keyword: at the top level; did you mean `Bone`?"),
        ("Bitmap", "«Bitmapp»", "unknown-keyword: in `Textures`"),
        ("GeosetAnimId None", "GeosetAnimId «Non»", "unknown-keyword: takes a number or `None`, not `Non`"),
        ("\tTextureID 2", "\t«TextureId» 2", "keyword-case: `TextureId` must be written `TextureID`"),
        ("Geoset {", "«geoset» {", "keyword-case"),
        ("static Speed", "«Static» Speed", "keyword-case"),
        ("static Color", "«Static» Color", "keyword-case"),
        ("FilterMode None", "FilterMode «none»", "keyword-case"),
        ("FilterMode None", "«filtermode» None", "keyword-case"),
        ("VertexGroup", "«Vertexgroup»", "keyword-case"),
        ("Matrices { 0 }", "«matrices» { 0 }", "keyword-case"),
        ("FilterMode None", "FilterMode «Nome»", "unknown-filter-mode"),
        ("SelectionGroup 0,", "«SelectionGroup»,", "missing-value: needs a whole number"),
        ("MaterialID 0,", "«MaterialID»,", "missing-value"),
    ],
)
def test_words_that_a_fix_restores(old, new, expected):
    check(changed(TORCH, old, new), expected, fixed=TORCH)


def test_a_field_in_the_wrong_block_names_the_right_one():
    check(changed(TORCH, "TwoSided", "«NonLooping»"), "unknown-keyword: not allowed in `Layer`; it belongs in `Anim`")


def test_names_that_converters_get_wrong():
    check(
        'Light "a" { static «AmbientColor» { 1, 1, 1 }, }',
        "wrong-track-name",
        among=[],
        fixed='Light "a" { static AmbColor { 1, 1, 1 }, }',
    )
    check('ParticleEmitter "a" { Particle { static «Speed» 1, } }', "wrong-track-name: `InitVelocity`", among=[])
    check('ParticleEmitter2 "a" { static Speed 1, }', among=["wrong-track-name"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("MaterialID 1", "MaterialID «1.5»", "takes a whole number, not `1.5`"),
        ("Interval { 0, 2000 }", "Interval { 0, «2000.5» }", "not `2000.5`"),
        ("Interval { 0, 2000 }", "Interval «{ 2000 }»", "not 1 number in braces"),
        ("{ 8, 10, 3 }", "«{ 8,5, 10, 3 }»", "a fraction is written with a point"),
        ("LifeSpan 0.6,", "LifeSpan 0,«6»,", "a fraction is written with a point"),
        ("LifeSpan 0.6,", 'LifeSpan «"0.6"»,', "takes a number"),
        ("LifeSpan 0.6,", "«LifeSpan» 1 { Linear, 0: 1, }", "cannot be animated"),
        ("Unshaded,", "Unshaded «1»,", "takes no value"),
        ("{ -2, 3.5, 0 },", "{ «-2, 3.5» },", "a row of `Vertices` is 3 numbers in braces, not 2"),
        ("{ 0, 1, 2 },", "{ 0, «1.0», 2 },", "takes whole numbers"),
        ("3000: 1,", "«3000.5»: 1,", "a key's time is a whole number"),
        ("3000: 1,", "«3000: { 1, 1» },", "a key of `Alpha` is a number"),
        ("3000: { 0, 0, 0, 1 },", "{ «0, 0, 0, 1» },", "this key has no time"),
        ("Faces 1 3", "Faces «3»", "takes two counts"),
        ("SegmentColor {\n\t\tColor { 0.4, 0.9, 1 },", "«SegmentColor» {", "takes 3 colours, but has 2"),
    ],
)
def test_value_shape(old, new, message):
    check(changed(TORCH, old, new), f"value-shape: {message}")


def test_many_bad_rows_are_one_finding():
    check(
        "PivotPoints 999 { { «0, 0» }, " + "{ 0, 0 }, " * 998 + "}",
        "value-shape: (and 998 more rows)",
        among=["count-mismatch"],
    )


def test_a_block_without_its_name():
    check(changed(TORCH, 'Model "Torch"', "«Model»"), "missing-value: needs a name")


@pytest.mark.parametrize(
    "text",
    [
        'Bone "a" { DontInherit { Translation, Scaling }, DontInherit { Rotation }, }',
        'Bone "a" { DontInheritScaling, BillboardLockZ, }',
        'ParticleEmitter "a" { EmitterUsesMdl, static LifeSpan 1, Path "a.mdl", }',
        "Geoset { Groups 1 1 { Matrices{ 0 }, } SkinWeights 1 { { 0, 0, 0, 0, 255, 0, 0, 0 }, } VertexGroup {} }",
        'Geoset { SkinWeights { 0, 0, 0, 0, 255, 0, 0, 0, } LevelOfDetailName "a", ComponentSkin { Any 1, } }',
        "Geoset { Groups 1 2 { Group { VertexCount 3, Matrices { 0, 1 }, } } }",
        "Materials { Material { SortPrimitives, Layer { static TextureID 1 <= 2, static FresnelAlpha 1, } } }",
        'RibbonEmitter "a" { TextureSlot 0, } Camera "a" { DOFDistance 5, FStop 1 { Linear, 0: 2, } }',
        'ParticleEmitterPopcorn "a" { AnimVisibilityGuide "Always=on,\nDeath=off", Path "a\\", }',
        "GeosetAnim { Alpha { Hermite, 0: 1, inTan 0, outtan 0, } GeosetId None, } Glider { GeosetId 0, }",
        "BindPose { Matrices 1 { { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }, } }",
        "BindPose 1 { Matrix { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }, } Sounds 1 { Anything { 1, 2 }, }",
    ],
)
def test_every_dialect_is_read(text):
    check(text, among=["count-mismatch", "list-count-mismatch"])
