"""The type and place of each record in placement JSON, however it is laid out, and even if it is half typed.

`doo_support.from_json` takes a text whole or not at all, and does not say where each record stands.
"""

import re
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from mdl_ls.hosting.differences import shared_ends

_PLAIN = rb'[^{}"\\]++'  # With a backslash, every brace in a string could start a search to the end of the line.
_STRING = rb'"(?:[^"\\\n]++|\\.)*+"'
# What is within a record has no position, so one that lacks its closing brace does not swallow the next.
_INNER = rb'%b|(?!"position")%b' % (_PLAIN, _STRING)
_CHOICE = rb"\{(?:%b)*+\}" % _INNER
_RECORD = re.compile(rb"\{(?:%b|%b|\{(?:%b|%b)*+\})*+\}" % (_PLAIN, _STRING, _INNER, _CHOICE))
_FARTHEST = 1e9

DOT = np.dtype([("start", "i8"), ("end", "i8"), ("type", "O"), ("x", "f4"), ("y", "f4"), ("in_tiles", "?")])
"""A special doodad's place is `in_tiles`, from the map's corner."""


class _Record(msgspec.Struct):
    type: str
    position: list[float | str] = msgspec.field(default_factory=lambda: [0.0, 0.0, 0.0])
    """A number that is not finite is written as text. Real maps have such heights."""
    chance: int | None = None
    """Only what a random unit may become has one."""


_decode = msgspec.json.Decoder(_Record).decode


def _scan(text: bytes, start: int, end: int) -> NDArray[np.void]:
    found = []
    for match in _RECORD.finditer(text, start, end):
        try:
            record = _decode(match[0])
        except (ValueError, RecursionError):
            continue
        if record.chance is None and len(record.position) in (2, 3):
            x, y, *height = record.position
            if isinstance(x, float) and isinstance(y, float) and max(abs(x), abs(y)) < _FARTHEST:
                found.append((*match.span(), record.type, x, y, not height))
    return np.array(found, DOT)


class Dots(NamedTuple):
    text: bytes = b""
    records: NDArray[np.void] = np.zeros(0, DOT)

    def of(self, text: bytes) -> "Dots":
        """Those of another version. Only the records that differ are read."""
        front, back = shared_ends(self.text, text)
        before = self.records[self.records["end"] <= front]
        after = self.records[self.records["start"] >= len(self.text) - back]
        for edge in ("start", "end"):
            after[edge] += len(text) - len(self.text)
        start = int(before["end"][-1]) if len(before) else _first_list(text)
        end = int(after["start"][0]) if len(after) else len(text)
        return Dots(text, np.concatenate([before, _scan(text, start, end), after]))

    def at(self, offset: int) -> int | None:
        """The index of the record that is there, or else of the first that starts on that line."""
        index = int(np.searchsorted(self.records["end"], offset))
        if index < len(self.records) and self.records["start"][index] <= offset:
            return index
        if index > 0 and self.text.find(b"\n", self.records["end"][index - 1], offset) < 0:
            return index - 1
        if index < len(self.records) and self.text.find(b"\n", offset, self.records["start"][index]) < 0:
            return index
        return None


def _first_list(text: bytes) -> int:
    """Past the brace of the whole text, which would match as a record where none has a position."""
    return text.find(b"[") + 1
