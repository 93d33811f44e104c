"""An MPQ archive, as maps and the classic game are packed. Only this module knows libmpq."""

import ctypes
import io
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from math import inf
from pathlib import Path
from typing import Any, BinaryIO

from mdl_ls.api.sources.archive_tables import UNREADABLE, Entry, Tables
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath, path_bytes

MAX_MEMBER_BYTES = 128 * 2**20
_ALWAYS_PLAUSIBLE_BYTES = 16 * 2**20
"""The shadows of the largest map are 4 MB, and may be all zeros."""
_MAX_INFLATION = 100


class _Reader:
    """What libmpq reads through. It has a file only during a call, since on Windows an open file cannot be replaced."""

    file: BinaryIO

    def seek(self, offset: int) -> None:
        self.file.seek(offset)

    def read(self, size: int) -> bytes:
        return self.file.read(size)


class Archive:
    """It finds a member by a hash of its name, and has no list. One instance is for one version of the file."""

    def __init__(self, root: Path, opener: Callable[[], BinaryIO]) -> None:
        import mpq  # Only a packed map waits for it.

        self.root = root
        self._opener, self._reader, self._lock = opener, _Reader(), threading.Lock()
        with self._reading() as file:
            self.size = file.seek(0, io.SEEK_END)
            self._tables = Tables(file, self.size)
            try:
                self._archive: Any = mpq.Archive.open_io(self._reader, self.size, self._tables.start)
            except mpq.LibmpqError:
                raise MdlError(UNREADABLE) from None
        self.count = self._tables.count
        """Of names."""

    @contextmanager
    def _reading(self) -> Iterator[BinaryIO]:
        with self._lock, self._opener() as file:
            self._reader.file = file
            yield file

    def entry(self, name: bytes) -> Entry | None:
        """Several names may have one member."""
        return self._tables.find(name)

    def unpack(self, name: bytes) -> bytes:
        import mpq

        if (entry := self.entry(name)) is None:
            raise MdlError("there is no such file")
        if reason := self._implausible(entry):
            raise MdlError(f"this file claims {entry.size / 2**20:,.1f} MB, {reason}, so it is not unpacked")
        size = entry.size
        if not size:
            return b""
        # The binding's own `read` makes a Python integer of every byte, which takes nine times the memory.
        buffer, done = (ctypes.c_uint8 * size)(), ctypes.c_int64()
        try:
            with self._reading():
                mpq.libmpq.libmpq__file_read(self._archive._mpq, entry.number, buffer, size, ctypes.byref(done))
        except mpq.LibmpqError:
            done.value = 0
        if done.value != size:
            raise MdlError("this file is protected or damaged in its archive, so it cannot be unpacked")
        return bytes(buffer)

    def _implausible(self, entry: Entry) -> str | None:
        if reason := self._too_large_alone(entry):
            return reason
        if entry.size >= self._least_refused:
            return f"and the archive's files together claim over {_MAX_INFLATION} times its size"
        return None

    def _too_large_alone(self, entry: Entry) -> str | None:
        if entry.size > MAX_MEMBER_BYTES:
            return f"over the limit of {MAX_MEMBER_BYTES // 2**20} MB"
        if entry.size > max(_ALWAYS_PLAUSIBLE_BYTES, _MAX_INFLATION * min(entry.packed_size, self.size)):
            return f"over {_MAX_INFLATION} times its packed size"
        return None

    @cached_property
    def _least_refused(self) -> float:
        """Many names can share one member. The smallest files get the allowance, so that the sound ones are read."""
        sizes = sorted(entry.size for entry in self._tables.entries() if not self._too_large_alone(entry))
        allowance = 4 * _ALWAYS_PLAUSIBLE_BYTES + _MAX_INFLATION * self.size
        return next((size for size, total in zip(sizes, accumulate(sizes), strict=True) if total > allowance), inf)

    def names(self, folder: GamePath) -> Collection[str]:
        return ()

    def has(self, path: GamePath) -> bool:
        return self.entry(stored_name(path)) is not None

    def locate(self, path: GamePath) -> Path:
        return self.root.joinpath(*path)

    def read(self, path: GamePath) -> bytes:
        return self.unpack(stored_name(path))


def stored_name(path: GamePath) -> bytes:
    return path_bytes("\\".join(path))
