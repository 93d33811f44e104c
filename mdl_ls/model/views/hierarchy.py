"""The ids of the nodes, how they depart from what the game wants, and the tables that have a row for each."""

import re
from collections import Counter
from typing import NamedTuple, cast

from mdl_ls.model import spaces
from mdl_ls.model.counts import true_counts
from mdl_ls.model.entities import Entity
from mdl_ls.model.implied import is_unset
from mdl_ls.model.model import Model
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.soundness import UNSOUND, is_sound
from mdl_ls.model.unread import UnreadNodes, unread_nodes
from mdl_ls.schema import NODE_KINDS, Space
from mdl_ls.schema.geometry import BIND_POSE, PIVOT_POINTS
from mdl_ls.syntax import Comment

_RANKS = {kind: rank for rank, kind in enumerate(NODE_KINDS)}
BONE_RANK = 0
_QUOTED_NAME = re.compile(rb'[ \t]*+//[ \t]*+"(?P<name>[^"]*+)"[ \t]*+')


class Nodes(NamedTuple):
    """A node's position is its place in `model.blocks(*NODE_KINDS)`."""

    ids: tuple[int, ...]
    ranks: tuple[int, ...]
    """Where each node's kind comes in `NODE_KINDS`."""
    shared: frozenset[int]
    """The ids that several nodes have."""
    has_gap: bool
    highest: int

    @property
    def is_regular(self) -> bool:
        """Whether the ids are 0 to n-1, each once."""
        return not self.shared and not self.has_gap

    def in_game_order(self) -> list[int]:
        """The positions, by kind and then by id."""
        return [position for _, _, position in sorted(zip(self.ranks, self.ids, range(len(self.ids)), strict=True))]

    def may_be_lost(self, id_: int) -> bool:
        """Whether an id that no node has may be the right one for a node that shares another's."""
        return bool(self.shared) and 0 <= id_ < min(len(self.ids), self.highest)


@fact(*NODE_KINDS)
def _ranks(node: Entity) -> int | None:
    return None if node.damaged and "ObjectId" not in node.items else _RANKS[node.kind]


@derived(spaces.node_ids, _ranks, spaces.SIZES[Space.NODE], unread_nodes)
def nodes(ids: tuple[int, ...], ranks: tuple[int | None, ...], size: int | None, unread: UnreadNodes) -> Nodes | None:
    """None while a fault in the text makes the ids uncertain, or a part that is never read has some."""
    if size is None or None in ranks or unread is UnreadNodes.CERTAIN:
        return None
    shared = [id_ for id_, count in Counter(ids).items() if count > 1] if len(set(ids)) < size else []
    highest = max(ids, default=-1)
    return Nodes(
        ids, cast(tuple[int, ...], ranks), frozenset(shared), min(ids, default=0) < 0 or highest >= size, highest
    )


def obstacle_to_renumbering(model: Model) -> str | None:
    """Why nodes cannot be added, deleted or sorted."""
    if model[unread_nodes] is UnreadNodes.CERTAIN:
        return "the model has sound emitters, which are nodes whose ids cannot be read or changed"
    found = model[nodes]
    if found is None or not model[is_sound]:
        return UNSOUND
    if not found.is_regular:
        return "the nodes' ids must first run from 0 with no gap and no repeat; use the fix of that finding"
    return None


@fact(*NODE_KINDS)
def parents(node: Entity) -> int | None:
    parent = node.integer("Parent")
    return None if parent is None or is_unset(parent) else parent


@derived(spaces.node_ids, parents)
def children_of(ids: tuple[int, ...], parent_ids: tuple[int | None, ...]) -> dict[int | None, list[int]]:
    children: dict[int | None, list[int]] = {}
    for id_, parent in zip(ids, parent_ids, strict=True):
        children.setdefault(parent, []).append(id_)
    return children


def node_of(model: Model, id_: int) -> Entity:
    return spaces.members(model, Space.NODE)[model[spaces.node_positions][id_]].owner


def descendants(model: Model, *ids: int) -> set[int]:
    """These nodes and all below them."""
    children, found, waiting = model[children_of], set(ids), list(ids)
    while waiting:
        new = [child for child in children.get(waiting.pop(), ()) if child not in found]
        found.update(new)
        waiting += new
    return found


def ancestors(model: Model, *ids: int) -> set[int]:
    """All above these nodes."""
    positions, found, waiting = model[spaces.node_positions], set[int](), list(ids)
    while waiting:
        parent = model[parents][positions[waiting.pop()]]
        if parent is not None and parent in positions and parent not in found:
            found.add(parent)
            waiting.append(parent)
    return found


@fact(*NODE_KINDS)
def names(node: Entity) -> bytes | None:
    return node.name


def comment_on_parent(node: Entity) -> tuple[Comment, re.Match[bytes]] | None:
    if node.notes and not node.broken and (line := node.statement("Parent")):
        children = node.block.children
        for after in children[children.index(line) + 1 :][:1]:
            if type(after) is Comment and (match := _QUOTED_NAME.fullmatch(after.text)):
                return after, match
    return None


@fact(*NODE_KINDS)
def names_after_parent(node: Entity) -> bytes | None:
    """The name that tools repeat in a comment."""
    if (found := comment_on_parent(node)) is None:
        return None
    _, match = found
    return match["name"]


def _row_count(table: Entity) -> int | None:
    return None if any(inner.damaged for inner in table.walk()) else true_counts(table)[0].number


_pivot_rows = fact(PIVOT_POINTS)(_row_count)
_pose_rows = fact(BIND_POSE)(_row_count)


class NodeRows(NamedTuple):
    """Each is None where there is no such block."""

    pivots: int | None
    poses: int | None
    cameras: int


@derived(_pivot_rows, _pose_rows, spaces.block_counts, spaces.doubtful)
def node_rows(
    pivots: tuple[int | None, ...], poses: tuple[int | None, ...], counts: Counter[str], doubtful: frozenset[str]
) -> NodeRows | None:
    if None in pivots or None in poses or len(pivots) > 1 or len(poses) > 1:
        return None
    if not doubtful.isdisjoint(("PivotPoints", "BindPose", "Camera")):
        return None
    return NodeRows(pivots[0] if pivots else None, poses[0] if poses else None, counts["Camera"])
