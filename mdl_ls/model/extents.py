"""The bounds that a block stores."""

from typing import NamedTuple

from mdl_ls.model.entities import Entity
from mdl_ls.schema import KINDS

EXTENT_KINDS = tuple(kind for kind in KINDS if "MinimumExtent" in kind.fields)

Vector = tuple[float, ...]


class Extent(NamedTuple):
    minimum: Vector
    maximum: Vector
    radius: float

    @property
    def is_empty_marker(self) -> bool:
        """Blizzard's tools write a box around nothing inside out, with the largest floats."""
        return min(self.minimum) > 3e38 and max(self.maximum) < -3e38

    @property
    def inverted_axes(self) -> str:
        return "".join(axis for axis, low, high in zip("XYZ", self.minimum, self.maximum, strict=True) if low > high)


def stored_extent(entity: Entity) -> Extent:
    """What is left out reads as zero."""
    zero = (0.0, 0.0, 0.0)
    minimum, maximum = entity.vector("MinimumExtent") or zero, entity.vector("MaximumExtent") or zero
    return Extent(minimum, maximum, entity.number("BoundsRadius") or 0.0)


def lacks_extent(entity: Entity) -> bool:
    if entity.damaged or entity.broken or "MinimumExtent" in entity.items or "MaximumExtent" in entity.items:
        return False
    return not (entity.number("BoundsRadius") or 0) > 0
