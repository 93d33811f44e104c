"""Damaged archives, for `make fuzz`. libmpq is C, so a fault may end the process and not raise."""

import io
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import mpq

from mdl_ls.api.sources.archive import MAX_MEMBER_BYTES, Archive
from mdl_ls.api.sources.packed import Packed
from mdl_ls.errors import MdlError
from tests.mapdata.builder import imports
from tests.maps.archives import DELETED, EXISTS, Block, block, packed_map

_TEXT = b"".join(b'Bitmap { Image "Art\\%d.blp", }\n' % number**3 for number in range(150))
_SIZES = [0, 1, 3, 12, 4096, 9000, 2**20, 2**31, 2**32 - 1]
_FLAGS = [0x100, 0x200, 0x300, 0x10000, 0x20000, 0x1000000, 0x1000200, 0x4000000, EXISTS]
_METHODS = [0x01, 0x02, 0x08, 0x10, 0x12, 0x20, 0x40, 0x41, 0x80, 0x81]
_NAMES = ["..\\a.mdl", "C:\\a.mdl", "\\a.mdl", "a/../../b.mdl", "a\\", ".", "_hd.w3mod:a.mdl", "é" * 600, b"\xff\x1b"]


@cache
def sound_blocks():
    """The same text in each way that libmpq packs it."""
    options = [mpq.FileCreateOptions.compressed(method, method) for method in (0x01, 0x02, 0x08, 0x10, 0x20)]
    options += [mpq.FileCreateOptions(mpq.FILE_FLAG_IMPLODE, 0, 0), *(each.encrypted() for each in options)]
    blocks = []
    with tempfile.TemporaryDirectory() as folder:
        for number, each in enumerate(options):
            path = Path(folder, str(number))
            with mpq.Writer(path, max_files=4, sector_size=4096, flags=mpq.ARCHIVE_CREATE_COMPRESSION_EXTENDED) as new:
                new.add("a.mdl", _TEXT, each)
            with mpq.Archive(path) as written:
                file = written["a.mdl"]
            blocks.append(Block(path.read_bytes()[file.offset :][: file.packed_size], len(_TEXT), file.flags))
    return _TEXT, blocks


def _spoiled(rng, data, within):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 3, 20])):
        data[rng.randrange(min(within, len(data)))] = rng.choice([*_METHODS, 0, 255, rng.randrange(256)])
    return bytes(data)


def damaged_archive(rng):
    member = rng.choice(sound_blocks()[1])
    for _ in range(rng.choice([0, 1, 1, 2])):
        change = rng.choice(
            [
                {"stored": _spoiled(rng, member.stored, rng.choice([18, len(member.stored)]))},
                {"size": rng.choice(_SIZES)},
                {"packed_size": rng.choice(_SIZES)},
                {"flags": member.flags ^ rng.choice(_FLAGS)},
            ]
        )
        member = member._replace(**change)
    files = {"a.mdl": member, "war3map.imp": imports("a.mdl"), "Art\\8.blp": block(b"8")}
    files[rng.choice(_NAMES)] = rng.choice([b"", 0, 9, DELETED])
    data = packed_map(files, listed=rng.random() < 0.7)[512:]
    if (kind := rng.random()) < 0.3:
        return _spoiled(rng, data, rng.choice([32, len(data)]))
    return data[: rng.randrange(len(data))] if kind < 0.35 else data


def assert_read_or_refused(data):
    root = Path("Arena.w3x")
    try:
        packed = Packed(Archive(root, lambda: io.BytesIO(data)), None)
    except MdlError:
        return
    assert (packed.notice or "").isprintable() and (packed.fault or "").isprintable()
    for path, member in packed.members.items():
        steps = packed.locate(path).relative_to(root).parts
        assert steps and ".." not in steps
        with suppress(MdlError):
            assert len(packed.read(path)) == member.size <= MAX_MEMBER_BYTES
