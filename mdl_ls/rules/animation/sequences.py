"""Sequences and global sequences whose times are at fault, or that are not there at all."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from mdl_ls.edits import Edit
from mdl_ls.model import Entity, Model, derived, fact, spaces
from mdl_ls.model.views import timeline
from mdl_ls.model.views.timeline import Interval, SequenceInfo
from mdl_ls.model.views.track import Track
from mdl_ls.ops.sort_sequences import sort_sequences
from mdl_ls.rules.animation.key_timing import sequence_span
from mdl_ls.rules.animation.sequence_names import adding_sequence
from mdl_ls.rules.animation.track_forms import as_hive_sees
from mdl_ls.rules.engine import inputs
from mdl_ls.rules.engine.base import Fix, Related, Report, Rule, checks_blocks, checks_model
from mdl_ls.rules.engine.helpers import field_span, flagged, header_kind
from mdl_ls.schema import NODE_KINDS, TRACK, Kind, Space
from mdl_ls.schema.geometry import GEOSET_ANIM
from mdl_ls.schema.header import SEQUENCES
from mdl_ls.schema.materials import MATERIALS, TEXTURE_ANIMS
from mdl_ls.schema.nodes import CAMERA, EVENT_TRACK
from mdl_ls.severity import Severity
from mdl_ls.syntax import excerpt
from mdl_ls.wording import and_more

NO_SEQUENCES = Rule(
    "no-sequences",
    Severity.INFO,
    """The model has no sequences.

    This is usually fine for something that stands still. There is one report of such a model's vertices being stretched
    across the screen, which a `Stand` sequence cured.
    """,
)
TRACK_WITHOUT_SEQUENCES = Rule(
    "track-without-sequences",
    Severity.WARNING,
    """The model has keys on the shared timeline, and no sequences.

    Keys play only within a sequence or on a global sequence, so these never do. All such tracks share one finding.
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
    wrongly, so this is a warning in version 800 and otherwise information. One may start where another ends.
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


@checks_blocks(SEQUENCES, needs=[inputs.HIVE])
def lengths(lists: list[Entity], hive: bool) -> Iterator[Report]:
    for block in lists:
        longer: dict[Entity, Interval] = {}
        for sequence in block.children:
            start, end = timeline.interval_of(sequence) or (0, 1)
            if end < start:
                fix = _writing("Swap the start and the end", {sequence: (end, start)})
                message = f"this sequence ends at {end}, before it starts at {start}"
                yield SEQUENCE_REVERSED.at(_interval_span(sequence), message, fix)
            elif end == start:
                longer[sequence] = start, end + 1
        for first in list(longer)[: None if hive else 1]:
            more = and_more(0 if hive else len(longer) - 1, "sequence")
            message = f"this sequence starts and ends at {longer[first][0]}{more}"
            yield SEQUENCE_ZERO_LENGTH.at(_interval_span(first), message, _writing("Lengthen to 1 millisecond", longer))


def _overlaps(intervals: dict[int, Interval]) -> dict[int, int]:
    """For each sequence that runs into one listed before it, that other one."""
    found: dict[int, int] = {}
    longest = previous = None
    for index in sorted(intervals, key=lambda index: intervals[index][0]):
        start, end = intervals[index]
        if previous is not None and intervals[previous][0] == start:
            found[index] = previous
        elif longest is not None and start < intervals[longest][1]:
            found[max(index, longest)] = min(index, longest)
        previous, longest = index, index if longest is None or end > intervals[longest][1] else longest
    return found


