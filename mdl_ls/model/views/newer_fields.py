"""The fields of a model that version 800 lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity
from mdl_ls.schema import FILE, KINDS, Field, Kind
from mdl_ls.schema.materials import LAYER
from mdl_ls.syntax import Statement

SLOTS_SINCE = LAYER.fields["NormalTextureID"].since
SLOT_MARK = "<="

_NEWER = {kind: {field.name: field for field in kind.members if field.since > 800} for kind in KINDS}


class Use(NamedTuple):
    name: str
    """A keyword, or `SLOT_MARK`."""
    since: int
    has_data: bool


def _holds_something(item: Statement | Entity, field: Field) -> bool:
    if isinstance(item, Entity):
        return bool(item.row_count or item.items)
    return not field.counts and not implied.is_default(item, field)


def newer_items(block: Entity) -> Iterator[tuple[Use, Entity, Statement | Entity]]:
    """Each use in a top-level block, with the entity that has it and its item."""
    if block.broken:
        return
    if block.field.since > 800:
        yield Use(block.field.name, block.field.since, True), block, block
        return
    for entity in block.walk():
        if fields := _NEWER[entity.kind]:
            for name in entity.items:
                if field := fields.get(name):
                    for item in entity.all(name):
                        yield Use(name, field.since, _holds_something(item, field)), entity, item
        if entity.kind is LAYER:
            for item in entity.all("TextureID"):
                if isinstance(item, Statement) and (slot := implied.written_slot(item)) is not None:
                    yield Use(SLOT_MARK, SLOTS_SINCE, slot != 0), entity, item


def _can_be_newer(kind: Kind) -> bool:
    return bool(_NEWER[kind]) or any(_can_be_newer(member.kind) for member in kind.members if member.kind)


VERSIONED = tuple(f.kind for f in FILE.members if f.kind and (f.since > 800 or _can_be_newer(f.kind)))
"""The kinds of top-level block that can have any."""
