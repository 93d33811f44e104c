import tracemalloc

import pytest

import mdl_ls
from tests.markup import CASES, CLEAN, changed, check, reports_of

LEAVING = (CASES / "sequence-leaves-its-box.mdl").read_text()
FLIGHT = LEAVING[LEAVING.index("\tTranslation") : LEAVING.index("}\nAttachment")]
GEOSET = CLEAN[CLEAN.index("Geoset {") : CLEAN.index('Bone "')]
CODE = "extent-too-small"


def messages(text, **settings):
    return [report.message for report in reports_of(text.encode(), **settings)[1] if report.rule.code == CODE]


def faded(text, keys):
    return text + f"GeosetAnim {{ Alpha {{ DontInterp, {keys} }} GeosetId 0, }}"


def test_a_sequence_that_leaves_its_box():
    old = "\t\tMinimumExtent { -20, -20, 0 },\n\t\tMaximumExtent { 20, 20, 60 },\n\t\tBoundsRadius 42,"
    new = "\t\tMinimumExtent { -20, 0, 0 },\n\t\tMaximumExtent { 920, 0, 760 },\n\t\tBoundsRadius 604.401,"
    marked = changed(LEAVING, 'Anim "Stand"', '«Anim» "Stand"')
    [report] = check(marked, f'{CODE}: "Stand" the model reaches 900 units', fixed=changed(LEAVING, old, new))
    assert (report.severity, report.fixes[0].title) == ("warning", 'Compute the extent of sequence "Stand"')


def test_sequences_share_a_finding_on_the_worst():
    text = changed(LEAVING, "Translation 3", "Translation 4", "1100: { 0, 0, 0 },", "1100: {0,0,0}, 2000: {0,-1500,0},")
    [report] = check(changed(text, 'Anim "Death"', '«Anim» "Death"'), f"{CODE}: (and 1 more sequence)")
    assert [other.message for other in report.related] == ['900 units in sequence "Stand"']


@pytest.mark.parametrize(
    "track",
    [
        "Translation { Linear, 100: { 0, 0, 0 }, 130: { 0, 0, 0 }, 131: { 900, 0, 0 }, 132: { 0, 0, 0 }, }",
        "Scaling { Linear, 100: { 1, 1, 1 }, 130: { 1, 1, 1 }, 131: { 9, 9, 9 }, 132: { 1, 1, 1 }, }",
        "Translation { Linear, GlobalSeqId 0, 0: { 0, 0, 0 }, 1000: { 900, 0, 0 }, }",
        "Translation { Linear, 600: { 900, 0, 0 }, 100: { nan, 0, 0 }, 50: { 0, 0, 0 }, }",
    ],
)
def test_other_ways_to_leave(track):
    assert messages(changed(LEAVING, FLIGHT, track) + "GlobalSequences { Duration 1000, }")


WILD = "InTan { 1, 1, 1 }, OutTan { 90, 90, 90 },"
TAME = "InTan { 1, 1, 1 }, OutTan { 1, 1, 1 },"


@pytest.mark.parametrize(
    "text",
    [
        changed(LEAVING, "900, 0, 700", "80, 0, 0"),
        changed(LEAVING, "\t\tBoundsRadius 42", "\t\tBoundsRadius 900"),
        faded(LEAVING, "100: 1, 110: 0, 1090: 1,"),
        changed(LEAVING, "FilterMode None,", "FilterMode Blend, Alpha { Linear, 100: 0, }"),
        changed(LEAVING, FLIGHT, FLIGHT + "Scaling { DontInterp, 100: { 0, 0, 0 }, }"),
        changed(LEAVING, FLIGHT, f"Scaling {{ Bezier, 600: {{ 1, 1, 1 }}, {TAME} 1100: {{ 1, 1, 1 }}, {WILD} }}"),
        changed(LEAVING, "{ 0, 1, 2, 0, 2, 3 },", ""),
        changed(LEAVING, "900, 0, 700", "1e39, 0, 0"),
        changed(LEAVING, "NonLooping", "Nonsense"),
    ],
    ids=["near", "radius", "geoset", "layer", "scale", "wrapping", "faceless", "huge", "unsound"],
)
def test_what_does_not_count(text):
    assert not messages(text)


def test_it_counts_while_it_shows():
    assert messages(faded(LEAVING, "100: 0, 500: 1, 700: 0,"))


def test_a_vertex_that_no_face_uses_does_not_count():
    stray = changed(CLEAN, "\t\t{ -20, 0, 60 }", "\t\t{ -20, 0, 900 }")
    assert any("sequence" in message for message in messages(stray))
    assert not any("sequence" in message for message in messages(changed(stray, ", 0, 2, 3 }", " }")))


def test_a_backdrop_does_not_count_beside_a_body():
    body = changed(GEOSET, "{ 0, 1, 2,", "{" + " 0, 1, 2," * 9, "Matrices { 0 }", "Matrices { 1 }")
    assert not messages(LEAVING + body)
    assert messages(LEAVING + changed(body, "Matrices { 1 }", "Matrices { 0 }"))


def test_it_can_be_turned_off():
    assert not messages(LEAVING, ignore=(CODE,))
    assert not messages(LEAVING, preset="hive")
    assert not messages(changed(LEAVING, 'Anim "Stand" {', f'Anim "Stand" {{ // mdl-ls: ignore[{CODE}]'))


def test_memory_does_not_grow_as_sequences_times_nodes():
    count, box = 1000, "MinimumExtent { 0, 0, 0 }, MaximumExtent { 1, 1, 1 },"
    anims = "".join(f'Anim "Stand" {{ Interval {{ 0, 9 }}, {box} }}\n' for _ in range(count))
    bones = "".join(
        f'Bone "b" {{ Parent {n + 1}, Translation {{ Linear, 0: {{ 1, 0, 0 }}, }} }}\n' for n in range(count)
    )
    data = f"Sequences {{ {anims} }} {GEOSET} {bones}".encode()
    tracemalloc.start()
    try:
        findings = mdl_ls.check(data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert any("1,019 units" in finding.message for finding in findings)
    assert peak < 60_000_000
