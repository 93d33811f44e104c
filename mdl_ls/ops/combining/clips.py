"""What one track plays in one interval, as keys for another place on the timeline."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np
from msgspec import Struct

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.keys import spelled
from mdl_ls.edits.rows import delete_rows
from mdl_ls.model import Entity, Model
from mdl_ls.model.memo import remembered
from mdl_ls.model.posing.playback import Moments, lap_times, sample
from mdl_ls.model.tables import Floats, Keys, Table, key_table, spelling
from mdl_ls.model.views.curves import control_points, slopes
from mdl_ls.model.views.timeline import Interval
from mdl_ls.model.views.track import CURVED, Track
from mdl_ls.schema import TRACK, Field
from mdl_ls.schema.types import COLOR, QUATERNION
from mdl_ls.syntax import Span, tokenize
from mdl_ls.syntax.tokens import WHITESPACE

FRAME = 33
"""How many milliseconds lie between the keys that stand in for a curve."""
_MOST_FRAMES = 2048
_MOST_LAPS = 64
_PIECES = 12
_MOST_HALVINGS = 8
_STRAIGHT = np.cos(np.radians(0.25) / 2)
"""The product of two quaternions that are a quarter of a degree apart."""
_CONTROL_POINTS = np.array([[6, 0, 0, 0], [-5, 18, -9, 2], [2, -9, 18, -5], [0, 0, 0, 6]]) / 6
"""Those of a Bezier curve, from its values at four even steps."""
_IN_TIME = bytes(byte for byte in range(256) if byte not in b":,/" + WHITESPACE)


Played = Callable[[Floats], Floats]
"""A row of values for each time."""


class Key(Struct, gc=False):
    time: int
    text: bytes
    """All that follows the time, with any comment."""


def shifted(keys: Iterable[Key], by: int) -> list[Key]:
    return [Key(key.time + by, key.text) for key in keys]


def rows_text(keys: Iterable[Key]) -> bytes:
    return b"".join([b"%d%b\n" % (key.time, key.text) for key in keys])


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
    """For a part. The keys are not laid out, since all of it will be when it goes into its host."""
    if not track.rows:
        yield from add_keys(model, track, keys)
        return
    at = track.segment.offset_of(track.rows[0])
    yield splice.rewrite(model, Span(track.segment, at, at), b"\n" + rows_text(keys)[:-1])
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
        arriving, leaving = control_points(values, arriving, leaving)
    return _written(field, interpolation, Keys(times, values, arriving, leaving))


def _traced(field: Field, interpolation: str | None, first: int, last: int, played: Played) -> list[Key]:
    """Keys for a piece of the way between two others. A piece of a curve is a curve too, unless it turns."""
    times = np.unique([float(first), last])
    if interpolation in CURVED and field.type is QUATERNION:
        times = _bends(first, last, played)
    elif interpolation in CURVED and first < last:
        start, leaving, arriving, end = _CONTROL_POINTS @ played(np.linspace(first, last, 4))
        if interpolation == "Hermite":
            leaving, arriving = (leaving - start) * 3, (end - arriving) * 3
        tangents = np.array([leaving, arriving])
        return _written(field, interpolation, Keys(times, np.array([start, end]), tangents, tangents))
    return straight_keys(field, interpolation, times, played(times))


def _bends(first: int, last: int, played: Played) -> Floats:
    """Times between which a rotation runs all but straight."""
    times = np.unique(np.linspace(first, last, 5).round())
    for _ in range(_MOST_HALVINGS):
        middles = (times[:-1] + times[1:]) / 2
        turns = played(np.concatenate([times, middles]))
        before, after, wanted = turns[: len(middles)], turns[1 : len(times)], turns[len(times) :]
        halfway = before + np.copysign(1, (before * after).sum(axis=1, keepdims=True)) * after
        is_bent = np.abs((halfway * wanted).sum(axis=1)) < _STRAIGHT * np.linalg.norm(halfway, axis=1)
        if not is_bent.any():
            break
        times = np.union1d(times, middles[is_bent].round())
    return times


def _frames(first: int, last: int) -> Floats:
    return np.unique(np.linspace(first, last, min((last - first) // FRAME + 2, _MOST_FRAMES)).round())


def _with_comments(key: Key, old_text: bytes) -> Key:
    if b"/" not in old_text:
        return key
    comments = [token.text for token in tokenize(old_text) if token.kind == "comment"]
    return Key(key.time, b"%b %b" % (key.text, b" ".join(comments)))


@remembered
def _in_order(track: Entity) -> tuple[list[float], list[int]]:
    """The times of its keys, and the row of each."""
    times = key_table.times_of([track])
    rows = times.argsort(kind="stable")
    rows = rows[np.isfinite(times[rows])]
    return times[rows].tolist(), rows.tolist()


class Clip:
    """Its times, and those of the keys that it gives, count from the start of the interval."""

    def __init__(self, track: Entity, interval: Interval) -> None:
        self.track, (self.start, self.end) = track, interval
        self.length = self.end - self.start
        self.interpolation = Track(track).interpolation
        self.steps = self.interpolation in (None, "DontInterp")
        times, rows = _in_order(track)
        own = slice(bisect_left(times, self.start), bisect_right(times, self.end))
        self._times, self._rows = [int(time) - self.start for time in times[own]], rows[own]
        if track.kind is TRACK and len(set(self._times)) < len(self._times):
            self._times, self._rows = map(list, zip(*sorted(self._parted(), key=itemgetter(0)), strict=True))

    def _parted(self) -> Iterator[tuple[int, int]]:
        """Players differ on two values at one time. The one that is run up to goes to the moment before."""
        values, taken = Table(self.track).keys.values, set(self._times)
        for time, group in groupby(zip(self._times, self._rows, strict=True), itemgetter(0)):
            rows, before = [row for _, row in group], time - 1 if time else self.length
            if (values[rows] != values[rows[0]]).any():
                if not (self.steps or Track(self.track).each_key_acts or before in taken):
                    yield before, rows[0]
                rows = rows[-1:]
            yield from ((time, row) for row in rows)

    def __bool__(self) -> bool:
        return bool(self._rows)

    @cached_property
    def keys(self) -> list[Key]:
        """Spelled as they are."""
        texts = Table(self.track).row_texts(self._rows)
        return list(map(Key, self._times, [text.lstrip().lstrip(_IN_TIME) for text in texts]))

    @property
    def _numbers(self) -> Keys:
        return Keys(*(part[self._rows] for part in Table(self.track).keys))._replace(
            times=np.array(self._times, np.float64)
        )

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
        if self.track.field.type is QUATERNION and self.interpolation in CURVED:  # Tangents have any length.
            values = values / np.linalg.norm(values, axis=1, keepdims=True).clip(min=1e-30)
        if self.track.field.type is COLOR or self.track.field.name in ("Alpha", "Visibility"):
            keyed = self._numbers.values  # A curve may overshoot what a key is allowed to hold.
            return values.clip(keyed.min(initial=0), keyed.max(initial=1))
        return values

    @property
    def _has_wrapping_way(self) -> bool:
        """Whether it moves on the way from its last key round to its first."""
        if self.steps or len(self._rows) < 2 or Track(self.track).each_key_acts:
            return False
        first, last = Table(self.track).keys.values[[self._rows[0], self._rows[-1]]]
        return bool((first != last).any())

    def _opened(self, keys: list[Key], length: int, played: Played, interpolation: str | None) -> list[Key]:
        """Players differ on what happens before the first key, so where that matters it is written out."""
        if keys and keys[0].time and self._has_wrapping_way:
            return self._filled(keys, length, played, interpolation)
        return keys

    def _filled(self, keys: list[Key], length: int, played: Played, interpolation: str | None) -> list[Key]:
        """With keys from the start, and up to the end."""
        field, first, last = self.track.field, keys[0].time, keys[-1].time
        # A curve's own keys keep their tangents, so the new ones take over a millisecond from them.
        until, since = (first - 1, last + 1) if interpolation in CURVED else (0, length)
        opening = _traced(field, interpolation, 0, until, played) if first else []
        closing = _traced(field, interpolation, since, length, played) if last < length and not self.steps else []
        return opening + keys + closing

    def stretched(self, length: int, shares_time: bool = False) -> list[Key]:
        """Played once in that time. Where that is shared, a key at each end keeps the other sequence's keys out."""

        def played(times: Floats) -> Floats:
            return self.values_at(times * self.length / max(length, 1))

        if not shares_time or Track(self.track).each_key_acts:
            return self._opened(self._scaled(length), length, played, self.interpolation)
        if self.is_still:
            ends = np.unique([0.0, length])
            return straight_keys(self.track.field, self.interpolation, ends, played(ends))
        return self._filled(self._scaled(length), length, played, self.interpolation)

    def _scaled(self, length: int) -> list[Key]:
        """Of keys that come to meet, the last stays."""
        if length == self.length:
            return self.keys
        keys = [Key(round(key.time * length / max(self.length, 1)), key.text) for key in self.keys]
        return keys if length > self.length else list({key.time: key for key in keys}.values())

    def backwards(self) -> list[Key]:
        if Track(self.track).each_key_acts:
            return [Key(self.length - key.time, key.text) for key in reversed(self.keys)]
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
        keys = [Key(self.length - key.time, key.text) for key in reversed(keys)]
        return self._opened(keys, self.length, lambda times: self.values_at(self.length - times), self.interpolation)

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
        lap = max(self.length, -(-length // _MOST_LAPS))

        def played(times: Floats) -> Floats:
            return self.values_at(lap_times(lap, times) * self.length / lap)

        keys = self._laps(lap, length)
        if Track(self.track).each_key_acts:
            return keys
        if not keys:
            return _traced(self.track.field, self.interpolation, 0, length, played)
        return self._filled(keys, length, played, self.interpolation)

    def _laps(self, lap: int, length: int) -> list[Key]:
        one = joining = self._scaled(lap)
        if one[0].time == 0 and one[-1].time == lap:  # Two keys cannot share the moment at which two laps meet.
            *joining, last = one
            if not self.steps and last.text != one[0].text and joining[-1].time < lap - 1:
                joining.append(Key(lap - 1, last.text))
        starts = range(0, max(length, 1), lap)
        keys = [key for start in starts[:-1] for key in shifted(joining, start)] + shifted(one, starts[-1])
        return [key for key in keys if key.time <= length]

    def straightened(self) -> list[Key]:
        """Keys that can be cut anywhere without bending what is left."""
        if self.interpolation not in CURVED or self.is_still:
            return self.keys
        ends = np.union1d(self._times, [0.0, self.length])
        times = np.unique(np.linspace(ends[:-1], ends[1:], _PIECES + 1).round())
        return straight_keys(self.track.field, self.interpolation, times, self.values_at(times))

    def fits(self, interpolation: str | None) -> bool:
        """Whether keys with that interpolation can play it exactly."""
        return self.steps or self.is_still or interpolation in (*CURVED, self.interpolation)

    def restated(self, interpolation: str | None) -> list[Key]:
        """For a track with any interpolation."""
        field, curves = self.track.field, {self.interpolation, interpolation} == set(CURVED)
        if not self or interpolation == self.interpolation or (curves and field.type is QUATERNION):
            return self.stretched(self.length)
        if curves:
            times, values, arriving, leaving = self._numbers
            if interpolation == "Bezier":
                arriving, leaving = control_points(values, arriving, leaving)
            else:
                arriving, leaving = slopes(values, arriving, leaving)
            keys = _written(field, interpolation, Keys(times, values, arriving, leaving))
            return self._opened(keys, self.length, self.values_at, interpolation)
        times = np.union1d(self._times, [0.0, self.length])
        if self.is_still:
            times = times[:1]
        elif self.steps:
            times = np.union1d(times, [time - 1 for time in self._times if time])
        elif not self.fits(interpolation):
            times = np.union1d(times, _frames(0, self.length))
        return straight_keys(field, interpolation, times, self.values_at(times))
