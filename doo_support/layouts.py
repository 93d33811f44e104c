"""Every field of every variant, in file order. Reading, writing, the JSON and its schema all follow from this."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from doo_support.containers import List, Modes
from doo_support.notes import flags_note, item_note
from doo_support.record import Default, Field, Record
from doo_support.scalars import ANGLE, FLOAT, I24, I32, ID, U8, U16, U32, Vector

Contents = Literal["doodads", "units"]


class Version(NamedTuple):
    contents: tuple[Contents, ...]
    has_skins: tuple[bool, ...]  # the possible answers, the likelier first
    subversion: int  # the usual one


VERSIONS = {
    6: Version(("doodads", "units"), (False,), 7),
    7: Version(("doodads", "units"), (False,), 9),
    8: Version(("doodads", "units"), (True, False), 11),
    9: Version(("units",), (True, False), 11),
    13: Version(("doodads", "units"), (True,), 11),
}
"""`errors.KNOWN_VERSIONS` says this in words."""


@dataclass(frozen=True)
class Variant:
    """All that decides which fields a record has."""

    contents: Contents
    version: int
    subversion: int
    has_skins: bool

    @property
    def is_known(self) -> bool:
        version = VERSIONS.get(self.version)
        return version is not None and self.contents in version.contents and self.has_skins in version.has_skins


class When(NamedTuple):
    """The variants that have a field."""

    words: str
    holds: Callable[[Variant], bool]


def _version(least: int) -> When:
    return When(f"in version {least} and later", lambda variant: variant.version >= least)


def _subversion(least: int) -> When:
    return When(f"in subversion {least} and later", lambda variant: variant.subversion >= least)


ALWAYS = When("", lambda _: True)
_SKINS = When("in files where hasSkins is true", lambda variant: variant.has_skins)
_BEFORE_MODES = When("in subversion 7 and earlier", lambda variant: variant.subversion <= 7)

_ITEM = Field("item", ID, Default.REQUIRED, "An item id, or a random item such as YiI2.", note=item_note)
_CHANCE = Field("chance", I32, 100, "Chance in percent.")
_TYPE = Field("type", ID, Default.REQUIRED, "The object's id, such as LTlt. Case matters.")
_VARIATION = Field("variation", I32, 0, "Which of the type's models is used, from 0.")

_LIGHT = Record(
    Field("index", I32, 0, "The light's number."),
    Field("castsShadows", I32, 0, "1 if it casts shadows."),
    Field("colour", Vector(U8, 4), [255, 255, 255, 255], "Blue, green, red and alpha, from 0 to 255."),
    Field("intensity", FLOAT, 1, "Brightness."),
    Field("shadowStart", FLOAT, 0, "Where shadows start."),
    Field("shadowEnd", FLOAT, 0, "Where shadows end."),
    Field("quadraticFalloff", FLOAT, 0, "Fading with the square of the distance."),
    Field("linearFalloff", FLOAT, 0, "Fading with the distance."),
    Field("damping", FLOAT, 0, "Damping of the light."),
)
_CHOICES = Field(
    "choices",
    List(Record(replace(_TYPE, description="A unit or item id.", note=item_note), _CHANCE)),
    [],
    "What a random unit or item may become.",
    quiet=True,
)
_ITEM_CLASS = "0 any, 1 permanent, 2 charged, 3 power-up, 4 artifact, 5 purchasable, 6 campaign, 7 miscellaneous."
_RANDOM = Modes(
    {
        -1: ("not random", []),
        0: (
            "any of a level and class, which ordinary units have too",
            [Field("level", I24, 1, "The level, or -1 for any."), Field("itemClass", U8, 0, _ITEM_CLASS)],
        ),
        1: (
            "from a random group of the map",
            [Field("group", I32, 0, "Group number in war3map.w3i."), Field("column", I32, 0, "Column of that group.")],
        ),
        2: ("from a list of its own", [_CHOICES]),
    },
    usual_mode=0,
)
_INVENTORY_SLOT = Record(Field("slot", I32, 0, "Inventory slot, from 0."), _ITEM)
_ABILITY = Record(
    Field("ability", ID, Default.REQUIRED, "The ability's id."),
    Field("autocast", I32, 0, "1 if autocast is on."),
    Field("level", I32, 0, "The level that a hero has learned."),
)

_FLAG_BITS = (
    "A sum of bits. 1: outside the playable area. 2: placed from this file; without it, the map script creates "
    "the doodad. 4: fixed height. 8: uses model axes."
)
_ITEM_TABLE = Field("itemTable", I32, -1, "Item table number in war3map.w3i, from 0; -1 for none.", quiet=True)
_ITEM_SETS = Field(
    "itemSets", List(List(Record(_ITEM, _CHANCE))), [], "Drops on death. Each set yields at most one item.", quiet=True
)

_START = [
    (ALWAYS, _TYPE),
    (ALWAYS, _VARIATION),
    (ALWAYS, Field("position", Vector(FLOAT, 3), [0, 0, 0], "x (east), y (north) and z (up); a tile is 128 wide.")),
    (ALWAYS, Field("angle", ANGLE, 270, "Degrees, counter-clockwise from east.")),
    (ALWAYS, Field("scale", Vector(FLOAT, 3), [1, 1, 1], "Size along x, y and z; 1 is normal.")),
    (_SKINS, Field("skin", ID, Default.SAME_AS_TYPE, "The id whose look is used, if not that of type.", quiet=True)),
    (_version(13), Field("groupId", I32, -1, "Editor group; -1 for none.")),
]
_END = [
    (ALWAYS, Field("id", I32, Default.FRESH, "The editor's number for it. Leave it out to get a fresh one.")),
    (_version(13), Field("roll", ANGLE, 0, "Roll in degrees.")),
    (_version(13), Field("pitch", ANGLE, 0, "Pitch in degrees.")),
    (_version(13), Field("lights", List(_LIGHT), [], "Settings of its lights.", quiet=True)),
]

FIELDS: dict[Contents, list[tuple[When, Field]]] = {
    "doodads": [
        *_START,
        (ALWAYS, Field("flags", U8, 2, _FLAG_BITS, note=flags_note)),
        (_version(7), Field("life", U8, 100, "Percent; 0 is dead. Doodads that cannot be destroyed have 255.")),
        (_version(8), _ITEM_TABLE),
        (_version(8), _ITEM_SETS),
        (_version(13), Field("colour", I32, -1, "Colour; -1 for the default.")),
        *_END,
    ],
    "units": [
        *_START,
        (ALWAYS, Field("flags", U8, 2, "The raw byte; 2 on nearly every unit.")),
        (ALWAYS, Field("owner", U16, 0, "Player, from 0. Neutral hostile is 12 or 24, neutral passive 15 or 27.")),
        (ALWAYS, Field("uprooted", U32, 0, "1 for an uprooted ancient.")),
        (ALWAYS, Field("hitPoints", I32, -1, "Percent; -1 for the default.")),
        (ALWAYS, Field("mana", I32, -1, "Points of mana; -1 for the default.")),
        (_subversion(11), _ITEM_TABLE),
        (ALWAYS, _ITEM_SETS),
        (ALWAYS, Field("gold", I32, 12500, "Gold in a mine.")),
        (ALWAYS, Field("targetAcquisition", FLOAT, -1, "Range; -1 for normal, -2 for camp.")),
        (ALWAYS, Field("heroLevel", I32, 1, "A hero's level.")),
        (_subversion(10), Field("strength", I32, 0, "A hero's strength; 0 for the default.")),
        (_subversion(10), Field("agility", I32, 0, "A hero's agility; 0 for the default.")),
        (_subversion(10), Field("intelligence", I32, 0, "A hero's intelligence; 0 for the default.")),
        (ALWAYS, Field("inventory", List(_INVENTORY_SLOT), [], "Items carried.", quiet=True)),
        (ALWAYS, Field("abilities", List(_ABILITY), [], "Abilities set in the editor.", quiet=True)),
        (_BEFORE_MODES, _CHOICES),
        (_subversion(8), Field("random", _RANDOM, {"mode": 0}, "How a random unit or item is chosen.")),
        (_subversion(9), Field("playerColour", I32, -1, "Team colour; -1 for the owner's.")),
        (_subversion(9), Field("waygate", I32, -1, "Destination, as a region number in war3map.w3r; -1 for none.")),
        *_END,
    ],
}

SPECIAL_DOODAD = Record(
    _TYPE,
    replace(_VARIATION, description="0 in every known file. Some tools call it a height."),
    Field("position", Vector(I32, 2), [0, 0], "x and y in whole tiles from the map's south-west corner."),
)
SPECIAL_DOODADS = List(SPECIAL_DOODAD)


@lru_cache(maxsize=64)
def record_of(variant: Variant) -> Record:
    fields = FIELDS[variant.contents]
    return Record(
        *(field for when, field in fields if when.holds(variant)),
        absent={field.name: when.words for when, field in fields if not when.holds(variant)},
    )
