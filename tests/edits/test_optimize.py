"""What `optimize` drops, what it must keep, and what it says."""

import re
import zlib

import numpy as np
import pytest

import mdl_ls
from mdl_ls import MdlError, ops, progress
from mdl_ls.api.editing import edit
from mdl_ls.api.formats import Format
from mdl_ls.model import Model
from mdl_ls.model.tables import Table
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.track import TIMED
from mdl_ls.schema.geometry import GEOSET
from tests.edits.deviation import deviation
from tests.rigs import baked_rig, braced

_NOISE = np.random.default_rng(0).random((40, 3))
_UNPLAYED = "".join(f"{90_000 + time}: {braced(row)},\n" for time, row in enumerate(_NOISE))
_BALLAST = f'Helper "Ballast" {{ ObjectId 9, Translation 41 {{ Linear, 0: {{ 1, 1, 1 }},\n{_UNPLAYED}}} }}\n'
"""Keys that never play, so that deflate's whims cannot make a tiny saving a loss."""


def model(*blocks, sequences=((100, 500), (1000, 1400))):
    anims = "".join(f'Anim "Stand" {{ Interval {braced(interval)}, }}\n' for interval in sequences)
    head = f'Version {{ FormatVersion 800, }}\nModel "M" {{ }}\nSequences {{\n{anims}}}\n'
    return (head + "GlobalSequences { Duration 300, }\n" + "\n".join(blocks) + "\n" + _BALLAST).encode()


def track(name, interpolation, keys):
    rows = "".join(f"{time}: {value},\n" for time, value in keys)
    return f"{name} {len(keys)} {{\n{interpolation},\n{rows}}}\n"


def moving(interpolation, *keys):
    rows = [(time, braced((x, 0, 0))) for time, x in keys]
    return f'Bone "B" {{ ObjectId 0,\n{track("Translation", interpolation, rows)}}}'


def times_left(data, tolerance=None):
    """Of the first track, or None if it is gone."""
    after = Model.of(mdl_ls.apply(data, ops.Optimize(tolerance)))
    found = [each for kind in TIMED for each in after.entities.get(kind, ()) if each.parent.label != "Ballast"]
    return Table(found[0]).times.tolist() if found else None


@pytest.mark.parametrize(
    ("interpolation", "keys", "left"),
    [
        ("Linear", [(0, 1), (50, 2), (100, 3), (500, 4), (700, 5)], [0, 100, 500]),
        ("Linear", [(100, 1), (200, 1), (300, 1), (500, 2)], [100, 300, 500]),
        ("Linear", [(100, 0), (200, 1), (400, 3), (500, 7)], [100, 400, 500]),
        ("Linear", [(100, 5), (500, 5), (1000, 5), (1400, 5)], [100, 1000]),
        ("Linear", [(100, 0), (500, 0), (1000, 1), (1400, 0)], [1000, 1400]),
        ("Linear", [(100, 0), (500, 0)], None),
        ("Linear", [(100, 1), (200, 1), (300, 2), (400, 2)], [100, 200, 300, 400]),  # It runs on round the end.
        ("Linear", [(100, 1), (200, 5), (200, 5), (300, 2), (300, 3)], [100, 200, 300, 300]),
        ("DontInterp", [(100, 1), (200, 1), (300, 2), (500, 2), (1000, 2)], [100, 300, 1000]),
        ("Linear, GlobalSeqId 0", [(333, 7), (400, 8)], [333]),
        ("Linear, GlobalSeqId 0", [(0, 7), (100, 7), (400, 8), (500, 9)], [0, 100, 400]),
        ("Linear, GlobalSeqId 0", [(0, 7), (300, 8), (400, 9)], [0, 300]),
        ("Linear", [(500, 1), (100, 1), (700, 1)], [500, 100, 700]),
    ],
)
def test_which_keys_go(interpolation, keys, left):
    assert times_left(model(moving(interpolation, *keys))) == left


def test_each_of_two_overlapping_sequences_keeps_its_ends():
    keys = [(100, 9), (200, 1), (300, 1), (350, 1), (400, 1), (450, 1), (600, 9)]
    assert times_left(model(moving("Linear", *keys), sequences=[(100, 400), (300, 600)])) == [
        100,
        200,
        300,
        400,
        450,
        600,
    ]


def test_tangents_can_move_a_node_between_equal_keys():
    keys = [(time, "{ 0, 0, 0 }, InTan { 9, 0, 0 }, OutTan { 9, 0, 0 }") for time in (100, 300, 500)]
    assert times_left(model(f'Bone "B" {{ {track("Translation", "Hermite", keys)} }}'), 0.1) == [100, 300, 500]


