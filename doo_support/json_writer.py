"""Placements as JSON text: plain ASCII, one record on each line."""

import json

from doo_support.in_map import MapFacts, skins_are_open, skins_by_map
from doo_support.kind import Column
from doo_support.layouts import SPECIAL_DOODAD
from doo_support.placements import Placements
from doo_support.record import Record
from doo_support.schema import FORMAT_VERSION

_BATCH = 4096  # records rendered at once: their many small strings then stay in the processor's cache
_BETWEEN = ",\n    "
_FOR_DIFF = "Made for comparing: the records are sorted and have no ids"
_SKINS_UNKNOWN = "With no records, hasSkins is a guess. Make it false before adding any to a map older than patch 1.32"


def to_json(placements: Placements, *, for_diff: bool = False, in_map: MapFacts | None = None) -> str:
    """`for_diff` sorts the records and drops their ids, which the World Editor reshuffles when it saves.

    `in_map` says whether a version 8 file with no records has skin ids.
    """
    placements.validate()
    variant, has_skins = placements.variant, skins_by_map(placements, in_map)
    header = {
        "formatVersion": FORMAT_VERSION,
        "version": variant.version,
        "subversion": variant.subversion,
        "hasSkins": variant.has_skins if has_skins is None else has_skins,
    }
    parts = ["{\n  ", json.dumps(header)[1:-1]]

    def add(key: str, *texts: str) -> None:
        parts.extend((f',\n  "{key}": ', *texts))

    def add_records(key: str, layout: Record, records: Column) -> None:
        if not len(records):
            add(key, "[]")
        elif for_diff:
            add(key, "[\n    ", _BETWEEN.join(sorted(layout.render(records, without=["id"]))), "\n  ]")
        else:
            add(key, "[\n    ")
            for start in range(0, len(records), _BATCH):
                parts.extend((_BETWEEN.join(layout.render(records[start : start + _BATCH])), _BETWEEN))
            parts[-1] = "\n  ]"

    if placements.incomplete is not None or for_diff:
        add("incomplete", json.dumps(placements.incomplete or _FOR_DIFF))
    elif skins_are_open(placements) and has_skins is None:
        add("note", json.dumps(_SKINS_UNKNOWN))
    add_records(variant.contents, placements.layout, placements.records)
    if placements.special_version:
        add("specialVersion", str(placements.special_version))
    if variant.contents == "doodads":
        add_records("specialDoodads", SPECIAL_DOODAD, placements.special_doodads)
    if placements.trailing_bytes:
        add("trailingBytes", f'"{placements.trailing_bytes.hex()}"')
    return "".join([*parts, "\n}\n"])
