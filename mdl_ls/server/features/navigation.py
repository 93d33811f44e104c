"""Go to definition, find references, and highlights."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lsprotocol import types

from mdl_ls.ide import definitions
from mdl_ls.ide.definitions import Index
from mdl_ls.ide.occurrences import Uses, uses
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced, server_feature
from mdl_ls.server.server import Server
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Span

MAX_DEFINITIONS = 100
MAX_REFERENCES = 5000
MAX_HIGHLIGHTS = 1000
HIGHLIGHT_REACH = 1 << 20
"""Bytes on each side of the cursor. Editors ask on every move, and only show what is near."""


@feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(snapshot: Snapshot, params: types.DefinitionParams) -> Json:
    place = snapshot.place(params.position)
    found = list(islice(definitions.definitions_at(snapshot.model, place), MAX_DEFINITIONS)) if place else []
    if not place or not found:
        return Json(None)
    if not snapshot.client.definition_links:
        return Json([{"uri": snapshot.uri, "range": snapshot.json_range(target.name)} for target in found])
    return Json(
        [
            {
                "originSelectionRange": snapshot.json_range(place.span),
                "targetUri": snapshot.uri,
                "targetRange": snapshot.json_range(target.whole),
                "targetSelectionRange": snapshot.json_range(target.name),
            }
            for target in found
        ]
    )


def _defined_at(snapshot: Snapshot, position: types.Position) -> dict[Index, Span]:
    place = snapshot.place(position)
    members = definitions.members_at(snapshot.model, place)[:MAX_DEFINITIONS] if place else []
    return {member: found.name for member in members if (found := definitions.definition(snapshot.model, member))}


async def _uses(snapshot: Snapshot, members: Iterable[Index], start: int, end: int) -> list[Uses]:
    every = chain.from_iterable(uses(snapshot.model, member, start, end) for member in members)
    return [found async for found in paced(every) if found.places]


async def _first(spans: Iterator[Span], most: int) -> list[Span]:
    return list(dict.fromkeys([span async for span in paced(islice(spans, most))]))


async def find_references(snapshot: Snapshot, params: types.ReferenceParams) -> tuple[list[Span], int]:
    """The spans in the order of the text, and how many more there are."""
    defined = _defined_at(snapshot, params.position)
    found = await _uses(snapshot, defined, 0, snapshot.lines.size)
    # So that a bone's children and pivot are not crowded out by its vertices.
    found.sort(key=lambda some: some.in_bulk)
    spans = await _first(chain.from_iterable(map(Uses.spans, found)), MAX_REFERENCES)
    declared = defined.values() if params.context.include_declaration else ()
    left_out = max(sum([len(some.places) for some in found]) - MAX_REFERENCES, 0)
    return sorted({*declared, *spans}, key=snapshot.model.tree.range), left_out


@server_feature(types.TEXT_DOCUMENT_REFERENCES)
def references(server: Server, params: types.ReferenceParams) -> object:
    async def answer(snapshot: Snapshot) -> Json:
        spans, left_out = await find_references(snapshot, params)
        if left_out:
            server.tell(f"Only {MAX_REFERENCES:,} references are listed; there are {left_out:,} more.")
        return Json([{"uri": snapshot.uri, "range": snapshot.json_range(span)} async for span in paced(spans)])

    snapshot = server.snapshot(params.text_document.uri)
    return snapshot and answer(snapshot)


@feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
async def highlights(snapshot: Snapshot, params: types.DocumentHighlightParams) -> Json:
    tree, cursor = snapshot.model.tree, snapshot.offset(params.position)
    defined = _defined_at(snapshot, params.position)

    def distance(start: int, end: int) -> int:
        return max(start - cursor, cursor - end, 0)

    found = await _uses(snapshot, defined, cursor - HIGHLIGHT_REACH, cursor + HIGHLIGHT_REACH)
    found.sort(key=lambda some: distance(*tree.range(some.extent)))
    near = (some.around(cursor - tree.start_of[some.extent.segment], MAX_HIGHLIGHTS // 2) for some in found)
    spans = await _first(chain.from_iterable(map(Uses.spans, near)), MAX_HIGHLIGHTS)
    kinds = dict.fromkeys(spans, types.DocumentHighlightKind.Read.value)
    kinds |= dict.fromkeys(defined.values(), types.DocumentHighlightKind.Write.value)
    ordered = sorted(kinds, key=tree.range)
    return Json([{"range": snapshot.json_range(span), "kind": kinds[span]} async for span in paced(ordered)])
