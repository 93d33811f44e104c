"""Findings and their fixes, one module for each topic. Importing a topic registers its rules."""

from mdl_ls.rules import placements  # noqa: F401
from mdl_ls.rules.animation import key_pass, sequence_names, sequences, track_forms, visibility  # noqa: F401
from mdl_ls.rules.engine import suppression  # noqa: F401
from mdl_ls.rules.engine.base import RULES, Fix, Related, Report, Rule
from mdl_ls.rules.engine.checker import Checker
from mdl_ls.rules.geometry import extents, meshes, skins, small_extents  # noqa: F401
from mdl_ls.rules.materials import layers, textures  # noqa: F401
from mdl_ls.rules.nodes import bones, emitters, ids, lights_and_cameras, parents, roles, shared_ids  # noqa: F401
from mdl_ls.rules.references import dangling, spare  # noqa: F401
from mdl_ls.rules.text import (  # noqa: F401
    binary,
    comments,
    counts,
    dialects,
    fields,
    keywords,
    literals,
    mdx_items,
    shapes,
    syntax,
    versions,
)

__all__ = ["RULES", "Checker", "Fix", "Related", "Report", "Rule"]
