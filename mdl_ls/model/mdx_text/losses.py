"""The comments in which the text of a damaged MDX says what is lost. The checks then draw nothing from its absence."""

import re
from collections.abc import Iterable, Iterator

from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.syntax import Segment
from mdl_ls.wording import printable

REST = "rest"
"""In place of keywords: any kind of block that the text has none of."""
NOTHING = "nothing"
_COMMENT = re.compile(rb"// DAMAGED: ([^\r\n]*?)[ \t]*+// mdx: lost=\S*+\s*+")


def comment(message: str, keywords: Iterable[str]) -> bytes:
    prose = re.sub("/(?=/)", "/ ", printable(message))  # A name in it must not start a comment of its own.
    return f"// DAMAGED: {prose} // mdx: lost={','.join(keywords) or NOTHING}\n".encode()


def message_in(comment: bytes) -> bytes | None:
    """None for any other comment."""
    found = _COMMENT.fullmatch(comment.lstrip())
    return found[1] if found else None


def items_in(segment: Segment) -> Iterator[mdx_comments.Item]:
    return (item for item in mdx_comments.items_in_segment(segment) if item.name == "lost")
