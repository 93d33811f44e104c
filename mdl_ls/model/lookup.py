"""One member of a space by its number, or the reverse, without listing all of them again after each edit."""

from bisect import bisect_left

from mdl_ls.model import spaces
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.spaces import Target
from mdl_ls.schema import NODE_KINDS, Space


def find(model: Model, space: Space, number: int, source: Entity | None = None) -> Target | None:
    """As `spaces.resolve`."""
    if space is not Space.NODE:
        return spaces.resolve(model, space, number, source)
    position = model[spaces.node_positions].get(number)
    return None if position is None else Target(model.blocks(*NODE_KINDS)[position])


def blocks_before(model: Model, blocks: list[Entity], offset: int) -> int:
    """How many of these top-level blocks start before an offset of the file."""
    return bisect_left(blocks, offset, key=lambda block: model.tree.range(block.span(block.head))[0])


def number_of(model: Model, space: Space, member: Target) -> int:
    """As `spaces.index_of`."""
    if space is not Space.NODE:
        return spaces.index_of(model, space, member)
    node = member.owner
    if (written := spaces.written_ids.of(node)) is not None:
        return written
    return blocks_before(model, model.blocks(*NODE_KINDS), model.tree.range(node.span(node.head))[0])
