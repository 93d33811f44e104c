"""What the whole numbers in a geoset's tables come to. Each answer is kept with its chunk."""

import re
from contextlib import suppress

import numpy as np
import orjson

from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import decoding, row_text
from mdl_ls.model.tables.decoding import as_indices, sorted_set
from mdl_ls.syntax import Rows
from mdl_ls.syntax.leaves import Unprinted
from mdl_ls.syntax.tokens import BLOCK_COMMENT, LINE_COMMENT

_COMMENT = re.compile(LINE_COMMENT + b"|" + BLOCK_COMMENT)
_WINDOW = 8
_WORTH_SCANNING = 1000
"""Bytes. Below this, NumPy's cost for each call outweighs decoding."""


def _bare_text(rows: Rows) -> bytes:
    return row_text.without_comments(rows) if rows.plain or rows.count > 1 else _COMMENT.sub(b" ", rows.text)


@remembered
def _first_fraction(rows: Rows) -> int | None:
    if type(rows) is Unprinted and rows.are_whole:
        return None
    text = _bare_text(rows)
    if not decoding.has_fraction(text) and (rows.plain or b"n" not in text.lower()):
        return None
    tokens = row_text.number_tokens(rows)
    return next((index for index, token in enumerate(tokens) if not token.text.lstrip(b"+-").isdigit()), None)


def first_fraction(table: Entity) -> int | None:
    """The index of the first number that is not spelled as a whole one."""
    before = 0
    for rows in table.rows:
        if (index := _first_fraction(rows)) is not None:
            return before + index
        before += rows.count * rows.shape.numbers
    return None


def is_whole(table: Entity) -> bool:
    """Whether all of a table could be read, as whole numbers."""
    return not table.damaged and first_fraction(table) is None


@remembered
def _distinct(rows: Rows) -> frozenset[int]:
    if type(rows) is Unprinted:
        numbers = decoding.numbers(rows)
        return frozenset(map(int, {*numbers[1:][numbers[1:] != numbers[:-1]].tolist(), numbers[0]}))
    if rows.fits_json:
        text = rows.text.translate(None, b"{}") if rows.shape.width else rows.text
        first = text[: text.find(b",") + 1]
        if len(first) * rows.count == len(text) and first * rows.count == text:  # All are the same.
            text = first
        with suppress(orjson.JSONDecodeError):  # A number may be too large for a float.
            return frozenset(map(int, set(orjson.loads(b"[%b]" % text.rstrip(b",")))))
    return frozenset(as_indices(sorted_set(decoding.numbers(rows))).tolist())


def distinct(table: Entity) -> frozenset[int]:
    return frozenset[int]().union(*[_distinct(rows) for rows in table.rows])


def _largest_in(text: bytes) -> int | None:
    """The longest runs of digits compare as their bytes do, which is several times as fast as decoding."""
    starts = is_digit = np.frombuffer(text, np.uint8) - np.uint8(ord("0")) < 10
    length = 1
    while np.count_nonzero(longer := starts[:-1] & is_digit[length:]):
        starts, length = longer, length + 1
        if length > _WINDOW:
            return None
    windows = np.ndarray(len(starts), f">u{_WINDOW}", text + bytes(_WINDOW), strides=1)
    return int(int(windows[starts.nonzero()[0]].max()).to_bytes(_WINDOW)[:length])


@remembered
def _reach(rows: Rows) -> float:
    """The largest number, or infinity if one is negative."""
    if type(rows) is Unprinted:
        numbers = decoding.numbers(rows)
        return float(numbers.max()) if numbers.min() >= 0 else np.inf
    text = _bare_text(rows)
    if len(text) < 20 and text.strip().isdigit():
        return int(text)
    if rows.fits_json and b"-" not in text:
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
        if _reach(rows) >= size:
            numbers = decoding.numbers(rows)
            wrong = np.flatnonzero((numbers < 0) | (numbers >= size))
            first = first or (before + int(wrong[0]), int(as_indices(numbers[wrong[:1]])[0]))
            count += len(wrong)
        before += rows.count * rows.shape.numbers
    return (*first, count) if first else None


def outside_int32(table: Entity) -> int | None:
    """Which number is the first that fits 32 bits neither with a sign nor without."""
    if all(-(2**31) <= number < 2**32 for number in distinct(table)):
        return None
    numbers = decoding.joined(table.rows)
    return int(((numbers < -(2**31)) | (numbers >= 2**32)).argmax())
