"""Text to MDX: what means the same, and what is refused."""

import pytest

from mdl_ls import MdlError, mdl_to_mdx, mdx_to_mdl
from tests.markup import CASES, TORCH
from tests.mdx.builder import chunks_of


def model(body, version=800):
    return f"Version {{ FormatVersion {version}, }}\n{body}\n".encode()


def layer(body, material=""):
    return f"Materials 1 {{ Material {{ {material} Layer {{ {body} }} }} }}"


TWELVE = ", ".join(map(str, range(12)))
POINTS = "Vertices 3 { { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 }, }"


@pytest.mark.parametrize(
    ("version", "usual", "other"),
    [
        (
            800,
            'Helper "a" { DontInherit { Translation, Rotation }, }',
            'Helper "a" { DontInherit { Rotation }, DontInheritTranslation, }',
        ),
        (800, 'Helper "a" { BillboardedLockZ, ObjectId 0, }', 'Helper "a" { BillboardLockZ, Parent 4294967295, }'),
        (
            800,
            'Helper "a" { ObjectId 0, Billboarded, }',
            'Helper "a" { ObjectID 0 Billboarded Billboarded, ObjectId 0, }',
        ),
        (800, 'Bone "a" { GeosetId Multiple, GeosetAnimId None, }', 'Bone "a" { GeosetId -1, }'),
        (
            800,
            'Attachment "a" { } Attachment "b" { ObjectId 1, AttachmentID 1, }',
            'Attachment "a" { } Attachment "b" { }',
        ),
        (
            800,
            'ParticleEmitter "e" { EmitterUsesMDL, Particle { static InitVelocity 2, Path "a", } }',
            'ParticleEmitter "e" { EmitterUsesMdl, static Speed 2, Path "a", }',
        ),
        (800, 'ParticleEmitter2 "e" { Squirt, Blend, Head, }', 'ParticleEmitter2 "e" { Squirt 1, }'),
        (800, 'RibbonEmitter "r" { static TextureSlot 2, MaterialID 0, }', 'RibbonEmitter "r" { TextureSlot 2, }'),
        (
            800,
            "PivotPoints 2 { { 0.5, 1, -0.0 }, { 1e-5, 7, -0.0 }, }",
            "PivotPoints 9 { { .5, +1., -0 }, // a\n { 1E-005, 007, -0 } }",
        ),
        (800, "PivotPoints 1 { { 1, -0.0, -0.0 }, }", "PivotPoints { { 1e-0, -0,-0}, }"),
        (800, "PivotPoints 1 { { inf, -inf, -nan }, }", "PivotPoints 1 { { 1.#INF, -Infinity, -1.#IND }, }"),
        (800, "Geoset { Unselectable, VertexGroup { 255, } }", "Geoset { SelectionFlags 4, VertexGroup { -1, } }"),
        (
            800,
            f"Geoset {{ {POINTS} VertexGroup {{ 0, 1, 1, }} Groups 2 2 {{ Matrices {{ 4 }}, Matrices {{ 5 }}, }} }}",
            f"Geoset {{ {POINTS} Groups 2 2 {{ Group {{ VertexCount 1, Matrices {{ 4 }}, }} "
            "Group { VertexCount 2, Matrices { 5 }, } } }",
        ),
        (
            800,
            'Textures 2 { Bitmap { Image "a", } Bitmap { } }',
            'Textures 1 { Bitmap { Image "a", } } Textures 1 { Bitmap { } }',
        ),
        (800, 'Model "m" { }', 'Model "m" { NumBones 7, NumFaceFX 1, NumMeshes 2, }'),
        (
            800,
            layer("static TextureID 1,", "SortPrimsFarZ,"),
            layer("static TextureID 1 <= 0,", "SortPrimitives, RenderMode 16,"),
        ),
        (1000, layer("static FresnelOpacity 2,"), layer("static FresnelAlpha 2,")),
        (
            1000,
            'Geoset { Name "a", SkinWeights 1 { 1, 2, 3, 4, 5, 6, 7, 8, } }',
            'Geoset { LevelOfDetailName "a", SkinWeights { { 1, 2, 3, 4, 5, 6, 7, 8 }, } }',
        ),
        (1000, f"BindPose {{ Matrices 1 {{ {{ {TWELVE} }}, }} }}", f"BindPose 1 {{ Matrix {{ {TWELVE} }}, }}"),
        (
            1000,
            f"BindPose {{ Matrices 1 {{ {{ {TWELVE} }}, }} }}",
            "BindPose 1 { Matrix {\n{ 0, 1, 2 }, { 3, 4, 5 }, { 6, 7, 8 }, { 9, 10, 11 }, } }",
        ),
        (
            1100,
            layer('Shader "Shader_HD_DefaultUnit", static TextureID 3 <= 0, static TextureID 4 <= 2,'),
            layer("ShaderTypeId 1, static TextureID 3, static ORMTextureID 4,"),
        ),
        (1100, layer("ShaderTypeId 1,"), layer("", 'Shader "shader_hd_defaultunit",')),
        (1800, 'Camera "c" { FStopKeys 1 { DontInterp, 0: 2, } }', 'Camera "c" { FStop 2, }'),
    ],
)
def test_dialects_give_the_same_bytes(version, usual, other):
    assert mdl_to_mdx(model(other, version)) == mdl_to_mdx(model(usual, version)) != mdl_to_mdx(model("", version))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('Bone "a" {', r"no closing `}` \[syntax-error\]"),
        ('Bone "a" { Colour 1, } // mdl-ls: ignore[unknown-keyword]', r"`Colour` is not allowed .*\[unknown-keyword\]"),
        (layer("FilterMode Glow,"), "unknown-filter-mode"),
        (layer("FilterMode blend,"), "keyword-case"),
        (layer("static Alpha 0,5,"), "value-shape"),
        (layer("static Alpha 1e39,"), "too large"),
        (layer("static Alpha 1e999,"), "too large"),
        (layer("static Alpha 1, static Alpha 0,"), "`Alpha` is given twice"),
        (layer("CoordId 4294967296,"), "`CoordId` as whole numbers"),
        (layer("static EmissiveGain 2,"), "`EmissiveGain` needs version 900"),
        (layer("static TextureID 1 <= 2,"), "slots need version 1100"),
        (layer("Alpha 1 { 0: 1, }"), "no interpolation"),
        (layer("Alpha 1 { Hermite, 0: 1, }"), "needs `InTan`"),
        (layer("Alpha 1 { Linear, 0: 1, InTan 1, OutTan 1, }"), "no room for `InTan`"),
        (layer("Alpha 1 { Linear, 0: 1, InTan 1, }"), "both `InTan` and `OutTan`"),
        (layer("Alpha 1 { Linear, 0.5: 1, }"), "times as whole numbers"),
        (layer("Alpha 1 { Linear, 0: 4e38, }"), "too large"),
        (layer("TextureID 1 { DontInterp, 0: 1.5, }"), "`TextureID` as whole numbers"),
        (f'Helper "{"я" * 40}" {{ }}', "80 bytes, and MDX has room for 79"),
        ('Helper "a" { Visibility 1 { DontInterp, 0: 0, } }', "no place for `Visibility`"),
        ('Light "a" { static Visibility 0, }', "only as a track"),
        ('Light "a" { Ambient, Directional, }', "only one of"),
        ('ParticleEmitter2 "a" { Alpha { 0, 256, 0 }, }', "from 0 to 255"),
        ('ParticleEmitter2 "a" { SegmentColor { Color { 1, 1, 1 }, }, }', "3 colours"),
        ('ParticleEmitter "a" { Path "a", Particle { Path "b", } }', "`Path` is given twice"),
        ('CollisionShape "a" { Sphere, Vertices 2 { { 0, 0, 0 }, { 1, 1, 1 }, } }', "1 point"),
        ('CollisionShape "a" { Box, BoundsRadius 2, Vertices 2 { { 0, 0, 0 }, { 1, 1, 1 }, } }', "no radius"),
        ("Geoset { Faces 1 3 { Triangles { { 0, 1, 65536 }, } } }", "from 0 to 65535"),
        ("Geoset { VertexGroup { 256, } }", "from 0 to 255"),
        ("Geoset { Groups 1 1 { Matrices { 99999999999 }, } }", "`Matrices` as whole numbers"),
        (f"Geoset {{ {POINTS} {POINTS} }}", "`Vertices` is given twice"),
        ("Geoset { SkinWeights 1 { 1, 2, 3, 4, 5, 6, 7, 8, } }", "needs version 900"),
        ('FaceFX "a" { }', "needs version 900"),
        ("Sounds 1 { x, }", "no place for `Sounds`"),
        ('Sequences 1 { Anim "a" { } }', "no `Interval`"),
        ("Version { FormatVersion 1000, }", "`Version` is given twice"),
    ],
)  # fmt: skip
def test_refusals_name_the_line(body, message):
    with pytest.raises(MdlError, match=f"line 2, column .*{message}"):
        mdl_to_mdx(model(body))


