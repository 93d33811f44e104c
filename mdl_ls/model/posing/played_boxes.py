"""The boxes that a model really fills, found by playing every sequence."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from mdl_ls import progress
from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.model import Model
from mdl_ls.model.posing.emitter_reach import reach
from mdl_ls.model.posing.playback import Moments
from mdl_ls.model.posing.poses import Patch, extremes, patches
from mdl_ls.model.posing.skeleton import Driver, Skeleton
from mdl_ls.model.spaces import node_ids
from mdl_ls.model.tables import Floats, Positions, sorted_set
from mdl_ls.model.views import timeline
from mdl_ls.model.views.track import Track
from mdl_ls.schema.geometry import GEOSET

STEP = 33
MOST_STEPS = 4096
"""For one sequence. One that is longer, over two minutes, is played in longer steps."""
PAIRING_BUDGET = 40_000_000
"""How many vertex poses go into pairing each time of a sequence with the times of global sequences."""
FEWEST_PHASES = 12

_JOINT_COST = 40
"""Posing a node takes about as long as posing this many vertices."""
_JOINTS_AT_ONCE = 2**18
_FRAMES_AT_ONCE = 2**12
_BOTH = Driver.SEQUENCE | Driver.GLOBAL_SEQUENCE


class Boxes(NamedTuple):
    """Corners, by part and then by sequence. After the last sequence comes the rest pose.

    The parts are the geosets, and then the nodes if there is no vertex. A box around nothing is inside out.
    """

    low: Floats
    high: Floats


_Piece = tuple[int, Patch]
"""A patch, after the number of its part."""


def _skeleton(model: Model, pieces: Iterable[_Piece]) -> Skeleton:
    return Skeleton(model, [bone for _, patch in pieces for bone in patch.bones])


def _samples(start: int, end: int, keyed: Floats) -> Floats:
    if end < start:
        return np.array([float(start)])
    evenly = np.linspace(float(start), float(end), min(-((start - end) // STEP), MOST_STEPS) + 1)
    return sorted_set(np.append(evenly, keyed[np.searchsorted(keyed, start) : np.searchsorted(keyed, end, "right")]))


def key_times(skeleton: Skeleton) -> tuple[Floats, Floats, int]:
    """Those on the shared timeline, those on global sequences, and the longest duration among the latter."""
    shared, looping, longest = [np.empty(0)], [np.empty(0)], 0
    for joint in skeleton.joints.values():
        for track in joint.tracks.values():
            index = Track(track).clock
            (shared if index is None else looping).append(Track(track).playable_keys.times)
            longest = longest if index is None else max(longest, skeleton.durations[index])
    return sorted_set(np.concatenate(shared)), sorted_set(np.concatenate(looping)), longest


def frames(model: Model, keyed: Floats) -> tuple[Moments, Positions]:
    """The moments to play, as a column, and the sequence of each."""
    intervals = [interval or timeline.NO_INTERVAL for interval in (*model[timeline.intervals], None)]
    times = [_samples(start, end, keyed) for start, end in intervals]
    owners = np.repeat(np.arange(len(times)), list(map(len, times)))
    starts, ends = np.array(intervals, np.float64)[owners].T
    return Moments(np.concatenate(times)[:, None], starts[:, None], ends[:, None]), owners


def _play(
    boxes: Boxes, pieces: list[_Piece], skeleton: Skeleton, moments: Moments, clock: Floats, owners: Positions | None
) -> None:
    """Widens the boxes of the moments' sequences, or without `owners` those of all."""
    matrices = skeleton.matrices(moments, clock)
    found: dict[int, tuple[Floats, Floats]] = {}
    for part, patch in pieces:
        low, high = extremes(patch.transform(matrices), patch.points)
        lowest, highest = found.get(part, (low, high))
        found[part] = np.minimum(low, lowest), np.maximum(high, highest)
    for part, corners in found.items():
        for widen, box, corner in zip((np.minimum, np.maximum), boxes, corners, strict=True):
            if owners is None:
                widen(box[part], corner, out=box[part])
            else:
                widen.at(box[part], owners, corner)


