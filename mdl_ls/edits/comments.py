"""The comments that belong to a block or line."""

from bisect import bisect_left

from mdl_ls.edits import splice
from mdl_ls.model import Entity, Model
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.syntax import Comment, Span


def comments_above(model: Model, owner: Entity, item: splice.Item | None = None) -> list[Span]:
    """The comment lines straight above an item; by default, above `owner`. Those that open the file are its own."""
    tree, (segment, start, _) = model.tree, splice.whole_span(owner, item or owner)
    if start == 0:
        index = tree.segment_index(tree.start_of[segment]) - 1
        if index < 0 or not model.roots[index].children:
            return []
        segment = tree.segments[index]
        start = segment.size
    spans, at = [], bisect_left(segment.offsets, start) - 1
    while at >= 0 and type(leaf := segment.leaves[at]) is Comment and leaf.starts_line:
        if not mdx_comments.names_in(leaf.text):  # On a line of its own, an item is about the file.
            spans.append(Span(segment, segment.offsets[at], segment.offsets[at + 1]))
        at -= 1
    return spans[::-1]


def with_comments(model: Model, owner: Entity, item: splice.Item) -> bytes:
    """The text of an item with the comments above and after it, as whole lines."""
    spans = [*comments_above(model, owner, item), splice.whole_span(owner, item)]
    return b"".join([splice.text_of(span).strip() + b"\n" for span in spans])
