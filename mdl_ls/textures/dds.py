"""DirectDraw surfaces, which Reforged uses. Of a cube or an array, only the first picture is read."""

import struct
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from mdl_ls.severity import Severity
from mdl_ls.textures import blocks, plain
from mdl_ls.textures.blocks import Codec
from mdl_ls.textures.texture import (
    Flaw,
    Pixels,
    Texture,
    Undecodable,
    full_chain,
    mipmap_flaws,
    part,
    require_size,
    size_in_words,
)

_HEADER = struct.Struct("<12x2I8xI48xI4s5I20x")
_DX10_HEADER = struct.Struct("<I16x")
_HAS_ALPHA, _ONLY_ALPHA, _HAS_CODE, _COLOUR, _LUMINANCE = 0x1, 0x2, 0x4, 0x40, 0x20000


class _Uncompressed(NamedTuple):
    pixel_bytes: int
    masks: plain.Masks
    name: str = "uncompressed"

    def size(self, width: int, height: int) -> int:
        return width * height * self.pixel_bytes

    def pixels(self, stored: memoryview, width: int, height: int) -> Pixels:
        return plain.masked(stored, width, height, self.masks)


_BY_CODE = {
    b"DXT1": blocks.DXT1,
    b"DXT3": blocks.DXT3,
    b"DXT5": blocks.DXT5,
    b"ATI1": blocks.ATI1,
    b"BC4U": blocks.ATI1,
    b"ATI2": blocks.ATI2,
    b"BC5U": blocks.ATI2,
}
_BY_DXGI_FORMAT: dict[tuple[int, ...], Codec | _Uncompressed] = {
    (27, 28, 29): _Uncompressed(4, plain.RGBA),
    (70, 71, 72): blocks.DXT1,
    (73, 74, 75): blocks.DXT3,
    (76, 77, 78): blocks.DXT5,
    (79, 80): blocks.ATI1,
    (82, 83): blocks.ATI2,
    (87, 90, 91): _Uncompressed(4, plain.BGRA),
    (88, 92, 93): _Uncompressed(4, plain.BGRA._replace(alpha=0)),
    (97, 98, 99): blocks.BC7,
}
"""Each is typeless, normalized or sRGB, which is all the same to a reader of bytes."""


def _unknown(name: str) -> Undecodable:
    """The file may be sound, and nobody lists what the game takes."""
    return Undecodable(f"its pixel format is {name}; save it as DXT1 or DXT5", Severity.WARNING)


def _encoding(data: bytes, flags: int, code: bytes, bits: int, masks: plain.Masks) -> tuple[Codec | _Uncompressed, int]:
    """With where the pixels start."""
    if flags & _HAS_CODE and code == b"DX10":
        [number] = _DX10_HEADER.unpack(part(data, _HEADER.size, _DX10_HEADER.size))
        for numbers, encoding in _BY_DXGI_FORMAT.items():
            if number in numbers:
                return encoding, _HEADER.size + _DX10_HEADER.size
        raise _unknown(f"DXGI {number}")
    if flags & _HAS_CODE:
        if code not in _BY_CODE:
            raise _unknown(code.decode() if code.isalnum() else f"number {int.from_bytes(code, 'little')}")
        return _BY_CODE[code], _HEADER.size
    if not flags & (_COLOUR | _LUMINANCE | _ONLY_ALPHA) or bits not in (8, 16, 24, 32):
        raise _unknown("not a known one")
    if flags & _LUMINANCE:
        masks = masks._replace(green=masks.red, blue=masks.red)
    if not flags & (_HAS_ALPHA | _ONLY_ALPHA):
        masks = masks._replace(alpha=0)
    return _Uncompressed(bits // 8, masks), _HEADER.size


def read(data: bytes) -> Texture:
    height, width, mipmaps, flags, code, bits, *masks = _HEADER.unpack(part(data, 0, _HEADER.size))
    require_size(width, height)
    encoding, start = _encoding(data, flags, code, bits, plain.Masks(*masks))
    # Real files have mipmaps without the flag that announces them, so only the count is read.
    levels = range(min(mipmaps or 1, full_chain(width, height)))
    sizes = [encoding.size(width >> level or 1, height >> level or 1) for level in levels]
    pixels = partial(encoding.pixels, part(data, start, sizes[0]), width, height)
    # As for mdx-m3-viewer, the last mipmap of a power of two may be left out.
    wanted = (max(width, height) - 1).bit_length()
    flaws = mipmap_flaws(data, [start + size for size in accumulate(sizes)], wanted, only_on_models=True)
    if isinstance(encoding, Codec) and (width % blocks.SIDE or height % blocks.SIDE):
        words = f"has {size_in_words(width, height)} pixels, and a compressed DDS needs multiples of {blocks.SIDE}"
        flaws.append(Flaw(Severity.WARNING, words))
    return Texture(f"DDS, {encoding.name}", width, height, len(sizes), pixels, tuple(flaws))
