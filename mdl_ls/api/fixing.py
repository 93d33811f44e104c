"""Applies many fixes as one change."""

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Callable, Collection, Iterable
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from mdl_ls import edits
from mdl_ls.api.analysis import Analysis
from mdl_ls.edits.changes import compose
from mdl_ls.errors import MdlError
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.rules import Fix, Report, Rule
from mdl_ls.rules.engine.base import Together
from mdl_ls.severity import Severity
from mdl_ls.syntax import Tree, parse
from mdl_ls.syntax.splicing import Splice, spliced

Choose = Callable[[Report], Fix | None]
"""Which fix of a report to apply, if any."""

_MOST_IDLE_PASSES = 20
"""Those that leave neither fewer findings nor a shorter text than ever before. Two fixes might undo each other."""


class Fixed(NamedTuple):
    data: bytes
    changes: list[Change]
    """From the original text to `data`."""
    codes: frozenset[str]
    """Of the findings that were fixed."""
    tree: Tree
    """Of `data`."""


def every_safe_fix(report: Report) -> Fix | None:
    return report.safe_fix


def of_kind(rule: Rule) -> Choose:
    return lambda report: report.only_fix if report.rule is rule else None


def asked_for(named: Collection[str], unsafe: bool) -> Choose:
    """What the game does not mind is left alone unless its code is named, and so is every fix that is not safe."""

    def choose(report: Report) -> Fix | None:
        if report.rule.code in named:
            return report.only_fix if unsafe else report.safe_fix
        return report.safe_fix if report.severity.reaches(Severity.WARNING) else None

    return choose


class _Chosen(NamedTuple):
    code: str
    fix: Fix


def _batches(chosen: Iterable[_Chosen]) -> list[list[_Chosen]]:
    """Fixes that can be made in one go share a list."""
    batches: dict[object, list[_Chosen]] = {}
    for each in dict.fromkeys(chosen):
        make = each.fix.edits
        batches.setdefault((make.function, make.shared) if isinstance(make, Together) else each, []).append(each)
    # Small fixes first: they often make readable what a renumbering has to see.
    return sorted(batches.values(), key=lambda batch: batch[0].fix.exclusive)


def _changes_of(model: Model, batch: list[_Chosen]) -> list[Change]:
    first = batch[0].fix
    if isinstance(make := first.edits, Together):
        parts = [fix.edits for _, fix in batch if isinstance(fix.edits, Together)]
        make = replace(make, items=tuple(item for part in parts for item in part.items))
    return first._replace(edits=make).changes(model)


def _touches(taken: list[Change], change: Change) -> bool:
    index = bisect_left(taken, change)
    return any(
        other.start <= change.end and change.start <= other.end for other in taken[max(index - 1, 0) : index + 1]
    )


def _one_pass(model: Model, chosen: list[_Chosen]) -> tuple[list[Change], set[str]]:
    taken, codes, waiting = list[Change](), set[str](), deque(_batches(chosen))
    while waiting:
        batch = waiting.popleft()
        if batch[0].fix.exclusive and taken:
            break
        try:
            changes = _changes_of(model, batch)
        except MdlError:
            if half := len(batch) // 2:  # One that refuses must not hold up the others.
                waiting.extendleft((batch[half:], batch[:half]))
            continue
        if changes and not any(_touches(taken, change) for change in changes):
            for change in changes:
                insort(taken, change, key=lambda change: (change.start, change.end))
            codes.update(each.code for each in batch)
    return taken, codes


def _syntax_errors(tree: Tree) -> int:
    return sum(len(segment.problems) for segment in tree.segments)


def fix_all(tree: Tree, analysis: Analysis, choose: Choose = every_safe_fix) -> Fixed:
    """Fixes, checks again, and repeats until nothing is left to fix. An exhaustive analysis needs fewest passes."""
    fixed = Fixed(tree.to_bytes(), [], frozenset(), tree)
    fewest, shortest, idle = inf, inf, 0
    while idle < _MOST_IDLE_PASSES:
        model, reports = analysis.check(fixed.tree)
        chosen = [_Chosen(report.rule.code, fix) for report in reports if (fix := choose(report))]
        if len(chosen) >= fewest and len(fixed.data) >= shortest:
            idle += 1
        fewest, shortest = min(fewest, len(chosen)), min(shortest, len(fixed.data))
        changes, codes = _one_pass(model, chosen)
        if not changes:
            break
        data = edits.apply(fixed.data, changes)
        after = spliced(fixed.tree, [Splice(*change) for change in changes]) or parse(data)
        if after.refusal or _syntax_errors(after) > _syntax_errors(fixed.tree):
            break
        fixed = Fixed(data, compose(fixed.changes, changes), fixed.codes | codes, after)
    return fixed
