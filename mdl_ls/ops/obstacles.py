"""What stands in the way of deleting something. Editors ask at each cursor move, so all rests on cached facts."""

from collections import Counter

import numpy as np

from mdl_ls.model import Entity, Model, describe, spaces
from mdl_ls.model.queries import derived, fact
from mdl_ls.model.refs.usage import RESOURCES, Uses, uses_in
from mdl_ls.model.soundness import UNSOUND, is_sound
from mdl_ls.model.tables import decoding
from mdl_ls.model.tables.decoding import as_indices
from mdl_ls.model.views.hierarchy import children_of, obstacle_to_renumbering
from mdl_ls.model.views.skin import skin_table
from mdl_ls.schema import FILE, Space, geometry, nodes
from mdl_ls.syntax import Statement
from mdl_ls.wording import counted, numbered, printable


def described(model: Model, entity: Entity) -> str:
    """A block as a title or message names it: `bone "Arm"`, `geoset 2`."""
    space = entity.field.defines
    noun = space.value if space and space is not Space.NODE else entity.field.name
    if entity.name is not None:
        return f'{noun} "{printable(entity.label[:80])}"'
    index = describe.own_index(model, entity)
    return noun if index is None else f"{noun} {index}"


def _users_in(root: Entity) -> list[Entity]:
    """The blocks that a message can name: top-level ones, or the entries of a list such as `Materials`."""
    return [
        user
        for block in root.children
        for user in (block.children if block.field.name in ("Materials", "TextureAnims") else [block])
    ]


@fact(FILE)
def _uses(root: Entity) -> tuple[Uses, ...]:
    return tuple(map(uses_in, _users_in(root)))


def _in_use(model: Model, space: Space, indices: set[int]) -> str | None:
    wanted = {(space, index) for index in indices}
    users = [
        (root, position, min(index for _, index in named & wanted))
        for root, uses in zip(model.roots, model[_uses], strict=True)
        for position, named in enumerate(uses)
        if not named.isdisjoint(wanted)
    ]
    if not users:
        return None
    root, position, index = users[0]
    others = sum(used == index for _, _, used in users) - 1
    more = f" and {counted(others, 'other block')}" if others else ""
    return f"{space.value} {index} is used by {described(model, _users_in(root)[position])}{more}"


def group_bones(geoset: Entity) -> list[list[int]]:
    """The node ids of each matrix group."""
    entries = [target.item for target in spaces.local_members(geoset, Space.MATRIX_GROUP)]
    lines = [entry if isinstance(entry, Statement) else entry.statement("Matrices") for entry in entries]
    return [list(map(int, line.args)) if line else [] for line in lines]


def _tally(numbers: decoding.Floats) -> dict[int, int]:
    values, counts = np.unique(numbers, return_counts=True)
    return dict(zip(as_indices(values).tolist(), counts.tolist(), strict=True))


def skin_of(geoset: Entity) -> decoding.Floats | None:
    skin = skin_table(geoset)
    return decoding.values(skin) if skin else None


@fact(geometry.GEOSET)
def bound_in(geoset: Entity) -> Counter[int]:
    """For each node id, how many of a geoset's vertices it moves. Skin weights count before matrix groups."""
    if (skin := skin_of(geoset)) is not None:
        return Counter(_tally(skin[:, :4][skin[:, 4:] > 0]))
    groups, listed, by_group = group_bones(geoset), geoset.child("VertexGroup"), Counter[int]()
    for group, count in _tally(decoding.flat(listed)).items() if listed else ():
        by_group.update(dict.fromkeys(groups[group] if 0 <= group < len(groups) else (), count))
    return by_group


@derived(bound_in)
def bound_vertices(geosets: tuple[Counter[int], ...]) -> Counter[int]:
    """For each node id, how many vertices it moves directly."""
    total = Counter[int]()
    for bound in geosets:
        total.update(bound)
    return total


def _motion(node: Entity) -> str | None:
    """How a node moves its children, beyond passing on what its parent does."""
    if any(track.rows for track in node.children if track.field in nodes.TRANSFORMS):
        return "is animated"
    flags = (name for name in node.items if name.startswith(("Billboarded", "CameraAnchored", "DontInherit")))
    return next((f"has `{name}`" for name in flags), None)


def node_of(model: Model, id_: int) -> Entity:
    return spaces.members(model, Space.NODE)[model[spaces.node_positions][id_]].owner


def _node_in_use(model: Model, ids: set[int]) -> str | None:
    for id_ in sorted(ids):
        if count := model[bound_vertices][id_]:
            return f"{described(model, node_of(model, id_))} has {counted(count, 'vertex')} bound to it"
    above_survivors = [id_ for id_ in sorted(ids) if not ids.issuperset(model[children_of].get(id_, ()))]
    seen = set(above_survivors)
    for id_ in above_survivors:
        node = node_of(model, id_)
        if motion := _motion(node):
            return f"{described(model, node)} {motion}, and its children would lose that motion"
        if (parent := node.integer("Parent")) in ids and parent not in seen:
            seen.add(parent)
            above_survivors.append(parent)
    return None


def descendants(model: Model, *ids: int) -> set[int]:
    """These nodes and all below them."""
    children, found, waiting = model[children_of], set(ids), list(ids)
    while waiting:
        new = [child for child in children.get(waiting.pop(), ()) if child not in found]
        found.update(new)
        waiting += new
    return found


def fault_in(model: Model, space: Space) -> str | None:
    """What is wrong with the model itself, so that its members cannot be told apart for certain."""
    if space is Space.NODE:
        return obstacle_to_renumbering(model)
    return None if model[is_sound] else UNSOUND


def obstacle(model: Model, space: Space, indices: set[int]) -> str | None:
    """Why these members cannot be deleted; None if they can."""
    if fault := fault_in(model, space):
        return fault
    size = len(spaces.members(model, space))
    if missing := [index for index in indices if not 0 <= index < size]:
        return f"there is no {space.value} {min(missing)}: the model has {numbered(size, space.value)}"
    if space in RESOURCES:
        return _in_use(model, space, indices)
    return _node_in_use(model, indices) if space is Space.NODE else None
