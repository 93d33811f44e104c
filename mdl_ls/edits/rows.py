"""Writes to a `Table`. Numbers that do not change keep their spelling, and comments stay."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit, Prepared, Unwritten, WholeNumbers
from mdl_ls.model import Model
from mdl_ls.model.tables import Floats, Indices, Marks, Positions, Table, decoding, row_text, spelling
from mdl_ls.schema import TRACK
from mdl_ls.syntax import Rows, Segment, Span
from mdl_ls.syntax.leaves import Unprinted
from mdl_ls.syntax.rows import CHUNK_BYTES

_FEW = 32
"""Up to this many numbers are quicker to find one by one."""
_LEAST_ROUNDED = 2**24
"""From here on, the shortest text of a 32-bit float may be another whole number than the float is."""
_BRACE = re.compile(rb"(//[^\r\n]*+|/\*(?s:.*?)\*/)|\{[ \t]*+|[ \t]*+\}")


def marked_runs(marks: Marks) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch of marks."""
    return (run.span() for run in re.finditer(b"\1+", marks.tobytes()))


def _chunks(table: Table) -> Iterator[tuple[Rows, int, int]]:
    """Each with the index of its first number, and of the first after it."""
    first = 0
    for rows in table.entity.rows:
        end = first + rows.count * rows.shape.numbers
        yield rows, first, end
        first = end


