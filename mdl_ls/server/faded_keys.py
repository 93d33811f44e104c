"""Finds the stretches of dead keys on some lines. A model may have far more than an editor can fade."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np

from mdl_ls.model.tables import Table
from mdl_ls.model.tables.key_table import run_starts
from mdl_ls.rules import Report
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.severity import Severity
from mdl_ls.syntax import Span

_MOST_STRETCHES = 200


def _spans(report: Report, start: int, end: int) -> Iterator[Span]:
    """Of the keys that reach between these offsets of their segment."""
    assert report.dead
    found = report.dead.found
    table = Table(found.track)
    first, last = (table.cell(table.index_at(offset))[0] for offset in (start, end))
    keys = found.keys[found.keys.searchsorted(first) : found.keys.searchsorted(last, "right")]
    for low, high in pairwise(np.append(run_starts(keys - np.arange(len(keys))), len(keys))):
        span = table.time_span(int(keys[low])).to(table.row_span(int(keys[high - 1])))
        if span.start <= end and start <= span.end:
            yield span


def _dead_between(snapshot: Snapshot, start: int, end: int) -> Iterator[tuple[Report, int, int]]:
    """The reports of dead keys in the segments between two offsets of the file, each with that part of its segment."""
    tree = snapshot.model.tree
    segments = set(tree.segments[tree.segment_index(start) : tree.segment_index(end) + 1])
    for report in snapshot.reports:
        if report.dead and (segment := report.span.segment) in segments:
            base = tree.start_of[segment]
            yield report, max(start - base, 0), min(end - base, segment.size)


def stretches(snapshot: Snapshot, start: int, end: int) -> Iterator[tuple[Report, Span]]:
    """Dead keys that follow each other, between two offsets of the file."""
    return ((part[0], span) for part in _dead_between(snapshot, start, end) for span in _spans(*part))


def _faded(report: Report, start: int, end: int) -> Iterator[Report]:
    for span in _spans(report, start, end):
        if span.start == report.span.start:
            yield replace(report, span=span)
        else:
            yield replace(report, span=span, message=report.rule.summary, severity=Severity.HINT)


class Fader:
    """Follows one document. A stretch stays the same object for as long as its report and the lines asked for do."""

    def __init__(self) -> None:
        self._known: dict[tuple[Report, int, int], list[Report]] = {}

    def stretches(self, snapshot: Snapshot, ranges: list[tuple[int, int]]) -> tuple[list[Report], set[Report]]:
        """A report for each stretch between these offsets of the file, and the reports that those stand in for."""
        before, self._known = self._known, {}
        faded: list[Report] = []
        opened: set[Report] = set()
        for part in chain.from_iterable(_dead_between(snapshot, start, end) for start, end in ranges):
            own = self._known[part] = before[part] if part in before else list(islice(_faded(*part), _MOST_STRETCHES))
            if own and own[0].span.start == part[0].span.start:
                opened.add(part[0])
            faded += own
            if len(faded) >= _MOST_STRETCHES:
                break
        return faded[:_MOST_STRETCHES], opened
