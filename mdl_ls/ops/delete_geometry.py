"""Removes a part of a model, such as a weapon: some nodes, and the vertices of any geoset that they move."""

from collections.abc import Iterator

import numpy as np

from mdl_ls import progress
from mdl_ls.edits import AnyEdit, faces, rows
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.passes import Passes, in_passes
from mdl_ls.edits.renumber import renumber_table
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.describe import described
from mdl_ls.model.tables import Marks, Table, as_indices
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import Skin, bound_in
from mdl_ls.ops.delete import delete
from mdl_ls.ops.obstacles import fault_in
from mdl_ls.schema import Space, geometry


class Cut:
    """What goes from one geoset: some vertices, and each triangle that has one of them."""

    def __init__(self, geoset: Entity, vertices: Marks) -> None:
        self.vertices = vertices
        if any(table.length != len(self.vertices) for table in Mesh(geoset).filled_per_vertex):
            raise MdlError("its lists of vertices, normals, UVs and bindings differ in length")
        self.triangles: list[Marks] = []
        block = geoset.child("Faces")
        tables = faces.triangle_tables(block) if block and not self.vertices.all() else []
        for table in tables:
            corners = as_indices(Table(table).flat)
            if ((corners < 0) | (corners >= len(self.vertices))).any():
                raise MdlError("a triangle names a vertex that is not there")
            self.triangles.append(self.vertices[corners].reshape(-1, 3).sum(axis=1) > 0)
        self.takes_all = all(marks.all() for marks in self.triangles)


def delete_geometry(model: Model, ids: set[int], with_nodes: bool) -> Passes:
    """Each vertex that the nodes move, however little. `ids` must hold every descendant of its nodes."""
    if fault := fault_in(model, Space.NODE):
        raise MdlError(fault)
    cuts = {
        index: planned_cut(model, geoset, Skin(geoset).moved_by(ids))
        for index, geoset in enumerate(model.blocks(geometry.GEOSET))
        if not ids.isdisjoint(bound_in.of(geoset))
    }
    if with_nodes:
        return in_passes(model, lambda now: cut_geosets(now, cuts), lambda now: delete(now, Space.NODE, ids))
    return cut_geosets(model, cuts)


def planned_cut(model: Model, geoset: Entity, gone: Marks) -> Cut:
    try:
        return Cut(geoset, gone)
    except MdlError as error:
        raise MdlError(f"{described(model, geoset)} cannot be cut: {error}") from None


def cut_geosets(model: Model, cuts: dict[int, Cut]) -> Passes:
    """A geoset that is left without a triangle goes whole."""
    partial = [(index, cut) for index, cut in cuts.items() if not cut.takes_all]

    def cut_out(now: Model) -> Iterator[Edit]:
        for index, cut in progress.steps(partial):
            yield from _cut_out(now, now.blocks(geometry.GEOSET)[index], cut)

    def close_up(now: Model) -> Iterator[AnyEdit]:
        for index, cut in progress.steps(partial):
            kept = np.flatnonzero(~cut.vertices).tolist()
            mapping = {old: new for new, old in enumerate(kept) if old != new}
            for table in Mesh(now.blocks(geometry.GEOSET)[index]).faces:
                yield from renumber_table(table, mapping)
        yield from delete(now, Space.GEOSET, {index for index, cut in cuts.items() if cut.takes_all})

    return in_passes(model, cut_out, close_up)


def _cut_out(model: Model, geoset: Entity, cut: Cut) -> Iterator[Edit]:
    for table in Mesh(geoset).filled_per_vertex:
        yield from rows.delete_rows(model, table, cut.vertices)
    block = geoset.child("Faces")
    assert block
    yield from faces.delete_triangles(model, block, cut.triangles)
