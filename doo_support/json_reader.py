"""Placements from JSON text, as people edit it."""

from functools import cache
from typing import Any

import numpy as np

from doo_support.errors import KNOWN_VERSIONS, Refusal, UnstorableError, quote, wrong_value
from doo_support.ids import give_ids
from doo_support.json_decoding import batches, decode
from doo_support.kind import Column, Kind
from doo_support.layouts import SPECIAL_DOODAD, VERSIONS, Contents, Variant, record_of
from doo_support.placements import Placements
from doo_support.record import check_keys
from doo_support.scalars import I32
from doo_support.schema import DEFAULT_VERSION, FORMAT_VERSION, json_schema

Document = dict[str, Any]


def from_json(text: str | bytes, *, replaced: Placements | None = None, least_id: int = 0) -> Placements:
    """Raises DooError, naming the record and field, for anything that a file cannot hold.

    A new record without an id gets one from `least_id` up, and none that the `replaced` placements have.
    """
    document = decode(text, long_lists=("doodads", "units", "specialDoodads"))
    try:
        _check_outline(document)
        variant = _variant(document)
        records, without_ids = _records(document, variant.contents, record_of(variant))
        special_doodads, _ = _records(document, "specialDoodads", SPECIAL_DOODAD)
        special_version = _integer(document, "specialVersion", 0)
        placements = Placements(variant, records, special_doodads, special_version, _trailing_bytes(document))
    except Refusal as refusal:
        raise UnstorableError(refusal) from None
    if without_ids:
        give_ids(placements, without_ids, replaced, least_id)
    return placements


@cache
def _top_level_keys() -> frozenset[str]:
    return frozenset(json_schema()["properties"])


def _check_outline(document: Any) -> None:
    if not isinstance(document, dict):
        raise wrong_value(0, 'an object with "doodads" or "units"', document)
    if "incomplete" in document:
        reason = 'is marked "incomplete", so it is never written back: part of the file would be lost'
        raise Refusal(0, reason, key="incomplete")
    # Before the keys: a later form may well have keys that this one lacks.
    if (form := _integer(document, "formatVersion", FORMAT_VERSION, f"the number {FORMAT_VERSION}")) != FORMAT_VERSION:
        raise Refusal(0, f"has formatVersion {form}, but this release reads only {FORMAT_VERSION}", key="formatVersion")
    only_doodads = dict.fromkeys(["specialDoodads", "specialVersion"], 'for files with "doodads"')
    check_keys(0, document, _top_level_keys(), only_doodads if "units" in document else {})
    if ("doodads" in document) == ("units" in document):
        raise Refusal(0, 'must have either "doodads" or "units"')


def _variant(document: Document) -> Variant:
    contents: Contents = "units" if "units" in document else "doodads"
    number = _integer(document, "version", DEFAULT_VERSION, KNOWN_VERSIONS)
    version = VERSIONS.get(number)
    if version is None or contents not in version.contents:
        raise wrong_value(0, KNOWN_VERSIONS, number).within(0, "version")
    has_skins = document.get("hasSkins", version.has_skins[0])
    if type(has_skins) is not bool or has_skins not in version.has_skins:
        wanted = f"{' or '.join(map(quote, version.has_skins))} in version {number}"
        raise wrong_value(0, wanted, has_skins).within(0, "hasSkins")
    return Variant(contents, number, _integer(document, "subversion", version.subversion), has_skins)


def _integer(document: Document, key: str, default: int, wanted: str | None = None) -> int:
    """`wanted` is for a key that takes only a few numbers."""
    try:
        return int(I32.parse([document[key]])[0]) if key in document else default
    except Refusal as refusal:
        raise (wrong_value(0, wanted, document[key]) if wanted else refusal).within(0, key) from None


def _records(document: Document, key: str, kind: Kind) -> tuple[Column, list[int]]:
    """With the indices of those that have no id."""
    values = document.get(key, [])
    if not isinstance(values, list):
        raise wrong_value(0, "a list", values).within(0, key)
    records, without_ids = np.zeros(len(values), kind.dtype), []
    for start, batch in batches(values):
        try:
            records[start : start + len(batch)] = kind.parse(batch)
        except Refusal as refusal:
            reason = refusal.reason + _marks(batch[refusal.index])
            raise Refusal(0, reason, f"{key}[{start + refusal.index}]{refusal.path}", refusal.key) from None
        without_ids += [index for index, record in enumerate(batch, start) if "id" not in record]
    return records, without_ids


def _marks(record: object) -> str:
    """Nobody counts to record 8,000; its type and id can be searched for."""
    marks = [f"{name} {quote(record[name])}" for name in ("type", "id") if isinstance(record, dict) and name in record]
    return f" (in the record with {' and '.join(marks)})" if marks else ""


def _trailing_bytes(document: Document) -> bytes:
    value = document.get("trailingBytes", "")
    try:
        return bytes.fromhex(value)
    except (TypeError, ValueError):
        raise wrong_value(0, "pairs of hex digits", value).within(0, "trailingBytes") from None
