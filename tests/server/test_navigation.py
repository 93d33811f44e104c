import re

import pytest
from lsprotocol import types

from mdl_ls.schema import FIELDS
from mdl_ls.server.features import colours, inlay_hints, navigation, selection, type_hierarchy, workspace_symbols
from tests import generated
from tests.lsp import applied
from tests.markup import CASES, TORCH, changed
from tests.server.requests import (
    answer,
    cursor_and_ranges,
    definitions,
    hints,
    marked,
    offsets,
    references,
    structure,
    text_in,
)
from tests.snapshots import DOCUMENT, snapshot_of

HD = (CASES / "v1100-game-dialect.mdl").read_text()
FLIPBOOK = changed(TORCH, "static TextureID 1,", "TextureID 2 { DontInterp, 0: 1, 3500: 2, }")
SKINNED = """
    Geoset { SkinWeights 3 { 0, 1, 0, 0, 55, 200, 0, 0, 1, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 1, 254, 0, 0, 1, } }
    Bone "a" { ObjectId 0, } Bone "b" { ObjectId 1, }
"""
FIRST_GEOSET, SECOND_GEOSET = "«Geoset» {\n\tVertices 4", "«Geoset» {\n\tVertices 3"


@pytest.mark.parametrize(
    "pieces",
    [
        ("Parent $00", '«Bone "Post"»'),
        ("Par$0ent 0", '«Bone "Post"»'),
        ("Matrices { 1$0 }", '«Bone "Pennant"»'),
        ("\tTextureID $02", '«Bitmap» {\n\t\tImage "Textures\\Flame4'),
        ("MaterialID $00", "«Material» {"),
        ("GeosetId $01", SECOND_GEOSET),
        ("GeosetAnimId $00", "«GeosetAnim» {"),
        ("GlobalSeqId $00", "«Duration»"),
        ("VertexGroup {\n\t\t$00", "«Matrices» { 0 }"),
        ("{ 0, 1, $03, 1", "«{ 0, 0, 100 },»"),
        ("{ 0.5, $01 }", "«{ -2, 3.5, 0 },»"),
        ("ObjectId $01", "«{ 0, 0, 80 },»"),
        ("{ 0, 0, 8$00 }", '«Bone "Pennant"»'),
        ("40$000: 0,", '«Anim "Death"»'),
        ("3000: { 0, 0, $00, 1 }", '«Anim "Death"»'),
        ("\t8$000: {", "«Duration»"),
        ("An$0im {", '«Anim "Stand"»'),
        ("GeosetAnimId No$0ne",),
        ("Rows $01",),
        ('// "Po$0st"',),
    ],
    ids=lambda pieces: pieces[0],
)
def test_definition(pieces):
    snapshot, at, expected = cursor_and_ranges(marked(*pieces))
    assert definitions(snapshot, at) == expected


@pytest.mark.parametrize(
    "text",
    [
        marked("3500: $02", '«Bitmap» {\n\t\tImage "Textures\\Flame4', base=FLIPBOOK),
        marked("3$0500: 2", '«Anim "Death"»', base=FLIPBOOK),
        marked("0, $01, 0, 0, 55", '«Bone "b"»', base=SKINNED),
        marked("55, $0200", '«Bone "b"»', base=SKINNED),
        marked("0, 1, $00, 0, 55", base=SKINNED),
        "Materials { Material { Layer { CoordId $01, } } }" + " Geoset { TVertices 0 {} «TVertices» 0 {} }" * 2,
        'Sequences { «Anim "a"» { Interval { 0, 9 }, } «Anim "b"» { Interval { 9, 20 }, } }'
        'EventObject "e" { EventTrack 1 { $09, } }',
        'Helper "a" { ObjectId 1, Parent $00, } «Helper "b"» { ObjectId 0, }',
        '«Helper "a"» { } BindPose { Matrices 1 { { 1, 0, 0, 0, $01, 0, 0, 0, 1, 0, 0, 0 }, } }',
        'Helper "a" { } «Helper "b"» { } PivotPoints 2 { { .5, 0, 0 }, // 1, 2: 3\n { 0, $00, 0 }, // x\n }',
        'Helper "a" { Parent $07, }',
    ],
)
def test_definition_in_other_forms(text):
    snapshot, at, expected = cursor_and_ranges(text)
    assert definitions(snapshot, at) == expected


