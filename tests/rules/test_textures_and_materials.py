import pytest

from mdl_ls.api.analysis import Analysis
from mdl_ls.api.settings import Settings
from mdl_ls.syntax import parse
from tests.markup import CLEAN, changed, check

TEXTURES = [
    "texture-extension", "texture-path-form", "texture-not-found", "texture-empty", "unknown-replaceable-id",
    "path-and-replaceable-id",
]  # fmt: skip
MATERIALS = ["material-without-layers", "unknown-shader", "hd-slot", "team-color-covered"]


def bitmap(text):
    return f"Textures {{ Bitmap {{ {text} }} }}"


def material(text, version=1100):
    textures = 'Textures { Bitmap { Image "a.blp", } Bitmap { ReplaceableId 1, } }'
    return f"Version {{ FormatVersion {version}, }} {textures} Materials {{ Material {{ {text} }} }}"


@pytest.mark.parametrize(
    ("path", "code", "better"),
    [
        ("skin.png", "texture-extension", "skin.blp"),
        (r"v1.2\skin", "texture-extension", r"v1.2\skin.blp"),
        (r"C:\art\skin.blp", "texture-path-form: drive letter", "skin.blp"),
        (r"Textures\\skin.blp", "texture-path-form: doubled", r"Textures\skin.blp"),
        ("skin.blp ", "texture-path-form: space", "skin.blp"),
    ],
)
def test_paths_that_do_not_load(path, code, better):
    check(bitmap(f'Image «"{path}"»,'), code, among=TEXTURES, fixed=bitmap(f'Image "{better}",'))


@pytest.mark.parametrize("path", ["A.BLP", "units/my skin.tif", r"war3.w3mod:Textures\a.dds", "火.tga"])
def test_paths_that_do(path):
    check(bitmap(f'Image "{path}",'), among=TEXTURES)


def test_replaceable_textures():
    check(bitmap('Image "", ReplaceableId 37,'), among=TEXTURES)
    check(bitmap('Image "",').replace("Bitmap", "«Bitmap»"), "texture-empty", among=TEXTURES)
    check(bitmap("ReplaceableId «3»,"), "unknown-replaceable-id", among=TEXTURES)
    check('ParticleEmitter2 "a" { ReplaceableId «-1», }', "unknown-replaceable-id", among=TEXTURES)
    both, after = bitmap('Image «"a.png"», ReplaceableId 1,'), bitmap('Image "", ReplaceableId 1,')
    check(both, "path-and-replaceable-id", among=TEXTURES, fixed=after)


def test_textures_are_looked_for_under_the_roots(tmp_path):
    (tmp_path / "root" / "My Art").mkdir(parents=True)
    (tmp_path / "root" / "My Art" / "Skin.DDS").touch()
    (tmp_path / "outside.blp").touch()
    roots = (str(tmp_path / "missing"), str(tmp_path / "root"))
    for path in (r"my art\SKIN.dds", "My Art/skin.tif", r"Textures\Stock.blp"):
        check(bitmap(f'Image "{path}",'), among=TEXTURES, texture_roots=roots)
    for path in (r"my art\other.blp", "skin.dds", r"..\outside.blp", r"My Art\Skin.DDS\a.blp"):
        check(bitmap(f'Image «"{path}"»,'), "texture-not-found", among=TEXTURES, texture_roots=roots)
        check(bitmap(f'Image "{path}",'), among=TEXTURES)


def test_a_texture_beside_the_model_counts_under_any_folder_name(tmp_path):
    analysis = Analysis(
        Settings(texture_roots=(str(tmp_path / "root"),), select=("texture-not-found",)), tmp_path / "a.mdl"
    )
    assert len(analysis.check(parse(bitmap(r'Image "war3mapImported\Skin.blp",').encode()))[1]) == 1
    (tmp_path / "skin.blp").touch()
    assert not analysis.check(parse(bitmap(r'Image "war3mapImported\Skin.blp",').encode()))[1]


def test_no_textures():
    check('«Model» "a" { }', "no-textures", among=["no-textures"])
    check('Model "a" { } Light "a" { }', among=["no-textures"])
    check('«Model» "a" { } Light "a" { }', "no-textures", among=["no-textures"], preset="hive")


def test_a_material_without_layers():
    layer = "\t\tLayer {\n\t\t\tFilterMode None,\n\t\t\tstatic TextureID 0,\n\t\t}\n"
    check(changed(CLEAN, layer, "", "\tMaterial {", "\t«Material» {"), "material-without-layers", fixed=CLEAN)
    check(material("«Layr» { }"), "unknown-keyword", among=MATERIALS)


def test_shaders():
    layer = "Layer {{ Shader {}, }}"
    after = material(layer.format('"Shader_HD_DefaultUnit"'))
    check(material(layer.format('«"Shader_HD_DefaultUnt"»')), "unknown-shader", among=MATERIALS, fixed=after)
    check(material(layer.format('"shader_hd_crystal"') + layer.format('""')), among=MATERIALS)
    check(material('Shader «"Shader_HD_Crystal"», Layer { }', 1000), "unknown-shader", among=MATERIALS, preset="hive")


def test_slots():
    check(material("Layer { static TextureID 0, static TextureID 0 <= 5, }"), among=MATERIALS)
    check(material("Layer { static TextureID 0 <= «6», }"), "hd-slot: no slot 6", among=MATERIALS)
    check(material("Layer { static NormalTextureID 0, static TextureID 0 <= «1», }"), "hd-slot", among=MATERIALS)
    twice = material("Layer { static TextureID 0 <= 2, static «TextureID» 0 <= 2, }")
    check(twice, "duplicate-property", among=MATERIALS)


def test_team_colour_under_an_opaque_layer():
    def used(*arguments):
        return material(*arguments) + " Geoset { MaterialID 0, }"

    layers = "Layer {{ static TextureID 1, }} Layer {{ FilterMode {}, static TextureID 0, }}"
    check(used(layers.format("«None»")), "team-color-covered", among=MATERIALS, fixed=used(layers.format("Blend")))
    check(material(layers.format("None")), among=MATERIALS)
    check(used(layers.format("None, static Alpha 0.5")), among=MATERIALS)
    check(used('Shader "Shader_HD_DefaultUnit", ' + layers.format("None"), 1000), among=MATERIALS)
    check(used("Layer { static TextureID 0, } Layer { static TextureID 1, }"), among=MATERIALS)
