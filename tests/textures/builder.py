"""Writes textures without the product's help."""

import struct
from io import BytesIO
from itertools import accumulate

import numpy as np
from PIL import Image


def gradient(width=16, height=8):
    """Smooth, and different in every channel and corner."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    return np.rint(np.stack([x * 200 + 40, y * 120, 90 - x * 60, 255 - y * 200], axis=2)).astype(np.uint8)


def chain(pixels, count=None):
    height, width, _ = pixels.shape
    levels = range(count or max(width, height).bit_length())
    return [pixels[:: 2**level, :: 2**level][: height >> level or 1, : width >> level or 1] for level in levels]


def _with_table(header, shared, mipmaps):
    offsets = list(accumulate(map(len, mipmaps[:-1]), initial=len(header) + 128 + len(shared)))
    unused = [0] * (16 - len(mipmaps))
    return b"".join([header, struct.pack("<32I", *offsets, *unused, *map(len, mipmaps), *unused), shared, *mipmaps])


def blp1(content, alpha_bits, width, height, shared, mipmaps, flag=1):
    return _with_table(b"BLP1" + struct.pack("<6I", content, alpha_bits, width, height, 4, flag), shared, mipmaps)


def blp2(encoding, alpha_bits, alpha_type, width, height, mipmap, palette=bytes(1024)):
    header = b"BLP2" + struct.pack("<I4B2I", 1, encoding, alpha_bits, alpha_type, 0, width, height)
    return _with_table(header, palette, [mipmap])


def saved(image, kind, **options):
    stream = BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def jpeg(pixels, **options):
    """Pillow inverts inks, and adds Adobe's marker, which a BLP lacks."""
    inks = Image.frombytes("CMYK", pixels.shape[1::-1], (~pixels[..., [2, 1, 0, 3]]).tobytes())
    stream = saved(inks, "JPEG", quality=98, **options)
    assert stream[2:6] == b"\xff\xee\0\x0e"
    return stream[:2] + stream[18:]


def jpeg_blp(pixels, count=None, flag=1, shared=4, **options):
    streams = [jpeg(level, **options) for level in chain(pixels, count)]
    start = struct.pack("<I", shared) + streams[0][:shared]
    return blp1(0, 8, *pixels.shape[1::-1], start, [stream[shared:] for stream in streams], flag)


def _palette_and_mipmaps(pixels, bits):
    colours = sorted({tuple(colour) for colour in pixels[..., :3].reshape(-1, 3).tolist()})
    palette = b"".join(bytes([blue, green, red, 77]) for red, green, blue in colours).ljust(1024, b"\0")

    def stored(level):
        flat = level.reshape(-1, 4).tolist()
        alphas = sum(pixel[3] >> (8 - bits) << (place * bits) for place, pixel in enumerate(flat))
        indices = bytes(colours.index(tuple(pixel[:3])) for pixel in flat)
        return indices + alphas.to_bytes((len(flat) * bits + 7) // 8, "little")

    return palette, list(map(stored, chain(pixels)))


def paletted_blp(pixels, bits=8):
    return blp1(1, bits, *pixels.shape[1::-1], *_palette_and_mipmaps(pixels, bits))


def paletted_blp2(pixels):
    palette, mipmaps = _palette_and_mipmaps(pixels, 8)
    return blp2(1, 8, 8, *pixels.shape[1::-1], mipmaps[0], palette)


def dds(width, height, body, code=b"DXT5", mipmaps=1, flags=4, bits=0, masks=(0, 0, 0, 0)):
    fields = struct.pack("<7I44x2I4s5I20x", 124, 0x1007, height, width, 0, 0, mipmaps, 32, flags, code, bits, *masks)
    return b"DDS " + fields + body


def compressed(pixels):
    return saved(Image.fromarray(pixels), "DDS", pixel_format="DXT5")[128:]


def dxt_dds(pixels, count=None):
    levels = chain(pixels, count)
    body = b"".join(map(compressed, levels))
    return dds(*pixels.shape[1::-1], body, mipmaps=len(levels))


def tga(pixels, **options):
    return saved(Image.fromarray(pixels), "TGA", **options)


def one_of_each():
    pixels = gradient()
    return {
        "BLP1, JPEG": jpeg_blp(pixels),
        "BLP1, progressive JPEG": jpeg_blp(pixels, progressive=True),
        "BLP1, paletted, 8-bit alpha": paletted_blp(pixels),
        "BLP2, paletted, 8-bit alpha": paletted_blp2(pixels),
        "BLP2, uncompressed": blp2(3, 8, 2, 16, 8, pixels[..., [2, 1, 0, 3]].tobytes()),
        "BLP2, DXT5": blp2(2, 8, 7, 16, 8, compressed(pixels)),
        "DDS, DXT5": dxt_dds(pixels),
        "DDS, uncompressed": saved(Image.fromarray(pixels), "DDS"),
        "TGA, 32-bit": tga(pixels),
        "TGA, 32-bit, RLE": tga(pixels, rle=True, orientation=1),
    }
