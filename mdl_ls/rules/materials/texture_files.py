"""Looks for a texture on disk as the game would in an archive: in any case, and with either kind of slash."""

from contextlib import suppress
from pathlib import Path, PureWindowsPath

EXTENSIONS = (".blp", ".tga", ".dds", ".tif")

_STOCK_FOLDERS = (
    "abilities", "buildings", "doodads", "environment", "objects", "pathtextures", "replaceabletextures",
    "sharedmodels", "splats", "terrainart", "textures", "ui", "units",
)  # fmt: skip


def _parts(path: str) -> list[str]:
    return [part for part in path.casefold().replace("/", "\\").split("\\") if part not in ("", ".")]


def is_stock(path: str) -> bool:
    """Whether the game's own archives may hold it."""
    folders = _parts(path)[:-1]
    return bool(folders) and (folders[0] in _STOCK_FOLDERS or ".w3mod" in folders[0])


class TextureFiles:
    """It goes by folder listings alone, so a path in a model cannot lead it out of the folders given."""

    def __init__(self, folders: tuple[Path, ...]) -> None:
        self._folders = folders
        self._listings: dict[Path, dict[str, list[Path]]] = {}

    def _listing(self, folder: Path) -> dict[str, list[Path]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            with suppress(OSError):  # A root that is not there, or a file in place of a folder, holds nothing.
                for entry in folder.iterdir():
                    listing.setdefault(entry.name.casefold(), []).append(entry)
        return self._listings[folder]

    def have(self, path: str) -> bool:
        *steps, name = _parts(path) or [""]
        places = list(self._folders)
        for step in steps:
            places = [inner for place in places for inner in self._listing(place).get(step, ())]
        names = [PureWindowsPath(name).stem + extension for extension in EXTENSIONS]
        return any(name in self._listing(place) for place in (*places, *self._folders[:1]) for name in names)
