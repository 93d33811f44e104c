"""What the page draws of small models, by the colours of pixels and the corners of quads."""

import numpy as np
import pytest
from pytest import approx

from tests.editors.drawing.models import block, bone, emitter, keys, layer, material, model, paint, square
from tests.editors.drawing.pages import BACKDROP

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
BEHIND, PAINT, ALPHA = np.array(BACKDROP), np.array((200, 100, 50)), 0.8


@pytest.fixture(scope="module")
def view(drawing):
    with drawing.ours(120, 180) as view:
        view.use_plain_backdrop()
        view.switch_off("lighting")
        yield view


@pytest.fixture
def show(view, tmp_path):
    paint(tmp_path, red=RED, green=GREEN, white=WHITE, halves=[RED, BLUE], paint=(*PAINT, round(255 * ALPHA)))

    def show(*parts, at=0, **options):
        view.open(model(*parts, **options), tmp_path / "sample.mdl")
        view.go_to(0, at)
        view.face_on()

    return show


def near(colour):
    return approx(tuple(colour), abs=2)


@pytest.mark.parametrize(
    ("mode", "alpha", "expected"),
    [
        ("None", 1, PAINT),
        ("None", 0.5, (PAINT + BEHIND) / 2),
        ("Transparent", 1, PAINT),
        ("Transparent", 0.9, BEHIND),
        ("Blend", 1, PAINT * ALPHA + BEHIND * (1 - ALPHA)),
        ("Additive", 0.5, PAINT * ALPHA / 2 + BEHIND),
        ("AddAlpha", 1, PAINT * ALPHA + BEHIND),
        ("Modulate", 1, PAINT * BEHIND / 255),
        ("Modulate2x", 1, 2 * PAINT * BEHIND / 255),
    ],
)
def test_filter_modes(view, show, mode, alpha, expected):
    show(["paint.tga"], [material(layer(0, mode, f"static Alpha {alpha},"))], square(0))
    assert view.colour_at() == near(expected)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([layer(0)], [layer(1)], RED),
        ([layer(0, "None", "NoDepthSet,")], [layer(1)], GREEN),
        ([layer(0)], [layer(1, "None", "NoDepthTest,")], GREEN),
        ([layer(0, "Blend")], [layer(1)], RED),
        ([layer(0, "Blend")], [layer(1, "Blend")], GREEN),
        (["PriorityPlane 1,", layer(0, "Blend")], [layer(1, "Blend")], RED),
        ([layer(0), layer(1, "Additive")], [layer(1)], (255, 255, 0)),
    ],
)
def test_which_of_two_geosets_shows_when_the_first_is_nearer(view, show, first, second, expected):
    show(["red.tga", "green.tga"], [material(*first), material(*second)], square(0, x=10), square(1))
    assert view.colour_at() == near(expected)


@pytest.mark.parametrize(("flag", "expected"), [("", BACKDROP), ("TwoSided,", RED)])
def test_the_back_of_a_face(view, show, flag, expected):
    show(["red.tga"], [material(layer(0, "None", flag))], square(0, faces="2, 1, 0, 3, 2, 0"))
    assert view.colour_at() == near(expected)


def test_a_geoset_has_the_colour_and_alpha_of_its_animation(view, show):
    fade = keys("Alpha", "Linear", "0: 1", "1000: 0")
    animation = block("GeosetAnim", fade, "static Color { 1, 0, 0 },", "GeosetId 0,")
    show(["white.tga"], [material(layer(0, "Blend"))], square(0), animation, at=250)
    assert view.colour_at() == near(np.multiply(BLUE, 0.75) + BEHIND * 0.25)


def test_a_texture_slides_on_a_global_sequence(view, show):
    slide = keys("Translation", "DontInterp", "0: { 0, 0, 0 }", "200: { 0.5, 0, 0 }", clock=0)
    animations = block("TextureAnims 1", block("TVertexAnim", slide))
    show(["halves.tga"], [material(layer(0, "None", "TVertexAnimId 0,"))], animations, square(0))
    for elapsed, expected in [(100, RED), (300, BLUE), (500, RED)]:
        view.go_to(0, elapsed)
        assert view.colour_at(y=-25) == near(expected)


