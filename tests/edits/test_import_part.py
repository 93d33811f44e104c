"""An import leaves the host as it was, and the part plays as it did, following its parent."""

import re
from random import Random

import numpy as np
import pytest

import mdl_ls
from mdl_ls import MdlError, edits, ops
from mdl_ls.api.editing import edit
from mdl_ls.api.formats import Format
from mdl_ls.edits import splice
from mdl_ls.model import Model, describe, spaces
from mdl_ls.model.posing.opacity import Opacities
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.hierarchy import descendants, node_of
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import Skin, bound_vertices
from mdl_ls.ops.engine import NODES, SEQUENCES
from mdl_ls.schema import NODE_KINDS, Space
from mdl_ls.schema.geometry import BIND_POSE, GEOSET, GEOSET_ANIM
from mdl_ls.schema.nodes import BONE
from tests.corpus import corpus_files, seeds
from tests.edits.combining import faults, played, real_files, text_of, usable_model
from tests.edits.tangled import tangled
from tests.edits.untidy import untidy
from tests.posed import posed_vertices
from tests.rigs import random_rig
from tests.shown import difference, shown

EXTENT = b"MinimumExtent { -9, -9, 0 }, MaximumExtent { 9, 9, 9 },"


def quad(groups, vertex_groups=b"0, 0, 0, 0,", material=0):
    return b"""Geoset { Vertices 4 { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, }
    Normals 4 { { 0, 0, 1 }, { 0, 0, 1 }, { 0, 0, 1 }, { 0, 0, 1 }, }
    TVertices 4 { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 }, } VertexGroup { %b }
    Faces 1 6 { Triangles { { 0, 1, 2, 1, 2, 3 }, } } %b %b MaterialID %d, }
    """ % (vertex_groups, groups, EXTENT, material)


PEON = mdl_ls.format_mdl(
    b"""Version { FormatVersion 800, } Model "Peon" { NumGeosets 1, NumBones 2, %(extent)b }
    Sequences 4 { Anim "Stand" { Interval { 0, 1000 }, %(extent)b } Anim "Walk" { Interval { 2000, 4500 }, %(extent)b }
    Anim "Death" { Interval { 5000, 6000 }, %(extent)b } Anim "Decay" { Interval { 7000, 67000 }, %(extent)b } }
    GlobalSequences 1 { Duration 400, }
    Textures 2 { Bitmap { Image "Peon.blp", } Bitmap { Image "Steel.blp", } }
    Materials 1 { Material { Layer { FilterMode None, static TextureID 0, } } }
    %(geoset)b GeosetAnim { Alpha 3 { DontInterp, 5000: 1, 5600: 0, 7000: 0, } GeosetId 0, }
    Bone "Root" { ObjectId 0, Translation 2 { Linear, GlobalSeqId 0, 0: { 0, 0, 0 }, 400: { 0, 0, 1 }, } }
    Bone "Hand" { ObjectId 1, Parent 0, Rotation 2 { Linear, 2000: { 0, 0, 0, 1 }, 4500: { 0, 0, 1, 0 }, } }
    Attachment "Origin Ref" { ObjectId 2, AttachmentID 0, }
    PivotPoints 3 { { 0, 0, 0 }, { 10, 0, 50 }, { 0, 0, 0 }, }"""
    % {b"extent": EXTENT, b"geoset": quad(b"Groups 2 2 { Matrices { 0 }, Matrices { 1 }, }", b"0, 0, 1, 1,")}
)
KNIGHT = mdl_ls.format_mdl(
    b"""Version { FormatVersion 800, } Model "Knight" { %(extent)b }
    Sequences 2 { Anim "Stand" { Interval { 100, 1100 }, %(extent)b } Anim "Death" { Interval { 2000, 4000 }, } }
    GlobalSequences 2 { Duration 900, Duration 400, }
    Textures 3 { Bitmap { Image "Knight.blp", } Bitmap { Image "steel.BLP", }
    // Bright
    Bitmap { Image "Spark.blp", } }
    Materials 2 { Material { Layer { FilterMode None, static TextureID 0, } }
    Material { Layer { FilterMode Blend, static TextureID 1, } } }
    %(geoset)b
    // The whole man
    Bone "Root" { ObjectId 0, Scaling 1 { Linear, GlobalSeqId 0, 0: { 2, 2, 2 }, } }
    // Sharp
    Bone "Sword%%BB" { // mdx: escaped
    ObjectId 1, Parent 0, // "Root"
    Translation 4 { Linear, 100: { 0, 0, 0 }, // low
    1100: { 0, 0, 8 }, 2000: { 0, 0, 0 }, 4000: { 4, 0, 0 }, } }
    Helper "Hand" { ObjectId 2, Parent 1, Scaling 2 { Linear, GlobalSeqId 1, 0: { 1, 1, 1 }, 400: { 2, 2, 2 }, } }
    Attachment "Tip Ref" { ObjectId 3, Parent 2, // "Hand"
    AttachmentID 0, }
    PivotPoints 6 { { 0, 0, 0 }, { 1, 2, 3 }, // grip
    { 1, 2, 9 }, { 1, 2, 9 }, { 1, 2, 9 }, { 0, 0, 0 }, }
    ParticleEmitter2 "Sparks" { ObjectId 4, Parent 2, static EmissionRate 9, LifeSpan 1, Rows 1, Columns 1, TextureID 2,
    Visibility 2 { DontInterp, 100: 1, 2000: 1, } }
    EventObject "SNDxDFOO" { ObjectId 5, Parent 1, EventTrack 1 { 3000, } }"""
    % {
        b"extent": EXTENT,
        b"geoset": quad(b"Groups 3 4 { Matrices { 0 }, Matrices { 1 }, Matrices { 0, 1 }, }", b"0, 1, 1, 2,", 1),
    }
)
SKINNED = (
    random_rig(2) + b'Textures { Bitmap { Image "a.blp", } } Materials { Material { Layer { static TextureID 0, } } }'
)


