"""How far what a sequence shows reaches out of a box. It looks at a few true poses, so it errs only by finding less."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mdl_ls import progress
from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.model import Model
from mdl_ls.model.posing.glimpses import MOMENTS, Glimpses
from mdl_ls.model.posing.opacity import Opacities
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.poses import Patch, extremes, patches
from mdl_ls.model.posing.skeleton import Skeleton
from mdl_ls.model.posing.tethers import stay_within
from mdl_ls.model.tables import Floats, Positions, as_indices
from mdl_ls.model.tables.boxes import Box
from mdl_ls.model.views.extents import rest_box
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import bindings
from mdl_ls.schema import NODE_KINDS
from mdl_ls.schema.geometry import GEOSET, GEOSET_ANIM
from mdl_ls.schema.materials import MATERIALS
from mdl_ls.schema.nodes import TRANSFORMS

_TRANSFORMS = frozenset(field.name for field in TRANSFORMS)
_FAINT = 0.1
"""An opacity under this counts as hidden."""
_TINY = 0.02
"""And so does a scale."""
_MOST_IN_A_CARD = 8
"""Triangles, in a glow or the backdrop of a portrait. Models made from Blizzard's leave those outside their boxes."""

_POSES_AT_ONCE = 2**15
_MOST_LOOKS = 512
"""For one geoset, so that vertices times sequences is bounded too."""
_FEWEST_POSES = 2**17
_BYTES_FOR_A_POSE = 16
"""Sequences times nodes can be the square of a file's size, so the work is held to that size."""


class Limits(NamedTuple):
    """Each has a row for each sequence that is asked about."""

    sequences: Positions
    low: Floats
    high: Floats
    slack: Floats
    """Reaching out by no more than this does not count."""

    def part(self, rows: Positions | slice) -> "Limits":
        return Limits(self.sequences[rows], self.low[rows], self.high[rows], self.slack[rows])


class _Bounds(NamedTuple):
    """A geoset's box at rest, once for each row of matrices that moves some of it."""

    geosets: list[int]
    starts: Positions
    """Where each geoset's boxes begin."""
    rows: Positions
    centres: Floats
    halves: Floats


def _bounds(bones: dict[int, frozenset[int]], boxes: Floats, glimpses: Glimpses) -> _Bounds:
    rows = [{glimpses.rows.get(id_, 0) for id_ in ids} or {0} for ids in bones.values()]
    counts = np.array(list(map(len, rows)))
    low, high = boxes.repeat(counts, axis=0).swapaxes(0, 1)
    flat = np.array([row for own in rows for row in own])
    return _Bounds(list(bones), counts.cumsum() - counts, flat, (low + high) / 2, (high - low) / 2)


def _beyond(low: Floats, high: Floats, limits: Limits) -> Floats:
    """The corners are by sequence, moment and axis."""
    out = np.maximum(limits.low[:, None] - low, high - limits.high[:, None])
    distances: Floats = np.maximum(np.maximum(out[..., 0], out[..., 1]), out[..., 2])
    return distances


def _at_most(bounds: _Bounds, matrices: Floats, limits: Limits) -> Floats:
    """By geoset, sequence and moment. A vertex lies between the places where each of its bones would put it."""
    own = matrices[bounds.rows]
    linear, shape = own[..., :3].reshape(len(own), -1, 3), own.shape[:-1]
    centres = (linear @ bounds.centres[..., None]).reshape(shape) + own[..., 3]
    halves = (np.abs(linear) @ bounds.halves[..., None]).reshape(shape)
    return np.fmax.reduceat(_beyond(centres - halves, centres + halves, limits), bounds.starts)


@remembered
def _drawn_patches(geoset: Entity) -> list[Patch]:
    """Without the vertices that no face uses."""
    mesh = Mesh(geoset)
    used, named = np.zeros(len(mesh.vertices), np.bool_), as_indices(np.concatenate([t.flat for t in mesh.faces]))
    used[named[(named >= 0) & (named < len(used))]] = True
    return patches(geoset, used)


