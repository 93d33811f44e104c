"""Hues turn as a colour picker would turn them, and only colours change."""

import colorsys
from random import Random

import numpy as np
import pytest

import mdl_ls
from mdl_ls import MdlError, ops
from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.tables import Table
from mdl_ls.schema.nodes import LIGHT
from tests.corpus import seeds
from tests.edits.combining import faults, played, real_files, text_of, usable_model
from tests.edits.untidy import untidy
from tests.shown import difference, shown

SPELL = rb"""Version { FormatVersion 800, }
Model "Spell" { }
Textures 1 { Bitmap { Image "Textures\Flame4.blp", } }
GeosetAnim {	// mdx: color=0,0,1
	GeosetId 0,
}
GeosetAnim {
	Color 1 {	// mdx: static=0,0,0.5 unused
		Linear,
		0: { 0, 0, 0.25 },
	}
	GeosetId 1,
}
Bone "Root" { ObjectId 0, }
Light "Glow" {
	ObjectId 1,
	static AmbColor { 0.00, /* none */ 0, 1 },
	Color 2 {
		Hermite,
		0: { 0.2, 0.4, 1 },
			InTan { 0, 0, 0 },
			OutTan { -0.3, 0.3, 0 },
		100: { 1, 1, 1 },	// white
			InTan { 0.9, 0, -0.3 },
			OutTan { 0, 0, 0 },
	}
}
ParticleEmitter2 "Smoke" {
	ObjectId 2,
	SegmentColor { Color { 1, 1, 1 }, Color { 0.50, 0.5, 0.5 }, Color { 0, 0, 0 }, },
	TextureID 0,
}
"""


def colours(data):
    """As red, green and blue, whether fixed, keyed or under a track."""
    found = []
    for block in Model.of(text_of(data)).blocks():
        for owner in block.walk():
            for item in [*owner.all("Color"), *owner.all("AmbColor")] * ("Popcorn" not in owner.kind.name):
                is_track = isinstance(item, Entity)
                found += [implied.numbers_under(item), *Table(item).keys.values] if is_track else [item.args]
    return [[float(part) for part in colour][::-1] for colour in found]


def assert_turns(data, degrees):
    result = mdl_ls.apply(data, ops.Recolour(hue=degrees))
    for old, new in zip(colours(data), colours(result), strict=True):
        if max(old) > 0:
            hue, saturation, value = colorsys.rgb_to_hsv(*old)
            assert new == pytest.approx(colorsys.hsv_to_rgb((hue + degrees / 360) % 1, saturation, value), abs=0.002)
    assert faults(result) <= faults(data)
    assert {aspect.what for part in difference(shown(data, 2), shown(result, 2)) for aspect in part} <= {
        "look",
        "hidden",
    }


@pytest.mark.parametrize("seed", seeds(6))
def test_generated_models(seed):
    assert_turns(untidy(seed), Random(seed).uniform(-400, 400))


@pytest.mark.parametrize("path", real_files(every=12), ids=lambda path: path.name)
def test_real_models(path):
    if not usable_model(data := path.read_bytes()):
        pytest.skip("not a sound model with sequences")
    assert_turns(data, Random(path.name).uniform(0, 360))


def test_red_turns_green_wherever_it_is_stored():
    result = mdl_ls.apply(SPELL, ops.Recolour(hue=120))
    for text in (b"color=0,1,0", b"static=0,0.5,0 unused", b"0: { 0, 0.25, 0 }", b"{ 0.00, /* none */ 1, 0 }"):
        assert text in result
    assert result.endswith(SPELL[SPELL.index(b"ParticleEmitter2") :])


@pytest.mark.parametrize("curve", [b"Hermite", b"Bezier"])
def test_a_curve_turns_between_its_keys_too(curve):
    data = SPELL.replace(b"Hermite", curve)
    before, after = (
        played(model.first(LIGHT).child("Color"), (0, 100), np.arange(0, 100, 10))
        for model in map(Model.of, (data, mdl_ls.apply(data, ops.Recolour(hue=120))))
    )
    np.testing.assert_allclose(after, np.roll(before, -1, axis=1), atol=1e-6)


def test_to_takes_red_first_and_changes_only_the_named_node():
    result = mdl_ls.apply(SPELL, ops.Recolour(to="#000080", node=["Glow"]))
    assert b"{ 1, /* none */ 0, 0 }" in result
    assert b"0: { 1, 0.2, 0.2 }" in result
    assert b"100: { 1, 1, 1 },\t// white" in result
    assert result.startswith(SPELL[: SPELL.index(b"Light")])


def test_a_whole_turn_changes_nothing():
    assert mdl_ls.apply(SPELL, ops.Recolour(hue=360)) == SPELL


def test_it_says_when_the_colour_lies_in_a_texture():
    outcome = ops.Recolour(to="00FF00", node=["Smoke"]).run(Model.of(SPELL))
    assert not outcome.changes
    assert outcome.notes == [
        'the colour of ParticleEmitter2 "Smoke" lies in a texture, which is not changed: Flame4.blp'
    ]


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({}, "exactly one"),
        ({"to": "red"}, "six hexadecimal"),
        ({"to": "808080"}, "no hue"),
        ({"hue": 10, "node": ["Root"]}, "has no colour"),
    ],
)
def test_refusals(given, reason):
    with pytest.raises(MdlError, match=reason):
        mdl_ls.apply(SPELL, ops.Recolour(**given))
