"""Which saved changes the game will not see, because the map script holds its own copy."""

from collections import Counter

import numpy as np

from doo_support.errors import counted
from doo_support.kind import Column
from doo_support.notes import PLACED_FROM_FILE
from doo_support.placements import Placements

_REGENERATE = "until the script is regenerated: open the map in the World Editor and save it."
_MOST_IDS_NAMED = 5


def script_notice(old: Placements, new: Placements) -> str | None:
    """What to tell the user if `new` changes, adds or removes doodads that the map script creates."""
    before, after = _scripted(old), _scripted(new)
    removed, added = before - after, after - before
    # A changed doodad is on both sides, under one id.
    touched = Counter(number for number, _ in removed.elements()) | Counter(number for number, _ in added.elements())
    if not touched:
        return None
    ids = sorted(touched)
    named = ", ".join(map(str, ids[:_MOST_IDS_NAMED])) + (", ..." if len(ids) > _MOST_IDS_NAMED else "")
    return (
        f"This change touches {counted(touched.total(), 'doodad')} that the map script creates "
        f"({'id' if len(ids) == 1 else 'ids'} {named}). The game will not see it {_REGENERATE}"
    )


def made_by_script(records: Column) -> Column:
    """Whether each is a doodad that the script creates. Only doodads have that flag."""
    names = records.dtype.names or ()
    if "flags" not in names or "owner" in names:
        return np.zeros(len(records), bool)
    is_scripted: Column = records["flags"] & PLACED_FROM_FILE == 0
    return is_scripted


def _scripted(placements: Placements) -> Counter[tuple[int, str]]:
    records = placements.records[made_by_script(placements.records)]
    return Counter(zip(records["id"].tolist(), placements.layout.render(records), strict=True))
