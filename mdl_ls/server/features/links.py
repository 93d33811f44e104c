"""The path of a texture or a model is a link to its file."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from lsprotocol import types

from mdl_ls.api.files import packed_map_holding
from mdl_ls.api.named_files import NAMING_BLOCKS, path_field
from mdl_ls.model import Entity, Model
from mdl_ls.model.mdx_text.mdx_strings import stored_path
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced
from mdl_ls.server.snapshot import Snapshot

MAX_LINKS = 1000


def _entities(model: Model) -> Iterator[Entity]:
    for block in model.blocks(*NAMING_BLOCKS):
        yield from filter(path_field, (block, *block.children))


def _link(snapshot: Snapshot, entity: Entity) -> dict[str, Any] | None:
    field = path_field(entity)
    if not field or not (statement := entity.statement(field.name)):
        return None
    found = snapshot.finder.find(stored_path(entity, field.name), field.extensions)
    # No editor can open a file in one of the game's archives.
    if not found or not (found.file or packed_map_holding(found.location)):
        return None
    quoted = entity.value_span(statement)
    range_ = snapshot.json_range(quoted._replace(start=quoted.start + 1, end=quoted.end - 1))
    return {"range": range_, "target": found.location.as_uri()}


@feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
async def links(snapshot: Snapshot, _: types.DocumentLinkParams) -> Json:
    entities = paced(islice(_entities(snapshot.model), MAX_LINKS))
    return Json([link async for entity in entities if (link := _link(snapshot, entity))])
