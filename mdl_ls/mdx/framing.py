"""Cuts a file into chunks, and tells bytes that are left over from a file that is cut short."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdl_ls.errors import MdlError
from mdl_ls.mdx.layouts import CHUNKS
from mdl_ls.mdx.reader import Damage, tag_text
from mdl_ls.schema import FIELDS
from mdl_ls.syntax.limits import MAX_FILE_BYTES
from mdl_ls.syntax.signatures import LFS_POINTER, is_lfs_pointer, is_text_model
from mdl_ls.syntax.tree import TOO_LARGE

MAGIC = b"MDLX"
KNOWN = {chunk.tag: chunk for chunk in CHUNKS}
MAX_CHUNKS = 10_000

TRACK_TAGS = {field.tag for field in FIELDS if field.tag}
ANY_KNOWN = re.compile(b"|".join(KNOWN))
LIKE_A_TAG = re.compile(rb"[A-Z][A-Z0-9]{3}")


class Frame(NamedTuple):
    tag: bytes
    start: int
    end: int


def _not_a_model(data: bytes) -> Damage:
    if not data:
        return Damage("this file is empty")
    if is_lfs_pointer(data):
        return Damage(LFS_POINTER)
    if is_text_model(data):
        return Damage("this is a text model, not a binary one; rename it to `.mdl`")
    return Damage("this is not a Warcraft III model: it does not start with `MDLX` at byte 0")


def cut_short(data: bytes, at: int) -> Damage:
    size, left = int.from_bytes(data[at + 4 : at + 8], "little"), len(data) - at - 8
    how = (
        f"it should have {size:,} bytes, and the file has {left:,} more" if left >= 0 else "the file ends in its header"
    )
    return Damage(f"the {data[at : at + 4].decode()} chunk at byte {at} is cut short: {how}", at)


def _refuse_unless_left_over(data: bytes, at: int, before: list[Frame]) -> None:
    tag = data[at : at + 4]
    if tag not in TRACK_TAGS and (LIKE_A_TAG.match(tag) or any(known.startswith(tag) for known in KNOWN)):
        raise cut_short(data, at)
    if tag in TRACK_TAGS or ANY_KNOWN.search(data, at):
        last = next((frame.tag for frame in reversed(before) if frame.tag in KNOWN), MAGIC).decode()
        raise Damage(
            f"the {last} chunk is followed by {tag_text(tag)} at byte {at}, not by a chunk; a size is wrong", at
        )


def frames(data: bytes) -> tuple[list[Frame], bytes]:
    """The chunks, and the bytes after the last."""
    if len(data) > MAX_FILE_BYTES:
        raise MdlError(TOO_LARGE.message)
    if not data.startswith(MAGIC):
        raise _not_a_model(data)
    found: list[Frame] = []
    at, padding = len(MAGIC), len(data.rstrip(b"\0"))
    while at < padding:
        tag, end = data[at : at + 4], at + 8 + int.from_bytes(data[at + 4 : at + 8], "little")
        if end > len(data) or tag in TRACK_TAGS or not any(tag):
            _refuse_unless_left_over(data, at, found)
            break
        found.append(Frame(tag, at + 8, end))
        if len(found) > MAX_CHUNKS:
            raise Damage(f"at byte {at}, this file passes the limit of {MAX_CHUNKS:,} chunks", at)
        at = end
    return found, data[at:]


def _in_tag_order(data: bytes) -> NDArray[np.uint8]:
    found = sorted(frames(data)[0], key=lambda frame: frame.tag)
    return np.frombuffer(b"".join([data[start - 8 : end] for _, start, end in found if end > start]), np.uint8)


def may_be_round_trip(old: bytes, new: bytes) -> bool:
    """A quick test that most edits fail: only the order of chunks and the empty ones differ, and bytes became zeros."""
    before, after = _in_tag_order(old), _in_tag_order(new)
    return len(before) == len(after) and not after[before != after].any()
