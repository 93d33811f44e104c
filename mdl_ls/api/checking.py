"""Checks the bytes of any file that we know."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import doo_support
from mdl_ls.api.analysis import Analysis, most_important
from mdl_ls.api.block_titles import block_title, part_title
from mdl_ls.api.dead_keys import with_dead_keys_summed
from mdl_ls.api.findings import Excerpt, Finding, Pointer, Remedy
from mdl_ls.api.fixing import Choose, fix_all
from mdl_ls.api.formats import FORMATS, Format
from mdl_ls.api.gc_pause import paused_collection
from mdl_ls.api.named_files import NamedPaths, named_paths
from mdl_ls.api.positions import AbridgedPositions, Positions
from mdl_ls.api.rule_selection import Selection
from mdl_ls.api.settings import DEFAULTS, Settings
from mdl_ls.errors import MdlError
from mdl_ls.model import Model
from mdl_ls.rules import Report
from mdl_ls.rules.text.binary import DAMAGED_MDX
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span, Tree, decode, parse
from mdl_ls.syntax.signatures import LFS_POINTER, is_lfs_pointer

MAX_FINDINGS = 10_000
_EXCERPT_BYTES = 80


class Checked(NamedTuple):
    findings: list[Finding]
    data: bytes
    """The file after any fixes."""
    fixed: frozenset[str] = frozenset()
    """The codes of the findings that were fixed."""
    old_text: bytes = b""
    new_text: bytes = b""
    """Before and after the fixes, if there were any. For an MDX, its view."""
    named: NamedPaths | None = None
    """The paths in a model that is in a map, for the checks of that map."""


Check = Callable[[bytes, Settings, Path | None, Choose | None, bool], Checked]
"""Takes what `check_data` does, less the format."""


@paused_collection()
def check(data: bytes) -> list[Finding]:
    """Checks the text of a model with the default settings. Bad input is a finding, never an exception."""
    return check_data(data, Format.MDL).findings


def check_data(
    data: bytes,
    format_: Format,
    settings: Settings = DEFAULTS,
    path: Path | None = None,
    fix: Choose | None = None,
    detailed: bool = False,
) -> Checked:
    """`detailed` adds the source line, the related lines and the fix's title to each finding."""
    run: Check = FORMATS[format_].check.load()
    return run(data, settings, path, fix, detailed)


def check_text(
    data: bytes, settings: Settings, path: Path | None, fix: Choose | None, detailed: bool, name_blocks: bool = False
) -> Checked:
    analysis = Analysis(settings, path, exhaustive=fix is not None, summing=fix is None)
    tree, old, codes = parse(data), data, frozenset[str]()
    if fix:
        data, _, codes, tree = fix_all(tree, analysis, fix)
    checked = _checked(tree, data, analysis, detailed, name_blocks)
    return checked._replace(fixed=codes, old_text=old, new_text=data) if codes else checked


def _checked(tree: Tree, text: bytes | None, analysis: Analysis, detailed: bool, name_blocks: bool) -> Checked:
    def is_shown(report: Report) -> bool:
        return analysis.settings.shown.passes(report.rule.code, report.severity)

    model, reports = analysis.check(tree)
    reports, totals = with_dead_keys_summed(model, reports, is_shown)
    reports, name = most_important(reports, MAX_FINDINGS), str(analysis.path) if analysis.path else None
    placed = iter(findings_of(model, text, list(filter(is_shown, reports)), name, detailed, name_blocks))
    findings = [next(placed) if is_shown(report) else _finding(report, name) for report in reports]
    findings = [
        totals[report].on(finding) if report in totals else finding
        for report, finding in zip(reports, findings, strict=True)
    ]
    return Checked(findings, text or b"", named=named_paths(model) if analysis.finder.map else None)


def check_binary_model(
    data: bytes, settings: Settings, path: Path | None, fix: Choose | None, detailed: bool
) -> Checked:
    """The findings are those of the text view; after fixes, of the fixed file's."""
    from mdl_ls import mdx  # Only a binary model waits for this import.

    fan_dialect = settings.dialect == "fan"
    if not fix and (tree := mdx.unprinted_tree(data, fan_dialect)):
        analysis = Analysis(settings.for_mdx(), path, summing=True)
        return _checked(tree, None, analysis, detailed, name_blocks=True)._replace(data=data)
    try:
        _, text, losses = mdx.salvage(data, fan_dialect)
    except mdx.Damage as damage:
        return Checked([_damage_finding(str(damage), damage.byte, settings, path)], data)
    settings = settings.for_mdx()
    if losses:
        damages = [_damage_finding(loss.message, loss.byte, settings, path) for loss in losses[:MAX_FINDINGS]]
        rest = check_text(text, settings, path, None, detailed, name_blocks=True).findings
        unfixed = [
            replace(each, fixable=False, remedy=Remedy.NONE, advice=None)
            for each in rest
            if each.code != DAMAGED_MDX.code
        ]
        return Checked(damages + unfixed, data)
    if fix:
        from mdl_ls.api.mdx_editing import stored_again

        tree = parse(text)
        fixed = fix_all(tree, Analysis(settings, path, exhaustive=True), fix)
        if (binary := stored_again(data, tree, fixed.changes, Model(fixed.tree))) != data:
            checked = check_binary_model(binary, settings, path, None, detailed)
            return checked._replace(fixed=fixed.codes, old_text=text, new_text=fixed.data)
    return check_text(text, settings, path, None, detailed, name_blocks=True)._replace(data=data)


