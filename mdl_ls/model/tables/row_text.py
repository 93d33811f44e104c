"""Finds single numbers in a chunk of rows, without making tokens of the rest."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mdl_ls.model.memo import remembered
from mdl_ls.syntax import Leaf, Rows, Segment, Span, Token, tokenize
from mdl_ls.syntax.tokens import FINITE, LINE_COMMENT, NUMBERS

_NUMBER = re.compile(FINITE)
_COMMENT = re.compile(LINE_COMMENT)
_FEW = 40
"""Stepping over so many numbers is quicker than finding them all."""
_IN_NUMBER = bytes(byte in b"0123456789+-.eE" for byte in range(256))


def without_comments(rows: Rows) -> bytes:
    """The text of a run of several rows, with spaces for its comments."""
    if rows.plain:
        return rows.text
    return rows.memo.get("blanked") or _COMMENT.sub(lambda comment: b" " * len(comment[0]), rows.text)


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


@remembered
def _numbers(rows: Rows) -> _Numbers:
    return _Numbers(rows) if rows.plain or rows.count > 1 else _OddRow(rows)


def respelled(runs: Sequence[Rows], indices: NDArray[np.intp], texts: Sequence[bytes]) -> list[tuple[int, int, bytes]]:
    """Gives many numbers of some plain runs new texts at once. The indices rise, and count on from run to run.

    For each run, which must have one of them: where its first starts, where its last ends, and the new text between.
    """
    old = b"\0%b\0" % b"\0".join([rows.text for rows in runs])
    in_number = np.frombuffer(old.translate(_IN_NUMBER), np.bool_)
    edges = (np.flatnonzero(in_number[1:] != in_number[:-1]) + 1).reshape(-1, 2)[indices]
    template = np.frombuffer(old, np.uint8).copy()
    template[edges[:, 0]] = ord("%")
    # All of each number goes but its first byte, which now marks its place.
    cuts = np.concatenate([[0], (edges + np.array([1, 0])).ravel(), [len(old)]])
    stays = np.ones(len(cuts) - 1, np.bool_)
    stays[1::2] = False
    new = template[stays.repeat(np.diff(cuts))].tobytes().replace(b"%", b"%b") % tuple(texts)
    bases = np.cumsum([1, *[len(rows.text) + 1 for rows in runs]])
    firsts = np.searchsorted(edges[:, 0], bases)
    starts, ends = edges[firsts[:-1], 0] - bases[:-1], edges[firsts[1:] - 1, 1] - bases[:-1]
    return [
        (start, end, text[start : len(text) - len(rows.text) + end])
        for rows, start, end, text in zip(runs, starts.tolist(), ends.tolist(), new.split(b"\0")[1:-1], strict=True)
    ]


def index_at(rows: Rows, offset: int) -> int:
    """Which number is at or next after this offset in the leaf. A closing brace is with the number before it."""
    ends = _numbers(rows).ends
    return min(bisect_right(ends, offset), len(ends) - 1)


def bounds(rows: Rows, index: int) -> tuple[int, int]:
    """Where one of the leaf's numbers is, within the leaf."""
    if index < _FEW and rows.fits_json:
        return next(islice(_NUMBER.finditer(rows.text), index, None)).span()
    return _numbers(rows).bounds(index)


def end_of(rows: Rows, index: int) -> int:
    """The offset in the leaf after a number, and the brace and comma that follow it."""
    return _numbers(rows).ends[index]


def token_boundary(leaf: Leaf, offset: int) -> int:
    """An offset shortly before this one from which the leaf can be read token by token."""
    if not isinstance(leaf, Rows):
        return 0
    ends = _numbers(leaf).ends
    index = bisect_right(ends, offset - 1)
    return ends[index - 1] if index else 0


def vector_bounds(rows: Rows, first: int) -> tuple[int, int]:
    """Where the vector that starts with this number is, with its braces."""
    start = rows.text.rfind(b"{", 0, bounds(rows, first)[0])
    return start, rows.text.rfind(b"}", 0, end_of(rows, first + rows.shape.width - 1)) + 1


def spans_around(segment: Segment, rows: Rows, offset: int) -> list[Span]:
    """The vector and then the written row at an offset in the leaf, whether or not they fit their block."""
    (keyed, width, _), index = rows.shape, index_at(rows, offset)
    column = index % rows.shape.numbers
    found = [vector_bounds(rows, index - (column - keyed) % width)] if width and column >= keyed else []
    first = index - column
    start = found[0][0] if width and not keyed else bounds(rows, first)[0]
    found.append((start, end_of(rows, first + rows.shape.numbers - 1)))
    base = segment.offset_of(rows)
    return [Span(segment, base + start, base + end) for start, end in found]


@remembered
def row_bounds(rows: Rows) -> list[int]:
    """Where each row of a run starts, with the white space before it, and where the last ends."""
    if rows.count == 1:
        return [0, len(rows.text)]
    # Only trailing comments can be in a run, and every number of it has a comma or colon after it.
    if rows.plain:
        text, step = np.frombuffer(rows.text, np.uint8), rows.shape.numbers
        return [0, *(np.flatnonzero((text == ord(",")) | (text == ord(":")))[step - 1 :: step] + 1).tolist()]
    row = re.compile(rb"(?:[^,:]*+[,:]){%d}(?:[ \t]*+//[^\r\n]*+)?+" % rows.shape.numbers)
    return [0, *(match.end() for match in row.finditer(rows.text))]
