"""A map, and the files in it."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from mdl_ls.api.files import is_packed_map
from mdl_ls.api.sources.folder import Folder, forget_listings
from mdl_ls.api.sources.packed import Packed, open_packed, packed_root_of, root_to
from mdl_ls.api.sources.source import Member, Source
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath, game_path, stem_of

__all__ = ["GameMap", "Member", "forget", "map_of", "maps_kept"]

_INFO_FILES = ("war3map.w3i", "war3campaign.w3f")
_TILESET_AT = 8
"""In `war3map.w3e`, after its signature and version."""


class GameMap:
    """A map or a campaign at one moment. When files change, `map_of` gives a new one, so answers may be kept by it."""

    def __init__(self, root: Path) -> None:
        """Raises `MdlError` or `OSError` for a packed map that cannot be read."""
        self.root = root
        self.packed: Packed | None = None if os.path.isdir(root) else open_packed(root)  # noqa: PTH112 - never raises
        self.source: Source = self.packed or Folder(root)

    @cached_property
    def members(self) -> Mapping[GamePath, Member]:
        return self.packed.members if self.packed else dict(_walk(str(self.root), ""))

    @cached_property
    def _by_stem(self) -> Mapping[str, Sequence[GamePath]]:
        paths = defaultdict(list)
        for path in self.members:
            paths[stem_of(path[-1])].append(path)
        return paths

    def named(self, stem: str) -> Sequence[GamePath]:
        """The members with this case-folded name, in any folder and with any extension."""
        return self._by_stem.get(stem, ())

    def path_of(self, file: Path) -> GamePath:
        """What the game calls a file that is in this map."""
        return root_to(_absolute(file), self.root)

    @cached_property
    def campaign(self) -> "GameMap | None":
        """The campaign that holds this map, whose files the map may use too."""
        outer = map_of(self.root.parent) if self.root.parent != self.root else None
        return outer if outer and outer.source.has((_INFO_FILES[1],)) else None

    @cached_property
    def tileset(self) -> str | None:
        """Its letter, in lower case."""
        with suppress(MdlError, OSError):
            letter = self.source.read(("war3map.w3e",))[_TILESET_AT : _TILESET_AT + 1]
            return letter.decode().lower() if letter.isalpha() else None
        return None

    def _after(self, changed: Collection[Path]) -> "GameMap":
        """With only these looked at again."""
        new = GameMap(self.root)
        if "members" in vars(self) and not new.packed and self.root not in changed:
            gone = {self.path_of(path) for path in changed}
            depths = set(map(len, gone))
            kept = {path: each for path, each in self.members.items() if all(path[:n] not in gone for n in depths)}
            for path in changed:
                kept.update(_members_at(path, "\\".join(path.relative_to(self.root).parts)))
            new.members = kept
        return new


def _walk(folder: str, prefix: str) -> Iterator[tuple[GamePath, Member]]:
    """Hidden files, such as those of git, are no part of a map. A link to a folder is not followed."""
    waiting = [(folder, prefix)]
    for folder, prefix in waiting:
        key = game_path(prefix)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((entry.path, f"{prefix}{entry.name}\\"))
                    continue
                with suppress(OSError):
                    if entry.is_file():
                        yield (*key, entry.name.casefold()), Member(prefix + entry.name, entry.stat().st_size)


def _members_at(path: Path, name: str) -> Iterator[tuple[GamePath, Member]]:
    if "\\." not in f"\\{name}":
        with suppress(OSError):
            if path.is_file():
                yield game_path(name), Member(name, path.stat().st_size)
            elif not path.is_symlink():
                yield from _walk(str(path), f"{name}\\")


class _Kept:
    def __init__(self) -> None:
        self.maps: dict[Path, GameMap] = {}
        self.roots: dict[Path, Path | None] = {}
        """Of the map that each folder is in."""


_kept: _Kept | None = None


@contextmanager
def maps_kept() -> Iterator[None]:
    """Within this a map is indexed once, and whoever learns of a change calls `forget`. Outside it, nothing is kept."""
    global _kept
    before, _kept = _kept, _kept or _Kept()
    try:
        yield
    finally:
        _kept = before


def forget(changed: Collection[Path] | None = None) -> None:
    """These files or folders have come, gone or changed. With none, anything may have."""
    forget_listings()
    if _kept is None:
        return
    _kept.roots = {}
    maps, _kept.maps = _kept.maps, {}
    if changed is not None:
        paths = set(map(_absolute, changed))
        for root, game_map in maps.items():
            if not game_map.packed and paths.isdisjoint(root.parents) and os.path.isdir(root):  # noqa: PTH112
                inside = [path for path in paths if path.is_relative_to(root)]
                _kept.maps[root] = game_map._after(inside) if inside else game_map
                vars(game_map).pop("campaign", None)


def map_of(path: Path) -> GameMap | None:
    """The map that this is, or is in. Raises `MdlError` or `OSError` if that is packed and cannot be read."""
    path, kept = _absolute(path), _kept or _Kept()
    root = packed_root_of(path / "member") if is_packed_map(path) else packed_root_of(path)
    packed = open_packed(root) if root else None
    if (root := root or _folder_root(path, kept.roots)) is None:
        return None
    game_map = kept.maps.get(root)
    if game_map is None or game_map.packed is not packed:
        game_map = GameMap(root)
        if packed:  # Of a folder of packed maps, only the present one stays in memory.
            kept.maps = {at: each for at, each in kept.maps.items() if not each.packed or at in root.parents}
        kept.maps[root] = game_map
    return game_map


def _folder_root(path: Path, known: dict[Path, Path | None]) -> Path | None:
    if path not in known:
        folder = Folder(path)
        is_root = any(folder.has((name,)) for name in _INFO_FILES)
        known[path] = path if is_root else _folder_root(path.parent, known) if path.parent != path else None
    return known[path]


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - `resolve` would follow links out of the map