def test_every_referring_field_is_in_one_of_these_tests():
    fixed = {field.name for field in FIELDS if field.ref and field.slot is None and field.bit is None}
    assert fixed == {
        *("Parent", "Matrices", "TextureID", "MaterialID", "GeosetId", "GeosetAnimId", "GlobalSeqId", "VertexGroup"),
        *("SkinWeights", "CoordId", "TVertexAnimId"),
    }
    text = "Materials { Material { Layer { TVertexAnimId $00, } } } TextureAnims { «TVertexAnim» { } }"
    snapshot, at, expected = cursor_and_ranges(text)
    assert definitions(snapshot, at) == expected


@pytest.mark.parametrize(
    "text",
    [
        marked('Bone "Po$0st"', "Matrices { «0» }", "Parent «0»,", "3,\n\tParent «0»", "4 {\n\t«{ 0, 0, 0 },»"),
        marked('Anim "De$0ath"', "«3000»: 1", "«4000»: 0", "«3000»: {", "«4000»: {", "«3000»: 0").replace(
            "}\n\tAnim {", "}\n\t«Anim» {"
        ),
        marked("Flame$04", "3500: «2»", "\tTextureID «2»,", base=FLIPBOOK),
        marked("{ 4, $00, 0 }", "{ «0», 1, 3, 1, 2, 3, 2, «0», 3 }"),
        marked("Mat$0rices { 1 }", "{\n\t\t«0»,\n\t\t«0»,\n\t\t«0»,\n\t}"),
        marked("Dur$0ation", "GlobalSeqId «0»"),
        marked('Bone "$0a"', "{ «0», 1", "0, «0», 0, 0, 1, 254", base=SKINNED),
        "Materials { Mat$0erial { } } «Geoset» { } Geoset { MaterialID «0», } Geoset { MaterialID 1, }",
        "Materials { Material { Layer { CoordId «1», } } } Geoset { TVertices 0 {} TV$0ertices 0 {} }",
    ],
)
@pytest.mark.parametrize("chunk_bytes", [9, 48_000])
def test_references(text, chunk_bytes, monkeypatch):
    monkeypatch.setattr("mdl_ls.syntax.rows.CHUNK_BYTES", chunk_bytes)
    snapshot, at, expected = cursor_and_ranges(text)
    assert references(snapshot, at) == expected
    [declared] = set(references(snapshot, at, declaration=True)) - set(expected)
    shown = answer(navigation.highlights(snapshot, types.DocumentHighlightParams(DOCUMENT, at)))
    kinds = {offsets(snapshot, found["range"]): found["kind"] for found in shown}
    assert kinds == dict.fromkeys(expected, 2) | {declared: 3}


def test_a_long_list_of_uses_keeps_what_matters():
    rows = "0, 0, 0, 0, 255, 0, 0, 0,\n" * 4000
    text = f'Geoset {{ SkinWeights {{ {rows}$0{rows} }} }} Bone "a" {{ }} Bone "b" {{ Parent «0», }}'
    snapshot, at, [parent] = cursor_and_ranges(text)
    spans, left_out = answer(
        navigation.find_references(snapshot, types.ReferenceParams(types.ReferenceContext(False), DOCUMENT, at))
    )
    assert (len(spans), left_out, snapshot.model.tree.range(spans[-1])) == (5000, 3001, parent)
    shown = answer(navigation.highlights(snapshot, types.DocumentHighlightParams(DOCUMENT, at)))
    assert len(shown) == 1001
    assert set(range(at.line - 100, at.line + 100)) <= {found["range"]["start"]["line"] for found in shown}


