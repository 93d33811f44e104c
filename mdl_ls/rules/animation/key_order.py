"""Keys whose times are at fault whatever the sequences are."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mdl_ls.edits.keys import delete_keys, sort_keys
from mdl_ls.model.tables import Marks
from mdl_ls.model.tables.key_table import KeyTable, TrackKeys
from mdl_ls.model.views.key_batch import KeyBatch
from mdl_ls.model.views.track import Track
from mdl_ls.rules.engine.base import Fix, Report, Rule
from mdl_ls.rules.engine.helpers import as_information
from mdl_ls.rules.engine.naming import track_name
from mdl_ls.rules.engine.registry import checks_keys
from mdl_ls.rules.text.literals import INTEGER_RANGE
from mdl_ls.rules.text.shapes import VALUE_SHAPE
from mdl_ls.schema import TRACK
from mdl_ls.severity import Severity
from mdl_ls.wording import and_more, counted, short

KEY_ORDER = Rule(
    "key-order",
    Severity.WARNING,
    """A key's time is lower than that of the key before it.

    Players look keys up on the assumption that times rise, so some are skipped or play at the wrong moment;
    mdx-m3-viewer rates this as severe. Before you sort them, see whether the time is a typo. In a track whose keys all
    have one value it is only information.
    """,
)
DUPLICATE_KEY = Rule(
    "duplicate-key",
    Severity.WARNING,
    """Two keys in a row have the same time.

    Which of the two values is shown then depends on the player. Where the values are within 0.01 of each other,
    nobody can see which, so nothing is wrong but the size and this is a hint.
    """,
)
NEGATIVE_KEY = Rule(
    "negative-key",
    Severity.INFO,
    """A key's time is below zero.

    Only a sequence that starts before 0 can play it. Blizzard's own models have such keys, so this is off by default.
    """,
    by_default=False,
)

UNSEEN = 0.01
"""A difference between two values that does not show."""


def deleting(title: str, found: TrackKeys, safe: bool = False) -> Fix:
    safe = safe and not Track(found.track).has_comments
    return Fix(title, lambda model: delete_keys(model, found.track, found.marks()), safe)


def time_of(table: KeyTable, key: int) -> str:
    return f"{table.times.item(key):.0f}"


@checks_keys
def fractions(keys: KeyBatch) -> Iterator[Report]:
    table = keys.table
    for found in table.by_track(keys.fractional):
        if not found.track.field.type.integer:  # All numbers of those are checked with the other indices.
            message = f"a key's time is a whole number of milliseconds, not {short(table.times[found.first])}"
            yield VALUE_SHAPE.at(found.span(), message + and_more(len(found.keys) - 1, "key"))


@checks_keys
def too_large(keys: KeyBatch) -> Iterator[Report]:
    for found in keys.table.by_track(keys.beyond_32_bits & np.isfinite(keys.table.times)):
        if found.track.kind is TRACK:  # An event's times are checked as they are spelled.
            yield INTEGER_RANGE.at(found.span(), "this time does not fit in 32 bits")


def report_falling(table: KeyTable, falling: Marks) -> Iterator[Report]:
    for found in table.by_track(falling):
        message = f"the key at {time_of(table, found.first)} comes after one at {time_of(table, found.first - 1)}"
        message = f"in {track_name(found.track)}, {message}"
        fix = Fix("Sort the keys by time", partial(sort_keys, track=found.track))
        yield KEY_ORDER.at(found.span(), message + and_more(len(found.keys) - 1, "key"), fix)


@checks_keys
def out_of_order(keys: KeyBatch) -> Iterator[Report]:
    table = keys.table
    if not keys.falling.any():
        return
    varies = table.of_tracks(table.any_in_track((table.steps != 0) & (table.gaps < np.inf)))
    yield from report_falling(table, keys.falling & varies)
    yield from as_information(report_falling(table, keys.falling & ~varies))


def report_repeated(table: KeyTable, repeated: Marks, tolerance: float) -> Iterator[Report]:
    if not repeated.any():
        return
    clashes = {found.track: found for found in table.by_track(repeated & ~(table.steps <= tolerance))}
    for found in table.by_track(repeated):
        track, more = found.track, and_more(len(found.keys) - 1, "key")
        if clash := clashes.get(track):
            yield DUPLICATE_KEY.at(
                clash.span(),
                f"{track_name(track)} already has a key at {time_of(table, clash.first)}, with another value{more}",
                deleting("Keep the earlier key of each time", found),
                deleting("Keep the later key of each time", found._replace(keys=found.keys - 1)),
            )
        else:
            exact = not table.steps[found.in_table()].any()
            safe = exact and not Track(track).each_key_acts and not Track(track).keys_with_tangents
            yield DUPLICATE_KEY.at(
                found.span(),
                f"{track_name(track)} already has an {'' if exact else 'all but '}equal key "
                f"at {time_of(table, found.first)}{more}",
                deleting(f"Delete {counted(len(found.keys), 'repeated key')}", found, safe),
                severity=Severity.HINT,
            )


@checks_keys.only_for(DUPLICATE_KEY)
def duplicates(keys: KeyBatch) -> Iterator[Report]:
    return report_repeated(keys.table, keys.ordered & (keys.table.gaps == 0), UNSEEN)


def report_negative(table: KeyTable, negative: Marks) -> Iterator[Report]:
    for found in table.by_track(negative):
        message = f"{track_name(found.track)} has a key at {time_of(table, found.first)}, before time 0"
        yield NEGATIVE_KEY.at(found.span(), message + and_more(len(found.keys) - 1, "key"))


@checks_keys.only_for(NEGATIVE_KEY)
def negative_times(keys: KeyBatch) -> Iterator[Report]:
    return report_negative(keys.table, keys.ordered & (keys.table.times < 0))
