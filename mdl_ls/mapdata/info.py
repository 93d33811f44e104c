"""The start of `war3map.w3i`, the map's settings."""

from typing import NamedTuple

from mdl_ls.errors import MdlError
from mdl_ls.mapdata.cursor import Cursor

INFO_FILE = "war3map.w3i"
_LAST_KNOWN_VERSION = 39
_FIRST_GAME_WITH_SKINS = (1, 32)


class MapInfo(NamedTuple):
    has_skins: bool
    """Whether version 8 placements have skin ids."""
    loading_screen: bytes = b""
    """The path of its model, if the map has its own."""
    loading_screen_offset: int = 0
    margins: tuple[int, ...] = (0, 0, 0, 0)
    """The tiles that are outside the playable area in the west, east, south and north."""


def read_info(data: bytes) -> MapInfo:
    """Only as far as the loading screen: map protectors cut off or spoil what follows, and the game does not mind."""
    cursor = Cursor(data)
    if (version := cursor.integer()) < 0:
        raise MdlError(f"the map's settings are damaged: there is no version {version}", 0)
    if version < 18:  # The betas of Reign of Chaos.
        return MapInfo(has_skins=False)
    cursor.take(8)  # The number of saves, and the editor's version.
    has_skins = False
    if version >= 27:
        major, minor, _patch, _build = (cursor.integer() for _ in range(4))
        has_skins = (major, minor) >= _FIRST_GAME_WITH_SKINS
    if version > _LAST_KNOWN_VERSION:
        return MapInfo(has_skins)
    for _text in ("name", "author", "description", "players"):
        cursor.string()
    cursor.take(32)  # The camera's bounds.
    margins = tuple(cursor.integer() for _ in range(4))
    if version < 20:  # Reign of Chaos has no loading screens of a map's own.
        return MapInfo(has_skins, margins=margins)
    cursor.take(8 + 4 + 1)  # The size, the flags and the tileset.
    if cursor.integer() >= 0:  # The number of a stock loading screen.
        return MapInfo(has_skins, margins=margins)
    cursor.take(4 if version >= 39 else 0)
    offset = cursor.at
    return MapInfo(has_skins, cursor.string(), offset, margins)
