"""Every place where a number stands for a member of a space: in a statement, a key or a table, or left unwritten."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from mdl_ls.model import implied
from mdl_ls.model.entities import Entity, integer_of
from mdl_ls.model.tables import Indices, Positions, Table, as_indices, weights
from mdl_ls.schema import KINDS, TRACK, Field, Kind, Space
from mdl_ls.schema.types import INTS, SKIN
from mdl_ls.syntax import Span, Statement


class References(NamedTuple):
    """Some references into `field.ref`: those of one statement, of rows of one table, or one that is implied."""

    entity: Entity
    """The block that holds the statement or leaves it out, or else the table or track itself."""
    field: Field
    indices: Sequence[int] | Indices
    """A word such as `None` gives -1."""
    statement: Statement | None = None
    places: Positions | None = None
    """In a table, which of its numbers each is."""

    @property
    def is_implied(self) -> bool:
        """The field is left out, or this is the value under a track."""
        return self.statement is None and self.places is None

    def span(self, which: int = 0) -> Span:
        """For one that is implied, the keyword of its block or track."""
        if self.statement:
            return self.entity.arg_span(self.statement, which)
        if self.places is None:
            return self.entity.name_span()
        return Table(self.entity).number_span(int(self.places[which]))

    def naming(self, index: int) -> list[int]:
        """Which of them mean this member. In a skin, a bone without weight is only padding."""
        if self.places is None:
            return [which for which, named in enumerate(self.indices) if named == index]
        found = np.flatnonzero(np.equal(self.indices, index))
        if self.field.type is SKIN:
            found = found[Table(self.entity).take(self.places[found] + weights.BONES) != 0]
        return list(found.tolist())


@cache
def referring_fields(kind: Kind, space: Space) -> tuple[Field, ...]:
    return tuple(field for field in kind.members if field.ref is space)


@cache
def referring_kinds(space: Space) -> tuple[Kind, ...]:
    """The kinds of entity for which `references_in` can find anything."""
    return tuple(kind for kind in KINDS if referring_fields(kind, space))


@cache
def _other_names(kind: Kind, space: Space) -> frozenset[str]:
    return frozenset(field.name for field in referring_fields(kind, space)[1:])


def indices_in(statement: Statement, field: Field) -> list[int]:
    return list(map(int, statement.args)) if field.type is INTS else [integer_of(statement, field)]


def references_in(entity: Entity, space: Space, window: tuple[int, int] | None = None) -> Iterator[References]:
    """The references of an entity's own fields, written or implied, with its tables and the keys of its tracks.

    With a `window` of offsets in the segment, tables give only the rows near it, some at a time.
    """
    fields = referring_fields(entity.kind, space)
    for field in fields:
        for item in entity.all(field.name):
            if isinstance(item, Statement):
                yield References(entity, field, indices_in(item, field), item)
                continue
            if item.kind is TRACK and implied.fixed_twin(item) is None:
                yield References(item, field, [int(implied.under(item)[0])])
            table = Table(item)
            batches = table.batches(*window) if window else [range(table.length)]
            for rows in batches:
                yield _in_rows(table, rows)
    if fields and fields[0].default == 0 and not any(field.name in entity.items for field in fields):
        yield References(entity, fields[0], [0])


def indices_of(entity: Entity, space: Space) -> list[int]:
    """What `references_in` name, and quickly where that is one plain line or none."""
    fields = referring_fields(entity.kind, space)
    first, item = fields[0], entity.items.get(fields[0].name)
    if first.name not in entity.repeats and _other_names(entity.kind, space).isdisjoint(entity.items):
        if item is None:
            return [0] if first.default == 0 else []
        if type(item) is Statement:
            return indices_in(item, first)
    return [int(index) for found in references_in(entity, space) for index in set(found.indices)]


def references_under(entity: Entity, space: Space) -> Iterator[References]:
    """The references anywhere inside an entity."""
    kinds = referring_kinds(space)
    for inner in entity.walk():
        if inner.kind in kinds:
            yield from references_in(inner, space)


def _in_rows(table: Table, rows: range) -> References:
    """A skin's bone is among these even where its weight is 0."""
    entity, places = table.entity, table.first_indices(rows)
    if entity.field.type is SKIN:
        places = (places[:, None] + np.arange(weights.BONES)).ravel()
    elif entity.kind is TRACK:
        places = places + 1
    return References(entity, entity.field, as_indices(table.take(places)), places=places)
