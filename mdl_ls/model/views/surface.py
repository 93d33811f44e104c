"""Which way a geoset's triangles face, and which way its texture runs over them."""

import math
from collections.abc import Iterator

import numpy as np

from mdl_ls.model.entities import Entity
from mdl_ls.model.tables import Floats, Indices, Table, as_indices
from mdl_ls.model.views.mesh import Mesh


def _unit(vectors: Floats) -> Floats:
    """`nan` for one without a length."""
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return scaled


def _vectors_at(table: Table, rows: list[int]) -> list[float]:
    """One after the other. Those of a mesh's first triangle are mostly neighbours, and one look gets them all."""
    first, span = min(rows), max(rows) - min(rows) + 1
    if span > 2 * len(rows):
        return [number for row in rows for number in table.peek(3 * row, 3)]
    near = table.peek(3 * first, 3 * span)
    return [number for row in rows for number in near[3 * (row - first) : 3 * (row - first + 1)]]


class Surface:
    """Triangles, with a position and a normal at each corner."""

    def __init__(self, vertices: Table, normals: Table, faces: list[Table]) -> None:
        self.vertices, self.normals, self.faces = vertices, normals, faces

    @classmethod
    def of(cls, geoset: Entity) -> "Surface | None":
        """None where a list is missing, unreadable or does not line up, or a face is no triangle."""
        mesh, vertices, normals = Mesh(geoset), geoset.child("Vertices"), geoset.child("Normals")
        if not (vertices and normals and mesh.vertex_count == normals.row_count > 0 and not normals.damaged):
            return None
        faces = [table for table in mesh.faces if table.entity.rows]
        if any(t.entity.field.name != "Triangles" or t.entity.damaged or t.number_count % 3 for t in faces):
            return None
        return cls(Table(vertices), Table(normals), faces) if faces else None

    def triangles(self, table: Table) -> Indices:
        """An index that names no vertex is taken for the nearest that does."""
        return as_indices(table.flat).reshape(-1, 3).clip(0, self.vertices.length - 1)

    @np.errstate(all="ignore")
    def agreement(self, triangles: Indices) -> Floats:
        """For each, the cosine between its normals and its front, from which its corners run anticlockwise."""
        first, second, third = self.vertices.values[triangles.T]
        fronts, normals = np.cross(second - first, third - first), self.normals.values[triangles.T].sum(axis=0)
        cosines: Floats = (_unit(fronts) * _unit(normals)).sum(axis=1)
        return cosines

    def first_agreements(self, count: int) -> Iterator[float]:
        """As `agreement` for the first few triangles, without decoding any list."""
        table = self.faces[0]
        return (self._agreement_of(table.peek(at, 3)) for at in range(0, min(3 * count, table.number_count), 3))

    def _agreement_of(self, corners: list[float]) -> float:
        if not all(0 <= corner < self.vertices.length for corner in corners):
            return math.nan
        points = list(map(int, corners))
        x, y, z, ax, ay, az, bx, by, bz = _vectors_at(self.vertices, points)
        ax, ay, az, bx, by, bz = ax - x, ay - y, az - z, bx - x, by - y, bz - z
        front = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        x, y, z, ax, ay, az, bx, by, bz = _vectors_at(self.normals, points)
        x, y, z = x + ax + bx, y + ay + by, z + az + bz
        lengths = math.hypot(*front) * math.hypot(x, y, z)
        return (front[0] * x + front[1] * y + front[2] * z) / lengths if lengths else math.nan

    @np.errstate(all="ignore")
    def tangents(self, uvs: Floats) -> Floats:
        """For each vertex, the direction along the surface in which U grows, and then its handedness."""
        triangles = np.concatenate([self.triangles(table) for table in self.faces])
        points, places = self.vertices.values[triangles.T], uvs[triangles.T]
        (edge, other), steps = points[1:] - points[0], places[1:] - places[0]
        (du, dv), (other_du, other_dv) = steps.swapaxes(1, 2)[..., None]
        mirrored = np.sign(du * other_dv - other_du * dv)
        along_u, along_v = np.zeros((2, self.vertices.length, 3))
        np.add.at(along_u, triangles.T, np.nan_to_num(_unit((edge * other_dv - other * dv) * mirrored)))
        np.add.at(along_v, triangles.T, np.nan_to_num(_unit((other * du - edge * other_du) * mirrored)))
        normals = np.nan_to_num(_unit(self.normals.values))
        # Where the texture gives no direction, any along the surface will do.
        spare = np.eye(3)[np.abs(normals).argmin(axis=1)]
        wanted, other_way = (_unit(way - normals * (way * normals).sum(axis=1)[:, None]) for way in (along_u, spare))
        tangents = np.where(np.isfinite(wanted.sum(axis=1, keepdims=True)), wanted, other_way)
        # As in Blizzard's models, the third axis points up the texture, where V falls.
        handedness = np.where((np.cross(normals, tangents) * along_v).sum(axis=1) > 0, -1, 1)
        return np.column_stack([tangents, handedness])
