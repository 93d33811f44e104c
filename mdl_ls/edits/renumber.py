"""Changes the numbers of a space's members, so that every reference still means the same thing."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mdl_ls.edits import mdx_items, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.node_rows import rearrange_node_rows
from mdl_ls.edits.rows import write_numbers
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.refs.references import References, references_in, references_under
from mdl_ls.model.soundness import require_sound
from mdl_ls.model.tables import Positions, Table, weights
from mdl_ls.model.views.skin import Skin
from mdl_ls.schema import NODE_KINDS, TRACK, Space, geometry
from mdl_ls.schema.materials import LAYER
from mdl_ls.schema.types import SKIN

Numbering = Mapping[int, int | None]
"""Old index to new, or to None for a member that goes. An index that is not a key stays."""


def closing_up(size: int, gone: set[int]) -> dict[int, int | None]:
    """The numbering after some members are deleted."""
    kept = [index for index in range(size) if index not in gone]
    return dict.fromkeys(gone) | {old: new for new, old in enumerate(kept) if old != new}


def renumber(
    model: Model,
    space: Space,
    mapping: Numbering,
    *,
    within: Entity | None = None,
    own_ids: Sequence[int | None] | None = None,
    rows: Sequence[int | None] | None = None,
) -> list[Edit]:
    """Rewrites every reference into a space; for a geoset's own spaces, `within` that geoset.

    Moving or deleting the members is up to the caller. A reference to one that goes is unset where the format allows
    that, and otherwise left for the caller too.

    For nodes this also writes each `ObjectId`, and moves the pivots and bind poses. Where `mapping` cannot say it all,
    `own_ids` gives the new id of each node in the order of the text, and `rows` the old pivot row for each new id, with
    None for a new one at the origin.
    """
    require_sound(model)
    edits: list[Edit] = []
    blocks = [within] if within else model.blocks()
    for block in blocks:
        is_indexed = space is Space.NODE and block.kind is geometry.GEOSET and Skin(block).lists_each_bone
        for found in references_under(block, space):
            if found.is_implied:
                edits += _made_explicit(model, found, mapping)
            elif not (is_indexed and found.statement):
                edits += _rewritten(model, found, mapping)
        if is_indexed:
            edits += _keep_listing_each_bone(model, block, mapping)
    if space is Space.TEXTURE:
        edits += _former_textures(model, mapping)
    if space is Space.NODE:
        _refuse_wide_skins(model, mapping)
        old_ids = model[spaces.node_ids]
        new_ids = [mapping.get(id_, id_) for id_ in old_ids] if own_ids is None else own_ids
        edits += _object_ids(model, new_ids)
        if rows is None:
            sources = {new: old for old, new in zip(old_ids, new_ids, strict=True) if new is not None}
            if max(sources, default=0) > 2 * len(old_ids) + 1000 or min(sources, default=0) < 0:
                raise MdlError("the nodes' ids must first be made to run from 0 without a gap")
            rows = [sources.get(new) for new in range(max(sources, default=-1) + 1)]
        edits += rearrange_node_rows(model, rows)
    return edits


def renumber_table(table: Table, mapping: Mapping[int, int]) -> Iterator[Edit]:
    """Rewrites a table that holds nothing but indices into its own geoset, as `Faces` and `VertexGroup` do."""
    return _mapped(table, np.arange(len(table.flat)), table.flat, mapping)


def _mapped(table: Table, places: Positions, old: ArrayLike, mapping: Mapping[int, int]) -> Iterator[Edit]:
    """`old` has the index at each of the places. A long table holds few different ones."""
    distinct, which = np.unique(old, return_inverse=True)
    listed = np.array([index in mapping for index in distinct.tolist()], np.bool_)[which]
    new = np.array([mapping.get(index, 0) for index in distinct.tolist()], np.int64)[which]
    return write_numbers(table, places[listed], new[listed])


def _rewritten(model: Model, found: References, mapping: Numbering) -> Iterator[Edit]:
    entity, field, line = found.entity, found.field, found.statement
    if found.places is not None:
        # A skin can only name a deleted bone with weight 0.
        is_skin = field.type is SKIN
        kept = {old: new or 0 for old, new in mapping.items() if new != old and (new is not None or is_skin)}
        yield from _mapped(Table(entity), found.places, found.indices, kept)
        return
    indices = np.asarray(found.indices).tolist()
    changed = [(which, new) for which, old in enumerate(indices) if (new := mapping.get(old, old)) != old]
    if line and changed:
        tokens = line.arg_tokens()
        for which, new in changed:
            span = entity.segment.span(line, tokens[which])
            if new is not None:
                yield Edit(span, b"%d" % new)
            elif field.optional_ref and field.words:
                yield Edit(span, field.words[0].name.encode())
            elif field.optional_ref:
                yield splice.delete(model, entity, line)


def _made_explicit(model: Model, found: References, mapping: Numbering) -> Iterator[Edit]:
    """A reference that is not written has to be, once its target has another number."""
    entity, old = found.entity, int(found.indices[0])
    new = mapping.get(old, old)
    if new is None or new == old:
        return
    if entity.kind is TRACK:
        yield mdx_items.set_item(model, entity.segment, entity.head, "static", b"%d" % new)
    else:
        yield splice.set_field(model, entity, found.field.name, b"%d" % new)


def _former_textures(model: Model, mapping: Numbering) -> Iterator[Edit]:
    """A `texture=` item is never shown, so it keeps no texture in use. It follows its own, or else names the first."""
    for layer in model.entities.get(LAYER, ()):
        item = mdx_comments.items_of(layer.segment, layer.head).get("texture")
        if item and item.value.isdigit() and len(item.value) <= 10 and int(item.value) in mapping:
            yield Edit(item.span, b"texture=%d" % (mapping[int(item.value)] or 0))


def _keep_listing_each_bone(model: Model, geoset: Entity, mapping: Numbering) -> Iterator[Edit]:
    groups = geoset.child("Groups")
    assert groups
    entries = spaces.entries(groups)
    count = max(mapping.get(index, index) or 0 for index in range(len(entries))) + 1
    yield from (splice.delete(model, groups, entry) for entry in entries[count:])
    if count > len(entries):
        added = [b"Matrices { %d }," % index for index in range(len(entries), count)]
        yield splice.append(model, groups, b"".join(added))
    if count != len(entries):
        yield from splice.set_counts(groups, count, count)
    for found in references_in(geoset, Space.MATRIX_GROUP):
        yield from _rewritten(model, found, {old: new or 0 for old, new in mapping.items() if old < len(entries)})


def _refuse_wide_skins(model: Model, mapping: Numbering) -> None:
    past_a_byte = [old for old, new in mapping.items() if new is not None and old <= 255 < new]
    if past_a_byte and spaces.assumed_version(model) < weights.WIDE_SINCE:
        for geoset in model.blocks(geometry.GEOSET):
            if (skin := Skin(geoset)).weighted and skin.moved_by(past_a_byte).any():
                raise MdlError("a skinned bone would get an id above 255, which this version cannot store")


def _object_ids(model: Model, new_ids: Sequence[int | None]) -> Iterator[Edit]:
    nodes = zip(model.blocks(*NODE_KINDS), model[spaces.written_ids], new_ids, strict=True)
    # Without the line, a node's id is its position, which the caller may be about to change.
    all_stay = list(new_ids) == list(model[spaces.node_ids])
    for node, written, new in nodes:
        if new is not None and new != written and not all_stay:
            yield splice.set_field(model, node, "ObjectId", b"%d" % new)
