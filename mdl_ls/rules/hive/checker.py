"""Checks a model as the Hive Workshop checker would."""

from collections.abc import Iterator
from dataclasses import replace
from functools import wraps

from mdl_ls.model import Model
from mdl_ls.rules.animation import key_order, key_timing
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.engine.checker import Checker
from mdl_ls.rules.engine.registry import CHECKS, Check
from mdl_ls.rules.hive import geometry, header, materials, nodes, sequences, tracks  # noqa: F401
from mdl_ls.rules.hive.exemptions import unexempt
from mdl_ls.rules.hive.own import DECIDED, OWN

WASTED = (
    key_order.duplicates,
    key_order.negative_times,
    key_timing.outside,
    key_timing.late_openings,
    key_timing.redundant,
)
"""Costly checks whose every report would be dropped. Leaving them out only saves time."""


def _undecided(check: Check) -> Check:
    @wraps(check.run)
    def run(*arguments: object) -> Iterator[Report]:
        return (report for report in check.run(*arguments) if report.rule not in DECIDED)

    return replace(check, run=run)


_CHECKS = [*(_undecided(check) for check in CHECKS if check.run not in WASTED), *OWN.checks]


class HiveChecker(Checker):
    def __init__(self) -> None:
        super().__init__(_CHECKS)

    def check(self, model: Model) -> list[Report]:
        return unexempt(model, super().check(model))
