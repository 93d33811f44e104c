"""Makes a sound MDX of what can be read in a damaged one, and says what is lost."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from mdl_ls.mdx.decoding import Incomplete, decode, version_of
from mdl_ls.mdx.draft import Draft
from mdl_ls.mdx.framing import KNOWN, LIKE_A_TAG, MAGIC, MAX_CHUNKS, TRACK_TAGS, Frame, cut_short
from mdl_ls.mdx.mending import Mender
from mdl_ls.mdx.reader import Damage, Reader, tag_text
from mdl_ls.mdx.resync import Stretch, stretches
from mdl_ls.mdx.writer import word
from mdl_ls.model.mdx_text import losses
from mdl_ls.wording import counted

_ROWS = {
    b"VERS": (4, "version"),
    b"MODL": (372, "header"),
    b"SEQS": (132, "sequence"),
    b"GLBS": (4, "global sequence"),
    b"TEXS": (268, "texture"),
    b"PIVT": (12, "pivot point"),
    b"FAFX": (340, "`FaceFX`"),
    b"BPOS": (48, "bind pose row"),
    b"DILG": (4, "`Glider`"),
}
"""Records of one size. Any bytes pass for one, so only the chunk's size says where they are."""
_SINGLE = (b"VERS", b"MODL")


class Loss(NamedTuple):
    byte: int
    message: str
    keywords: tuple[str, ...]
    """The top-level blocks that are not all there, as the item `lost` names them."""


class Salvaged(NamedTuple):
    binary: bytes
    text: bytes
    """It starts with a comment for each loss."""
    losses: list[Loss]