def test_bursts_and_events_act_by_being_there():
    rate = track("EmissionRate", "Linear", [(100, 5.1), (200, 5.1), (300, 5.1), (700, 5.1)])
    assert times_left(model(f'ParticleEmitter2 "P" {{ Squirt, {rate} }}'), 1) == [100, 200, 300]
    assert times_left(model(f'ParticleEmitter2 "P" {{ {rate} }}')) == [100]
    assert times_left(model('EventObject "E" { EventTrack 3 { 100, 200, 700, } }')) == [100, 200]
    assert times_left(model('EventObject "E" { EventTrack 2 { 700, 800, } }')) == [700]


def test_every_sequence_keeps_a_key_that_shows_or_hides():
    alpha = track("Alpha", "DontInterp", [(100, 1), (500, 1), (1000, 0), (1400, 0)])
    assert times_left(model(f"GeosetAnim {{ {alpha} GeosetId 0, }}")) == [100, 1000]


def test_a_fade_is_thinned_and_stays_at_0_exactly_as_long():
    keys = [(100, 0), (110, 0.0001), *((time, (time - 110) / 391) for time in range(120, 501, 10))]
    data = model(f"GeosetAnim {{ {track('Alpha', 'Linear', keys)} GeosetId 0, }}")
    assert times_left(data, 0.1) == [100, 110, 120, 500]
    assert b"110: 0," not in mdl_ls.apply(data, ops.Optimize(0.1))


@pytest.mark.parametrize("tolerance", [None, 0.1])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("time", [200, 300, 700, 800])
@pytest.mark.parametrize("comment", [b" // why", b" /* why */"])
def test_a_row_with_a_comment_stays(tolerance, newline, time, comment):
    data = model(moving("Linear", *((time, 1) for time in (100, 200, 300, 400, 700, 800))))
    row = b"%d: { 1, 0, 0 }," % time
    data = data.replace(row, row + comment).replace(b"\n", newline)
    assert times_left(data, tolerance) == [100, time]
    assert row + comment + newline in mdl_ls.apply(data, ops.Optimize(tolerance))


def geoset(points, groups, corners, material=0):
    return (
        f"Geoset {{ Vertices {len(points)} {{\n" + "".join(f"{braced(point)},\n" for point in points) + "}\n"
        f"VertexGroup {{ {''.join(f'{group},' for group in groups)} }}\n"
        f"Faces 1 {len(corners)} {{ Triangles {{ {braced(corners)}, }} }}\n"
        f"Groups 2 2 {{ Matrices {{ 0 }}, Matrices {{ 1 }}, }} MaterialID {material}, }}"
    )


def test_spare_vertices_and_faces_go_unless_bones_can_pull_them_apart():
    points = [(9, 9, 9), (0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 0, 0), (2, 0, 0), (0, 0, 0)]
    data = model(geoset(points, [0, 0, 0, 0, 0, 0, 1], [1, 4, 3, 2, 4, 3, 1, 2, 5, 1, 6, 2]))
    mesh = Mesh(Model.of(mdl_ls.apply(data, ops.Optimize())).blocks(GEOSET)[0])
    assert mesh.vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0]]
    assert mesh.faces[0].flat.tolist() == [0, 1, 2, 0, 3, 1]


@pytest.mark.parametrize("corners", [[0, 0, 0], [0, 1, 7], [0, 1, 2, 0]])
def test_a_geoset_with_no_real_face_or_a_faulty_one_stays(corners):
    text = geoset([(0, 0, 0), (1, 0, 0), (0, 1, 0), (5, 5, 5)], [0] * 4, corners)
    assert text.encode() in mdl_ls.apply(model(text), ops.Optimize())