def two_sided(data):
    """A generated model's normals point anywhere, so some of its triangles are inside out unless that cannot show."""
    return re.sub(rb"\bLayer\s*\{", b"Layer { TwoSided,", data)


def imported(host, source, **arguments):
    result = edit(host, Format.MDL, [ops.ImportPart(source, **arguments)])
    assert faults(result.data) <= faults(host, source)
    return result.data, Model.of(result.data), result.notes


def node(model, name):
    return NODES.find(model, name).owner


def assert_host_is_as_it_was(host, result):
    gone, _, changed = difference(shown(text_of(host), 40), shown(text_of(result), 40))
    assert not gone
    assert {aspect.what for aspect in changed} <= {"extent", "hidden"}


def corners(geoset):
    return np.concatenate([[], *(table.flat for table in Mesh(geoset).faces)]).astype(int).reshape(-1, 3)


def apart(model):
    """The sequences that share no time with another."""
    intervals = model[timeline.intervals]
    overlaps = [sum(start <= last and first <= end for first, last in intervals) for start, end in intervals]
    names = [sequence.name for sequence in model[timeline.sequences]]
    return [index for index, count in enumerate(overlaps) if count == 1 and names.count(names[index]) == 1]


def assert_part_follows(data, root, parent, offset):
    """A model takes a part of itself, so that each sequence has a namesake of its own length."""
    source = Model.of(text_of(data))
    result = mdl_ls.apply(data, ops.ImportPart(data, node=[root], parent=parent, offset=offset))
    model, ids, top = Model.of(text_of(result)), descendants(source, root), node_of(source, root)
    assert_host_is_as_it_was(data, result)
    assert faults(result).keys() <= faults(data).keys()
    joints = Skeleton(source, [parent, *ids]).joints
    if any(joints[id_].ignores for id_ in ids):
        return result
    by = joints[parent].pivot - joints[root].pivot + offset
    cut = [splice.delete(source, top, line) for line in top.all("Parent")]
    alone = Model.of(edits.apply(text_of(data), edits.resolve(source.tree, cut)))
    kept = {}
    for index, geoset in enumerate(alone.blocks(GEOSET)):
        triangles, skin = corners(geoset), Skin(geoset)
        if (moved := skin.moved_by(ids)).all() or moved[triangles].all(axis=1).any():
            triangles = triangles[moved[triangles].all(axis=1)]
            kept[index] = triangles, ~skin.moved_by(set(alone[spaces.node_ids]) - ids)[triangles]
    first = len(source.blocks(GEOSET))
    assert len(model.blocks(GEOSET)) == first + len(kept)
    for sequence in apart(source)[:6]:
        start, end = source[timeline.intervals][sequence]
        moments = Moments.within(start, end, np.linspace(start, end, 5).round())
        matrix = Skeleton(source, [parent]).matrices(moments, moments.times - start)[parent]
        for new, (old, (triangles, is_own)) in enumerate(kept.items(), first):
            before = posed_vertices(alone, alone.blocks(GEOSET)[old], sequence, moments.times)[:, triangles[is_own]]
            expected = (before + by) @ np.swapaxes(matrix[..., :3], -1, -2) + matrix[..., None, :, 3]
            geoset = model.blocks(GEOSET)[new]
            after = posed_vertices(model, geoset, sequence, moments.times)[:, corners(geoset)[is_own]]
            np.testing.assert_allclose(after, expected, atol=0.02 * (1 + np.abs(expected).max(initial=0) / 10))
            assert (
                describe.name(model, Target(geoset)).lower()
                == describe.name(source, Target(source.blocks(GEOSET)[old])).lower()
            )
            was, now = Opacities(source, moments).of(old), Opacities(model, moments).of(new)
            assert ((now == 0) | np.isclose(now, was, atol=0.02)).all()
    return result


