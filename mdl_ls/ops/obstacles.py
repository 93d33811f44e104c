"""What stands in the way of deleting something. Editors ask at each cursor move, so all rests on cached facts."""

from mdl_ls.model import Entity, Model, spaces
from mdl_ls.model.describe import described
from mdl_ls.model.queries import fact
from mdl_ls.model.refs.usage import RESOURCES, Uses, uses_in
from mdl_ls.model.soundness import UNSOUND, is_sound
from mdl_ls.model.views.hierarchy import children_of, node_of, obstacle_to_renumbering
from mdl_ls.model.views.skin import bound_vertices
from mdl_ls.schema import FILE, Space, nodes
from mdl_ls.wording import counted, numbered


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


def _motion(node: Entity) -> str | None:
    """How a node moves its children, beyond passing on what its parent does."""
    if any(track.row_count for track in node.children if track.field in nodes.TRANSFORMS):
        return "is animated"
    flags = (name for name in node.items if name.startswith(("Billboarded", "CameraAnchored", "DontInherit")))
    return next((f"has `{name}`" for name in flags), None)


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
