from tests.markup import check

BOX = "MinimumExtent { 0, 0, 0 }, MaximumExtent { 1, 1, 1 },"


def severities(text, *expected):
    return [report.severity for report in check(text, *expected, among=["missing-extents", "incomplete-extents"])]


def test_a_model_with_geosets_and_no_bounds_anywhere():
    text = '«Model» "a" { BoundsRadius 0, } Sequences { «Anim» "a" { } Anim "b" { } } «Geoset» { }'
    expected = ("the model has no", "all 2 sequences have no extents", "this geoset has no extents")
    assert severities(text, *(f"missing-extents: {words}" for words in expected)) == ["warning", "warning", "info"]


def test_bounds_on_the_model_or_on_every_sequence_are_enough_for_the_game():
    assert severities(
        f'Model "a" {{ {BOX} }} Sequences {{ «Anim» "a" {{ }} }} Geoset {{ {BOX} }}', "missing-extents"
    ) == ["info"]
    assert severities(
        f'«Model» "a" {{ }} Sequences {{ Anim "a" {{ {BOX} }} }} Geoset {{ {BOX} }}', "missing-extents"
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
