"""What working models do is rated lower, or not reported. Each test has the fault, and the case that nearly is one."""

import pytest

from mdl_ls.api.checking import check_data
from mdl_ls.api.formats import Format
from mdl_ls.api.settings import Settings
from tests.markup import CASES, CLEAN, TORCH, changed, reports_of
from tests.rules.test_keys import in_light


def found(code, text, **settings):
    return [report for report in reports_of(text.encode(), **settings)[1] if report.rule.code == code]


def levels(code, text, **settings):
    return [report.severity for report in found(code, text, **settings)]


@pytest.mark.parametrize(
    ("code", "keys", "level"),
    [
        ("duplicate-key", "100: 1, 100: 1.02,", "warning"),
        ("duplicate-key", "100: 1, 100: 1.009,", "hint"),
        ("key-order", "200: 1, 100: 2,", "warning"),
        ("key-order", "200: 1, 100: 1,", "info"),
        ("missing-opening-key", "250: 1, 400: 2,", "warning"),
        ("missing-opening-key", "133: 1, 400: 2,", "info"),
        ("missing-opening-key", "250: 1, 400: 1.05,", "info"),
    ],
)
def test_keys_whose_fault_cannot_be_seen(code, keys, level):
    text = in_light(f"Intensity {{ Linear, {keys} }}", 'Sequences { Anim "Stand" { Interval { 100, 400 }, } }')
    assert levels(code, text) == [level]


def test_tracks_that_hold_the_default_need_no_sequence():
    text = 'Model "a" {{ }} Helper "a" {{ Rotation {{ Linear, 0: {{ 0, 0, 0, 1 }}, }} Scaling {{ Linear, 0: {}, }} }}'
    [report] = found("track-without-sequences", text.format("{ 1, 2, 1 }"))
    assert "more" not in report.message and "crashes the game" in report.message
    assert levels("track-without-sequences", text.format("{ 1, 1, 1 }")) == []
    assert levels("no-sequences", text.format("{ 1, 1, 1 }")) == ["info"]


@pytest.mark.parametrize(
    ("name", "sequences", "attachments", "lacking"),
    [
        ("Knight", "Walk Attack", "Head", "stand death origin"),
        ("Knight", "Stand Walk Attack Spell Death", "", "origin"),
        ("Tower", "Stand Attack Portrait Death", "OverHead", "origin"),
        ("Sheep", "Stand Walk", "Origin", "death"),
        ("Knight_Portrait", "Walk Attack", "Head", ""),
        ("Face", "Portrait Attack", "Head", ""),
        ("Bow", "Stand Attack", "Origin", ""),
        ("Bow", "Attack", "Weapon", ""),
        ("Shield", "Stand Walk Attack Death", "", ""),
    ],
)
def test_only_units_are_asked_for_what_units_need(name, sequences, attachments, lacking):
    anims = "".join(f'Anim "{word}" {{ Interval {{ {n}0, {n}5 }}, }}' for n, word in enumerate(sequences.split(), 1))
    points = "".join(f'Attachment "{word} Ref" {{ }}' for word in attachments.split())
    text = f'Model "{name}" {{ }} Sequences {{ {anims} }} {points}'
    assert [what for what in ("stand", "death", "origin") if found(f"missing-{what}", text)] == lacking.split()


def test_a_skipped_bone_matters_only_if_it_moves_something_that_shows():
    code = "bone-hidden-by-geoset-anim"
    text = changed(CLEAN, "GeosetAnimId None", "GeosetAnimId 0") + "GeosetAnim { static Alpha 0, GeosetId 0, }"
    assert levels(code, text) == ["info"]
    assert levels(code, changed(text, "ObjectId 1,", "ObjectId 1, Parent 0,")) == ["warning"]
    faint = changed(text, "Alpha 0,", "Alpha 0.09,")
    assert levels(code, faint) == []
    assert "alpha of 0.09" in found(code, faint, preset="hive")[0].message


@pytest.mark.parametrize(("time", "expected"), [(1.003, []), (-0.003, []), (1.02, ["warning"]), (-0.02, ["warning"])])
def test_a_particle_time_that_is_off_by_rounding(time, expected):
    assert levels("particle-time", f'ParticleEmitter2 "a" {{ Time {time}, }}') == expected


@pytest.mark.parametrize(
    ("name", "interval", "expected"),
    [("Portrait", "100, 1100", []), ("Stand Ready", "100, 1100", ["info"]), ("Portrait", "100, 1200", ["warning"])],
)
def test_one_animation_under_two_names(name, interval, expected):
    text = changed(CLEAN, '"Death"', f'"{name}"', "2000, 3000", interval)
    assert levels("sequence-overlap", text) == expected


def test_the_nodes_without_a_pivot_are_named_and_events_matter_less():
    [event] = found("pivot-count", CLEAN + 'EventObject "SNDxDFOO" { ObjectId 2, EventTrack 1 { 100, } }')
    assert event.severity == "warning" and event.message.endswith('none for EventObject "SNDxDFOO"')
    [nodes] = found("pivot-count", CLEAN + "".join(f'Helper "h{n}" {{ ObjectId {n}, }}' for n in range(2, 7)))
    assert nodes.severity == "error" and nodes.message.endswith('Helper "h4" and 2 other nodes')


def test_an_inverted_box_that_the_game_does_without():
    box = "MinimumExtent { 1, 0, 0 }, MaximumExtent { 0, 0, 0 },"
    assert levels("inverted-extent", f"Geoset {{ Anim {{ {box} }} }}") == ["info"]
    assert levels("inverted-extent", f"Geoset {{ {box} Anim {{ {box} }} }}") == ["warning"]


def test_geosets_without_bones_share_a_finding():
    [report] = found("empty-matrix-group", TORCH.replace("Matrices { 0 }", "Matrices { -1 }").replace("{ 1 }", "{ }"))
    assert report.message.endswith("(and 1 more geoset)")


def test_a_name_that_just_fits():
    assert [levels("string-too-long", f'Model "{"a" * size}" {{ }}') for size in (80, 81)] == [["info"], ["warning"]]


def test_a_sound_placement_file_has_no_finding(tmp_path):
    def findings(case, name, **settings):
        checked = check_data((CASES / case).read_bytes(), Format.DOO, Settings(**settings), tmp_path / name)
        return [(finding.code, finding.severity) for finding in checked.findings]

    assert findings("v8-skin.doo", "war3map.doo") == findings("units-not-doodads.doo", "war3mapUnits.doo") == []
    assert findings("units-not-doodads.doo", "War3Map.doo") == [("doo-is-units", "warning")]
    assert findings("v8-skin.doo", "war3map.doo", select=("doo-layout",)) == [("doo-layout", "info")]
