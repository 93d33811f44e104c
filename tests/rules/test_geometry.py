import random

import numpy as np
import pytest

import mdl_ls
from mdl_ls.model import Model
from mdl_ls.model.tables import integers, weights
from mdl_ls.schema.geometry import GEOSET
from tests import generated
from tests.markup import CASES, CLEAN, TORCH, changed, check

HD = (CASES / "v1100-game-dialect.mdl").read_text()
SKIN_ROW = "0, 0, 0, 0, 255, 0, 0, 0,"
UVS = CLEAN[CLEAN.index("TVertices") : CLEAN.index("VertexGroup")]
FACES = CLEAN[CLEAN.index("Faces") : CLEAN.index("Groups 1")]
ANIM = CLEAN[CLEAN.index("\tAnim {") : CLEAN.rindex("\tAnim {")]
NORMALS = CLEAN[CLEAN.index("Normals") : CLEAN.index("TVertices")]
VERTEX_GROUP = CLEAN[CLEAN.index("VertexGroup") : CLEAN.index("Faces")]
MARKED = ("Geoset {", "«Geoset» {")


@pytest.mark.parametrize(
    ("base", "changes", "expected"),
    [
        (CLEAN, (FACES, "Faces 0 0 { }", *MARKED), "empty-geoset: geoset 0 has no faces"),
        (CLEAN, (FACES, "Faces 1 0 { Triangles { { }, } }", *MARKED), "empty-geoset: geoset 0 has no faces"),
        (CLEAN, ("\nBone", "\n«Geoset» { } Bone", "NumGeosets 1", "NumGeosets 2"), "empty-geoset: crash the game"),
        (CLEAN, ("Normals 4 {", "«Normals» 5 { { 0, 0, 1 },"), "vertex-list-length: `Normals` has 5 rows for 4"),
        (CLEAN, ("VertexGroup {\n\t\t0,", "«VertexGroup» {"), "vertex-list-length"),
        (CLEAN, ("Vertices 4 {\n\t\t{ -20, 0, 0 },", "«Vertices» 3 {"), "vertex-list-length: other lists have 4"),
        (HD, ("SkinWeights 4 {\n\t\t" + SKIN_ROW, "«SkinWeights» 3 {"), "vertex-list-length: has 3 rows"),
        (CLEAN, (NORMALS, "", *MARKED), "vertex-list-length: has 4 vertices but no `Normals`"),
        (CLEAN, (NORMALS, "", VERTEX_GROUP, "", *MARKED), "vertex-list-length: no `Normals` or `VertexGroup`"),
        (CLEAN, (UVS, "", *MARKED), "uv-set-count: no `TVertices`"),
        (CLEAN, (UVS, UVS * 16 + UVS.replace("TVertices", "«TVertices»")), "uv-set-count: 17 UV sets"),
        (CLEAN, ("0, 2, 3 }", "0, «4», 9 }"), "face-index: vertex 4 but the geoset has 4 vertices (0 to 3) (and 1"),
        (CLEAN, ("0, 2, 3 }", "+0, «07», 3 }"), "face-index: vertex 7"),
        (CLEAN, ("0, 2, 3 },", "0, «7», 3 }, // 9.5, 12"), "face-index: vertex 7"),
        (CLEAN, ("0, 2, 3 }", "0, «-1», 3 }"), "face-index"),
        (CLEAN, ("1 6", "1 5", "{ 0, 1, 2, 0, 2, 3 }", "«{» 0, 1, 2, 0, 2 }"), "face-count: 5 indices"),
        (CLEAN, ("1 6", "1 26", "{ 0, 1, 2, 0,", "«{» " + "1, " * 24), "face-count: 26 indices"),
        (CLEAN, ("\t\t0,\n\t}", "\t\t«255»,\n\t}"), "bad-vertex-group: vertex 3 is in group 255"),
        (CLEAN, ("1 1 {\n\t\tMatrices { 0 }", "1 0 { «Matrices» { -1 }"), "empty-matrix-group: names no bone"),
        (CLEAN, ("1 1 {\n\t\tMatrices { 0 }", "1 0 { «Matrices» { }"), "empty-matrix-group"),
        (CLEAN, ("Groups 1 1 {\n\t\tMatrices { 0 },", "«Groups» 0 0 {"), "empty-matrix-group: no matrix groups"),
        (CLEAN, ("Matrices { 0 }", "Matrices { «2» }"), "bound-to-missing-node: vertices are bound to node 2"),
        (CLEAN, ("1 1 {", "2 2 {", "{ 0 },", "{ 0 }, Matrices { «2» },"), "bound-to-missing-node: an unused"),
        (CLEAN, ("Matrices { 0 }", "Matrices { «1» }"), "bound-to-non-bone: to Attachment"),
        (HD, (SKIN_ROW, "0, «7», 0, 0, 254, 1, 0, 0,"), "bound-to-missing-node"),
        (HD, (SKIN_ROW, "0, 0, 0, 0, «0, 0, 0, 0»,"), "skin-weight-sum: no weight"),
        (HD, (SKIN_ROW, "0, 0, 0, 0, «256, -1, 0, 0»,"), "integer-range: not from 0 to 255"),
    ],
)
def test_one_fault_gives_one_finding(base, changes, expected):
    check(changed(base, *changes), expected)


@pytest.mark.parametrize(
    "text",
    [
        changed(CLEAN, UVS, UVS * 16),
        changed(CLEAN, "1 6", "1 24", "{ 0, 1, 2, 0, 2, 3 }", "{ " + "3, " * 23 + "0 }"),
        changed(CLEAN, "1 6", "1 4", "Triangles", "Quads", "2, 0, 2, 3", "2, 3"),
        changed(HD, SKIN_ROW, "0, 999, 1, 0, 255, 0, 0, 0,"),
        changed(HD, "\t\t0,\n" * 4, ""),
    ],
)
def test_near_misses(text):
    check(text)


