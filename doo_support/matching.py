"""Which record of a later file each record of an earlier one has become. The World Editor reshuffles order and ids."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

import numpy as np

from doo_support.kind import Column
from doo_support.record import Record
from doo_support.script import made_by_script

_NEAR = 256
"""The side of the squares in which a record that was both moved and changed is looked for: two tiles."""


class Traits(NamedTuple):
    """What a record is recognised by."""

    content: bytes
    """All but its id."""
    look: bytes
    """All but its id, position and flags."""
    type: bytes
    place: tuple[float, float]
    id: int
    is_scripted: bool


def traits_of(layout: Record, records: Column) -> list[Traits]:
    ids = records["id"] if "id" in layout.fields else np.full(len(records), -1)
    places = np.nan_to_num(records["position"][:, :2])
    return list(
        map(
            Traits,
            layout.cells(records, without=["id"]),
            layout.cells(records, without=["id", "position", "flags"]),
            records["type"].tolist(),
            map(tuple, places.tolist()),
            ids.tolist(),
            made_by_script(records).tolist(),
        )
    )


class _Pairs:
    def __init__(self, old: list[Traits], new: list[Traits]) -> None:
        self.found: dict[int, int] = {}
        self._old, self._new = dict(enumerate(old)), dict(enumerate(new))

    def by(self, key: Callable[[Traits], Hashable]) -> None:
        """Pairs those still single that have an equal key, unless it is None."""
        self.by_any(key, lambda record: [key(record)])

    def by_any(self, key: Callable[[Traits], Hashable], wanted: Callable[[Traits], Iterable[Hashable]]) -> None:
        waiting = defaultdict[Hashable, list[int]](list)
        for index, record in reversed(self._new.items()):
            waiting[key(record)].append(index)
        waiting.pop(None, None)
        for index, record in list(self._old.items()):
            if queue := next(filter(None, map(waiting.get, wanted(record))), None):
                self.found[index] = queue.pop()
                del self._old[index], self._new[self.found[index]]


def _square(record: Traits, east: int = 0, north: int = 0) -> Hashable:
    return record.type, record.place[0] // _NEAR + east, record.place[1] // _NEAR + north


def successors(old: list[Traits], new: list[Traits]) -> dict[int, int]:
    """By index. An old record without one was deleted, and a new record that is none was added."""
    pairs = _Pairs(old, new)
    pairs.by(lambda record: (record.content, record.id))
    pairs.by(lambda record: record.content)
    kept = [old[before].id == new[after].id for before, after in pairs.found.items()]
    pairs.by(lambda record: (record.type, record.id) if record.is_scripted else None)
    pairs.by(lambda record: (record.type, record.place))
    if all(kept):
        pairs.by(lambda record: (record.type, record.id) if record.id >= 0 else None)
    pairs.by(lambda record: record.place)
    if not (kept and all(kept)):  # Ids say nothing here, so what may have been moved counts as moved.
        pairs.by_any(_square, lambda record: [_square(record, x, y) for x in (0, -1, 1) for y in (0, -1, 1)])
        pairs.by(lambda record: record.look)
    return pairs.found
