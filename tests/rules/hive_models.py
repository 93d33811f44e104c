"""Small models that between them trip every rule of mdx-m3-viewer's sanity test, and its edge cases."""

from mdl_ls.api.binary_models import encode
from tests.markup import CLEAN, changed

NEW = changed(CLEAN, "FormatVersion 800", "FormatVersion 1000")
_LAYER = "static TextureID 0,"
_POLE = "GeosetAnimId None,"
_GROUPS = "VertexGroup {\n\t\t0,\n\t\t0,\n\t\t0,\n\t\t0,\n\t}"
_BOX = "MinimumExtent { -20, -20, 0 },"
_BLEND = "Blend, TextureID 0, Time 0.5,"


def _node(kind, body="", id_=2):
    return f'{kind} "n{id_}" {{ ObjectId {id_}, {body} }}\n'


def _nodes(kind, *bodies, base=CLEAN):
    return base + "".join(_node(kind, body, id_) for id_, body in enumerate(bodies, start=2))


def _track(name, keys, kind="Linear", clock=None):
    keys = [key for key in keys.split(";") if key]
    clock = "" if clock is None else f"GlobalSeqId {clock},"
    return f"{name} {len(keys)} {{ {kind}, {clock} {''.join(f'{key},' for key in keys)} }}"


def _fades(*tracks, durations=(500,)):
    """A `Light` for each track."""
    clocks = "".join(f"Duration {duration}," for duration in durations)
    light = "Omnidirectional, static AttenuationStart 80, static AttenuationEnd 200,"
    return _nodes("Light", *(light + track for track in tracks)) + f"GlobalSequences {len(durations)} {{ {clocks} }}\n"


def _keys(*keys, **more):
    return _fades(*(_track("Intensity", each, **more) for each in keys))


def _sequences(*named, base=CLEAN):
    more = "".join(f'Anim "{name}" {{ Interval {{ {start}, {end} }}, }}\n' for name, start, end in named)
    return changed(base, "}\nTextures", more + "}\nTextures")


def _without(keyword, base=CLEAN):
    start = base.index(f"\n{keyword} ")
    return base[:start] + base[base.index("\n}", start) + 2 :]


def _bitmaps(*bodies):
    return changed(CLEAN, "}\nMaterials", "".join(f"Bitmap {{ {body} }}\n" for body in bodies) + "}\nMaterials")


def _skinned(row, groups="", base=NEW):
    return changed(base, _GROUPS, f"{groups} SkinWeights 4 {{ {row}, {'0, 0, 0, 0, 255, 0, 0, 0, ' * 3} }}")


def _bound_to(ids, base=CLEAN):
    return changed(base, "Groups 1 1", f"Groups 1 {ids.count(',') + 1}", "Matrices { 0 }", f"Matrices {{ {ids} }}")


def _vertices(count, base=CLEAN):
    return changed(base, "Vertices 4 {", f"Vertices {count} {{" + "{ 0, 0, 0 },\n" * (count - 4))


def _poses(count):
    return NEW + f"BindPose {{ Matrices {count} {{ {'{ 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }, ' * count} }} }}\n"


def _binary(text):
    return encode(text.encode())[0]


_MOVES = _track("Translation", "100: { 0, 0, 0 };50: { 1, 1, 1 };5000: { 1, 1, 1 }")
_FACELESS = changed(CLEAN, "Faces 1 6", "Faces 0 0", "{ 0, 1, 2, 0, 2, 3 },", "")

