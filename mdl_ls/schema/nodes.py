"""What all nodes share, the nodes that emit nothing, and cameras."""

from mdl_ls.schema.common import (
    GLOBAL_SEQ_ID,
    WHITE,
    animated,
    block,
    flag,
    one_of,
    path,
    plain,
    table,
    track,
    visibility,
)
from mdl_ls.schema.types import (
    COLOR,
    FLOAT,
    INT,
    QUATERNION,
    VECTOR3,
    WORDS,
    Field,
    Form,
    Heading,
    Kind,
    Role,
    Space,
    Word,
)

_INHERITED = (
    Word("Translation", 0x1, "The parent's movement is ignored."),
    Word("Scaling", 0x2, "The parent's scale is ignored."),
    Word("Rotation", 0x4, "The parent's rotation is ignored."),
)

_NODE_START = (
    plain(
        "ObjectId",
        INT,
        "This node's number, which `Parent`, `Matrices` and the rows of `PivotPoints` go by. Ids run from 0 with no "
        "gap. Without this line, the node's position among all nodes is its id.",
        None,
    ),
    plain("Parent", INT, "The `ObjectId` of the node that this one moves with.", -1, ref=Space.NODE, optional_ref=True),
    plain("DontInherit", WORDS, "The parts of its parent's motion to ignore.", None, words=_INHERITED, repeats=True),
    *(flag(f"DontInherit{word.name}", word.help, word.value) for word in _INHERITED),
    flag("Billboarded", "The node always turns to face the camera.", 0x8),
    *(
        flag(
            f"BillboardedLock{axis}",
            f"The node faces the camera by turning about its {axis} axis only.",
            bit,
            aliases=(f"BillboardLock{axis}",),
        )
        for axis, bit in (("X", 0x10), ("Y", 0x20), ("Z", 0x40))
    ),
    flag("CameraAnchored", "The node moves with the camera.", 0x80),
)

TRANSFORMS = (
    track("Translation", VECTOR3, b"KGTR", "Moves the node away from its place at rest.", (0, 0, 0), role=Role.OFFSET),
    track("Rotation", QUATERNION, b"KGRT", "Turns the node about its pivot.", (0, 0, 0, 1), role=Role.TURN),
    track("Scaling", VECTOR3, b"KGSC", "Scales the node about its pivot.", (1, 1, 1), role=Role.AXIS_FACTORS),
)


def node(name: str, bit: int, *own: Field) -> Kind:
    return Kind(name, (*_NODE_START, *own, *TRANSFORMS), Heading.NAME, bit=bit)


_TEXT_ONLY_VISIBILITY = visibility(None, "Only old descriptions list this here; MDX cannot store it.")

BONE = node(
    "Bone",
    0x100,
    plain(
        "GeosetId",
        INT,
        "The one geoset that this bone moves, so that the game can skip the bone while that is hidden.",
        -1,
        ref=Space.GEOSET,
        optional_ref=True,
        words=(Word("Multiple", -1, "The bone is not tied to one geoset."),),
    ),
    plain(
        "GeosetAnimId",
        INT,
        "The geoset animation that tells the game when it can skip this bone.",
        -1,
        ref=Space.GEOSET_ANIM,
        optional_ref=True,
        words=(Word("None", -1, "No geoset animation: the bone is never skipped."),),
    ),
    _TEXT_ONLY_VISIBILITY,
)

HELPER = node("Helper", 0, _TEXT_ONLY_VISIBILITY)

LIGHT = node(
    "Light",
    0x200,
    *one_of(
        "light",
        Omnidirectional="The light shines from its pivot in all directions.",
        Directional="The light shines one way everywhere, like the sun.",
        Ambient="The light brightens everything evenly.",
    ),
    animated(
        "AttenuationStart",
        FLOAT,
        b"KLAS",
        "The distance at which the light begins to fade. Often 80.",
        role=Role.LENGTH,
    ),
    animated(
        "AttenuationEnd", FLOAT, b"KLAE", "The distance at which the light has faded out. Often 200.", role=Role.LENGTH
    ),
    animated("Intensity", FLOAT, b"KLAI", "The strength of the direct light.", role=Role.UNMOVED),
    animated("Color", COLOR, b"KLAC", "The colour of the direct light.", WHITE),
    animated(
        "AmbIntensity",
        FLOAT,
        b"KLBI",
        "The strength of the ambient light.",
        mistakes=("AmbientIntensity",),
        role=Role.UNMOVED,
    ),
    animated("AmbColor", COLOR, b"KLBC", "The colour of the ambient light.", WHITE, mistakes=("AmbientColor",)),
    Field(
        "ShadowIntensity",
        FLOAT,
        "How dark this light's shadows are.",
        Form.STATIC,
        default=0,
        since=1200,
        role=Role.UNMOVED,
    ),
    flag("ShadowCasting", "The light casts shadows.", since=1300),
    animated(
        "ShadowCastingStart", FLOAT, b"KLSS", "The distance at which shadows begin.", since=1300, role=Role.LENGTH
    ),
    animated("ShadowCastingEnd", FLOAT, b"KLSE", "The distance at which shadows end.", since=1300, role=Role.LENGTH),
    animated(
        "QuadraticFalloff",
        FLOAT,
        b"KLQF",
        "Fading by the square of the distance.",
        0.0005,
        since=1600,
        role=Role.PER_AREA,
    ),
    animated(
        "LinearFalloff", FLOAT, b"KLLF", "Fading in proportion to the distance.", since=1600, role=Role.PER_LENGTH
    ),
    animated(
        "Damping", FLOAT, b"KLDA", "A further term in the light's fading.", 0.00001, since=1600, role=Role.UNMOVED
    ),
    visibility(b"KLAV", "Switches the light."),
)

