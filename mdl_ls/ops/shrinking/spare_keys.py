"""Deletes the keys that never play, and those without which every sequence plays exactly the same."""

from collections.abc import Iterator

import numpy as np

from mdl_ls import progress
from mdl_ls.edits import Edit
from mdl_ls.edits.keys import delete_keys
from mdl_ls.model import Entity, Model, implied
from mdl_ls.model.tables import Floats, Keys, Marks
from mdl_ls.model.views.timing import Timing, level_keys, unplayed_keys
from mdl_ls.model.views.track import Track, only_steps
from mdl_ls.ops.shrinking.runs import Runs, curves, stored_keys, timings
from mdl_ls.schema.nodes import TRANSFORMS
from mdl_ls.schema.types import QUATERNION

_NO_DIFFERENCE = float(np.finfo(np.float32).smallest_subnormal)


def _without(model: Model, track: Entity, gone: Marks) -> list[Edit]:
    """Only a node's movement goes whole. For other tracks, players differ on what shows in their place."""
    if not gone.any():
        return []
    gone = gone & ~Track(track).commented
    if gone.all() and (track.field not in TRANSFORMS or Track(track).has_comments or _may_be_listed(track)):
        gone[0] = False
    return delete_keys(model, track, gone) if gone.any() else []


def _may_be_listed(track: Entity) -> bool:
    """In an `order=` item, or with a comment after its brace."""
    return bool(track.parent.notes)


def _beyond_an_open_lap(timing: Timing) -> Marks:
    """The first key past a global sequence that does not end on a key. The game is known to run towards it at times."""
    times, laps = timing.table.times, timing.laps[timing.table.track]
    return (times > laps) & (np.append(-np.inf, times[:-1]) < laps)


def without_unplayed(model: Model) -> Iterator[Edit]:
    for timing in progress.steps(timings(model)):
        # A key before a global sequence's start stops a later one from counting as its constant.
        decides = ~timing.shared & (timing.table.times < 0)
        for found in timing.table.by_track(unplayed_keys(timing) & ~_beyond_an_open_lap(timing) & ~decides):
            yield from _without(model, found.track, found.marks())


def _differs(first: Floats, second: Floats | list[float]) -> Marks:
    return np.asarray((first != second).any(axis=1))


def _on_a_line(keys: Keys) -> Marks:
    gaps, rises = np.diff(keys.times)[:, None], np.diff(keys.values, axis=0)
    marks = np.zeros(len(keys.times), np.bool_)
    marks[1:-1] = ~_differs(rises[:-1] * gaps[1:], rises[1:] * gaps[:-1])
    return marks


def _bent(track: Entity, keys: Keys) -> Marks:
    """The keys whose tangents make a curve move even between equal values."""
    has_slopes = Track(track).interpolation == "Hermite" and track.field.type is not QUATERNION
    level = np.zeros_like(keys.values) if has_slopes else keys.values
    return _differs(keys.in_tangents, level) | _differs(keys.out_tangents, level)


def _needless(model: Model, track: Entity) -> Marks:
    """Any of these can go, alone or with others."""
    view, keys, runs = Track(track), stored_keys(track), Runs.of(model, track)
    changes, played = np.append(True, _differs(keys.values[1:], keys.values[:-1])), runs.keys_of()
    opening = np.zeros_like(played)
    opening[runs.first] = True
    gone: Marks = ~changes & ~opening & played & (np.diff(keys.times, prepend=-np.inf) == 0) & (not view.is_curved)
    if view.interpolation == "Linear" and track.field.type is not QUATERNION and not only_steps(track.field):
        gone |= _on_a_line(keys) & runs.inner()
    if view.clock is not None and not played.all():  # The last key of the lap may lead to one beyond it.
        return gone
    if view.interpolation == "DontInterp":
        gone |= ~changes & ~opening & played & ~runs.crowded()
    moves = runs.any(changes, skip=1) | (runs.any(_bent(track, keys)) & (runs.first < runs.last))
    gone |= played & ~opening & ~runs.keys_of(moves)
    if track.field in TRANSFORMS:
        gone |= played & ~runs.keys_of(moves | runs.any(_differs(keys.values, implied.numbers_under(track))))
    return gone


def without_needless(model: Model) -> Iterator[Edit]:
    level: dict[Entity, Marks] = {}
    for timing in timings(model):
        marks = np.zeros_like(timing.played)
        marks[level_keys(timing, _NO_DIFFERENCE)] = True
        level |= {found.track: found.marks() for found in timing.table.by_track(marks)}
    for track in progress.steps(curves(model)):
        yield from _without(model, track, _needless(model, track) | level.get(track, False))
