"""Finds the chunks of a damaged file, where a size may be wrong and the end may be missing."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.mdx.framing import ANY_KNOWN, KNOWN, LIKE_A_TAG, MAGIC, TRACK_TAGS

HEADER = 8


class Stretch(NamedTuple):
    """From the header of a chunk, or from where one should be, to the next chunk or the end of the file."""

    tag: bytes
    at: int
    said_end: int
    """Where its size says that it ends."""
    end: int

    @property
    def start(self) -> int:
        return self.at + HEADER


class _Places:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._padding = len(data.rstrip(b"\0"))
        # A name may hold a tag, but hardly with a size that leads to another.
        tags = [match.start() for match in ANY_KNOWN.finditer(data)]
        self._sure = [at for at in tags if self._is_known_or_end(self.said_end(at)) or self._leads_to_unknown(at)]

    def said_end(self, at: int) -> int:
        return at + HEADER + int.from_bytes(self._data[at + 4 : at + HEADER], "little")

    def _is_known_or_end(self, at: int) -> bool:
        """The file may end in the tag."""
        tag = self._data[at : at + 4]
        if len(tag) == 4:
            return tag in KNOWN or at >= self._padding
        return at <= len(self._data) and (at >= self._padding or any(known.startswith(tag) for known in KNOWN))

    def _is_private(self, at: int) -> bool:
        tag = self._data[at : at + 4]
        return bool(LIKE_A_TAG.match(tag)) and tag not in TRACK_TAGS

    def _leads_to_unknown(self, at: int) -> bool:
        return self._is_private(end := self.said_end(at)) and self._is_known_or_end(self.said_end(end))

    def _has_header(self, at: int) -> bool:
        """Whatever its tag, its size leads on."""
        end = self.said_end(at)
        return end > at + HEADER and (self._is_known_or_end(end) or self._leads_to_unknown(end))

    def end_of(self, at: int) -> int:
        said = self.said_end(at)
        later = bisect_left(self._sure, at + 1)
        following = self._sure[later] if later < len(self._sure) else len(self._data)
        if at < self._padding and (self._is_known_or_end(said) or self._leads_to_unknown(at)):
            return said
        return said if said < following and self._has_header(said) and self.said_end(said) <= following else following


def stretches(data: bytes) -> Iterator[Stretch]:
    places, at = _Places(data), len(MAGIC)
    while at < len(data):
        stretch = Stretch(data[at : at + 4], at, places.said_end(at), places.end_of(at))
        yield stretch
        at = stretch.end
