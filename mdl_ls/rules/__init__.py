"""Findings and their fixes, one module for each topic. Importing a topic registers its rules."""

from mdl_ls.rules import (  # noqa: F401
    bones,
    comments,
    counts,
    dialects,
    extents,
    fields,
    keywords,
    literals,
    meshes,
    node_ids,
    node_roles,
    parents,
    reading,
    references,
    resources,
    shapes,
    skins,
    suppression,
    versions,
)
from mdl_ls.rules.base import RULES, Fix, Related, Report, Rule
from mdl_ls.rules.checker import Checker

__all__ = ["RULES", "Checker", "Fix", "Related", "Report", "Rule"]
