"""Findings and their fixes. Every module in the folder of a topic is imported here, which registers its rules."""

from importlib import import_module
from pkgutil import iter_modules

from mdl_ls.rules import (
    animation,
    geometry,
    maps,  # noqa: F401
    materials,
    nodes,
    placements,  # noqa: F401
    references,
    text,
)
from mdl_ls.rules.engine import suppression  # noqa: F401
from mdl_ls.rules.engine.base import RULES, Fix, Related, Report, Rule
from mdl_ls.rules.engine.checker import Checker

for _topic in (animation, geometry, materials, nodes, references, text):
    for _module in iter_modules(_topic.__path__):
        import_module(f"{_topic.__name__}.{_module.name}")

__all__ = ["RULES", "Checker", "Fix", "Related", "Report", "Rule"]
