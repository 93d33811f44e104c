"""The one pass over all keys, which every check of keys shares."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from mdl_ls.model import Entity
from mdl_ls.model.views.key_batch import Intervals, KeyBatch, batches
from mdl_ls.rules.engine.base import Report


def in_one_pass(
    checks: list[Callable[[KeyBatch], Iterable[Report]]],
) -> Callable[[list[Entity], Intervals, tuple[int, ...], bool], Iterator[Report]]:
    def key_pass(
        tracks: list[Entity], intervals: Intervals, durations: tuple[int, ...], rough: bool
    ) -> Iterator[Report]:
        for batch in batches(tracks):
            with np.errstate(all="ignore"):
                keys = KeyBatch(batch, intervals, durations, rough)
                reports = [report for check in checks for report in check(keys)]
            yield from reports

    return key_pass
