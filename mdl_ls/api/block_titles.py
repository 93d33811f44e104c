"""Which block a place lies in, for a reader who does not have the text before them."""

from mdl_ls.model import Entity, Model, describe, places
from mdl_ls.model.memo import remembered
from mdl_ls.syntax import Segment, Span, excerpt


@remembered
def _blocks(model: Model) -> dict[Segment, Entity]:
    return {root.segment: root.children[0] for root in model.roots if root.children}


def _block_at(model: Model, span: Span) -> Entity | None:
    block = _blocks(model).get(span.segment)
    if block and not block.field.repeats:
        inner = places.enclosing(places.innermost(block, span.start))
        return next((entity for entity in inner if entity.field.defines), block)
    return block


@remembered
def _title(model: Model, block: Entity) -> str:
    if block.name is not None:
        return f'{block.field.name} "{excerpt(block.name, 80)}"'
    index = describe.own_index(model, block) if block.field.defines else None
    return block.field.name if index is None else f"{block.field.name} {index}"


def block_title(model: Model, span: Span) -> str | None:
    """Its top-level block or the entry of a list, such as `Textures`, `Bone "Root"` or `Material 2`."""
    block = _block_at(model, span)
    return _title(model, block) if block else None


def part_title(model: Model, span: Span) -> str | None:
    """The same, for a block of which a model may have many."""
    block = _block_at(model, span)
    return _title(model, block) if block and block.field.repeats else None
