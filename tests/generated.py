"""Sound models of any size and shape."""

import numpy as np
import orjson

from mdl_ls import format_mdl

_EXTENT = b"MinimumExtent{-900,-900,-900},MaximumExtent{900,900,900},BoundsRadius 1600,"
_NAMES = (b"Stand", b"Walk", b"Attack", b"Death")


def _rows(array):
    return orjson.dumps(array.tolist())[1:-1].replace(b"[", b"{").replace(b"]", b"}") + b","


def _geoset(rng, vertices, bone):
    points = rng.uniform(-100, 100, (vertices, 3))
    normals = points / np.linalg.norm(points, axis=1, keepdims=True)
    faces = (np.arange(vertices)[:, None] + [0, 1, 2]).ravel() % min(vertices, 65536)
    return b"".join(
        [
            b"Geoset{Vertices %d{%b}" % (vertices, _rows(points.round(4))),
            b"Normals %d{%b}" % (vertices, _rows(normals.round(6))),
            b"TVertices %d{%b}" % (vertices, _rows(rng.random((vertices, 2)).round(6))),
            b"VertexGroup{%b}" % (b"0," * vertices),
            b"Faces 1 %d{Triangles{%b}}Groups 1 1{Matrices{%d},}" % (len(faces), _rows(faces[None]), bone),
            _EXTENT + b"Anim{%b}" % _EXTENT * len(_NAMES) + b"MaterialID 0,SelectionGroup 0,}",
        ]
    )


def _track(rng, name, width, keys, tangents):
    times = [start * 10_000 + step * (9000 // keys) for start in range(len(_NAMES)) for step in range(keys)]
    values = rng.uniform(-1, 1, (len(times), width))
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    texts = [b"{%b" % row for row in _rows(values.round(6)).split(b"{")[1:]]
    rows = [b"%d:%b" % (t, v) + (b"InTan%bOutTan%b" % (v, v)) * tangents for t, v in zip(times, texts, strict=True)]
    return b"%b %d{%b,%b}" % (name, len(rows), b"Hermite" if tangents else b"Linear", b"".join(rows))


def model(geosets=2, vertices=50, bones=3, keys=3, tangents=False, seed=0):
    """`keys` is for each of four sequences."""
    rng = np.random.default_rng(seed)
    parts = [
        b'Version{FormatVersion 800,}Model "Generated"{NumGeosets %d,NumBones %d,%b}' % (geosets, bones, _EXTENT),
        b"Sequences %d{" % len(_NAMES),
        *(
            b'Anim "%b"{Interval{%d,%d},NonLooping,%b}' % (name, index * 10_000, index * 10_000 + 9000, _EXTENT)
            for index, name in enumerate(_NAMES)
        ),
        b'}Textures 1{Bitmap{Image "Textures\\Stone.blp",}}',
        b"Materials 1{Material{Layer{FilterMode None,static TextureID 0,}}}",
        *(_geoset(rng, vertices, index % bones) for index in range(geosets)),
    ]
    for index in range(bones):
        parent = b"Parent %d," % ((index - 1) // 2) * bool(index)
        tracks = _track(rng, b"Translation", 3, keys, tangents) + _track(rng, b"Rotation", 4, keys, tangents)
        parts.append(b'Bone "Bone%d"{ObjectId %d,%bGeosetId Multiple,GeosetAnimId None,' % (index, index, parent))
        parts.append(tracks + b"}")
    parts.append(b'Attachment "Origin Ref"{ObjectId %d,AttachmentID 0,}' % bones)
    parts.append(b"PivotPoints %d{%b}" % (bones + 1, _rows(rng.uniform(-50, 50, (bones + 1, 3)).round(3))))
    return format_mdl(b"".join(parts))
