"""Keys that do not suit the sequences which play them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mdl_ls.edits.keys import repeat_next_keys
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import Floats, Marks, Positions
from mdl_ls.model.tables.key_table import KeyTable, run_starts
from mdl_ls.model.views import timeline
from mdl_ls.model.views.schedule import Schedule, schedule_of
from mdl_ls.model.views.track import Track
from mdl_ls.rules.animation.key_order import deleting, time_of
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule
from mdl_ls.rules.engine.keys import KeyBatch
from mdl_ls.rules.engine.registry import checks_keys
from mdl_ls.schema import TRACK, Space
from mdl_ls.schema.types import QUATERNION
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span
from mdl_ls.wording import and_more, counted

KEY_OUTSIDE_SEQUENCE = Rule(
    "key-outside-sequence",
    Severity.HINT,
    """A key lies in no sequence, or past the end of its global sequence.

    It never plays, and only adds to the size. After an `Interval` has been changed by hand, it means that keys were
    left behind. A key at time 0 and a track's only key are not reported: exporters write these on purpose.
    """,
    unnecessary=True,
)
MISSING_OPENING_KEY = Rule(
    "missing-opening-key",
    Severity.WARNING,
    """An interpolated track has keys in a sequence, but none at its start.

    Until the first key the game does not hold still. By the account of mdx-m3-viewer, which rates this as severe, it
    wraps round from the last key, so the part drifts or jerks as the sequence begins. This is not reported where the
    first and last values in the sequence are within 0.01 of each other, since nothing then moves.
    """,
)
REDUNDANT_KEY = Rule(
    "redundant-key",
    Severity.HINT,
    """A key has the same value as the keys before and after it in its sequence.

    It only adds to the size. Values within 0.001 count as the same, unless a run of them adds up to a slow movement, or
    tangents bend the curve between them. Deleting is safe where they are exactly equal and have no tangents.
    """,
    unnecessary=True,
)

_SAME = 0.001
_UNSEEN = 0.01


class Timing:
    """For each key of a table, the sequence or global sequence that plays it."""

    def __init__(
        self, table: KeyTable, usable: Marks, schedule: Schedule, durations: Sequence[float], judged: bool
    ) -> None:
        """`judged` says whether the sequences are sound enough to judge keys by. NaN is a duration that is not."""
        self.table, self.schedule = table, schedule
        clocks = [Track(track).clock for track in table.tracks]
        laps = [durations[n] if n is not None and 0 <= n < len(durations) else np.nan for n in clocks]
        self.laps: Floats = np.array(laps, np.float64)
        self.shared = table.of_tracks([clock is None for clock in clocks])
        self.sequence = schedule.sequence_at(table.times)
        self.usable = usable & self.shared if judged else np.zeros_like(usable)
        if not self.shared.all():
            lap = self.laps[table.track]
            self.usable |= usable & ~np.isnan(lap)
            in_lap = (table.times >= 0) & (table.times <= lap)
            self.sequence = np.where(self.shared, self.sequence, np.where(in_lap, 0, -1))
        self.played = self.usable & (self.sequence >= 0)

    def groups(self) -> tuple[Positions, Positions]:
        """The keys that play, in order of track and sequence, and where each such group starts among them."""
        keys = self.played.nonzero()[0]
        group = self.table.track[keys] * len(self.schedule.starts) + self.sequence[keys]
        if (group[1:] < group[:-1]).any():
            order = group.argsort(kind="stable")
            keys, group = keys[order], group[order]
        return keys, run_starts(group)


@remembered
def _timing(keys: KeyBatch) -> Timing:
    durations = [duration if duration > 0 else np.nan for duration in keys.durations]
    schedule = schedule_of(keys.intervals or ())
    return Timing(keys.table, keys.ordered, schedule, durations, timeline.are_sound(keys.intervals))


def report_unplayed(timing: Timing, unplayed: Marks) -> Iterator[Report]:
    table = timing.table
    for found in table.by_track(unplayed):
        track, count = found.track, len(found.keys)
        if track.row_count == 1:
            continue
        lap = timing.laps[table.track[found.first]]
        where = "in no sequence" if timing.shared[found.first] else f"outside its global sequence, 0 to {lap:.0f}"
        # An event without any time breaks the game.
        keeps_enough = track.kind is TRACK or count < track.row_count
        yield KEY_OUTSIDE_SEQUENCE.at(
            found.span(),
            f"the key at {time_of(table, found.first)} is {where}{and_more(count - 1, 'key')}",
            deleting(f"Delete {counted(count, 'unplayed key')}", found) if keeps_enough else None,
        )


@checks_keys
def outside(keys: KeyBatch) -> Iterator[Report]:
    table, timing = keys.table, _timing(keys)
    unplayed = timing.usable & ~timing.played & (table.times != 0)
    # Where all keys lie past the end of a global sequence, the first holds as a constant.
    unplayed[table.starts[table.times[table.starts] > timing.laps]] = False
    return report_unplayed(timing, unplayed)


def sequence_span(model: Model, index: int) -> Span | None:
    target = spaces.resolve(model, Space.SEQUENCE, index)
    return target.name_span() if target else None


class Openings(NamedTuple):
    """One item for each track and sequence in which the first key comes after the start."""

    first: Positions
    last: Positions
    sequence: Positions
    starts: Floats


def late_starts(timing: Timing) -> Openings | None:
    keys, cuts = timing.groups()
    if not len(keys):
        return None
    first, last = keys[cuts], keys[np.append(cuts[1:], len(keys)) - 1]
    sequence = timing.sequence[first]
    starts = np.where(timing.shared[first], timing.schedule.starts[sequence], 0)
    late = timing.table.times[first] != starts
    return Openings(first[late], last[late], sequence[late], starts[late]) if late.any() else None


def report_openings(timing: Timing, late: Openings, faulty: Marks) -> Iterator[Report]:
    table, first, sequence, starts = timing.table, late.first, late.sequence, late.starts
    owners, shared = table.track[first], timing.shared[first]
    faults: dict[int, list[int]] = {}
    for fault in faulty.nonzero()[0].tolist():
        faults.setdefault(int(owners[fault]), []).append(fault)
    in_order = ~table.any_in_track(table.gaps < 0)
    for owner, own in faults.items():
        track, fault = table.tracks[owner], own[0]
        if Track(track).interpolation in (None, "DontInterp"):
            continue
        noun = "sequence" if shared[fault] else "global sequence"
        openings = sorted(set(map(int, starts[own])))
        fix = Fix("Repeat the first key at the start", partial(repeat_next_keys, track=track, times=openings))
        yield MISSING_OPENING_KEY.at(
            table.span(int(first[fault])),
            f"the {noun} starts at {starts[fault]:.0f}, but its first `{track.field.name}` key is at "
            f"{time_of(table, first[fault])}{and_more(len(own) - 1, noun)}",
            Related("the sequence", partial(sequence_span, index=int(sequence[fault]))) if shared[fault] else None,
            fix if in_order[owner] else None,
        )


@checks_keys
def late_openings(keys: KeyBatch) -> Iterator[Report]:
    table, timing = keys.table, _timing(keys)
    if (late := late_starts(timing)) is None:
        return
    # Where sequences touch or overlap, a key counts for each.
    owners = table.track[late.first]
    ends = np.where(timing.shared[late.first], timing.schedule.ends[late.sequence], timing.laps[owners])
    first, last = table.between(owners, late.starts, ends)
    change = np.abs(table.values[:, first] - table.values[:, last]).max(axis=0)
    # A quaternion and its negative are the same turn.
    turns = np.array([track.field.type is QUATERNION for track in table.tracks])[owners]
    change[turns & (np.abs(table.values[:, first] + table.values[:, last]).max(axis=0) <= _UNSEEN)] = 0
    faulty = (change > _UNSEEN) & (table.times[first] != late.starts)
    yield from report_openings(timing, late._replace(first=first, last=last), faulty)


def _is_flat(table: KeyTable, keys: Positions) -> Marks:
    """Whether the tangents around each key leave the curve level."""
    slopes = [track.field.type is not QUATERNION and "Hermite" in track.items for track in table.tracks]
    level = np.where(np.array(slopes)[table.track[keys]] & table.has_tangents[keys], 0, table.values[:, keys])
    tangents = table.parts(keys - 1, 2), table.parts(keys, 1), table.parts(keys, 2), table.parts(keys + 1, 1)
    flat: Marks = np.abs(np.array(tangents) - level).max(axis=(0, 1)) < _SAME
    return flat


def _alike(timing: Timing) -> Positions:
    table = timing.table
    level = (table.steps < _SAME) & (table.gaps > 0) & (table.gaps < np.inf) & timing.played
    keys: Positions = (level[1:-1] & level[2:] & timing.played[:-2]).nonzero()[0] + 1
    if not len(keys):
        return keys
    # No sequence may begin or end between the neighbours.
    before, after = (timing.schedule.edges.searchsorted(table.times[keys + step], "right") for step in (-1, 1))
    together: Marks = (before == after) | ~timing.shared[keys]
    keys = keys[together]
    if table.has_tangents[keys].any():
        keys = keys[_is_flat(table, keys)]
    if not len(keys):
        return keys
    runs = run_starts(keys - np.arange(len(keys)))
    lengths = np.append(runs[1:], len(keys)) - runs
    drift = np.abs(table.values[:, keys + 1] - table.values[:, (keys[runs] - 1).repeat(lengths)]).max(axis=0)
    stays: Marks = (np.maximum.reduceat(drift, runs) < _SAME).repeat(lengths)
    stays |= (table.steps[keys] == 0) & (table.steps[keys + 1] == 0)
    return keys[stays]


def report_alike(
    table: KeyTable, alike: Positions, is_spared: Callable[[Entity], bool], may_be_safe: bool
) -> Iterator[Report]:
    if not len(alike):
        return
    marks, inexact = np.zeros(len(table.times), np.bool_), np.zeros(len(table.tracks), np.bool_)
    marks[alike] = True
    inexact[table.track[alike[(table.steps[alike] != 0) | (table.steps[alike + 1] != 0)]]] = True
    for found in table.by_track(marks):
        track, count = found.track, len(found.keys)
        if is_spared(track):
            continue
        exact = not inexact[table.track[found.first]]
        safe = exact and may_be_safe and not Track(track).keys_with_tangents
        yield REDUNDANT_KEY.at(
            found.span(),
            f"this key has {'' if exact else 'all but '}the same value as its neighbours{and_more(count - 1, 'key')}",
            deleting(f"Delete {counted(count, 'redundant key')}", found, safe),
        )


@checks_keys
def redundant(keys: KeyBatch) -> Iterator[Report]:
    return report_alike(keys.table, _alike(_timing(keys)), lambda track: Track(track).each_key_acts, may_be_safe=True)
