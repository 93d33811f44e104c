"""Makes extents hold what an import has added. They never shrink, since their author may have chosen them."""

from collections.abc import Iterator, Sequence

import numpy as np

from mdl_ls.edits.changes import Edit
from mdl_ls.edits.geoset_extents import add_anims
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.posing.played_boxes import glimpsed_boxes
from mdl_ls.model.tables import Floats
from mdl_ls.model.views.extents import has_box, is_all_zero, is_inside_out, lacks_extent, stored_box
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.ops.extents import extent_around, extent_text, write_extent
from mdl_ls.schema import Space
from mdl_ls.schema.geometry import GEOSET
from mdl_ls.schema.header import MODEL

_STEPS = 8


def _widened(model: Model, block: Entity, low: Floats, high: Floats) -> Iterator[Edit]:
    """A box that is missing or empty stays so: the part alone would not fill it."""
    if not has_box(block) or is_inside_out(box := stored_box(block)) or is_all_zero(block):
        return
    lows, highs = np.vstack([low.reshape(-1, 3), box[0]]), np.vstack([high.reshape(-1, 3), box[1]])
    if np.isfinite(box).all() and ((lows < box[0]).any() or (highs > box[1]).any()):
        extent = extent_around(lows, highs)
        yield from write_extent(
            model, block, extent._replace(radius=max(extent.radius, block.number("BoundsRadius") or 0))
        )


def around_part(model: Model, host: Model) -> Iterator[Edit]:
    """The part's geosets are those that the model has more than `host`, and have no `Anim` blocks yet."""
    geosets, sequences, first = model.blocks(GEOSET), spaces.members(model, Space.SEQUENCE), len(host.blocks(GEOSET))
    if first == len(geosets):
        return
    every = [*range(len(sequences)), None]
    low, high = glimpsed_boxes(model, geosets[first:], every, _STEPS)
    has_anims = model[spaces.format_version] == 800 or any(Mesh(each).sequence_extents for each in geosets[:first])
    for part, geoset in enumerate(geosets[first:]):
        yield from write_extent(model, geoset, extent_around(low[part], high[part]))
        if has_anims and sequences:
            extents = [extent_around(low[part, index], high[part, index]) for index in range(len(sequences))]
            yield add_anims(model, geoset, map(extent_text, extents))
    places: dict[Entity, int | slice] = {each.owner: index for index, each in enumerate(sequences)}
    places |= dict.fromkeys(model.blocks(MODEL), -1)
    # Emitters did without bounds, but vertices need them.
    had_vertices = any(Mesh(geoset).vertex_count for geoset in geosets[:first])
    unbounded = [block for block in places if not had_vertices and (lacks_extent(block) or is_all_zero(block))]
    if unbounded:
        others = glimpsed_boxes(host, host.blocks(GEOSET), every, _STEPS)
        lows, highs = np.vstack([low, others.low]), np.vstack([high, others.high])
        for block in unbounded:
            place = slice(None) if block.kind is MODEL else places[block]
            yield from write_extent(model, block, extent_around(lows[:, place], highs[:, place]))
    for block, place in places.items():
        yield from _widened(model, block, low[:, place], high[:, place])


def around_last_sequence(model: Model) -> Iterator[Edit]:
    """Its own extent was made for another model, and so is worked out afresh."""
    geosets, sequences = model.blocks(GEOSET), spaces.members(model, Space.SEQUENCE)
    if not geosets:
        return
    last = len(sequences) - 1
    low, high = glimpsed_boxes(model, geosets, [last], steps=24)
    yield from write_extent(model, sequences[last].owner, extent_around(low, high))
    for part, geoset in enumerate(geosets):
        extents: Sequence[Entity] = Mesh(geoset).sequence_extents
        if len(extents) > last:
            yield from write_extent(model, extents[last], extent_around(low[part], high[part]))


def widened_for_first_sequence(model: Model) -> Iterator[Edit]:
    if geosets := model.blocks(GEOSET):
        sequence = spaces.members(model, Space.SEQUENCE)[0].owner
        yield from _widened(model, sequence, *glimpsed_boxes(model, geosets, [0], _STEPS))
