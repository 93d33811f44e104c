"""Folding ranges."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Block, Comment, Node, Segment

_DEFAULT_LIMIT = 5000


class Fold(NamedTuple):
    depth: int
    first_line: int
    last_line: int
    is_comment: bool


def _folds(snapshot: Snapshot, segment: Segment, base: int, nodes: list[Node], depth: int) -> Iterator[Fold]:
    def lines(node: Node) -> tuple[int, int]:
        _, start, end = segment.span(node)
        return snapshot.lines.line_of(base + start), snapshot.lines.line_of(base + end)

    comment_starts: dict[int, int] = {}  # The first line of each run of comments, by its last.
    for node in nodes:
        if isinstance(node, Block):
            first, last = lines(node)
            if node.closer is not None and node.closer.starts_line:
                last -= 1  # The closing brace stays in view.
            if last > first:
                yield Fold(depth, first, last, is_comment=False)
                yield from _folds(snapshot, segment, base, node.children, depth + 1)
        elif isinstance(node, Comment) and (node.starts_line or base + segment.offset_of(node) <= 3):
            first, last = lines(node)
            comment_starts[last] = comment_starts.pop(first - 1, first)
    yield from (Fold(depth, first, last, is_comment=True) for last, first in comment_starts.items() if last > first)


@feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
async def folding_ranges(snapshot: Snapshot, _: types.FoldingRangeParams) -> Json:
    tree, folds = snapshot.model.tree, list[Fold]()
    async for segment, base in paced(zip(tree.segments, tree.starts, strict=False)):
        folds += _folds(snapshot, segment, base, segment.nodes, 0)
    outermost = sorted(folds)[: snapshot.client.most_folds or _DEFAULT_LIMIT]
    return Json(
        [
            {"startLine": first, "endLine": last} | ({"kind": "comment"} if is_comment else {})
            for _, first, last, is_comment in sorted(outermost, key=lambda fold: fold.first_line)
        ]
    )
