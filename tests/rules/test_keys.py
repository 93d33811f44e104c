from random import Random

import numpy as np
import pytest

from mdl_ls.api.analysis import Analysis
from mdl_ls.api.fixing import fix_all
from mdl_ls.model import Model
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.syntax import parse
from tests.markup import check, reports_of
from tests.posed import posed_vertices

SEQUENCES = 'Sequences { Anim "Stand" { Interval { 100, 200 }, } Anim "Walk" { Interval { 300, 400 }, } }'
TIMES = ["key-order", "duplicate-key", "key-outside-sequence", "missing-opening-key", "redundant-key"]
FORMS = ["empty-track", "missing-interpolation", "tangent-mismatch", "interpolated-visibility"]
VALUES = ["value-range", "quaternion-length", "negative-key", "zero-scale"]


def in_light(text, sequences=SEQUENCES):
    lines = "".join(f"\t{line}\n" for line in text.strip().split("\n"))
    return f'{sequences}\nGlobalSequences {{ Duration 50, Duration 0, }}\nLight "a" {{\n{lines}}}\n'


def light(text, *expected, fixed=None, sequences=SEQUENCES, **more):
    fixed = None if fixed is None else in_light(fixed, sequences)
    return check(in_light(text, sequences), *expected, among=TIMES + FORMS + VALUES, fixed=fixed, **more)


def track(keys, start="Intensity", kind="Linear"):
    """A track with one key to a line, from keys with semicolons between them."""
    rows = [key.strip().replace("|", "\n\t\t") for key in keys.split(";")]
    return f"{start} {len(rows)} {{\n\t{kind},\n" + "".join(f"\t{row}\n" for row in rows) + "}"


def is_safe(reports):
    return reports[0].fixes[0].safe


def test_keys_out_of_order_are_one_finding_and_sort_with_their_comments():
    before = track("100: 1,; 200: 3, // last; «150»: 2,; 120: 2,; 120: 2,")
    after = track("100: 1,; 120: 2,; 120: 2,; 150: 2,; 200: 3, // last")
    light(before, "key-order: the key at 150 comes after one at 200 (and 1 more key)", fixed=after)


def test_one_track_may_start_before_the_last_one_ends():
    light(track("100: 1,; 400: 2,") + "\n" + track("100: 1,; 400: 2,", "AmbIntensity"))
    light(track("100: 1,") + "\n" + track("100: 1,", "AmbIntensity"))


def test_a_repeated_key_is_judged_by_its_own_track():
    steady, nearly = track("100: 1,; 200: 1,"), track("100: 0.13240921,; «100»: 0.13240926,", "AmbIntensity")
    assert not is_safe(light(f"{steady}\n{nearly}", "duplicate-key: all but equal"))


def test_two_keys_at_one_time():
    clash = track("100: 1,; «100»: 2,")
    [report] = light(clash, "duplicate-key: another value", fixed=track("100: 2,"), fix="later")
    assert (report.severity, [fix.safe for fix in report.fixes]) == ("warning", [False, False])
    [report] = light(track("100: 1,; «100»: 1.0,"), "duplicate-key: equal", fixed=track("100: 1,"))
    assert (report.severity, report.fixes[0].safe) == ("hint", True)
    assert not is_safe(light(track("100: 1,; «100»: 1, // mine"), "duplicate-key"))
    [report] = light(track("100: 0.13240921,; «100»: 0.13240926,"), "duplicate-key: all but equal")
    assert (report.severity, report.fixes[0].safe) == ("hint", False)


def test_a_time_with_a_fraction_is_the_only_finding():
    light(track("«150.5»: 1,; 120: 2,; 900: 2,"), "value-shape: not 150.5")


def test_a_damaged_track_gets_nothing_more():
    light(track("200: 1,; «100: { 1, 2» },; 50: 1,"), "value-shape")


def test_negative_keys_and_zero_scales_are_reported_on_request():
    text = track("«-5»: { 1, 1, 1 },; «100»: { 1, 0, 1 },", "Scaling")
    light(text, "negative-key", "zero-scale", select=("negative-key", "zero-scale"))
    light(track("0: { 1, 1, 1 },; 100: { 1, -1, 1 },", "Scaling"), select=("negative-key", "zero-scale"))
    light(track("100: { 0, 0, 0 },", "Scaling"))


