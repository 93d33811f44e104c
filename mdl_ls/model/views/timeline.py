"""The sequences and global sequences, as the values that keys are measured against."""

from itertools import chain
from typing import NamedTuple

from mdl_ls.model.entities import Entity
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.spaces import SIZES
from mdl_ls.schema import Space
from mdl_ls.schema.header import GLOBAL_SEQUENCES, SEQUENCES
from mdl_ls.syntax import Statement

Interval = tuple[int, int]

NO_INTERVAL = (0, -1)
"""Holds no key."""


class SequenceInfo(NamedTuple):
    name: str
    interval: Interval | None


def _signed(time: int) -> int:
    """Tools that take times to have no sign write -400 as 4294966896."""
    return time - 2**32 if 2**31 <= time < 2**32 else time


def interval_of(sequence: Entity) -> Interval | None:
    statement = sequence.statement("Interval")
    if statement is None:
        return None
    start, end = statement.args
    return _signed(int(start)), _signed(int(end))


@fact(SEQUENCES)
def _listed_sequences(block: Entity) -> tuple[SequenceInfo, ...]:
    return tuple([SequenceInfo(sequence.label, interval_of(sequence)) for sequence in block.children])


@derived(_listed_sequences)
def sequences(lists: tuple[tuple[SequenceInfo, ...], ...]) -> tuple[SequenceInfo, ...]:
    return tuple(chain.from_iterable(lists))


@derived(sequences)
def intervals(found: tuple[SequenceInfo, ...]) -> tuple[Interval | None, ...]:
    """Apart from the names, so that renaming a sequence does not check every key again."""
    return tuple([sequence.interval for sequence in found])


@derived(intervals, SIZES[Space.SEQUENCE])
def known_intervals(found: tuple[Interval | None, ...], size: int | None) -> tuple[Interval | None, ...] | None:
    """None where a syntax error may hide a sequence."""
    return None if size is None else found


def can_hold_keys(interval: Interval | None) -> bool:
    start, end = interval or NO_INTERVAL
    return start <= end


def holds(interval: Interval | None, time: float) -> bool:
    start, end = interval or NO_INTERVAL
    return start <= time <= end


def overlaps_among(intervals: dict[int, Interval]) -> dict[int, int]:
    """For each sequence that runs into one listed before it, that other one."""
    found: dict[int, int] = {}
    longest = previous = None
    for index in sorted(intervals, key=lambda index: intervals[index][0]):
        start, end = intervals[index]
        if previous is not None and intervals[previous][0] == start:
            found[index] = previous
        elif longest is not None and start < intervals[longest][1]:
            found[max(index, longest)] = min(index, longest)
        previous = index
        if longest is None or end > intervals[longest][1]:
            longest = index
    return found


def are_sound(found: tuple[Interval | None, ...] | None) -> bool:
    """Whether there are sequences, and each has an interval that can hold a key."""
    if not found:
        return False
    return all(map(can_hold_keys, found))


@fact(GLOBAL_SEQUENCES)
def _listed_durations(block: Entity) -> tuple[int, ...]:
    return tuple([int(item.args[0]) for item in block.all("Duration") if isinstance(item, Statement)])


@derived(_listed_durations)
def durations(lists: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    return tuple(chain.from_iterable(lists))


@derived(durations, SIZES[Space.GLOBAL_SEQUENCE])
def known_durations(found: tuple[int, ...], size: int | None) -> tuple[int, ...]:
    """Empty where a syntax error makes their numbering uncertain."""
    return () if size is None else found
