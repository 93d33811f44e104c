"""Writes to a `Table`. Numbers that do not change keep their spelling, and comments stay."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Model
from mdl_ls.model.tables import Floats, Indices, Marks, Positions, Table, row_text, spelling
from mdl_ls.schema import TRACK
from mdl_ls.syntax import Rows, Span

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


def write_texts(table: Table, indices: Sequence[int], texts: Sequence[bytes]) -> Iterator[Edit]:
    """Spells the numbers at some rising indices anew, with one edit for many."""
    segment = table.entity.segment
    for rows, first, end in _chunks(table):
        parts: list[bytes] = []
        start = position = 0
        for at in range(bisect_left(indices, first), bisect_left(indices, end)):
            before, after = row_text.bounds(rows, indices[at] - first)
            if not parts:
                start = position = before
            parts += (rows.text[position:before], texts[at])
            position = after
        if parts:
            base = segment.offset_of(rows)
            yield Edit(Span(segment, base + start, base + position), b"".join(parts))


def write_numbers(table: Table, indices: Positions, numbers: Floats | Indices) -> Iterator[Edit]:
    """Gives the numbers at some rising indices new values. Those that are integers are written as such."""
    indices, numbers = indices.ravel(), numbers.ravel()
    old = table.take(indices)
    if numbers.dtype.kind == "f":
        changed = (spelling.as_stored(old) != spelling.as_stored(numbers)) & ~(np.isnan(old) & np.isnan(numbers))
    else:
        changed = old != numbers
    return write_texts(table, indices[changed].tolist(), spelling.texts_of(numbers[changed]))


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
