"""Names to try in an archive that does not list its files. A wrong guess costs nothing: it is not there."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

_MAP_PARTS = "w3i imp w3e wtg wct wts j lua shd mmp wpm doo w3r w3c w3s w3u w3t w3b w3d w3a w3h w3q"
_OBJECT_DATA = "w3u w3t w3b w3d w3a w3h w3q"
_OTHERS = r"""
    war3mapUnits.doo war3mapMap.blp war3mapMap.tga war3mapMap.b00 war3mapPreview.tga war3mapPreview.blp
    war3mapPreview.dds war3mapPath.tga war3mapMisc.txt war3mapSkin.txt war3mapExtra.txt conversation.json
    scripts\war3map.j scripts\war3map.lua scripts\common.j scripts\blizzard.j war3campaign.w3f war3campaign.imp
    war3campaign.wts war3campaignMisc.txt war3campaignSkin.txt Units\UnitUI.slk Units\UnitData.slk Units\ItemData.slk
    Units\AbilityData.slk Units\DestructableData.slk Doodads\Doodads.slk Units\CampaignUnitFunc.txt
    Units\CampaignUnitStrings.txt Units\CampaignAbilityFunc.txt Units\CampaignAbilityStrings.txt Units\ItemFunc.txt
    Units\ItemStrings.txt Units\UnitSkin.txt
"""
STANDARD_NAMES = tuple(
    name.encode()
    for name in (
        *(f"war3map.{part}" for part in _MAP_PARTS.split()),
        *(
            f"{start}.{part}"
            for start in ("war3mapSkin", "war3campaign", "war3campaignSkin")
            for part in _OBJECT_DATA.split()
        ),
        *_OTHERS.split(),
    )
)

_NAMES_FILES = re.compile(rb"\.(imp|w3[ifsutbdahq]|j|lua|txt|slk|fdf|toc|md[xl])\Z", re.IGNORECASE)
_IS_OBJECT_DATA = re.compile(rb"\.w3[utbdahq]\Z", re.IGNORECASE)
_EXTENSION = re.compile(
    rb"\.(?:md[xl]|blp|dds|tga|tif|wav|mp3|flac|ogg|fdf|toc|txt|slk|ttf|otf|ai|w3[xm]|pkb|pkfx)\b", re.I
)
_TEXT = re.compile(rb'[^\x00-\x1f"]{4,259}')
_LAST_TEXT = re.compile(rb'[^\x00-\x1f"=]*')
_LONGEST_PATH = 259
_MOST_PATHS = 50_000
"""From one file."""
_SAME_KIND = ((b"mdx", b"mdl"), (b"blp", b"dds", b"tga", b"tif"), (b"pkb", b"pkfx"))
_PREFIXES = (b"", b"war3mapImported\\", b"war3campImported\\", b"_hd.w3mod\\", b"_de.w3mod\\")
_DISABLED_ICONS = b"ReplaceableTextures\\CommandButtonsDisabled\\DIS"


def names_in(name: bytes, read: Callable[[], bytes]) -> Iterator[bytes]:
    """What this member may name. It looks for text and reads no format, since such maps are often mangled."""
    if not _NAMES_FILES.search(name):
        return
    data = read()
    for path in dict.fromkeys(islice(_paths_in(name, data), _MOST_PATHS)):
        for spelling in _spellings(path.replace(b"\\\\", b"\\").replace(b"/", b"\\").strip()):
            yield from (prefix + spelling for prefix in _PREFIXES)


def _paths_in(name: bytes, data: bytes) -> Iterator[bytes]:
    for match in _EXTENSION.finditer(data):
        backwards = data[max(0, match.end() - _LONGEST_PATH) : match.end()][::-1]
        if text := _LAST_TEXT.match(backwards):
            path = text[0][::-1]
            yield from (path, path.rpartition(b",")[2], path.rpartition(b"'")[2])
    if name.lower().endswith(b".imp"):
        yield from (text[0] for text in _TEXT.finditer(data))
    elif _IS_OBJECT_DATA.search(name):  # A model may be named without its extension.
        yield from (text[0] + b".mdx" for text in _TEXT.finditer(data) if b"\\" in text[0])


def _spellings(path: bytes) -> Iterator[bytes]:
    """With the files that the game derives from it: a portrait, and a disabled icon."""
    yield path
    stem, _, extension = path.rpartition(b".")
    for kind in _SAME_KIND:
        if extension.lower() in kind:
            stems = [stem]
            if b"mdx" in kind:
                stems.append(stem + b"_Portrait")
            elif b"btn" in (icon := stem.rpartition(b"\\")[2]).lower():
                stems.append(_DISABLED_ICONS + icon)
            yield from (each + b"." + other for each in stems for other in kind)
