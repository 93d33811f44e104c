"""Targa pictures. They have no signature, and no mipmaps: the game makes those."""

import struct
from functools import partial
from io import BytesIO

import numpy as np

from mdl_ls.textures.texture import Pixels, Texture, Undecodable, require_bytes, require_size

_HEADER = struct.Struct("<3B2xHB4x2HBx")
_RUN_LENGTH = 8
_LONGEST_RUN = 128
_DEPTHS = {1: (8,), 2: (16, 24, 32), 3: (8, 16)}
"""Of paletted, coloured and grey pictures."""
_MODE_OF_BYTES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}


def is_tga(data: bytes) -> bool:
    if len(data) < _HEADER.size:
        return False
    _, has_palette, kind, *_, depth = _HEADER.unpack_from(data)
    return has_palette <= 1 and depth in _DEPTHS.get(kind & ~_RUN_LENGTH, ())


def read(data: bytes) -> Texture:
    id_bytes, has_palette, kind, colours, colour_bits, width, height, depth = _HEADER.unpack_from(data)
    require_size(width, height)
    start = _HEADER.size + id_bytes + has_palette * colours * -(-colour_bits // 8)
    if kind & _RUN_LENGTH:
        require_bytes(data, start + width * height // _LONGEST_RUN * (1 + depth // 8))
        pixels = partial(_packed_pixels, data, start, width * height, depth)
        return Texture(f"TGA, {depth}-bit, RLE", width, height, 1, pixels, is_packed=True)
    require_bytes(data, start + width * height * depth // 8)
    return Texture(f"TGA, {depth}-bit", width, height, 1, partial(_pixels, data))


def _pixels(data: bytes) -> Pixels:
    from PIL.TgaImagePlugin import TgaImageFile

    try:
        return np.array(TgaImageFile(BytesIO(data)).convert("RGBA"))
    except (OSError, SyntaxError, ValueError):
        raise Undecodable("its TGA data is damaged") from None


def _packed_pixels(data: bytes, start: int, count: int, depth: int) -> Pixels:
    """Unpacked as one long row. Older writers let a run go on into the next row, which Pillow would refuse."""
    from PIL import Image

    mode = _MODE_OF_BYTES[depth // 8]
    try:
        row = Image.frombytes(mode, (count, 1), data[start:], "tga_rle", mode, 1, depth).tobytes()
    except ValueError:
        raise Undecodable("it is cut short, or its runs of pixels are damaged") from None
    return _pixels(b"".join([data[:2], bytes([data[2] & ~_RUN_LENGTH]), data[3:start], row]))
