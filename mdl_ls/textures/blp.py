"""BLP1, and World of Warcraft's BLP2. Pillow's own reader gets half of real BLP1 files wrong."""

import struct
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from mdl_ls.severity import Severity
from mdl_ls.textures import blocks, jpeg, plain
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

_BLP1 = struct.Struct("<4x4I4xI32I")
_BLP2 = struct.Struct("<4xI4B2I32I")
_MOST_MIPMAPS = 16
_PALETTE_BYTES = 1024
_LONGEST_JPEG_HEADER = 624
_DXT_BY_ALPHA_TYPE = {0: blocks.DXT1, 1: blocks.DXT3, 7: blocks.DXT5}


class _Header(NamedTuple):
    width: int
    height: int
    alpha_bits: int
    has_mipmaps: bool
    offsets: list[int]
    sizes: list[int]
    end: int
    """Where the palette or the shared start of the JPEGs begins."""


class _Content(NamedTuple):
    name: str
    pixels: Callable[[], Pixels]
    flaws: tuple[Flaw, ...] = ()


def read_blp1(data: bytes) -> Texture:
    content, alpha_bits, width, height, mipmaps, *table = _BLP1.unpack(part(data, 0, _BLP1.size))
    header = _header(width, height, alpha_bits, mipmaps, table, _BLP1.size)
    if content > 1:
        raise Undecodable(f"its content type is {content}, and neither JPEG (0) nor paletted (1)")
    return _texture("BLP1", data, header, (_paletted if content else _jpeg)(data, header))


def read_blp2(data: bytes) -> Texture:
    kind, encoding, alpha_bits, alpha_type, mipmaps, width, height, *table = _BLP2.unpack(part(data, 0, _BLP2.size))
    header = _header(width, height, alpha_bits, mipmaps, table, _BLP2.size)
    if kind == 0:
        content = _jpeg(data, header)
    elif encoding == 1:
        content = _paletted(data, header)
    elif encoding == 2 and alpha_type in _DXT_BY_ALPHA_TYPE:
        content = _compressed(data, header, _DXT_BY_ALPHA_TYPE[alpha_type])
    elif encoding in (3, 4):
        stored = part(data, header.offsets[0], width * height * 4)
        content = _Content("uncompressed", partial(plain.masked, stored, width, height, plain.BGRA))
    else:
        raise Undecodable(f"its encoding ({encoding}, with alpha type {alpha_type}) is not a known one")
    return _texture("BLP2", data, header, content)


def _header(width: int, height: int, alpha_bits: int, mipmaps: int, table: list[int], end: int) -> _Header:
    require_size(width, height)
    return _Header(width, height, alpha_bits, bool(mipmaps), table[:_MOST_MIPMAPS], table[_MOST_MIPMAPS:], end)


def _texture(version: str, data: bytes, header: _Header, content: _Content) -> Texture:
    # Some writers leave entries past the last mipmap, which mean nothing.
    full = full_chain(header.width, header.height)
    smaller = takewhile(bool, header.sizes[1:full]) if header.has_mipmaps else ()
    ends = [offset + size for offset, size in zip(header.offsets, [header.sizes[0], *smaller], strict=False)]
    flaws = *content.flaws, *mipmap_flaws(data, ends, full, only_on_models=not header.has_mipmaps)
    return Texture(f"{version}, {content.name}", header.width, header.height, len(ends), content.pixels, flaws)


def _jpeg(data: bytes, header: _Header) -> _Content:
    """The fourth channel is alpha whatever the header says, as it is for the game on a model."""
    shared = part(data, header.end + 4, int.from_bytes(part(data, header.end, 4), "little"))
    stream = b"".join([shared, part(data, header.offsets[0], header.sizes[0])])
    frame, flaws = jpeg.read_frame(stream), []
    if (frame.width, frame.height) != (header.width, header.height):
        sizes = size_in_words(frame.width, frame.height), size_in_words(header.width, header.height)
        flaws.append(Flaw(Severity.ERROR, "holds a picture of {} pixels, but its header says {}".format(*sizes)))
    if len(shared) > _LONGEST_JPEG_HEADER:
        words = f"has a JPEG header of {len(shared):,} bytes, and the game may take only {_LONGEST_JPEG_HEADER}"
        flaws.append(Flaw(Severity.HINT, words))
    return _Content("progressive JPEG" if frame.is_progressive else "JPEG", partial(jpeg.pixels, stream), tuple(flaws))


def _paletted(data: bytes, header: _Header) -> _Content:
    count, bits = header.width * header.height, header.alpha_bits
    if bits not in (0, 1, 4, 8):  # Some writers put other things there.
        bits = 8 if header.sizes[0] >= 2 * count else 0
    palette = memoryview(data)[header.end : header.end + _PALETTE_BYTES]  # A short one overlaps the first mipmap.
    stored = part(data, header.offsets[0], count + (count * bits + 7) // 8)
    name = f"paletted, {bits}-bit alpha" if bits else "paletted"
    return _Content(name, partial(plain.paletted, stored, header.width, header.height, palette, bits))


def _compressed(data: bytes, header: _Header, codec: blocks.Codec) -> _Content:
    stored = part(data, header.offsets[0], codec.size(header.width, header.height))

    def pixels() -> Pixels:
        result = codec.pixels(stored, header.width, header.height)
        if not header.alpha_bits:
            result[..., 3] = 255
        return result

    return _Content(codec.name, pixels)
