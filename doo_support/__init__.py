"""Reads and writes Warcraft III placement files (war3map.doo, war3mapUnits.doo) and their JSON, byte for byte."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from doo_support.binary import dumps, loads, salvage
    from doo_support.catalog import CHECKS, Check
    from doo_support.checks import Problem, check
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

_MODULES = {
    "dumps": "binary",
    "loads": "binary",
    "salvage": "binary",
    "CHECKS": "catalog",
    "Check": "catalog",
    "Problem": "checks",
    "check": "checks",
    "DooError": "errors",
    "next_id": "ids",
    "MapFacts": "in_map",
    "JsonProblem": "json_checks",
    "check_json": "json_checks",
    "from_json": "json_reader",
    "to_json": "json_writer",
    "Variant": "layouts",
    "Merged": "merging",
    "merge": "merging",
    "Placements": "placements",
    "json_schema": "schema",
    "script_notice": "script",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a check of models does not wait for the readers.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])
