"""The header of an MPQ archive, and the two tables that lead from a name to a member.

libmpq 0.8.1 allocates what the header asks for. Its search by name reads out of bounds, and so ends the process, for a
deleted file and for a name that is not ASCII. So the tables are read and checked here, and libmpq is asked by number.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import BinaryIO, NamedTuple

from mdl_ls.errors import MdlError

MAX_ENTRIES = 2**18
UNREADABLE = "this archive is protected or damaged, so it cannot be read"

_SIGNATURE = b"MPQ\x1a"
_HEADER = struct.Struct("<4sIIHHIIII")
_SECOND_VERSION = (1, 44)
"""With the length of its header. The game ignores both, so protectors fill them with noise."""
_HEADER_STEP = 512
_HEADER_WITHIN = 16 * 2**20
_MAX_SECTOR_SHIFT = 15
_ENTRY_BYTES = 16
_EXISTS = 0x80000000
_WORD = 0xFFFFFFFF


class _Use(IntEnum):
    SLOT, FIRST, SECOND, KEY, CIPHER = range(5)


class Entry(NamedTuple):
    number: int
    """Among the members that exist, as libmpq counts."""
    packed_size: int
    size: int
    """What it claims."""


class Tables:
    def __init__(self, file: BinaryIO, size: int) -> None:
        self.start, header = _header(file, size)
        _, length, _, version, shift, hashes_at, blocks_at, self._slots, blocks = _HEADER.unpack(header)
        is_known = version == 0 or (version, length) == _SECOND_VERSION
        if not is_known or shift > _MAX_SECTOR_SHIFT or max(self._slots, blocks) > MAX_ENTRIES:
            raise MdlError(UNREADABLE)
        entries: dict[int, Entry] = {}
        for block, (_, packed, unpacked, flags) in enumerate(self._rows(file, blocks_at, blocks, b"(block table)")):
            if flags & _EXISTS:
                entries[block] = Entry(len(entries), packed, unpacked)
        self._by_hash = defaultdict[tuple[int, int], list[tuple[bool, int, Entry]]](list)
        for slot, (first, second, language, block) in enumerate(
            self._rows(file, hashes_at, self._slots, b"(hash table)")
        ):
            if block in entries:
                self._by_hash[first, second].append((bool(language & 0xFFFF), slot, entries[block]))
        self._firsts = {first for first, _ in self._by_hash}
        self.count = len(self._by_hash)
        """Of names. One may have a member for each language."""

    def _rows(self, file: BinaryIO, offset: int, count: int, name: bytes) -> Iterator[tuple[int, ...]]:
        file.seek(self.start + offset)
        if len(data := file.read(count * _ENTRY_BYTES)) != count * _ENTRY_BYTES:
            raise MdlError(UNREADABLE)
        words = _decrypted(struct.unpack(f"<{count * 4}I", data), _hash(name, _Use.KEY))
        return zip(words, words, words, words, strict=True)

    def entries(self) -> Iterator[Entry]:
        """One for each name and language."""
        return (entry for versions in self._by_hash.values() for *_, entry in versions)

    def find(self, name: bytes) -> Entry | None:
        """The game takes the first after the name's own slot that is for all languages."""
        if (first := _hash(name, _Use.FIRST)) not in self._firsts:
            return None
        if not (versions := self._by_hash.get((first, _hash(name, _Use.SECOND)))):
            return None
        if len(versions) > 1:
            start = _hash(name, _Use.SLOT)
            versions = sorted(versions, key=lambda version: (version[0], (version[1] - start) % self._slots))
        return versions[0][2]


def _header(file: BinaryIO, size: int) -> tuple[int, bytes]:
    for offset in range(0, min(size - _HEADER.size + 1, _HEADER_WITHIN), _HEADER_STEP):
        file.seek(offset)
        if (header := file.read(_HEADER.size)).startswith(_SIGNATURE):
            return offset, header
    raise MdlError("this is not a packed map or any other MPQ archive, or its start is damaged")


@cache
def _mixers(use: _Use) -> list[int]:
    """A fifth of the format's table of 1,280 numbers, whose halves come from a congruential generator."""
    seed, halves = 0x100001, []
    for _ in range(256 * 10):
        seed = (seed * 125 + 3) % 0x2AAAAB
        halves.append(seed & 0xFFFF)
    return [high << 16 | low for high, low in zip(halves[2 * use :: 10], halves[2 * use + 1 :: 10], strict=True)]


def _hash(name: bytes, use: _Use) -> int:
    table, value, seed = _mixers(use), 0x7FED7FED, 0xEEEEEEEE
    for byte in name.upper():
        value = (table[byte] ^ (value + seed)) & _WORD
        seed = (byte + value + seed * 33 + 3) & _WORD
    return value


def _decrypted(words: tuple[int, ...], key: int) -> Iterator[int]:
    table, seed = _mixers(_Use.CIPHER), 0xEEEEEEEE
    for word in words:
        seed += table[key & 0xFF]
        plain = (word ^ (key + seed)) & _WORD
        key = ((~key << 21) + 0x11111111 | key >> 11) & _WORD
        seed = (plain + seed * 33 + 3) & _WORD
        yield plain
