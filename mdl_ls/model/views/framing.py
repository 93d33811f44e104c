"""Where a camera must stand to see something."""

import math
from typing import NamedTuple

from mdl_ls.model.model import Model
from mdl_ls.model.tables.boxes import Box, Vector
from mdl_ls.model.views.extents import rest_box, union
from mdl_ls.schema.geometry import GEOSET

_FIELD_OF_VIEW = math.pi / 4
"""With the clip distances below, what most real cameras have."""
_NEAR_CLIP, _FAR_CLIP = 8, 1000
_FILLED = 0.75
"""How much of that angle the subject takes, since a portrait is not square."""
_UNIT: Box = (-32, -32, 0), (32, 32, 128)


class Framing(NamedTuple):
    position: Vector
    target: Vector
    field_of_view: float
    near_clip: float
    far_clip: float


def framing(box: Box) -> Framing:
    """A level view of all of a box from the front. Models face along X."""
    x, y, z = ((low + high) / 2 for low, high in zip(*box, strict=True))
    radius = math.dist(*box) / 2 or 1
    distance = radius / math.sin(_FIELD_OF_VIEW * _FILLED / 2)
    near, far = min(_NEAR_CLIP, (distance - radius) / 2), max(_FAR_CLIP, 2 * distance)
    return Framing((x + distance, y, z), (x, y, z), _FIELD_OF_VIEW, near, far)


def framing_of_model(model: Model) -> Framing:
    """Of its vertices at rest, or without any, of the room that a unit takes."""
    return framing(union(map(rest_box, model.blocks(GEOSET))) or _UNIT)
