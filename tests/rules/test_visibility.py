import pytest

from tests.markup import check

CODES = ["visibility-gap", "never-visible"]


def playing(*names):
    anims = [f'Anim "{name}" {{ Interval {{ {n}00, {n}50 }}, }}' for n, name in enumerate(names, 1)]
    return f"Sequences {{ {' '.join(anims)} }}\n"


def fading(*keys, name="Alpha"):
    rows = "".join(f"\t\t{key},\n" for key in keys)
    return f"GeosetAnim {{\n\t{name} {len(keys)} {{\n\t\tDontInterp,\n{rows}\t}}\n}}"


def test_a_corpse_in_a_new_sequence():
    sequences = playing("Stand", "Walk", "Attack", "Decay Flesh")
    before = sequences + fading("100: 0", "300: 0", "400: 1", name="«Alpha»")
    after = sequences + fading("100: 0", "200: 0", "300: 0", "400: 1")
    check(before, 'visibility-gap: hidden in 2 sequences, but has no key in "Walk"', among=CODES, fixed=after)


def test_an_emitter_in_a_new_last_sequence():
    emitter = 'RibbonEmitter "a" { «Visibility» { DontInterp, 100: 0, 200: 0, } }'
    check(playing("Stand", "Death", "Spell") + emitter, 'visibility-gap: "Spell"', among=CODES)


@pytest.mark.parametrize(
    ("names", "keys"),
    [
        (["Stand", "Walk"], ["100: 0"]),
        (["Stand", "Walk", "Attack", "Death", "Spell"], ["100: 0", "200: 0", "300: 1", "400: 1"]),
        (["Stand", "Walk", "Attack"], ["100: 0", "200: 0", "250: 1"]),
        (["Decay Flesh", "Decay Bone", "Stand", "Walk"], ["100: 0", "200: 0"]),
        (["Birth", "Death", "Stand"], ["100: 0", "200: 0"]),
        (["Stand", "Walk", "Decay Bone"], ["100: 0", "200: 0"]),
        (["Stand", "Walk", "Stand Alternate"], ["100: 0", "200: 0"]),
        (["stand alternate", "Death", "Stand"], ["100: 0", "200: 0"]),
    ],
)
def test_gaps_that_look_meant(names, keys):
    check(playing(*names) + fading(*keys), among=CODES)


def test_a_geoset_that_never_shows():
    check(playing("Stand", "Walk") + fading("100: 0", "200: 0", "900: 1", name="«Alpha»"), "never-visible", among=CODES)
    check("GeosetAnim { static «Alpha» 0, }", "never-visible", among=CODES)
    check(playing("Stand", "Walk") + fading("100: 0", "200: 0", "250: 0.1"), among=CODES)


def test_a_material_shows_if_any_layer_does():
    material = "Materials {{ Material {{ Layer {{ static {} 0, }} Layer {{ static Alpha {}, }} }} }}"
    check(material.format("«Alpha»", 0), "never-visible: every layer", among=CODES)
    check(material.format("Alpha", 0.5), among=CODES)
