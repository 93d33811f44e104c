"""Findings and their fixes, one module for each topic. Importing a topic registers its rules."""

from mdl_ls.rules import counts, extents, keywords, reading, references, shapes, suppression  # noqa: F401
from mdl_ls.rules.base import RULES, Fix, Related, Report, Rule
from mdl_ls.rules.checker import Checker

__all__ = ["RULES", "Checker", "Fix", "Related", "Report", "Rule"]
