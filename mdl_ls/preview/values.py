"""Numbers as the page takes them: finite, within range, and packed."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mdl_ls.model import Entity, implied
from mdl_ls.model.tables import Floats
from mdl_ls.model.views.extents import has_box, stored_extent
from mdl_ls.preview import parts
from mdl_ls.schema import Field
from mdl_ls.schema.types import COLOR
from mdl_ls.syntax import Statement, to_float

_LARGEST = float(np.finfo(np.float32).max)
LARGEST_WHOLE = 2**53 - 1
"""That JavaScript holds exactly."""


def finite(numbers: Iterable[float]) -> parts.Numbers:
    """0 stands for any that the game cannot hold."""
    return tuple([number if abs(number) <= _LARGEST else 0.0 for number in numbers])


def whole(number: int | None) -> int:
    return max(min(number or 0, LARGEST_WHOLE), -LARGEST_WHOLE)


def index_within(index: int | None, count: int) -> int | None:
    return index if index is not None and 0 <= index < count else None


def packed_floats(numbers: ArrayLike) -> bytes:
    array = np.asarray(numbers)
    return np.where(np.abs(array) <= _LARGEST, array, 0).astype("<f4").tobytes()


def packed_indices(numbers: ArrayLike) -> bytes:
    return np.asarray(numbers).astype("<u4").tobytes()


def unpacked_indices(data: bytes) -> NDArray[np.uint32]:
    return np.frombuffer(data, "<u4")


def for_page(field: Field, numbers: ArrayLike) -> Floats:
    """Values in the last axis. The page takes red first, and all angles in radians."""
    array = np.asarray(numbers, np.float64)
    if field.type is COLOR:
        return array[..., ::-1]
    return array * (math.pi / 180) if field.unit == "degrees" else array


def value_of(field: Field, line: Statement | None) -> parts.Numbers:
    """What a line gives its field, or else the default."""
    spelling = line.args[: field.type.width or 1] if line else implied.default_of(field)
    return finite(for_page(field, [to_float(number) for number in spelling]).tolist())


def fixed(owner: Entity, name: str) -> parts.Numbers:
    return value_of(owner.kind.fields[name], owner.statement(name))


def number(owner: Entity, name: str) -> float:
    return fixed(owner, name)[0]


def extent(owner: Entity) -> parts.Extent | None:
    stored = stored_extent(owner)
    low, high, radius = finite(stored.minimum), finite(stored.maximum), finite([stored.radius])[0]
    is_stated = (has_box(owner) and any(low + high)) or radius > 0
    return parts.Extent(low, high, radius) if is_stated and not stored.is_empty_marker else None
