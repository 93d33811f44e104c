"""Small models for the page's tests. `View.face_on` looks at them along X, with Y to the right and Z up."""

from PIL import Image

SEQUENCES = 'Anim "Stand" { Interval { 0, 1000 }, }\nAnim "Attack" { Interval { 2000, 3000 }, NonLooping, }'


def block(heading, *lines):
    return "\n".join([f"{heading} {{", *lines, "}", ""])


def counted(keyword, items):
    return block(f"{keyword} {len(items)}", *items) if items else ""


def rows(keyword, values):
    return counted(keyword, [f"{{ {', '.join(map(str, row))} }}," for row in values])


def keys(name, interpolation, *lines, clock=None):
    head = [f"{interpolation},", *([] if clock is None else [f"GlobalSeqId {clock},"])]
    return block(f"{name} {len(lines)}", *head, *(f"{line}," for line in lines))


def layer(texture, mode="None", *lines):
    return block("Layer", f"FilterMode {mode},", f"static TextureID {texture},", *lines)


def material(*lines):
    return block("Material", *lines)


def square(material, *, x=0, y=0, reach=50, bone=0, faces="0, 1, 2, 0, 2, 3"):
    corners = [(x, y - reach, -reach), (x, y + reach, -reach), (x, y + reach, reach), (x, y - reach, reach)]
    return block(
        "Geoset",
        rows("Vertices", corners),
        rows("Normals", [(1, 0, 0)] * 4),
        rows("TVertices", [(0, 1), (1, 1), (1, 0), (0, 0)]),
        block("VertexGroup", *["0,"] * 4),
        block("Faces 1 6", block("Triangles", f"{{ {faces} }},")),
        block("Groups 1 1", f"Matrices {{ {bone} }},"),
        f"MaterialID {material},",
    )


def bone(id_, *lines):
    return block(f'Bone "Bone{id_}"', f"ObjectId {id_},", *lines)


def emitter(*lines, rate="static EmissionRate 10,", speed=0, latitude=0):
    """Node 1. Its particles show texture 0, reach 10 each way and live for half a second."""
    return block(
        'ParticleEmitter2 "Sparks"',
        f"ObjectId 1, static Speed {speed}, static Latitude {latitude}, LifeSpan 0.5, Rows 1, Columns 1, Time 0.5,",
        rate,
        block("SegmentColor", *["Color { 1, 1, 1 },"] * 3),
        "Alpha { 255, 255, 255 }, ParticleScaling { 10, 10, 10 }, TextureID 0,",
        *lines,
    )


def model(textures, materials, *blocks, version=800, pivots=((0, 0, 0),) * 2):
    """A texture is a file's name, or a `ReplaceableId`. It has a bone 0, unless one is given."""
    bitmaps = [
        block("Bitmap", f'Image "{each}",' if isinstance(each, str) else f'Image "", ReplaceableId {each},')
        for each in textures
    ]
    return "".join(
        [
            block("Version", f"FormatVersion {version},"),
            block('Model "Sample"', "BlendTime 150,"),
            block("Sequences 2", SEQUENCES),
            counted("GlobalSequences", ["Duration 400,"]),
            counted("Textures", bitmaps),
            counted("Materials", materials),
            *blocks,
            "" if any(each.startswith("Bone") for each in blocks) else bone(0),
            rows("PivotPoints", pivots),
        ]
    )


def paint(folder, **pictures):
    """Writes NAME.tga for each colour, or for each pair of them as a left half and a right."""
    for name, colours in pictures.items():
        left, right = colours if isinstance(colours, list) else (colours, colours)
        image = Image.new("RGBA", (16, 16), left)
        image.paste(right, (8, 0, 16, 16))
        image.save(folder / f"{name}.tga")
