from tests.markup import CLEAN, changed, check, reports_of

TIMES = ["sequence-zero-length", "sequence-reversed", "sequence-overlap", "sequence-order"]
NAMES = ["sequence-name", "missing-stand", "missing-death", "death-loops", "portrait-pairing"]
ABSENT = ["no-sequences", "track-without-sequences"]


def timed(*intervals, version=800):
    anims = "".join(f'\tAnim "Stand {n}" {{ Interval {interval}, }}\n' for n, interval in enumerate(intervals))
    return f"Version {{ FormatVersion {version}, }}\nSequences {{\n{anims}}}\n"


def named(*names):
    anims = [f"Anim {name} {{ Interval {{ {n}0, {n}5 }}, NonLooping, }}" for n, name in enumerate(names, 1)]
    return f"Sequences {{ {' '.join(anims)} }}"


def test_sequences_of_no_length_are_one_finding():
    before, after = timed("«{ 1, 1 }»", "{ 5, 5 }"), timed("{ 1, 2 }", "{ 5, 6 }")
    check(before, "sequence-zero-length: (and 1 more sequence)", among=TIMES, fixed=after)
    check(after, among=TIMES)


def test_a_reversed_sequence_is_not_also_an_overlap():
    before = timed("{ 0, 10 }", "«{ 30, 20 }»", "{ 40, 50 }")
    check(before, "sequence-reversed", among=TIMES, fixed=timed("{ 0, 10 }", "{ 20, 30 }", "{ 40, 50 }"))


def test_overlaps():
    for version, severity in ((800, "warning"), (1000, "info")):
        text = timed("{ 0, 100 }", "«{ 10, 20 }»", "«{ 99, 200 }»", version=version)
        reports = check(text, *['sequence-overlap: "Stand 0", 0 to 100'] * 2, among=TIMES)
        assert reports[0].severity == severity
    check(timed("{ 50, 100 }", "«{ 0, 60 }»"), "sequence-overlap", among=TIMES)
    check(timed("{ 0, 100 }", "{ 100, 200 }"), among=TIMES)


def test_sorting_takes_the_extents_of_geosets_along():
    geoset = "Geoset {{\n\tAnim {{ BoundsRadius {}, }}\n\tAnim {{ BoundsRadius {}, }}\n}}"
    before = timed("{ 50, 60 }", "«{ 0, 10 }»") + geoset.format(1, 2)
    after = changed(timed("{ 0, 10 }", "{ 50, 60 }"), "Stand 1", "Stand 0!", '"Stand 0"', '"Stand 1"', "!", "")
    check(before, "sequence-order", among=TIMES, fixed=after + geoset.format(2, 1))


def test_the_hive_checker_minds_the_order_in_classic_models_only():
    check(timed("{ 50, 60 }", "«{ 0, 10 }»", "«{ 20, 30 }»"), *["sequence-order"] * 2, among=TIMES, preset="hive")
    check(timed("{ 50, 60 }", "{ 0, 55 }", version=1000), among=TIMES, preset="hive")


def test_names():
    check(named('«"Stnad 2"»'), "sequence-name", among=NAMES, fixed=named('"Stand 2"'))
    check(named('«"1"»', '"2"', '"Stand"'), "sequence-name: (and 1 more sequence)", among=NAMES)
    check(named('"Alternate Ready"', '"stand - 1"', '"Gold Stand"', '"Cinematic Jump"'), among=NAMES)
    check(named('"Alternate Stand"', '«"Gold Stand"»', '"Death-1"'), "sequence-name", among=NAMES, preset="hive")


def test_a_unit_needs_stand_and_death_and_an_effect_does_not():
    unit = changed(CLEAN, "Sequences", "«Sequences»")
    check(changed(unit, '"Stand"', '"Walk"'), "missing-stand", among=NAMES)
    check(changed(unit, '"Death"', '"Attack"', "Origin", "Head"), "missing-death", among=NAMES)
    check(changed(CLEAN, '"Death"', '"Birth"'), among=NAMES)
    check(changed(unit, '"Death"', '"Birth"'), "missing-death", among=NAMES, preset="hive")


def test_a_death_that_loops():
    before = changed(CLEAN, "\t\tNonLooping,\n", "", 'Anim "Death"', '«Anim» "Death"')
    check(before, "death-loops", among=NAMES, fixed=CLEAN)
    check(CLEAN, among=NAMES)


def test_a_portrait_needs_a_camera():
    check(named('"Portrait -1"').replace("Sequences", "«Sequences»"), "portrait-pairing", among=NAMES)
    check(named('"Portrait"') + ' Camera "a" { }', among=NAMES)
    check(named('"Stand"') + ' Camera "a" { }', among=NAMES)


def test_no_sequences():
    start = 'Version { FormatVersion 800, }\n«Model» "a" { }\nGlobalSequences { Duration 9, }\n'
    light = 'Light "a" { Intensity { Linear, GlobalSeqId 0, 0: 1, } }'
    check(start + light, "no-sequences: crashes the game", among=ABSENT)
    tracks = 'Model "a" { } Light "a" { «Intensity» { Linear, 0: 1, } Color { Linear, 5: { 1, 0, 1 }, } }'
    check(tracks, "track-without-sequences: (and 1 more track)", among=ABSENT)


def test_a_misspelt_list_of_sequences_is_not_their_absence():
    codes = [report.rule.code for report in reports_of(changed(CLEAN, "Sequences", "Sequenses").encode())[1]]
    assert codes == ["unknown-keyword"]


def test_global_sequences_that_stand_still():
    among = ["global-sequence-duration", "key-outside-sequence"]
    text = 'GlobalSequences {{ Duration {}, }} Light "a" {{ Intensity {{ Linear, GlobalSeqId 0, {} }} }}'
    assert check(text.format("«-5»", "0: 1,"), among[0], among=among)[0].severity == "warning"
    assert check(text.format("«0»", "0: 1, 9: 2,"), among[0], among=among)[0].severity == "info"
    check(text.format("0", "333: 1,"), among=among)
    check(text.format("«0»", "333: 1,"), among[0], among=among, preset="hive")