def test_an_hd_material_takes_team_colour_where_its_orm_says_and_glows(view, show, tmp_path):
    paint(tmp_path, orm=[(255, 255, 0, 255), (255, 255, 0, 0)], dark=(0, 0, 0), bumps=[(30, 128, 255), (225, 128, 255)])
    slots = ["static NormalTextureID 1,", "static ORMTextureID 2,", "static EmissiveTextureID 3,"]
    hd = material(layer(0, "None", "ShaderTypeId 1,", *slots, "static TeamColorTextureID 4,"))
    show(["paint.tga", "bumps.tga", "orm.tga", "dark.tga", 1], [hd], square(0), version=1100)
    assert (view.colour_at(y=-25), view.colour_at(y=25)) == (near((200, 1, 1)), near(PAINT))
    view.replace("dark.tga", "green.tga")
    assert view.colour_at(y=-25) == near((200, 255, 1))

    view.replace("green.tga", "dark.tga")
    view.replace("orm.tga", "missing.tga")
    view.press("l")
    towards_the_lamp, away = view.colour_at(y=-25), view.colour_at(y=25)
    view.press("l")
    assert towards_the_lamp[0] > away[0] + 30


def test_a_light_of_the_model_tints_what_is_shaded(view, show):
    fields = "AttenuationStart 200,", "AttenuationEnd 300,", "Intensity 1,", "Color { 1, 0, 0 },", "AmbIntensity 0,"
    light = block('Light "Lamp"', "ObjectId 1, Omnidirectional,", *(f"static {field}" for field in fields))
    materials = [material(layer(0)), material(layer(1, "None", "Unshaded,"))]
    squares = square(0, y=-30, reach=30), square(1, y=30, reach=30)
    show(["missing.tga", "paint.tga"], materials, *squares, light, pivots=[(0, 0, 0), (100, 0, 0)])
    view.press("l")
    (red, _, blue), unshaded = view.colour_at(y=-30), view.colour_at(y=30)
    view.press("l")
    assert blue > red + 10
    assert unshaded == near(PAINT)


def test_a_locked_billboard_undoes_its_parent_s_turn_about_that_axis(view, show):
    spin = keys("Rotation", "Linear", "0: { 0, 0, 0.6, 0.8 }")
    locked = bone(1, "Parent 0, BillboardedLockZ,")
    show(["halves.tga"], [material(layer(0))], square(0, bone=1), bone(0, spin), locked)
    assert (view.colour_at(y=-45), view.colour_at(y=45)) == (near(RED), near(BLUE))


def centres(quads):
    return quads.mean(axis=1)


def test_a_flow_is_even_and_falls(view, show):
    show(["red.tga"], [], emitter("static Gravity 100,", speed=100), at=50)
    ages = np.array([0.45, 0.35, 0.25, 0.15, 0.05])
    assert centres(view.quads())[:, 2] == approx(100 * ages - 50 * ages**2, abs=1e-3)
    assert np.ptp(view.quads()[0], axis=0) == approx([0, 20, 20], abs=1e-3)
    assert view.colour_at(z=20) == near(RED)


def test_a_sequence_that_does_not_loop_begins_with_no_particles_and_emits_none_after_its_end(view, show):
    show(["red.tga"], [], emitter())
    for elapsed, count in [(0, 0), (250, 2), (950, 5), (1250, 3), (1600, 0)]:
        view.go_to(1, elapsed)
        assert len(view.quads()) == count


def test_a_squirt_is_one_burst_in_each_lap(view, show):
    show(["red.tga"], [], emitter("Squirt,", rate=keys("EmissionRate", "DontInterp", "0: 0", "300: 7", "400: 0")))
    for elapsed, count in [(290, 0), (300, 7), (790, 7), (810, 0), (1310, 7)]:
        view.go_to(0, elapsed)
        assert len(view.quads()) == count


