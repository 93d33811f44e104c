"""Removes a part of a model, such as a weapon: some nodes, and the vertices of any geoset that they move."""

from collections.abc import Iterator

import numpy as np

from mdl_ls import progress
from mdl_ls.edits import faces, rows, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.passes import in_passes
from mdl_ls.edits.rows import Marks
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import decoding
from mdl_ls.model.tables.decoding import as_indices
from mdl_ls.ops.delete import delete
from mdl_ls.ops.obstacles import bound_in, described, fault_in, group_bones, skin_of
from mdl_ls.schema import Form, Space, geometry


class _Cut:
    """What goes from one geoset: each vertex that the nodes move, however little, and each triangle that has one."""

    def __init__(self, geoset: Entity, ids: set[int]) -> None:
        skin, listed, block = skin_of(geoset), geoset.child("VertexGroup"), geoset.child("Faces")
        if skin is not None:
            self.vertices: Marks = (np.isin(skin[:, :4], list(ids)) & (skin[:, 4:] > 0)).sum(axis=1) > 0
        else:
            assert listed
            groups = [index for index, bones in enumerate(group_bones(geoset)) if not ids.isdisjoint(bones)]
            self.vertices = np.isin(decoding.flat(listed), groups)
        for table in _per_vertex(geoset):
            if decoding.length(table) != len(self.vertices):
                raise MdlError("its lists of vertices, normals, UVs and bindings differ in length")
        self.triangles: list[Marks] = []
        for table in faces.triangle_tables(block) if block and not self.vertices.all() else ():
            corners = as_indices(decoding.flat(table))
            if ((corners < 0) | (corners >= len(self.vertices))).any():
                raise MdlError("a triangle names a vertex that is not there")
            self.triangles.append(self.vertices[corners].reshape(-1, 3).sum(axis=1) > 0)
        self.takes_all = all(marks.all() for marks in self.triangles)


def _per_vertex(geoset: Entity) -> list[Entity]:
    return [table for table in geoset.children if table.field.form is Form.TABLE and table.rows]


def delete_geometry(model: Model, ids: set[int], with_nodes: bool) -> list[Edit]:
    """A geoset that is left without a triangle goes whole. `ids` must hold every descendant of its nodes."""
    if fault := fault_in(model, Space.NODE):
        raise MdlError(fault)
    cuts: dict[int, _Cut] = {}
    for index, geoset in enumerate(model.blocks(geometry.GEOSET)):
        try:
            if not ids.isdisjoint(bound_in.of(geoset)):
                cuts[index] = _Cut(geoset, ids)
        except MdlError as error:
            raise MdlError(f"{described(model, geoset)} cannot be cut: {error}") from None
    partial = [(index, cut) for index, cut in cuts.items() if not cut.takes_all]

    def cut_out(now: Model) -> Iterator[Edit]:
        for index, cut in progress.steps(partial):
            yield from _cut_out(now, now.blocks(geometry.GEOSET)[index], cut)

    def close_up(now: Model) -> Iterator[Edit]:
        for index, cut in progress.steps(partial):
            kept = np.flatnonzero(~cut.vertices).tolist()
            mapping = {old: new for new, old in enumerate(kept) if old != new}
            block = now.blocks(geometry.GEOSET)[index].child("Faces")
            yield from (edit for table in (block.children if block else ()) for edit in rows.renumbered(table, mapping))
        yield from delete(now, Space.GEOSET, {index for index, cut in cuts.items() if cut.takes_all})

    return in_passes(model, cut_out, close_up, *[lambda now: delete(now, Space.NODE, ids)] * with_nodes)


def _cut_out(model: Model, geoset: Entity, cut: _Cut) -> Iterator[Edit]:
    for table in _per_vertex(geoset):
        gone = cut.vertices
        if table.kind is geometry.SKIN_WEIGHTS:  # Where it has no braces, each of a vertex's eight numbers is a row.
            starts = [np.arange(part.start, part.stop, run.shape.numbers) for run, part in rows.chunks(table, True)]
            gone = gone[np.minimum(np.concatenate(starts) // 8, len(gone) - 1)]
        yield from rows.delete_rows(model, table, gone)
        yield from splice.set_counts(table, int((~cut.vertices).sum()))
    block = geoset.child("Faces")
    assert block
    yield from faces.delete_triangles(model, block, cut.triangles)
