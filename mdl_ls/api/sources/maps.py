"""A map, and the files in it."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from mdl_ls.api.files import absolute
from mdl_ls.api.sources.folder import Folder
from mdl_ls.api.sources.packed import Packed, open_packed, packed_root_of, root_to
from mdl_ls.api.sources.source import Member
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath, stem_of
from mdl_ls.mapdata.files import CAMPAIGN_INFO_FILE
from mdl_ls.mapdata.info import INFO_FILE
from mdl_ls.mapdata.terrain import TERRAIN_FILE, read_tileset


class GameMap:
    """A map or a campaign at one moment. When files change, `map_of` gives a new one, so answers may be kept by it."""

    def __init__(self, root: Path, source: Folder | Packed | None = None) -> None:
        """Raises `MdlError` or `OSError` for a packed map that cannot be read."""
        self.root = root
        self.source = source or (Folder(root) if os.path.isdir(root) else open_packed(root))  # noqa: PTH112
        self.packed = self.source if isinstance(self.source, Packed) else None

    @property
    def members(self) -> Mapping[GamePath, Member]:
        return self.source.members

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
        return root_to(absolute(file), self.root)

    @property
    def campaign(self) -> "GameMap | None":
        """The campaign that holds this map, whose files the map may use too."""
        outer = map_of(self.root.parent) if self.root.parent != self.root else None
        return outer if outer and outer.source.has((CAMPAIGN_INFO_FILE,)) else None

    @cached_property
    def tileset(self) -> str | None:
        """Its letter, in lower case."""
        with suppress(MdlError, OSError):
            return read_tileset(self.source.read((TERRAIN_FILE,)))
        return None


_maps = WeakValueDictionary[Path, GameMap]()
_recent = deque[GameMap](maxlen=2)
"""So that a map and its campaign outlive the check of one file."""
_still_roots: dict[Path, Path | None] | None = None
"""While maps are held still: the root of the map that each folder is in."""
_still_folder = lru_cache(64)(Folder)


def hold_maps_still() -> None:
    """For a process that checks many files and ends. Each map is indexed once, and the disk is not asked again."""
    global _still_roots
    if _still_roots is None:
        _maps.clear()
        _still_folder.cache_clear()
        _still_roots = {}


def is_held_still() -> bool:
    return _still_roots is not None


@contextmanager
def maps_held_still() -> Iterator[None]:
    global _still_roots
    before = _still_roots
    hold_maps_still()
    try:
        yield
    finally:
        _still_roots = before


def loose_folder(path: Path) -> Folder:
    """One that is in no map. While maps are held still, the models in it share it."""
    return Folder(path) if _still_roots is None else _still_folder(path)


def map_of(path: Path) -> GameMap | None:
    """The map that this is, or is in. Raises `MdlError` or `OSError` if that is packed and cannot be read."""
    path, known = absolute(path), _still_roots
    packed_root = packed_root_of(path / "any")  # As for a member, since this may be the map itself.
    if not (root := packed_root or _folder_root(path, {} if known is None else known)):
        return None
    game_map = _maps.get(root)
    if game_map is None or bool(game_map.packed) != bool(packed_root):
        game_map = GameMap(root)
    elif known is None and (source := game_map.source.renewed()) is not game_map.source:
        game_map = GameMap(root, source)
    _maps[root] = game_map
    if game_map not in _recent:
        _recent.append(game_map)
    return game_map


def map_beside(path: Path) -> GameMap | None:
    """The readable map at whose root this file is. The game reads its data and placements only there."""
    with suppress(MdlError, OSError):
        if (game_map := map_of(path)) and len(game_map.path_of(path)) == 1:
            return game_map
    return None


def _folder_root(path: Path, known: dict[Path, Path | None]) -> Path | None:
    for place in (path, *path.parents):
        if place not in known:
            folder = Folder(place)
            known[place] = place if folder.has((INFO_FILE,)) or folder.has((CAMPAIGN_INFO_FILE,)) else None
        if known[place]:
            return place
    return None
