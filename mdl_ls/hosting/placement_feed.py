"""What a page is told of a placement file. `editors/preview/src/placements/messages.ts` describes each message."""

from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from mdl_ls.api.assets.placed_types import data_beside, type_names
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import TEXTURE_EXTENSIONS
from mdl_ls.hosting.channel import Version
from mdl_ls.hosting.dots import Dots
from mdl_ls.mapdata.terrain import TERRAIN_FILE, TILE, Area, read_terrain_area
from mdl_ls.preview import Message
from mdl_ls.preview.pictures import pixels_of
from mdl_ls.syntax.lines import Lines


class _Pick(msgspec.Struct):
    record: int


class _Surroundings(NamedTuple):
    names: dict[str, str]
    terrain: Area | None = None
    playable: Area | None = None
    minimap: bytes | None = None


def _surroundings(path: Path | None) -> _Surroundings:
    """As much as can be read of the map that the file is in."""
    if not path or not (data := data_beside(path)):
        return _Surroundings({})
    names = {id_: each.name or f"based on {each.base}" for id_, each in type_names(path).get("type", {}).items()}
    try:
        terrain = read_terrain_area(data.read(TERRAIN_FILE) or b"")
    except MdlError:
        return _Surroundings(names)
    minimap = next(filter(None, (data.read(f"war3mapMap{suffix}") for suffix in TEXTURE_EXTENSIONS)), None)
    return _Surroundings(names, terrain, terrain.within(data.info.margins) if data.info else terrain, minimap)


def _ground_message(around: _Surroundings) -> Message:
    picture = None
    with suppress(MdlError):
        picture = msgspec.to_builtins(pixels_of(around.minimap)) if around.minimap else None
    terrain, playable = (area and area._asdict() for area in (around.terrain, around.playable))
    return {"type": "ground", "terrain": terrain, "playable": playable, "minimap": picture}


def _dots_message(dots: Dots, around: _Surroundings) -> Message:
    records = dots.records
    places = np.column_stack([records["x"], records["y"]])
    corner = (around.terrain.west, around.terrain.south) if around.terrain else np.nan
    places[records["in_tiles"]] = places[records["in_tiles"]] * TILE + corner
    ids = records["type"].tolist()
    index_of = {id_: index for index, id_ in enumerate(dict.fromkeys(ids))}
    return {
        "type": "placements",
        "types": [{"id": id_, "name": around.names.get(id_, "")} for id_ in index_of],
        "typeIndices": b64encode(np.fromiter(map(index_of.__getitem__, ids), np.uint32).tobytes()).decode(),
        "places": b64encode(places.tobytes()).decode(),
    }


class PlacementFeed:
    def __init__(self) -> None:
        self._dots = Dots()
        self._around: _Surroundings | None = None
        self._shown: tuple[Version[bytes], _Surroundings] | None = None

    def news(self, version: Version[bytes]) -> list[Message]:
        around = self._around = self._around or _surroundings(version.path)
        sent, sent_around = self._shown or (None, None)
        self._shown = version, around
        messages = [] if around == sent_around else [_ground_message(around)]
        if messages or sent is None or version.content is not sent.content:
            self._dots = self._dots.of(version.content)
            messages.append(_dots_message(self._dots, around))
        if version.cursor is not None and (messages or sent is None or version.cursor != sent.cursor):
            messages.append({"type": "record", "index": self._dots.at(version.cursor)})
        return messages

    def look_again(self, version: Version[bytes]) -> None:
        self._around = None

    def locate(self, pick: dict[str, Any]) -> tuple[Lines, int, int] | None:
        index = msgspec.convert(pick, _Pick).record
        if self._shown is None or not 0 <= index < len(self._dots.records):
            return None
        record = self._dots.records[index]
        return self._shown[0].lines, int(record["start"]), int(record["end"])
