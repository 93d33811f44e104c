"""Ids for the records that were written without one. A trigger may still name the id of a deleted record."""

from collections import defaultdict, deque
from itertools import count

import numpy as np

from doo_support.kind import Column
from doo_support.placements import Placements
from doo_support.scalars import I32


def next_id(placements: Placements) -> int:
    """The first id above all that these records have."""
    return int(placements.records["id"].max(initial=-1)) + 1


def give_ids(placements: Placements, places: list[int], replaced: Placements | None, least_id: int) -> None:
    """Fills in the ids of the records at these places."""
    records = placements.records
    used = set(np.delete(records["id"], places).tolist())
    if replaced is not None:
        places = _keep_earlier_ids(placements, places, replaced, used)
        used |= set(replaced.records["id"].tolist())
    records["id"][places] = fresh_ids(len(places), used, least_id)


def fresh_ids(how_many: int, used: set[int], least_id: int) -> list[int]:
    """Above all that are used, where there is room."""
    start = max(least_id, max(used, default=-1) + 1, 0)
    free = (number for number in count(start if start + how_many <= I32.high else 0) if number not in used)
    return [next(free) for _ in range(how_many)]


def _keep_earlier_ids(placements: Placements, places: list[int], replaced: Placements, used: set[int]) -> list[int]:
    """So that saving the same text again changes nothing. Gives the places that are still without an id."""
    gone = replaced.records[~np.isin(replaced.records["id"], list(used))]
    earlier = defaultdict[str, deque[int]](deque)
    for text, number in zip(_without_ids(replaced, gone), gone["id"].tolist(), strict=True):
        if number not in used:
            earlier[text].append(number)
            used.add(number)
    left = []
    for place, text in zip(places, _without_ids(placements, placements.records[places]), strict=True):
        if earlier[text]:
            placements.records["id"][place] = earlier[text].popleft()
        else:
            left.append(place)
    return left


def _without_ids(placements: Placements, records: Column) -> list[str]:
    return placements.layout.render(records, without=["id"])
