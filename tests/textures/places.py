"""A small map with a textured model, as a folder or packed."""

from pathlib import Path
from tempfile import TemporaryDirectory

import mpq

from tests.markup import TORCH, changed
from tests.textures.builder import gradient, jpeg_blp

WOOD = jpeg_blp(gradient(64, 32))
MODEL = changed(TORCH, r"Textures\BarrensNatural.blp", r"Skins\Wood.blp")


def put(folder, files):
    for name, data in files.items():
        path = folder / name.replace("\\", "/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def packed(files):
    with TemporaryDirectory() as folder:
        path = Path(folder, "archive")
        with mpq.Writer(path, max_files=len(files) + 1, flags=mpq.ARCHIVE_CREATE_LISTFILE) as writer:
            for name, data in files.items():
                writer.add(name, data, mpq.FileCreateOptions.compressed(mpq.COMPRESSION_ZLIB, mpq.COMPRESSION_ZLIB))
        return b"HM3W".ljust(512, b"\0") + path.read_bytes()
