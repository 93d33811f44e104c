"""Lines and columns as messages give them."""

from mdl_ls.syntax.lines import Lines
from mdl_ls.syntax.tokens import BYTE_ORDER_MARK

_LONGEST_CHARACTER = 4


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
