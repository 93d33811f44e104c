"""The text of new blocks: the least that is valid and does something. Spacing is left to the formatter."""

from collections.abc import Mapping, Sequence

from mdl_ls.edits.geoset_extents import extent_lines
from mdl_ls.model import Entity
from mdl_ls.model.views.timeline import Interval
from mdl_ls.schema import Field, Space, names

ENTRIES = {
    Space.GLOBAL_SEQUENCE: b"Duration 1000,",
    Space.TEXTURE: rb'Bitmap{Image "Textures\white.blp",}',
    Space.MATERIAL: b"Material{Layer{FilterMode None,static TextureID 0,}}",
    Space.TEXTURE_ANIM: b"TVertexAnim{}",
}

FIRST_PIVOT = b"PivotPoints 1{{0,0,0},}"

USES_FIRST = {"Material": Space.TEXTURE, "ParticleEmitter2": Space.TEXTURE, "RibbonEmitter": Space.MATERIAL}
"""The blocks whose text here refers to member 0 of a space."""

_NODE_BODIES = {
    "Bone": b"GeosetId Multiple,GeosetAnimId None,",
    "Light": b"Omnidirectional,static AttenuationStart 80,static AttenuationEnd 200,static Intensity 1,"
    b"static Color{1,1,1},static AmbIntensity 0,static AmbColor{1,1,1},",
    "ParticleEmitter": b"EmitterUsesMDL,static EmissionRate 1,static Gravity 0,static Longitude 0,static Latitude 0,"
    b'Particle{static LifeSpan 1,static InitVelocity 100,Path "Model.mdl",}',
    "ParticleEmitter2": b"static Speed 100,static Variation 0,static Latitude 10,static Gravity 0,LifeSpan 1,"
    b"static EmissionRate 10,static Width 10,static Length 10,Blend,Rows 1,Columns 1,Head,TailLength 0,Time 0.5,"
    b"SegmentColor{Color{1,1,1},Color{1,1,1},Color{1,1,1},},Alpha{255,255,0},ParticleScaling{10,10,10},"
    b"LifeSpanUVAnim{0,0,1},DecayUVAnim{0,0,1},TailUVAnim{0,0,1},TailDecayUVAnim{0,0,1},TextureID 0,",
    "ParticleEmitterPopcorn": b'Path "Effect.pkfx",AnimVisibilityGuide "Always=on",',
    "RibbonEmitter": b"static HeightAbove 10,static HeightBelow 10,static Alpha 1,static Color{1,1,1},"
    b"static TextureSlot 0,EmissionRate 30,LifeSpan 0.5,Rows 1,Columns 1,MaterialID 0,",
    "CollisionShape": b"Sphere,Vertices 1{{0,0,50},}BoundsRadius 50,",
}

_DEFAULT_NAMES = {"Attachment": names.ORIGIN, "EventObject": "SNDxDFOO"}


def default_name(field: Field) -> str:
    return "Stand" if field.defines is Space.SEQUENCE else _DEFAULT_NAMES.get(field.name, f"New{field.name}")


def node(field: Field, name: str, links: Mapping[str, int], intervals: Sequence[Interval | None]) -> bytes:
    lines = b"".join([b"%b %d," % (keyword.encode(), number) for keyword, number in links.items()])
    body = _NODE_BODIES.get(field.name, b"")
    if field.name == "EventObject":
        body = b"EventTrack 1{%d,}" % next((interval[0] for interval in intervals if interval), 0)
    return b'%b "%b"{%b%b}' % (field.name.encode(), (name or default_name(field)).encode(), lines, body)


def sequence(name: str, interval: Interval, bounds_of: Entity | None) -> bytes:
    name = name or "Stand"
    words = names.words_of(name)
    once = b"NonLooping," if words & names.PLAYED_ONCE and "stand" not in words else b""
    extent = extent_lines(bounds_of) if bounds_of else b""
    return b'Anim "%b"{Interval{%d,%d},%b%b}' % (name.encode(), *interval, once, extent)


def geoset_anim(geoset: int, alpha: bytes) -> bytes:
    return b"GeosetAnim{%bGeosetId %d,}" % (alpha, geoset)
