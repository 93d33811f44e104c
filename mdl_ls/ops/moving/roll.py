"""A camera holds Z upright, so once the model is tipped over it has to roll to show the same picture."""

import math
from collections.abc import Iterator

import numpy as np

from mdl_ls.edits import Edit, keys
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Floats, Table, spelling
from mdl_ls.model.views import timeline
from mdl_ls.model.views.schedule import within
from mdl_ls.model.views.track import Track
from mdl_ls.ops.moving.constants import Constants, is_constant
from mdl_ls.ops.moving.transform import Transform
from mdl_ls.schema.nodes import CAMERA

_UP = np.array([0.0, 0.0, 1.0])


def _position(block: Entity | None) -> Floats:
    return np.array((block and block.vector("Position")) or (0.0, 0.0, 0.0))


def _lost_roll(camera: Entity, transform: Transform) -> float:
    """Of a camera that has been moved: the angle about its line of sight from Z to where Z went."""
    sight, up = _position(camera.child("Target")) - _position(camera), transform.axes[:, 2]
    length = np.linalg.norm(sight)
    if not 0 < length < math.inf:
        return 0
    sight /= length
    sine, cosine = sight @ np.cross(_UP, up), up[2] - sight[2] * (sight @ up)
    return math.atan2(sine, cosine) if math.hypot(sine, cosine) > 1e-9 else 0


def rolled_cameras(model: Model, transform: Transform, constants: Constants) -> Iterator[Edit]:
    for camera in model.blocks(CAMERA):
        if not (angle := _lost_roll(camera, transform)):
            continue
        track = camera.child("Rotation")
        if track and track.row_count and not is_constant(model, track):
            yield from _rolled_keys(model, Track(track), angle)
        else:
            old = Table(track).value(0)[0] if track and track.row_count else 0
            roll = math.remainder(old + angle, math.tau) if math.isfinite(old) else old
            yield from constants.set(camera, "Rotation", np.array([0 if abs(roll) < 1e-6 else roll]))


def _rolled_keys(model: Model, track: Track, angle: float) -> Iterator[Edit]:
    indices = track.first_indices() + 1
    if track.interpolation == "Bezier":  # Its tangents are values, where those of `Hermite` are slopes.
        indices = np.setdiff1d(np.arange(track.number_count), track.first_indices())
    # An edit for each number, since new keys may go between them.
    rolls = track.take(indices) + angle
    for index, roll, text in zip(indices.tolist(), rolls.tolist(), spelling.texts_of(rolls), strict=True):
        if math.isfinite(roll):
            yield Edit(track.number_span(index), text)
    if track.clock is None:
        intervals = [each for each in model[timeline.intervals] if each and timeline.can_hold_keys(each)]
        keyless = [each[0] for each in intervals if not within(track.times, [each]).any()]
        if keyless:
            yield from keys.put_keys(model, track.entity, dict.fromkeys(keyless, spelling.texts_of([angle])[0]))
