"""Parts that only one kind of record has, and whose text does not follow from the schema alone."""

from mdl_ls.mdx import values
from mdl_ls.mdx.cells import Choice, Number
from mdl_ls.mdx.draft import LAST, Draft
from mdl_ls.mdx.flags import Flags
from mdl_ls.mdx.geometry import only_block
from mdl_ls.mdx.parts import Part, Sized
from mdl_ls.mdx.reader import Reader
from mdl_ls.mdx.rows import show_rows
from mdl_ls.mdx.tracks import GLOBAL_SEQUENCE
from mdl_ls.mdx.writer import Writer, word
from mdl_ls.model import Entity
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.schema import Field
from mdl_ls.schema.emitters import PARTICLE_EMITTER2, SEGMENT_COLOR
from mdl_ls.schema.geometry import GEOSET_ANIM
from mdl_ls.schema.header import GLOBAL_SEQUENCES
from mdl_ls.schema.nodes import COLLISION_SHAPE, EVENT_OBJECT
from mdl_ls.syntax import Statement
from mdl_ls.wording import counted


def _each_packed(cell: Number, entity: Entity, writer: Writer) -> list[bytes]:
    return [cell.pack(item, entity, writer) for item in entity.all(cell.name) if isinstance(item, Statement)]


class Durations(Part):
    _DURATION = Number(GLOBAL_SEQUENCES.fields["Duration"])

    def decode(self, reader: Reader, draft: Draft) -> None:
        draft.heading = values.whole(reader.left // 4)
        while reader.left:
            self._DURATION.decode(reader, draft)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        return b"".join(_each_packed(self._DURATION, entity, writer))


class Position(Number):
    """An id that is the block's position where the text leaves it out."""

    def __init__(self, field: Field) -> None:
        super().__init__(field, default=0)

    def absent(self, entity: Entity, writer: Writer) -> bytes:
        return word(writer.positions[self.name][entity])


_TINTED = 0x2


class TintFlags(Flags):
    """A geoset animation's flags, one of which the text gives by having a `Color` at all."""

    def __init__(self) -> None:
        super().__init__(GEOSET_ANIM, other_bits=_TINTED)

    def bits(self, entity: Entity, writer: Writer) -> int:
        colors = entity.all("Color")
        is_tinted = any(isinstance(item, Statement) or "unused" not in writer.items(item.head) for item in colors)
        return super().bits(entity, writer) | (_TINTED if is_tinted else 0)


class Tint(Number):
    def __init__(self) -> None:
        super().__init__(GEOSET_ANIM.fields["Color"])

    def absent(self, entity: Entity, writer: Writer) -> bytes:
        noted = None if self.name in entity.items else writer.noted(entity.head, "color", self.unhide)
        return noted or super().absent(entity, writer)


class UnusedTint(Part):
    """Has no bytes. Once the tracks are known, it hides a colour that the flags switch off."""

    def __init__(self, tint: Tint) -> None:
        self._tint = tint

    def decode(self, reader: Reader, draft: Draft) -> None:
        if draft.stored["flags"][0] & _TINTED:
            return
        draft.withdraw(self._tint.name)
        if stored := draft.stored.get(self._tint.name):
            draft.items += self._tint.hide(b"color", stored)
        for track in draft.blocks(LAST):
            if track.field is self._tint.field:
                track.items.append(b"unused")

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        return b""


class SegmentColors(Part):
    _FIELD = PARTICLE_EMITTER2.fields["SegmentColor"]
    _COLOR = Number(SEGMENT_COLOR.fields["Color"])

    def decode(self, reader: Reader, draft: Draft) -> None:
        block = draft.block(self._FIELD)
        block.closing = b"},"
        for _ in range(3):
            self._COLOR.decode(reader, block)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        block = only_block(entity, self._FIELD, writer)
        colors = _each_packed(self._COLOR, block, writer) if block else [self._COLOR.absent(entity, writer)] * 3
        if block and len(colors) != 3:
            writer.refuse(block.name_span(), f"`SegmentColor` takes 3 colours, and has {len(colors)}")
        return b"".join(colors)


class EventTrack(Part):
    _FIELD = EVENT_OBJECT.fields["EventTrack"]
    _TAG = _FIELD.tag or b""

    def decode(self, reader: Reader, draft: Draft) -> None:
        if reader.peek() != self._TAG:
            draft.items.append(b"no-track")
            return
        reader.expect(self._TAG)
        count, track = reader.word("the count of times"), draft.block(self._FIELD)
        GLOBAL_SEQUENCE.decode(reader, track)
        show_rows(reader.take(4 * count, "the times of an event"), "<i4", 1, reader, track, braced=False)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        if track := only_block(entity, self._FIELD, writer):
            times = writer.integers(track, 4)
            return self._TAG + word(len(times)) + GLOBAL_SEQUENCE.encode(track, writer) + times.tobytes()
        return b"" if "no-track" in writer.items(entity.head) else self._TAG + word(0) + word(-1)


class Shape(Part):
    """A collision shape's kind, its points and perhaps a radius."""

    _KIND = Choice(COLLISION_SHAPE, "shape")
    _POINTS = COLLISION_SHAPE.fields["Vertices"]
    _RADIUS = Number(COLLISION_SHAPE.fields["BoundsRadius"])
    _ROUND = ("Sphere", "Cylinder")

    @staticmethod
    def _point_count(name: str) -> int:
        return 1 if name == "Sphere" else 2

    def decode(self, reader: Reader, draft: Draft) -> None:
        kind = reader.word("the kind of shape")
        if kind >= len(self._KIND.names):
            raise reader.damage(f"{kind} is not a kind of collision shape", back=4)
        self._KIND.show(kind, draft)
        name = self._KIND.names[kind]
        points = reader.take(12 * self._point_count(name), f"the points of a `{name}`")
        show_rows(points, "<f4", 3, reader, draft.block(self._POINTS))
        if name in self._ROUND:
            self._RADIUS.decode(reader, draft)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        chosen, points = self._KIND.chosen(entity, writer), only_block(entity, self._POINTS, writer)
        kind = chosen.number if chosen else 0
        name, radius = self._KIND.names[kind], self._RADIUS.encode(entity, writer)
        if points is None or points.row_count != self._point_count(name):
            message = f"MDX stores a `{name}` as {counted(self._point_count(name), 'point')} in `Vertices`"
            writer.refuse((points or entity).name_span(), message)
            return b""
        if name not in self._ROUND and any(radius):
            writer.refuse(entity.name_span(entity.items[self._RADIUS.name]), f"MDX stores no radius for a `{name}`")
        stored = word(kind) + writer.floats(points)
        return stored + radius if name in self._ROUND else stored


def _usual_variant(version: int) -> int:
    return 3 if version >= 1800 else 0


def _variant(entity: Entity, writer: Writer) -> int:
    noted = writer.noted(entity.head, "variant", lambda text: mdx_comments.whole_number(text, below=256))
    return _usual_variant(writer.version) if noted is None else noted


class SizedCamera(Sized):
    """The top byte of a camera's size is a variant."""

    def read_size(self, reader: Reader, draft: Draft) -> int:
        variant, size = divmod(super().read_size(reader, draft), 1 << 24)
        draft.stored["variant"] = bytes([variant])
        if variant != _usual_variant(reader.version):
            draft.items.append(b"variant=%d" % variant)
        return size

    def size_word(self, size: int, entity: Entity, writer: Writer) -> bytes:
        if size >> 24:
            writer.refuse(entity.name_span(), "MDX has room for 16 MB in a camera")
        return word(size | _variant(entity, writer) << 24)


class CameraExtra(Part):
    _VARIANTS, _SIZE = (1, 2), 12

    def decode(self, reader: Reader, draft: Draft) -> None:
        if draft.stored["variant"][0] in self._VARIANTS:
            draft.items.append(mdx_comments.hex_item("extra", reader.take(self._SIZE, "this variant of camera")))

    def _read(self, text: bytes) -> bytes:
        if len(text) != 2 * self._SIZE:
            raise ValueError(text)
        return mdx_comments.hex_bytes(text)

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        if _variant(entity, writer) not in self._VARIANTS:
            return b""
        return writer.noted(entity.head, "extra", self._read) or bytes(self._SIZE)
