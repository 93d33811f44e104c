"""Gives nodes the ids, and the order in the text, that the game wants."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from mdl_ls.edits import AnyEdit, Change, splice
from mdl_ls.edits.changes import Edit
from mdl_ls.edits.node_rows import detach_spare_comments
from mdl_ls.edits.passes import Passes, in_passes
from mdl_ls.edits.renumber import renumber
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model
from mdl_ls.model.soundness import UNSOUND, is_sound
from mdl_ls.model.views import hierarchy
from mdl_ls.model.views.hierarchy import NodeRows, Nodes
from mdl_ls.model.views.skin import bindings
from mdl_ls.ops.engine import Cursor, Offer, Operation, Result
from mdl_ls.schema import NODE_KINDS, Space
from mdl_ls.schema.nodes import ATTACHMENT
from mdl_ls.syntax import Comment, tokenize
from mdl_ls.syntax.tokens import WHITESPACE


def _nodes(model: Model) -> Nodes:
    nodes = model[hierarchy.nodes]
    if nodes is None or not model[is_sound]:
        raise MdlError(UNSOUND)
    return nodes


def is_sorted(nodes: Nodes) -> bool:
    return list(nodes.ids) == list(range(len(nodes.ids))) and list(nodes.ranks) == sorted(nodes.ranks)


def _renumbered(model: Model, order: Sequence[int], meant: Sequence[int], rows: Sequence[int | None]) -> list[Edit]:
    """`order` has the positions by new id. By position, `meant` has the id that references use, and `rows` the row."""
    # Nodes that still share an id go on sharing one.
    firsts = {meant[position]: position for position in reversed(order)}
    order = [position for position in order if firsts[meant[position]] == position]
    numbers = {meant[position]: new for new, position in enumerate(order)}
    new_ids = [numbers[old] for old in meant]
    mapping = {old: new for old, new in zip(meant, new_ids, strict=True) if old != new}
    # What names no node must go on doing so, instead of silently naming the node that takes its number.
    named = set(model[hierarchy.parents]).union(*[geoset.listed for geoset in model[bindings] if geoset])
    missing = [id_ for id_ in sorted(set(range(len(order))).difference(meant)) if id_ in named]
    mapping |= {id_: len(order) + rank for rank, id_ in enumerate(missing)}
    return renumber(model, Space.NODE, mapping, own_ids=new_ids, rows=[rows[position] for position in order])


def pivots_go_by_id(nodes: Nodes, rows: NodeRows) -> bool | None:
    """Where ids have a gap: whether the missing ones still have their rows. None if that cannot be told."""
    ids, count = sorted(nodes.ids), len(nodes.ids)
    if rows.pivots is None or (rows.pivots > ids[-1] and ids[0] >= 0):
        return True
    # No node that has a pivot gets another, and the rest take the spare ones.
    if rows.pivots == count and all(id_ == rank or id_ >= count for rank, id_ in enumerate(ids)):
        return False
    return None


def close_gaps(model: Model, pivots_by_id: bool) -> Iterable[AnyEdit]:
    """Bones first, then by id. The pivots either have a row for each id, missing ones too, or for each node."""
    nodes = _nodes(model)
    ids, kinds = nodes.ids, nodes.ranks
    by_id = sorted(range(len(ids)), key=ids.__getitem__)
    rank = {position: rank for rank, position in enumerate(by_id)}
    order = sorted(by_id, key=lambda position: kinds[position] != hierarchy.BONE_RANK)
    if not pivots_by_id:
        return _renumbered(model, order, ids, [rank[position] for position in range(len(ids))])
    tables = model[hierarchy.node_rows]
    count = (tables and (tables.pivots or tables.poses)) or 0
    rows = [id_ if 0 <= id_ < count else None for id_ in ids]
    return in_passes(
        model, lambda model: detach_spare_comments(model, rows), lambda model: _renumbered(model, order, ids, rows)
    )


def separate_ids(model: Model, leaving: Collection[int]) -> Iterable[AnyEdit]:
    """The nodes at these positions give up a shared id, and whatever names that id goes on meaning the other node.

    Each takes a pivot that no node has, or else a copy of the one that it shared.
    """
    nodes, tables = _nodes(model), model[hierarchy.node_rows]
    taken = set(nodes.ids)
    spare = (row for row in range((tables and tables.pivots) or 0) if row not in taken)
    meant, rows = list(nodes.ids), list(nodes.ids)
    for position in sorted(leaving):
        row = next(spare, None)
        # No reference can mean a number this far out of range.
        meant[position], rows[position] = (2**64 + position, rows[position]) if row is None else (row, row)
    order = sorted(range(len(rows)), key=lambda position: (nodes.ranks[position], meant[position]))
    if len(set(meant)) < len(meant):  # Where the blocks stand is a clue to the disputes that are left.
        return _renumbered(model, order, meant, rows)
    return in_passes(model, lambda model: _renumbered(model, order, meant, rows), _moved)


def sort_nodes(model: Model) -> Passes:
    if obstacle := hierarchy.obstacle_to_renumbering(model):
        raise MdlError(obstacle)
    nodes = _nodes(model)
    return in_passes(
        model,
        lambda model: _renumbered(model, nodes.in_game_order(), nodes.ids, nodes.ids),
        _pinned_attachment_ids,
        _moved,
    )


def _pinned_attachment_ids(model: Model) -> Iterator[Edit]:
    """Without the line, an attachment's own number is its place among attachments, which is about to change."""
    blocks = zip(model.blocks(*NODE_KINDS), _nodes(model).ids, strict=True)
    attachments = [(id_, node) for node, id_ in blocks if node.kind is ATTACHMENT]
    for place, ((id_, node), new) in enumerate(zip(attachments, sorted(id_ for id_, _ in attachments), strict=True)):
        if id_ != new and "AttachmentID" not in node.items:
            yield splice.set_field(model, node, "AttachmentID", b"%d" % place)


