"""Gives every number the value that its role in the schema calls for."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product

import numpy as np

from mdl_ls import progress
from mdl_ls.edits import Edit, keys, mdx_items, rows, splice
from mdl_ls.errors import MdlError
from mdl_ls.model import Entity, Model, implied, spaces
from mdl_ls.model.describe import described
from mdl_ls.model.tables import Floats, Table, spelling
from mdl_ls.model.views.extents import EXTENT_KINDS, stored_extent
from mdl_ls.model.views.track import Track
from mdl_ls.ops.moving.transform import NOWHERE, Transform
from mdl_ls.schema import TRACK, Field, Form, Kind, Role
from mdl_ls.schema.nodes import CAMERA
from mdl_ls.syntax import Span, Statement, to_float

_Line = tuple[Entity, Statement]
_CORNERS = ("MinimumExtent", "MaximumExtent")


def moved_numbers(model: Model, transform: Transform, exceptions: Mapping[Entity, Transform]) -> Iterator[Edit]:
    """`exceptions` has the tracks that take another transform."""
    lines: dict[Field, list[_Line]] = defaultdict(list)
    tables: dict[tuple[Role, int, Transform], list[Table]] = defaultdict(list)
    for kind, entities in model.entities.items():
        for field in _fields_with_roles(kind):
            if field.role is Role.CORNER or not field.role or not transform.changes(field.role):
                continue
            for entity in entities:
                items = entity.all(field.name)
                if not items:
                    yield from _omitted(model, entity, field, transform)
                for item in items:
                    if isinstance(item, Statement):
                        lines[field].append((entity, item))
                    else:
                        own = exceptions.get(item, transform)
                        tables[_role_of(item), field.type.width or 1, own].append(Table(item))
                        yield from _under(model, item, own)
    yield from _omitted_targets(model, transform)
    for field, found in lines.items():
        assert field.role
        old = _numbers_in(found)
        yield from _rewritten(found, old, transform.of(field.role, old))
    yield from _extents(model, transform)
    for (role, width, own), group in progress.steps(list(tables.items())):
        yield from _tables(group, role, width, own)


@cache
def _fields_with_roles(kind: Kind) -> list[Field]:
    return [field for field in kind.members if field.role]


def _role_of(table: Entity) -> Role:
    assert table.field.role
    if table.field.role is not Role.SHAPE_POINT:
        return table.field.role
    is_box = table.parent.choice("shape") in ("Box", "Plane", None) and table.row_count == 2
    return Role.CORNER if is_box else Role.POINT


def _tables(tables: list[Table], role: Role, width: int, transform: Transform) -> Iterator[Edit]:
    numbers = rows.numbers_of(tables).copy()
    is_value = np.ones(len(numbers), np.bool_)
    if tables[0].entity.kind is TRACK:
        is_value[rows.time_indices(tables)] = False
    values = numbers[is_value].reshape(-1, 6 if role is Role.CORNER else width)
    numbers[is_value] = transform.of(role, values).ravel()
    return rows.write_all(tables, numbers)


def _moved_spelling(field: Field, numbers: implied.Spelling, transform: Transform) -> implied.Spelling | None:
    """None if they stay as they are."""
    assert field.role
    old = np.array([to_float(number) for number in numbers])
    new = transform.of(field.role, old)
    is_same = np.array_equal(spelling.as_stored(old), spelling.as_stored(new), equal_nan=True)
    return None if is_same else spelling.texts_of(new)


def _omitted(model: Model, entity: Entity, field: Field, transform: Transform) -> Iterator[Edit]:
    """Writes a field whose default no longer holds."""
    has_fixed_value = field.form in (Form.PLAIN, Form.STATIC, Form.ANIMATED)
    if not field.default or not has_fixed_value or field.since > spaces.assumed_version(model):
        return
    if new := _moved_spelling(field, implied.default_of(field), transform):
        yield splice.set_field(model, entity, field.name, keys.spelled(field, new))


def _omitted_targets(model: Model, transform: Transform) -> Iterator[Edit]:
    """Without the block, a camera looks at the origin."""
    for camera in model.blocks(CAMERA):
        if any(transform.offset) and "Target" not in camera.items:
            position = b", ".join(spelling.texts_of(transform.of(Role.POINT, np.zeros(3))))
            yield splice.add_field(model, camera, "Target", b"Target{Position{%b},}" % position)


def _under(model: Model, track: Entity, transform: Transform) -> Iterator[Edit]:
    if track.notes and Track(track).loose_tangents:
        raise MdlError(f"`{track.field.name}` of {described(model, track.top)} has a tangent without its pair")
    if not track.field.wants_static or implied.fixed_twin(track):
        return
    if new := _moved_spelling(track.field, implied.under(track), transform):
        yield mdx_items.set_item(model, track.segment, track.head, "static", b",".join(new))


def _numbers_in(lines: Sequence[_Line]) -> Floats:
    return np.array([[*map(float if line.plain else to_float, line.args)] for _, line in lines])


def _rewritten(lines: Sequence[_Line], old: Floats, new: Floats) -> Iterator[Edit]:
    changed = ((spelling.as_stored(old) != spelling.as_stored(new)) & ~np.isnan(old)).tolist()
    texts = iter(spelling.texts_of(new))
    for (entity, line), marks in zip(lines, changed, strict=True):
        own = [next(texts) for _ in marks]
        if not line.plain:
            yield from (Edit(entity.arg_span(line, at), own[at]) for at, mark in enumerate(marks) if mark)
        elif any(marks):
            # There may be thousands of extents, and making tokens of them would take longer than all the rest.
            pieces, rest = list[bytes](), line.text
            for arg, text, mark in zip(line.args, own, marks, strict=True):
                before, _, rest = rest.partition(arg)
                pieces += (before, text if mark else arg)
            start = entity.segment.offset_of(line)
            span = Span(entity.segment, start + len(pieces[0]), start + len(line.text) - len(rest))
            yield Edit(span, b"".join(pieces[1:]))


def _extents(model: Model, transform: Transform) -> Iterator[Edit]:
    """An extent that says that there is none, with zeros or with the largest floats, goes on saying so."""
    blocks, boxes = [], []
    for block in [block for kind in EXTENT_KINDS for block in model.entities.get(kind, ())]:
        extent = stored_extent(block)
        if any(extent.minimum + extent.maximum):
            if max(map(abs, extent.minimum + extent.maximum)) < NOWHERE:
                blocks.append(block)
                boxes.append(extent.minimum + extent.maximum)
        elif extent.radius > 0 and any(transform.offset):
            # Without a box the sphere lies about the origin, so it has to grow.
            radius = np.array([extent.radius])
            grown = Transform(factor=1 + math.hypot(*transform.offset) / extent.radius).of(Role.LENGTH, radius)
            yield splice.set_field(model, block, "BoundsRadius", spelling.texts_of(grown)[0])
    old = np.array(boxes).reshape(-1, 6)
    new = transform.of(Role.CORNER, old).reshape(-1, 3)
    lines, written = list[_Line](), list[int]()
    for row, (block, name) in enumerate(product(blocks, _CORNERS)):
        if line := block.statement(name):
            lines.append((block, line))
            written.append(row)
        elif new[row].any():
            yield splice.set_field(model, block, name, b"{ %b }" % b", ".join(spelling.texts_of(new[row])))
    yield from _rewritten(lines, old.reshape(-1, 3)[written], new[written])
