"""The largest mipmap of a texture file."""

import struct
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mdl_ls.errors import MdlError


class Picture(NamedTuple):
    pixels: NDArray[np.uint8]
    """Rows from the top, of red, green, blue and straight alpha."""
    format: str
    """In words, for the user."""


def decode(data: bytes) -> Picture:
    """By its contents, whatever the file is called. Raises `MdlError`."""
    try:
        if data.startswith(b"BLP1"):
            return _blp1(data)
        image = Image.open(BytesIO(data), formats=["DDS", "TGA", "BLP"])
        return Picture(np.asarray(image.convert("RGBA")), str(image.format))
    except (OSError, ValueError, struct.error) as error:
        raise MdlError("this texture cannot be decoded") from error


def _blp1(data: bytes) -> Picture:
    """Pillow gets half of real BLP1 files wrong."""
    is_paletted, alpha_bits, width, height = struct.unpack_from("<4I", data, 4)
    [offset], [size] = struct.unpack_from("<I", data, 28), struct.unpack_from("<I", data, 92)
    if not is_paletted:
        [header_size] = struct.unpack_from("<I", data, 156)
        jpeg = Image.open(BytesIO(data[160 : 160 + header_size] + data[offset : offset + size]), formats=["JPEG"])
        return Picture(~np.asarray(jpeg)[..., [2, 1, 0, 3]], "BLP1, JPEG")
    palette = np.frombuffer(data, np.uint8, 1024, 156).reshape(256, 4)[:, [2, 1, 0, 3]]
    pixels = palette[np.frombuffer(data, np.uint8, width * height, offset)]
    pixels[:, 3] = np.frombuffer(data, np.uint8, width * height, offset + width * height) if alpha_bits == 8 else 255
    return Picture(pixels.reshape(height, width, 4), "BLP1, paletted")
