"""Which files a texture's path may mean."""

from mdl_ls.model import Model
from mdl_ls.rules.engine.file_index import FileIndex, GamePath, game_path
from mdl_ls.schema.materials import TEXTURES
from mdl_ls.syntax import decode

EXTENSIONS = (".blp", ".tga", ".dds", ".tif")

_STOCK_FOLDERS = (
    "abilities", "buildings", "doodads", "environment", "objects", "pathtextures", "replaceabletextures",
    "sharedmodels", "splats", "terrainart", "textures", "ui", "units",
)  # fmt: skip


def _is_stock(path: GamePath) -> bool:
    """Whether the game's own archives may hold it."""
    return len(path) > 1 and (path[0] in _STOCK_FOLDERS or ".w3mod" in path[0])


def _with_each_extension(path: GamePath) -> list[GamePath]:
    *folders, name = path
    stem = name.rpartition(".")[0] or name
    return [(*folders, stem + extension) for extension in EXTENSIONS]


def files_meant(model: Model) -> set[GamePath]:
    """Every file that `is_missing` may ask the index about."""
    meant: set[GamePath] = set()
    for block in model.blocks(TEXTURES):
        for bitmap in block.children:
            path = game_path(decode(bitmap.string("Image") or b""))
            if path and not _is_stock(path):
                meant.update(_with_each_extension(path), _with_each_extension(path[-1:]))
    return meant


def is_missing(image: bytes, index: FileIndex) -> bool:
    path = game_path(decode(image))
    if not path:
        return True
    if _is_stock(path):
        return False
    whole, name_alone = _with_each_extension(path), _with_each_extension(path[-1:])
    return index.under_roots.isdisjoint(whole) and index.beside_model.isdisjoint(whole + name_alone)
