"""Reforged's `.w3mod` folders, each of which holds files for one mode, tileset or language."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from mdl_ls.api.sources.maps import GameMap
from mdl_ls.api.sources.source import Source
from mdl_ls.game_paths import GamePath

_SUFFIX = ".w3mod"
_GROUPS = ("_tilesets", "_locales")
_BASE = "war3.w3mod"
"""The root of the game's data, which an extraction may keep as a folder."""
_DEEPEST = 4
HD = "_hd.w3mod"
_known = WeakKeyDictionary[Source, list[GamePath]]()
"""A source shows one moment, and all the models of a map ask about it."""


def layer_of(path: GamePath) -> GamePath:
    """The `.w3mod` folders that a path starts with."""
    depth = 0
    for index, step in enumerate(path[:-1]):
        if step.endswith(_SUFFIX):
            depth = index + 1
        elif step not in _GROUPS:
            break
    return path[:depth]


def layers_in(source: Source, own: GamePath, game_map: GameMap | None) -> list[GamePath]:
    """In the order in which to search them, for a file that is itself in the layer `own`.

    What the game tries first in that file's mode comes first. The other modes and languages follow, since a player
    may have any of them. A map has one tileset, so the others never count.
    """
    if (layers := _known.get(source)) is None:
        layers = _known[source] = list(_under(source, (), _DEEPEST))
    tileset = game_map.tileset if game_map and any(map(_tileset_of, layers)) else None
    wanted = {*own, f"{tileset}{_SUFFIX}"}

    def order(layer: GamePath) -> tuple[int, bool, int]:
        steps = set(layer) - {_BASE, *_GROUPS}
        return len(steps - wanted), not steps.intersection(own), -len(steps)

    return sorted((each for each in layers if not tileset or _tileset_of(each) in (None, tileset)), key=order)


def _tileset_of(layer: GamePath) -> str | None:
    return layer[layer.index(_GROUPS[0]) + 1].removesuffix(_SUFFIX) if _GROUPS[0] in layer else None


def _under(source: Source, layer: GamePath, depth: int) -> Iterator[GamePath]:
    yield layer
    if depth:
        for folder in (layer, *((*layer, group) for group in _GROUPS)):
            for name in sorted(name for name in source.names(folder) if name.endswith(_SUFFIX)):
                yield from _under(source, (*folder, name), depth - 1)
