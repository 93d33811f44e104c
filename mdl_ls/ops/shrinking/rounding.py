"""Rounds numbers to powers of two, so that their low bytes are 0 and deflate well.

Whatever has been through here ends in four zero bits, however little it could be rounded. A second run knows it by
that and leaves it alone, so errors cannot pile up, and the file needs no mark that the game would have to overlook.
"""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from mdl_ls.model.tables import Floats, Marks, spelling

Distance = Callable[[Floats, Floats], Floats]
"""From old rows to new ones."""

_LOW_BITS = np.uint32(0xF)
_FOR_ROWS = range(1, -5, -1)
_FOR_NUMBERS = (0, 1, 2, 4)
"""The grids to try, as powers of two times the limit: for a whole row, and then for each of its numbers."""


def length(vectors: Floats) -> Floats:
    found: Floats = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return found


def straight(old: Floats, new: Floats) -> Floats:
    return length(new - old)


def in_any_part(old: Floats, new: Floats) -> Floats:
    distance: Floats = np.abs(new - old).max(axis=-1)
    return distance


def bearing(old: Floats, new: Floats) -> Floats:
    """The angle between two directions, or the relative change of length if that is more."""
    old_length, new_length = length(old), length(new)
    chord = straight(old / old_length[..., None], new / new_length[..., None])
    distance: Floats = np.maximum(2 * np.arcsin(chord / 2), np.abs(new_length / old_length - 1))
    return distance


def turn(old: Floats, new: Floats) -> Floats:
    """How far a point at distance 1 moves, at most, whether or not the player scales quaternions to length 1.

    Unscaled, a quaternion moves each point its length squared times as far as it should. To the first order, that adds
    a turn about its own axis, and a stretch across it.
    """
    old_length, new_length = length(old), length(new)
    unit = old / old_length[..., None]
    change = new / new_length[..., None] - unit
    angle, growth = 2 * length(change), (new_length / old_length) ** 2 - 1
    w, rest = unit[..., 3], 1 - unit[..., 3] ** 2
    turned = angle**2 - 8 * growth * w * change[..., 3] + 4 * (growth * w) ** 2 * rest
    unscaled = (np.sqrt(np.abs(turned)) + 2 * np.abs(growth) * rest) * old_length**2
    distance: Floats = np.nan_to_num(np.maximum(angle, unscaled), nan=np.inf)
    return distance


def is_rounded(rows: Floats) -> Marks:
    stored = spelling.as_stored(rows)
    return np.asarray(((stored.view(np.uint32) & _LOW_BITS == 0) | ~np.isfinite(stored)).all(axis=-1))


def barely_rounded(numbers: Floats) -> Floats:
    """By at most two millionths of their size."""
    bits = spelling.as_stored(numbers).view(np.uint32) & ~_LOW_BITS
    return np.where(np.isfinite(numbers), bits.view(np.float32), numbers)


def _on_grid(numbers: Floats, limits: Floats, coarser: int) -> Floats:
    step = np.exp2(np.floor(np.log2(limits)) + coarser)
    return barely_rounded(np.round(numbers / step) * step)


def rounded(rows: Floats, limit: ArrayLike, distance: Distance) -> Floats:
    """Each number on the coarsest grid that keeps its row within the limit. Equal rows with equal limits stay equal."""
    limits = np.broadcast_to(np.asarray(limit, np.float64), len(rows))
    result = barely_rounded(rows)
    chosen = np.flatnonzero((limits > 0) & np.isfinite(rows).all(axis=1))
    old, new, limits, waiting = rows[chosen], result[chosen], limits[chosen], np.arange(len(chosen))
    for coarser in _FOR_ROWS:
        tried = _on_grid(old[waiting], limits[waiting, None], coarser)
        fits = distance(old[waiting], tried) <= limits[waiting]
        new[waiting[fits]] = tried[fits]
        if not len(waiting := waiting[~fits]):
            break
    for coarser, column in product(_FOR_NUMBERS, reversed(range(rows.shape[1]))):
        tried = new.copy()
        tried[:, column] = _on_grid(old[:, column], limits, coarser)
        new = np.where((distance(old, tried) <= limits)[:, None], tried, new)
    result[chosen] = new
    return result
