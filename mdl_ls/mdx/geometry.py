"""Tables: vertices and their like, index lists, matrix groups, skin weights and bind poses."""

from itertools import accumulate, groupby, pairwise

import numpy as np

from mdl_ls.errors import MdlError
from mdl_ls.mdx import values
from mdl_ls.mdx.cells import Number
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.parts import Group, Part, blocks_of
from mdl_ls.mdx.reader import Reader
from mdl_ls.mdx.rows import show_rows
from mdl_ls.mdx.writer import Writer, limits, out_of_range, word
from mdl_ls.model import Entity, tables
from mdl_ls.model.counts import group_lines
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.tables import spelling, weights
from mdl_ls.schema import Field, Kind
from mdl_ls.schema.geometry import BIND_POSE, FACES, GEOSET, MATRICES
from mdl_ls.syntax import Statement, tokenize
from mdl_ls.syntax.limits import MAX_STATEMENT_TOKENS
from mdl_ls.syntax.tokens import NUMBERS

_TRIANGLES = 4


def only_block(entity: Entity, field: Field, writer: Writer) -> Entity | None:
    blocks = blocks_of(entity, field)
    for block in blocks[1:]:
        writer.refuse(block.name_span(), f"`{field.name}` is given twice, and MDX has room for one")
    return blocks[0] if blocks else None


