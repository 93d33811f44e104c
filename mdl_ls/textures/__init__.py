"""Texture files, as pixels. Importing this loads Pillow, so do it only when a texture is to be read."""

from mdl_ls.textures.decoding import Picture, decode

__all__ = ["Picture", "decode"]
