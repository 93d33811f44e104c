"""The index lists of `Faces`: taking triangles out of them, and writing them as one list or as many."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.rows import marked_runs, write_all
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.tables import Marks, Table, as_indices, row_text
from mdl_ls.syntax import Block, Span
from mdl_ls.syntax.tokens import NUMBERS, tokenize


def _lists(table: Entity) -> list[tuple[Span, int]]:
    """Each list, with the white space before it and the comment after it, and how many indices it has."""
    segment, found = table.segment, []
    for node, size in Table(table).list_runs():
        if isinstance(node, Block):
            found.append((splice.whole_span(table, node.head).to(splice.whole_span(table, node.last_leaf)), size))
        else:
            base, bounds = segment.offset_of(node), pairwise(row_text.row_bounds(node))
            found += [(Span(segment, base + start, base + end), size) for start, end in bounds]
    return found


def triangle_tables(faces: Entity) -> list[Entity]:
    """Raises `MdlError` unless every list is of whole triangles."""
    for table in faces.children:
        if table.field.name != "Triangles":
            raise MdlError(f"only `Triangles` can be rewritten, and this geoset has `{table.field.name}`")
        if table.damaged or table.broken or any(size % 3 for _, size in Table(table).list_runs()):
            raise MdlError("a list in `Faces` is not a whole number of triangles; mend that first")
    return faces.children


def delete_triangles(model: Model, faces: Entity, gone: list[Marks]) -> Iterator[Edit]:
    """`gone` marks the triangles of each table. Some must stay."""
    lists = indices = 0
    for table, triangles in zip(faces.children, gone, strict=True):
        if triangles.all():
            yield splice.delete(model, faces, table)
            continue
        marks, first, emptied = np.repeat(triangles, 3), 0, []
        flags = marks.tobytes()
        for span, size in _lists(table):
            count = flags.count(1, first, first + size)
            if count == size:
                emptied.append(span)
            elif count:
                yield from _shortened(table, first, marks[first : first + size])
            first += size
            indices += size - count
            if count < size:
                lists += 1
        yield from splice.close_gaps(model, emptied)
    yield from splice.set_counts(faces, lists, indices)


def turn_round(table: Table, wanted: Marks | None = None) -> Iterator[Edit]:
    """Makes the marked triangles of a table, or all, face the other way."""
    corners = as_indices(table.flat).reshape(-1, 3)
    return write_all(
        [table], corners[:, ::-1] if wanted is None else np.where(wanted[:, None], corners[:, ::-1], corners)
    )


def _shortened(table: Entity, first: int, gone: Marks) -> Iterator[Edit]:
    def number(index: int) -> Span:
        return Table(table).number_span(first + index)

    for start, end in marked_runs(gone):
        if end < len(gone):
            yield Edit(Span(table.segment, number(start).start, number(end).start), b"")
        else:  # The last index has no comma after it.
            yield Edit(Span(table.segment, number(start - 1).end, number(end - 1).end), b"")


def regroup(model: Model, faces: Entity, one_to_a_row: bool) -> list[Edit]:
    """Writes each triangle as a list of its own, or all those of a table as one list."""
    edits, lists, indices = list[Edit](), 0, 0
    for table in triangle_tables(faces):
        if not (old := _lists(table)):
            continue
        whole, start = old[0][0].to(old[-1][0]), splice.line_start(model, table)
        text = splice.text_of(whole)
        if b"/" not in text:
            numbers = text.translate(bytes.maketrans(b"{},", b"   ")).split()
        else:
            numbers = [token.text for token in tokenize(text) if token.kind in NUMBERS]
        size = 3 if one_to_a_row else max(len(numbers), 1)
        rows = [b"{ %b }," % b", ".join(numbers[at : at + size]) for at in range(0, len(numbers), size)]
        edits.append(splice.rewrite(model, whole, start + start.join([*splice.comments_in(whole), *rows])))
        lists, indices = lists + len(rows), indices + len(numbers)
    return [*splice.set_counts(faces, lists, indices), *edits]
