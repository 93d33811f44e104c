"""The top level of a file. Its blocks are listed in their usual order."""

from mdl_ls.schema import emitters, geometry, header, materials, nodes
from mdl_ls.schema.common import block, reserved, table
from mdl_ls.schema.types import VECTOR3, Field, Kind, Role, Space


def _node(kind: Kind, help: str, since: int = 800) -> Field:
    return block(kind.name, kind, help, repeats=True, defines=Space.NODE, since=since)


FILE = Kind(
    "File",
    (
        block("Version", header.VERSION, "Says which edition of the format follows. It comes first.", required=True),
        block("Model", header.MODEL, "The model's name, its bounds and a count of its parts.", required=True),
        block("Sequences", header.SEQUENCES, "The model's animations, which all share one timeline."),
        block("GlobalSequences", header.GLOBAL_SEQUENCES, "Clocks that loop whichever sequence is playing."),
        block("Textures", materials.TEXTURES, "The images that layers and particles use."),
        block("Materials", materials.MATERIALS, "The ways in which geosets and ribbons are drawn."),
        block("TextureAnims", materials.TEXTURE_ANIMS, "Animations that slide, turn or scale a texture."),
        block("Geoset", geometry.GEOSET, "A mesh with one material.", repeats=True, defines=Space.GEOSET),
        block(
            "GeosetAnim",
            geometry.GEOSET_ANIM,
            "Fades and tints one geoset. It is the usual way to hide one.",
            repeats=True,
            defines=Space.GEOSET_ANIM,
        ),
        _node(nodes.BONE, "A node that vertices can be bound to."),
        _node(nodes.LIGHT, "A node that gives light."),
        _node(nodes.HELPER, "A node that only moves other nodes. Vertices cannot be bound to it."),
        _node(nodes.ATTACHMENT, "A point where the game hangs effects. It is found by its name, such as `Origin Ref`."),
        table(
            "PivotPoints",
            VECTOR3,
            geometry.PIVOT_POINTS,
            "What each node turns about. Row n is for `ObjectId` n.",
            role=Role.POINT,
        ),
        _node(emitters.PARTICLE_EMITTER, "A node that throws out whole models."),
        _node(emitters.PARTICLE_EMITTER2, "A node that throws out flat particles: fire, smoke, sparks."),
        _node(emitters.POPCORN_EMITTER, "A node that plays a PopcornFX effect.", since=900),
        _node(emitters.RIBBON_EMITTER, "A node that leaves a band behind it, like the trail of a blade."),
        block("Camera", nodes.CAMERA, "A viewpoint, mostly for the portrait. It is not a node.", repeats=True),
        _node(nodes.EVENT_OBJECT, "A node that plays a sound or leaves a mark at set times. Its name says which."),
        _node(nodes.COLLISION_SHAPE, "A node whose volume catches mouse clicks."),
        block("FaceFX", nodes.FACE_FX, "Links a facial animation file.", repeats=True, since=900),
        block("BindPose", geometry.BIND_POSE, "The pose in which the skin was bound to the nodes.", since=900),
        block("Glider", geometry.GLIDER, "Marks a geoset for picking, in the 3.0 game.", repeats=True),
        *map(reserved, ("Sounds", "SoundEmitter", "SoundFile", "SoundTrack", "SoundChannel")),
    ),
)

NODE_KINDS = tuple(field.kind for field in FILE.members if field.defines is Space.NODE and field.kind)
"""In the order in which the game wants their ids."""


def _kinds_under(kind: Kind, found: dict[Kind, None]) -> dict[Kind, None]:
    found[kind] = None
    for member in kind.members:
        if member.kind and member.kind not in found:
            _kinds_under(member.kind, found)
    return found


KINDS = tuple(_kinds_under(FILE, {}))
FIELDS = tuple(dict.fromkeys(member for kind in KINDS for member in kind.members))
