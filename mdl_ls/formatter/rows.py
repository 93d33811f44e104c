"""Lays out runs of rows in bulk, by replacing punctuation rather than visiting numbers."""

import re
from functools import cache

from mdl_ls.syntax import Rows, RowShape
from mdl_ls.syntax.rows import NUMBER_BYTES
from mdl_ls.syntax.tokens import LINE_COMMENT, WHITESPACE

_COMMENT = re.compile(b"(%b)" % LINE_COMMENT)
_SKIN_LINE = re.compile(rb"(?:[^,]*+,){8}")


def squeeze(text: bytes) -> bytes:
    return text.translate(None, WHITESPACE)


def may_have_blank_line(text: bytes) -> bool:
    bare = text.translate(None, b" \t0123456789.-")
    return b"\n\n" in bare or (b"\r" in bare and (b"\n\r" in bare or b"\r\r" in bare))


def lay_out_rows(squeezed: bytes, shape: RowShape, line_start: bytes, step: bytes = b"\t") -> bytes:
    """Puts each row on a line. `squeezed` has no white space or `nan`; `line_start` is a line end and an indent."""
    # Replacing one byte is four times as fast as replacing several.
    text = squeezed.translate(None, b"nTaut") if shape.tangents else squeezed
    if shape.width:
        text = text.replace(b"},", b"}").replace(b",", b", ").replace(b"{", b"{ ").replace(b"}", b" }," + line_start)
    else:
        text = text.replace(b",", b"," + line_start)
    if shape.keyed:
        text = text.replace(b":", b": ")
    if shape.tangents:
        text = text.replace(b"I", step + b"InTan ").replace(b"O", step + b"OutTan ")
    return text.removesuffix(line_start)


@cache
def _without_numbers(shape: RowShape, line_start: bytes, step: bytes) -> bytes:
    value = b"{%b}," % (b"," * (shape.width - 1))
    row = b":" * shape.keyed + value + (b"InTan%bOutTan%b" % (value, value) if shape.tangents else b"")
    return line_start + lay_out_rows(row, shape, line_start, step)


def is_laid_out(rows: Rows, line_start: bytes, step: bytes) -> bool:
    """Whether plain rows in braces are sure to be as `lay_out_rows` would give them. This takes half as long."""
    text = rows.text
    if not (rows.fits_json and rows.shape.width and text.startswith(line_start)):
        return False
    if text.translate(None, NUMBER_BYTES) != _without_numbers(rows.shape, line_start, step) * rows.count:
        return False
    # All that can still be wrong is a number on the wrong side of the space beside it. `rfind` is the quicker search.
    misplaced = (b" ,", b"  ", line_start[-1:] + b":") if rows.shape.keyed else (b" ,", b"  ")
    return all(text.rfind(pair) < 0 for pair in misplaced)


def lay_out_commented(text: bytes, shape: RowShape, line_start: bytes, step: bytes) -> bytes | None:
    """As `lay_out_rows`, for a run in which comments trail rows. None if it also has blank lines."""
    parts = _COMMENT.split(text)
    marked = b"\0".join(parts[::2])
    if may_have_blank_line(marked):
        return None
    lines = lay_out_rows(squeeze(marked), shape, line_start, step).replace(line_start + b"\0", b"\t\0" + line_start)
    parts[::2] = lines.removesuffix(line_start).split(b"\0")
    return b"".join(parts)


def lay_out_list(squeezed: bytes) -> bytes:
    """Keeps bare numbers on one line."""
    return squeezed.replace(b",", b", ").removesuffix(b" ")


def lay_out_skin(squeezed: bytes, line_start: bytes, already: int = 0) -> bytes:
    """Puts bare numbers eight to a line, the first line having `already` of them."""
    text = b"," * already + squeezed
    lines = _SKIN_LINE.findall(text, 0, _whole_lines_end(text))
    rest = text[sum(map(len, lines)) :]
    joined = b"\n".join([*lines, rest] if rest else lines)[already:]
    return joined.replace(b",", b", ").replace(b" \n", line_start).removesuffix(b" ")


def _whole_lines_end(text: bytes) -> int:
    end = len(text)
    for _ in range(text.count(b",") % 8):
        end = text.rfind(b",", 0, end - 1) + 1
    return end
