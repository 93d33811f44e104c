"""Where the preset's own checks are registered, apart from the standard ones."""

from collections.abc import Callable
from typing import TypeVar

from mdl_ls.rules.engine.base import Rule
from mdl_ls.rules.engine.registry import Registry

Function = TypeVar("Function")

OWN = Registry()
DECIDED: set[Rule] = set()


def decides(*rules: Rule) -> Callable[[Function], Function]:
    """Under the preset only its own checks report these rules, whatever the standard ones say."""
    DECIDED.update(rules)
    return lambda function: function
