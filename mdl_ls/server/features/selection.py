"""Selection ranges: from a token out through its value, its row or line, and the blocks around it."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from mdl_ls.model.places import Place, enclosing, first_leaf, place_at
from mdl_ls.model.tables import spans_around
from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Block, Rows, Span, Statement


def _candidates(place: Place) -> Iterator[Span]:
    entity, leaf, segment = place.entity, place.leaf, place.entity.segment
    if place.token:
        if place.token.kind == "string":
            yield Span(segment, place.span.start + 1, place.span.end - 1)
        yield place.span
    if isinstance(leaf, Rows):
        yield from spans_around(segment, leaf, place.token.start if place.token else place.offset)
    else:
        if isinstance(leaf, Statement) and leaf.name:
            yield entity.value_span(leaf)
        yield segment.span(leaf)
    # Long lists and unknown blocks are not entities.
    offset = segment.offset_of(leaf)
    for node in entity.block.children:
        if isinstance(node, Block) and segment.offset_of(node.head) <= offset <= segment.offset_of(node.last_leaf):
            yield segment.span(node)
    for block in enclosing(entity):
        if children := block.block.children:
            yield segment.span(first_leaf(children[0])).to(segment.span(children[-1]))
        yield block.span()


def _selection(snapshot: Snapshot, position: types.Position) -> dict[str, Any]:
    offset = snapshot.offset(position)
    place, tree = place_at(snapshot.model, offset), snapshot.model.tree
    ranges = [(offset, offset)]
    for start, end in [*map(tree.range, _candidates(place) if place else ()), (0, tree.size)]:
        inner_start, inner_end = ranges[-1]
        if start <= inner_start and inner_end <= end and (start, end) != ranges[-1]:
            ranges.append((start, end))
    selection: dict[str, Any] = {}
    for start, end in reversed(ranges[1:] or ranges):
        range_ = snapshot.json_range(Span(tree.segments[0], start, end))
        selection = {"range": range_} | ({"parent": selection} if selection else {})
    return selection


@feature(types.TEXT_DOCUMENT_SELECTION_RANGE)
async def selection_ranges(snapshot: Snapshot, params: types.SelectionRangeParams) -> Json:
    return Json([_selection(snapshot, position) async for position in paced(params.positions)])
