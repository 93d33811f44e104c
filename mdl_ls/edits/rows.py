"""Changes to many rows of a table or track at once. Numbers that do not change keep their spelling."""

import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import decoding, row_text
from mdl_ls.syntax import Rows, Span

Marks = NDArray[np.bool_]


def marked_runs(marks: Marks) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch of marks."""
    return (run.span() for run in re.finditer(b"\1+", marks.tobytes()))


def chunks(table: Entity, per_number: bool = False) -> Iterator[tuple[Rows, slice]]:
    """Each run of a table, with which of the table's rows, or numbers, it holds."""
    first = 0
    for rows in table.rows:
        yield rows, slice(first, first := first + rows.count * (rows.shape.numbers if per_number else 1))


def delete_rows(model: Model, table: Entity, gone: Marks) -> list[Edit]:
    """Removes the marked ones of `layout.row_spans(table)`. The count in the heading is left to the caller."""
    spans = []
    for rows, part in chunks(table):
        if runs := list(marked_runs(gone[part])):
            base, bounds = table.segment.offset_of(rows), splice.row_bounds(rows)
            spans += [Span(table.segment, base + bounds[start], base + bounds[end]) for start, end in runs]
    return splice.close_gaps(model, spans)


def with_numbers(table: Entity, rows: Rows, new: Iterable[tuple[int, bytes]]) -> list[Edit]:
    """Rewrites some numbers of a run, given in order by their place in it. One edit does them all."""
    parts, first, position = list[bytes](), 0, 0
    for place, text in new:
        start, end = row_text.bounds(rows, place)
        if not parts:
            first = position = start
        parts += (rows.text[position:start], text)
        position = end
    base = table.segment.offset_of(rows)
    return [Edit(Span(table.segment, base + first, base + position), b"".join(parts))] if parts else []


def renumbered(table: Entity | None, mapping: Mapping[int, int]) -> Iterator[Edit]:
    """Rewrites a table that holds nothing but indices."""
    for rows in table.rows if table else ():
        assert table
        numbers = enumerate(decoding.numbers(rows).tolist())
        yield from with_numbers(table, rows, [(at, b"%d" % mapping[old]) for at, old in numbers if old in mapping])
