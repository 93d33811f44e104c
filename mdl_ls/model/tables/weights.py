"""The rows of `SkinWeights`: four bones, then their four weights. What they come to is kept with each chunk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import decoding
from mdl_ls.model.tables.decoding import Indices, as_indices
from mdl_ls.model.tables.integers import is_whole
from mdl_ls.model.tables.table import Table
from mdl_ls.syntax import Rows, Span

BONES = 4
"""In a row. A bone's weight stands this many numbers after it."""
WHOLE = 255
"""What a vertex's weights add up to."""
WIDE_SINCE = 1400
"""The version from which MDX stores each number in two bytes."""


def bones_and_weights(table: Entity) -> tuple[Indices, Indices]:
    rows = as_indices(Table(table).values)
    return rows[:, :BONES], rows[:, BONES:]


def of_vertex(table: Entity, vertex: int) -> list[tuple[float, float]]:
    """Each of the four bones, with its weight. Empty if there is no such row."""
    row = Table(table).value(vertex)
    return list(zip(row[:BONES], row[BONES:], strict=True))


def weights_span(table: Entity, vertex: int) -> Span:
    numbers = Table(table)
    first = numbers.first_index(vertex) + BONES
    return numbers.number_span(first).to(numbers.number_span(first + BONES - 1))


def left_over(table: Entity) -> int:
    """How many numbers come after the last whole row."""
    return Table(table).number_count % (2 * BONES)


class Vertices(NamedTuple):
    """Some of a skin's vertices."""

    total: int = 0
    first: int = 0


class Summary(NamedTuple):
    bones: frozenset[int]
    """Those with a weight above 0."""
    unweighted: Vertices
    unbalanced: Vertices
    """The weights add up to something, but not to 255."""
    overflowing: Vertices
    """A weight does not fit a byte."""
    worst_error: int


def _summary(rows: Indices, vertices: Indices) -> Summary:
    def some(mask: NDArray[np.bool_]) -> Vertices:
        count = int(np.count_nonzero(mask))
        return Vertices(count, int(vertices[mask.argmax()]) if count else 0)

    weights = rows[:, 4:].T.clip(-1, 256)
    sums = weights[0] + weights[1] + weights[2] + weights[3]
    either = weights[0] | weights[1] | weights[2] | weights[3]
    fits = (either >= 0) & (either < 256)
    unbalanced = fits & (sums != 255) & (sums != 0)
    named = rows[:, :4].T[weights > 0]
    is_small = len(named) and named.min() >= 0 and named.max() < 2**16
    bones = np.flatnonzero(np.bincount(named)) if is_small else named
    worst = int(np.abs(sums[unbalanced] - 255).max(initial=0))
    return Summary(frozenset(bones.tolist()), some(fits & (sums == 0)), some(unbalanced), some(~fits), worst)


@remembered
def _chunk_skin(rows: Rows, skip: int) -> tuple[Summary, list[int], list[int]]:
    """The whole vertices in a chunk, and the numbers before and after them."""
    numbers = decoding.numbers(rows).clip(-(2.0**62), 2.0**62).astype(np.int64)
    count = max(len(numbers) - skip, 0) // 8
    end = skip + count * 8
    summary = _summary(numbers[skip:end].reshape(-1, 8), np.arange(count))
    return summary, numbers[:skip].tolist(), numbers[end:].tolist()


def _merged(parts: list[tuple[int, Vertices]]) -> Vertices:
    found = [(start + some.first, some.total) for start, some in parts if some.total]
    return Vertices(sum(count for _, count in found), min(found)[0]) if found else Vertices()


@remembered
def summary_of(table: Entity) -> Summary | None:
    """None where the table cannot be read as whole vertices."""
    if not is_whole(table) or left_over(table):
        return None
    parts: list[tuple[int, Summary]] = []
    # Bare rows are cut into chunks at any number, so some vertices lie across a cut.
    cut_numbers: list[int] = []
    cut_vertices: dict[int, None] = {}
    before = 0
    for rows in table.rows:
        summary, head, tail = _chunk_skin(rows, -before % 8)
        parts.append((-(-before // 8), summary))
        cut_numbers += head + tail
        before += rows.count * rows.shape.numbers
        if before % 8:
            cut_vertices[before // 8] = None
    if cut_numbers:
        parts.append((0, _summary(np.array(cut_numbers).reshape(-1, 8), np.array(list(cut_vertices)))))
    return Summary(
        frozenset[int]().union(*[part.bones for _, part in parts]),
        _merged([(start, part.unweighted) for start, part in parts]),
        _merged([(start, part.unbalanced) for start, part in parts]),
        _merged([(start, part.overflowing) for start, part in parts]),
        max([part.worst_error for _, part in parts], default=0),
    )


def first_weighted(table: Entity, bones: set[int]) -> tuple[int, int]:
    """Which number of a skin is the first to give weight to one of these bones, and that bone."""
    before = 0
    for rows in table.rows:
        skip, size = -before % 8, rows.count * rows.shape.numbers
        cut = [before // 8] if skip else []
        whole = () if bones.isdisjoint(_chunk_skin(rows, skip)[0].bones) else decoding.numbers(rows)[skip:]
        parts = [(vertex * 8, np.array(Table(table).value(vertex))) for vertex in cut]
        for start, numbers in [*parts, (before + skip, np.asarray(whole))]:
            values = as_indices(numbers[: len(numbers) // 8 * 8]).reshape(-1, 8)
            is_named = np.isin(values[:, :4], list(bones)) & (values[:, 4:] > 0)
            if is_named.any():
                vertex, place = divmod(int(is_named.argmax()), 4)
                return start + vertex * 8 + place, int(values[vertex, place])
        before += size
    raise LookupError("no vertex has weight on these bones")