@pytest.mark.parametrize(("flag", "expected"), [("", [50, 60, 70, 80, 90]), ("ModelSpace,", [95] * 5)])
def test_particles_stay_where_they_were_born_unless_in_model_space(view, show, flag, expected):
    show(["red.tga"], [], emitter(flag, keys("Translation", "Linear", "0: { 0, 0, 0 }", "1000: { 0, 100, 0 }")), at=950)
    assert centres(view.quads())[:, 1] == approx(expected, abs=0.1)


def test_the_shapes_of_flows_and_quads(view, show):
    def quads(*lines, latitude=40):
        show(["red.tga"], [], emitter(*lines, rate="static EmissionRate 400,", speed=100, latitude=latitude), at=1)
        return view.quads()

    x, y, z = centres(quads()).T
    assert 35 < np.degrees(np.arctan2(np.hypot(x, y), z)).max() <= 40.1
    assert min(x.max(), y.max(), -x.min(), -y.min()) > 10
    x, y, _ = np.ptp(centres(quads("LineEmitter,")), axis=0)
    assert x < 0.01 < 20 < y
    flattened = quads(keys("Scaling", "DontInterp", "0: { 0, 1, 1 }"))
    assert (np.ptp(centres(flattened)[:, 0]), *np.ptp(flattened[0], axis=0)) == approx([0, 0, 20, 20], abs=1e-3)
    assert np.ptp(quads("XYQuad,")[..., 2], axis=1).max() < 0.01
    assert np.ptp(quads("Tail, TailLength 0.3,", latitude=0)[0], axis=0) == approx([0, 20, 30], abs=1e-3)
    assert len(quads("Both,")) == 2 * len(quads()) == 400


def test_a_ribbon_trails_its_emitter_for_its_life(view, show):
    fields = "ObjectId 1, static HeightAbove 20, static HeightBelow 10, static Alpha 1, static Color { 1, 1, 1 },"
    rise = keys("Translation", "Linear", "0: { 0, 0, -100 }", "1000: { 0, 0, 100 }")
    ribbon = block('RibbonEmitter "Trail"', fields, "EmissionRate 20, LifeSpan 0.4, MaterialID 0,", rise)
    show(["halves.tga"], [material(layer(0, "Blend"))], ribbon, at=710)
    corners = view.quads().reshape(-1, 3)
    assert [*corners.min(axis=0), *corners.max(axis=0)] == approx([0, -10, -38, 0, 20, 42], abs=1e-3)
    assert (view.colour_at(y=5, z=25), view.colour_at(y=5, z=-25)) == (near(RED), near(BLUE))


def test_a_frame_does_not_depend_on_the_frames_before(view, show):
    swing = keys("Translation", "Linear", "0: { 0, -30, 0 }", "1000: { 0, 30, 0 }")
    rate = keys("EmissionRate", "Linear", "0: 20", "1000: 90")
    sparks = emitter("Parent 0, Additive, static Variation 0.5,", rate=rate, speed=80, latitude=60)
    parts = ["paint.tga"], [], bone(0, "Billboarded,", swing), sparks
    show(*parts, at=1300)
    first = view.pixels()
    assert (first != BACKDROP).any()

    show(*parts)
    for elapsed in (5000, 900, 1290):
        view.go_to(0, elapsed)
        view.press("ArrowLeft")
        assert (view.pixels() != first).any()
    view.go_to(0, 1300)
    view.face_on()
    assert (view.pixels() == first).all()


def test_absurd_emitters_are_held_to_a_limit(view, show):
    show(["red.tga"], [], emitter(rate="static EmissionRate 1e30,", speed=1e6).replace("LifeSpan 0.5", "LifeSpan 1e30"))
    assert len(view.quads()) == approx(4000, abs=2)