def test_keys_in_no_sequence():
    before = track("0: 1,; 100: 2,; 200: 3,; «201»: 4,; 401: 5,")
    light(before, "key-outside-sequence: (and 1 more key)", fixed=track("0: 1,; 100: 2,; 200: 3,"))
    light(track("250: 1,"))


def test_keys_past_a_global_sequence():
    light(track("0: 1,; 50: 2,; «51»: 3,", kind="Linear, GlobalSeqId 0"), "key-outside-sequence: 0 to 50")
    light(track("333: 1,", kind="Linear, GlobalSeqId 1"))
    light(track("100: 1,; 900: 2,", kind="Linear, GlobalSeqId 7"))


def test_an_event_keeps_its_last_time():
    text = f'{SEQUENCES} EventObject "SNDxAAAA" {{ EventTrack 2 {{ «250», 260, }} }}'
    assert not check(text, "key-outside-sequence", among=TIMES)[0].fixes
    text = f'{SEQUENCES} EventObject "SNDxAAAA" {{ EventTrack 3 {{ 150, 160, «160», }} }}'
    assert not is_safe(check(text, "duplicate-key", among=TIMES))


def test_keys_are_not_blamed_for_a_faulty_sequence():
    keys = track("310: 1,; 400: 2,")
    light(keys, sequences=SEQUENCES.replace("300, 400", "400, 300"))
    light(keys, "missing-value", sequences=SEQUENCES.replace('Anim "Walk" { Interval { 300, 400 },', '«Anim» "Walk" {'))


def test_a_late_first_key():
    before = track("«150»: 1,; 200: 2,; 310: 3.50,; 400: 4,")
    after = track("100: 1,; 150: 1,; 200: 2,; 300: 3.50,; 310: 3.50,; 400: 4,")
    light(before, "missing-opening-key: starts at 100, but its first `Intensity` key is at 150 (and 1", fixed=after)
    light(track("«10»: 1,; 50: 2,", kind="Linear, GlobalSeqId 0"), "missing-opening-key: global sequence starts at 0")


def test_an_opening_key_on_a_curve_gets_flat_tangents():
    keys = "150: 1,|InTan 2,|OutTan 3,; 200: 2,|InTan 2,|OutTan 3,"
    after = track("100: 1,|InTan 0,|OutTan 0,;" + keys, kind="Hermite")
    light(track(keys.replace("150", "«150»"), kind="Hermite"), "missing-opening-key", fixed=after)


def test_late_first_keys_that_do_no_harm():
    light(track("150: 1,; 200: 2,", kind="DontInterp"))
    light(track("150: 1,; 170: 5,; 200: 1.005,; 350: 7,"))
    light(track("150: { 0, 0, 0, 1 },; 200: { 0, 0, 0, -1 },", "Rotation"))


def test_a_key_where_two_sequences_touch_opens_the_second():
    light(track("100: 1,; 200: 2,; 300: 3,; 400: 4,"), sequences=SEQUENCES.replace("300", "200"))


@pytest.mark.parametrize("walk", ["120, 190", "120, 400"])
def test_a_sequence_is_judged_by_keys_that_an_earlier_one_plays_too(walk):
    overlapping = SEQUENCES.replace("300, 400", walk)
    light(track("100: 1,; «150»: 2,; 180: 3,"), 'missing-opening-key: "Walk" starts at 120', sequences=overlapping)
    light(track("100: 1,; 110: 2,"), sequences=overlapping)
    light(track("0: 1,; 10: 2,; 50: 3,", kind="Linear, GlobalSeqId 0"), sequences=overlapping.replace("120", "5"))


@pytest.mark.parametrize("start", ["180", "200"])
@pytest.mark.parametrize("keys", ["«350»: 3,; 400: 4,", "«150»: 1,; 170: 2,; 250: 3,; 400: 4,"])
def test_no_opening_key_is_put_where_another_sequence_would_play_it(keys, start):
    [report] = light(track(keys), "missing-opening-key", sequences=SEQUENCES.replace("300", start))
    assert not report.fixes


def test_two_names_for_one_interval_are_one_late_opening():
    [report] = light(
        track("«150»: 1,; 200: 2,"), "missing-opening-key", sequences=SEQUENCES.replace("300, 400", "100, 200")
    )
    assert "more" not in str(report.message)
    assert report.fixes


