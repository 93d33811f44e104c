"""The numbers in a chunk of rows, as an array. They are decoded when first asked for, and kept with their chunk."""

import re
import struct
from collections.abc import Iterable

import msgspec
import numpy as np
from numpy.typing import NDArray

from mdl_ls.model.tables import row_text, spelling
from mdl_ls.syntax import Rows, to_float
from mdl_ls.syntax.leaves import Unprinted
from mdl_ls.syntax.rows import CHUNK_BYTES
from mdl_ls.syntax.tokens import LINE_COMMENT

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Indices = NDArray[np.int64]
Marks = NDArray[np.bool_]

_FLATTEN = bytes.maketrans(b":{}InTaOut", b",         ")
_COMMENT = re.compile(LINE_COMMENT)
_NEGATIVE_ZERO = re.compile(rb"-0(?<![eE]-0)(?![.\deE])")
_read_floats = msgspec.json.Decoder(tuple[float, ...]).decode
_NEAR, _USUAL_NUMBER_BYTES = 1000, 24
_SPELLED_AT_ONCE = 1 << 13
_FURTHEST = 2.0**62


def as_indices(numbers: Floats) -> Indices:
    """Whole numbers, with those that no index can be brought within range."""
    return np.fmin(np.fmax(numbers, -_FURTHEST), _FURTHEST).astype(np.int64)


def _decode_irregular(rows: Rows, exact: bool = False) -> Floats:
    if rows.count == 1:
        return np.array([to_float(token.text) for token in row_text.number_tokens(rows)])
    return (_decode_words if exact else _decode_as_json)(_COMMENT.sub(b"", rows.text))


def _decode_words(text: bytes) -> Floats:
    return np.array(list(map(float, text.translate(_FLATTEN).replace(b",", b" ").split())))


def _decode_as_json(text: bytes) -> Floats:
    try:
        values = _read_floats(bytearray().join((b"[", text.rstrip(b", \t"), b"]")).translate(_FLATTEN))
    except msgspec.DecodeError:  # A spelling that JSON lacks, or a number too large for a float.
        return _decode_words(text)
    # Three times as fast as `np.array(values)`. A tuple is passed on without a copy.
    return np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values))


def numbers(rows: Rows) -> Floats:
    """Every number in the rows, flat and read-only. `-0` may come out as 0; see `exact_numbers`."""
    if "numbers" not in rows.memo:
        if type(rows) is Unprinted:
            _spell_together([rows])
        else:
            rows.memo["numbers"] = _decode_as_json(rows.text) if rows.fits_json else _decode_irregular(rows)
    array: Floats = rows.memo["numbers"]
    return array


def peek(rows: Rows, index: int, count: int) -> list[float] | None:
    """Some of `numbers`, if they can be had without reading all the rows."""
    if "numbers" in rows.memo or type(rows) is Unprinted:
        found: list[float] = numbers(rows)[index : index + count].tolist()
        return found
    if not rows.fits_json or rows.shape.keyed or (end := index + count) > _NEAR:
        return None
    texts = rows.text[: end * _USUAL_NUMBER_BYTES].split(b",", end)
    return list(map(float, b" ".join(texts[index:end]).translate(_FLATTEN).split())) if len(texts) > end else None


def exact_numbers(rows: Rows) -> Floats:
    """As `numbers`, keeping the sign of every zero."""
    if not rows.fits_json:
        return _decode_irregular(rows, exact=True)
    # The pattern stops at every negative fraction, so first see in bulk whether there is any `-0`.
    text = np.frombuffer(rows.text, np.uint8)
    ends_number = (text[2:] < ord(".")) | (text[2:] > ord("9"))
    is_exact = not np.count_nonzero((text[:-2] == ord("-")) & (text[1:-1] == ord("0")) & ends_number)
    return _decode_as_json(rows.text if is_exact else _NEGATIVE_ZERO.sub(b"-0.0", rows.text))


def decode_together(leaves: Iterable[Rows]) -> None:
    """Makes `numbers` ready for many short runs, which is quicker than one at a time."""
    batch, unprinted, size = list[Rows](), list[Rows](), 0
    for rows in leaves:
        if rows.fits_json and "numbers" not in rows.memo:
            if type(rows) is Unprinted:
                unprinted.append(rows)
                continue
            batch.append(rows)
            if (size := size + len(rows.text)) >= CHUNK_BYTES:
                _decode_batch(batch)
                batch, size = [], 0
    if batch:
        _decode_batch(batch)
    if unprinted:
        _spell_together(unprinted)


def _spell_together(leaves: list[Rows]) -> None:
    """Gives editable rows the numbers that their text would spell, so that an edit of either has the same result."""
    array, start = np.concatenate([rows.memo["stored"] for rows in leaves]), 0
    for first in range(0, len(array), _SPELLED_AT_ONCE):
        part = array[first : first + _SPELLED_AT_ONCE]
        part[:] = _decode_as_json(spelling.as_json(spelling.as_written(part))[1:-1])
    for rows in leaves:
        stored, step = rows.memo["stored"], rows.shape.numbers
        own = rows.memo["numbers"] = array[start : (start := start + len(stored))]
        if rows.shape.keyed:
            own[::step] = stored[::step]


def _decode_batch(batch: list[Rows]) -> None:
    array, start = _decode_as_json(b"".join([rows.text for rows in batch])), 0
    for rows in batch:
        rows.memo["numbers"] = array[start : (start := start + rows.count * rows.shape.numbers)]


def joined(runs: list[Rows]) -> Floats:
    parts = [numbers(rows) for rows in runs]
    return parts[0] if len(parts) == 1 else np.concatenate(parts or [np.empty(0)])