def hinted(text):
    snapshot, _ = snapshot_of(text)
    data = snapshot.model.tree.to_bytes()
    for offset, label in reversed(hints(snapshot, 0, len(data))):
        data = b"%b<%b>%b" % (data[:offset], label.encode(), data[offset:])
    return re.sub(r"\s+", " ", data.decode())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TORCH, 'Anim<#1> "Death"'),
        (TORCH, "Duration<#0> 1600"),
        (TORCH, 'Bitmap<#1> { Image "", ReplaceableId 1<team colour>,'),
        (TORCH, "Material<#1 team colour> { Layer<#0> {"),
        (TORCH, "TextureID 2<Textures\\Flame4.blp>,"),
        (TORCH, "Geoset<#1 team colour> { Vertices 3 { { 0, 0, 90 },<#0> { 0, 0, 70 },<#1>"),
        (TORCH, "VertexGroup { 0,<Pennant> 0,<Pennant>"),
        (TORCH, "Matrices<#0> { 1<Pennant> },"),
        (TORCH, "Anim<#1 Death> {"),
        (TORCH, 'Bone "Pennant" { ObjectId 1, Parent 0<Post>,'),
        (TORCH, "GlobalSeqId 0<1600 ms>, 0: { 0, 0, -0.173648, 0.984808 }, 800"),
        (TORCH, "{ 0, 0, 80 },<#1 Pennant>"),
        (TORCH, "0: 1,<Stand> 3000: 1,<Death> 4000: 0, }"),
        (changed(TORCH, "3000: 1,", "2500: 1,"), "2500: 1,<no sequence> 4000: 0,<Death>"),
        (changed(TORCH, "0: 1,", "0: 1, InTan 0, OutTan 0,"), "0: 1,<Stand> InTan 0,"),
        (FLIPBOOK, "3500: 2<Textures\\Flame4.blp>,<Death>"),
        (SKINNED, "55, 200, 0, 0,<a, b> 1, 0, 0, 0, 255, 0, 0, 0,<b>"),
        (HD, "<= 4<team colour>,"),
        ('Helper "a\x1b" { } Helper "b" { Parent 0, }', 'Helper<#1> "b" { Parent 0<a\\x1b>,'),
    ],
    ids=lambda value: value[:30],
)
def test_inlay_hints(text, expected):
    assert expected in hinted(text)


@pytest.mark.parametrize("text", [FLIPBOOK, HD, SKINNED, generated.model(tangents=True).decode()], ids=len)
def test_hints_do_not_depend_on_the_range_or_the_chunks(text, request):
    snapshot, _ = snapshot_of(text)
    size = snapshot.lines.size
    parts = [hints(snapshot, start, min(start + 2999, size)) for start in range(0, size, 3000)]
    everything = [hint for part in parts for hint in part]
    request.getfixturevalue("small_chunks")
    snapshot, _ = snapshot_of(text)
    for start in range(0, size, 53):
        assert hints(snapshot, start, min(start + 70, size)) == [h for h in everything if start <= h[0] <= start + 70]


def test_long_ranges_and_long_lines_get_fewer_hints(monkeypatch):
    data = generated.model(vertices=2000)
    snapshot, _ = snapshot_of(data)
    labels = [label for _, label in hints(snapshot, 0, len(data))]
    assert "#3 Origin Ref" in labels and "Death" in labels and "#1999" not in labels
    one_line, _ = snapshot_of(b" ".join(data.split()))
    assert 0 < max(hints(one_line, 0, one_line.lines.size))[0] <= inlay_hints.MAX_COLUMN
    monkeypatch.setattr(inlay_hints, "MAX_HINTS", 5)
    assert "left out" in hints(snapshot, 0, len(data))[4][1]