def _range_with_comments(model: Model, data: bytes, node: Entity) -> tuple[int, int]:
    """A block with the comment lines above it and the comment that trails it, without white space before."""
    tree = model.tree
    start, end = tree.range(splice.whole_span(node, node))
    index = tree.segment_index(start)
    if index and tree.segments[index] is node.segment and model.roots[index - 1].children:
        reach = start
        for leaf in reversed(tree.segments[index - 1].leaves):
            if type(leaf) is not Comment:
                break
            reach -= len(leaf.text)
            start = reach if leaf.starts_line else start
    text = data[start:end]
    return end - len(text.lstrip(WHITESPACE)), end


def _moved(model: Model) -> Iterator[Change]:
    """Puts the blocks in the order of their ids, in the places that nodes have now."""
    ids, data = _nodes(model).ids, model.tree.to_bytes()
    slots = [_range_with_comments(model, data, node) for node in model.blocks(*NODE_KINDS)]
    for position, source in enumerate(sorted(range(len(ids)), key=ids.__getitem__)):
        if position != source:
            (start, end), text = slots[position], data[slice(*slots[source])]
            last_line = text.splitlines()[-1]
            if data[end : end + 1] not in b"\r\n" and any(token.kind == "comment" for token in tokenize(last_line)):
                text += model.tree.newline
            yield Change(start, end, text)


class SortNodes(Operation, frozen=True):
    """Put the nodes and their ids in the order that the game wants."""

    action_kind = "source.sortNodes.mdl"

    def obstacle(self, model: Model) -> str | None:
        return hierarchy.obstacle_to_renumbering(model)

    def edits(self, model: Model) -> Result:
        return Result(sort_nodes(model), "sorted the nodes")

    @classmethod
    def offers(cls, cursor: Cursor) -> Iterator[Offer]:
        nodes = cursor.model[hierarchy.nodes]
        needless = "the nodes are already in order" if nodes and is_sorted(nodes) else None
        yield Offer("Sort the nodes and their ids", cls(), needless)
