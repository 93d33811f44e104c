import math

import pytest

import mdl_ls
from mdl_ls.preview.tracks import MOST_SEQUENCES
from tests.markup import changed
from tests.preview.page import EVERYTHING, Page, assert_sound, floats, key_times, uints

SCENE = Page(EVERYTHING).scene
ROOT, ARM, LAMP, HAND, SPARKS, TRAIL, EVENT, BALL = SCENE["nodes"]


def scene_with(*replacements):
    return Page(changed(EVERYTHING, *replacements)).scene


def fixed(*numbers):
    return {"under": list(numbers)}


def has(part, **fields):
    return {name: part[name] for name in fields} == fields


def test_overview_and_sequences():
    extent = {"min": [-1, -2, -3], "max": [4, 5, 6], "radius": 7}
    assert has(SCENE["overview"], name="Everything", extent=extent, notDrawn=[])
    assert SCENE["sequences"] == [
        {"name": "Stand", "start": 100, "end": 500, "looping": True, "extent": None},
        {"name": "Death", "start": 1000, "end": 2000, "looping": False, "extent": None},
    ]


def test_textures_name_a_file_or_a_team():
    assert [(each["name"], each["team"], each["file"], each["wrapWidth"]) for each in SCENE["textures"]] == [
        ("Textures\\Skin.blp", None, "Textures\\Skin.blp", True),
        ("team colour", "colour", None, False),
        ("Spark.tga", None, "Spark.tga", False),
        ("Lordaeron tree", None, "ReplaceableTextures\\LordaeronTree\\LordaeronSummerTree.blp", False),
    ]


def test_layers():
    below, above = SCENE["materials"][0]["layers"]
    assert SCENE["materials"][0]["priorityPlane"] == 2
    assert has(below, filterMode="None", twoSided=False, texture=fixed(1), alpha=fixed(1), textureAnim=None, hd=None)
    assert has(above, filterMode="Blend", twoSided=True, texture=fixed(0), textureAnim=0)
    assert has(SCENE["materials"][2]["layers"][0]["texture"]["keys"], blend="step", lap=300)


@pytest.mark.parametrize(
    ("flag", "field"),
    [
        ("Unshaded", "unshaded"),
        ("Unlit", "unshaded"),
        ("SphereEnvMap", "sphereEnvMap"),
        ("TwoSided", "twoSided"),
        ("NoDepthTest", "noDepthTest"),
        ("NoDepthSet", "noDepthSet"),
        ("WrapWidth", "wrapWidth"),
        ("WrapHeight", "wrapHeight"),
    ],
)
def test_each_flag_of_a_layer_sets_its_own_field(flag, field):
    layer = scene_with("FilterMode None,", f"FilterMode None, {flag},")["materials"][0]["layers"][0]
    assert layer == SCENE["materials"][0]["layers"][0] | {field: True}


def test_hd_slots():
    [layer] = SCENE["materials"][1]["layers"]
    assert layer["texture"] == fixed(3)
    assert has(layer["hd"], normal=fixed(-1), emissive=fixed(2), teamColour=fixed(1), fresnelColour=fixed(1, 0.5, 0.25))


def test_hd_slots_are_the_same_in_each_spelling():
    ids = (3, 0, 2, 2, 1, 0)
    names = ("", "Normal", "ORM", "Emissive", "TeamColor", "Reflections")
    spellings = [
        'Shader "Shader_HD_DefaultUnit",' + "".join(f"Layer {{ static TextureID {id_}, }}" for id_ in ids),
        "Layer { ShaderTypeId 1," + "".join(map("static {}TextureID {},".format, names, ids)) + "}",
        "Layer { ShaderTypeId 1," + "".join(map("static TextureID {} <= {},".format, ids, range(6))) + "}",
    ]
    first, *others = (
        scene_with("Materials 3 {", f"Materials 4 {{ Material {{ {text} }}")["materials"][0] for text in spellings
    )
    [layer] = first["layers"]
    assert [layer["texture"], *list(layer["hd"].values())[:5]] == list(map(fixed, ids))
    assert others == [first, first]


def test_a_geoset_takes_its_animation_with_red_first():
    plain, sword = SCENE["geosets"]
    assert has(plain, material=0, alpha=fixed(1), colour=fixed(1, 1, 1))
    assert [extent["radius"] for extent in plain["sequenceExtents"]] == [50, 60]
    assert has(sword, name="Sword", material=1, alpha=fixed(0.5))
    assert floats(sword["colour"]["keys"]["values"], 3).tolist() == [[1, 0.5, 0], [1, 1, 1]]
    assert floats(sword["colour"]["keys"]["leaving"], 3)[0].tolist() == [1, 0.25, 0]


def test_a_tint_that_is_switched_off_is_white():
    assert scene_with("Color 2 {", "Color 2 { // mdx: unused")["geosets"][1]["colour"] == fixed(1, 1, 1)


