"""A geoset's lists as arrays that line up, whatever their lengths in the text."""

from typing import NamedTuple

import numpy as np

from mdl_ls.model import Entity
from mdl_ls.model.counts import group_bones
from mdl_ls.model.places import first_leaf
from mdl_ls.model.spaces import entries
from mdl_ls.model.tables import Floats, Indices, Marks, Table, as_indices, weights
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import Skin
from mdl_ls.preview import parts
from mdl_ls.preview.gaps import Spaced
from mdl_ls.preview.values import packed_floats, packed_indices, unpacked_indices, whole
from mdl_ls.syntax import Node

MOST_UV_SETS = 16
"""Each is filled up to the number of vertices, however short its text."""


class _Blends(NamedTuple):
    of_vertices: Indices
    sizes: Indices
    ids: Indices
    weights: Floats


def corners(table: Entity) -> Spaced:
    """The rows of `Triangles`, three vertex numbers in each."""
    return Spaced(table, 0, width=3)


def weights_of(geoset: Entity) -> Entity | None:
    """None where the matrix groups move it."""
    table = Skin(geoset).weighted
    return table if table and Table(table).length else None


def matrix_groups(geoset: Entity) -> dict[Node, tuple[int, ...]]:
    """The ids in each, by its line. One that cannot be read has none, and keeps its place."""
    if (block := geoset.child("Groups")) is None:
        return {}
    lines = [entry.block if isinstance(entry, Entity) else entry for entry in entries(block)]
    groups: dict[Node, tuple[int, ...]] = dict(zip(lines, group_bones(block), strict=True))
    return {line: groups.get(line, ()) for line in block.block.children if first_leaf(line).name}


def _per_vertex(table: Entity | None, count: int, width: int) -> Floats:
    """With `nan` for what is missing."""
    rows = np.full((count, width), np.nan)
    if table:
        given = Spaced(table, count).rows[:count]
        rows[: len(given)] = given
    return rows


def _triangles(geoset: Entity, is_placed: Marks) -> Indices:
    tables = [table.entity for table in Mesh(geoset).faces if table.entity.field.name == "Triangles"]
    listed = np.concatenate([np.empty((0, 3)), *(corners(table).rows for table in tables)])
    triangles = listed[((listed >= 0) & (listed < len(is_placed))).all(axis=1)].astype(np.int64)
    return triangles if is_placed.all() else triangles[is_placed[triangles].all(axis=1)]


def _normals(geoset: Entity, vertices: Floats, triangles: Indices) -> Floats:
    normals = _per_vertex(geoset.child("Normals"), len(vertices), 3)
    if (is_missing := ~np.isfinite(normals).all(axis=1)).any():
        first, second, third = vertices[triangles.T]
        fronts = np.zeros_like(vertices)
        np.add.at(fronts, triangles.T, np.cross(second - first, third - first))
        normals[is_missing] = (fronts / np.linalg.norm(fronts, axis=1, keepdims=True))[is_missing]
    return normals


def _weighted_blends(table: Entity, count: int) -> _Blends:
    ids, shares = np.hsplit(_per_vertex(table, count, 2 * weights.BONES), 2)
    is_used = (shares > 0) & (ids >= 0)
    return _Blends(np.arange(count), is_used.sum(axis=1), as_indices(ids[is_used]), shares[is_used] / weights.WHOLE)


def _group_blends(geoset: Entity, count: int) -> _Blends:
    groups = [*matrix_groups(geoset).values(), ()]
    numbers = _per_vertex(geoset.child("VertexGroup"), count, 1).ravel()
    of_vertices = np.where((numbers >= 0) & (numbers < len(groups)), numbers, len(groups) - 1).astype(np.int64)
    sizes = np.array(list(map(len, groups)))
    ids = np.array([whole(id_) for group in groups for id_ in group], np.int64)
    return _Blends(of_vertices, sizes, ids, 1 / sizes.repeat(sizes))


@np.errstate(all="ignore")
def mesh(geoset: Entity) -> parts.Mesh:
    table = geoset.child("Vertices")
    vertices = Spaced(table).rows if table else np.empty((0, 3))
    count = len(vertices)
    triangles = _triangles(geoset, np.asarray(np.isfinite(vertices.astype(np.float32)).all(axis=1)))
    skin, tangents = weights_of(geoset), geoset.child("Tangents")
    blends = _weighted_blends(skin, count) if skin else _group_blends(geoset, count)
    bones, blend_bones = np.unique(blends.ids, return_inverse=True)
    uv_sets: list[Entity | None] = [*Mesh(geoset).uv_sets[:MOST_UV_SETS]] or [None]
    return parts.Mesh(
        positions=packed_floats(vertices),
        normals=packed_floats(_normals(geoset, vertices, triangles)),
        tangents=packed_floats(_per_vertex(tangents, count, 4)) if tangents and tangents.row_count else b"",
        uv_sets=tuple([packed_floats(_per_vertex(uvs, count, 2)) for uvs in uv_sets]),
        triangles=packed_indices(triangles),
        bones=tuple(map(whole, bones.tolist())),
        vertex_blends=packed_indices(blends.of_vertices),
        blend_starts=packed_indices(np.append(0, blends.sizes.cumsum())),
        blend_bones=packed_indices(blend_bones),
        blend_weights=packed_floats(blends.weights),
    )


def vertex_count(part: parts.Mesh) -> int:
    return len(unpacked_indices(part.vertex_blends))


def bones_of(part: parts.Mesh, vertex: int) -> set[int]:
    """The ids of the nodes that move a vertex."""
    blend = int(unpacked_indices(part.vertex_blends)[vertex])
    start, end = unpacked_indices(part.blend_starts)[blend : blend + 2]
    return {part.bones[bone] for bone in unpacked_indices(part.blend_bones)[start:end]}


def moved_by(part: parts.Mesh, id_: int) -> Indices:
    """The vertices that one of its bones moves."""
    entries = np.flatnonzero(unpacked_indices(part.blend_bones) == part.bones.index(id_))
    blends = unpacked_indices(part.blend_starts).searchsorted(entries, "right") - 1
    return np.flatnonzero(np.isin(unpacked_indices(part.vertex_blends), blends))
