"""A folder on disk, searched as the game searches an archive: in any case."""

import os
import time
from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path

from mdl_ls.api import files
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath

_Listing = Mapping[str, tuple[str, ...]]
"""For each case-folded name, its spellings on disk. Outside Windows there may be several."""

_COARSEST_TICK_NS = 2 * 10**9
"""Of a file system's clock. A folder that changed less than this ago can change again, and keep its time."""


class Folder:
    """It takes only steps that a listing has, so `..`, a drive or a host in a path finds nothing.

    It looks at each folder once. To see what has changed since, make a new one.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._listings: dict[GamePath, list[tuple[Path, _Listing]]] = {}

    def names(self, folder: GamePath) -> Collection[str]:
        listings = [listing for _, listing in self._listed(folder)]
        return listings[0] if len(listings) == 1 else set().union(*listings)

    def has(self, path: GamePath) -> bool:
        return bool(path) and any(path[-1] in listing for _, listing in self._listed(path[:-1]))

    def locate(self, path: GamePath) -> Path:
        return self._places(path)[0]

    def read(self, path: GamePath) -> bytes:
        root = _real(self.root)
        for place in map(_real, self._places(path) if path else ()):
            if not place.is_relative_to(root):
                raise MdlError("this is a link to a file outside the folder")
            if (data := files.read_if_there(place)) is not None:
                return data
        raise MdlError("there is no such file")

    def _places(self, path: GamePath) -> list[Path]:
        return [place / name for place, listing in self._listed(path[:-1]) for name in listing.get(path[-1], ())]

    def _listed(self, folder: GamePath) -> list[tuple[Path, _Listing]]:
        if folder not in self._listings:
            for depth in range(len(folder) + 1):
                if (step := folder[:depth]) not in self._listings:
                    places = _distinct(self._places(step)) if step else [self.root]
                    self._listings[step] = [(place, _listing(place)) for place in places]
                if not self._listings[step]:
                    return []
        return self._listings[folder]


def _distinct(places: list[Path]) -> list[Path]:
    """Each once, however many links lead there, so that a loop of links does not multiply them."""
    return list({_real(place): place for place in sorted(places)}.values()) if len(places) > 1 else places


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
