"""What the reader of any format gives."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdl_ls.errors import MdlError
from mdl_ls.severity import Severity

MAX_SIDE = 16_384
"""The most that Direct3D 11 takes. A header that claims more is damaged."""
MAX_PIXELS = 4096 * 4096
"""Of a texture that is decoded. A larger one is only checked."""

Pixels = NDArray[np.uint8]
"""Rows from the top, of red, green, blue and straight alpha."""


class Flaw(NamedTuple):
    severity: Severity
    words: str
    """To follow the texture's name."""
    only_on_models: bool = False
    """It does no harm to an icon or a loading screen."""


class Undecodable(MdlError):
    def __init__(self, reason: str, severity: Severity = Severity.ERROR) -> None:
        self.flaw = Flaw(severity, f"cannot be decoded: {reason}")
        super().__init__(f"this texture {self.flaw.words}")


class Texture(NamedTuple):
    """A file that holds all of its largest mipmap."""

    format: str
    width: int
    height: int
    mipmaps: int
    """With the largest."""
    pixels: Callable[[], Pixels]
    flaws: tuple[Flaw, ...] = ()
    is_packed: bool = False
    """Its size does not follow from its header, so only decoding it shows that nothing is missing."""


def size_in_words(width: int, height: int) -> str:
    return f"{width:,} x {height:,}"


def require_size(width: int, height: int) -> None:
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise Undecodable(f"it claims {size_in_words(width, height)} pixels, and a side can have 1 to {MAX_SIDE:,}")


def require_decodable(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise MdlError(
            f"this texture has {size_in_words(width, height)} pixels, and at most {MAX_PIXELS:,} are decoded"
        )


def _cut_short(data: bytes, end: int) -> str:
    return f"is cut short: it has {len(data):,} bytes, and needs {end:,}"


def require_bytes(data: bytes, end: int) -> None:
    if end > len(data):
        raise Undecodable(f"it {_cut_short(data, end)}")


def part(data: bytes, start: int, size: int) -> memoryview:
    require_bytes(data, start + size)
    return memoryview(data)[start : start + size]


def full_chain(width: int, height: int) -> int:
    """How many mipmaps lead down to one pixel."""
    return max(width, height).bit_length()


def mipmap_flaws(data: bytes, ends: list[int], wanted: int, only_on_models: bool) -> list[Flaw]:
    """`ends` says where each mipmap that the header lists ends. `only_on_models` is for a chain that stops early."""
    if max(ends) > len(data):
        return [Flaw(Severity.ERROR, _cut_short(data, max(ends)))]
    if len(ends) >= wanted:
        return []
    has = "has no mipmaps" if len(ends) == 1 else f"has only {len(ends)} of its mipmaps"
    words = f"{has}, so the game may draw it wrongly from afar or at a lower texture quality"
    return [Flaw(Severity.WARNING, words, only_on_models)]