def _array(tag: bytes, stored: bytes, element_size: int) -> bytes:
    return tag + word(len(stored) // element_size) + stored


def _words(tag: bytes, numbers: list[int]) -> bytes:
    return _array(tag, b"".join(map(word, numbers)), 4)


class Vectors(Part):
    """The rows of a table of floats: after a tag and a count, or without them up to the end of the chunk."""

    def __init__(self, field: Field, tag: bytes | None = None) -> None:
        self._tag = tag
        self._width = field.type.width or 1

    def decode(self, reader: Reader, draft: Draft) -> None:
        size = 4 * self._width
        if self._tag is None:
            stored = reader.take(-(-reader.left // size) * size, "whole rows")
        else:
            stored = reader.array(self._tag, size)
        show_rows(stored, "<f4", self._width, reader, draft)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        stored = writer.floats(entity)
        return stored if self._tag is None else _array(self._tag, stored, 4 * self._width)


class Table(Part):
    """A table that its block has once. An `optional` one is stored only if the text has it."""

    def __init__(self, field: Field, tag: bytes, optional: bool = False) -> None:
        self._field = field
        self._tag = tag
        self._optional = optional
        self._rows = Vectors(field, tag)

    def decode(self, reader: Reader, draft: Draft) -> None:
        if not self._optional or reader.peek() == self._tag:
            self.decode_rows(reader, draft.block(self._field))

    def decode_rows(self, reader: Reader, table: Draft) -> None:
        self._rows.decode(reader, table)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        if table := only_block(entity, self._field, writer):
            return self.encode_rows(table, writer)
        return b"" if self._optional else self.absent(entity, writer)

    def encode_rows(self, table: Entity, writer: Writer) -> bytes:
        return self._rows.encode(table, writer)

    def absent(self, entity: Entity, writer: Writer) -> bytes:
        return self._tag + word(0)


class VertexGroup(Table):
    def __init__(self) -> None:
        super().__init__(GEOSET.fields["VertexGroup"], b"GNDX")

    def decode_rows(self, reader: Reader, table: Draft) -> None:
        show_rows(reader.array(self._tag, 1), "u1", 1, reader, table, braced=False)

    def encode_rows(self, table: Entity, writer: Writer) -> bytes:
        # Retera Model Studio spells the 255 of an unbound vertex as -1.
        return _array(self._tag, writer.integers(table, 1, least=-1).tobytes(), 1)

    def absent(self, entity: Entity, writer: Writer) -> bytes:
        """In the oldest syntax, each group says how many of the next vertices are its own."""
        groups, vertices = entity.child("Groups"), entity.child("Vertices")
        counts = [max(group.integer("VertexCount") or 0, 0) for group in groups.children] if groups else []
        if groups and any(counts):
            if (
                len(counts) > 256
                or "Matrices" in groups.items
                or sum(counts) != (vertices.row_count if vertices else 0)
            ):
                writer.refuse(groups.name_span(), "these `VertexCount` lines do not give each vertex one group")
                return b""
            return _array(self._tag, b"".join([bytes([group]) * count for group, count in enumerate(counts)]), 1)
        return super().absent(entity, writer)


class SkinWeights(Table):
    def __init__(self) -> None:
        super().__init__(GEOSET.fields["SkinWeights"], b"SKIN", optional=True)

    def _usual_width(self, version: int) -> int:
        return 2 if version >= weights.WIDE_SINCE else 1

    def decode_rows(self, reader: Reader, table: Draft) -> None:
        count, width = int.from_bytes(reader.peek(4), "little"), self._usual_width(reader.version)
        # Tools disagree on the version at which the numbers widen. The tag after them settles it.
        if reader.peek(8 + count * width) != b"UVAS" and reader.peek(8 + count * (3 - width)) == b"UVAS":
            width = 3 - width
            table.items.append(b"width=%d" % width)
        stored = reader.array(self._tag, width)
        if count % 8:
            raise reader.damage(f"{count:,} skin numbers are not 8 for each vertex", back=len(stored) + 4)
        show_rows(stored, f"<u{width}", 8, reader, table, braced=reader.fan_dialect)

    def encode_rows(self, table: Entity, writer: Writer) -> bytes:
        noted = writer.noted(table.head, "width", lambda text: [b"1", b"2"].index(text) + 1)
        width = noted or self._usual_width(writer.version)
        numbers = writer.integers(table, width)
        if len(numbers) % 8:
            writer.refuse(table.name_span(), f"`SkinWeights` takes 8 numbers for each vertex, and has {len(numbers):,}")
        return _array(self._tag, numbers.tobytes(), width)


def _shown_sizes(sizes: list[int], total: int) -> list[int]:
    """Lengths that add up to the total: those stored, cut short or with one more for the rest."""
    if sum(sizes) == total:
        return sizes
    ends = [min(end, total) for end in accumulate(sizes, initial=0)]
    return [end - start for start, end in pairwise(ends if ends[-1] == total else [*ends, total])]


def _shown_lists(kinds: list[int], sizes: list[int], total: int) -> tuple[list[int], list[int]]:
    """As `_shown_sizes`, with a known kind for each list, and without the empty lists that MDL cannot spell."""
    sizes = _shown_sizes(sizes, total)
    if len(kinds) == len(sizes) and all(sizes) and max(kinds, default=0) < len(FACES.members):
        return kinds, sizes
    kinds = [kind if kind < len(FACES.members) else _TRIANGLES for kind in kinds] + [_TRIANGLES] * len(sizes)
    return [kind for kind, size in zip(kinds, sizes, strict=False) if size], [size for size in sizes if size]


def _size_items(sizes: list[int], total: int) -> list[bytes]:
    return [mdx_comments.list_item("sizes", sizes), b"total=%d" % total]


def _noted_sizes(block: Entity, total: int, writer: Writer) -> list[int] | None:
    sizes = writer.noted(block.head, "sizes", mdx_comments.whole_numbers)
    return sizes if writer.noted(block.head, "total", mdx_comments.whole_number) == total else None


def _read_words(reader: Reader, tag: bytes) -> list[int]:
    numbers: list[int] = np.frombuffer(reader.array(tag, 4), "<u4").tolist()
    return numbers


class Faces(Part):
    _FIELD = GEOSET.fields["Faces"]

    def decode(self, reader: Reader, draft: Draft) -> None:
        stored_kinds, stored_sizes = _read_words(reader, b"PTYP"), _read_words(reader, b"PCNT")
        indices, faces = reader.array(b"PVTX", 2), draft.block(self._FIELD)
        kinds, sizes = _shown_lists(stored_kinds, stored_sizes, len(indices) // 2)
        faces.heading = values.two_counts(len(sizes), len(indices) // 2)
        if (kinds, sizes) != (stored_kinds, stored_sizes):
            faces.items += mdx_comments.list_item("kinds", stored_kinds), *_size_items(stored_sizes, sum(sizes))
        start, primitives = 0, None
        for (kind, size), lists in groupby(zip(kinds, sizes, strict=True)):
            if primitives is None or primitives.field.bit != kind:
                primitives = faces.block(FACES.members[kind], place="")
            count = len(list(lists))
            reader.spend(4 * count if size > 16 else 1)
            show_rows(indices[start : (start := start + 2 * size * count)], "<u2", size, reader, primitives)
        if primitives is None:  # Some readers expect the word.
            faces.block(FACES.members[_TRIANGLES])

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        faces = only_block(entity, self._FIELD, writer)
        kinds: list[int] = []
        sizes: list[int] = []
        lists = faces.children if faces else []
        indices = b"".join([writer.integers(primitives, 2).tobytes() for primitives in lists])
        for primitives in lists:
            kinds += [primitives.field.bit or 0] * primitives.row_count
            sizes += tables.Table(primitives).list_sizes()
        if faces and (noted_sizes := _noted_sizes(faces, sum(sizes), writer)) is not None:
            noted_kinds = writer.noted(faces.head, "kinds", mdx_comments.whole_numbers) or []
            if _shown_lists(noted_kinds, noted_sizes, len(indices) // 2) == (kinds, sizes):
                kinds, sizes = noted_kinds, noted_sizes
        return _words(b"PTYP", kinds) + _words(b"PCNT", sizes) + _array(b"PVTX", indices, 2)


class Groups(Part):
    _FIELD = GEOSET.fields["Groups"]
    _MOST_IDS = MAX_STATEMENT_TOKENS // 2 - 4

    def decode(self, reader: Reader, draft: Draft) -> None:
        stored_sizes, groups = _read_words(reader, b"MTGC"), draft.block(self._FIELD)
        ids = spelling.spelled(np.frombuffer(stored := reader.array(b"MATS", 4), "<i4"))
        sizes = _shown_sizes(stored_sizes, len(stored) // 4)
        if max(sizes, default=0) > self._MOST_IDS:
            raise MdlError(f"a matrix group has {max(sizes):,} bones, which is past the limit of {self._MOST_IDS:,}")
        groups.heading = values.two_counts(len(sizes), len(stored) // 4)
        if sizes != stored_sizes:
            groups.items += _size_items(stored_sizes, len(ids))
        for start, end in pairwise(accumulate(sizes, initial=0)):
            groups.line(MATRICES.name, values.numbers(ids[start:end], braced=True))

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        groups = only_block(entity, self._FIELD, writer)
        lines = group_lines(groups) if groups else []
        group_blocks = groups.children if groups else []
        for group in group_blocks:
            if len(group.all(MATRICES.name)) != 1:
                writer.refuse(group.name_span(), "a `Group` takes one `Matrices` line")
        sizes, ids = [len(line.args) for line in lines], [int(id_) for line in lines for id_ in line.args]
        least, most = limits(4)
        if ids and not least <= min(ids) <= max(ids) <= most:
            line = next(line for line in lines if not all(least <= int(id_) <= most for id_ in line.args))
            writer.refuse(entity.value_span(line), out_of_range(MATRICES.name, 4))
        noted = _noted_sizes(groups, len(ids), writer) if groups else None
        if noted is not None and _shown_sizes(noted, len(ids)) == sizes:
            sizes = noted
        return _words(b"MTGC", sizes) + _words(b"MATS", ids)


class Extent(Group):
    """Zeros are left out, as Blizzard's writer does, but never one corner alone."""

    def __init__(self, kind: Kind) -> None:
        radius = Number(kind.fields["BoundsRadius"], quiet=True)
        super().__init__(radius, Number(kind.fields["MinimumExtent"]), Number(kind.fields["MaximumExtent"]))

    def decode(self, reader: Reader, draft: Draft) -> None:
        super().decode(reader, draft)
        if draft.stored["MinimumExtent"] == draft.stored["MaximumExtent"] == bytes(12):
            draft.withdraw("MinimumExtent")
            draft.withdraw("MaximumExtent")


class BindPose(Part):
    _FIELD = BIND_POSE.fields["Matrices"]
    _OLD_ROW = Number(Field("Matrix", _FIELD.type, ""))

    def decode(self, reader: Reader, draft: Draft) -> None:
        stored = reader.take(reader.word("a count") * self._OLD_ROW.size, "the matrices")
        show_rows(stored, "<f4", 12, reader, draft.block(self._FIELD))

    def _old_row(self, item: Statement | Entity, entity: Entity, writer: Writer) -> bytes:
        if isinstance(item, Statement):
            return self._OLD_ROW.pack(item, entity, writer)
        tokens = tokenize(b"".join([leaf.text for leaf in item.block.leaves()][1:]))
        parts = [token for token in tokens if token.kind not in ("{", "}", ",", "comment")]
        if len(parts) == 12 and all(token.kind in NUMBERS for token in parts):
            try:
                return self._OLD_ROW.packed([token.text for token in parts])
            except OverflowError:
                pass
        writer.refuse(item.name_span(), "a `Matrix` takes 12 numbers that fit in a float")
        return b""

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        table, old_rows = only_block(entity, self._FIELD, writer), entity.all("Matrix")
        if table and old_rows:
            writer.refuse(table.name_span(), "`BindPose` takes `Matrices` or `Matrix` entries, not both")
        stored = writer.floats(table) if table else b"".join([self._old_row(row, entity, writer) for row in old_rows])
        return _array(b"", stored, self._OLD_ROW.size)
