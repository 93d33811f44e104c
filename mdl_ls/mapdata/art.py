"""Which values of object data name a file."""

from typing import NamedTuple

from mdl_ls.mapdata.cursor import MAX_PATH_BYTES


class ArtField(NamedTuple):
    noun: str
    is_model: bool = True
    is_list: bool = False
    endings: tuple[str, ...] = ()
    """What the game may add to the name, so that the file itself need not exist."""


VARIATIONS = tuple("0123456789")
PORTRAIT = "_Portrait"
_LONGEST_LIST = 16
"""An effect has at most six attachment points."""
_FIELDS = {
    "umdl umd1 umd2": ArtField("model", endings=("_V1",)),  # Where the unit has a second model for the expansion.
    "ifil": ArtField("model"),
    "bfil dfil": ArtField("model", endings=VARIATIONS),
    "upor bgpm": ArtField("portrait", endings=(PORTRAIT,)),
    "ua1m ua2m amat fmat": ArtField("missile", is_list=True),
    "uspa utaa acat atat asat aeat aaea ftat fsat feat": ArtField("effect", is_list=True),
    "uico iico ucua ussi aart auar arar fart gar1": ArtField("icon", is_model=False, is_list=True),
    "btxf": ArtField("texture", is_model=False),
    "upat bptx bptd dptx": ArtField("pathing texture", is_model=False),
}
ART_FIELDS = {id_.encode(): field for ids, field in _FIELDS.items() for id_ in ids.split()}
SHADOW_FIELDS = (b"ushb", b"ushu", b"bshd")
SHADOWS = b"ReplaceableTextures\\Shadows\\"
"""The folder of the textures that those fields name."""
DISABLED_ICON = b"ReplaceableTextures\\CommandButtonsDisabled\\DIS"
"""Whatever an icon's folder, the game puts this before its name to find its grey twin."""


def paths_in(value: bytes, field: ArtField) -> list[bytes]:
    if len(value) > MAX_PATH_BYTES:
        return []
    return [path.strip(b' \t"') for path in value.split(b",", _LONGEST_LIST if field.is_list else 0)[:_LONGEST_LIST]]
