"""What every part of a layout can do: be read, written, shown as JSON, taken from JSON and described.

Each works on a column, the values of one field in all records at once. That is where the speed comes from.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from operator import indexOf
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from doo_support.errors import Damage

Column = npt.NDArray[Any]
Schema = dict[str, Any]

NUMBERS = (int, float)


class Run(NamedTuple):
    """Values read one after another, up to the first that is damaged."""

    column: Column
    end: int
    damage: Damage | None = None


class Kind(ABC):
    """A type of value. Unless a subclass says otherwise, its size is fixed and `dtype` is its form in the file."""

    dtype: np.dtype[Any]

    @abstractmethod
    def render(self, column: Column) -> list[str]:
        """The JSON text of each value."""

    @abstractmethod
    def parse(self, values: list[Any]) -> Column:
        """Stores decoded JSON, in which a whole number may be a float. Raises Refusal."""

    @abstractmethod
    def schema(self) -> Schema:
        """The JSON Schema of what `parse` takes."""

    def skip(self, data: bytes, offset: int) -> int:
        """The end of the value that starts at `offset`. Raises Damage."""
        end = offset + self.dtype.itemsize
        if end > len(data):
            raise Damage(offset, "the file ends too early")
        return end

    def read(self, data: bytes, offset: int, count: int) -> Run:
        """Up to `count` values. The cost follows the bytes that are there, never a false count."""
        cells = []
        try:
            for _ in range(count):
                start, offset = offset, self.skip(data, offset)
                cells.append(data[start:offset])
        except Damage as damage:
            damage.path = f"[{len(cells)}]{damage.path}"
            return Run(self.from_cells(cells), offset, damage)
        return Run(self.from_cells(cells), offset)

    def from_cells(self, cells: list[bytes]) -> Column:
        return np.frombuffer(b"".join(cells), self.dtype)

    def write(self, column: Column) -> bytes:
        return column.tobytes()


class Variable(Kind):
    """A value whose size varies. Its column holds each value's bytes, as they are in the file."""

    dtype = np.dtype(object)
    usual: bytes  # what nearly every record holds

    @abstractmethod
    def render_cells(self, cells: list[bytes]) -> list[str]: ...

    def render(self, column: Column) -> list[str]:
        cells = column.tolist()
        distinct = list(set(cells))
        texts = dict(zip(distinct, self.render_cells(distinct), strict=True))
        return [texts[cell] for cell in cells]

    def from_cells(self, cells: list[bytes]) -> Column:
        return np.array(cells, object)

    def write(self, column: Column) -> bytes:
        return b"".join(column)

    def unusual(self, column: Column) -> Column:
        # A bare bytes operand would lose its trailing zeros to NumPy's string type.
        return np.not_equal(column, self.from_cells([self.usual]))


def first_misfit(values: list[Any], types: Collection[type], length: int | None = None) -> int | None:
    """The index of the first value that has none of these types, or another length."""
    if set(map(type, values)).issubset(types) and (length is None or set(map(len, values)) <= {length}):
        return None
    fits = (type(value) in types and (length is None or len(value) == length) for value in values)
    return indexOf(fits, False)


def map_distinct(column: Column, function: Callable[[Any], str]) -> list[str]:
    """`function` of each integer in a column, called once for each distinct one."""
    distinct, places = np.unique(column, return_inverse=True)
    texts: list[str] = np.array([function(value) for value in distinct.tolist()], object)[places].tolist()
    return texts
