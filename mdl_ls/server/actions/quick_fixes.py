"""The fixes of findings, one at a time or all the safe ones."""

from collections.abc import Iterator
from functools import partial

from mdl_ls.api.analysis import Analysis
from mdl_ls.api.fixing import fix_all
from mdl_ls.rules import Fix, Report
from mdl_ls.rules.text.syntax import MISSING_COMMA, NOT_WARCRAFT_MDL, SYNTAX_ERROR, WRONG_ENCODING
from mdl_ls.server.actions.base import Action, editing, provides
from mdl_ls.server.actions.distinct import fixes_of, ways_to_ignore
from mdl_ls.server.snapshot import Snapshot, is_mdx_view

_MOST_REPORTS = 20
"""For a selection that takes in many findings."""
_NOT_IGNORED = (SYNTAX_ERROR, MISSING_COMMA, WRONG_ENCODING, NOT_WARCRAFT_MDL)


def _action(snapshot: Snapshot, report: Report, fix: Fix) -> Action:
    changes = editing(snapshot, partial(fix.edits, snapshot.model))
    return Action(fix.title, "quickfix", changes, report=report, preferred=fix.safe)


@provides("quickfix")
def quick_fixes(snapshot: Snapshot, start: int, end: int) -> Iterator[Action]:
    """For every finding on the lines of the range: Neovim asks with the cursor anywhere on the line."""
    lines, tree = snapshot.lines, snapshot.model.tree
    first, last = lines.line_start(lines.line_of(start)), lines.line_end(lines.line_of(end))
    ranges = [(tree.range(report.span), report) for report in snapshot.reports]
    nearest = sorted(
        ((max(low - end, start - high, 0), report) for (low, high), report in ranges if low <= last and high >= first),
        key=lambda found: found[0],
    )
    reports = [report for _, report in nearest[:_MOST_REPORTS]]
    yield from (_action(snapshot, report, fix) for report, fix in fixes_of(snapshot, reports))
    if not is_mdx_view(snapshot.path):  # An MDX has no place for the comment.
        ignorable = [report for report in reports if report.rule not in _NOT_IGNORED]
        yield from (_action(snapshot, report, fix) for report, fix in ways_to_ignore(snapshot, ignorable))


@provides("source.fixAll.mdl")
def fix_everything(snapshot: Snapshot, _start: int, _end: int) -> Iterator[Action]:
    if any(fix.safe for report in snapshot.reports for fix in report.fixes):
        yield Action(
            "Apply all safe fixes",
            "source.fixAll.mdl",
            lambda: fix_all(snapshot.model.tree, Analysis(snapshot.settings, snapshot.path)).changes,
        )
