"""The game's own files: folders of extracted ones, and the archives of the classic game."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from mdl_ls.api import files
from mdl_ls.api.sources.archive import Archive
from mdl_ls.api.sources.folder import Folder
from mdl_ls.api.sources.maps import is_held_still
from mdl_ls.api.sources.source import Source
from mdl_ls.errors import MdlError
from mdl_ls.wording import printable

_VARIABLE = "MDL_LS_GAME_DATA"
_CLASSIC_ARCHIVES = ("war3patch.mpq", "war3xlocal.mpq", "war3x.mpq", "war3local.mpq", "war3.mpq", "deprecated.mpq")
"""The strongest first."""
_folders: dict[Path, Folder] = {}
"""Shared by all models, since Reforged's data has a hundred `.w3mod` folders to look in."""


def usable_game_data(given: Sequence[str | os.PathLike[str]]) -> tuple[str, ...]:
    """These places, or with none, those of the environment. Raises `MdlError` for one that cannot be read."""
    named = given or os.environ.get(_VARIABLE, "").split(os.pathsep)
    places = tuple(os.path.abspath(os.path.expanduser(place)) for place in named if place)  # noqa: PTH100, PTH111
    game_sources(places)
    return places


def game_sources(places: Sequence[str]) -> list[Source]:
    """All or none, since with a part of the data, stock files would be called missing."""
    sources: list[Source] = []
    for place in places:
        try:
            sources += _sources_at(Path(place))
        except (OSError, MdlError, ValueError) as error:
            reason = files.explain(error)
            raise MdlError(printable(f"cannot read the game's data at {place}: {reason}")) from None
    return sources


def _sources_at(path: Path) -> list[Source]:
    if not path.is_dir():
        return [_archive(path)]
    folder = _folders.get(path) or Folder(path)
    folder = _folders[path] = folder if is_held_still() else folder.renewed()
    if folder.has((".build.info",)):
        raise MdlError("Reforged keeps its files in a CASC storage; extract them to a folder, and name that")
    return [folder, *(_archive(folder.locate((name,))) for name in _CLASSIC_ARCHIVES if folder.has((name,)))]


def _archive(path: Path) -> Archive:
    if not path.is_file():
        raise MdlError("there is no such folder or archive")
    return _opened(path, files.version_of(path))


@lru_cache(maxsize=16)
def _opened(path: Path, _version: files.Version) -> Archive:
    return Archive(path, lambda: path.open("rb"))
