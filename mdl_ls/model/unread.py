"""Parts of a file that are kept and never read, and that may have or name a node's id."""

import re
from enum import IntEnum

from mdl_ls.model.entities import Entity
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.queries import derived, fact
from mdl_ls.schema import FILE
from mdl_ls.syntax import Comment

_SOUND_EMITTERS = b"SNEM:"
_MAY_MATTER = re.compile(rb"\b(?:ObjectId|Parent|Matrices|SkinWeights)\s*+[-\d{]|\bchunk=")


class UnreadNodes(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """In text that is commented out for now, or in a chunk of unknown meaning. Renumbering would leave it behind."""
    CERTAIN = 2
    """Sound emitters. Nothing follows from the ids of the other nodes, and they cannot be changed."""


@fact(FILE)
def _in_segment(root: Entity) -> UnreadNodes:
    if "SoundEmitter" in root.items:
        return UnreadNodes.CERTAIN
    if not root.segment.unusual:
        return UnreadNodes.NONE
    comments = [leaf.text for leaf in root.segment.unusual if type(leaf) is Comment]
    if not _MAY_MATTER.search(b"\n".join(comments)):
        return UnreadNodes.NONE
    chunks = [item.value for item in mdx_comments.items_in_segment(root.segment) if item.name == "chunk"]
    return UnreadNodes.CERTAIN if any(chunk.startswith(_SOUND_EMITTERS) for chunk in chunks) else UnreadNodes.POSSIBLE


@derived(_in_segment)
def unread_nodes(found: tuple[UnreadNodes, ...]) -> UnreadNodes:
    return max(found)
