"""The outline of a document."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types
from lsprotocol.types import SymbolKind

from mdl_ls.model import Entity, Model, describe, spaces
from mdl_ls.model.spaces import Target
from mdl_ls.schema import FILE, TRACK, Form, Space, geometry, header, nodes
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import excerpt

MAX_SYMBOLS = 10_000
"""Past this many, only top-level blocks are listed."""

_BY_SPACE = {
    Space.SEQUENCE: SymbolKind.Function,
    Space.TEXTURE: SymbolKind.File,
    Space.MATERIAL: SymbolKind.Class,
    Space.GEOSET: SymbolKind.Struct,
    Space.NODE: SymbolKind.Object,
}

Symbol = dict[str, Any]


def symbol_kind(entity: Entity) -> SymbolKind:
    if entity.kind in (TRACK, nodes.EVENT_TRACK):
        return SymbolKind.Event
    if entity.field.form is Form.TABLE:
        return SymbolKind.Array
    if entity.field.defines in _BY_SPACE:
        return _BY_SPACE[entity.field.defines]
    return SymbolKind.Namespace if entity.parent.kind is FILE else SymbolKind.Field


def symbol_name(model: Model, entity: Entity, with_keyword: bool = False) -> str:
    """`2: Textures\\Footman.blp` within a list, and `Bone 3: Head` where the keyword tells blocks apart."""
    index, name = describe.own_index(model, entity), excerpt(describe.name(model, Target(entity)), 120).strip()
    in_list = entity.field.defines in spaces.HOMES and entity.parent.kind is not FILE and not with_keyword
    title = " ".join(filter(None, ("" if in_list and name else entity.field.name, "" if index is None else str(index))))
    return f"{title}: {name}" if name else title


def _symbol(snapshot: Snapshot, entity: Entity, nested: bool) -> Symbol:
    model = snapshot.model
    children = (
        [_symbol(snapshot, child, nested) for child in entity.children if child.kind is not geometry.PRIMITIVES]
        if nested
        else []
    )
    if entity.kind is header.GLOBAL_SEQUENCES and nested:
        children = list(_durations(snapshot, entity))
    return {
        "name": symbol_name(model, entity),
        "detail": excerpt(describe.detail(model, entity), 120),
        "kind": snapshot.client.document_symbol_kind(symbol_kind(entity)).value,
        "range": snapshot.json_range(entity.span()),
        "selectionRange": snapshot.json_range(entity.span(entity.head)),
        "children": children,
    }


def _durations(snapshot: Snapshot, block: Entity) -> Iterator[Symbol]:
    for item in block.all("Duration"):
        target, range_ = Target.of(item, block), snapshot.json_range(block.span(item))
        index = spaces.index_of(snapshot.model, Space.GLOBAL_SEQUENCE, target)
        name = f"{index}: {describe.name(snapshot.model, target)}"
        yield {"name": name, "kind": SymbolKind.Number.value, "range": range_, "selectionRange": range_, "children": []}


def _flattened(symbols: list[Symbol], uri: str, container: str | None = None) -> Iterator[Symbol]:
    for symbol in symbols:
        flat = {"name": symbol["name"], "kind": symbol["kind"], "location": {"uri": uri, "range": symbol["range"]}}
        yield flat | ({"containerName": container} if container else {})
        yield from _flattened(symbol["children"], uri, symbol["name"])


@feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def outline(snapshot: Snapshot, _: types.DocumentSymbolParams) -> Json:
    symbols, count = [], 0
    async for block in paced(snapshot.model.blocks()):
        count += len(block.walk())
        symbols.append(_symbol(snapshot, block, nested=count <= MAX_SYMBOLS))
        if count > MAX_SYMBOLS and block.children:
            symbols[-1]["detail"] += " (parts not listed: the outline is full)"
    return Json(symbols if snapshot.client.nested_symbols else list(_flattened(symbols, snapshot.uri)))
