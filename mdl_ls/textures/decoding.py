"""Reads a texture by its contents, whatever the file is called."""

from typing import NamedTuple

import numpy as np

from mdl_ls.severity import Severity
from mdl_ls.syntax.signatures import LFS_POINTER, is_lfs_pointer
from mdl_ls.textures import blp, dds, tga
from mdl_ls.textures.texture import MAX_PIXELS, Flaw, Pixels, Texture, Undecodable, require_decodable, size_in_words
from mdl_ls.wording import counted

_READERS = {b"BLP1": blp.read_blp1, b"BLP2": blp.read_blp2, b"DDS ": dds.read}
_OTHER_PICTURES = {
    b"\x89PNG": "a PNG",
    b"\xff\xd8\xff": "a JPEG",
    b"GIF8": "a GIF",
    b"BM": "a BMP",
    b"II*\0": "a TIFF",
    b"MM\0*": "a TIFF",
    b"8BPS": "a Photoshop",
}


class Picture(NamedTuple):
    """The largest mipmap."""

    pixels: Pixels
    format: str
    """In words, for the user."""
    mipmaps: int = 1

    @property
    def description(self) -> str:
        height, width, _ = self.pixels.shape
        mipmaps = counted(self.mipmaps, "mipmap") if self.mipmaps > 1 else "no mipmaps"
        return f"{size_in_words(width, height)}, {self.format}, {mipmaps}"

    def within(self, side: int) -> Pixels:
        """Made smaller by a whole factor, if a side is longer than this."""
        if (factor := -(-max(self.pixels.shape[:2]) // side)) == 1:
            return self.pixels
        from PIL import Image

        # As CMYK, since Pillow would weight RGBA by its alpha, which in an ORM map is no opacity.
        return np.asarray(Image.frombytes("CMYK", self.pixels.shape[1::-1], self.pixels.tobytes()).reduce(factor))


def _read(data: bytes) -> Texture:
    if reader := _READERS.get(data[:4]):
        return reader(data)
    if tga.is_tga(data):
        return tga.read(data)
    if is_lfs_pointer(data):  # In this case and the next, the texture itself may be sound.
        raise Undecodable(LFS_POINTER, Severity.WARNING)
    if data.startswith(b"BLP0"):
        raise Undecodable("it is a BLP0, as in the game's beta, whose pixels are in other files", Severity.INFO)
    for signature, name in _OTHER_PICTURES.items():
        if data.startswith(signature):
            raise Undecodable(f"it is {name} picture under another name; convert it to BLP1, DDS or TGA")
    raise Undecodable("it is not a BLP, DDS or TGA picture" if data else "the file is empty")


def decode(data: bytes) -> Picture:
    """Raises `MdlError`. Damage to the smaller mipmaps does not stop it."""
    texture = _read(data)
    require_decodable(texture.width, texture.height)
    return Picture(texture.pixels(), texture.format, texture.mipmaps)


def worst_flaw(data: bytes, on_model: bool) -> Flaw | None:
    """From the headers alone, where they can tell: to decode each texture takes longer than to check its model."""
    try:
        texture = _read(data)
        if texture.is_packed and texture.width * texture.height <= MAX_PIXELS:
            texture.pixels()
    except Undecodable as error:
        return error.flaw
    flaws = [flaw for flaw in texture.flaws if on_model or not flaw.only_on_models]
    return min(flaws, key=lambda flaw: flaw.severity.rank, default=None)
