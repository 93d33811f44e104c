"""Reads messages that hold values from a later protocol. lsprotocol fails on them; the specification says not to."""

from enum import Enum

from cattrs import Converter
from lsprotocol import types
from pygls.protocol import default_converter


def _member_or_value(value: object, enumeration: type[Enum]) -> object:
    """An unknown value equals no member, so features ignore it, and goes back to the client as it came."""
    try:
        return enumeration(value)
    except ValueError:
        return value


def _value(member: object) -> object:
    return member.value if isinstance(member, Enum) else member


def tolerant_converter() -> Converter:
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in types.ALL_TYPES_MAP.values():
        if isinstance(kind, type) and issubclass(kind, Enum):
            converter.register_structure_hook(kind, _member_or_value)
            converter.register_unstructure_hook(kind, _value)
    return converter
