"""The paths of textures and models: any in the map, and elsewhere those in the folder that has been typed."""

from collections.abc import Iterator

from lsprotocol.types import CompletionItemKind

from mdl_ls.api.sources.finder import Finder
from mdl_ls.api.sources.layers import layer_of
from mdl_ls.api.sources.source import name_in
from mdl_ls.game_paths import game_path
from mdl_ls.server.features.completion.choices import Choice, holding
from mdl_ls.server.features.completion.context import Context


def _in_map(finder: Finder, typed: str, extensions: tuple[str, ...]) -> Iterator[str]:
    """A file in one of Reforged's `.w3mod` folders is named without that."""
    for game_map in filter(None, (finder.map, finder.map and finder.map.campaign)):
        names = [
            member.name.split("\\", len(layer_of(path)))[-1] if ".w3mod" in path[0] else member.name
            for path, member in game_map.members.items()
            if path[-1].endswith(extensions)
        ]
        yield from map(names.__getitem__, holding(typed, names))


def _in_folder(finder: Finder, typed: str, extensions: tuple[str, ...]) -> Iterator[str]:
    start, _, end = typed.rpartition("\\")
    folder = game_path(start)
    for source in finder.sources:
        names = sorted(name for name in source.names(folder) if name.endswith(extensions))
        for index in holding(end, names):
            yield name_in(source.root, source.locate((*folder, names[index])))


def choices(context: Context, extensions: tuple[str, ...]) -> Iterator[Choice]:
    if any(token.kind == "string" and token.end <= context.cursor for token in context.values):
        return  # The quote that closes a path asks for a list too.
    finder, seen = context.snapshot.finder, set()
    typed = context.typed_from(context.value_start).lstrip('"').replace("/", "\\")
    for search in (_in_map, _in_folder):
        for name in search(finder, typed, extensions):
            if name.casefold() not in seen and name.isprintable() and '"' not in name:
                seen.add(name.casefold())
                yield Choice(name, (f'"{name}"{context.comma}',), CompletionItemKind.File)
