"""The pixels of the files that a scene's textures name."""

import zlib
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mdl_ls.api import files
from mdl_ls.api.settings import Settings
from mdl_ls.api.sources.finder import Finder
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import TEXTURE_EXTENSIONS
from mdl_ls.preview.parts import Part
from mdl_ls.textures import decode

LONGEST_SIDE = 1024
"""More than a preview shows of one texture, and a quarter of the bytes of the usual HD size."""

NOT_FOUND = (
    "Not found. Put your own textures beside the model, at the path that it gives. For the game's, name the folder "
    "that holds its data in the editor's gameData setting, or with --game-data."
)


class Pixels(Part, frozen=True):
    width: int
    height: int
    pixels: bytes


class TextureMessage(Part, frozen=True, tag="texture"):
    file: str
    picture: Pixels | None
    problem: str | None


@dataclass
class _Wanted:
    path: bytes
    sent: int | str | None = None
    """The checksum of the file that the page has, or the problem that it was told of."""


def pixels_of(data: bytes) -> Pixels:
    pixels = decode(data).within(LONGEST_SIDE)
    return Pixels(pixels.shape[1], pixels.shape[0], pixels.tobytes())


class Pictures:
    def __init__(self, path: Path | None, settings: Settings) -> None:
        self._path, self._settings = path, settings
        self._finder: Finder | None = None
        self._wanted: dict[str, _Wanted] = {}
        self._due: deque[str] = deque()

    def want(self, paths: Mapping[str, bytes]) -> None:
        """Each file's path, by the name that the page knows it by."""
        if new := [name for name in paths if name not in self._wanted]:
            self._finder = None  # A path is often typed just after its file was made.
        self._due = deque(name for name in (*self._due, *new) if name in paths)
        self._wanted = {name: self._wanted.get(name) or _Wanted(path) for name, path in paths.items()}

    def look_again(self, settings: Settings | None) -> None:
        self._settings, self._finder = settings or self._settings, None
        self._due = deque(self._wanted)

    def next_message(self) -> TextureMessage | None:
        while self._due:
            if message := self._news(self._due.popleft()):
                return message
        return None

    def _news(self, name: str) -> TextureMessage | None:
        wanted = self._wanted[name]
        before, picture, problem = wanted.sent, None, None
        try:
            finder = self._finder = self._finder or Finder(self._path, self._settings)
            if found := finder.find(wanted.path, TEXTURE_EXTENSIONS):
                data = found.read()
                wanted.sent = zlib.crc32(data)
                picture = None if wanted.sent == before else pixels_of(data)
            else:
                wanted.sent = problem = NOT_FOUND
        except (MdlError, OSError) as error:
            wanted.sent = problem = f"Not readable: {files.explain(error)}."
        return None if wanted.sent == before else TextureMessage(name, picture, problem)
