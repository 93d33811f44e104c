"""From a cursor to the picture, and from a click to the text."""

import pytest

from mdl_ls.preview import Pick
from tests.markup import changed, unmarked
from tests.preview.page import EVERYTHING, Page, assert_sound_focus, key_times, uints


def focus_on(marked, text=EVERYTHING):
    """All that is set, with the parts as lists."""
    data, [(cursor, _)] = unmarked(changed(text, marked.replace("$0", ""), marked))
    focus = Page(data).focus(cursor)
    focus["parts"] = [
        (part["geoset"], uints(part["vertices"]).tolist(), uints(part["triangles"]).tolist()) for part in focus["parts"]
    ]
    return {name: value for name, value in focus.items() if name != "type" and value not in (None, [], "")}


BODY = {"label": "geoset 0", "geosets": [0]}
SWORD = {"label": "geoset 1", "geosets": [1]}
ROOT = {"label": 'Bone "Root"', "nodes": [0], "parts": [(0, [0, 1, 2], []), (1, [0, 1], [])]}
ARM = {"label": 'Bone "Arm"', "nodes": [1], "parts": [(0, [1, 2, 3], []), (1, [0, 2], [])]}
SPARK = {"label": "texture 2", "texture": 2, "geosets": [1], "nodes": [4, 5]}
VERTEX = {"label": "vertex 1 of geoset 0", "parts": [(0, [1], [])]}
GROUP = {"label": "matrix group 1 of geoset 0", "nodes": [0, 1], "parts": [(0, [1, 2], [])]}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Geo$0set {", BODY),
        ("$0\tNormals 4", BODY),
        ("\t}$0\n\tNormals", BODY),
        ('Name "Sw$0ord"', SWORD),
        ("static Al$0pha 0.5", SWORD),
        ("GeosetId $01", SWORD),
        ("{ 20, 21$0.5", VERTEX),
        ("$0\t\t{ 20, 21.5", VERTEX),
        ("-22 }$0,", VERTEX),
        ("-22 },$0", VERTEX),
        ("{ 0, $01, 0 },", VERTEX),
        ("{ 0, 0$0.5 },", VERTEX),
        ("\t\t0,\n\t\t1,$0", VERTEX | {"nodes": [0, 1]}),
        ("1, 0, 0, 0, 2$055", {"label": "vertex 2 of geoset 1", "nodes": [1], "parts": [(1, [2], [])]}),
        ("0, 1, 2, 3, $02, 1", {"label": "face 1 of geoset 0", "parts": [(0, [2], [3, 2, 1])]}),
        ("0, 1, 2,$0 3", {"label": "face 0 of geoset 0", "parts": [(0, [2], [0, 1, 2])]}),
        ("Matri$0ces { 0, 1 }", GROUP),
        ("Matrices { 0, $01 }", ARM),
        ("BoundsRadius 6$00", BODY | {"sequence": 1}),
        ("Mate$0rial {", {"label": "material 0", "geosets": [0]}),
        ("$0\tMaterialID 1", {"label": "material 1", "geosets": [1]}),
        ("MaterialID $02", {"label": "material 2", "nodes": [5]}),
        ("FilterMode Bl$0end", {"label": "layer 1 of material 0", "geosets": [0]}),
        ("Spa$0rk.tga", SPARK),
        ("TextureID $02 <= 3", SPARK),
        ("\tTextureID $02,", SPARK),
        ("TVertexAnimId $00", {"label": "texture animation 0", "geosets": [0]}),
        ('Bone "R$0oot"', ROOT),
        ("Parent $00", ROOT),
        ("Billb$0oardedLockZ", ARM),
        ("{ 0, 0, 2$0 },", ARM),
        ("{ 0, 0, $030 },", {"label": 'CollisionShape "Ball"', "nodes": [7]}),
        ("NonLoo$0ping", {"label": 'sequence "Death"', "sequence": 1}),
        (
            "15$000,",
            {"label": 'EventTrack of EventObject "SNDxHit" at 1500', "nodes": [6], "sequence": 1, "time": 1500},
        ),
        ("Position { 0, $00, 50 }", {"label": 'Camera "Portrait"', "camera": 0}),
        ("Format$0Version", {}),
        ("Duration 3$000", {}),
    ],
)
def test_focus(marked, expected):
    assert focus_on(marked) == expected


