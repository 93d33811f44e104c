"""A map, and the files in it."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mdl_ls.api.sources.folder import Folder
from mdl_ls.api.sources.source import Source
from mdl_ls.rules.engine.file_index import GamePath, game_path

_INFO = "war3map.w3i"


class Member(NamedTuple):
    name: str
    """From the map's root, in its own case, with backslashes."""
    size: int


class GameMap:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.source: Source = Folder(root)

    @cached_property
    def members(self) -> Mapping[GamePath, Member]:
        sizes = {path: path.stat().st_size for path in self.root.rglob("*") if path.is_file()}
        members = [Member("\\".join(path.relative_to(self.root).parts), size) for path, size in sizes.items()]
        return {game_path(member.name): member for member in members}


def map_of(path: Path) -> GameMap | None:
    """The map that this is, or is in."""
    path = path.absolute()
    return next((GameMap(root) for root in (path, *path.parents) if _INFO in Folder(root).names(())), None)
