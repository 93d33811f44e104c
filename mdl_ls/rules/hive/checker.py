"""Checks a model as the Hive Workshop checker would."""

from collections.abc import Iterator
from dataclasses import replace
from functools import wraps

from mdl_ls.model import Model
from mdl_ls.rules.engine.base import Report
from mdl_ls.rules.engine.checker import Checker
from mdl_ls.rules.engine.registry import CHECKS, Check
from mdl_ls.rules.hive import geometry, header, materials, nodes, sequences, tracks  # noqa: F401
from mdl_ls.rules.hive.exemptions import unexempt
from mdl_ls.rules.hive.own import DECIDED, OWN


def _is_undecided(report: Report) -> bool:
    return report.rule not in DECIDED


def _undecided(check: Check) -> Check:
    @wraps(check.run)
    def run(*arguments: object) -> Iterator[Report]:
        return filter(_is_undecided, check.run(*arguments))

    return replace(check, run=run)


_STANDARD = [check for check in CHECKS if not (check.rules and DECIDED.issuperset(check.rules))]
_CHECKS = (*map(_undecided, _STANDARD), *OWN.checks)


class HiveChecker(Checker):
    def __init__(self, codes: frozenset[str] | None = None) -> None:
        super().__init__(_CHECKS, codes)

    def check(self, model: Model) -> list[Report]:
        return unexempt(model, super().check(model))
