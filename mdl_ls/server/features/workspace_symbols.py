"""Finds a sequence, texture, material, geoset, node or camera in any open model."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from mdl_ls.ide import definitions
from mdl_ls.model import Entity, spaces
from mdl_ls.model.spaces import Target
from mdl_ls.server.features.outline import symbol_kind, symbol_name
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import paced, server_feature
from mdl_ls.server.server import Server
from mdl_ls.server.snapshot import Snapshot

MAX_SYMBOLS = 1000


def _entities(snapshot: Snapshot) -> Iterator[Entity]:
    for root in snapshot.model.roots:
        for block in root.children:
            if block.field.defines or block.name is not None:
                yield block
            else:
                yield from (child for child in block.children if child.field.defines in spaces.HOMES)


def _rank(query: str, name: str) -> int | None:
    """0 if the name holds the query, 1 if it holds its letters in order, as the protocol suggests."""
    letters = iter(name)
    return 0 if query in name else 1 if all(letter in letters for letter in query if letter != " ") else None


def _symbol(snapshot: Snapshot, entity: Entity, name: str) -> dict[str, Any]:
    location = {"uri": snapshot.uri, "range": snapshot.json_range(definitions.title_span(Target(entity)))}
    container = {} if entity.top is entity else {"containerName": entity.top.field.name}
    kind = snapshot.client.workspace_symbol_kind(symbol_kind(entity))
    return {"name": name, "kind": kind.value, "location": location} | container


async def search(snapshots: list[Snapshot], query: str) -> Json:
    found, query = [], query.casefold()
    async for snapshot, entity in paced((each, entity) for each in snapshots for entity in _entities(each)):
        name = symbol_name(snapshot.model, entity, with_keyword=True)
        if (rank := _rank(query, name.casefold())) is not None:
            found.append((rank, snapshot, entity, name))
    found.sort(key=lambda match: match[0])
    symbols = [_symbol(*match[1:]) async for match in paced(found[:MAX_SYMBOLS])]
    if len(found) > MAX_SYMBOLS:
        symbols[-1]["containerName"] = f"and {len(found) - MAX_SYMBOLS:,} more; type more of the name"
    return Json(symbols)


@server_feature(types.WORKSPACE_SYMBOL)
def workspace_symbols(server: Server, params: types.WorkspaceSymbolParams) -> object:
    return search([snapshot for uri in list(server.documents) if (snapshot := server.snapshot(uri))], params.query)