def test_all_faults_are_listed_up_to_a_limit():
    with pytest.raises(MdlError, match=r"(?s)line 2, .*line 21, .*\(and 10 more places\)$"):
        mdl_to_mdx(model('Helper "a" { Parent 9999999999, }\n' * 30))


@pytest.mark.parametrize(
    ("text", "message"),
    [(b"", "empty"), (b'Model "a" { }', "no `Version`"), (TORCH.encode("utf-16"), "UTF-16"), (b"MDLX", "binary MDX")],
)
def test_what_is_not_a_model(text, message):
    with pytest.raises(MdlError, match=message):
        mdl_to_mdx(text)


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("Geoset {", "LevelOfDetail 0,", "}"),
        ('Light "a" {', "static Visibility 1,", "}"),
        ("Materials { Material {", "Unfogged,", "} }"),
    ],
)
def test_a_line_that_means_nothing_is_left_out_with_a_warning(before, line, after):
    with pytest.warns(UserWarning, match="line 2, column"):
        assert mdl_to_mdx(model(before + line + after)) == mdl_to_mdx(model(before + after))


def test_a_fixed_value_and_a_track_are_both_stored():
    text = mdx_to_mdl(mdl_to_mdx(model(layer("Alpha 1 { Linear, 0: 1, } static Alpha 0.5,"))))
    assert b"Alpha 1 {\t// mdx: static=0.5" in text


def test_a_wrong_count_is_mended():
    assert b"Alpha 3 {" in mdx_to_mdl(mdl_to_mdx((CASES / "stale-key-count.mdl").read_bytes()))


@pytest.mark.parametrize(("light", "helper", "order"), [(0, 1, [b"LITE", b"HELP"]), (1, 0, [b"HELP", b"LITE"])])
def test_nodes_are_stored_at_the_positions_that_their_ids_give(light, helper, order):
    data = mdl_to_mdx(model(f'Helper "h" {{ ObjectId {helper}, }} Light "l" {{ ObjectId {light}, }}'))
    assert [tag for tag, _ in chunks_of(data)][1:] == order
