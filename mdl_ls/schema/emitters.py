"""The four kinds of emitter."""

from mdl_ls.schema.common import WHITE, animated, block, flag, one_of, path, plain, visibility
from mdl_ls.schema.materials import PRIORITY_PLANE, REPLACEABLE_ID
from mdl_ls.schema.nodes import node
from mdl_ls.schema.types import COLOR, FLOAT, INT, INT3, VECTOR3, Field, Kind, Role, Space

_EMITS = "Switches emission."
_UNSHADED = flag("Unshaded", "Lights do not affect the particles.", 0x8000)
_SORTED = flag("SortPrimsFarZ", "Far particles are drawn before near ones.", 0x10000)
_ROWS = plain("Rows", INT, "How many rows of cells the texture is cut into.")
_COLUMNS = plain("Columns", INT, "How many columns of cells the texture is cut into.")

_PAYLOAD = (
    animated("LifeSpan", FLOAT, b"KPEL", "How long each emitted model lives.", unit="seconds", role=Role.UNMOVED),
    animated(
        "InitVelocity", FLOAT, b"KPES", "The speed at which each model sets off.", mistakes=("Speed",), role=Role.LENGTH
    ),
    path("Path", "The model to emit."),
)

PARTICLE = Kind("Particle", _PAYLOAD)

PARTICLE_EMITTER = node(
    "ParticleEmitter",
    0x1000,
    flag("EmitterUsesMDL", "`Path` names a model.", 0x8000, aliases=("EmitterUsesMdl",)),
    flag("EmitterUsesTGA", "`Path` names an image.", 0x10000, aliases=("EmitterUsesTga",)),
    animated("EmissionRate", FLOAT, b"KPEE", "How many models are emitted each second.", role=Role.UNMOVED),
    animated("Gravity", FLOAT, b"KPEG", "How hard the emitted models are pulled down.", role=Role.LENGTH),
    animated(
        "Longitude", FLOAT, b"KPLN", "How widely the models spread around the axis.", unit="radians", role=Role.UNMOVED
    ),
    animated(
        "Latitude",
        FLOAT,
        b"KPLT",
        "How widely the models spread away from the axis.",
        unit="radians",
        role=Role.UNMOVED,
    ),
    visibility(b"KPEV", _EMITS),
    block("Particle", PARTICLE, "What is emitted, and how it starts."),
    *_PAYLOAD,  # One dialect has no `Particle` block.
)

SEGMENT_COLOR = Kind(
    "SegmentColor",
    (plain("Color", COLOR, "A particle's colour at the start, middle or end of its life.", WHITE, repeats=True),),
)


def _cells(name: str, part: str, when: str) -> Field:
    help = f"The texture cells that a particle's {part} shows {when} `Time`: first, last, and how often they repeat."
    return plain(name, INT3, help, (0, 0, 0))