def _exactly(geoset: Entity, matrices: Floats, glimpses: Glimpses) -> tuple[Floats, Floats]:
    """The corners around a geoset in each of some poses."""
    low, high = np.full((2, matrices.shape[1], 3), [[[np.inf]], [[-np.inf]]])
    for patch in progress.steps(_drawn_patches(geoset)):
        own = {bone: matrices[glimpses.rows.get(bone, 0)] for bone in patch.bones}
        transform = np.broadcast_to(patch.transform(own), (len(low), 3, len(patch.points)))
        shows = np.abs(transform.reshape(len(low), 3, -1, 4)[..., :3]).max(axis=(1, 2, 3)) >= _TINY
        if shows.any():
            least, most = extremes(transform[shows, None], patch.points)
            low[shows], high[shows] = np.fmin(low[shows], least), np.fmax(high[shows], most)
    return low, high


def _measure(
    model: Model, glimpses: Glimpses, bounds: _Bounds, moments: Moments, limits: Limits, looks: Counter[int]
) -> Floats:
    """`looks` counts the poses of each geoset that have been worked out vertex by vertex."""
    matrices, opacities = glimpses.matrices(moments), Opacities(model, moments)
    at_most, found = _at_most(bounds, matrices, limits), limits.slack.copy()
    if not (at_most > found[:, None]).any():
        return np.zeros_like(found)
    # The geosets that may reach furthest come first, so that most of the others need no look.
    for index in np.argsort(-np.fmax.reduce(at_most, axis=(1, 2))).tolist():
        suspect = at_most[index] > found[:, None]
        if not suspect.any():
            continue
        geoset = bounds.geosets[index]
        sequences, steps = np.nonzero(suspect & (opacities.of(geoset) >= _FAINT))
        likeliest = np.argsort(-at_most[index, sequences, steps])[: _MOST_LOOKS - looks[geoset]]
        sequences, steps = sequences[likeliest], steps[likeliest]
        looks[geoset] += len(likeliest)
        if len(sequences):
            low, high = _exactly(model.blocks(GEOSET)[geoset], matrices[:, sequences, steps], glimpses)
            distances = _beyond(low[:, None], high[:, None], limits.part(sequences))[:, 0]
            np.fmax.at(found, sequences, np.where(np.isfinite(distances), distances, 0))
    return np.where(found > limits.slack, found, 0)


def _bodies(model: Model) -> list[int]:
    """The geosets that count. Cards do only in a model that has nothing else."""
    triangles = {index: Mesh(geoset).index_count // 3 for index, geoset in enumerate(model.blocks(GEOSET))}
    solid = [index for index, count in triangles.items() if count > _MOST_IN_A_CARD]
    return solid or [index for index, count in triangles.items() if count]


def _is_still(model: Model) -> bool:
    return all(_TRANSFORMS.isdisjoint(node.items) for node in model.blocks(*NODE_KINDS))


def _room(limits: Limits) -> Box:
    """What lies within this is within all the limits."""
    slack = limits.slack[:, None]
    return tuple((limits.low - slack).max(axis=0).tolist()), tuple((limits.high + slack).min(axis=0).tolist())


@np.errstate(all="ignore")
def overhangs(model: Model, limits: Limits) -> Floats:
    """For each of the limits, the distance, or 0. The model must be sound."""
    found = np.zeros(len(limits.sequences))
    bones, boxes = {}, []
    for index in _bodies(model):
        if (binding := model[bindings][index]) and (box := rest_box(model.blocks(GEOSET)[index])):
            bones[index] = binding.used
            boxes.append(box)
    room, meshes = _room(limits), list(zip(bones.values(), boxes, strict=True))
    if not boxes or (_is_still(model) and stay_within(room, meshes, {})):
        return found
    skeleton = Skeleton(model, frozenset[int]().union(*bones.values()))
    if stay_within(room, meshes, skeleton.joints):
        return found
    glimpses = Glimpses(model, skeleton)
    bounds = _bounds(bones, np.array(boxes), glimpses)
    layers = sum([len(material.children) for block in model.blocks(MATERIALS) for material in block.children])
    cost = MOMENTS * max(len(glimpses.rows), len(bounds.rows), layers, len(model.blocks(GEOSET_ANIM)))
    count = min(max(_FEWEST_POSES, model.tree.size // _BYTES_FOR_A_POSE) // cost + 1, len(found))
    moments, step = glimpses.moments(limits.sequences), _POSES_AT_ONCE // cost + 1
    looks = Counter[int]()
    for at in progress.steps(range(0, count, step)):
        some = slice(at, at + step)
        found[some] = _measure(
            model, glimpses, bounds, Moments(*(part[some] for part in moments)), limits.part(some), looks
        )
    return found
