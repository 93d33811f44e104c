"""Reports as the protocol's diagnostics. They go out on every keystroke, so they are built as plain JSON."""

from typing import Any

import orjson
from lsprotocol.types import DiagnosticTag

from mdl_ls.api.analysis import most_important
from mdl_ls.rules import Report
from mdl_ls.server.faded_keys import Fader
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.server.viewports import Viewport, joined
from mdl_ls.severity import Severity
from mdl_ls.syntax import Segment

MAX_DIAGNOSTICS = 500
"""VS Code draws no more squiggles than this in one file."""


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


def _faded_ranges(snapshot: Snapshot, viewports: list[Viewport] | None) -> list[tuple[int, int]]:
    """On and near the screen, or the whole file for an editor that does not say."""
    lines = snapshot.lines
    if not viewports:
        return [(0, lines.size)]
    widened = [viewport.widened() for viewport in viewports]
    return [(lines.line_start(first), lines.line_end(last)) for first, last in joined(widened)]


class Diagnostics:
    """Follows one document. A report is written again only if its segment starts at another line or column."""

    def __init__(self) -> None:
        self._fader = Fader()
        self._written: dict[Report, orjson.Fragment] = {}
        self._starts: dict[Segment, tuple[int, int]] = {}

    def of(self, snapshot: Snapshot, viewports: list[Viewport] | None = None) -> list[orjson.Fragment]:
        faded, opened = self._fader.stretches(snapshot, _faded_ranges(snapshot, viewports))
        others = [report for report in snapshot.reports if report not in opened]
        if viewports:  # A hint shows nowhere but on its line.
            others = [report for report in others if not (report.dead and report.severity is Severity.HINT)]
        return self._as_json(snapshot, most_important(others, MAX_DIAGNOSTICS - len(faded)) + faded)

    def _as_json(self, snapshot: Snapshot, reports: list[Report]) -> list[orjson.Fragment]:
        tree, segments = snapshot.model.tree, {report.span.segment for report in reports}
        starts = {segment: snapshot.lines.position(tree.start_of[segment]) for segment in segments}
        moved = {segment for segment, _ in starts.items() - self._starts.items()}
        written = {}
        for report in reports:
            # The other end of a fault may have moved by itself.
            known = None if report.related or report.span.segment in moved else self._written.get(report)
            written[report] = known or orjson.Fragment(orjson.dumps(diagnostic(snapshot, report)))
        self._written, self._starts = written, starts
        return [written[report] for report in reports]
