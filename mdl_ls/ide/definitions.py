"""Which numbered thing a place stands for, and where that is defined."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.model import describe, implied, spaces
from mdl_ls.model.entities import Entity, integer_of
from mdl_ls.model.model import Model
from mdl_ls.model.places import Place
from mdl_ls.model.spaces import Target
from mdl_ls.model.tables import row_text
from mdl_ls.model.views import timeline
from mdl_ls.schema import TRACK, Field, Space, geometry, header, materials, nodes
from mdl_ls.schema.types import INTS, SKIN
from mdl_ls.syntax import Rows, Span, Statement

PER_NODE = (geometry.PIVOT_POINTS, geometry.BIND_MATRICES)
PER_VERTEX = (geometry.VERTICES, geometry.NORMALS, geometry.TVERTICES, geometry.TANGENTS)
TIMED = (TRACK, nodes.EVENT_TRACK)


class Member(NamedTuple):
    space: Space
    number: int
    geoset: Entity | None = None
    """For the spaces that are numbered within one geoset."""


def _member(space: Space, number: float, source: Entity) -> list[Member]:
    if not math.isfinite(number):
        return []
    return [Member(space, int(number), None if space in spaces.HOMES else source.top)]


def defined_by(model: Model, target: Target) -> Member | None:
    """The member that a block or a line of a list is."""
    owner, statement = target
    if statement is None and owner.kind is geometry.GEOSET_EXTENT:
        return Member(Space.SEQUENCE, describe.position_among_siblings(owner))
    if statement and owner.kind is geometry.OLD_GROUP:
        return defined_by(model, Target(owner))
    space = owner.kind.misspellings[statement.name.lower()].defines if statement else owner.field.defines
    if space is None or space is Space.VERTEX:
        return None
    if space in spaces.HOMES:
        return Member(space, spaces.index_of(model, space, target))
    numbers = local_numbers(owner.top, space)
    return Member(space, numbers[target], owner.top) if target in numbers else None


def local_numbers(geoset: Entity, space: Space) -> dict[Target, int]:
    """The number of each UV set or matrix group of a geoset."""
    if (local_numbers, space) not in geoset.memo:
        # Without the geoset itself, which would then never be freed.
        found = [target for target in spaces.local_members(geoset, space) if target.owner is not geoset]
        geoset.memo[local_numbers, space] = {target: number for number, target in enumerate(found)}
    numbers: dict[Target, int] = geoset.memo[local_numbers, space]
    return numbers


def geosets_drawn_with(model: Model, material: Entity) -> list[Entity]:
    index = spaces.index_of(model, Space.MATERIAL, Target(material))
    return [geoset for geoset in model.blocks(geometry.GEOSET) if implied.index(geoset, "MaterialID") == index]


def _at_time(model: Model, track: Entity, time: float) -> list[Member]:
    if (clock := timeline.global_sequence_of(track)) is not None:
        return [Member(Space.GLOBAL_SEQUENCE, clock)]
    return [
        Member(Space.SEQUENCE, index)
        for index, interval in enumerate(model[timeline.intervals])
        if interval and interval[0] <= time <= interval[1]
    ]


def _in_rows(model: Model, table: Entity, rows: Rows, in_leaf: int, in_table: int) -> list[Member]:
    field = table.field
    if table.kind in TIMED:
        column = in_leaf % rows.shape.numbers
        if field.ref and column == 1:
            return _member(field.ref, row_text.value(rows, in_leaf), table)
        return _at_time(model, table, row_text.value(rows, in_leaf - column))
    row, column = divmod(in_table, field.type.width or 1)
    if field.type is SKIN:
        skin = row_text.row_values(table, row)
        return _member(Space.NODE, skin[column % 4], table) if len(skin) == 8 and skin[4 + column % 4] else []
    if field.ref:
        return _member(field.ref, row_text.value(rows, in_leaf), table)
    if table.kind in PER_NODE:
        return [Member(Space.NODE, row)]
    return [Member(Space.VERTEX, row, table.top)] if table.kind in PER_VERTEX else []


def _in_statement(model: Model, place: Place, field: Field, statement: Statement) -> list[Member]:
    entity = place.entity
    if field.ref is Space.UV_SET:
        number = integer_of(statement, field)
        return [Member(field.ref, number, geoset) for geoset in geosets_drawn_with(model, entity.parent)]
    if field.ref and field.type is not INTS:
        return _member(field.ref, integer_of(statement, field), entity)
    if field.ref and place.token in (tokens := statement.arg_tokens()):
        return _member(field.ref, int(statement.args[tokens.index(place.token)]), entity)
    # A texture's path and a sequence's interval are what a modder knows it by.
    is_of_block = field.name == "ObjectId" or entity.kind in (materials.BITMAP, header.SEQUENCE)
    if field.defines or is_of_block:
        return list(filter(None, [defined_by(model, Target(entity, statement if field.defines else None))]))
    return []


def members_at(model: Model, place: Place) -> list[Member]:
    """What the place refers to, or is. A time may be in several sequences, and a `CoordId` is of several geosets."""
    if place.token is None or place.token.kind == "comment":
        return []
    if place.on_heading:
        return list(filter(None, [defined_by(model, Target(place.entity))]))
    if isinstance(place.leaf, Rows):
        number = place.number()
        return _in_rows(model, place.entity, place.leaf, *number) if number else []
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
    span = row_text.find_row(table, number) if table else None
    return span and Definition(span, span)


def definition(model: Model, member: Member) -> Definition | None:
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
