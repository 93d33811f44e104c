"""Checks the bytes of any file that we know."""

from pathlib import Path
from typing import NamedTuple

import doo_support
from mdl_ls.api.analysis import Analysis, most_important
from mdl_ls.api.findings import Excerpt, Finding, Pointer
from mdl_ls.api.fixing import fix_all
from mdl_ls.api.formats import Format
from mdl_ls.api.selection import Selection
from mdl_ls.api.settings import DEFAULTS, Settings
from mdl_ls.model import Model
from mdl_ls.rules import Report
from mdl_ls.severity import Severity
from mdl_ls.syntax import decode, parse
from mdl_ls.syntax.lines import Lines
from mdl_ls.syntax.tokens import BYTE_ORDER_MARK

MAX_FINDINGS = 10_000
_EXCERPT_BYTES = 80


class Checked(NamedTuple):
    findings: list[Finding]
    data: bytes
    """The file after any fixes."""
    fixed: int = 0


def check(data: bytes) -> list[Finding]:
    """Checks the text of a model with the default settings. Bad input is a finding, never an exception."""
    return check_data(data, Format.MDL).findings


def check_data(
    data: bytes,
    format_: Format,
    settings: Settings = DEFAULTS,
    path: Path | None = None,
    fix: bool = False,
    detailed: bool = False,
) -> Checked:
    """`detailed` adds the source line, the related lines and the fix's title to each finding."""
    name = str(path) if path else None
    if format_ is Format.DOO:
        return Checked(_placement_findings(data, settings, name), data)
    analysis, tree, count = Analysis(settings, path), parse(data), 0
    if fix:
        data, _, count = fix_all(tree, analysis)
        tree = parse(data) if count else tree
    model, reports = analysis.check(tree)
    return Checked(findings_of(model, data, most_important(reports, MAX_FINDINGS), name, detailed), data, count)


def _placement_findings(data: bytes, settings: Settings, name: str | None) -> list[Finding]:
    selection = Selection(settings)
    return [
        Finding(path=name, code=problem.code, severity=severity, message=problem.message, offset=problem.offset)
        for problem in doo_support.check(data)
        if (severity := selection.severity(problem.code, Severity(problem.severity)))
    ]


def findings_of(
    model: Model, text: bytes, reports: list[Report], name: str | None = None, detailed: bool = False
) -> list[Finding]:
    if not reports:
        return []
    tree = model.tree
    # Editors do not show the mark, so it is not a column.
    mark = len(BYTE_ORDER_MARK) * text.startswith(BYTE_ORDER_MARK)
    ranges = [[max(offset - mark, 0) for offset in tree.range(report.span)] for report in reports]
    lines = Lines.of(memoryview(text)[mark : None if detailed else mark + max(end for _, end in ranges) + 1])
    findings = []
    for report, (start, end) in zip(reports, ranges, strict=True):
        (line, column), (end_line, end_column) = lines.position(start), lines.position(end)
        related = [(other.message, other.span(model)) for other in report.related] if detailed else []
        findings.append(
            Finding(
                path=name,
                code=report.rule.code,
                severity=report.severity,
                message=report.message,
                line=line + 1,
                column=column + 1,
                endLine=end_line + 1,
                endColumn=end_column + 1,
                fixable=any(fix.safe for fix in report.fixes),
                excerpt=_excerpt(lines, line, start, end) if detailed and end > 0 else None,
                related=tuple(
                    Pointer(message, lines.line_of(max(tree.range(span)[0] - mark, 0)) + 1)
                    for message, span in related
                    if span
                ),
                advice=report.fixes[0].title if report.fixes else None,
            )
        )
    return findings


def _excerpt(lines: Lines, line: int, start: int, end: int) -> Excerpt:
    line_start, line_end = lines.line_start(line), max(lines.line_end(line), start)
    first, end = max(line_start, start - _EXCERPT_BYTES), min(end, line_end, start + _EXCERPT_BYTES)
    last = min(line_end, end + _EXCERPT_BYTES)
    return Excerpt(
        "..." * (first > line_start) + decode(lines.slice(first, start)),
        decode(lines.slice(start, end)),
        decode(lines.slice(end, last)) + "..." * (last < line_end),
    )