PARTICLE_EMITTER2 = node(
    "ParticleEmitter2",
    0x1000,
    _SORTED,
    _UNSHADED,
    flag("LineEmitter", "Particles spread in one plane, like a fan.", 0x20000),
    flag("Unfogged", "Fog does not affect the particles.", 0x40000),
    flag("ModelSpace", "Particles keep moving with the emitter after they leave it.", 0x80000),
    flag("XYQuad", "Particles lie flat instead of facing the camera. Needs some `Speed` and `Latitude`.", 0x100000),
    animated("Speed", FLOAT, b"KP2S", "The speed at which each particle sets off.", role=Role.LENGTH),
    animated(
        "Variation", FLOAT, b"KP2R", "How much the speed varies at random, as a fraction of it.", role=Role.UNMOVED
    ),
    animated(
        "Latitude", FLOAT, b"KP2L", "The angle of the cone that particles leave in.", unit="degrees", role=Role.UNMOVED
    ),
    animated("Gravity", FLOAT, b"KP2G", "How hard the particles are pulled down.", role=Role.LENGTH),
    visibility(b"KP2V", _EMITS),
    flag("Squirt", "Each key of `EmissionRate` gives one burst, instead of a steady flow.", extra_shapes=("i",)),
    plain(
        "LifeSpan",
        FLOAT,
        "How long each particle lives. 0 switches the emitter off.",
        unit="seconds",
        role=Role.UNMOVED,
    ),
    animated("EmissionRate", FLOAT, b"KP2E", "How many particles are emitted each second.", role=Role.UNMOVED),
    animated(
        "Width", FLOAT, b"KP2W", "The width of the area that emits. Some tools swap it with `Length`.", role=Role.LENGTH
    ),
    animated(
        "Length",
        FLOAT,
        b"KP2N",
        "The length of the area that emits. Some tools swap it with `Width`.",
        role=Role.LENGTH,
    ),
    *one_of(
        "filter mode",
        Blend="Particles mix with what is behind them, by their alpha. This is the default.",
        Additive="Particles add to what is behind them, so black is invisible.",
        Modulate="Particles multiply what is behind them, so white is invisible.",
        Modulate2x="Particles multiply and double what is behind them, so mid grey is invisible.",
        AlphaKey="Particles are cut out by their alpha.",
    ),
    _ROWS,
    _COLUMNS,
    *one_of(
        "parts",
        Head="Each particle is drawn as a square. This is the default.",
        Tail="Each particle is drawn as a streak along its path.",
        Both="Each particle is drawn as a square with a streak behind it.",
    ),
    plain("TailLength", FLOAT, "How far a particle's streak is stretched.", role=Role.UNMOVED),
    plain("Time", FLOAT, "Where the middle stage falls in a particle's life, from 0 to 1.", role=Role.UNMOVED),
    block("SegmentColor", SEGMENT_COLOR, "A particle's three colours: at the start, at `Time` and at the end."),
    plain("Alpha", INT3, "A particle's opacity, from 0 to 255: at the start, at `Time` and at the end.", (0, 0, 0)),
    plain(
        "ParticleScaling",
        VECTOR3,
        "A particle's size at the start, at `Time` and at the end.",
        (0, 0, 0),
        role=Role.LENGTH,
    ),
    _cells("LifeSpanUVAnim", "square", "before"),
    _cells("DecayUVAnim", "square", "after"),
    _cells("TailUVAnim", "streak", "before"),
    _cells("TailDecayUVAnim", "streak", "after"),
    plain("TextureID", INT, "The texture that the particles show.", ref=Space.TEXTURE, required=True),
    REPLACEABLE_ID,
    PRIORITY_PLANE,
)

RIBBON_EMITTER = node(
    "RibbonEmitter",
    0x4000,
    animated("HeightAbove", FLOAT, b"KRHA", "How far the ribbon reaches on one side of the node.", role=Role.LENGTH),
    animated(
        "HeightBelow", FLOAT, b"KRHB", "How far the ribbon reaches on the other side of the node.", role=Role.LENGTH
    ),
    animated("Alpha", FLOAT, b"KRAL", "The ribbon's opacity, from 0 (invisible) to 1.", role=Role.UNMOVED),
    animated("Color", COLOR, b"KRCO", "A tint for the ribbon.", (0, 0, 0)),
    animated("TextureSlot", INT, b"KRTX", "Which cell of the texture the ribbon shows.", also_plain=True),
    visibility(b"KRVS", _EMITS),
    plain("EmissionRate", INT, "How many segments are added each second."),
    plain("LifeSpan", FLOAT, "How long each segment lives.", unit="seconds", role=Role.UNMOVED),
    plain("Gravity", FLOAT, "How hard the ribbon is pulled down.", role=Role.LENGTH),
    _ROWS,
    _COLUMNS,
    plain("MaterialID", INT, "The material that the ribbon is drawn with.", ref=Space.MATERIAL, required=True),
)

POPCORN_EMITTER = node(
    "ParticleEmitterPopcorn",
    0x1000,
    _SORTED,
    _UNSHADED,
    flag("Unfogged", "Fog does not affect the effect.", 0x20000),
    flag("PopcornScaling", "The effect grows and shrinks with the node.", 0x40000),
    animated("LifeSpan", FLOAT, b"KPPL", "Multiplies how long the effect's particles live.", 1, role=Role.UNMOVED),
    animated("EmissionRate", FLOAT, b"KPPE", "Multiplies how many particles the effect emits.", 1, role=Role.UNMOVED),
    animated("Speed", FLOAT, b"KPPS", "Multiplies the speed of the effect's particles.", 1, role=Role.UNMOVED),
    animated("Color", COLOR, b"KPPC", "A tint for the effect. Tools differ on its order.", WHITE),
    animated("Alpha", FLOAT, b"KPPA", "The effect's opacity, from 0 (invisible) to 1.", 1, role=Role.UNMOVED),
    visibility(b"KPPV", _EMITS),
    REPLACEABLE_ID,
    path("Path", "The PopcornFX effect, a `.pkfx` file."),
    path("AnimVisibilityGuide", "When the effect runs, as a list such as `Always=on, Death=off`."),
)
