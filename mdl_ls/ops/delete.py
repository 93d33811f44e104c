"""Deletes members of a space, with whatever exists only for them, and mends every reference."""

from collections.abc import Iterable, Iterator

from mdl_ls import progress
from mdl_ls.edits import AnyEdit, keys, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.name_comments import renamed_in_comments
from mdl_ls.edits.passes import in_passes
from mdl_ls.edits.renumber import closing_up, renumber, renumber_table
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table
from mdl_ls.model.views import timeline
from mdl_ls.model.views.hierarchy import children_of, node_of
from mdl_ls.model.views.schedule import within
from mdl_ls.model.views.skin import Skin, bound_in
from mdl_ls.model.views.track import SharedKeys
from mdl_ls.ops.obstacles import obstacle
from mdl_ls.schema import FILE, Space, geometry, nodes
from mdl_ls.syntax import Comment, Span


def delete(model: Model, space: Space, indices: set[int]) -> Iterable[AnyEdit]:
    """For nodes, `indices` are ids. Raises `MdlError` with what stands in the way.

    A geoset takes its `GeosetAnim` and `Glider` along, and a node its pivot; its children move to its parent.
    A sequence takes its keys, its geoset extents, and the events that fire in no other.
    """
    if not indices:
        return []
    if reason := obstacle(model, space, indices):
        raise MdlError(reason)
    if space is Space.NODE:
        return in_passes(model, lambda now: _detach(now, indices), lambda now: remove(now, {space: indices}))
    if space is Space.SEQUENCE:
        return _delete_sequences(model, indices)
    if space is Space.GEOSET:
        anims, gliders = model.blocks(geometry.GEOSET_ANIM), model.blocks(geometry.GLIDER)
        gone = {index for index, anim in enumerate(anims) if anim.integer("GeosetId") in indices}
        others = [glider for glider in gliders if glider.integer("GeosetId") in indices]
        return remove(model, {space: indices, Space.GEOSET_ANIM: gone}, *others)
    return remove(model, {space: indices})


def remove(model: Model, gone: dict[Space, set[int]], *others: Entity) -> list[Edit]:
    """Takes members out, whatever needs them, and closes up the numbers. `others` are further blocks that go."""
    edits, targets = list[Edit](), list(map(Target, others))
    for space, indices in gone.items():
        members = spaces.members(model, space)
        if indices:
            edits += renumber(model, space, closing_up(len(members), indices))
        targets += [Target(node_of(model, index)) if space is Space.NODE else members[index] for index in indices]
    lists: dict[Entity, list[splice.Item]] = {}
    for target in targets:
        lists.setdefault(target.owner if target.statement else target.owner.parent, []).append(target.item)
    for container, items in lists.items():
        edits += _without_entries(model, container, items)
    return edits


def _without_entries(model: Model, container: Entity, items: list[splice.Item]) -> list[Edit]:
    if container.kind is FILE:
        return [edit for item in items for edit in _without(model, container, item)]
    left = len(spaces.entries(container)) - len(items)
    if not left and not any(type(node) is Comment for node in container.block.children):
        return _without(model, container, container)
    return [*splice.set_counts(container, left), *(edit for item in items for edit in _without(model, container, item))]


def _without(model: Model, owner: Entity, item: splice.Item) -> list[Edit]:
    """An `ignore` comment on the line above goes too, or it would pass to the next item."""
    span, tree = splice.whole_span(owner, item), model.tree
    before = tree.range(span)[0] - 1
    index = tree.segment_index(before)
    segment = tree.segments[index]
    leaf = segment.leaf_at(max(before - tree.starts[index], 0))
    edits = [splice.rewrite(model, span, b"")]
    if type(leaf) is Comment and leaf.starts_line and b"mdl-ls:" in leaf.text:
        start = segment.offset_of(leaf)
        edits.append(Edit(Span(segment, start, start + len(leaf.text)), b""))
    return edits


def _detach(model: Model, ids: set[int]) -> Iterator[Edit]:
    """Leaves no child below these nodes, and no matrix group that names one."""
    heirs: dict[int, int | None] = {}
    for id_ in ids:
        for child in model[children_of].get(id_, ()):
            if child not in ids and (heir := _heir(model, id_, ids, heirs)) is not None and heir != child:
                node = node_of(model, child)
                line = node.statement("Parent")
                assert line
                yield Edit(node.arg_span(line), b"%d" % heir)
                names = node_of(model, id_).name or b"", node_of(model, heir).name or b""
                yield from renamed_in_comments(splice.whole_span(node, line), *names)
    for geoset in model.blocks(geometry.GEOSET):
        unused = {index for index, bones in enumerate(Skin(geoset).groups or ()) if not ids.isdisjoint(bones)}
        if unused and not Skin(geoset).lists_each_bone:
            yield from _without_groups(model, geoset, unused)


def _heir(model: Model, id_: int, gone: set[int], known: dict[int, int | None]) -> int | None:
    """The nearest ancestor that stays."""
    path: list[int] = []
    at: int | None = id_
    while at in gone and at not in known:
        known[at] = None  # Which also ends a loop of parents.
        path.append(at)
        at = node_of(model, at).integer("Parent")
    heir = None if at is None else known.get(at, at)
    if heir not in model[spaces.node_positions]:
        heir = None
    known.update(dict.fromkeys(path, heir))
    return heir


def _without_groups(model: Model, geoset: Entity, gone: set[int]) -> Iterator[Edit]:
    bones, groups = Skin(geoset).groups or (), geoset.child("Groups")
    assert groups
    entries, kept = spaces.entries(groups), [ids for index, ids in enumerate(bones) if index not in gone]
    # Only beside skin weights, which overrule it, can `VertexGroup` still name a group that goes.
    mapping = {old: new or 0 for old, new in closing_up(len(bones), gone).items()}
    if listed := geoset.child("VertexGroup"):
        yield from renumber_table(Table(listed), mapping)
    if not kept and (bound := bound_in.of(geoset)):
        kept, gone = [(min(bound),)], gone - {0}
        yield splice.replace(model, groups, entries[0], b"Matrices{%d}," % min(bound))
    yield from (splice.delete(model, groups, entries[index]) for index in gone)
    yield from splice.set_counts(groups, len(kept), sum(map(len, kept)))


def _delete_sequences(model: Model, indices: set[int]) -> Iterable[AnyEdit]:
    intervals, line = model[timeline.intervals], SharedKeys(model)
    gone = within(line.times, [intervals[index] for index in indices])
    gone &= ~within(line.times, [interval for index, interval in enumerate(intervals) if index not in indices])
    edits, silent = remove(model, {Space.SEQUENCE: indices}), set[int]()
    for geoset in model.blocks(geometry.GEOSET):
        edits += [splice.delete(model, geoset, anim) for at, anim in enumerate(geoset.all("Anim")) if at in indices]
    for track, part in progress.steps(line.marked(gone)):
        if track.kind is not nodes.EVENT_TRACK or not gone[part].all():
            edits += keys.delete_keys(model, track, gone[part])
            continue
        # An event without a time breaks the game. One that cannot go keeps its times, which no longer play.
        id_ = spaces.index_of(model, Space.NODE, Target(track.parent))
        if not obstacle(model, Space.NODE, {id_}):
            silent.add(id_)
    return in_passes(model, lambda _: edits, lambda now: delete(now, Space.NODE, silent)) if silent else edits