def test_redundant_keys():
    before, after = track("100: 1,; «120»: 1,; 140: 1,; 200: 1,"), track("100: 1,; 200: 1,")
    assert is_safe(light(before, "redundant-key: the same value", fixed=after))
    assert not is_safe(light(before.replace("140: 1", "140: 1.0002"), "redundant-key: all but", fixed=after))
    level = "; ".join(f"{time}: 1,|InTan 0,|OutTan 0," for time in (100, "«150»", 200))
    assert not is_safe(light(track(level, kind="Hermite"), "redundant-key"))


def test_keys_that_only_look_redundant():
    light(track("100: 1,; 200: 1,; 300: 1,; 400: 1,"))
    light(track("100: 1,; 120: 1.0008,; 140: 1.0016,; 160: 1.0024,"))
    light(track("; ".join(f"{time}: 1,|InTan 0,|OutTan 9," for time in (100, 150, 200)), kind="Hermite"))
    light(track("100: 1,; 150: 1,; 200: 1,"), sequences=SEQUENCES.replace("300", "150"))
    bursts = "Squirt, EmissionRate { DontInterp, 100: 5, 150: 5, 200: 5, }"
    check(f'{SEQUENCES} ParticleEmitter2 "a" {{ {bursts} }}', among=TIMES)


@pytest.mark.parametrize("seed", range(40))
def test_safe_fixes_never_move_a_vertex(seed):
    random = Random(seed)
    intervals = [sorted(random.sample(range(0, 130, 10), 2)) for _ in range(3)]
    times = sorted(random.choices(range(0, 130, 10), k=14))
    keys = "".join(f"{time}: {{ 0, 0, {int(random.random() < 0.15)} }}," for time in times)
    kind = random.choice(["Linear,", "DontInterp,", "Linear, GlobalSeqId 0,"])
    anims = "".join(f'Anim "Stand" {{ Interval {{ {start}, {end} }}, }}' for start, end in intervals)
    data = f"""Sequences {{ {anims} }} GlobalSequences {{ Duration 90, }}
        Geoset {{ Vertices {{ {{ 0, 0, 0 }}, }} VertexGroup {{ 0, }} Groups {{ Matrices {{ 0 }}, }} }}
        Bone "a" {{ Translation 14 {{ {kind} {keys} }} }}""".encode()
    models = Model.of(data), Model.of(fix_all(parse(data), Analysis()).data)
    for index, (start, end) in enumerate(intervals):
        poses = [posed_vertices(model, model.first(GEOSET), index, np.arange(start, end + 1)) for model in models]
        np.testing.assert_allclose(*poses, atol=1e-9)


def test_an_empty_track():
    assert is_safe(light("Ambient,\n«Translation» 0 {\n\tLinear,\n}", "empty-track", fixed="Ambient,"))
    assert is_safe(light("«Color» 0 {\n\tLinear,\n}", "empty-track", fixed="static Color { 1, 1, 1 },"))
    layer = "Materials { Material { Layer { «TextureID» 0 { DontInterp, } } } }"
    assert not is_safe(check(layer, "empty-track", select=("empty-track",)))
    assert not is_safe(light("«Translation» 0 { // later\n}", "empty-track"))
    light("Translation «2» {\n\tLinear,\n}", "count-mismatch")


def test_a_track_without_interpolation():
    light("«Intensity» 1 {\n\t100: 1,\n}", "missing-interpolation", fixed=track("100: 1,"))
    curved = "«Intensity» 1 {\n\t100: 1,\n\t\tInTan 0,\n\t\tOutTan 0,\n}"
    light(curved, "missing-interpolation", fixed=track("100: 1,|InTan 0,|OutTan 0,", kind="Hermite"))


def test_tangents_that_are_missing():
    before = track("«100»: { 1, 2, 3 },", "Translation", "Bezier")
    after = track("100: { 1, 2, 3 },|InTan { 1, 2, 3 },|OutTan { 1, 2, 3 },", "Translation", "Bezier")
    light(before, "tangent-mismatch: needs an `InTan`", fixed=after)
    light(before, "tangent-mismatch", fixed=track("100: { 1, 2, 3 },", "Translation"), fix="Linear")


