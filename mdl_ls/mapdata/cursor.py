"""The numbers, ids and strings that a map's binary files are made of."""

from mdl_ls.errors import MdlError

MAX_BYTES = 64 * 2**20
MAX_ENTRIES = 1_000_000
"""In one file: objects and their values, imports, or strings."""
MAX_PATH_BYTES = 1024
"""A longer text is no path. The game has room for 260."""


def require_readable_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise MdlError(f"the file is larger than {MAX_BYTES // 2**20} MiB, the limit for a map's data", 0)


def too_many_entries(offset: int) -> MdlError:
    return MdlError(f"the file has more than {MAX_ENTRIES:,} entries, the limit for a map's data", offset)


class Cursor:
    def __init__(self, data: bytes) -> None:
        require_readable_size(data)
        self.data = data
        self.at = 0
        self._entries = 0

    def take(self, size: int) -> bytes:
        if self.at + size > len(self.data):
            raise self.ends_early()
        self.at += size
        return self.data[self.at - size : self.at]

    def integer(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def string(self) -> bytes:
        if (end := self.data.find(b"\0", self.at)) < 0:
            raise self.ends_early()
        return self.take(end + 1 - self.at)[:-1]

    def count(self, of: str, least_size: int) -> int:
        """A count that the rest of the file has room for."""
        start, count = self.at, self.integer()
        if not 0 <= count * least_size <= len(self.data) - self.at:
            raise MdlError(f"the file is damaged or cut short: it has no room for the {count:,} {of} it states", start)
        self._entries += count
        if self._entries > MAX_ENTRIES:
            raise too_many_entries(start)
        return count

    def ends_early(self) -> MdlError:
        return MdlError("the file is cut short" if self.data else "the file is empty", len(self.data))
