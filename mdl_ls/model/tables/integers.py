"""What the whole numbers in a geoset's tables come to. Each answer is kept with its chunk."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from mdl_ls.model.entities import Entity
from mdl_ls.model.tables import decoding, row_text
from mdl_ls.model.tables.decoding import Indices, as_indices
from mdl_ls.syntax import Rows
from mdl_ls.syntax.tokens import BLOCK_COMMENT, LINE_COMMENT

_COMMENT = re.compile(LINE_COMMENT + b"|" + BLOCK_COMMENT)
_WORTH_SCANNING = 2000
"""Bytes. Below this, NumPy's cost for each call outweighs decoding."""


def _bare_text(rows: Rows) -> bytes:
    return rows.text if rows.plain or b"/" not in rows.text else _COMMENT.sub(b" ", rows.text)


def first_fraction(rows: Rows) -> int | None:
    """Which number is the first not to be spelled as a whole one."""
    text = _bare_text(rows)
    if b"." not in text and b"e" not in text and b"E" not in text and (rows.plain or b"n" not in text.lower()):
        return None
    tokens = row_text.number_tokens(rows)
    return next((index for index, token in enumerate(tokens) if not token.text.lstrip(b"+-").isdigit()), None)


def is_whole(table: Entity) -> bool:
    """Whether all of a table could be read, as whole numbers."""
    return not table.damaged and all(decoding.remembered(rows, first_fraction) is None for rows in table.rows)


def _distinct(rows: Rows) -> frozenset[int]:
    if rows.plain:
        text = rows.text.translate(None, b"{}") if rows.shape.width else rows.text
        first = text[: text.find(b",") + 1]
        if len(first) * rows.count == len(text) and first * rows.count == text:  # All are the same.
            text = first
        with suppress(orjson.JSONDecodeError):  # A number may be too large for a float.
            return frozenset(map(int, set(orjson.loads(b"[%b]" % text.rstrip(b",")))))
    return frozenset(as_indices(np.unique(decoding.numbers(rows))).tolist())


def distinct(table: Entity) -> frozenset[int]:
    return frozenset[int]().union(*[decoding.remembered(rows, _distinct) for rows in table.rows])


def _largest_in(text: bytes) -> int | None:
    """Finds the longest runs of digits and narrows them digit by digit: several times as fast as decoding."""
    digits = np.frombuffer(text, np.uint8) - np.uint8(ord("0"))
    starts = is_digit = digits < 10
    length = 1
    while (longer := starts[:-1] & is_digit[length:]).any():
        starts, length = longer, length + 1
        if length > 9:
            return None
    largest = 0
    for place in range(length):
        column = digits[place : place + len(starts)]
        best = (column * starts.view(np.uint8)).max()
        starts = starts & (column == best)
        largest = largest * 10 + int(best)
    return largest


def _reach(rows: Rows) -> float:
    """The largest number, or infinity if one is negative."""
    text = _bare_text(rows)
    if len(text) < 20 and text.strip().isdigit():
        return int(text)
    if rows.plain and b"-" not in text:
        if len(text) < _WORTH_SCANNING:
            with suppress(orjson.JSONDecodeError):
                return float(max(orjson.loads(b"[%b]" % text.translate(None, b"{}").rstrip(b","))))
        elif (largest := _largest_in(text)) is not None:
            return largest
    found = _distinct(rows)
    return max(found) if min(found) >= 0 else np.inf


def outside(table: Entity, size: int) -> tuple[int, int, int] | None:
    """Of the numbers that are not from 0 to `size - 1`: which is the first, its value, and how many there are."""
    first, count, before = None, 0, 0
    for rows in table.rows:
        if decoding.remembered(rows, _reach) >= size:
            numbers = decoding.numbers(rows)
            wrong = np.flatnonzero((numbers < 0) | (numbers >= size))
            first = first or (before + int(wrong[0]), int(as_indices(numbers[wrong[:1]])[0]))
            count += len(wrong)
        before += rows.count * rows.shape.numbers
    return (*first, count) if first else None


