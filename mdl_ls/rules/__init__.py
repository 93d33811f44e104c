"""Findings and their fixes, one module for each topic. Importing a topic registers its rules."""

from mdl_ls.rules import (  # noqa: F401
    binary,
    bones,
    comments,
    counts,
    dialects,
    emitters,
    extents,
    fields,
    keys,
    keywords,
    lights_and_cameras,
    literals,
    materials,
    mdx_items,
    meshes,
    node_ids,
    node_roles,
    parents,
    reading,
    references,
    resources,
    sequence_names,
    sequences,
    shapes,
    shared_ids,
    skins,
    small_extents,
    suppression,
    textures,
    tracks,
    versions,
    visibility,
)
from mdl_ls.rules.base import RULES, Fix, Related, Report, Rule
from mdl_ls.rules.checker import Checker

__all__ = ["RULES", "Checker", "Fix", "Related", "Report", "Rule"]
