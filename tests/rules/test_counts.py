import re

import pytest

from tests.markup import CASES, TORCH, changed, check

HD = (CASES / "v1100-game-dialect.mdl").read_text()
COUNTS = [
    pytest.param(text, match.span(group), match[1], id=f"{match[1]}-{match.start(group)}")
    for text in (TORCH, HD)
    for match in re.finditer(r"(?m)^\t*(\w+) (\d+)(?: (\d+))? \{$", text)
    for group in (2, 3)
    if match[group]
]


@pytest.mark.parametrize(("text", "span", "keyword"), COUNTS)
def test_every_count_in_a_heading(text, span, keyword):
    is_list = keyword in ("Sequences", "GlobalSequences", "Textures", "Materials")
    expected = f"{'list-' * is_list}count-mismatch: but has {text[slice(*span)]}"
    check(text[: span[0]] + "«77»" + text[span[1] :], expected, fixed=text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('EventObject "a" { EventTrack «3» { GlobalSeqId 0, 5, 9, } }', "count-mismatch: declares 3 times but has 2"),
        ("GeosetAnim { Alpha «3» { Hermite, 0: 1, InTan 0, OutTan 0, } }", "count-mismatch: 3 keys but has 1"),
        (
            "Geoset { Faces «1» 6 { Triangles { { 0, 1, 2 }, { 0, 2, 3 }, } } }",
            "count-mismatch: 1 index list but has 2",
        ),
        ("BindPose { Matrices «1» { } }", "count-mismatch: 1 matrix but has 0"),
        ('CollisionShape "a" { Vertices «2» { { 0, 0, 0 }, } }', "count-mismatch: 2 points"),
        ("TextureAnims «2» { TVertexAnim { } }", "list-count-mismatch: 2 texture animations but has 1"),
    ],
)
def test_what_each_count_counts(text, expected):
    check(text, expected, among=[])


def test_counts_that_are_left_out_or_mean_no_group():
    check(
        "Textures { Bitmap { } } Geoset { Groups 1 0 { Matrices { -1 }, } }",
        among=["count-mismatch", "list-count-mismatch"],
    )


def test_model_counts():
    text = changed(TORCH, "NumBones 2", "NumBones «3»")
    [report] = check(text, "model-count-mismatch: `NumBones` is 3 but the model has 2 `Bone` blocks", fixed=TORCH)
    assert [other.message for other in report.related] == ["the last `Bone`"]
    check(changed(TORCH, "\tNumBones 2,\n", ""))
