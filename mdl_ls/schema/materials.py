"""Textures, and the materials that draw them."""

from mdl_ls.schema.common import WHITE, animated, block, flag, label, path, plain, track
from mdl_ls.schema.types import COLOR, FLOAT, INT, QUATERNION, VECTOR3, WORD, Field, Heading, Kind, Role, Space, Word

REPLACEABLE_TEXTURES = {
    1: ("team colour", r"TeamColor\TeamColorNN"),
    2: ("team glow", r"TeamGlow\TeamGlowNN"),
    11: ("cliff", r"Cliff\Cliff0"),
    21: ("cursor", ""),
    31: ("Lordaeron tree", r"LordaeronTree\LordaeronSummerTree"),
    32: ("Ashenvale tree", r"AshenvaleTree\AshenTree"),
    33: ("Barrens tree", r"BarrensTree\BarrensTree"),
    34: ("Northrend tree", r"NorthrendTree\NorthTree"),
    35: ("mushroom tree", r"Mushroom\MushroomTree"),
    36: ("ruins tree", r"RuinsTree\RuinsTree"),
    37: ("Outland mushroom tree", r"OutlandMushroomTree\MushroomTree"),
}
"""What each `ReplaceableId` shows, and its usual path under `ReplaceableTextures`."""

SHADERS = {0: "Shader_SD_Legacy", 1: "Shader_HD_DefaultUnit", 2: "Shader_SD_FixedFunction", 24: "Shader_HD_Crystal"}
HD_SHADERS = (1, 24)

TEXTURE_SLOTS = ("diffuse", "normal", "occlusion, roughness and metalness", "emissive", "team colour", "reflections")

REPLACEABLE_ID = plain(
    "ReplaceableId", INT, "A texture that the game supplies, such as 1 for team colour or 2 for team glow. 0 is none."
)
PRIORITY_PLANE = plain("PriorityPlane", INT, "Orders see-through things: a higher plane is drawn later, on top.")

BITMAP = Kind(
    "Bitmap",
    (
        path("Image", "The texture's path in the game or the map. Empty for a replaceable texture."),
        REPLACEABLE_ID,
        flag("WrapWidth", "The texture repeats sideways, instead of stretching its edge.", 0x1),
        flag("WrapHeight", "The texture repeats up and down, instead of stretching its edge.", 0x2),
    ),
)

TEXTURES = Kind(
    "Textures",
    (
        block(
            "Bitmap", BITMAP, "One texture. `TextureID` refers to it by position.", repeats=True, defines=Space.TEXTURE
        ),
    ),
    Heading.COUNT,
)

FILTER_MODES = (
    Word("None", 0, "Opaque: the texture's alpha is ignored."),
    Word("Transparent", 1, "Cut out: pixels with alpha under about 0.75 are not drawn."),
    Word("Blend", 2, "Mixed with what is behind, by the texture's alpha."),
    Word("Additive", 3, "Added to what is behind, so black is invisible."),
    Word("AddAlpha", 4, "Added to what is behind, scaled by the texture's alpha."),
    Word("Modulate", 5, "Multiplied with what is behind, so white is invisible."),
    Word("Modulate2x", 6, "Multiplied with what is behind and doubled, so mid grey is invisible."),
)


def _slot(name: str, slot: int) -> Field:
    help = f"The {TEXTURE_SLOTS[slot]} texture of an HD layer. The game spells it `static TextureID n <= {slot}`."
    return animated(name, INT, b"KMTF", help, None, ref=Space.TEXTURE, slot=slot, since=1100)


