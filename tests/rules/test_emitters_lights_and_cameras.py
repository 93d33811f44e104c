import math
from itertools import product

import pytest

from mdl_ls.model.views.framing import framing
from tests.markup import CLEAN, TORCH, changed, check

RATE = "EmissionRate { DontInterp, 0: 5, }"
AIMED = "Position { 1, 0, 0 }, Target { Position { 0, 0, 0 }, }"


@pytest.mark.parametrize(
    ("code", "block", "wrong", "right"),
    [
        ("particle-time", "ParticleEmitter2", "Time «1.5»,", "Time 1,"),
        ("particle-time", "ParticleEmitter2", "Time «-0.1»,", "Time 0,"),
        (
            "particle-xy-quad",
            "ParticleEmitter2",
            "«XYQuad», static Speed 1,",
            "XYQuad, static Speed 1, static Latitude 1,",
        ),
        ("particle-xy-quad", "ParticleEmitter2", "«XYQuad»,", "XYQuad, static Latitude 1, Speed { Linear, 0: 1, }"),
        ("particle-squirt", "ParticleEmitter2", "«Squirt», static EmissionRate 5,", f"Squirt, {RATE}"),
        ("particle-grid", "ParticleEmitter2", "Rows 4, Columns «3»,", "Rows 1, Columns 16,"),
        ("particle-lifespan", "ParticleEmitter2", "LifeSpan «-1»,", "LifeSpan 0,"),
        ("particle-invisible", "ParticleEmitter2", "Alpha «{ 1, 1, 0 }»,", "Alpha { 0, 20, 0 },"),
        ("particle-invisible", "ParticleEmitter2", "Alpha «{ 0, 0, 0 }»,", "Modulate, Alpha { 0, 0, 0 },"),
        ("popcorn-guide", "ParticleEmitterPopcorn", 'AnimVisibilityGuide «""»,', 'AnimVisibilityGuide "Always=on",'),
        ("light-attenuation-order", "Light", "static AttenuationStart 9, static AttenuationEnd «8»,", ""),
        (
            "light-attenuation-order",
            "Light",
            "Omnidirectional, static AttenuationStart 9, static AttenuationEnd «9»,",
            "Directional, static AttenuationStart 9, static AttenuationEnd 9,",
        ),
        (
            "light-attenuation-range",
            "Light",
            "static AttenuationStart 80, static AttenuationEnd «201»,",
            "static AttenuationStart 80, static AttenuationEnd 200,",
        ),
        ("camera-geometry", "Camera", f"{AIMED} NearClip 8, FarClip «8»,", f"{AIMED} NearClip 8, FarClip 9,"),
        ("camera-geometry", "Camera", f"{AIMED} NearClip «-1»,", f"{AIMED} NearClip 0,"),
        ("camera-geometry", "Camera", "Position { 1, 2, 3 }, Target { Position «{ 1, 2, 3 }», }", AIMED),
    ],
)
def test_a_fault_and_its_near_miss(code, block, wrong, right):
    settings = {"among": [code], "select": ("default", code)}
    check(f'{block} "a" {{ {wrong} }}', code, **settings)
    check(f'{block} "a" {{ {right} }}', **settings)


def test_a_misspelt_track_is_not_a_missing_one():
    text = changed(TORCH, "static EmissionRate 30,", "Squirt, «EmisionRate» { DontInterp, 0: 5, }")
    check(text, "unknown-keyword", among=["particle-squirt"])


def test_the_hive_checker_reads_what_is_animated_or_absent_as_zero():
    flat = 'ParticleEmitter2 "a" { «XYQuad», static Latitude 1, Speed { Linear, 0: 1, } }'
    check(flat, "particle-xy-quad", among=["particle-xy-quad"], preset="hive")
    check('«Light» "a" { Directional, }', "light-attenuation-order", among=["light-attenuation-order"], preset="hive")


@pytest.mark.parametrize(
    ("body", "lack"),
    [
        ("", "no `Position` and no `Target`"),
        ("Position { 9, 0, 0 },", "has no `Target`;"),
        ("Position { 9, 0, 0 }, Target { }", "no `Target` position"),
        ("Target { Position { 9, 0, 0 }, }", "has no `Position`;"),
    ],
)
def test_a_camera_without_one_of_its_ends(body, lack):
    check(f'{CLEAN}«Camera» "Face" {{ {body} }}', f"camera-geometry: {lack}")


@pytest.mark.parametrize("box", [((-20, -20, 0), (20, 20, 60)), ((5, 5, 5), (5, 5, 5)), ((0, 0, 0), (9000, 1, 2))])
def test_a_framing_sees_every_corner(box):
    view = framing(box)
    for corner in product(*zip(*box, strict=True)):
        ahead, aside = view.position[0] - corner[0], math.dist(view.position[1:], corner[1:])
        assert view.near_clip < ahead < view.far_clip
        assert math.atan2(aside, ahead) < view.field_of_view / 2
