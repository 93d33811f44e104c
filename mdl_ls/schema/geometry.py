"""Geosets, and the blocks that go with them."""

from mdl_ls.schema.common import OPAQUE, WHITE, animated, block, extent, flag, label, plain, reserved, table
from mdl_ls.schema.types import (
    COLOR,
    FLOAT,
    INT,
    INTS,
    MATRIX,
    SKIN,
    VECTOR2,
    VECTOR3,
    VECTOR4,
    Heading,
    Kind,
    Role,
    Space,
    Word,
)

VERTICES = Kind("Vertices", heading=Heading.COUNT)
NORMALS = Kind("Normals", heading=Heading.COUNT)
TVERTICES = Kind("TVertices", heading=Heading.COUNT)
TANGENTS = Kind("Tangents", heading=Heading.COUNT)
SKIN_WEIGHTS = Kind("SkinWeights", heading=Heading.COUNT)
VERTEX_GROUP = Kind("VertexGroup")
PRIMITIVES = Kind("Primitives")
PIVOT_POINTS = Kind("PivotPoints", heading=Heading.COUNT)
BIND_MATRICES = Kind("BindMatrices", heading=Heading.COUNT)

_PRIMITIVE_NAMES = "Points Lines LineLoop LineStrip Triangles TriangleStrip TriangleFan Quads QuadStrip Polygons"

FACES = Kind(
    "Faces",
    tuple(
        table(
            name,
            INTS,
            PRIMITIVES,
            "Lists of vertex numbers, three for each triangle."
            if name == "Triangles"
            else "Lists of vertex numbers for a shape that only Blizzard's reader knows. Real models use `Triangles`.",
            ref=Space.VERTEX,
            repeats=True,
            bit=number,
        )
        for number, name in enumerate(_PRIMITIVE_NAMES.split())
    ),
    Heading.TWO_COUNTS,
)

MATRICES = plain(
    "Matrices",
    INTS,
    "One matrix group: the `ObjectId`s of the bones that move its vertices, all with equal weight.",
    None,
    ref=Space.NODE,
    defines=Space.MATRIX_GROUP,
    repeats=True,
)

OLD_GROUP = Kind("Group", (plain("VertexCount", INT, "How many vertices use this group."), MATRICES))

GROUPS = Kind(
    "Groups",
    (
        MATRICES,
        block(
            "Group",
            OLD_GROUP,
            "An old way to write a matrix group, which only Blizzard's reader knows.",
            repeats=True,
            defines=Space.MATRIX_GROUP,
        ),
    ),
    Heading.TWO_COUNTS,
)

GEOSET_EXTENT = Kind("GeosetExtent", extent("this geoset during one sequence"))

GEOSET = Kind(
    "Geoset",
    (
        table(
            "Vertices",
            VECTOR3,
            VERTICES,
            "Where each vertex is at rest.",
            required=True,
            defines=Space.VERTEX,
            role=Role.POINT,
        ),
        table("Normals", VECTOR3, NORMALS, "The direction that each vertex faces, for lighting.", role=Role.DIRECTION),
        table(
            "TVertices",
            VECTOR2,
            TVERTICES,
            "One UV set: each vertex's place on the texture, from 0, 0 at the top left to 1, 1.",
            repeats=True,
            defines=Space.UV_SET,
            role=Role.UNMOVED,
        ),
        table(
            "VertexGroup",
            INT,
            VERTEX_GROUP,
            "For each vertex, which `Matrices` line of `Groups` moves it.",
            ref=Space.MATRIX_GROUP,
        ),
        table(
            "Tangents",
            VECTOR4,
            TANGENTS,
            "Each vertex's tangent, for normal maps; w is 1 or -1.",
            since=900,
            role=Role.TANGENT,
        ),
        table(
            "SkinWeights",
            SKIN,
            SKIN_WEIGHTS,
            "For each vertex, the `ObjectId`s of four bones, then their four weights, which add up to 255.",
            ref=Space.NODE,
            since=900,
        ),
        block("Faces", FACES, "The triangles. The numbers count the index lists, then all indices in them."),
        block("Groups", GROUPS, "The sets of bones that move vertices. The numbers count the sets, then all ids."),
        *extent("this geoset"),
        block("Anim", GEOSET_EXTENT, "This geoset's bounds in one sequence, matched by position.", repeats=True),
        plain("MaterialID", INT, "The material that this geoset is drawn with.", ref=Space.MATERIAL),
        plain("SelectionGroup", INT, "A number that groups geosets for selection. Nearly always 0."),
        flag("Unselectable", "A click on this geoset does not select the model.", 0x4),
        plain("SelectionFlags", INT, "The selection flags as one number. 4 means `Unselectable`."),
        plain("LevelOfDetail", INT, "The level of detail that shows this geoset. 0 is the finest.", since=900),
        label("Name", "A label for this geoset.", aliases=("LevelOfDetailName",), since=900),
        reserved("ComponentSkin"),
        reserved("BlendColors"),
    ),
)

GEOSET_ANIM = Kind(
    "GeosetAnim",
    (
        flag("DropShadow", "Marks the geoset as a shadow.", 0x1),
        animated(
            "Alpha",
            FLOAT,
            b"KGAO",
            "The geoset's opacity, from 0 (hidden) to 1. It shows again in a sequence without keys.",
            1,
            aliases=("Opacity",),
            role=Role.UNMOVED,
        ),
        animated("Color", COLOR, b"KGAC", "A tint for the geoset.", WHITE),
        plain(
            "GeosetId",
            INT,
            "The geoset that this block fades and tints.",
            None,
            ref=Space.GEOSET,
            required=True,
            words=(Word("None", -1, "No geoset."),),
        ),
    ),
)

BIND_POSE = Kind(
    "BindPose",
    (
        table(
            "Matrices",
            MATRIX,
            BIND_MATRICES,
            "One matrix for each node by `ObjectId`, then one for each camera: three axes and a position.",
            role=Role.FRAME,
        ),
        block(
            "Matrix",
            OPAQUE,
            "One bind matrix, as older versions of Retera Model Studio wrote it.",
            repeats=True,
            extra_shapes=("{i12}", "{f12}"),
            role=Role.FRAME,
        ),
    ),
    Heading.COUNT,
)

GLIDER = Kind(
    "Glider", (plain("GeosetId", INT, "The geoset that picking rays may hit.", None, ref=Space.GEOSET, required=True),)
)
