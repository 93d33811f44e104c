"""The bytes of every chunk, in order. Types, defaults, versions, bits and tags come from the schema."""

from typing import NamedTuple

from mdl_ls.mdx import layers, special
from mdl_ls.mdx.cells import Choice, Name, Named, Number, Switch, Text
from mdl_ls.mdx.flags import Flags
from mdl_ls.mdx.geometry import BindPose, Extent, Faces, Groups, SkinWeights, Table, Vectors, VertexGroup
from mdl_ls.mdx.parts import Counted, Each, Group, Part, Sized, Tail
from mdl_ls.mdx.tracks import Tracks
from mdl_ls.model.views.newer_fields import SLOTS_SINCE
from mdl_ls.schema import FILE, Field, Kind
from mdl_ls.schema.emitters import PARTICLE, PARTICLE_EMITTER, PARTICLE_EMITTER2, POPCORN_EMITTER, RIBBON_EMITTER
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM, GEOSET_EXTENT, GLIDER
from mdl_ls.schema.header import MODEL, SEQUENCE, SEQUENCES, VERSION
from mdl_ls.schema.materials import BITMAP, LAYER, MATERIAL, MATERIALS, TEXTURE_ANIM, TEXTURE_ANIMS, TEXTURES
from mdl_ls.schema.nodes import (
    ATTACHMENT,
    BONE,
    CAMERA,
    CAMERA_TARGET,
    COLLISION_SHAPE,
    EVENT_OBJECT,
    FACE_FX,
    HELPER,
    LIGHT,
    TRANSFORMS,
)
from mdl_ls.schema.types import NOTHING, STRING, WORD


def _cells(kind: Kind, names: str, within: Field | None = None) -> list[Part]:
    """A cell for each name. The text leaves out a name that ends in `?` when it has its default."""
    cells: list[Part] = []
    for name in names.split():
        field, quiet = kind.fields[name.rstrip("?")], name.endswith("?")
        if field.type is STRING:
            cells.append(Text(field, within, quiet))
        elif field.type in (NOTHING, WORD):
            cells.append(Switch(field) if field.type is NOTHING else Named(field))
        else:
            cells.append(Number(field, within, quiet=quiet))
    return cells


def _node(kind: Kind) -> Part:
    object_id = special.Position(kind.fields["ObjectId"])
    return Sized(Name(), object_id, *_cells(kind, "Parent?"), Flags(kind), Tracks(TRANSFORMS), tail="node-tail")


def _own_tracks(kind: Kind, parts: tuple[Part, ...], within: Field | None = None) -> Tracks:
    return Tracks([member for member in kind.members if member not in TRANSFORMS], parts, within)


def _sized_node(kind: Kind, *parts: Part, within: Field | None = None) -> Part:
    return Sized(_node(kind), *parts, _own_tracks(kind, parts, within))


def _layer() -> Part:
    # No source settles the order of these colours in text. mdx-m3-viewer and HiveWE keep that of the file.
    fresnel = [Number(field, quiet=True, reverse=False) for field in layers.FRESNEL]
    statics = (*_cells(LAYER, "Alpha? EmissiveGain?"), *fresnel)
    with_texture = Tracks(LAYER.members, (layers.TEXTURE, *statics))
    without_texture = Tracks([member for member in LAYER.members if member.slot is None], statics)
    with_texture.until, without_texture.since = SLOTS_SINCE - 1, SLOTS_SINCE
    return Sized(
        *_cells(LAYER, "FilterMode"),
        Flags(LAYER),
        layers.TEXTURE,
        layers.FormerTexture(),
        *_cells(LAYER, "TVertexAnimId? CoordId?"),
        *statics,
        layers.EarlyFresnel(fresnel),
        layers.Shader(),
        layers.Slots(),
        with_texture,
        without_texture,
    )


_SEQUENCE = Group(
    Name(),
    *_cells(SEQUENCE, "Interval MoveSpeed?"),
    Flags(SEQUENCE),
    *_cells(SEQUENCE, "Rarity? SyncPoint?"),
    Extent(SEQUENCE),
)

_BITMAP = Group(*_cells(BITMAP, "ReplaceableId? Image"), Flags(BITMAP))

_MATERIAL = Sized(
    *_cells(MATERIAL, "PriorityPlane?"),
    Flags(MATERIAL, as_number="RenderMode"),
    *_cells(MATERIAL, "Shader?"),
    Counted(MATERIAL.fields["Layer"], _layer(), b"LAYS"),
)

_GEOSET = Sized(
    Table(GEOSET.fields["Vertices"], b"VRTX"),
    Table(GEOSET.fields["Normals"], b"NRMS"),
    Faces(),
    VertexGroup(),
    Groups(),
    *_cells(GEOSET, "MaterialID SelectionGroup"),
    Flags(GEOSET, as_number="SelectionFlags"),
    *_cells(GEOSET, "LevelOfDetail Name?"),
    Extent(GEOSET),
    Counted(GEOSET.fields["Anim"], Extent(GEOSET_EXTENT)),
    Table(GEOSET.fields["Tangents"], b"TANG", optional=True),
    SkinWeights(),
    Counted(GEOSET.fields["TVertices"], Vectors(GEOSET.fields["TVertices"], b"UVBS"), b"UVAS"),
)


def _geoset_anim() -> Part:
    alpha, tint = Number(GEOSET_ANIM.fields["Alpha"]), special.Tint()
    geoset = Number(GEOSET_ANIM.fields["GeosetId"], default=-1)
    tracks = Tracks(GEOSET_ANIM.members, (alpha, tint))
    return Sized(alpha, special.TintFlags(), tint, geoset, tracks, special.UnusedTint(tint))


