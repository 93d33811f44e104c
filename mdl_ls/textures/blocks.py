"""Pixels that are compressed in blocks of four by four, as in DDS and BLP2."""

from typing import NamedTuple

import numpy as np

from mdl_ls.textures.texture import Pixels

SIDE = 4


class Codec(NamedTuple):
    name: str
    number: int
    """As in BC1 to BC7."""
    block_bytes: int
    mode: str
    """Pillow's."""

    def size(self, width: int, height: int) -> int:
        return -(-width // SIDE) * -(-height // SIDE) * self.block_bytes

    def pixels(self, stored: memoryview, width: int, height: int) -> Pixels:
        from PIL import Image

        image = Image.frombytes(self.mode, (width, height), bytes(stored), "bcn", self.number, self.name)
        result = np.array(image if self.mode == "RGBA" else image.convert("RGBA"))
        if self is ATI2:
            result[..., 2] = _heights()[result[..., 0], result[..., 1]]
        return result


DXT1 = Codec("DXT1", 1, 8, "RGBA")
DXT3 = Codec("DXT3", 2, 16, "RGBA")
DXT5 = Codec("DXT5", 3, 16, "RGBA")
ATI1 = Codec("ATI1", 4, 8, "L")
ATI2 = Codec("ATI2", 5, 16, "RGB")
BC7 = Codec("BC7", 7, 16, "RGBA")


def _heights() -> Pixels:
    """The z of a normal, for each x and y. ATI2 stores only those two."""
    squares = np.linspace(-1, 1, 256) ** 2
    z = np.sqrt(np.maximum(1 - squares[:, None] - squares, 0))
    return np.asarray(np.rint((z + 1) * 127.5), np.uint8)
