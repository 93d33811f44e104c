"""Finds what stands at an offset."""

from bisect import bisect_right
from typing import NamedTuple

from mdl_ls.model import tables
from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.schema import FILE, Field
from mdl_ls.syntax import Block, Leaf, Rows, Span, Statement, Token, tokenize


class Place(NamedTuple):
    entity: Entity
    """The innermost entity around the leaf. A block's heading and closing brace are within that block."""
    leaf: Leaf
    token: Token | None
    """The token that holds or ends at the offset."""
    offset: int
    """Within the leaf."""

    @property
    def on_heading(self) -> bool:
        return self.leaf is self.entity.head

    @property
    def field(self) -> Field | None:
        """The field that the leaf is, or is a row of."""
        if self.on_heading or isinstance(self.leaf, Rows):
            return None if self.entity.kind is FILE else self.entity.field
        if not isinstance(self.leaf, Statement) or not self._is_direct_child():
            return None
        kind = self.entity.kind
        return kind.fields.get(self.leaf.name) or kind.misspellings.get(self.leaf.name.lower())

    def _is_direct_child(self) -> bool:
        return any((node.head if isinstance(node, Block) else node) is self.leaf for node in self.entity.block.children)

    @property
    def span(self) -> Span:
        return self.entity.segment.span(self.leaf, self.token)

    def number(self) -> tuple[int, int] | None:
        """In a row that fits its table: which of the leaf's numbers this is, and which of the table's."""
        if not isinstance(self.leaf, Rows) or self.leaf not in self.entity.rows:
            return None
        index = tables.number_index(self.leaf, self.token.start if self.token else self.offset)
        earlier = self.entity.rows[: self.entity.rows.index(self.leaf)]
        return index, index + sum([rows.count * rows.shape.numbers for rows in earlier])


def _token_at(leaf: Leaf, offset: int) -> Token | None:
    # A chunk is long, but any comma in a plain one is a safe place to start.
    start = leaf.text.rfind(b",", 0, max(offset - 1, 0)) + 1 if isinstance(leaf, Rows) and leaf.plain else 0
    touching = None
    for token in tokenize(leaf.text, start):
        if token.start > offset:
            break
        if offset <= token.end and not (
            touching and token.kind in ("{", "}", ",", ":") and touching.text[-1:] not in b"{},:"
        ):
            touching = token
    return touching


def place_at(model: Model, offset: int) -> Place | None:
    """None in an empty file."""
    tree = model.tree
    place = None
    # White space belongs to the leaf after it, but a cursor at the end of a token is on that token.
    for probe in (offset, offset - 1):
        index = tree.segment_index(probe)
        segment, within = tree.segments[index], offset - tree.starts[index]
        if probe < 0 or not segment.leaves:
            break
        leaf = segment.leaf_at(probe - tree.starts[index])
        leaf_start = segment.offset_of(leaf)
        token = _token_at(leaf, within - leaf_start)
        if place is None or token:
            place = Place(_innermost(model.roots[index], leaf_start), leaf, token, within - leaf_start)
        if token:
            break
    return place


def _innermost(entity: Entity, leaf_start: int) -> Entity:
    offset_of = entity.segment.offset_of
    while index := bisect_right(entity.children, leaf_start, key=lambda child: offset_of(child.head)):
        child = entity.children[index - 1]
        if leaf_start > offset_of(child.block.last_leaf):
            break
        entity = child
    return entity
