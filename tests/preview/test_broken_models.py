"""Whatever the text, the scene keeps its promises and shows what can be read."""

import re
from random import Random

import numpy as np
import pytest

from tests.corpus import corpus_cases, seeds
from tests.markup import CASES, changed
from tests.preview.messages import text_in
from tests.preview.page import (
    EVERYTHING,
    Page,
    assert_follows_edits,
    assert_links_hold,
    assert_sound,
    assert_sound_focus,
    floats,
    uints,
)

NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
WHOLE = Page(EVERYTHING).scene


def scene_with(*replacements):
    scene = Page(changed(EVERYTHING, *replacements)).scene
    assert_sound(scene)
    return scene


@pytest.mark.parametrize("seed", seeds(40))
def test_updates_add_up_to_a_fresh_scene(seed):
    assert_follows_edits(EVERYTHING.encode(), Random(seed), edits=12)


@pytest.mark.parametrize(
    "path", [*sorted(CASES.glob("*.mdl")), *corpus_cases("mdl", "fixtures", "mdx")], ids=lambda path: path.name
)
def test_every_file_opens(path):
    page = Page(text_in(path))
    assert_sound(page.scene)
    assert_links_hold(page, Random(0), 30)


@pytest.mark.parametrize("number", ["nan", "4e38", "-1", "9" * 25, "-" + "9" * 400], ids=lambda text: text[:5])
def test_any_number_may_be_absurd(number):
    page = Page(EVERYTHING)
    for match in NUMBER.finditer(page.data):
        page.edit(*match.span(), number.encode())
        assert_sound(page.scene)
        assert_sound_focus(page.focus(match.start()), page.scene)
        page.edit(match.start(), match.start() + len(number), match[0])
    assert page.scene == WHOLE


def half_typed(line):
    """Each start of it, and it with each character left out."""
    texts = {text for cut in range(1, len(line)) for text in (line[:cut], line[:cut] + line[cut + 1 :])}
    return sorted(texts | {line[1:]})


@pytest.mark.parametrize("line", ["{ 10, 11, 12 },", "{ 20, 21.5, -22 },", "{ 40, 41, 47 },"])
def test_a_half_typed_vertex_leaves_the_others_in_place(line):
    whole = floats(WHOLE["meshes"][0]["positions"], 3)
    others = whole[:, 0] != int(line[2:4])
    for text in half_typed(line):
        scene = scene_with(line, text)
        mesh = scene["meshes"][0]
        assert (floats(mesh["positions"], 3)[others] == whole[others]).all(), text
        for triangle in uints(WHOLE["meshes"][0]["triangles"], 3):
            assert not others[triangle].all() or triangle.tolist() in uints(mesh["triangles"], 3).tolist(), text
        assert scene | {"meshes": WHOLE["meshes"]} == WHOLE, text


def test_two_half_typed_vertices_each_keep_their_place():
    mesh = scene_with("{ 10, 11, 12 },", "{ 10, },", "{ 30, 31, 32 },", "{ 30, x, 32 },")["meshes"][0]
    assert floats(mesh["positions"], 3)[:, 0].tolist() == [0, 20, 0, 40]


def test_a_half_typed_new_vertex_takes_no_number_yet():
    assert scene_with("{ 30, 31, 32 },", "{ 25, \n\t\t{ 30, 31, 32 },") == WHOLE


def test_a_half_typed_pivot_leaves_the_others_in_place():
    for text in half_typed("{ 0, 0, 2 },"):
        assert scene_with("{ 0, 0, 2 },", text)["nodes"][2:] == WHOLE["nodes"][2:], text


def test_a_half_typed_matrix_group_leaves_the_others_in_place():
    for text in ("Matrices {  },", "Matrices { 0, x },", "Matrices { 0, ", "Matrices", "Matrice { 0, 1 },"):
        page = Page(changed(EVERYTHING, "Matrices { 0, 1 },", text))
        assert page.focus(page.data.index(b"2,\n\t}\n\tFaces"))["nodes"] == [1], text


@pytest.mark.parametrize("text", ["0, , 2", "0, 1x, 2", "0, -, 2", "0, 9, 2", "0, -1, 2"])
def test_a_faulty_face_goes_alone(text):
    mesh = scene_with("0, 1, 2, 3", "3, 2, 1, " * 6 + text + ", 3")["meshes"][0]
    assert uints(mesh["triangles"], 3).tolist() == [[3, 2, 1]] * 7


def test_each_closing_brace_may_be_missing():
    for match in re.finditer(r"(?m)^\t*\},?\n", EVERYTHING):
        assert Page(EVERYTHING[: match.start()] + EVERYTHING[match.end() :]).scene == WHOLE, match


def test_a_vertex_that_is_not_a_number_takes_its_faces_with_it():
    assert uints(scene_with("{ 10, 11,", "{ nan, 11,")["meshes"][0]["triangles"]).tolist() == [3, 2, 1]


def test_indices_that_mean_nothing():
    scene = scene_with(
        *(
            "MaterialID 0",
            "MaterialID 3",
            "MaterialID 2",
            "MaterialID -1",
            "static TextureID 1,",
            "static TextureID 4,",
        ),
        *("150: 3", "150: 9", "TVertexAnimId 0", "TVertexAnimId 1", "Parent 1", "Parent 99"),
        *("GlobalSeqId 1", "GlobalSeqId 2", "\tTextureID 2,", "\tTextureID 4,"),
    )
    first, second = scene["materials"][0]["layers"]
    assert (first["texture"], second["textureAnim"]) == ({"under": [-1]}, None)
    assert floats(scene["materials"][2]["layers"][0]["texture"]["keys"]["values"]).tolist() == [2, -1]
    _, arm, _, hand, sparks, trail, *_ = scene["nodes"]
    assert arm["scaling"] == {"under": [1, 1, 1]}
    assert {scene["geosets"][0]["material"], hand["parent"], sparks["particles"]["texture"]} == {None}
    assert trail["ribbon"]["material"] is None
    assert scene["meshes"] == WHOLE["meshes"]


def test_a_loop_of_parents_is_cut_and_a_repeated_id_goes_to_the_first():
    nodes = scene_with("ObjectId 0,", "ObjectId 0, Parent 1,", "ObjectId 3,", "ObjectId 1,")["nodes"]
    assert [(node["id"], node["parent"]) for node in nodes[:4]] == [(0, 1), (1, None), (2, None), (None, 1)]


def test_lists_of_other_lengths_line_up_with_the_vertices():
    mesh = scene_with("\t\t{ 0, 0, -1 },\n", "", "{ 1, 1 },", "{ 1, 1 }, { 2, 2 },", "\t\t2,\n", "")["meshes"][0]
    assert mesh["uvSets"] == WHOLE["meshes"][0]["uvSets"]
    assert np.linalg.norm(floats(mesh["normals"], 3)[3]) == pytest.approx(1)
    assert np.diff(uints(mesh["blendStarts"]))[uints(mesh["vertexBlends"])].tolist() == [1, 2, 2, 0]


@pytest.mark.parametrize(("data", "reason"), [(b"", "this file is empty"), (b"\x89PNG\r\n\x1a\n\0\0", "not")])
def test_what_is_no_model_says_so(data, reason):
    [sentence] = Page(data).scene["overview"]["notDrawn"]
    assert sentence.startswith("Nothing is drawn: ")
    assert reason in sentence
