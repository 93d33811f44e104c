"""A table or track as one run of numbers, however its text is spaced, commented or cut into chunks."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from mdl_ls.model.entities import Entity, NoteKind
from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import decoding, row_text
from mdl_ls.model.tables.decoding import Floats, Marks, Positions
from mdl_ls.schema import TRACK
from mdl_ls.syntax import Block, Comment, Rows, Span, to_float

_ROWS_AT_ONCE = 4096


class Keys(NamedTuple):
    times: Floats
    values: Floats
    """One row for each key, even for a bare number."""
    in_tangents: Floats
    """Where a key has no tangents, they repeat its value."""
    out_tangents: Floats


class _Cuts(NamedTuple):
    """How many numbers, and how many written rows, come before each chunk and before the end."""

    numbers: list[int]
    rows: list[int]


@remembered
def _cuts(entity: Entity) -> _Cuts:
    return _Cuts(
        list(accumulate([rows.count * rows.shape.numbers for rows in entity.rows], initial=0)),
        list(accumulate([rows.count for rows in entity.rows], initial=0)),
    )


def _keys_in(rows: Rows) -> Keys:
    width = max(rows.shape.width, 1)
    array = decoding.numbers(rows).reshape(rows.count, -1)
    value = array[:, 1 : 1 + width]
    if rows.shape.tangents:
        return Keys(array[:, 0], value, array[:, 1 + width : 1 + 2 * width], array[:, 1 + 2 * width :])
    return Keys(array[:, 0], value, value, value)


@remembered
def _keys(track: Entity) -> Keys:
    parts = [_keys_in(rows) for rows in track.rows]
    if not parts:
        empty = np.empty((0, track.field.type.width or 1))
        return Keys(np.empty(0), empty, empty, empty)
    return parts[0] if len(parts) == 1 else Keys(*map(np.concatenate, zip(*parts, strict=True)))


class Table(Struct, eq=False, gc=False):
    """An *index* counts numbers, in the order of the text.

    A *row* is a vector, a key with its time and tangents, a vertex's eight skin numbers with or without braces, or one
    number of a list. Offsets are within the entity's segment. Nothing is decoded that is not asked for.
    """

    entity: Entity

    @property
    def width(self) -> int:
        """How many numbers a row has; for a key, its value."""
        return self.entity.field.type.width or 1

    @property
    def number_count(self) -> int:
        return self.entity.number_count

    @property
    def length(self) -> int:
        """How many whole rows there are."""
        return self.entity.row_count if self.entity.kind is TRACK else self.entity.number_count // self.width

    # Reading

    @property
    def flat(self) -> Floats:
        """Every number. Like all the arrays here, it is not to be changed."""
        return decoding.joined(self.entity.rows)

    @property
    def values(self) -> Floats:
        """A row of the array for each row; flat where a row is one number. For a track, see `keys`."""
        array = self.flat
        return array[: len(array) // self.width * self.width].reshape(-1, self.width) if self.width > 1 else array

    @property
    def keys(self) -> Keys:
        return _keys(self.entity)

    @property
    def times(self) -> Floats:
        """Of a track's keys, or of an event."""
        return self.keys.times if self.entity.kind is TRACK else self.flat

    @property
    def has_tangents(self) -> Marks:
        """For each key."""
        runs = self.entity.rows
        return np.array([rows.shape.tangents for rows in runs], np.bool_).repeat([rows.count for rows in runs])

    @property
    def keys_with_tangents(self) -> int:
        count = 0
        for rows in self.entity.rows:
            count += rows.count * rows.shape.tangents
        return count

    @property
    def largest_part(self) -> float:
        """How far from 0 the numbers in a track's values and tangents go. It is `nan` if one of them is."""
        runs = [np.abs(decoding.numbers(rows).reshape(rows.count, -1)[:, 1:]).max() for rows in self.entity.rows]
        return float(runs[0] if len(runs) == 1 else np.max(runs, initial=0))

    def take(self, indices: Positions) -> Floats:
        """As `flat[indices]`, for indices that rise and lie near each other."""
        if not indices.size:
            return np.empty(indices.shape)
        starts = _cuts(self.entity).numbers
        first, last = bisect_right(starts, indices.flat[0]) - 1, bisect_right(starts, indices.flat[-1])
        return decoding.joined(self.entity.rows[first:last])[indices - starts[first]]

    def text(self, index: int) -> bytes:
        """One number as it is spelled."""
        rows, within = self._find(index)
        return rows.text[slice(*row_text.bounds(rows, within))]

    def number(self, index: int) -> float:
        return to_float(self.text(index))

    def peek(self, index: int, count: int) -> list[float]:
        """Some numbers in a row. Near the start of a table this is much quicker than any other way."""
        rows = self.entity.rows[0]
        if index + count <= rows.count * rows.shape.numbers and (near := decoding.peek(rows, index, count)):
            return near
        return [self.number(at) for at in range(index, index + count)]

    def value_texts(self, row: int) -> list[bytes]:
        """A row's numbers as they are spelled; for a key, those of its value. Empty if there is no such row."""
        first = self.value_index(row) if 0 <= row < self.length else None
        return [] if first is None else [self.text(index) for index in range(first, first + self.width)]

    def value(self, row: int) -> tuple[float, ...]:
        return tuple(map(to_float, self.value_texts(row)))

    # Between rows and indices

    def first_index(self, row: int) -> int:
        if self.entity.kind is not TRACK:
            return row * self.width
        if len(self.entity.rows) == 1:
            return row * self.entity.rows[0].shape.numbers
        cuts = _cuts(self.entity)
        chunk = bisect_right(cuts.rows, row) - 1
        within = row - cuts.rows[chunk]
        return cuts.numbers[chunk] + (within * self.entity.rows[chunk].shape.numbers if within else 0)

    def value_index(self, row: int) -> int:
        """Where a row's value starts, which for a key is after its time."""
        first = self.first_index(row)
        return first + 1 if self.entity.kind is TRACK else first

    def first_indices(self, rows: range | None = None) -> Positions:
        rows = range(self.length) if rows is None else rows
        first, end = self.first_index(rows.start), self.first_index(rows.stop)
        sizes = {run.shape.numbers for run in self.entity.rows} if self.entity.kind is TRACK else {self.width}
        if len(sizes) == 1:
            return np.arange(first, end, *sizes)
        return np.array([self.first_index(row) for row in rows], np.intp)

    def cell(self, index: int) -> tuple[int, int]:
        """The row that a number is in, and which of its numbers it is."""
        if self.entity.kind is not TRACK:
            return divmod(index, self.width)
        cuts = _cuts(self.entity)
        chunk = bisect_right(cuts.numbers, index) - 1
        row, column = divmod(index - cuts.numbers[chunk], self.entity.rows[chunk].shape.numbers)
        return cuts.rows[chunk] + row, column

    # Locating

    def _find(self, index: int) -> tuple[Rows, int]:
        if len(self.entity.rows) == 1 and index < self.entity.number_count:
            return self.entity.rows[0], index
        starts = _cuts(self.entity).numbers
        chunk = bisect_right(starts, index) - 1
        return self.entity.rows[chunk], index - starts[chunk]

    def _span(self, rows: Rows, start: int, end: int) -> Span:
        base = self.entity.segment.offset_of(rows)
        return Span(self.entity.segment, base + start, base + end)

    def index_at(self, offset: int) -> int:
        """The number at or next after an offset, or the last. A closing brace is with the number before it."""
        offset_of, runs, starts = self.entity.segment.offset_of, self.entity.rows, _cuts(self.entity).numbers
        chunk = bisect_right(runs, offset, key=offset_of) - 1
        if chunk < 0:
            return 0
        if (within := offset - offset_of(runs[chunk])) > len(runs[chunk].text):
            return min(starts[chunk + 1], starts[-1] - 1)
        return starts[chunk] + row_text.index_at(runs[chunk], within)

    def batches(self, start: int, end: int) -> Iterator[range]:
        """The rows between two offsets, and perhaps one more at each end, in steps that are quick to work on."""
        if self.entity.rows:
            first, last = self.cell(self.index_at(start - 1))[0], self.cell(self.index_at(end))[0]
            stop = min(last + 1, self.length)
            yield from (range(row, min(row + _ROWS_AT_ONCE, stop)) for row in range(first, stop, _ROWS_AT_ONCE))

    def number_span(self, index: int) -> Span:
        rows, within = self._find(index)
        return self._span(rows, *row_text.bounds(rows, within))

    def time_span(self, key: int) -> Span:
        return self.number_span(self.first_index(key))

    def value_span(self, row: int) -> Span:
        """A row's value with any braces of its own."""
        first = self.value_index(row)
        rows, within = self._find(first)
        if rows.shape.width == self.width:
            return self._span(rows, *row_text.vector_bounds(rows, within))
        return self.number_span(first).to(self.number_span(first + self.width - 1))

    def after_value(self, row: int) -> int:
        """The offset after a row's value and its comma."""
        rows, within = self._find(self.value_index(row) + self.width - 1)
        return self.entity.segment.offset_of(rows) + row_text.end_of(rows, within)

    def row_span(self, row: int) -> Span:
        """A whole row, with its braces, tangents and comma."""
        start = self.time_span(row) if self.entity.kind is TRACK else self.value_span(row)
        rows, within = self._find(self.first_index(row + 1) - 1)
        return start.to(self._span(rows, 0, row_text.end_of(rows, within)))

    def slots(self) -> list[Span]:
        """Each row as it is written, with the white space before it and the comment that trails it."""
        return [self._span(rows, *ends) for rows in self.entity.rows for ends in pairwise(row_text.row_bounds(rows))]

    def row_texts(self, wanted: Iterable[int]) -> list[bytes]:
        """The text of some of the `slots`."""
        runs, starts, texts = self.entity.rows, _cuts(self.entity).rows, []
        for chunk, rows in groupby(wanted, lambda row: bisect_right(starts, row) - 1):
            text, bounds, first = runs[chunk].text, row_text.row_bounds(runs[chunk]), starts[chunk]
            texts += [text[bounds[row - first] : bounds[row - first + 1]] for row in rows]
        return texts

    @property
    def commented(self) -> Marks:
        """The rows that have a comment in them or after them on their line."""
        marks, segment = np.zeros(self.length, np.bool_), self.entity.segment
        for kind, leaf, _ in self.entity.notes:
            if isinstance(leaf, Rows) and b"/" in leaf.text:
                bounds = pairwise(row_text.row_bounds(leaf))
                offsets = [start + 1 for start, end in bounds if b"/" in leaf.text[start:end]]
            elif kind is NoteKind.COMMENT and not leaf.starts_line:
                offsets = [-1]
            else:
                continue
            for offset in offsets:
                if len(marks) and (at := segment.offset_of(leaf) + offset) >= segment.offset_of(self.entity.rows[0]):
                    marks[min(self.cell(self.index_at(at))[0], len(marks) - 1)] = True
        return marks

    @property
    def faults(self) -> dict[int, int]:
        """For each stretch that cannot be read as rows, the index of the number after it, and its length in bytes."""
        found: dict[int, int] = {}
        fitting, index, misfits = set(self.entity.rows), 0, {note.leaf for note in self.entity.notes}
        for leaf in self.entity.block.leaves():
            if isinstance(leaf, Rows) and leaf in fitting:
                index += leaf.count * leaf.shape.numbers
            elif leaf is not self.entity.head and (leaf.problem or (leaf in misfits and type(leaf) is not Comment)):
                found[index] = found.get(index, 0) + len(leaf.text)
        return found

    # The index lists of `Faces`

    def list_runs(self) -> Iterator[tuple[Rows | Block, int]]:
        """Each long list, and each run of short ones that are equally long, with that length."""
        for node in self.entity.block.children:
            if isinstance(node, Rows):
                yield node, node.shape.numbers
            elif type(node) is Block:
                yield node, sum([rows.count for rows in node.children if isinstance(rows, Rows)])

    def list_sizes(self) -> list[int]:
        sizes: list[int] = []
        for node, size in self.list_runs():
            sizes += [size] * (node.count if isinstance(node, Rows) else 1)
        return sizes
