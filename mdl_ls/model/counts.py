"""What the numbers in a block's heading should be."""

from typing import NamedTuple

from mdl_ls.model.entities import Entity
from mdl_ls.model.spaces import entries
from mdl_ls.model.tables import decoding
from mdl_ls.schema import TRACK, Form
from mdl_ls.schema.geometry import (
    BIND_MATRICES,
    BIND_POSE,
    FACES,
    GROUPS,
    NORMALS,
    PIVOT_POINTS,
    SKIN_WEIGHTS,
    TANGENTS,
    TVERTICES,
    VERTICES,
)
from mdl_ls.schema.nodes import EVENT_TRACK, SHAPE_POINTS
from mdl_ls.syntax import Statement

_ROW_NOUNS = {
    TRACK: "key",
    EVENT_TRACK: "time",
    VERTICES: "vertex",
    SKIN_WEIGHTS: "vertex",
    NORMALS: "normal",
    TVERTICES: "UV",
    TANGENTS: "tangent",
    PIVOT_POINTS: "pivot",
    SHAPE_POINTS: "point",
    BIND_MATRICES: "matrix",
}


class Count(NamedTuple):
    number: int
    noun: str


def matrix_lines(groups: Entity) -> list[Statement]:
    """The `Matrices` lines of a `Groups` block."""
    lines = [entry.statement("Matrices") if isinstance(entry, Entity) else entry for entry in entries(groups)]
    return [line for line in lines if line]


def true_counts(entity: Entity) -> tuple[Count, ...]:
    """What the block holds, in the order in which its heading counts it."""
    kind = entity.kind
    if entity.field.form is not Form.BLOCK:
        return (Count(decoding.length(entity), _ROW_NOUNS.get(kind, "row")),)
    if kind is FACES:
        lists = sum([child.row_count for child in entity.children])
        return Count(lists, "index list"), Count(sum(map(decoding.number_count, entity.children)), "index")
    if kind is GROUPS:
        lines = matrix_lines(entity)
        return Count(len(lines), "matrix group"), Count(sum([len(line.args) for line in lines]), "bone id")
    if kind is BIND_POSE:
        matrices = entity.child("Matrices")
        return (Count(matrices.row_count if matrices else len(entity.all("Matrix")), "matrix"),)
    space = next((member.defines for member in kind.members if member.defines), None)
    return (Count(len(entries(entity)), space.value),) if space else ()
