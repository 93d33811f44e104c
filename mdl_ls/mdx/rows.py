"""Spells arrays as rows of text, in the layout that the formatter gives one row."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdl_ls.formatter.rows import lay_out_rows
from mdl_ls.mdx import nans
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.reader import Reader
from mdl_ls.model.tables import spelling
from mdl_ls.schema import Heading
from mdl_ls.syntax import RowShape

_BLOCK_NUMBERS = 1 << 14
"""So many are spelled at a time, which keeps the passes over their text in the processor's cache."""
_COMMA, _POINT, _ZERO = b",.0"


@cache
def _template(shape: RowShape, line_start: bytes) -> list[bytes]:
    """What stands before, between and after the values of one row. A key's time is `%d`."""
    value = b"{@}," if shape.width else b"@,"
    row = b"%d:" + value if shape.keyed else value
    if shape.tangents:
        row += b"InTan" + value + b"OutTan" + value
    return (line_start + lay_out_rows(row, shape, line_start)).split(b"@")


def _laid_out(numbers: bytes, width: int, template: list[bytes]) -> bytes:
    """The commas that end values become marks, since replacing one byte is far quicker than replacing several."""
    first, *between, last = template
    text = bytearray(numbers)
    characters = np.frombuffer(text, np.uint8)
    characters[0], characters[-1] = 0, _COMMA
    ends = (characters == _COMMA).nonzero()[0]
    if b"." in numbers:
        points = ends - 2
        points = points[characters[points] == _POINT]
        points = points[characters[points + 1] == _ZERO]
        characters[points] = characters[points + 1] = 0
    joints = [*between, last + first]
    for mark in range(1, len(joints) + 1):
        characters[ends[mark * width - 1 :: len(joints) * width]] = mark
    characters[-1] = 0
    laid_out = bytes(text).translate(None, b"\0").replace(b",", b", ")
    for mark, joint in enumerate(joints, start=1):
        laid_out = laid_out.replace(bytes([mark]), joint)
    return b"".join([first, laid_out, last])


def _show(values: NDArray[Any], times: NDArray[Any] | None, shape: RowShape, reader: Reader, table: Draft) -> None:
    """`values` has one row for each row of text."""
    template, width = _template(shape, table.inner), shape.width or values.shape[1] // (3 if shape.tangents else 1)
    step, odd_rows = _BLOCK_NUMBERS // values.shape[1] + 1, 0
    for start in range(0, len(values), step):
        block = values[start : start + step]
        numbers = spelling.as_json(block.ravel())
        text = _laid_out(numbers, width, template)
        if b"n" in numbers:
            odd_rows += int(np.count_nonzero(~np.isfinite(block).all(axis=1)))
        table.rows(text if times is None else text % tuple(times[start : start + step].tolist()))
    if odd_rows:
        table.items += nans.nan_items(values)
        reader.spend(2 * odd_rows)  # The parser takes each by itself.


def show_rows(stored: bytes, dtype: str, width: int, reader: Reader, table: Draft, braced: bool = True) -> None:
    """One row on each line, and their count in the heading if that takes one."""
    values = np.frombuffer(stored, dtype).reshape(-1, width)
    if table.field.kind and table.field.kind.heading is Heading.COUNT:
        table.args = b" %d" % len(values)
    _show(values, None, RowShape(False, width * braced, False), reader, table)


def show_keys(stored: bytes, shape: RowShape, reader: Reader, track: Draft) -> None:
    words = np.frombuffer(stored, "<i4").reshape(-1, shape.numbers)
    _show((words if track.field.type.integer else words.view("<f4"))[:, 1:], words[:, 0], shape, reader, track)
