"""What changes between versions in a layer: its textures, its shader and its rim light."""

from typing import NamedTuple

from mdl_ls.mdx import values
from mdl_ls.mdx.cells import Number, checked
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.parts import Part
from mdl_ls.mdx.reader import Reader
from mdl_ls.mdx.tracks import decode_track, encode_track
from mdl_ls.mdx.writer import Writer, word
from mdl_ls.model import Entity, implied
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.model.views.material import SLOT_FIELDS, Material, shader_id
from mdl_ls.model.views.newer_fields import SLOTS_SINCE
from mdl_ls.schema.materials import LAYER, SHADERS
from mdl_ls.syntax import Statement, excerpt
from mdl_ls.wording import listed

FRESNEL = [member for member in LAYER.members if member.name.startswith("Fresnel")]


class Texture(Number):
    """The one texture of a layer, up to version 1000."""

    def __init__(self) -> None:
        super().__init__(SLOT_FIELDS[0])
        self.until = SLOTS_SINCE - 1

    def pack(self, statement: Statement, entity: Entity, writer: Writer) -> bytes:
        if implied.written_slot(statement):
            message = f"texture slots need version {SLOTS_SINCE}; version {writer.version} cannot store them"
            writer.refuse(entity.value_span(statement), message)
        return super().pack(statement, entity, writer)


TEXTURE = Texture()


class FormerTexture(Part):
    since = SLOTS_SINCE

    def decode(self, reader: Reader, draft: Draft) -> None:
        draft.items += TEXTURE.hide(b"texture", reader.take(4, "a texture id"))

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        return writer.noted(entity.head, "texture", TEXTURE.unhide) or word(0)


class Shader(Part):
    since = SLOTS_SINCE

    def decode(self, reader: Reader, draft: Draft) -> None:
        id_ = reader.word("the shader")
        reader.needs_fan_dialect |= id_ not in SHADERS
        if id_ and (reader.fan_dialect or id_ not in SHADERS):
            draft.line("ShaderTypeId", values.whole(id_))
        elif id_:
            draft.line("Shader", values.string(SHADERS[id_].encode()))

    @staticmethod
    def _id(statement: Statement, entity: Entity, writer: Writer) -> int:
        if statement.shape == "i":
            return checked(int(statement.args[0]), entity.value_span(statement), writer)
        name = statement.args[0][1:-1]
        if name and shader_id(name) is None:
            known = listed([f"`{known}`" for known in SHADERS.values()], "or")
            writer.refuse(entity.value_span(statement), f"MDX has no number for `{excerpt(name)}`; write {known}")
        return shader_id(name) or 0

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        material = entity.parent
        lines = [*entity.all("Shader"), *entity.all("ShaderTypeId")]
        # One dialect still names the shader on the material.
        if (shared := material.statement("Shader")) and shared.args[0] != b'""':
            if (
                not lines
                and Material(material).layers_are_slots
                and len(material.children) > 1
                and entity is material.children[0]
            ):
                message = f"from version {SLOTS_SINCE} an HD material is one layer with slots, not a layer for each"
                writer.refuse(material.name_span(shared), message)
            lines.append(shared)
        ids = [(line, self._id(line, entity, writer)) for line in lines if isinstance(line, Statement)]
        return word(writer.agreed(entity, "the shader", ids) if ids else 0)


class _Slot(NamedTuple):
    number: int
    texture: bytes | None
    track: Entity | None


class Slots(Part):
    """A count, then for each slot its texture, its number and perhaps a track."""

    since = SLOTS_SINCE

    def decode(self, reader: Reader, draft: Draft) -> None:
        fixed: set[int] = set()
        count = reader.word("the count of texture slots")
        if count * 8 > reader.left:
            raise reader.damage(f"{count:,} texture slots do not fit in {reader.left:,} bytes", back=4)
        animated: list[tuple[Draft, int]] = []
        for position in range(count):
            texture, slot = reader.take(4, "a texture id"), reader.word("a texture slot")
            if reader.peek() != TEXTURE.field.tag:
                id_ = int.from_bytes(texture, "little", signed=True)
                if reader.fan_dialect and slot in SLOT_FIELDS:
                    draft.line(SLOT_FIELDS[slot].name, values.whole(id_), static=True, place=TEXTURE.name)
                else:
                    draft.line(TEXTURE.name, values.in_slot(id_, slot), static=True)
                fixed.add(slot)
                continue
            # One writer stores 0 for every animated slot, and means its position.
            zero_is_taken = 0 in fixed or any(earlier == 0 for _, earlier in animated[:1])
            is_misnumbered = slot not in SLOT_FIELDS or (slot == 0 and zero_is_taken)
            shown = min(position, len(SLOT_FIELDS) - 1) if is_misnumbered else slot
            reader.needs_fan_dialect |= shown != 0
            track = draft.block(SLOT_FIELDS[shown], place=TEXTURE.name)
            track.items += TEXTURE.hide(b"static", texture)
            decode_track(reader, track)
            animated.append((track, slot))
        for track, slot in animated:
            if slot != track.field.slot or slot in fixed:
                track.items.append(b"slot=%d,%d" % (slot, track.field.slot or 0))

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        slots: list[_Slot] = []
        halves: dict[tuple[int, bool], int] = {}  # Where a slot that has only its fixed value, or only its track, is.
        for field, item in entity.members():
            if field.slot is None:
                continue
            if isinstance(item, Statement):
                given = implied.slot_of(field, item) or 0
                texture = checked(int(item.args[0]), entity.value_span(item), writer)
                slot = _Slot(checked(given, entity.value_span(item), writer), word(texture), None)
            elif (noted := writer.noted(item.head, "slot", mdx_comments.whole_numbers)) and noted[1:] == [field.slot]:
                slots.append(_Slot(noted[0], None, item))
                continue
            else:
                slot = _Slot(field.slot, None, item)
            if (other := halves.pop((slot.number, slot.track is None), None)) is None:
                halves[slot.number, slot.track is not None] = len(slots)
                slots.append(slot)
            else:
                slots[other] = _Slot(
                    slot.number, slot.texture or slots[other].texture, slot.track or slots[other].track
                )
        pieces = [word(len(slots))]
        for number, fixed, track in slots:
            pieces += fixed or (track and TEXTURE.under(track, writer)) or word(0), word(number)
            pieces.append(encode_track(track, writer) if track else b"")
        return b"".join(pieces)


class EarlyFresnel(Part):
    """The rim light came with version 1000, but mdx-m3-viewer stores it in version 900 too."""

    since, until = 900, 999

    def __init__(self, cells: list[Number]) -> None:
        self._cells = cells

    def decode(self, reader: Reader, draft: Draft) -> None:
        if reader.left >= sum(cell.size for cell in self._cells) and not reader.peek().isalnum():
            for cell in self._cells:
                stored = draft.stored[cell.name] = reader.take(cell.size, f"`{cell.name}`")
                cell.show(stored, draft, [b"early"])

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        if any((line := entity.statement(cell.name)) and "early" in writer.items(line) for cell in self._cells):
            return b"".join([cell.encode(entity, writer) for cell in self._cells])
        return b""
