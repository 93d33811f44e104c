"""Texture files: what their headers say, what is wrong with them, and their pixels.

Pillow is imported only once pixels are asked for.
"""

from mdl_ls.textures.decoding import Picture, decode, worst_flaw
from mdl_ls.textures.texture import Flaw

__all__ = ["Flaw", "Picture", "decode", "worst_flaw"]
