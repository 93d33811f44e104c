"""A model plays the same in another version, or it is told what it loses."""

from itertools import combinations, islice

import numpy as np
import pytest

import mdl_ls
from mdl_ls import MdlError, edits, ops
from mdl_ls.model import Model, spaces
from mdl_ls.model.views.skin import Skin
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import VERSIONS
from tests.corpus import THOROUGH, corpus_cases, seeds
from tests.edits.combining import faults, text_of, usable_model
from tests.edits.untidy import untidy
from tests.markup import TORCH, changed, reports_of
from tests.posed import posed_vertices
from tests.shown import difference, shown

TRIANGLE = b"""Geoset {
	Vertices 3 { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, }
	Normals 3 { { 0, 0, 1 }, { 0, 0, 1 }, { 0, 0, 1 }, }
	TVertices 3 { { 0, 0 }, { 1, 0 }, { 0, 1 }, }
	Tangents 3 { { 1, 0, 0, 1 }, { 1, 0, 0, 1 }, { 1, 0, 0, 1 }, }
	SkinWeights 3 {
		0, 0, 0, 0, 255, 0, 0, 0,
		1, 0, 0, 0, 127, 128, 0, 0,
		0, 1, 0, 0, 25, 230, 0, 0,
	}
	Faces 1 3 { Triangles { { 0, 1, 2 }, } }
	Groups 2 2 { Matrices { 0 }, Matrices { 1 }, }
	MaterialID 0,
	LevelOfDetail %d,
}
"""
HD = b"""Version { FormatVersion 1000, }
Model "Knight" { NumGeosets 2, NumBones 2, NumParticleEmittersPopcorn 1, NumFaceFX 1, NumEvents 1, }
Sequences 1 { Anim "Stand" { Interval { 0, 100 }, } }
Textures 6 {
	Bitmap { Image "normal.dds", }
	Bitmap { Image "diffuse.dds", }
	Bitmap { Image "orm.dds", }
	Bitmap { Image "glow.dds", }
	Bitmap { Image "", ReplaceableId 1, }
	Bitmap { Image "sky.dds", }
}
Materials 1 {
	Material {
		TwoSided,
		Shader "Shader_HD_DefaultUnit",
		Layer {
			FilterMode None,
			Unlit,
			static TextureID 1,
			Alpha 2 { Linear, 0: 1, 100: 0, }
		}
		Layer { FilterMode None, }
		Layer {
			static TextureID 2,	// rough
		}
		Layer {
			// It blinks.
			TextureID 2 {	// mdx: static=3
				DontInterp, 0: 3, 50: 2,
			}
		}
		Layer { static TextureID 4, }
		Layer { static TextureID 5, }
	}
}
%b%bBone "Hip" { ObjectId 0, }
Bone "Arm" { ObjectId 1, Translation 2 { Linear, 0: { 0, 0, 0 }, 100: { 0, 0, 10 }, } }
PivotPoints 4 { { 0, 0, 0 }, { 0, 0, 1 }, { 0, 0, 2 }, { 0, 0, 3 }, }
ParticleEmitterPopcorn "Dust" { ObjectId 2, Path "dust.pkfx", }
EventObject "SNDxDFOO" { ObjectId 3, Parent 2, EventTrack 1 { 0, } }
FaceFX "Face" { Path "knight.facefx", }
""" % (TRIANGLE % 0, TRIANGLE % 1)


def in_version(data, version, allow_loss=False):
    result = mdl_ls.apply(data, ops.SetVersion(version, allow_loss))
    assert mdl_ls.mdl_to_mdx(text_of(result))[12:16] == version.to_bytes(4, "little")
    assert faults(result) <= faults(data)
    return result


def words(data):
    return b" ".join(data.split())


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("version", sorted(VERSIONS)[2:])
def test_an_hd_model_comes_back_from_each_later_version(version, binary):
    there = in_version(mdl_ls.mdl_to_mdx(HD) if binary else HD, version)
    assert mdl_ls.mdl_to_mdx(text_of(in_version(there, 1000))) == mdl_ls.mdl_to_mdx(HD)


def test_the_version_of_the_beta_is_refused():
    with pytest.raises(MdlError, match="may not load it; give 1000"):
        in_version(HD, 900)


def test_a_model_of_the_beta_takes_a_part_and_can_leave_that_version():
    beta = TORCH.replace("FormatVersion 800", "FormatVersion 900").encode()
    combined = mdl_ls.apply(beta, ops.ImportPart(in_version(HD, 1200), geoset=[0]))
    assert faults(combined) <= faults(beta, HD)
    assert "version-900" not in faults(in_version(combined, 1000))


def test_six_layers_become_slots_with_their_comments():
    assert (
        b'Unlit, Shader "Shader_HD_DefaultUnit", static TextureID 1, static TextureID 0 <= 1, '
        b"static TextureID 2 <= 2, // rough // It blinks. EmissiveTextureID 2 { // mdx: static=3"
    ) in words(result := in_version(HD, 1100))
    assert result.count(b"Layer {") == 1
    assert result.endswith(HD[HD.index(b"Geoset {") :])


