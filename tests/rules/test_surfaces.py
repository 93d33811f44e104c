import math

import numpy as np
import pytest

import mdl_ls
from mdl_ls.model import Model
from mdl_ls.model.tables import Table
from mdl_ls.model.views.surface import Surface
from mdl_ls.schema.geometry import GEOSET
from tests import generated
from tests.markup import CASES, CLEAN, changed, check, edited, reports_of

INSIDE_OUT = (CASES / "inside-out-faces.mdl").read_text()
HD = (CASES / "hd-without-tangents.mdl").read_text()


def test_faces_wound_against_their_normals():
    marked = changed(INSIDE_OUT, "Faces", "«Faces»")
    check(marked, "inside-out-faces: geoset 0", fixed=CLEAN)
    check(marked, "inside-out-faces", fix="normals", fixed=INSIDE_OUT.replace("{ 0, -1, 0 }", "{ 0, 1, 0 }"))


def test_a_triangle_without_area_decides_nothing():
    check(changed(INSIDE_OUT, "Faces 1 6", "«Faces» 1 9", "{ 2, 1, 0,", "{ 1, 1, 1, 2, 1, 0,"), "inside-out-faces")


@pytest.mark.parametrize(
    "changes",
    [
        ("FilterMode None,", "FilterMode None, TwoSided,"),
        ("FilterMode None,", "FilterMode None, Unshaded,"),
        ("3, 2, 0 }", "0, 2, 3 }"),
        ("{ 0, -1, 0 }", "{ 0, 0, 1 }") * 4,
        ("{ 0, -1, 0 }", "{ 0, 0, 0 }") * 4,
    ],
)
def test_windings_that_do_no_harm_or_prove_nothing(changes):
    check(changed(INSIDE_OUT, *changes), among=["inside-out-faces"])


@pytest.mark.parametrize("spelling", [(), (b"\n", b"\r\n"), (b"},\n", b"}, // 1, 2\n")])
def test_the_quick_look_at_the_first_triangles_agrees_with_the_full_one(spelling):
    data = generated.model(geosets=3, vertices=600)
    model = Model.of(data.replace(*spelling) if spelling else data)
    for geoset in model.blocks(GEOSET):
        surface = Surface.of(geoset)
        full = surface.agreement(surface.triangles(surface.faces[0]))[:3]
        assert list(surface.first_agreements(3)) == pytest.approx(full, nan_ok=True)
        for index in (0, 1, 997, 1797):
            assert surface.vertices.peek(index, 3) == surface.vertices.flat[index : index + 3].tolist()


def computed_tangents(text):
    model, reports = reports_of(text.encode())
    [report] = [report for report in reports if report.rule.code == "missing-tangents"]
    mended = edited(text, report.fixes[0].edits, model).encode()
    assert mdl_ls.check(mended) == []
    return Table(Model.of(mended).first(GEOSET).child("Tangents")).values


def test_an_hd_geoset_needs_tangents():
    check(changed(HD, "Geoset {", "«Geoset» {"), "missing-tangents: geoset 0")
    check(changed(HD, "Shader_HD_DefaultUnit", ""), among=["missing-tangents"])


def test_tangents_follow_u_and_a_mirrored_texture_changes_their_hand():
    assert computed_tangents(HD).tolist() == [[1, 0, 0, 1]] * 4
    assert computed_tangents(changed(HD, "SkinWeights", "Tangents 0 { } SkinWeights")).tolist() == [[1, 0, 0, 1]] * 4
    uvs = HD[HD.index("TVertices") : HD.index("VertexGroup")]
    mirrored = changed(HD, uvs, "TVertices 4 { { 1, 1 }, { 0, 1 }, { 0, 0 }, { 1, 0 }, }")
    assert computed_tangents(mirrored).tolist() == [[-1, 0, 0, -1]] * 4
    unmapped = computed_tangents(changed(HD, uvs, "TVertices 4 {" + "{ 0, 0 }," * 4 + "}"))
    assert np.allclose(np.linalg.norm(unmapped[:, :3], axis=1), 1) and not unmapped[:, 1].any()


def test_a_corner_that_is_no_number_has_no_agreement():
    text = CLEAN.replace("{ 0, 1, 2, 0, 2, 3 }", "{ 0, nan, 2, 0, 2, 3 }")
    first, second = Surface.of(Model.of(text.encode()).first(GEOSET)).first_agreements(2)
    assert math.isnan(first)
    assert second > 0