_TWICE = (
    'Textures 3 { Bitmap { Image "Spare.blp", } Bitmap { Image "A.blp", } Bitmap { Image "a.BLP", } }',
    "Materials 2 { Material { Layer { static TextureID 1, } } Material { Layer { static TextureID 2, } } }",
    *(geoset([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [0] * 3, [0, 1, 2], material) for material in (0, 1)),
)


def test_materials_that_differ_only_by_repeated_textures_become_one():
    new = mdl_ls.apply(model(*_TWICE), ops.Optimize())
    assert re.findall(rb'"\w+\.blp"|(?:Texture|Material)ID \d|Duration', new, re.IGNORECASE) == [
        *(b'"A.blp"', b"TextureID 0", b"MaterialID 0", b"MaterialID 0")
    ]


def test_a_texture_id_in_a_comment_follows_its_texture():
    textures = 'Textures 3 { Bitmap { Image "Spare.blp", } Bitmap { Image "A.blp", } Bitmap { Image "B.blp", } }'
    layers = "Layer { // mdx: texture=2\nstatic TextureID 1, } Layer { static TextureID 2, }"
    data = model(textures, f"Materials 1 {{ Material {{ {layers} }} }}", _TWICE[2]).replace(b"800", b"1100", 1)
    assert b"// mdx: texture=1\n" in mdl_ls.apply(data, ops.Optimize())


def test_nothing_is_renumbered_beside_an_unknown_chunk():
    edited = edit(model(*_TWICE, "// mdx: chunk=XTRA:0102"), Format.MDL, [ops.Optimize()])
    assert all(block.encode() in edited.data for block in _TWICE)
    assert "a chunk of unknown meaning" in edited.notes[-1]


def _wobbling(*lines, reach):
    """A bone that turns by a thousandth of a radian, with a triangle at some distance."""
    keys = [(100 + 40 * step, braced((0, 0, 0.00051 * (step % 2), 1))) for step in range(11)]
    triangle = geoset([(reach, 0, 0), (reach, 1, 0), (reach, 0, 1)], [0] * 3, [0, 1, 2])
    return model(triangle, f'Bone "B" {{ ObjectId 0, {track("Rotation", "Linear", keys)} {"".join(lines)} }}')


def test_a_small_turn_counts_by_how_far_it_reaches_in_the_world():
    grown = track("Scaling", "Linear", [(100, "{ 100, 100, 100 }")])
    assert times_left(_wobbling(reach=5), 0.1) is None
    assert len(times_left(_wobbling(reach=500), 0.1)) == 11
    assert len(times_left(_wobbling(grown, reach=5), 0.1)) == 11


def test_a_seam_between_a_scaled_bone_and_another_stays_closed():
    points = [(0.123, 4.567, 8.912), (1.1, 0, 0), (0, 1.1, 0)]
    grown = f'Bone "B" {{ ObjectId 0, {track("Scaling", "Linear", [(100, "{ 50, 50, 50 }")])} }}'
    data = model(geoset(points, [0] * 3, [0, 1, 2]), geoset(points, [1] * 3, [0, 1, 2]), grown)
    new = mdl_ls.mdx_to_mdl(mdl_ls.apply(mdl_ls.mdl_to_mdx(data), ops.Optimize(0.1)))
    first, second = (Mesh(each).vertices for each in Model.of(new).blocks(GEOSET))
    assert (first == second).all()
    assert 0 < deviation(mdl_ls.mdx_to_mdl(mdl_ls.mdl_to_mdx(data)), new, 0.1).place <= 0.1


def test_a_rounded_model_is_not_rounded_again_whatever_the_tolerance():
    once = mdl_ls.apply(baked_rig(0), ops.Optimize(0.1))
    again = edit(once, Format.MDL, [ops.Optimize(5)])
    assert again.data == once
    assert again.notes == ["the numbers are round already, so the tolerance was not used"]


def test_a_tolerance_finer_than_the_numbers_is_not_used_and_a_negative_one_is_refused():
    data = baked_rig(0)
    edited = edit(data, Format.MDL, [ops.Optimize(1e-9)])
    assert edited.data == mdl_ls.apply(data, ops.Optimize())
    assert "too fine" in edited.notes[-1]
    with pytest.raises(MdlError, match="cannot be below 0"):
        mdl_ls.apply(data, ops.Optimize(-1))


def test_it_reports_both_sizes_and_savings_that_add_up():
    data = mdl_ls.mdl_to_mdx(model(*_TWICE, moving("Linear", *((100 + 10 * n, 0.01 * n**0.5) for n in range(40)))))
    edited = edit(data, Format.MDX, [ops.Optimize(0.1)])
    before, after = len(zlib.compress(data)), len(zlib.compress(edited.data))
    assert edited.summaries == [
        f"{before:,} to {after:,} bytes after deflate ({after / before:.0%}), "
        f"{len(data):,} to {len(edited.data):,} as MDX"
    ]
    savings = dict(reversed(re.fullmatch(r"(\d+) bytes? from (.*)", note).groups()) for note in edited.notes[:-1])
    assert sum(map(int, savings.values())) == before - after
    assert {"keys that never play", "unused and repeated resources", "keys that interpolation replaces"} <= set(savings)


@pytest.mark.parametrize("seed", range(15, 25))
def test_vertices_are_reordered_only_if_the_whole_file_gains(seed):
    random = np.random.default_rng(seed)
    data = model(geoset(random.random((9, 3)).round(3).tolist(), [0] * 9, random.permutation(9).tolist()))
    notes = edit(data, Format.MDL, [ops.Optimize(0.1)], stored_as=Format.MDX).notes
    assert "played against" in notes[-1]
    assert all(note[0].isdigit() for note in notes if "order of vertices" in note)


def test_its_progress_never_runs_backwards():
    told = []
    token = progress.listener.set(told.append)
    mdl_ls.apply(baked_rig(0), ops.Optimize(0.1))
    progress.listener.reset(token)
    assert len(told) > 20 and told == sorted(told) and 0.8 < told[-1] <= 1
