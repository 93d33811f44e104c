"""The comments that a model loses when it is stored as MDX."""

import re
from collections.abc import Iterator

from mdl_ls.model.mdx_text import losses
from mdl_ls.model.mdx_text.mdx_comments import holds_only_items
from mdl_ls.syntax import parse, tokenize

_QUOTED_NAME = re.compile(rb'//[ \t]*+"[^"]*+"[ \t]*+')


def _is_ours(comment: bytes) -> bool:
    return holds_only_items(comment) or losses.message_in(comment) is not None


def lost_comments(text: bytes) -> Iterator[int]:
    """The offset of each, which is all but those that the text of an MDX has of its own."""
    tree = parse(text)
    for segment, base in zip(tree.segments, tree.starts, strict=False):
        for index, leaf in enumerate(segment.leaves):
            if b"/" not in leaf.text:
                continue
            trails_parent = index > 0 and segment.leaves[index - 1].name == "Parent" and not leaf.starts_line
            for token in tokenize(leaf.text):
                is_name = trails_parent and _QUOTED_NAME.fullmatch(token.text)
                if token.kind == "comment" and not is_name and not _is_ours(token.text):
                    yield base + segment.offsets[index] + token.start
