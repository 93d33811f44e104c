"""Converts between byte offsets and lines and columns. Lines end at LF, CRLF or CR, and nowhere else."""

from bisect import bisect_left, bisect_right
from enum import Enum
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

_PIECE_BYTES = 1 << 16
_CR, _LF = 13, 10


class Unit(Enum):
    """What a column counts. The values are the protocol's names."""

    BYTE = "utf-8"
    UTF16 = "utf-16"
    CODE_POINT = "utf-32"


class _Piece:
    """A bounded stretch of the text, so that neither an edit nor a long line costs more than one of them."""

    def __init__(self, view: memoryview, unit: Unit) -> None:
        self.view = view
        self._unit = unit
        text = bytes(view)
        self._has_returns = b"\r" in text
        self.lines = int(np.count_nonzero(self._line_ends()))
        self._simple = unit is Unit.BYTE or text.isascii()
        self.units = self.units_before(len(view))

    def _line_ends(self) -> NDArray[np.bool_]:
        data = np.frombuffer(self.view, np.uint8)
        ends: NDArray[np.bool_] = data == _LF
        if self._has_returns:
            returns = data == _CR
            returns[:-1] &= ~ends[1:]
            ends |= returns
        return ends

    @cached_property
    def line_starts(self) -> memoryview:
        return (self._line_ends().nonzero()[0] + 1).astype(np.int32).data

    @cached_property
    def _characters(self) -> tuple[memoryview, memoryview]:
        """The byte offset and the column unit at which each character starts. A byte that is not UTF-8 is one."""
        text = str(self.view, "utf-8", "surrogateescape")
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        escaped = (points >= 0xDC80) & (points <= 0xDCFF)
        sizes = np.where(escaped, 1, 1 + np.searchsorted([0x80, 0x800, 0x10000], points, side="right"))
        units = np.where(points >= 0x10000, 2 if self._unit is Unit.UTF16 else 1, 1)
        starts, columns = (np.concatenate(([0], np.cumsum(part))).astype(np.int32) for part in (sizes, units))
        return starts.data, columns.data

    def units_before(self, offset: int) -> int:
        if self._simple:
            return offset
        starts, columns = self._characters
        return columns[bisect_right(starts, offset) - 1]

    def offset_after(self, units: int) -> int:
        if self._simple:
            return min(units, len(self.view))
        starts, columns = self._characters
        return starts[bisect_right(columns, units) - 1]


def _cut(data: bytes | memoryview, unit: Unit) -> list[_Piece]:
    """Pieces of bytes are copies, so that an edited text does not keep its first version. Those of a view are not."""
    pieces, start = [], 0
    while len(data) - start > _PIECE_BYTES * 3 // 2:
        end = start + _PIECE_BYTES
        for _ in range(3):  # Never inside a character or a CRLF.
            end += data[end] & 0xC0 == 0x80 or (data[end - 1], data[end]) == (_CR, _LF)
        pieces.append(_Piece(memoryview(data[start:end]), unit))
        start = end
    return [*pieces, _Piece(memoryview(data[start:]), unit)]


class Lines:
    """One version of a text. Lines and columns count from 0."""

    def __init__(self, pieces: list[_Piece], unit: Unit) -> None:
        self._pieces = pieces
        self._unit = unit
        self._starts = list(accumulate([len(piece.view) for piece in pieces], initial=0))
        self._lines = list(accumulate([piece.lines for piece in pieces], initial=0))
        self._units = list(accumulate([piece.units for piece in pieces], initial=0))
        self.size = self._starts[-1]

    @classmethod
    def of(cls, data: bytes | memoryview, unit: Unit = Unit.CODE_POINT) -> "Lines":
        return cls(_cut(data, unit), unit)

    def _piece_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset, hi=len(self._pieces)) - 1, 0)

    def slice(self, start: int, end: int) -> bytes:
        return b"".join(
            self._pieces[index].view[max(start - self._starts[index], 0) : end - self._starts[index]]
            for index in range(self._piece_at(start), self._piece_at(end) + 1)
        )

    def edit(self, start: int, end: int, replacement: bytes) -> "Lines":
        # With a byte to spare on each side, a CRLF that the edit makes is within the new pieces.
        first, last = self._piece_at(start - 1), self._piece_at(end + 1) + 1
        data = self.slice(self._starts[first], start) + replacement + self.slice(end, self._starts[last])
        return Lines([*self._pieces[:first], *_cut(data, self._unit), *self._pieces[last:]], self._unit)

    def line_of(self, offset: int) -> int:
        index = self._piece_at(offset)
        return self._lines[index] + bisect_right(self._pieces[index].line_starts, offset - self._starts[index])

    def line_start(self, line: int) -> int:
        if not 0 < line <= self._lines[-1]:
            return self.size if line > 0 else 0
        index = bisect_left(self._lines, line) - 1
        return self._starts[index] + self._pieces[index].line_starts[line - self._lines[index] - 1]

    def line_end(self, line: int) -> int:
        """Where the line's text ends, before its line break."""
        if line >= self._lines[-1]:
            return self.size
        end = self.line_start(line + 1)
        return end - (2 if self.slice(max(end - 2, 0), end) == b"\r\n" else 1)

    def _units_before(self, offset: int) -> int:
        index = self._piece_at(offset)
        return self._units[index] + self._pieces[index].units_before(offset - self._starts[index])

    def position(self, offset: int) -> tuple[int, int]:
        index = self._piece_at(offset)
        piece, within = self._pieces[index], offset - self._starts[index]
        breaks = bisect_right(piece.line_starts, within)
        line = self._lines[index] + breaks
        if breaks:
            return line, piece.units_before(within) - piece.units_before(piece.line_starts[breaks - 1])
        return line, self._units_before(offset) - self._units_before(self.line_start(line))

    def offset(self, line: int, column: int) -> int:
        """A position past the end of its line means the end of that line."""
        return min(self.offset_after(self._units_before(self.line_start(line)) + column), self.line_end(line))

    def offset_after(self, units: int) -> int:
        """From the start of the text."""
        index = max(bisect_right(self._units, units, hi=len(self._pieces)) - 1, 0)
        return self._starts[index] + self._pieces[index].offset_after(units - self._units[index])
