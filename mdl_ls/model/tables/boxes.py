"""The box around a table of points. Each chunk keeps its own, so that an edit measures only one."""

import math

import numpy as np

from mdl_ls.model.entities import Entity
from mdl_ls.model.memo import remembered
from mdl_ls.model.tables import decoding
from mdl_ls.syntax import Rows

Vector = tuple[float, ...]
Box = tuple[Vector, Vector]


@remembered
def _box_of(rows: Rows) -> Box | None:
    axes = decoding.numbers(rows).reshape(-1, 3).T.copy()
    low, high = np.minimum.reduce(axes, 1).tolist(), np.maximum.reduce(axes, 1).tolist()
    if math.isfinite(sum(low) + sum(high)):
        return tuple(low), tuple(high)
    axes = axes[:, np.isfinite(axes).all(axis=0)]
    return (tuple(axes.min(axis=1).tolist()), tuple(axes.max(axis=1).tolist())) if axes.size else None


def boxes_around(table: Entity) -> list[Box | None]:
    """Boxes that between them hold all its finite points."""
    return [_box_of(rows) for rows in table.rows]
