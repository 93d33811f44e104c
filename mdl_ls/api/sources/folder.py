"""A folder on disk, searched as the game searches an archive: in any case."""

import os
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from mdl_ls.api import files
from mdl_ls.api.sources.source import Member, name_in
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath

_Listing = Mapping[str, tuple[str, ...]]
"""For each case-folded name, its spellings on disk. Outside Windows there may be several."""

_COARSEST_TICK_NS = 2 * 10**9
"""Of a file system's clock. A folder that changed less than this ago can change again, and keep its time."""


class LinkOutside(MdlError):
    """The file is there, and may well be sound."""


class Folder:
    """It takes only steps that a listing has, so `..`, a drive or a host in a path finds nothing.

    It lists each folder once, and so shows one moment. `renewed` gives the present.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._places: dict[GamePath, list[Path]] = {(): [root]}
        self._listings: dict[Path, _Listing] = {}
        self._versions: dict[Path, files.Version] = {}
        """Of the files that were read."""
        self._members: dict[GamePath, Member] | None = None

    def names(self, folder: GamePath) -> Collection[str]:
        listings = [self._listing(place) for place in self._folders(folder)]
        return listings[0] if len(listings) == 1 else set().union(*listings)

    def has(self, path: GamePath) -> bool:
        return bool(path) and any(path[-1] in self._listing(place) for place in self._folders(path[:-1]))

    def locate(self, path: GamePath) -> Path:
        return self._spellings(path)[0]

    def read(self, path: GamePath) -> bytes:
        root = _real(self.root)
        for place in self._spellings(path) if path else ():
            self._versions.setdefault(place, files.version_of(place))
            if not _real(place).is_relative_to(root):
                raise LinkOutside("this is a link to a file outside the folder")
            if (data := files.read_if_there(place)) is not None:
                return data
        raise MdlError("there is no such file")

    @property
    def members(self) -> Mapping[GamePath, Member]:
        """Every file, at any depth. Only a map is asked this, since any other folder may be a whole drive."""
        if self._members is None:
            self._members = dict(self._walk(self.root))
        return self._members

    def renewed(self) -> "Folder":
        """Itself, if nothing that it has looked at has changed. Only what has changed is indexed again."""
        members, before = self._members, dict(self._listings)  # In this order: another thread may be indexing.
        now = {place: _listing(place) for place in before}
        changed = [place for place, version in dict(self._versions).items() if files.version_of(place) != version]
        for place, listing in now.items():
            if listing is not before[place] and listing != before[place]:
                changed += [place / name for name in _spelled(listing) ^ _spelled(before[place]) if name[0] != "."]
        if not changed:
            self._listings.update(now)
            return self
        new = Folder(self.root)
        if members is not None:
            new._listings = now
            new._members = new._patched(members, changed)
        return new

    def _patched(self, members: Mapping[GamePath, Member], changed: list[Path]) -> dict[GamePath, Member]:
        gone = {self._key(place) for place in changed}
        depths = set(map(len, gone))
        patched = {path: each for path, each in members.items() if all(path[:depth] not in gone for depth in depths)}
        for place in {place for path in gone for place in self._spellings(path)}:
            with suppress(OSError):
                if place.is_file():
                    patched[self._key(place)] = Member(name_in(self.root, place), place.stat().st_size)
                elif not place.is_symlink():
                    patched.update(self._walk(place))
        return patched

    def _walk(self, top: Path) -> Iterator[tuple[GamePath, Member]]:
        """Hidden files, such as those of git, are no part of a map. A link to a folder is not followed."""
        waiting = [top]
        for folder in waiting:
            self._listing(folder)  # So that `renewed` sees what happens there.
            key, start = self._key(folder), "".join(f"{step}\\" for step in folder.relative_to(self.root).parts)
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    if entry.name.startswith("."):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(folder / entry.name)
                        continue
                    with suppress(OSError):
                        if entry.is_file():
                            yield (*key, entry.name.casefold()), Member(start + entry.name, entry.stat().st_size)

    def _key(self, place: Path) -> GamePath:
        return tuple(step.casefold() for step in place.relative_to(self.root).parts)

    def _listing(self, place: Path) -> _Listing:
        if (listing := self._listings.get(place)) is None:
            listing = self._listings[place] = _listing(place)
        return listing

    def _spellings(self, path: GamePath) -> list[Path]:
        return [place / name for place in self._folders(path[:-1]) for name in self._listing(place).get(path[-1], ())]

    def _folders(self, folder: GamePath) -> list[Path]:
        if folder not in self._places:
            for depth in range(1, len(folder) + 1):
                if (step := folder[:depth]) not in self._places:
                    self._places[step] = _distinct(self._spellings(step))
                if not self._places[step]:
                    return []
        return self._places[folder]


def forget_listings() -> None:
    """For FAT and some network drives, where a folder keeps its time when a file is added."""
    _remembered_listing.cache_clear()


def _distinct(places: list[Path]) -> list[Path]:
    """Each once, however many links lead there, so that a loop of links does not multiply them."""
    return list({_real(place): place for place in places}.values()) if len(places) > 1 else places


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Before Python 3.13, `resolve` raises `RuntimeError` for a loop of links.


def _listing(folder: Path) -> _Listing:
    try:
        status = folder.stat()
        if abs(time.time_ns() - status.st_mtime_ns) < _COARSEST_TICK_NS:
            return _by_folded_name(os.listdir(folder))  # noqa: PTH208 - a `Path` for each of many files is slow
        return _remembered_listing(folder, status.st_mtime_ns, status.st_ino)
    except (OSError, ValueError):  # A root that is not there, or a file in place of a folder, holds nothing.
        return {}


@lru_cache(maxsize=8192)
def _remembered_listing(folder: Path, _changed: int, _identity: int) -> _Listing:
    """Shared by all models, so that a large folder is listed once and not for each file or keystroke."""
    return _by_folded_name(os.listdir(folder))  # noqa: PTH208


def _by_folded_name(names: Iterable[str]) -> _Listing:
    listing: dict[str, tuple[str, ...]] = {}
    for name in sorted(names):
        folded = name.casefold()
        listing[folded] = (*listing.get(folded, ()), name)
    return listing


def _spelled(listing: _Listing) -> set[str]:
    return {name for names in listing.values() for name in names}
