"""Object data: the units, items and so on that a map adds or changes."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from mdl_ls.errors import MdlError
from mdl_ls.mapdata.cursor import Cursor

_STRING = 3
_NO_ID = bytes(4)
_VALUE = struct.Struct("<4sI")
_LEVELLED_VALUE = struct.Struct("<4sI8x")
_END_MARK = 4


class ObjectKind(NamedTuple):
    noun: str
    suffix: str
    name_fields: tuple[bytes, ...]
    has_levels: bool = False
    """Each value then says which level or variation it is for."""
    table: str | None = None
    """Of the game's own objects. Map optimizers move a map's object data into a copy of it."""

    @property
    def files(self) -> tuple[str, ...]:
        """Weakest first. Since patch 1.33, art and text are in the `Skin` twin."""
        return tuple(f"{owner}{part}{self.suffix}" for owner in ("war3campaign", "war3map") for part in ("", "Skin"))


UNIT = ObjectKind("unit", ".w3u", (b"unam",), table="Units\\UnitData.slk")
ITEM = ObjectKind("item", ".w3t", (b"unam",), table="Units\\ItemData.slk")
DESTRUCTIBLE = ObjectKind("destructible", ".w3b", (b"bnam",), table="Units\\DestructableData.slk")
DOODAD = ObjectKind("doodad", ".w3d", (b"dnam",), has_levels=True, table="Doodads\\Doodads.slk")
ABILITY = ObjectKind("ability", ".w3a", (b"anam",), has_levels=True, table="Units\\AbilityData.slk")
BUFF = ObjectKind("buff", ".w3h", (b"fnam", b"ftip"))
UPGRADE = ObjectKind("upgrade", ".w3q", (b"gnam",), has_levels=True)
OBJECT_KINDS = (UNIT, ITEM, DESTRUCTIBLE, DOODAD, ABILITY, BUFF, UPGRADE)
OBJECT_FILES = {name: kind for kind in OBJECT_KINDS for name in kind.files}


class Text(NamedTuple):
    field: bytes
    value: bytes
    offset: int


class GameObject(NamedTuple):
    id: bytes
    base: bytes
    """The stock object that it copies. For a changed stock object, its own id."""
    texts: list[Text]
    """The strings that it sets, for all levels. Its numbers are not kept."""


def read_objects(data: bytes, kind: ObjectKind) -> Iterator[GameObject]:
    """One by one, so that those before any damage can still be used."""
    cursor = Cursor(data)
    if (version := cursor.integer()) not in (1, 2, 3):
        raise MdlError(f"the object data has version {version}, and only 1 to 3 are known", 0)
    for _table in ("changed", "custom"):
        for _ in range(cursor.count("objects", 12)):
            base, own = cursor.take(4), cursor.take(4)
            texts: list[Text] = []
            for _ in range(cursor.count("sets of values", 8) if version == 3 else 1):
                if version == 3:
                    cursor.take(4)  # The set's flags.
                texts += _texts(cursor, _LEVELLED_VALUE if kind.has_levels else _VALUE)
            yield GameObject(base if own == _NO_ID else own, base, texts)


def _texts(cursor: Cursor, head: struct.Struct) -> list[Text]:
    """Without the cursor's methods, which would take most of the time."""
    count = cursor.count("values", head.size + 1 + _END_MARK)
    data, at, texts = cursor.data, cursor.at, []
    try:
        for _ in range(count):
            field, type_ = head.unpack_from(data, at)
            if type_ > _STRING:
                raise MdlError(f"the object data is damaged: a value has the unknown type {type_}", at + 4)
            at += head.size
            end = data.index(0, at) + 1 if type_ == _STRING else at + 4
            if type_ == _STRING:
                texts.append(Text(field, data[at : end - 1], at))
            at = end + _END_MARK
    except (struct.error, ValueError):
        raise cursor.ends_early() from None
    if at > len(data):
        raise cursor.ends_early()
    cursor.at = at
    return texts