def test_six_layers_that_each_name_the_shader_stay_six():
    named = HD.replace(b"Layer {", b"Layer { ShaderTypeId 1,")
    assert mdl_ls.mdl_to_mdx(in_version(named, 1000)) == mdl_ls.mdl_to_mdx(HD)


@pytest.mark.parametrize("versions", [[800], [1100, 1000], [1800, 800]])
def test_line_ends_stay(versions):
    steps = [ops.SetVersion(version, allow_loss=True) for version in versions]
    assert mdl_ls.apply(HD.replace(b"\n", b"\r\n"), *steps) == mdl_ls.apply(HD, *steps).replace(b"\n", b"\r\n")


def test_a_missing_slot_gets_a_neutral_texture():
    sparse = in_version(HD, 1100).replace(b"static TextureID 0 <= 1,", b"").replace(b"static TextureID 4 <= 4,", b"")
    result = words(in_version(sparse, 1000))
    assert b"Textures 7 {" in result
    assert b'Image "Textures\\normal.dds"' in result
    assert result.index(b"TextureID 6,") < result.index(b"TextureID 2,") < result.index(b"TextureID 4,")


def test_a_loss_is_listed_and_refused():
    with pytest.raises(MdlError, match="--allow-loss") as refusal:
        mdl_ls.apply(HD, ops.SetVersion(800))
    for loss in (
        "1 geoset of lower",
        "HD shading",
        "team colour",
        "weights of 1 vertex",
        "Popcorn",
        "Tangents",
        "FaceFX",
    ):
        assert loss in str(refusal.value)


@pytest.mark.parametrize("by_way_of", [1000, 1800])
def test_hd_becomes_classic(by_way_of):
    result = in_version(in_version(HD, by_way_of), 800, allow_loss=True)
    fade = b"Alpha 2 { Linear, 0: 1, 100: 0, }"
    assert (
        b'Textures 2 { Bitmap { Image "diffuse.dds", } Bitmap { Image "", ReplaceableId 1, } } Materials 1 { Material {'
        b" Layer { FilterMode None, TwoSided, Unshaded, static TextureID 1, %b }"
        b" Layer { FilterMode Blend, TwoSided, Unshaded, static TextureID 0, %b } } }" % (fade, fade)
    ) in words(result.replace(b"// It blinks.", b""))
    assert b"{ NumGeosets 1, NumBones 2, NumEvents 1, }" in words(result)
    model = Model.of(result)
    assert model[spaces.node_ids] == (0, 1, 2)
    assert posed_vertices(model, model.first(GEOSET), 0, [100])[0, :, 2].tolist() == [0, 5, 10]


def test_team_colour_does_not_fill_the_holes_of_a_cut_out():
    result = in_version(HD.replace(b"None,\n", b"Transparent,\n"), 800, allow_loss=True)
    assert result.count(b"Layer {") == result.count(b"Bitmap {") == 1


def test_a_popcorn_emitter_that_moves_others_stays_as_a_helper():
    data = HD.replace(b'Path "dust.pkfx",', b'Path "dust.pkfx", Translation 1 { Linear, 0: { 1, 0, 0 }, }')
    assert b'Helper "Dust" { ObjectId 2, Translation 1 {' in in_version(data, 800, allow_loss=True)


def skinned(rows, version=1000):
    bones = b"".join(b'Bone "B%d" { ObjectId %d, }\n' % (id_, id_) for id_ in range(np.max(np.array(rows)[:, :4]) + 1))
    skin = ",".join(str(number) for row in rows for number in row).encode()
    geoset = b"Geoset { Vertices { %b } SkinWeights { %b, } }" % (b"{ 0, 0, 0 }," * len(rows), skin)
    return b'Version { FormatVersion %d, }\nModel "Skin" { }\n%b\n%b' % (version, geoset, bones)


def test_the_rarest_groups_give_way_to_the_limit():
    pairs = list(islice(combinations(range(30), 2), 400))
    pairs += pairs[-1:] * 5
    skin = Skin(
        Model.of(in_version(skinned([[*pair, 0, 0, 140, 115, 0, 0] for pair in pairs]), 800, True)).first(GEOSET)
    )
    groups = [skin.groups[index] for index in skin.vertex_groups]
    assert 240 < len(skin.groups) <= 256
    assert groups[-1] == pairs[-1]
    assert all(pair[0] in group for pair, group in zip(pairs, groups, strict=True))


def test_what_cannot_fit_is_refused_even_with_a_loss():
    data = skinned([[bone, 0, 0, 0, 255, 0, 0, 0] for bone in range(257)], 1800)
    for version, reason in ((800, "more than 256 matrix groups"), (1200, "none above 255"), (850, "not a known")):
        with pytest.raises(MdlError, match=reason):
            mdl_ls.apply(data, ops.SetVersion(version, allow_loss=True))


