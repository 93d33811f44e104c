"""What a map says about the records of its placement files."""

import re
from pathlib import Path
from typing import NamedTuple

from doo_support.layouts import Contents
from mdl_ls.api.assets.map_data import MapData, data_of
from mdl_ls.api.sources.maps import map_beside
from mdl_ls.mapdata.objects import ABILITY, DESTRUCTIBLE, DOODAD, ITEM, UNIT, ObjectKind

_KINDS = {"doodads": (DOODAD, DESTRUCTIBLE), "units": (UNIT, ITEM)}
_ID_IN_TABLE = re.compile(rb';K"?(\w{4})\b')


class TypeName(NamedTuple):
    name: str
    """Plain text, or empty if the type keeps the name of its base."""
    noun: str
    base: str


class PlacedIn:
    """A `doo_support.MapFacts`. Nothing is read until it is asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def has_skins(self) -> bool | None:
        data = data_beside(self._path)
        return data.info.has_skins if data and data.info else None

    def types(self, contents: Contents) -> set[bytes] | None:
        if not (data := data_beside(self._path)):
            return None
        names = [name for kind in _KINDS[contents] for name in kind.files]
        ids = {each.id for name in names for each in data.objects(name)}
        tables = [kind.table for kind in _KINDS[contents] if kind.table]
        ids.update(match[1] for table in tables for match in _ID_IN_TABLE.finditer(data.read(table) or b""))
        return ids if data.faults.keys().isdisjoint([*names, *tables]) else None


def placed_in(path: Path | None) -> PlacedIn | None:
    return PlacedIn(path) if path and path != Path("-") else None


def data_beside(path: Path) -> MapData | None:
    return data_of(game_map) if (game_map := map_beside(path)) else None


def type_names(path: Path) -> dict[str, dict[str, TypeName]]:
    """For the JSON of this placement file: by the key that may hold an id, and then by the id."""
    if not (data := data_beside(path)):
        return {}
    contents: Contents = "units" if "units" in path.name.lower() else "doodads"
    kinds = {"type": _KINDS[contents], "skin": _KINDS[contents], "item": (ITEM,)}
    if contents == "units":
        kinds["ability"] = (ABILITY,)
    names = {kind: _names(data, kind) for kind in set().union(*kinds.values())}
    return {key: {id_: name for kind in kinds[key] for id_, name in names[kind].items()} for key in kinds}


def _names(data: MapData, kind: ObjectKind) -> dict[str, TypeName]:
    names: dict[str, TypeName] = {}
    for file in kind.files:
        for each in data.objects(file):
            id_, name = each.id.decode("latin-1"), data.name_of(each, file)
            if name or (each.id != each.base and id_ not in names):
                names[id_] = TypeName(name, kind.noun, each.base.decode("latin-1"))
    return names
