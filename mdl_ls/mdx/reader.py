"""Walks through the bytes of an MDX, never past the end of the record that it is in."""

from mdl_ls.errors import MdlError
from mdl_ls.syntax.limits import MAX_FILE_BYTES, MAX_ITEMS
from mdl_ls.wording import counted


class Damage(MdlError):
    """The bytes are not a whole MDX model."""

    def __init__(self, message: str, byte: int = 0) -> None:
        super().__init__(message)
        self.byte = byte


def tag_text(tag: bytes) -> str:
    return f"`{tag.decode()}`" if tag.isalnum() else f"the bytes {tag.hex(' ')}"


class Reader:
    def __init__(self, data: bytes, version: int, fan_dialect: bool, keeps_arrays: bool = False) -> None:
        self.data = data
        self.version = version
        self.fan_dialect = fan_dialect
        self.keeps_arrays = keeps_arrays
        """Whether rows may be left `Unprinted`."""
        self.needs_fan_dialect = False
        """Something was met that the game's dialect cannot spell."""
        self.chunk = b""
        self.at = self.end = 0
        self._items = self._text_bytes = 0

    @property
    def left(self) -> int:
        return self.end - self.at

    def damage(self, reason: str, back: int = 0) -> Damage:
        """The error for the place that is `back` bytes before this one."""
        byte = self.at - back
        return Damage(f"the {self.chunk.decode()} chunk is damaged at byte {byte}: {reason}", byte)

    def take(self, size: int, what: str) -> bytes:
        start = self.at
        if start + size > self.end:
            raise self.damage(f"{counted(size, 'byte')} for {what} do not fit in the {self.left:,} that are left")
        self.at = start + size
        return self.data[start : start + size]

    def enter(self, size: int, name: str) -> int:
        """Goes into a record whose size was just read. Gives the end to `leave` it for."""
        if not 4 <= size <= self.left + 4:
            raise self.damage(f"a `{name}` gives its size as {size:,} bytes, where {self.left + 4:,} are left", back=4)
        outer_end, self.end = self.end, self.at + size - 4
        return outer_end

    def leave(self, outer_end: int) -> None:
        self.end = outer_end

    def rest(self) -> bytes:
        return self.take(self.left, "the rest")

    def give_up_tracks(self, start: int, damage: Damage) -> None:
        """The track at `start` cannot be read. Only a salvage goes on without it."""
        raise damage

    def word(self, what: str) -> int:
        return int.from_bytes(self.take(4, what), "little")

    def peek(self, ahead: int = 0) -> bytes:
        return self.data[self.at + ahead : min(self.at + ahead + 4, self.end)]

    def expect(self, tag: bytes) -> None:
        if (found := self.take(4, tag_text(tag))) != tag:
            raise self.damage(f"{tag_text(tag)} should be here, not {tag_text(found)}", back=4)

    def array(self, tag: bytes, element_size: int) -> bytes:
        """A tag, a count and that many elements."""
        self.expect(tag)
        return self.take(self.word("a count") * element_size, tag_text(tag))

    def spend(self, items: int, text_bytes: int = 0) -> None:
        """Stops before the text grows past what could be read back."""
        self._items += items
        self._text_bytes += text_bytes
        if self._items >= MAX_ITEMS:
            raise MdlError(f"as text, this model would pass the limit of {MAX_ITEMS:,} statements")
        if text_bytes:
            self.check_size(self._text_bytes)

    @staticmethod
    def check_size(text_bytes: int) -> None:
        if text_bytes > MAX_FILE_BYTES:
            raise MdlError(f"as text, this model would be larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
