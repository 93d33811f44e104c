"""Names to try in an archive that does not list its files. A wrong guess costs nothing: it is not there."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from mdl_ls.game_paths import MODEL, SAME_KIND, TEXTURE, USUAL_EXTENSION, path_text
from mdl_ls.mapdata.art import DISABLED_ICON, PORTRAIT
from mdl_ls.mapdata.files import DATA_FILES
from mdl_ls.mapdata.imports import IMPORT_LISTS
from mdl_ls.mapdata.objects import OBJECT_KINDS

_OTHER_FILES = r"""
    war3map.w3e war3map.wtg war3map.wct war3map.j war3map.lua war3map.shd war3map.mmp war3map.wpm war3map.doo
    war3map.w3r war3map.w3c war3map.w3s war3mapUnits.doo war3mapMap.blp war3mapMap.tga war3mapMap.b00
    war3mapPreview.tga war3mapPreview.blp war3mapPreview.dds war3mapPath.tga war3mapMisc.txt war3mapSkin.txt
    war3mapExtra.txt conversation.json scripts\war3map.j scripts\war3map.lua scripts\common.j scripts\blizzard.j
    war3campaignMisc.txt war3campaignSkin.txt Units\UnitUI.slk Units\CampaignUnitFunc.txt Units\CampaignUnitStrings.txt
    Units\CampaignAbilityFunc.txt Units\CampaignAbilityStrings.txt Units\ItemFunc.txt Units\ItemStrings.txt
    Units\UnitSkin.txt
"""
_TABLES = [kind.table for kind in OBJECT_KINDS if kind.table]
STANDARD_NAMES = tuple(name.encode() for name in (*DATA_FILES, *_TABLES, *_OTHER_FILES.split()))

_OBJECT_DATA = tuple(kind.suffix for kind in OBJECT_KINDS)
_OWN_DATA = (*_OBJECT_DATA, ".imp", ".w3i", ".w3f", ".w3s", ".wts", ".j", ".lua")
_NAMED_TEXTS = (".txt", ".slk", ".fdf", ".toc", ".ai")
_NAMING_FILES = (*_OWN_DATA, *_NAMED_TEXTS, *SAME_KIND[MODEL])
_NAMED_FILES = (*USUAL_EXTENSION, *_NAMED_TEXTS, ".ttf", ".otf", ".w3x", ".w3m")
_EXTENSION = re.compile(rb"\.(?:%b)\b" % "|".join(each[1:] for each in _NAMED_FILES).encode(), re.IGNORECASE)
_LONGEST_PATH = 259
_TEXT = re.compile(rb'[^\x00-\x1f"]{4,%d}' % _LONGEST_PATH)
_LAST_TEXT = re.compile(rb'[^\x00-\x1f"=]*')
_MOST_PATHS = 50_000
"""From one file."""
_PREFIXES = (b"", *IMPORT_LISTS.values(), b"_hd.w3mod\\", b"_de.w3mod\\")


def names_in(name: bytes, read: Callable[[], bytes]) -> Iterator[bytes]:
    """What this member may name. It looks for text and reads no format, since such maps are often mangled."""
    if (extension := _extension(name)) not in _NAMING_FILES:
        return
    data = read()
    for path in dict.fromkeys(islice(_paths_in(data, extension), _MOST_PATHS)):
        for spelling in _spellings(path.replace(b"\\\\", b"\\").replace(b"/", b"\\").strip()):
            yield from (prefix + spelling for prefix in _PREFIXES)


def _extension(name: bytes) -> str:
    return path_text(name[name.rfind(b".") :]).lower()


def _paths_in(data: bytes, extension: str) -> Iterator[bytes]:
    for match in _EXTENSION.finditer(data):
        backwards = data[max(0, match.end() - _LONGEST_PATH) : match.end()][::-1]
        if text := _LAST_TEXT.match(backwards):
            path = text[0][::-1]
            yield from (path, path.rpartition(b",")[2], path.rpartition(b"'")[2])
    if extension == ".imp":
        yield from (text[0] for text in _TEXT.finditer(data))
    elif extension in _OBJECT_DATA:  # A model may be named without its extension.
        yield from (text[0] + b".mdx" for text in _TEXT.finditer(data) if b"\\" in text[0])


def _spellings(path: bytes) -> Iterator[bytes]:
    """With the files that the game derives from it: a portrait, and a disabled icon."""
    yield path
    if (kind := USUAL_EXTENSION.get(_extension(path))) is None:
        return
    stems = [stem := path.rpartition(b".")[0]]
    if kind == MODEL:
        stems.append(stem + PORTRAIT.encode())
    elif kind == TEXTURE and b"btn" in (icon := stem.rpartition(b"\\")[2]).lower():
        stems.append(DISABLED_ICON + icon)
    yield from (each + extension.encode() for each in stems for extension in SAME_KIND[kind])
