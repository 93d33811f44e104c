"""Writes the extents that playing the model gives."""

import math
from collections.abc import Callable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import lru_cache
from operator import gt

import numpy as np

from mdl_ls.edits import splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.geoset_extents import add_anims
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.posing.played_boxes import boxes_of
from mdl_ls.model.soundness import require_sound
from mdl_ls.model.spaces import format_version
from mdl_ls.model.tables import Floats
from mdl_ls.model.views.extents import EXTENT_FIELDS, Extent, stored_extent
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.ops.engine import Cursor, Offer, Operation, Result
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import MODEL, SEQUENCES
from mdl_ls.wording import short, vector

_DOWN, _UP = Context(6, ROUND_FLOOR), Context(6, ROUND_CEILING)
_LARGEST = 1e37


def _rounded(number: float, way: Context) -> float:
    # The first rounding keeps 20.000000001 from becoming 20.0001.
    return float(way.create_decimal(f"{number:.7f}"))


def extent_around(lows: Floats, highs: Floats) -> Extent:
    """The extent that holds some boxes, to six digits. Its sphere passes through its corners."""
    low = lows.reshape(-1, 3).min(axis=0, initial=np.inf).tolist()
    high = highs.reshape(-1, 3).max(axis=0, initial=-np.inf).tolist()
    return _extent_between(tuple(low), tuple(high))


@lru_cache(1)  # What does not move has the same box in one sequence after another.
def _extent_between(low: tuple[float, ...], high: tuple[float, ...]) -> Extent:
    if all(map(gt, low, high)):
        low = high = (0.0, 0.0, 0.0)
    if not all(abs(number) < _LARGEST for number in low + high):
        raise MdlError("some vertex moves too far for an extent to hold; look for a huge key, pivot or vertex")
    minimum = tuple([_rounded(number, _DOWN) for number in low])
    maximum = tuple([_rounded(number, _UP) for number in high])
    return Extent(minimum, maximum, _rounded(math.dist(minimum, maximum) / 2, _UP))


def _texts(extent: Extent) -> list[bytes]:
    return [text.encode() for text in (vector(extent.minimum), vector(extent.maximum), short(extent.radius))]


def write_extent(model: Model, entity: Entity, extent: Extent) -> Iterator[Edit]:
    if entity.items.keys().isdisjoint(EXTENT_FIELDS):
        yield splice.add_field(model, entity, EXTENT_FIELDS[0], extent_text(extent))
        return
    for name, old, new, text in zip(EXTENT_FIELDS, stored_extent(entity), extent, _texts(extent), strict=True):
        if name not in entity.items or old != new:
            yield splice.set_field(model, entity, name, text)


def extent_text(extent: Extent) -> bytes:
    return b"\nMinimumExtent %b,\nMaximumExtent %b,\nBoundsRadius %b," % tuple(_texts(extent))


def compute_extents(model: Model, only: Callable[[Entity], bool] | None = None) -> list[Edit]:
    """Rewrites the extents of the blocks that `only` picks.

    Without it, rewrites all, and gives each geoset of a classic model the `Anim` blocks that it lacks.
    """
    require_sound(model)
    low, high = boxes_of(model)
    sequences = [sequence for block in model.blocks(SEQUENCES) for sequence in block.children]
    geosets, every = model.blocks(GEOSET), slice(None)
    places: dict[Entity, tuple[int | slice, int | slice]] = dict.fromkeys(model.blocks(MODEL), (every, every))
    places |= {sequence: (every, index) for index, sequence in enumerate(sequences)}
    additions = []
    for part, geoset in enumerate(geosets):
        anims = Mesh(geoset).sequence_extents
        places[geoset] = part, every
        places |= {anim: (part, index if index < len(sequences) else every) for index, anim in enumerate(anims)}
        if only is None and model[format_version] == 800 and (lacking := range(len(anims), len(sequences))):
            extents = [extent_around(low[part, index], high[part, index]) for index in lacking]
            additions.append(add_anims(model, geoset, map(extent_text, extents)))
    chosen = [(entity, place) for entity, place in places.items() if only is None or only(entity)]
    edits = [
        edit for entity, place in chosen for edit in write_extent(model, entity, extent_around(low[place], high[place]))
    ]
    return edits + additions


class ComputeExtents(Operation, frozen=True):
    """Work out every extent afresh, by playing the model.

    Each geoset of a classic model also gets the `Anim` blocks that it lacks.
    """

    action_kind = "source.computeExtents.mdl"
    cost = 10

    def edits(self, model: Model) -> Result:
        return Result(compute_extents(model), "computed the extents")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        if cursor.model.first(MODEL):
            yield Offer("Compute all extents", cls())
