"""A sequence of named fields: one row of a structured array, one JSON object."""

import difflib
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise, repeat
from operator import itemgetter
from typing import Any

import numpy as np

from doo_support.errors import Damage, Refusal, quote, wrong_value
from doo_support.kind import Column, Kind, Run, Schema, Variable, first_misfit, map_distinct

NOTE_SCHEMA = {"description": "For people to read. Changing it has no effect.", "readOnly": True}


class Default(Enum):
    """What an omitted field gets, where that is not a constant."""

    REQUIRED = auto()
    SAME_AS_TYPE = auto()
    FRESH = auto()


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    default: Any  # a JSON value or a Default
    description: str
    quiet: bool = False  # left out of the JSON while it has its default
    note: Callable[[int], str] | None = None  # explains the value's bits in the record's `note`


class RepeatedKeys(dict[str, Any]):
    """A JSON object that gave `key` twice. It is refused later, when its place is known."""

    key: str


class Record(Kind):
    """`absent` names the fields that only other variants have, each with the files that have it."""

    def __init__(self, *fields: Field, absent: Mapping[str, str] | None = None) -> None:
        self.fields = {field.name: field for field in fields}
        self.absent = absent or {}
        self.dtype = np.dtype([(field.name, field.kind.dtype) for field in fields])
        self._variable = {field.name: field.kind for field in fields if isinstance(field.kind, Variable)}
        # The file keeps the skin far from the type; people want them side by side.
        self._shown_fields = sorted(self.fields.items(), key=lambda item: item[0] not in ("type", "skin"))

        # A record is "plain" if each variable field has its usual value. Plain records have one size, so a
        # regular expression finds a run of them and NumPy takes it whole.
        forms = {name: np.dtype(f"V{len(kind.usual)}") for name, kind in self._variable.items()}
        self._plain = np.dtype([(field.name, forms.get(field.name, field.kind.dtype)) for field in fields])
        self._steps: list[tuple[int, str, Variable]] = []  # each variable field, after so many fixed bytes
        self._tail = 0
        for field in fields:
            if isinstance(field.kind, Variable):
                self._steps.append((self._tail, field.name, field.kind))
                self._tail = 0
            else:
                self._tail += field.kind.dtype.itemsize
        pattern = b"".join(b".{%d}%s" % (gap, re.escape(kind.usual)) for gap, _, kind in self._steps)
        self._plain_run = re.compile(b"(?:%s.{%d}){0,1024}" % (pattern, self._tail), re.DOTALL)

    def skip(self, data: bytes, offset: int) -> int:
        for name, field in self.fields.items():
            try:
                offset = field.kind.skip(data, offset)
            except Damage as damage:
                damage.path = f".{name}{damage.path}"
                raise
        return offset

    def read(self, data: bytes, offset: int, count: int) -> Run:
        size = self._plain.itemsize
        plain: list[bytes] = []
        unusual: list[tuple[str, int, bytes]] = []
        done, damage = 0, None
        while done < count:
            run = self._plain_run.match(data, offset, min(len(data), offset + (count - done) * size))
            if run and run.end() > offset:
                plain.append(run.group())
                done += (run.end() - offset) // size
                offset = run.end()
                continue
            try:
                self.skip(data, offset)
            except Damage as found:
                damage = found
                damage.path = f"[{done}]{damage.path}"
                break
            for gap, name, kind in self._steps:
                start = offset + gap
                plain += data[offset:start], kind.usual
                offset = kind.skip(data, start)
                unusual.append((name, done, data[start:offset]))
            plain.append(data[offset : offset + self._tail])
            offset += self._tail
            done += 1

        packed = np.frombuffer(b"".join(plain), self._plain)
        rows = np.zeros(done, self.dtype)
        for name in self.fields:
            variable = self._variable.get(name)
            rows[name] = variable.from_cells([variable.usual]) if variable else packed[name]
        for name, index, cell in unusual:
            rows[name][index] = cell
        return Run(rows, offset, damage)

    def write(self, column: Column) -> bytes:
        packed = np.zeros(len(column), self._plain)
        for name in self.fields.keys() - self._variable.keys():
            packed[name] = column[name]
        unusual = np.zeros(len(column), np.bool_)
        for name, kind in self._variable.items():
            packed[name] = np.void(kind.usual)
            unusual |= kind.unusual(column[name])
        data, size, done = packed.tobytes(), self._plain.itemsize, 0
        steps = [(gap, column[name], len(kind.usual)) for gap, name, kind in self._steps]
        pieces: list[bytes] = []
        for index in np.flatnonzero(unusual).tolist():
            at = index * size
            for gap, cells, usual_size in steps:
                pieces += data[done : at + gap], cells[index]
                done = at = at + gap + usual_size
        return b"".join([*pieces, data[done:]])

    def cells(self, column: Column, without: Collection[str] = ()) -> list[bytes]:
        """The bytes of each record, with zeros for those fields, which have a fixed size."""
        column = column.copy()
        for name in self.fields.keys() & without:
            column[name] = 0
        sizes = np.full(len(column), self._plain.itemsize)
        for name, kind in self._variable.items():
            sizes += np.fromiter(map(len, column[name]), int, len(column)) - len(kind.usual)
        data = self.write(column)
        return [data[start:end] for start, end in pairwise([0, *sizes.cumsum().tolist()])]

    def render(self, column: Column, without: Collection[str] = ()) -> list[str]:
        pieces: list[Iterable[str]] = [repeat("{", len(column))]
        notes: list[Iterable[str]] = []
        for name, field in self._shown_fields:
            if name in without:
                continue
            label = f'{", " if len(pieces) > 1 else ""}"{name}": '
            if not field.quiet:
                pieces += repeat(label), field.kind.render(column[name])
            elif len(shown := np.flatnonzero(self._differs_from_default(field, column))):
                texts = np.full(len(column), "", object)
                texts[shown] = [label + text for text in field.kind.render(column[name][shown])]
                pieces.append(texts.tolist())
            if field.note:
                notes.append(_render_notes(field.note, column[name]))
        return list(map("".join, zip(*pieces, *notes, repeat("}"), strict=False)))

    def _differs_from_default(self, field: Field, rows: Column) -> Column:
        if isinstance(field.kind, Variable):
            return field.kind.unusual(rows[field.name])
        differs: Column = rows[field.name] != (rows["type"] if field.default is Default.SAME_AS_TYPE else field.default)
        return differs

    def parse(self, values: list[Any]) -> Column:
        keys = {*self.fields, "note"}
        present = set[str]().union(*values) if first_misfit(values, [dict]) is None else None
        if present is None or not present <= keys:
            for index, value in enumerate(values):
                check_keys(index, value, keys, self.absent)
        rows = np.zeros(len(values), self.dtype)
        for name, field in self.fields.items():
            try:
                rows[name] = self._parse_field(field, values, rows, is_present=present is None or name in present)
            except Refusal as refusal:
                raise refusal.within(refusal.index, f".{name}") from None
        return rows

    def _parse_field(self, field: Field, values: list[Any], rows: Column, is_present: bool) -> Column:
        name = field.name
        with suppress(KeyError):  # Most fields are in every record.
            return field.kind.parse(list(map(itemgetter(name), values)))
        given = [index for index, value in enumerate(values) if name in value] if is_present else []
        try:
            parsed = field.kind.parse([values[index][name] for index in given])
        except Refusal as refusal:
            raise refusal.within(given[refusal.index], "") from None
        column = rows[name]
        omitted = np.delete(np.arange(len(values)), given)
        column[given] = parsed
        match field.default:
            case Default.REQUIRED:
                raise Refusal(int(omitted[0]), "is missing")
            case Default.SAME_AS_TYPE:
                column[omitted] = rows["type"][omitted]
            case Default.FRESH:
                column[omitted] = 0  # Until `give_ids`, which knows the whole file.
            case _:
                column[omitted] = field.kind.parse([field.default])
        return column

    def schema(self) -> Schema:
        properties = {
            name: {"description": field.description, **field.kind.schema()}
            | ({} if isinstance(field.default, Default) else {"default": json.loads(json.dumps(field.default))})
            for name, field in self.fields.items()
        }
        return {
            "type": "object",
            "properties": properties | {"note": dict(NOTE_SCHEMA)},
            "required": [name for name, field in self.fields.items() if field.default is Default.REQUIRED],
            "additionalProperties": False,
        }


def check_keys(index: int, value: object, keys: Collection[str], absent: Mapping[str, str]) -> None:
    """Refuses anything but an object that has each key once, and no key outside `keys`."""
    if isinstance(value, RepeatedKeys):
        raise Refusal(index, f"has the key {quote(value.key)} twice", key=value.key)
    if not isinstance(value, dict):
        raise wrong_value(index, "an object", value)
    for key in value:
        if key in absent:
            raise Refusal(index, f"cannot be stored in this file: it is only {absent[key]}", f".{key}")
        if key not in keys:
            close = difflib.get_close_matches(key[:40], keys, n=1)
            advice = f'did you mean "{close[0]}"?' if close else f"the keys are {', '.join(sorted(keys))}"
            raise Refusal(index, f"has the unknown key {quote(key)}; {advice}", key=key)


def _render_notes(note: Callable[[int], str], column: Column) -> list[str]:
    numbers = column.view(f"<u{column.dtype.itemsize}")
    return map_distinct(numbers, lambda number: f', "note": "{text}"' if (text := note(number)) else "")
