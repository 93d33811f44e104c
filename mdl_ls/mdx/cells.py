"""The parts of fixed size that hold one field: numbers, strings and choices."""

import math
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mdl_ls.mdx import nans, values
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.parts import Part, blocks_of
from mdl_ls.mdx.reader import Reader
from mdl_ls.mdx.writer import TOO_LARGE_FOR_FLOAT, Writer, limits, out_of_range, word
from mdl_ls.model import Entity
from mdl_ls.model.entities import integer_of
from mdl_ls.model.mdx_text import mdx_comments, mdx_strings
from mdl_ls.model.tables import spelling
from mdl_ls.schema import Field, Kind
from mdl_ls.schema.types import COLOR, NAME_BYTES
from mdl_ls.syntax import Span, Statement, to_float


class Cell(Part):
    size = 4

    def __init__(self, field: Field, within: Field | None = None) -> None:
        """`within` is the block, such as `Target`, in which the text has this field."""
        self.field = field
        self.within = within
        self.since, self.until = field.since, field.until
        self.name = field.name
        self._static = field.wants_static
        self._what = f"`{field.name}`"

    def show(self, stored: bytes, draft: Draft) -> None:
        raise NotImplementedError

    def pack(self, statement: Statement, entity: Entity, writer: Writer) -> bytes:
        raise NotImplementedError

    def absent(self, entity: Entity, writer: Writer) -> bytes:
        return bytes(self.size)

    def decode(self, reader: Reader, draft: Draft) -> None:
        if self.within:
            draft = draft.only_block(self.within)
        stored = draft.stored[self.name] = reader.take(self.size, self._what)
        self.show(stored, draft)

    def found(self, entity: Entity) -> list[Statement | Entity]:
        if self.within is None:
            return entity.all(self.name)
        owners = [entity, *blocks_of(entity, self.within)]
        return [item for owner in owners if self.field in owner.kind.members for item in owner.all(self.name)]

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        item = entity.items.get(self.name)
        if self.within is None and self.name not in entity.repeats:
            return self.pack(item, entity, writer) if type(item) is Statement else self.absent(entity, writer)
        given = [(item, self.pack(item, entity, writer)) for item in self.found(entity) if type(item) is Statement]
        return writer.agreed(entity, self._what, given) if given else self.absent(entity, writer)


