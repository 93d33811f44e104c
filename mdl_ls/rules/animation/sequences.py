"""Sequences and global sequences whose times are at fault, or that are not there at all."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mdl_ls.edits import Edit
from mdl_ls.model import Entity, Model, derived, fact, implied, spaces
from mdl_ls.model.queries import OnlyIf
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.timeline import Interval, SequenceInfo
from mdl_ls.model.views.track import Track
from mdl_ls.ops.sort_sequences import sort_sequences
from mdl_ls.rules.animation.key_timing import sequence_span
from mdl_ls.rules.animation.sequence_names import adding_sequence
from mdl_ls.rules.engine.base import Fix, Mention, Related, Report, Rule
from mdl_ls.rules.engine.helpers import field_span, flagged, header_kind
from mdl_ls.rules.engine.naming import own_name, track_name
from mdl_ls.rules.engine.registry import checks_blocks, checks_model
from mdl_ls.schema import NODE_KINDS, TRACK, Kind, Space
from mdl_ls.schema.geometry import GEOSET_ANIM
from mdl_ls.schema.header import SEQUENCES
from mdl_ls.schema.materials import MATERIALS, TEXTURE_ANIMS
from mdl_ls.schema.names import words_of
from mdl_ls.schema.nodes import CAMERA, EVENT_TRACK
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt
from mdl_ls.wording import and_more

NO_SEQUENCES = Rule(
    "no-sequences",
    Severity.INFO,
    """The model has no sequences.

    The author of a converter says that such a model crashes the game, and there is one report of its vertices being
    stretched across the screen, which a `Stand` sequence cured. Yet maps that work hold still models without any, so
    this is only information. Adding a `Stand` does no harm.
    """,
)
TRACK_WITHOUT_SEQUENCES = Rule(
    "track-without-sequences",
    Severity.WARNING,
    """The model has keys on the shared timeline, and no sequences.

    Keys play only within a sequence or on a global sequence, so these never do. All such tracks share one finding.
    A track whose keys all hold the value that shows anyway is not reported. See also `no-sequences`, which is said to
    crash the game.
    """,
)
SEQUENCE_ZERO_LENGTH = Rule(
    "sequence-zero-length",
    Severity.INFO,
    """A sequence ends at the time at which it starts.

    Modders list this among the things that corrupt a model, and four other checkers warn of it. Yet dummy units and
    minimap icons in real maps hold a still pose this way, so this is only information. All such sequences share one
    finding.
    """,
)
SEQUENCE_REVERSED = Rule(
    "sequence-reversed",
    Severity.ERROR,
    """A sequence ends before it starts.

    It holds no keys, so nothing can move in it, and MDLxL treats the model as invalid.
    """,
)
SEQUENCE_OVERLAP = Rule(
    "sequence-overlap",
    Severity.WARNING,
    """Two sequences start together, or one starts before the other ends.

    They then share keys. By the accounts of mdx-m3-viewer and HiveWE, the game before Reforged plays such sequences
    wrongly, so this is a warning in version 800 and otherwise information. One may start where another ends. Two with
    the very same interval are one animation under two names, which is information, and for a `Portrait` not reported.
    """,
)
SEQUENCE_ORDER = Rule(
    "sequence-order",
    Severity.INFO,
    """The sequences are not listed in order of time.

    By the accounts of mdx-m3-viewer and HiveWE, the game before Reforged plays them wrongly. Sorting changes their
    numbers, which matters to a trigger that plays one by its index.
    """,
)
GLOBAL_SEQUENCE_DURATION = Rule(
    "global-sequence-duration",
    Severity.WARNING,
    """A global sequence's `Duration` is negative, or is 0 while a track on it has several keys.

    Such a track probably stands still. A duration of 0 is information, and with tracks of one key it is not reported at
    all: that is how Blizzard's models hold a constant.
    """,
)


_interval_span = partial(field_span, name="Interval")


def _writing(title: str, intervals: dict[Entity, Interval]) -> Fix:
    return Fix(title, lambda _: [Edit(_interval_span(at), b"{ %d, %d }" % new) for at, new in intervals.items()])


def report_zero_length(empty: dict[Entity, int]) -> Report:
    """`empty` has the time of each sequence."""
    first = next(iter(empty))
    message = f"{own_name(first)} starts and ends at {empty[first]}{and_more(len(empty) - 1, 'sequence')}"
    fix = _writing("Lengthen to 1 millisecond", {sequence: (time, time + 1) for sequence, time in empty.items()})
    return SEQUENCE_ZERO_LENGTH.at(_interval_span(first), message, fix)


@checks_blocks(SEQUENCES, even_damaged=True)
def lengths(lists: list[Entity]) -> Iterator[Report]:
    for block in lists:
        empty: dict[Entity, int] = {}
        for sequence in block.children:
            start, end = timeline.interval_of(sequence) or (0, 1)
            if end < start:
                fix = _writing("Swap the start and the end", {sequence: (end, start)})
                message = f"{own_name(sequence)} ends at {end}, before it starts at {start}"
                yield SEQUENCE_REVERSED.at(_interval_span(sequence), message, fix)
            elif end == start:
                empty[sequence] = start
        if empty:
            yield report_zero_length(empty)


def report_overlap(
    model: Model, index: int, other: int, name: str, interval: Interval, severity: Severity | None = None
) -> Report:
    """The name and the interval are those of the other sequence."""
    start, end = interval
    return SEQUENCE_OVERLAP.at(
        _interval_span(spaces.members(model, Space.SEQUENCE)[index].owner),
        f'sequence {index} overlaps "{excerpt(name)}", {start} to {end}',
        Mention(Space.SEQUENCE, index),
        Related("the other sequence", partial(sequence_span, index=other)),
        severity=severity,
    )


def report_early(model: Model, index: int, later_name: str, others: int = 0) -> Report:
    return SEQUENCE_ORDER.at(
        _interval_span(spaces.members(model, Space.SEQUENCE)[index].owner),
        f'sequence {index} is listed after "{excerpt(later_name)}", which comes later in time'
        + and_more(others, "sequence"),
        Mention(Space.SEQUENCE, index),
        Fix("Sort the sequences by time", sort_sequences, exclusive=True),
    )


@checks_model(timeline.sequences, spaces.SIZES[Space.SEQUENCE], spaces.format_version).only_for(
    SEQUENCE_ORDER, SEQUENCE_OVERLAP
)
def arrangement(
    model: Model, sequences: tuple[SequenceInfo, ...], size: int | None, version: int | None
) -> Iterator[Report]:
    if not size:
        return
    intervals = {index: ends for index, (_, ends) in enumerate(sequences) if ends and ends[0] <= ends[1]}
    portraits = {index for index in intervals if "portrait" in words_of(sequences[index].name)}
    lent = {ends for index, ends in intervals.items() if index not in portraits}
    intervals = {index: ends for index, ends in intervals.items() if index not in portraits or ends not in lent}
    overlaps = timeline.overlaps_among(intervals)
    for index, other in overlaps.items():
        severity = None if version == 800 and intervals[index] != intervals[other] else Severity.INFO
        yield report_overlap(model, index, other, sequences[other].name, intervals[other], severity)
    early: list[tuple[int, int]] = []
    latest = None
    for index, (start, _) in intervals.items():
        if latest is None or start > intervals[latest][0]:
            latest = index
        elif start < intervals[latest][0] and index not in overlaps:
            early.append((index, latest))
    if early:
        index, other = early[0]
        yield report_early(model, index, sequences[other].name, len(early) - 1)


_CRASH = "a converter's author says that a model without any crashes the game"
ANIMATED = (*NODE_KINDS, GEOSET_ANIM, MATERIALS, TEXTURE_ANIMS, CAMERA)


def _tracks_in(block: Entity) -> list[Entity]:
    if block.broken:
        return []
    found = [entity for entity in block.walk() if entity.kind is TRACK or entity.kind is EVENT_TRACK]
    return [track for track in found if track.row_count and not track.damaged]


@derived(spaces.SIZES[Space.SEQUENCE])
def lacks_sequences(size: int | None) -> bool:
    return size == 0


def waiting_tracks(block: Entity) -> list[Entity]:
    """Those that need a sequence to play."""
    return [track for track in _tracks_in(block) if Track(track).clock is None]


def _changes_something(track: Entity) -> bool:
    return track.kind is EVENT_TRACK or not np.allclose(Table(track).keys.values, implied.numbers_under(track))


def _lost_tracks(block: Entity) -> list[Entity]:
    return list(filter(_changes_something, waiting_tracks(block)))


@fact(*ANIMATED)
def _lost_counts(block: Entity) -> int:
    return len(_lost_tracks(block))


def report_waiting(track: Entity, others: int = 0) -> Report:
    message = f"the model has no sequences, so {track_name(track)} never plays{and_more(others, 'track')}"
    return TRACK_WITHOUT_SEQUENCES.at(track.name_span(), message)


def report_no_sequences(header: Entity) -> Report:
    message = f"the model has no sequences; {_CRASH}"
    return NO_SEQUENCES.at(header.name_span(), message, adding_sequence("Stand"))


@checks_model(OnlyIf(lacks_sequences, _lost_counts), header_kind)
def absent_sequences(model: Model, counts: tuple[int, ...] | None, header: Kind | None) -> Iterator[Report]:
    if counts is None or header is None:
        return
    if any(counts):
        _, block, _ = next(flagged(model, _lost_counts, counts))
        report = report_waiting(_lost_tracks(block)[0], sum(counts) - 1)
        yield replace(report, message=f"{report.message}; {_CRASH}")
    else:
        yield report_no_sequences(model.blocks(header)[0])


def report_duration(model: Model, index: int, duration: int) -> Report:
    block, line = spaces.members(model, Space.GLOBAL_SEQUENCE)[index]
    assert line
    return GLOBAL_SEQUENCE_DURATION.at(
        block.arg_span(line),
        f"global sequence {index} lasts {duration} milliseconds, so its tracks stand still",
        severity=None if duration else Severity.INFO,
    )


@derived(timeline.known_durations)
def _has_stopped_clock(durations: tuple[int, ...]) -> bool:
    return any(duration <= 0 for duration in durations)


@fact(*ANIMATED)
def _running_clocks(block: Entity) -> frozenset[int | None]:
    """Those of the tracks that have several keys."""
    return frozenset([Track(track).clock for track in _tracks_in(block) if track.row_count > 1])


@checks_model(timeline.known_durations, OnlyIf(_has_stopped_clock, _running_clocks))
def global_durations(
    model: Model, durations: tuple[int, ...], clocks: tuple[frozenset[int | None], ...] | None
) -> Iterator[Report]:
    running = frozenset[int | None]().union(*clocks or ())
    for index, duration in enumerate(durations):
        if duration < 0 or (duration == 0 and index in running):
            yield report_duration(model, index, duration)
