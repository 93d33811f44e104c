"""What the numbers in a block's heading should be."""

from typing import NamedTuple

from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.spaces import entries
from mdl_ls.model.tables import Table
from mdl_ls.schema import TRACK, Form
from mdl_ls.schema.geometry import (
    BIND_MATRICES,
    BIND_POSE,
    FACES,
    GROUPS,
    NORMALS,
    PIVOT_POINTS,
    PRIMITIVES,
    SKIN_WEIGHTS,
    TANGENTS,
    TVERTICES,
    VERTICES,
)
from mdl_ls.schema.nodes import EVENT_TRACK, SHAPE_POINTS
from mdl_ls.syntax import Header, Statement

Groups = tuple[tuple[int, ...], ...]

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


def group_lines(groups: Entity) -> list[Statement]:
    """The `Matrices` line of each matrix group. A `Group` without one still takes a number, and gives its heading."""
    return [
        entry.statement("Matrices") or entry.head if isinstance(entry, Entity) else entry for entry in entries(groups)
    ]


@remembered
def group_bones(groups: Entity) -> Groups:
    """The node ids in each matrix group of a `Groups` block."""
    return tuple([() if type(line) is Header else tuple(map(int, line.args)) for line in group_lines(groups)])


def true_counts(entity: Entity) -> tuple[Count, ...]:
    """What the block holds, in the order in which its heading counts it."""
    kind = entity.kind
    if entity.field.form is not Form.BLOCK:
        return (Count(entity.row_count if kind is PRIMITIVES else Table(entity).length, _ROW_NOUNS.get(kind, "row")),)
    if kind is FACES:
        lists = sum([child.row_count for child in entity.children])
        return Count(lists, "index list"), Count(sum([Table(child).number_count for child in entity.children]), "index")
    if kind is GROUPS:
        groups = group_bones(entity)
        return Count(len(groups), "matrix group"), Count(sum(map(len, groups)), "bone id")
    if kind is BIND_POSE:
        matrices = entity.child("Matrices")
        return (Count(matrices.row_count if matrices else len(entity.all("Matrix")), "matrix"),)
    space = kind.listed[0].defines if kind.listed else None
    return (Count(len(entries(entity)), space.value),) if space else ()
