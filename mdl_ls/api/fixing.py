"""Applies all safe fixes."""

from bisect import bisect_left, insort
from typing import NamedTuple

from mdl_ls import edits
from mdl_ls.api.analysis import Analysis
from mdl_ls.edits.changes import compose
from mdl_ls.errors import MdlError
from mdl_ls.formatter import Change
from mdl_ls.model import Model
from mdl_ls.rules import Report
from mdl_ls.syntax import Tree, parse

_MOST_PASSES = 20


class Fixed(NamedTuple):
    data: bytes
    changes: list[Change]
    """From the original text to `data`."""
    applied: int
    tree: Tree
    """Of `data`."""


def _touches(taken: list[Change], change: Change) -> bool:
    index = bisect_left(taken, change)
    return any(
        other.start <= change.end and change.start <= other.end for other in taken[max(index - 1, 0) : index + 1]
    )


def _one_pass(model: Model, reports: list[Report]) -> tuple[list[Change], int]:
    fixes = [fix for report in reports for fix in report.fixes if fix.safe]
    taken: list[Change] = []
    count = 0
    # Small fixes first: they often make readable what a renumbering has to see.
    for fix in sorted(fixes, key=lambda fix: fix.exclusive):
        if fix.exclusive and taken:
            break
        try:
            changes = edits.resolve(model.tree, fix.edits(model))
        except MdlError:
            continue
        if changes and not any(_touches(taken, change) for change in changes):
            for change in changes:
                insort(taken, change, key=lambda change: (change.start, change.end))
            count += 1
    return taken, count


def _syntax_errors(tree: Tree) -> int:
    return sum(len(segment.problems) for segment in tree.segments)


def fix_all(tree: Tree, analysis: Analysis) -> Fixed:
    """Fixes, checks again, and repeats until nothing is left that is safe to fix."""
    fixed = Fixed(tree.to_bytes(), [], 0, tree)
    for _ in range(_MOST_PASSES):
        changes, count = _one_pass(*analysis.check(fixed.tree))
        if not changes:
            break
        data = edits.apply(fixed.data, changes)
        after = parse(data)
        if after.refusal or _syntax_errors(after) > _syntax_errors(fixed.tree):
            break
        fixed = Fixed(data, compose(fixed.changes, fixed.data, changes), fixed.applied + count, after)
    return fixed
