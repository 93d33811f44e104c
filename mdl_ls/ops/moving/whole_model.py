"""Applies a `Transform` to all of a model."""

from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.edits import AnyEdit, Edit, faces
from mdl_ls.edits.node_rows import complete_pivots
from mdl_ls.edits.passes import Passes
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.describe import described
from mdl_ls.model.soundness import require_sound
from mdl_ls.model.tables import Table
from mdl_ls.model.views.hierarchy import node_of
from mdl_ls.ops.moving.constants import Constants, without_idle_clock
from mdl_ls.ops.moving.helpers import with_helpers
from mdl_ls.ops.moving.numbers import moved_numbers
from mdl_ls.ops.moving.own_axes import distorted, plan_axes
from mdl_ls.ops.moving.roll import rolled_cameras
from mdl_ls.ops.moving.transform import Transform
from mdl_ls.schema import geometry
from mdl_ls.schema.nodes import CAMERA


class Moved(NamedTuple):
    passes: Passes
    added_nodes: int
    distorted: list[str]
    """The nodes that may not play as they did."""


def _turned_faces(model: Model) -> Iterator[Edit]:
    for block in model.entities.get(geometry.FACES, ()):
        for table in faces.triangle_tables(block):
            yield from faces.turn_round(Table(table))


def moved(model: Model, transform: Transform) -> Moved:
    """The `Num...` lines are left to the caller."""
    require_sound(model)
    if any(isinstance(item, Entity) for pose in model.blocks(geometry.BIND_POSE) for item in pose.all("Matrix")):
        raise MdlError("the `Matrix` blocks of this `BindPose` cannot be read; write them as rows of `Matrices`")
    passes = Passes(model)
    if any(transform.offset):
        passes.add(complete_pivots(model))
    model = passes.model
    plan, constants = plan_axes(model, transform), Constants(model)
    edits: list[AnyEdit] = [*moved_numbers(model, transform, plan.exceptions)]
    for id_, turn in plan.constants.items():
        edits += constants.set(node_of(model, id_), "Rotation", turn)
    if transform.handedness < 0:
        edits += _turned_faces(model)
    passes.add([*edits, *constants.new_clock()])
    deleted_any = constants.deleted_any
    if plan.above or plan.below or plan.needless:
        passes.add(with_helpers(passes.model, plan))
    if transform.axes[2, 2] != 1 and model.first(CAMERA):
        constants = Constants(passes.model)
        passes.add([*rolled_cameras(passes.model, transform, constants), *constants.new_clock()])
        deleted_any |= constants.deleted_any
    if deleted_any:
        passes.add(without_idle_clock(passes.model))
    return Moved(passes, len(plan.above) + len(plan.below), [described(model, node) for node in distorted(model, plan)])
