"""Pixels that are stored one by one."""

from typing import NamedTuple

import numpy as np

from mdl_ls.textures.texture import Pixels


class Masks(NamedTuple):
    """Which bits of a little-endian pixel hold each channel. Without any, alpha is opaque and a colour is 0."""

    red: int
    green: int
    blue: int
    alpha: int


BGRA = Masks(0xFF0000, 0xFF00, 0xFF, 0xFF000000)
RGBA = Masks(0xFF, 0xFF00, 0xFF0000, 0xFF000000)


def masked(stored: memoryview, width: int, height: int, masks: Masks) -> Pixels:
    """Of one to four bytes each."""
    source = np.frombuffer(stored, np.uint8).reshape(height, width, -1)
    padded = np.zeros((height, width, 4), np.uint8)
    padded[..., : source.shape[2]] = source
    words, result = padded.view("<u4")[..., 0], np.zeros_like(padded)
    result[..., 3] = 255
    for channel, mask in enumerate(masks):
        if mask:
            result[..., channel] = np.rint((words & mask).astype(np.float32) * np.float32(255 / mask))
    return result


def paletted(stored: memoryview, width: int, height: int, palette: memoryview, alpha_bits: int) -> Pixels:
    """An index for each pixel, then all the alphas, lowest bits first. A colour's fourth byte is only padding."""
    colours = np.frombuffer(bytes(palette).ljust(1024, b"\0"), np.uint8).reshape(256, 4).take([2, 1, 0, 3], axis=1)
    colours[:, 3] = 255
    indices, alphas = np.split(np.frombuffer(stored, np.uint8), [width * height])
    result = colours.take(indices, axis=0)
    if alpha_bits:
        opaque = (1 << alpha_bits) - 1
        unpacked = alphas[:, None] >> np.arange(0, 8, alpha_bits, dtype=np.uint8) & opaque
        result[:, 3] = unpacked.ravel()[: width * height] * (255 // opaque)
    return result.reshape(height, width, 4)
