"""Writes MPQ archives without libmpq, so that a test can say anything in their tables."""

import struct
import zlib
from typing import NamedTuple

from tests.mapdata.builder import info

EXISTS, COMPRESSED, SINGLE_UNIT = 0x80000000, 0x200, 0x1000000
EMPTY, DELETED = 0xFFFFFFFF, 0xFFFFFFFE
_WORD = 0xFFFFFFFF
_SECTOR = 4096


def _numbers():
    seed, table = 0x100001, [0] * 1280
    for first in range(256):
        for index in range(first, 1280, 256):
            for _ in range(2):
                seed = (seed * 125 + 3) % 0x2AAAAB
                table[index] = table[index] << 16 | seed & 0xFFFF
    return table


_NUMBERS = _numbers()


def _hash(name, kind):
    one, two = 0x7FED7FED, 0xEEEEEEEE
    for byte in name.upper():
        one = (_NUMBERS[kind * 256 + byte] ^ (one + two)) & _WORD
        two = (byte + one + two * 33 + 3) & _WORD
    return one


def _encrypted(rows, name):
    key, seed, words = _hash(name, 3), 0xEEEEEEEE, []
    for word in (word for row in rows for word in row):
        seed += _NUMBERS[1024 + key % 256]
        words.append((word ^ (key + seed)) & _WORD)
        key, seed = ((~key << 21) + 0x11111111 | key >> 11) & _WORD, (word + seed * 33 + 3) & _WORD
    return struct.pack(f"<{len(words)}I", *words)


class Block(NamedTuple):
    stored: bytes
    size: int
    flags: int = EXISTS | COMPRESSED
    packed_size: int | None = None


def _sector(data):
    return min(data, b"\x02" + zlib.compress(data), key=len)


def block(data):
    data = data.encode() if isinstance(data, str) else data
    sectors = [_sector(data[start : start + _SECTOR]) for start in range(0, len(data), _SECTOR)]
    offsets = [4 * (len(sectors) + 1)]
    for sector in sectors:
        offsets.append(offsets[-1] + len(sector))
    return Block(struct.pack(f"<{len(offsets)}I", *offsets) + b"".join(sectors), len(data))


def archive(files, listed=True, start=b""):
    """A file is its contents, a `Block`, or the number of a block. `listed` may be the names to list."""
    files = {name.encode() if isinstance(name, str) else name: data for name, data in files.items()}
    if listed:
        files[b"(listfile)"] = b"\r\n".join(files if listed is True else (name.encode() for name in listed))
    slots = [(EMPTY,) * 4] * (1 << len(files).bit_length())
    body, blocks = bytearray(), []
    for name, data in files.items():
        slot = _hash(name, 0) % len(slots)
        while slots[slot][3] != EMPTY:
            slot = (slot + 1) % len(slots)
        slots[slot] = (_hash(name, 1), _hash(name, 2), 0, data if isinstance(data, int) else len(blocks))
        if not isinstance(data, int):
            stored, size, flags, packed_size = data if isinstance(data, Block) else block(data)
            blocks.append((32 + len(body), len(stored) if packed_size is None else packed_size, size, flags))
            body += stored
    tables = _encrypted(slots, b"(hash table)") + _encrypted(blocks, b"(block table)")
    at = 32 + len(body)
    header = struct.pack("<IIHHIIII", 32, at + len(tables), 0, 3, at, at + 16 * len(slots), len(slots), len(blocks))
    return start + b"MPQ\x1a" + header + body + tables


def packed_map(files, listed=True):
    """It gets a `war3map.w3i` unless `files` has one."""
    return archive(files | {"war3map.w3i": files.get("war3map.w3i", info())}, listed, b"HM3W".ljust(512, b"\0"))
