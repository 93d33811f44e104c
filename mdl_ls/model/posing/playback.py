"""The value of a track at given times."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity
from mdl_ls.model.tables import Floats, Keys, Positions
from mdl_ls.model.views.track import Track
from mdl_ls.schema.types import QUATERNION


class Moments(NamedTuple):
    """Times, each with the interval that is playing. The three arrays broadcast together."""

    times: Floats
    starts: Floats
    ends: Floats

    @classmethod
    def within(cls, start: float, end: float, times: ArrayLike) -> "Moments":
        return cls(np.asarray(times, np.float64), np.array(float(start)), np.array(float(end)))


def _dot(first: Floats, second: Floats) -> Floats:
    product: Floats = np.einsum("...i,...i->...", first, second)[..., None]
    return product


def _slerp(first: Floats, second: Floats, part: Floats) -> Floats:
    cosine = _dot(first, second)
    # A tiny angle in place of 0 gives a straight blend, without dividing by 0.
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1.0)), 1e-6)
    the_short_way = np.where(cosine < 0, -1.0, 1.0)
    sine = np.sin(angle)
    blended: Floats = first * (np.sin((1 - part) * angle) / sine) + second * (
        np.sin(part * angle) * the_short_way / sine
    )
    return blended


def between(track: Entity, keys: Keys, before: Positions, after: Positions, part: Floats) -> Floats:
    """The value at a part of the way from one key to another. The keys need not be the track's own."""
    first, last, rest = keys.values.take(before, 0), keys.values.take(after, 0), 1 - part
    interpolation, turns = track.choice("interpolation"), track.field.type is QUATERNION
    if interpolation == "Linear":
        return _slerp(first, last, part) if turns else first * rest + last * part
    if interpolation not in ("Hermite", "Bezier"):
        return first
    leaving, arriving = keys.out_tangents.take(before, 0), keys.in_tangents.take(after, 0)
    if turns:
        return _slerp(_slerp(first, last, part), _slerp(leaving, arriving, part), 2 * part * rest)
    if interpolation == "Hermite":  # The same curve, by its control points.
        leaving, arriving = first + leaving / 3, last - arriving / 3
    return (first * rest + leaving * (3 * part)) * rest**2 + (arriving * (3 * rest) + last * part) * part**2


def neighbours(
    key_times: Floats, first: Positions, last: Positions, latest: Positions, moments: Moments
) -> tuple[Positions, Positions, Floats]:
    """The keys on each side of each moment, and how far it is between them.

    `first` and `last` are the keys at the ends of its interval, and `latest` is the last that is not after it.
    """
    times, starts, ends = moments
    early, late = latest < first, latest >= last
    wraps, length = early | late, ends - starts
    before = np.where(wraps, last, latest)
    after = np.minimum(np.where(wraps, first, latest + 1), len(key_times) - 1)
    time_before = key_times[before]
    since, gap = times - time_before + early * length, key_times[after] - time_before + wraps * length
    return before, after, np.minimum(np.maximum(np.where(before == after, 0, since / np.maximum(gap, 1)), 0), 1)


def sample(track: Entity, moments: Moments, keys: Keys | None = None) -> Floats:
    """One row for each moment. `keys` stand in for the track's own.

    Only the keys within its interval count, and without any the value under the track shows. From the last of them the
    value runs on, round the end of the interval, to the first.
    """
    keys, (times, starts, ends) = keys or Track(track).playable_keys, moments
    default = np.array(implied.numbers_under(track))
    if not len(keys.times):
        return np.broadcast_to(default, (*times.shape, len(default)))
    first, last = np.searchsorted(keys.times, starts), np.searchsorted(keys.times, ends, "right") - 1
    latest = np.searchsorted(keys.times, times, "right") - 1
    before, after, part = neighbours(keys.times, first, last, latest, moments)
    values = between(track, keys, before, after, part[..., None])
    return np.where((first <= last)[..., None], values, default)


def lap_times(durations: int | Positions, clock: Floats) -> Floats:
    """A full lap shows the last time rather than the first, or a key there would never be seen."""
    times: Floats = np.where(clock > 0, durations - -clock % np.maximum(durations, 1), 0)
    return times


def holds_constant(keys: Keys, duration: int) -> bool:
    """Whether keys on a global sequence are Blizzard's way to write a constant, which is the first one's value."""
    return bool(len(keys.times) and (duration <= 0 or keys.times[0] > duration))


def sample_global(track: Entity, duration: int, clock: Floats) -> Floats:
    """As `sample`, for a track on a global sequence that has been running for `clock` milliseconds."""
    keys = Track(track).playable_keys
    if holds_constant(keys, duration):
        constant: Floats = keys.values[0]
        return constant
    return sample(track, Moments.within(0, duration, lap_times(duration, clock)))