def test_an_empty_line_is_in_the_block_around_it():
    text = changed(EVERYTHING, "}\nGeosetAnim", "}\n\nGeosetAnim", "\t}\n\tNormals", "\t}\n\n\tNormals")
    assert focus_on("}\n$0\nGeosetAnim", text) == {}
    assert focus_on("}\n$0\n\tNormals", text) == BODY


def test_a_reference_to_nothing_leaves_its_own_block_lit():
    assert focus_on("MaterialID $09", changed(EVERYTHING, "MaterialID 0", "MaterialID 9")) == BODY


@pytest.mark.parametrize(
    ("marked", "key", "moment"),
    [
        ("Translation $04", None, {}),
        ("4$000: { 6", 1, {"sequence": 0, "time": 400}),
        ("InTan { $03, 0, 0 }", 1, {"sequence": 0, "time": 400}),
        ("700: { $07", 2, {}),
        ("$0\t\t2000: { 9", 3, {"sequence": 1, "time": 2000}),
    ],
)
def test_a_key_gives_its_moment_and_its_curve(marked, key, moment):
    focus = focus_on(marked)
    track = Page(EVERYTHING).scene["nodes"][0]["translation"]
    assert focus.pop("curve") == {"name": "Translation", "channels": ["x", "y", "z"], "track": track, "key": key}
    assert focus.pop("label").startswith('Translation of Bone "Root"')
    assert focus == {"nodes": [0], "parts": ROOT["parts"], **moment}


def test_a_key_on_a_global_sequence_sets_the_clock():
    focus = focus_on("1$050: 3")
    assert (focus["clock"], focus["curve"]["key"]) == (150, 1)
    assert focus["label"].endswith("of layer 0 of material 2 at 150")
    assert "time" not in focus


def test_a_key_out_of_order_is_found_on_its_curve():
    curve = focus_on("1000: { $00, 0.5", changed(EVERYTHING, "2000: { 1,", "200: { 1,"))["curve"]
    assert (curve["channels"], key_times(curve["track"]["keys"])[curve["key"]]) == (["red", "green", "blue"], 1000)


def test_every_place_has_a_sound_focus():
    page = Page(EVERYTHING)
    for offset in range(len(page.data) + 1):
        assert_sound_focus(page.focus(offset), page.scene)


def picked_text(page, *pick):
    found = page.preview.picked(Pick(*pick))
    return found and page.data[slice(*found)].decode()


@pytest.mark.parametrize(
    ("pick", "text"),
    [
        (("geoset", 1), "Geoset"),
        (("node", 3), 'Attachment "Hand Ref"'),
        (("vertex", 0, 1), "{ 20, 21.5, -22 }"),
        (("texture", 1), "Bitmap"),
    ],
)
def test_a_pick_selects_a_line_whose_focus_is_what_was_picked(pick, text):
    page, (kind, index, *_) = Page(EVERYTHING), pick
    assert picked_text(page, *pick) == text
    for cursor in page.preview.picked(Pick(*pick)):
        focus = page.focus(cursor)
        if kind == "vertex":
            assert focus["label"] == VERTEX["label"]
        else:
            assert focus.get(kind + "s") == [index] or focus[kind] == index


@pytest.mark.parametrize("pick", [("geoset", 2), ("node", -1), ("vertex", 0, 4), ("vertex", 0, -1), ("texture", 99)])
def test_a_pick_of_what_is_gone_selects_nothing(pick):
    assert picked_text(Page(EVERYTHING), *pick) is None


def test_both_links_count_a_half_typed_vertex():
    text = changed(EVERYTHING, "{ 10, 11, 12 },", "{ 10, 11, },")
    assert focus_on("{ 20, 21$0.5", text) == VERTEX
    assert picked_text(Page(text), "vertex", 0, 1) == "{ 20, 21.5, -22 }"
