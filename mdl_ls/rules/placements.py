"""The checks of placement files. `doo_support` runs them; as rules, they can be listed, explained and selected."""

import doo_support
from mdl_ls.rules.engine.base import Rule
from mdl_ls.severity import Severity

PLACEMENT_RULES = [
    Rule(check.code, Severity(check.severity), f"{check.summary}\n\n{check.explanation}", by_default=check.by_default)
    for check in doo_support.CHECKS.values()
]
