"""The JSON Schema of placement JSON. Its top-level keys are also the ones that `from_json` accepts."""

from dataclasses import replace

from doo_support.kind import Schema
from doo_support.layouts import ALWAYS, FIELDS, SPECIAL_DOODADS, VERSIONS, Contents
from doo_support.record import NOTE_SCHEMA, Record
from doo_support.scalars import I32

FORMAT_VERSION = 1
DEFAULT_VERSION = 8


def json_schema() -> Schema:
    """A draft 7 schema, for hover and validation in editors. It allows the fields of all variants."""
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Warcraft III placements",
        "description": "The doodads of a war3map.doo, or the units of a war3mapUnits.doo.",
        "type": "object",
        "properties": {
            "$schema": {"description": "Where an editor finds this schema. Ignored."},
            "formatVersion": {"description": "The version of this JSON form.", "const": FORMAT_VERSION},
            "version": {
                "description": "The file's version: 6 and 7 Reign of Chaos, 8 The Frozen Throne and Reforged, "
                "9 some units files, 13 patch 3.0.",
                "enum": list(VERSIONS),
                "default": DEFAULT_VERSION,
            },
            "subversion": {"description": "Decides which fields a unit has. Usually 11.", **I32.schema()},
            "hasSkins": {
                "description": "Whether each record stores a skin id: true for maps saved by patch 1.32 or later.",
                "type": "boolean",
            },
            "incomplete": {
                "description": "Why this is not the whole file. JSON with this key is never written back.",
                "type": "string",
            },
            "note": dict(NOTE_SCHEMA),
            "doodads": _records("doodads", "Doodads and destructables, such as trees and gates."),
            "units": _records("units", "Units, items and start locations."),
            "specialVersion": {"description": "The version of the special doodads.", **I32.schema(), "default": 0},
            "specialDoodads": {"description": "Cliff and terrain doodads.", **SPECIAL_DOODADS.schema()},
            "trailingBytes": {
                "description": "Bytes found after the end of the data, in hex. They are written back.",
                "type": "string",
                "pattern": "^\\s*([0-9a-fA-F]{2}\\s*)*$",
            },
        },
        "oneOf": [{"required": [contents]} for contents in FIELDS],
        "dependencies": {"specialVersion": ["doodads"], "specialDoodads": ["doodads"]},
        "additionalProperties": False,
    }


def _records(contents: Contents, description: str) -> Schema:
    fields = (
        field if when is ALWAYS else replace(field, description=f"{field.description} Only {when.words}.")
        for when, field in FIELDS[contents]
    )
    return {"description": description, "type": "array", "items": Record(*fields).schema()}
