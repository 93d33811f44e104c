"""What a model says without writing it: the value of a field that is left out, and the value under a track.

A sequence in which a track has no keys shows the value under it. That is a `static` line beside the track, or else the
`static=` item of its `// mdx:` comment, or else the field's default.
"""

import re
from functools import cache

from mdl_ls.model.entities import Entity
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.schema import Field
from mdl_ls.syntax import Statement, to_float
from mdl_ls.syntax.tokens import FINITE, INTEGER, NON_FINITE

Spelling = list[bytes]
"""The numbers of one value, as text."""

UNSET = frozenset({-1, 2**32 - 1})

_WHOLE = re.compile(INTEGER).fullmatch
_NUMBER = re.compile(FINITE + b"|" + NON_FINITE).fullmatch


def is_unset(index: int) -> bool:
    """Whether an index is -1, in its signed or its unsigned spelling."""
    return index in UNSET


@cache
def default_of(field: Field) -> Spelling:
    """Of a field that holds numbers. MDX stores 0 where the schema names no default. It is not to be changed."""
    numbers = field.default if isinstance(field.default, tuple) else (field.default or 0,) * (field.type.width or 1)
    return [(b"%.10f" % float(number)).rstrip(b"0").rstrip(b".") for number in numbers]


def is_default(statement: Statement, field: Field) -> bool:
    """Whether the line could be left out."""
    if statement.shape in ("", "s"):
        return statement.args == [b'""']
    return tuple(map(to_float, statement.args)) in (field.default, (field.default,))


def index(entity: Entity, name: str) -> int:
    """The fixed value of a reference such as `MaterialID`, written or not. Many exporters leave out a 0."""
    written = entity.integer(name)
    return int(default_of(entity.kind.fields[name])[0]) if written is None else written


def slot_of(field: Field, item: Statement | Entity) -> int | None:
    """The texture slot that a line or track fills, by its `<=` or else by its keyword. None for any other field."""
    written = written_slot(item) if isinstance(item, Statement) else None
    return field.slot if written is None else written


def written_slot(statement: Statement) -> int | None:
    """The number after `<=`."""
    return int(statement.args[1]) if statement.shape == "i<=i" else None


def _items(track: Entity) -> dict[str, mdx_comments.Item]:
    return mdx_comments.items_of(track.segment, track.head) if track.notes else {}


def fixed_twin(track: Entity) -> Statement | None:
    """The line beside a track that gives the same field, or the same texture slot, a fixed value."""
    owner, field = track.parent, track.field
    if field.slot is None:
        return owner.statement(field.name)
    if "slot" in _items(track):  # It is stored apart from any line.
        return None
    for other, item in owner.members():
        if isinstance(item, Statement) and slot_of(other, item) == field.slot:
            return item
    return None


def static_item(track: Entity) -> mdx_comments.Item | None:
    return _items(track).get("static") if track.field.wants_static else None


def read_static(item: mdx_comments.Item, field: Field) -> Spelling | None:
    """None if the item holds no value of this field. A NaN is given there by its bits."""
    parts = [b"nan" if part.startswith(b"0x") else part for part in item.value.split(b",")]
    is_number = _WHOLE if field.type.integer else _NUMBER
    return parts if len(parts) == (field.type.width or 1) and all(map(is_number, parts)) else None


def under(track: Entity) -> Spelling:
    if twin := fixed_twin(track):
        return twin.args[: track.field.type.width or 1]
    item = static_item(track)
    return (item and read_static(item, track.field)) or default_of(track.field)


def numbers_under(track: Entity) -> list[float]:
    field = track.field
    if isinstance(field.default, tuple) and not (track.notes or track.parent.repeats):  # Most tracks, and quickly.
        return list(map(float, field.default))
    return [to_float(number) for number in under(track)]


def is_switched_off(track: Entity) -> bool:
    """Whether this is a tint that is stored and never shown."""
    return "unused" in _items(track) and fixed_twin(track) is None
