"""Placement files as bytes: telling the variants apart, reading and writing."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from doo_support.containers import INT32, List, read_int32
from doo_support.errors import KNOWN_VERSIONS, Damage, DooError, UnreadableError, quote
from doo_support.kind import Column
from doo_support.layouts import SPECIAL_DOODADS, VERSIONS, Variant, record_of
from doo_support.notes import KNOWN_FLAGS
from doo_support.placements import Placements

SIGNATURE = b"W3do"
_HEADER = struct.Struct("<4sii")  # the list of records follows
FIRST_RECORD = _HEADER.size + INT32.size
FIRST_SKIN = 52  # in a file without skins, the first record's flags are here
_PLAYERS = 28


class Reading(NamedTuple):
    """A file as one variant explains it."""

    placements: Placements
    end: int
    error: UnreadableError | None

    @property
    def is_exact(self) -> bool:
        return self.error is None and not self.placements.trailing_bytes


def loads(data: bytes) -> Placements:
    """Reads a doodad or units file. Raises DooError if it is damaged; bytes after its end are kept."""
    reading = read(data)
    if reading.error:
        raise reading.error
    return reading.placements


def salvage(data: bytes) -> Placements:
    """Like `loads`, but a damaged file gives the records before the damage, with the reason in `incomplete`.

    Raises DooError if the signature is wrong, the version unknown or the header cut short.
    """
    return read(data).placements


def dumps(placements: Placements) -> bytes:
    """The bytes of the file. Raises DooError for incomplete placements."""
    if placements.incomplete is not None:
        raise DooError(f"Incomplete placements are never written. {placements.incomplete}")
    placements.validate()
    variant = placements.variant
    parts = [
        _HEADER.pack(SIGNATURE, variant.version, variant.subversion),
        List(placements.layout).write_items(placements.records),
    ]
    if variant.contents == "doodads":
        parts += INT32.pack(placements.special_version), SPECIAL_DOODADS.write_items(placements.special_doodads)
    return b"".join([*parts, placements.trailing_bytes])


def read(data: bytes) -> Reading:
    """The reading that ends on the last byte or, failing that, the one that makes most sense."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise DooError(f"Expected the bytes of a placement file, not {type(data).__name__}")
    data = bytes(data)
    readings = []
    for variant in _candidates(data, *_read_header(data)):
        readings.append(best := _read_as(data, variant))
        if best.is_exact and not best.placements.special_version:
            break
    else:
        best = max(readings, key=_credibility)
    if not best.placements.variant.is_known:
        raise _unknown_version(best.placements.variant.version)
    return best


def _read_header(data: bytes) -> tuple[int, int]:
    if not data.startswith(SIGNATURE):
        found = f"starts with {quote(data[:4].decode('latin-1'))}" if data else "is empty"
        message = f'Not a placement file: expected "W3do" at byte 0, but the file {found}'
        if data.startswith((b"HM3W", b"MPQ\x1a")):
            message += ". This is a whole map; take war3map.doo out of it first"
        raise UnreadableError(message, "doo-signature")
    if len(data) >= 8 and (version := read_int32(data, 4)) not in VERSIONS:
        raise _unknown_version(version)
    if len(data) < _HEADER.size:
        raise UnreadableError(f"The file ends at byte {len(data)}, inside its header", offset=len(data))
    return _HEADER.unpack_from(data)[1:]


def _unknown_version(version: int) -> UnreadableError:
    return UnreadableError(f"Unknown version {version} at byte 4: expected {KNOWN_VERSIONS}", "doo-version", 4)


def _candidates(data: bytes, version: int, subversion: int) -> Iterator[Variant]:
    """The variants that the header allows, likeliest first."""
    skins = VERSIONS[version].has_skins
    first_type, first_skin = data[FIRST_RECORD : FIRST_RECORD + 4], data[FIRST_SKIN : FIRST_SKIN + 4]
    is_empty = data[_HEADER.size : FIRST_RECORD] == INT32.pack(0)
    if is_empty or (first_skin == first_type and first_type.isalnum()):
        # No evidence, or proof: a file with skins that lost its last bytes can pass for a whole one without.
        skins = skins[:1]
    elif first_skin and first_skin[0] <= KNOWN_FLAGS:
        skins = skins[::-1]
    for has_skins in skins:
        variant = Variant("doodads", version, subversion, has_skins)
        if len(data) != FIRST_RECORD or not is_empty:
            yield variant
        # With no records, zeros after the header open the special doodads, even if those are cut short.
        if not (is_empty and first_type and not any(first_type)):
            yield replace(variant, contents="units")


def _read_as(data: bytes, variant: Variant) -> Reading:
    place: str = variant.contents
    records, end, damage = List(record_of(variant)).read_items(data, _HEADER.size)
    placements = Placements(variant, records)
    if variant.contents == "doodads" and not damage:
        place = "specialDoodads"
        try:
            placements.special_version = read_int32(data, end)
            placements.special_doodads, end, damage = SPECIAL_DOODADS.read_items(data, end + INT32.size)
        except Damage as found:
            damage = found
    if not damage:
        placements.trailing_bytes = data[end:]
        return Reading(placements, end, None)
    placements.incomplete = f"Damaged at byte {damage.offset}, in {place}{damage.path}: {damage.reason}"
    return Reading(placements, end, UnreadableError(placements.incomplete, offset=damage.offset))


def _credibility(reading: Reading) -> tuple[int, ...]:
    """Under the wrong variant, fields slip out of place and soon stop looking like ids and flags."""
    placements = reading.placements
    records = placements.records
    sensible = _is_printable(records["type"]) & (records["flags"] <= KNOWN_FLAGS)
    if placements.variant.has_skins:
        sensible &= _is_printable(records["skin"]) | (records["skin"] == b"")
    if placements.variant.contents == "units":
        sensible &= records["owner"] < _PLAYERS
    else:
        sensible &= records["type"] != b"sloc"
    is_whole = reading.error is None and not placements.special_version
    count = int(sensible.sum())
    nonsense = len(records) - count + int((~_is_printable(placements.special_doodads["type"])).sum())
    progress = reading.end if reading.error else 0
    return reading.is_exact, count, -nonsense, is_whole, placements.variant.is_known, progress


def _is_printable(ids: Column) -> Column:
    codes = np.frombuffer(ids.tobytes(), np.uint8).reshape(-1, 4)
    return np.asarray(((codes >= ord(" ")) & (codes <= ord("~"))).all(axis=1))
