"""The fixes of findings, one at a time, all of a kind, or all the safe ones."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from mdl_ls.api.analysis import Analysis
from mdl_ls.api.findings import Remedy
from mdl_ls.api.fixing import fix_all, of_kind
from mdl_ls.edits import Change
from mdl_ls.errors import MdlError
from mdl_ls.rules import Fix, Report, Rule
from mdl_ls.rules.text.syntax import MISSING_COMMA, NOT_WARCRAFT_MDL, SYNTAX_ERROR, WRONG_ENCODING
from mdl_ls.server.actions.base import Action, provides
from mdl_ls.server.actions.distinct import fixes_of, ways_to_ignore
from mdl_ls.server.faded_keys import stretches
from mdl_ls.server.snapshot import Snapshot, is_mdx_view

_MOST_REPORTS = 20
"""For a selection that takes in many findings."""
_NOT_IGNORED = (SYNTAX_ERROR, MISSING_COMMA, WRONG_ENCODING, NOT_WARCRAFT_MDL)


def _action(snapshot: Snapshot, report: Report, fix: Fix) -> Action:
    return Action(fix.title, "quickfix", partial(fix.changes, snapshot.model), report=report, preferred=fix.safe)


def _fixing_all(snapshot: Snapshot, rule: Rule) -> list[Change]:
    analysis = Analysis(snapshot.settings, snapshot.path, exhaustive=True)
    changes = fix_all(snapshot.model.tree, analysis, of_kind(rule)).changes
    if not changes:
        raise MdlError("none of these fixes can be applied now; choose one by itself to see why")
    return changes


def _of_each_kind(snapshot: Snapshot, reports: list[Report]) -> Iterator[Action]:
    here = {report.rule: report for report in reports if report.only_fix}
    for rule, example in here.items():
        remedies = Counter(Remedy.of(report) for report in snapshot.reports if report.rule is rule)
        count, choices = remedies[Remedy.SAFE] + remedies[Remedy.UNSAFE], remedies[Remedy.CHOICE]
        if count > 1:
            left = f", leaving {choices:,} with a choice of fixes" if choices else ""
            title = f"Fix all of this kind: {count:,} `{rule.code}` findings{left}"
            yield Action(title, "quickfix.all", partial(_fixing_all, snapshot, rule), report=example)


@provides("quickfix", "quickfix.all")
def quick_fixes(snapshot: Snapshot, start: int, end: int) -> Iterator[Action]:
    """For every finding on the lines of the range: Neovim asks with the cursor anywhere on the line."""
    lines, tree = snapshot.lines, snapshot.model.tree
    first, last = lines.line_start(lines.line_of(start)), lines.line_end(lines.line_of(end))
    ranges = [(tree.range(report.span), report) for report in snapshot.reports]
    ranges += [(tree.range(span), report) for report, span in islice(stretches(snapshot, first, last), _MOST_REPORTS)]
    nearest = sorted(
        ((max(low - end, start - high, 0), report) for (low, high), report in ranges if low <= last and high >= first),
        key=lambda found: found[0],
    )
    reports = list(dict.fromkeys(report for _, report in nearest))[:_MOST_REPORTS]
    yield from (_action(snapshot, report, fix) for report, fix in fixes_of(snapshot, reports))
    yield from _of_each_kind(snapshot, reports)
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
