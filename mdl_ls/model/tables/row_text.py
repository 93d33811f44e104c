"""Finds single numbers in a chunk of rows, without making tokens of the rest."""

import re
from bisect import bisect_right

import numpy as np

from mdl_ls.model.entities import Entity
from mdl_ls.syntax import Rows, Span, Token, to_float, tokenize
from mdl_ls.syntax.tokens import FINITE, LINE_COMMENT, NUMBERS

_NUMBER = re.compile(FINITE)
_COMMENT = re.compile(LINE_COMMENT)


def without_comments(rows: Rows) -> bytes:
    """The text of a run of several rows, with spaces for its comments."""
    return rows.text if rows.plain else _COMMENT.sub(lambda comment: b" " * len(comment[0]), rows.text)


def number_tokens(rows: Rows) -> list[Token]:
    """The token of each number. Their `kind` says only whether a number is finite."""
    if rows.count == 1 and not rows.plain:
        return [token for token in tokenize(rows.text) if token.kind in NUMBERS]
    return [Token("float", *match.span(), match[0]) for match in _NUMBER.finditer(without_comments(rows))]


def number_token(rows: Rows, index: int) -> Token:
    start, end = bounds(rows, index)
    return Token("float", start, end, rows.text[start:end])


class _Numbers:
    """In a run of several rows, each number has one comma or colon after it, and comments only trail rows."""

    def __init__(self, rows: Rows) -> None:
        self.text = without_comments(rows)
        data = np.frombuffer(self.text, np.uint8)
        self.ends: memoryview | list[int] = (
            (np.flatnonzero((data == ord(",")) | (data == ord(":"))) + 1).astype(np.int32).data
        )
        """For each number, the offset after the comma or colon that ends it."""

    def bounds(self, index: int) -> tuple[int, int]:
        match = _NUMBER.search(self.text, self.ends[index - 1] if index else 0)
        assert match, "the index is past the last number"
        return match.span()


class _OddRow(_Numbers):
    """One row that may lack commas, or have comments and words for numbers anywhere."""

    def __init__(self, rows: Rows) -> None:
        self._bounds: list[tuple[int, int]] = []
        ends = self.ends = []
        starts = {token.start for token in number_tokens(rows)}
        for token in rows.tokens():
            if token.start in starts:
                self._bounds.append((token.start, token.end))
                ends.append(token.end)
            elif ends and token.kind in ("}", ",", ":"):
                ends[-1] = token.end

    def bounds(self, index: int) -> tuple[int, int]:
        return self._bounds[index]


def _numbers(rows: Rows) -> _Numbers:
    if _Numbers not in rows.memo:
        rows.memo[_Numbers] = _Numbers(rows) if rows.plain or rows.count > 1 else _OddRow(rows)
    found: _Numbers = rows.memo[_Numbers]
    return found


def index_at(rows: Rows, offset: int) -> int:
    """Which number is at or next after this offset in the leaf. A closing brace is with the number before it."""
    ends = _numbers(rows).ends
    return min(bisect_right(ends, offset), len(ends) - 1)


def bounds(rows: Rows, index: int) -> tuple[int, int]:
    """Where one of the leaf's numbers is, within the leaf."""
    return _numbers(rows).bounds(index)


def end_of(rows: Rows, index: int) -> int:
    """The offset in the leaf after a number, and the brace and comma that follow it."""
    return _numbers(rows).ends[index]


def token_boundary(rows: Rows, offset: int) -> int:
    """An offset shortly before this one from which the leaf can be read token by token."""
    ends = _numbers(rows).ends
    index = bisect_right(ends, offset - 1)
    return ends[index - 1] if index else 0


def number_span(table: Entity, rows: Rows, index: int) -> Span:
    base, (start, end) = table.segment.offset_of(rows), bounds(rows, index)
    return Span(table.segment, base + start, base + end)


def row_span(table: Entity, rows: Rows, row: int) -> Span:
    """A whole row or key of the leaf, with its braces, tangents and comma."""
    first, last = row * rows.shape.numbers, (row + 1) * rows.shape.numbers - 1
    base, start = table.segment.offset_of(rows), bounds(rows, first)[0]
    if rows.shape.width and not rows.shape.keyed:
        start = rows.text.rfind(b"{", 0, start)
    return Span(table.segment, base + start, base + end_of(rows, last))


def numbers_before(table: Entity) -> dict[Rows, int]:
    """For each chunk that fits the table, how many of the table's numbers come before it."""
    if numbers_before not in table.memo:
        found, total = {}, 0
        for rows in table.rows:
            found[rows] = total
            total += rows.count * rows.shape.numbers
        table.memo[numbers_before] = found
    before: dict[Rows, int] = table.memo[numbers_before]
    return before


def find_row(table: Entity, row: int) -> Span | None:
    """As `row_span`, by the row's number in the whole table."""
    for rows in table.rows if row >= 0 else ():
        if row < rows.count:
            return row_span(table, rows, row)
        row -= rows.count
    return None


def value(rows: Rows, index: int) -> float:
    """As `tables.numbers(rows)[index]`, without decoding the others."""
    start, end = bounds(rows, index)
    return to_float(rows.text[start:end])


def row_values(table: Entity, row: int) -> tuple[float, ...]:
    """One row of a table, without decoding the rest of its chunk."""
    width = table.field.type.width or 1
    start, found = row * width, list[float]()
    for rows in table.rows:
        size = rows.count * rows.shape.numbers
        if start < size:
            found += [value(rows, index) for index in range(max(start, 0), min(start + width, size))]
        if (start := start - size) + width <= 0:
            break
    return tuple(found)
