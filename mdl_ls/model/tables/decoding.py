"""The numbers in a chunk of rows, as an array. They are decoded when first asked for, and kept with their chunk."""

import re
import struct
from collections.abc import Iterable
from typing import TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from mdl_ls.model.tables import row_text, spelling
from mdl_ls.syntax import Rows, to_float
from mdl_ls.syntax.leaves import Unprinted
from mdl_ls.syntax.rows import CHUNK_BYTES

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Indices = NDArray[np.int64]
Marks = NDArray[np.bool_]
_Number = TypeVar("_Number", bound=np.generic)

_FLATTEN = bytes.maketrans(b":{}InTaOut", b",         ")
_NEGATIVE_ZERO = re.compile(rb"-0(?<![eE]-0)(?![.\deE])")
_read_floats = msgspec.json.Decoder(tuple[float, ...]).decode
_NEAR, _USUAL_NUMBER_BYTES = 1000, 24
_SPELLED_AT_ONCE = 1 << 13
_FURTHEST = 2.0**62
_POINT, _MINUS, _SMALL_E, _CAPITAL_E, _ZERO = b".-eE0"  # `in` is several times as quick with a number.
_POWERS_OF_TEN = 10 ** np.arange(1, 9, dtype=np.uint32)
_WORTH_NUMPY = 4000
"""Bytes. Below this, its cost for each call outweighs what it saves."""


def as_indices(numbers: Floats) -> Indices:
    """Whole numbers, with those that no index can be brought within range."""
    return np.fmin(np.fmax(numbers, -_FURTHEST), _FURTHEST).astype(np.int64)


def sorted_set(numbers: NDArray[_Number]) -> NDArray[_Number]:
    """Unless it is asked for more, `np.unique` imports `numpy.ma`, which takes longer than most checks."""
    distinct: NDArray[_Number] = np.unique(numbers, return_counts=True)[0]
    return distinct


def _decode_irregular(rows: Rows, exact: bool = False) -> Floats:
    if rows.count == 1:
        return np.array([to_float(token.text) for token in row_text.number_tokens(rows)])
    return (_decode_words if exact else _decode)(row_text.without_comments(rows))


def _decode_words(text: bytes) -> Floats:
    return np.array(list(map(float, text.translate(_FLATTEN).replace(b",", b" ").split())))


def has_fraction(text: bytes) -> bool:
    """Whether a finite number in it is not spelled as a whole one."""
    return _POINT in text or _SMALL_E in text or _CAPITAL_E in text


def _decode_digits(text: bytes) -> Floats | None:
    """Indices, a decimal place at a time, which makes no object for each. None if one is too long."""
    digits = np.frombuffer(b" %b " % text, np.uint8) - np.uint8(_ZERO)
    is_digit = digits < 10
    places = (is_digit[:-1] > is_digit[1:]).nonzero()[0]
    values, goes_on = digits.take(places).astype(np.uint32), np.ones(len(places), np.bool_)
    for power in _POWERS_OF_TEN:
        places -= 1
        found = digits.take(places)
        goes_on &= found < 10
        if not np.count_nonzero(goes_on):
            return values.astype(np.float64)
        values += found * goes_on * power
    return None


def _decode(text: bytes) -> Floats:
    """Of rows without comments."""
    are_indices = len(text) >= _WORTH_NUMPY and not has_fraction(text) and _MINUS not in text
    if are_indices and (indices := _decode_digits(text)) is not None:
        return indices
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
            rows.memo["numbers"] = _decode(rows.text) if rows.fits_json else _decode_irregular(rows)
    array: Floats = rows.memo["numbers"]
    return array


def times(runs: list[Rows]) -> list[Floats]:
    """The first number of each row, for each run. The other numbers of `Unprinted` keys are not spelled for this."""
    as_stored = {rows for rows in runs if rows.shape.keyed and "stored" in rows.memo}
    decode_together([rows for rows in runs if rows not in as_stored])
    return [(rows.memo["stored"] if rows in as_stored else numbers(rows))[:: rows.shape.numbers] for rows in runs]


def peek(rows: Rows, index: int, count: int) -> list[float] | None:
    """Some of `numbers`, if they can be had without reading all the rows."""
    if "numbers" in rows.memo or type(rows) is Unprinted:
        found: list[float] = numbers(rows)[index : index + count].tolist()
        return found
    if not (rows.fits_json or "blanked" in rows.memo) or rows.shape.keyed or (end := index + count) > _NEAR:
        return None
    texts = row_text.without_comments(rows)[: end * _USUAL_NUMBER_BYTES].split(b",", end)
    return list(map(float, b" ".join(texts[index:end]).translate(_FLATTEN).split())) if len(texts) > end else None


def exact_numbers(rows: Rows) -> Floats:
    """As `numbers`, keeping the sign of every zero."""
    if not rows.fits_json:
        return _decode_irregular(rows, exact=True)
    if _MINUS not in rows.text:
        return _decode(rows.text)
    # The pattern stops at every negative fraction, so first see in bulk whether there is any `-0`.
    text = np.frombuffer(rows.text, np.uint8)
    ends_number = (text[2:] < _POINT) | (text[2:] > ord("9"))
    is_exact = not np.count_nonzero((text[:-2] == _MINUS) & (text[1:-1] == _ZERO) & ends_number)
    return _decode(rows.text if is_exact else _NEGATIVE_ZERO.sub(b"-0.0", rows.text))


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
        part[:] = _decode(spelling.as_json(spelling.as_written(part))[1:-1])
    for rows in leaves:
        stored, step = rows.memo["stored"], rows.shape.numbers
        own = rows.memo["numbers"] = array[start : (start := start + len(stored))]
        if rows.shape.keyed:
            own[::step] = stored[::step]


def _decode_batch(batch: list[Rows]) -> None:
    array, start = _decode(b"".join([rows.text for rows in batch])), 0
    for rows in batch:
        rows.memo["numbers"] = array[start : (start := start + rows.count * rows.shape.numbers)]


def joined(runs: list[Rows]) -> Floats:
    parts = [numbers(rows) for rows in runs]
    return parts[0] if len(parts) == 1 else np.concatenate(parts or [np.empty(0)])


def time_indices(runs: list[Rows]) -> Positions:
    """Where each row starts, among the numbers of all these runs. A key starts with its time."""
    sizes = np.array([rows.shape.numbers for rows in runs], np.intp).repeat([rows.count for rows in runs])
    indices: Positions = sizes.cumsum() - sizes
    return indices
