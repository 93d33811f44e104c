"""Reads the records of a damaged chunk one by one, and keeps those whose place is certain."""

from functools import cache
from typing import NamedTuple

from mdl_ls.mdx.decoding import Incomplete
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.encoding import encode
from mdl_ls.mdx.framing import TRACK_TAGS, frames
from mdl_ls.mdx.layouts import Chunk
from mdl_ls.mdx.parts import Each
from mdl_ls.mdx.reader import Damage, Reader
from mdl_ls.model import Model
from mdl_ls.syntax import excerpt

_EMPTY = {b"GEOS": b"Geoset { }", b"MTLS": b"Materials { Material { } }"}
"""References go by position, so a lost one needs a stand-in. Other records can only lose tracks, or their place."""
_CAMERA_SIZE_BYTES = 3
_LIKELY_IDS = range(-1, 1 << 16)


class Fault(NamedTuple):
    damage: Damage
    outcome: str
    incomplete: Incomplete | None = None
    is_loss: bool = True


class Mended(NamedTuple):
    records: list[bytes]
    faults: list[Fault]
    stop: Fault | None = None
    """Why the rest of the chunk is lost, and the name of its first record."""


class _Trial(Reader):
    """Reads one record. Tracks that cannot be read are left out."""

    def __init__(self, data: bytes, version: int, tag: bytes, start: int, end: int) -> None:
        super().__init__(data, version, fan_dialect=False)
        self.chunk, self.start, self.at, self.end = tag, start, start, end
        self.name = b""
        self.object_id = 0
        self.failure: Damage | None = None
        self.track_damage: Damage | None = None
        self.has_tail = False
        self._open: list[tuple[int, int]] = []
        self._sizes: dict[int, int] = {}
        self._gaps: list[tuple[int, int]] = []
        self._left_out = 0

    @property
    def is_sound(self) -> bool:
        """A size that is too large shows as a tail, so in a damaged chunk a tail is suspect."""
        return not (self.failure or self.track_damage or self.has_tail)

    def enter(self, size: int, name: str) -> int:
        self._open.append((self.at - 4, self._left_out))
        return super().enter(size, name)

    def leave(self, outer_end: int) -> None:
        start, left_out_before = self._open.pop()
        self._sizes[start] = self.at - start - (self._left_out - left_out_before)
        super().leave(outer_end)

    def rest(self) -> bytes:
        self.has_tail = True
        return super().rest()

    def give_up_tracks(self, start: int, damage: Damage) -> None:
        self.track_damage = self.track_damage or damage.with_traceback(None)
        self._gaps.append((start, self.end))
        self._left_out += self.end - start
        self.at = self.end

    def record(self) -> bytes:
        """What was read, with sizes that agree with it."""
        stored = bytearray(self.data[self.start : self.at])
        width = _CAMERA_SIZE_BYTES if self.chunk == b"CAMS" else 4
        for at, size in self._sizes.items():
            stored[at - self.start : at - self.start + width] = size.to_bytes(4, "little")[:width]
        pieces, kept = [], 0
        for start, end in self._gaps:
            pieces.append(stored[kept : start - self.start])
            kept = end - self.start
        return b"".join([*pieces, stored[kept:]])


class _TrialWithoutSizes(_Trial):
    """Goes by tags and counts alone, which also tell where a record ends."""

    def enter(self, size: int, name: str) -> int:
        return super().enter(self.left + 4, name)

    def rest(self) -> bytes:
        return b""

    def give_up_tracks(self, start: int, damage: Damage) -> None:
        raise damage


@cache
def _stand_in(tag: bytes, version: int) -> bytes:
    data = encode(Model.of(b"Version { FormatVersion %d, } %b" % (version, _EMPTY[tag]))).data
    return data[frames(data)[0][-1].start :]


