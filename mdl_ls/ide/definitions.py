"""Which numbered thing a place stands for, and where that is defined."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.model import describe, spaces
from mdl_ls.model.entities import Entity, integer_of
from mdl_ls.model.memo import remembered
from mdl_ls.model.model import Model
from mdl_ls.model.places import Place
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import Table, weights
from mdl_ls.model.views import timeline
from mdl_ls.model.views.mesh import Mesh
from mdl_ls.model.views.track import TIMED, Track
from mdl_ls.schema import Field, Space, geometry, header, materials
from mdl_ls.schema.types import INTS, SKIN
from mdl_ls.syntax import Span, Statement

PER_NODE = (geometry.PIVOT_POINTS, geometry.BIND_MATRICES)
PER_VERTEX = (geometry.VERTICES, geometry.NORMALS, geometry.TVERTICES, geometry.TANGENTS)


class Index(NamedTuple):
    """A number in a space. `spaces.resolve` gives its `Target`."""

    space: Space
    number: int
    geoset: Entity | None = None
    """For the spaces that are numbered within one geoset."""


def _member(space: Space, number: float, source: Entity) -> list[Index]:
    if not math.isfinite(number):
        return []
    return [Index(space, int(number), None if space in spaces.HOMES else source.top)]


def defined_by(model: Model, target: Target) -> Index | None:
    """The member that a block or a line of a list is."""
    owner, statement = target
    if statement is None and owner.kind is geometry.GEOSET_EXTENT:
        return Index(Space.SEQUENCE, describe.position_among_siblings(owner))
    if statement and owner.kind is geometry.OLD_GROUP:
        return defined_by(model, Target(owner))
    space = owner.kind.misspellings[statement.name.lower()].defines if statement else owner.field.defines
    if space is None or space is Space.VERTEX:
        return None
    if space in spaces.HOMES:
        return Index(space, spaces.index_of(model, space, target))
    numbers = _local_numbers(owner.top, space)
    return Index(space, numbers[target], owner.top) if target in numbers else None


@remembered
def _local_numbers(geoset: Entity, space: Space) -> dict[Target, int]:
    """The number of each UV set or matrix group of a geoset. One that is a line of the geoset itself is left out."""
    found = [target for target in spaces.local_members(geoset, space) if target.owner is not geoset]
    return {target: number for number, target in enumerate(found)}


def geosets_drawn_with(model: Model, material: Entity) -> list[Entity]:
    index = spaces.index_of(model, Space.MATERIAL, Target(material))
    return [geoset for geoset in model.blocks(geometry.GEOSET) if Mesh(geoset).material == index]


def _at_time(model: Model, track: Entity, time: float) -> list[Index]:
    if (clock := Track(track).clock) is not None:
        return [Index(Space.GLOBAL_SEQUENCE, clock)]
    return [
        Index(Space.SEQUENCE, index)
        for index, interval in enumerate(model[timeline.intervals])
        if timeline.holds(interval, time)
    ]


def _in_rows(model: Model, table: Entity, index: int) -> list[Index]:
    field, numbers = table.field, Table(table)
    row, column = numbers.cell(index)
    if table.kind in TIMED and not (field.ref and column == 1):
        return _at_time(model, table, numbers.number(index - column))
    if field.type is SKIN:
        pairs = weights.of_vertex(table, row)
        bone, weight = pairs[column % weights.BONES] if pairs else (0, 0)
        return _member(Space.NODE, bone, table) if weight else []
    if field.ref:
        return _member(field.ref, numbers.number(index), table)
    if table.kind in PER_NODE:
        return [Index(Space.NODE, row)]
    return [Index(Space.VERTEX, row, table.top)] if table.kind in PER_VERTEX else []


def _in_statement(model: Model, place: Place, field: Field, statement: Statement) -> list[Index]:
    entity = place.entity
    if field.ref is Space.UV_SET:
        number = integer_of(statement, field)
        return [Index(field.ref, number, geoset) for geoset in geosets_drawn_with(model, entity.parent)]
    if field.ref and field.type is not INTS:
        return _member(field.ref, integer_of(statement, field), entity)
    if field.ref and place.token in (tokens := statement.arg_tokens()):
        return _member(field.ref, int(statement.args[tokens.index(place.token)]), entity)
    # A texture's path and a sequence's interval are what a modder knows it by.
    is_of_block = field.name == "ObjectId" or entity.kind in (materials.BITMAP, header.SEQUENCE)
    if field.defines or is_of_block:
        return list(filter(None, [defined_by(model, Target(entity, statement if field.defines else None))]))
    return []


def members_at(model: Model, place: Place) -> list[Index]:
    """What the place refers to, or is. A time may be in several sequences, and a `CoordId` is of several geosets."""
    if place.token is None or place.token.kind == "comment":
        return []
    if place.on_heading:
        return list(filter(None, [defined_by(model, Target(place.entity))]))
    if (index := place.number()) is not None:
        return _in_rows(model, place.entity, index)
    field, statement = place.field, place.statement
    return _in_statement(model, place, field, statement) if field and statement else []


class Definition(NamedTuple):
    whole: Span
    name: Span
    """The part to put the cursor on."""


def title_span(target: Target) -> Span:
    """A block's keyword and name, or the keyword of a line."""
    owner, keyword = target.owner, target.name_span()
    return keyword.to(owner.arg_span(owner.head)) if not target.statement and owner.name is not None else keyword


def _row(table: Entity | None, number: int) -> Definition | None:
    span = Table(table).row_span(number) if table and 0 <= number < table.row_count else None
    return span and Definition(span, span)


def definition(model: Model, member: Index) -> Definition | None:
    if member.space is Space.VERTEX:
        return _row(member.geoset and member.geoset.child("Vertices"), member.number)
    target = spaces.resolve(model, member.space, member.number, member.geoset)
    return target and Definition(target.owner.span(target.item), title_span(target))


def definitions_at(model: Model, place: Place) -> Iterator[Definition]:
    """Where the place leads. An `ObjectId` leads to its pivot, which is the one row that nobody can find by eye."""
    for member in members_at(model, place):
        is_id = place.leaf is place.entity.items.get("ObjectId")
        pivot = _row(model.first(geometry.PIVOT_POINTS), member.number) if is_id else None
        if found := pivot or definition(model, member):
            yield found