def test_a_light_loses_only_what_the_version_lacks():
    data = b"""Version { FormatVersion 1800, }
Model "Lamp" { }
Light "Lamp" { ObjectId 0, static ShadowIntensity 0.4, ShadowCasting, static Damping 0.00001, }
"""
    assert b"0.4, ShadowCasting, }" in in_version(data, 1300)
    with pytest.raises(MdlError, match=r"lose the `ShadowCasting` of 1 light\."):
        in_version(data, 1200)


def test_items_of_the_former_version_go():
    data = in_version(HD, 1200).replace(b"Layer {\n", b"Layer {\t// mdx: texture=7\n")
    data = data.replace(b"static=3", b"static=3 slot=0,3").replace(b"Weights 3 {", b"Weights 3 {\t// mdx: width=2")
    data += b'Camera "Eye" {\t// mdx: variant=1 extra=%b\n\tPosition { 1, 0, 0 },\n}\n' % (b"00" * 12)
    with pytest.raises(MdlError, match="unknown bytes of 1 camera"):
        in_version(data, 1000)
    for version, kept in ((1000, [b"static=3"]), (800, [])):
        result = in_version(mdl_ls.mdl_to_mdx(data), version, allow_loss=True)
        assert [line.partition(b"mdx: ")[2] for line in text_of(result).splitlines() if b"mdx: " in line] == kept


def test_the_fix_that_raises_the_version_converts_the_materials():
    data = HD + b'Light "Lamp" { ObjectId 4, static ShadowIntensity 0.4, }\n'
    model, reports = reports_of(data)
    [fix] = [fix for report in reports for fix in report.fixes if fix.title == "Change the version to 1200"]
    assert edits.apply(data, fix.changes(model)) == in_version(data, 1200)


REFORGED = sorted(set(VERSIONS) - {800, 900})


@pytest.mark.parametrize("seed", seeds(len(REFORGED)))
def test_generated_models_show_the_same_after_a_round_trip(seed):
    data = untidy(seed)
    there = in_version(data, REFORGED[seed % len(REFORGED)])
    back = in_version(there, Model.of(data)[spaces.format_version])
    assert not difference(shown(data), shown(back))


@pytest.mark.parametrize("seed", seeds(8))
def test_generated_models_lose_only_exact_weights_in_the_classic_game_and_are_told_so(seed):
    data = untidy(seed)
    weighted = [geoset for geoset in Model.of(data).blocks(GEOSET) if Skin(geoset).weighted]
    classic = in_version(data, 800, allow_loss=True)
    assert not difference(shown(classic), shown(in_version(classic, Model.of(data)[spaces.format_version])))
    found = difference(shown(data), shown(classic))
    assert not found.gone
    assert not found.new
    assert {(aspect.part, aspect.what) for aspect in found.changed} <= {
        (f"geoset {geoset.integer('SelectionGroup')}", "pose") for geoset in weighted
    }
    if found.changed:
        with pytest.raises(MdlError, match="exact skin weights"):
            in_version(data, 800)


def _reforged_and_some_others(paths):
    small = [path for path in paths if path.stat().st_size < 500_000]
    return paths if THOROUGH else [path for path in small if b"_HD_" in path.read_bytes()] + small[::25]


@pytest.mark.parametrize(
    "path", corpus_cases("mdl", "mdx", choose=_reforged_and_some_others), ids=lambda path: path.name
)
def test_real_models(path):
    if not (model := usable_model(data := path.read_bytes())):
        pytest.skip("not a sound model with sequences")
    before = shown(data, 2)
    own = 1000 if model[spaces.format_version] == 900 else model[spaces.format_version]
    assert not difference(before, shown(in_version(in_version(data, 1800), own), 2))
    classic = in_version(data, 800, allow_loss=True)
    assert in_version(classic, 800) == classic
    if not any(Skin(geoset).weighted or geoset.integer("LevelOfDetail") for geoset in model.blocks(GEOSET)):
        assert not [aspect for aspect in difference(before, shown(classic, 2)).changed if aspect.what == "pose"]


def test_sequences_that_overlap_are_parted_for_the_classic_game_and_play_as_before():
    more = 'Anim "Walk" { Interval { 800, 3000 }, } Anim "Spell" { Interval { 0, 900 }, }'
    text = changed(TORCH, "FormatVersion 800", "FormatVersion 1000", "Sequences 2 {", f"Sequences 4 {{ {more}")
    data = mdl_ls.apply(text.encode(), ops.ComputeExtents())
    result = in_version(data, 800)
    assert "sequence-overlap" not in {finding.code for finding in mdl_ls.check(result)}
    assert not {aspect.what for aspects in difference(shown(data), shown(result)) for aspect in aspects} & {
        "pose",
        "look",
    }


@pytest.mark.parametrize("version", [800, 1000])
@pytest.mark.parametrize(
    "change", [(b"static TextureID 2 <= 2,", b"static TextureID 4294967295 <= 2,"), (b"static TextureID 1,", b"")]
)
def test_an_empty_slot_leaves_no_layer_without_a_texture(change, version):
    data = changed(in_version(HD, 1100), *change)
    assert "bad-texture-id" not in faults(in_version(data, version, allow_loss=True))