def delete_rows(model: Model, table: Table, gone: Marks, added: int = 0) -> list[Edit]:
    """Removes the marked rows, and mends the count in the heading. `added` is how many the caller puts in."""
    entity, spans, keys_before = table.entity, [], 0
    for rows, first, end in _chunks(table):
        if entity.kind is TRACK:
            own = gone[keys_before : keys_before + rows.count]
            keys_before += rows.count
        else:  # Without braces, each of a skin's numbers is written as a row.
            own = gone[np.minimum(np.arange(first, end, rows.shape.numbers) // table.width, len(gone) - 1)]
        if runs := list(marked_runs(own)):
            base, bounds = entity.segment.offset_of(rows), row_text.row_bounds(rows)
            spans += [Span(entity.segment, base + bounds[start], base + bounds[stop]) for start, stop in runs]
    return [*splice.set_counts(entity, int((~gone).sum()) + added), *splice.close_gaps(model, spans)]


class _Part(NamedTuple):
    """The numbers to write in one chunk."""

    segment: Segment
    rows: Rows
    first: int
    """The index of the chunk's first number."""
    wanted: slice
    """Of all the indices to write."""

    @property
    def span(self) -> Span:
        start = self.segment.offset_of(self.rows)
        size = self.rows.room if type(self.rows) is Unprinted else len(self.rows.text)
        return Span(self.segment, start, start + size)

    def put(self, old: Floats, indices: Positions, numbers: NDArray[Any]) -> Floats:
        """The chunk's array, with its share of the new numbers."""
        new = old.copy()
        new[indices[self.wanted] - self.first] = numbers[self.wanted]
        return new


def _one_by_one(part: _Part, indices: Positions, texts: Sequence[bytes]) -> tuple[int, int, bytes]:
    bounds = [row_text.bounds(part.rows, index - part.first) for index in indices[part.wanted].tolist()]
    pieces, position = list[bytes](), bounds[0][0]
    for (start, end), text in zip(bounds, texts, strict=True):
        pieces += (part.rows.text[position:start], text)
        position = end
    return bounds[0][0], position, b"".join(pieces)


def _together(parts: list[_Part], indices: Positions, texts: Sequence[bytes]) -> list[tuple[int, int, bytes]]:
    runs = [part.rows for part in parts]
    firsts = np.cumsum([0, *[rows.count * rows.shape.numbers for rows in runs[:-1]]])
    shifts = (firsts - [part.first for part in parts]).repeat([part.wanted.stop - part.wanted.start for part in parts])
    return row_text.respelled(runs, indices[parts[0].wanted.start : parts[-1].wanted.stop] + shifts, texts)


def _parts(tables: Sequence[Table], indices: Positions) -> Iterator[_Part]:
    chunks = [(table.entity.segment, rows) for table in tables for rows in table.entity.rows]
    firsts = list(accumulate([rows.count * rows.shape.numbers for _, rows in chunks], initial=0))
    cuts = np.searchsorted(indices, firsts).tolist()
    for (segment, rows), first, (start, stop) in zip(chunks, firsts, pairwise(cuts), strict=False):
        if start < stop:
            yield _Part(segment, rows, first, slice(start, stop))


def _batches(parts: list[_Part]) -> Iterator[list[_Part]]:
    """Short plain chunks go together, so that a thousand tracks cost no more than one long one."""
    batch, size = list[_Part](), 0
    for part in parts:
        is_next = batch and batch[-1].wanted.stop == part.wanted.start
        if batch and not (is_next and size < CHUNK_BYTES and part.rows.plain and batch[-1].rows.plain):
            yield batch
            batch, size = [], 0
        batch.append(part)
        size += len(part.rows.text)
    if batch:
        yield batch


def _respelled(chunks: list[_Part], indices: Positions, numbers: Floats | Indices, are_tame: bool) -> Iterator[Edit]:
    for parts in _batches(chunks):
        texts = spelling.texts_of(numbers[parts[0].wanted.start : parts[-1].wanted.stop])
        if len(parts) > 1 or (parts[0].rows.plain and len(texts) > _FEW):
            results = _together(parts, indices, texts)
        else:
            results = [_one_by_one(parts[0], indices, texts)]
        for part, (start, end, text) in zip(parts, results, strict=True):
            old, whole = part.rows, part.span
            span = Span(part.segment, whole.start + start, whole.start + end)
            if not (are_tame and old.fits_json):
                yield Edit(span, text)
                continue
            new = Rows(old.text[:start] + text + old.text[end:], shape=old.shape, count=old.count, fits_json=True)
            if numbers.dtype.kind != "f" and "numbers" in old.memo:
                new.memo["numbers"] = part.put(old.memo["numbers"], indices, numbers)
            edit = Prepared(span, text)
            edit.whole, edit.leaves = whole, [new]
            yield edit


class _Restocked(Unwritten):
    """Gives `Unprinted` rows other numbers."""

    written: tuple[list[_Part], Positions, Floats | Indices]

    def alone(self) -> Iterable[Edit]:
        return _respelled(*self.written, are_tame=False)


def _can_hold(rows: Unprinted, indices: Positions, first: int, numbers: Floats | Indices) -> bool:
    """It prints its times, and perhaps all, as whole numbers."""
    if numbers.dtype.kind != "f":
        return True
    return not rows.are_whole and not (rows.shape.keyed and 0 in (indices - first) % rows.shape.numbers)


def _written(tables: Sequence[Table], indices: Positions, numbers: Floats | Indices) -> Iterator[Edit]:
    are_tame, in_text = bool((np.abs(numbers) < _LEAST_ROUNDED).all()), []
    stored = spelling.as_written(numbers) if numbers.dtype.kind == "f" else numbers
    for part in _parts(tables, indices):
        old = part.rows
        if are_tame and type(old) is Unprinted and _can_hold(old, indices[part.wanted], part.first, numbers):
            edit = _Restocked.of(part.span, [old.editable(part.put(old.memo["stored"], indices, stored))])
            edit.written = [part], indices, numbers
            yield edit
        else:
            in_text.append(part)
    yield from _respelled(in_text, indices, numbers, are_tame)


def time_indices(tracks: Sequence[Table]) -> Positions:
    """Where the time of each key is, among the `numbers_of` some tracks or events."""
    return decoding.time_indices([rows for track in tracks for rows in track.entity.rows])


def write_times(tracks: Sequence[Table], old: Floats, new: Floats) -> Iterator[Edit]:
    """Gives the keys of many tracks or events new times. The arrays run on from one track to the next."""
    moved = (new != old) & np.isfinite(old)
    edits = _written(tracks, time_indices(tracks)[moved], new[moved].astype(np.int64))
    return (edit if isinstance(edit, Unwritten) else WholeNumbers(*edit) for edit in edits)


def _changed(old: Floats, new: Floats | Indices) -> Positions:
    if new.dtype.kind != "f":
        return np.flatnonzero(old != new)
    return np.flatnonzero((spelling.as_stored(old) != spelling.as_stored(new)) & ~(np.isnan(old) & np.isnan(new)))


def write_numbers(table: Table, indices: Positions, numbers: Floats | Indices) -> Iterator[Edit]:
    """Gives the numbers at some rising indices new values. Those that are integers are written as such."""
    indices, numbers = indices.ravel(), numbers.ravel()
    changed = _changed(table.take(indices), numbers)
    return _written([table], indices[changed], numbers[changed])


def numbers_of(tables: Sequence[Table]) -> Floats:
    """The `flat` of each table, end to end."""
    runs = [rows for table in tables for rows in table.entity.rows]
    decoding.decode_together(runs)
    return decoding.joined(runs)


def write_all(tables: Sequence[Table], numbers: Floats | Indices) -> Iterator[Edit]:
    """Gives new values to all that `numbers_of` gives. For many tables this is much quicker than writing to each."""
    numbers = numbers.ravel()
    changed = _changed(numbers_of(tables), numbers)
    return _written(tables, changed, numbers[changed])


def write(table: Table, values: Floats | Indices) -> Iterator[Edit]:
    """Gives each row, or each key, a new value."""
    firsts = table.first_indices() + (table.entity.kind is TRACK)
    return write_numbers(table, firsts[:, None] + np.arange(table.width), values)


def skin_spellings(table: Table) -> set[bool]:
    """Whether the rows of a skin stand in braces: one answer, or both."""
    return {rows.shape.width > 0 for rows in table.entity.rows}


def brace_skin(table: Table, braced: bool) -> Iterator[Edit]:
    """Puts braces round the rows of a skin that lack them, or takes all away."""
    segment = table.entity.segment
    for rows, first, _ in _chunks(table):
        text = rows.text
        if rows.shape.width and not braced:
            text = _BRACE.sub(lambda match: match[1] or b"", text)
        elif braced and not rows.shape.width:
            parts, end = list[bytes](), 0
            for index, token in enumerate(row_text.number_tokens(rows), start=first):
                if (column := index % table.width) in (0, table.width - 1):
                    parts += (text[end : token.start], (b"%b }" if column else b"{ %b") % token.text)
                    end = token.end
            text = b"".join(parts) + text[end:]
        if text != rows.text:
            start = segment.offset_of(rows)
            yield Edit(Span(segment, start, start + len(rows.text)), text)
