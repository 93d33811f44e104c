"""What the bits of `flags` and the letters of a random item id mean, in words."""

import re

from doo_support.scalars import id_text

PLACED_FROM_FILE = 0x2
KNOWN_FLAGS = 0xF

_ITEM_CLASSES = {
    "Y": "item of any class",
    "i": "permanent item",
    "j": "charged item",
    "k": "power-up item",
    "l": "artifact item",
    "m": "purchasable item",
    "n": "campaign item",
    "o": "miscellaneous item",
}


def flags_note(flags: int) -> str:
    """Empty for an ordinary doodad."""
    meanings = [
        (flags & 0x1, "outside the playable area"),
        (not flags & PLACED_FROM_FILE, "created by the map script"),
        (flags & 0x4, "fixed height"),
        (flags & 0x8, "uses model axes"),
        (flags & ~KNOWN_FLAGS, f"unknown bits {flags & ~KNOWN_FLAGS:#x}"),
    ]
    return "; ".join(meaning for applies, meaning in meanings if applies)


def item_note(item: int) -> str:
    """Empty unless the id stands for a random item."""
    match = re.fullmatch("Y([Yi-o])I([/-:])", id_text(item))
    if not match:
        return ""
    item_class, digit = match.groups()
    level = ord(digit) - ord("0")
    return f"random {_ITEM_CLASSES[item_class]}, {'any level' if level < 0 else f'level {level}'}"