class Number(Cell):
    """A number or a vector."""

    def __init__(
        self,
        field: Field,
        within: Field | None = None,
        code: str | None = None,
        quiet: bool = False,
        default: int | None = None,
        reverse: bool | None = None,
    ) -> None:
        """`quiet` leaves the line out at its default. Colours are reversed, unless `reverse` says otherwise."""
        super().__init__(field, within)
        self._code = code or ("i" if field.type.integer else "f")
        self._count = field.type.width or 1
        self._struct = struct.Struct(f"<{self._count}{'I' if self._code == 'i' else self._code}")
        self.size = self._struct.size
        self._step = -1 if (field.type is COLOR if reverse is None else reverse) else 1
        self._quiet = quiet
        self._braced = bool(field.type.width)
        self._words = {word(named.value): values.word(named.name) for named in field.words}
        given = field.default if default is None else default
        parts = given if isinstance(given, tuple) else [given] * self._count
        self.default = None if given is None else self.packed([str(part).encode() for part in parts])

    def packed(self, texts: Sequence[bytes]) -> bytes:
        """Raises `OverflowError` for a number that does not fit."""
        if self._code == "f":
            numbers = [to_float(text) for text in texts[:: self._step]]
            if not math.isfinite(sum(numbers)) and any(map(_overflows, texts)):
                raise OverflowError
            return self._struct.pack(*numbers)
        least, most = limits(self.size // self._count)
        wholes = [int(text) for text in texts]
        if min(wholes) < least or max(wholes) > most:
            raise OverflowError
        return self._struct.pack(*[whole & most for whole in wholes])

    def _usual(self, texts: list[bytes]) -> bytes | None:
        """As `packed`, and quicker, for nearly all numbers."""
        try:
            numbers = list(map(float if self._code == "f" else int, texts[:: self._step]))
            return self._struct.pack(*numbers) if math.isfinite(sum(numbers)) else None
        except (struct.error, OverflowError):
            return None

    def _nan_items(self, stored: bytes) -> list[bytes]:
        return nans.nan_items(np.frombuffer(stored, "<f4")[:: self._step])

    def show(self, stored: bytes, draft: Draft, items: Sequence[bytes] = ()) -> None:
        if stored != self.default or not self._quiet or items:
            value = self._words.get(stored) or _spelled(stored, self._code, self._step, self._braced)
            draft.line(self.name, value, items if value.is_finite else [*items, *self._nan_items(stored)], self._static)

    def hide(self, item: bytes, stored: bytes) -> list[bytes]:
        """The comment item that holds the value in place of a line. A NaN is given by its bits."""
        if stored == self.default:
            return []
        texts = [
            b"0x" + stored[4 * index : 4 * index + 4][::-1].hex().encode() if text.endswith(b"nan") else text
            for index, text in enumerate(_spelled(stored, self._code).args)
        ]
        return [item + b"=" + b",".join(texts[:: self._step])]

    def unhide(self, value: bytes) -> bytes:
        texts = value.split(b",")
        if len(texts) != self._count:
            raise ValueError(value)
        bits = {index: text for index, text in enumerate(texts[:: self._step]) if text.startswith(b"0x")}
        for text in texts:
            float(b"0" if text.startswith(b"0x") else text)  # `to_float` would take any word for NaN.
        stored = bytearray(self.packed([b"0" if text.startswith(b"0x") else text for text in texts]))
        for index, text in bits.items():
            stored[4 * index : 4 * index + 4] = word(mdx_comments.whole_number(text))
        return bytes(stored)

    def pack(self, statement: Statement, entity: Entity, writer: Writer) -> bytes:
        if statement.shape == "w":
            return word(integer_of(statement, self.field))
        if statement.plain and (stored := self._usual(statement.args)):
            return stored
        try:
            stored = self.packed(statement.args[: self._count])
        except OverflowError:
            message = TOO_LARGE_FOR_FLOAT if self._code == "f" else out_of_range(self.name, self.size // self._count)
            writer.refuse(entity.value_span(statement), message)
            return bytes(self.size)
        if statement.plain or self._code != "f":
            return stored
        numbers = np.frombuffer(stored, "<f4").copy()
        in_order = numbers[:: self._step]
        writer.noted(statement, "nan", lambda text: nans.restore_nans(in_order, mdx_comments.whole_numbers(text)))
        return numbers.tobytes()

    def under(self, track: Entity, writer: Writer) -> bytes | None:
        return writer.noted(track.head, "static", self.unhide)

    def absent(self, entity: Entity, writer: Writer) -> bytes:
        if self.field.wants_static:
            for track in self.found(entity):
                if isinstance(track, Entity) and (stored := self.under(track, writer)):
                    return stored
        if self.default is None:
            writer.refuse(entity.name_span(), f"this `{entity.field.name}` has no `{self.name}`, which MDX needs")
        return self.default or bytes(self.size)


@lru_cache(4096)
def _spelled(stored: bytes, code: str, step: int = 1, braced: bool = False) -> values.Value:
    """Ids, defaults and extents come again and again."""
    if code == "f":
        texts = spelling.spelled(np.frombuffer(stored, "<f4"))
    else:
        texts = [b"%d" % number for (number,) in struct.iter_unpack("<" + code, stored)]
    return values.numbers(texts[::step], braced)


def _overflows(text: bytes) -> bool:
    return math.isinf(to_float(text)) and b"inf" not in text.lower()


def _shown_string(stored: bytes, may_span_lines: bool = False) -> tuple[bytes, list[bytes]]:
    content, terminator, _ = stored.partition(b"\0")
    text, items = mdx_strings.shown(content, may_span_lines)
    return text, items if terminator else [*items, b"unterminated"]


def _packed_string(statement: Statement, size: int, entity: Entity, writer: Writer) -> bytes:
    items = writer.items(statement)
    content = mdx_strings.stored(statement.args[0][1:-1], items)
    if len(content) >= size + ("unterminated" in items):
        message = f"this text takes {len(content):,} bytes, and MDX has room for {size - 1}"
        writer.refuse(entity.arg_span(statement), message)
    elif b"\0" in content:
        writer.refuse(entity.arg_span(statement), "this text holds a zero byte, which would end it in MDX")
    return content.ljust(size, b"\0")


class Text(Cell):
    def __init__(self, field: Field, within: Field | None = None, quiet: bool = False, lines: bool = False) -> None:
        """With `lines`, line breaks are usual in it."""
        super().__init__(field, within)
        self.size = (field.max_bytes or 0) + 1
        self._quiet = quiet
        self._lines = lines

    def show(self, stored: bytes, draft: Draft) -> None:
        if stored[0] or not self._quiet:
            text, items = _shown_string(stored, self._lines)
            draft.line(self.name, values.string(text), items)

    def pack(self, statement: Statement, entity: Entity, writer: Writer) -> bytes:
        return _packed_string(statement, self.size, entity, writer)


class Name(Part):
    """The name in a block's heading."""

    def decode(self, reader: Reader, draft: Draft) -> None:
        text, items = _shown_string(reader.take(NAME_BYTES + 1, "a name"))
        draft.heading = values.string(text)
        draft.items += items

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        return _packed_string(entity.head, NAME_BYTES + 1, entity, writer)


def _value_item(number: int, shown: int) -> list[bytes]:
    return [] if number == shown else [b"value=%d" % number]


def _with_noted_value(number: int, stand_in: int, count: int, statement: Statement, writer: Writer) -> int:
    """The number past the `count` named ones that a comment gives, while the line still shows its stand-in."""
    noted = writer.noted(statement, "value", mdx_comments.whole_number) or 0
    return noted if number == stand_in and noted >= count else number


class Switch(Cell):
    """A flag that takes a whole word."""

    def show(self, stored: bytes, draft: Draft) -> None:
        if number := int.from_bytes(stored, "little"):
            draft.line(self.name, values.NONE, _value_item(number, 1))

    def pack(self, statement: Statement, entity: Entity, writer: Writer) -> bytes:
        number = checked(int(statement.args[0]), entity.value_span(statement), writer) if statement.args else 1
        return word(_with_noted_value(number, 1, 2, statement, writer))


def checked(number: int, span: Span, writer: Writer) -> int:
    """A number that has to fit in 32 bits, without a sign."""
    least, most = limits(4)
    if not least <= number <= most:
        writer.refuse(span, f"MDX stores this as a whole number from {least} to {most}")
    return number & most


class Named(Cell):
    """A number that the text gives as a word after the keyword."""

    def show(self, stored: bytes, draft: Draft) -> None:
        number = int.from_bytes(stored, "little")
        named = next((named for named in self.field.words if named.value == number), self.field.words[0])
        draft.line(self.name, values.word(named.name), _value_item(number, named.value))

    def pack(self, statement: Statement, entity: Entity, writer: Writer) -> bytes:
        return word(_with_noted_value(integer_of(statement, self.field), 0, len(self.field.words), statement, writer))


class Chosen(NamedTuple):
    line: Statement
    number: int


class Choice(Part):
    """A number that the text gives as one of several flags. With none of them, it is 0."""

    def __init__(self, kind: Kind, group: str) -> None:
        self.names = [member.name for member in kind.members if member.choice == group]
        self._group = group

    def decode(self, reader: Reader, draft: Draft) -> None:
        self.show(reader.word(f"the {self._group}"), draft)

    def show(self, number: int, draft: Draft) -> None:
        shown = number if number < len(self.names) else 0
        draft.line(self.names[shown], values.NONE, _value_item(number, shown))

    def chosen(self, entity: Entity, writer: Writer) -> Chosen | None:
        items = entity.items
        given = [Chosen(item, n) for n, name in enumerate(self.names) if type(item := items.get(name)) is Statement]
        if len(given) > 1:
            first, second = given[:2]
            both = f"`{self.names[first.number]}` and `{self.names[second.number]}`"
            writer.refuse(entity.name_span(second.line), f"MDX has room for only one of {both}")
        return given[0] if given else None

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        chosen = self.chosen(entity, writer)
        return word(_with_noted_value(chosen.number, 0, len(self.names), chosen.line, writer) if chosen else 0)
