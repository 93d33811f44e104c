"""Cuts a source down to the part that is wanted. What is left is still a model, so that any edit works on it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdl_ls.edits import node_rows, rows, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.comments import comments_above
from mdl_ls.edits.matrix_groups import write_groups
from mdl_ls.edits.passes import Passes
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.tables import Marks, Table, weights
from mdl_ls.model.views.hierarchy import ancestors, children_of, descendants, node_of
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.skin import Skin, bound_in, bound_vertices
from mdl_ls.ops import add
from mdl_ls.ops.delete import remove
from mdl_ls.ops.delete_geometry import Cut, cut_geosets, planned_cut
from mdl_ls.schema import FILE, Space
from mdl_ls.schema.geometry import BIND_POSE, GEOSET, GEOSET_ANIM


class Part(NamedTuple):
    nodes: set[int]
    geosets: set[int]
    """Those that come whole."""
    cuts: dict[int, Cut]
    """Those of which only some vertices come."""


def part_of(source: Model, nodes: set[int], geosets: set[int]) -> Part:
    """With no nodes and no geosets, all of it."""
    blocks, ids = source.blocks(GEOSET), set(source[spaces.node_ids])
    if not nodes and not geosets:
        return Part(ids, set(range(len(blocks))), {})
    below, whole, cuts = descendants(source, *nodes), set(geosets), {}
    for index, geoset in enumerate(blocks):
        if index not in geosets and not below.isdisjoint(bound_in.of(geoset)):
            others = ~Skin(geoset).moved_by(below)
            if not others.any():
                whole.add(index)
            elif not (cut := planned_cut(source, geoset, others)).takes_all:
                cuts[index] = cut
    bones = {id_ for index in geosets for id_ in bound_in.of(blocks[index])} & ids
    return Part(below | _joined_up(source, bones), whole, cuts)


def _joined_up(model: Model, bones: set[int]) -> set[int]:
    """With the nodes between them, up to the one that they all hang on."""
    found = bones | ancestors(model, *bones)
    tops = [id_ for id_ in roots(model) if id_ in found]
    for id_ in tops:
        children = [child for child in model[children_of].get(id_, ()) if child in found]
        if id_ not in bones and len(children) == 1:
            found.remove(id_)
            tops += children
    return found


def roots(model: Model) -> list[int]:
    ids = model[spaces.node_positions]
    return sorted(id_ for parent, children in model[children_of].items() if parent not in ids for id_ in children)


def main_root(model: Model) -> int | None:
    """The one that carries the most vertices."""
    bound = model[bound_vertices]
    return max(roots(model), key=lambda root: sum(bound[id_] for id_ in descendants(model, root)), default=None)


def cut_down(source: Model, part: Part) -> Passes:
    passes, nodes = Passes(source), part.nodes
    passes.add(_without_other_geosets(source, part))
    kept = sorted(part.geosets | part.cuts.keys())
    passes.add(cut_geosets(passes.model, {new: part.cuts[old] for new, old in enumerate(kept) if old in part.cuts}))
    anchor = min(nodes, default=0)
    if any(_loose(geoset, nodes).any() for geoset in passes.model.blocks(GEOSET)):
        anchor = add.last(passes.model, FILE.fields["Bone"]).number
        passes.add(add.add(passes.model, FILE.fields["Bone"], "Part"))
        nodes = {anchor, *(id_ + 1 if id_ >= anchor else id_ for id_ in nodes)}
    model = passes.model
    passes.add(edit for geoset in model.blocks(GEOSET) for edit in _bound_within(model, geoset, nodes, anchor))
    if others := set(model[spaces.node_ids]) - nodes:
        model = passes.model
        passes.add(
            [*_uncommented(model, [node_of(model, id_) for id_ in others]), *remove(model, {Space.NODE: others})]
        )
    passes.add(node_rows.complete_pivots(passes.model))
    return passes


def without_the_rest(part: Model, host: Model) -> list[Edit]:
    """Takes out what stays behind anyway, and so is no loss to a conversion."""
    unwanted = ("Camera", "FaceFX") if host.first(BIND_POSE) else ("Camera", "FaceFX", "BindPose")
    blocks = [block for block in part.blocks() if block.field.name in unwanted]
    return [*_uncommented(part, blocks), *remove(part, {}, *blocks)]


def _uncommented(model: Model, blocks: list[Entity]) -> list[Edit]:
    """Or the comments above a block that goes would pass to the next."""
    return [Edit(span, b"") for block in blocks for span in comments_above(model, block)]


def _without_other_geosets(model: Model, part: Part) -> list[Edit]:
    """The `Anim` blocks of those that stay go too, since they are for the source's sequences."""
    geosets, anims, kept = model.blocks(GEOSET), model.blocks(GEOSET_ANIM), part.geosets | part.cuts.keys()
    gone = set(range(len(geosets))) - kept
    idle = {index for index, anim in enumerate(anims) if anim.integer("GeosetId") not in kept}
    gliders = [
        block for block in model.blocks() if block.field.name == "Glider" and block.integer("GeosetId") not in kept
    ]
    edits = _uncommented(model, [*(geosets[index] for index in gone), *(anims[index] for index in idle)])
    for geoset in (geosets[index] for index in kept):
        edits += [splice.delete(model, geoset, extent) for extent in Mesh(geoset).sequence_extents]
    return edits + remove(model, {Space.GEOSET: gone, Space.GEOSET_ANIM: idle}, *gliders)


