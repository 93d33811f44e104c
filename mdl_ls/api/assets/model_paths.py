"""The paths that the models of a map name."""

from collections import ChainMap
from contextlib import suppress
from pathlib import Path

from mdl_ls.api.formats import Format, named_format
from mdl_ls.api.gc_pause import paused_collection
from mdl_ls.api.named_files import NamedPaths, named_paths
from mdl_ls.api.sources.maps import GameMap
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath
from mdl_ls.model import Model


class PathsOfModels:
    def __init__(self, known: dict[Path, NamedPaths]) -> None:
        """`known` is what a check has already found, by absolute path, so that no model is read twice."""
        self._known = ChainMap({}, known)

    def __call__(self, game_map: GameMap, path: GamePath) -> NamedPaths:
        file = game_map.source.locate(path)
        if file not in self._known:
            self._known[file] = NamedPaths()
            with suppress(MdlError, OSError), paused_collection():
                self._known[file] = _paths_in(game_map.source.read(path), named_format(file))
        return self._known[file]


def _paths_in(data: bytes, format_: Format | None) -> NamedPaths:
    if format_ is not Format.MDX:
        return named_paths(Model.of(data))
    from mdl_ls import mdx  # Only a binary model waits for this import.

    if tree := mdx.unprinted_tree(data, False):
        return named_paths(Model(tree))
    _, text, losses = mdx.salvage(data)
    named = named_paths(Model.of(text))
    return named._replace(is_complete=False) if losses else named
