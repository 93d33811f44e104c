"""Placements from JSON text, as people edit it."""

import json
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import orjson

from doo_support.errors import KNOWN_VERSIONS, BadSyntaxError, DooError, Refusal, UnstorableError, quote, wrong_value
from doo_support.ids import give_ids
from doo_support.kind import Column, Kind
from doo_support.layouts import SPECIAL_DOODAD, VERSIONS, Contents, Variant, record_of
from doo_support.placements import Placements
from doo_support.record import RepeatedKeys, check_keys
from doo_support.scalars import I32
from doo_support.schema import DEFAULT_VERSION, FORMAT_VERSION, json_schema

Document = dict[str, Any]

_NEGATIVE_ZERO = re.compile(rb"-0(?![.\deE])")


def from_json(text: str | bytes, *, replaced: Placements | None = None, least_id: int = 0) -> Placements:
    """Raises DooError, naming the record and field, for anything that a file cannot hold.

    A new record without an id gets one from `least_id` up, and none that the `replaced` placements have.
    """
    document = _decode(text)
    try:
        _check_outline(document)
        variant = _variant(document)
        placements = Placements(
            variant,
            _records(document, variant.contents, record_of(variant)),
            _records(document, "specialDoodads", SPECIAL_DOODAD),
            _integer(document, "specialVersion", 0),
            _trailing_bytes(document),
        )
    except Refusal as refusal:
        raise UnstorableError(refusal) from None
    if places := [index for index, record in enumerate(document[variant.contents]) if "id" not in record]:
        give_ids(placements, places, replaced, least_id)
    return placements


def _decode(text: str | bytes) -> Any:
    if not isinstance(text, str | bytes | bytearray):
        raise DooError(f"Expected JSON text, not {type(text).__name__}")
    if (document := _decode_quickly(text)) is not None:
        return document
    try:
        # Whole numbers as floats: -0 keeps its sign, and any integer of the format is still exact.
        return json.loads(
            text.removeprefix("\ufeff") if isinstance(text, str) else text, parse_int=float, object_pairs_hook=_object
        )
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        if error.doc[error.pos : error.pos + 1] in ("]", "}") and error.doc[: error.pos].rstrip().endswith(","):
            reason = "Remove the comma before this bracket"
        elif error.doc.startswith(("//", "/*", "#"), error.pos):
            reason = "Remove this comment, which JSON does not allow"
        raise BadSyntaxError(reason, error) from None
    except UnicodeDecodeError as error:
        raise DooError(f"Not valid {error.encoding.upper()} at byte {error.start}; save the JSON as UTF-8") from None
    except RecursionError:
        raise DooError("The JSON is nested too deeply to be placements") from None


def _decode_quickly(text: str | bytes | bytearray) -> Any:
    """None for a text with a fault, or of which orjson may lose something: a repeated key, or the sign of `-0`."""
    with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError, UnicodeEncodeError):
        data = text.encode() if isinstance(text, str) else text
        if b"\\u0022" not in data and not _NEGATIVE_ZERO.search(data):
            document = orjson.loads(data)
            if _quotes_in(orjson.dumps(document)) == _quotes_in(data):
                return document
    return None


def _quotes_in(data: bytes | bytearray) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord('"')))


def _object(pairs: list[tuple[str, Any]]) -> Document:
    members = dict(pairs)
    if len(members) == len(pairs):
        return members
    repeated = RepeatedKeys(members)
    [(repeated.key, _)] = Counter(key for key, _ in pairs).most_common(1)
    return repeated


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
    if (form := _integer(document, "formatVersion", FORMAT_VERSION)) != FORMAT_VERSION:
        raise Refusal(0, f"has formatVersion {form}, but this release reads only {FORMAT_VERSION}", key="formatVersion")
    only_doodads = dict.fromkeys(["specialDoodads", "specialVersion"], 'for files with "doodads"')
    check_keys(0, document, _top_level_keys(), only_doodads if "units" in document else {})
    if ("doodads" in document) == ("units" in document):
        raise Refusal(0, 'must have either "doodads" or "units"')


def _variant(document: Document) -> Variant:
    contents: Contents = "units" if "units" in document else "doodads"
    number = _integer(document, "version", DEFAULT_VERSION)
    version = VERSIONS.get(number)
    if version is None or contents not in version.contents:
        raise wrong_value(0, KNOWN_VERSIONS, number).within(0, "version")
    has_skins = document.get("hasSkins", version.has_skins[0])
    if type(has_skins) is not bool or has_skins not in version.has_skins:
        wanted = f"{' or '.join(map(quote, version.has_skins))} in version {number}"
        raise wrong_value(0, wanted, has_skins).within(0, "hasSkins")
    return Variant(contents, number, _integer(document, "subversion", version.subversion), has_skins)


def _integer(document: Document, key: str, default: int) -> int:
    try:
        return int(I32.parse([document[key]])[0]) if key in document else default
    except Refusal as refusal:
        raise refusal.within(0, key) from None


def _records(document: Document, key: str, kind: Kind) -> Column:
    values = document.get(key, [])
    if not isinstance(values, list):
        raise wrong_value(0, "a list", values).within(0, key)
    try:
        return kind.parse(values)
    except Refusal as refusal:
        # Nobody counts to record 8,000; its type and id can be searched for.
        record = values[refusal.index] if isinstance(values[refusal.index], dict) else {}
        marks = [f"{name} {quote(record[name])}" for name in ("type", "id") if name in record]
        where = f" (in the record with {' and '.join(marks)})" if marks else ""
        raise Refusal(0, refusal.reason + where, f"{key}[{refusal.index}]{refusal.path}", refusal.key) from None


def _trailing_bytes(document: Document) -> bytes:
    value = document.get("trailingBytes", "")
    try:
        return bytes.fromhex(value)
    except (TypeError, ValueError):
        raise wrong_value(0, "pairs of hex digits", value).within(0, "trailingBytes") from None
