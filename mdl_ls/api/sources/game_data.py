"""The game's own files: folders of extracted ones, and the archives of the classic game."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from mdl_ls.api.files import explain
from mdl_ls.api.settings import SettingsError
from mdl_ls.api.sources.archive import Archive
from mdl_ls.api.sources.folder import Folder
from mdl_ls.api.sources.source import Source
from mdl_ls.errors import MdlError

_CLASSIC_ARCHIVES = ("war3patch.mpq", "war3xlocal.mpq", "war3x.mpq", "war3local.mpq", "war3.mpq", "deprecated.mpq")
"""The strongest first."""


def game_sources(places: Sequence[str]) -> list[Source]:
    """A place that cannot be used is an error, since without it stock files would be called missing."""
    sources: list[Source] = []
    for place in places:
        try:
            sources += _sources_at(Path(os.path.abspath(os.path.expanduser(place))))  # noqa: PTH100, PTH111
        except (OSError, MdlError, ValueError) as error:
            reason = explain(error) if isinstance(error, OSError) else error
            raise SettingsError(f"{place}: the game's data cannot be read here: {reason}") from None
    return sources


def _sources_at(path: Path) -> list[Source]:
    if not path.is_dir():
        return [_archive(path)]
    folder = Folder(path)
    if folder.has((".build.info",)):
        raise MdlError("Reforged keeps its files in a CASC storage; extract them to a folder, and name that")
    return [folder, *(_archive(folder.locate((name,))) for name in _CLASSIC_ARCHIVES if folder.has((name,)))]


def _archive(path: Path) -> Archive:
    status = path.stat()
    if not path.is_file():
        raise MdlError("this is not an ordinary file")
    return _opened(path, (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=16)
def _opened(path: Path, _version: object) -> Archive:
    return Archive(path, lambda: path.open("rb"))
