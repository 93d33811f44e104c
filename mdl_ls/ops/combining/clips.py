"""What one track plays in one interval, as keys for another place on the timeline."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.keys import spelled
from mdl_ls.edits.rows import delete_rows
from mdl_ls.model import Entity, Model
from mdl_ls.model.posing.playback import Moments, sample
from mdl_ls.model.tables import Floats, Keys, Table, spelling
from mdl_ls.model.views.timeline import Interval
from mdl_ls.model.views.track import CURVED, Track
from mdl_ls.schema import Field
from mdl_ls.schema.types import COLOR, QUATERNION
from mdl_ls.syntax import Span, tokenize

FRAME = 33
"""How many milliseconds lie between the keys that stand in for a curve."""
_MOST_FRAMES = 2048
_MOST_LAPS = 64
_PIECES = 12
_TIME = re.compile(rb"\s*+[^\s:,/]++")


class Key(NamedTuple):
    time: int
    text: bytes
    """All that follows the time, with any comment."""


def shifted(keys: Iterable[Key], by: int) -> list[Key]:
    return [Key(time + by, text) for time, text in keys]


def rows_text(keys: Iterable[Key]) -> bytes:
    return b"".join([b"%d%b\n" % key for key in keys])


def add_keys(model: Model, track: Entity, keys: list[Key]) -> Iterator[Edit]:
    """For a stretch of time in which the track has none."""
    if not keys:
        return
    later = np.flatnonzero(Table(track).times > keys[-1].time)
    if len(later):
        at = Table(track).slots()[later[0]].start
        yield splice.rewrite(model, Span(track.segment, at, at), splice.laid_out(model, track, rows_text(keys)))
    else:
        yield splice.append(model, track, rows_text(keys))
    yield from splice.set_counts(track, track.row_count + len(keys))


def replace_keys(model: Model, track: Entity, keys: list[Key]) -> Iterator[Edit]:
    if not track.rows:
        yield from add_keys(model, track, keys)
        return
    at = track.segment.offset_of(track.rows[0])
    yield splice.rewrite(model, Span(track.segment, at, at), splice.laid_out(model, track, rows_text(keys)))
    yield from delete_rows(model, Table(track), np.ones(Table(track).length, np.bool_), added=len(keys))


def _values(field: Field, values: Floats) -> list[bytes]:
    texts = spelling.texts_of(values.round().astype(np.int64) if field.type.integer else values)
    width = values.shape[1]
    return [spelled(field, texts[at : at + width]) for at in range(0, len(texts), width)]


def _written(field: Field, interpolation: str | None, keys: Keys) -> list[Key]:
    if interpolation in CURVED:
        parts = (_values(field, part) for part in (keys.values, keys.in_tangents, keys.out_tangents))
        texts = [b":%b,InTan %b,OutTan %b," % row for row in zip(*parts, strict=True)]
    else:
        texts = [b":%b," % value for value in _values(field, keys.values)]
    return list(map(Key, map(int, keys.times), texts))


def straight_keys(field: Field, interpolation: str | None, times: Floats, values: Floats) -> list[Key]:
    """With the tangents that make a curve run straight from each to the next."""
    arriving, leaving = np.diff(values, axis=0, prepend=values[:1]), np.diff(values, axis=0, append=values[-1:])
    if field.type is QUATERNION:
        arriving = leaving = values
    elif interpolation == "Bezier":
        arriving, leaving = values - arriving / 3, values + leaving / 3
    return _written(field, interpolation, Keys(times, values, arriving, leaving))


def _frames(first: int, last: int) -> Floats:
    return np.unique(np.linspace(first, last, min((last - first) // FRAME + 2, _MOST_FRAMES)).round())


def _with_comments(key: Key, old_text: bytes) -> Key:
    if b"/" not in old_text:
        return key
    comments = [token.text for token in tokenize(old_text) if token.kind == "comment"]
    return Key(key.time, b"%b %b" % (key.text, b" ".join(comments)))


class Clip:
    """Its times, and those of the keys that it gives, count from the start of the interval."""

    def __init__(self, track: Entity, interval: Interval) -> None:
        self.track, (self.start, self.end) = track, interval
        self.length = self.end - self.start
        self.interpolation = Track(track).interpolation
        self.steps = self.interpolation in (None, "DontInterp")
        times = Table(track).times
        rows = np.flatnonzero((self.start <= times) & (times <= self.end))
        self._rows = rows[np.argsort(times[rows], kind="stable")]
        self._times: Floats = times[self._rows] - self.start

    def __bool__(self) -> bool:
        return bool(len(self._rows))

    @cached_property
    def keys(self) -> list[Key]:
        """Spelled as they are."""
        texts = [_TIME.sub(b"", text, count=1) for text in Table(self.track).row_texts(self._rows.tolist())]
        return list(map(Key, map(int, self._times.tolist()), texts))

    @property
    def _numbers(self) -> Keys:
        return Keys(*(part[self._rows] for part in Table(self.track).keys))._replace(times=self._times)

    @cached_property
    def is_still(self) -> bool:
        """Whether its first key alone would play the same."""
        if len(self._rows) < 2 or Track(self.track).each_key_acts:
            return not Track(self.track).each_key_acts
        _, values, arriving, leaving = self._numbers
        level = 0 if self._has_slopes else values[0]
        return bool((values == values[0]).all() and (arriving == level).all() and (leaving == level).all())

    @property
    def ends_at_zero(self) -> bool:
        return not Table(self.track).keys.values[self._rows[-1]].any()

    @property
    def _has_slopes(self) -> bool:
        return self.interpolation == "Hermite" and self.track.field.type is not QUATERNION

    def values_at(self, times: Floats) -> Floats:
        values = sample(self.track, Moments.within(self.start, self.end, times + self.start))
        if self.track.field.type is COLOR or self.track.field.name in ("Alpha", "Visibility"):
            keyed = self._numbers.values  # A curve may overshoot what a key is allowed to hold.
            return values.clip(keyed.min(initial=0), keyed.max(initial=1))
        return values

    def stretched(self, length: int) -> list[Key]:
        """Played once in that time. It gets an opening key, since one that is a little late could now be very late."""
        if length == self.length or not self or self.is_still or self.steps or not self._times[0] or not length:
            return self._scaled(length)
        return self._lapping(length, length)

    def _scaled(self, length: int) -> list[Key]:
        """Of keys that come to meet, the last stays."""
        if length == self.length:
            return self.keys
        keys = [Key(round(time * length / max(self.length, 1)), text) for time, text in self.keys]
        return keys if length > self.length else list({key.time: key for key in keys}.values())

    def backwards(self) -> list[Key]:
        if Track(self.track).each_key_acts:
            return [Key(self.length - time, text) for time, text in reversed(self.keys)]
        if len(self.keys) < 2:
            return [Key(0, key.text) for key in self.keys]
        if self.steps:
            return self._steps_backwards()
        keys = self.keys
        if self.interpolation in CURVED:
            times, values, arriving, leaving = self._numbers
            sign = -1 if self._has_slopes else 1
            turned = _written(
                self.track.field, self.interpolation, Keys(times, values, leaving * sign, arriving * sign)
            )
            keys = [_with_comments(new, old.text) for new, old in zip(turned, keys, strict=True)]
        if keys[0].time == 0 and keys[-1].time < self.length:  # It ran on to its first key, and now opens from there.
            keys = [*keys, Key(self.length, keys[0].text)]
        elif keys[-1].time < self.length and self.interpolation == "Linear":  # A curve cannot be cut without bending.
            keys = [*keys, *self._filling(self.length, self.length, self.length)]
        return [Key(self.length - time, text) for time, text in reversed(keys)]

    def _steps_backwards(self) -> list[Key]:
        """A value now begins where it used to end, which is just before the next key."""
        keys = list({key.time: key for key in self.keys}.values())
        held = [keys[-1], *keys[:-1]]
        ended = [
            Key(self.length - key.time + 1, before.text) for before, key in zip(held, keys, strict=True) if key.time
        ]
        return [Key(0, keys[-1].text), *reversed(ended)]

    def looped(self, length: int) -> list[Key]:
        """At its own speed, over and over. It is slowed down only where that would take very many keys."""
        if not self or self.is_still or not self.length:
            return [Key(0, key.text) for key in self.keys[-1:]]
        return self._lapping(max(self.length, -(-length // _MOST_LAPS)), length)

    def _lapping(self, lap: int, length: int) -> list[Key]:
        keys = self._laps(lap, length)
        if Track(self.track).each_key_acts:
            return keys
        if not keys:
            return self._filling(0, length, lap)
        opening = self._filling(0, keys[0].time - 1, lap) if keys[0].time else []
        closing = self._filling(keys[-1].time + 1, length, lap) if keys[-1].time < length and not self.steps else []
        return opening + keys + closing

    def _laps(self, lap: int, length: int) -> list[Key]:
        one = joining = self._scaled(lap)
        if one[0].time == 0 and one[-1].time == lap:  # Two keys cannot share the moment at which two laps meet.
            *joining, last = one
            if not self.steps and last.text != one[0].text and joining[-1].time < lap - 1:
                joining.append(Key(lap - 1, last.text))
        starts = range(0, max(length, 1), lap)
        keys = [key for start in starts[:-1] for key in shifted(joining, start)] + shifted(one, starts[-1])
        return [key for key in keys if key.time <= length]

    def _filling(self, first: int, last: int, lap: int) -> list[Key]:
        """For the part of a lap between its keys and an end of the sequence."""
        if self.interpolation in CURVED:
            times = _frames(first, last)
        else:
            times = np.unique([0.0, last]) if first == 0 else np.array([float(last)])
        in_lap = np.where(times > 0, lap - -times % lap, 0)
        return straight_keys(self.track.field, self.interpolation, times, self.values_at(in_lap * self.length / lap))

    def straightened(self) -> list[Key]:
        """Keys that can be cut anywhere without bending what is left."""
        if self.interpolation not in CURVED or self.is_still:
            return self.keys
        ends = np.union1d(self._times, [0, self.length])
        times = np.unique(np.linspace(ends[:-1], ends[1:], _PIECES + 1).round())
        return straight_keys(self.track.field, self.interpolation, times, self.values_at(times))

    def fits(self, interpolation: str | None) -> bool:
        """Whether keys with that interpolation can play it exactly."""
        return self.steps or self.is_still or interpolation in (*CURVED, self.interpolation)

    def restated(self, interpolation: str | None) -> list[Key]:
        """For a track with another interpolation."""
        field, curves = self.track.field, {self.interpolation, interpolation} == set(CURVED)
        if not self or interpolation == self.interpolation or (curves and field.type is QUATERNION):
            return self.keys
        if curves:
            times, values, arriving, leaving = self._numbers
            if interpolation == "Bezier":
                arriving, leaving = values - arriving / 3, values + leaving / 3
            else:
                arriving, leaving = (values - arriving) * 3, (leaving - values) * 3
            return _written(field, interpolation, Keys(times, values, arriving, leaving))
        times = np.union1d(self._times, [0, self.length])
        if self.is_still:
            times = times[:1]
        elif self.steps:
            times = np.union1d(times, self._times[self._times > 0] - 1)
        elif not self.fits(interpolation):
            times = np.union1d(times, _frames(0, self.length))
        return straight_keys(field, interpolation, times, self.values_at(times))
