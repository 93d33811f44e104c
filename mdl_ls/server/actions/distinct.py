"""The findings on a line may offer fixes with one title. A menu must not."""

from collections import Counter
from collections.abc import Hashable, Iterable

from mdl_ls.rules import Fix, Report
from mdl_ls.rules.engine.suppression import ignoring
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import excerpt

Offer = tuple[Report, Fix]


def _line(snapshot: Snapshot, report: Report) -> int:
    return snapshot.lines.line_of(snapshot.model.tree.range(report.span)[0]) + 1


def _places(snapshot: Snapshot, report: Report) -> tuple[str, ...]:
    """Ways to point at a finding, the plainest first."""
    line, column = _line(snapshot, report), snapshot.range(report.span).start.character + 1
    marked = excerpt(snapshot.lines.slice(*snapshot.model.tree.range(report.span)))
    place = f"line {line}, column {column}"
    return f"line {line}", f"at `{marked}`", place, f"{place}: {report.message}"


def _told_apart(snapshot: Snapshot, offers: list[Offer]) -> list[Offer]:
    titles = Counter(fix.title for _, fix in offers)
    told = list(offers)
    for title in [title for title, count in titles.items() if count > 1]:
        alike = {at: _places(snapshot, report) for at, (report, fix) in enumerate(offers) if fix.title == title}
        ways = list(zip(*alike.values(), strict=True))
        plainest = next((way for way in ways if len(set(way)) == len(way)), ways[-1])
        for at, place in zip(alike, plainest, strict=True):
            report, fix = offers[at]
            told[at] = report, fix._replace(title=f"{title} ({place})")
    return told


def fixes_of(snapshot: Snapshot, reports: Iterable[Report]) -> list[Offer]:
    """A fix that several findings share is offered once."""
    offers: dict[Hashable, Offer] = {}
    for report in reports:
        for fix in report.fixes:
            offers.setdefault((fix.title, fix.edits), (report, fix))
    return _told_apart(snapshot, list(offers.values()))


def ways_to_ignore(snapshot: Snapshot, reports: Iterable[Report]) -> list[Offer]:
    """One comment serves for all findings of a code on its line."""
    offers: dict[Hashable, Offer] = {}
    for report in reports:
        offers.setdefault((report.rule, _line(snapshot, report), report.span.segment), (report, ignoring(report)))
    return _told_apart(snapshot, list(offers.values()))
