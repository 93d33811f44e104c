"""A table with room left for what cannot be read, so that a half-typed row does not renumber the rows after it."""

import numpy as np

from mdl_ls.model import Entity
from mdl_ls.model.tables import Floats, Table


class Spaced:
    """A *place* counts numbers as `Table`'s indices do, but with the missing ones."""

    def __init__(self, entity: Entity, expected: int | None = None, width: int | None = None) -> None:
        """`expected` is how many rows there should be; by default, what the heading says. A row has `width` numbers."""
        self.table = table = Table(entity)
        self._width = width or table.width
        if expected is None and entity.head.shape == "i":
            expected = int(entity.head.args[0])
        faults = table.faults if entity.damaged else {}
        # Without a count to go by, the numbers should at least make whole rows.
        wanted = max((expected or 0) * self._width - table.number_count, -table.number_count % self._width)
        # The faults share what is missing, and their length bounds it, whatever a heading claims.
        rows, spare = divmod(min(wanted, sum(faults.values()) * self._width), self._width)
        sizes = np.bincount(np.arange(rows) % max(len(faults), 1), minlength=len(faults)) * self._width
        sizes[:1] += spare
        self._gaps = np.array(list(faults), np.intp).repeat(sizes)
        """For each missing number, the index of the number after it."""

    @property
    def rows(self) -> Floats:
        """With `nan` for what is missing."""
        numbers = np.insert(self.table.flat, self._gaps, np.nan) if len(self._gaps) else self.table.flat
        return numbers[: len(numbers) // self._width * self._width].reshape(-1, self._width)

    def row_of(self, index: int) -> int:
        return (index + int(self._gaps.searchsorted(index, "right"))) // self._width

    def index_of(self, row: int) -> int:
        """Where a row starts; for one that is missing, the next that is there."""
        place = row * self._width
        return place - int((self._gaps + np.arange(len(self._gaps))).searchsorted(place))