class Mender:
    def __init__(self, data: bytes, version: int, chunk: Chunk, end: int, is_short: bool) -> None:
        """`is_short` says that the chunk should go on after `end`."""
        self._is_short = is_short
        self._data, self._version, self._tag, self._end = data, version, chunk.tag, end
        listed = chunk.block if isinstance(chunk.block, Each) else None
        self._field, self._record = (listed.field, listed.record) if listed else (chunk.field, chunk.block)
        self._may_search = True

    def _try(self, kind: type[_Trial], start: int, end: int) -> _Trial:
        trial = kind(self._data, self._version, self._tag, start, end)
        draft = Draft(trial, self._field)
        try:
            self._record.decode(trial, draft)
        except Damage as damage:
            trial.failure = damage.with_traceback(None)  # Which would keep all the half-made text.
        trial.name = draft.heading.text
        trial.object_id = int.from_bytes(draft.stored.get("ObjectId", b""), "little", signed=True)
        return trial

    def _is_certain(self, at: int) -> bool:
        return at == self._end or self._try(_Trial, at, self._end).is_sound

    def _said_end(self, trial: _Trial) -> int | None:
        if not trial.failure:
            return trial.at
        size = int.from_bytes(self._data[trial.start : trial.start + 4], "little")
        return trial.start + size if self._tag in _EMPTY and 4 < size <= self._end - trial.start else None

    def _despite_its_size(self, start: int, said_end: int | None) -> _Trial | None:
        """The record, if nothing but a size is wrong with it."""
        if said_end is not None and self._is_certain(said_end):
            trial = self._try(_TrialWithoutSizes, start, said_end)
            return trial if trial.is_sound and trial.at == said_end else None
        if self._may_search:
            trial = self._try(_TrialWithoutSizes, start, self._end)
            may_be_cut = self._is_short and trial.at == self._end  # Between two of its tracks.
            if trial.is_sound and not may_be_cut and self._is_certain(trial.at):
                return trial
            self._may_search = False  # Each vain search may read the rest of the chunk.
        return None

    def _title(self, trial: _Trial, index: int) -> str:
        return f"`{self._field.name}{excerpt(trial.name, 84) or f' {index}'}`"

    def mend(self, at: int, first_index: int) -> Mended:
        """A faulty record counts only once a sound one, or the end of the chunk, proves where it ended."""
        records: list[bytes] = []
        faults: list[Fault] = []
        unproven: tuple[int, int, Fault] | None = None
        while at < self._end:
            trial = self._try(_Trial, at, self._end)
            # A track after the record shows that its size is too small.
            if trial.is_sound and trial.peek() not in TRACK_TAGS:
                records.append(self._data[at : trial.at])
                at, unproven = trial.at, None
                continue
            index = first_index + len(records)
            title, said_end = self._title(trial, index), self._said_end(trial)
            damage = trial.track_damage or trial.failure or _wrong_size(trial)
            if not unproven and (whole := self._despite_its_size(at, said_end)):
                if whole.object_id in _LIKELY_IDS:
                    outcome = f"{self._title(whole, index)} was read whole despite its size: look over its values"
                    faults.append(Fault(_wrong_size(whole), outcome, is_loss=False))
                    records.append(whole.record())
                else:  # More than its size was overwritten. Nodes have ids, so the others need no stand-in.
                    faults.append(Fault(_wrong_size(whole), f"one `{self._field.name}` is lost"))
                at = whole.at
                continue
            unproven = unproven or (len(records), len(faults), Fault(damage, title))
            if said_end is None:
                break
            if trial.failure:
                outcome = f"{title} is lost, and an empty one keeps its number: fill or delete it"
                faults.append(Fault(damage, outcome, Incomplete(self._tag, index, b"contents")))
            elif trial.track_damage:
                outcome = f"{title} has lost a track, and any stored after it"
                faults.append(Fault(damage, outcome, Incomplete(self._tag, index, b"tracks")))
            records.append(_stand_in(self._tag, self._version) if trial.failure else trial.record())
            at = said_end
        if unproven and at != self._end:
            record_count, fault_count, stop = unproven
            return Mended(records[:record_count], faults[:fault_count], stop)
        return Mended(records, faults)


def _wrong_size(trial: _Trial) -> Damage:
    return trial.damage("the size does not agree with the contents", back=trial.at - trial.start)
