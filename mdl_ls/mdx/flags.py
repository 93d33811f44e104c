"""Words of flag bits."""

from functools import cache

from mdl_ls.mdx import values
from mdl_ls.mdx.cells import checked
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.parts import Part
from mdl_ls.mdx.reader import Reader
from mdl_ls.mdx.writer import Writer, word
from mdl_ls.model import Entity
from mdl_ls.model.mdx_text import mdx_comments
from mdl_ls.schema import Kind
from mdl_ls.syntax import Statement

_LISTED = "DontInherit"


class Flags(Part):
    def __init__(self, kind: Kind, as_number: str = "", other_bits: int = 0) -> None:
        """`as_number` is the field in which some dialect gives the whole word. `other_bits` are another part's job."""
        self._flags = [(member, member.bit) for member in kind.members if member.bit and not member.choice]
        self._bits = {member.name: bit for member, bit in self._flags}
        self._listed = kind.fields.get(_LISTED)
        self._kind_bit = kind.bit or 0
        self._as_number = as_number
        self._other_bits = other_bits
        self._named = cache(lambda version: sum([bit for member, bit in self._flags if member.since <= version]))

    def _unnamed(self, bits: int, version: int) -> int:
        named: int = self._named(version)
        return bits & ~(named | self._kind_bit | self._other_bits)

    def decode(self, reader: Reader, draft: Draft) -> None:
        stored = draft.stored["flags"] = reader.take(4, "the flags")
        bits = int.from_bytes(stored, "little")
        if bits == self._kind_bit:
            return
        unnamed = self._unnamed(bits, reader.version)
        names = [member.name for member, bit in self._flags if bits & ~unnamed & bit]
        if listed := [name.removeprefix(_LISTED) for name in names if name.startswith(_LISTED)]:
            draft.line(_LISTED, values.words(listed))
        for name in names:
            if not name.startswith(_LISTED):
                draft.line(name)
        if unnamed:
            draft.items.append(b"set=0x%x" % unnamed)
        if self._kind_bit & ~bits:
            draft.items.append(b"clear=0x%x" % self._kind_bit)

    def bits(self, entity: Entity, writer: Writer) -> int:
        bits = self._kind_bit
        for name in entity.items:
            bits |= self._bits.get(name, 0)
        if self._listed:
            for item in entity.all(_LISTED):
                if isinstance(item, Statement):
                    for listed in item.args:
                        bits |= self._bits[_LISTED + listed.decode()]
        for item in entity.all(self._as_number):
            if isinstance(item, Statement):
                bits |= checked(int(item.args[0]), entity.value_span(item), writer)
        if writer.items(entity.head):
            bits |= self._unnamed(writer.noted(entity.head, "set", mdx_comments.whole_number) or 0, writer.version)
            bits &= ~(self._kind_bit & (writer.noted(entity.head, "clear", mdx_comments.whole_number) or 0))
        return bits

    def encode(self, entity: Entity, writer: Writer) -> bytes:
        return word(self.bits(entity, writer))
