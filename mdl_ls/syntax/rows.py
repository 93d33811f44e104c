"""Reads runs of well-formed rows, which are nearly all of a large model, without making tokens of them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

import msgspec

from mdl_ls.syntax.leaves import Header, Leaf, Rows, RowShape
from mdl_ls.syntax.tokens import FINITE, LINE_COMMENT, SPACE, WHITESPACE

CHUNK_BYTES = 48_000
"""Bounds the work of a keystroke, while leaving the work for each chunk small beside that for its bytes."""
LONG_LIST = 16
"""A row with more numbers is read as a block of bare numbers, so that it can be cut into chunks too."""

_WINDOW_BYTES = 1 << 16
NUMBER_BYTES = b"0123456789+-.eE"
_NOT_SKELETON = NUMBER_BYTES + WHITESPACE

_VALUE = rb"(?:%s|\{%s%s(?:%s,%s%s){0,%d}+%s\})" % (FINITE, SPACE, FINITE, SPACE, SPACE, FINITE, LONG_LIST - 1, SPACE)
_ENTRY = SPACE + _VALUE + SPACE + b","
_TANGENTS = SPACE + rb"InTan\b" + _ENTRY + SPACE + rb"OutTan\b" + _ENTRY
_ROW = re.compile(rb"%s(?:%s%s:%s(?:%s)?+|%s)" % (SPACE, FINITE, SPACE, _ENTRY, _TANGENTS, _ENTRY))
_LONG_LIST = re.compile(rb"%s(\{)(?:%s%s%s,){%d}" % (SPACE, SPACE, FINITE, SPACE, LONG_LIST))
_LAST_IN_LIST = re.compile(rb"%s%s(?=%s\})" % (SPACE, FINITE, SPACE))
_TRAILING_COMMENT = re.compile(rb"[ \t]*+" + LINE_COMMENT)
_AFTER_BRACED_ROW = re.compile(rb"(\},)(%b)" % _TRAILING_COMMENT.pattern)
_AFTER_BARE_ROW = re.compile(rb"(,)(%b)" % _TRAILING_COMMENT.pattern)
_CLOSING_LINE = re.compile(rb"\n[ \t]*+\}")
_MAYBE_TANGENT = re.compile(rb"(?:%s%s)*+%s(?:[Ii]n[Tt]an|/\*)" % (SPACE, LINE_COMMENT, SPACE))

# Rows become JSON byte for byte, a tangent's word becoming an empty object. Any other byte becomes `x`.
_AS_JSON = bytearray(b"x" * 256)
for _old, _new in zip(
    b"{}:,IOTanut" + NUMBER_BYTES + WHITESPACE, b"[],,{{},   " + NUMBER_BYTES + WHITESPACE, strict=True
):
    _AS_JSON[_old] = _new
_validate_json = msgspec.json.Decoder(msgspec.Raw).decode


@cache
def _shape_of(skeleton: bytes) -> RowShape | None:
    """None for a key whose tangents are not shaped like its value."""
    value, _, tangents = skeleton.removeprefix(b":").partition(b"InTan")
    if tangents and tangents != value + b"OutTan" + value:
        return None
    return RowShape(skeleton.startswith(b":"), value.count(b",") if b"{" in value else 0, bool(tangents))


def _after_whole_keys(data: bytes, start: int, end: int) -> int:
    """For a chunk of keys with tangents, which may end inside one."""
    last = max(data.rfind(b":", start, end), start)
    return end if data.find(b"O", last, end) >= 0 else data.rfind(b",", start, last) + 1


def _has_whole_words(text: bytes, spaced: bytes, count: int, shape: RowShape) -> bool:
    """Whether each `InTan` and `OutTan` is in one piece. `spaced` is the text without its numbers."""
    first = spaced[: len(spaced) // count]
    # JSON refuses a number inside these words if a vector follows. So the first key speaks for all that are so spaced.
    if shape.width and first * count == spaced:
        text, count = first, 1
    return text.count(b"InTan ") == text.count(b"OutTan ") == count


class RowReader:
    def __init__(self, data: bytes, cuts: Sequence[int] = ()) -> None:
        """Chunks end at the offsets in `cuts` where they can, so that a reparse falls back into step."""
        self._data = data
        self._cuts = cuts
        self._json = bytearray()
        self._json_start = self._json_end = 0
        self._bulk_from = 0

    def read(self, start: int) -> Leaf | None:
        data = self._data
        if (first := _ROW.match(data, start)) is None:
            if last := _LAST_IN_LIST.match(data, start):
                return Rows(last[0], plain=False, missing_commas=(len(last[0]),))
            opener = _LONG_LIST.match(data, start)
            return opener and Header(data[start : opener.end(1)])
        unit = first[0].translate(None, _NOT_SKELETON)
        if (shape := _shape_of(unit)) is None:
            return None
        limit = start + CHUNK_BYTES
        if self._cuts and (index := bisect_right(self._cuts, start)) < len(self._cuts):
            limit = cut if (cut := self._cuts[index]) <= limit + CHUNK_BYTES // 2 else limit
        if start >= self._bulk_from:
            is_commented = not shape.tangents and _TRAILING_COMMENT.match(data, first.end())
            if rows := (self._with_comments if is_commented else self._in_bulk)(start, limit, unit, shape):
                return rows
        return self._one_by_one(start, limit, unit, shape)

    def _with_comments(self, start: int, limit: int, unit: bytes, shape: RowShape) -> Rows | None:
        """In bulk too, by way of a copy with spaces for the comments that trail rows."""
        data = self._data
        if closer := _CLOSING_LINE.search(data, start, limit):
            limit = closer.start()
        pattern = _AFTER_BRACED_ROW if shape.width else _AFTER_BARE_ROW
        parts = pattern.split(data[start:limit])
        parts[2::3] = [b" " * len(comment) for comment in parts[2::3]]
        blanked = b"".join(parts)
        self._bulk_from = limit
        if (rows := RowReader(blanked)._in_bulk(0, len(blanked), unit, shape)) is None:
            return None
        if self._is_cut_off(end := start + len(rows.text), shape):
            return None
        self._bulk_from = end = trailing_comment_end(data, end)
        blanked = rows.text.ljust(end - start)
        return Rows(data[start:end], plain=False, shape=shape, count=rows.count, memo={"blanked": blanked})

    def _in_bulk(self, start: int, limit: int, unit: bytes, shape: RowShape) -> Rows | None:
        data, (keyed, width, tangents) = self._data, shape
        if limit > self._json_end:
            done = self._json[start - self._json_start :]
            self._json_start, self._json_end = start, limit + _WINDOW_BYTES
            self._json = done + bytearray(memoryview(data)[start + len(done) : self._json_end]).translate(_AS_JSON)
        json, base = self._json, self._json_start
        # The next keyword soon has a letter that no row has, and no comma comes between the last row and it.
        if (foreign := json.find(b"x", start - base, limit - base)) >= 0:
            limit = base + foreign
        if not width and (brace := data.find(b"}", start, limit)) >= 0:
            limit = brace
        end = data.rfind(b"},", start, limit) + 2 if width else data.rfind(b",", start, limit) + 1
        if tangents:
            end = _after_whole_keys(data, start, end)
        text = data[start:end]
        spaced = text.translate(None, NUMBER_BYTES) if tangents else text
        skeleton = spaced.translate(None, _NOT_SKELETON)
        count = len(skeleton) // len(unit)
        # Should this fail, trying again after each odd row would cost a whole chunk each time.
        self._bulk_from = limit
        if not count or skeleton != unit * count or _TRAILING_COMMENT.match(data, end):
            return None
        if keyed and not tangents and self._is_cut_off(end, shape):
            return None
        if tangents and not _has_whole_words(text, spaced, count, shape):
            return None
        try:
            _validate_json(b"".join((b"[", memoryview(json)[start - base : end - base - 1], b"]")))
        except msgspec.DecodeError:
            return None
        self._bulk_from = end
        return Rows(text, shape=shape, count=count, fits_json=True)

    def _one_by_one(self, start: int, limit: int, unit: bytes, shape: RowShape) -> Rows | None:
        data, end, count = self._data, start, 0
        while end < limit and (row := _ROW.match(data, end)):
            if row[0].translate(None, _NOT_SKELETON) != unit or self._is_cut_off(row.end(), shape):
                break
            end = (_TRAILING_COMMENT.match(data, row.end()) or row).end()
            count += 1
        return Rows(data[start:end], plain=False, shape=shape, count=count) if count else None

    def _is_cut_off(self, end: int, shape: RowShape) -> bool:
        """Whether the key that ends here may have tangents that only the token parser can read."""
        return shape.keyed and not shape.tangents and _MAYBE_TANGENT.match(self._data, end) is not None


def trailing_comment_end(data: bytes, row_end: int) -> int:
    comment = _TRAILING_COMMENT.match(data, row_end)
    return comment.end() if comment else row_end
