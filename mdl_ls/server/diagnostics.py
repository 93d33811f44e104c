"""Reports as the protocol's diagnostics. They go out on every keystroke, so they are built as plain JSON."""

from dataclasses import replace
from itertools import islice
from typing import Any

from lsprotocol.types import DiagnosticTag

from mdl_ls.api.analysis import most_important
from mdl_ls.rules import Report
from mdl_ls.server.faded_keys import Stretch, stretches
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.server.viewports import Viewport, joined
from mdl_ls.severity import Severity

MAX_DIAGNOSTICS = 500
"""VS Code draws no more squiggles than this in one file."""
_MOST_STRETCHES = 200


def diagnostic(snapshot: Snapshot, report: Report) -> dict[str, Any]:
    found = {
        "range": snapshot.json_range(report.span),
        "severity": report.severity.rank,
        "code": report.rule.code,
        "source": "mdl-ls",
        "message": report.message,
    }
    if report.rule.unnecessary and snapshot.client.unnecessary_tag:
        found["tags"] = [DiagnosticTag.Unnecessary.value]
    if report.related and snapshot.client.related_information:
        found["relatedInformation"] = [
            {"location": {"uri": snapshot.uri, "range": snapshot.json_range(span)}, "message": other.message}
            for other in report.related
            if (span := other.span(snapshot.model))
        ]
    return found


def _faded(snapshot: Snapshot, viewports: list[Viewport] | None) -> list[Stretch]:
    """The dead keys on and near the screen, or from the top of the file for an editor that does not say."""
    lines, ranges = snapshot.lines, [(0, snapshot.lines.size)]
    if viewports:
        widened = [viewport.widened() for viewport in viewports]
        ranges = [(lines.line_start(first), lines.line_end(last)) for first, last in joined(widened)]
    return list(islice((each for start, end in ranges for each in stretches(snapshot, start, end)), _MOST_STRETCHES))


def diagnostics(snapshot: Snapshot, viewports: list[Viewport] | None = None) -> list[dict[str, Any]]:
    faded = []
    opened: set[Report] = set()
    for report, span in _faded(snapshot, viewports):
        if span.start == report.span.start:
            opened.add(report)
            faded.append(replace(report, span=span))
        else:
            faded.append(replace(report, span=span, message=report.rule.summary, severity=Severity.HINT))
    others = [report for report in snapshot.reports if report not in opened]
    if viewports:  # A hint shows nowhere but on its line.
        others = [report for report in others if not (report.dead and report.severity is Severity.HINT)]
    others = most_important(others, MAX_DIAGNOSTICS - len(faded))
    return [diagnostic(snapshot, report) for report in (*others, *faded)]
