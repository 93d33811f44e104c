"""Keys that only add to the size are reported for each track. Outside an editor, one finding stands for them all."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from mdl_ls.api.findings import Finding, Remedy
from mdl_ls.model import Model
from mdl_ls.rules import Report, Rule
from mdl_ls.rules.engine.base import DeadKeys
from mdl_ls.rules.engine.checker import in_order
from mdl_ls.wording import counted


class Total(NamedTuple):
    reports: list[Report]
    """Of one rule, in one file."""

    def on(self, first: Finding) -> Finding:
        dead: list[DeadKeys] = [report.dead for report in self.reports if report.dead]
        keys, size = sum(len(each.found.keys) for each in dead), sum(each.found.stored_size() for each in dead)
        tracks = f"here and in {counted(len(dead) - 1, 'more track')}" if len(dead) > 1 else "in this track"
        remedies = set(map(Remedy.of, self.reports))
        # The unsafe fixes take the safe ones along.
        remedy = next((each for each in (Remedy.UNSAFE, Remedy.SAFE) if each in remedies), Remedy.NONE)
        return replace(
            first,
            message=f"{counted(keys, 'key')} {dead[0].fault}, {tracks} ({counted(size, 'byte')} in an MDX)",
            wastedBytes=size,
            fixable=Remedy.SAFE in remedies,
            remedy=remedy,
            advice=None if remedy is Remedy.NONE else "Delete them",
        )


def with_dead_keys_summed(
    model: Model,
    reports: list[Report],
    is_shown: Callable[[Report], bool],
) -> tuple[list[Report], dict[Report, Total]]:
    """Keeps only each rule's first report of dead keys, and gives what that one stands for."""
    by_rule: dict[Rule, list[Report]] = {}
    for report in reports:
        if report.dead:
            by_rule.setdefault(report.rule, []).append(report)
    totals = {_placed(alike[0]) if is_shown(alike[0]) else alike[0]: Total(alike) for alike in by_rule.values()}
    kept = [report for report in reports if not report.dead]
    return in_order(model, [*kept, *totals]) if totals else reports, totals


def _placed(report: Report) -> Report:
    """See `SUMS_DEAD_KEYS`."""
    return replace(report, span=report.dead.found.span()) if report.dead else report
