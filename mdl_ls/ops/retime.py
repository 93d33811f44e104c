"""Moves or stretches a sequence with its keys and events. Every other sequence plays as it did."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from mdl_ls import progress
from mdl_ls.edits import rows, splice
from mdl_ls.edits.changes import Edit, WholeNumbers
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.describe import described
from mdl_ls.model.soundness import require_sound
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Floats, Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.schedule import within
from mdl_ls.model.views.timeline import Interval
from mdl_ls.model.views.track import SharedKeys
from mdl_ls.ops.engine import SEQUENCES, Arg, Cursor, Offer, Operation, Prompt, Result, Which
from mdl_ls.schema import Space, header
from mdl_ls.syntax import tokenize
from mdl_ls.syntax.tokens import NUMBERS
from mdl_ls.wording import counted, listed, numbered

LAST_TIME = 2**31 - 1


class Retiming(NamedTuple):
    edits: list[Edit]
    pushed: int
    """How many other sequences made way."""
    displaced: int
    """How many keys that no sequence plays made way."""

    @property
    def made_way(self) -> str:
        """Such as `2 later sequences`, or empty."""
        counts = {"later sequence": self.pushed, "unplayed key": self.displaced}
        return listed([counted(count, noun) for noun, count in counts.items() if count])


@dataclass
class _Stretch:
    """Other sequences that share time, and so can only move together."""

    start: int
    end: int
    indices: list[int]
    shift: int = 0


def _stretches(intervals: tuple[Interval | None, ...], without: int) -> list[_Stretch]:
    others = [(ends, index) for index, ends in enumerate(intervals) if ends and ends[0] <= ends[1] and index != without]
    found: list[_Stretch] = []
    for (start, end), index in sorted(others):
        if not found or start > found[-1].end:
            found.append(_Stretch(start, end, []))
        found[-1].end = max(found[-1].end, end)
        found[-1].indices.append(index)
    return found


def _make_way(model: Model, stretches: list[_Stretch], old: Interval, new: Interval) -> None:
    """A sequence that would be overlapped moves on, to the distance that it had from the one before it."""
    old_end, new_end = old[1], new[1]
    for stretch in stretches:
        if stretch.end < new[0] or (stretch.start < stretch.end == old[0] == new[0]):
            continue
        if stretch.start > new_end:
            break
        if stretch.end <= old[0] and stretch.start < old[0]:
            earlier = spaces.members(model, Space.SEQUENCE)[stretch.indices[-1]].owner
            raise MdlError(f"that would overlap the earlier {described(model, earlier)}, which ends at {stretch.end}")
        gap = stretch.start - old_end
        stretch.shift = new_end + (gap if gap >= 0 else 1) - stretch.start
        old_end, new_end = stretch.end, stretch.end + stretch.shift


def plan(model: Model, index: int, start: int, end: int) -> tuple[Interval, list[_Stretch]]:
    """The old interval and what the others do. Raises `MdlError` for what can be told without looking at keys."""
    require_sound(model)
    intervals = model[timeline.intervals]
    if not 0 <= index < len(intervals):
        raise MdlError(f"there is no sequence {index}: the model has {numbered(len(intervals), 'sequence')}")
    old = intervals[index]
    if old is None or old[0] > old[1]:
        raise MdlError("this sequence needs an `Interval` that runs forwards before it can be retimed")
    shortest = min(old[1] - old[0], 1)
    if start < min(old[0], 0) or end - start < shortest:
        raise MdlError("a sequence must start at 0 or later, and end after it starts")
    stretches = _stretches(intervals, index)
    _make_way(model, stretches, old, (start, end))
    if max([end, *(stretch.end + stretch.shift for stretch in stretches if stretch.shift)]) > LAST_TIME:
        raise MdlError(f"the timeline would run past {LAST_TIME:,} ms, the last time that a model can store")
    return old, stretches


def retime(model: Model, index: int, start: int, end: int) -> Retiming:
    """No key is lost: one that two sequences share is copied where they part, and none collide."""
    old, stretches = plan(model, index, start, end)
    if old == (start, end):
        return Retiming([], 0, 0)
    sequences, intervals = spaces.members(model, Space.SEQUENCE), model[timeline.intervals]
    moved = {index: (start, end)}
    for stretch in stretches:
        if not stretch.shift:
            continue
        for other in stretch.indices:
            first, last = intervals[other] or old
            moved[other] = (first + stretch.shift, last + stretch.shift)
    edits = [edit for other, interval in moved.items() for edit in set_interval(sequences[other].owner, interval)]

    line = SharedKeys(model)
    times, own = line.times, within(line.times, [old])
    of_others = within(times, [(stretch.start, stretch.end) for stretch in stretches])
    shifts = np.array([0, *(stretch.shift for stretch in stretches)])
    new = times + of_others * shifts[np.searchsorted([stretch.start for stretch in stretches], times, "right")]
    taken = sorted([(start, end), *((s.start + s.shift, s.end + s.shift) for s in stretches)])
    dead = ~own & ~of_others
    in_the_way = dead & within(times, taken)
    new[in_the_way] = _set_aside(times[in_the_way], taken, set(times[dead & ~in_the_way].tolist()))

    for track, part in progress.steps(line.marked(own | in_the_way | (of_others & (new != times)))):
        sources = np.flatnonzero(own[part])
        scaled = _scaled(model, track, times[part][sources], old, (start, end))
        results = new[part]
        shared = of_others[part][sources]
        results[sources[~shared]] = scaled[~shared]
        parted = shared & (scaled != results[sources])
        if parted.any() or ((results[1:] < results[:-1]) & (times[part][1:] >= times[part][:-1])).any():
            edits += _reordered(model, track, times[part], results, sources[parted].tolist(), scaled[parted])
            new[part] = times[part]
    edits += rows.write_times(list(map(Table, line.tracks)), times, new)
    return Retiming(edits, len(moved) - 1, int(in_the_way.sum()))


def set_interval(sequence: Entity, interval: Interval) -> Iterator[Edit]:
    line = sequence.statement("Interval")
    assert line
    for which, time in enumerate(interval):
        if int(line.args[which]) != time:
            yield WholeNumbers(sequence.arg_span(line, which), b"%d" % time)


def _set_aside(times: Floats, taken: list[Interval], used: set[float]) -> Floats:
    """Keys that no sequence played must not start to: each goes to the next free millisecond."""
    distinct, places = np.unique(times, return_inverse=True)
    results, free, next_interval = [], 0, 0
    for time in distinct.tolist():
        free = max(free, int(time))
        while True:
            if next_interval < len(taken) and taken[next_interval][0] <= free:
                free, next_interval = max(free, taken[next_interval][1] + 1), next_interval + 1
            elif free in used:
                free += 1
            else:
                break
        if free > LAST_TIME:
            raise MdlError("there is no room on the timeline for the keys that lie outside every sequence")
        results.append(free)
        free += 1
    return np.array(results, np.float64)[places]


def _scaled(model: Model, track: Entity, times: Floats, old: Interval, new: Interval) -> Floats:
    """To the nearest millisecond. Keys that would meet are spread over the next free ones.

    Only a key that was on an end is put on one, since a neighbouring sequence may share it.
    """
    length, new_length = old[1] - old[0], new[1] - new[0]

    def nearest(times: Floats) -> Floats:
        scaled: Floats = np.floor((times - old[0]) * new_length / max(length, 1) + 0.5) + new[0]
        return scaled

    if new_length >= length or not len(times):
        return nearest(times)
    distinct, places = np.unique(np.concatenate([times, old]), return_inverse=True)
    if len(distinct) > new_length + 1:
        raise MdlError(
            f"`{track.field.name}` of {described(model, track.top)} has {counted(len(times), 'key')} in this "
            f"sequence, which need at least {len(distinct) - 1:,} ms to stay apart"
        )
    steps = np.arange(len(distinct), dtype=np.float64)
    spread: Floats = np.minimum(np.maximum.accumulate(nearest(distinct) - steps), new[1] - steps[-1]) + steps
    moved: Floats = spread[places[: len(times)]]
    return moved


def _reordered(
    model: Model, track: Entity, old: Floats, new: Floats, copied: list[int], copy_times: Floats
) -> Iterator[Edit]:
    """For a track in which keys pass each other, or are copied."""
    slots, sources, times = Table(track).slots(), [*range(len(old)), *copied], np.concatenate([new, copy_times])
    extra = []
    for position, key in enumerate(np.argsort(times, kind="stable").tolist()):
        source = sources[key]
        stays = times[key] == old[source] or not np.isfinite(old[source])
        if stays and source == position:
            continue
        text = splice.text_of(slots[source])
        if not stays:
            time = next(token for token in tokenize(text) if token.kind in NUMBERS)
            text = b"%b%d%b" % (text[: time.start], times[key], text[time.end :])
        if position < len(slots):
            yield splice.move(model, text, slots[position])
        else:
            extra.append(text.strip())
    if extra:
        yield splice.append(model, track, b"\n".join(extra))
        yield from splice.set_counts(track, len(times))


def sequence_at(cursor: Cursor) -> tuple[Entity, Interval] | None:
    """From its heading or its `Interval`."""
    block = cursor.block
    if block and block.kind is header.SEQUENCE and cursor.line in (block.head, block.statement("Interval")):
        interval = timeline.interval_of(block)
        return interval and (block, interval)
    return None


def _present_length(model: Model, given: Mapping[str, Any]) -> int | None:
    interval = timeline.interval_of(SEQUENCES.find(model, given["sequence"]).owner)
    return interval and interval[1] - interval[0]


class Retime(Operation, frozen=True):
    """Stretch or move a sequence with its keys and events.

    Later sequences make way, and every other sequence plays as it did. No key is dropped.
    """

    sequence: Annotated[Which, Arg("The sequence.", SEQUENCES)]
    length: Annotated[
        int | None,
        Arg(
            "Its new length in milliseconds. Twice as long plays at half the speed.",
            suggest=_present_length,
            metavar="MS",
        ),
    ] = None
    start: Annotated[int | None, Arg("The time at which it is to start.", metavar="MS")] = None

    def _wanted(self, model: Model) -> tuple[int, int, int]:
        """The sequence's index, and its new start and end."""
        index = SEQUENCES.index(model, self.sequence)
        old_start, old_end = model[timeline.intervals][index] or timeline.NO_INTERVAL
        start = old_start if self.start is None else self.start
        length = old_end - old_start if self.length is None else self.length
        return index, start, start + length

    def obstacle(self, model: Model) -> str | None:
        if self.length is None and self.start is None:
            return "give a new length, a new start or both"
        plan(model, *self._wanted(model))
        return None

    def edits(self, model: Model) -> Result:
        index, start, end = self._wanted(model)
        result = retime(model, index, start, end)
        summary = f"retimed {SEQUENCES.described(model, [index])} to run from {start} to {end}"
        return Result(result.edits, f"{summary}, moving {result.made_way}" if result.made_way else summary)

    def _pushed(self, model: Model) -> int:
        if self.why_not(model):
            return 0
        _, stretches = plan(model, *self._wanted(model))
        return sum(len(stretch.indices) for stretch in stretches if stretch.shift)

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer | Prompt]:
        if not (found := sequence_at(cursor)):
            return
        model, (sequence, (start, end)) = cursor.model, found
        index, what, old = SEQUENCES.index(model, Target(sequence)), described(model, sequence), end - start
        yield Prompt(f"Retime {what}...", {"sequence": index, "start": None}, cls(index, old).why_not(model))
        for how, length in (("twice", old * 2), ("half", (old + 1) // 2)):
            if length != old:
                operation = cls(index, length)
                pushed = operation._pushed(model)
                moving = f", moving {counted(pushed, 'later sequence')}" if pushed else ""
                yield Offer(f"Make {what} {how} as long ({length:,} ms){moving}", operation)