class _Salvage:
    def __init__(self, data: bytes, version: int) -> None:
        self._data, self._version = data, version
        self.pieces = [MAGIC]
        self.losses: list[Loss] = []
        self.incomplete: list[Incomplete] = []
        self._counts = Counter[bytes]()
        self._unfinished: set[bytes] = set()

    def _lose(self, damage: Damage, outcome: str, *keywords: str) -> None:
        self.losses.append(Loss(damage.byte, f"{outcome} ({damage})", keywords))

    def _keep(self, tag: bytes, body: bytes) -> None:
        self.pieces += tag, word(len(body)), body

    def add(self, stretch: Stretch) -> None:
        tag = stretch.tag
        if tag in self._unfinished:
            damage = Damage(f"the {tag.decode()} chunk at byte {stretch.at} goes on from a damaged one", stretch.at)
            keyword = KNOWN[tag].field.name
            self._lose(damage, f"more of `{keyword}` is left out, since it would get other numbers", keyword)
        elif tag not in KNOWN or stretch.start > stretch.end:
            self._add_unknown(stretch)
        elif tag in _ROWS:
            self._add_rows(stretch)
        else:
            self._add_records(stretch)

    def _add_unknown(self, stretch: Stretch) -> None:
        tag, at, said_end, end = stretch
        if said_end == end and LIKE_A_TAG.match(tag) and tag not in TRACK_TAGS:
            self._keep(tag, self._data[stretch.start : end])
        elif said_end > end == len(self._data) and tag.isalnum():
            self._lose(cut_short(self._data, at), "the rest of the file is lost", losses.REST)
        else:
            damage = Damage(f"a chunk should start at byte {at}, not {tag_text(tag)}", at)
            self._lose(damage, f"whatever was in {counted(end - at, 'byte')} is lost", losses.REST)

    def _is_cut(self, stretch: Stretch) -> bool:
        return stretch.said_end > stretch.end == len(self._data)

    def _size_damage(self, stretch: Stretch) -> Damage | None:
        tag, at, said_end, end = stretch
        if said_end == end:
            return None
        if self._is_cut(stretch):
            return cut_short(self._data, at)
        following = "the end of the file" if end == len(self._data) else "the next chunk"
        said, found = counted(said_end - stretch.start, "byte"), end - stretch.start
        return Damage(
            f"the {tag.decode()} chunk at byte {at} should have {said}, and has {found:,} up to {following}", at
        )

    def _lose_rest(self, stretch: Stretch, damage: Damage, outcome: str) -> None:
        self._unfinished.add(stretch.tag)
        keyword = KNOWN[stretch.tag].field.name
        if stretch.said_end == stretch.end:
            self._lose(damage, outcome, keyword)
        else:
            later = ", and so is the rest of the file" if self._is_cut(stretch) else ""
            self._lose(damage, outcome + later, keyword, losses.REST)

    def _row_damage(self, stretch: Stretch) -> Damage | None:
        reader, chunk = Reader(self._data, self._version, fan_dialect=False), KNOWN[stretch.tag]
        reader.chunk, reader.at, reader.end = stretch.tag, stretch.start, stretch.end
        try:
            while reader.left:
                chunk.block.decode(reader, Draft(reader, chunk.field))
        except Damage as damage:
            return damage
        return None

    def _add_rows(self, stretch: Stretch) -> None:
        tag, start, (size, noun) = stretch.tag, stretch.start, _ROWS[stretch.tag]
        damage = self._size_damage(stretch) or self._row_damage(stretch)
        if not damage:
            self._keep(tag, self._data[start : stretch.end])
            return
        if tag == b"BPOS":
            start += 4  # Its count.
        count, odd = divmod(max(stretch.end - start, 0), size)
        if tag in _SINGLE:
            is_whole, count = (count, odd) == (1, 0), min(count, 1)
        elif stretch.said_end < stretch.end:
            is_whole, count = False, max(stretch.said_end - start, 0) // size
        else:
            is_whole = not odd
            if odd and stretch.said_end > stretch.end and not self._is_cut(stretch):
                count = 0  # Bytes are missing from within, and nothing says which rows have moved.
        rows = self._data[start : start + count * size]
        self._keep(tag, word(count) + rows if tag == b"BPOS" and count else rows)
        if is_whole and not self._is_cut(stretch):
            self._lose(damage, "a size is wrong, but nothing is lost")
        elif count:
            self._lose_rest(stretch, damage, f"what follows {counted(count, noun)} is lost")
        else:
            self._lose_rest(stretch, damage, f"`{KNOWN[tag].field.name}` is lost")

    def _add_records(self, stretch: Stretch) -> None:
        tag, chunk, damage = stretch.tag, KNOWN[stretch.tag], self._size_damage(stretch)
        mender = Mender(self._data, self._version, chunk, stretch.end, is_short=stretch.said_end > stretch.end)
        records, faults, stop = mender.mend(stretch.start, self._counts[tag])
        self._keep(tag, b"".join(records))
        self._counts[tag] += len(records)
        for fault in faults:
            if fault.incomplete:
                self.incomplete.append(fault.incomplete)
            if fault.is_loss:
                self._lose(fault.damage, fault.outcome, chunk.field.name)
            else:
                self._lose(fault.damage, fault.outcome)
        if stop:
            self._lose_rest(stretch, damage or stop.damage, f"{stop.outcome} is lost, with any more of its kind")
        elif damage and self._is_cut(stretch):
            self._lose_rest(stretch, damage, f"any further `{chunk.field.name}` is lost")
        elif damage:
            self._lose(damage, "a size is wrong, but nothing is lost")


def _without_damage(data: bytes, first: Damage) -> _Salvage:
    found = list(islice(stretches(data), MAX_CHUNKS + 1)) if data.startswith(MAGIC) else []
    readable = [Frame(each.tag, each.start, each.end) for each in found if each.end >= each.start + 4]
    if len(found) > MAX_CHUNKS or not any(frame.tag == b"VERS" for frame in readable):
        raise first
    salvage = _Salvage(data, version_of(data, readable))
    for stretch in found:
        salvage.add(stretch)
    if not salvage.losses:
        raise first  # It is a limit that refuses the file.
    return salvage


def salvage(data: bytes, fan_dialect: bool = False) -> Salvaged:
    """As `decode`, but raises `Damage` only if not even the version can be read, on which all layouts depend."""
    try:
        return Salvaged(data, decode(data, fan_dialect), [])
    except Damage as damage:
        saved = _without_damage(data, damage)
    binary, found = b"".join(saved.pieces), sorted(saved.losses)
    comments = [losses.comment(loss.message, loss.keywords) for loss in found]
    text = b"".join([*comments, decode(binary, fan_dialect, saved.incomplete)])
    Reader.check_size(len(text))
    return Salvaged(binary, text, found)
