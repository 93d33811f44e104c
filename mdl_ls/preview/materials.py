"""Textures and materials, with HD slots in one form whichever version wrote them."""

import numpy as np
from msgspec.structs import replace

from mdl_ls.model import Entity, implied
from mdl_ls.model.describe import replaceable_name
from mdl_ls.model.mdx_text.mdx_strings import stored_path
from mdl_ls.model.views.material import SLOT_FIELDS, Material, names_hd_shader
from mdl_ls.preview import parts
from mdl_ls.preview.tracks import Timeline
from mdl_ls.preview.values import index_within, packed_floats, whole
from mdl_ls.schema.materials import REPLACEABLE_TEXTURES
from mdl_ls.syntax import Statement, decode

TEAMS: dict[int | None, parts.Team] = {1: "colour", 2: "glow"}
"""By `ReplaceableId`."""

_NO_TEXTURE = parts.Track((-1,))


def file_of(bitmap: Entity) -> bytes:
    """The path at which the game looks for it. Empty if there is none to look at."""
    if id_ := bitmap.integer("ReplaceableId"):
        _, usual = REPLACEABLE_TEXTURES.get(id_, ("", ""))
        return f"ReplaceableTextures\\{usual}.blp".encode() if usual and id_ not in TEAMS else b""
    return stored_path(bitmap, "Image")


def texture(bitmap: Entity) -> parts.Texture:
    id_, flags = bitmap.integer("ReplaceableId"), bitmap.items
    name = replaceable_name(id_) if id_ else decode(bitmap.string("Image") or b"")
    file = file_of(bitmap).decode("utf-8", "backslashreplace")  # Two names in a legacy code page must not become one.
    return parts.Texture(name, TEAMS.get(id_), file or None, "WrapWidth" in flags, "WrapHeight" in flags)


def _slots(layer: Entity, timeline: Timeline) -> dict[int, parts.Track]:
    """The slots that a layer fills. A track takes the place of a line."""
    found = {0: parts.Track((0,))}
    for field, item in reversed(list(layer.members())):
        if isinstance(item, Statement) and (slot := implied.slot_of(field, item)) is not None:
            found[slot] = parts.Track((whole(int(item.args[0])),))
    for slot, field in SLOT_FIELDS.items():
        if track := layer.child(field.name):
            found[slot] = timeline.track(track)
    return found


def _within(track: parts.Track, count: int) -> parts.Track:
    """With -1 for each index that means no texture."""
    under = track.under if 0 <= track.under[0] < count else _NO_TEXTURE.under
    if track.keys is None:
        return parts.Track(under)
    indices = np.frombuffer(track.keys.values, "<f4")
    values = packed_floats(np.where((indices >= 0) & (indices < count), indices, -1))
    return parts.Track(under, replace(track.keys, values=values))


def _layer(layer: Entity, timeline: Timeline, textures: int, texture_anims: int) -> parts.Layer:
    owner, flags = Material(layer.parent), layer.items
    slots = _slots(layer, timeline)
    if owner.layers_are_slots:
        slots |= {slot: _slots(other, timeline)[0] for slot, other in enumerate(owner.layers[: len(SLOT_FIELDS)])}
    diffuse, normal, orm, emissive, team_colour, reflections = (
        _within(slots.get(slot, _NO_TEXTURE), textures) for slot in SLOT_FIELDS
    )
    hd = None
    if owner.layers_are_slots or names_hd_shader(layer):
        hd = parts.HdLayer(
            normal=normal,
            orm=orm,
            emissive=emissive,
            team_colour=team_colour,
            reflections=reflections,
            emissive_gain=timeline.animated(layer, "EmissiveGain"),
            fresnel_colour=timeline.animated(layer, "FresnelColor"),
            fresnel_opacity=timeline.animated(layer, "FresnelOpacity"),
            fresnel_team_colour=timeline.animated(layer, "FresnelTeamColor"),
        )
    mode = layer.statement("FilterMode")
    return parts.Layer(
        filter_mode=decode(mode.args[0]) if mode else "None",
        unshaded="Unshaded" in flags or "Unlit" in flags,
        sphere_env_map="SphereEnvMap" in flags,
        two_sided="TwoSided" in flags or "TwoSided" in layer.parent.items,
        no_depth_test="NoDepthTest" in flags,
        no_depth_set="NoDepthSet" in flags,
        wrap_width="WrapWidth" in flags,
        wrap_height="WrapHeight" in flags,
        texture=diffuse,
        alpha=timeline.animated(layer, "Alpha"),
        texture_anim=index_within(layer.integer("TVertexAnimId"), texture_anims),
        uv_set=max(whole(layer.integer("CoordId")), 0),
        hd=hd,
    )


def material(block: Entity, timeline: Timeline, textures: int, texture_anims: int) -> parts.Material:
    layers = [_layer(layer, timeline, textures, texture_anims) for layer in Material(block).passes]
    return parts.Material(whole(block.integer("PriorityPlane")), tuple(layers))


def texture_anim(block: Entity, timeline: Timeline) -> parts.Transform:
    return parts.Transform(*timeline.transform(block))


def shows(layer: parts.Layer, index: int) -> bool:
    """Whether a texture is in any of its slots at any time."""
    hd = layer.hd
    tracks = [layer.texture, *((hd.normal, hd.orm, hd.emissive, hd.team_colour, hd.reflections) if hd else ())]
    return any(
        index in np.frombuffer(track.keys.values, "<f4") if track.keys else track.under == (index,) for track in tracks
    )