LAYER = Kind(
    "Layer",
    (
        plain("FilterMode", WORD, "How this layer mixes with what is behind it.", "None", words=FILTER_MODES),
        flag("Unshaded", "Lights do not affect this layer: it is always fully bright.", 0x1),
        flag("SphereEnvMap", "The texture is mapped like a reflection, and the geoset's UVs are ignored.", 0x2),
        flag("WrapWidth", "This layer's texture repeats sideways. Most fan tools refuse it here.", 0x4),
        flag("WrapHeight", "This layer's texture repeats up and down. Most fan tools refuse it here.", 0x8),
        flag("TwoSided", "The backs of triangles are drawn too.", 0x10),
        flag("Unfogged", "Fog does not affect this layer.", 0x20),
        flag("NoDepthTest", "This layer is drawn even where something is in front of it.", 0x40),
        flag("NoDepthSet", "This layer does not hide what is drawn behind it later.", 0x80),
        flag("Unlit", "An HD layer takes no lighting.", 0x100, since=900),
        flag("BackFacesForShadows", "The backs of triangles cast the shadow. Read by the 3.0 game.", 0x200),
        flag("AmbientOcclusion", "This layer takes part in ambient occlusion. Read by the 3.0 game.", 0x400),
        label("Shader", "This layer's shader by name, as the game spells it: classic or HD.", since=1100),
        plain("ShaderTypeId", INT, "This layer's shader by number, as fan tools spell it. 1 is HD.", since=1100),
        animated(
            "TextureID",
            INT,
            b"KMTF",
            "The texture to draw. From version 1100, `<= n` after it names an HD slot, and it repeats for each.",
            ref=Space.TEXTURE,
            slot=0,
            required=True,
            extra_shapes=("i<=i",),
        ),
        _slot("NormalTextureID", 1),
        _slot("ORMTextureID", 2),
        _slot("EmissiveTextureID", 3),
        _slot("TeamColorTextureID", 4),
        _slot("ReflectionsTextureID", 5),
        plain(
            "TVertexAnimId",
            INT,
            "The texture animation that moves this layer's UVs.",
            -1,
            ref=Space.TEXTURE_ANIM,
            optional_ref=True,
        ),
        plain("CoordId", INT, "Which `TVertices` list of the geoset to use.", ref=Space.UV_SET, optional_ref=True),
        animated("Alpha", FLOAT, b"KMTA", "This layer's opacity, from 0 (invisible) to 1.", 1, role=Role.UNMOVED),
        animated(
            "EmissiveGain", FLOAT, b"KMTE", "How strongly the emissive texture glows.", 1, since=900, role=Role.UNMOVED
        ),
        animated(
            "FresnelColor", COLOR, b"KFC3", "The colour of the rim light. Tools differ on its order.", WHITE, since=1000
        ),
        animated(
            "FresnelOpacity",
            FLOAT,
            b"KFCA",
            "The rim light's strength.",
            aliases=("FresnelAlpha",),
            since=1000,
            role=Role.UNMOVED,
        ),
        animated(
            "FresnelTeamColor",
            FLOAT,
            b"KFTC",
            "How much of the rim light is team colour.",
            since=1000,
            role=Role.UNMOVED,
        ),
    ),
)

MATERIAL = Kind(
    "Material",
    (
        flag("ConstantColor", "The material takes the tint of its geoset's `GeosetAnim`, or of its ribbon.", 0x1),
        flag("TwoSided", "Every layer draws the backs of triangles too.", 0x2, since=900),
        flag("SortPrimsNearZ", "Triangles are sorted by their nearest point.", 0x8),
        flag("SortPrimsFarZ", "Triangles are sorted by their farthest point.", 0x10, aliases=("SortPrimitives",)),
        flag("FullResolution", "The game's texture quality setting does not shrink these textures.", 0x20),
        flag("Unfogged", "Read and ignored here. Put it in a `Layer` instead."),
        PRIORITY_PLANE,
        label(
            "Shader",
            "`Shader_HD_DefaultUnit` makes this an HD material, whose six layers are its texture slots.",
            since=900,
            until=1000,
        ),
        plain("RenderMode", INT, "The material's flags again, as one number. Only war3-model writes it.", None),
        block("Layer", LAYER, "One pass of drawing. Later layers lie over earlier ones.", repeats=True, required=True),
    ),
)

MATERIALS = Kind(
    "Materials",
    (
        block(
            "Material",
            MATERIAL,
            "How a surface is drawn: a stack of layers. `MaterialID` refers to it by position.",
            repeats=True,
            defines=Space.MATERIAL,
        ),
    ),
    Heading.COUNT,
)

TEXTURE_ANIM = Kind(
    "TVertexAnim",
    (
        track(
            "Translation",
            VECTOR3,
            b"KTAT",
            "Slides the texture. 1 is its whole width or height.",
            (0, 0, 0),
            role=Role.UNMOVED,
        ),
        track("Rotation", QUATERNION, b"KTAR", "Turns the texture.", (0, 0, 0, 1), role=Role.UNMOVED),
        track("Scaling", VECTOR3, b"KTAS", "Scales the texture coordinates.", (1, 1, 1), role=Role.UNMOVED),
    ),
)

TEXTURE_ANIMS = Kind(
    "TextureAnims",
    (
        block(
            "TVertexAnim",
            TEXTURE_ANIM,
            "Moves a texture over its surface. A layer's `TVertexAnimId` refers to it by position.",
            repeats=True,
            defines=Space.TEXTURE_ANIM,
        ),
    ),
    Heading.COUNT,
)