def _damage_finding(message: str, byte: int, settings: Settings, path: Path | None) -> Finding:
    """Where the rule is off, this is an error all the same: a damaged file never passes as sound."""
    if not (severity := Selection(settings).severity(DAMAGED_MDX.code, DAMAGED_MDX.severity)):
        raise MdlError(message)
    name = str(path) if path else None
    return Finding(path=name, code=DAMAGED_MDX.code, severity=severity, message=message, offset=byte)


def check_placements(
    data: bytes, settings: Settings, path: Path | None, _fix: Choose | None, _detailed: bool
) -> Checked:
    from mdl_ls.api.assets.placed_types import placed_in  # Models need not wait for it.

    selection, problems = Selection(settings), doo_support.check(data, path.name if path else None, placed_in(path))
    if is_lfs_pointer(data):
        problems = [replace(problem, message=LFS_POINTER) for problem in problems]
    name = str(path) if path else None
    findings = [
        Finding(path=name, code=problem.code, severity=severity, message=problem.message, offset=problem.offset)
        for problem in problems
        if (severity := selection.severity(problem.code, Severity(problem.severity)))
    ]
    return Checked(findings, data)


def findings_of(
    model: Model,
    text: bytes | None,
    reports: list[Report],
    name: str | None = None,
    detailed: bool = False,
    name_blocks: bool = False,
) -> list[Finding]:
    """A tree with `Unprinted` rows has no `text`."""
    if not reports:
        return []
    tree = model.tree
    ranges = [tree.range(report.span) for report in reports]
    others = [[(other.message, other.span(model)) for other in report.related if detailed] for report in reports]
    if text is None:
        pointed_at = [tree.range(span) for related in others for _, span in related if span]
        positions: Positions = AbridgedPositions(tree, chain(*ranges, *pointed_at))
    else:
        positions = Positions(text, last=None if detailed else max(end for _, end in ranges))
    findings = []
    for report, (start, end), related in zip(reports, ranges, others, strict=True):
        (line, column), (end_line, end_column) = positions.at(start), positions.at(end)
        findings.append(
            _finding(
                report,
                name,
                line=line,
                column=column,
                endLine=end_line,
                endColumn=end_column,
                block=block_title(model, report.span) if name_blocks else None,
                within=part_title(model, report.span) if detailed else None,
                excerpt=_excerpt(positions, start, end) if detailed else None,
                related=tuple(_pointer(model, positions, report, message, span) for message, span in related if span),
            )
        )
    return findings


def _finding(report: Report, name: str | None, **place: Any) -> Finding:
    return Finding(
        path=name,
        code=report.rule.code,
        severity=report.severity,
        message=report.message,
        fixable=report.safe_fix is not None,
        remedy=Remedy.of(report),
        advice=_advice(report),
        **place,
    )


def _pointer(model: Model, positions: Positions, report: Report, message: str, span: Span) -> Pointer:
    part = part_title(model, span)
    if part and part != part_title(model, report.span):
        message += f" ({part})"
    line, _ = positions.at(model.tree.range(span)[0])
    return Pointer(message, line)


def _advice(report: Report) -> str | None:
    fixes = [report.only_fix] if report.only_fix else report.fixes
    return "; ".join(fix.title for fix in fixes) or None


def _excerpt(positions: Positions, start: int, end: int) -> Excerpt | None:
    lines, start, end = positions.lines, positions.in_lines(start), positions.in_lines(end)
    if end == 0:
        return None
    line = lines.line_of(start)
    line_start, line_end = lines.line_start(line), max(lines.line_end(line), start)
    first, end = max(line_start, start - _EXCERPT_BYTES), min(end, line_end, start + _EXCERPT_BYTES)
    last = min(line_end, end + _EXCERPT_BYTES)
    before, after = decode(lines.slice(first, start)), decode(lines.slice(end, last))
    if first > line_start:
        before = "..." + before
    if last < line_end:
        after += "..."
    return Excerpt(before, decode(lines.slice(start, end)), after)
