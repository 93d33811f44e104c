"""The start of `war3map.w3e`, which says what tileset the map has and where it lies."""

import struct
from typing import NamedTuple

from mdl_ls.errors import MdlError
from mdl_ls.mapdata.cursor import Cursor

TERRAIN_FILE = "war3map.w3e"
TILE = 128
_MOST_TILES = 2**16


class Area(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    def within(self, margins: tuple[int, ...]) -> "Area":
        """Less `MapInfo.margins`, unless those leave nothing."""
        west, east, south, north = (tiles * TILE for tiles in margins)
        inner = Area(self.west + west, self.south + south, self.east - east, self.north - north)
        return inner if inner.west < inner.east and inner.south < inner.north else self


def _after_version(data: bytes) -> Cursor:
    cursor = Cursor(data)
    if cursor.take(4) != b"W3E!":
        raise MdlError("this is not a map's terrain", 0)
    cursor.take(4)
    return cursor


def read_tileset(data: bytes) -> str | None:
    """Its letter, in lower case."""
    letter = _after_version(data).take(1)
    return letter.decode().lower() if letter.isalpha() else None


def read_terrain_area(data: bytes) -> Area:
    cursor = _after_version(data)
    cursor.take(1 + 4)  # The tileset, and whether that is changed.
    for sort in ("ground tiles", "cliff tiles"):
        cursor.take(4 * cursor.count(sort, 4))
    width, height = cursor.integer() - 1, cursor.integer() - 1  # The file counts the tiles' corners.
    west, south = struct.unpack("<2f", cursor.take(8))
    is_bounded = all(abs(tiles) < _MOST_TILES for tiles in (width, height, west / TILE, south / TILE))
    if min(width, height) <= 0 or not is_bounded:
        raise MdlError("the terrain is damaged: no map has this size or place", cursor.at - 16)
    return Area(west, south, west + width * TILE, south + height * TILE)