_LIGHT = _sized_node(
    LIGHT,
    Choice(LIGHT, "light"),
    *_cells(LIGHT, "ShadowCasting AttenuationStart AttenuationEnd Color Intensity AmbColor AmbIntensity"),
    *_cells(LIGHT, "ShadowIntensity ShadowCastingStart ShadowCastingEnd QuadraticFalloff LinearFalloff Damping"),
)

_ATTACHMENT = _sized_node(ATTACHMENT, *_cells(ATTACHMENT, "Path?"), special.Position(ATTACHMENT.fields["AttachmentID"]))

_PARTICLE = PARTICLE_EMITTER.fields["Particle"]
_PARTICLE_EMITTER = _sized_node(
    PARTICLE_EMITTER,
    *_cells(PARTICLE_EMITTER, "EmissionRate Gravity Longitude Latitude"),
    *_cells(PARTICLE, "Path LifeSpan InitVelocity", _PARTICLE),
    within=_PARTICLE,
)

_PARTICLE_EMITTER2 = _sized_node(
    PARTICLE_EMITTER2,
    *_cells(PARTICLE_EMITTER2, "Speed Variation Latitude Gravity LifeSpan EmissionRate Length Width"),
    Choice(PARTICLE_EMITTER2, "filter mode"),
    *_cells(PARTICLE_EMITTER2, "Rows Columns"),
    Choice(PARTICLE_EMITTER2, "parts"),
    *_cells(PARTICLE_EMITTER2, "TailLength Time"),
    special.SegmentColors(),
    Number(PARTICLE_EMITTER2.fields["Alpha"], code="B"),
    *_cells(PARTICLE_EMITTER2, "ParticleScaling LifeSpanUVAnim DecayUVAnim TailUVAnim TailDecayUVAnim"),
    *_cells(PARTICLE_EMITTER2, "TextureID Squirt PriorityPlane? ReplaceableId?"),
)

_POPCORN_EMITTER = _sized_node(
    POPCORN_EMITTER,
    *_cells(POPCORN_EMITTER, "LifeSpan EmissionRate Speed"),
    Number(POPCORN_EMITTER.fields["Color"], reverse=False),
    *_cells(POPCORN_EMITTER, "Alpha ReplaceableId? Path"),
    Text(POPCORN_EMITTER.fields["AnimVisibilityGuide"], lines=True),
)

_RIBBON_EMITTER = _sized_node(
    RIBBON_EMITTER,
    *_cells(RIBBON_EMITTER, "HeightAbove HeightBelow Alpha Color LifeSpan TextureSlot EmissionRate Rows Columns"),
    *_cells(RIBBON_EMITTER, "MaterialID Gravity?"),
)

_TARGET = CAMERA.fields["Target"]
_CAMERA = special.SizedCamera(
    Name(),
    *_cells(CAMERA, "Position FieldOfView FarClip NearClip"),
    special.CameraExtra(),
    *_cells(CAMERA_TARGET, "Position", _TARGET),
    Tracks(CAMERA.members, within=_TARGET),
)


class Chunk(NamedTuple):
    tag: bytes
    field: Field
    """If it repeats, the chunk holds any number of these blocks. Otherwise it holds one."""
    block: Part


CHUNKS = tuple(
    Chunk(tag, FILE.fields[keyword], block)
    for tag, keyword, block in (
        (b"VERS", "Version", Group(Number(VERSION.fields["FormatVersion"], code="I"), Tail())),
        (
            b"MODL",
            "Model",
            Group(Name(), *_cells(MODEL, "AnimationFile?"), Extent(MODEL), *_cells(MODEL, "BlendTime"), Tail()),
        ),
        (b"SEQS", "Sequences", Each(SEQUENCES.fields["Anim"], _SEQUENCE)),
        (b"GLBS", "GlobalSequences", special.Durations()),
        (b"MTLS", "Materials", Each(MATERIALS.fields["Material"], _MATERIAL)),
        (b"TEXS", "Textures", Each(TEXTURES.fields["Bitmap"], _BITMAP)),
        (b"TXAN", "TextureAnims", Each(TEXTURE_ANIMS.fields["TVertexAnim"], Sized(Tracks(TEXTURE_ANIM.members)))),
        (b"GEOS", "Geoset", _GEOSET),
        (b"GEOA", "GeosetAnim", _geoset_anim()),
        (b"BONE", "Bone", Group(_node(BONE), *_cells(BONE, "GeosetId GeosetAnimId"))),
        (b"LITE", "Light", _LIGHT),
        (b"HELP", "Helper", _node(HELPER)),
        (b"ATCH", "Attachment", _ATTACHMENT),
        (b"PIVT", "PivotPoints", Vectors(FILE.fields["PivotPoints"])),
        (b"PREM", "ParticleEmitter", _PARTICLE_EMITTER),
        (b"PRE2", "ParticleEmitter2", _PARTICLE_EMITTER2),
        (b"CORN", "ParticleEmitterPopcorn", _POPCORN_EMITTER),
        (b"RIBB", "RibbonEmitter", _RIBBON_EMITTER),
        (b"CAMS", "Camera", _CAMERA),
        (b"EVTS", "EventObject", Group(_node(EVENT_OBJECT), special.EventTrack())),
        (b"CLID", "CollisionShape", Group(_node(COLLISION_SHAPE), special.Shape())),
        (b"FAFX", "FaceFX", Group(Name(), *_cells(FACE_FX, "Path"))),
        (b"BPOS", "BindPose", Group(BindPose(), Tail())),
        (b"DILG", "Glider", Number(GLIDER.fields["GeosetId"])),
    )
)
"""In the order in which they are written."""
