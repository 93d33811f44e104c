"""The bounds that a block stores."""

from array import array
from collections.abc import Iterable
from itertools import compress
from operator import gt
from typing import NamedTuple

from mdl_ls.model.entities import Entity
from mdl_ls.model.tables.boxes import Box, Vector, boxes_around
from mdl_ls.schema import KINDS
from mdl_ls.syntax import Statement, to_float

EXTENT_KINDS = tuple(kind for kind in KINDS if "MinimumExtent" in kind.fields)
EXTENT_FIELDS = ("MinimumExtent", "MaximumExtent", "BoundsRadius")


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
        return "".join(compress("XYZ", map(gt, array("f", self.minimum), array("f", self.maximum))))


def _corner(line: Statement | Entity | None) -> Vector:
    if not isinstance(line, Statement):
        return (0.0, 0.0, 0.0)
    return tuple(map(float if line.plain else to_float, line.args))


def stored_box(entity: Entity) -> Box:
    return _corner(entity.items.get("MinimumExtent")), _corner(entity.items.get("MaximumExtent"))


def is_inside_out(box: Box) -> bool:
    """As the game sees it, in single precision."""
    low, high = box
    return any(map(gt, low, high)) and any(map(gt, array("f", low), array("f", high)))


def stored_extent(entity: Entity) -> Extent:
    """What is left out reads as zero."""
    return Extent(*stored_box(entity), entity.number("BoundsRadius") or 0.0)


def has_box(entity: Entity) -> bool:
    return "MinimumExtent" in entity.items and "MaximumExtent" in entity.items


def lacks_extent(entity: Entity) -> bool:
    if entity.damaged or entity.broken or "MinimumExtent" in entity.items or "MaximumExtent" in entity.items:
        return False
    return not (entity.number("BoundsRadius") or 0) > 0


def is_all_zero(entity: Entity) -> bool:
    """Whether it writes out the numbers that a missing extent reads as."""
    if not has_box(entity) or entity.damaged or entity.broken or entity.number("BoundsRadius"):
        return False
    low, high = stored_box(entity)
    return not any(low + high)


def union(boxes: Iterable[Box | None]) -> Box | None:
    found = list(filter(None, boxes))
    if len(found) < 2:
        return found[0] if found else None
    lows, highs = zip(*found, strict=True)
    return tuple(map(min, *lows)), tuple(map(max, *highs))


def rest_box(geoset: Entity) -> Box | None:
    """The corners around a geoset's finite vertices."""
    table = geoset.child("Vertices")
    if table is None or table.damaged or geoset.broken:
        return None
    return union(boxes_around(table))