def _loose(geoset: Entity, nodes: set[int]) -> Marks:
    """The vertices that none of the nodes moves."""
    loose = np.ones(Mesh(geoset).vertex_count or 0, np.bool_)
    moved = Skin(geoset).moved_by(nodes)[: len(loose)]
    loose[: len(moved)] = ~moved
    return loose


def _bound_within(model: Model, geoset: Entity, nodes: set[int], anchor: int) -> Iterator[Edit]:
    """A vertex follows only those of its bones that come along, and `anchor` if none does."""
    skin = Skin(geoset)
    groups = [tuple(id_ for id_ in group if id_ in nodes) or (anchor,) for group in skin.groups or ()]
    if skin.weighted:
        yield from _weighted_within(skin.weighted, nodes, anchor)
        if not skin.lists_each_bone and tuple(groups) != skin.groups:
            yield from write_groups(model, geoset, groups)
    elif tuple(groups) != skin.groups or _loose(geoset, nodes).any():
        count = Mesh(geoset).vertex_count or 0
        own = [groups[index] if 0 <= index < len(groups) else (anchor,) for index in skin.vertex_groups.tolist()]
        own = [*own, *[(anchor,)] * count][:count]
        numbers = {group: index for index, group in enumerate(dict.fromkeys(own))}
        table = geoset.child("VertexGroup")
        if table and Table(table).length == count:
            yield from rows.write(Table(table), np.array([numbers[group] for group in own], np.int64))
        else:
            yield _put(model, geoset, "VertexGroup", b"{%b}" % b"".join([b"%d," % numbers[group] for group in own]))
        yield from write_groups(model, geoset, list(numbers))


def _weighted_within(table: Entity, nodes: set[int], anchor: int) -> Iterator[Edit]:
    """The weight of a bone that stays behind goes to the heaviest that comes."""
    bones, shares = weights.bones_and_weights(table)
    comes = np.isin(bones, list(nodes)) & (shares > 0)
    heaviest = bones[np.arange(len(bones)), (shares * comes).argmax(axis=1)]
    heirs = np.where(comes.any(axis=1), heaviest, anchor)[:, None]
    new = np.hstack([np.where(comes | (shares == 0), bones, heirs), shares])
    new[~shares.any(axis=1)] = [anchor, 0, 0, 0, weights.WHOLE, 0, 0, 0]
    return rows.write(Table(table), new)


def _put(model: Model, geoset: Entity, name: str, rest: bytes) -> Edit:
    if block := geoset.child(name):
        return splice.replace(model, geoset, block, name.encode() + rest)
    return splice.add_field(model, geoset, name, name.encode() + rest)