@pytest.mark.parametrize("seed", seeds(6))
def test_generated_models_take_a_part_of_themselves(seed):
    random = Random(seed)
    data = two_sided(untidy(seed) if seed % 2 else tangled(seed // 2))
    root = max(random.sample(range(12), 4), key=lambda id_: len(descendants(Model.of(data), id_)))
    assert_part_follows(data, root, random.randrange(13), (1, -2, 3))


@pytest.mark.parametrize("seed", seeds(6))
def test_generated_models_take_from_each_other(seed):
    host, source = untidy(seed), two_sided((tangled, untidy)[seed % 2](seed + 1000))
    wanted = [{}, {"geoset": [seed % 3]}, {"node": [seed % 12], "geoset": [0]}][seed % 3]
    result, _, _ = imported(host, source, parent=seed % 12 or None, **wanted)
    assert_host_is_as_it_was(host, result)


def is_faultless(data):
    return (model := usable_model(data)) and model[bound_vertices] and not faults(data)


@pytest.mark.parametrize("path", real_files(every=25), ids=lambda path: path.name)
def test_real_models(path):
    data, random = path.read_bytes(), Random(path.name)
    if not (model := usable_model(data)):
        pytest.skip("not a sound model with sequences")
    bones = sorted(model[bound_vertices].keys() & set(model[spaces.node_ids]))
    refused = {"bad-material-id", "bad-texture-id", "bad-global-seq-id", "bad-texture-anim-id"}
    if bones and refused.isdisjoint(faults(data)):
        assert_part_follows(data, random.choice(bones), random.choice(model[spaces.node_ids]), (5, 0, 0))
    small = [other for other in corpus_files("mdl", "mdx") if other.stat().st_size < 500_000]
    source = next(filter(is_faultless, (other.read_bytes() for other in random.sample(small, len(small)))))
    result = mdl_ls.apply(data, ops.ImportPart(source, parent=min(bones or model[spaces.node_ids], default=None)))
    assert_host_is_as_it_was(data, result)
    assert faults(result) <= faults(data)


def test_a_weapon_in_a_hand():
    data, model, notes = imported(PEON, KNIGHT, node=[1], parent="Hand")
    assert_host_is_as_it_was(PEON, data)
    labels = [node_of(model, id_).label for id_ in range(len(model[spaces.node_ids]))]
    assert labels == ["Root", "Hand", "Sword%BB", "Hand 2", "Origin Ref", "Tip Ref", "Sparks", "SNDxDFOO"]
    assert notes == ['gave a number to each name that was taken: "Hand 2"']
    assert node(model, "Sword%BB").integer("Parent") == 1
    assert node(model, "Tip Ref").integer("AttachmentID") == 1
    # Only the triangle that it moves, without the bone that stayed behind.
    sword = model.blocks(GEOSET)[1]
    assert Mesh(sword).vertices[corners(sword)].tolist() == [[[10, -2, 47], [9, -1, 47], [9, -2, 48]]]
    assert Skin(sword).groups == ((2,),)
    assert len(Mesh(sword).sequence_extents) == 4
    assert re.findall(rb'Image "(.*)"', data) == [b"Peon.blp", b"Steel.blp", b"Spark.blp"]
    assert model[timeline.durations] == (400,)
    assert b"NumGeosets 2," in data


def test_comments_come_along_with_what_they_are_about():
    data, _, _ = imported(PEON.replace(b"\n", b"\r\n"), KNIGHT, node=[1], parent="Hand")
    text = re.sub(r"\s+", " ", data.decode())
    for kept in ('// Sharp Bone "Sword%BB" { // mdx: escaped', "// Bright Bitmap", "// low", 'Parent 3, // "Hand 2"'):
        assert kept in text
    assert "{ 10, 0, 50 }, // grip" in text
    assert "whole man" not in text
    assert b"\n" not in data.replace(b"\r\n", b"")


def test_keys_are_stretched_over_a_namesake_and_loop_elsewhere():
    _, model, _ = imported(PEON, KNIGHT, node=[1])
    track = node(model, "Sword%BB").child("Translation")
    np.testing.assert_allclose(played(track, (2000, 4500), [0, 500, 1250, 2500])[:, 2], [0, 4, 2, 4], atol=0.01)
    assert played(track, (5000, 6000), [500]).tolist() == [[2, 0, 0]]
    assert Table(track).times[-1] == 7000  # One key is enough where it is hidden.
    assert Table(node(model, "SNDxDFOO").child("EventTrack")).times.tolist() == [5500]


@pytest.mark.parametrize("stand", [b"", b"600: { 0, 0, 3 },", b"600: { 0, 0, 3 }, 700: { 0, 0, 5 }, 800: { 0, 0, 3 },"])
@pytest.mark.parametrize("name", [b"Stand", b"Spell"])
def test_a_sequence_that_ends_where_the_next_starts_does_not_play_its_keys(name, stand):
    source = re.sub(rb"(?s)\b100: \{.*?8 \},", stand, KNIGHT).replace(b"2000: { 0, 0, 0 }", b"2000: { 9, 0, 0 }")
    _, model, _ = imported(PEON.replace(b"Walk", name).replace(b"2000, 4500", b"2000, 5000"), source, node=[1])
    values = played(node(model, "Sword%BB").child("Translation"), (2000, 5000), [0, 1000, 2999])
    assert values[:, 0].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    "switch", [b"DontInterp, 100: 1, 2000", b"Linear, 100: 1, 2000", b"DontInterp, GlobalSeqId 1, 0: 1, 400"]
)
def test_it_is_hidden_whenever_the_body_is(switch):
    _, model, _ = imported(PEON, re.sub(rb"DontInterp,\s+100: 1,\s+2000", switch, KNIGHT), node=[1])
    for track in (node(model, "Sparks").child("Visibility"), model.blocks(GEOSET_ANIM)[1].child("Alpha")):
        assert played(track, (2000, 4500), [0, 2500]).ravel().tolist() == [1, 1]
        assert played(track, (5000, 6000), [0, 599, 600, 1000]).ravel().tolist() == [1, 1, 0, 0]
        assert not played(track, (7000, 67000), [0, 30000, 60000]).any()


def test_an_emitter_that_is_off_in_stand_plays_as_where_it_is_on():
    _, model, notes = imported(
        PEON, KNIGHT.replace(b"100: 1,", b"100: 0,").replace(b"Death", b"Birth"), node=["Sparks"]
    )
    assert played(node(model, "Sparks").child("Visibility"), (0, 1000), [0, 1000]).all()
    assert 'plays as in sequence "Birth"' in notes[0]


def test_what_the_source_hides_in_death_stays_off_the_corpse():
    host = PEON.replace(b"5600: 0", b"5600: 1").replace(b"7000: 0", b"7000: 1")
    _, model, _ = imported(host, KNIGHT.replace(b"2000: 1,", b"2000: 0,"), node=["Sparks"])
    track = node(model, "Sparks").child("Visibility")
    assert [played(track, interval, [9]).item() for interval in model[timeline.intervals]] == [1, 1, 0, 0]


def test_a_part_for_a_sequence_that_hides_the_body_is_said_never_to_show():
    _, model, notes = imported(
        PEON, KNIGHT.replace(b"100: 1,", b"100: 0,").replace(b"Death", b"Decay"), node=["Sparks"]
    )
    assert not Table(node(model, "Sparks").child("Visibility")).keys.values.any()
    assert "and so never" in notes[0]


def test_a_burst_that_never_plays_keeps_a_track():
    burst = b"Squirt, EmissionRate 1 { DontInterp, 3000: 9, }"
    _, model, _ = imported(PEON, KNIGHT.replace(b"static EmissionRate 9,", burst).replace(b"Death", b"Spell"))
    assert Table(node(model, "Sparks").child("EmissionRate")).flat.tolist() == [0, 0]


def test_an_event_that_would_never_fire_is_left_out():
    data, _, notes = imported(PEON, KNIGHT.replace(b"Death", b"Spell"), node=[1])
    assert b"EventObject" not in data
    assert 'never fire: "SNDxDFOO"' in notes[0]


def test_a_second_import_adds_no_resources():
    once, first, _ = imported(PEON, KNIGHT)
    _, second, _ = imported(once, KNIGHT)
    for space in (Space.TEXTURE, Space.MATERIAL, Space.GLOBAL_SEQUENCE):
        assert len(spaces.members(second, space)) == len(spaces.members(first, space))


def test_a_bare_host():
    _, model, notes = imported(b'Version { FormatVersion 800, }\nModel "Bare" { }', KNIGHT)
    assert model[timeline.sequences] == (("Stand", (0, 1000)),)
    assert 'added the sequence "Stand"' in notes[0]
    assert len(model.blocks(*NODE_KINDS)) == 5


@pytest.mark.parametrize("zeros", [b"", b"MinimumExtent { 0, 0, 0 }, MaximumExtent { 0, 0, 0 },"])
def test_an_effect_without_bounds_gets_them_with_its_first_vertices(zeros):
    host = b"""Version { FormatVersion 800, } Model "Spell" { } Sequences 1 { Anim "Stand" { Interval { 0, 9 }, %b } }
    Attachment "Origin Ref" { ObjectId 0, } PivotPoints 1 { { 0, 0, 500 }, }"""
    result = mdl_ls.apply(host % zeros, ops.ImportPart(PEON))
    assert "missing-extents" not in [finding.code for finding in mdl_ls.check(result)]
    x, _, z = SEQUENCES.find(Model.of(result), 0).owner.vector("MaximumExtent")
    assert x >= 1 and z >= 500


def test_what_stays_behind_is_not_listed_as_lost():
    source = SKINNED + b'FaceFX "Face" { Path "a.facefx", } BindPose { Matrices 0 { } }'
    assert imported(PEON, source, geoset=[1])[2] == imported(PEON, SKINNED, geoset=[1])[2]


def test_a_geoset_without_bones_gets_one():
    source = re.sub(rb"(?s)\tGroups.*?\n\t\}|\tVertexGroup.*?\}", b"", KNIGHT)
    _, model, _ = imported(PEON, source, geoset=[0], parent="Hand")
    assert Skin(model.blocks(GEOSET)[1]).groups == ((2,),)
    assert node_of(model, 2).integer("Parent") == 1


def test_a_parent_is_not_skipped_with_a_hidden_geoset():
    trail = quad(b"Groups 1 1 { Matrices { 1 }, }") + b"GeosetAnim { Alpha 1 { DontInterp, 0: 0, } GeosetId 1, }"
    host = PEON.replace(b"Parent 0,", b"Parent 0, GeosetId 1, GeosetAnimId 1,") + trail
    _, model, _ = imported(host, KNIGHT, node=[1], parent="Hand")
    assert node(model, "Hand").integer("GeosetAnimId") == -1


def test_bind_poses_get_a_row_before_the_cameras():
    rows = b"".join(b"{ 1, 0, 0, 0, 1, 0, 0, 0, 1, %d, 0, 0 }," % row for row in range(4))
    camera = b'Camera "Eye" { Position { 9, 0, 0 }, FieldOfView 1, FarClip 99, }'
    host = PEON.replace(b"800", b"1000") + camera + b"BindPose { Matrices 4 { %b } }" % rows
    _, model, _ = imported(host, KNIGHT, node=["Sparks"], parent="Hand")
    positions = Table(model.first(BIND_POSE).child("Matrices")).values[:, 9:]
    assert positions.tolist() == [[0, 0, 0], [1, 0, 0], [2, 0, 0], [10, 0, 50], [3, 0, 0]]


def test_a_skin_is_written_in_the_hosts_dialect():
    host = re.sub(rb"(?m)^((?:\d+, ){7}\d+),$", rb"{ \1 },", random_rig(1))
    data, model, _ = imported(host, SKINNED, geoset=[1])
    assert "dialect-mismatch" not in faults(data)
    assert len(model.blocks(GEOSET)) == 3


@pytest.mark.parametrize("version", [800, 1000, 1200])
def test_a_part_is_converted_to_the_hosts_version(version):
    host = mdl_ls.apply(PEON, ops.SetVersion(version))
    _, model, notes = imported(host, SKINNED, geoset=[1], parent="Hand")
    assert model[spaces.format_version] == version
    assert bool(Skin(model.blocks(GEOSET)[1]).weighted) == (version > 800)
    assert any("for version 800: lost" in note for note in notes) == (version == 800)


@pytest.mark.parametrize(("stored", "expected"), [(2, b"3"), (0, b"0")])
def test_a_stored_texture_id_follows_its_texture(stored, expected):
    host, source = (mdl_ls.apply(data, ops.SetVersion(1100)) for data in (PEON.replace(b"Steel", b"Iron"), KNIGHT))
    source = source.replace(b"Layer {", b"Layer { // mdx: texture=%d" % stored)
    data, _, _ = imported(host, source, node=[1])
    assert re.findall(rb"texture=(\d+)", data) == [expected]


def test_a_skinned_bone_past_255_is_refused():
    bones = b"".join(b'Bone "B%d" { }' % id_ for id_ in range(255))
    with pytest.raises(MdlError, match="above 255"):
        mdl_ls.apply(b'Version { FormatVersion 1000, } Model "Many" { }' + bones, ops.ImportPart(SKINNED))


@pytest.mark.parametrize("wanted", [{}, {"node": ["Sparks"]}, {"node": [1]}, {"geoset": [0]}])
def test_a_gap_in_the_ids_of_the_source_makes_no_difference(wanted):
    expected, _, _ = imported(PEON, KNIGHT, parent="Hand", **wanted)
    moved_on = re.sub(rb"(ObjectId|Parent) ([2-5])", lambda id_: b"%b %d" % (id_[1], int(id_[2]) + 1), KNIGHT)
    with_spare_pivot = moved_on.replace(b"Points 6", b"Points 7").replace(b"// grip", b"// grip\n\t{ 7, 7, 7 },")
    for source in (with_spare_pivot, KNIGHT.replace(b"ObjectId 5", b"ObjectId 9")):
        assert imported(PEON, source, parent="Hand", **wanted)[0] == expected
    _, _, notes = imported(PEON, moved_on, **wanted)
    assert "its pivots do not fit" in notes[0]


def test_a_node_of_a_source_with_a_gap_goes_by_the_id_that_is_written():
    data, _, _ = imported(PEON, KNIGHT.replace(b"ObjectId 5", b"ObjectId 9"), node=[9])
    assert b"SNDxDFOO" in data


@pytest.mark.parametrize("keys", [b"700: { 0, 0, 3 }, 1100: { 0, 0, 8 }, 700", b"700: { 0, 0, 3 }, 700", b"700"])
def test_keys_that_are_written_anew_lose_their_faults(keys):
    source = re.sub(rb"\b100: \{", b"500: {", KNIGHT).replace(b"1100: {", keys + b": {")
    assert faults(source)
    data, _, _ = imported(PEON, source, node=[1])
    assert not faults(data)


def test_triangles_that_are_inside_out_in_the_source_come_as_they_are():
    """Only the modeller knows whether the faces or the normals are wrong, or neither."""
    source = KNIGHT.replace(b"0, 1, 2, 1, 2, 3", b"0, 1, 2, 3, 2, 1")
    model = Model.of(result := mdl_ls.apply(PEON, ops.ImportPart(source, node=[1])))
    assert corners(model.blocks(GEOSET)[1]).tolist() == [[2, 1, 0]]
    assert list(faults(result) - faults(source)) == ["inside-out-faces"]


def test_nodes_without_written_ids_keep_theirs():
    host, source = (re.sub(rb"\tObjectId \d+,\n", b"", data) for data in (PEON, KNIGHT))
    data, model, _ = imported(host, source, node=[1], parent="Hand")
    assert_host_is_as_it_was(host, data)
    assert [bone.integer("ObjectId") for bone in model.blocks(BONE)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("source", "arguments", "reason"),
    [
        (KNIGHT, {"node": ["Spark"]}, 'in the source, there is no node "Spark"; did you mean "Sparks"'),
        (KNIGHT, {"parent": "Sparks"}, '^there is no node "Sparks"'),
        (KNIGHT[:-9], {}, "the source cannot be used"),
        (KNIGHT.replace(b"ObjectId 5", b"ObjectId 4"), {}, "the source cannot be used: some of its nodes share"),
        (KNIGHT.replace(b"MaterialID 1", b"MaterialID 7"), {}, "material 7, which the source does not have"),
        (b'Version { FormatVersion 800, } Model "Bare" { }', {}, "nothing to import"),
    ],
    ids=range(6),
)
def test_refusals(source, arguments, reason):
    with pytest.raises(MdlError, match=reason):
        mdl_ls.apply(PEON, ops.ImportPart(source, **arguments))
