"""Deletes the faces without area, the vertices that no face uses, and those that are the same as an earlier one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdl_ls import progress
from mdl_ls.edits import Edit, faces, rows, splice
from mdl_ls.edits.passes import Passes
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Indices, Marks, Positions, Table, as_indices, spelling
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.schema.geometry import GEOSET, SKIN_WEIGHTS, VERTEX_GROUP


class _Cut(NamedTuple):
    vertices: Marks
    triangles: list[Marks]
    """For each table of `Faces`, like `corners`."""
    corners: list[Indices]
    """Those of the triangles that stay, by the new numbers of the vertices."""


def first_equal(rows: NDArray[np.float32]) -> Positions:
    """For each row, the first that is the same."""
    packed = np.ascontiguousarray(rows + np.float32(0)).view(f"V{4 * rows.shape[1]}").ravel()
    _, firsts, kinds = np.unique(packed, return_index=True, return_inverse=True)
    found: Positions = firsts[kinds]
    return found


def _side_by_side(tables: list[Table], count: int) -> NDArray[np.float32]:
    return spelling.as_stored(np.column_stack([np.zeros(count), *(table.values for table in tables)]))


def triangles_of(geoset: Entity, count: int) -> list[Indices]:
    """Nothing for a geoset with a fault that makes it uncertain what is drawn."""
    block, tables = geoset.child("Faces"), Mesh(geoset).filled_per_vertex
    if not block or not count or any(table.number_count != count * table.width for table in tables):
        return []
    try:
        found = [as_indices(Table(table).flat).reshape(-1, 3) for table in faces.triangle_tables(block)]
    except MdlError:
        return []
    return [] if any(((corners < 0) | (corners >= count)).any() for corners in found) else found


def _without_area(geoset: Entity, triangles: list[Indices]) -> list[Marks]:
    """In every pose: corners that meet only at rest may be pulled apart by their bones."""
    points = spelling.as_stored(Mesh(geoset).vertices).astype(np.float64)
    bindings = [table for table in Mesh(geoset).filled_per_vertex if table.entity.kind in (SKIN_WEIGHTS, VERTEX_GROUP)]
    bound, found = first_equal(_side_by_side(bindings, len(points))), []
    for corners in triangles:
        sides = points[corners] - points[np.roll(corners, 1, axis=1)]
        rigid = bound[corners] == bound[np.roll(corners, 1, axis=1)]
        in_line = rigid.all(axis=1) & ~np.cross(sides[:, 0], sides[:, 1]).any(axis=1)
        found.append(in_line | (rigid & ~sides.any(axis=2)).any(axis=1))
    return found


def _cut(geoset: Entity) -> _Cut | None:
    count, block = len(Mesh(geoset).vertices), geoset.child("Faces")
    if not block or not (triangles := triangles_of(geoset, count)):
        return None
    flat = _without_area(geoset, triangles)
    if all(marks.all() for marks in flat):  # A geoset needs a face.
        return None
    # A comment may be about any of them, or hold the lengths of their lists.
    if b"/" in splice.text_of(block.span()):
        flat = [np.zeros_like(marks) for marks in flat]
    numbers = _side_by_side(Mesh(geoset).filled_per_vertex, count)
    original = first_equal(numbers)
    triangles = [original[corners[~marks]] for corners, marks in zip(triangles, flat, strict=True)]
    stays = np.asarray(~np.isfinite(numbers).all(axis=1))  # A `nan=` item counts them.
    for table in Mesh(geoset).filled_per_vertex:
        stays |= table.commented
    stays[np.concatenate(triangles)] = True
    if stays.all() and not any(marks.any() for marks in flat):
        return None
    new_number = stays.cumsum() - 1
    return _Cut(~stays, flat, [new_number[corners] for corners in triangles if len(corners)])


def _deletions(model: Model, cuts: dict[int, _Cut]) -> Iterator[Edit]:
    for index, cut in cuts.items():
        geoset = model.blocks(GEOSET)[index]
        for table in Mesh(geoset).filled_per_vertex:
            yield from rows.delete_rows(model, table, cut.vertices)
        if (block := geoset.child("Faces")) and any(marks.any() for marks in cut.triangles):
            yield from faces.delete_triangles(model, block, cut.triangles)


def _new_corners(model: Model, cuts: dict[int, _Cut]) -> Iterator[Edit]:
    for index, cut in cuts.items():
        tables = [table for table in Mesh(model.blocks(GEOSET)[index]).faces if table.number_count]
        for table, corners in zip(tables, cut.corners, strict=True):
            yield from rows.write_numbers(table, np.arange(corners.size), corners)


def drop_spare_geometry(passes: Passes) -> None:
    found = map(_cut, progress.steps(passes.model.blocks(GEOSET)))
    if cuts := {index: cut for index, cut in enumerate(found) if cut}:
        passes.add(_deletions(passes.model, cuts))
        passes.add(_new_corners(passes.model, cuts))