def test_weights_are_scaled_and_rounding_is_only_information():
    text = changed(HD, SKIN_ROW, "0, 0, 0, 0, «50, 50, 0, 0»,")
    fixed = changed(HD, SKIN_ROW, "0, 0, 0, 0, 128, 127, 0, 0,")
    assert check(text, "skin-weight-sum: add up to 100", fixed=fixed)[0].severity == "warning"
    assert check(text.replace("50, 50", "127, 127"), "skin-weight-sum", fixed=fixed)[0].severity == "info"


def test_a_skinned_bone_above_255():
    text = "Version { FormatVersion %d, } Geoset { SkinWeights { 255, %s, 0, 0, 254, 1, 0, 0, } }"
    check(text % (1000, "«256»"), "skin-index-range", among=[])
    check(text % (1800, 256), among=["skin-index-range"])


def test_skin_and_groups_is_off_unless_asked_for():
    check(HD, among=["skin-and-groups"])
    check(changed(HD, "VertexGroup", "«VertexGroup»"), "skin-and-groups", select=("all",))


@pytest.mark.parametrize(
    ("vertices", "shader", "severity"),
    [(7432, "", None), (7433, "", "info"), (7433, 'Shader "Shader_HD_DefaultUnit",', None), (65537, "", "error")],
)
def test_too_many_vertices(vertices, shader, severity):
    text = f"Materials {{ Material {{ Layer {{ {shader} }} }} }} Geoset {{ Vertices {{ {'{0,0,0},' * vertices} }} }}"
    found = [finding.severity for finding in mdl_ls.check(text.encode()) if finding.code == "too-many-vertices"]
    assert found == [severity] * bool(severity)


def test_too_many_groups():
    def with_groups(count, keyword):
        lines = "\n\t\tMatrices { 0 }," * (count - 1)
        return changed(CLEAN, "Groups 1 1 {", f"{keyword} {count} {count} {{{lines}", "0,\n\t}\n\tF", "255,\n\t}\n\tF")

    check(with_groups(256, "Groups"))
    check(with_groups(257, "«Groups»"), "too-many-groups", fixed=CLEAN)


def test_several_geoset_anims():
    second = 'GeosetAnim {\n\tGeosetId %s,\n}\nBone "Post"'
    text = changed(TORCH, "NumGeosetAnims 1", "NumGeosetAnims 2", 'Bone "Post"', second)
    check(text % "«1»", "several-geoset-anims", fixed=TORCH)
    check(text % 0)


def test_geoset_extents_are_padded_or_trimmed_on_request():
    code = "geoset-extent-count"
    check(changed(CLEAN, ANIM, ""), among=[code])
    for count in (0, 1, 3):
        [report] = check(changed(CLEAN, ANIM * 2, ANIM * count, *MARKED), code, fixed=CLEAN, select=(code,))
        assert not report.fixes[0].safe
    check(changed(CLEAN, ANIM, "", "800", "1000"), among=[code], select=(code,))


@pytest.mark.parametrize("seed", range(30))
def test_the_scan_for_bad_indices_agrees_with_reading_them(seed):
    rng = random.Random(seed)
    top = rng.choice([9, 10, 99, 1000, 4321, 65535, 10**9, 10**12])
    numbers = [rng.randint(0, top) for _ in range(1500)]
    model = Model.of(f"Geoset {{ Faces {{ Triangles {{ {{ {', '.join(map(str, numbers))} }}, }} }} }}".encode())
    table = model.first(GEOSET).child("Faces").children[0]
    largest = max(numbers)
    assert integers.outside(table, largest + 1) is None
    assert integers.outside(table, largest) == (numbers.index(largest), largest, numbers.count(largest))


@pytest.mark.parametrize("seed", range(10))
def test_skins_are_summed_across_the_cuts_between_chunks(seed, small_chunks):
    rng = np.random.default_rng(seed)
    skin = np.hstack([rng.integers(0, 300, (60, 4)), rng.choice([0, 0, 0, 85, 255], (60, 4))])
    model = Model.of(f"Geoset {{ SkinWeights {{ {', '.join(map(str, skin.ravel()))}, }} }}".encode())
    table = model.first(GEOSET).child("SkinWeights")
    found, sums, weighted = weights.summary_of(table), skin[:, 4:].sum(axis=1), skin[:, 4:] > 0
    assert len(table.rows) > 3
    assert found.bones == set(skin[:, :4][weighted])
    for tally, marks in ((found.unweighted, sums == 0), (found.unbalanced, (sums != 0) & (sums != 255))):
        assert tally == (marks.sum(), marks.argmax())
    for bone in found.bones:
        vertex, place = np.argwhere((skin[:, :4] == bone) & weighted)[0]
        assert weights.first_weighted(table, {bone}) == (vertex * 8 + place, bone)


def test_a_bad_index_deep_in_a_long_list():
    data = generated.model(geosets=1, vertices=7000).replace(b" 6500, 6501, 6502,", b" 6500, 7000, 6502,")
    assert [f.message[:27] for f in mdl_ls.check(data) if f.severity == "error"] == ["this face names vertex 7000"]


def test_an_empty_list_of_triangles_converts_and_is_a_fault_in_any_other_table():
    binary = mdl_ls.mdl_to_mdx((CASES / "empty-triangle-row.mdl").read_bytes())
    assert mdl_ls.mdl_to_mdx(mdl_ls.mdx_to_mdl(binary)) == binary
    check(changed(CLEAN, "Faces 1", "Faces 2", "Triangles {", "Triangles { { },"))
    check(changed(CLEAN, "{ 0, -1, 0 }", "«{» }"), "value-shape")
