"""Bounds of a geoset or the model that leave out much of the mesh. This goes by the rest pose, so it claims little."""

import math
from collections.abc import Iterator
from enum import IntEnum
from functools import partial
from operator import sub
from typing import NamedTuple

from mdl_ls.edits import Edit
from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.soundness import is_sound
from mdl_ls.model.tables.boxes import Box
from mdl_ls.model.views.extents import has_box, is_inside_out, rest_box, stored_box, union
from mdl_ls.model.views.hierarchy import children_of
from mdl_ls.model.views.skin import bindings
from mdl_ls.rules.engine.base import Fix, Report, Rule
from mdl_ls.rules.engine.registry import checks_model
from mdl_ls.rules.geometry.extents import COMPUTE_ALL, compute_extents, computing
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import MODEL
from mdl_ls.severity import Severity
from mdl_ls.wording import and_more

EXTENT_TOO_SMALL = Rule(
    "extent-too-small",
    Severity.INFO,
    """Vertices lie well outside the box of their geoset, of the model, or of a sequence.

    The game decides by its bounds whether a model is on screen, so this one may vanish while part of it is still in
    view. It happens when a mesh is scaled or moved and its extents are not. *Well outside* is by more than a quarter of
    the longest side of the mesh at rest. Blizzard's models store the box of the animated mesh, so one that bones move
    is reported only if it could not fit wherever they put it, and one that they scale is not reported. All such geosets
    share one finding.

    For a sequence this is a warning, since the model is played: something that shows in it reaches out of its box by
    more than the box's own size. The sequences share one finding, on the worst. In an editor it comes when typing
    rests.
    """,
)

_WELL_OUTSIDE = 0.25


class _Motion(IntEnum):
    NONE = 0
    MOVED = 1
    SCALED = 2


class _Mesh(NamedTuple):
    stored: Box | None
    box: Box | None
    bones: frozenset[int] | None
    """None where they are not listed."""


def _judged_extent(entity: Entity) -> Box | None:
    """None where another rule has something to say first."""
    extent = stored_box(entity) if has_box(entity) else None
    return None if extent is None or is_inside_out(extent) else extent


_model_extents = fact(MODEL)(_judged_extent)


@fact(GEOSET)
def _meshes(geoset: Entity) -> _Mesh:
    binding = bindings.of(geoset)
    bones = binding.listed if binding and "Groups" in geoset.items and not binding.skinned else None
    return _Mesh(_judged_extent(geoset), rest_box(geoset), bones)


@fact(*NODE_KINDS)
def _own_motions(node: Entity) -> _Motion:
    if "Scaling" in node.items:
        return _Motion.SCALED
    return _Motion.MOVED if "Translation" in node.items or "Rotation" in node.items else _Motion.NONE


@derived(spaces.node_ids, _own_motions, children_of)
def _motions(
    ids: tuple[int, ...], own: tuple[_Motion, ...], children: dict[int | None, list[int]]
) -> dict[int, _Motion]:
    """What each node or an ancestor does; those that keep still are left out."""
    motions: dict[int, _Motion] = {}
    for motion in (_Motion.SCALED, _Motion.MOVED):
        waiting = [id_ for id_, found in zip(ids, own, strict=True) if found is motion]
        for id_ in waiting:
            if id_ not in motions:
                motions[id_] = motion
                waiting += children.get(id_, ())
    return motions


def _longest_side(box: Box | None) -> float:
    if box is None:
        return 0
    low, high = box
    longest: float = max(map(sub, high, low))
    return longest


def _overhang(extent: Box | None, mesh: _Mesh, size: float, motions: dict[int, _Motion]) -> float:
    """How far the mesh reaches out of the extent, if that is far for a thing of this size."""
    if extent is None or mesh.box is None:
        return 0
    (low, high), (mesh_low, mesh_high) = extent, mesh.box
    distance: float = max(*map(sub, low, mesh_low), *map(sub, mesh_high, high))
    if not _WELL_OUTSIDE * size < distance < math.inf or not size:
        return 0
    own = motions.values() if mesh.bones is None else [motions.get(bone, _Motion.NONE) for bone in mesh.bones]
    motion = max(own, default=_Motion.NONE)
    could_fit = _longest_side(mesh.box) * (1 - _WELL_OUTSIDE) <= math.dist(*extent)
    return 0 if motion is _Motion.SCALED or (motion is _Motion.MOVED and could_fit) else distance


class _Overhangs(NamedTuple):
    model: float
    geosets: dict[int, float]


@derived(_model_extents, _meshes, _motions, is_sound)
def _overhangs(
    extents: tuple[Box | None, ...], meshes: tuple[_Mesh, ...], motions: dict[int, _Motion], sound: bool
) -> _Overhangs:
    if not sound:
        return _Overhangs(0, {})
    size = _longest_side(union(mesh.box for mesh in meshes))
    own = enumerate([_overhang(mesh.stored, mesh, _longest_side(mesh.box), motions) for mesh in meshes])
    return _Overhangs(
        max([_overhang(extent, mesh, size, motions) for extent in extents[:1] for mesh in meshes], default=0),
        {index: distance for index, distance in own if distance},
    )


def _compute(model: Model, indices: list[int]) -> list[Edit]:
    return compute_extents(model, {model.blocks(GEOSET)[index] for index in indices}.__contains__)


def _report(block: Entity, distance: float, ending: str, fix: Fix) -> Report:
    message = f"vertices lie up to {distance:,.{2 if distance < 10 else 0}f} units outside {ending}"
    return EXTENT_TOO_SMALL.at(block.name_span(block.items["MinimumExtent"]), message, fix, COMPUTE_ALL)


@checks_model(_overhangs).only_for(EXTENT_TOO_SMALL)
def small_extents(model: Model, overhangs: _Overhangs) -> Iterator[Report]:
    if overhangs.model:
        block = model.blocks(MODEL)[0]
        yield _report(block, overhangs.model, "the model's box", computing([block]))
    if indices := list(overhangs.geosets):
        ending = f"this geoset's box{and_more(len(indices) - 1, 'geoset')}"
        fix = Fix("Compute the extents that are too small", partial(_compute, indices=indices))
        yield _report(model.blocks(GEOSET)[indices[0]], overhangs.geosets[indices[0]], ending, fix)
