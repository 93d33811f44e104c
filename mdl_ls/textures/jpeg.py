"""The JPEG inside a BLP. Its channels are blue, green, red and alpha, where other readers expect inks."""

import re
import struct
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

import numpy as np

from mdl_ls.textures.texture import Pixels, Undecodable, require_decodable, require_size

_START, _END, _SCAN = b"\xff\xd8", b"\xff\xd9", b"\xff\xda"
_BASELINE, _EXTENDED, _PROGRESSIVE, _QUANTIZATION = 0xC0, 0xC1, 0xC2, 0xDB
_FRAME = struct.Struct(">B2HB")
_SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)
_MOST_SEGMENTS = 1000
_MOST_SCANS = 100
"""Each is a pass over the whole picture, and may take only a few bytes. Writers make up to 18."""
_DAMAGED = "its JPEG data is damaged"


class Frame(NamedTuple):
    width: int
    height: int
    is_progressive: bool


def _segments(stream: bytes) -> Iterator[tuple[int, bytes]]:
    """The marker and the contents of each, up to the first scan. As for libjpeg, other bytes may lie between them."""
    position = len(_START)
    for _ in range(_MOST_SEGMENTS):
        if not (match := _SEGMENT.search(stream, position)):
            break
        if match[0].startswith(_SCAN):
            return
        position = match.start(2) + int.from_bytes(match[2])
        yield match[1][0], stream[match.end() : position]
    raise Undecodable(_DAMAGED)


def read_frame(stream: bytes) -> Frame:
    """Damage after the headers shows as wrong pixels, and does not stop a decoder."""
    segments = dict(_segments(stream)) if stream.startswith(_START) else {}
    frame = segments.get(_BASELINE) or segments.get(_EXTENDED) or segments.get(_PROGRESSIVE) or b""
    if len(frame) < _FRAME.size or _QUANTIZATION not in segments:
        raise Undecodable(_DAMAGED)
    bits, height, width, channels = _FRAME.unpack_from(frame)
    if bits != 8 or channels not in (1, 3, 4) or len(frame) != _FRAME.size + 3 * channels:
        raise Undecodable(_DAMAGED)
    require_size(width, height)
    return Frame(width, height, _PROGRESSIVE in segments)


def pixels(stream: bytes) -> Pixels:
    from PIL.Image import DecompressionBombError
    from PIL.JpegImagePlugin import JpegImageFile

    frame = read_frame(stream)
    require_decodable(frame.width, frame.height)
    if stream.count(_SCAN) > _MOST_SCANS:
        raise Undecodable(f"its JPEG data has more than {_MOST_SCANS} scans")
    try:
        image = JpegImageFile(BytesIO(stream + _END))  # Not every writer ends it.
        if image.size != (frame.width, frame.height):  # It has a second frame header.
            raise Undecodable(_DAMAGED)
        if image.mode == "CMYK":  # Pillow inverts those.
            return ~np.asarray(image).take([2, 1, 0, 3], axis=2)
        return np.asarray(image.convert("RGBA")).take([2, 1, 0, 3], axis=2)
    except (DecompressionBombError, OSError, SyntaxError, ValueError):
        raise Undecodable(_DAMAGED) from None