MODELS = {
    "version-700": changed(CLEAN, "FormatVersion 800", "FormatVersion 700"),
    "version-900": changed(CLEAN, "FormatVersion 800", "FormatVersion 900"),
    "version-900-mdx": _binary(changed(CLEAN, "FormatVersion 800", "FormatVersion 900")),
    "version-1100": changed(CLEAN, "FormatVersion 800", "FormatVersion 1100"),
    "animation-file": changed(CLEAN, "BlendTime 150,", 'AnimationFile "a",'),
    "no-header": _without("Textures", _without("Sequences", _without("Model", _without("Attachment")))),
    "two-lists": CLEAN + 'Textures 1 { Bitmap { Image "a.png", } }\n',
    "stale-list-count": changed(CLEAN, "Textures 1", "Textures 3", "NumBones 1", "NumBones 9"),
    "stale-group-count": changed(CLEAN, "Groups 1 1", "Groups 2 5"),
    "no-commas": CLEAN.replace(",\n", "\n"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no-stand-or-death": changed(CLEAN, '"Stand"', '"Attack Stand"', '"Death"', '"Decay"'),
    "sequence-names": _sequences(
        *((name, 4000 + at * 10, 4005 + at * 10) for at, name in enumerate(["", "Alternate", "Alternate Ready"])),
        *((name, 5000 + at * 10, 5005 + at * 10) for at, name in enumerate([" WALK-1", "Walk1", "-Walk", "Walk_2"])),
    ),
    "sequence-times": _sequences(
        ("Walk", 2000, 2100), ("Walk", 2500, 3500), ("Walk", 3500, 3500), ("Walk", 3500, 3600), ("Walk", 10, 20)
    ),
    "sequence-reversed": _sequences(("Walk", 5000, 4000), ("Walk", 4500, 4600), ("Walk", 5000, 6000)),
    "sequence-around": _sequences(("Walk", 0, 9000), ("Walk", 4000, 4100)),
    "sequence-times-1000": _sequences(("Walk", 2000, 2100), ("Walk", 10, 20), base=NEW),
    "no-interval": changed(CLEAN, "Interval { 100, 1100 },", ""),
    "negative-interval": changed(CLEAN, "Interval { 2000,", "Interval { -1,"),
    "fraction": changed(CLEAN, "Interval { 100,", "Interval { 100.5,"),
    "backslash": changed(CLEAN, '"Pole"', '"Pole\\"'),
    "no-sequences": _nodes("Helper", _MOVES, _track("Scaling", ""), base=_without("Sequences")),
    "durations": _fades(_track("Intensity", "0: 1;5: 2", clock=0), durations=(0, -5, 7)),
    "equal-durations": _fades(_track("Intensity", "0: 1", clock=0), durations=(5, 5, 7, 7)),
    "no-textures": _without("Textures"),
    "textures": _bitmaps(
        'Image "a.png",',
        'Image "a",',
        'Image "A.TGA",',
        'Image "a.blp ",',
        'Image "",',
        'Image "", ReplaceableId 3,',
        'Image "a.png", ReplaceableId 1,',
    ),
    "shader": changed(NEW, "Material {", 'Material { Shader "Shader_HD_Crystal",'),
    "shader-800": changed(CLEAN, "Material {", 'Material { Shader "Other",'),
    "no-layers": changed(CLEAN, "}\nGeoset", "Material { }\n}\nGeoset"),
    "filter-mode": changed(_bitmaps('Image "a.blp",'), "FilterMode None", "FilterMode Glow"),
    "stored-layer-mode": _binary(changed(CLEAN, "FilterMode None,", "FilterMode None, // mdx: value=9")),
    "stored-emitter-mode": _binary(_nodes("ParticleEmitter2", "TextureID 0,\nBlend, // mdx: value=9\n")),
    "layer-references": changed(CLEAN, _LAYER, "static TextureID 4, TVertexAnimId 0,"),
    "layer-without-texture": changed(CLEAN, _LAYER, ""),
    "layer-texture-none": changed(CLEAN, _LAYER, "static TextureID -1, TVertexAnimId -1,"),
    "layer-texture-keys": changed(CLEAN, _LAYER, _track("TextureID", "100: 0;200: 7", "DontInterp")),
    "unused": changed(_bitmaps('Image "a.blp",'), "}\nGeoset", "Material { Layer { static TextureID 1, } }\n}\nGeoset")
    + f"TextureAnims 1 {{ TVertexAnim {{ {_MOVES} }} }}\n",
    "most-vertices": _vertices(7432),
    "too-many-vertices": _vertices(7433),
    "many-hd-vertices": _vertices(7433, changed(NEW, "Material {", 'Material { Shader "Shader_HD_DefaultUnit",')),
    "no-material": changed(CLEAN, "MaterialID 0", "MaterialID 3"),
    "geoset-animations": CLEAN + "GeosetAnim { GeosetId 0, }\n" * 3 + "GeosetAnim { GeosetId 4, }\nGeosetAnim { }\n",
    "no-faces": _FACELESS,
    "no-faces-or-bone": changed(_FACELESS, "GeosetId 0", "GeosetId Multiple"),
    "hidden-bones": _nodes("Bone", *["GeosetId 0, GeosetAnimId 0,"] * 2, "GeosetId Multiple, GeosetAnimId 0,")
    + "GeosetAnim { static Alpha 0.05, GeosetId 0, }\n",
    "bone-links": changed(CLEAN, "GeosetId 0", "GeosetId 5", _POLE, "GeosetAnimId 2,"),
    "attenuation": _nodes(
        "Light",
        *(
            f"Ambient, static AttenuationStart {a}, static AttenuationEnd {b},"
            for a, b in [(79, 90), (90, 201), (90, 90)]
        ),
        "Omnidirectional,",
        _track("AttenuationStart", "100: 90") + _track("AttenuationEnd", "100: 300"),
    ),
    "attachments": _nodes("Attachment", 'Path "a.txt",', f'Parent 77, Path "A.MDX", {_MOVES}'),
    "origin": changed(CLEAN, "Origin Ref", "origin ref"),
    "attachment-clock": _nodes("Attachment", _track("Visibility", "0: 1", clock=0))
    + "GlobalSequences 1 { Duration 5, }\n",
    "spawners": _nodes(
        "ParticleEmitter", "EmitterUsesTGA,", 'Particle { Path "a.blp", }', 'Particle { Path "a.mdl", }'
    ),
    "particles": _nodes(
        "ParticleEmitter2",
        _BLEND + "ReplaceableId 9,",
        _BLEND + "XYQuad, static Speed 1,",
        _BLEND + "XYQuad, static Speed 1, static Latitude 1,",
        _BLEND + "Squirt, static EmissionRate 3,",
        _BLEND + "Squirt," + _track("EmissionRate", "100: 1;200: 1;300: 1"),
        _BLEND + "Squirt," + _track("EmissionRate", ""),
        _BLEND + _track("Variation", "100: 1") + _track("Gravity", "100: 1"),
        _BLEND + _track("Width", "100: 1;100: 2") + _track("Visibility", "100: 1"),
        "TextureID 0, Time 1.5,",
        "TextureID 0, Time -1,",
        "TextureID 3,",
        "",
    ),
    "popcorn": _nodes("ParticleEmitterPopcorn", "", 'AnimVisibilityGuide "",', 'AnimVisibilityGuide "a",', base=NEW),
    "ribbons": _nodes("RibbonEmitter", "MaterialID 2,", "MaterialID -1,", ""),
    "faces": NEW + "".join(f'FaceFX "a" {{ Path "{path}", }}\n' for path in ["a", "", "a.facefx", "a.FACEFX"]),
    "poses-2": _poses(2),
    "poses-3": _poses(3),
    "camera": CLEAN
    + f'Camera "c" {{ {_MOVES} {_track("Rotation", "1: 0;1: 0")} Target {{ {_track("Translation", "")} }} }}\n',
    "events": _nodes(
        "EventObject",
        "",
        "EventTrack 0 { }",
        "EventTrack 4 { 200, 200, 150, 9000, }",
        "EventTrack 1 { GlobalSeqId 4, 1, }",
    ),
    "key-times": _keys("-5: 1;100: 2", "100: 1;100: 1", "200: 1;100: 2", "0: 1;100: 1", "50: 1", "50: 1;100: 1", ""),
    "key-values": _keys(
        "150: 1;200: 1.0001",
        "150: 1;200: 2;300: 1",
        "100: 1;200: 1;300: 1",
        "100: 1;200: 1.0005;300: 1",
        "100: 1;200: 1.002;300: 1",
        "100: 1;1100: 1;2000: 1",
    ),
    "stepped-keys": _keys("150: 1;200: 2", kind="DontInterp"),
    "global-keys": _keys("0: 1;501: 2", "0: 1;500: 2", "10: 1;20: 2", "-1: 1;0: 1", clock=0),
    "keys-without-clock": _keys("20: 1;10: 2;10: 2;-1: 0", "", clock=3),
    "visibility": _fades(*(_track("Visibility", keys) for keys in ["100: 1", "100: 1;200: 0", ""])),
    "parents": _nodes("Helper", "Parent 9,", "Parent 9,", "Parent 4,", "Parent 6,", "Parent 5,", "Parent -1,"),
    "no-id": CLEAN + 'Helper "a" { }\nHelper "b" { Parent 0, }\n' + _node("Helper", "Parent 2,", 4),
    "id-none": CLEAN + _node("Helper", "", -1),
    "shared-id": CLEAN + _node("Helper", "Parent 0,", 0),
    "bound-to-others": _bound_to("0, 1, 8"),
    "bound-to-nothing": _bound_to("-1"),
    "bound-by-position": _bound_to("2", _nodes("Bone", "")),
    "no-bones": _bound_to("5", _without("Bone")),
    "no-group": changed(CLEAN, _GROUPS, "VertexGroup { 0, 0, 0, 255, }"),
    "wrong-group": changed(CLEAN, _GROUPS, "VertexGroup { 0, 0, 0, 3, }"),
    "skin-and-groups": _skinned("0, 9, 0, 0, 255, 0, 0, 0", _GROUPS),
    "skin-nodes": _skinned("1, 9, 0, 0, 200, 55, 0, 0"),
    "skin-loose": _skinned("0, 0, 0, 0, 0, 0, 0, 0"),
    "skin-sum": _skinned("0, 0, 0, 0, 254, 0, 0, 0"),
    "skin-wide": _skinned("256, 0, 0, 0, 255, 0, 0, 0"),
    "skin-800": _skinned("9, 0, 0, 0, 3, 0, 0, 0", _GROUPS, CLEAN),
    "newer-nodes-800": _nodes("ParticleEmitterPopcorn", "Parent 9,") + 'FaceFX "a" { Path "a", }\n',
    "extents": CLEAN.replace(_BOX, "MinimumExtent { 21, -20, 0 },"),
    "half-extents": CLEAN.replace(_BOX, "").replace("MaximumExtent { 20,", "MaximumExtent { -1,"),
}

UNREADABLE = {
    "syntax-error": CLEAN.rstrip()[:-1],
    "block-comment": "/* a */\n" + CLEAN,
    "missing-block": CLEAN[CLEAN.index("Model ") :],
    "unknown-keyword": changed(CLEAN, _POLE, "Shiny,"),
    "keyword-case": changed(CLEAN, "MaterialID", "MaterialId"),
    "wrong-track-name": _nodes("Light", "static AmbientIntensity 1,"),
    "static-misuse": changed(CLEAN, _LAYER, "TextureID 0,"),
    "missing-value": changed(CLEAN, "BlendTime 150", "BlendTime"),
    "value-shape": changed(CLEAN, _BOX, "MinimumExtent { 1, 2 },"),
    "count-mismatch": changed(CLEAN, "Normals 4", "Normals 3"),
    "missing-interpolation": _fades("Intensity 1 { 100: 1, }"),
    "tangent-mismatch": _keys("100: 1;200: 1", kind="Hermite"),
    "not-warcraft-mdl": "$modelname a\n",
    "wrong-encoding": CLEAN.encode("utf-16"),
    "damaged-mdx": _binary(CLEAN)[:-5],
}
