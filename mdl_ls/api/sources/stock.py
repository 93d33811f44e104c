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


class _Alias(msgspec.Struct):
    src: str
    dest: str


def may_hold(path: GamePath) -> bool:
    """Whether the game's data may have a file there."""
    return len(path) > 1 and (path[0] in _FOLDERS or ".w3mod" in path[0])


def alias_of(path: GamePath, table: Path) -> GamePath | None:
    """Where Reforged has moved a file."""
    with suppress(MdlError, OSError):
        return _aliases(table, table.stat().st_mtime_ns).get(_without_extension(path))
    return None


def _without_extension(path: GamePath) -> GamePath:
    return (*path[:-1], *map(stem_of, path[-1:]))


@lru_cache(maxsize=1)
def _aliases(table: Path, _changed: int) -> dict[GamePath, GamePath]:
    with suppress(msgspec.MsgspecError):
        aliases = msgspec.json.decode(files.read(table), type=list[_Alias])
        return {_without_extension(game_path(alias.src)): game_path(alias.dest) for alias in aliases}
    return {}
