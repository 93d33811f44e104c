"""The nodes as a type hierarchy: a node's supertype is its parent, and its subtypes are its children."""

from typing import Any

from lsprotocol import types

from mdl_ls.ide import definitions
from mdl_ls.model import Entity, spaces
from mdl_ls.model.places import enclosing
from mdl_ls.model.spaces import Target
from mdl_ls.schema import NODE_KINDS, Space
from mdl_ls.server.features.outline import symbol_kind
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced, server_feature
from mdl_ls.server.server import Server
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import excerpt

MAX_CHILDREN = 5000


def _name(node: Entity) -> str:
    return excerpt(node.label, 120).strip() or "(no name)"


def _id(snapshot: Snapshot, node: Entity) -> int:
    return spaces.index_of(snapshot.model, Space.NODE, Target(node))


def _item(snapshot: Snapshot, node: Entity) -> dict[str, Any]:
    return {
        "name": _name(node),
        "kind": snapshot.client.document_symbol_kind(symbol_kind(node)).value,  # A hierarchy announces none.
        "detail": f"{node.field.name} {_id(snapshot, node)}",
        "uri": snapshot.uri,
        "range": snapshot.json_range(node.span()),
        "selectionRange": snapshot.json_range(definitions.title_span(Target(node))),
        "data": str(_id(snapshot, node)),
    }


@feature(types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY)
def prepare(snapshot: Snapshot, params: types.TypeHierarchyPrepareParams) -> Json:
    """The node that the cursor refers to, or else the one that it is in."""
    model, place = snapshot.model, snapshot.place(params.position)
    if place is None:
        return Json(None)
    members = [member for member in definitions.members_at(model, place) if member.space is Space.NODE]
    named = None if place.on_heading or not members else spaces.resolve(model, Space.NODE, members[0].number)
    found = [named.owner] if named else [entity for entity in enclosing(place.entity) if entity.kind in NODE_KINDS]
    return Json([_item(snapshot, node) for node in found] or None)


def _find(snapshot: Snapshot, item: types.TypeHierarchyItem) -> Entity | None:
    """The tree stays on screen while the model is edited, so an item's id or its name may be out of date."""
    model = snapshot.model
    nodes = list(zip(model.blocks(*NODE_KINDS), map(str, model[spaces.node_ids]), strict=True))
    same_id = [node for node, id_ in nodes if id_ == item.data]
    candidates = [*same_id, *(node for node, _ in nodes)]
    return next((node for node in candidates if _name(node) == item.name), same_id[0] if same_id else None)


def parents(snapshot: Snapshot, item: types.TypeHierarchyItem) -> Json:
    node = _find(snapshot, item)
    id_ = node.integer("Parent") if node else None
    parent = None if id_ is None else spaces.resolve(snapshot.model, Space.NODE, id_)
    return Json([_item(snapshot, parent.owner)] if parent and parent.owner is not node else [])


async def children(snapshot: Snapshot, item: types.TypeHierarchyItem) -> Json:
    if (node := _find(snapshot, item)) is None:
        return Json([])
    id_, nodes = _id(snapshot, node), snapshot.model.blocks(*NODE_KINDS)
    found = [child async for child in paced(nodes) if child.integer("Parent") == id_ and child is not node]
    items = [_item(snapshot, child) async for child in paced(found[:MAX_CHILDREN])]
    if len(found) > MAX_CHILDREN:
        items[-1]["detail"] += f" (and {len(found) - MAX_CHILDREN:,} more children, not listed)"
    return Json(items)


@server_feature(types.TYPE_HIERARCHY_SUPERTYPES)
def supertypes(server: Server, params: types.TypeHierarchySupertypesParams) -> object:
    snapshot = server.snapshot(params.item.uri)
    return snapshot and parents(snapshot, params.item)


@server_feature(types.TYPE_HIERARCHY_SUBTYPES)
def subtypes(server: Server, params: types.TypeHierarchySubtypesParams) -> object:
    snapshot = server.snapshot(params.item.uri)
    return snapshot and children(snapshot, params.item)
