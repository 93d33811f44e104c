"""A folder on disk, searched as the game searches an archive: in any case."""

import os
import time
from collections.abc import Container, Mapping
from functools import lru_cache
from pathlib import Path

from mdl_ls.api import files
from mdl_ls.errors import MdlError
from mdl_ls.rules.engine.file_index import GamePath

_Listing = Mapping[str, tuple[str, ...]]
"""For each case-folded name, its spellings on disk. Outside Windows there may be several."""

_COARSEST_TICK_NS = 2 * 10**9
"""Of a file system's clock. A folder that changed less than this ago can change again, and keep its time."""


class Folder:
    """It takes only steps that a listing has, so `..`, a drive or a host in a path finds nothing."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def names(self, folder: GamePath) -> Container[str]:
        listings = [_listing(place) for place in self._places(folder)]
        return listings[0] if len(listings) == 1 else set().union(*listings)

    def read(self, path: GamePath) -> bytes:
        root = os.path.realpath(self._root)
        for place in self._places(path):
            if not place.is_relative_to(root):
                raise MdlError("this is a link to a file outside the folder")
            if (data := files.read_if_there(place)) is not None:
                return data
        raise MdlError("there is no such file")

    def _places(self, path: GamePath) -> list[Path]:
        """Each once, however many links lead there, so that a loop of links does not multiply them."""
        places = {_real(self._root)}
        for step in path:
            places = {_real(place / name) for place in places for name in _listing(place).get(step, ())}
            if not places:
                break
        return sorted(places)


def forget_listings() -> None:
    """For FAT and some network drives, where a folder keeps its time when a file is added."""
    _remembered_listing.cache_clear()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Before Python 3.13, `resolve` raises `RuntimeError` for a loop of links.


def _listing(folder: Path) -> _Listing:
    try:
        changed = folder.stat().st_mtime_ns
        if abs(time.time_ns() - changed) < _COARSEST_TICK_NS:
            return _list(folder)
        return _remembered_listing(folder, changed)
    except OSError:  # A root that is not there, or a file in place of a folder, holds nothing.
        return {}


@lru_cache(maxsize=256)
def _remembered_listing(folder: Path, _changed: int) -> _Listing:
    """Shared by all models, so that a large folder is listed once and not for each file or keystroke."""
    return _list(folder)


def _list(folder: Path) -> _Listing:
    listing: dict[str, tuple[str, ...]] = {}
    for name in os.listdir(folder):  # noqa: PTH208 - a `Path` for each of many files takes far longer
        folded = name.casefold()
        listing[folded] = (*listing.get(folded, ()), name)
    return listing
