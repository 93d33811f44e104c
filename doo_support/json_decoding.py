"""JSON text as Python values, with nothing lost. As those, records take many times the memory of their text."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np
import orjson

from doo_support.errors import BadSyntaxError, DooError
from doo_support.record import RepeatedKeys

_BATCH = 1024
_NEGATIVE_ZERO = re.compile(rb"-0(?![.\deE])")


class _Undecoded(list[msgspec.Raw]):
    """Its items are known to be valid JSON."""


def decode(text: str | bytes, long_lists: Collection[str]) -> Any:
    """The lists that the outermost object has under those keys are to be read with `batches`."""
    if not isinstance(text, str | bytes | bytearray):
        raise DooError(f"Expected JSON text, not {type(text).__name__}")
    if (members := _members(text)) is None:
        return _decode_carefully(text)
    return {key: _list(value) if key in long_lists else _value(bytes(value)) for key, value in members.items()}


def batches(items: list[Any]) -> Iterator[tuple[int, list[Any]]]:
    """Each with the index of its first item."""
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        yield start, _value(b"[%b]" % b",".join(batch)) if isinstance(items, _Undecoded) else batch


def _members(text: str | bytes | bytearray) -> dict[str, msgspec.Raw] | None:
    """None unless the text is a valid object in UTF-8 that has each key once."""
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        if not isinstance(text, str):
            text = text.decode()  # msgspec does not look at the bytes of a string that it passes over.
        data = text.removeprefix("\ufeff").encode()
        members = msgspec.json.decode(data, type=dict[str, msgspec.Raw])
        if _quotes_in(data) == sum(2 + _quotes_in(value) for value in members.values()):
            return members
    return None


def _list(value: msgspec.Raw) -> Any:
    if memoryview(value)[0] != ord("["):
        return _value(bytes(value))
    return _Undecoded(msgspec.json.decode(value, type=list[msgspec.Raw]))


def _value(data: bytes) -> Any:
    """orjson is quick, but would lose a repeated key, and the sign of `-0`."""
    if b"\\u0022" not in data and not _NEGATIVE_ZERO.search(data):
        with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
            value = orjson.loads(data)
            if _quotes_in(orjson.dumps(value)) == _quotes_in(data):
                return value
    return _decode_carefully(data)


def _quotes_in(data: bytes | msgspec.Raw) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord('"')))


def _decode_carefully(text: str | bytes | bytearray) -> Any:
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


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) == len(pairs):
        return members
    repeated = RepeatedKeys(members)
    [(repeated.key, _)] = Counter(key for key, _ in pairs).most_common(1)
    return repeated
