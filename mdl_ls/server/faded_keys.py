"""Finds the stretches of dead keys on some lines. A model may have far more than an editor can fade."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mdl_ls.model.tables import Table
from mdl_ls.model.tables.key_table import TrackKeys, run_starts
from mdl_ls.rules import Report
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Span


class Stretch(NamedTuple):
    """Dead keys that follow each other."""

    report: Report
    span: Span


def _spans(found: TrackKeys, start: int, end: int) -> Iterator[Span]:
    """Of the keys that reach between these offsets of their segment."""
    table = Table(found.track)
    first, last = (table.cell(table.index_at(offset))[0] for offset in (start, end))
    keys = found.keys[found.keys.searchsorted(first) : found.keys.searchsorted(last, "right")]
    for low, high in pairwise(np.append(run_starts(keys - np.arange(len(keys))), len(keys))):
        span = table.time_span(int(keys[low])).to(table.row_span(int(keys[high - 1])))
        if span.start <= end and start <= span.end:
            yield span


def stretches(snapshot: Snapshot, start: int, end: int) -> Iterator[Stretch]:
    """Between two offsets of the file."""
    tree = snapshot.model.tree
    segments = set(tree.segments[tree.segment_index(start) : tree.segment_index(end) + 1])
    for report in snapshot.reports:
        if report.dead and report.span.segment in segments:
            base = tree.start_of[report.span.segment]
            yield from (Stretch(report, span) for span in _spans(report.dead.found, start - base, end - base))