ATTACHMENT = node(
    "Attachment",
    0x800,
    plain("AttachmentID", INT, "This attachment's own number. Without it, its position among attachments.", None),
    path("Path", "A model that is always shown at this point."),
    visibility(b"KATV", "Shows or hides what is attached here."),
)

EVENT_TRACK = Kind("EventTrack", (GLOBAL_SEQ_ID,), Heading.COUNT)

EVENT_OBJECT = node(
    "EventObject",
    0x400,
    table("EventTrack", INT, EVENT_TRACK, "The times at which the event fires.", required=True, tag=b"KEVT"),
)

EVENT_TYPES = {"SND": "sound", "SPL": "ground splat", "FPT": "footprint", "UBR": "large decal", "SPN": "spawned model"}

SHAPE_POINTS = Kind("ShapePoints", heading=Heading.COUNT)

COLLISION_SHAPE = node(
    "CollisionShape",
    0x2000,
    *one_of(
        "shape",
        Box="A box between two opposite corners.",
        Plane="A plane given by two points. Classic tools do not know it.",
        Sphere="A sphere: one point and a `BoundsRadius`.",
        Cylinder="A cylinder: its two ends and a `BoundsRadius`. Classic tools do not know it.",
    ),
    table(
        "Vertices",
        VECTOR3,
        SHAPE_POINTS,
        "The points that place the shape: one for a sphere, otherwise two.",
        role=Role.SHAPE_POINT,
    ),
    plain("BoundsRadius", FLOAT, "The radius of the sphere or cylinder.", role=Role.LENGTH),
)

CAMERA_TARGET = Kind(
    "Target",
    (
        plain("Position", VECTOR3, "The point that the camera looks at.", (0, 0, 0), role=Role.POINT),
        track(
            "Translation", VECTOR3, b"KTTR", "Moves the target away from its `Position`.", (0, 0, 0), role=Role.OFFSET
        ),
    ),
)


def _lens(keys: str, fixed: str, tag: bytes, what: str, role: Role = Role.UNMOVED) -> tuple[Field, Field]:
    return (
        track(keys, FLOAT, tag, f"Depth of field in the 3.0 game: {what}.", role=role),
        track(
            fixed,
            FLOAT,
            tag,
            f"Depth of field in the 3.0 game: {what}. Short for `{keys}`.",
            also_plain=True,
            role=role,
        ),
    )


CAMERA = Kind(
    "Camera",
    (
        plain("Position", VECTOR3, "Where the camera is.", (0, 0, 0), role=Role.POINT),
        track(
            "Translation", VECTOR3, b"KCTR", "Moves the camera away from its `Position`.", (0, 0, 0), role=Role.OFFSET
        ),
        track(
            "Rotation", FLOAT, b"KCRL", "Rolls the camera about its line of sight.", 0, unit="radians", role=Role.ROLL
        ),
        plain("FieldOfView", FLOAT, "How wide the camera sees.", required=True, unit="radians", role=Role.UNMOVED),
        plain("FarClip", FLOAT, "Nothing farther than this is drawn.", required=True, role=Role.LENGTH),
        plain("NearClip", FLOAT, "Nothing nearer than this is drawn.", role=Role.LENGTH),
        block("Target", CAMERA_TARGET, "What the camera looks at."),
        visibility(b"KCVS", "Switches the camera, in the 3.0 game."),
        *_lens("FocusDistanceKeys", "DOFDistance", b"IDUF", "the distance that is in focus", Role.LENGTH),
        *_lens("FocalLengthKeys", "FocalLength", b"ELAF", "the lens's focal length in millimetres"),
        *_lens("FStopKeys", "FStop", b"PTSF", "the lens's aperture"),
    ),
    Heading.NAME,
)

FACE_FX = Kind("FaceFX", (path("Path", "The `.facefx` file that holds the facial animation."),), Heading.NAME)
