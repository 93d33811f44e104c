"""The blocks that open a model: its version, its summary and its timelines."""

from mdl_ls.schema.common import block, extent, flag, path, plain
from mdl_ls.schema.types import FLOAT, INT, INT2, Field, Heading, Kind, Role, Space

VERSIONS = {
    800: "the classic game, and every later one",
    900: "the Reforged beta",
    1000: "Reforged, from patch 1.32",
    1100: "Reforged after patch 1.32, with texture slots in layers",
    1200: "patch 2.0",
    1300: "Blizzard's Maya exporter",
    1400: "no known game; skin data is 16-bit from here on",
    1500: "no known game",
    1600: "patch 3.0, with light falloff",
    1700: "patch 3.0",
    1800: "patch 3.0",
}

VERSION = Kind(
    "Version",
    (plain("FormatVersion", INT, "The edition of the format, which decides what fields exist.", None, required=True),),
)


def _count(name: str, keyword: str, note: str = "", since: int = 800) -> Field:
    help = f"How many `{keyword}` blocks the model has. It may be left out, and MDX does not store it.{note}"
    return plain(name, INT, help, None, counts=keyword, since=since)


MODEL = Kind(
    "Model",
    (
        _count("NumGeosets", "Geoset"),
        _count("NumGeosetAnims", "GeosetAnim"),
        _count("NumHelpers", "Helper"),
        _count("NumLights", "Light"),
        _count("NumBones", "Bone"),
        _count("NumAttachments", "Attachment"),
        _count("NumParticleEmitters", "ParticleEmitter"),
        _count("NumParticleEmitters2", "ParticleEmitter2"),
        _count("NumParticleEmittersPopcorn", "ParticleEmitterPopcorn", since=900),
        _count("NumRibbonEmitters", "RibbonEmitter"),
        _count("NumEvents", "EventObject"),
        _count("NumFaceFX", "FaceFX", since=900),
        _count("NumSoundEmitters", "SoundEmitter", " It is obsolete."),
        _count("NumMeshes", "Bone", " It is an old name for `NumBones`."),
        _count("NumCollisionShapes", "CollisionShape", " Only one fan exporter writes it."),
        plain("BlendTime", INT, "How long one sequence takes to fade into the next. Usually 150.", unit="ms"),
        *extent("the whole model"),
        path("AnimationFile", "A separate file of animations. No model is known to use one."),
    ),
    Heading.NAME,
)

SEQUENCE = Kind(
    "Sequence",
    (
        plain(
            "Interval", INT2, "The first and last time of this sequence on the shared timeline.", None, required=True
        ),
        flag("NonLooping", "The sequence plays once and stops.", 0x1),
        plain("MoveSpeed", FLOAT, "The ground speed that a walk cycle was made for.", role=Role.LENGTH),
        plain(
            "Rarity",
            FLOAT,
            "Among sequences of the same name, a higher number is picked less often.",
            role=Role.UNMOVED,
        ),
        plain("SyncPoint", INT, "Its purpose is unknown. Real models all have 0."),
        *extent("the model while this sequence plays"),
    ),
    Heading.NAME,
)

SEQUENCES = Kind(
    "Sequences",
    (
        block(
            "Anim",
            SEQUENCE,
            "One animation: a named stretch of the timeline. The game picks it by the words of its name.",
            repeats=True,
            defines=Space.SEQUENCE,
        ),
    ),
    Heading.COUNT,
)

GLOBAL_SEQUENCES = Kind(
    "GlobalSequences",
    (
        plain(
            "Duration",
            INT,
            "The length of one global sequence. With 0 and a single key, a track holds a constant.",
            None,
            repeats=True,
            defines=Space.GLOBAL_SEQUENCE,
            unit="ms",
        ),
    ),
    Heading.COUNT,
)
