"""The paths that the models of a map name."""

from contextlib import suppress
from pathlib import Path

from mdl_ls.api.formats import Format, format_of, is_markdown
from mdl_ls.api.gc_pause import paused_collection
from mdl_ls.api.named_files import NAMING_BLOCKS, NamedPaths, named_paths
from mdl_ls.api.sources.maps import GameMap
from mdl_ls.errors import MdlError
from mdl_ls.game_paths import GamePath
from mdl_ls.model import Model
from mdl_ls.model.mdx_text.losses import REST
from mdl_ls.schema.emitters import POPCORN_EMITTER

_LOST_WITH_PATHS = {REST, *(kind.name for kind in (*NAMING_BLOCKS, POPCORN_EMITTER))}


class PathsOfModels:
    def __init__(self, known: dict[Path, NamedPaths]) -> None:
        """`known` is what a check has already found, by absolute path, so that no model is read twice."""
        # A check refuses a model with the other format's extension, whose paths can still be read.
        self._known = {file: named for file, named in known.items() if named.is_complete}

    def __call__(self, game_map: GameMap, path: GamePath) -> NamedPaths:
        file = game_map.source.locate(path)
        if file not in self._known:
            self._known[file] = NamedPaths()
            with suppress(MdlError, OSError), paused_collection():
                is_model = not is_markdown(file)
                self._known[file] = _paths_in(game_map.source.read(path)) if is_model else NamedPaths(is_complete=True)
        return self._known[file]


def _paths_in(data: bytes) -> NamedPaths:
    if format_of(None, data) is not Format.MDX:
        return named_paths(Model.of(data))
    from mdl_ls import mdx  # Only a binary model waits for this import.

    if tree := mdx.unprinted_tree(data, False):
        return named_paths(Model(tree))
    _, text, losses = mdx.salvage(data)
    named = named_paths(Model.of(text))
    is_complete = all(_LOST_WITH_PATHS.isdisjoint(loss.keywords) for loss in losses)
    return NamedPaths(named.paths, named.is_sound and not losses, is_complete)