def _batches(model: Model, boxes: Boxes, pieces: list[_Piece], driver: Driver) -> Iterator[Callable[[], None]]:
    """The work for the pieces that have this driver, in steps of bounded size."""
    skeleton = _skeleton(model, pieces)
    play = partial(_play, boxes, pieces, skeleton)
    shared, looping, longest = key_times(skeleton)
    phases = _samples(0, longest, looping)
    size = min(max(_JOINTS_AT_ONCE // (len(skeleton.joints) + 1), 1), _FRAMES_AT_ONCE)
    if Driver.SEQUENCE not in driver:
        still = Moments.within(*timeline.NO_INTERVAL, [[0]])
        yield from (partial(play, still, phases[None, at : at + size], None) for at in range(0, len(phases), size))
        return
    moments, owners = frames(model, shared)
    for at in range(0, len(owners), size):
        some = Moments(*(column[at : at + size] for column in moments))
        yield partial(play, some, some.times - some.starts, owners[at : at + size])
    if driver is _BOTH:  # A global sequence can be anywhere in its lap at any time of a sequence.
        cost = sum(len(patch.vertices) for _, patch in pieces) + _JOINT_COST * len(skeleton.joints)
        count = min(max(PAIRING_BUDGET // (cost * len(owners)), FEWEST_PHASES), len(phases), size)
        phases = phases[None, np.linspace(0, len(phases) - 1, count).round().astype(int)]
        for at in range(0, len(owners), step := size // count):
            yield partial(
                play, Moments(*(column[at : at + step] for column in moments)), phases, owners[at : at + step]
            )


def _finite(patch: Patch) -> Patch:
    kept = np.isfinite(patch.points).all(axis=0)
    return patch if kept.all() else Patch(patch.bones, patch.vertices[kept], patch.points[:, kept])


def _node_parts(model: Model) -> Iterator[tuple[Patch, tuple[float, float]]]:
    joints = Skeleton(model, model[node_ids]).joints
    for id_, joint in joints.items():
        corners, fall = reach(joint.node)
        yield Patch((id_,), np.arange(8), np.vstack([(corners + joint.pivot).T, np.ones(8)])), fall


def _pieces(model: Model, geosets: list[Entity]) -> tuple[list[_Piece], Floats]:
    """Also gives, for each part, the least and the most that its particles rise."""
    pieces = [(part, _finite(patch)) for part, geoset in enumerate(geosets) for patch in patches(geoset)]
    nodes = list(_node_parts(model)) if not pieces and geosets == model.blocks(GEOSET) else []
    pieces += [(part, patch) for part, (patch, _) in enumerate(nodes, len(geosets))]
    return pieces, np.array([(0.0, 0.0)] * len(geosets) + [fall for _, fall in nodes]).reshape(-1, 2)


def _empty_boxes(parts: int, sequences: int) -> Boxes:
    return Boxes(np.full((parts, sequences, 3), np.inf), np.full((parts, sequences, 3), -np.inf))


def _with_falls(boxes: Boxes, falls: Floats) -> Boxes:
    boxes.low[..., 2] += falls[:, :1]
    boxes.high[..., 2] += falls[:, 1:]
    return boxes


@remembered
@np.errstate(all="ignore")
def boxes_of(model: Model) -> Boxes:
    pieces, falls = _pieces(model, model.blocks(GEOSET))
    boxes = _empty_boxes(len(falls), len(model[timeline.intervals]) + 1)
    joints, driven = _skeleton(model, pieces).joints, dict[Driver, list[_Piece]]()
    for part, patch in pieces:
        driver = Driver.NOTHING
        for bone in patch.bones:
            driver |= joints[bone].driver if bone in joints else Driver.NOTHING
        driven.setdefault(driver, []).append((part, patch))
        # The rest pose counts even where a global sequence never lets it be seen.
        low, high = extremes(patch.transform({}), patch.points)
        np.minimum(boxes.low[part, -1:], low, out=boxes.low[part, -1:])
        np.maximum(boxes.high[part, -1:], high, out=boxes.high[part, -1:])
    for batch in progress.steps([b for driver, some in driven.items() for b in _batches(model, boxes, some, driver)]):
        batch()
    return _with_falls(boxes, falls)


@np.errstate(all="ignore")
def glimpsed_boxes(model: Model, geosets: list[Entity], sequences: list[int | None], steps: int) -> Boxes:
    """As `boxes_of`, from a few even steps of each of some sequences. None is the pose outside them all."""
    pieces, falls = _pieces(model, geosets)
    boxes, skeleton = _empty_boxes(len(falls), len(sequences)), _skeleton(model, pieces)
    intervals = [None if index is None else model[timeline.intervals][index] for index in sequences]
    owners = np.arange(len(sequences)).repeat(steps + 1)
    starts, ends = np.array([each or timeline.NO_INTERVAL for each in intervals], np.float64)[owners].T[..., None]
    elapsed = (ends - starts).clip(0) * np.tile(np.linspace(0, 1, steps + 1), len(sequences))[:, None]
    size = max(_JOINTS_AT_ONCE // (len(skeleton.joints) + 1), 1)
    for some in progress.steps([slice(at, at + size) for at in range(0, len(owners), size)]):
        moments = Moments(starts[some] + elapsed[some], starts[some], ends[some])
        _play(boxes, pieces, skeleton, moments, elapsed[some], owners[some])
    return _with_falls(boxes, falls)
