"""Reports as the protocol's diagnostics. They go out on every keystroke, so they are built as plain JSON."""

from typing import Any

from lsprotocol.types import DiagnosticTag

from mdl_ls.api.analysis import most_important
from mdl_ls.rules import Report
from mdl_ls.server.snapshot import Snapshot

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


def diagnostics(snapshot: Snapshot) -> list[dict[str, Any]]:
    return [diagnostic(snapshot, report) for report in most_important(snapshot.reports, MAX_DIAGNOSTICS)]