def test_half_a_pair_of_tangents_is_kept():
    after = track("100: 1,|InTan 7,|OutTan 0,", kind="Hermite")
    light(track("«100»: 1,|InTan 7,", kind="Hermite"), "tangent-mismatch", fixed=after)
    light(after.replace("OutTan 0,", "OutTan 0,\n\t\t«OutTan» 0,"), "tangent-mismatch: not one of a pair", fixed=after)


def test_tangents_that_do_not_belong():
    before = track("«100»: 1,|InTan 0,|OutTan 0,; 200: 2,|InTan 0,|OutTan 0, // end")
    light(before, "tangent-mismatch: (and 1 more key)", fixed=track("100: 1,; 200: 2, // end"))
    light(track("100: 1,|«OutTan» 0,"), "tangent-mismatch: does not belong", fixed=track("100: 1,"))


def test_visibility_that_blends():
    before = track("100: 1,|InTan 0,|OutTan 0,; 200: 0,|InTan 0,|OutTan 0,", "Visibility", "«Hermite»")
    light(before, "interpolated-visibility", fixed=track("100: 1,; 200: 0,", "Visibility", "DontInterp"))
    light(track("100: 1,; 300: 1,", "Visibility"))


def test_colours_and_opacities_out_of_range():
    light("static Color { 1, «255», -1 },", "value-range: 0 to 1, but this is 255", fixed="static Color { 1, 1, 0 },")
    keyed = track("100: { 1, 1, 1 },; «200»: { 0.50, 2, 1 },", "Color")
    light(keyed, "value-range: has 2", fixed=track("100: { 1, 1, 1 },; 200: { 0.50, 1, 1 },", "Color"))
    light("static Color { 1.004, 0, -0.001 },\nstatic Intensity 20,\n" + track("100: 9,", "AmbIntensity"))
    check('ParticleEmitter2 "a" { Alpha { 0, 255, «256» }, }', "value-range: 0 to 255", among=VALUES)
    check('ParticleEmitterPopcorn "a" { static Alpha 3, }', among=VALUES)


def test_rotations_of_the_wrong_length():
    unit = track("100: { 0, 0, 0, 1 },", "Rotation")
    for value, severity in (("2", "info"), ("0", "warning")):
        [report] = light(track(f"«100»: {{ 0, 0, 0, {value} }},", "Rotation"), "quaternion-length", fixed=unit)
        assert report.severity == severity
    light(track("100: { 0, 0, 0.7, 0.7 },", "Rotation"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("odd", ["nan", "inf", "-inf", "1e300", "999999999999999999"])
@pytest.mark.parametrize("preset", [None, "hive"])
def test_odd_numbers_break_no_check(odd, preset, caplog):
    keys = f"100: {{ {odd}, 0, 0, 1 }},; 150: {{ {odd}, 0, 0, 1 }},; 200: {{ 0, 0, 0, 1 }},; {odd}: {{ 0, 0, 0, 1 }},"
    text = track(keys, "Rotation") + track(f"110: {odd},; 120: 0,; {odd}: 0,", "Visibility")
    reports_of(in_light(text + f"static Color {{ {odd}, 0, 0 }}, static AttenuationEnd {odd},").encode(), preset=preset)
    assert not caplog.records


def test_the_hive_checker_is_stricter_about_keys():
    light(track("«150»: 1,; 200: 1.005,"), "missing-opening-key", preset="hive")
    assert not light(track("«150»: 1,; «120»: 2,"), "missing-opening-key", "key-order", preset="hive")[0].fixes
    light(track("100: 1,; 300: 1,", "Visibility", "«Linear»"), "interpolated-visibility", preset="hive")
    curved = "; ".join(f"{time}: 1,|InTan 0,|OutTan 9," for time in (100, "«150»", 200))
    light(track(curved, kind="Hermite"), "redundant-key", preset="hive")
    light(track("100: 1,; 150: 2,; «120»: 3,; «900»: 3,"), "key-order", "key-outside-sequence", preset="hive")
    check(
        f'{SEQUENCES} Attachment "a" {{ Visibility {{ Linear, 200: 0, 100: 1, }} }}', among=TIMES + FORMS, preset="hive"
    )
