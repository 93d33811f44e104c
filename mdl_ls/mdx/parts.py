"""What a part of a record is, and the parts that give records their structure."""

from collections.abc import Sequence
from functools import cache

from mdl_ls.mdx import values
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.reader import Reader
from mdl_ls.mdx.writer import Writer, word
from mdl_ls.model import Entity
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.schema import Field


class Part:
    """Some bytes of a record, and the text that stands for them."""

    since = 800
    until: int | None = None

    def decode(self, reader: Reader, draft: Draft) -> None:
        raise NotImplementedError

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        raise NotImplementedError


class Group(Part):
    """Parts in a row, without those that the version lacks."""

    def __init__(self, *parts: Part) -> None:
        self.parts = parts
        self._in_version = cache(self._select)

    def _select(self, version: int) -> Sequence[Part]:
        return [part for part in self.parts if part.since <= version <= (part.until or version)]

    def decode(self, reader: Reader, draft: Draft) -> None:
        for part in self._in_version(reader.version):
            part.decode(reader, draft)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        return b"".join([part.encode(entity, writer) for part in self._in_version(writer.version)])


class Tail(Part):
    """Whatever is left of a record."""

    def __init__(self, item: str = "tail") -> None:
        self._item = item

    def decode(self, reader: Reader, draft: Draft) -> None:
        if reader.left:
            draft.items.append(mdx_comments.hex_item(self._item, reader.rest()))

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        return writer.noted(entity.head, self._item, mdx_comments.hex_bytes) or b""


class Sized(Group):
    """Parts after a size that counts its own four bytes."""

    def __init__(self, *parts: Part, tail: str = "tail") -> None:
        super().__init__(*parts, Tail(tail))

    def read_size(self, reader: Reader, draft: Draft) -> int:
        return reader.word(f"the size of a `{draft.field.name}`")

    def size_word(self, size: int, entity: Entity, writer: Writer) -> bytes:
        return word(size)

    def decode(self, reader: Reader, draft: Draft) -> None:
        outer_end = reader.enter(self.read_size(reader, draft), draft.field.name)
        super().decode(reader, draft)
        reader.leave(outer_end)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        body = super().encode(entity, writer)
        return self.size_word(len(body) + 4, entity, writer) + body


def blocks_of(entity: Entity, field: Field) -> list[Entity]:
    return [child for child in entity.children if child.field is field]


class Each(Part):
    """Records up to the end of the chunk: the entries of a list such as `Textures`."""

    def __init__(self, field: Field, record: Part) -> None:
        self.field = field
        self.record = record

    def decode(self, reader: Reader, draft: Draft) -> None:
        count = 0
        while reader.left:
            self.record.decode(reader, draft.block(self.field))
            count += 1
        draft.heading = values.whole(count)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        return b"".join([self.record.encode(child, writer) for child in blocks_of(entity, self.field)])


class Counted(Part):
    """Any tag, a count, and that many records."""

    def __init__(self, field: Field, record: Part, tag: bytes = b"") -> None:
        self._field = field
        self._record = record
        self._tag = tag

    def decode(self, reader: Reader, draft: Draft) -> None:
        if self._tag:
            reader.expect(self._tag)
        count = reader.word("a count")
        if count * 8 > reader.left:
            raise reader.damage(f"{count:,} of `{self._field.name}` do not fit in {reader.left:,} bytes", back=4)
        for _ in range(count):
            self._record.decode(reader, draft.block(self._field))

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        records = [self._record.encode(child, writer) for child in blocks_of(entity, self._field)]
        return b"".join([self._tag, word(len(records)), *records])
