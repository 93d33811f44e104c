"""Every place where a number stands for a member of a space, whether in a statement, a key or a table."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity, integer_of
from mdl_ls.model.tables import decoding, row_text
from mdl_ls.model.tables.decoding import Indices, as_indices
from mdl_ls.schema import KINDS, TRACK, Field, Kind, Space
from mdl_ls.schema.types import INTS, SKIN
from mdl_ls.syntax import Rows, Span, Statement, Token

UNSET = frozenset({-1, 2**32 - 1})


class References(NamedTuple):
    """The references in one leaf, all into `field.ref`."""

    entity: Entity
    """The block, table or track that holds the leaf."""
    field: Field
    leaf: Statement | Rows
    """For a reference that is implied, the heading of the block that leaves it out or of the track that it is under."""
    indices: Sequence[int] | Indices
    """A word such as `None` gives -1."""
    places: Sequence[int] | Indices
    """For each index, which of the leaf's numbers or arguments it is."""

    @property
    def is_implied(self) -> bool:
        """It then has no place, token or span."""
        return self.leaf is self.entity.head

    def tokens(self) -> list[Token]:
        every = self.leaf.arg_tokens() if isinstance(self.leaf, Statement) else row_text.number_tokens(self.leaf)
        return [every[place] for place in self.places]

    def span(self, which: int = 0) -> Span:
        place = int(self.places[which])
        if isinstance(self.leaf, Statement):
            return self.entity.arg_span(self.leaf, place)
        return self.entity.segment.span(self.leaf, row_text.number_token(self.leaf, place))


@cache
def referring_fields(kind: Kind, space: Space) -> tuple[Field, ...]:
    return tuple(field for field in kind.members if field.ref is space)


@cache
def referring_kinds(space: Space) -> tuple[Kind, ...]:
    """The kinds of entity for which `references_in` can find anything."""
    return tuple(kind for kind in KINDS if referring_fields(kind, space))


def references_in(entity: Entity, space: Space, with_rows: bool = True) -> Iterator[References]:
    """The references of an entity's own fields, written or implied, with its tables and the keys of its tracks."""
    fields = referring_fields(entity.kind, space)
    for field in fields:
        for item in entity.all(field.name):
            if isinstance(item, Statement):
                indices = list(map(int, item.args)) if field.type is INTS else [integer_of(item, field)]
                yield References(entity, field, item, indices, range(len(indices)))
                continue
            if item.kind is TRACK and implied.fixed_twin(item) is None:
                yield References(item, field, item.head, [int(implied.under(item)[0])], ())
            if with_rows:
                yield from _in_rows(item)
    if fields and fields[0].default == 0 and not any(field.name in entity.items for field in fields):
        yield References(entity, fields[0], entity.head, [0], ())


def references_under(entity: Entity, space: Space) -> Iterator[References]:
    """The references anywhere inside an entity."""
    kinds = referring_kinds(space)
    for inner in entity.walk():
        if inner.kind in kinds:
            yield from references_in(inner, space)


def _in_rows(table: Entity) -> Iterator[References]:
    """A skin's bone is among these even where its weight is 0, and then means nothing."""
    before = 0
    for rows in table.rows:
        numbers = decoding.numbers(rows)
        places: Sequence[int] | Indices = range(len(numbers))
        if table.field.type is SKIN:
            places = np.flatnonzero((np.arange(len(numbers)) + before) % 8 < 4)
            before += len(numbers)
            numbers = numbers[places]
        elif rows.shape.keyed:
            places = range(1, len(numbers), rows.shape.numbers)
            numbers = numbers[1 :: rows.shape.numbers]
        yield References(table, table.field, rows, as_indices(numbers), places)


def is_unset(index: int) -> bool:
    """Whether an index is -1, in its signed or its unsigned spelling."""
    return index in UNSET
