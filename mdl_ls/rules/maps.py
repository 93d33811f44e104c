"""The rules about a map's own data. `api/assets` runs them, since they are about many files and no model."""

from mdl_ls.rules.engine.base import Rule
from mdl_ls.severity import Severity

UNUSED_IMPORT = Rule(
    "unused-import",
    Severity.HINT,
    """A map holds files that no model, object, script or interface file names.

    They only add to its size. There is one finding for the map, at its `war3map.w3i`, and `mdl-ls assets MAP --unused`
    lists the files. What the game loads unasked counts as used: portraits, variations, disabled icons, twins in
    `.w3mod` folders, and whatever may replace one of its own files. A script can build a path in ways that cannot be
    followed, so nothing is ever deleted; try the map without a file before you give it up.
    """,
)
DAMAGED_MAP_DATA = Rule(
    "damaged-map-data",
    Severity.WARNING,
    """A map's object data, list of imports, strings or settings cannot be read to the end.

    The file is cut short, has an unknown version, or is past a limit. The World Editor may not open the map, though
    map protectors do this on purpose and the game may not mind. What comes before the damage is still checked, as is
    the rest of the map.
    """,
)
