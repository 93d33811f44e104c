"""Reads and writes Warcraft III placement files (war3map.doo, war3mapUnits.doo) and their JSON, byte for byte."""

from doo_support.binary import dumps, loads, salvage
from doo_support.checks import CHECKS, Check, Problem, check
from doo_support.errors import DooError
from doo_support.ids import next_id
from doo_support.in_map import MapFacts
from doo_support.json_checks import JsonProblem, check_json
from doo_support.json_reader import from_json
from doo_support.json_writer import to_json
from doo_support.layouts import Variant
from doo_support.merging import Merged, merge
from doo_support.placements import Placements
from doo_support.schema import json_schema
from doo_support.script import script_notice

__all__ = [
    "CHECKS",
    "Check",
    "DooError",
    "JsonProblem",
    "MapFacts",
    "Merged",
    "Placements",
    "Problem",
    "Variant",
    "check",
    "check_json",
    "dumps",
    "from_json",
    "json_schema",
    "loads",
    "merge",
    "next_id",
    "salvage",
    "script_notice",
    "to_json",
]
