"""Rounds one track's keys and drops those that interpolation replaces, within a limit on its value at any time."""

from typing import NamedTuple

import numpy as np

from mdl_ls.model import Entity
from mdl_ls.model.posing.playback import between
from mdl_ls.model.tables import Floats, Keys, Marks, Positions
from mdl_ls.model.views.track import Track
from mdl_ls.ops.shrinking.rounding import Distance, rounded
from mdl_ls.ops.shrinking.runs import Runs, stored_keys
from mdl_ls.schema.types import QUATERNION

_FOR_ROUNDING = 0.85
"""Of a key's limit. What rounding leaves is for doing without keys."""
_REFINEMENTS = (1, 0.5, 0.25, 0.1, 0)
_MOST_ROUNDS = 24
"""Each takes out up to every second key. A fixed number keeps the time linear."""
_WIDEST_TURN = 0.2
"""The least product of two quaternions that become neighbours. Near 0, players might go round the other way."""


class Fit(NamedTuple):
    keys: Keys
    gone: Marks
    errors: Floats
    """For each old key, the largest from there to the next."""

    @property
    def kept(self) -> Keys:
        return Keys(*(part[~self.gone] for part in self.keys))


def _parts(track: Entity) -> Floats:
    """Where to compare between two keys. Straight lines are farthest apart at an end, and arcs nearly so."""
    if Track(track).is_curved:
        return np.linspace(0, 1, 13)
    return np.linspace(0, 1, 3 if track.field.type is QUATERNION else 2)


class _Fitting:
    """A *leg* is the way from one old key to the next, or from a sequence's last key round to its first."""

    def __init__(self, track: Entity, runs: Runs, limits: Floats, distance: Distance) -> None:
        self.track, self.runs, self.limits, self.distance = track, runs, limits, distance
        self.old = stored_keys(track)
        times, leading = runs.times, np.flatnonzero(runs.leading())
        self.inner_legs = len(leading)
        self.before, self.after = np.append(leading, runs.last), np.append(leading + 1, runs.first)
        wraps = (runs.first < runs.last) & (times[runs.last] - times[runs.first] < runs.ends - runs.starts)
        self.parts = np.outer(np.append(np.ones(len(leading)), wraps), _parts(track))
        self.wanted = self._values(self.old, self.before, self.after, self.parts)

    def _values(self, keys: Keys, before: Positions, after: Positions, parts: Floats) -> Floats:
        return between(self.track, keys, before[:, None], after[:, None], parts[..., None])

    def rounded_keys(self, exact: Marks) -> tuple[Keys, Floats]:
        """With the error on each leg. A curve can swing wider than its keys, which are then rounded less."""
        is_curved, old = Track(self.track).is_curved, self.old
        share, too_far = np.where(exact, 0, _FOR_ROUNDING), np.ones(len(exact), np.bool_)
        for refinement in _REFINEMENTS:
            share[too_far] = np.minimum(share[too_far], _FOR_ROUNDING * refinement)
            values = rounded(old.values, self.limits * share, self.distance)
            tangents = [rounded(part, self.limits * share, self.distance) if is_curved else values for part in old[2:]]
            new = Keys(old.times, values, *tangents)
            errors = self.distance(self.wanted, self._values(new, self.before, self.after, self.parts)).max(axis=1)
            faulty = (errors > self.limits[self.before]) & (self.limits[self.before] > 0)
            if not faulty.any():
                break
            too_far[:] = False
            too_far[self.before[faulty]] = too_far[self.after[faulty]] = True
        return new, errors

    def thin_out(self, new: Keys, errors: Floats, free: Marks) -> Marks:
        """The free keys that can go. `errors` is brought up to date."""
        times, kept, untried = new.times, np.ones(len(free), np.bool_), free.copy()
        leg_of = np.zeros(len(free), np.intp)
        leg_of[self.before[: self.inner_legs]] = np.arange(self.inner_legs)
        for round_ in range(_MOST_ROUNDS):
            if not untried.any():
                break
            left = np.flatnonzero(kept)
            places = np.flatnonzero(untried[left])
            # Never two neighbours at once, since each is judged with the other in place.
            if not len(places := places[places % 2 == round_ % 2]):
                continue
            tried, first, last = left[places], left[places - 1], left[places + 1]
            counts = last - first
            cuts, owner = counts.cumsum() - counts, np.arange(len(tried)).repeat(counts)
            keys = first[owner] + np.arange(len(owner)) - cuts[owner]
            legs = leg_of[keys]
            at = times[keys, None] + self.parts[legs] * (times[keys + 1] - times[keys])[:, None]
            parts = (at - times[first[owner], None]) / (times[last] - times[first])[owner, None]
            found = self.distance(self.wanted[legs], self._values(new, first[owner], last[owner], parts)).max(axis=1)
            fits = np.maximum.reduceat(found, cuts) <= self.limits[tried]
            if self.track.field.type is QUATERNION:
                fits &= (new.values[first] * new.values[last]).sum(axis=1) > _WIDEST_TURN
            errors[legs[fits[owner]]] = found[fits[owner]]
            kept[tried[fits]] = untried[tried] = False
            neighbours = np.append(first[fits], last[fits])
            untried[neighbours] = free[neighbours]
        return ~kept


def _delicate(track: Entity, runs: Runs, limits: Floats) -> Marks:
    """The keys at which the smallest change could make a difference of kind."""
    marks, late = runs.crowded(), runs.times[runs.first] > runs.starts
    marks[runs.first[late]] = marks[runs.last[late]] = True  # Players differ on what happens before the first.
    if track.field.name == "Alpha":  # What has any opacity at all is drawn.
        faint = Track(track).keys.values[:, 0] <= limits
        marks |= faint | np.append(faint[1:], False) | np.append(False, faint[:-1])
    return marks


def fit(track: Entity, runs: Runs, limits: Floats, changeable: Marks, distance: Distance) -> Fit:
    """`limits` and `changeable` are by key, and the same throughout a run."""
    limits = np.where(changeable, limits, 0)
    fitting, delicate = _Fitting(track, runs, limits, distance), _delicate(track, runs, limits)
    new, errors = fitting.rounded_keys(delicate)
    gone = fitting.thin_out(new, errors, runs.inner() & changeable & ~delicate & ~Track(track).commented)
    by_key = np.zeros(len(gone))
    np.maximum.at(by_key, fitting.before, errors)
    parts = [np.where(changeable[:, None], *pair) for pair in zip(new[1:], fitting.old[1:], strict=True)]
    return Fit(Keys(new.times, *parts), gone, by_key)
