"""The numbers in tables and tracks, as arrays. They are decoded when first asked for, and kept with their chunk."""

import re
import struct
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray

from mdl_ls.model.entities import Entity
from mdl_ls.model.tables import row_text
from mdl_ls.schema import TRACK
from mdl_ls.schema.types import INTS, SKIN
from mdl_ls.syntax import Rows, Span, to_float
from mdl_ls.syntax.rows import CHUNK_BYTES
from mdl_ls.syntax.tokens import LINE_COMMENT

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Indices = NDArray[np.int64]
Marks = NDArray[np.bool_]
T = TypeVar("T")

_FLATTEN = bytes.maketrans(b":{}InTaOut", b",         ")
_COMMENT = re.compile(LINE_COMMENT)
_NEGATIVE_ZERO = re.compile(rb"-0(?<![eE]-0)(?![.\deE])")


def as_indices(numbers: Floats) -> Indices:
    """Whole numbers, with those that no index can be brought within range."""
    return np.nan_to_num(numbers, nan=-(2.0**62)).clip(-(2.0**62), 2.0**62).astype(np.int64)


def _decode_irregular(rows: Rows, exact: bool = False) -> Floats:
    if rows.count == 1:
        return np.array([to_float(token.text) for token in row_text.number_tokens(rows)])
    return (_decode_words if exact else _decode_plain)(_COMMENT.sub(b"", rows.text))


def _decode_words(text: bytes) -> Floats:
    return np.array(list(map(float, text.translate(_FLATTEN).replace(b",", b" ").split())))


def _decode_plain(text: bytes) -> Floats:
    try:
        values = orjson.loads(b"[%b]" % text.translate(_FLATTEN).rstrip(b", \t"))
    except orjson.JSONDecodeError:  # A spelling that JSON lacks, or a number too large for a float.
        return _decode_words(text)
    # Three times as fast as `np.array(values)`.
    return np.frombuffer(struct.pack(f"{len(values)}d", *values))


def numbers(rows: Rows) -> Floats:
    """Every number in the rows, flat and read-only. `-0` may come out as 0; see `exact_numbers`."""
    if "numbers" not in rows.memo:
        rows.memo["numbers"] = _decode_plain(rows.text) if rows.plain else _decode_irregular(rows)
    array: Floats = rows.memo["numbers"]
    return array


def remembered(rows: Rows, compute: Callable[[Rows], T]) -> T:
    """A fact about one chunk, which an edit to the rest of its table does not work out again."""
    if compute not in rows.memo:
        rows.memo[compute] = compute(rows)
    value: T = rows.memo[compute]
    return value


def exact_numbers(rows: Rows) -> Floats:
    """As `numbers`, keeping the sign of every zero."""
    if not rows.plain:
        return _decode_irregular(rows, exact=True)
    # The pattern stops at every negative fraction, so first see in bulk whether there is any `-0`.
    text = np.frombuffer(rows.text, np.uint8)
    after_minus_zero = text[2:][(text[:-2] == ord("-")) & (text[1:-1] == ord("0"))]
    is_exact = ((after_minus_zero >= ord(".")) & (after_minus_zero <= ord("9"))).all()
    return _decode_plain(rows.text if is_exact else _NEGATIVE_ZERO.sub(b"-0.0", rows.text))


def decode_together(leaves: Iterable[Rows]) -> None:
    """Makes `numbers` ready for many short runs, which is quicker than one at a time."""
    batch: list[Rows] = []
    size = 0
    for rows in leaves:
        if rows.plain and "numbers" not in rows.memo:
            batch.append(rows)
            if (size := size + len(rows.text)) >= CHUNK_BYTES:
                _decode_batch(batch)
                batch, size = [], 0
    _decode_batch(batch)


def _decode_batch(batch: list[Rows]) -> None:
    array, start = _decode_plain(b"".join([rows.text for rows in batch])), 0
    for rows in batch:
        rows.memo["numbers"] = array[start : (start := start + rows.count * rows.shape.numbers)]


def number_count(table: Entity) -> int:
    return sum([rows.count * rows.shape.numbers for rows in table.rows])


def length(table: Entity) -> int:
    """How many rows, keys or lists there are. Skin weights count eight numbers as one, braced or not."""
    return number_count(table) // 8 if table.field.type is SKIN else table.row_count


def flat(table: Entity) -> Floats:
    """Every number of a table or track, in the order of the text."""
    parts = [numbers(rows) for rows in table.rows]
    return parts[0] if len(parts) == 1 else np.concatenate(parts or [np.empty(0)])


def values(table: Entity) -> Floats:
    """A table's rows, one to a row of the array. Bare numbers and index lists give a flat array."""
    array, width = flat(table), table.field.type.width
    return array[: len(array) // width * width].reshape(-1, width) if width and table.field.type is not INTS else array


class Keys(NamedTuple):
    times: Floats
    values: Floats
    """One row for each key, even for a bare number."""
    in_tangents: Floats
    """Where a key has no tangents, they repeat its value."""
    out_tangents: Floats


def _keys_in(rows: Rows) -> Keys:
    width = max(rows.shape.width, 1)
    array = numbers(rows).reshape(rows.count, -1)
    value = array[:, 1 : 1 + width]
    if rows.shape.tangents:
        return Keys(array[:, 0], value, array[:, 1 + width : 1 + 2 * width], array[:, 1 + 2 * width :])
    return Keys(array[:, 0], value, value, value)


def keys(track: Entity) -> Keys:
    if "keys" not in track.memo:
        parts = [_keys_in(rows) for rows in track.rows]
        if not parts:
            empty = np.empty((0, track.field.type.width or 1))
            parts = [Keys(np.empty(0), empty, empty, empty)]
        track.memo["keys"] = parts[0] if len(parts) == 1 else Keys(*map(np.concatenate, zip(*parts, strict=True)))
    found: Keys = track.memo["keys"]
    return found


def times(track: Entity) -> Floats:
    """The times of a track's keys, or of an event track."""
    return keys(track).times if track.kind is TRACK else flat(track)


def number_span(table: Entity, index: int) -> Span:
    """Where `flat(table)[index]` is."""
    for rows in table.rows:
        if index < (size := rows.count * rows.shape.numbers):
            return row_text.number_span(table, rows, index)
        index -= size
    raise IndexError(index)


def row_span(table: Entity, row: int) -> Span:
    """From the first number of a row to its last; for a key, only its time. Index lists count a number as a row."""
    if table.kind is TRACK:
        for rows in table.rows:
            if row < rows.count:
                return row_text.number_span(table, rows, row * rows.shape.numbers)
            row -= rows.count
        raise IndexError(row)
    width = table.field.type.width or 1
    return number_span(table, row * width).to(number_span(table, row * width + width - 1))
