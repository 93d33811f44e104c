"""Keys that do not suit the sequences which play them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from mdl_ls.edits.keys import repeat_next_keys
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.tables import Floats, Marks, Positions, sorted_set
from mdl_ls.model.tables.key_table import KeyTable, TrackKeys
from mdl_ls.model.views.key_batch import KeyBatch
from mdl_ls.model.views.timing import Timing, level_keys, timing_of, unplayed_keys
from mdl_ls.model.views.track import Track
from mdl_ls.rules.animation.key_order import UNSEEN, deleting, time_of
from mdl_ls.rules.engine.base import DeadKeys, Fix, Mention, Related, Report, Rule
from mdl_ls.rules.engine.helpers import as_information
from mdl_ls.rules.engine.naming import own_name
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
    first and last values in the sequence are within 0.01 of each other, since nothing then moves. Where they are
    within 0.1, or the first key is at most 100 ms late, it is hard to see and only information. There is no fix
    where another sequence would play the new key too.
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
_SLIGHT = 0.1
_BRIEF = 100
"""Milliseconds: three frames at the rate at which models are usually animated."""


def report_unplayed(
    timing: Timing, unplayed: Marks, place: Callable[[TrackKeys], Span] = TrackKeys.span
) -> Iterator[Report]:
    table = timing.table
    for found in table.by_track(unplayed):
        track, count = found.track, len(found.keys)
        if track.row_count == 1:
            continue
        where = "in no sequence"
        if not timing.shared[found.first]:
            where = f"outside its global sequence, 0 to {timing.laps[table.track[found.first]]:.0f}"
        # An event without any time breaks the game.
        keeps_enough = track.kind is TRACK or count < track.row_count
        yield KEY_OUTSIDE_SEQUENCE.at(
            place(found),
            f"the key at {time_of(table, found.first)} is {where}{and_more(count - 1, 'key')}",
            deleting(f"Delete {counted(count, 'unplayed key')}", found) if keeps_enough else None,
            dead=DeadKeys(found, "that no sequence plays"),
        )


@checks_keys.only_for(KEY_OUTSIDE_SEQUENCE)
def outside(keys: KeyBatch) -> Iterator[Report]:
    timing = timing_of(keys)
    return report_unplayed(timing, unplayed_keys(timing), keys.place_dead)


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
    first, last = keys[cuts], keys[np.concatenate((cuts[1:], [len(keys)])) - 1]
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
    # A new key at a time that another sequence plays too would change that one.
    contested = shared & timing.schedule.are_contested(starts)
    for owner, own in faults.items():
        track, fault = table.tracks[owner], own[0]
        if Track(track).interpolation in (None, "DontInterp"):
            continue
        noun = "sequence" if shared[fault] else "global sequence"
        mention = Mention(Space.SEQUENCE, int(sequence[fault])) if shared[fault] else None
        openings = sorted(set(map(int, starts[own])))
        fix = Fix("Repeat the first key at the start", partial(repeat_next_keys, track=track, times=openings))
        yield MISSING_OPENING_KEY.at(
            table.span(int(first[fault])),
            f"for {own_name(track)}, {mention or 'the global sequence'} starts at {starts[fault]:.0f}, "
            f"but its first `{track.field.name}` key is at {time_of(table, first[fault])}"
            + and_more(len(own) - 1, noun),
            mention,
            Related("the sequence", partial(sequence_span, index=int(sequence[fault]))) if shared[fault] else None,
            fix if in_order[owner] and not contested[own].any() else None,
        )


def _late_starts_with_shared_keys(timing: Timing) -> Openings | None:
    """Where sequences touch or overlap, a key counts for each."""
    table, schedule = timing.table, timing.schedule
    count = len(schedule.starts)
    keyed = timing.tracks_keyed_in(schedule.covered)
    pairs = [tracks * count + index for index, tracks in zip(schedule.covered, keyed, strict=True)]
    if late := late_starts(timing):
        pairs.append(table.track[late.first] * count + late.sequence)
    if not pairs:
        return None
    owners, sequence = np.divmod(sorted_set(np.concatenate(pairs)), count)
    shared = timing.shared[table.starts[owners]]
    starts = np.where(shared, schedule.starts[sequence], 0)
    first, last = table.between(owners, starts, np.where(shared, schedule.ends[sequence], timing.laps[owners]))
    found = first < last
    found[found] = table.times[first[found]] != starts[found]
    return Openings(first[found], last[found], sequence[found], starts[found]) if found.any() else None


@checks_keys.only_for(MISSING_OPENING_KEY)
def late_openings(keys: KeyBatch) -> Iterator[Report]:
    table, timing = keys.table, timing_of(keys)
    if (late := _late_starts_with_shared_keys(timing)) is None:
        return
    first, last, owners = late.first, late.last, table.track[late.first]
    change = np.abs(table.values[:, first] - table.values[:, last]).max(axis=0)
    # A quaternion and its negative are the same turn.
    turns = np.array([track.field.type is QUATERNION for track in table.tracks])[owners]
    change[turns & (np.abs(table.values[:, first] + table.values[:, last]).max(axis=0) <= UNSEEN)] = 0
    faulty = change > UNSEEN
    plain = faulty & (change > _SLIGHT) & (table.times[first] - late.starts > _BRIEF)
    if not faulty.any():
        return
    in_plain_track = np.bincount(owners, plain)[owners] > 0
    yield from report_openings(timing, late, faulty & in_plain_track)
    yield from as_information(report_openings(timing, late, faulty & ~in_plain_track))


def report_alike(
    table: KeyTable,
    alike: Positions,
    is_spared: Callable[[Entity], bool],
    may_be_safe: bool,
    place: Callable[[TrackKeys], Span] = TrackKeys.span,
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
        exact = not inexact[table.track.item(found.first)]
        safe = exact and may_be_safe and not Track(track).keys_with_tangents
        yield REDUNDANT_KEY.at(
            place(found),
            f"this key has {'' if exact else 'all but '}the same value as its neighbours{and_more(count - 1, 'key')}",
            deleting(f"Delete {counted(count, 'redundant key')}", found, safe),
            dead=DeadKeys(found, "with the same value as the keys on both sides"),
        )


@checks_keys.only_for(REDUNDANT_KEY)
def redundant(keys: KeyBatch) -> Iterator[Report]:
    return report_alike(
        keys.table,
        level_keys(timing_of(keys), _SAME),
        lambda track: Track(track).each_key_acts,
        may_be_safe=True,
        place=keys.place_dead,
    )
