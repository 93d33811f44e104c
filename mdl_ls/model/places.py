"""Finds what stands at an offset."""

from bisect import bisect_right
from typing import NamedTuple

from mdl_ls.model.entities import Entity
from mdl_ls.model.model import Model
from mdl_ls.model.tables import Table, token_boundary
from mdl_ls.schema import FILE, Field
from mdl_ls.syntax import Block, Leaf, Node, Rows, Span, Statement, Token, tokenize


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
        offset_of, children = self.entity.segment.offset_of, self.entity.block.children
        index = bisect_right(children, offset_of(self.leaf), key=lambda node: offset_of(first_leaf(node)))
        return index > 0 and first_leaf(children[index - 1]) is self.leaf

    @property
    def statement(self) -> Statement | None:
        """The leaf, if it gives its field a well-formed value."""
        leaf, field = self.leaf, self.field
        if field is None or self.on_heading or not isinstance(leaf, Statement):
            return None
        return leaf if leaf in self.entity.all(field.name) else None

    @property
    def span(self) -> Span:
        return self.entity.segment.span(self.leaf, self.token)

    def number(self) -> int | None:
        """In a row that fits its table: the index of the number here."""
        if self.leaf not in self.entity.rows:
            return None
        within = self.token.start if self.token else self.offset
        return Table(self.entity).index_at(
            self.entity.segment.offset_of(self.leaf) + min(within, len(self.leaf.text) - 1)
        )


def first_leaf(node: Node) -> Leaf:
    return node.head if isinstance(node, Block) else node


def _token_at(leaf: Leaf, offset: int) -> Token | None:
    start = token_boundary(leaf, offset)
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
            place = Place(innermost(model.roots[index], leaf_start), leaf, token, within - leaf_start)
        if token:
            break
    return place


def innermost(entity: Entity, leaf_start: int) -> Entity:
    """The deepest entity, from this one down, that holds the leaf at this offset of the segment."""
    offset_of = entity.segment.offset_of
    while index := bisect_right(entity.children, leaf_start, key=lambda child: offset_of(child.head)):
        child = entity.children[index - 1]
        if leaf_start > offset_of(child.block.last_leaf):
            break
        entity = child
    return entity


def enclosing(entity: Entity) -> list[Entity]:
    """The entity and the blocks around it, innermost first."""
    return [] if entity.kind is FILE else [entity, *enclosing(entity.parent)]
