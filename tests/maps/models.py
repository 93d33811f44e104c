"""Sound models and textures to put in maps."""

import re
import struct

from mdl_ls import mdl_to_mdx
from tests.markup import TORCH

_IMAGE = re.compile(rb'(?<=Image ")[^"]+')
TEXTURE = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 1, 1, 32, 8) + b"\xff" * 4
"""A TGA of one pixel. The game goes by a file's contents, so it may have any extension."""


def model(image):
    """Its other texture is `Textures\\Flame4.blp`."""
    return _IMAGE.sub(lambda _: image if isinstance(image, bytes) else image.encode(), TORCH.encode(), count=1)


def binary_model(image):
    return mdl_to_mdx(model(image))