def test_the_skeleton():
    def tree_at(piece, base=TORCH):
        snapshot, at, _ = cursor_and_ranges(marked(piece, base=base))
        found = answer(type_hierarchy.prepare(snapshot, types.TypeHierarchyPrepareParams(DOCUMENT, at)))
        return snapshot, found and structure(found[0], types.TypeHierarchyItem)

    snapshot, post = tree_at("Parent $00")
    assert (post.name, post.detail) == ("Post", "Bone 0")
    assert [child["name"] for child in answer(type_hierarchy.children(snapshot, post))] == ["Pennant", "Flame"]
    assert answer(type_hierarchy.parents(snapshot, post)) == []
    _, flame = tree_at("static Sp$0eed")
    assert [parent["name"] for parent in answer(type_hierarchy.parents(snapshot, flame))] == ["Post"]
    renumbered, _ = snapshot_of('Helper "x" { } Helper "Post" { } Helper "y" { Parent 1, }')
    assert [child["name"] for child in answer(type_hierarchy.children(renumbered, post))] == ["y"]
    assert tree_at("Blend$0Time")[1] is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Bone "a" { Scaling 2 { 0: { 1, $02, 3 }, 5: { 4, 5, 6 }, } }',
            ["2", "{ 1, 2, 3 }", "0: { 1, 2, 3 },", "0: { 1, 2, 3 }, 5: { 4, 5, 6 },"],
        ),
        ('Textures { Bitmap { Image "a$0b", } }', ["ab", '"ab"', 'Image "ab",', 'Bitmap { Image "ab", }']),
        ("Model { MinimumExtent { $01, 2, 3 }, }", ["1", "{ 1, 2, 3 }", "MinimumExtent { 1, 2, 3 },"]),
        ("$0", [""]),
    ],
)
def test_selection_ranges(text, expected):
    snapshot, at, _ = cursor_and_ranges(text)
    [found] = answer(selection.selection_ranges(snapshot, types.SelectionRangeParams(DOCUMENT, [at])))
    texts = []
    while found:
        texts.append(text_in(snapshot, found["range"]))
        found = found.get("parent")
    assert texts[: len(expected)] == expected
    assert texts[-1] == text.replace("$0", "")


def test_workspace_symbols(monkeypatch):
    def names(query):
        return [symbol["name"] for symbol in answer(workspace_symbols.search(snapshots, query))]

    snapshots = [snapshot_of(text)[0] for text in (TORCH, 'Camera "Flame cam" { }')]
    assert names("FLAME") == ["Bitmap 2: Textures\\Flame4.blp", "ParticleEmitter2 3: Flame", "Camera: Flame cam"]
    assert names("bone pnnt") == ["Bone 1: Pennant"]
    monkeypatch.setattr(workspace_symbols, "MAX_SYMBOLS", 2)
    assert "and 1 more" in answer(workspace_symbols.search(snapshots, "flame"))[1]["containerName"]


def swatches(snapshot):
    found = answer(colours.colours(snapshot, types.DocumentColorParams(DOCUMENT)))
    return [structure(swatch, types.ColorInformation) for swatch in found]


def picked(snapshot, swatch, colour):
    [choice] = colours.presentations(snapshot, types.ColorPresentationParams(DOCUMENT, colour, swatch.range))
    return applied(snapshot.model.tree.to_bytes(), [choice.text_edit]).decode()


def test_colours_have_blue_first():
    snapshot, ranges = snapshot_of(
        'Light "a" { static Color «{ 1, 0.5, 0 }», AmbColor 1 { Bezier, 0: «{ 0, 0, 2 }»,'
        " InTan {1,1,1}, OutTan {1,1,1}, } }"
    )
    fixed, keyed = swatches(snapshot)
    assert [snapshot.offsets(swatch.range) for swatch in (fixed, keyed)] == ranges
    assert (fixed.color, keyed.color) == (types.Color(0.0, 0.5, 1.0, 1.0), types.Color(1.0, 0.0, 0.0, 1.0))
    assert "Color { 0, 0.5, 0.2 }," in picked(snapshot, fixed, types.Color(0.2, 128 / 255, 0.0, 1.0))
    assert len(swatches(snapshot_of(TORCH)[0])) == 4


@pytest.mark.parametrize("written", ["{ 0.3, 0.70000, 1e-005 }", "{2,-1,nan}", "{ .5, /* 1 */ 0.1,\n0.9 }"])
def test_picking_the_same_colour_changes_nothing(written):
    text = f"GeosetAnim {{ static Color {written}, }}"
    snapshot, _ = snapshot_of(text)
    [swatch] = swatches(snapshot)
    parts = (swatch.color.red, swatch.color.green, swatch.color.blue)
    in_steps = types.Color(*(int(part * 255 + 0.5) / 255 for part in parts), 1.0)
    assert picked(snapshot, swatch, swatch.color) == picked(snapshot, swatch, in_steps) == text