class Tally(NamedTuple):
    """Some of a skin's vertices."""

    vertices: int = 0
    first: int = 0


class Skin(NamedTuple):
    bones: frozenset[int]
    """Those with a weight above 0."""
    unweighted: Tally
    unbalanced: Tally
    """The weights add up to something, but not to 255."""
    overflowing: Tally
    """A weight does not fit a byte."""
    worst_error: int


def _summary(rows: Indices, vertices: Indices) -> Skin:
    def tally(mask: NDArray[np.bool_]) -> Tally:
        count = int(np.count_nonzero(mask))
        return Tally(count, int(vertices[mask.argmax()]) if count else 0)

    weights = rows[:, 4:].T.clip(-1, 256)
    sums = weights[0] + weights[1] + weights[2] + weights[3]
    either = weights[0] | weights[1] | weights[2] | weights[3]
    fits = (either >= 0) & (either < 256)
    unbalanced = fits & (sums != 255) & (sums != 0)
    named = rows[:, :4].T[weights > 0]
    is_small = len(named) and named.min() >= 0 and named.max() < 2**16
    bones = np.flatnonzero(np.bincount(named)) if is_small else named
    worst = int(np.abs(sums[unbalanced] - 255).max(initial=0))
    return Skin(frozenset(bones.tolist()), tally(fits & (sums == 0)), tally(unbalanced), tally(~fits), worst)


def _chunk_skin(rows: Rows, skip: int) -> tuple[Skin, list[int], list[int]]:
    """The whole vertices in a chunk, and the numbers before and after them."""
    if (Skin, skip) not in rows.memo:
        numbers = decoding.numbers(rows).clip(-(2.0**62), 2.0**62).astype(np.int64)
        count = max(len(numbers) - skip, 0) // 8
        end = skip + count * 8
        summary = _summary(numbers[skip:end].reshape(-1, 8), np.arange(count))
        rows.memo[Skin, skip] = summary, numbers[:skip].tolist(), numbers[end:].tolist()
    found: tuple[Skin, list[int], list[int]] = rows.memo[Skin, skip]
    return found


def _merged(tallies: list[tuple[int, Tally]]) -> Tally:
    found = [(start + tally.first, tally.vertices) for start, tally in tallies if tally.vertices]
    return Tally(sum(count for _, count in found), min(found)[0]) if found else Tally()


def skin_of(table: Entity) -> Skin | None:
    """None where the table cannot be read as whole vertices."""
    if Skin not in table.memo:
        table.memo[Skin] = _skin_of(table) if is_whole(table) and decoding.number_count(table) % 8 == 0 else None
    skin: Skin | None = table.memo[Skin]
    return skin


def _skin_of(table: Entity) -> Skin:
    parts: list[tuple[int, Skin]] = []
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
    return Skin(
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
        parts = [(vertex * 8, np.array(row_text.row_values(table, vertex))) for vertex in cut]
        for start, numbers in [*parts, (before + skip, np.asarray(whole))]:
            values = as_indices(numbers[: len(numbers) // 8 * 8]).reshape(-1, 8)
            is_named = np.isin(values[:, :4], list(bones)) & (values[:, 4:] > 0)
            if is_named.any():
                vertex, place = divmod(int(is_named.argmax()), 4)
                return start + vertex * 8 + place, int(values[vertex, place])
        before += size
    raise LookupError("no vertex has weight on these bones")


def outside_int32(table: Entity) -> int | None:
    """Which number is the first that fits 32 bits neither with a sign nor without."""
    if all(-(2**31) <= number < 2**32 for number in distinct(table)):
        return None
    numbers = decoding.flat(table)
    return int(((numbers < -(2**31)) | (numbers >= 2**32)).argmax())
