"""What is known of the game's own files without a list of them."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from mdl_ls.api import files
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath, game_path, stem_of

ALIASES = ("filealiases.json",)
_FOLDERS = (
    "abilities", "buildings", "doodads", "environment", "objects", "pathtextures", "replaceabletextures",
    "sharedmodels", "splats", "terrainart", "textures", "ui", "units",
)  # fmt: skip
_OUTSIDE_FOLDERS = ("tomered", "tomeblue", "tomegreen", "tomebrown")
"""Lists of the classic game's files have `tomeRed.blp`. The tomes of the other colours get the benefit of the doubt."""


class _Alias(msgspec.Struct):
    src: str
    dest: str


def may_hold(path: GamePath) -> bool:
    """Whether the game's data may have a file there."""
    if len(path) == 1:
        return stem_of(path[0]) in _OUTSIDE_FOLDERS
    return path[0] in _FOLDERS or ".w3mod" in path[0]


def alias_of(path: GamePath, table: Path) -> GamePath | None:
    """Where Reforged has moved a file."""
    return _aliases(table, files.version_of(table)).get(_without_extension(path))


def _without_extension(path: GamePath) -> GamePath:
    return (*path[:-1], *map(stem_of, path[-1:]))


@lru_cache(maxsize=1)
def _aliases(table: Path, _version: files.Version) -> dict[GamePath, GamePath]:
    with suppress(MdlError, OSError, msgspec.MsgspecError):
        aliases = msgspec.json.decode(files.read(table), type=list[_Alias])
        return {_without_extension(game_path(alias.src)): game_path(alias.dest) for alias in aliases}
    return {}
