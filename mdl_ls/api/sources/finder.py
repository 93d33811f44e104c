"""Which file a path in a model or a map means."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mdl_ls.api.settings import Settings
from mdl_ls.api.sources.folder import Folder
from mdl_ls.api.sources.maps import map_of
from mdl_ls.api.sources.source import Source
from mdl_ls.rules.engine.file_index import GamePath, game_path

TEXTURE_EXTENSIONS = (".dds", ".blp", ".tga")
MODEL_EXTENSIONS = (".mdx", ".mdl")
_FOLDERS_ABOVE = 3


class Found(NamedTuple):
    source: Source
    path: GamePath

    def read(self) -> bytes:
        return self.source.read(self.path)


class Finder:
    """The places that one file may take others from, in order."""

    def __init__(self, path: Path | None, settings: Settings) -> None:
        self.map = map_of(path) if path else None
        above = path.absolute().parents[: _FOLDERS_ABOVE + 1] if path else ()
        own: list[Source] = [self.map.source] if self.map else [Folder(folder) for folder in above]
        base = settings.source.parent if settings.source else Path()
        self.sources = own + [Folder(base / root.replace("\\", "/")) for root in settings.texture_roots]

    def find(self, written: str, extensions: Sequence[str]) -> Found | None:
        """The game ignores the extension that is written, and tries each of its own in one place before the next."""
        if not (path := game_path(written)):
            return None
        folder, stem = path[:-1], path[-1].rpartition(".")[0] or path[-1]
        for source in self.sources:
            names = source.names(folder)
            for extension in extensions:
                if stem + extension in names:
                    return Found(source, (*folder, stem + extension))
        return None
