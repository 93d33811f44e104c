"""Spells arrays as rows of text, in the layout that the formatter gives one row."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdl_ls.formatter.rows import lay_out_rows
from mdl_ls.mdx import nans
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.reader import Reader
from mdl_ls.mdx.values import whole
from mdl_ls.model.tables import Floats, spelling
from mdl_ls.schema import Heading
from mdl_ls.syntax import Closer, Header, Rows, RowShape
from mdl_ls.syntax.leaves import BARE, Unprinted
from mdl_ls.syntax.rows import LONG_LIST

_BLOCK_NUMBERS = 1 << 14
"""So many are spelled at a time, which keeps the passes over their text in the processor's cache."""
_MOST_NUMBER_BYTES, _MOST_LINE_BYTES = 22, 20
"""Of text: a number with its comma and space, and all else on a line."""
_COMMA, _POINT, _ZERO = b",.0"


row_shape = cache(RowShape)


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


def _blocks(values: NDArray[Any], times: NDArray[Any] | None, shape: RowShape, line_start: bytes) -> Iterator[bytes]:
    """`values` has one row for each row of text."""
    template, width = _template(shape, line_start), shape.width or values.shape[1] // (3 if shape.tangents else 1)
    step = _BLOCK_NUMBERS // values.shape[1] + 1
    for start in range(0, len(values), step):
        text = _laid_out(spelling.as_json(values[start : start + step].ravel()), width, template)
        yield text if times is None else text % tuple(times[start : start + step].tolist())


def _unprinted(
    numbers: Floats, shape: RowShape, printed: Callable[[Floats], bytes], line_ends: int, is_whole: bool
) -> Unprinted:
    return Unprinted(
        b"",
        shape=shape,
        count=numbers.size // shape.numbers,
        fits_json=True,
        memo={"numbers": numbers.ravel()},
        printed=printed,
        room=numbers.size * _MOST_NUMBER_BYTES + line_ends * _MOST_LINE_BYTES,
        line_ends=line_ends,
        are_whole=is_whole,
    )


def _keep(values: NDArray[Any], times: NDArray[Any] | None, shape: RowShape, table: Draft) -> None:
    """Adds the leaves that the parser would make of `_blocks`."""
    line_start, is_whole = table.inner, values.dtype.kind != "f"

    def printed(flat: Floats) -> bytes:
        rows = flat.reshape(len(values), -1)
        own = rows[:, shape.keyed :].astype(np.int64 if is_whole else np.float32)
        return b"".join(_blocks(own, rows[:, 0].astype(np.int64) if shape.keyed else None, shape, line_start))

    def all_but_last(flat: Floats) -> bytes:
        return b" %b," % spelling.as_json(flat.astype(np.int64))[1:-1].replace(b",", b", ")

    numbers = np.empty((len(values), shape.keyed + values.shape[1]))
    numbers[:, shape.keyed :] = values
    if times is not None:
        numbers[:, 0] = times
    if shape.width <= LONG_LIST:
        table.unprinted(_unprinted(numbers, shape, printed, len(values) * (3 if shape.tangents else 1), is_whole))
    else:
        rows = _unprinted(numbers[0, :-1], BARE, all_but_last, 0, is_whole)
        last = b" %d" % values[0, -1]
        after = [Rows(last, plain=False, missing_commas=(len(last),)), Closer(b" },")]
        table.unprinted(rows, [Header(line_start + b"{")], after)


def _show(values: NDArray[Any], times: NDArray[Any] | None, shape: RowShape, reader: Reader, table: Draft) -> None:
    if values.dtype.kind == "f" and np.count_nonzero(is_finite := np.isfinite(values)) < values.size:
        table.items += nans.nan_items(values)
        reader.spend(2 * int(np.count_nonzero(~is_finite.all(axis=1))))  # The parser takes each such row by itself.
    elif reader.keeps_arrays and len(values) and (shape.width <= LONG_LIST or len(values) == 1):
        _keep(values, times, shape, table)
        return
    for text in _blocks(values, times, shape, table.inner):
        table.rows(text)


def show_rows(stored: bytes, dtype: str, width: int, reader: Reader, table: Draft, braced: bool = True) -> None:
    """One row on each line, and their count in the heading if that takes one."""
    values = np.frombuffer(stored, dtype).reshape(-1, width)
    if table.field.kind and table.field.kind.heading is Heading.COUNT:
        table.heading = whole(len(values))
    _show(values, None, row_shape(False, width * braced, False), reader, table)


def show_keys(stored: bytes, shape: RowShape, reader: Reader, track: Draft) -> None:
    words = np.frombuffer(stored, "<i4").reshape(-1, shape.numbers)
    _show((words if track.field.type.integer else words.view("<f4"))[:, 1:], words[:, 0], shape, reader, track)
