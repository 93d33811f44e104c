"""Lists each geoset's vertices in the order that deflates best. The faces are drawn in the order they were."""

from collections.abc import Iterator

import numpy as np

from mdl_ls import progress
from mdl_ls.edits import Edit, rows, splice
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Floats, Indices, Positions, Table, as_indices, spelling
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.ops.shrinking.ledger import deflated_size
from mdl_ls.ops.shrinking.spare_geometry import first_equal, triangles_of
from mdl_ls.schema.geometry import GEOSET


def _orders(points: Floats) -> list[Positions]:
    """The present one first, so that it wins a tie."""
    x, y, z = points.T
    by_place = first_equal(spelling.as_stored(points)).argsort(kind="stable")
    # Most models are the same on both sides of the plane y = 0.
    return [np.arange(len(points)), by_place, np.lexsort((y, np.abs(y), x, z)), np.lexsort((z, y, x))]


def _values(table: Table) -> Floats | Indices:
    return as_indices(table.values) if table.entity.field.type.integer else table.values


def _reordered(geoset: Entity) -> Iterator[Edit]:
    points, tables = Mesh(geoset).vertices, Mesh(geoset).filled_per_vertex
    triangles = triangles_of(geoset, len(points))
    if not any(map(len, triangles)):
        return
    if any(b"/" in splice.text_of(splice.whole_span(geoset, table.entity)) for table in tables):
        return
    lists = list(map(_values, tables))
    stored = [each.astype(np.uint8) if each.dtype.kind == "i" else each.astype(np.float32) for each in lists]
    if not all(np.isfinite(each).all() for each in stored):
        return

    def size(order: Positions) -> int:
        corners = order.argsort()[np.concatenate(triangles)].astype(np.uint16)
        return deflated_size(b"".join([*(each[order].tobytes() for each in stored), corners.tobytes()]))

    order = min(_orders(points), key=size)
    for table, values in zip(tables, lists, strict=True):
        yield from rows.write(table, values[order])
    for table, corners in zip(Mesh(geoset).faces, triangles, strict=True):
        yield from rows.write_numbers(table, np.arange(corners.size), order.argsort()[corners])


def reordered_vertices(model: Model) -> Iterator[Edit]:
    for geoset in progress.steps(model.blocks(GEOSET)):
        yield from _reordered(geoset)
