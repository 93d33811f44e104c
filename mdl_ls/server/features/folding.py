"""Folding ranges."""

from collections.abc import Iterator

from lsprotocol import types

from mdl_ls.server.protocol import Json
from mdl_ls.server.registry import feature, paced
from mdl_ls.server.snapshot import Snapshot
from mdl_ls.syntax import Block, Comment, Node, Segment

_DEFAULT_LIMIT = 5000

Fold = tuple[int, int, int, bool]
"""Depth, first line, last line, and whether it is of comments."""


def _folds(snapshot: Snapshot, segment: Segment, base: int, nodes: list[Node], depth: int) -> Iterator[Fold]:
    def lines(node: Node) -> tuple[int, int]:
        _, start, end = segment.span(node)
        return snapshot.lines.line_of(base + start), snapshot.lines.line_of(base + end)

    comments: list[tuple[int, int]] = []
    for node in nodes:
        if isinstance(node, Block):
            first, last = lines(node)
            last -= node.closer is not None and node.closer.starts_line  # The closing brace stays in view.
            if last > first:
                yield depth, first, last, False
                yield from _folds(snapshot, segment, base, node.children, depth + 1)
        elif isinstance(node, Comment) and (node.starts_line or base + segment.offset_of(node) <= 3):
            first, last = lines(node)
            comments.append((comments.pop()[0] if comments and comments[-1][1] == first - 1 else first, last))
    yield from ((depth, first, last, True) for first, last in comments if last > first)


@feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
async def folding_ranges(snapshot: Snapshot, _: types.FoldingRangeParams) -> Json:
    tree, folds = snapshot.model.tree, list[Fold]()
    async for segment, base in paced(zip(tree.segments, tree.starts, strict=False)):
        folds += _folds(snapshot, segment, base, segment.nodes, 0)
    outermost = sorted(folds)[: snapshot.client.most_folds or _DEFAULT_LIMIT]
    return Json(
        [
            {"startLine": first, "endLine": last} | ({"kind": "comment"} if is_comment else {})
            for _, first, last, is_comment in sorted(outermost, key=lambda fold: fold[1])
        ]
    )
