"""What only the rest of a map can say about its placements."""

import re
from collections.abc import Container
from typing import NamedTuple, Protocol

import numpy as np

from doo_support.layouts import VERSIONS, Contents
from doo_support.placements import Placements

_CUSTOM_ID = re.compile(rb"[A-Za-z][0-9][0-9A-Z]{2}")
"""As the World Editor makes them. No type of the game's own, such as `YT00` or `k3m1`, fits."""


class MapFacts(Protocol):
    """None stands for an answer that cannot be read."""

    def has_skins(self) -> bool | None: ...

    def types(self, contents: Contents) -> Container[bytes] | None:
        """The ids that the map defines."""


class UnknownType(NamedTuple):
    id: str
    key: str
    """Of the list of records, in the JSON."""
    indices: list[int]

    @property
    def fault(self) -> str:
        kinds = "unit or item" if self.key == "units" else "doodad or destructible"
        return f'the map\'s object data has no {kinds} "{self.id}"'


def skins_are_open(placements: Placements) -> bool:
    """Whether the file itself cannot say if it has skin ids."""
    return not len(placements.records) and len(VERSIONS[placements.variant.version].has_skins) > 1


def skins_by_map(placements: Placements, in_map: MapFacts | None) -> bool | None:
    return in_map.has_skins() if in_map and skins_are_open(placements) and placements.variant.version == 8 else None


def unknown_types(placements: Placements, in_map: MapFacts | None) -> list[UnknownType]:
    """In the order of their first records."""
    contents = placements.variant.contents
    lists = {contents: placements.records["type"], "specialDoodads": placements.special_doodads["type"]}
    custom = {id_ for types in lists.values() for id_ in set(types.tolist()) if _CUSTOM_ID.fullmatch(id_)}
    if not custom or not in_map or (known := in_map.types(contents)) is None:
        return []
    unknown = np.array([id_ for id_ in custom if id_ not in known], "S4")
    found: dict[tuple[bytes, str], list[int]] = {}
    for key, types in lists.items():
        for index in np.flatnonzero(np.isin(types, unknown)).tolist():
            found.setdefault((types[index], key), []).append(index)
    return [UnknownType(id_.decode(), key, indices) for (id_, key), indices in found.items()]
