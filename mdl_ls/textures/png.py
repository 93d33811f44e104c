"""Pixels as PNG, which is what editors and browsers can show."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from mdl_ls.textures.texture import Pixels

THUMBNAIL_SIDE = 128
"""At this size both of a texture's thumbnails fit in the 100,000 characters that VS Code shows of a hover."""
_SQUARE_SIDE = 8
_SQUARE_GREYS = np.array([102, 153], np.uint8)


def to_png(pixels: Pixels) -> bytes:
    """Of grey, RGB or RGBA pixels. It is sent once and not stored, so it is made quickly rather than small."""
    stream = BytesIO()
    Image.fromarray(pixels).save(stream, "PNG", compress_level=2)  # At 1, zlib-ng lets noise grow by up to an eighth.
    return stream.getvalue()


def data_uri(pixels: Pixels) -> str:
    return "data:image/png;base64," + b64encode(to_png(pixels)).decode()


def has_alpha(pixels: Pixels) -> bool:
    return bool(pixels[..., 3].min() < 255)


def thumbnails(pixels: Pixels) -> dict[str, Pixels]:
    """By name: the picture on grey squares, and its alpha if it has any.

    They are opaque and framed, so that they read alike in any theme.
    """
    height, width, _ = pixels.shape
    scale = THUMBNAIL_SIDE / max(width, height)
    size = round(width * scale) or 1, round(height * scale) or 1
    image = Image.fromarray(pixels).resize(size, Image.Resampling.BOX)
    rows, columns = np.indices(size[::-1]) // _SQUARE_SIDE
    shown = Image.fromarray(_SQUARE_GREYS[(rows + columns) % 2]).convert("RGB")
    shown.paste(image, mask=image)
    pictures = {"texture": shown, "alpha": image.getchannel("A")} if has_alpha(pixels) else {"texture": shown}
    return {name: np.asarray(ImageOps.expand(each, 1, "grey")) for name, each in pictures.items()}
