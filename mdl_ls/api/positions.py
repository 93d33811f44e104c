"""Lines and columns as messages give them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from mdl_ls.syntax import Tree
from mdl_ls.syntax.leaves import Unprinted
from mdl_ls.syntax.lines import Lines
from mdl_ls.syntax.tokens import BYTE_ORDER_MARK

_LONGEST_CHARACTER = 4
_AROUND_A_LIST = 16
"""Bytes. A long list shares its line with its braces and its last number."""


class Positions:
    """Counted from 1. Editors do not show a byte order mark, so it is not a column."""

    def __init__(self, text: bytes, last: int | None = None) -> None:
        """`last` is the highest offset that will be asked for, which spares reading the rest."""
        self._mark = len(BYTE_ORDER_MARK) if text.startswith(BYTE_ORDER_MARK) else 0
        end = None if last is None else last + _LONGEST_CHARACTER
        self.lines = Lines.of(memoryview(text)[self._mark : end])

    def in_lines(self, offset: int) -> int:
        """An offset in the file, as one in `lines`."""
        return max(offset - self._mark, 0)

    def at(self, offset: int) -> tuple[int, int]:
        line, column = self.lines.position(self.in_lines(offset))
        return line + 1, column + 1

    def before(self, message: str, offset: int) -> str:
        line, column = self.at(offset)
        return f"line {line}, column {column}: {message}"


class AbridgedPositions(Positions):
    """Of some offsets in a tree with `Unprinted` rows. Those on other lines are only counted."""

    def __init__(self, tree: Tree, offsets: Iterable[int]) -> None:
        wanted, texts = sorted(offsets), list[bytes]()
        self._ends, self._shifts = [0], [0]
        for segment, base in zip(tree.segments[: tree.segment_index(wanted[-1]) + 1], tree.starts, strict=False):
            end = base + segment.size
            if bisect_left(wanted, base) == bisect_right(wanted, end):
                leaves = segment.leaves
                text = b"".join([b"\n" * leaf.line_ends if type(leaf) is Unprinted else leaf.text for leaf in leaves])
                self._abridge(texts, text, end, segment.size)
                continue
            for leaf, offset in zip(segment.leaves, segment.offsets, strict=False):
                if type(leaf) is not Unprinted:
                    texts.append(leaf.text)
                    continue
                start, end = base + offset, base + offset + leaf.room
                margin = 0 if leaf.line_ends else _AROUND_A_LIST
                is_wanted = bisect_right(wanted, start - margin) < bisect_left(wanted, end + margin)
                self._abridge(texts, leaf.text if is_wanted else b"\n" * leaf.line_ends, end, leaf.room)
        super().__init__(b"".join(texts))

    def _abridge(self, texts: list[bytes], text: bytes, end: int, room: int) -> None:
        texts.append(text)
        self._ends.append(end)
        self._shifts.append(self._shifts[-1] + room - len(text))

    def in_lines(self, offset: int) -> int:
        return offset - self._shifts[bisect_right(self._ends, offset) - 1]