def shares(mesh):
    starts, bones, weights = uints(mesh["blendStarts"]), uints(mesh["blendBones"]), floats(mesh["blendWeights"])
    return [
        {mesh["bones"][bones[at]]: round(float(weights[at]), 6) for at in range(starts[blend], starts[blend + 1])}
        for blend in uints(mesh["vertexBlends"])
    ]


def test_groups_and_skin_weights_come_in_one_form():
    grouped, weighted = SCENE["meshes"]
    assert shares(grouped) == [{0: 1}, {0: 0.5, 1: 0.5}, {0: 0.5, 1: 0.5}, {1: 1}]
    assert shares(weighted) == [{0: 0.2, 1: 0.8}, {0: 1}, {1: 1}]


def test_normals_that_are_left_out_follow_the_faces():
    assert floats(SCENE["meshes"][1]["normals"], 3).tolist() == [[0, 0, 1]] * 3


def test_a_track_says_which_keys_each_sequence_plays():
    keys = ROOT["translation"]["keys"]
    assert key_times(keys).tolist() == [100, 400, 700, 2000]
    assert uints(keys["played"], 2).tolist() == [[0, 2], [3, 4]]
    assert (keys["blend"], floats(keys["leaving"])[0], floats(keys["arriving"])[3]) == ("bezier", 1, 5)


def test_what_lies_under_a_track():
    for written in ("static Alpha 0.125, Alpha 2 {", "Alpha 2 { // mdx: static=0.125"):
        assert scene_with("Alpha 2 {", written)["materials"][0]["layers"][1]["alpha"]["under"] == [0.125]


def test_nodes():
    assert has(ARM, id=1, parent=0, pivot=[0, 0, 2], dontInherit=["Scaling"], billboard="z", scaling=fixed(2, 2, 2))
    assert has(HAND, name="Hand Ref", kind="Attachment", billboard=None, visibility=fixed(1))
    assert has(LAMP["light"], type="Directional", intensity=fixed(3), colour=fixed(1, 0, 0))
    assert has(TRAIL["ribbon"], material=2, heightAbove=fixed(4), colour=fixed(0, 0.5, 1), rows=1)
    assert BALL["shape"] == {"type": "Sphere", "points": [[0, 0, 30]] * 2, "radius": 25}
    assert EVENT.keys().isdisjoint(["light", "ribbon", "shape", "particles"])


def test_particles():
    assert has(
        SPARKS["particles"],
        filterMode="Additive",
        texture=2,
        squirt=True,
        head=True,
        tail=True,
        lifeSeconds=2,
        latitude=fixed(math.pi / 2),
        colours=[[1, 0.5, 0], [0, 0, 1], [1, 1, 1]],
        alphas=[1, 0.2, 0],
        tailCells=[[0, 0, 0], [1, 3, 2]],
    )
    assert has(scene_with("Both,", "Tail, ReplaceableId 2,")["nodes"][4]["particles"], head=False, team="glow")


def test_cameras():
    assert has(SCENE["cameras"][0], name="Portrait", position=[100, 0, 50], target=[0, 0, 50], fieldOfView=0.75)


def test_what_is_not_drawn_is_named():
    popcorn = "".join(f'ParticleEmitterPopcorn "P{number}" {{ }}\n' for number in range(8))
    scene = scene_with(
        *('Camera "', popcorn + 'ParticleEmitter "Guts" { }\nFaceFX "Face" { }\nCamera "', "SNDxHit", "SPLxHit"),
        *("Parent 1,", 'Path "Sword.mdl",', "Faces 1 3 {\n\t\tTriangles", "Faces 1 3 {\n\t\tTriangleStrip"),
    )
    assert scene["overview"]["notDrawn"] == [
        'Attached models are not drawn: "Hand Ref".',
        'Popcorn effects are not drawn: "P0", "P1", "P2", "P3", "P4" and 3 others.',
        'The models that a ParticleEmitter throws out are not drawn: "Guts".',
        'Facial animation is not played: "Face".',
        'The splats, footprints and models of events are not drawn: "SPLxHit".',
        "Faces other than Triangles are not drawn: geoset 1.",
    ]


def test_sequences_past_the_limit_are_named():
    scene = scene_with("Sequences 2 {", "Sequences {" + 'Anim "Stand" { Interval { 0, 9 }, }' * MOST_SEQUENCES)
    assert_sound(scene)
    assert len(scene["sequences"]) == MOST_SEQUENCES
    assert scene["overview"]["notDrawn"] == ["Only the first 1,000 sequences are played."]


def test_the_text_of_its_mdx_gives_the_same_scene():
    text = changed(EVERYTHING, "Color { 1, 0, 0 },", "Color { 1, 0, 0 }, Color { 1, 1, 1 },")
    scene = Page(mdl_ls.mdx_to_mdl(mdl_ls.mdl_to_mdx(text.encode()))).scene
    assert scene | {"meshes": SCENE["meshes"]} == SCENE
    assert list(map(shares, scene["meshes"])) == list(map(shares, SCENE["meshes"]))
