from tests.markup import CASES, CLEAN, changed, check

BOX = "MinimumExtent { 0, 0, 0 }, MaximumExtent { 1, 1, 1 },"
ROOMY = CLEAN.replace("\t\tBoundsRadius 42", "\t\tBoundsRadius 999")
"""Its sequences hold anything, so that only the rest pose is judged."""


def severities(text, *expected):
    return [report.severity for report in check(text, *expected, among=["missing-extents", "incomplete-extents"])]


def test_a_model_with_geosets_and_no_bounds_anywhere():
    anims = 'Anim "a" { Interval { 0, 1 }, } Anim "b" { Interval { 2, 3 }, }'
    text = f'«Model» "a" {{ BoundsRadius 0, }} Sequences {{ {anims} }} Geoset {{ }}'
    assert severities(text, "missing-extents: and nor have 2 sequences") == ["warning"]


def test_geosets_alone_without_bounds_are_a_hint():
    text = f'Model "a" {{ {BOX} }} «Geoset» {{ }} Geoset {{ }}'
    assert severities(text, "missing-extents: all 2 geosets") == ["hint"]


def test_bounds_on_the_model_or_on_every_sequence_are_enough_for_the_game():
    assert severities(
        f'Model "a" {{ {BOX} }} Sequences {{ «Anim» "a" {{ Interval {{ 0, 1 }}, }} }} Geoset {{ {BOX} }}',
        "missing-extents",
    ) == ["info"]
    assert severities(
        f'«Model» "a" {{ }} Sequences {{ Anim "a" {{ Interval {{ 0, 1 }}, {BOX} }} }} Geoset {{ {BOX} }}',
        "missing-extents",
    ) == ["info"]
    assert severities('«Model» "a" { }', "missing-extents") == ["info"]


def test_a_radius_alone_is_an_extent():
    assert severities('Model "a" { BoundsRadius 5, }') == []


def test_half_a_box():
    assert severities('Model "a" { «MaximumExtent» { 1, 1, 1 }, }', "incomplete-extents: no `MinimumExtent`") == [
        "info"
    ]
    text = f"Geoset {{ {BOX} Anim {{ «MinimumExtent» {{ 1, -1, 1 }}, }} }}"
    assert severities(text, "incomplete-extents: inside out on X and Z") == ["warning"]


def test_a_box_that_is_inside_out():
    inverted = "MinimumExtent { 0, 2, 0 }, MaximumExtent { 1, 1, 1 },"
    text = f"Geoset {{ {BOX} Anim {{ «{inverted.replace(' ', '» ', 1)} }} Anim {{ {inverted} }} }}"
    check(text, "inverted-extent: on Y (and 1 more extent)", among=["inverted-extent"])


def test_boxes_that_only_look_inside_out():
    marker = "MinimumExtent { 3.40282e+038, 3.4e38, 1e39 }, MaximumExtent { -3.40282e+038, -3.4e38, -1e39 },"
    check(f'Model "a" {{ {marker} }}', among=["inverted-extent"])
    check(
        f'Model "a" {{ «{marker.replace(" ", "» ", 1)} }}', "inverted-extent", among=["inverted-extent"], preset="hive"
    )
    check('Model "a" { MinimumExtent { 1.00000001, 0, 0 }, MaximumExtent { 1, 0, 0 }, }', among=["inverted-extent"])


def test_vertices_far_outside_their_boxes():
    marked = ROOMY.replace("\n\tMinimumExtent", "\n\t«MinimumExtent»")
    expected = ("extent-too-small: 140 units outside the model's box", "extent-too-small: this geoset's box")
    check(changed(marked, "\t\t{ 20, 0, 60 }", "\t\t{ 20, 0, 200 }"), *expected)
    check(changed(ROOMY, "\t\t{ 20, 0, 60 }", "\t\t{ 20, 0, 70 }"), among=["extent-too-small"])


def test_a_mesh_that_its_bones_may_bring_inside():
    def with_track(base, track, height):
        text = changed(base, "GeosetAnimId None,", f"GeosetAnimId None, {track} {{ Linear, 100: {{ 1, 1, 1 }}, }}")
        return changed(text, "\t\t{ 20, 0, 60 }", f"\t\t{{ 20, 0, {height} }}")

    check(with_track(ROOMY, "Translation", 100), among=["extent-too-small"])
    check(with_track(ROOMY, "Scaling", 900), among=["extent-too-small"])
    marked = ROOMY.replace("\n\tMinimumExtent", "\n\t«MinimumExtent»")
    check(with_track(marked, "Translation", 900), *["extent-too-small"] * 2)


def test_computing_missing_extents_leaves_the_others():
    old = "\tMinimumExtent { -20, -20, 0 },\n\tMaximumExtent { 20, 20, 60 },\n\tBoundsRadius 42,\n"
    new = "\tMinimumExtent { -20, 0, 0 },\n\tMaximumExtent { 20, 0, 60 },\n\tBoundsRadius 36.0556,\n"
    check(changed(CLEAN, "Model", "«Model»", old, ""), "missing-extents", fixed=changed(CLEAN, old, new))


def test_a_sequence_whose_extent_is_all_zeros():
    zeroed = changed((CASES / "sequence-extents-all-zero.mdl").read_text(), 'Anim "Stand"', '«Anim» "Stand"')
    [report] = check(zeroed, 'missing-extents: sequence "Stand" is all zeros')
    assert (report.severity, report.fixes[0].title) == ("info", 'Compute the extent of sequence "Stand"')
    without_geosets = zeroed[: zeroed.index("Geoset {")].replace("«Anim»", "Anim")
    check(without_geosets, among=["missing-extents"])