@checks_model(timeline.sequences, spaces.SIZES[Space.SEQUENCE], spaces.format_version, inputs.HIVE)
def arrangement(
    model: Model, sequences: tuple[SequenceInfo, ...], size: int | None, version: int | None, hive: bool
) -> Iterator[Report]:
    if not size or (hive and version != 800):
        return
    intervals = {index: ends for index, (_, ends) in enumerate(sequences) if ends and (hive or ends[0] <= ends[1])}
    overlaps = _overlaps(intervals)
    for index, other in overlaps.items():
        yield SEQUENCE_OVERLAP.at(
            _interval_span(spaces.members(model, Space.SEQUENCE)[index].owner),
            f'this overlaps "{excerpt(sequences[other].name)}", {intervals[other][0]} to {intervals[other][1]}',
            Related("the other sequence", partial(sequence_span, index=other)),
            severity=None if version == 800 else Severity.INFO,
        )
    early: list[tuple[int, int]] = []
    latest, side = None, 1 if hive else 0  # The Hive checker compares with the ends of earlier sequences.
    for index, ends in intervals.items():
        if latest is not None and ends[0] < intervals[latest][side] and index not in overlaps:
            early.append((index, latest))
        latest = index if latest is None or ends[side] > intervals[latest][side] else latest
    for index, other in early[: None if hive else 1]:
        yield SEQUENCE_ORDER.at(
            _interval_span(spaces.members(model, Space.SEQUENCE)[index].owner),
            f'this is listed after "{excerpt(sequences[other].name)}", which comes later in time'
            + and_more(0 if hive else len(early) - 1, "sequence"),
            Fix("Sort the sequences by time", sort_sequences, exclusive=True),
        )


class _Clocks(NamedTuple):
    shared: int
    """How many tracks are on the shared timeline."""
    running: frozenset[int]
    """The global sequences that have a track of several keys."""


_ANIMATED = (*NODE_KINDS, GEOSET_ANIM, MATERIALS, TEXTURE_ANIMS, CAMERA)
_STILL = _Clocks(0, frozenset())


def _tracks_in(block: Entity) -> list[Entity]:
    found = [entity for entity in block.walk() if entity.kind is TRACK or entity.kind is EVENT_TRACK]
    return [] if block.broken else [track for track in found if track.row_count and not track.damaged]


@fact(*_ANIMATED)
def _clocks(block: Entity) -> _Clocks:
    if not block.children:
        return _STILL
    tracks = _tracks_in(block)
    looping = {t: n for t in tracks if (n := Track(t).clock) is not None}
    return _Clocks(len(tracks) - len(looping), frozenset([n for track, n in looping.items() if track.row_count > 1]))


@derived(_clocks, spaces.SIZES[Space.SEQUENCE])
def _unplayed(clocks: tuple[_Clocks, ...], size: int | None) -> tuple[int, ...] | None:
    """How many tracks of each block wait for a sequence. None if there may be one."""
    return tuple([found.shared for found in clocks]) if size == 0 else None


@checks_model(_unplayed, header_kind, inputs.HIVE)
def absent_sequences(
    model: Model, unplayed: tuple[int, ...] | None, header: Kind | None, hive: bool
) -> Iterator[Report]:
    if unplayed is None or header is None:
        return
    for _, block, _ in islice(flagged(model, _clocks, unplayed), None if hive else 1):
        tracks = [track for track in _tracks_in(block) if Track(track).clock is None]
        more = and_more(0 if hive else sum(unplayed) - 1, "track")
        for track in as_hive_sees(tracks) if hive else tracks[:1]:
            yield TRACK_WITHOUT_SEQUENCES.at(
                track.name_span(), f"the model has no sequences, so this never plays{more}"
            )
    if hive or not any(unplayed):
        yield NO_SEQUENCES.at(
            model.blocks(header)[0].name_span(), "the model has no sequences", adding_sequence("Stand")
        )


@checks_model(timeline.known_durations, _clocks, inputs.HIVE)
def global_durations(
    model: Model, durations: tuple[int, ...], clocks: tuple[_Clocks, ...], hive: bool
) -> Iterator[Report]:
    running = frozenset[int]().union(*(found.running for found in clocks)) if 0 in durations else ()
    for index, duration in enumerate(durations):
        if duration < 0 or (duration == 0 and (hive or index in running)):
            block, line = spaces.members(model, Space.GLOBAL_SEQUENCE)[index]
            assert line
            yield GLOBAL_SEQUENCE_DURATION.at(
                block.arg_span(line),
                f"global sequence {index} lasts {duration} milliseconds, so its tracks stand still",
                severity=None if duration else Severity.INFO,
            )
